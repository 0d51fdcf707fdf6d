//! Lowers an unknown macro that awaits. It is one state, whose future is a native closure around it.
//!
//! The closure hands out the macro's value and then stays suspended, holding the macro's temporaries
//! to the end of their statement. If it finishes instead, the macro has returned.
//!
//! It has the variables where they lie, but for those that the macro's arguments take by value.

use std::mem::take;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::hidden_jumps::Catch;
use super::loan::{Capturing, Terms};
use crate::front::tokens::{braces, local};
use crate::hir::{Awaited, UnknownMacro, UseId};
use crate::mir::build::macro_moves::spending::{Proof, borrowing_no_copy};
use crate::mir::build::{Home, Lowerer, Retention, Role, ScopeId, Temps};
use crate::mir::{Action, Polled, SlotId};

/// A macro and what its closure does with it.
pub struct Awaiting<'a> {
    pub call: &'a UnknownMacro,
    /// Gives the closure's value from the call.
    pub around: &'a dyn Fn(TokenStream) -> TokenStream,
    /// The variables that this reads beside those of the macro.
    pub others: Vec<UseId>,
    /// Its position among the awaits, and where its value stands.
    pub site: (usize, Span),
}

/// A variable that the closure takes.
struct Taken<'a> {
    name: &'a Ident,
    slot: SlotId,
    /// The mode of a use by value.
    mode: Ident,
}

/// Something that the closure drops if the macro returns, panics or is cancelled.
struct Turn {
    /// The slots that drop between the turn before and this one.
    earlier: Vec<SlotId>,
    /// The position of a variable that is taken, or `None` for the macro's temporaries.
    of: Option<usize>,
}

/// What the closure gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Value,
    /// That, or a hidden `break` or `continue`.
    Flow,
}

