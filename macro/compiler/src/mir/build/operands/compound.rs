//! Lowers `place += value`, where one side awaits and the place has effects.
//!
//! The value is evaluated first if both sides are primitive, and otherwise the place. So the side
//! with no await is lowered twice, before the other and after it, and the probe tells which runs.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::assign::apply;
use super::place::Purpose;
use crate::front::tokens::parens;
use crate::hir::Assign;
use crate::mir::build::{Lowerer, Role, ScopeId, Temps};
use crate::mir::{Action, Sizing, SlotId, Step};

impl Lowerer<'_> {
    /// `scope` is for the side that waits, and is left.
    pub fn compound_in_either_order(
        &mut self,
        assign: &Assign,
        temps: Temps,
        scope: ScopeId,
    ) -> TokenStream {
        let order = self.names.numbered("order");
        self.out.questions.push(order.clone());
        let (pointer, value) =
            (self.add_slot(scope, Role::Operand), self.add_operand_slot(scope, &assign.value));
        (self.slot(pointer).plain, self.slot(value).is_deferred) = (true, true);

        let lower_place = |this: &mut Self| {
            let place = this.resolve(&assign.place, temps.held(), Purpose::Unique);
            let place = this.in_place(&place);
            quote!(::core::ptr::from_mut(&mut #place))
        };
        let lower_value = |this: &mut Self| {
            let tokens = this.value(&assign.value, temps.held());
            this.out.flow.record_assignment(value);
            this.push(Step::Set(value, tokens));
        };
        let is_overloaded = if self.is_probe() { quote!(true) } else { quote!(#order.moves()) };
        if assign.value.awaits {
            // It takes no room if the sides are primitive.
            let early = self.add_slot(scope, Role::Operand);
            let slot = self.slot(early);
            (slot.plain, slot.is_deferred, slot.sizing) =
                (true, true, Sizing::IfMoved(quote!(#order)));
            let (name, tie) = (self.name(early), self.shared_tie());
            let set_early = |this: &mut Self| {
                let place = lower_place(this);
                let kept = if this.is_probe() {
                    quote!(#tie.tie(#place))
                } else {
                    quote!(#order.if_moved(#tie.tie(#place)))
                };
                this.emit_set(early, kept);
            };
            self.either(&is_overloaded, set_early, |_| ());
            lower_value(self);
            let take_early = |this: &mut Self| {
                this.act(early, Action::Take);
                let kept = if this.is_probe() {
                    quote!(#name.take())
                } else {
                    quote!(#order.was_moved(#tie, #name.take()))
                };
                this.emit_set(pointer, kept);
            };
            self.either(&is_overloaded, take_early, |this| {
                let place = lower_place(this);
                this.emit_set(pointer, place);
            });
        } else {
            self.either(&is_overloaded, |_| (), lower_value);
            let place = lower_place(self);
            self.emit_set(pointer, place);
            self.either(&is_overloaded, lower_value, |_| ());
        }
        let code = self.apply_to_slots(assign, (pointer, value), &order);
        self.leave_scope(scope);
        code
    }

    fn either(
        &mut self,
        test: &TokenStream,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (failed, end) = (self.fork(test.clone()), self.new_label("AfterSide"));
        then(self);
        self.goto(end, None);
        self.resume_at(failed);
        otherwise(self);
        self.goto(end, None);
        self.enter(end);
    }

    fn apply_to_slots(
        &mut self,
        assign: &Assign,
        (pointer, value): (SlotId, SlotId),
        order: &Ident,
    ) -> TokenStream {
        let (pointer, value) = (self.act(pointer, Action::Take), self.act(value, Action::Take));
        let support = self.support;
        let asking =
            self.check(quote!(#order.is_like(#support::sides(#pointer.ty(), #value.ty()));));
        self.emit(asking);
        let value = self.stored_right_side(&assign.value, quote!(#value.take()));
        apply(assign, parens(assign.place.start, quote!(*#pointer.take())), value)
    }
}
