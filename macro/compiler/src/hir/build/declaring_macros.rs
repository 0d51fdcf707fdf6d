//! Statement macros that declare variables, such as `listener!(event => name)` and `defer!`.
//!
//! Their hidden variables cannot have slots. So the macro runs in an `async` block, which hands out
//! the variables that later code names, and then stays suspended, holding the others, to the end
//! of the scope.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::{Macro, Result, parse_quote};

use super::Builder;
use super::unknown_macros::{bare_await, could_name_variable};
use crate::front::function::Function;
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Known, defers, name_of};
use crate::front::tokens::{idents, importable, is_mark, local, respanned, rewrite, text};
use crate::hir::{
    Class, Closure, ClosureKind, Kind, MacroHint, MacroPosition, Stmt, StmtKind, bound_names,
    names_in_strings,
};

/// A macro that declares variables, and what its block needs.
struct Declaring<'a> {
    call: &'a Macro,
    /// The statements that it is among.
    block: &'a [syn::Stmt],
    /// The names that it has as callees or members, and that later code uses.
    functions: Vec<Ident>,
    /// The variable by which it hands out its own, if it awaits or may return.
    outlet: Option<&'a Ident>,
    awaits: bool,
    /// What it may return.
    output: &'a syn::Type,
    exports: TokenStream,
    /// Makes the check that it binds no earlier variable anew.
    same: &'a dyn Fn(&TokenStream) -> Option<TokenStream>,
}

/// The block of such a macro must be told the type, and a `return` of ours must not change how an array drops.
pub fn can_hide_a_return(function: &Function<'_>, output: &syn::Type) -> bool {
    struct SlicePatterns(bool);

    impl Visit<'_> for SlicePatterns {
        fn visit_pat_slice(&mut self, _: &syn::PatSlice) {
            self.0 = true;
        }
    }

    if function.options.declares.is_empty() || function.origin.is_some() {
        return false;
    }
    let mut search = SlicePatterns(false);
    search.visit_signature(function.signature);
    search.visit_block(function.block);
    !search.0 && idents(output.to_token_stream()).all(|it| it != "impl")
}

