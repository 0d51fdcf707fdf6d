//! What rust-analyzer gets in place of the machine: the same types, and the body once, as written.
//!
//! It maps each of the user's tokens to every copy, and offers every name in scope. It runs no code.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Signature, Visibility};

use super::Pieces;
use super::future::Declared;
use super::impls::ImplHeader;
use crate::front::{attributes, signature};
use crate::stages::Compiled;

impl Compiled<'_> {
    /// `declared` has the enum's parameters, and `polled` those under which it is a future.
    pub(super) fn outline_of_the_enum(
        &self,
        visibility: &Visibility,
        declaration: &Declared,
        [declared, polled]: [&ImplHeader; 2],
        output: &TokenStream,
    ) -> TokenStream {
        let (support, ImplHeader { parameters, ty, bounds, .. }) = (&self.support, declared);
        let krate = self.function.options.krate();
        let definition = self.definition(visibility, declaration, |_| quote!(()), [None, None]);
        let future = self.impl_future_as(polled, output, &quote!(loop {}));
        quote! {
            #definition
            #future
            unsafe impl #parameters #support::Machine for #ty where #bounds {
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
