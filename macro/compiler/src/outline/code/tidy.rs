//! Leaves out what the types show to be idle, and rearranges statements so that they read well.

use std::collections::HashSet;

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Local, Pat, Stmt, parse_quote};

use super::arms::{reached, target};
use super::names::Names;
use super::words::{
    self, as_word, binding, each_block, each_mut, ident_of, our_binding, our_name, statement, tail,
    word,
};
use super::{Arm, Code, conditions};
use crate::front::tokens::{idents, text};
use crate::outline::source::is_ours;

/// What the type of a slot's field tells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// It never holds anything across an await.
    Gone,
    /// It has no destructor.
    Inert,
    Unknown,
}

impl Code {
    pub fn tidy_arms(&self, presence: &dyn Fn(&str) -> Presence) -> Vec<Arm> {
        let presence =
            |slot: &Expr| ident_of(slot).map_or(Presence::Unknown, |it| presence(&text(it)));
        let mut arms = self.arms.clone();
        for Arm { body, .. } in &mut arms {
            each_mut(body, |expr| self.skip_gone_slot(expr, &presence));
        }
        let used = self.used_in(&arms);
        let matters = |slot: &Expr| {
            presence(slot) == Presence::Unknown
                && our_name(slot).is_some_and(|it| used.contains(&it))
        };
        for Arm { body, .. } in &mut arms {
            retain_drops(body, &matters);
            Arranger(&self.names).visit_expr_mut(body);
        }
        conditions::thread(&mut arms, &self.names);
        arms.iter_mut().for_each(|it| Arranger(&self.names).visit_expr_mut(&mut it.body));
        arms
    }

    /// The arguments, and the names that the arms use, other than to drop them.
    pub(super) fn used_in(&self, arms: &[Arm]) -> HashSet<String> {
        let mut used = self.names.arguments.clone();
        for mut body in reached(arms).into_iter().map(|it| it.body.clone()) {
            retain_drops(&mut body, &|_| false);
            used.extend(idents(body.to_token_stream()).map(|it| it.to_string()));
        }
        used
    }

    /// A temporary that is moved at once, or a receiver with no `Deref`, needs no name.
    fn skip_gone_slot(&self, expr: &mut Expr, presence: &dyn Fn(&Expr) -> Presence) {
        let is_gone = |slot: &Expr| our_name(slot).is_some() && presence(slot) == Presence::Gone;
        let receiver = |name: &Ident| {
            self.receivers.iter().find(|it| it.0 == *name && is_gone(&words::path(name)))
        };
        if let Some([slot, value]) = as_word(expr, "store").as_deref() {
            if is_gone(slot) {
                *expr = (*value).clone();
            }
        } else if let Some((_, place)) = ident_of(expr).and_then(receiver) {
            *expr = place.clone();
        }
        each_block(expr, |block| {
            block.stmts.retain(|stmt| {
                !matches!(stmt, Stmt::Local(Local { pat: Pat::Ident(it), .. })
                    if receiver(&it.ident).is_some())
            });
        });
    }
}

fn retain_drops(body: &mut Expr, matters: &dyn Fn(&Expr) -> bool) {
    each_mut(body, |expr| {
        let drops = as_word(expr, "drop").map(|slots| ("drop", None, slots));
        let later =
            as_word(expr, "then_drop").map(|it| ("then_drop", Some(it[0]), it[1..].to_vec()));
        let Some((name, value, mut slots)) = drops.or(later) else { return };
        slots.retain(|it| matters(it));
        *expr = match slots.is_empty() {
            true => value.cloned().unwrap_or(parse_quote!(())),
            false => word(name, value.into_iter().chain(slots).cloned()),
        };
    });
}

struct Arranger<'a>(&'a Names);

