//! Finds the root of a place and lowers its operands.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::place::{Base, Purpose, Resolved, Step, without_destructors};
use crate::front::tokens::{idents, parens};
use crate::hir::{Access, Awaited, Expr, Kind, Place, Projection, Promotion, Root, UseId};
use crate::mir::build::{Home, Lowerer, Retention, Role, Temps};
use crate::mir::{self, Action, SlotId};

impl Lowerer<'_> {
    /// `self` cannot be the name of an ordinary variable.
    pub fn native_name(&self, ident: &Ident) -> Ident {
        if ident == "self" && !self.closures.names_self {
            self.body.guest("this", ident.span())
        } else {
            ident.clone()
        }
    }

    /// The value of an expression in a place context, where it must make a temporary.
    pub fn temporary_value(&mut self, value: &Expr, temps: Temps) -> TokenStream {
        let tokens = self.value(value, temps);
        let is_variable = matches!(value.without_parens().kind, Kind::Await(..))
            && idents(tokens.clone()).count() == 1;
        if is_variable { quote!({ #tokens }) } else { tokens }
    }

    /// Only a borrow passes `temps.extended` on to this.
    pub fn resolve(&mut self, place: &Place, temps: Temps, purpose: Purpose) -> Resolved {
        if let Some(resolved) = self.extended_place(place, temps) {
            return resolved;
        }
        let awaits = |it: &Projection| matches!(it, Projection::Index(_, index) if index.awaits);
        let last_await = place.projections.iter().rposition(awaits);
        let before = &place.projections[..last_await.unwrap_or(0)];
        if before.iter().any(|it| matches!(it, Projection::Index(..))) {
            let message = "#[unsugar] cannot keep an indexed place while a later index awaits; \
                           await first, in a `let`, and index with the variable";
            self.refuse(place.span, message);
        }

        let is_projected = temps.is_projected || !place.projections.is_empty();
        let root_temps = Temps { is_projected, ..temps.held_if(last_await.is_some()) };
        let is_delayed = purpose == Purpose::Shared && last_await.is_some();
        let purpose = if is_delayed { Purpose::Delayed } else { purpose };
        let mut resolved = match &place.root {
            Root::Variable(id) => self.variable(*id),
            Root::Value(value) => self
                .macro_as_root(place, root_temps)
                .unwrap_or_else(|| self.temporary((value, place.access), root_temps, purpose)),
        };
        if place.is_indexed() {
            self.use_before_operands(place);
        }
        if let Some(span) = place.root_parens {
            resolved.start = span;
            if let Base::Native(root) = &mut resolved.base {
                *root = parens(span, std::mem::take(root));
            }
        }
        if last_await.is_some() {
            self.settle(&mut resolved);
        }
        for (at, projection) in place.projections.iter().enumerate() {
            let step = match projection {
                Projection::Field(member) => Step::Field(member.clone()),
                Projection::Deref(span) => Step::Deref(*span),
                Projection::Parens(span) => Step::Parens(*span),
                Projection::Index(span, index) => {
                    let home =
                        root_temps.extended.filter(|it| it.outlasts).unwrap_or(root_temps.usual);
                    if Some(at) == last_await {
                        self.refuse_repointing_index(&resolved, index.first_use);
                    }
                    let source = (place, span.base_parens.unwrap_or(span.start));
                    let tie = (Some(at) == last_await)
                        .then(|| self.reach_indexed(&mut resolved, source, (index, home.scope)));
                    let index = self.value(index, temps.inner());
                    Step::Index(
                        *span,
                        tie.flatten().map_or(index.clone(), |it| self.alike(&index, &it)),
                    )
                }
            };
            resolved.steps.push(step);
        }
        resolved
    }

    pub fn variable(&self, id: UseId) -> Resolved {
        let use_ = self.body.use_(id);
        let base = match (self.closures.captures.get(&id), self.homes[use_.variable.0]) {
            (_, Home::Native) => Base::Native(self.native_name(&use_.ident).into_token_stream()),
            (Some(capture), _) => capture.base(self.closures.inside),
            (None, Home::Slot(slot) | Home::Alias(slot)) => Base::Variable(slot, id),
        };
        match self.homes[use_.variable.0] {
            Home::Alias(_) => Resolved::behind(base, use_.ident.span()),
            _ => Resolved::at(base, use_.ident.span()),
        }
    }

    fn temporary(
        &mut self,
        (value, access): (&Expr, Access),
        temps: Temps,
        purpose: Purpose,
    ) -> Resolved {
        // A path may name a static, which is a place.
        let is_path = matches!(&value.without_parens().kind, Kind::Constant(tokens)
            if syn::parse2::<syn::ExprPath>(tokens.clone()).is_ok_and(|path| !path.path.is_ident("None")));
        let promotion = match purpose {
            Purpose::Unique if !is_path => Promotion::Never,
            // No borrow of a call's result is left behind.
            Purpose::Shared | Purpose::Delayed
                if value.is_call()
                    && !matches!(access, Access::Shared | Access::Receiver | Access::Cloned) =>
            {
                Promotion::Never
            }
            _ if is_path || value.is_literal() => value.promotion(),
            Purpose::Either | Purpose::Delayed => value.promotion().max(Promotion::Possible),
            // It may copy a `static mut`, and no borrow checker minds a raw pointer to it.
            _ if self.body.pointer_signs.any()
                && (access == Access::Receiver || !value.is_all_literals()) =>
            {
                value.promotion().max(Promotion::Possible)
            }
            _ => value.promotion(),
        };
        if promotion == Promotion::Likely && temps.slot_scope().is_some() {
            // A path stays inline, for it may name a static. A constant would then drop too early.
            self.check_items(without_destructors(value.doubtful_constants()));
            self.in_constant = true;
        }
        // A constant that is changed is a temporary, and no borrow checker minds a raw pointer to that.
        let may_point_at_it = access == Access::Modify
            || self.body.pointer_signs.any()
                && matches!(purpose, Purpose::Unique | Purpose::Either)
                && matches!(access, Access::Unique | Access::Receiver);
        if let (Some(path), true) =
            (value.as_path(), is_path && may_point_at_it && temps.slot_scope().is_some())
        {
            self.check_items(quote_spanned!(value.start=> let _ = &raw const #path;));
        }
        let is_reborrowed = matches!(value.without_parens().kind, Kind::Borrow { .. })
            || value.as_awaited_macro().is_some_and(|it| it.awaited() == Some(Awaited::Borrow));
        let inside = match temps.is_projected && !is_reborrowed {
            true => Temps { is_terminal: temps.is_terminal, ..temps.inner() },
            false => temps,
        };
        let base = match temps.slot_scope().filter(|_| promotion != Promotion::Likely) {
            None => Base::Native(self.temporary_value(value, inside)),
            Some(scope) => {
                let tokens = self.value(value, inside);
                let slot = self.add_slot(scope, Role::Temporary);
                self.slot(slot).made_from = value.syntax;
                if promotion == Promotion::Possible {
                    self.slot(slot).retention = Retention::Function;
                }
                self.act(slot, Action::Set);
                Base::Temporary(slot, Some(tokens))
            }
        };
        self.in_constant = false;
        Resolved::at(base, value.start)
    }

    /// Stores a temporary root now, so that the place can be evaluated in a later arm.
    pub fn settle(&mut self, place: &mut Resolved) {
        if let Base::Temporary(slot, value) = &mut place.base {
            if let Some(value) = value.take() {
                self.push(mir::Step::Set(*slot, value));
            }
        }
    }

    pub fn may_be_promoted(&self, slot: SlotId) -> bool {
        self.out.slots[slot.0].retention == Retention::Function
    }
}
