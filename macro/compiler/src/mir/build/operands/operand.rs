//! Lowers expressions that evaluate operands from left to right.
//!
//! An operand before an await is evaluated into a slot, unless evaluating it later changes nothing.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::place::{Base, Purpose, Resolved};
use crate::front::tokens::{respanned, within};
use crate::hir::{Access, Class, Expr, Kind, Place, Use, UseId};
use crate::mir::build::control::expectation::{Expected, needs_a_type};
use crate::mir::build::question::{is_closure, tie_closure};
use crate::mir::build::{Lowerer, ScopeId, Temps};
use crate::mir::{Action, SlotId};

/// Makes a call or a struct literal from its operands.
pub type Signature<'s> = &'s dyn Fn(&[TokenStream]) -> TokenStream;

/// What decides the types to which operands are coerced. A coercion may run a `Deref`.
#[derive(Clone, Copy)]
pub enum Coercion<'s> {
    None,
    /// That of the left side may decide the type of the right one.
    Operator,
    By(Signature<'s>),
    /// The type that is expected of the whole, which only rustc knows.
    ByContext,
}

#[derive(Clone, Copy)]
pub enum OperandRef<'e> {
    Value(&'e Expr),
    Inspected(&'e Place),
}

impl OperandRef<'_> {
    pub fn next_use(self) -> UseId {
        match self {
            Self::Value(value) => value.next_use,
            Self::Inspected(place) => place.next_use,
        }
    }

    pub fn awaits(self) -> bool {
        match self {
            Self::Value(value) => value.awaits,
            Self::Inspected(place) => place.awaits,
        }
    }
}

/// An operand whose residual is yet to be made.
enum Waiting<'e> {
    Deferred(OperandRef<'e>),
    Stored(SlotId),
    Place(super::call::Reservation),
}

pub struct Operands {
    pub tokens: Vec<TokenStream>,
    /// The token that must learn the type of the whole expression.
    pub result: Option<Ident>,
    /// Whether the whole expression must stay a temporary scope, wherever it is put.
    pub is_terminal: bool,
    /// The user's parentheses around the whole expression.
    pub around: Option<Span>,
}

/// Lowers what follows the operands.
type Later<'a, Lowerer> = &'a mut dyn FnMut(&mut Lowerer, Temps);

