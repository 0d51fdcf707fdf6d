//! The compiler behind `#[unsugar]`, as an ordinary library. Programs depend on the `unsugar` crate
//! instead.
//!
//! A function goes through these stages:
//!
//! | Module | Job |
//! |---|---|
//! | `cfg`, `item` | Settle `#[cfg]`, and find the functions in the item. |
//! | `signature` | Arguments, lifetimes and the output. |
//! | `tree` | Resolve names and scopes, and open up known macros. |
//! | `liveness` | Find the uses that could be moves. |
//! | `lower` | Split the body into states, and record the `flow` of each slot. |
//! | `layout` | Give each slot a field, or leave it on the stack. |
//! | `shape` | Choose how the enum spells its fields' types. |
//! | `emit` | Write the enum, the poll loop, the witness and the probe. |

mod attributes;
mod cfg;
mod describe;
mod emit;
mod flow;
mod function;
mod item;
mod layout;
mod limits;
mod liveness;
mod lower;
mod options;
mod recursion;
mod shape;
mod signature;
mod tokens;
mod tree;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Item, Result};

pub use options::Edition;
use options::Options;

/// Expands `#[unsugar(options)] item`. An error becomes a `compile_error!` beside the item.
///
/// If the item has `#[cfg]` inside, the result is two conditional copies of it that still carry an
/// attribute of ours.
///
/// ```
/// use unsugar_compiler::{Edition, expand};
///
/// let item = "async fn foo() { bar().await }".parse().unwrap();
/// let expansion = expand(Default::default(), item, Edition::Since2024);
/// assert!(expansion.to_string().contains("enum FooFuture"));
/// ```
pub fn expand(options: TokenStream, item: TokenStream, edition: Edition) -> TokenStream {
    try_expand(&options, item.clone(), edition).unwrap_or_else(|error| beside(error, &item))
}

/// The item stays, so that its callers report no errors of their own.
fn beside(error: syn::Error, item: &TokenStream) -> TokenStream {
    let error = error.into_compile_error();
    quote!(#item #error)
}

fn try_expand(written: &TokenStream, item: TokenStream, edition: Edition) -> Result<TokenStream> {
    let options: Options = syn::parse2(written.clone())?;
    limits::check_brackets(item.clone())?;
    let item: Item = syn::parse2(item)?;
    limits::check_expressions(&item)?;
    if let Some((condition, enabled, disabled)) = cfg::split(&item) {
        let again = second_half(&options, written, edition);
        return Ok(
            quote!(#[cfg(#condition)] #again #enabled #[cfg(not(#condition))] #again #disabled),
        );
    }
    item::expand(&item, &options, written, edition)
}

/// The attribute that leads to [`resume`].
fn second_half(options: &Options, written: &TokenStream, edition: Edition) -> TokenStream {
    let (krate, is_2024) = (options.krate(), edition == Edition::Since2024);
    quote!(#[#krate::machine::compile(#is_2024 #written)])
}

/// The first half of the attribute. It has rustc choose the second half by the item's edition.
#[doc(hidden)]
pub fn dispatch(written: TokenStream, item: TokenStream) -> TokenStream {
    let options: Options = match syn::parse2(written.clone()) {
        Ok(options) => options,
        Err(error) => return beside(error, &item),
    };
    let body = item.clone().into_iter().last().map_or(Span::call_site(), |braces| braces.span());
    let (krate, reserved) = (options.krate(), Ident::new("gen", body));
    let before = second_half(&options, &written, Edition::Before2024);
    let since = second_half(&options, &written, Edition::Since2024);
    quote!(#krate::machine::by_edition! { #reserved, [#before] [#since] #item })
}

/// The second half of the attribute.
#[doc(hidden)]
pub fn resume(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let split = |input: ParseStream<'_>| Ok((input.parse::<syn::LitBool>()?.value, input.parse()?));
    match split.parse2(arguments) {
        Ok((true, options)) => expand(options, item, Edition::Since2024),
        Ok((false, options)) => expand(options, item, Edition::Before2024),
        Err(error) => beside(error, &item),
    }
}
