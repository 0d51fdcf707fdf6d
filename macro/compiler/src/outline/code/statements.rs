//! Reduces the statements of the plumbing: checks, stores, guards and jumps.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Arm, Block, Expr, ExprBlock, Local, Pat, Stmt, parse_quote};

use super::enclosures::{bare, method, our_binding, tail};
use super::plumbing::{Reducer, SUPPORT, from_root, pointee};
use super::words::{self, as_word, binding, find, ident_of, our_name, statement, word};
use crate::front::options::Edition;
use crate::front::tokens::idents;
use crate::outline::source::is_ours;

/// Those of a block, or else the expression as the last of some.
pub fn of(expr: Expr) -> Vec<Stmt> {
    match expr {
        Expr::Block(it) if it.label.is_none() => it.block.stmts,
        other => vec![Stmt::Expr(other, None)],
    }
}

/// Whether only rustc has a use for it.
fn is_idle(stmt: &Stmt) -> bool {
    let calls = |expr: &Expr, names: &[&str]| {
        let Expr::Call(call) = expr else { return false };
        let path: Vec<_> = idents(call.func.to_token_stream()).collect();
        matches!(&path[..], [root, name, ..] if root == SUPPORT && names.iter().any(|it| name == it))
    };
    match stmt {
        Stmt::Item(syn::Item::Use(it)) => is_ours(it.use_token.span),
        Stmt::Item(syn::Item::Const(it)) => is_ours(it.const_token.span),
        Stmt::Local(Local { init: Some(init), .. }) => calls(&init.expr, &["read", "exports_of"]),
        Stmt::Local(it) => idents(it.pat.to_token_stream()).any(|it| it == SUPPORT),
        Stmt::Expr(Expr::If(it), _) => {
            matches!(&*it.cond, Expr::Lit(test) if is_ours(test.lit.span()))
        }
        Stmt::Expr(Expr::Loop(it), Some(_)) => is_ours(it.loop_token.span),
        Stmt::Expr(Expr::Continue(it), _) => {
            it.label.as_ref().is_some_and(|it| it.ident == "poll" && is_ours(it.ident.span()))
        }
        // A macro that awaits is shown where its future starts.
        Stmt::Expr(expr, Some(_)) => match method(expr, "set").as_deref() {
            Some([_, Expr::Block(it)]) => {
                tail(&it.block).is_some_and(|it| calls(it, &["call_macro"]))
            }
            Some([_, value]) => calls(value, &["Given"]),
            _ => ["uses", "only_if_unique"].iter().any(|it| method(expr, it).is_some()),
        },
        _ => false,
    }
}

