//! Lowers an unknown macro that awaits. It is one state, whose future is a native closure around it.
//!
//! The closure hands out the macro's value and then stays suspended, holding the macro's temporaries
//! to the end of their statement. If it finishes instead, the macro has returned.
//!
//! It has the variables where they lie, but for those that the macro's arguments take by value, and one that it
//! [may move](doubted).

mod closure;
mod copies;
mod doubted;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::macro_moves::forms::twinned;
use super::macros::loan::{Capturing, Terms};
use super::operands::early_copy::Owners;
use super::{Copy, Lowerer, Retention, Role, ScopeId, Sizing, Temps};
use crate::front::tokens::local;
use crate::hir::{Awaited, Expr, Standing, UnknownMacro, UseId};
use crate::mir::{Action, Polled, SlotId};
use closure::Form;
use copies::Copies;
use doubted::{Doubted, Fate};

/// A macro and what its closure does with it.
pub struct Awaiting<'a> {
    pub call: &'a UnknownMacro,
    /// Gives the closure's value from the call.
    pub around: &'a dyn Fn(TokenStream) -> TokenStream,
    /// The variables that this reads beside those of the macro.
    pub others: Vec<UseId>,
    /// Its position among the awaits, and where its value stands.
    pub site: (usize, Span),
    /// A token for the type that is expected of the closure's value.
    pub expected: Option<&'a TokenStream>,
    pub native_let: Option<&'a NativeLet>,
}

/// The `let` that takes the macro apart, which natively may extend its temporaries.
pub struct NativeLet {
    pub statement: TokenStream,
    /// The closure's value, made of the bindings.
    pub value: TokenStream,
}

