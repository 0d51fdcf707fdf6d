//! What the viewer's copy does differently: it leaves await-free code as the user wrote it.

use proc_macro2::TokenStream;

use super::{Copy, Home, Lowerer};
use crate::hir::{Body, Expr, UseId};
use crate::mir::SlotId;

pub trait Viewer {
    /// The user's tokens for it. An expression is asked for before its parts.
    fn written(&self, expr: &Expr, body: &Body) -> Option<TokenStream>;

    /// This use is in a guard, which sees the binding through this slot.
    fn note_alias(&self, id: UseId, slot: SlotId);
}

impl Lowerer<'_> {
    /// The expression is lowered in any case, so that the slots and the flow are the machine's.
    pub(super) fn as_written(
        &mut self,
        expr: &Expr,
        lower: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let Copy::View(viewer) = self.copy else { return lower(self) };
        for id in expr.uses().map(UseId) {
            if let Home::Alias(slot) = self.homes[self.body.use_(id).variable.0] {
                viewer.note_alias(id, slot);
            }
        }
        let (written, slots) = (viewer.written(expr, self.body), self.out.slots.len());
        let is_cut = expr.awaits_inside() || expr.jumps && self.is_in_a_split_target();
        let residual = lower(self);
        written.filter(|_| !is_cut && self.out.slots.len() == slots).unwrap_or(residual)
    }
}