impl Lowerer<'_> {
    /// Whether a temporary may be made while an earlier operand waits with something to drop.
    pub fn interleave(&self, mut is_waiting: bool, operands: &[OperandRef<'_>]) -> bool {
        operands.iter().any(|operand| match operand {
            OperandRef::Value(value) if !self.can_defer(value) => {
                std::mem::replace(&mut is_waiting, true) && value.makes_temporaries()
            }
            _ => false,
        })
    }

    pub fn operand(&mut self, operand: OperandRef<'_>, temps: Temps) -> TokenStream {
        match operand {
            OperandRef::Value(value) => self.value(value, temps),
            OperandRef::Inspected(place) => {
                let place = self.resolve(place, temps.inner(), Purpose::Shared);
                self.in_place(&place)
            }
        }
    }

    /// Whether an operand is the same, and has no effect, however late it is evaluated.
    fn can_defer(&self, value: &Expr) -> bool {
        let reads_constant = matches!(&value.kind, Kind::Read(place) if place.projections.is_empty()
            && place.variable().is_some_and(|id| self.body.variable_of(id).is_read_only()));
        value.is_inert() || reads_constant
    }

    /// Whether it is a closure that would borrow the same, were it made after the uses up to `end`. In
    /// its own place among the operands, it learns its signature.
    fn can_make_later(&self, value: &Expr, end: UseId) -> bool {
        let Kind::Closure(closure) = &value.without_parens().kind else { return false };
        let (body, later) = (self.body, &self.body.uses[value.next_use.0..end.0]);
        let stays = |&id: &UseId| {
            let is_read = |it: &Use| it.variable != body.use_(id).variable || it.only_reads();
            self.only_borrows_in_closure(id)
                && !(closure.is_move || body.pointer_signs.any())
                && (body.variable_of(id).is_read_only() || later.iter().all(is_read))
                && !self.may_hold_a_borrow_of(id, value.next_use.0..end.0)
        };
        closure.captures.iter().all(stays)
    }

    /// The uses after `id`, up to `end`, that may change some part of its variable.
    pub fn later_changes(&self, id: UseId, end: UseId) -> impl Iterator<Item = &Use> {
        let (variable, later) = (self.body.use_(id).variable, self.body.uses.get(id.0 + 1..end.0));
        let may_change = !self.body.variable(variable).is_read_only();
        later
            .into_iter()
            .flatten()
            .filter(move |it| may_change && it.variable == variable && !it.only_reads())
    }

    /// Whether the uses after `id`, up to `end`, could change its place.
    pub fn is_contested(&self, id: UseId, end: UseId) -> bool {
        let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
        // A macro may reach any field, and so may a `Deref`. For a receiver, a held call sees to that.
        let is_changed = self.later_changes(id, end).any(|other| {
            other.location.overlaps(&use_.location)
                || other.access == Access::Macro
                || use_.access == Access::Inspect && !use_.indexed
        });
        // A pointer or a union may change it under another name.
        let may_change_unseen = (variable.mutable
            || variable.class == Class::UniqueRef && !use_.is_whole())
            && !use_.indexed
            && self.body.pointer_signs.any();
        is_changed || may_change_unseen
    }

    pub fn operands(
        &mut self,
        operands: &[OperandRef<'_>],
        temps: Temps,
        coercion: Coercion<'_>,
    ) -> Operands {
        self.operands_before(operands, temps, coercion, None)
    }

    /// As `operands`. All of them wait while `later` lowers something that awaits.
    pub fn operands_before(
        &mut self,
        operands: &[OperandRef<'_>],
        temps: Temps,
        coercion: Coercion<'_>,
        later: Option<Later<'_, Self>>,
    ) -> Operands {
        let signature = if let Coercion::By(signature) = coercion { Some(signature) } else { None };
        let (is_terminal, mut temps) = (temps.is_terminal, temps.nested());
        let last_await = operands.iter().rposition(|operand| operand.awaits());
        // Operands on the stack would all drop before the temporaries in slots.
        let stores_all = is_terminal && last_await.is_some() || later.is_some();
        let (early, late) =
            operands.split_at(if stores_all { operands.len() } else { last_await.unwrap_or(0) });

        let last_use = operands.last().filter(|_| later.is_none()).map(|it| it.next_use());
        // In a terminal expression, each operand's scope takes the temporaries of the next.
        let scope = self.open_scope();
        let scopes: Vec<_> =
            early.iter().map(|_| if is_terminal { self.open_scope() } else { scope }).collect();
        let slots: Vec<_> = early
            .iter()
            .zip(&scopes)
            .map(|(it, scope)| self.operand_slot(*it, *scope, coercion, last_use))
            .collect();
        let is_open = |it: &OperandRef<'_>| matches!(it, OperandRef::Value(it) if needs_a_type(it));
        let signature =
            signature.filter(|_| slots.iter().any(Option::is_some) || operands.iter().any(is_open));
        let (ties, result) = signature.map(|it| self.foretell(it, &slots, operands)).unzip();

        let end = late.first().map_or(UseId(0), |it| it.next_use());
        let mut waiting = Vec::new();
        for ((&operand, &slot), scope) in early.iter().zip(&slots).zip(scopes) {
            waiting.push(match (operand, slot) {
                (OperandRef::Inspected(source), _) => {
                    let place = self.resolve(source, temps.inner().held(), Purpose::Delayed);
                    let reservation = match coercion {
                        Coercion::None | Coercion::Operator
                            if self.may_lose_its_owner(source, end) =>
                        {
                            self.reserve_compared(place, scope)
                        }
                        _ => self.reserve_inspected((place, source), end, scope),
                    };
                    self.note_reserved(source, &reservation);
                    self.refuse_unguarded_copy(source, &reservation, None);
                    Waiting::Place(reservation)
                }
                (OperandRef::Value(value), Some(slot)) => {
                    let value = self.value(value, temps.held());
                    self.emit_set(slot, value);
                    Waiting::Stored(slot)
                }
                (OperandRef::Value(_), None) => Waiting::Deferred(operand),
            });
            if is_terminal {
                temps = temps.within(scope);
            }
        }

        later.into_iter().for_each(|lower| lower(self, temps));
        let last = late.first().map(|&operand| self.operand(operand, temps));
        let mut tokens: Vec<_> = waiting.into_iter().map(|it| self.residual(it, temps)).collect();
        tokens.extend(last);
        tokens.extend(late.iter().skip(1).map(|&operand| self.operand(operand, temps)));
        match (coercion, operands, &mut tokens[..]) {
            (Coercion::ByContext, ..) => self.coerce_by_context(operands, early.len(), &mut tokens),
            (Coercion::Operator, [_, right], [_, tokens]) => {
                let source = match *right {
                    OperandRef::Value(it) => Some(it).filter(|_| late.is_empty()),
                    OperandRef::Inspected(it) => {
                        it.as_value().filter(|_| late.is_empty() || temps.slot_scope().is_some())
                    }
                };
                source
                    .into_iter()
                    .for_each(|it| *tokens = self.stored_right_side(it, std::mem::take(tokens)));
            }
            _ => {}
        }
        if !is_terminal {
            self.leave_scope(scope);
        }

        for ((tokens, operand), tie) in
            tokens.iter_mut().zip(operands).zip(ties.unwrap_or_default())
        {
            match (tie, operand) {
                (Some(tie), OperandRef::Value(value)) if is_closure(value) => {
                    *tokens = tie_closure(tokens, &tie, &quote!())
                }
                (Some(tie), _) => *tokens = self.alike(tokens, &tie),
                (None, _) => {}
            }
        }
        Operands { tokens, result, is_terminal, around: None }
    }

    fn operand_slot(
        &mut self,
        operand: OperandRef<'_>,
        scope: ScopeId,
        coercion: Coercion<'_>,
        end: Option<UseId>,
    ) -> Option<SlotId> {
        let OperandRef::Value(value) = operand else { return None };
        let needs_slot = !(self.can_defer(value)
            || end.is_some_and(|it| self.can_make_later(value, it)))
            || matches!(coercion, Coercion::By(_)) && self.must_coerce_early(value, end);
        needs_slot.then(|| self.add_operand_slot(scope, value))
    }

    fn residual(&mut self, waiting: Waiting<'_>, temps: Temps) -> TokenStream {
        match waiting {
            Waiting::Deferred(operand) => match (operand, self.support) {
                (OperandRef::Value(value), support) if value.as_path().is_some() => {
                    let path = self.value(value.without_parens(), temps);
                    match value.as_path().is_some_and(|it| it.path.is_ident("None")) {
                        true => {
                            let none = respanned(quote!(#support::none(#path)), value.start);
                            quote!(const { #none })
                        }
                        false => quote!(const { #support::timeless(#path) }),
                    }
                }
                _ => self.operand(operand, temps.held()),
            },
            Waiting::Stored(slot) => {
                let slot = self.act(slot, Action::Take);
                quote!(#slot.take())
            }
            Waiting::Place(reservation) => self.redeem(&reservation),
        }
    }

    /// Emits a call that never runs, so that stored operands are coerced as its parameters demand.
    /// Gives the tokens that stand for the other operands, and for the result.
    fn foretell(
        &mut self,
        signature: Signature<'_>,
        slots: &[Option<SlotId>],
        sources: &[OperandRef<'_>],
    ) -> (Vec<Option<Ident>>, Ident) {
        let (mut ties, mut operands) = (Vec::new(), Vec::new());
        for (position, source) in sources.iter().enumerate() {
            let slot = slots.get(position).copied().flatten().map(|slot| self.name(slot));
            let tie = slot.is_none().then(|| self.shared_tie());
            operands.push(if slot.is_some() { quote!(#slot.take()) } else { quote!(#tie.any()) });
            if let OperandRef::Value(value) = source {
                self.expect(value, || {
                    Expected::Token(slot.map_or(quote!(#tie), |it| quote!(#it.ty())))
                });
            }
            ties.push(tie);
        }
        let (result, call) = (self.shared_tie(), signature(&operands));
        self.emit(quote!(if false { loop {} let _ = #result.tie(#call); }));
        (ties, result)
    }

    pub fn shared_tie(&mut self) -> Ident {
        let (tie, support) = (self.names.numbered("type"), self.support);
        self.out.shared.push(quote!(let #tie = #support::Ty::new();));
        tie
    }

    pub fn alike(&self, value: &TokenStream, tie: &Ident) -> TokenStream {
        let support = self.support;
        quote!(#support::alike(#value, || { loop {} #tie }))
    }

    /// Finishes the expression that `operands` belong to.
    pub fn typed(&self, operands: &Operands, whole: TokenStream) -> TokenStream {
        // A call is located at its parentheses, so nothing of ours may come between.
        let is_wrapped = operands.is_terminal || operands.result.is_some();
        let whole = within(operands.around.filter(|_| is_wrapped), whole);
        // Our braces are those of edition 2024, whose tail is a temporary scope.
        let whole = if operands.is_terminal { quote!({ #whole }) } else { whole };
        match &operands.result {
            Some(result) => self.as_foretold(&whole, result),
            None => whole,
        }
    }

    /// The token comes first, so that a coercion which the context asks for applies to the result.
    pub fn as_foretold(&self, call: &TokenStream, result: &Ident) -> TokenStream {
        let support = self.support;
        quote!(#support::like(|| { loop {} #result }).tie(#call))
    }

    /// Whether a place can be evaluated after the awaits that follow it, up to the use `end`.
    pub fn can_wait(&self, place: &Resolved, end: UseId) -> bool {
        !place.is_indexed()
            && !matches!(place.base, Base::Variable(_, id) if self.is_contested(id, end))
    }
}
