//! Lowers method calls, whose receiver may be moved or borrowed.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::held_call::{Doubts, Reach};
use super::operand::{Coercion, OperandRef, Operands};
use super::place::{Base, Purpose, Resolved, Step, without_destructors};
use crate::front::spelling::changes_its_receiver;
use crate::front::tokens::{idents, located, located_within, parens, postfix, respanned, within};
use crate::hir::{Access, Call, Kind, Place, Projection, Root, UseId};
use crate::mir::build::moves::parts::Replay;
use crate::mir::build::question::{Ties, stand_in};
use crate::mir::build::{Lowerer, Operand, Retention, Role, ScopeId, Sizing, Temps};
use crate::mir::{Action, SlotId};

/// A place that is used after an await, though natively it is evaluated before.
pub enum Reservation {
    /// Evaluating it late changes nothing.
    Late(Resolved),
    /// The slot holds the value or a pointer to it, by the mode. The second slot is a temporary that
    /// may be promoted natively.
    ByMode(SlotId, Option<SlotId>),
    /// The slot holds a pointer to be used in this mode. The second is as above.
    Pointer(SlotId, TokenStream, Option<SlotId>),
    /// The slot holds a shared reference.
    Reference(SlotId),
}

fn invoke(call: &Call, receiver: TokenStream, arguments: &[TokenStream]) -> TokenStream {
    let (method, arguments) = (&call.method, parens(call.parens, quote!(#(#arguments),*)));
    // Without parentheses, `x.0(..)` would be a method call.
    let receiver = if method.is_empty() {
        parens(Span::call_site(), located_within(receiver, call.receiver.start))
    } else {
        postfix(receiver)
    };
    let receiver = located(receiver, call.receiver.start);
    quote!(#receiver #method #arguments)
}

fn has_an_untyped_closure(call: &Call) -> bool {
    let mut arguments = call.arguments.iter().map(|it| &it.without_parens().kind);
    arguments.any(|it| matches!(it, Kind::Closure(closure) if closure.needs_a_signature()))
}

impl Lowerer<'_> {
    pub fn call(&mut self, call: &Call, around: Option<Span>, temps: Temps) -> TokenStream {
        let awaits = call.arguments.iter().any(|argument| argument.awaits);
        let end = call.arguments.last().filter(|_| awaits).map(|it| it.next_use);
        let (is_terminal, mut temps) = (temps.is_terminal, temps.inner());
        let receiver_temps = temps.held_if(end.is_some());
        let (mut place, scope, question, reserved) = self.begin_receiver(call, receiver_temps, end);
        let (mut ties, mut held) = (Ties::default(), None);
        let invocation =
            |receiver, arguments: &[TokenStream]| within(around, invoke(call, receiver, arguments));

        let arguments: Vec<_> = call.arguments.iter().map(OperandRef::Value).collect();
        let may_wait = question.is_some() || matches!(place.base, Base::Native(_));
        if is_terminal && self.interleave(may_wait, &arguments) {
            temps = temps.within(scope).terminal();
        }
        let reservation = reserved.or_else(|| match &question {
            Some(question) => Some(self.reserve(&mut place, quote!(#question), end?, scope)),
            None => Some(self.reserve_late(place.clone(), end?)),
        });
        let (receiver, arguments, repeated) = if let Some(reservation) = reservation {
            self.note_reserved(&call.receiver, &reservation);
            self.refuse_unguarded_copy(&call.receiver, &reservation, question.as_ref());
            let (reserved, arity) =
                ((&reservation, &call.receiver, Reach::Beyond), arguments.len());
            // Through a `Deref` on the way, an argument may change the receiver by another name.
            let aliases = match (&place.base, end) {
                (&Base::Variable(_, id), Some(end))
                    if !place.is_indexed() && self.later_changes(id, end).next().is_some() =>
                {
                    self.waypoints(&place, Reach::Place)
                }
                _ => Vec::new(),
            };
            let begun = end.and_then(|end| {
                let verdict = self.receiver_verdict((&call.receiver, &place), &reservation, end);
                let doubts =
                    Doubts { aliases, verdict, must_be_direct: has_an_untyped_closure(call) };
                self.begin_call(reserved, (question.as_ref(), doubts), (&invocation, arity), scope)
            });
            let receiver = self.unredeemed(&reservation);
            let arguments = self.operands(
                &arguments,
                temps,
                Coercion::By(&|x| invoke(call, receiver.clone(), x)),
            );
            let receiver = self.redeem(&reservation);
            held = begun.map(|it| {
                self.finish_call(
                    &it,
                    (&reservation, receiver.clone()),
                    &invocation,
                    &arguments.tokens,
                )
            });
            (receiver, arguments, self.repeat_reserved(&place, &mut ties))
        } else {
            let repeated = (question.is_some() && self.is_probe()).then(|| place.repeat(&mut ties));
            let receiver = self.receiver(&place, question.as_ref());
            (
                receiver,
                self.operands(&arguments, temps, Coercion::None),
                repeated.unwrap_or_default(),
            )
        };
        if !temps.is_terminal {
            self.leave_scope(scope);
        }
        let arguments = Operands { around, ..arguments };

        let (Some(question), Some(slot), true) = (question, place.slot(), self.is_probe()) else {
            let whole = held.unwrap_or_else(|| invoke(call, receiver, &arguments.tokens));
            return self.typed(&arguments, whole);
        };
        let copy = self.copy_for_sizing(&receiver, &question);
        let sizing = self.typed(&arguments, invoke(call, copy, &arguments.tokens));
        let tied = call
            .arguments
            .iter()
            .zip(&arguments.tokens)
            .map(|(it, tokens)| ties.argument(it, tokens));
        let (real, stand_ins): (Vec<_>, Vec<_>) = tied.map(|it| (it.real, it.stand_in)).unzip();
        let (result, real, repeated) =
            (ties.token(), invoke(call, receiver, &real), invoke(call, repeated, &stand_ins));
        let real = self.typed(&arguments, real);
        let asking = self.ask(&question, slot, &quote!(#result.tie(#repeated)));
        self.in_versions(sizing, self.asked(&ties, &quote!(#result.tie(#real)), &asking))
    }

    /// Finds the receiver, and opens the scope of the operands. Gives the mode of its use if that is
    /// in doubt. A held macro is reserved at once. `end` follows the arguments, if one awaits.
    fn begin_receiver(
        &mut self,
        call: &Call,
        temps: Temps,
        end: Option<UseId>,
    ) -> (Resolved, ScopeId, Option<Ident>, Option<Reservation>) {
        let receiver = &call.receiver;
        let is_held =
            receiver.root_macro().is_some_and(|it| self.must_hold(it, temps) || receiver.awaits);
        if let (Root::Value(root), true) = (&receiver.root, is_held && !receiver.is_indexed()) {
            if end.is_some() || root.is_barrier {
                let scope = self.open_scope();
                let (place, reservation, mode) = self.reserve_macro(call, (temps, scope));
                return (place, scope, Some(mode), Some(reservation));
            }
            self.require_barrier(root);
        }
        if temps.slot_scope().is_some() {
            self.check_items(without_destructors(receiver.lower_case_root()));
        }
        let may_change = idents(call.method.clone()).take(1).any(|it| changes_its_receiver(&it));
        let purpose = match end {
            _ if may_change => Purpose::Either,
            Some(_) => Purpose::Delayed,
            None => Purpose::Shared,
        };
        let place = self.resolve(receiver, temps, purpose);
        let scope = self.open_scope();
        let must_reserve = end.is_some_and(|end| !self.can_wait(&place, end));
        let question = match place.base.clone() {
            Base::Captured { question, .. } => question,
            Base::Native(_) => None,
            Base::Variable(slot, _) | Base::Temporary(slot, _) => {
                (self.is_doubtful(&place) || must_reserve).then(|| self.new_question(slot))
            }
        };
        (place, scope, question, None)
    }

    /// The receiver of a call that follows at once.
    fn receiver(&mut self, place: &Resolved, question: Option<&Ident>) -> TokenStream {
        let (Some(question), Base::Variable(slot, _) | Base::Temporary(slot, _)) =
            (question, &place.base)
        else {
            return self.certain_receiver(place);
        };
        let (slot, mode) = (*slot, quote!(#question));
        let access = match &place.base {
            Base::Temporary(_, Some(value)) if place.steps.is_empty() => {
                self.slot(slot).sizing = Sizing::Remains(mode);
                let name = self.name(slot);
                match self.may_be_promoted(slot) {
                    true => quote!(#name.confine(#name.reserve(#question, #value))),
                    false => quote!(#name.hold(#question, #value)),
                }
            }
            _ if place.steps.is_empty() => {
                let name = self.maybe_take(slot, &mode);
                quote!(#name.by(#question))
            }
            _ if self.may_be_promoted(slot) => {
                let (name, pointer) = (self.name(slot), self.locate(place, &mode));
                quote!(#name.confine(#question.reserve(#pointer)))
            }
            _ => {
                let (paths, handle) = (place.paths(&mode), self.handle(place));
                let part = self.add_part(place, mode, Replay::Move);
                quote!(#handle.part_by(#part, #question, #paths))
            }
        };
        if self.is_probe() { self.unrecorded(place) } else { quote!(#access.0) }
    }

    fn certain_receiver(&mut self, place: &Resolved) -> TokenStream {
        match place.base {
            Base::Variable(slot, id)
                if place.steps.is_empty()
                    && self.body.variable_of(id).is_constant_ref()
                    && !self.body.variable_of(id).borrowed =>
            {
                let name = self.act(slot, Action::Use);
                quote!(#name.get())
            }
            _ => self.in_place(place),
        }
    }

    /// A pointer to the place, for a use in this mode. It notes the move, if that is one.
    fn locate(&mut self, place: &Resolved, mode: &TokenStream) -> TokenStream {
        let (slot, handle) = (place.slot().expect("the root has a slot"), self.handle(place));
        let paths = place.paths(mode);
        match (self.could_move(place), place.steps.is_empty()) {
            (could_move, true) => {
                match could_move {
                    true => self.maybe_take(slot, mode),
                    false => self.act(slot, Action::Use),
                };
                quote!(#handle.used(#mode))
            }
            (true, false) => {
                let part = self.add_part(place, mode.clone(), Replay::Move);
                quote!(#mode.locate(#handle.uses(#part, #mode).place(), #paths))
            }
            (false, false) => {
                self.act(slot, Action::Use);
                quote!(#mode.locate(#handle.place(), #paths))
            }
        }
    }

    pub fn note_reserved(&mut self, source: &Place, reservation: &Reservation) {
        match *reservation {
            Reservation::Late(_) => {}
            Reservation::ByMode(slot, _)
            | Reservation::Pointer(slot, ..)
            | Reservation::Reference(slot) => {
                self.slot(slot).operand = Some(Operand::Place(source.mark));
            }
        }
    }

    /// For a place that is not in doubt, and that no later operand changes.
    fn reserve_late(&mut self, mut place: Resolved, end: UseId) -> Reservation {
        self.settle(&mut place);
        if !self.can_wait(&place, end) {
            let message = "#[unsugar] cannot keep an element of a constant or a static across an \
                           await; await first, in a `let`";
            let brackets = place.steps.iter().find_map(|step| match step {
                Step::Index(spans, _) => Some(spans.brackets),
                _ => None,
            });
            self.refuse(brackets.expect("only an index makes it wait"), message);
        }
        Reservation::Late(place)
    }

    /// Unsafe code may change a `static mut`, or what a raw pointer leads to, during the await.
    /// Natively a `Copy` value may have been read before that, so rustc confirms that it is none.
    pub fn refuse_unguarded_copy(
        &mut self,
        source: &Place,
        reservation: &Reservation,
        mode: Option<&Ident>,
    ) {
        let mut derefs = source.projections.iter().filter(|it| matches!(it, Projection::Deref(_)));
        let name = match &source.root {
            Root::Variable(id) => {
                let built_in = usize::from(
                    self.body.variable_of(*id).class.is_reference()
                        && matches!(source.projections.first(), Some(Projection::Deref(_))),
                );
                derefs.nth(built_in).map(|_| self.body.use_(*id).ident.clone())
            }
            Root::Value(root) => match (root.as_macro(), root.as_path()) {
                (Some(call), _) => Some(call.name.clone()),
                (_, path) => path.and_then(|it| Some(it.path.segments.last()?.ident.clone())),
            },
        };
        if let Some(name) =
            name.filter(|it| self.body.pointer_signs.is_in_unsafe(it) && !self.is_probe())
        {
            let (support, place) = (self.support, self.unredeemed(reservation));
            let mode =
                respanned(mode.map_or(quote!(#support::SHARED), |it| quote!(#it)), name.span());
            self.emit(quote!(if false { loop {} #support::receiver(&&*&raw const #place).__allows(#mode) }));
        }
    }

    /// Reserves a place that is only borrowed, as by `==`.
    pub fn reserve_inspected(
        &mut self,
        (mut place, source): (Resolved, &Place),
        end: UseId,
        scope: ScopeId,
    ) -> Reservation {
        self.settle(&mut place);
        let (can_wait, support) = (self.can_wait(&place, end), self.support);
        match place.slot() {
            None if !can_wait => self.reserve_late(place, end),
            _ if can_wait && !self.must_be_early(&place, Reach::Place, source) => {
                Reservation::Late(place)
            }
            Some(_) => self.reserve(&mut place, quote!(#support::SHARED), end, scope),
            None => {
                let (slot, place) = (self.add_slot(scope, Role::Operand), self.in_place(&place));
                self.emit_set(slot, quote!(&#place));
                Reservation::Reference(slot)
            }
        }
    }

    /// Passes each index through a slot. The probe fills that first, for it repeats the place.
    fn evaluate_indices(&mut self, place: &mut Resolved, scope: ScopeId) -> Vec<SlotId> {
        let mut slots = Vec::new();
        for step in &mut place.steps {
            if let Step::Index(_, index) = step {
                let slot = self.add_slot(scope, Role::Operand);
                let name = self.act(slot, Action::Set);
                *index = if self.is_probe() {
                    self.emit(quote!(#name.set(#index);));
                    quote!(#name.take())
                } else {
                    quote!(#name.set(#index).take())
                };
                slots.push(slot);
            }
        }
        slots
    }

    fn reserve(
        &mut self,
        place: &mut Resolved,
        mut mode: TokenStream,
        end: UseId,
        scope: ScopeId,
    ) -> Reservation {
        let root = place.slot().expect("the root has a slot");
        let contested = match place.base {
            Base::Variable(_, id) if self.is_contested(id, end) => Some(id),
            _ => None,
        };
        if !place.steps.is_empty() {
            self.settle(place);
        }
        let (indices, plain) = (self.evaluate_indices(place, scope), self.unrecorded(place));
        let is_reference = self.begins_at_a_reference(place);
        if !is_reference || matches!(place.steps.first(), None | Some(Step::Index(..))) {
            self.slot(root).retention = self.slot(root).retention.max(Retention::Scope);
        }
        let operand = self.add_slot(scope, Role::Operand);
        let name = self.name(operand);

        if place.is_indexed() {
            self.act(root, Action::Use);
            let name_of_root = self.name(root);
            let element = place.from(quote!(*#name_of_root.place()));
            let pointer = quote! {
                if #mode.changes() { #mode.only_if_unique(); &raw mut *&mut #element } else { (&raw const *&#element).cast_mut() }
            };
            for index in indices {
                self.act(index, Action::Take);
            }
            self.act(operand, Action::Set);
            self.emit(if self.is_probe() {
                quote!(#name.set(&raw mut #plain);)
            } else {
                quote!(#name.set(#pointer);)
            });
            return Reservation::Pointer(operand, mode, self.may_be_promoted(root).then_some(root));
        }

        let mut asking = None;
        if let Some(id) = contested {
            // A `Copy` receiver may be passed by value, and then it is read before the arguments.
            let (by_value, held, support) = (self.new_question(root), stand_in(), self.support);
            asking = Some(self.ask(&by_value, operand, &quote!({ #held })));
            mode = quote!(#mode.or_copy(#by_value));
            let use_ = self.body.use_(id);
            if !self.is_probe() && use_.access == Access::Receiver {
                let checked = respanned(mode.clone(), use_.ident.span());
                self.emit(quote!(if false { #support::receiver(&#plain).__allows(#checked) }));
            }
        }
        let reserved = match &place.base {
            Base::Temporary(_, Some(value)) => {
                self.slot(root).sizing = Sizing::Remains(mode.clone());
                let root = self.name(root);
                quote!(#root.reserve(#mode, #value))
            }
            _ => {
                let pointer = self.locate(place, &mode);
                quote!(#mode.reserve(#pointer))
            }
        };
        self.slot(operand).sizing = Sizing::Reserved(mode);
        self.act(operand, Action::Set);
        self.emit(if self.is_probe() {
            quote!(#name.set(#plain); #asking;)
        } else {
            quote!(#name.set(#reserved);)
        });
        Reservation::ByMode(operand, self.may_be_promoted(root).then_some(root))
    }

    /// The reserved place for a question's repetition. Its indices are in slots by now.
    fn repeat_reserved(&self, place: &Resolved, ties: &mut Ties) -> TokenStream {
        let mut place = place.clone();
        for step in &mut place.steps {
            if let Step::Index(_, index) = step {
                *index = ties.of(index);
            }
        }
        super::place::project(stand_in(), &place.steps)
    }

    /// As `redeem`, for code that never runs.
    pub fn unredeemed(&self, reservation: &Reservation) -> TokenStream {
        match reservation {
            Reservation::Late(place) => self.unrecorded(place),
            Reservation::ByMode(slot, _) if self.is_probe() => {
                let slot = self.name(*slot);
                quote!(*#slot.place())
            }
            Reservation::ByMode(slot, _)
            | Reservation::Pointer(slot, ..)
            | Reservation::Reference(slot) => {
                let slot = self.name(*slot);
                self.redeemed(reservation, &quote!(#slot.take()))
            }
        }
    }

    /// The reserved place, given the value of its slot.
    pub fn redeemed(&self, reservation: &Reservation, value: &TokenStream) -> TokenStream {
        match reservation {
            Reservation::ByMode(_, Some(promoted)) => {
                let root = self.name(*promoted);
                quote!(#root.confine(#value).0)
            }
            Reservation::ByMode(_, None) => quote!(#value.redeem().0),
            Reservation::Pointer(_, mode, Some(promoted)) if !self.is_probe() => {
                let root = self.name(*promoted);
                quote!(#root.confine_at(#mode, #value).0)
            }
            Reservation::Pointer(_, mode, None) if !self.is_probe() => {
                quote!(#mode.access(#value).0)
            }
            _ => quote!(*#value),
        }
    }

    pub fn redeem(&mut self, reservation: &Reservation) -> TokenStream {
        match reservation {
            Reservation::Late(place) => return self.certain_receiver(place),
            Reservation::ByMode(slot, _)
            | Reservation::Pointer(slot, ..)
            | Reservation::Reference(slot) => self.act(*slot, Action::Take),
        };
        self.unredeemed(reservation)
    }
}
