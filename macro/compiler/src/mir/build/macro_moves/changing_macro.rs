//! Lets an unknown macro change or move a stored variable.
//!
//! rustc tells which it does, by the kind of a closure around it. The machine has a form for each
//! answer, and only one is borrow-checked.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::forms::{Forms, apart, twinned};
use super::macro_copies::Using;
use super::spending::Proof;
use crate::front::spelling::macros::answers;
use crate::front::tokens::{local, respanned, text};
use crate::hir::{Access, Expr, Location, MacroHint, Passing, UnknownMacro, Use, UseId};
use crate::mir::SlotId;
use crate::mir::build::macros::hidden_jumps::Catch;
use crate::mir::build::macros::loan::{Loan, Moving, Terms};
use crate::mir::build::macros::region::Region;
use crate::mir::build::question::tie_closure;
use crate::mir::build::{Copy, Home, Lowerer, ScopeId, Slot};

/// The loans whose variables can go to the stack, and the others.
pub fn by_mobility(loans: &[Loan]) -> (Vec<Loan>, Vec<Loan>) {
    loans.iter().cloned().partition(|it| it.moving != Moving::Never)
}

fn can_use_the_stack(loans: &[Loan]) -> bool {
    loans.iter().any(|it| it.moving != Moving::Never)
        && loans.iter().all(|it| it.moving != Moving::Never || it.terms != Terms::InPlace)
}

