//! Reads a `Copy` value behind a reference before the await that follows it.
//!
//! Natively a compared number, a receiver that is passed by value, or a shared reference on the way to one,
//! is copied at once. The loan ends there, so a later operand may change or free the owner
//! under its own name.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::call::Reservation;
use super::held_call::Reach;
use super::place::{Base, Resolved};
use crate::front::tokens::local;
use crate::hir::{Access, Class, Place, Root, Use, UseId, VarId};
use crate::mir::build::{Lowerer, Retention, Role, ScopeId};

/// What becomes of the values that an operand borrows, while it waits.
#[derive(Clone, Copy)]
pub enum Owners {
    Stay,
    MayChange,
}

impl Lowerer<'_> {
    pub fn owners_during(&self, later: Range<usize>) -> Owners {
        // Unsafe code may change what a shared reference leads to.
        if self.body.pointer_signs.any() || self.has_an_owner(None, later) {
            Owners::MayChange
        } else {
            Owners::Stay
        }
    }

    /// Whether the place could lie in another variable, which a use up to `end` may change or move.
    pub fn may_lose_its_owner(&self, source: &Place, end: UseId) -> bool {
        let is_macro = source.root_macro().is_some() || source.awaited_root().is_some();
        let goes_on = source.access == Access::Receiver || !source.projections.is_empty();
        // An element is copied before its own variable changes, which a `Deref` may reach by another name.
        let is_changed = |id| self.later_changes(id, end).next().is_some();
        (is_macro || goes_on) && self.may_point_at_a_change(source, source.next_use.0..end.0)
            || source.is_indexed() && source.variable().is_some_and(is_changed)
    }

    /// Whether the root of the place could point into a variable that one of the `later` uses has.
    fn may_point_at_a_change(&self, source: &Place, later: Range<usize>) -> bool {
        match &source.root {
            Root::Variable(id) => self.may_hold_a_borrow_of(*id, later),
            Root::Value(value) => !value.uses().is_empty() && self.has_an_owner(None, later),
        }
    }

    /// Whether the variable of this use could point into another, which one of the `later` uses has.
    pub fn may_hold_a_borrow_of(&self, id: UseId, later: Range<usize>) -> bool {
        let (root, variable) = (self.body.use_(id).variable, self.body.variable_of(id));
        let is_given = self.body.parameters.iter().any(|it| it.variable == root);
        (variable.mutable || !is_given)
            && variable.class != Class::Scalar
            && self.has_an_owner(Some(root), later)
    }

    /// Even a shared use may change an owner, through a `Cell`.
    fn has_an_owner(&self, root: Option<VarId>, later: Range<usize>) -> bool {
        let body = self.body;
        let may_own = |it: &Use| {
            let mut earlier = body.uses[..later.start].iter();
            Some(it.variable) != root
                && !body.variable(it.variable).is_read_only()
                && (!self.targets.is_empty() || earlier.any(|other| other.variable == it.variable))
        };
        body.uses.get(later.clone()).into_iter().flatten().any(may_own)
    }

    /// For a place that is dereferenced only after the `later` uses. rustc confirms that this reads no shared
    /// reference from behind another.
    pub fn require_no_load(&mut self, (source, place): (&Place, &Resolved), later: Range<usize>) {
        if self.may_point_at_a_change(source, later) {
            let trail = self.trail(place, &self.unrecorded(place));
            self.require_direct(&[], Some(quote!(#trail.__loads())), source);
        }
    }

    /// Reserves a side of a comparison: its value if it is primitive, and else its address.
    pub fn reserve_compared(&mut self, mut place: Resolved, scope: ScopeId) -> Reservation {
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

    /// The verdict on what a call reads of its receiver at once, if its arguments, which end at `end`, may
    /// change that. It is a copy from behind a reference, or a pointer.
    pub fn receiver_verdict(
        &self,
        (source, place): (&Place, &Resolved),
        reservation: &Reservation,
        end: UseId,
    ) -> Option<TokenStream> {
        let (support, receiver) = (self.support, self.unredeemed(reservation));
        let copy = self.may_lose_its_owner(source, end).then(|| match source.root_macro() {
            // It may be any place.
            Some(_) => quote!(#support::Ty::<()>::new()),
            None => {
                let trail = self.trail(place, &receiver);
                quote!(#trail.__verdict())
            }
        });
        if !self.may_be_repointed(place, end) {
            return copy;
        }
        let is_fixed = matches!(place.base, Base::Variable(_, id) if place.steps.is_empty() && self.is_fixed(id));
        let way = self.passing(&receiver, is_fixed);
        Some(self.passing_no_pointer(&[way], copy.unwrap_or(quote!(#support::DIRECT))))
    }

    /// Follows the way to a place, which `last` names, and on through its references.
    fn trail(&self, place: &Resolved, last: &TokenStream) -> TokenStream {
        let (support, frame) = (self.support, local("frame"));
        let is_dereferenced = self.begins_with_a_built_in_deref(place);
        let depth =
            if is_dereferenced || place.is_indexed() { quote!(Behind) } else { quote!(Owned) };
        let waypoints =
            if place.is_indexed() { Vec::new() } else { self.waypoints(place, Reach::Place) };
        let last = if place.slot().is_some() { quote!(&raw const #last) } else { quote!(&#last) };
        let places = waypoints.into_iter().chain([last]);
        quote!(#frame.trail(#support::#depth) #(.__to(#places).__on().__on().__on())*)
    }
}
