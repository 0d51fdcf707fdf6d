//! Gives the slots in reduced code their names, and shows how they are filled and dropped.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Block, Expr, ExprCall, Local, Pat, Stmt, parse_quote};

use super::names::Names;
use super::plumbing::bare;
use super::words::{self, as_word, binding, ident_of, our_name, path, tail, take, word};
use crate::front::edition::Edition;
use crate::front::tokens::idents;
use crate::outline::source::is_ours;

pub struct Binder<'a> {
    pub names: &'a Names,
    pub edition: Edition,
    /// Whether the signature says that the function's value is not `()`.
    pub has_value: bool,
    /// The receiver of each call that begins before its await only if it has a `Deref`.
    pub receivers: Vec<(Ident, Expr)>,
}

/// What a call or a `+=` is done to.
fn receiver(call: &mut Expr) -> &mut Expr {
    match call {
        Expr::MethodCall(syn::ExprMethodCall { receiver: it, .. })
        | Expr::Call(ExprCall { func: it, .. })
        | Expr::Binary(syn::ExprBinary { left: it, .. }) => it,
        Expr::Paren(it) => receiver(&mut it.expr),
        other => other,
    }
}

impl Binder<'_> {
    /// Takes an expression whose parts are done.
    fn bound(&mut self, expr: &mut Expr) -> Option<Expr> {
        if let Some([slot, value]) = as_word(expr, "store").as_deref() {
            let Some(mut call) = as_word(value, "__begun").map(|it| it[0].clone()) else {
                let value =
                    if let [Stmt::Expr(only, None)] = &words::statements((*value).clone())[..] {
                        only.clone()
                    } else {
                        (*value).clone()
                    };
                let (left, right) = (Box::new((*slot).clone()), Box::new(value));
                return self
                    .names
                    .is_carry(slot)
                    .then(|| Expr::Assign(syn::ExprAssign { left, right, ..parse_quote!(_ = _) }));
            };
            let name = if matches!(call, Expr::Binary(_)) { "maybe_first" } else { "reserve" };
            self.receivers.push((ident_of(slot)?.clone(), receiver(&mut call).clone()));
            return Some(word("store", [(*slot).clone(), word(name, [take(receiver(&mut call))])]));
        }
        if let Some([slot, call]) = as_word(expr, "__finished").as_deref() {
            let mut call = (*call).clone();
            if self.receivers.iter().any(|it| ident_of(slot) == Some(&it.0)) {
                *receiver(&mut call) = (*slot).clone();
            }
            return Some(call);
        }
        match expr {
            Expr::Path(_) => self.names.ours(&our_name(expr)?).map(path),
            Expr::Block(it) => self.guarded(&mut it.block).or_else(|| Some(bare(expr).clone())),
            // A variable that a format string names is passed once more.
            Expr::Call(it) => {
                let is_implicit = |it: &Expr| matches!(it, Expr::Assign(it) if is_same(ident_of(&it.left), &it.right));
                it.args = it.args.iter().filter(|it| !is_implicit(it)).cloned().collect();
                None
            }
            Expr::Match(it) if is_ours(it.match_token.span) => {
                let last = it.arms.iter().position(|it| matches!(it.pat, Pat::Wild(_)))?;
                it.arms.truncate(last + 1);
                (last == 0 && ident_of(&it.expr).is_some()).then(|| take(&mut it.arms[0].body))
            }
            _ => None,
        }
    }

    /// A block that begins with a guard drops its slots after its value.
    fn guarded(&self, block: &mut Block) -> Option<Expr> {
        let (_, Some(Expr::Tuple(slots))) =
            words::our_binding(block.stmts.first()?).filter(|it| it.0 == "_scope")?
        else {
            return None;
        };
        let slots = slots.elems.clone();
        block.stmts.remove(0);
        // The braces of edition 2024, and so ours, end the temporaries of their tail.
        let is_scope = is_ours(block.brace_token.span.join()) || self.edition == Edition::Since2024;
        let value = match tail(block).filter(|_| block.stmts.len() == 1).cloned() {
            Some(only) if is_scope && words::has_temporaries(&only) => words::block(vec![
                binding(parse_quote!(scoped), only),
                Stmt::Expr(parse_quote!(scoped), None),
            ]),
            only => only.unwrap_or(words::block(block.stmts.clone())),
        };
        Some(word("then_drop", [value].into_iter().chain(slots)))
    }

    /// Takes a statement whose parts are done. A slot has the name of its variable.
    fn push(&self, stmt: Stmt, to: &mut Vec<Stmt>) {
        match stmt {
            Stmt::Expr(expr, Some(_)) if as_word(&expr, "store").is_some() => {
                let [slot, value] = as_word(&expr, "store").unwrap_or_default()[..] else { return };
                let is_idle = is_same(ident_of(slot), value);
                to.extend((!is_idle).then(|| binding(self.names.declaration(slot), value.clone())));
            }
            Stmt::Local(Local { pat: Pat::Ident(name), init: Some(init), .. })
                if our_name(&init.expr).is_some() && is_same(Some(&name.ident), &init.expr) => {}
            Stmt::Local(mut local) if !matches!(local.pat, Pat::Ident(_)) => {
                local.init.iter_mut().for_each(|it| self.names.make_temporary(&mut it.expr));
                to.push(Stmt::Local(local));
            }
            Stmt::Expr(Expr::Block(syn::ExprBlock { label: None, block, .. }), _)
                if is_ours(block.brace_token.span.join())
                    && matches!(block.stmts[..], [] | [Stmt::Expr(_, Some(_))]) =>
            {
                to.extend(block.stmts);
            }
            other => to.push(other),
        }
    }

    /// The value of a `return` is ready, unless a closure is around it.
    pub fn ready(&self, body: &mut Expr) {
        struct Returns(bool);

        impl VisitMut for Returns {
            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                if !words::is_deferred(expr) {
                    visit_mut::visit_expr_mut(self, expr);
                }
                let Expr::Return(exit) = expr else { return };
                match exit.expr.take().map_or(parse_quote!(()), |it| *it) {
                    // It can only diverge.
                    Expr::Block(it)
                        if self.0 && it.label.is_none() && tail(&it.block).is_none() =>
                    {
                        *expr = Expr::Block(it)
                    }
                    value => exit.expr = Some(parse_quote!(Ready(#value))),
                }
            }

            fn visit_item_mut(&mut self, _: &mut syn::Item) {}
        }

        Returns(self.has_value).visit_expr_mut(body);
    }
}

fn is_same(name: Option<&Ident>, expr: &Expr) -> bool {
    name.is_some() && name == ident_of(expr)
}

impl VisitMut for Binder<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        *expr = self.bound(expr).unwrap_or_else(|| take(expr));
        words::places(expr).into_iter().for_each(|it| self.names.make_temporary(it));
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        visit_mut::visit_expr_if_mut(self, branch);
        words::restore_else(branch);
    }

    fn visit_local_init_mut(&mut self, init: &mut syn::LocalInit) {
        visit_mut::visit_local_init_mut(self, init);
        init.diverge.iter_mut().for_each(|it| words::enclose(&mut it.1));
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            self.visit_stmt_mut(&mut stmt);
            self.push(stmt, &mut block.stmts);
        }
    }

    /// A binding that only goes on into a slot gets the slot's name.
    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        visit_mut::visit_arm_mut(self, arm);
        let Expr::Block(body) = &mut *arm.body else { return };
        let pattern = if let Pat::Guard(it) = &mut arm.pat { &mut *it.pat } else { &mut arm.pat };
        let mut peek = None;
        while let Some(Stmt::Local(Local { pat: Pat::Ident(slot), init: Some(init), .. })) =
            body.block.stmts.first()
        {
            let alias = as_word(&init.expr, "__alias").and_then(|it| ident_of(it[0]));
            let is_generated = |name: &&Ident| {
                idents(pattern.to_token_stream()).any(|it| it == **name && is_ours(it.span()))
            };
            let Some(bound) = alias.or(ident_of(&init.expr).filter(is_generated)) else { break };
            peek = peek.or(alias.map(|_| words::head("peek")));
            Rebinder(bound, &slot.ident).visit_pat_mut(pattern);
            body.block.stmts.remove(0);
        }
        peek.inspect(|peek| *pattern = parse_quote!(#peek(#pattern)));
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        if is_ours(pattern.ident.span()) && pattern.ident == "value" {
            pattern.ident = self.names.value.clone();
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    /// Ours are written as in a module with the usual imports.
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        let root = &path.segments[0].ident;
        if root == "core" && root.span().source_text().is_none_or(|it| it != "core") {
            let kept = if path.segments.iter().any(|it| it.ident == "Pin") { 2 } else { 1 };
            path.segments =
                path.segments.iter().skip(path.segments.len() - kept).cloned().collect();
            path.leading_colon = None;
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// Gives the bindings of one name another.
pub struct Rebinder<'a>(pub &'a Ident, pub &'a Ident);

impl VisitMut for Rebinder<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        if pattern.ident == *self.0 {
            pattern.ident = self.1.clone();
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        self.visit_pat_mut(&mut field.pat);
    }
}