impl Arranger<'_> {
    fn push(&self, mut stmt: Stmt, to: &mut Vec<Stmt>) {
        match (to.last(), &stmt) {
            (Some(Stmt::Expr(last, _)), Stmt::Expr(next, _))
                if leaves(last) && target(next).is_some() =>
            {
                return;
            }
            (_, Stmt::Expr(Expr::Tuple(it), _)) if it.elems.is_empty() => return,
            _ => {}
        }
        if let Some(parts) = self.split_drops(&mut stmt).or_else(|| self.flattened(&mut stmt)) {
            return parts.into_iter().for_each(|it| self.push(it, to));
        }
        // A temporary that is made first gets a statement of its own.
        let mut made = None;
        let is_future = |it: &Expr| our_name(it).is_some_and(|it| it == "fut");
        let is_awaited = matches!(&stmt, Stmt::Expr(Expr::Assign(it), _) if is_future(&it.left));
        replace_first(&mut stmt, is_literal, |expr| {
            let [slot, value] = as_word(expr, "store")?[..] else { return None };
            made = (is_awaited || !words::has_temporaries(value))
                .then(|| binding(parse_quote!(#slot), value.clone()));
            made.as_ref().map(|_| slot.clone())
        });
        if let Some(made) = made {
            return [made, stmt].into_iter().for_each(|it| self.push(it, to));
        }
        // The poll stands where its value is used, if nothing happens before that. So does the body
        // that `#[async_trait]` binds before it returns that.
        if let Some((name, Some(init))) = to.last().and_then(our_binding) {
            let is_idle = if as_word(init, "ready").is_some() || name == "__ret" {
                only_names
            } else {
                is_literal
            };
            let is_use = |it: &Expr| match name.as_str() {
                "__ret" => our_name(it).is_some_and(|it| it == name),
                _ => self.0.value == name && self.0.is_value(it),
            };
            if replace_first(&mut stmt, is_idle, |it| is_use(it).then(|| init.clone())) {
                to.pop();
                return self.push(stmt, to);
            }
        }
        if let Stmt::Expr(Expr::Block(it), semicolon) = &mut stmt {
            semicolon.take_if(|_| tail(&it.block).is_none());
        }
        to.push(stmt);
    }

    /// Makes statements of a `then_drop!` that is all of a value or of a condition.
    fn split_drops(&self, stmt: &mut Stmt) -> Option<Vec<Stmt>> {
        let (whole, test) = match stmt {
            Stmt::Local(Local { pat: Pat::Ident(_) | Pat::Type(_), init: Some(it), .. }) => {
                (&mut *it.expr, None)
            }
            Stmt::Expr(Expr::Assign(it), _) if self.0.is_carry(&it.left) => (&mut *it.right, None),
            Stmt::Expr(Expr::If(it), _) => (&mut *it.cond, Some(&self.0.test)),
            Stmt::Expr(Expr::Return(syn::ExprReturn { expr: Some(ready), .. }), _) => {
                // The `return` drops them in the same order.
                let Expr::Call(syn::ExprCall { args, .. }) = &mut **ready else { return None };
                let value = as_word(args.first()?, "then_drop")?[0];
                let value = Some(value).filter(|it| !words::has_temporaries(it))?.clone();
                args[0] = value;
                return Some(vec![stmt.clone()]);
            }
            Stmt::Expr(whole, Some(_)) => {
                let is_unit =
                    |it: &Expr| matches!(it, Expr::Block(it) if tail(&it.block).is_none());
                as_word(whole, "then_drop").filter(|it| is_unit(it[0]))?;
                (whole, None)
            }
            _ => return None,
        };
        let parts = whole.clone();
        let [value, ref slots @ ..] = as_word(&parts, "then_drop")?[..] else { return None };
        let scoped = words::unscoped(value).or((!words::has_temporaries(value)).then_some(value));
        let jumps = |it: &mut Expr| matches!(it, Expr::Break(_) | Expr::Continue(_));
        let value = scoped.filter(|it| !words::contains(it, jumps))?.clone();
        let drops = slots.iter().map(|&it| statement(word("drop", [it.clone()])));
        let Some(test) = test else {
            *whole = value;
            return Some([stmt.clone()].into_iter().chain(drops).collect());
        };
        *whole = words::path(test);
        let tested = binding(parse_quote!(#test), value);
        Some([tested].into_iter().chain(drops).chain([stmt.clone()]).collect())
    }

    /// The statements of a block that needs no braces, or of one that is returned.
    fn flattened(&self, stmt: &mut Stmt) -> Option<Vec<Stmt>> {
        let Stmt::Expr(expr, _) = stmt else { return None };
        let (value, is_returned) = match expr {
            Expr::Return(syn::ExprReturn { expr: Some(ready), .. }) => match &mut **ready {
                Expr::Call(it) => (it.args.first_mut()?, true),
                _ => return None,
            },
            other => (other, false),
        };
        let Expr::Block(syn::ExprBlock { label: None, block, .. }) = value else { return None };
        let declares = block.stmts.iter().any(|it| self.0.declares(it));
        let can_open = match tail(block) {
            Some(tail) if is_returned => !declares || !words::has_temporaries(tail),
            Some(tail) => !declares && is_unit(tail),
            None => is_returned || !declares,
        };
        let mut stmts = can_open.then(|| std::mem::take(&mut block.stmts))?;
        if let (Some(Stmt::Expr(Expr::Return(_) | Expr::Call(_), semicolon)), false) =
            (stmts.last_mut(), is_returned)
        {
            semicolon.get_or_insert_default();
        }
        if is_returned {
            *value = match stmts.pop() {
                Some(Stmt::Expr(tail, None)) => tail,
                last => {
                    stmts.extend(last);
                    parse_quote!(())
                }
            };
            stmts.push(stmt.clone());
        }
        Some(stmts)
    }
}

impl VisitMut for Arranger<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let mut stmts = std::mem::take(&mut block.stmts);
        stmts.iter_mut().for_each(|it| self.visit_stmt_mut(it));
        // The value of a block stays its tail. The `if` of a step has none.
        let is_step = |it: &Expr| match it {
            Expr::Block(it) => tail(&it.block).is_none(),
            _ => matches!(it, Expr::If(_) | Expr::Match(_)),
        };
        let is_generated = is_ours(block.brace_token.span.join());
        let has_value =
            matches!(stmts.last(), Some(Stmt::Expr(it, None)) if !(is_generated && is_step(it)));
        let tail = if has_value { stmts.pop() } else { None };
        stmts.into_iter().for_each(|it| self.push(it, &mut block.stmts));
        block.stmts.extend(tail);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if !words::is_deferred(expr) {
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// Whether its syntax shows that it has no value to drop.
fn is_unit(expr: &Expr) -> bool {
    match expr {
        Expr::If(it) => it.else_branch.is_none(),
        Expr::Tuple(it) => it.elems.is_empty(),
        Expr::Match(it) => it.arms.iter().any(|it| has_unit_type(&it.body)),
        _ => leaves(expr),
    }
}

/// One such arm decides the type of a `match`.
fn has_unit_type(arm: &Expr) -> bool {
    match arm {
        Expr::Assign(_) => true,
        Expr::Binary(it) => {
            it.op.to_token_stream().to_string().ends_with('=')
                && !matches!(it.op, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Le(_) | BinOp::Ge(_))
        }
        Expr::Block(it) => it.block.stmts.is_empty(),
        Expr::Tuple(it) => it.elems.is_empty(),
        _ => false,
    }
}

/// Whether control never gets past it.
fn leaves(expr: &Expr) -> bool {
    let panics = |it: &syn::ExprCall| ident_of(&it.func) == Some(&words::head("panic"));
    matches!(expr, Expr::Return(_))
        || target(expr).is_some()
        || matches!(expr, Expr::Call(it) if panics(it))
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr, Expr::Lit(_))
}

fn only_names(expr: &Expr) -> bool {
    use Expr::*;
    matches!(expr, Lit(_) | Path(_) | Field(_) | Paren(_) | Reference(_))
}

/// Replaces the first part for which `replacement` has something, if all before it are `idle`.
fn replace_first(
    stmt: &mut Stmt,
    is_idle: fn(&Expr) -> bool,
    mut replacement: impl FnMut(&Expr) -> Option<Expr>,
) -> bool {
    struct First<'a> {
        is_idle: fn(&Expr) -> bool,
        replacement: &'a mut dyn FnMut(&Expr) -> Option<Expr>,
        /// Once the search is over, whether it has found one.
        outcome: Option<bool>,
    }

    impl VisitMut for First<'_> {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            if self.outcome.is_some() {
                return;
            }
            if let Some(new) = (self.replacement)(expr) {
                (*expr, self.outcome) = (new, Some(true));
                return;
            }
            match expr {
                Expr::If(syn::ExprIf { cond: first, .. })
                | Expr::Match(syn::ExprMatch { expr: first, .. })
                | Expr::ForLoop(syn::ExprForLoop { expr: first, .. })
                | Expr::Assign(syn::ExprAssign { right: first, .. })
                | Expr::Binary(syn::ExprBinary {
                    left: first,
                    op: BinOp::And(_) | BinOp::Or(_),
                    ..
                }) => {
                    self.visit_expr_mut(first);
                }
                Expr::Call(it)
                    if matches!(*it.func, Expr::Path(_))
                        && ident_of(&it.func).is_none_or(|it| !is_ours(it.span())) =>
                {
                    it.args.iter_mut().for_each(|it| self.visit_expr_mut(it));
                }
                Expr::Block(it) => {
                    it.block.stmts.iter_mut().take(1).for_each(|it| self.visit_stmt_mut(it))
                }
                Expr::While(_) | Expr::Loop(_) | Expr::Unsafe(_) => {}
                _ if words::is_deferred(expr) => {}
                _ => visit_mut::visit_expr_mut(self, expr),
            }
            if !(self.is_idle)(expr) {
                self.outcome.get_or_insert(false);
            }
        }

        fn visit_local_init_mut(&mut self, init: &mut syn::LocalInit) {
            self.visit_expr_mut(&mut init.expr);
        }

        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    }

    let mut first = First { is_idle, replacement: &mut replacement, outcome: None };
    first.visit_stmt_mut(stmt);
    first.outcome == Some(true)
}
