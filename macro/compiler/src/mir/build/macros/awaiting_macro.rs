//! Lowers an unknown macro that awaits. It is one state, whose future is a native closure around it.
//!
//! The closure hands out the macro's value and then stays suspended, holding the macro's temporaries
//! to the end of their statement. If it finishes instead, the macro has returned.
//!
//! It has the variables where they lie, but for those that the macro's arguments take by value, and one that it
//! [may move](crate::mir::build::macro_moves::awaited_move).

use std::mem::take;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::hidden_jumps::Catch;
use super::loan::{Capturing, Terms};
use crate::front::tokens::{braces, local};
use crate::hir::{Awaited, Standing, UnknownMacro, UseId};
use crate::mir::build::macro_moves::awaited_move::{Doubted, Fate};
use crate::mir::build::macro_moves::spending::{Proof, borrowing_no_copy};
use crate::mir::build::{Copy, Home, Lowerer, Retention, Role, ScopeId, Sizing, Temps};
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

/// What a copy of the macro needs, which never runs.
pub struct Copies<'a> {
    /// The name and the slot of each variable.
    variables: Vec<(&'a Ident, Ident)>,
    /// Where the real one leaves its value.
    given: SlotId,
    ending: Ending,
}

/// Something that the closure drops if the macro returns, panics or is cancelled.
struct Turn {
    /// Both forms of the closure count together.
    number: usize,
    /// The slots that drop between the turn before and this one.
    earlier: Vec<SlotId>,
    of: Due,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Temporaries,
    /// The variable at this position among those that are taken.
    Taken(usize),
    Doubted,
}