impl Lowerer<'_> {
    /// As `lend`, if some of the loans are doubtful. It is not used if one of the `keepers` modes moves.
    pub fn lend_as_needed(
        &mut self,
        (region, keepers): (&Region, &[Ident]),
        expr: &Expr,
        code: &TokenStream,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let loans = &region.loans;
        let caught = catch.map_or(code.clone(), |it| it.flow_of(code));
        // The borrow checker looks into a closure even where that is never made.
        let has_closure = matches!(self.copy, Copy::Machine(_))
            && loans.iter().any(|it| it.terms == Terms::InPlace);
        let read = match has_closure && !keepers.is_empty() {
            true => {
                let guard = quote!(#(#keepers.unless_moved();)*);
                let guarded = |it: &Loan| Loan { guard: Some(guard.clone()), ..it.clone() };
                self.lend(
                    &loans.iter().map(guarded).collect::<Vec<_>>(),
                    quote!({ #guard #caught }),
                )
            }
            false => self.lend(loans, caught.clone()),
        };
        if catch.is_some() && self.may_jump_with_a_native(expr) {
            self.require_barrier(expr);
        }
        let Some(first) = loans.iter().find(|it| it.is_doubtful).and_then(|it| it.slot) else {
            return read;
        };
        if self.may_move_beside_a_change(loans, expr) || self.may_move_below_others(region, expr) {
            self.require_barrier(expr);
        }
        let mode = self.new_question(first);
        self.out.overruled.extend(keepers.iter().map(|it| (mode.clone(), it.clone())));
        loans.iter().filter(|it| it.is_doubtful).for_each(|it| self.note_change(it, quote!(#mode)));
        let (keeping, is_result) = (self.keeping(loans), self.is_the_result(expr));
        let (support, made) = (self.support, local("made"));
        let has_own_types =
            region.binds_untyped && expr.as_macro().is_some_and(|it| it.has_a_closure);
        let using = |copy: &TokenStream| match has_own_types {
            true => twinned(&made, &apart(copy, catch, support), support),
            false => quote!(::core::mem::forget(#support::alike(#copy, || { loop {} #made }))),
        };
        let copy = (&self.unweighed(caught.clone()), &using as Using<'_>);
        let is_an_answer = expr.as_macro().is_some_and(|it| answers(&it.name));
        let may_be_spent = |it: &Loan| {
            keeping.as_ref().map_or(!is_result, |keeping| is_an_answer && keeping.returns(it))
        };
        let value = self.unweighed(catch.map_or(code.clone(), |it| it.value(code)));
        let (spent, mut weighings) =
            self.spent_variables((region, expr), (&mode, &may_be_spent), (&value, &using));
        let kept = keeping.map(|it| {
            self.keeping_the_rest(
                (region, it),
                (&mode, &spent),
                &self.unweighed(code.clone()),
                catch,
            )
        });
        weighings.extend(self.confirm_unguarded(loans, (&spent, &mode), expr, copy));
        if self.is_probe() {
            let mut asking = self.ask_kind((&mode, &|it| it.is_doubtful), loans, expr, copy);
            for (loan, own) in spent.iter().filter(|it| it.1 != mode) {
                asking.extend(self.ask_kind((own, &|it| it.id == loan.id), loans, expr, copy));
            }
            asking.extend(weighings);
            let kept = kept.iter();
            if has_own_types {
                let kept = kept.map(using);
                let typed = tie_closure(&read, &made, &quote!(#asking #(#kept;)*));
                return quote!(({ let #made = #support::Ty::new(); #typed }));
            }
            return quote!(({
                let #made = #support::Ty::new();
                if false { #made.any() } else { #asking #(if false { #kept } else)* { #read } }
            }));
        }

        if can_use_the_stack(loans) {
            let taken: Vec<_> = by_mobility(loans).0.iter().filter_map(|it| it.slot).collect();
            self.note_guards(&taken, &mode);
        }
        let hidden = quote!({ #mode.only_if_unique(); #caught });
        let guarded =
            |it: &Loan| Loan { guard: Some(quote!(#mode.only_if_unique();)), ..it.to_change() };
        let change = self.lend(&loans.iter().map(guarded).collect::<Vec<_>>(), hidden);
        let on_the_stack = || match is_result {
            true => self.returning_from_the_stack(loans, caught),
            false
                if spent.is_empty() && !(catch.is_some() && self.all_end_with_the_round(loans)) =>
            {
                self.putting_back(loans, caught)
            }
            false => self.spending((region, &mode), &spent, code, catch),
        };
        let moving = kept.or_else(|| can_use_the_stack(loans).then(on_the_stack));
        if moving.is_none() {
            let span = expr.as_macro().map_or(expr.start, |it| it.name.span());
            let answer = respanned(quote!(#mode), span);
            self.out.shared.push(respanned(quote!(#support::leaves_in_place(#answer);), span));
        }
        let forms = Forms { moving, change, read };
        if has_own_types {
            forms.of_their_own_types(&mode, catch, support)
        } else {
            forms.by(&mode)
        }
    }

    /// Whether a macro seems to move a variable, before which others on the stack would have to drop. A barrier
    /// gives those slots.
    fn may_move_below_others(&self, region: &Region, expr: &Expr) -> bool {
        region.outer_values > 0
            && region.loans.iter().any(|it| it.is_offered() || it.is_spent() || it.may_leave)
            && self.can_afford_a_barrier(expr)
    }

    /// Whether a macro seems to move a variable on the stack only as it jumps. Once the jump has been caught, the
    /// borrow checker no longer sees that. A barrier gives the variable a slot.
    fn may_jump_with_a_native(&self, expr: &Expr) -> bool {
        let Some(call) = expr.as_macro().filter(|it| it.seems_to_leave) else { return false };
        let is_needed = |&id: &UseId| {
            let use_ = self.body.use_(id);
            call.arguments.contains(&use_.variable)
                && !(self.is_stored(use_) || self.body.variable_of(id).class.is_plain())
                && !self.context.liveness.is_final(id)
        };
        call.mentions.iter().any(is_needed) && self.can_afford_a_barrier(expr)
    }

    /// Whether it looks like `push!(list, item)`, with `item` on the stack. The closure that changes `list`
    /// can move nothing, but a barrier gives `item` a slot. A macro can do anything with a stored variable
    /// that has no other use, so that refuses nothing more.
    fn may_move_beside_a_change(&self, loans: &[Loan], expr: &Expr) -> bool {
        let (body, Some(call)) = (self.body, expr.as_macro()) else { return false };
        let is_on_the_stack = |it: &&Use| {
            it.access == Access::Macro
                && it.variable < expr.first_variable
                && !(self.is_stored(it) || body.variable(it.variable).class.is_plain())
        };
        let mut natives = body.uses[expr.first_use.0..].iter().filter(is_on_the_stack);
        let (Some(item), None) = (natives.next(), natives.next()) else { return false };
        let is_item = |id: &UseId| body.use_(*id).variable == item.variable;
        let is_changed = |it: &Loan| {
            let is_needed = self.context.liveness.after(it.id).may_include(&Location::default());
            body.variable_of(it.id).mutable && is_needed
        };
        call.hint == MacroHint::None
            && call.passed.iter().any(|it| is_item(&it.0))
            && body.uses.iter().filter(|it| it.variable == item.variable).count() == 1
            && loans.iter().filter(|it| it.is_doubtful).all(is_changed)
            && !(self.wants_written_types() || body.may_open_array())
            && self.closures.inside.is_none()
            && self.macros.holding == 0
    }

    /// Of the variables that a guard may borrow, only that goes to the stack which the macro seems to move: one
    /// that it passes on, or else the last that is a whole argument, or else the first.
    fn seems_to_move(&self, id: UseId, call: &UnknownMacro) -> bool {
        let is_passed =
            |id: &UseId| matches!(call.passing(*id), Some(Passing::Value | Passing::Later));
        let mut doubtful = call.mentions.iter().filter(|&&it| {
            !self.body.variable_of(it).class.is_plain() && self.may_need_more(it, call)
        });
        let is_given = |id: UseId| {
            call.passing(id) == Some(Passing::Whole)
                && (self.context.liveness.is_final(id) || !self.body.variable_of(id).mutable)
        };
        let last = doubtful.clone().rfind(|&&it| is_given(it)).or(doubtful.clone().next());
        match doubtful.any(is_passed) {
            true => is_passed(&id),
            false => {
                last.is_some_and(|&it| self.body.use_(it).variable == self.body.use_(id).variable)
            }
        }
    }

    pub fn how_far_movable(&self, loan: &Loan, call: &UnknownMacro) -> Moving {
        // Later values must drop first, which only slots can be made to do.
        let is_innermost = self.macros.regions.last().is_some_and(|it| it.outer_values == 0);
        let Some(slot) = loan.slot.filter(|_| is_innermost && self.can_check_out(loan, call))
        else {
            return Moving::Never;
        };
        let (body, slot) = (self.body, &self.out.slots[slot.0]);
        let id = body.use_(loan.id).variable;
        let region = self.macros.regions.last().map_or(0..0, |it| it.uses.clone());
        if call.reaches_a_borrow(id, &body.uses[region])
            || call.may_be_guarded(id) && !self.seems_to_move(loan.id, call)
        {
            return Moving::Never;
        }
        let can_be_kept = call.hint == MacroHint::None && !slot.plain;
        if self.is_unshared(loan, call) && self.is_new_each_round(slot) && can_be_kept {
            Moving::ForGood
        } else {
            Moving::OnTheWayOut
        }
    }

    /// Whether nothing has seen the variable's address before the macro, and nothing uses it afterwards.
    pub fn is_unshared(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let (id, variable) = (self.body.use_(loan.id).variable, self.body.variable_of(loan.id));
        let uses = self.body.uses.iter().enumerate();
        let mut others =
            uses.filter(|(at, it)| it.variable == id && !call.mentions.contains(&UseId(*at)));
        !variable.is_captured
            && others.all(|(at, it)| {
                at < loan.id.0 && !it.could_borrow(variable) && it.access != Access::Pattern
            })
    }

    /// Whether a hidden `break` or `continue` would end the slot's scope.
    pub fn is_new_each_round(&self, slot: &Slot) -> bool {
        self.targets.iter().all(|it| it.loop_type.is_none())
            || self.split_loop_scope().is_some_and(|scope| slot.scope >= scope)
    }

    /// Whether a hidden jump drops each variable that can go to the stack.
    fn all_end_with_the_round(&self, loans: &[Loan]) -> bool {
        let mut slots = by_mobility(loans).0.into_iter().filter_map(|it| it.slot);
        slots.all(|it| self.is_new_each_round(&self.out.slots[it.0]))
    }

    /// Whether nothing could tell if the variable were on the stack while the macro runs.
    pub fn can_check_out(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let (body, liveness) = (self.body, self.context.liveness);
        let (id, variable) = (body.use_(loan.id).variable, body.variable_of(loan.id));
        let is_partial = |it: &Use| !it.is_whole() || it.access == Access::Pattern;
        let mut later = body.uses.iter().enumerate().skip(loan.id.0);
        // Of one that is `mut`, rustc confirms that no move reaches the macro.
        let may_lose_a_part = !(self.targets.is_empty() || variable.mutable)
            && later.any(|(at, it)| {
                let is_last = liveness.is_last(UseId(at)) || it.access == Access::Pattern;
                it.variable == id && it.could_move(variable) && is_partial(it) && is_last
            });
        let is_whole = loan.slot.is_some_and(|it| self.out.slots[it.0].parts.is_empty());
        is_whole
            && !may_lose_a_part
            && call.reaches.iter().all(|&it| body.use_(it).variable != id)
            && !call.reaches_a_borrow(
                id,
                call.mentions.iter().chain(&call.reaches).map(|&it| body.use_(it)),
            )
            && !body.pointer_signs.concern(&variable.name)
            && matches!(self.homes[id.0], Home::Slot(_))
    }

    /// Whether nothing but drops follows the expression, in the order of a `return`.
    fn is_the_result(&self, expr: &Expr) -> bool {
        self.macros.holding == 0
            && !self.body.may_open_array()
            && self.body.block.tail.iter().any(|it| it.may_end_in(expr))
    }

    /// Moves variables to the stack for the function's result, and so lets them drop there.
    fn returning_from_the_stack(&self, loans: &[Loan], code: TokenStream) -> TokenStream {
        let (moved, others) = by_mobility(loans);
        let ((before, _), returned) =
            (self.checking_out(&moved), self.returning_value(&self.lend(&others, code)));
        quote!({ #before #returned; })
    }

    /// The variables that the macro uses up if it moves them, each with its own mode, and statements for the probe.
    fn spent_variables(
        &mut self,
        (region, expr): (&Region, &Expr),
        (mode, may_be_spent): (&Ident, &dyn Fn(&Loan) -> bool),
        copy: (&TokenStream, Using<'_>),
    ) -> (Vec<(Loan, Ident)>, TokenStream) {
        let (loans, mut spent, mut weighings) = (&region.loans, Vec::new(), TokenStream::new());
        let movable: Vec<_> =
            loans.iter().filter(|it| it.moving != Moving::Never && may_be_spent(it)).collect();
        if !(can_use_the_stack(loans) && self.all_end_with_the_round(loans)) {
            return (spent, weighings);
        }
        let is_alone = loans.iter().filter(|it| it.is_doubtful).count() == 1;
        for loan in movable.into_iter().filter(|it| it.is_passed_on() || it.is_offered()) {
            let slot = loan.slot.expect("only a slot can be moved from");
            if self.is_named_once(loan, expr) {
                let own = if is_alone { mode.clone() } else { self.new_question(slot) };
                match loan.is_offered() {
                    true => weighings.extend(self.use_up((loan, &own), (loans, expr), copy)),
                    false => drop(self.maybe_take(slot, &quote!(#own))),
                }
                spent.push((loan.clone(), own));
            }
        }
        (spent, weighings)
    }

    /// Moves variables to the stack for a macro that moves one on its way out, and back after it.
    fn putting_back(&self, loans: &[Loan], code: TokenStream) -> TokenStream {
        let (moved, others) = by_mobility(loans);
        let ((before, after), code) = (self.checking_out(&moved), self.lend(&others, code));
        let (sets, value) = (self.putting_in_their_slots(&moved), local("value"));
        quote!({ #before let #value = #code; #after #sets #value })
    }

    pub fn putting_in_their_slots(&self, loans: &[Loan]) -> TokenStream {
        let names = loans.iter().map(|it| self.lent_name(it));
        let slots = loans.iter().filter_map(|it| it.slot).map(|it| self.name(it));
        quote!(#(#slots.set(#names);)*)
    }

    /// As `putting_back`, but for each spent variable whose mode moves.
    fn spending(
        &self,
        (region, whole_mode): (&Region, &Ident),
        spent: &[(Loan, Ident)],
        code: &TokenStream,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let (moved, mut others) = by_mobility(&region.loans);
        let guard = quote!(#whole_mode.only_if_moved(););
        let may_change =
            |it: &&mut Loan| region.can_change && self.body.variable_of(it.id).may_be_changed();
        for loan in others.iter_mut().filter(may_change) {
            *loan = Loan { guard: Some(guard.clone()), ..loan.to_change() };
        }
        let ((before, mut after), value) = (self.checking_out(&moved), local("value"));
        let mut proofs = TokenStream::new();
        for loan in &moved {
            let (name, slot) =
                (self.lent_name(loan), self.name(loan.slot.expect("it is checked out")));
            let Some((_, mode)) = spent.iter().find(|it| it.0.id == loan.id) else {
                after.extend(quote!(#slot.set(#name);));
                continue;
            };
            after.extend(quote!(if !#mode.moves() { #mode.unless_moved(); #slot.set(#name); }));
            if loan.is_offered() {
                continue;
            }
            let proof = Proof::of(name, self.body);
            let (declared, marked, check) =
                (proof.declaration(), proof.marking_macros(code.clone()), proof.check(mode));
            proofs.extend(quote! {
                if false { #mode.only_if_moved(); #declared let #value = #marked; #check #value } else
            });
        }
        let code = quote!({ #guard #before let #value = #proofs { #code }; #after #value });
        self.lend(&others, catch.map_or(code.clone(), |it| it.flow_of(&code)))
    }

    /// Statements that take the variables, and others for when the macro has ended as usual. If it
    /// returns or panics, guards drop the slots that are due before them.
    pub fn checking_out(&self, loans: &[Loan]) -> (TokenStream, TokenStream) {
        self.checking_out_of(&self.slots_from(ScopeId::OUTERMOST), loans)
    }

    /// As `checking_out`, with guards only for these slots, which are in the order of their drops.
    pub fn checking_out_of(&self, slots: &[SlotId], loans: &[Loan]) -> (TokenStream, TokenStream) {
        let is_taken = |slot: &SlotId| loans.iter().any(|it| it.slot == Some(*slot));
        self.leaving_in_order(
            &slots[..slots.iter().rposition(is_taken).map_or(0, |at| at + 1)],
            loans,
        )
    }

    /// As `checking_out_of`, with guards also for the slots that are due after all of those variables.
    pub fn leaving_in_order(&self, slots: &[SlotId], loans: &[Loan]) -> (TokenStream, TokenStream) {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for &slot in slots.iter().rev() {
            let guard = self.name(slot);
            match loans.iter().find(|it| it.slot == Some(slot)).map(|it| self.lent_name(it)) {
                Some(name) => before.extend(quote!(let mut #name = #guard.take();)),
                None if self.out.slots[slot.0].plain => {}
                None => {
                    let scope = local(&format!("{}_scope", text(&guard)));
                    before.extend(quote!(let #scope = #guard.scope();));
                    after.extend(quote!(#scope.disarm();));
                }
            }
        }
        (before, after)
    }
}
