//! Tells the probe of a block what each `impl Trait` among the function's parameters stands for.
//!
//! A turbofish cannot. So each copy of the function begins with a token for the type of such a parameter.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Pat, Signature, Type};

use crate::front::signature::{self, Argument, argument_variable};
use crate::front::tokens::{flatten, idents, is_mark, lifetimes};

fn keyword_in(ty: &Type) -> Option<Ident> {
    idents(ty.to_token_stream()).find(|it| it == "impl")
}

fn token(argument: &Argument) -> Ident {
    argument_variable(argument, "anonymous")
}

/// A token leaves out a leading `&`, whose lifetime the future may not have.
fn referent(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Reference(it) => Some(&it.elem),
        _ => None,
    }
}

/// The `impl` of a parameter that can have no token: it has no name, or its type has a lifetime.
pub fn without_a_token(signature: &Signature) -> Option<Span> {
    let mut arguments = signature::arguments(signature).into_iter();
    arguments.find_map(|Argument { pattern, ty, .. }| {
        let rest = signature::inferring_impl_trait(referent(&ty).unwrap_or(&ty)).to_token_stream();
        let borrows =
            flatten(rest.clone()).any(|(_, it)| is_mark(&it, "&")) || !lifetimes(rest).is_empty();
        let is_named =
            matches!(pattern, Pat::Ident(it) if it.by_ref.is_none() && it.subpat.is_none());
        keyword_in(&ty).filter(|_| borrows || !is_named).map(|it| it.span())
    })
}

/// Statements that declare the tokens, in a function with this signature.
pub fn tokens(signature: &Signature, support: &TokenStream) -> TokenStream {
    let declarations = signature::arguments(signature).into_iter().filter_map(|argument| {
        let Pat::Ident(syn::PatIdent { ident: name, .. }) = &argument.pattern else { return None };
        let borrow = referent(&argument.ty).map_or(quote!(&), |_| quote!(&*));
        let (token, ty) = (token(&argument), quote!(#support::Ty));
        keyword_in(&argument.ty)
            .map(|_| quote!(let #token = #ty::maker(#borrow #name, || #ty::new());))
    });
    declarations.collect()
}

/// The arguments of a call that never runs.
pub fn arguments(signature: &Signature, support: &TokenStream) -> Vec<TokenStream> {
    let value = |argument: &Argument| {
        let token = token(argument);
        match (keyword_in(&argument.ty), referent(&argument.ty)) {
            (None, _) => quote!(#support::any()),
            (Some(_), None) => quote!(#token().any()),
            (Some(_), Some(_)) => quote!(#token().any_reference()),
        }
    };
    signature::arguments(signature).iter().map(value).collect()
}
