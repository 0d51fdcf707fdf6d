//! Copies of a macro that awaits, which never run. They confirm what it does with the variables that it takes.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::{Awaiting, Ending, NativeLet, Taken};
use crate::front::tokens::{local, rewrite};
use crate::hir::Awaited;
use crate::mir::SlotId;
use crate::mir::build::macro_moves::forms::twinned;
use crate::mir::build::macro_moves::spending::{Proof, borrowing_no_copy};
use crate::mir::build::macros::extension::beside_ballasts;
use crate::mir::build::{Lowerer, Temps};

/// What a copy of the macro needs, which never runs.
pub struct Copies<'a> {
    /// The name and the slot of each variable.
    pub variables: Vec<(&'a Ident, Ident)>,
    /// Where the real one leaves its value.
    pub given: SlotId,
    pub ending: Ending,
}

impl Lowerer<'_> {
    /// A statement that uses a copy of the macro's value, and gives it the type of the real one if it can have that.
    pub(super) fn like_the_value(
        &self,
        it: &Awaiting<'_>,
        call: TokenStream,
        copies: &Copies<'_>,
    ) -> TokenStream {
        self.twinned_with_the_value(&self.value_of_a_copy(it, call, copies), copies)
    }

    fn value_of_a_copy(
        &self,
        it: &Awaiting<'_>,
        call: TokenStream,
        copies: &Copies<'_>,
    ) -> TokenStream {
        copies.ending.around((it.around)(self.coerced_copy(it, call, copies)), self.support)
    }

    fn coerced_copy(
        &self,
        it: &Awaiting<'_>,
        call: TokenStream,
        copies: &Copies<'_>,
    ) -> TokenStream {
        let given = self.name(copies.given);
        it.coerced(call, (&quote!(#given.ty().given()), copies.ending), self.support)
    }

    fn twinned_with_the_value(&self, code: &TokenStream, copies: &Copies<'_>) -> TokenStream {
        let given = self.name(copies.given);
        let twins = twinned(&quote!(#given.ty().given()), code, self.support);
        quote!(#twins;)
    }

    /// A block in which these statements can make the macro's jumps, and see its variables but for one.
    pub(super) fn block_for_a_copy(
        &self,
        copies: &Copies<'_>,
        but: Option<&Ident>,
        statements: &TokenStream,
    ) -> TokenStream {
        let others = copies.variables.iter().filter(|it| it.0 != "self" && Some(it.0) != but);
        let (names, slots): (Vec<_>, Vec<_>) = others.map(|it| (it.0, &it.1)).unzip();
        let round = self.taking_jumps(
            &[],
            &quote!(#(let mut #names = #slots.ty().any();)* #statements loop {}),
        );
        let frame = local("frame");
        quote!(async { if false { return #frame.output().any() } #round loop {} })
    }

    /// Statements for the probe, which confirm that the macro takes all of what it seems to.
    pub(super) fn confirm_all_taken(
        &mut self,
        it: &Awaiting<'_>,
        taken: &[Taken<'_>],
        copies: &Copies<'_>,
    ) -> TokenStream {
        let (definitions, copy) =
            (&it.call.definitions, self.like_the_value(it, it.call.tokens.clone(), copies));
        let statements = quote!(loop {} #definitions #copy);
        let weighings = taken.iter().map(|Taken { name, slot, mode }| {
            let (block, slot) =
                (self.block_for_a_copy(copies, Some(name), &statements), self.name(*slot));
            self.confirm_taken_whole((name, &quote!(*#slot.place())), mode, &block)
        });
        weighings.collect()
    }

    /// Whether the macro stands where `let` would extend a temporary, which its closure ends with the statement.
    fn may_extend(&self, it: &Awaiting<'_>, temps: Temps) -> bool {
        match it.call.awaited() {
            Some(Awaited::Use) => false,
            Some(Awaited::Borrow) => temps.extended.is_some(),
            _ => temps.extended.is_some() || self.doubtful_calls > 0,
        }
    }

    /// A statement for the probe. It finds such a temporary even if the value has no reference to it.
    pub(super) fn weigh_extension(
        &mut self,
        it: &Awaiting<'_>,
        copies: &Copies<'_>,
        temps: Temps,
    ) -> TokenStream {
        let may_extend = self.may_extend(it, temps) || it.native_let.is_some();
        if !may_extend || it.call.awaited() != Some(Awaited::Call) {
            return TokenStream::new();
        }
        let (support, value, given) = (self.support, local("value"), self.name(copies.given));
        let ty = it.expected_type((&quote!(#given.ty().given()), copies.ending), support);
        let (ty, call) =
            (ty.unwrap_or(quote!(#support::Ty::new())), (it.around)(it.call.tokens.clone()));
        let plain = NativeLet {
            statement: quote! {
                let #support::Expecting { extended: #value, .. } = #support::Expecting { ty: #ty, extended: #call };
            },
            value: quote!(#value),
        };
        let NativeLet { statement, value } = it.native_let.unwrap_or(&plain);
        let used =
            self.twinned_with_the_value(&copies.ending.around(value.clone(), support), copies);
        let definitions = &it.call.definitions;
        let statements = self.without_awaits(quote!(#definitions #statement #used));
        let question = self.question_of_extension(it.call, quote!({}));
        let block = self.block_for_a_copy(copies, None, &beside_ballasts(support, &statements));
        self.check(quote!(#question.is_like(#support::weighed(#block));))
    }

    /// The statements with the type of each await, and no suspension. Across one, a value would have a room that
    /// tells nothing.
    pub(super) fn without_awaits(&self, statements: TokenStream) -> TokenStream {
        let statements = rewrite(statements, &mut |tokens, at| match &tokens[at] {
            TokenTree::Ident(it) if it == "await" => Some(quote!(__awaited())),
            _ => None,
        });
        let support = self.support;
        quote!(use #support::Awaitable as _; #statements)
    }

    /// A statement for the machine, with a copy of the macro that never runs. It proves that nothing is
    /// left of what is taken, and that the value borrows no temporary that `let` would extend.
    pub(super) fn checking_copy(
        &self,
        it: &Awaiting<'_>,
        taken: &[Taken<'_>],
        copies: &Copies<'_>,
        temps: Temps,
    ) -> TokenStream {
        let may_extend = self.may_extend(it, temps);
        if self.is_probe() || !may_extend && taken.is_empty() {
            return TokenStream::new();
        }
        let proofs: Vec<_> = taken.iter().map(|it| Proof::of(it.name, self.body)).collect();
        let declarations = proofs.iter().map(Proof::declaration);
        let checks = proofs.iter().zip(taken).map(|(proof, it)| proof.check(&it.mode));
        let marked = proofs.iter().fold(it.call.tokens.clone(), |code, proof| proof.marking(code));
        let (support, value) = (self.support, local("value"));
        let typed = |call| self.like_the_value(it, call, copies);
        // A pattern may leave out the borrow for which the temporary is extended.
        let statements = match may_extend {
            true => {
                let (typed, marked) =
                    (typed(quote!(#value)), self.coerced_copy(it, marked, copies));
                quote!(let mut #value = #support::then(#marked, ()); ::core::mem::forget(&#value); #typed)
            }
            false => typed(marked),
        };
        let definitions = &it.call.definitions;
        let unmarked = (!taken.is_empty()).then(|| {
            let code = self.value_of_a_copy(it, it.call.tokens.clone(), copies);
            let value =
                borrowing_no_copy(&code, taken.iter().map(|it| (it.name, &it.mode)), support);
            let twins = self.twinned_with_the_value(&value, copies);
            quote!(if false { #twins loop {} })
        });
        let statements = quote!(#definitions #unmarked #(#declarations)* #statements #(#checks)*);
        let block = self.block_for_a_copy(copies, None, &statements);
        quote!(if false { let _ = #block; })
    }
}
