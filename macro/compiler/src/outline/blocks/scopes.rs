//! Shows where the scopes end that the cuts have taken apart.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Expr, Pat, Stmt, parse_quote};

use super::{Blocks, Cutter, Dest};
use crate::front::spelling::is_capitalised;
use crate::outline::facts::Facts;
use crate::outline::macros;

/// Whether it is a block with variables of its own.
pub fn declares(expr: &Expr) -> bool {
    let (Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. })) =
        expr
    else {
        return false;
    };
    block.stmts.iter().any(|it| matches!(it, Stmt::Local(_)))
}

/// Whether these are the braces that [`Cutter::block`] has put back.
pub fn is_scope(block: &syn::ExprBlock) -> bool {
    block.label.as_ref().is_some_and(|it| it.name.ident == "__scope")
}

impl Blocks {
    /// Leaves out the drops of the variables that have no destructor.
    pub fn without_drops_of(&self, is_inert: &dyn Fn(&str) -> bool) -> Self {
        let mut blocks = self.clone();
        blocks.blocks.iter_mut().for_each(|it| IdleDrops(is_inert).remove_from(&mut it.stmts));
        blocks
    }
}

struct IdleDrops<'a>(&'a dyn Fn(&str) -> bool);

impl IdleDrops<'_> {
    fn remove_from(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.retain(|stmt| {
            let Stmt::Expr(expr @ Expr::Call(call), _) = stmt else { return true };
            let is_drop = macros::head(expr).is_some_and(|it| it.path.is_ident("drop"));
            !is_drop || !(self.0)(&call.args.to_token_stream().to_string())
        });
        stmts.iter_mut().for_each(|it| self.visit_stmt_mut(it));
    }
}

impl VisitMut for IdleDrops<'_> {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.remove_from(&mut block.stmts);
    }
}

/// A variable in scope that may have something to drop.
#[derive(Clone)]
pub struct Owned {
    name: Ident,
    is_stored: bool,
}

/// The variables that a pattern or a condition binds.
#[derive(Default)]
pub struct Bindings(Vec<Ident>);

impl Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        if !is_capitalised(&pattern.ident) && !self.0.contains(&pattern.ident) {
            self.0.push(pattern.ident.clone());
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr(&mut self, condition: &Expr) {
        match condition {
            Expr::Let(it) => self.visit_pat(&it.pat),
            Expr::Binary(it) => visit::visit_expr_binary(self, it),
            _ => {}
        }
    }
}

impl Bindings {
    pub fn of(pattern: &Pat) -> Self {
        let mut bindings = Self::default();
        bindings.visit_pat(pattern);
        bindings
    }

    pub fn of_condition(condition: &Expr) -> Self {
        let mut bindings = Self::default();
        bindings.visit_expr(condition);
        bindings
    }

    pub fn owned(self, facts: &Facts) -> impl Iterator<Item = Owned> {
        self.0.into_iter().filter_map(|name| match facts.stored(name.span()) {
            Some(stored) => stored.is_dropped.then_some(Owned { name, is_stored: true }),
            None => Some(Owned { name, is_stored: false }),
        })
    }
}

/// The statements before a jump that leaves these variables. The jump itself drops those that are not
/// stored, so they are only named where they must come first.
pub fn drops(left: &[Owned]) -> Vec<Stmt> {
    let first = left.iter().position(|it| it.is_stored).unwrap_or(left.len());
    left[first..].iter().rev().map(|Owned { name, .. }| parse_quote!(drop!()(#name);)).collect()
}

impl Cutter<'_> {
    pub(super) fn declare(&mut self, bindings: Bindings) {
        self.owned.extend(bindings.owned(&self.facts));
    }

    /// Declares the iterator of the loop with this `for`, and gives its name.
    pub(super) fn declare_iterator(&mut self, keyword: Span) -> Ident {
        let Some(stored) = self.facts.stored(keyword) else { return self.names.fresh("iterator") };
        let name = stored.field.clone();
        self.owned.extend(stored.is_dropped.then(|| Owned { name: name.clone(), is_stored: true }));
        name
    }

    /// Ends the scopes of all but the first `kept` of the owned variables.
    pub(super) fn end_scope(&mut self, kept: usize) {
        let ended: Vec<_> = self.owned.drain(kept..).filter(|it| it.is_stored).collect();
        self.emit(drops(&ended));
    }

    /// The variables that follow a block's last await are not stored, and get its braces back.
    pub(super) fn block(&mut self, dest: &Dest, block: syn::Block) {
        let (kept, first, brace_token) = (self.owned.len(), self.current, block.brace_token);
        let earlier = self.out.blocks[first.0].stmts.len();
        self.unscoped_block(dest, block);

        let start = if self.current == first { earlier } else { 0 };
        let stmts = &mut self.out.blocks[self.current.0].stmts;
        let is_unstored = |stmt: &Stmt| {
            matches!(stmt, Stmt::Local(it)
                if Bindings::of(&it.pat).owned(&self.facts).any(|it| !it.is_stored))
        };
        if stmts[start..].iter().any(is_unstored) {
            let block = syn::Block { brace_token, stmts: stmts.split_off(start) };
            stmts.push(Stmt::Expr(
                Expr::Block(syn::ExprBlock { block, ..parse_quote!('__scope: {}) }),
                None,
            ));
        }
        self.end_scope(kept);
    }
}
