//! Keeps a recursive call's type out of the probe.
//!
//! An opaque future has the probe's types as parameters, so none of those may mention it. Recursion
//! goes through a box, and a box has the same layout whatever future is in it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Lowerer;
use crate::tokens::idents;
use crate::tree::{Compose, Expr, Form, Kind, Operand};

/// Which calls give a stand-in future in the probe.
#[derive(Clone, Copy)]
pub enum Erasure<'a> {
    None,
    /// The call in each `Box::pin(call).await`.
    AwaitedBoxes,
    /// Those, and each call of this name that is not awaited at once.
    Recursive(&'a Ident),
}

impl Lowerer<'_> {
    /// Looks at what is about to be awaited.
    pub(super) fn note_boxed_call(&mut self, awaited: &Expr) {
        let awaited = awaited.without_parens();
        self.awaited.push(awaited);
        let Kind::Compose(Compose { form: Form::Function { .. }, operands, template }) =
            &awaited.kind
        else {
            return;
        };
        let path: Vec<_> = idents(template(&[])).collect();
        if let ([.., owner, function], [Operand::Value(call)]) = (&path[..], &operands[..]) {
            if owner == "Box" && function == "pin" {
                self.boxed.push(call.without_parens());
            }
        }
    }

    pub(super) fn is_erased(&self, expr: &Expr) -> bool {
        let callee = || match &expr.kind {
            Kind::Call(call) => idents(call.method.clone()).next(),
            Kind::Compose(Compose { form: Form::Function { .. }, template, .. }) => {
                idents(template(&[])).last()
            }
            _ => None,
        };
        let is_among = |list: &[*const Expr]| list.contains(&std::ptr::from_ref(expr));
        match self.context.erasure {
            _ if !self.is_probe() => false,
            Erasure::None => false,
            _ if is_among(&self.boxed) => true,
            Erasure::AwaitedBoxes => false,
            Erasure::Recursive(name) => !is_among(&self.awaited) && callee().as_ref() == Some(name),
        }
    }

    pub(super) fn erase_if(&self, is_erased: bool, call: TokenStream) -> TokenStream {
        let support = self.support;
        if is_erased { quote!(#support::erase(#call).future()) } else { call }
    }
}
