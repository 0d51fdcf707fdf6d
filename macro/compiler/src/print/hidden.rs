//! The names and the signatures of the hidden functions that stand beside the user's.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{FnArg, Lifetime, Signature, Type, parse_quote};

use crate::front::function::{Function, Site};
use crate::front::signature::{self, Lifetimes};
use crate::front::tokens::{idents, text};

/// The trait that has the hidden functions of a trait `impl`, or those of the trait `provider`.
pub fn helper_trait(provider: Option<&Ident>) -> Ident {
    format_ident!("__Unsugared{}", provider.map(text).unwrap_or_default())
}

pub struct Hidden<'a> {
    function: &'a Function<'a>,
}

impl<'a> Hidden<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        Self { function }
    }

    /// In a trait `impl`, rustc prints the name of a lone method's. That ends in a fingerprint, or a
    /// namesake's could be called instead, or be overridden by it.
    pub fn name(&self, role: &str) -> Ident {
        let function = &self.function.signature.ident;
        let hint = match self.function.site {
            Site::Lone => {
                let fingerprint = self.function.fingerprint();
                format!("__in_a_trait_impl_put_unsugar_on_the_impl_block_{fingerprint:x}")
            }
            _ => String::new(),
        };
        let block =
            self.function.origin.map(|it| format!("block{}_", it.number)).unwrap_or_default();
        Ident::new(
            &format!("__{}_{block}{role}{hint}", text(function)),
            Span::call_site().located_at(function.span()),
        )
    }

    /// From beside it.
    pub fn path(&self, role: &str) -> TokenStream {
        let (name, turbofish) =
            (self.name(role), signature::turbofish(&self.function.signature.generics));
        let (owner, generics) = match self.function.site {
            Site::Free => return quote!(#name #turbofish),
            Site::Inherent { .. } | Site::Lone => return quote!(Self::#name #turbofish),
            Site::Trait { generics, .. } => (helper_trait(None), generics),
            Site::Provided { name, generics } => (helper_trait(Some(name)), generics),
        };
        // An inherent method of the same name has functions of the same names.
        let (_, arguments, _) = generics.split_for_impl();
        quote!(<Self as #owner #arguments>::#name #turbofish)
    }

    /// The function's signature, with a name for the receiver's lifetime if the token needs one.
    pub fn signature(&self) -> Signature {
        let mut signature = self.function.signature.clone();
        if let (Some(_), Some(receiver)) =
            (self.type_with_implied_bounds(), signature.inputs.first_mut())
        {
            let mut lifetimes = Lifetimes::filling(|| parse_quote!('__self));
            if matches!(receiver, FnArg::Receiver(_)) {
                lifetimes.visit_fn_arg_mut(receiver);
            }
            if lifetimes.seen.iter().any(|it| it.ident == "__self") {
                signature.generics.params.insert(0, parse_quote!('__self));
                lifetimes.visit_return_type_mut(&mut signature.output);
            }
        }
        signature
    }

    /// The type of a generic trait `impl`. The hidden trait does not know what that implies.
    fn type_with_implied_bounds(&self) -> Option<&Type> {
        let Site::Trait { self_type, generics, .. } = self.function.site else { return None };
        let output = self.function.signature.output.to_token_stream();
        let is_parameter = |name: Ident| generics.type_params().any(|it| it.ident == name);
        idents(output).any(is_parameter).then_some(self_type)
    }

    /// The type of a token for what the other parameters do not tell. A turbofish cannot pass the
    /// lifetimes that no argument mentions, and left to inference they would become `'static` in the
    /// type of an opaque future.
    fn lifetime_token(&self, receiver: impl FnOnce() -> Option<Lifetime>) -> Option<TokenStream> {
        let generics = &self.function.signature.generics;
        if generics.lifetimes().next().is_none() && self.type_with_implied_bounds().is_none() {
            return None;
        }
        let arguments = self.function.arguments();
        let types = arguments.iter().map(|it| signature::inferring_impl_trait(&it.ty));
        let unbound = signature::unmentioned_lifetimes(generics, quote!(#(#types)*));
        let owner = self.type_with_implied_bounds().map(|it| match receiver() {
            Some(lifetime) => quote!(&#lifetime #it,),
            None => quote!(*const #it,),
        });
        // Within `fn(..)`, they do not count for the lifetime that the output leaves out.
        let unbound = (!unbound.is_empty()).then(|| quote!(fn(#(&#unbound ()),*),));
        let (krate, types) = (self.function.options.krate(), quote!(#unbound #owner));
        (!types.is_empty()).then(|| quote!(#krate::machine::Ty<(#types)>))
    }

    /// The first lifetime of the receiver.
    fn receiver_lifetime(&self) -> Option<Lifetime> {
        let mut lifetimes = Lifetimes::filling(|| parse_quote!('__self));
        lifetimes.visit_receiver_mut(&mut self.function.signature.receiver()?.clone());
        lifetimes.seen.into_iter().next()
    }

    pub fn token_type(&self) -> Option<TokenStream> {
        self.lifetime_token(|| self.receiver_lifetime())
    }

    pub fn lifetime_argument(&self) -> Option<TokenStream> {
        let inferred = || self.receiver_lifetime().map(|_| parse_quote!('_));
        self.lifetime_token(inferred).map(|ty| quote!(<#ty>::new()))
    }
}
