//! The probe: a copy of the poll loop that is type-checked, but never borrow-checked or run.
//!
//! It returns a tuple of type tokens: first the closure of each question, then the type of each
//! field that is not an argument.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Index, Safety, Signature, parse_quote};

use crate::flow::SlotId;
use crate::function::Compiled;
use crate::lower::Sizing;
use crate::signature;
use crate::tokens::local;

impl Compiled<'_> {
    pub(super) fn inferred_fields(&self) -> impl Iterator<Item = SlotId> {
        self.inferred.iter().copied()
    }

    pub(super) fn probe_signature(&self) -> Signature {
        let mut signature = signature::with_plain_names(self.function.signature, &self.arguments);
        let (support, count) = (&self.support, self.probe.questions.len() + self.inferred.len());
        let tokens = std::iter::repeat_n(quote!(#support::Ty<impl ::core::marker::Sized>), count);
        (signature.ident, signature.safety) = (self.helper_name("probe"), Safety::Default);
        signature.output = parse_quote!(-> (#(#tokens,)*));
        signature
    }

    pub(super) fn probe_body(&self) -> TokenStream {
        let (support, probe, name) = (&self.support, &self.probe, &self.state);
        if probe.questions.is_empty() && self.inferred.is_empty() {
            return TokenStream::new();
        }
        let (frame, cx, state) = (local("frame"), local("cx"), local("state"));
        let output =
            signature::inferring_impl_trait(&signature::output(self.function.signature, support));
        let step = self.step_type(&quote!(#output));
        let (state_loop, states) = self.state_loop(probe, &quote!(loop {}));

        let slots = self.declaration_order().into_iter().map(|slot| {
            let (name, annotation) = (&probe.slots[slot.0].name, self.annotation(slot));
            let argument =
                self.argument_of(slot).map(|position| &self.arguments[position].name).into_iter();
            quote!(let #name #annotation = #frame.local(); #(#name.set(#argument);)*)
        });
        let (witness, names) = (self.helper("witness"), self.arguments.iter().map(|it| &it.name));
        let fields = self.inferred_fields().map(|slot| &probe.slots[slot.0].name);
        let (questions, items, shared, shim) =
            (&probe.questions, &self.body.shared_items, &probe.shared, self.recursion_shim());
        quote! {
            loop {}
            #shim
            #states
            unsafe {
                let #frame = #support::witness(&|| #witness(#(#names),*)).passed().probe::<#name, #step>();
                #(#items)*
                #(let #questions = #support::Ty::new();)*
                #(#slots)*
                #(#shared)*
                let #cx: &mut ::core::task::Context<'_> = #support::any();
                #frame.run(|mut #state| { loop {} #state_loop });
                (#(#questions,)* #(#fields.ty(),)*)
            }
        }
    }

    /// Statements that read each question's answer from `probed`.
    pub(super) fn modes(&self) -> TokenStream {
        let (probed, questions) = (local("probed"), &self.machine.questions);
        let positions = (0..questions.len()).map(Index::from);
        quote!(#(let #questions = #probed.#positions.answer().mode();)*)
    }

    /// The `Ty` of an inferred field, from `probed` and the modes.
    pub(super) fn field_type_token(&self, slot: SlotId) -> TokenStream {
        let position = self.inferred.binary_search(&slot).expect("the field is inferred");
        let (probed, position) =
            (local("probed"), Index::from(self.machine.questions.len() + position));
        match &self.machine.slots[slot.0].sizing {
            Sizing::Same => quote!(#probed.#position),
            Sizing::Remains(mode) => quote!(#mode.remains(#probed.#position)),
            Sizing::Reserved(mode) => quote!(#mode.reserved(#probed.#position)),
        }
    }
}
