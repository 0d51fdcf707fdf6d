//! Lowers assignments, and struct literals with a base. Both can replace part of a value.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::operand::OperandRef;
use super::parts::{Replay, replay};
use super::place::{Base, Purpose, Resolved, Step};
use super::question::Ties;
use super::{Copy, Lowerer, Role, Temps};
use crate::flow::{Action, SlotId};
use crate::tokens::{leading, local};
use crate::tree::{Assign, Root, Update, member_name};

impl Lowerer<'_> {
    pub(super) fn assign(&mut self, assign: &Assign, temps: Temps) -> TokenStream {
        let (temps, scope) = (temps.inner(), self.open_scope());
        let mut value = self.value(&assign.value, temps.held_if(assign.place.awaits));
        let waiting = assign.place.awaits.then(|| {
            let slot = self.add_slot(scope, Role::Operand);
            let name = self.act(slot, Action::Set);
            self.emit(quote!(#name.set(#value);));
            value = quote!(#name.take());
            slot
        });
        let place = self.resolve(&assign.place, temps, Purpose::Unique);
        if let Some(slot) = waiting {
            self.act(slot, Action::Take);
        }
        self.leave_scope(scope);

        let (operator, support) = (&assign.operator, self.support);
        let has_effects = assign.place.is_indexed()
            || matches!(&assign.place.root, Root::Value(root) if !root.is_inert());
        match place.base {
            // The sides are evaluated right to left only if both are primitive.
            _ if assign.compound && has_effects && (assign.place.awaits || assign.value.awaits) => {
                let (place, check) =
                    (self.in_place(&place), quote::quote_spanned!(assign.place.span=> primitive));
                quote::quote_spanned!(assign.place.span=> *#support::#check(&mut #place) #operator *#support::#check(&mut { #value }))
            }
            Base::Variable(slot, _) if !assign.compound && place.steps.is_empty() => {
                let name = self.act(slot, Action::Set);
                quote!(#name.assign(#value))
            }
            Base::Variable(slot, _) if !assign.compound => self.assign_part(slot, &place, &value),
            _ => {
                let place = leading(self.in_place(&place));
                quote!(#place #operator #value)
            }
        }
    }

    /// An assignment must not drop what has been moved out of the old value.
    fn assign_part(&mut self, slot: SlotId, place: &Resolved, value: &TokenStream) -> TokenStream {
        let (target, path) = (self.in_place(place), place.path());
        let only_fields = place.steps.iter().all(|step| matches!(step, Step::Field(_)));
        let parts = match self.copy {
            Copy::Machine(probe) if only_fields => &probe.slots[slot.0].parts[..],
            _ => &[],
        };
        let parts: Vec<_> =
            parts.iter().enumerate().filter(|(_, part)| part.path.starts_with(&path)).collect();
        if parts.is_empty() {
            return quote!(#target = #value);
        }

        let (name, support) = (self.name(slot), self.support);
        let (new, it, copy, old) = (local("value"), local("it"), local("copy"), local("old"));
        let flags: Vec<_> = parts.iter().map(|(at, _)| local(&format!("gone{at}"))).collect();
        let tests = parts.iter().map(|(at, part)| part.is_gone(*at, &quote!(#name.gone())));
        let positions = parts.iter().map(|(at, _)| Literal::usize_unsuffixed(*at));
        let flagged: Vec<_> =
            flags.iter().zip(&parts).map(|(flag, (_, part))| (quote!(#flag), *part)).collect();
        let replay = replay(&flagged, path.len(), support);
        quote! {
            match #support::Ty::of_place(|| &raw mut #target).tie(#value) {
                #new => {
                    #(let #flags = #tests;)*
                    if #(#flags)||* {
                        let mut #old = ::core::mem::ManuallyDrop::new((&raw mut #target).replace(#new));
                        #(#name.refilled(#positions);)*
                        let #it = &raw mut *#old;
                        let mut #copy = #it.read();
                        #replay
                    } else {
                        #target = #new;
                    }
                }
            }
        }
    }

    pub(super) fn update(&mut self, update: &Update, temps: Temps) -> TokenStream {
        let (template, support) = (&update.template, self.support);
        if update.base.awaits && !update.values.iter().all(|value| value.is_inert()) {
            let message =
                "#[unsugar] cannot await in the base of a struct literal; await first, in a `let`";
            self.refuse(update.base.span, message);
        }
        let operands: Vec<_> = update.values.iter().map(OperandRef::Value).collect();
        let signature = |x: &[TokenStream]| template(&[x, &[quote!(#support::any())]].concat());
        let mut values = self.operands(&operands, temps, Some(&signature));
        let mut base = self.resolve(&update.base, temps.inner(), Purpose::Shared);
        let with_base = |values: &[TokenStream], base| template(&[values, &[base]].concat());
        let stand_ins = vec![quote!(#support::any()); update.members.len()];

        let (slot, question) = match base.base.clone() {
            Base::Captured { slot, question: Some(question), .. } => (slot, question),
            Base::Variable(slot, _) | Base::Temporary(slot, _) if self.is_doubtful(&base) => {
                (slot, self.new_question(slot))
            }
            _ => {
                let base = self.in_place(&base);
                return self.typed(&values, with_base(&values.tokens, base));
            }
        };
        let part = (!matches!(base.base, Base::Captured { .. })).then(|| {
            let replay = Replay::Update(template.clone(), update.members.clone());
            let part = self.add_part(&base, quote!(#question), replay);
            let spared = update
                .members
                .iter()
                .map(|member| [base.path(), vec![member_name(member)]].concat());
            self.last_part(&base).spared = spared.collect();
            part
        });
        if self.is_probe() {
            let mut ties = Ties::default();
            let asking = self.ask(&question, slot, &with_base(&stand_ins, base.repeat(&mut ties)));
            let real = with_base(&values.tokens, self.unrecorded(&base));
            return self.typed(&values, self.asked(&ties, &real, &asking));
        }

        // Build on a copy of the base, and forget the fields that stay in the slot.
        let (copy, it, new, members) =
            (local("base"), local("it"), local("value"), &update.members);
        let (handle, path) = (self.handle(&base), base.through_pointer());
        let take = quote!(#copy = #handle.take_part(#part, #question, |#it| &raw const #path));
        let first = match values.tokens.last_mut() {
            Some(last) => {
                *last = quote!(#support::then(#last, #take));
                None
            }
            None => Some(quote!(#take;)),
        };
        let literal = with_base(&values.tokens, quote!(#copy));
        self.typed(
            &values,
            quote!({
                let #copy;
                #first
                match (#literal) { #new => { #(::core::mem::forget(#copy.#members);)* #new } }
            }),
        )
    }
}