/// One way to write the closure.
struct Form<'f, 'a> {
    taken: &'f [Taken<'a>],
    /// Set in the form that moves it.
    doubted: Option<&'f Doubted<'a>>,
    /// Set in the form that leaves it in its slot.
    left: Option<&'f Doubted<'a>>,
    turns: Vec<Turn>,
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

        let given = self.add_plain_slot(scope, quote!(#support::Given::new()));
        let values = self.take_for_macro(it.call, &taken);
        let handover =
            has_turns.then(|| self.add_plain_slot(scope, quote!(#support::Handover::new(#values))));
        let catch =
            (ending == Ending::Flow).then(|| self.innermost_jumps()).map(|it| self.catch(&it));
        let owned = taken.iter().map(|it| (it.name, self.name(it.slot)));
        let variables = lent.iter().map(|(name, slot)| (name, slot.clone())).chain(owned).collect();
        let copies = Copies { variables, given, ending };
        let mut checks = self.checking_copy(it, &taken, &copies, temps);
        checks.extend(self.confirm_all_taken(it, &taken, &copies));
        checks.extend(doubted.as_ref().map(|doubted| self.ask_about(doubted, it, &copies)));
        lent.extend(handover.map(|slot| (local("holder"), self.act(slot, Action::Use))));
        let made: Vec<_> = forms()
            .map(|form| {
                // If the form that moves one variable moves no other, nor does the usual one.
                let is_checked = form.doubted.is_some() || doubted.is_none();
                let capturing = Capturing::ForAwait(given, is_checked.then(|| it.call.name.span()));
                self.begin_macro(
                    &lent,
                    (capturing, given),
                    &self.closure_body(it, form, catch.as_ref()),
                )
            })
            .collect();
        let (begun, place) = self.store_forms(made, doubted.as_ref(), scope);
        self.emit(checks);

        let given_name = self.act(given, Action::Use);
        begun.iter().for_each(|&slot| drop(self.act(slot, Action::Use)));
        let future = quote!(#support::until_given(#given_name.place(), #place));
        let output = match handover {
            None => self.await_stored(future, (site, start), None),
            Some(handover) => {
                let (frame, state, name) =
                    (local("frame"), Literal::usize_unsuffixed(site), self.name(handover));
                let names: Vec<_> = begun.iter().map(|&it| self.name(it)).collect();
                self.out.exits.cancelled.extend(quote! {
                    if #frame.is_past(#state) && !#frame.is_past(#state + 1) {
                        #support::Handover::during(#name.place(), &#due, || { #(#names.drop();)* });
                    }
                });
                self.enter_state(site);
                for slot in [given, handover]
                    .into_iter()
                    .chain(begun)
                    .chain(doubted.iter().map(|it| it.slot))
                {
                    self.act(slot, Action::Use);
                }
                let future = quote!(#support::Handover::polling(#name.place(), &#due, #future));
                self.wait(Polled::Anew(future), (site, start))
            }
        };
        if let Some(doubted) = doubted.as_ref().filter(|it| it.fate != Fate::PutBack) {
            self.maybe_take(doubted.slot, &doubted.mode.to_token_stream());
            self.emit(self.leaving(doubted));
        }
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

    /// An expression for the future of a closure with this body.
    fn begin_macro(
        &mut self,
        lent: &[(Ident, Ident)],
        (capturing, given): (Capturing, SlotId),
        body: &TokenStream,
    ) -> TokenStream {
        let variables: Vec<_> = lent.iter().map(|(name, slot)| (name, slot.clone())).collect();
        let (made, closure) =
            (self.closure_on_slots(&variables, capturing, body), local("closure"));
        let (support, given) = (self.support, self.act(given, Action::Use));
        quote!({ #made #support::call_macro(#closure, #given.place()) })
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

    /// A form whose turns count from `first`. It has none if all that it drops is due before all slots. The macro's
    /// temporaries are of `scope`.
    fn form<'f>(
        &self,
        taken: &'f [Taken<'a>],
        doubted: Option<&'f Doubted<'a>>,
        (scope, first): (ScopeId, usize),
    ) -> Form<'f, 'a> {
        let (slots, inside) = (self.slots_from(ScopeId::OUTERMOST), self.slots_inside(scope).len());
        let (mut turns, mut earlier) = (Vec::new(), Vec::new());
        for (at, &slot) in slots.iter().enumerate() {
            let position = taken.iter().position(|it| it.slot == slot).map(Due::Taken);
            match position.or(doubted.filter(|it| it.slot == slot).map(|_| Due::Doubted)) {
                Some(of) => turns.push(Turn {
                    number: first + turns.len(),
                    earlier: take(&mut earlier),
                    of,
                }),
                None if self.out.slots[slot.0].plain => {}
                None => earlier.push(slot),
            }
            if at + 1 == inside && !(turns.is_empty() && earlier.is_empty()) {
                let (number, earlier) = (first + turns.len(), take(&mut earlier));
                turns.push(Turn { number, earlier, of: Due::Temporaries });
            }
        }
        Form { taken, doubted, left: None, turns }
    }

    /// A closure that drops the slots which are due before the turn with some number.
    fn dropping_in_turn<'f>(&self, forms: impl Iterator<Item = &'f Form<'f, 'a>>) -> TokenStream
    where
        'a: 'f,
    {
        let arms = forms.flat_map(|form| form.turns.iter().map(move |it| (form, it))).map(
            |(form, turn)| {
                let (number, names) = (
                    Literal::usize_unsuffixed(turn.number),
                    turn.earlier.iter().map(|&it| self.name(it)),
                );
                let left =
                    form.doubted.filter(|_| turn.of == Due::Doubted).map(|it| self.leaving(it));
                quote!(#number => { #left (#(#names.scope(),)*); })
            },
        );
        let it = local("it");
        quote!(|#it| match #it { #(#arms)* _ => {} })
    }

    fn closure_body(
        &self,
        it: &Awaiting<'_>,
        form: &Form<'_, '_>,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let ending = if catch.is_some() { Ending::Flow } else { Ending::Value };
        let (call, mut code, support, body) =
            (it.call, (it.around)(it.call.tokens.clone()), self.support, self.body);
        let [outlet, holder, value, it] = ["outlet", "holder", "value", "it"].map(local);
        let keys = call.keys.iter().filter(|it| self.homes[it.0.0] != Home::Native).map(|it| &it.1);
        // rustc lets an `async` closure write through a `&mut` that it captures only if it may assign that.
        let pointers =
            call.mentions.iter().filter(|&&id| body.variable_of(id).is_like_a_unique_ref());
        let pointers = pointers.map(|&id| &body.use_(id).ident);
        let (read_out, put_back) = form.doubted.map(|it| self.reading_out(it)).unwrap_or_default();
        if !put_back.is_empty() {
            code = quote!(#support::then(#code, { #put_back }));
        }
        // The rules must see every variable.
        let (mut definitions, mut outer, mut guards) =
            (call.definitions.clone(), TokenStream::new(), Vec::new());
        let temporaries = form.turns.iter().position(|it| it.of == Due::Temporaries);
        for (at, turn) in form.turns.iter().enumerate() {
            let number = Literal::usize_unsuffixed(turn.number);
            let due = quote!(#holder.due(#number));
            let declared = match turn.of {
                Due::Temporaries => {
                    code = quote!(#due.unless_given(#code));
                    continue;
                }
                Due::Taken(position) => {
                    let (name, position) = (form.taken[position].name, syn::Index::from(position));
                    quote!(let mut #name = #support::read(&#holder.taken_values().#position);)
                }
                Due::Doubted => read_out.clone(),
            };
            if Some(at) < temporaries {
                // In the user's edition, the temporaries of this block's tail outlive its variable.
                let definitions = take(&mut definitions);
                code = braces(
                    body.block.span,
                    quote!(#declared #definitions #due.unless_given(#code)),
                );
            } else {
                let guard = local(&format!("gone{at}"));
                outer = quote!(#declared let #guard = #due; #outer);
                guards.push(guard);
            }
        }
        let give = |value| quote!(#outlet.give(#value, |#it| { loop {} #it }).await);
        let given = match form.doubted.is_some_and(|it| it.fate == Fate::Kept) {
            // The closure outlives the handover.
            true => {
                let given = give(ending.around(quote!(#value), support));
                quote!(let #value = #code; ::core::mem::forget((#(#guards,)*)); #given)
            }
            false => give(ending.around(code, support)),
        };
        let mut run = quote!(#outer #definitions #(let #keys: #support::Variable;)* #given);
        if let Some(catch) = catch {
            let leave = |flow| [quote!(return), give(flow)].into_iter().collect();
            let again = form.left.map(|it| self.in_each_round(it));
            run = catch.around(&quote!(#again return { #run }), leave);
        }
        let guard = form.doubted.map(|Doubted { mode, .. }| match self.is_probe() {
            true => quote!(let _captured = &#mode;),
            false => quote!(#mode.only_if_moved();),
        });
        quote!(#guard if false { #(let _whole = &mut #pointers;)* } #run)
    }

    /// A statement that uses a copy of the macro's value, and gives it the type of the real one.
    pub fn like_the_value(
        &self,
        it: &Awaiting<'_>,
        call: TokenStream,
        copies: &Copies<'_>,
    ) -> TokenStream {
        let (support, given) = (self.support, self.name(copies.given));
        let code = copies.ending.around((it.around)(call), support);
        quote!(::core::mem::forget(#support::alike(#code, || { loop {} #given.ty().given() }));)
    }

    /// A block in which these statements can make the macro's jumps, and see its variables but for one.
    pub fn block_for_a_copy(
        &self,
        copies: &Copies<'_>,
        but: Option<&Ident>,
        statements: &TokenStream,
    ) -> TokenStream {
        let others = copies.variables.iter().filter(|it| it.0 != "self" && Some(it.0) != but);
        let (names, slots): (Vec<_>, Vec<_>) = others.map(|it| (it.0, &it.1)).unzip();
        let round = self.taking_jumps(
            &[],
            &quote!(#(let mut #names = #slots.ty().any();)* #statements loop {}),
        );
        let frame = local("frame");
        quote!(async { if false { return #frame.output().any() } #round loop {} })
    }

    /// Statements for the probe, which confirm that the macro takes all of what it seems to.
    fn confirm_all_taken(
        &mut self,
        it: &Awaiting<'_>,
        taken: &[Taken<'_>],
        copies: &Copies<'_>,
    ) -> TokenStream {
        let (definitions, copy) =
            (&it.call.definitions, self.like_the_value(it, it.call.tokens.clone(), copies));
        let statements = quote!(loop {} #definitions #copy);
        let weighings = taken.iter().map(|Taken { name, slot, mode }| {
            let (block, slot) =
                (self.block_for_a_copy(copies, Some(name), &statements), self.name(*slot));
            self.confirm_taken_whole((name, &quote!(*#slot.place())), mode, &block)
        });
        weighings.collect()
    }

    /// A statement for the machine, with a copy of the macro that never runs. It proves that nothing is
    /// left of what is taken, and that the value borrows no temporary that `let` would extend.
    fn checking_copy(
        &self,
        it: &Awaiting<'_>,
        taken: &[Taken<'_>],
        copies @ &Copies { given, ending, .. }: &Copies<'_>,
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
        let typed = |call| self.like_the_value(it, call, copies);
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
        let block = self.block_for_a_copy(copies, None, &statements);
        quote!(if false { let _ = #block; })
    }
}
