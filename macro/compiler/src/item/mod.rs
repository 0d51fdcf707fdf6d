//! Expands the annotated item: a function, an `impl` block or a trait.

pub mod methods;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Error, Item, ItemFn, Result};

use crate::front::attributes::{self, Kind};
use crate::front::function::{Function, Site};
use crate::front::options::{Edition, Options};
use crate::front::signature;
use crate::front::tokens::idents;
use crate::print::{self, Pieces};
use crate::stages::Compiled;

/// `written` holds the options as the user wrote them.
pub fn expand(
    item: &Item,
    options: &Options,
    written: &TokenStream,
    edition: Edition,
) -> Result<TokenStream> {
    match item {
        _ if options.skip => Ok(item.to_token_stream()),
        Item::Fn(function) if function.sig.asyncness.is_some() => {
            self::function(function, options, written, edition)
        }
        Item::Fn(function) => {
            let message = "#[unsugar] needs an `async fn`; if another attribute has removed the \
                           `async`, put #[unsugar] above it";
            Err(Error::new(function.sig.fn_token.span, message))
        }
        Item::Impl(block) => methods::of_impl(block, options, edition),
        Item::Trait(block) => methods::of_trait(block, options, edition),
        _ => {
            let message =
                "#[unsugar] goes on an `async fn` that has a body, an `impl` block or a trait";
            Err(Error::new(Span::call_site(), message))
        }
    }
}

fn compile(function: &Function<'_>, edition: Edition) -> Result<Pieces> {
    Ok(print::pieces(&Compiled::of(function, edition)?))
}

fn strongest(attributes: &[Attribute]) -> Option<(Kind, &Attribute)> {
    attributes.iter().map(|it| (attributes::kind(&it.meta), it)).max_by_key(|it| it.0)
}

fn function(
    item: &ItemFn,
    options: &Options,
    written: &TokenStream,
    edition: Edition,
) -> Result<TokenStream> {
    let ItemFn { attrs, vis, sig, block, .. } = item;
    let krate = options.krate();
    let ours = quote!(#[#krate::unsugar(#written)]);
    if attrs.iter().any(|it| attributes::kind(&it.meta) == Kind::EntryPoint) {
        return Ok(entry_point(item, &ours));
    }
    if matches!(strongest(attrs), Some((Kind::Macro, _))) {
        let (outer, inner): (Vec<_>, Vec<_>) =
            attrs.iter().partition(|it| matches!(it.style, syn::AttrStyle::Outer));
        let stmts = &block.stmts;
        let block = crate::front::tokens::braces(
            block.brace_token.span.join(),
            quote!(#(#inner)* #(#stmts)*),
        );
        check_no_target_feature(attrs)?;
        return Ok(quote!(#(#outer)* #ours #vis #sig #block));
    }

    let is_method = options.method || sig.receiver().is_some() || mentions_self_type(item);
    let site = if is_method { Site::Lone } else { Site::Free };
    if let (Site::Lone, Some(name)) = (site, &options.name) {
        let message =
            "a method's future can have a name only if #[unsugar] is on the `impl` block too";
        return Err(Error::new(name.span(), message));
    }
    let function = Function { site, ..Function::free(item, options) };
    let Pieces { future, constructor, members, hidden, .. } = compile(&function, edition)?;
    Ok(quote!(#future #constructor #hidden #members))
}

fn check_no_target_feature(attributes: &[Attribute]) -> Result<()> {
    const UNSUPPORTED: [&str; 5] =
        ["target_feature", "no_mangle", "export_name", "link_section", "unsafe"];
    match attributes.iter().find(|it| UNSUPPORTED.iter().any(|name| it.path().is_ident(name))) {
        Some(attribute) => {
            let message = "#[unsugar] cannot carry this attribute over to the poll loop; \
                           put it on an ordinary function, and call that";
            Err(Error::new_spanned(attribute, message))
        }
        None => Ok(()),
    }
}

/// Whether `Self` occurs outside the body's own items.
fn mentions_self_type(function: &ItemFn) -> bool {
    struct WithoutItems;

    impl VisitMut for WithoutItems {
        fn visit_block_mut(&mut self, block: &mut syn::Block) {
            block.stmts.retain(|stmt| !matches!(stmt, syn::Stmt::Item(_)));
            syn::visit_mut::visit_block_mut(self, block);
        }
    }

    let mut function = function.clone();
    WithoutItems.visit_item_fn_mut(&mut function);
    idents(function.to_token_stream()).any(|ident| ident == "Self")
}

/// Leaves `#[tokio::main]` an `async fn` that awaits the real one.
fn entry_point(item: &ItemFn, ours: &TokenStream) -> TokenStream {
    let ItemFn { attrs, vis, sig, block, .. } = item;
    let (arguments, name) = (signature::arguments(sig), &sig.ident);
    let outer =
        syn::Signature { asyncness: sig.asyncness, ..signature::with_plain_names(sig, &arguments) };
    let (attrs, names) =
        (attrs.iter().map(attributes::relaxed), arguments.iter().map(|it| &it.name));
    let turbofish = signature::turbofish(&sig.generics);
    quote! {
        #(#attrs)*
        #vis #outer {
            #ours #sig #block
            #name #turbofish (#(#names),*).await
        }
    }
}
