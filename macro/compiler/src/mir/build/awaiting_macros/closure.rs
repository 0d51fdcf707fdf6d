//! The closure around a macro that awaits, and the order in which it drops what it has taken.

use std::mem::take;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::doubted::{Doubted, Fate};
use super::{Awaiting, Ending, Taken};
use crate::front::tokens::{braces, local};
use crate::mir::build::macros::hidden_jumps::Catch;
use crate::mir::build::macros::loan::Capturing;
use crate::mir::build::{Home, Lowerer, ScopeId};
use crate::mir::{Action, SlotId};

/// Something that the closure drops if the macro returns, panics or is cancelled.
pub struct Turn {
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
pub struct Form<'f, 'a> {
    pub taken: &'f [Taken<'a>],
    /// Set in the form that moves it.
    pub doubted: Option<&'f Doubted<'a>>,
    /// Set in the form that leaves it in its slot.
    pub left: Option<&'f Doubted<'a>>,
    pub turns: Vec<Turn>,
}

impl<'a> Lowerer<'a> {
    /// An expression for the future of a closure with this body.
    pub(super) fn begin_macro(
        &mut self,
        lent: &[(Ident, Ident)],
        (capturing, given): (Capturing<'_>, SlotId),
        body: &TokenStream,
    ) -> TokenStream {
        let variables: Vec<_> = lent.iter().map(|(name, slot)| (name, slot.clone())).collect();
        let (made, closure) =
            (self.closure_on_slots(&variables, capturing, body), local("closure"));
        let (support, given) = (self.support, self.act(given, Action::Use));
        quote!({ #made #support::call_macro(#closure, #given.place().cast()) })
    }

    /// A form whose turns count from `first`. It has none if all that it drops is due before all slots. The macro's
    /// temporaries are of `scope`.
    pub(super) fn form<'f>(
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
    pub(super) fn dropping_in_turn<'f>(
        &self,
        forms: impl Iterator<Item = &'f Form<'f, 'a>>,
    ) -> TokenStream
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

    pub(super) fn closure_body(
        &self,
        it: &Awaiting<'_>,
        (form, is_extended): (&Form<'_, '_>, bool),
        catch: Option<&Catch>,
    ) -> TokenStream {
        let ending = if catch.is_some() { Ending::Flow } else { Ending::Value };
        let (call, support, body, outlet) = (it.call, self.support, self.body, local("outlet"));
        let mut code =
            (it.around)(it.coerced(call.tokens.clone(), (&quote!(#outlet.ty()), ending), support));
        let [holder, value, it] = ["holder", "value", "it"].map(local);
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
        let given = match is_extended || form.doubted.is_some_and(|it| it.fate == Fate::Kept) {
            // The closure outlives the statement, and so the handover.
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
}
