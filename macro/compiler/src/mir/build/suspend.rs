//! Lowers `.await`.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::{Home, Lowerer, Role, Temps};
use crate::front::tokens::idents;
use crate::hir::{Compose, Expr, Form, Kind, MacroPosition, Operand};
use crate::mir::{Action, Polled, SlotId, Step};

/// Which paths are taken to name core's `poll_fn`. If one does not, the build fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PollFn {
    /// `std::future::poll_fn` and `core::future::poll_fn`.
    FullPath,
    /// Those, and `poll_fn`.
    Bare,
    /// Any that ends in `poll_fn`.
    AnyPath,
}

impl PollFn {
    /// Whether this is a call of `poll_fn` that holds nothing but borrows. Its closure is `FnMut`,
    /// so without `move` it takes nothing from the variables around it.
    fn is_stateless(self, awaited: &Expr) -> bool {
        let Kind::Compose(Compose { form: Form::Function, operands, template }) =
            &awaited.without_parens().kind
        else {
            return false;
        };
        let [Operand::Value(Expr { kind: Kind::Closure(closure), .. })] = &operands[..] else {
            return false;
        };
        let path: Vec<_> = idents(template(&[])).map(|ident| ident.to_string()).collect();
        let is_poll_fn = match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["std" | "core", "future", "poll_fn"] => true,
            ["poll_fn"] => self != Self::FullPath,
            [.., "poll_fn"] => self == Self::AnyPath,
            _ => false,
        };
        is_poll_fn && !closure.is_move
    }
}

impl Lowerer<'_> {
    pub(super) fn suspend(
        &mut self,
        awaited: &Expr,
        (site, start): (usize, Span),
        temps: Temps,
    ) -> TokenStream {
        let (span, end) = (self.body.awaits[site].span, awaited.next_use);
        self.unguarded.clear();
        if self.context.poll_fn.is_stateless(awaited) {
            // Made anew for each poll, it needs no field.
            let support = self.support;
            self.enter_state(site);
            self.captures_borrow = true;
            let mut callee = Vec::from_iter(self.value(awaited.without_parens(), Temps::NATIVE));
            let arguments = callee.pop();
            let future =
                quote!(#support::core_poll_fn(::core::future::poll_fn, #(#callee)*) #arguments);
            (self.captures_borrow, self.resumed_at) = (false, end);
            return self.wait(Polled::Anew(future), span, start);
        }

        let (source, made_from) = (self.whole_variable(awaited), awaited.syntax);
        self.awaited = Some(awaited.id);
        let hidden = awaited.as_macro().filter(|it| it.position == MacroPosition::Awaited);
        let awaited = match hidden {
            Some(call) => self.begin_awaiting_macro(call, temps),
            None => self.value(awaited, temps.inner().held()),
        };
        let scope = self.open_scope();
        let slot = self.add_slot(scope, Role::Future(site));
        (self.slot(slot).source, self.slot(slot).made_from) = (source, made_from);
        self.act(slot, Action::Set);
        self.push(Step::Start { future: slot, awaited, span });
        self.enter_state(site);
        self.resumed_at = end;
        let value = self.wait(Polled::Stored(slot), span, start);
        self.act(slot, Action::Take);
        self.scopes.pop();
        if hidden.is_some() { self.finish_awaiting_macro(&value, start) } else { value }
    }

    /// Emits the poll that opens a state, and gives its result, which stands at `start`.
    fn wait(&mut self, future: Polled, span: Span, start: Span) -> TokenStream {
        let output = self.body.guest("value", start);
        self.push(Step::Suspend { future, output: output.clone(), span });
        quote!(#output)
    }

    fn whole_variable(&self, expr: &Expr) -> Option<SlotId> {
        let Kind::Read(place) = &expr.without_parens().kind else { return None };
        let id = place.variable().filter(|_| place.projections.is_empty())?;
        match self.homes[self.body.use_(id).variable.0] {
            Home::Slot(slot) => Some(slot),
            Home::Native | Home::Alias(_) => None,
        }
    }
}