impl Awaiting<'_> {
    /// A token for the type that is expected of the call, if one is. `given` is one for what the closure gives.
    fn expected_type(
        &self,
        (given, ending): (&TokenStream, Ending),
        support: &TokenStream,
    ) -> Option<TokenStream> {
        let ty = ending.type_of_the_value(given);
        self.expected.map(|_| quote!(#support::like(|| { loop {} #ty })))
    }

    /// A copy of the call, of which that type is expected.
    fn coerced(
        &self,
        call: TokenStream,
        given: (&TokenStream, Ending),
        support: &TokenStream,
    ) -> TokenStream {
        self.expected_type(given, support).map_or(call.clone(), |ty| quote!(#ty.tie(#call)))
    }
}

/// A variable that the closure takes.
pub struct Taken<'a> {
    name: &'a Ident,
    slot: SlotId,
    /// The mode of a use by value.
    mode: Ident,
}

/// What the closure gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Value,
    /// That, or a hidden `break` or `continue`.
    Flow,
}

impl Ending {
    fn type_of_the_value(self, given: &TokenStream) -> TokenStream {
        if self == Self::Flow { quote!(#given.unless_it_jumps()) } else { given.clone() }
    }

    fn around(self, value: TokenStream, support: &TokenStream) -> TokenStream {
        if self == Self::Flow { quote!(#support::Flow::Value(#value)) } else { value }
    }
}

impl<'a> Lowerer<'a> {
    /// Natively a type that is expected of the call has its value coerced before the macro's own variables drop. If
    /// the closure cannot be told that type, rustc confirms that no `Deref` runs.
    pub fn value_of_awaiting_macro(
        &mut self,
        (whole, call): (&Expr, &UnknownMacro),
        site: (usize, Span),
        temps: Temps,
    ) -> TokenStream {
        let expected = self.expected.remove(&whole.id).map(|it| it.token(self.support));
        let it = Awaiting {
            call,
            around: &|it| it,
            others: Vec::new(),
            site,
            expected: expected.as_ref(),
            native_let: None,
        };
        let value = self.await_macro(&it, temps);
        let is_a_call = matches!(call.awaited(), Some(Awaited::Call | Awaited::Value));
        match expected.is_none()
            && is_a_call
            && self.body.awaits[site.0].standing == Standing::Within
        {
            true => self.coerced_late(whole, Owners::Stay, value),
            false => value,
        }
    }

    pub fn await_macro(&mut self, it: &Awaiting<'_>, temps: Temps) -> TokenStream {
        let (support, scope, site) = (self.support, temps.usual.scope, it.site.0);
        self.unguarded.clear();
        let (mut lent, taken, doubted) = self.variables_of_awaiting_macro(it);
        let usual = Form { left: doubted.as_ref(), ..self.form(&taken, None, (scope, 0)) };
        let moving =
            doubted.as_ref().map(|it| self.form(&taken, Some(it), (scope, usual.turns.len())));
        let forms = || std::iter::once(&usual).chain(&moving);
        let (due, has_turns) =
            (self.dropping_in_turn(forms()), forms().any(|it| !it.turns.is_empty()));
        // A future with written types is cancelled by code that knows nothing of turns.
        if has_turns && self.wants_written_types() {
            self.refuse_awaiting_macro(it.call);
        }

        // On a jump, the closure drops what it has taken.
        let ends_with_the_round =
            |it: &Taken<'_>| self.is_new_each_round(&self.out.slots[it.slot.0]);
        let ending = match self.may_hide_a_jump(it.call) && taken.iter().all(ends_with_the_round) {
            true => Ending::Flow,
            false => Ending::Value,
        };
        let is_kept = doubted.as_ref().is_some_and(|it| it.fate == Fate::Kept);
        let as_statement = |call| quote!({ (#call); });
        let it = &match is_kept && self.body.awaits[site].standing == Standing::Statement {
            true => Awaiting { around: &as_statement, others: it.others.clone(), ..*it },
            false => Awaiting { others: it.others.clone(), ..*it },
        };

        let is_borrowed = self.body.awaits[site].standing == Standing::Borrowed;
        let extended = temps.extended.filter(|_| is_borrowed).map(|it| it.scope);

        let given = self.add_plain_slot(scope, quote!(#support::Given::new()));
        let values = self.take_for_macro(it.call, &taken);
        let handover =
            has_turns.then(|| self.add_plain_slot(scope, quote!(#support::Handover::new(#values))));
        let catch =
            (ending == Ending::Flow).then(|| self.innermost_jumps()).map(|it| self.catch(&it));
        let owned = taken.iter().map(|it| (it.name, self.name(it.slot)));
        let variables = lent.iter().map(|(name, slot)| (name, slot.clone())).chain(owned).collect();
        let copies = Copies { variables, given, ending };
        let inside = if is_borrowed { temps.inner() } else { temps };
        let mut checks = self.checking_copy(it, &taken, &copies, inside);
        checks.extend(self.weigh_extension(it, &copies, inside));
        checks.extend(self.confirm_all_taken(it, &taken, &copies));
        checks.extend(doubted.as_ref().map(|doubted| self.ask_about(doubted, it, &copies)));
        lent.extend(handover.map(|slot| (local("holder"), self.act(slot, Action::Use))));
        // With no future of ours around it, the view has the closure's slot stand for the macro.
        let is_shown_as_written = has_turns && matches!(self.copy, Copy::View(_));
        let types = self.types_of_the_forms(given, doubted.as_ref());
        it.expected.into_iter().for_each(|expected| self.hint_at(expected, &types, ending));
        let made = forms().zip(&types).map(|(form, ty)| match is_shown_as_written {
            true => it.call.tokens.clone(),
            false => {
                // If the form that moves one variable moves no other, nor does the usual one.
                let checked_at = form.left.is_none().then(|| it.call.name.span());
                let body = self.closure_body(it, (form, is_borrowed), catch.as_ref());
                self.begin_macro(&lent, (Capturing::ForAwait(ty, checked_at), given), &body)
            }
        });
        let made = made.collect();
        let (begun, place) = self.store_forms(made, doubted.as_ref(), extended.unwrap_or(scope));
        if let [usual, moving] = &types[..] {
            let twins = twinned(usual, &quote!(#moving.any()), support);
            self.emit(quote!(if false { loop {} #twins; }));
        }
        self.emit(checks);

        let given_name = self.name(given);
        let future = quote!(#support::until_given(#given_name.place(), #place));
        let slots = [given].into_iter().chain(begun.iter().copied());
        slots.for_each(|slot| drop(self.act(slot, Action::Use)));
        let output = match handover {
            None => self.await_stored(future, it.site, None),
            Some(handover) => {
                self.cancel_in_turns((handover, &due), &begun, site);
                let name = self.name(handover);
                let future = match is_shown_as_written {
                    true => quote!((*#place)),
                    false => quote!(#support::Handover::polling(#name.place(), &#due, #future)),
                };
                let slots = [given, handover].into_iter().chain(begun);
                self.await_using(future, slots.chain(doubted.iter().map(|it| it.slot)), it.site)
            }
        };
        if let Some(doubted) = doubted.as_ref().filter(|it| it.fate != Fate::PutBack) {
            self.maybe_take(doubted.slot, &doubted.mode.to_token_stream());
            self.emit(self.leaving(doubted));
        }
        self.go_the_macros_way(&output, ending);
        output
    }

    /// Awaits a future that each poll makes anew from these slots.
    fn await_using(
        &mut self,
        future: TokenStream,
        slots: impl Iterator<Item = SlotId>,
        site: (usize, Span),
    ) -> TokenStream {
        self.enter_state(site.0);
        slots.for_each(|slot| drop(self.act(slot, Action::Use)));
        self.wait(Polled::Anew(future), site)
    }

    /// In the state of this await, cancelling drops the closure first, which has the slots dropped that are due.
    fn cancel_in_turns(
        &mut self,
        (handover, due): (SlotId, &TokenStream),
        begun: &[SlotId],
        site: usize,
    ) {
        let (support, frame, state) =
            (self.support, local("frame"), Literal::usize_unsuffixed(site));
        let (name, begun) =
            (self.name(handover), Vec::from_iter(begun.iter().map(|&it| self.name(it))));
        self.out.exits.cancelled.extend(quote! {
            if #frame.is_past(#state) && !#frame.is_past(#state + 1) {
                #support::Handover::during(#name.place(), &#due, || { #(#begun.drop();)* });
            }
        });
    }

    /// Binds `output` anew to the macro's value, or makes the jump that it tells of.
    fn go_the_macros_way(&mut self, output: &TokenStream, ending: Ending) {
        let (support, value) = (self.support, local("value"));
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
    }

    /// For each form, an expression for the `Ty` of its `Given`. If they make closures, only one is that of the slot.
    fn types_of_the_forms(
        &mut self,
        given: SlotId,
        doubted: Option<&Doubted<'_>>,
    ) -> Vec<TokenStream> {
        let given = self.name(given);
        let Some(Doubted { mode, .. }) = doubted else { return vec![quote!(#given.ty())] };
        let (usual, moving) = (self.shared_tie(), self.shared_tie());
        let real = if self.is_probe() {
            quote!(#usual)
        } else {
            quote!(#mode.either_type(#moving, #usual))
        };
        self.emit(quote!(if false { loop {} #given.ty().is_like(#real) }));
        vec![quote!(#usual), quote!(#moving)]
    }

    /// Gives the value of each form the type that is expected, if that is known.
    fn hint_at(&mut self, expected: &TokenStream, types: &[TokenStream], ending: Ending) {
        for ty in types.iter().map(|it| ending.type_of_the_value(&quote!(#it.given()))) {
            self.emit(self.hinting(expected, &quote!(#ty.any())));
        }
    }

    /// Puts the future of each form into a slot, of which only one has any size. Gives those, and the future's place.
    fn store_forms(
        &mut self,
        made: Vec<TokenStream>,
        doubted: Option<&Doubted<'_>>,
        scope: ScopeId,
    ) -> (Vec<SlotId>, TokenStream) {
        let usual = self.add_held_slot(scope, Role::Temporary);
        let (first, name) = (&made[0], self.name(usual));
        let Some(Doubted { slot, mode, fate, .. }) = doubted else {
            self.emit_set(usual, first.clone());
            return (vec![usual], quote!(#name.place()));
        };
        let moving = match fate {
            Fate::Kept => self.add_heir(*slot),
            Fate::UsedUp | Fate::PutBack => self.add_held_slot(scope, Role::Temporary),
        };
        self.slot(usual).sizing = Sizing::Remains(quote!(#mode));
        self.slot(moving).sizing = Sizing::IfMoved(quote!(#mode));
        let (second, other) = (&made[1], self.act(moving, Action::Set));
        let Copy::Machine(_) = self.copy else {
            self.emit_set(usual, first.clone());
            let second = self.check(quote!(#other.set(#second);));
            self.emit(second);
            return (vec![usual, moving], quote!(#name.place()));
        };
        self.act(usual, Action::Set);
        self.emit(quote! {
            if #mode.moves() {
                #mode.only_if_moved();
                #other.set(#mode.if_moved(#second));
            } else {
                #mode.unless_moved();
                #name.set(#mode.if_left(#first));
            }
        });
        (vec![usual, moving], quote!(#mode.either_place(#other.place(), #name.place())))
    }

    fn add_plain_slot(&mut self, scope: ScopeId, value: TokenStream) -> SlotId {
        let slot = self.add_slot(scope, Role::Temporary);
        self.slot(slot).plain = true;
        self.emit_set(slot, value);
        slot
    }

    /// Gives the name and the slot of each variable that is lent in place, those that are taken, and the one among
    /// the first that may be.
    fn variables_of_awaiting_macro(
        &mut self,
        it: &Awaiting<'_>,
    ) -> (Vec<(Ident, Ident)>, Vec<Taken<'a>>, Option<Doubted<'a>>) {
        let (call, body, support) = (it.call, self.body, self.support);
        let (mut lent, mut taken, mut loans) = (Vec::new(), Vec::new(), Vec::new());
        let is_lazy = call.has_a_format
            && body.awaits[it.site.0].standing == Standing::Statement
            && !call.seems_to_leave;
        let mut can_hold = call.reaches.is_empty() && !body.may_open_array();

        for id in self.one_for_each_variable(&call.mentions) {
            let (loan, name) = (self.loan(id, Terms::InPlace), &body.use_(id).ident);
            match loan.slot {
                Some(slot)
                    if self.is_spent(&loan, call) && !(is_lazy || self.wants_written_types()) =>
                {
                    taken.push(Taken { name, slot, mode: self.ask_by_value(slot) });
                }
                Some(slot) => {
                    self.note_change(&loan, quote!(#support::UNIQUE));
                    lent.push((name.clone(), self.name(slot)));
                    loans.push(loan);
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
        (lent, taken, self.doubted(it, &loans))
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
}
