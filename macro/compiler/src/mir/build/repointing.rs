//! Refuses a place whose way leads through a pointer that a later operand may replace.
//!
//! Only the types tell whether rustc follows such a pointer before that operand or after it.

use quote::quote;

use super::Lowerer;
use super::held_call::Reach;
use super::place::{Base, Resolved, Step};
use crate::front::tokens::{local, respanned};
use crate::hir::{Access, Use, UseId};

impl Lowerer<'_> {
    /// For a place whose next index has the uses from `first` on. The borrow checker lets an index of an
    /// array do anything to the variable.
    pub(super) fn refuse_repointing_index(&mut self, place: &Resolved, first: UseId) {
        let Base::Variable(_, id) = place.base else { return };
        let use_ = self.body.use_(id);
        let may_change = |it: &Use| {
            it.variable == use_.variable
                && !it.only_reads()
                && (it.location.overlaps(&use_.location) || it.access == Access::Macro)
        };
        if self.body.uses[first.0..id.0].iter().any(may_change) {
            self.require_no_pointer(place, id, Reach::Beyond);
        }
    }

    /// For a place that is borrowed while the uses up to `end` run. They can only assign to a pointer.
    pub(super) fn refuse_repointing(&mut self, place: &Resolved, reach: Reach, end: UseId) {
        let Base::Variable(_, id) = place.base else { return };
        let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
        let assigns = |it: &Use| match it.access {
            Access::Assign => it.location.overlaps(&use_.location),
            Access::Macro => variable.mutable && it.is_whole(),
            _ => false,
        };
        if !place.is_indexed() && self.later_changes(id, end).any(assigns) {
            self.require_no_pointer(place, id, reach);
        }
    }

    fn require_no_pointer(&mut self, place: &Resolved, id: UseId, reach: Reach) {
        let (support, frame, span) =
            (self.support, local("frame"), self.body.use_(id).ident.span());
        let lengths = usize::from(!self.body.variable_of(id).mutable)
            ..place.steps.len() + usize::from(reach == Reach::Beyond);
        let checks =
            lengths.filter(|&at| !matches!(place.steps.get(at), Some(Step::Parens(_)))).map(|at| {
                let way = self
                    .unrecorded(&Resolved { steps: place.steps[..at].to_vec(), ..place.clone() });
                let mode = respanned(quote!(#support::SHARED), span);
                quote!(#frame.passing(&raw const #way).__allows(#mode);)
            });
        let checks = self.check(checks.collect());
        self.emit(checks);
    }
}
