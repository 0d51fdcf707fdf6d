//! Places whose way leads through a pointer that a later operand may replace.
//!
//! Only the types tell whether rustc follows such a pointer before that operand or after it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::held_call::Reach;
use super::place::{Base, Resolved, Step};
use crate::front::tokens::{local, respanned};
use crate::hir::{Access, Class, Place, Use, UseId};
use crate::mir::Action;
use crate::mir::build::Lowerer;

impl Lowerer<'_> {
    /// For a place whose next index has the uses from `first` on. The borrow checker lets an index of an
    /// array do anything to the variable.
    pub fn refuse_repointing_index(&mut self, place: &Resolved, first: UseId) {
        let Base::Variable(_, id) = place.base else { return };
        let use_ = self.body.use_(id);
        let may_change = |it: &Use| {
            it.variable == use_.variable
                && !it.only_reads()
                && (it.location.overlaps(&use_.location) || it.access == Access::Macro)
        };
        let inside = &self.body.uses[first.0..id.0];
        // So may what has borrowed it earlier, such as the future that the index awaits.
        let has_a_borrower =
            inside.iter().any(|it| self.body.variable(it.variable).class != Class::Scalar)
                && self.uses_before(id).any(|it| !std::ptr::eq(it, use_) && may_change(it));
        if inside.iter().any(may_change) || has_a_borrower {
            let (support, ways) = (self.support, self.replaceable(place, id, Reach::Beyond));
            let route = self.passing_no_pointer(&ways, quote!(#support::DIRECT));
            let verdict = respanned(local("verdict").into_token_stream(), use_.ident.span());
            let check = respanned(quote!(#support::stays_put(#verdict);), use_.ident.span());
            let check = self.check(quote!({ let #verdict = #route; #check }));
            self.emit(check);
        }
    }

    /// Whether the uses up to `end` may assign to a pointer on the way. They can do no more while the
    /// place is borrowed.
    pub fn may_be_repointed(&self, place: &Resolved, end: UseId) -> bool {
        let Base::Variable(_, id) = place.base else { return false };
        let assigns = |it: &Use| match it.access {
            Access::Assign => it.location.overlaps(&self.body.use_(id).location),
            access => access == Access::Macro,
        };
        self.later_changes(id, end).any(assigns)
    }

    /// For the left side of `+=`, the verdict on the pointers that the uses up to `end` may replace.
    pub fn repointed_way(&self, place: &Resolved, end: UseId) -> Option<TokenStream> {
        let Base::Variable(_, id) = place.base else { return None };
        let (ways, support) = (self.replaceable(place, id, Reach::Place), self.support);
        (!ways.is_empty() && self.may_be_repointed(place, end))
            .then(|| self.passing_no_pointer(&ways, quote!(#support::DIRECT)))
    }

    /// What the way passes that can be assigned.
    fn replaceable(&self, place: &Resolved, id: UseId, reach: Reach) -> Vec<TokenStream> {
        let lengths = 0..place.steps.len() + usize::from(reach == Reach::Beyond);
        let lengths = lengths.filter(|&at| !matches!(place.steps.get(at), Some(Step::Parens(_))));
        let way = |at| Resolved { steps: place.steps[..at].to_vec(), ..place.clone() };
        // After `*`, the next place is what the variable points to.
        let is_needed = |&at: &usize| {
            at > 0 || !(self.is_fixed(id) && matches!(place.steps.first(), Some(Step::Deref(_))))
        };
        let passing = |at| self.passing(&self.unrecorded(&way(at)), at == 0 && self.is_fixed(id));
        lengths.filter(is_needed).map(passing).collect()
    }

    /// Whether the variable itself cannot be assigned.
    pub fn is_fixed(&self, id: UseId) -> bool {
        let variable = self.body.variable_of(id);
        variable.initialised && !variable.mutable
    }

    /// The question whether a place is a reference or a `Box`. One that `is_fixed` matters only if it is a `&mut`
    /// to such a pointer.
    pub fn passing(&self, place: &TokenStream, is_fixed: bool) -> TokenStream {
        let (frame, pointee) = (local("frame"), is_fixed.then(|| quote!(.__pointee())));
        quote!(#frame.passing(&raw const #place) #pointee)
    }

    /// The `earlier` verdict, unless one of these questions finds a pointer.
    pub fn passing_no_pointer(&self, ways: &[TokenStream], earlier: TokenStream) -> TokenStream {
        ways.iter().fold(earlier, |earlier, way| quote!(#way.__after(#earlier)))
    }

    /// Notes a use of a place's variable before its operands. Where an operator is overloaded, rustc follows the
    /// way first, and then they may assign the variable or never end.
    pub fn use_before_operands(&mut self, place: &Place) {
        let Some(id) = place.variable() else { return };
        let (Base::Variable(slot, _), Some(here)) = (self.variable(id).base, self.out.flow.cursor)
        else {
            return;
        };
        let is_set = self.body.variable_of(id).initialised
            || self.out.flow.events(slot, &[Action::Set]).contains(&here)
            || !self.out.flow.may_be_unset(slot, here);
        if is_set {
            self.act(slot, Action::Use);
        }
    }
}
