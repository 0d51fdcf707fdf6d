//! Reads a `Copy` value behind a reference before the await that follows it.
//!
//! Natively a compared number, a receiver that is passed by value, or a shared reference on the way to one,
//! is copied at once. The loan ends there, so a later operand may change or free the owner
//! under its own name.

use proc_macro2::TokenStream;
use quote::quote;

use super::call::Reservation;
use super::held_call::Reach;
use super::place::Resolved;
use super::{Lowerer, Retention, Role, ScopeId};
use crate::front::tokens::local;
use crate::hir::{Access, Class, Place, Root, Use, UseId};

impl Lowerer<'_> {
    /// Whether the place could lie in another variable, which a use up to `end` may change or move.
    pub(super) fn may_lose_its_owner(&self, source: &Place, end: UseId) -> bool {
        let body = self.body;
        let may_borrow = |it: &Use| {
            let variable = body.variable(it.variable);
            variable.mutable
                || body.parameters.iter().all(|parameter| parameter.variable != it.variable)
        };
        let (root, may_borrow) = match &source.root {
            Root::Variable(id) => {
                let use_ = body.use_(*id);
                (
                    Some(use_.variable),
                    may_borrow(use_) && body.variable_of(*id).class != Class::Scalar,
                )
            }
            Root::Value(value) => (None, !value.uses().is_empty()),
        };
        let (earlier, later) =
            body.uses[..end.0.max(source.next_use.0)].split_at(source.next_use.0);
        let may_own = |it: &Use| {
            let was_used = earlier.iter().any(|other| other.variable == it.variable);
            Some(it.variable) != root
                && !(it.only_reads() || body.variable(it.variable).is_read_only())
                && (was_used || !self.targets.is_empty())
        };
        let goes_on = source.access == Access::Receiver || !source.projections.is_empty();
        may_borrow && goes_on && later.iter().any(may_own)
    }

    /// Reserves a side of a comparison: its value if it is primitive, and else its address.
    pub(super) fn reserve_compared(&mut self, mut place: Resolved, scope: ScopeId) -> Reservation {
        self.settle(&mut place);
        let is_reference = self.begins_at_a_reference(&place);
        if let Some(root) = place.slot().filter(|_| !is_reference || place.is_indexed()) {
            self.slot(root).retention = self.slot(root).retention.max(Retention::Scope);
        }
        let (support, slot, place) =
            (self.support, self.add_slot(scope, Role::Operand), self.in_place(&place));
        self.emit_set(slot, quote!(#support::compared(&#place).__now()));
        Reservation::Reference(slot)
    }

    /// The verdict on a way to a receiver, which is that the call must be held if it may copy a value from
    /// behind a reference.
    pub(super) fn copies_from_behind(
        &self,
        place: &Resolved,
        reservation: &Reservation,
    ) -> TokenStream {
        let (support, frame, receiver) =
            (self.support, local("frame"), self.unredeemed(reservation));
        let is_dereferenced = self.begins_with_a_built_in_deref(place);
        let depth =
            if is_dereferenced || place.is_indexed() { quote!(Behind) } else { quote!(Owned) };
        let waypoints =
            if place.is_indexed() { Vec::new() } else { self.waypoints(place, Reach::Place) };
        let places = waypoints.into_iter().chain([quote!(&raw const #receiver)]);
        quote!(#frame.trail(#support::#depth) #(.__to(#places).__on().__on().__on())* .__verdict())
    }
}
