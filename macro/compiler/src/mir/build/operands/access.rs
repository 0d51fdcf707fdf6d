//! Reads, borrows and pins places.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::place::{Base, Purpose, Resolved, Step, is_raw};
use crate::front::tokens::{local, located, located_within, parens};
use crate::hir::{Access, Expr, Place, UseId};
use crate::mir::Action;
use crate::mir::build::moves::parts::Replay;
use crate::mir::build::question::Ties;
use crate::mir::build::{Home, Lowerer, Role, Temps};

impl Lowerer<'_> {
    /// An expression for the slot at the root, which first stores a temporary's value.
    pub fn handle(&self, place: &Resolved) -> TokenStream {
        let name = self.name(place.slot().expect("the root has a slot"));
        match &place.base {
            Base::Temporary(_, Some(value)) => quote!(#name.set(#value)),
            _ => quote!(#name),
        }
    }

    /// The place as it is, for a use that does not move out of a slot.
    pub fn in_place(&mut self, place: &Resolved) -> TokenStream {
        if let Base::Variable(slot, _) | Base::Temporary(slot, _) = place.base {
            self.act(slot, Action::Use);
        }
        self.unrecorded(place)
    }

    /// As `in_place`, for code that never runs.
    pub fn unrecorded(&self, place: &Resolved) -> TokenStream {
        match &place.base {
            Base::Native(base) | Base::Captured { place: base, .. } => place.from(base.clone()),
            Base::Temporary(slot, _) if self.may_be_promoted(*slot) => {
                let handle = self.handle(place);
                place.from(quote!(*#handle.confined()))
            }
            Base::Variable(slot, id) => {
                let (slot, use_) = (self.name(*slot), self.body.use_(*id));
                let (mut root, support) = (quote!(*#slot.place()), self.support);
                // No room is kept for what a `clone` could borrow, so its borrow must be short.
                let variable = self.body.variable_of(*id);
                let as_receiver = crate::hir::Use { access: Access::Receiver, ..use_.clone() };
                if use_.access == Access::Cloned
                    && !variable.borrowed
                    && as_receiver.could_borrow(variable)
                {
                    let brief = crate::front::tokens::respanned(quote!(&mut ()), use_.ident.span());
                    root = quote!(*#support::briefly(&#root, #brief));
                } else if use_.access == Access::Cloned && self.follows_a_waiting_use(*id) {
                    // That use counts on this one to change nothing.
                    root = quote!(*&#root);
                }
                let is_indexed = matches!(place.steps.first(), Some(Step::Index(..)));
                if is_indexed
                    && variable.class.is_reference()
                    && self.is_fixed(*id)
                    && !variable.borrowed
                {
                    root = quote!(#slot.get());
                }
                place.from(root)
            }
            Base::Temporary(..) => {
                let handle = self.handle(place);
                place.from(quote!(*#handle.place()))
            }
        }
    }

    /// Whether an earlier operand of the same call or assignment has the variable, which could change.
    fn follows_a_waiting_use(&self, id: UseId) -> bool {
        let (body, first) = (self.body, self.order.pending_from.unwrap_or(id));
        let mut earlier = body.uses.get(first.0..id.0).into_iter().flatten();
        !body.variable_of(id).is_read_only()
            && earlier
                .any(|it| it.variable == body.use_(id).variable && it.access != Access::Cloned)
    }

    /// Whether a use by value, were it one, could move out of the slot.
    pub fn could_move(&self, place: &Resolved) -> bool {
        match place.base {
            Base::Variable(_, id) => {
                let use_ = self.body.use_(id);
                let is_alias = matches!(self.homes[use_.variable.0], Home::Alias(_));
                !is_alias && use_.could_move(self.body.variable_of(id))
            }
            Base::Temporary(..) => !place.is_indexed(),
            Base::Native(_) | Base::Captured { .. } => false,
        }
    }

    /// Whether no later use shows that this one does not move.
    pub fn is_doubtful(&self, place: &Resolved) -> bool {
        let is_last = match place.base {
            Base::Variable(_, id) => self.context.liveness.is_last(id),
            _ => true,
        };
        is_last && self.could_move(place)
    }

    /// If the value is coerced through a `Deref`, that is called from where it stands.
    pub fn read(&mut self, place: &Place, temps: Temps) -> TokenStream {
        located_within(self.unlocated_read(place, temps), place.start)
    }

    fn unlocated_read(&mut self, place: &Place, temps: Temps) -> TokenStream {
        let mut place = self.resolve(place, temps.inner(), Purpose::Shared);
        let (slot, question) = match place.base.clone() {
            Base::Captured { slot, question: Some(question), .. } => (slot, question),
            _ if !self.is_doubtful(&place) => return self.in_place(&place),
            Base::Variable(slot, _) if place.steps.is_empty() => {
                let slot = self.act(slot, Action::Take);
                return quote!(#slot.take());
            }
            _ => {
                let slot = place.slot().expect("only a slot is in doubt");
                (slot, self.new_question(slot))
            }
        };
        let part = match place.base {
            Base::Captured { .. } => None,
            _ => Some(self.add_part(&place, quote!(#question), Replay::Move)),
        };
        if self.is_probe() {
            // Tied by type, because a `&mut` may be reborrowed instead of moved.
            let (mut ties, sizing) =
                (Ties::default(), self.copy_for_sizing(&self.unrecorded(&place), &question));
            let (repeated, token) = (place.repeat(&mut ties), ties.token());
            let asking = self.ask(&question, slot, &quote!(#token.tie(#repeated)));
            let real = self.unrecorded(&place);
            return self
                .in_versions(sizing, self.asked(&ties, &quote!(#token.tie(#real)), &asking));
        }
        let (handle, it, path) = (self.handle(&place), local("it"), place.through_pointer());
        quote!(#handle.take_part(#part, #question, |#it| &raw const #path))
    }

    pub fn borrow(
        &mut self,
        operator: &TokenStream,
        mutable: bool,
        place: &Place,
        temps: Temps,
    ) -> TokenStream {
        let root = place.as_value();
        let (start, is_guided) =
            (place.start, place.as_value().is_none_or(Expr::needs_expected_type));
        let place =
            self.resolve(place, temps, if mutable { Purpose::Unique } else { Purpose::Shared });
        match &place.base {
            Base::Temporary(slot, Some(value)) if place.steps.is_empty() && !is_raw(operator) => {
                let slot = self.name(*slot);
                let lent = if mutable {
                    quote!(#slot.lend_mut(#value))
                } else {
                    quote!(#slot.lend(#value))
                };
                // A bare call passes the expected type on to the value, but leaves no room for a `Deref`.
                let (place, first) =
                    (parens(start, lent.clone()), operator.clone().into_iter().next());
                let borrow = match is_guided {
                    true => located_within(lent, first.map_or(start, |it| it.span())),
                    false => quote_spanned!(start=> #operator *#place),
                };
                // Nor does that of a shared reference pass through `lend_mut`.
                let unguided = root.filter(|_| mutable || !is_guided);
                unguided.map_or(borrow.clone(), |it| self.loaded_late(it, borrow))
            }
            _ => {
                let place = located(self.in_place(&place), start);
                quote!(#operator #place)
            }
        }
    }

    pub fn pin(&mut self, path: &TokenStream, value: &Expr, temps: Temps) -> TokenStream {
        let value = self.value(value, temps);
        let Some(scope) = temps.slot_scope() else { return quote!(#path!(#value)) };
        let slot = self.add_slot(scope, Role::Temporary);
        self.slot(slot).pinned_at = Some(syn::spanned::Spanned::span(path));
        let slot = self.act(slot, Action::Set);
        quote!(::core::pin::Pin::new_unchecked(#slot.lend_mut(#value)))
    }
}
