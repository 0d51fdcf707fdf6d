//! Lowers assignments.

use std::ops::Range;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::call::Reservation;
use super::early_copy::Owners;
use super::held_call::{Doubts, Reach};
use super::place::{Base, Purpose, Resolved, without_destructors};
use crate::front::tokens::{leading, local, located, parens};
use crate::hir::{Access, Assign, Compose, Form, Kind, Root, UseId};
use crate::mir::build::moves::arrays::{Doubt, Way};
use crate::mir::build::moves::parts::{Owned, replay};
use crate::mir::build::{Copy, Demand, Lowerer, ScopeId, Temps};
use crate::mir::{Action, NodeId, SlotId};

pub fn apply(assign: &Assign, place: TokenStream, value: TokenStream) -> TokenStream {
    let operator = &assign.operator;
    let place = located(leading(place), assign.place.start);
    let value = if assign.compound { located(value, assign.value_start) } else { value };
    quote!(#place #operator #value)
}

fn is_macro_given_a_place(assign: &Assign) -> bool {
    let is_macro = assign.place.as_value().is_some_and(|it| it.as_macro().is_some());
    is_macro && !assign.compound && matches!(assign.value.without_parens().kind, Kind::Read(_))
}

impl Lowerer<'_> {
    pub fn assign(&mut self, assign: &Assign, temps: Temps) -> TokenStream {
        // The value waits while the place makes its temporaries.
        let is_terminal = temps.is_terminal && !assign.compound && assign.place.makes_temporaries();
        let code = self.assignment(assign, Temps { is_terminal, ..temps });
        if is_terminal { quote!({ #code }) } else { code }
    }

    fn assignment(&mut self, assign: &Assign, temps: Temps) -> TokenStream {
        let (is_terminal, temps, scope) = (temps.is_terminal, temps.inner(), self.open_scope());
        let has_effects = assign.place.is_indexed()
            || matches!(&assign.place.root, Root::Value(root) if !matches!(root.without_parens().kind, Kind::Constant(_)));
        if assign.compound && assign.value.awaits && !has_effects {
            let code = self.compound_after_await(assign, temps, scope);
            self.leave_scope(scope);
            return code;
        }
        let one_side_awaits = assign.value.awaits != assign.place.awaits;
        if assign.compound && has_effects && one_side_awaits && !self.wants_written_types() {
            return self.compound_in_either_order(assign, temps, scope);
        }
        self.expect_assigned(assign);
        if assign.compound {
            self.use_before_operands(&assign.place);
        }
        let (first_node, jumps) = (NodeId(self.out.flow.len()), self.jump_count);
        let target = assign.place.variable().filter(|_| !(assign.compound || has_effects));
        let outer = std::mem::replace(&mut self.order.assigned_last, target);
        let mut value = self.value(&assign.value, temps.held_if(assign.place.awaits));
        self.order.assigned_last = outer;
        if assign.compound && has_effects {
            // Unless both sides are primitive, the place is evaluated first.
            self.out.flow.may_come_late(first_node);
            self.refuse_assignment_across_sides(assign);
            self.split_if_left(assign, jumps, assign.first_use.0..assign.value.first_use.0);
        }
        let jumps = self.jump_count;
        let waiting = assign.place.awaits.then(|| {
            let slot = self.add_operand_slot(scope, &assign.value);
            let name = self.name(slot);
            let made = std::mem::take(&mut value);
            let (stored, taken) = self.while_the_place_waits(assign, made, &name);
            self.emit_set(slot, stored);
            value = taken;
            value = match assign.compound {
                true => self.stored_right_side(&assign.value, std::mem::take(&mut value)),
                false => {
                    self.coerced_late(&assign.value, Owners::MayChange, std::mem::take(&mut value))
                }
            };
            slot
        });
        let temps = if is_terminal && waiting.is_some() { temps.within(scope) } else { temps };
        self.order.evaluated_first = assign.value.next_use;
        let place = self.resolve(&assign.place, temps, Purpose::Unique);
        if assign.compound && has_effects {
            self.split_if_left(assign, jumps, assign.value.uses());
        }
        if let Some(slot) = waiting {
            self.act(slot, Action::Take);
        }
        if !is_terminal || waiting.is_none() {
            self.leave_scope(scope);
        }

        let support = self.support;
        match place.base {
            // The sides are evaluated right to left only if both are primitive.
            _ if assign.compound && has_effects && (assign.place.awaits || assign.value.awaits) => {
                let (place, check) =
                    (self.in_place(&place), quote_spanned!(assign.place.span=> primitive));
                let [place, value] = [quote!(#place), quote!((#value,).0)]
                    .map(|side| quote_spanned!(assign.place.span=> *#support::#check(&mut #side)));
                apply(assign, parens(assign.place.start, place), parens(assign.value_start, value))
            }
            Base::Variable(slot, _) if !assign.compound && place.steps.is_empty() => {
                let at = self.here();
                let order = self.order_array(slot, Way::Alone, at);
                self.out.flow.record_assignment(slot);
                let name = self.name(slot);
                match order.is_empty() {
                    true => quote!(#name.assign(#value)),
                    false => quote!(#name.assign(#support::then(#value, { #order }))),
                }
            }
            Base::Variable(slot, _) if !assign.compound => {
                self.assign_part(assign, slot, &place, &value)
            }
            // A macro may be a pattern, which would leave the value where it is. That has no address.
            Base::Native(ref call) if is_macro_given_a_place(assign) => {
                let check = self.check(quote_spanned!(assign.place.start=> *&raw mut #call));
                apply(assign, if self.is_probe() { check } else { call.clone() }, value)
            }
            _ => apply(assign, self.in_place(&place), value),
        }
    }

    /// For one side of `place += value`, before which there were so many `jumps`. If it leaves, only the types tell
    /// whether the `other` has run. As a barrier, the value has that asked.
    fn split_if_left(&mut self, assign: &Assign, jumps: usize, other: Range<usize>) {
        let mut stored = self.body.uses[other].iter().filter(|it| self.is_stored(it));
        let matters = match self.out.flow.cursor {
            None => stored.next().is_some(),
            Some(_) if self.jump_count == jumps => false,
            Some(_) => stored.any(|it| {
                let variable = self.body.variable(it.variable);
                it.could_move(variable) && !variable.class.is_plain()
                    || it.in_move_closure
                    || matches!(it.access, Access::Assign | Access::Macro)
            }),
        };
        let is_split = assign.value.awaits || assign.place.awaits;
        if matters && !is_split && self.closures.inside.is_none() && self.macros.holding == 0 {
            self.require_barrier(&assign.value);
        }
    }

    /// For `place += value`. What one side assigns may be the old value or the new one to the other.
    fn refuse_assignment_across_sides(&mut self, assign: &Assign) {
        let body = self.body;
        let (place, value) = (
            &body.uses[assign.first_use.0..assign.value.first_use.0],
            &body.uses[assign.value.uses()],
        );
        let crossing = [(place, value), (value, place)].into_iter().find_map(|(side, other)| {
            let mut assigned =
                side.iter().filter(|it| it.access == Access::Assign && self.is_stored(it));
            assigned
                .find(|it| other.iter().any(|used| used.variable == it.variable && !used.indexed))
        });
        if let Some(assigned) = crossing {
            let message = "#[unsugar] cannot tell whether the other side of this compound assignment sees \
                           the old value; assign the variable in a statement of its own";
            self.refuse(assigned.ident.span(), message);
        }
    }

    /// `place += value`, whose place has no effects but those of a `Deref`. Unless both sides are
    /// primitive, that runs before the await.
    fn compound_after_await(
        &mut self,
        assign: &Assign,
        temps: Temps,
        scope: ScopeId,
    ) -> TokenStream {
        let place = self.resolve(&assign.place, temps, Purpose::Unique);
        let verdict = self.repointed_way(&place, assign.value.next_use);
        let place = Reservation::Late(place);
        let invocation = |place, value: &[TokenStream]| apply(assign, place, value[0].clone());
        let held = self.begin_call(
            (&place, &assign.place, Reach::Place),
            (None, Doubts { aliases: Vec::new(), verdict, must_be_direct: false }),
            (&invocation, 1),
            scope,
        );
        let value = [self.value(&assign.value, temps)];
        let Reservation::Late(resolved) = &place else { unreachable!("it was just made") };
        let target = self.in_place(resolved);
        match held {
            Some(held) => self.finish_call(&held, (&place, target), &invocation, &value),
            None => invocation(target, &value),
        }
    }

    /// What to store of the value, and what gives it back. rustc makes a tuple, an array or a closure only
    /// once it has the place. Until then their operands are apart, and drop last to first.
    fn while_the_place_waits(
        &mut self,
        assign: &Assign,
        value: TokenStream,
        slot: &Ident,
    ) -> (TokenStream, TokenStream) {
        match &assign.value.without_parens().kind {
            _ if assign.compound => {}
            // A constant is made only then, and a unit struct at once. Only a destructor could tell.
            Kind::Constant(_) | Kind::Compose(Compose { form: Form::Repeat { .. }, .. }) => {
                self.check_items(without_destructors(assign.value.doubtful_constants()));
            }
            Kind::Compose(it) if it.form == Form::Aggregate && it.operands.len() > 1 => {
                let fields: Vec<_> = (0..it.operands.len())
                    .map(|at| local(&format!("field{at}")).into_token_stream())
                    .collect();
                let (whole, reversed) = ((it.template)(&fields), fields.iter().rev());
                let reversed = quote!((#(#reversed),*));
                // A range is a struct, which is made at once.
                if whole.clone().into_iter().count() == 1 {
                    return (
                        quote!(match (#value) { #whole => #reversed }),
                        quote!((match #slot.take() { #reversed => #whole })),
                    );
                }
            }
            Kind::Closure(closure) => {
                let takes = |&id: &UseId| {
                    closure.is_move || self.body.use_(id).could_move(self.body.variable_of(id))
                };
                if closure.captures.iter().any(takes) {
                    let message = "#[unsugar] cannot have this closure take its variables only after the \
                                   await in the place; await first, in a `let`";
                    self.refuse(closure.span, message);
                }
            }
            _ => {}
        }
        (value, quote!(#slot.take()))
    }

    /// An assignment must not drop what has been moved out of the old value.
    fn assign_part(
        &mut self,
        assign: &Assign,
        slot: SlotId,
        place: &Resolved,
        value: &TokenStream,
    ) -> TokenStream {
        let (node, support) = (NodeId(self.out.flow.len()), self.support);
        let (target, location) = (self.in_place(place), place.location());
        let path = assign.place.variable().map_or(Vec::new(), |id| self.body.use_(id).path.clone());
        self.slot(slot).demands.push(Demand {
            node,
            path,
            mode: quote!(#support::UNIQUE),
            span: assign.place.start,
        });
        let complete = match self.copy {
            Copy::Machine(probe) if !place.is_indexed() => &probe.slots[slot.0],
            _ => return apply(assign, target, value.clone()),
        };
        let parts: Vec<_> = complete
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| location.contains(&part.location))
            .collect();
        if parts.is_empty() {
            return apply(assign, target, value.clone());
        }

        let name = self.name(slot);
        for (_, part) in parts.iter().filter(|it| it.1.opens_array()) {
            self.doubt_array(slot, Doubt::Order, part.mode.clone());
        }
        let (new, it, copy, old) = (local("value"), local("it"), local("copy"), local("old"));
        let flags: Vec<_> = parts.iter().map(|(at, _)| local(&format!("gone{at}"))).collect();
        let tests = parts.iter().map(|(at, part)| part.is_gone(*at, &quote!(#name.gone())));
        let positions = parts.iter().map(|(at, _)| Literal::usize_unsuffixed(*at));
        let flagged: Vec<_> =
            flags.iter().zip(&parts).map(|(flag, (_, part))| (quote!(#flag), *part)).collect();
        let replay = replay(&flagged, &Owned { value: quote!(#copy), way: &place.steps }, support);
        let check = self.forbid_loose_rest(complete, place);
        quote! {
            match #support::Ty::of_place(|| &raw mut #target).tie(#value) {
                #new => {
                    #check
                    #(let #flags = #tests;)*
                    if #(#flags)||* {
                        let mut #old = #support::replace_unaligned(&raw mut #target, #new);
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
}
