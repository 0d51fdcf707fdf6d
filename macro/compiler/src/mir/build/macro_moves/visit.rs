//! Lets a macro move a field of a stored variable, or `self`, by a visit to its [keeper](super::keeper).

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::forms::twinned;
use super::surroundings::{Detached, untied};
use crate::front::tokens::{local, respanned};
use crate::hir::{Access, Expr, MacroHint, UnknownMacro, Use};
use crate::mir::build::macros::hidden_jumps::Catch;
use crate::mir::build::macros::loan::{Loan, Moving, Terms, filling_the_result};
use crate::mir::build::macros::region::Region;
use crate::mir::build::question::tie_closure;
use crate::mir::build::{Copy, Lowerer, ScopeId, Turn};
use crate::mir::{Action, SlotId};

/// The form of a region in which a variable's keeper runs it.
struct Visit {
    loan: Loan,
    slot: SlotId,
    /// The form is used if this moves.
    mode: Ident,
    /// The slots that drop before the variable.
    later: Vec<SlotId>,
    /// Those among them that the macro may change, and the mode that tells if it does. A closure could move nothing,
    /// so they then go to the stack.
    changed: Option<(Vec<Loan>, Ident)>,
}

impl Lowerer<'_> {
    /// As `lend_as_needed`, with a form for each variable that may need its keeper.
    pub fn lend_or_visit(
        &mut self,
        region: &Region,
        expr: &Expr,
        code: &TokenStream,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let visits = self.visited_variables(region, expr).into_iter();
        let visits: Vec<_> = visits.filter_map(|it| self.plan_visit(it, region)).collect();
        let (modes, detached): (Vec<_>, _) =
            (visits.iter().map(|it| it.mode.clone()).collect(), Detached::new(code, catch));
        let of_self = visits.first().filter(|it| self.lent_name(&it.loan) == "self");
        let is_apart = of_self.is_some() && matches!(self.copy, Copy::Machine(_));
        let usual = self.lend_as_needed(
            (region, &modes),
            expr,
            code,
            if is_apart { detached.catch.as_ref() } else { catch },
        );
        let forms: Vec<_> = visits.iter().map(|it| self.visit(it, region, &detached)).collect();
        if let Some(visit) = of_self {
            self.note_change_by_mode(&visit.loan, region.first_node, &visit.mode);
        }
        let usual = match of_self {
            _ if visits.is_empty() || matches!(self.copy, Copy::View(_)) => return usual,
            _ if self.is_probe() => {
                return self.asking_about(&visits, (region, expr), (&usual, code, catch));
            }
            Some(visit) => self.apart_from_self(visit, &usual, &detached),
            None => usual,
        };
        quote!((#(if #modes.moves() { #modes.only_if_moved(); #forms } else)* { #(#modes.unless_moved();)* #usual }))
    }

    /// The variables of which a region's macros may move what no other form could follow.
    fn visited_variables(&mut self, region: &Region, expr: &Expr) -> Vec<Loan> {
        let uses = &self.body.uses[expr.uses()];
        let is_only_lent = |loan: &&Loan| {
            let variable = self.body.use_(loan.id).variable;
            uses.iter().all(|it| it.variable != variable || it.access == Access::Macro)
        };
        let loans = region.loans.iter().filter(|it| it.may_need_a_keeper).filter(is_only_lent);
        let mut visited: Vec<_> = loans.cloned().collect();
        // No other keeper could capture `self`.
        if region.loans.iter().any(|it| self.lent_name(it) == "self") {
            // The code then stands where only the parameters have their types.
            let is_given = |it: &Use| {
                it.variable >= expr.first_variable
                    || self.body.parameters.iter().any(|to| to.variable == it.variable)
            };
            visited.retain(|it| self.lent_name(it) == "self" && uses.iter().all(is_given));
        }
        if visited.is_empty() || !self.can_run_in_a_keeper(region) {
            return Vec::new();
        }
        // The keeper sees no variable on the stack, and could not have one drop first.
        if region.outer_values == 0 {
            return visited;
        }
        if self.can_afford_a_barrier(expr) {
            self.require_barrier(expr);
        }
        Vec::new()
    }

    /// A keeper stands at the end of the poll loop, and captures nothing.
    fn can_run_in_a_keeper(&self, region: &Region) -> bool {
        let body = self.body;
        let can_be_lent = |it: &Loan| {
            let can_be_copied = it.is_shown && !body.pointer_signs.any();
            it.slot.is_some()
                && (it.terms != Terms::InPlace || can_be_copied || self.lent_name(it) == "self")
        };
        region.loans.iter().all(can_be_lent)
            && !(body.has_confined_item || body.gives_a_macro_a_label || body.may_open_array())
            && !self.wants_written_types()
            && self.closures.inside.is_none()
            && self.macros.holding == 0
    }

    /// Whether the macro seems able to move a field of the variable, or all of one that cannot go to the stack.
    pub fn may_need_a_keeper(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let (body, variable) = (self.body, self.body.variable_of(loan.id));
        let may_go = match body.use_(loan.id).is_whole() {
            true if variable.name == "self" => !variable.class.is_plain(),
            true => {
                let is_unwrapped = call.unwrapped == Some(body.use_(loan.id).variable);
                let must_stay =
                    loan.moving == Moving::Never || is_unwrapped && loan.moving != Moving::ForGood;
                variable.may_lose_a_part() && loan.is_doubtful && must_stay
            }
            false => variable.may_lose_a_part() && loan.moving != Moving::ForGood,
        };
        // Any other variable goes to the stack for a macro that fails.
        let is_given =
            variable.name == "self" && call.arguments.contains(&body.use_(loan.id).variable);
        (call.hint == MacroHint::None || call.hint == MacroHint::Fails && is_given)
            && call.has_operands
            && may_go
            && self.context.liveness.is_last(loan.id)
            && variable.initialised
            && loan.slot.is_some_and(|it| self.is_new_each_round(&self.out.slots[it.0]))
            && !body.pointer_signs.is_in_unsafe(&variable.name)
    }

    fn plan_visit(&mut self, loan: Loan, region: &Region) -> Option<Visit> {
        let slot = loan.slot?;
        let later = self.slots_from(ScopeId::OUTERMOST).into_iter().take_while(|&it| it != slot);
        let (later, mode): (Vec<_>, _) = (later.collect(), self.new_question(slot));
        let can_go = |it: &&Loan| {
            it.moving != Moving::Never
                && !it.may_be_guarded
                && self.body.variable_of(it.id).may_be_changed()
                && it.slot.is_some_and(|it| later.contains(&it))
        };
        let changed: Vec<_> = region.loans.iter().filter(can_go).cloned().collect();
        let question = changed.first().and_then(|it| it.slot).map(|it| self.new_question(it));
        Some(Visit { loan, slot, mode, later, changed: question.map(|it| (changed, it)) })
    }

    /// For the probe: `usual`, and then the questions of these visits.
    fn asking_about(
        &self,
        visits: &[Visit],
        (region, expr): (&Region, &Expr),
        (usual, code, catch): (&TokenStream, &TokenStream, Option<&Catch>),
    ) -> TokenStream {
        let (support, made) = (self.support, local("made"));
        let copy = self.unweighed(untied(code, catch, support));
        let using = |copy: &TokenStream| twinned(&made, copy, support);
        let ask = |mode: &Ident, loans: &[Loan]| {
            let is_asked = |it: &Loan| loans.iter().any(|asked| asked.id == it.id);
            self.ask_kind((mode, &is_asked), &region.loans, expr, (&copy, &using))
        };
        let asking = visits.iter().flat_map(|visit| {
            let changes = visit.changed.iter().map(|(loans, mode)| ask(mode, loans));
            changes.chain([ask(&visit.mode, std::slice::from_ref(&visit.loan))])
        });
        let typed = tie_closure(usual, &made, &asking.collect());
        quote!(({ let #made = #support::Ty::new(); #typed }))
    }

    /// Adds a turn to a variable's keeper, and gives the expression that takes it.
    fn visit(&mut self, visit: &Visit, region: &Region, detached: &Detached<'_>) -> TokenStream {
        let (Visit { slot, mode, .. }, returns) = (visit, self.returning_alike());
        let mut code = self.in_the_keeper(visit, (region, &[]), detached);
        if let Some((loans, changes)) = &visit.changed {
            loans.iter().for_each(|it| self.note_change(it, quote!(#changes)));
            let changing = self.in_the_keeper(visit, (region, loans), detached);
            code = quote! {
                if #changes.changes() { #changes.only_if_unique(); #changing } else { #changes.unless_unique(); #code }
            };
        }
        let code = quote!(#mode.only_if_moved(); #returns #code);

        let (surroundings, errand) = (self.surroundings(&code, detached), local("errand"));
        let (ty, pattern) = (&surroundings.ty, surroundings.pattern());
        let turn = Literal::usize_unsuffixed(self.out.slots[slot.0].turns.len());
        let code = quote!(if let ::core::option::Option::Some(#pattern) = #errand.runs(#turn, #ty) { #code });
        let node = self.out.flow.record(*slot, Action::Use);
        self.slot(*slot).turns.push(Turn { mode: mode.clone(), node, code });

        let slot = &self.out.slots[slot.0];
        let (name, keeper, given) = (&slot.name, slot.keeper(), local("arguments"));
        let visit = respanned(quote!(visit), slot.span());
        surroundings.around(&quote!(#name.#visit(#keeper, #turn, &#given)), self.support)
    }

    /// Statements that run the region with some variables on the stack, and put its value into `result`.
    fn in_the_keeper(
        &self,
        visit: &Visit,
        (region, on_the_stack): (&Region, &[Loan]),
        detached: &Detached<'_>,
    ) -> TokenStream {
        let is_shown = |it: &&Loan| {
            it.id != visit.loan.id && on_the_stack.iter().all(|other| other.id != it.id)
        };
        let copied = |it: &Loan| Loan {
            terms: if it.is_shown { Terms::Copied } else { it.terms },
            ..it.clone()
        };
        let shown: Vec<_> = region.loans.iter().filter(is_shown).map(copied).collect();
        let (support, [lent, result]) = (self.support, ["lent", "result"].map(local));
        let code = self.lend(&shown, untied(detached.code, detached.catch.as_ref(), support));
        let ((before, after), sets) = (
            self.leaving_in_order(&visit.later, on_the_stack),
            self.putting_in_their_slots(on_the_stack),
        );
        let (mode, twins) =
            (&visit.mode, quote!(#support::twins(|| #result.lent_type(), #lent).__unify()));
        let check = respanned(
            quote!(#support::gives_the_same((#mode, #twins))),
            self.lent_name(&visit.loan).span(),
        );
        quote! {
            #before
            let #lent;
            match (#lent = #code) { () => { if false { loop {} #check } #result.fill_lent(#lent) } };
            #after
            #sets
        }
    }

    /// Runs `usual` in a closure that stands before the poll loop. In the loop, even code that never runs must not
    /// move `self`, which has no value: the closures around it would take that.
    fn apart_from_self(
        &mut self,
        Visit { slot, mode, .. }: &Visit,
        usual: &TokenStream,
        detached: &Detached<'_>,
    ) -> TokenStream {
        let (support, given, lender) =
            (self.support, local("arguments"), self.names.numbered("lender"));
        let (fill, returns, guard) =
            (filling_the_result(usual), self.returning_alike(), quote!(#mode.unless_moved();));
        let block = quote!(async { #guard #returns #fill ::core::future::pending().await });
        let surroundings = self.surroundings(&block, detached);
        let (ty, pattern, typing) =
            (&surroundings.ty, surroundings.pattern(), surroundings.typed_in_advance(support));
        self.out.shared.push(quote! {
            let #lender = #support::Ty::new();
            if false {
                loop {}
                #typing
                #lender.takes(#ty.any(), #support::Ty::new(), |#pattern| { #guard #support::polled_once(#block) });
            }
        });
        let slot = self.name(*slot);
        let call = quote!(#support::call_borrowing(#mode, (#lender, #ty), #slot.place(), &#given));
        surroundings.around(&call, support)
    }
}
