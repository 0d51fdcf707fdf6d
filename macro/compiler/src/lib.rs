//! The compiler behind `#[unsugar]`, as an ordinary library. Programs depend on the `unsugar` crate
//! instead.
//!
//! Data flows one way, and each of these modules imports only those before it:
//!
//! | Module | Job |
//! |---|---|
//! | `front` | Options, signatures, and what names are taken for. |
//! | `hir` | A tree of the body, with names resolved and known macros opened up. |
//! | `analysis` | Liveness, which finds the uses that could be moves. |
//! | `mir` | The graph: slots, the arms of the poll loop, and what happens to each slot. |
//! | `layout` | A field for each slot that needs one. |
//! | `stages` | Takes one function through those. |
//! | `print` | The enum, the poll loop, the witness and the probe. |
//! | `item` | Finds the functions of an annotated item, and assembles what is printed. |
//! | `outline` | What the viewer shows. |

mod analysis;
mod front;
mod hir;
mod item;
mod layout;
mod mir;
#[cfg(feature = "outline")]
pub mod outline;
mod print;
mod stages;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Item, Result};

pub use front::edition::Edition;
use front::edition::Editions;
use front::invocation::Invocation;
pub use front::options::Dispatch;
use front::options::{Build, Options, Reader};
use front::{cfg, grouping, limits};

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
    expand_with(&options, &item, edition, Dispatch::Match)
}

/// As [`expand`], which gives the poll loop of a build with debug assertions.
///
/// ```
/// use unsugar_compiler::{Dispatch, Edition, expand_with};
///
/// let item = "async fn foo() { bar().await }".parse().unwrap();
/// let expansion = expand_with(&Default::default(), &item, Edition::Since2024, Dispatch::Chain);
/// assert!(expansion.to_string().contains("if let State :: State1 = state"));
/// ```
pub fn expand_with(
    options: &TokenStream,
    item: &TokenStream,
    edition: Edition,
    dispatch: Dispatch,
) -> TokenStream {
    expand_for(options, item, Editions::only(edition), Build { dispatch, ..Build::default() })
}

fn expand_for(
    options: &TokenStream,
    item: &TokenStream,
    editions: Editions,
    build: Build,
) -> TokenStream {
    try_expand(options, item.clone(), editions, build).unwrap_or_else(|error| beside(error, item))
}

/// The graph of a free function, as text. It is for those who work on the compiler.
///
/// ```
/// let function = syn::parse_quote!(async fn foo() { bar().await });
/// let graph = unsugar_compiler::dump(&function, unsugar_compiler::Edition::Since2024).unwrap();
/// assert!(graph.contains("start fut1 = bar()"));
/// ```
#[cfg(feature = "validate")]
pub fn dump(function: &syn::ItemFn, edition: Edition) -> Result<String> {
    let options = Options { editions: Editions::only(edition), ..Options::default() };
    let function = front::function::Function::free(function, &options);
    Ok(stages::Compiled::of(&function)?.machine.to_string())
}

/// The item stays, so that its callers report no errors of their own.
fn beside(error: syn::Error, item: &TokenStream) -> TokenStream {
    let error = error.into_compile_error();
    quote!(#item #error)
}

fn try_expand(
    written: &TokenStream,
    item: TokenStream,
    editions: Editions,
    build: Build,
) -> Result<TokenStream> {
    // An editor's process outlives the text of the files.
    let invocation = build.invocation.filter(|_| !build.is_an_editor());
    let surroundings = invocation.zip(item.clone().into_iter().last());
    let surroundings =
        surroundings.map(|(it, token)| it.surroundings(token.span())).unwrap_or_default().into();
    let options = Options { build, editions, surroundings, ..syn::parse2(written.clone())? };
    limits::check_brackets(item.clone())?;
    let item: Item = syn::parse2(item.clone())
        .or_else(|error| syn::parse2(grouping::with_dyn(item)).map_err(|_| error))?;
    limits::check_expressions(&item)?;
    if let Some((condition, enabled, disabled)) = cfg::split(&item) {
        let (attributes, editions) = (second_half(&options, written), &options.editions);
        let again = quote!(#attributes #editions);
        return Ok(
            quote!(#[cfg(#condition)] #again #enabled #[cfg(not(#condition))] #again #disabled),
        );
    }
    item::expand(&item, &options, written)
}

/// The attributes that lead to [`resume`]. A macro cannot ask whether the build is optimised, and
/// the lack of debug assertions is the nearest sign.
fn second_half(options: &Options, written: &TokenStream) -> TokenStream {
    let krate = options.krate();
    quote! {
        #[cfg_attr(clippy, #krate::machine::compile(clippy #written))]
        #[cfg_attr(all(not(clippy), debug_assertions), #krate::machine::compile(debug #written))]
        #[cfg_attr(not(any(clippy, debug_assertions)), #krate::machine::compile(optimised #written))]
    }
}

/// The first half of the attribute. It has rustc tell the second half the item's editions.
#[doc(hidden)]
pub fn dispatch(written: TokenStream, item: TokenStream) -> TokenStream {
    let options: Options = match syn::parse2(written.clone()) {
        Ok(options) => options,
        Err(error) => return beside(error, &item),
    };
    if let Err(error) = limits::check_brackets(item.clone()) {
        return beside(error, &item);
    }
    let item = grouping::make_visible(item);
    let (krate, attributes) = (options.krate(), second_half(&options, &written));
    let questions = Editions::questions(item.clone());
    quote!(#krate::machine::by_edition! { [#(#questions,)*] [] [] [#attributes] #item })
}

/// The second half of the attribute.
#[doc(hidden)]
pub fn resume(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (editions, item) = Editions::take_from(item);
    let parse = |input: ParseStream<'_>| {
        let build: Ident = input.parse()?;
        let dispatch = if build == "optimised" { Dispatch::Chain } else { Dispatch::Match };
        let reader = match build == "clippy" {
            _ if is_in_rust_analyzer() => Reader::RustAnalyzer,
            true => Reader::Clippy,
            false => Reader::Rustc,
        };
        let build = Build { dispatch, reader, invocation: Some(Invocation::current()) };
        Ok(expand_for(&input.parse()?, &item, editions, build))
    };
    parse.parse2(arguments).unwrap_or_else(|error| beside(error, &item))
}

/// It runs macros in a process of its own. To ask for `cfg(rust_analyzer)` would make rustc warn.
fn is_in_rust_analyzer() -> bool {
    std::env::current_exe()
        .is_ok_and(|it| it.file_stem().is_some_and(|it| it == "rust-analyzer-proc-macro-srv"))
}

/// The attribute with which a method of a trait `impl` leaves its block.
#[doc(hidden)]
pub fn return_to_impl(block: TokenStream, method: TokenStream) -> TokenStream {
    item::deferred::put_back(block, method).unwrap_or_else(syn::Error::into_compile_error)
}
