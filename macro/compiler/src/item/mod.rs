//! Expands the annotated item: a function, an `impl` block, a trait or a module.

pub mod blocks;
pub mod deferred;
mod entry_point;
pub mod methods;
mod module;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Block, Error, Item, ItemFn, ItemImpl, ItemTrait, Result, Signature, parse_quote,
};

use crate::front::attributes::{self, Kind};
use crate::front::blocks::chosen;
use crate::front::container::Container;
use crate::front::function::{Function, Site};
use crate::front::options::Options;
use crate::front::signature::with_lifetimes_in_bounds;
use crate::front::tokens::idents;
use crate::print::{self, Pieces};
use crate::stages::Compiled;
use blocks::Blocks;

/// `written` holds the options as the user wrote them.
pub fn expand(item: &Item, options: &Options, written: &TokenStream) -> Result<TokenStream> {
    let krate = options.krate();
    let ours: Attribute = parse_quote!(#[#krate::unsugar(#written)]);
    if options.skip {
        return Ok(item.to_token_stream());
    }
    if let Some(item) = after_other_macros(item, &ours) {
        return Ok(item.into_token_stream());
    }
    let deferred = methods::deferred_methods(item, options)?;
    if !deferred.is_empty() {
        return deferred::take_out(item.clone(), &deferred, &krate, &ours.to_token_stream());
    }
    match item {
        Item::Fn(function) => self::function(function, options, &ours),
        Item::Impl(block) => methods::of_impl(block, options),
        Item::Trait(block) => methods::of_trait(block, options),
        Item::Mod(original) if options.name.is_none() => {
            let mut annotated = original.clone();
            module::annotate(&mut annotated, &ours);
            Ok(annotated.into_token_stream())
        }
        _ => {
            let message = "#[unsugar] goes on an `async fn` that has a body, an `impl` block, a trait or a module";
            Err(Error::new(Span::call_site(), message))
        }
    }
}

/// The block with our attribute after those that may rewrite its methods, such as `#[async_trait]`.
fn after_other_macros(item: &Item, ours: &Attribute) -> Option<Item> {
    let is_macro = |it: &Attribute| {
        matches!(it.style, syn::AttrStyle::Outer)
            && !attributes::is_ours(it)
            && attributes::kind(&it.meta) == Kind::Macro
    };
    let (Item::Impl(ItemImpl { attrs, .. }) | Item::Trait(ItemTrait { attrs, .. })) = item else {
        return None;
    };
    let (position, mut item) = (attrs.iter().rposition(is_macro)?, item.clone());
    if let Item::Impl(ItemImpl { attrs, .. }) | Item::Trait(ItemTrait { attrs, .. }) = &mut item {
        attrs.insert(position + 1, ours.clone());
    }
    Some(item)
}

/// Whether the function has anything that could become a machine.
fn has_machines(signature: &Signature, body: &Block, options: &Options) -> bool {
    signature.asyncness.is_some() || !chosen(signature, body, options).is_empty()
}

/// Also gives the reason why a block of a plain function stays native, if one does.
fn compile(function: &Function<'_>) -> Result<(Pieces, Option<Error>)> {
    if function.signature.asyncness.is_none() {
        let mut blocks = Blocks::of(function);
        let obstacle = blocks.obstacle.take();
        return Ok((blocks.in_plain_function(function), obstacle));
    }
    let signature = &with_lifetimes_in_bounds(function.signature.clone());
    let function = &Function { signature, ..*function };
    let blocks = Blocks::of(function);
    let function = Function { replaced: &blocks.replaced, ..*function };
    let mut pieces = print::pieces(&Compiled::of(&function)?);
    pieces.extend(blocks.probes);
    Ok((pieces, blocks.obstacle.filter(|_| function.options.blocks)))
}

fn strongest(attributes: &[Attribute]) -> Option<(Kind, &Attribute)> {
    attributes.iter().map(|it| (attributes::kind(&it.meta), it)).max_by_key(|it| it.0)
}

fn function(item: &ItemFn, options: &Options, ours: &Attribute) -> Result<TokenStream> {
    let ItemFn { attrs, vis, sig, block, .. } = item;
    let options = &Options { needs_a_block: sig.asyncness.is_none(), ..options.clone() };
    if !has_machines(sig, block, options) {
        let message = "#[unsugar] needs an `async fn`, or one with an `async move` block; if \
                       another attribute has removed the `async`, put #[unsugar] above it";
        return Err(Error::new(sig.fn_token.span, message));
    }
    let container = options.surroundings.container;
    if container == Container::TraitImpl && !options.method {
        let message = "#[unsugar] cannot add its hidden functions to an `impl` of a trait; put the attribute on the `impl` block";
        return Err(Error::new(sig.ident.span(), message));
    }
    if sig.asyncness.is_some()
        && attrs.iter().any(|it| attributes::kind(&it.meta) == Kind::EntryPoint)
    {
        return entry_point::expand(item, options, ours);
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

    let is_method = options.method
        || container == Container::InherentImpl
        || sig.receiver().is_some()
        || mentions_self_type(item);
    let site = if is_method { Site::Lone } else { Site::Free };
    if let (Site::Lone, Some(name)) = (site, &options.name) {
        let message =
            "a method's future can have a name only if #[unsugar] is on the `impl` block too";
        return Err(Error::new(name.ident.span(), message));
    }
    let function = Function { site, ..Function::free(item, options) };
    let (Pieces { future, constructor, members, hidden, .. }, obstacle) = compile(&function)?;
    let error = obstacle.map(Error::into_compile_error);
    Ok(quote!(#future #constructor #hidden #members #error))
}

fn check_no_target_feature(attributes: &[Attribute]) -> Result<()> {
    const UNSUPPORTED: [&str; 5] =
        ["target_feature", "no_mangle", "export_name", "link_section", "unsafe"];
    match attributes
        .iter()
        .find(|it| UNSUPPORTED.iter().any(|name| attributes::is_named(it.path(), name)))
    {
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
