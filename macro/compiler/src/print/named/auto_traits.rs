//! The auto traits of an enum whose fields cannot tell.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::WherePredicate;

use super::Named;
use crate::front::options::Sendness;
use crate::front::tokens::local;
use crate::layout::Shape;
use crate::print::future::ImplHeader;

impl Named<'_> {
    pub(super) fn auto_traits(&self) -> TokenStream {
        match (&self.compiled.function.options.sendness, &self.compiled.shape) {
            (Sendness::Promised(bounds), _) => self.promised_send(bounds),
            (Sendness::Never, _) => self.never_send(),
            (Sendness::AsNative, Shape::Measured) => self.as_native(),
            // Written types speak for themselves, and a room is neither `Send` nor `Sync`.
            (Sendness::AsNative, _) => TokenStream::new(),
        }
    }

    fn span(&self) -> Span {
        Span::call_site().located_at(self.signature.ident.span())
    }

    fn as_native(&self) -> TokenStream {
        let (ImplHeader { parameters, ty, bounds, lints }, support) =
            (self.header(), &self.compiled.support);
        let (traits, witness, native) = (self.item("native"), self.witness_call(), local("native"));
        let mut bits = quote_spanned! {self.span()=>
            #support::auto_traits_of(&|| {
                use #support::Neither as _;
                let #native = #support::AutoTraits::of(&unsafe { #witness });
                (#native.native_send(), #native.native_sync(), #native.native_unwind_safe())
            })
        };
        if !self.generics.params.is_empty() {
            // In a constant, rustc would be free to take the lifetimes for `'static`.
            let function = self.generic_function(&quote!(), &quote!(::core::primitive::u8), &bits);
            bits = quote!(#function __evaluate(::core::ptr::null()));
        }
        quote! {
            #lints unsafe impl #parameters ::core::marker::Send for #ty
            where for<'__any> #traits: #support::IsSend, #bounds {}
            #lints unsafe impl #parameters ::core::marker::Sync for #ty
            where for<'__any> #traits: #support::IsSync, #bounds {}
            #lints impl #parameters ::core::panic::UnwindSafe for #ty
            where for<'__any> #traits: #support::IsUnwindSafe, #bounds {}
            #lints
            type #traits = #support::Native<{ #bits }>;
        }
    }

    /// A function with the enum's parameters, in which the arguments' implied bounds hold.
    ///
    /// Its signature has only a pointer and a number. For any other, optimised builds look at all the
    /// crate's `async` closures first, and one that needs its result makes a cycle.
    pub(super) fn generic_function(
        &self,
        more_bounds: &TokenStream,
        output: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (ImplHeader { parameters, bounds, .. }, arguments) = (self.header(), &self.arguments);
        let owner =
            self.compiled.function.self_type().map(|_| self.outside(quote!(Self))).into_iter();
        quote! {
            const fn __evaluate #parameters(_: *const (#(*const #owner,)* #(#arguments,)*)) -> #output
            where
                #bounds #more_bounds
            {
                #body
            }
        }
    }

    /// A call of the witness with the enum's own lifetimes, which is never evaluated.
    fn witness_call(&self) -> TokenStream {
        let (function, arguments, support) =
            (self.helper("witness"), &self.arguments, &self.compiled.support);
        quote!(#function(#(#support::any::<#arguments>()),*))
    }

    fn promised_send(&self, stated: &[WherePredicate]) -> TokenStream {
        let (ImplHeader { parameters, ty, bounds, lints }, support) =
            (self.header(), &self.compiled.support);
        let (stated, witness) = (self.outside(quote!(#(#stated,)*)), self.witness_call());
        let check =
            quote_spanned!(self.span()=> let _ = || #support::require_send(unsafe { #witness }););
        let (check, seen) =
            (self.generic_function(&stated, &quote!(()), &check), self.compiled.seen_by_clippy());
        quote! {
            #lints unsafe impl #parameters ::core::marker::Send for #ty where #bounds #stated {}
            #lints #seen
            const _: () = { #check };
        }
    }

    fn never_send(&self) -> TokenStream {
        let (ImplHeader { parameters, ty, bounds, lints }, support) =
            (self.header(), &self.compiled.support);
        quote! {
            #lints unsafe impl #parameters ::core::marker::Send for #ty
            where for<'__any> #support::Native<{ #support::NO_TRAITS }>: #support::IsSend, #bounds {}
        }
    }
}