impl Reducer<'_> {
    pub fn statements(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts).into_iter().filter(|it| !is_idle(it)) {
            match &stmt {
                Stmt::Macro(it) => {
                    let call = syn::ExprMacro { attrs: it.attrs.clone(), mac: it.mac.clone() };
                    stmt = Stmt::Expr(Expr::Macro(call), it.semi_token);
                }
                Stmt::Expr(Expr::Assign(it), _)
                    if our_name(&it.left).is_some_and(|it| it == "state") =>
                {
                    let label = idents(it.right.to_token_stream()).last();
                    block.stmts.push(statement(word("jump", label.as_ref().map(words::path))));
                    continue;
                }
                Stmt::Expr(expr, _) if method(expr, "begin_call").is_some() => {
                    block.stmts.extend(self.begun_call(expr));
                    continue;
                }
                _ => {}
            }
            self.visit_stmt_mut(&mut stmt);
            self.push(stmt, &mut block.stmts);
        }
    }

    /// Takes a statement whose parts are reduced.
    fn push(&self, stmt: Stmt, to: &mut Vec<Stmt>) {
        // A slot has the name of its variable, so nothing happens between the two.
        let is_same = |a: Option<&Ident>, b: &Expr| a.is_some() && a == ident_of(b);
        match stmt {
            Stmt::Expr(expr, Some(_)) if as_word(&expr, "store").is_some() => {
                let [slot, value] = as_word(&expr, "store").unwrap_or_default()[..] else { return };
                if !is_same(ident_of(slot), value) {
                    to.push(binding(self.names.declaration(slot), value.clone()));
                }
            }
            Stmt::Expr(Expr::Assign(it), _)
                if our_name(&it.right).is_some() && is_same(ident_of(&it.left), &it.right) => {}
            Stmt::Local(Local { pat: Pat::Ident(name), init: Some(init), .. })
                if our_name(&init.expr).is_some() && is_same(Some(&name.ident), &init.expr) => {}
            Stmt::Local(mut local) => {
                if let (Some(init), false) = (&mut local.init, matches!(local.pat, Pat::Ident(_))) {
                    self.names.make_temporary(&mut init.expr);
                }
                push_local(local, to);
            }
            Stmt::Expr(Expr::Block(it), _)
                if is_ours(it.block.brace_token.span.join())
                    && it.label.is_none()
                    && tail(&it.block).is_none()
                    && (matches!(it.block.stmts[..], [Stmt::Expr(..)])
                        || !it.block.stmts.iter().any(|it| self.names.declares(it))) =>
            {
                to.extend(it.block.stmts);
            }
            other => to.push(other),
        }
    }

    /// `let slot = reserve!(receiver);`, unless the receiver is reserved already.
    fn begun_call(&mut self, call: &Expr) -> Option<Stmt> {
        let [slot, .., Expr::Block(it)] = method(call, "begin_call")?[..] else { return None };
        let whole = find(tail(&it.block)?, |it| Some(bare(method(it, "tie")?[1]).clone()))?;
        let (name, mut receiver) = match whole {
            Expr::MethodCall(it) => ("reserve", *it.receiver),
            Expr::Call(it) => ("reserve", *it.func),
            Expr::Binary(it) => ("maybe_first", *it.left),
            _ => return None,
        };
        self.visit_expr_mut(&mut receiver);
        if let Some((_, Some(pointer))) = our_binding(&it.block.stmts[0]) {
            let mut pointer = Some(pointer).filter(|it| method(it, "place").is_some())?.clone();
            self.visit_expr_mut(&mut pointer);
            receiver = from_root(receiver, &pointee(pointer));
        }
        let slot = self.names.ours(&our_name(slot)?)?;
        self.receivers.push((slot.clone(), receiver.clone()));
        Some(binding(parse_quote!(#slot), word(name, [receiver])))
    }
}

fn push_local(mut local: Local, to: &mut Vec<Stmt>) {
    let Some(init) = &mut local.init else { return to.push(Stmt::Local(local)) };
    let mut drops = Vec::new();
    if let Some([value, slots @ ..]) = as_word(&init.expr.clone(), "__dropping").as_deref() {
        drops = slots.iter().map(|&it| statement(word("drop", [it.clone()]))).collect();
        *init.expr = (*value).clone();
    }
    // The pattern has run somewhere else, and handed its bindings on in a tuple.
    match (*init.expr).clone() {
        Expr::Match(it) if is_ours(it.match_token.span) && only_hands_on(&it) => {
            (local.pat, init.expr) = (it.arms[0].pat.clone(), it.expr);
        }
        held => {
            let inner = as_word(&held, "__let").and_then(|it| of(it[0].clone()).pop());
            if let Some(Stmt::Local(Local { pat, init: Some(value), .. })) = inner {
                (local.pat, init.expr) = (pat, value.expr);
            }
        }
    }
    if let Some((_, otherwise)) = &mut init.diverge {
        **otherwise = words::block([drops.clone(), of(words::take(otherwise))].concat());
    }
    to.push(Stmt::Local(local));
    to.extend(drops);
}

fn only_hands_on(choice: &syn::ExprMatch) -> bool {
    let is_tuple = |it: &Expr| matches!(it, Expr::Tuple(it) if is_ours(it.paren_token.span.join()));
    match &choice.arms[..] {
        [only] => is_tuple(&only.body),
        [Arm { body, .. }, Arm { pat: Pat::Wild(_), .. }] => {
            matches!(&**body, Expr::Call(some) if some.args.first().is_some_and(is_tuple))
        }
        _ => false,
    }
}

/// The value of `{ let value = ..; value }`, which ends its temporaries.
pub fn unscoped(expr: &Expr) -> Option<&Expr> {
    let Expr::Block(it) = expr else { return None };
    let [first, Stmt::Expr(last, None)] = &it.block.stmts[..] else { return None };
    our_binding(first).filter(|it| Some(&it.0) == our_name(last).as_ref())?.1
}

/// What a block comes to, if it has a guard or needs no braces.
pub fn simplified(it: &mut ExprBlock, edition: Edition) -> Option<Expr> {
    let is_generated = is_ours(it.block.brace_token.span.join());
    let guard = it.block.stmts.first().and_then(our_binding).filter(|it| it.0 == "_scope");
    let slots = guard.and_then(|it| it.1.cloned());
    it.block.stmts.drain(..usize::from(slots.is_some()));
    let only = tail(&it.block).filter(|_| it.block.stmts.len() == 1).cloned();
    let Some(Expr::Tuple(slots)) = slots else {
        return only.filter(|it| is_generated || our_name(it).is_some());
    };
    let value = match only {
        Some(only) if !words::has_temporaries(&only) => only,
        Some(only) if is_generated || edition == Edition::Since2024 => {
            let tail = Stmt::Expr(parse_quote!(scoped), None);
            words::block(vec![binding(parse_quote!(scoped), only), tail])
        }
        only => only.unwrap_or(Expr::Block(it.clone())),
    };
    Some(word("then_drop", [value].into_iter().chain(slots.elems)))
}

/// A binding that only goes on into a slot gets the slot's name.
pub fn bind_in_pattern(arm: &mut Arm) {
    struct Rename<'a>(&'a Ident, &'a Ident);

    impl VisitMut for Rename<'_> {
        fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
            if pattern.ident == *self.0 {
                pattern.ident = self.1.clone();
            }
            pattern.subpat.iter_mut().for_each(|it| self.visit_pat_mut(&mut it.1));
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            self.visit_pat_mut(&mut field.pat);
        }
    }

    let Expr::Block(body) = &mut *arm.body else { return };
    let pattern = if let Pat::Guard(it) = &mut arm.pat { &mut *it.pat } else { &mut arm.pat };
    let mut peeks = false;
    while let Some(Stmt::Local(Local { pat: Pat::Ident(slot), init: Some(init), .. })) =
        body.block.stmts.first()
    {
        let alias = as_word(&init.expr, "__alias").and_then(|it| ident_of(it[0]));
        let unbound = ident_of(&init.expr).filter(|&name| {
            idents(pattern.to_token_stream()).any(|it| it == *name && is_ours(it.span()))
        });
        let Some(bound) = alias.or(unbound) else { break };
        peeks |= alias.is_some();
        Rename(bound, &slot.ident).visit_pat_mut(pattern);
        body.block.stmts.remove(0);
    }
    if peeks {
        let peek = words::head("peek");
        *pattern = parse_quote!(#peek(#pattern));
    }
}
