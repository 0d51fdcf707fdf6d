//! Field types for a function with no type parameters: stand-ins with the size and alignment of the
//! types that the probe gives.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::Index;

use super::Named;
use crate::emit::quiet;
use crate::layout::{Phase, Release};
use crate::tokens::{local, text};

impl Named<'_> {
    /// The name of a hidden item beside the enum.
    pub(super) fn item(&self, suffix: &str) -> Ident {
        Ident::new(&format!("{}_{suffix}", text(&self.compiled.future)), Span::call_site())
    }

    /// It is evaluated in a function that is generic over the lifetimes, and so cannot assume that
    /// they are `'static`.
    pub(super) fn constant(
        &self,
        name: &Ident,
        ty: &TokenStream,
        value: &TokenStream,
    ) -> TokenStream {
        // The signature has only pointers and a `bool`. For any other, optimised builds look at all
        // the crate's `async` closures first, and one that needs this constant makes a cycle.
        let (quiet, result) = (quiet(), local("result"));
        let parameter = quote!(#result: &mut ::core::option::Option<#ty>);
        let body = quote!(*#result = ::core::option::Option::Some({ #value }); true);
        let function =
            self.generic_function(&parameter, &quote!(), &quote!(::core::primitive::bool), &body);
        quote! {
            #quiet const #name: #ty = {
                #function
                let mut #result = ::core::option::Option::None;
                __evaluate(::core::ptr::null(), &mut #result);
                #result.unwrap()
            };
        }
    }

    pub(super) fn measured_types(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let fields = compiled.inferred_fields();
        if fields.is_empty() {
            return TokenStream::new();
        }
        let (layouts, count, probed, types) =
            (self.item("LAYOUTS"), fields.len(), local("probed"), local("types"));
        let (probe, modes) = (self.call("probe"), compiled.modes());
        let indices: Vec<_> = (0..count).map(Index::from).collect();
        let tokens = fields.iter().map(|&it| compiled.field_type_token(it));
        let measures = fields.iter().map(|it| {
            match (it.phase, &compiled.layout.placements[it.slot.0].release) {
                (Phase::Remains, Some(Release::IfNoDrop)) => quote!(layout_when_dead),
                _ => quote!(layout),
            }
        });
        let value = quote! {
            let #types = unsafe {
                #support::conjure_result(&|| { let #probed = #probe; #modes (#(#tokens,)*) })
            };
            [#(#types.#indices.#measures()),*]
        };
        let constant = self.constant(&layouts, &quote!([::core::alloc::Layout; #count]), &value);
        let aliases = fields.iter().map(|&it| self.compiled.field_alias(it));
        quote! {
            #(type #aliases =
                #support::Inferred<{ #layouts[#indices].size() }, { #layouts[#indices].align() }>;)*
            #constant
        }
    }
}
