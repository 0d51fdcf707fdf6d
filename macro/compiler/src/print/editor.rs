//! What rust-analyzer gets in place of the machine: the same types, and the body once, as written.
//!
//! It maps each of the user's tokens to every copy, and offers every name in scope. It runs no code.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Signature, Visibility};

use super::Pieces;
use super::future::ImplHeader;
use crate::front::{attributes, signature};
use crate::stages::Compiled;

impl Compiled<'_> {
    /// `declared` has the enum's parameters, and `polled` those under which it is a future.
    pub(super) fn outline_of_the_enum(
        &self,
        visibility: &Visibility,
        [declared, polled]: [&ImplHeader; 2],
        output: &TokenStream,
    ) -> TokenStream {
        let (support, ImplHeader { parameters, ty, bounds, .. }) = (&self.support, declared);
        let (krate, generics) = (self.function.options.krate(), quote!(#parameters where #bounds));
        let definition = self.definition(visibility, &generics, |_| quote!(()), None);
        let future = self.impl_future(polled, output, &TokenStream::new(), |_| quote!(loop {}));
        quote! {
            #definition
            #future
            unsafe impl #parameters #support::Machine for #ty where #bounds {
                type Tag = ::core::primitive::u8;
                const STATES: &'static [#krate::State] = &[];
            }
            impl #parameters ::core::fmt::Debug for #ty where #bounds {
                fn fmt(&self, _: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { loop {} }
            }
        }
    }

    pub(super) fn for_an_editor(
        &self,
        future: TokenStream,
        signature: &Signature,
        returned: &TokenStream,
    ) -> Pieces {
        let (function, support) = (self.function, &self.support);
        let (visibility, block) = (function.visibility, function.block);
        let attributes = function.attributes.iter().map(|it| attributes::outer(it, &it.meta));
        let output = signature::inferring_impl_trait(&signature::output(signature, support));
        let signature = Signature {
            asyncness: None,
            constness: function.options.is_const.then(Default::default),
            output: syn::parse_quote!(-> #returned),
            ..signature.clone()
        };
        let constructor = quote! {
            #(#attributes)*
            #visibility #signature {
                let _ = async move { if false { return #support::any::<#output>(); } #block };
                loop {}
            }
        };
        Pieces { future, constructor, ..Pieces::default() }
    }
}
