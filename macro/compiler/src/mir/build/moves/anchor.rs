//! Keeps the rest of a partly moved value at its address, if anything could have seen that.

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::parts::Part;
use crate::front::tokens::respanned;
use crate::hir::{Access, Location, Use};
use crate::mir::build::control::pattern::{Strategy, Subject};
use crate::mir::build::operands::place::{Base, Resolved, field_steps};
use crate::mir::build::{Lowerer, Slot};

impl Slot {
    /// Whether its rest must drop in place, for which it needs a margin.
    pub fn is_anchored(&self) -> bool {
        let seen = || self.lent.iter().chain(&self.reached);
        !self.turns.is_empty() || self.parts.iter().any(|part| seen().any(|it| !part.takes(it)))
    }

    /// A mode that moves if one of its parts does.
    pub fn strongest_part(&self) -> TokenStream {
        let modes = self.parts.iter().map(|part| part.mode.clone()).chain(self.strongest_turn());
        modes.reduce(|all, mode| quote!(#all.or(#mode))).expect("it has parts")
    }

    /// The argument that sizes the margin: it has a bit for each part. A keeper needs a byte for each of
    /// rustc's drop flags.
    pub fn margin_pairs(&self) -> Literal {
        Literal::usize_unsuffixed(match self.turns.len() {
            0 => self.parts.len().div_ceil(16),
            turns => 1 + 2 * turns + self.parts.len(),
        })
    }
}

impl Lowerer<'_> {
    /// Notes where the variable may be borrowed, before a part is added.
    pub fn note_lent_places(&mut self, place: &Resolved) {
        let Base::Variable(slot, id) = place.base else { return };
        let (body, slot) = (self.body, self.slot(slot));
        let (moving, variable) = (body.use_(id), body.variable_of(id));
        let borrows = |it: &&Use| {
            let is_brief = it.only_reads() || it.access == Access::Modify;
            it.variable == moving.variable
                && !it.in_move_closure
                && (is_brief || it.could_borrow(variable))
        };
        if slot.parts.is_empty() {
            slot.lent.extend(body.uses.iter().filter(borrows).map(|it| it.location.clone()));
        }
        let others = body.uses.iter().enumerate().filter(|(at, it)| {
            *at != id.0 && it.variable == moving.variable && !it.in_move_closure && !it.is_whole()
        });
        slot.reached.extend(others.map(|(_, it)| it.location.clone()));
    }

    /// Notes that a `ref` binding or a guard borrows from the subject.
    pub fn note_lent_subject(&mut self, subject: &Subject) {
        if let Strategy::InPlace(place, _) = &subject.strategy {
            if let Some(slot) = place.slot() {
                self.slot(slot).lent.push(place.location());
            }
        }
    }

    /// Statements that forbid an assignment to `place`, if what it drops is the rest of one of the
    /// slot's parts, and anything may have seen where that lies. It has no margin of its own.
    pub fn forbid_loose_rest(&self, slot: &Slot, place: &Resolved) -> TokenStream {
        let (assigned, support) = (place.location(), self.support);
        let leaves_a_rest = |it: &&Part| assigned.contains(&it.location) && !it.takes(&assigned);
        let checks = slot.parts.iter().filter(leaves_a_rest).filter_map(|part| {
            let (mode, is_left) = (&part.mode, |it: &Location| it.overlaps(&assigned) && !part.takes(it));
            let mut indexed = self.uses_of(place).filter(|it| it.indexed).map(|it| &it.location);
            let mode = if slot.lent.iter().any(is_left) || indexed.any(is_left) {
                mode.clone()
            } else {
                let pointers = self.possible_pointers(place, part, is_left);
                if pointers.is_empty() {
                    return None;
                }
                quote!(#mode.and(#support::SHARED #(.or(#support::pointer(|| &raw const #pointers).is_seen()))*))
            };
            let mode = respanned(mode, place.start);
            Some(quote!(#support::stays_in_place(#mode);))
        });
        let checks: TokenStream = checks.collect();
        if checks.is_empty() { checks } else { quote!(if false { #checks }) }
    }

    fn uses_of(&self, place: &Resolved) -> impl Iterator<Item = &Use> {
        let variable = match place.base {
            Base::Variable(_, id) => Some(self.body.use_(id).variable),
            _ => None,
        };
        self.body.uses.iter().filter(move |it| Some(it.variable) == variable && !it.in_move_closure)
    }

    /// The places that `part` leaves, and on which some use of the variable may call `Deref`.
    fn possible_pointers(
        &self,
        place: &Resolved,
        part: &Part,
        is_left: impl Fn(&Location) -> bool,
    ) -> Vec<TokenStream> {
        let passes = self.uses_of(place).flat_map(|use_| {
            use_.location.passes().filter(|fields| {
                let passed = Location::default().join(fields);
                let next = passed.field_towards(&use_.location);
                // A part can only be moved out of a true field.
                is_left(&passed) && (next.is_none() || next != passed.field_towards(&part.location))
            })
        });
        let ways = passes.collect::<BTreeSet<_>>().into_iter().map(field_steps);
        ways.map(|steps| self.unrecorded(&Resolved { steps, ..place.clone() })).collect()
    }

    /// A statement that forbids moving `part` out of a variable that `unsafe` code names. That may
    /// have pinned the rest, and a drop in place still rewrites its bytes.
    pub fn forbid_pinned_rest(&self, place: &Resolved, part: &Part) -> TokenStream {
        let Base::Variable(slot, id) = place.base else { return TokenStream::new() };
        let (name, support) = (&self.body.use_(id).ident, self.support);
        let may_be_pinned = self.body.pointer_signs.is_in_unsafe(name)
            && self.out.slots[slot.0].lent.iter().any(|it| !part.takes(it));
        let mode = may_be_pinned.then(|| respanned(part.mode.clone(), name.span())).into_iter();
        quote!(#(#support::stays_in_place(#mode);)*)
    }
}
