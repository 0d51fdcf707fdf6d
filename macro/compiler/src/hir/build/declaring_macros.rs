//! Statement macros that declare variables, such as `listener!(event => name)` and `defer!`.
//!
//! Their hidden variables cannot have slots. So the macro runs in an `async` block, which hands out
//! the variables that later code names, and then stays suspended, holding the others, to the end
//! of the scope.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Macro, Result, parse_quote};

use super::Builder;
use super::unknown_macros::{bare_await, could_name_variable};
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Known, defers, name_of};
use crate::front::tokens::{idents, local, rewrite};
use crate::hir::{Class, Closure, ClosureKind, Kind, MacroPosition, Stmt, StmtKind};

impl Builder {
    /// The statements that stand for the macro, if it seems to declare something that `rest`, the
    /// remainder of its block, holds across an await.
    pub fn declaring_macro(
        &mut self,
        call: &Macro,
        rest: &[syn::Stmt],
    ) -> Result<Option<[Stmt; 2]>> {
        let name = name_of(call).to_string();
        // A known macro declares nothing. If a namesake does, it fails to compile.
        let awaits = bare_await(call.tokens.clone()).is_some()
            || self.options.awaits.contains(name_of(call));
        if self.closure_depth > 0 || Known::named(&name).is_some() || awaits {
            return Ok(None);
        }
        let has_guard = defers(call) || self.options.declares.contains(name_of(call));
        let mut declared = values(call.tokens.clone());
        declared.retain(|name| self.scopes.resolve(name).is_none());
        if declared.is_empty() && !has_guard {
            return Ok(None);
        }
        let used = free_names(rest, &declared);
        // After the last await, it is an expression only if a stored variable must be lent to it.
        let names_variable =
            values(call.tokens.clone()).iter().any(|it| self.scopes.resolve(it).is_some());
        let is_lent_to =
            self.options.declares.contains(name_of(call)) && names_variable && self.stop_count > 0;
        let is_followed = idents(quote!(#(#rest)*)).any(|it| it == "await");
        if used.is_empty() && !has_guard || !is_followed && !is_lent_to {
            return Ok(None);
        }

        let support = self.support.clone();
        let (body, captures) = self.capturing(false, |this| {
            let mut body = this.node(|this| this.unknown_macro(call, MacroPosition::Statement))?;
            if let Kind::Macro(call) = &mut body.kind {
                let (call, value) = (&mut call.tokens, local("value"));
                // The closure fails to compile if the macro hides an await.
                *call = quote!({
                    let _ = || { loop {} #call; };
                    #call;
                    #support::export((#(#used,)*), |#value| { loop {} #value }).await
                });
            }
            Ok(body)
        })?;
        let (span, kind) = (name_of(call).span(), ClosureKind::AsyncBlock);
        let closure = Closure {
            span,
            head: quote!(async),
            kind,
            is_move: false,
            may_yield_closure: false,
            body,
            captures,
            inner_closures: None,
        };
        let init = Some(self.node(|_| Ok(Kind::Closure(Box::new(closure))))?);

        let holder = local(&format!("{name}_scope"));
        let (variable, pattern) =
            (self.declare(&holder, true, Class::Unknown), quote!(mut #holder));
        let hold =
            Stmt { kind: StmtKind::Bind { variable, pattern, ty: None, init }, awaits: false };
        let syn::Stmt::Local(take) =
            parse_quote!(let (#(mut #used,)*) = #support::exports_of(&mut #holder);)
        else {
            unreachable!("that is a `let`");
        };
        Ok(Some([hold, self.local(&take)?]))
    }
}

/// The names among the tokens that could be variables.
pub fn values(tokens: TokenStream) -> Vec<Ident> {
    let mut names = Vec::new();
    rewrite(tokens, &mut |tokens, at| {
        let is_called = matches!(tokens.get(at + 1), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis);
        if let (TokenTree::Ident(name), false) = (&tokens[at], is_called) {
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

/// Those of `candidates` that the statements use as a value, and bind nowhere.
fn free_names(statements: &[syn::Stmt], candidates: &[Ident]) -> Vec<Ident> {
    #[derive(Default)]
    struct Names {
        used: Vec<Ident>,
        bound: Vec<Ident>,
    }

    impl syn::visit::Visit<'_> for Names {
        fn visit_expr_path(&mut self, path: &syn::ExprPath) {
            self.used.extend(path.path.get_ident().filter(|it| !self.bound.contains(it)).cloned());
        }

        fn visit_expr_call(&mut self, call: &syn::ExprCall) {
            call.args.iter().for_each(|argument| self.visit_expr(argument));
        }

        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.bound.push(pattern.ident.clone());
        }
    }

    let mut names = Names::default();
    statements.iter().for_each(|stmt| syn::visit::Visit::visit_stmt(&mut names, stmt));
    candidates.iter().filter(|name| names.used.contains(name)).cloned().collect()
}
