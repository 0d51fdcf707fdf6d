//! Evaluates a macro in a native block, which keeps its temporaries across an await.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::hidden_jumps::Catch;
use super::loan::{Loan, Terms};
use super::region::Extent;
use crate::front::edition::Edition;
use crate::front::spelling::takes_its_receiver;
use crate::front::tokens::{braces, idents, local, outer_label, respanned};
use crate::hir::{Call, Class, Expr, Place, Root, UseId};
use crate::mir::build::macro_moves::using_up::{Likeness, Offer};
use crate::mir::build::operands::call::Reservation;
use crate::mir::build::operands::place::{Base, Resolved, Step};
use crate::mir::build::question::Version;
use crate::mir::build::{Copy, Lowerer, Role, ScopeId, Sizing, Temps};
use crate::mir::{Action, SlotId};

/// Where in its block the held expression stands, which decides what becomes of its temporaries.
#[derive(Clone)]
pub enum Holding {
    Operand,
    /// As the value of a `let` in this scope.
    Extended(ScopeId),
    /// After statements that take variables into the block, and before others.
    Keeping {
        before: TokenStream,
        after: TokenStream,
        slots: Vec<Ident>,
    },
    /// As the value of a `let` with a pattern, and what the block gives if that matches or does not.
    Destructured {
        /// Set if the pattern extends the value's temporaries.
        scope: Option<ScopeId>,
        pattern: TokenStream,
        ty: Option<TokenStream>,
        matched: TokenStream,
        otherwise: Option<TokenStream>,
    },
}

/// The projections of a place that begins with a macro, and has no index.
pub fn path_after_macro(place: &Place) -> Resolved {
    let step = |it| Step::without_operand(it).expect("what is indexed is borrowed");
    let steps = place.projections.iter().map(step);
    Resolved { steps: steps.collect(), ..Resolved::at(Base::Native(quote!()), place.start) }
}

/// Statements that take the variables which a macro uses up, and others for when it has its value.
#[derive(Clone, Default)]
pub struct Taking {
    /// For the variables that outlive its temporaries.
    outer: (TokenStream, TokenStream),
    /// For those of a block whose tail it is in, before 2024.
    inner: (TokenStream, TokenStream),
}

/// The slots around a held expression, in the order of their drops.
pub struct Around {
    pub all: Vec<SlotId>,
    /// Those that drop before its temporaries.
    pub inside: Vec<SlotId>,
}

/// A held expression that has been lowered.
#[derive(Clone)]
pub struct Held {
    pub holding: Holding,
    /// An expression for the `&mut None` in which the block is to lie.
    pub room: TokenStream,
    /// The slots that drop before its temporaries, if it returns or panics.
    pub operands: Vec<Ident>,
    pub loans: Vec<Loan>,
    pub code: TokenStream,
    pub taking: Taking,
    /// Statements that never run.
    pub check: TokenStream,
    /// Whether it may hide a jump that can be made in native order, for it spends no variable.
    pub may_jump: bool,
    pub catch: Option<Catch>,
    pub offer: Option<Offer>,
}

