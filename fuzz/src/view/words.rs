//! Gives the words of a view their meaning, and has each binding of a stored name fill its variable.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Pat, Stmt, Token, parse_quote};

use super::arms::future_of;
use super::replaced;

pub struct Words<'a> {
    stored: &'a [Ident],
    /// The method that is called on each name.
    methods: HashMap<Ident, Ident>,
    /// What stands for a reserved name where it is used.
    uses: HashMap<Ident, Expr>,
    /// For the right side of each `*left += right`, the left one.
    sides: HashMap<Ident, Ident>,
    /// The names that are filled on one side of an `is_overloaded!()`. They get a value beforehand,
    /// for rustc does not know that both tests agree.
    pub doubtful: Vec<Ident>,
}

fn arguments(call: &syn::Macro) -> Option<Vec<Expr>> {
    let list = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    Some(list.ok()?.into_iter().collect())
}

fn word(expr: &Expr, name: &str) -> Option<Vec<Expr>> {
    let Expr::Macro(it) = expr else { return None };
    it.mac.path.is_ident(name).then(|| arguments(&it.mac))?
}

fn has_await(expr: &Expr) -> bool {
    expr.to_token_stream().to_string().contains("await")
}

/// Code after `loop {}` gives a type, and is not borrow-checked.
fn is_overloaded(place: TokenStream) -> Expr {
    parse_quote!(::support::view::is_overloaded(match false {
        true => { loop {}; ::support::view::type_of(&raw mut #place) }
        false => ::std::marker::PhantomData,
    }))
}

/// The start of a place.
fn root(place: &mut Expr) -> &mut Expr {
    match place {
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Paren(syn::ExprParen { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, op: syn::UnOp::Deref(_), .. }) => root(inner),
        other => other,
    }
}

/// If the place begins with a `store!`, leaves its variable there and gives the assignment.
fn unstore(place: &mut Expr) -> Option<Expr> {
    let root = root(place);
    let [slot, value] = &word(root, "store")?[..] else { return None };
    *root = slot.clone();
    Some(parse_quote!(#slot = #value))
}

impl<'a> Words<'a> {
    /// `all` is the code of every arm.
    pub fn new(stored: &'a [Ident], all: TokenStream) -> Self {
        let (mut methods, mut sides) = (HashMap::new(), HashMap::new());
        replaced(all, &mut |tokens| {
            if let [TokenTree::Ident(name), TokenTree::Punct(dot), TokenTree::Ident(method), ..] =
                tokens
            {
                methods.extend((dot.as_char() == '.').then(|| (name.clone(), method.clone())));
            }
            if let [
                TokenTree::Ident(left),
                TokenTree::Punct(_),
                TokenTree::Punct(is),
                TokenTree::Ident(right),
                ..,
            ] = tokens
            {
                sides.extend((is.as_char() == '=').then(|| (right.clone(), left.clone())));
            }
            None
        });
        Self { stored, methods, sides, uses: HashMap::new(), doubtful: Vec::new() }
    }

    pub fn translate(&mut self, code: TokenStream) -> syn::Result<Block> {
        let mut block = syn::parse2(quote!({ #code }))?;
        self.visit_block_mut(&mut block);
        Ok(block)
    }

    /// Renames the stored names that the pattern binds, and gives each with its new name.
    fn bindings(&self, pattern: &mut Pat) -> (Vec<Ident>, Vec<Ident>) {
        struct Renamer<'a>(&'a [Ident], Vec<Ident>);

        impl VisitMut for Renamer<'_> {
            fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
                if self.0.contains(&pattern.ident) {
                    self.1
                        .extend((!self.1.contains(&pattern.ident)).then(|| pattern.ident.clone()));
                    pattern.ident = format_ident!("__{}", pattern.ident);
                }
                visit_mut::visit_pat_ident_mut(self, pattern);
            }

            fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
                field.colon_token.get_or_insert_default();
                self.visit_pat_mut(&mut field.pat);
            }

            fn visit_pat_guard_mut(&mut self, guarded: &mut syn::PatGuard) {
                self.visit_pat_mut(&mut guarded.pat);
                let guard =
                    replaced(guarded.guard.to_token_stream(), &mut |tokens| match &tokens[0] {
                        TokenTree::Ident(it) if self.1.contains(it) => {
                            Some((1, format_ident!("__{it}").into_token_stream()))
                        }
                        _ => None,
                    });
                guarded.guard = parse_quote!(#guard);
            }
        }

        let mut renamer = Renamer(self.stored, Vec::new());
        renamer.visit_pat_mut(pattern);
        renamer.1.into_iter().map(|it| (format_ident!("__{it}"), it)).unzip()
    }

    fn local(&mut self, mut local: syn::Local) -> Vec<Stmt> {
        let (pattern, ty) = match &local.pat {
            Pat::Type(it) => (&*it.pat, Some(&it.ty)),
            pattern => (pattern, None),
        };
        match (pattern, &local.init) {
            (Pat::Ident(syn::PatIdent { ident, by_ref: None, subpat: None, .. }), Some(init))
                if self.stored.contains(ident) =>
            {
                let mut value = self.reserved(ident, &init.expr).unwrap_or((*init.expr).clone());
                self.visit_expr_mut(&mut value);
                if self.doubtful.contains(ident) && matches!(*init.expr, Expr::Reference(_)) {
                    value = parse_quote!(::std::ptr::from_mut(#value));
                }
                let typed = ty.map(|ty| parse_quote!(::std::convert::identity::<#ty>(#value)));
                let value = typed.unwrap_or(value);
                return vec![parse_quote!(#ident = #value;)];
            }
            _ => {}
        }
        let mut stored = local.init.as_mut().and_then(|it| unstore(&mut it.expr));
        stored.iter_mut().for_each(|it| self.visit_expr_mut(it));
        self.visit_local_mut(&mut local);
        let ((bound, names), stored) = (self.bindings(&mut local.pat), stored.into_iter());
        let block: Block = parse_quote!({ #(#stored;)* #local #(#names = #bound;)* });
        block.stmts
    }

    /// The value for `let name = reserve!(place)` and the like.
    fn reserved(&mut self, name: &Ident, value: &Expr) -> Option<Expr> {
        if let Some([place]) = word(value, "maybe_first").as_deref() {
            let used = parse_quote!(*match #name { ::std::option::Option::Some(it) => it, _ => &raw mut #place });
            self.uses.insert(name.clone(), used);
            let test = is_overloaded(quote!(#place));
            return Some(parse_quote!(match #test {
                true => ::std::option::Option::Some(&raw mut #place),
                false => ::std::option::Option::None,
            }));
        }
        let [place] = &word(value, "reserve")?[..] else { return None };
        let Some(method) = self.methods.get(name) else {
            self.uses.insert(name.clone(), parse_quote!((*#name)));
            return Some(parse_quote!(::support::view::snapshot(&#place)));
        };
        let method = format_ident!("before_{method}");
        Some(match word(place, "hold").as_deref() {
            Some([slot, place]) => parse_quote!(hold!(#slot, (#place).#method())),
            _ => parse_quote!((#place).#method()),
        })
    }

    /// The future that runs the code of a `hold!` or an `extend!` as far as its value.
    fn begun(&mut self, expr: &Expr) -> Option<Expr> {
        let [slot, code] = &mut word(expr, "hold").or(word(expr, "extend"))?[..] else {
            return None;
        };
        // Its patterns hand their bindings on, and fill nothing themselves.
        let stored = std::mem::take(&mut self.stored);
        self.visit_expr_mut(code);
        self.stored = stored;
        let giving = match word(expr, "hold") {
            Some(_) => quote!(::support::view::give(#code).await),
            None => quote!({ let value = #code; ::support::view::give(value).await }),
        };
        Some(parse_quote!(::support::view_begin!(#slot, #code, #giving)))
    }

    /// A match on a `peek!` only notes the bindings, and goes on after it.
    fn peek(&mut self, choice: &mut syn::ExprMatch) -> Option<Expr> {
        let arm = choice.arms.first_mut()?;
        let (pattern, guard) = match &arm.pat {
            Pat::Guard(it) => (&*it.pat, Some(&it.guard).into_iter()),
            pattern => (pattern, None.into_iter()),
        };
        let Pat::Macro(peek) = pattern else { return None };
        let peek = Some(&peek.mac).filter(|it| it.path.is_ident("peek"))?;
        let mut pattern = peek.parse_body_with(Pat::parse_multi).ok()?;
        let (bound, names) = self.bindings(&mut pattern);
        let test =
            quote!(#(#guard &&)* { #(#names = ::support::view::snapshot(&#bound);)* break 'peek });
        let body = std::mem::replace(arm, parse_quote!(#pattern if #test => loop {},)).body;
        Some(parse_quote!({ 'peek: { #choice } #body }))
    }

    fn visit_place(&mut self, place: &mut Expr) {
        match place {
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. }) => self.visit_place(inner),
            other => self.visit_expr_mut(other),
        }
    }
}

impl VisitMut for Words<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let mut stmts = std::mem::take(&mut block.stmts).into_iter().peekable();
        while let Some(stmt) = stmts.next() {
            let (mut expr, semicolon) = match stmt {
                Stmt::Local(local) => {
                    block.stmts.extend(self.local(local));
                    continue;
                }
                Stmt::Item(_) => {
                    block.stmts.push(stmt);
                    continue;
                }
                Stmt::Macro(syn::StmtMacro { mac, semi_token, .. }) => {
                    (parse_quote!(#mac), semi_token)
                }
                Stmt::Expr(expr, semicolon) => (expr, semicolon),
            };
            if let Some([on_break, label @ ..]) = word(&expr, "on_break").as_deref() {
                let Some(Stmt::Macro(next)) = stmts.next() else {
                    panic!("`on_continue!` follows")
                };
                let next = next.mac;
                let on_continue =
                    word(&parse_quote!(#next), "on_continue").expect("it is that word");
                let (on_continue, mut rest): (_, Block) =
                    (&on_continue[0], parse_quote!({ #(#stmts)* }));
                let text = rest.to_token_stream().to_string();
                self.visit_block_mut(&mut rest);
                // A way that no macro takes would only trouble the borrow checker.
                let [breaks, continues] = ["may_break", "or_continue"].map(|it| text.contains(it));
                let on_break =
                    if breaks { quote!(#on_break) } else { quote!(::std::unreachable!()) };
                let label = label.iter().map(|it| {
                    let name: syn::LitStr = parse_quote!(#it);
                    name.parse::<syn::Lifetime>().expect("the string is a label")
                });
                return block.stmts.push(match breaks || continues {
                    false => Stmt::Expr(parse_quote!(#rest), None),
                    true => parse_quote!({
                        let mut __again = false;
                        let __broken = #(#label:)* loop { if ::std::mem::replace(&mut __again, true) { #on_continue; } #rest; ::std::unreachable!() };
                        macro_rules! break_value { () => { __broken } }
                        #on_break;
                    }),
                });
            }
            match (&mut expr, stmts.peek()) {
                (
                    Expr::Assign(start),
                    Some(Stmt::Expr(
                        Expr::Break(syn::ExprBreak { label: Some(state), .. })
                        | Expr::Continue(syn::ExprContinue { label: Some(state), .. }),
                        _,
                    )),
                ) if start.left.to_token_stream().to_string() == "fut" => {
                    let (name, value) = (future_of(&state.ident.to_string()), &mut *start.right);
                    let awaits = word(value, "hold").is_some_and(|it| has_await(&it[1]));
                    // The future of a `join!` whose operands do not await themselves.
                    if let Some(operands) =
                        word(value, "join").filter(|it| !it.iter().any(has_await))
                    {
                        *value = parse_quote!(::support::both_of(#(#operands),*));
                    }
                    let future = awaits.then(|| self.begun(value)).flatten().unwrap_or_else(|| {
                        self.visit_expr_mut(value);
                        parse_quote!(::support::view::started(#value))
                    });
                    expr = parse_quote!(#name = #future);
                }
                _ => self.visit_expr_mut(&mut expr),
            }
            block.stmts.push(Stmt::Expr(expr, semicolon));
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(future) = self.begun(expr) {
            *expr = parse_quote!((match #future.await {
                ::std::result::Result::Ok(it) => it,
                ::std::result::Result::Err(it) => return it,
            }));
            return;
        }
        let indexed = match expr {
            Expr::Reference(it) => word(&it.expr, "indexed").map(|place| (place, it.mutability)),
            _ => None,
        };
        if let Some((place, mutability)) = indexed {
            let method = format_ident!("before_index{}", mutability.map_or("", |_| "_mut"));
            *expr = parse_quote!((#(#place)*).#method());
        }
        // No expression both assigns and is a place that can be moved, so the assignment goes first.
        let stored = match expr {
            Expr::MethodCall(syn::ExprMethodCall { receiver: place, .. })
            | Expr::Call(syn::ExprCall { func: place, .. })
            | Expr::Reference(syn::ExprReference { expr: place, .. })
            | Expr::Match(syn::ExprMatch { expr: place, .. }) => unstore(place),
            Expr::If(it) => match &mut *it.cond {
                Expr::Let(test) => unstore(&mut test.expr),
                _ => None,
            },
            Expr::Struct(syn::ExprStruct { fields, rest: Some(base), .. }) => {
                match (unstore(base), fields.last_mut()) {
                    (Some(stored), Some(syn::FieldValue { expr: last, .. })) => {
                        *last = parse_quote!(::support::view::first(#last, #stored));
                        None
                    }
                    (stored, _) => stored,
                }
            }
            Expr::Field(_) => unstore(expr),
            _ => None,
        };
        if let Some(stored) = stored {
            *expr = parse_quote!(::support::view::second(#stored, #expr));
        }
        if let Expr::Match(choice) = expr {
            *expr = self.peek(choice).unwrap_or(expr.clone());
        }
        let replacement = if let Some([value, slots @ ..]) = word(expr, "then_drop").as_deref() {
            // As in the machine, the type that is expected reaches the value.
            parse_quote!(::support::view::first(#value, { #(drop!(#slots);)* }))
        } else if let Some([slot, value]) = word(expr, "store").as_deref() {
            parse_quote!((*::support::view::second(#slot = #value, &raw mut #slot)))
        } else if let Some(slots) = word(expr, "drop") {
            return *expr = parse_quote!(::support::view_drop!(#(#slots),*));
        } else {
            return self.visit_parts(expr);
        };
        *expr = replacement;
        self.visit_parts(expr);
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        let test =
            if let Expr::Unary(it) = &mut *branch.cond { &mut it.expr } else { &mut branch.cond };
        let filled = branch.then_branch.stmts.iter().rev().find_map(|stmt| match stmt {
            Stmt::Local(syn::Local { pat: Pat::Ident(it), .. }) => Some(&it.ident),
            _ => None,
        });
        if let (Some(_), Some(filled)) = (word(test, "is_overloaded"), filled) {
            self.doubtful.push(filled.clone());
            let left = self.sides.get(filled).unwrap_or(filled);
            **test = is_overloaded(quote!(*::support::view::pointer(#left)));
        }
        visit_mut::visit_expr_if_mut(self, branch);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        let ((bound, names), body) = (self.bindings(&mut arm.pat), &arm.body);
        if !names.is_empty() {
            *arm.body = parse_quote!({ #(#names = #bound;)* #body });
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let has_word = ["store !", "hold !", "then_drop !", "operand"]
            .iter()
            .any(|it| call.tokens.to_string().contains(it));
        if let (Some(mut list), true) = (arguments(call), has_word) {
            list.iter_mut().for_each(|it| self.visit_place(it));
            call.tokens = quote!(#(#list),*);
        }
    }
}

impl Words<'_> {
    fn visit_parts(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(it) => {
                if let Some(used) = it.path.get_ident().and_then(|it| self.uses.get(it)) {
                    *expr = used.clone();
                }
            }
            Expr::Binary(it) if !matches!(it.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_)) => {
                self.visit_place(&mut it.left);
                self.visit_place(&mut it.right);
            }
            Expr::Assign(it) => {
                self.visit_expr_mut(&mut it.right);
                self.visit_place(&mut it.left);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
