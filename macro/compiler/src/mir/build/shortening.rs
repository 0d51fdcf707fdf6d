//! Lets a stored variable hold a borrow of a later one, which is on the stack.
//!
//! A slot's guard outlives the loop, so the borrow checker lets it hold no such borrow. After the later
//! variable's `let`, the slot gets a second guard with lifetimes of its own, which ends just before that
//! variable. A borrow of anything that we drop sooner than native code does must still be an error.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Copy, Lowerer, Retention, ScopeId};
use crate::front::edition::Edition;
use crate::front::tokens::local;
use crate::hir::{Access, Block, Stmt, StmtKind};

impl Lowerer<'_> {
    /// Statements to follow this one, which comes after the last await of its block.
    pub(super) fn admit_borrows_of(&self, stmt: &Stmt, block: &Block) -> TokenStream {
        let declared = match &stmt.kind {
            StmtKind::Bind { variable, .. } => vec![*variable],
            StmtKind::Destructure(it) => it.pattern.bindings.iter().map(|it| it.variable).collect(),
            _ => Vec::new(),
        };
        let holders: BTreeSet<_> =
            declared.iter().flat_map(|it| &self.body.earlier_holders[it.0]).collect();
        if holders.is_empty() || !self.can_shorten(block) {
            return TokenStream::new();
        }
        let mut slots = self.slots_from(ScopeId::OUTERMOST);
        slots.retain(|it| self.out.slots[it.0].variable_id.is_some_and(|it| holders.contains(&it)));
        let (support, it) = (self.support, local("it"));
        let names = slots.iter().map(|&slot| self.name(slot));
        quote!(#(let #names = &*#support::shortened(#names, |#it| { loop {} #it });)*)
    }

    /// Whether all that lasts longer than the second guard lasts as long as natively.
    fn can_shorten(&self, block: &Block) -> bool {
        let Copy::Machine(probe) = self.copy else { return false };
        // Only its lifetime keeps a borrow of a promoted value from leaving the function.
        let may_promote = probe.slots.iter().any(|it| it.retention == Retention::Function);
        // The temporaries by which a tail uses another stored variable may outlast the block.
        let tail = block.tail.iter().filter(|_| block.edition == Edition::Before2024);
        let uses = tail.flat_map(|it| &self.body.uses[it.uses()]).filter(|it| self.is_stored(it));
        let variables: BTreeSet<_> = uses.clone().map(|it| it.variable).collect();
        let is_outlasted = variables.len() > 1 || uses.clone().any(|it| it.access == Access::Macro);
        // Around a block that does not await, so may those of a scrutinee.
        block.awaits && !(may_promote || is_outlasted)
    }
}
