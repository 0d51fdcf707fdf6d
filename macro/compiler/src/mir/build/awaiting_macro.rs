//! Lowers an unknown macro that awaits. It is one state, whose future is a native closure around it.
//!
//! The closure hands out the macro's value and then stays suspended, holding the macro's temporaries
//! to the end of their statement. If it finishes instead, the macro has returned.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::loan::Terms;
use super::{Home, Lowerer, Role, Temps};
use crate::front::tokens::{local, parens};
use crate::hir::{Class, UnknownMacro};
use crate::mir::Action;

impl Lowerer<'_> {
    /// Begins the macro, and gives the future that runs it as far as its value.
    pub(super) fn begin_awaiting_macro(
        &mut self,
        call: &UnknownMacro,
        temps: Temps,
    ) -> TokenStream {
        let (support, scope, mut variables) = (self.support, temps.usual.scope, Vec::new());
        let body = self.body;
        let mut can_hold = call.reaches.is_empty() && !body.may_open_array();
        // Those would have to drop after what the macro awaits, and before its temporaries.
        can_hold &= self.slots_inside(scope).iter().all(|it| self.out.slots[it.0].plain);
        for &id in &call.mentions {
            let loan = self.loan(id, Terms::InPlace);
            self.note_change(&loan, quote!(#support::UNIQUE));
            can_hold &= loan.slot.is_some();
            variables.extend(loan.slot.map(|slot| (slot, &body.use_(id).ident)));
        }
        if !can_hold {
            let message = "#[unsugar] cannot keep the order of drops around this macro, which awaits; \
                           give it a `let` of its own, or await first and give it the variable";
            self.refuse(call.name.span(), message);
        }
        variables.sort_by_key(|it| it.0);
        variables.dedup_by_key(|it| it.0);
        let variables: Vec<_> =
            variables.into_iter().map(|(slot, name)| (name, self.name(slot))).collect();

        let given = self.add_slot(scope, Role::Temporary);
        self.slot(given).plain = true;
        self.emit_set(given, quote!(#support::Given::new()));
        let keys = call.keys.iter().filter(|it| self.homes[it.0.0] != Home::Native).map(|it| &it.1);
        let ([outlet, closure], tokens) = (["outlet", "closure"].map(local), &call.tokens);
        // rustc lets an `async` closure write through a `&mut` that it captures only if it may assign that.
        let pointers =
            call.mentions.iter().filter(|&&id| body.variable_of(id).class == Class::UniqueRef);
        let pointers = pointers.map(|&id| &body.use_(id).ident);
        let code = quote!(if false { #(let _whole = &mut #pointers;)* } #(let #keys: #support::Variable;)* #outlet.give(#tokens).await);
        let made = self.closure_on_slots(&variables, Some(given), &code);

        let (begun, given) =
            (self.add_held_slot(scope, Role::Temporary), self.act(given, Action::Use));
        self.emit_set(begun, quote!({ #made #support::call_macro(#closure, #given.place()) }));
        let begun = self.act(begun, Action::Use);
        quote!(#support::until_given(#given.place(), #begun.place()))
    }

    /// The macro's value, from the output of that future.
    pub(super) fn finish_awaiting_macro(&self, output: &TokenStream, start: Span) -> TokenStream {
        let value = local("value");
        let returned = self.returning_value(&quote!(#value));
        let finished = quote!(match #output {
            ::core::result::Result::Ok(#value) => #value,
            ::core::result::Result::Err(#value) => #returned,
        });
        parens(start, finished)
    }
}
