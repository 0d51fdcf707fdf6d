//! Lowers macros of unknown grammar, whose tokens must stay as they are.

use proc_macro2::TokenStream;
use quote::quote;

use super::held_macro::Holding;
use super::loan::Terms;
use super::region::Extent;
use crate::front::edition::Edition;
use crate::front::spelling::macros::always_leaves;
use crate::hir::{
    Access, Expr, Kind, MacroHint, MacroPosition, Passing, Place, Root, UnknownMacro, UseId,
};
use crate::mir::Action;
use crate::mir::build::control::pattern::Bindings;
use crate::mir::build::moves::dead_ends::DeadEnd;
use crate::mir::build::operands::early_copy::Owners;
use crate::mir::build::operands::place::{Base, Resolved};
use crate::mir::build::{Home, Keeps, Lowerer, Role, ScopeId, Temps};

impl Lowerer<'_> {
    /// Gives a statement, or an expression if that needs more than the call.
    pub fn macro_statement(
        &mut self,
        expr: &Expr,
        call: &UnknownMacro,
        bindings: Bindings,
    ) -> MacroStatement {
        let (support, tokens) = (self.support, &call.tokens);
        let (_, region) =
            self.region(Some(expr), Extent::Enclosable, |this| this.lent_by_region(call));
        let loans = &region.loans;
        let keys = call.keys.iter().filter(|it| self.homes[it.0.0] != Home::Native);
        let keys: Vec<_> = keys.map(|it| &it.1).collect();
        let may_be_bare = bindings == Bindings::Native && !self.must_declare_nothing(expr, call);
        if loans.is_empty() && keys.is_empty() && may_be_bare {
            // It may leave a variable behind, or an item that the code before the await would see.
            self.native_values += usize::from(!call.hint.only_reads());
            self.macros.has_a_bare_one |= !call.hint.only_reads();
            let check = self.check(call.item_checks.clone());
            return MacroStatement::Bare(quote!(#check #tokens;));
        }
        // As an expression it cannot declare a variable, which would drop early.
        let (check, statement) = match self.confirm_enclosable(call) {
            Some(check) => (check, quote!({ #(let #keys: #support::Variable;)* #tokens; })),
            None if loans.is_empty() && keys.is_empty() => {
                return MacroStatement::Bare(quote!((#tokens);));
            }
            None => (TokenStream::new(), quote!({ #(let #keys: #support::Variable;)* (#tokens); })),
        };
        let code = self.lend_around(region, Some(expr), statement);
        MacroStatement::Enclosed(if check.is_empty() { code } else { quote!({ #check #code }) })
    }

    /// One that looks like a log is taken to leave no variable behind, which matters if a later macro may
    /// move one. Any other must not bind a name anew that is taken for a member, and is used again.
    fn must_declare_nothing(&self, expr: &Expr, call: &UnknownMacro) -> bool {
        let body = self.body;
        if call.hint.only_reads() {
            let mut later = body.changing_mentions.range(expr.next_use..);
            later.any(|&id| !body.variable_of(id).class.is_plain() && self.is_stored(body.use_(id)))
        } else {
            let mut later = body.uses[expr.next_use.0..].iter();
            later.any(|it| call.members.contains(&it.variable) && self.is_stored(it))
        }
    }

    pub fn unknown_macro(&mut self, expr: &Expr, call: &UnknownMacro, temps: Temps) -> TokenStream {
        let mut loans = Vec::new();
        if call.position == MacroPosition::Statement {
            self.note_macro(call);
            self.add_loans(call, &mut loans);
            return if loans.is_empty() {
                call.tokens.clone()
            } else {
                self.lend(&loans, call.tokens.clone())
            };
        }
        // A pattern may drop the borrow for which `let` extends a temporary. `hold` rules that out.
        let is_destructured = temps.extended.is_some_and(|it| it.outlasts)
            && self.macros.regions.last().is_some_and(|it| it.extent == Extent::Closed);
        let wants_a_block = self.wants_a_block(expr, call, temps);
        if wants_a_block {
            // Then all that is declared so far has a slot, and can drop before a variable that is taken.
            self.require_barrier(expr);
        }
        if is_destructured || wants_a_block || self.must_hold(call, temps) {
            let held = self.hold(expr, temps, Holding::Operand, |this| this.lent_by_region(call));
            // Natively a block of the macro's has its value coerced before its variables drop.
            let held = self.coerced_late(expr, Owners::Stay, held);
            return self.held_unextended((call, None), held, temps);
        }
        self.macros.has_a_bare_one |= call.hint == MacroHint::None
            && temps.extended.is_some_and(|it| !it.outlasts)
            && call.mentions.is_empty();
        self.lent_by_region(call);
        self.unextended(call, temps)
    }

    /// Whether the macro seems to move or change a variable that its region could only show to it.
    pub fn wants_a_block(&self, expr: &Expr, call: &UnknownMacro, temps: Temps) -> bool {
        let needs_more = |&id: &UseId| {
            let (variable, passing) = (self.body.variable_of(id), call.passing(id));
            let is_given = matches!(passing, Some(Passing::Whole | Passing::Value))
                && self.context.liveness.is_final(id)
                && !variable.class.is_plain();
            let is_changed = variable.may_be_changed() && passing == Some(Passing::Whole);
            (is_given || is_changed) && self.may_need_more(id, call)
        };
        // A held block lets out no jump to a loop of the user's, and lets `let` extend nothing.
        let is_renewed = call.mentions.iter().any(|&id| self.is_assigned_its_value(id, call));
        let can_be_held = (self.targets.is_empty() || is_renewed && call.seems_only_to_return)
            && temps.extended.is_none()
            && !self.body.roots.contains(&expr.id)
            && self.can_afford_a_barrier(expr);
        let is_shown_only = !temps.usual.outlasts
            && self.macros.regions.last().is_some_and(|it| !it.may_ask || is_renewed);
        call.hint == MacroHint::None
            && is_shown_only
            && can_be_held
            && call.reaches.is_empty()
            && call.mentions.iter().any(needs_more)
    }

    /// Whether the macro passes on the variable to which its value is assigned, as in `state = tri!(step(state))`.
    fn is_assigned_its_value(&self, id: UseId, call: &UnknownMacro) -> bool {
        let target =
            self.order.assigned_last.map(|it| self.body.use_(it)).filter(|it| it.is_whole());
        call.passing(id) == Some(Passing::Value)
            && target.is_some_and(|it| it.variable == self.body.use_(id).variable)
    }

    /// The value of a stored `let`, with the temporaries that it extends in the block's `scope`. No
    /// borrow shows that a raw pointer needs them.
    pub fn extending_macro(
        &mut self,
        expr: &Expr,
        temps: Temps,
        scope: ScopeId,
    ) -> Option<TokenStream> {
        let could_tell = self.body.pointer_signs.any() && self.context.keeps == Keeps::Anything;
        let call =
            expr.as_macro().filter(|it| could_tell && !expr.jumps && it.hint == MacroHint::None)?;
        Some(
            self.hold(expr, temps.inner(), Holding::Extended(scope), |this| {
                this.lent_by_region(call)
            }),
        )
    }

    fn note_macro(&mut self, call: &UnknownMacro) {
        self.note_hidden_return();
        self.note_hidden_jumps(call);
        if always_leaves(&call.name) {
            self.note_dead_end(DeadEnd::Exited);
        }
        let support = self.support;
        for &id in &call.reaches {
            self.macros.anchored_calls += usize::from(self.needs_anchor(id));
            let loan = self.loan(id, Terms::InPlace);
            self.note_change(&loan, quote!(#support::UNIQUE));
        }
    }

    pub fn lent_by_region(&mut self, call: &UnknownMacro) -> TokenStream {
        self.note_macro(call);
        if let Some(region) = self.macros.regions.last_mut() {
            let mut loans = std::mem::take(&mut region.loans);
            self.add_loans(call, &mut loans);
            self.macros.regions.last_mut().expect("it is still open").loans = loans;
        }
        call.tokens.clone()
    }

    /// Whether the macro's temporaries must last beyond what can be put around it.
    pub fn must_hold(&self, call: &UnknownMacro, temps: Temps) -> bool {
        temps.usual.outlasts || !self.region_can_lend(call)
    }

    /// Holds all of an expression with a macro in it, if that is needed and the probe can match it.
    /// Then the macro may be a place, and operands drop around it as they do natively.
    pub fn held_whole(&mut self, expr: &Expr, temps: Temps) -> Option<TokenStream> {
        let root = match &expr.kind {
            Kind::Call(call) => call.receiver.root_macro(),
            Kind::Read(place) => place.root_macro(),
            _ => None,
        };
        let is_needed = match temps.usual.outlasts {
            _ if expr.awaits_inside() => false,
            true => expr.as_macro().is_none() && self.exposes_macro(expr),
            false => root.is_some_and(|call| !self.region_can_lend(call)),
        };
        let is_possible = is_needed
            && self.can_be_held(expr)
            && !(temps.extended.is_some() && expr.extends_temporaries());
        let inside = |this: &mut Self| this.unheld(expr, Temps::NATIVE);
        is_possible.then(|| self.hold(expr, temps.inner(), Holding::Operand, inside))
    }

    /// Whether it can stand in a held block, and the probe give that the same size.
    pub fn can_be_held(&self, expr: &Expr) -> bool {
        !(expr.jumps || expr.has_closure || expr.uses().any(|at| self.may_ask(UseId(at))))
    }

    /// Before 2024, the temporaries of a block's tail outlive its variables.
    fn exposes_macro(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Block(it) if it.block.edition == Edition::Before2024 => {
                it.block.tail.iter().any(|tail| self.exposes_macro(tail))
            }
            _ => expr.exposes_macro(),
        }
    }

    /// Whether the probe has code for this use that cannot stand in a held block.
    fn may_ask(&self, id: UseId) -> bool {
        let place = self.variable(id);
        match place.base {
            Base::Captured { question, .. } => question.is_some(),
            _ => self.body.use_(id).access == Access::Pattern && self.could_move(&place),
        }
    }

    /// The root of a place that begins with a macro, unless the macro's value will do.
    pub fn macro_as_root(&mut self, place: &Place, temps: Temps) -> Option<Resolved> {
        let (Root::Value(expr), Some(call)) = (&place.root, place.root_macro()) else {
            return None;
        };
        let is_changed = matches!(place.access, Access::Unique | Access::Modify | Access::Assign);
        let extended = temps.extended.filter(|it| it.outlasts).map(|it| it.scope);
        let cannot_change = is_changed
            && !self.macros.regions.last().is_some_and(|it| it.can_change)
            && call.mentions.iter().any(|&id| self.may_need_more(id, call));
        if extended.is_none() && !cannot_change && !self.must_hold(call, temps) {
            if let Some(region) = self.macros.regions.last_mut() {
                region.has_macro_as_place |= is_changed || place.access == Access::Receiver;
            }
            return None;
        }
        let is_borrowed = matches!(place.access, Access::Shared | Access::Inspect | Access::Cloned);
        if !(is_changed || is_borrowed || place.is_indexed()) {
            return None;
        }
        if extended.is_none() && temps.extended.is_some() {
            // Then the `let` is stored, and a held block can extend the temporary.
            self.require_barrier(expr);
        }
        if extended.is_some() {
            self.refuse_borrowed_macro(expr);
        }
        let operator = if is_changed { quote!(&mut) } else { quote!(&) };
        let reference = self.hold(expr, temps.inner(), Holding::Operand, |this| {
            let call = this.lent_by_region(call);
            this.macros.regions.last_mut().expect("`hold` has opened one").has_macro_as_place =
                is_changed;
            quote!(#operator #call)
        });
        Some(self.behind_reference(reference, place, temps))
    }

    pub fn behind_reference(
        &mut self,
        reference: TokenStream,
        place: &Place,
        temps: Temps,
    ) -> Resolved {
        let base = match temps.slot_scope() {
            None => Base::Native(reference),
            Some(scope) => {
                let slot = self.add_slot(scope, Role::Temporary);
                self.slot(slot).plain = true;
                self.act(slot, Action::Set);
                Base::Temporary(slot, Some(reference))
            }
        };
        Resolved::behind(base, place.start)
    }
}

pub enum MacroStatement {
    /// Statements.
    Bare(TokenStream),
    /// An expression that gives `()`, or diverges as the macro does.
    Enclosed(TokenStream),
}
