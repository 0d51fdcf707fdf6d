//! Lets a stored variable hold a borrow of a later one, which is on the stack.
//!
//! A slot's guard outlives the loop, so the borrow checker lets it hold no such borrow. After the later
//! variable's `let`, the slot gets a second guard with lifetimes of its own, which ends just before that
//! variable. A borrow of anything that we drop sooner than native code does must still be an error.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::control::looping::Target;
use super::{Copy, Lowerer, Retention, ScopeId};
use crate::front::edition::Edition;
use crate::front::tokens::local;
use crate::hir::{Access, Block, Class, Expr, LoopType, Stmt, StmtKind, Use, VarId};

impl Lowerer<'_> {
    /// Statements to follow the last of these, which are all that come after the last await of their block.
    pub(super) fn admit_borrows_of(&self, stmts: &[Stmt], block: &Block) -> TokenStream {
        let declared = match stmts.last().map(|it| &it.kind) {
            Some(StmtKind::Bind { variable, .. }) => vec![*variable],
            Some(StmtKind::Destructure(it)) => it.pattern.variables().collect(),
            _ => Vec::new(),
        };
        let holders: BTreeSet<_> =
            declared.iter().flat_map(|it| &self.body.earlier_holders[it.0]).copied().collect();
        if holders.is_empty() || !self.can_shorten(block, stmts, &holders) {
            return TokenStream::new();
        }
        let mut slots = self.slots_from(ScopeId::OUTERMOST);
        slots.retain(|it| self.out.slots[it.0].variable_id.is_some_and(|it| holders.contains(&it)));
        let (support, it) = (self.support, local("it"));
        let names = slots.iter().map(|&slot| self.name(slot));
        quote!(#(let #names = &*#support::shortened(#names, |#it| { loop {} #it });)*)
    }

    /// Whether nothing of ours that could be borrowed is on the stack from before the second guard to after it.
    fn can_shorten(&self, block: &Block, stmts: &[Stmt], holders: &BTreeSet<VarId>) -> bool {
        let (Copy::Machine(probe), body) = (self.copy, self.body) else { return false };
        // Only their lifetimes keep a borrow of these from outlasting the poll or the function.
        let has_stand_in = body.shows_self
            || body.has_bound_macro
            || probe.slots.iter().any(|it| it.retention == Retention::Function);
        let stored = |expr: &Expr| {
            let uses = body.uses[expr.uses()].iter();
            uses.filter(|it| self.is_stored(it)).collect::<Vec<_>>()
        };
        // A reference is indexed, and a variable given to a macro, by way of a temporary that `let` could extend.
        let is_copied = |it: &&Use| it.indexed || it.access == Access::Macro;
        let is_brief =
            |value: &Expr| !(value.passes_on_extension() && stored(value).iter().any(is_copied));
        let extends_nothing = stmts.iter().all(|stmt| match &stmt.kind {
            StmtKind::Bind { init, .. } => init.iter().all(is_brief),
            StmtKind::Destructure(it) => it.init.iter().all(|init| match init.as_value() {
                Some(value) => is_brief(value) && !it.pattern.has_ref(),
                None => init.projections.is_empty() && !it.pattern.has_ref(),
            }),
            _ => true,
        });
        // Before 2024, those of the tail outlast the block.
        let tail = block
            .tail
            .iter()
            .filter(|it| block.edition == Edition::Before2024 && it.may_outlive_its_block());
        let is_holder = |it: &Use| holders.contains(&it.variable) && !is_copied(&it);
        let mut used: Vec<_> = tail.flat_map(|it| stored(it)).collect();
        used.retain(|it| {
            !(it.is_whole() && matches!(it.access, Access::Value | Access::Assign | Access::Modify))
        });
        let is_outlasted = used.iter().any(|it| !is_holder(it) || it.variable != used[0].variable);
        // The block's value would keep the second guard's lifetimes.
        let may_carry = |tail: &Expr| {
            let is_result = body.block.tail.iter().any(|it| it.may_end_in(tail));
            let mut named = body.uses[tail.uses()].iter().map(|it| body.variable(it.variable));
            !is_result && named.any(|it| it.class != Class::Scalar)
        };
        let takes_a_value = |it: &Target| it.loop_type.is_none_or(|it| it == LoopType::Other);
        let is_carried_out =
            self.targets.iter().any(takes_a_value) || block.tail.as_deref().is_some_and(may_carry);
        // Around a block that does not await, so may those of a scrutinee.
        block.awaits && extends_nothing && !(has_stand_in || is_outlasted || is_carried_out)
    }
}
