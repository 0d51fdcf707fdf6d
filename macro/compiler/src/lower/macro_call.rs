//! Lowers macros of unknown grammar, which must see their variables under their own names.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::pattern::Bindings;
use super::place::Base;
use super::{Home, Lowerer, Retention, ScopeId};
use crate::flow::{Action, SlotId};
use crate::tokens::{local, outer_label, rewrite};
use crate::tree::{
    Access, Class, MacroRole, UnknownMacro, UseId, could_name_variable, rename_self,
};

impl Lowerer<'_> {
    pub(super) fn macro_statement(
        &mut self,
        call: &UnknownMacro,
        bindings: Bindings,
    ) -> TokenStream {
        let code = self.lend_to_macro(call, call.role == MacroRole::Statement);
        let is_stored = |&id: &UseId| self.homes[self.body.use_(id).variable.0] != Home::Native;
        // Only a call that stands in no block of ours can leave a hidden variable behind.
        let may_declare = call.role == MacroRole::Statement && !call.mentions.iter().any(is_stored);
        self.native_values += usize::from(bindings == Bindings::Native && may_declare);
        // As an expression it cannot declare a variable, which the next await would drop early.
        if bindings == Bindings::Native { quote!(#code;) } else { quote!((#code);) }
    }

    pub(super) fn unknown_macro(&mut self, call: &UnknownMacro) -> TokenStream {
        self.lend_to_macro(call, false)
    }

    fn lend_to_macro(&mut self, call: &UnknownMacro, is_statement: bool) -> TokenStream {
        let mut mentions = call.mentions.clone();
        mentions.sort_by_key(|&id| self.body.use_(id).variable);
        mentions.dedup_by_key(|id| self.body.use_(*id).variable);
        let mut code = call.tokens.clone();
        let mut names = mentions.iter().map(|&id| &self.body.use_(id).ident);
        if let Some(receiver) = names.find(|name| *name == "self") {
            code = rename_self(code, &self.native_name(receiver));
        }

        let (mut copies, mut checked_out) = (TokenStream::new(), Vec::new());
        for id in mentions {
            let (place, variable) = (self.variable(id), self.body.variable_of(id));
            let name = self.native_name(&self.body.use_(id).ident);
            let is_copyable = variable.initialised
                && !variable.mutable
                && match variable.class {
                    Class::UniqueRef => call.role != MacroRole::Logging,
                    Class::SharedRef | Class::Scalar => call.role != MacroRole::Expression,
                    Class::Pointer | Class::Unknown => false,
                };
            match place.base {
                Base::Native(_) => {}
                Base::Variable(slot, _) if place.steps.is_empty() && is_copyable => {
                    let slot = self.act(slot, Action::Use);
                    copies.extend(quote!(let #name = #slot.get();));
                }
                Base::Variable(slot, _) if is_statement && self.should_check_out(call, id) => {
                    checked_out.push((slot, name))
                }
                _ => {
                    if let (Some(slot), MacroRole::Statement) = (place.slot(), call.role) {
                        self.slot(slot).retention = self.slot(slot).retention.max(Retention::Scope);
                    }
                    // In a guard the name is an alias of the place, and can only be read.
                    let (place, lent) = (self.in_place(&place), outer_label("lent", code.clone()));
                    code = quote!(#lent: { match *&#place { #name if break #lent (#code) => loop {}, _ => loop {} } });
                }
            }
        }
        if !checked_out.is_empty() {
            code = self.checked_out(&checked_out, &code);
        }
        if copies.is_empty() { code } else { quote!({ #copies #code }) }
    }

    /// Whether the macro may need to change or move the variable, and it is safe on the stack.
    fn should_check_out(&self, call: &UnknownMacro, id: UseId) -> bool {
        let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
        let is_surely_whole = variable.initialised
            && !self.body.uses[..id.0].iter().any(|earlier| {
                earlier.variable == use_.variable
                    && earlier.could_move(variable)
                    && earlier.access != Access::Macro
            });
        let is_borrowed =
            call.borrowed.as_ref().map_or(variable.borrowed, |it| it.contains(&use_.variable));
        // Later values must drop first, which only slots can be made to do.
        let can_move = is_surely_whole && !is_borrowed && self.native_values == 0;
        let is_slot = matches!(self.homes[use_.variable.0], Home::Slot(_));
        is_slot && can_move && (variable.mutable || self.context.liveness.is_final(id))
    }

    /// Moves variables to the stack for the macro, and back after it. If it returns or panics,
    /// guards drop the slots that are due before them.
    fn checked_out(&mut self, variables: &[(SlotId, Ident)], code: &TokenStream) -> TokenStream {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for slot in self.slots_from(ScopeId::OUTERMOST).into_iter().rev() {
            let guard = self.name(slot);
            match variables.iter().find(|(it, _)| *it == slot) {
                Some((_, name)) => {
                    self.act(slot, Action::Use);
                    before.extend(quote!(let mut #name = #guard.take();));
                    after.extend(quote!(#guard.set(#name);));
                }
                None if before.is_empty() || self.out.slots[slot.0].plain => {}
                None => {
                    let scope = local(&format!("{}_scope", crate::tokens::text(&guard)));
                    before.extend(quote!(let #scope = #guard.scope();));
                    after.extend(quote!(#scope.disarm();));
                }
            }
        }
        quote!({ #before (#code); #after })
    }

    /// Points a `macro_rules!` of the body at the slots of the variables that it names.
    pub(super) fn local_macro(
        &mut self,
        item: &TokenStream,
        mentions: &[UseId],
        bindings: Bindings,
    ) -> TokenStream {
        let mut places = Vec::new();
        for &id in mentions {
            let (place, ident) = (self.variable(id), &self.body.use_(id).ident);
            let place = self.in_place(&place);
            places.push((ident.clone(), crate::tokens::postfix(place)));
        }
        let item = rewrite(item.clone(), &mut |tokens, at| match &tokens[at] {
            TokenTree::Ident(ident) if could_name_variable(tokens, at) => {
                places.iter().find(|(name, _)| name == ident).map(|(_, place)| place.clone())
            }
            _ => None,
        });
        if bindings == Bindings::Native {
            return item;
        }
        self.out.shared.push(item);
        TokenStream::new()
    }
}
