//! Values that lie in a slot with no type, and so are coerced later than natively. rustc confirms that this changes
//! nothing.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::early_copy::Owners;
use super::operand::OperandRef;
use crate::front::tokens::{local, located, respanned};
use crate::hir::{Access, Expr, Kind, Operand};
use crate::mir::build::Lowerer;

impl Lowerer<'_> {
    /// An operand that is coerced only after the await. rustc confirms that this runs no `Deref`.
    pub fn coerced_late(
        &mut self,
        operand: &Expr,
        owners: Owners,
        value: TokenStream,
    ) -> TokenStream {
        if operand.is_all_literals() {
            return value;
        }
        let support = self.support;
        let earlier = match owners {
            Owners::Stay => quote!(#support::DIRECT),
            Owners::MayChange => loads(),
        };
        let verdict = self.verdict(coercion(), earlier);
        let import = quote!(use #support::WithoutAlloc as _;);
        self.confirm_coercion(operand, (import, verdict), value)
    }

    /// A borrow of `operand`, which the expected type does not reach. rustc confirms that its coercion reads no
    /// reference, if the owner of that may be gone.
    pub fn loaded_late(&mut self, operand: &Expr, borrow: TokenStream) -> TokenStream {
        match self.may_outlast_its_owner(operand) {
            true => self.confirm_coercion(operand, (TokenStream::new(), loads()), borrow),
            false => borrow,
        }
    }

    fn confirm_coercion(
        &mut self,
        operand: &Expr,
        (before, verdict): (TokenStream, TokenStream),
        value: TokenStream,
    ) -> TokenStream {
        let support = self.support;
        let [it, expected] = ["it", "expected"].map(local);
        let answer = respanned(local("verdict").to_token_stream(), operand.start);
        let check = respanned(quote!(#support::runs_no_deref(#answer);), operand.start);
        let check = self.check(quote!(#before let #answer = #verdict; #check));
        if !self.is_probe() {
            return value;
        }
        quote!(({
            let (#it, #expected) = (::core::convert::identity(#value), #support::Ty::new());
            if false { #expected.any() } else { #check #it }
        }))
    }

    /// Whether a type that is expected of it could reach into a scope whose variables the borrow checker does not
    /// see. rustc passes one through a borrow, and through a generic call to its arguments.
    fn may_outlast_its_owner(&self, value: &Expr) -> bool {
        let is_inside = |it: &Expr| self.may_outlast_its_owner(it);
        match &value.kind {
            Kind::Block(_) | Kind::If(_) | Kind::Match(_) | Kind::Loop(_) => {
                value.awaits
                    || self.body.uses[value.uses()].iter().any(|it| it.access == Access::Macro)
            }
            Kind::Borrow { place, .. } => place.as_value().is_some_and(is_inside),
            Kind::Pin(_, value) => is_inside(value),
            Kind::Call(call) => call.arguments.iter().any(is_inside),
            Kind::Compose(it) => {
                it.operands.iter().any(|it| matches!(it, Operand::Value(it) if is_inside(it)))
            }
            _ => false,
        }
    }

    /// The right side of an operator, which has had a slot with no type. An only `impl` would natively have it coerced.
    pub fn stored_right_side(&mut self, source: &Expr, value: TokenStream) -> TokenStream {
        if source.may_end_a_scope() || self.may_outlast_its_owner(source) {
            self.coerced_late(source, Owners::MayChange, value)
        } else {
            value
        }
    }

    /// Has rustc confirm that no `Deref` runs on the first `early` operands, which are coerced late.
    pub fn coerce_by_context(
        &mut self,
        operands: &[OperandRef<'_>],
        early: usize,
        tokens: &mut [TokenStream],
    ) {
        let mut has_waited = false;
        for (at, (operand, tokens)) in operands.iter().zip(tokens).enumerate() {
            let OperandRef::Value(value) = operand else { continue };
            if at < early && !value.is_inert() {
                has_waited = true;
                let later = value.next_use.0..operands[operands.len() - 1].next_use().0;
                let owners = if value.may_end_a_scope() || self.may_outlast_its_owner(value) {
                    Owners::MayChange
                } else {
                    self.owners_during(later)
                };
                *tokens = self.coerced_late(value, owners, std::mem::take(tokens));
            } else if at >= early && has_waited && self.is_probe() {
                // In a block, a later element cannot have the earlier ones coerced to its own type.
                let element = located(std::mem::take(tokens), value.start);
                *tokens = quote!(({ #element }));
            }
        }
    }
}

/// The way from `it` to the type that is `expected`.
fn coercion() -> TokenStream {
    let [it, expected, frame] = ["it", "expected", "frame"].map(local);
    quote!(#frame.coercion(&#it, #expected))
}

/// The verdict on whether that reads a shared reference from behind another.
fn loads() -> TokenStream {
    let way = coercion();
    quote!(#way.__trail().__on().__on().__on().__loads())
}