impl Builder {
    /// The statements that stand for the macro, if it seems to declare something that the remainder
    /// of its block holds across an await.
    pub fn declaring_macro(
        &mut self,
        call: &Macro,
        block: &[syn::Stmt],
        position: usize,
    ) -> Result<Option<Vec<Stmt>>> {
        let (name, rest) = (name_of(call).to_string(), &block[position + 1..]);
        let awaits = bare_await(call.tokens.clone()).is_some()
            || self.options.awaits.contains(name_of(call));
        let is_listed = self.options.declares.contains(name_of(call));
        // A known macro declares nothing. If a namesake does, it fails to compile.
        if self.closure_depth > 0 || self.namesake_of(call).is_some() || awaits && !is_listed {
            return Ok(None);
        }
        let has_guard = defers(call) || is_listed;
        let (given, declared): (Vec<_>, Vec<_>) = values(call.tokens.clone())
            .into_iter()
            .partition(|it| self.scopes.resolve(it).is_some());
        if declared.is_empty() && !has_guard {
            return Ok(None);
        }
        let later = Names::of(rest, is_listed.then_some(&self.options.declares));
        // After the last await, it is an expression only if a stored variable must be lent to it.
        let is_lent_to = is_listed && !given.is_empty() && self.stop_count > 0;
        let is_followed =
            idents(quote!(#(#rest)*)).any(|it| it == "await" || self.options.awaits.contains(&it));
        if !declared.iter().any(|it| later.values.contains(it)) && !has_guard
            || !(is_followed || is_lent_to || awaits)
        {
            return Ok(None);
        }

        let (support, is_used) = (self.support.clone(), |it: &&Ident| later.has(it));
        let (used, unused): (Vec<_>, Vec<_>) = declared.iter().partition(is_used);
        // It may also bind a name that it has as a member, or before parentheses.
        let others = idents(call.tokens.clone())
            .filter(|it| !(given.contains(it) || declared.contains(it) || is_capitalised(it)));
        let (variables, others): (Vec<_>, Vec<_>) =
            others.partition(|it| self.scopes.resolve(it).is_some());
        let functions = others.iter().filter(|it| later.has(it));
        let kept: Vec<_> =
            given.iter().chain(&variables).filter(|it| may_be_named(it, rest)).collect();
        // If later code does mean one of these, it must not find an outer item.
        let doubtful = unused.into_iter().filter(|it| may_be_named(it, rest));
        let doubtful: Vec<_> = doubtful.collect();
        let named = doubtful.iter().map(|it| importable(it, it.span()));
        self.confirm(quote!(#({ mod inner { pub fn #doubtful() {} } use inner::*; #named })*));
        let exports = match is_listed {
            true => quote!((#(#used,)*)),
            false => respanned(quote!(#support::in_any_order!((#(#used,)*))), name_of(call).span()),
        };
        let returned = self.hidden_output.clone().filter(|_| is_listed);
        let outlet = (awaits || returned.is_some()).then(|| local("outlet"));
        let mut stmts = outlet
            .as_ref()
            .map(|it| self.declare_outlet(it, awaits))
            .transpose()?
            .unwrap_or_default();
        let same =
            |call: &TokenStream| (!kept.is_empty()).then(|| binds_none_of(&kept, &used, call));
        let (span, functions) = (name_of(call).span(), functions.cloned().collect());
        let output = &returned.clone().unwrap_or(parse_quote!(::core::convert::Infallible));
        let declaring = Declaring {
            call,
            block,
            functions,
            outlet: outlet.as_ref(),
            awaits,
            output,
            exports,
            same: &same,
        };
        let init = Some(self.node(|this| this.block_around(declaring))?);

        let holder = local(&format!("{name}_scope"));
        let (variable, pattern) =
            (self.declare(&holder, true, Class::Unknown), quote!(mut #holder));
        stmts.push(Stmt {
            kind: StmtKind::Bind { variable, pattern, ty: None, init },
            awaits: false,
        });
        let (pattern, value) = (quote!((#(mut #used,)*)), local("value"));
        let leaving =
            if returned.is_some() { quote!(return #value) } else { quote!(match #value {}) };
        let outcome = outlet.map(|outlet| match awaits {
            true => quote_spanned!(span=> #support::until_exported(#outlet, &mut #holder).await),
            false => quote!(#support::exported_at_once(#outlet, &mut #holder)),
        });
        let exports = outcome.map_or(quote!(#support::exports_of(&mut #holder)), |outcome| {
            quote!(match #outcome {
                ::core::result::Result::Ok(#value) => #value,
                ::core::result::Result::Err(#value) => #leaving,
            })
        });
        stmts.push(self.own_let(quote!(let #pattern = #exports;))?);
        if let Some(site) = self.awaits.last_mut().filter(|_| awaits) {
            site.awaited = format!("{name}!(..)");
        }
        Ok(Some(stmts))
    }

    /// The `async` block in which the macro runs.
    fn block_around(&mut self, it: Declaring<'_>) -> Result<Kind> {
        let (support, value) = (self.support.clone(), local("value"));
        let (copy, output) = (if it.awaits { quote!(async) } else { quote!(||) }, it.output);
        let (export, typed) = match it.outlet {
            Some(outlet) => {
                (quote!(#outlet.give), quote!(if false { return #support::any::<#output>() }))
            }
            None => (quote!(#support::export), TokenStream::new()),
        };
        let (body, captures) = self.capturing(false, |this| {
            this.node(|this| {
                let mut kind = this.unknown_macro(it.call, MacroPosition::Statement)?;
                let Kind::Macro(call) = &mut kind else {
                    unreachable!("in a closure it is no await")
                };
                let items = [this.items_named(it.block, call), it.functions].concat();
                let items = items.iter().map(|it| importable(it, it.span()));
                call.mentions
                    .extend(this.mentions(it.outlet.to_token_stream(), MacroHint::Logs).uses);
                let (same, exports, call) =
                    ((it.same)(&call.tokens), &it.exports, &mut call.tokens);
                // The copy fails to compile if the macro hides an item that the block names, or an await.
                *call = quote!({
                    #typed
                    let _ = #copy { loop {} #typed #call; #(#items)* loop {} };
                    #same
                    { #call; #export(#exports, |#value| { loop {} #value }).await }
                });
                Ok(kind)
            })
        })?;
        Ok(Kind::Closure(Box::new(Closure {
            span: name_of(it.call).span(),
            head: quote!(async),
            borrowing_source: None,
            depth: self.closure_depth + 1,
            kind: ClosureKind::AsyncBlock,
            is_move: false,
            may_yield_closure: false,
            body,
            surely_captures: self.surely_capture(&captures),
            captures,
            inner_closures: None,
        })))
    }

    /// A macro that awaits is polled with the task's waker, and so needs room for its variables.
    fn declare_outlet(&mut self, outlet: &Ident, awaits: bool) -> Result<Vec<Stmt>> {
        let (support, given) = (self.support.clone(), local("made"));
        if !awaits {
            return Ok(vec![self.own_let(quote!(let #outlet = #support::Exporter::NEW;))?]);
        }
        Ok(vec![
            self.own_let(quote!(let mut #given = #support::Given::new();))?,
            self.own_let(quote!(let #outlet = #support::Given::outlet(&mut #given);))?,
        ])
    }
}

/// The names among the tokens that could be variables.
pub fn values(tokens: TokenStream) -> Vec<Ident> {
    names_where(
        tokens,
        |next| !matches!(next, Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis),
    )
}

/// The lone names in lower case whose next token passes the test.
pub fn names_where(tokens: TokenStream, test: impl Fn(Option<&TokenTree>) -> bool) -> Vec<Ident> {
    let mut names = Vec::new();
    rewrite(tokens, &mut |tokens, at| {
        if let (TokenTree::Ident(name), true) = (&tokens[at], test(tokens.get(at + 1))) {
            let is_name = syn::parse2::<Ident>(name.to_token_stream()).is_ok();
            if is_name
                && could_name_variable(tokens, at)
                && !is_capitalised(name)
                && !names.contains(name)
            {
                names.push(name.clone());
            }
        }
        None
    });
    names
}

/// A copy of the call that fails the borrow checker if the macro binds one of these variables anew. Later
/// code would not see that.
fn binds_none_of(variables: &[&Ident], exports: &[&Ident], call: &TokenStream) -> TokenStream {
    let (kept, borrows) =
        (local("kept"), variables.iter().map(|it| quote_spanned!(it.span()=> &#it)));
    quote!(if false {
        let #kept;
        { #call; ::core::mem::forget((#(#exports,)*)); #kept = (#(#borrows,)*); }
        ::core::mem::forget(#kept);
        loop {}
    })
}

/// Whether the name occurs in the statements, before one of them binds it with `let`.
pub fn may_be_named(name: &Ident, statements: &[syn::Stmt]) -> bool {
    let occurs = |visit: &dyn Fn(&mut Occurrence<'_>)| {
        let mut search = Occurrence { name, is_found: false };
        visit(&mut search);
        search.is_found
    };
    let mut verdicts = statements.iter().filter_map(|stmt| match stmt {
        syn::Stmt::Local(it) if bound_names(&it.pat).contains(&name) => {
            Some(it.init.iter().any(|init| occurs(&|it| it.visit_local_init(init))))
        }
        _ => occurs(&|it| it.visit_stmt(stmt)).then_some(true),
    });
    verdicts.next().unwrap_or(false)
}

/// Looks for a name, other than as that of a field.
struct Occurrence<'n> {
    name: &'n Ident,
    is_found: bool,
}

impl Visit<'_> for Occurrence<'_> {
    fn visit_ident(&mut self, name: &Ident) {
        self.is_found |= name == self.name;
    }

    fn visit_member(&mut self, _: &syn::Member) {}

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let mut names = idents(tokens.clone()).chain(names_in_strings(tokens.clone()));
        self.is_found |= names.any(|it| it == *self.name);
    }
}

/// The names that some statements use before they bind them.
#[derive(Default)]
struct Names {
    values: Vec<Ident>,
    /// Those that are called, or among a macro's tokens, and so may well be no variables.
    others: Vec<Ident>,
    bound: Vec<Ident>,
    /// The macros that are listed as declaring, if the names are for one of them.
    listed: Option<Vec<Ident>>,
}

impl Names {
    fn of(statements: &[syn::Stmt], listed: Option<&Vec<Ident>>) -> Self {
        let mut names = Self { listed: listed.cloned(), ..Self::default() };
        statements.iter().for_each(|stmt| names.visit_stmt(stmt));
        names
    }

    fn has(&self, name: &Ident) -> bool {
        self.values.contains(name) || self.others.contains(name)
    }

    fn free(&self, path: &syn::ExprPath) -> Option<Ident> {
        path.path.get_ident().filter(|it| !self.bound.contains(it)).cloned()
    }
}

impl Visit<'_> for Names {
    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.values.extend(self.free(path));
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        match &*call.func {
            syn::Expr::Path(callee) => self.others.extend(self.free(callee)),
            callee => self.visit_expr(callee),
        }
        call.args.iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_macro(&mut self, call: &Macro) {
        let is_known = Known::named(&text(name_of(call))).is_some();
        let names = match &self.listed {
            // Another call of a macro that declares may well have the same words.
            Some(listed) if listed.contains(name_of(call)) => {
                names_where(call.tokens.clone(), |next| next.is_some_and(|it| is_mark(it, ".")))
            }
            None if !is_known => return,
            _ => names_where(call.tokens.clone(), |_| true),
        };
        let names = names.into_iter().chain(names_in_strings(call.tokens.clone()));
        self.others.extend(names.filter(|it| !self.bound.contains(it)));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|it| self.visit_local_init(it));
        self.visit_pat(&local.pat);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.push(pattern.ident.clone());
    }
}
