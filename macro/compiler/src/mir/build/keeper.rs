//! Lets macros move fields out of a stored variable, whatever else is done with it.
//!
//! Such a macro runs in the variable's *keeper*; see `unsugar::machine::keeper`. That block also repeats the other
//! moves, all in the order of the source, so that rustc knows what is left.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::changing_macro::like_what_is_made;
use super::hidden_jumps::Catch;
use super::loan::{Loan, Moving, Terms, filling_the_result};
use super::parts::{Owned, replay};
use super::place::{field_steps, project};
use super::region::Region;
use super::{Lowerer, ScopeId, Slot};
use crate::front::tokens::{idents, local, on_line_of, outer_label, respanned, text};
use crate::hir::{Access, Expr, MacroHint, UnknownMacro, UseId};
use crate::mir::{Action, NodeId, SlotId};

/// A macro that runs in the keeper if its mode moves.
pub struct Turn {
    pub mode: Ident,
    node: NodeId,
    /// Statements for the keeper, where the variable has its own name.
    code: TokenStream,
}

/// Something that a later use needs to be there, and that the witness does not vouch for.
pub struct Demand {
    pub node: NodeId,
    /// The fields that lead to it.
    pub path: Vec<String>,
    /// It is only needed if this mode changes or moves.
    pub mode: TokenStream,
    pub span: Span,
}

impl Slot {
    fn span(&self) -> Span {
        self.declared.map_or(self.name.span(), |it| it.0)
    }

    /// The variable that names the type of its keeper.
    pub fn keeper(&self) -> Ident {
        local(&format!("{}_keeper", text(&self.name)))
    }

