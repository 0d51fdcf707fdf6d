//! The options that state whether a future is `Send`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::WherePredicate;

use super::Named;
use crate::front::options::Sendness;
use crate::print::impls::ImplHeader;

impl Named<'_> {
    pub(super) fn auto_traits(&self) -> TokenStream {
        match &self.compiled.function.options.sendness {
            Sendness::Promised(bounds) => self.promised_send(bounds),
            Sendness::Never => self.never_send(),
            // The fields speak for themselves.
            Sendness::AsNative => TokenStream::new(),
        }
    }

    fn span(&self) -> Span {
        Span::call_site().located_at(self.signature.ident.span())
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
        // Were the output not stated, the arguments could be coerced to types with other lifetimes.
        let output = &self.output;
        let check = quote_spanned!(self.span()=> let _ = || #support::require_send::<#output>(unsafe { #witness }););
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
            where for<'__any> #support::Has<false>: #support::IsSend, #bounds {}
        }
    }
}