impl Ending {
    fn around(self, value: TokenStream, support: &TokenStream) -> TokenStream {
        if self == Self::Flow { quote!(#support::Flow::Value(#value)) } else { value }
    }
}

impl<'a> Lowerer<'a> {
    pub fn await_macro(&mut self, it: &Awaiting<'_>, temps: Temps) -> TokenStream {
        let (support, scope, (site, start)) = (self.support, temps.usual.scope, it.site);
        self.unguarded.clear();
        let (mut lent, taken) = self.variables_of_awaiting_macro(it);
        let turns = self.turns(&taken, scope);
        let due = self.dropping_in_turn(&turns);
        // A future with written types is cancelled by code that knows nothing of turns.
        if !turns.is_empty() && self.wants_written_types() {
            self.refuse_awaiting_macro(it.call);
        }

        // On a jump, the closure drops what it has taken.
        let ends_with_the_round =
            |it: &Taken<'_>| self.is_new_each_round(&self.out.slots[it.slot.0]);
        let ending = match self.may_hide_a_jump(it.call) && taken.iter().all(ends_with_the_round) {
            true => Ending::Flow,
            false => Ending::Value,
        };

        let given = self.add_plain_slot(scope, quote!(#support::Given::new()));
        let values = self.take_for_macro(it.call, &taken);
        let handover = (!turns.is_empty())
            .then(|| self.add_plain_slot(scope, quote!(#support::Handover::new(#values))));
        let jumps = (ending == Ending::Flow).then(|| self.innermost_jumps());
        let code = self.closure_body(it, (&taken, &turns), jumps.map(|it| self.catch(&it)));
        let proof = self.checking_copy(it, (&lent, &taken), (given, ending), temps);
        let weighings = self.confirm_all_taken(it, (&lent, &taken), (given, ending));
        lent.extend(handover.map(|slot| (local("holder"), self.act(slot, Action::Use))));
        let variables: Vec<_> = lent.iter().map(|(name, slot)| (name, slot.clone())).collect();
        let (made, closure) = (
            self.closure_on_slots(
                &variables,
                Capturing::ForAwait(given, it.call.name.span()),
                &code,
            ),
            local("closure"),
        );
        let (begun, given_name) =
            (self.add_held_slot(scope, Role::Temporary), self.act(given, Action::Use));
        self.emit_set(begun, quote!({ #made #support::call_macro(#closure, #given_name.place()) }));
        self.emit(quote!(#proof #weighings));

        let begun_name = self.act(begun, Action::Use);
        let future = quote!(#support::until_given(#given_name.place(), #begun_name.place()));
        let output = match handover {
            None => self.await_stored(future, (site, start), None),
            Some(handover) => {
                let (frame, state, name) =
                    (local("frame"), Literal::usize_unsuffixed(site), self.name(handover));
                self.out.exits.cancelled.extend(quote! {
                    if #frame.is_past(#state) && !#frame.is_past(#state + 1) {
                        #support::Handover::during(#name.place(), &#due, || #begun_name.drop());
                    }
                });
                self.enter_state(site);
                [given, handover, begun]
                    .into_iter()
                    .for_each(|slot| drop(self.act(slot, Action::Use)));
                let future = quote!(#support::Handover::polling(#name.place(), &#due, #future));
                self.wait(Polled::Anew(future), (site, start))
            }
        };
        let value = local("value");
        let returned = self.returning_value(&quote!(#value));
        let ok = quote!(::core::result::Result::Ok);
        let arms = match ending {
            Ending::Value => quote!(#ok(#value) => #value,),
            Ending::Flow => {
                self.suppose_jumps();
                let jumps = self.innermost_jumps();
                let jumps = self.arms_for_jumps(&jumps, |it| quote!(#ok(#it)));
                quote!(#ok(#support::Flow::Value(#value)) => #value, #jumps)
            }
        };
        // If it has left, the operands that waited are gone, and must not be taken.
        self.emit(quote! {
            let mut #output = match #output { #arms ::core::result::Result::Err(#value) => #returned };
        });
        output
    }

    fn add_plain_slot(&mut self, scope: ScopeId, value: TokenStream) -> SlotId {
        let slot = self.add_slot(scope, Role::Temporary);
        self.slot(slot).plain = true;
        self.emit_set(slot, value);
        slot
    }

    /// Gives the name and the slot of each variable that stays in place, and those that are taken.
    fn variables_of_awaiting_macro(
        &mut self,
        it: &Awaiting<'_>,
    ) -> (Vec<(Ident, Ident)>, Vec<Taken<'a>>) {
        let (call, body, support) = (it.call, self.body, self.support);
        let (mut lent, mut taken) = (Vec::new(), Vec::new());
        let mut can_hold = call.reaches.is_empty() && !body.may_open_array();

        for id in self.one_for_each_variable(&call.mentions) {
            let (loan, name) = (self.loan(id, Terms::InPlace), &body.use_(id).ident);
            match loan.slot {
                Some(slot) if self.is_spent(&loan, call) && !self.wants_written_types() => {
                    taken.push(Taken { name, slot, mode: self.ask_by_value(slot) });
                }
                Some(slot) => {
                    self.note_change(&loan, quote!(#support::UNIQUE));
                    lent.push((name.clone(), self.name(slot)));
                }
                None => can_hold = false,
            }
        }
        for id in self.one_for_each_variable(&it.others) {
            let name = self.native_name(&body.use_(id).ident);
            let Some(slot) = self.loan(id, Terms::InPlace).slot else {
                can_hold = false;
                continue;
            };
            self.slot(slot).retention = self.slot(slot).retention.max(Retention::Scope);
            if !lent.contains(&(name.clone(), self.name(slot))) {
                lent.push((name, self.name(slot)));
            }
        }
        if !can_hold {
            self.refuse_awaiting_macro(call);
        }
        (lent, taken)
    }

    fn refuse_awaiting_macro(&mut self, call: &UnknownMacro) {
        let message = "#[unsugar] cannot keep the order of drops around this macro, which awaits; \
                       await first, and give it the variable";
        self.refuse(call.name.span(), message);
    }

    /// A tuple of the variables, which leave their slots.
    fn take_for_macro(&mut self, call: &UnknownMacro, taken: &[Taken<'_>]) -> TokenStream {
        let mut values = Vec::new();
        for Taken { slot, mode, .. } in taken {
            // A `&mut` is only reborrowed, so an earlier borrow of it may still need its room.
            let variable = self.out.slots[slot.0].variable_id;
            values.push(match variable.is_some_and(|it| call.borrowed.contains_key(&it)) {
                true => self.act(*slot, Action::Take),
                false => self.maybe_take(*slot, &quote!(#mode)),
            });
        }
        quote!((#(#values.take(),)*))
    }

    /// What the closure drops, in order, if that is not simply before all slots. The macro's temporaries
    /// are of this scope.
    fn turns(&self, taken: &[Taken<'_>], scope: ScopeId) -> Vec<Turn> {
        let (slots, inside) = (self.slots_from(ScopeId::OUTERMOST), self.slots_inside(scope).len());
        let (mut turns, mut earlier) = (Vec::new(), Vec::new());
        for (at, &slot) in slots.iter().enumerate() {
            match taken.iter().position(|it| it.slot == slot) {
                Some(position) => {
                    turns.push(Turn { earlier: take(&mut earlier), of: Some(position) })
                }
                None if self.out.slots[slot.0].plain => {}
                None => earlier.push(slot),
            }
            if at + 1 == inside && !(turns.is_empty() && earlier.is_empty()) {
                turns.push(Turn { earlier: take(&mut earlier), of: None });
            }
        }
        turns
    }

    /// A closure that drops the slots which are due before the turn with some number.
    fn dropping_in_turn(&self, turns: &[Turn]) -> TokenStream {
        let arms = turns.iter().enumerate().map(|(number, turn)| {
            let (number, names) =
                (Literal::usize_unsuffixed(number), turn.earlier.iter().map(|&it| self.name(it)));
            quote!(#number => { (#(#names.scope(),)*); })
        });
        let it = local("it");
        quote!(|#it| match #it { #(#arms)* _ => {} })
    }

    fn closure_body(
        &self,
        it: &Awaiting<'_>,
        (taken, turns): (&[Taken<'_>], &[Turn]),
        catch: Option<Catch>,
    ) -> TokenStream {
        let ending = if catch.is_some() { Ending::Flow } else { Ending::Value };
        let (call, mut code, support, body) =
            (it.call, (it.around)(it.call.tokens.clone()), self.support, self.body);
        let [outlet, holder, kept, it] = ["outlet", "holder", "kept", "it"].map(local);
        let keys = call.keys.iter().filter(|it| self.homes[it.0.0] != Home::Native).map(|it| &it.1);
        // rustc lets an `async` closure write through a `&mut` that it captures only if it may assign that.
        let pointers =
            call.mentions.iter().filter(|&&id| body.variable_of(id).is_like_a_unique_ref());
        let pointers = pointers.map(|&id| &body.use_(id).ident);
        // The rules must see every variable.
        let (mut definitions, mut outer) = (call.definitions.clone(), TokenStream::new());
        let temporaries = turns.iter().position(|it| it.of.is_none());
        for (at, turn) in turns.iter().enumerate() {
            let number = Literal::usize_unsuffixed(at);
            let due = quote!(#holder.due(#number));
            let Some(position) = turn.of else {
                code = quote!(#due.unless_given(#code));
                continue;
            };
            let (name, position) = (taken[position].name, syn::Index::from(position));
            let declared = quote!(let mut #name = #support::read(&#holder.values().#position););
            if Some(at) < temporaries {
                // In the user's edition, the temporaries of this block's tail outlive its variable.
                let definitions = take(&mut definitions);
                code = braces(
                    body.block.span,
                    quote!(#declared #definitions #due.unless_given(#code)),
                );
            } else {
                outer = quote!(#declared let #kept = #due; #outer);
            }
        }
        let give = |value| quote!(#outlet.give(#value, |#it| { loop {} #it }).await);
        let given = give(ending.around(code, support));
        let mut run = quote!(#outer #definitions #(let #keys: #support::Variable;)* #given);
        if let Some(catch) = catch {
            let leave = |flow| [quote!(return), give(flow)].into_iter().collect();
            run = catch.around(&quote!(return { #run }), leave);
        }
        quote!(if false { #(let _whole = &mut #pointers;)* } #run)
    }

    /// A statement that uses a copy of the macro's value, and gives it the type of the real one.
    fn like_the_value(
        &self,
        it: &Awaiting<'_>,
        call: TokenStream,
        (given, ending): (SlotId, Ending),
    ) -> TokenStream {
        let (support, given) = (self.support, self.name(given));
        let code = ending.around((it.around)(call), support);
        quote!(::core::mem::forget(#support::alike(#code, || { loop {} #given.ty().given() }));)
    }

    /// A block in which these statements can make the macro's jumps, and see its variables but for one.
    fn block_for_a_copy(
        &self,
        (lent, taken): (&[(Ident, Ident)], &[Taken<'_>]),
        but: Option<&Ident>,
        statements: &TokenStream,
    ) -> TokenStream {
        let owned = taken.iter().map(|it| (it.name.clone(), self.name(it.slot)));
        let all = lent.iter().cloned().chain(owned);
        let (names, slots): (Vec<_>, Vec<_>) =
            all.filter(|it| it.0 != "self" && Some(&it.0) != but).unzip();
        let frame = local("frame");
        quote!(async {
            if false { return #frame.output().any() }
            loop { #(let mut #names = #slots.ty().any();)* #statements loop {} };
            loop {}
        })
    }

    /// Statements for the probe, which confirm that the macro takes all of what it seems to.
    fn confirm_all_taken(
        &mut self,
        it: &Awaiting<'_>,
        (lent, taken): (&[(Ident, Ident)], &[Taken<'_>]),
        typed: (SlotId, Ending),
    ) -> TokenStream {
        let (definitions, copy) =
            (&it.call.definitions, self.like_the_value(it, it.call.tokens.clone(), typed));
        let statements = quote!(loop {} #definitions #copy);
        let weighings = taken.iter().map(|Taken { name, slot, mode }| {
            let (block, slot) =
                (self.block_for_a_copy((lent, taken), Some(name), &statements), self.name(*slot));
            self.confirm_taken_whole((name, &quote!(*#slot.place())), mode, &block)
        });
        weighings.collect()
    }

    /// A statement for the machine, with a copy of the macro that never runs. It proves that nothing is
    /// left of what is taken, and that the value borrows no temporary that `let` would extend.
    fn checking_copy(
        &self,
        it: &Awaiting<'_>,
        (lent, taken): (&[(Ident, Ident)], &[Taken<'_>]),
        (given, ending): (SlotId, Ending),
        temps: Temps,
    ) -> TokenStream {
        let may_extend = match it.call.awaited() {
            Some(Awaited::Use) => false,
            Some(Awaited::Borrow) => temps.extended.is_some(),
            _ => temps.extended.is_some() || self.doubtful_calls > 0,
        };
        if self.is_probe() || !may_extend && taken.is_empty() {
            return TokenStream::new();
        }
        let proofs: Vec<_> = taken.iter().map(|it| Proof::of(it.name, self.body)).collect();
        let declarations = proofs.iter().map(Proof::declaration);
        let checks = proofs.iter().zip(taken).map(|(proof, it)| proof.check(&it.mode));
        let marked = proofs.iter().fold(it.call.tokens.clone(), |code, proof| proof.marking(code));
        let (support, value) = (self.support, local("value"));
        let typed = |call| self.like_the_value(it, call, (given, ending));
        // A pattern may leave out the borrow for which the temporary is extended.
        let statements = match may_extend {
            true => {
                let typed = typed(quote!(#value));
                quote!(let mut #value = #support::then(#marked, ()); ::core::mem::forget(&#value); #typed)
            }
            false => typed(marked),
        };
        let definitions = &it.call.definitions;
        let unmarked = (!taken.is_empty()).then(|| {
            let (code, given) = (ending.around((it.around)(it.call.tokens.clone()), support), self.name(given));
            let value = borrowing_no_copy(&code, taken.iter().map(|it| (it.name, &it.mode)), support);
            quote!(if false { ::core::mem::forget(#support::alike(#value, || { loop {} #given.ty().given() })); loop {} })
        });
        let statements = quote!(#definitions #unmarked #(#declarations)* #statements #(#checks)*);
        let block = self.block_for_a_copy((lent, taken), None, &statements);
        quote!(if false { let _ = #block; })
    }
}