    /// A mode that moves if a macro runs in its keeper.
    pub fn strongest_turn(&self) -> Option<TokenStream> {
        let modes = self.turns.iter().map(|Turn { mode, .. }| quote!(#mode));
        modes.reduce(|all, mode| quote!(#all.or(#mode)))
    }

    /// A statement that defines the keeper of a variable with this name.
    pub fn define_keeper(&self, variable: &Ident, support: &TokenStream) -> TokenStream {
        let [errand, ty, it, gone] = ["errand", "ty0", "it", "gone"].map(local);
        let nodes: Vec<_> = self.turns.iter().map(|it| it.node).collect();
        let polls = (0..=nodes.len()).map(|poll| {
            let is_due = |node: NodeId| nodes.partition_point(|&it| it < node) == poll;
            let start = (poll == 0).then(|| quote!(#errand.finds(&#variable);));
            let (repeated, number) = (self.repeat(&is_due, variable, support), Literal::usize_unsuffixed(poll));
            let (code, end) = match self.turns.get(poll) {
                Some(turn) => (Some(&turn.code), quote!(#support::after_turn::<#number, _>(#ty).await;)),
                None => (None, quote!(::core::future::pending().await)),
            };
            quote! {
                { let #errand = #support::errand(#ty).await; #start let (#it, #gone) = #errand.variable(); #repeated #code }
                #end
            }
        });
        let (keeper, name, variable) =
            (self.keeper(), &self.name, quote_spanned!(variable.span()=> mut #variable));
        quote!(if false { #keeper.is(#name.ty(), move |#variable, #ty| async move { #(#polls)* }) })
    }

    /// Statements that repeat the moves at some nodes, and fail to compile unless the demands there are met.
    fn repeat(
        &self,
        is_due: &dyn Fn(NodeId) -> bool,
        variable: &Ident,
        support: &TokenStream,
    ) -> TokenStream {
        let (gone, strongest) = (local("gone"), self.strongest_turn());
        let parts = self.parts.iter().enumerate().filter(|it| is_due(it.1.node));
        let parts: Vec<_> = parts.map(|(at, it)| (it.is_gone(at, &quote!(#gone)), it)).collect();
        let replay = replay(&parts, &Owned { value: quote!(#variable), way: &[] }, support);
        let checks = self.demands.iter().filter(|it| is_due(it.node)).map(|it| {
            let variable = respanned(quote!(#variable), it.span);
            let (mode, place) = (&it.mode, respanned(project(variable, &field_steps(&it.path)), it.span));
            let check = quote_spanned!(on_line_of(it.span)=> let _ = &#place;);
            quote!(if false { #mode.only_if_unique(); #check } if false { #mode.only_if_moved(); #check })
        });
        let code: TokenStream = checks.chain([replay]).collect();
        if code.is_empty() {
            return code;
        }
        quote!(if #strongest.moves() { #strongest.only_if_moved(); #code })
    }
}

impl Lowerer<'_> {
    /// As `lend_as_needed`, with a form for each variable that may need its keeper.
    pub(super) fn lend_or_visit(
        &mut self,
        region: &Region,
        expr: &Expr,
        code: &TokenStream,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let visited = self.visited_variables(region, expr);
        let modes: Vec<_> = visited.iter().map(|it| self.new_question(it.1)).collect();
        let usual = self.lend_as_needed((region, &modes), expr, code, catch);
        if visited.is_empty() {
            return usual;
        }
        let visits = visited.iter().zip(&modes).map(|(&(id, slot), mode)| {
            let others = region.loans.iter().filter(|it| it.id != id).cloned().collect();
            self.visit((slot, mode), others, code, catch)
        });
        let visits: Vec<_> = visits.collect();
        if !self.is_probe() {
            return quote!((#(if #modes.moves() { #modes.only_if_moved(); #visits } else)* {
                #(#modes.unless_moved();)*
                #usual
            }));
        }
        let (support, made) = (self.support, local("made"));
        let copy = self.unweighed(catch.map_or(code.clone(), |it| it.flow_of(code)));
        let using = |copy: &TokenStream| like_what_is_made(copy, support);
        let asking = visited.iter().zip(&modes).map(|(&(id, _), mode)| {
            self.ask_kind((mode, &|it| it.id == id), &region.loans, expr, (&copy, &using))
        });
        quote!(({
            let #made = #support::Ty::new();
            if false { #made.any() } else { #(#asking)* #usual }
        }))
    }

    /// The variables of which a region's macros may move what no other form could follow.
    fn visited_variables(&mut self, region: &Region, expr: &Expr) -> Vec<(UseId, SlotId)> {
        let uses = &self.body.uses[expr.uses()];
        let is_only_lent = |loan: &&Loan| {
            let variable = self.body.use_(loan.id).variable;
            uses.iter().all(|it| it.variable != variable || it.access == Access::Macro)
        };
        let loans = region.loans.iter().filter(|it| it.may_need_a_keeper).filter(is_only_lent);
        let visited: Vec<_> = loans.filter_map(|it| Some((it.id, it.slot?))).collect();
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
            it.slot.is_some() && (it.terms != Terms::InPlace || can_be_copied)
        };
        region.loans.iter().all(can_be_lent)
            && body.uses[region.uses.clone()]
                .iter()
                .all(|it| it.ident != "self" || it.access != Access::Macro)
            && !(body.has_confined_item || body.gives_a_macro_a_label || body.may_open_array())
            && !self.wants_written_types()
            && self.in_closure.is_none()
            && self.holding == 0
    }

    /// Whether the macro seems able to move a field of the variable, or all of one that cannot go to the stack.
    pub(super) fn may_need_a_keeper(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let (body, variable) = (self.body, self.body.variable_of(loan.id));
        let is_stuck = loan.is_doubtful && loan.moving == Moving::Never;
        call.hint == MacroHint::None
            && call.has_operands
            && self.context.liveness.is_last(loan.id)
            && (is_stuck || !body.use_(loan.id).is_whole() && loan.moving != Moving::ForGood)
            && variable.may_lose_a_part()
            && variable.initialised
            && loan.slot.is_some_and(|it| self.is_new_each_round(&self.out.slots[it.0]))
            && !body.pointer_signs.is_in_unsafe(&variable.name)
    }

    /// Adds a turn to a slot's keeper, and gives the expression that takes it.
    fn visit(
        &mut self,
        (slot, mode): (SlotId, &Ident),
        others: Vec<Loan>,
        code: &TokenStream,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let later = self.slots_from(ScopeId::OUTERMOST).into_iter().take_while(|&it| it != slot);
        let (support, later): (_, Vec<_>) = (self.support, later.collect());
        // A closure could move nothing, so what the macro may change goes to the stack, and drops there in its turn.
        let (changed, mut shown): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| {
            it.moving != Moving::Never
                && self.body.variable_of(it.id).may_be_changed()
                && it.slot.is_some_and(|it| later.contains(&it))
        });
        changed.iter().for_each(|it| self.note_change(it, quote!(#mode)));
        shown.iter_mut().filter(|it| it.is_shown).for_each(|it| it.terms = Terms::Copied);
        let (tokens, catch) = catch.map(Catch::detached).unzip();
        let code = catch.map_or(code.clone(), |it| it.flow_of(code));
        let (fill, returns) =
            (filling_the_result(&self.lend(&shown, code)), self.returning_alike());
        let (before, after) = self.leaving_in_order(&later, &changed);
        let sets = self.putting_in_their_slots(&changed);
        let code = quote!(#mode.only_if_moved(); #returns #before #fill #after #sets);

        let [frame, result, errand] = ["frame", "result", "errand"].map(local);
        let named: BTreeSet<_> = idents(code.clone()).map(|it| text(&it)).collect();
        let slots = self.out.slots.iter().map(|it| it.name.clone());
        let slots = slots.filter(|it| named.contains(&text(it)));
        let names: Vec<_> = slots.chain(tokens.iter().flat_map(|it| it.names.clone())).collect();
        let (ty, turn) = (
            self.names.numbered("surroundings"),
            Literal::usize_unsuffixed(self.out.slots[slot.0].turns.len()),
        );
        let code = quote! {
            if let ::core::option::Option::Some((#frame, #result, #(#names,)*)) = #errand.runs(#turn, #ty) { #code }
        };
        let node = self.out.flow.record(slot, Action::Use);
        self.slot(slot).turns.push(Turn { mode: mode.clone(), node, code });
        if self.is_probe() {
            return TokenStream::new();
        }
        self.out.shared.push(quote!(let #ty = #support::Ty::new();));

        let (name, keeper) = (self.name(slot), self.out.slots[slot.0].keeper());
        let [given, step, value] = ["arguments", "step", "value"].map(local);
        let (typed, tokens) = (outer_label("typed", quote!()), tokens.map(|it| it.declarations));
        let visit = respanned(quote!(visit), self.out.slots[slot.0].span());
        quote!(#typed: {
            let #result = #support::Lent::new();
            if false { loop {} break #typed #result.ty().any() }
            #tokens
            let #given = (#frame, &#result, #(#names,)*);
            if false { loop {} #ty.is_like(#support::Ty::of(&#given)) }
            let #step = #name.#visit(#keeper, #turn, &#given);
            match #result.or(#step) {
                ::core::result::Result::Ok(#value) => #value,
                ::core::result::Result::Err(#step) => return #step.unwrap(),
            }
        })
    }

    /// Keeps the demands that a turn of a keeper can reach, and adds those of the uses that take all of the slot.
    pub(super) fn settle_demands(&mut self) {
        for slot in (0..self.out.slots.len()).map(SlotId) {
            let turns = self.out.slots[slot.0].turns.iter();
            let regions: Vec<_> =
                turns.map(|it| (it.node, self.out.flow.until_renewed(slot, it.node))).collect();
            let mut demands = std::mem::take(&mut self.slot(slot).demands);
            if !regions.is_empty() {
                let (moves, span) =
                    (self.whole_moves(slot).into_iter(), self.out.slots[slot.0].span());
                demands.extend(moves.map(|(node, mode)| Demand {
                    node,
                    path: Vec::new(),
                    mode,
                    span,
                }));
            }
            demands.retain(|it| regions.iter().any(|(_, region)| region.contains(&it.node)));
            self.slot(slot).demands = demands;
        }
    }
}
