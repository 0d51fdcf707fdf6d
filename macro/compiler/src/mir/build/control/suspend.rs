//! Lowers `.await`.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::front::tokens::{idents, located_within};
use crate::hir::{Body, Closure, Compose, Expr, Form, Kind, Operand, Standing, UseId};
use crate::mir::build::{Copy, Home, Lowerer, Role, Temps};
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
    /// The closure, if this is a call of `poll_fn` that holds nothing but borrows. It is `FnMut`, so without
    /// `move` it takes nothing from the variables around it, but in code that never runs.
    fn stateless<'e>(self, awaited: &'e Expr, body: &Body) -> Option<&'e Closure> {
        let Kind::Compose(Compose { form: Form::Function, operands, template }) =
            &awaited.without_parens().kind
        else {
            return None;
        };
        let [Operand::Value(Expr { kind: Kind::Closure(closure), .. })] = &operands[..] else {
            return None;
        };
        let path: Vec<_> = idents(template(&[])).map(|ident| ident.to_string()).collect();
        let is_poll_fn = match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["std" | "core", "future", "poll_fn"] => true,
            ["poll_fn"] => self != Self::FullPath,
            [.., "poll_fn"] => self == Self::AnyPath,
            _ => false,
        };
        let may_be_taken =
            |&id: &UseId| body.use_(id).in_move_closure && !body.variable_of(id).class.is_plain();
        (is_poll_fn && !closure.is_move && !closure.captures.iter().any(may_be_taken))
            .then_some(closure)
    }
}

impl Lowerer<'_> {
    pub fn suspend(
        &mut self,
        (whole, awaited): (&Expr, &Expr),
        site: usize,
        temps: Temps,
    ) -> TokenStream {
        let (site, end) = ((site, whole.start), awaited.next_use);
        let stateless = self.context.poll_fn.stateless(awaited, self.body);
        let value = match (awaited.as_macro().filter(|it| it.awaited().is_some()), stateless) {
            (Some(call), _) => self.value_of_awaiting_macro((whole, call), site, temps),
            (None, Some(closure)) => {
                // Each poll follows the references again, and the closure may have changed what they borrow.
                self.tether(closure, |this, id| this.may_hold_a_borrow_of(id, awaited.uses()));
                self.await_anew(awaited, site)
            }
            (None, None) => {
                self.unguarded.clear();
                let source = (self.whole_variable(awaited), awaited.syntax);
                self.awaited = Some(awaited.id);
                let future = self.value(awaited, temps.inner().held());
                self.await_stored(future, site, Some(source))
            }
        };
        self.order.resumed_at = end;
        value
    }

    /// Made anew for each poll, it needs no field.
    fn await_anew(&mut self, awaited: &Expr, site: (usize, Span)) -> TokenStream {
        let support = self.support;
        self.unguarded.clear();
        self.enter_state(site.0);
        self.closures.only_borrows = true;
        let mut callee = Vec::from_iter(self.value(awaited.without_parens(), Temps::NATIVE));
        self.closures.only_borrows = false;
        let arguments = callee.pop();
        let future =
            quote!(#support::core_poll_fn(::core::future::poll_fn, #(#callee)*) #arguments);
        self.wait(Polled::Anew(future), site)
    }

    /// `source` is the variable and the expression that the future is made from.
    pub fn await_stored(
        &mut self,
        awaited: TokenStream,
        (site, start): (usize, Span),
        source: Option<(Option<SlotId>, Option<*const syn::Expr>)>,
    ) -> TokenStream {
        let scope = self.open_scope();
        let slot = self.add_slot(scope, Role::Future(site));
        (self.slot(slot).source, self.slot(slot).made_from) = source.unwrap_or_default();
        self.act(slot, Action::Set);
        self.push(Step::Start { future: slot, awaited, span: self.body.awaits[site].span });
        self.enter_state(site);
        let is_ended_in_place = source.is_some() && !matches!(self.copy, Copy::View(_));
        let polled = if is_ended_in_place { Polled::Ending(slot) } else { Polled::Stored(slot) };
        let output = self.wait(polled, (site, start));
        self.act(slot, Action::Take);
        self.scopes.pop();
        if is_ended_in_place { self.ending_the_await(slot, &output, (site, start)) } else { output }
    }

    /// An expression that drops the future. As natively, a type that is expected of it is given to the output first.
    fn ending_the_await(
        &mut self,
        slot: SlotId,
        output: &TokenStream,
        (site, start): (usize, Span),
    ) -> TokenStream {
        let (future, standing) = (self.name(slot), self.body.awaits[site].standing);
        let is_operand = |it: &SlotId| {
            let slot = &self.out.slots[it.0];
            slot.role == Role::Operand && !slot.plain
        };
        // If a `Deref` panics, the future must drop before the operands, which are on the stack by then.
        let follows_operands =
            standing == Standing::Within && self.scopes.iter().flatten().any(is_operand);
        self.coercing = (standing == Standing::Within).then_some(slot);
        let call = match follows_operands {
            _ if self.is_probe() => quote!(#future.output()),
            true => quote!(#future.scope().end(#output)),
            false => quote!(#future.end(#output)),
        };
        match standing {
            Standing::Examined | Standing::Within => located_within(call, start),
            _ => call,
        }
    }

    /// Emits the poll that opens a state, and gives its result, which stands at `start`.
    pub fn wait(&mut self, future: Polled, (site, start): (usize, Span)) -> TokenStream {
        let (output, span) = (self.body.guest("value", start), self.body.awaits[site].span);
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