impl Lowerer<'_> {
    /// Evaluates an expression in a native block, which keeps its temporaries as long as `temps`.
    pub fn hold(
        &mut self,
        expr: &Expr,
        temps: Temps,
        holding: Holding,
        lower: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        // A `Deref` that coerces the value is located at this name.
        let (held, value) =
            (self.held(expr, temps, holding, lower), self.body.guest("value", expr.start));
        if held.may_jump {
            self.note_unlabelled_jumps();
        }
        let code = self.run_with_offer(held);
        if !expr.is_barrier {
            return quote!((match #code { mut #value => #value }));
        }
        // As after an await, the operands before it leave their slots only now.
        self.emit(quote!(let mut #value = #code;));
        self.order.resumed_at = expr.next_use;
        quote!(({ #value }))
    }

    /// As `run_held`, and then makes the jump that the macro hides.
    pub fn run_catching(
        &mut self,
        mut held: Held,
        room: &TokenStream,
        guard: &TokenStream,
    ) -> TokenStream {
        // The view says for the whole arm where a jump leads.
        let is_caught = held.may_jump && !matches!(self.copy, Copy::View(_));
        let mut run = |this: &mut Self, catch| {
            held.catch = catch;
            this.run_held(&held, room, &held.code, guard)
        };
        match is_caught {
            true => self.with_jumps_caught(|this, catch| run(this, Some(catch))),
            false => run(self, None),
        }
    }

    /// Reserves a receiver that begins with a macro, and may be a place or a value. The block takes
    /// it as the call does. Gives what stands for it, and the mode of the call.
    pub fn reserve_macro(
        &mut self,
        Call { receiver, method, .. }: &Call,
        (temps, scope): (Temps, ScopeId),
    ) -> (Resolved, Reservation, Ident) {
        let (Root::Value(expr), Some(call)) = (&receiver.root, receiver.root_macro()) else {
            unreachable!("the receiver begins with a macro");
        };
        let path = path_after_macro(receiver);
        let held = self.held(expr, temps.held(), Holding::Operand, |this| {
            this.macros.regions.last_mut().expect("`held` has opened one").has_macro_as_place =
                true;
            let place = path.from(this.lent_by_region(call));
            quote!(&#place)
        });
        let operand = self.add_slot(scope, Role::Operand);
        let (mode, name) = (self.new_question(operand), self.act(operand, Action::Set));
        self.slot(operand).sizing = Sizing::Reserved(quote!(#mode));
        // Even in a form that is never checked, a move would make each closure around it take `self`.
        let is_self = |&id: &UseId| {
            self.body.use_(id).ident == "self"
                && self.body.variable_of(id).class != Class::SharedRef
        };
        let is_copied = call.mentions.iter().any(is_self)
            && !idents(method.clone()).take(1).any(|it| takes_its_receiver(&it));
        let reserved = self.by_mode(&held, &mode, is_copied.then(|| call.name.span()));
        self.emit(quote!(#name.set(#reserved);));
        self.order.resumed_at = expr.next_use;
        let place = Resolved::at(Base::Temporary(operand, None), receiver.start);
        (place, Reservation::ByMode(operand, None), mode)
    }

    /// The held code is a shared borrow. Only the block that `mode` calls for is borrow-checked, and
    /// none is larger than that of a shared borrow. If `copied_at`, rustc confirms there that a copy is as good as a move.
    fn by_mode(&self, held: &Held, mode: &Ident, copied_at: Option<Span>) -> TokenStream {
        let (support, room) = (self.support, &held.room);
        if self.is_probe() {
            let shared = self.run_held(held, room, &held.code, &quote!(let _captured = &#mode;));
            return quote!(#support::read(#shared));
        }
        let place: TokenStream = held.code.clone().into_iter().skip(1).collect();
        let (rooms, value) = (local("rooms"), local("value"));
        let by_value = copied_at.map_or(place.clone(), |_| quote!(#support::read(&#place)));
        let [mut moved, unique, shared] = [
            (quote!(&mut *#rooms.0), by_value, quote!(#mode.only_if_moved();)),
            (quote!(&mut *#rooms.1), quote!(&mut #place), quote!(#mode.only_if_unique();)),
            (
                quote!(&mut *#rooms.2),
                quote!(&#place),
                quote!(#mode.unless_moved(); #mode.unless_unique();),
            ),
        ]
        .map(|(room, code, guard)| {
            let value = self.run_held(held, &room, &code, &guard);
            quote!(#guard #value)
        });
        if let Some(span) = copied_at {
            let ty = quote!(#support::Ty::of(&#value));
            let check = respanned(quote!(#support::copies_as_it_moves!(#mode, #ty);), span);
            moved = quote!(let #value = { #moved }; #check #value);
        }
        quote!(match #mode.rooms(#room) {
            #rooms if #mode.moves() => #mode.reserve_value({ #moved }),
            #rooms if #mode.changes() => #mode.reserve(::core::ptr::from_mut({ #unique })),
            #rooms => #mode.reserve(::core::ptr::from_ref({ #shared }).cast_mut()),
        })
    }

    fn held(
        &mut self,
        expr: &Expr,
        temps: Temps,
        holding: Holding,
        lower: impl FnOnce(&mut Self) -> TokenStream,
    ) -> Held {
        let scope = match holding {
            Holding::Operand => temps.inner().held_if(expr.is_barrier).slot_scope(),
            Holding::Extended(scope) => Some(scope),
            Holding::Destructured { scope, .. } => scope,
            Holding::Keeping { .. } => unreachable!("that has the turn of a variable"),
        };
        let (operands, none) =
            (self.due_before_temporaries(expr, temps), quote!(::core::option::Option::None));
        let earlier_slots = self.slots_from(ScopeId::OUTERMOST);
        let room = match scope {
            None => quote!(&mut #none),
            Some(scope) => {
                let slot = self.add_held_slot(scope, Role::Temporary);
                let slot = self.act(slot, Action::Set);
                quote!(#slot.lend_mut(#none))
            }
        };
        // Later values must drop before a variable that is taken, which only slots can be made to do.
        let can_take = self.macros.holding == 0
            && self.macros.regions.last().map_or(self.native_values, |it| it.outer_values) == 0
            && !self.body.may_open_array();
        let around = Around { all: earlier_slots, inside: self.slots_inside(temps.usual.scope) };
        let can_take_inside =
            matches!(holding, Holding::Operand) && self.body.block.edition == Edition::Before2024;
        // A copy cannot infer what only the context tells, and cannot have the type of a closure.
        let is_tied = expr.as_macro().is_some_and(|call| self.wants_a_block(expr, call, temps));
        let (earlier_macros, earlier_calls) = (self.macros.jumping, self.macros.anchored_calls);
        self.macros.holding += 1;
        let (code, region) = self.region(Some(expr), Extent::Enclosable, lower);
        self.macros.holding -= 1;
        let can_take = |it: &Loan| {
            can_take
                && self.is_named_once(it, expr)
                && it.slot.is_some_and(|it| can_take_inside || !around.inside.contains(&it))
        };
        let (spent, mut loans): (Vec<_>, Vec<_>) =
            region.loans.into_iter().partition(|it| it.is_spent() && can_take(it));
        // A hidden jump drops it.
        let ends_with_the_round = |it: SlotId| self.is_new_each_round(&self.out.slots[it.0]);
        let can_be_offered = |it: &&Loan| {
            it.is_offered() && can_take(it) && it.slot.is_some_and(ends_with_the_round)
        };
        let is_a_value = matches!(holding, Holding::Operand) && !region.has_macro_as_place;
        let offered = loans.iter().rfind(can_be_offered).cloned();
        let offered = offered.filter(|_| is_a_value && !self.wants_written_types());
        if region.can_change {
            self.let_change(&mut loans);
        }
        // What a future yields may be inferred only from what follows its await.
        let (support, value) = (self.support, local("value"));
        let may_extend = temps.extended.is_some() || self.doubtful_calls > 0;
        let is_awaited = self.awaited == Some(expr.id) && !may_extend;
        let written = match &holding {
            Holding::Destructured { ty: Some(ty), .. } => quote!(::<#ty>),
            _ => TokenStream::new(),
        };
        let using = |copy| match is_awaited {
            true => quote!(#support::yields_alike(&#value, #copy)),
            false if is_tied => {
                quote!(::core::mem::forget(#support::alike(#copy, || { loop {} #support::Ty::of(&#value) })))
            }
            false => quote!(::core::mem::forget #written(#copy)),
        };
        let taking = self.taking(&around, &spent);
        let proof = self.prove_spent((&spent, &loans), &code, &using);
        spent.iter().filter_map(|it| it.slot).for_each(|slot| drop(self.act(slot, Action::Take)));

        // In a closure it can hide no await. If `let` would extend a temporary that it makes, the
        // borrow checker must object, for the block keeps that only to the end of the statement.
        let may_jump = self.macros.jumping > earlier_macros
            && self.can_catch_a_jump()
            && self.split_loop_scope().is_some()
            && (scope.is_some()
                || self.macros.regions.iter().all(|it| it.extent == Extent::Closed))
            && (operands.is_empty() || matches!(holding, Holding::Operand))
            && spent.is_empty();
        let caught = outer_label("caught", code.clone());
        let with_jumps = |code| match may_jump {
            true => quote!((#caught: { loop { break #caught (#code) }; loop {} })),
            false => code,
        };
        let alone = self.lend(&loans, with_jumps(Version::Asking.of(code.clone())));
        let unchecked = (!may_extend).then(|| quote!(loop {}));
        let returns = self.closures.inside.is_none().then(|| self.returning_alike());
        let using_copy = |code: &TokenStream| match is_awaited && may_jump {
            true => quote!(match &#value {
                #support::Flow::Value(#value) => #support::yields_alike(#value, #code),
                _ => loop {},
            }),
            false => using(code.clone()),
        };
        let copy = using_copy(&alone);
        let unanchored = (self.macros.anchored_calls > earlier_calls)
            .then(|| self.confirm_unanchored(&alone, expr.start));
        let (names, places): (Vec<_>, Vec<_>) =
            spent.iter().map(|it| (self.lent_name(it).clone(), &it.place)).unzip();
        let check = self.check(quote! {
            if false {
                loop {}
                #(let mut #names = #support::read(&#places);)*
                let _ = || { #unchecked #returns #copy; loop {} };
            }
        });
        let offer = offered.map(|loan| {
            let sizing = with_jumps(Version::Sizing.of(code.clone()));
            // One copy is borrow-checked, and must not be held to the lifetimes of the real value.
            let using = |code: &TokenStream| {
                let copy = using_copy(code);
                quote!({ let #value = #support::like(|| { loop {} #support::Ty::of(&#value) }).any(); #copy })
            };
            let likeness = match (is_awaited, is_tied) {
                (true, _) => Likeness::Output,
                (false, true) => Likeness::Type,
                (false, false) => Likeness::None,
            };
            self.offer((&loan, likeness), (&spent, &loans, &around), (expr, &sizing, &using))
        });
        let (offer, offering) = offer.unzip();
        let offering = offering.map(|it| self.check(quote!(if false { loop {} #it })));
        let check = quote!(#check #unanchored #offering);
        let check = [self.in_versions(TokenStream::new(), check), proof].into_iter().collect();
        let code = Version::Sizing.of(code);
        Held { holding, room, operands, loans, code, taking, check, may_jump, catch: None, offer }
    }

    pub fn taking(&self, around: &Around, loans: &[Loan]) -> Taking {
        // The probe's block only gives a size, and must pass the borrow checker even if the macro borrows.
        let is_inside =
            |it: &Loan| !self.is_probe() && it.slot.is_some_and(|it| around.inside.contains(&it));
        let (inner, outer): (Vec<_>, Vec<_>) = loans.iter().cloned().partition(is_inside);
        Taking {
            outer: self.checking_out_of(&around.all, &outer),
            inner: self.checking_out_of(&around.inside, &inner),
        }
    }

    /// Runs `code` in a block that stays in `room`. `guard` begins each closure and block around it.
    pub fn run_held(
        &self,
        held: &Held,
        room: &TokenStream,
        code: &TokenStream,
        guard: &TokenStream,
    ) -> TokenStream {
        let (support, Held { operands, check, .. }) = (self.support, held);
        let [holder, outlet, value, step, it] =
            ["holder", "outlet", "value", "step", "it"].map(local);
        // A loan of `self` may outlast the poll, so it too is made in place, around the block.
        let is_around =
            |it: &Loan| it.terms == Terms::InPlace || self.body.use_(it.id).ident == "self";
        let (mut around, loans): (Vec<_>, Vec<_>) = held.loans.iter().cloned().partition(is_around);
        for loan in &mut around {
            (loan.terms, loan.guard) = (Terms::InPlace, Some(guard.clone()));
        }

        let (taking, taken) = &held.taking.outer;
        let code = &match &held.taking.inner {
            (before, _) if before.is_empty() => code.clone(),
            // In the user's edition, the temporaries of this block's tail outlive its variables.
            (before, after) => {
                braces(self.body.block.span, quote!(#before #support::then(#code, { #after })))
            }
        };
        let renewed = held.catch.as_ref().map(|_| quote!(.renewed()));
        // The assignment fails to compile if the value borrows a copy, which ends with the block.
        let copies = loans.iter().filter(|it| it.terms == Terms::Copied);
        let releases = copies.map(|it| self.lent_name(it));
        let releases: TokenStream =
            releases.map(|it| quote_spanned!(it.span()=> #it = (#support::any)();)).collect();
        let hand_out = |value: &TokenStream| {
            let value = match releases.is_empty() {
                true => value.clone(),
                false => quote!(#support::then(#value, if false { #releases })),
            };
            quote!(#outlet #renewed.give(#value, |#it| { loop {} #it }).await)
        };
        let flow =
            |code: &TokenStream| held.catch.as_ref().map_or(code.clone(), |it| it.value(code));
        let give = |value: &TokenStream| match taken.is_empty() {
            true => hand_out(&flow(value)),
            false => hand_out(&flow(&quote!(#support::then(#value, { #taken })))),
        };
        let given = match &held.holding {
            Holding::Operand => give(code),
            Holding::Extended(_) => {
                let given = give(&quote!(#value));
                quote!({ let #value = #code; #given })
            }
            Holding::Keeping { before, after, .. } => {
                let (code, given) = (flow(code), hand_out(&quote!(#value)));
                // As natively in an arm, the value leaks if the destructor of a temporary panics.
                quote!({ #before let #value = match () { () => #code }; #after #given })
            }
            Holding::Destructured { pattern, ty, matched, otherwise, .. } => {
                let ty = ty.iter();
                let (given, otherwise) = (give(matched), otherwise.iter().map(give));
                quote!({ let #pattern #(: #ty)* = (#code) #(else { return #otherwise })*; #given })
            }
        };
        let given = if taking.is_empty() { given } else { quote!({ #taking #given }) };
        let leave = |flow| [quote!(return), hand_out(&flow)].into_iter().collect();
        let given = match &held.catch {
            Some(catch) => {
                let caught = catch.around(&quote!(return #given), leave);
                quote!({ let #outlet = #outlet.reusable(); #caught })
            }
            None => given,
        };
        let given = if loans.is_empty() { given } else { self.lend(&loans, given) };
        let given = match &held.holding {
            // Unless the macro does move, this may not pass the borrow checker. So it is only sized,
            // with spare words for its drop flags and its loans.
            Holding::Keeping { slots, .. } if self.is_probe() => {
                let (kept, spare) = (local("kept"), 1 + loans.len());
                quote! {
                    if false { loop {} return #given }
                    let #kept = (#(#slots.ty().any(),)* [0_usize; #spare]);
                    (::core::future::pending().await, #kept).0
                }
            }
            _ => given,
        };
        let guarded = |code| if guard.is_empty() { code } else { quote!({ #guard #code }) };
        let block = guarded(quote!(async { #guard #given }));
        let run = quote! {
            #support::hold_macro(#holder, &|| { #(#operands.drop();)* }, |#outlet| #block, |#it| { loop {} #it })
        };
        let run = if around.is_empty() { run } else { self.lend(&around, guarded(run)) };
        quote!((match match #room { #holder => #run } {
            ::core::result::Result::Ok(#value) => { #check #value }
            ::core::result::Result::Err(#step) => return #step,
        }))
    }

    /// The slots that must drop before a held expression's temporaries, if it returns or panics.
    /// Nothing on the stack could be made to, so then the expression must be a barrier.
    fn due_before_temporaries(&mut self, expr: &Expr, temps: Temps) -> Vec<Ident> {
        if self.macros.regions.last().is_some_and(|it| self.native_values > it.outer_values) {
            self.require_barrier(expr);
        }
        if temps.usual.scope == ScopeId::OUTERMOST || self.closures.inside.is_some() {
            return Vec::new();
        }
        let slots = self.slots_inside(temps.usual.scope).into_iter();
        slots.filter(|it| !self.out.slots[it.0].plain).map(|it| self.name(it)).collect()
    }

    /// Whether a barrier that is only a guess could stand here. It gives the variables before it slots, and another
    /// macro can do less with those.
    pub fn can_afford_a_barrier(&self, expr: &Expr) -> bool {
        let mut others =
            self.body.changing_mentions.iter().filter(|it| !expr.uses().contains(&it.0));
        let would_be_stored = |&id: &UseId| {
            let use_ = self.body.use_(id);
            use_.variable < expr.first_variable && !self.is_stored(use_)
        };
        !(self.wants_written_types() || self.body.may_open_array() || self.macros.has_a_bare_one)
            && (expr.is_barrier || !others.any(would_be_stored))
            && self.closures.inside.is_none()
            && self.macros.holding == 0
    }

    pub fn require_barrier(&mut self, expr: &Expr) {
        if self.closures.inside.is_some() {
            let message = "#[unsugar] cannot keep the order of this macro's temporaries in a \
                           closure; bind its value with `let` first";
            return self.refuse(expr.start, message);
        }
        self.out.barriers.insert(expr.id);
    }
}
