//! Chooses how each kind of expression is lowered.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::control::expectation::Expected;
use super::control::late_branches::{Branch, Doubt};
use super::macros::held_macro::Holding;
use super::macros::region::Ending;
use super::operands::early_copy::Owners;
use super::{Dest, Lowerer, ScopeId, Temps};
use crate::front::edition::Edition;
use crate::front::tokens::{local, parens};
use crate::hir::{Expr, Kind, LoopKind};

/// Whether an expression's own control flow spans several arms.
pub(super) fn is_split(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::If(branch) => {
            let tests_pattern = branch.condition.links().iter().any(|link| link.is_let());
            let mut bodies = std::iter::once(&branch.then).chain(&branch.otherwise);
            bodies.any(|body| body.awaits) || tests_pattern && branch.condition.awaits
        }
        Kind::Match(choice) => {
            choice.arms.iter().any(|arm| arm.body.awaits || arm.guard.iter().any(|it| it.awaits))
        }
        Kind::Loop(it) => {
            it.body.awaits || matches!(&it.kind, LoopKind::While(test) if test.awaits)
        }
        Kind::Block(block) => block.block.awaits,
        Kind::Lazy { right, .. } => right.awaits,
        _ => false,
    }
}

impl Lowerer<'_> {
    /// Lowers an expression, and gives its residual.
    pub(super) fn value(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        self.held_whole(expr, temps).unwrap_or_else(|| self.unheld(expr, temps))
    }

    pub(super) fn unheld(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let outer_values = self.native_values;
        self.native_values += usize::from(expr.holds_values() && !is_split(expr));
        let lower = |this: &mut Self| this.noting_unwinds(expr, |it| it.residual_of(expr, temps));
        let pending_from = self.order.pending_from;
        if matches!(expr.kind, Kind::Call(_) | Kind::Compose(_) | Kind::Assign(_)) {
            self.order.pending_from.get_or_insert(expr.first_use);
        }
        let residual = self.as_written(expr, lower);
        (self.native_values, self.order.pending_from) = (outer_values, pending_from);
        if !matches!(expr.kind, Kind::Assign(_)) {
            self.out.flow.end_expression();
        }
        residual
    }

    fn residual_of(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let temps = if expr.has_operands() { temps } else { temps.nested() };
        match &expr.kind {
            Kind::Block(block) if block.label.is_none() || !block.block.awaits => {
                self.block_expr(block, temps)
            }
            _ if is_split(expr) => self.carried(expr, temps),
            Kind::Constant(tokens) => tokens.clone(),
            Kind::Read(place) => self.read(place, temps),
            // `let` extends nothing through a method call.
            Kind::Call(_) if temps.extended.is_some() => {
                self.residual_of(expr, Temps { extended: None, ..temps })
            }
            _ if temps.slot_scope().is_some()
                && expr.hides_temporaries()
                && self.can_be_held(expr) =>
            {
                let holding =
                    temps.extended.map_or(Holding::Operand, |it| Holding::Extended(it.scope));
                self.hold(expr, temps.inner(), holding, |this| {
                    this.residual_of(expr, Temps::NATIVE)
                })
            }
            Kind::Borrow { operator, mutable, place } => self
                .extended_borrow(expr, None, temps)
                .unwrap_or_else(|| self.borrow(operator, *mutable, place, temps)),
            Kind::Pin(path, value) => self.pin(path, value, temps),
            Kind::Compose(compose) if compose.form.is_scope() => {
                self.lending(expr, temps.inner(), Ending::Nested, |this| {
                    this.compose((compose, expr.id), None, temps)
                })
            }
            Kind::Compose(compose) => self.compose((compose, expr.id), expr.parens, temps),
            Kind::Call(call) => self.call(call, expr.parens, temps),
            Kind::Update(update) => self.update((update, expr), temps),
            Kind::Assign(assign) => self.assign(assign, temps),
            Kind::Lazy { left, operator, right } => self.native_lazy(left, *operator, right),
            Kind::If(branch) if branch.edition == Edition::Since2024 => {
                self.lending(expr, temps, Ending::Nested, |this| this.native_if(branch, temps))
            }
            Kind::If(branch) => self.native_if(branch, temps),
            Kind::Match(choice) => self.native_match((choice, expr), temps),
            Kind::Loop(it) => {
                self.lending(expr, temps.inner(), Ending::Nested, |this| this.native_loop(it))
            }
            Kind::Break(jump, value) => self.break_(jump, value.as_deref(), temps),
            Kind::Continue(jump) => self.continue_(jump),
            Kind::Return(value) => self.return_(value.as_deref(), expr.start, temps),
            Kind::Await(awaited, site) => self.suspend((expr, awaited), *site, temps),
            Kind::Closure(closure) => self.closure(closure),
            Kind::Macro(call) => self.unknown_macro(expr, call, temps),
            Kind::Let(pattern, _) => {
                self.refuse(
                    syn::spanned::Spanned::span(&pattern.syntax),
                    "`let` is not allowed here",
                );
                quote!(false)
            }
            Kind::Block(_) => unreachable!("a labelled block with an await is split"),
        }
    }

    /// Lowers an expression, and hands its value to `dest` in each arm in which it can end.
    pub(super) fn deliver_to(&mut self, dest: &Dest, expr: &Expr, temps: Temps) {
        if !is_split(expr) || self.is_an_inner_choice(dest, expr) {
            self.expect_at(dest, expr);
            let ending = if temps.is_terminal { Ending::Terminal } else { Ending::Nested };
            let value = self.whole_value(expr, temps, ending);
            let value = self.branch_value(dest, Branch::Value(expr), value);
            return self.deliver(dest, value);
        }
        let temps = temps.nested();
        let doubt = self.doubt_about_branches(dest, expr);
        self.with_late_branches(dest, doubt, |this| match &expr.kind {
            Kind::If(branch) => this.split_if(branch, dest, temps),
            Kind::Match(choice) => this.split_match(choice, dest, temps),
            Kind::Loop(it) => this.split_loop(it, dest),
            Kind::Block(block) => this.split_block(block, dest, temps),
            Kind::Lazy { left, operator, right } => this.split_lazy(left, *operator, right, dest),
            _ => unreachable!("nothing else is split"),
        });
    }

    /// Lowers split control flow whose value is needed after its branches have joined.
    fn carried(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let is_unit = match &expr.kind {
            Kind::If(branch) => branch.otherwise.is_none(),
            Kind::Loop(it) => !matches!(it.kind, LoopKind::Forever),
            _ => false,
        };
        if is_unit {
            self.deliver_to(&Dest::Discard, expr, temps.held());
            return quote!(());
        }
        let (carry, expected) = (self.names.numbered("result"), self.expected.remove(&expr.id));
        if let Some(Expected::Token(ty)) = &expected {
            self.emit(quote!(if false { loop {} #carry.ty().is_like(#ty) }));
        }
        let dest = Dest::Carry(carry.clone());
        let lower = |this: &mut Self| this.deliver_to(&dest, expr, temps.held());
        match expected {
            Some(_) => lower(self),
            None => self.with_a_common_type(&carry, expr, |this| {
                this.with_late_branches(&dest, Some(Doubt::Untyped), lower)
            }),
        }
        let (frame, is_reached) = (local("frame"), self.out.flow.cursor.is_some());
        let ty = match &expected {
            Some(Expected::Written(ty)) => quote!(::<#ty>),
            None if !is_reached => quote!(::<()>),
            _ => quote!(),
        };
        self.out.carries.push(carry.clone());
        self.out.shared.push(quote!(let #carry = &#frame.carry #ty ();));
        match expected {
            _ if !is_reached => quote!(loop {}),
            Some(Expected::Written(_)) => quote!(#carry.take()),
            // Natively each branch is coerced by itself.
            _ => self.coerced_late(expr, Owners::MayChange, quote!(#carry.take())),
        }
    }

    fn return_(&mut self, value: Option<&Expr>, start: Span, temps: Temps) -> TokenStream {
        let outer = std::mem::replace(&mut self.returning, ScopeId(self.scopes.len()));
        let residual = match value {
            Some(value) if is_split(value) && !temps.usual.outlasts => {
                self.deliver_to(&Dest::Return, value, temps.inner());
                quote!(loop {})
            }
            _ => {
                let unit = parens(start, TokenStream::new());
                value.into_iter().for_each(|it| self.expect_at(&Dest::Return, it));
                let value = value.map_or(unit, |value| self.value(value, temps.inner()));
                self.handing(&Dest::Return, value)
            }
        };
        (self.returning, self.has_returned) = (outer, true);
        residual
    }
}
