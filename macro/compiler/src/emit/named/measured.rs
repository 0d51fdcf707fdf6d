//! Field types for a function with no type parameters: stand-ins with the size and alignment of the
//! types that the probe gives.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::Index;

use super::Named;
use crate::emit::quiet;
use crate::flow::SlotId;
use crate::tokens::{local, text};

impl Named<'_> {
    /// The name of a hidden item beside the enum.
    pub(super) fn item(&self, suffix: &str) -> Ident {
        Ident::new(&format!("{}_{suffix}", text(&self.compiled.future)), Span::call_site())
    }

    pub(super) fn alias(&self, slot: SlotId) -> Ident {
        self.item(&text(&self.compiled.machine.slots[slot.0].name))
    }

    /// It is evaluated in a function that is generic over the lifetimes, and so cannot assume that
    /// they are `'static`.
    pub(super) fn constant(
        &self,
        name: &Ident,
        ty: &TokenStream,
        value: &TokenStream,
    ) -> TokenStream {
        let (quiet, function) = (quiet(), self.generic_function(&TokenStream::new(), ty, value));
        quote!(#quiet const #name: #ty = { #function __evaluate(::core::marker::PhantomData) };)
    }

    pub(super) fn measured_types(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let slots: Vec<_> = compiled.inferred_fields().collect();
        if slots.is_empty() {
            return TokenStream::new();
        }
        let (layouts, count, probed, types) =
            (self.item("LAYOUTS"), slots.len(), local("probed"), local("types"));
        let (probe, modes, positions) =
            (self.call("probe"), compiled.modes(), (0..count).map(Index::from));
        let tokens = slots.iter().map(|&slot| compiled.field_type_token(slot));
        let value = quote! {
            let #types = unsafe { #support::conjure_result(&|| { let #probed = #probe; #modes (#(#tokens,)*) }) };
            [#(#types.#positions.layout()),*]
        };
        let constant = self.constant(&layouts, &quote!([::core::alloc::Layout; #count]), &value);
        let (aliases, positions) =
            (slots.iter().map(|&slot| self.alias(slot)), (0..count).map(Index::from));
        quote! {
            #(type #aliases = #support::Inferred<{ #layouts[#positions].size() }, { #layouts[#positions].align() }>;)*
            #constant
        }
    }
}
