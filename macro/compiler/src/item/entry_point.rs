//! Leaves `#[tokio::main]` and its like an `async fn` that awaits the real one.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, ItemFn, Pat, Result, Signature};

use crate::front::attributes::{self, Kind};
use crate::front::function::BODY_OF;
use crate::front::options::Options;
use crate::front::signature::{self, Argument};
use crate::front::tokens::text;

pub fn expand(item: &ItemFn, options: &Options, ours: &Attribute) -> Result<TokenStream> {
    let ItemFn { attrs, vis, sig, block, .. } = item;
    if let Some(receiver) = sig.receiver() {
        let message = "#[unsugar] cannot go above this attribute on a method; move the body to another \
                       method, and await that";
        return Err(Error::new_spanned(receiver, message));
    }
    let (arguments, mut inner) = (signature::arguments(sig), sig.clone());
    // In the body, the name must still mean the function that blocks.
    inner.ident = format_ident!("{BODY_OF}{}", sig.ident);
    let is_renamed = |it: &&Argument| match &it.pattern {
        Pat::Ident(name) => text(&name.ident) != text(&it.name),
        _ => true,
    };
    let is_read = attrs.iter().any(|it| attributes::kind(&it.meta) == Kind::Macro);
    if let Some(argument) = arguments.iter().find(is_renamed).filter(|_| is_read) {
        let message = "#[unsugar] cannot show this pattern to the other attributes; give the parameter a name";
        return Err(Error::new_spanned(&argument.pattern, message));
    }
    // sqlx's attribute hands the arguments to an inner `async fn` too.
    let (mut paths, krate) = (attrs.iter().map(Attribute::path), options.krate());
    let checks = match paths.find(|it| it.segments.len() > 1 && it.segments[0].ident == "sqlx") {
        Some(path) => quote!(#krate::machine::write_self_before_your_module!(sqlx, #path);),
        None => arguments.iter().map(has_no_destructor).collect(),
    };
    let outer =
        Signature { asyncness: sig.asyncness, ..signature::with_plain_names(sig, &arguments) };
    let (attrs, names) =
        (attrs.iter().map(attributes::relaxed), arguments.iter().map(|it| &it.name));
    let (name, turbofish) = (&inner.ident, signature::turbofish(&sig.generics));
    Ok(quote! {
        #(#attrs)*
        #vis #outer {
            #checks
            #ours #inner #block
            #name #turbofish (#(#names),*).await
        }
    })
}

/// tokio's attribute may only lend an argument to the body, and drop it after the runtime.
fn has_no_destructor(Argument { ty, .. }: &Argument) -> TokenStream {
    let message = "#[unsugar] cannot tell when this attribute drops an argument; move the body to another \
                   function, and await that";
    let span = proc_macro2::Span::call_site().located_at(ty.span());
    quote_spanned!(span=> const { ::core::assert!(!::core::mem::needs_drop::<#ty>(), #message) };)
}
