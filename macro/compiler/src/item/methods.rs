//! Expands the async methods of an `impl` block or a trait.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Error, ImplItem, ImplItemFn, Item, ItemImpl, ItemTrait, Meta, Result, Signature,
    TraitItem, TraitItemFn, Visibility, parse_quote,
};

use super::{check_no_target_feature, compile, has_machines, strongest};
use crate::front::attributes::{self, Kind};
use crate::front::function::{Function, Site};
use crate::front::options::{Naming, Options};
use crate::front::recursion::recursive_methods;
use crate::front::signature::{Lifetimes, fresh_lifetimes};
use crate::front::tokens::{braces, without_arguments};
use crate::print::lints::allowances;
use crate::print::{Pieces, helper_trait};

pub fn of_impl(original: &ItemImpl, options: &Options) -> Result<TokenStream> {
    let mut block = original.clone();
    let items = std::mem::take(&mut block.items);
    name_header_lifetimes(&mut block, original);

    let asyncs = items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) if method.sig.asyncness.is_some() => Some(method),
        _ => None,
    });
    let recursive = recursive_methods(&asyncs.collect::<Vec<_>>());
    let (self_type, generics) = (&*block.self_ty, &block.generics);
    let site = |signature: &Signature| match &block.trait_ {
        Some((path, _)) => Site::Trait { path, self_type, generics },
        None => {
            let is_recursive = recursive.contains(&signature.ident.to_string());
            Site::Inherent { self_type, generics, is_recursive }
        }
    };
    let (pieces, errors) = compile_all(items, site, (options, &original.attrs));
    let expansion = assemble(&block, pieces, options);
    Ok(quote!(#errors #expansion))
}

/// The bodies of the provided methods go into a blanket `impl` of a hidden trait. There rustc shows
/// the probe's types to the machine, as it does not within a trait, and no `impl` can override them.
pub fn of_trait(original: &ItemTrait, options: &Options) -> Result<TokenStream> {
    let items: Vec<_> = original.items.iter().cloned().map(as_in_an_impl).collect();
    let (name, generics) = (&original.ident, &original.generics);
    let (pieces, errors) =
        compile_all(items, |_| Site::Provided { name, generics }, (options, &original.attrs));
    let Pieces { constructor, members, declarations, hidden, .. } = pieces;
    let errors = quote!(#errors #hidden);
    let (items, attrs) =
        (vec![TraitItem::Verbatim(constructor)], original.attrs.iter().map(attributes::relaxed));
    let block = ItemTrait { attrs: Vec::new(), items, ..original.clone() };
    let block = quote!(#(#attrs)* #block);
    if members.is_empty() {
        return Ok(quote!(#errors #block));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let mut with_self = generics.clone();
    with_self.params.push(parse_quote!(__Self: ?::core::marker::Sized + #name #arguments));
    let (with_self, helpers) = (with_self.split_for_impl().0, helper_trait(Some(name)));
    let (allowed, lints) = (allowances(&original.attrs), lints(&original.attrs));
    let deprecated = options.allow(&["deprecated"], &original.attrs);
    Ok(quote! {
        #errors
        #block
        #allowed
        trait #helpers #parameters: #name #arguments #bounds { #declarations }
        #lints
        #deprecated
        impl #with_self #helpers #arguments for __Self #bounds { #members }
    })
}

fn as_in_an_impl(item: TraitItem) -> ImplItem {
    match item {
        TraitItem::Fn(TraitItemFn { attrs, modifiers, sig, default: Some(block), .. }) => {
            ImplItem::Fn(ImplItemFn { attrs, vis: Visibility::Inherited, modifiers, sig, block })
        }
        other => ImplItem::Verbatim(other.into_token_stream()),
    }
}

/// The items of a trait or of a trait `impl`.
pub fn items_of(block: &Item) -> Vec<ImplItem> {
    match block {
        Item::Impl(block) if block.trait_.is_some() => block.items.clone(),
        Item::Trait(block) => block.items.iter().cloned().map(as_in_an_impl).collect(),
        _ => Vec::new(),
    }
}

/// One of [`items_of`].
pub fn item_at(block: &Item, position: usize) -> ImplItem {
    match block {
        Item::Impl(block) => block.items[position].clone(),
        Item::Trait(block) => as_in_an_impl(block.items[position].clone()),
        _ => unreachable!("only these have methods"),
    }
}

/// The positions of those of its methods that another macro must see first.
pub fn deferred_methods(block: &Item, inherited: &Options) -> Result<Vec<usize>> {
    let mut positions = Vec::new();
    for (position, item) in items_of(block).into_iter().enumerate() {
        let ImplItem::Fn(mut method) = item else { continue };
        let is_macro =
            |it: &Attribute| !attributes::is_ours(it) && attributes::kind(&it.meta) > Kind::Lint;
        if method.attrs.iter().any(is_macro) {
            let options = take_options(&mut method, inherited)?;
            positions.extend(
                (!options.skip && has_machines(&method.sig, &method.block, &options))
                    .then_some(position),
            );
        }
    }
    Ok(positions)
}

/// The futures and the hidden trait repeat the header's lifetimes, so each needs a name.
pub fn name_header_lifetimes(block: &mut ItemImpl, original: &ItemImpl) {
    let mut lifetimes = Lifetimes::filling(fresh_lifetimes(
        crate::front::tokens::lifetimes(original.to_token_stream()),
        &mut block.generics,
    ));
    lifetimes.visit_type_mut(&mut block.self_ty);
    if let Some((path, _)) = &mut block.trait_ {
        lifetimes.visit_path_mut(path);
    }
}

/// Gives the pieces, with all of the block's own items as their `constructor`, and the errors.
fn compile_all<'a>(
    items: Vec<ImplItem>,
    site: impl Fn(&Signature) -> Site<'a>,
    (options, attributes): (&Options, &[Attribute]),
) -> (Pieces, TokenStream) {
    let (mut all, mut errors) = (Pieces::default(), TokenStream::new());
    if let Some(name) = &options.name {
        let message =
            "each method has a future of its own; put `#[unsugar(name = ..)]` on the method";
        errors.extend(Error::new(name.ident.span(), message).into_compile_error());
    }
    let inherited =
        Options { name: None, outer_attributes: attributes.to_vec(), ..options.clone() };
    for mut item in items {
        let compiled = match &mut item {
            ImplItem::Fn(it) => {
                let site = site(&it.sig);
                method(it, site, &inherited)
            }
            _ => Ok(None),
        };
        match compiled {
            Ok(Some(pieces)) => all.extend(pieces),
            Ok(None) => item.to_tokens(&mut all.constructor),
            Err(error) => {
                errors.extend(error.into_compile_error());
                item.to_tokens(&mut all.constructor);
            }
        }
    }
    (all, errors)
}

/// Removes our attributes from a method, and gives the options that apply to it.
fn take_options(method: &mut ImplItemFn, inherited: &Options) -> Result<Options> {
    let mut options = inherited.clone();
    let (ours, others): (Vec<_>, _) = method.attrs.drain(..).partition(attributes::is_ours);
    method.attrs = others;
    for attribute in ours.iter().filter(|it| !matches!(it.meta, Meta::Path(_))) {
        attribute.parse_args_with(|input: syn::parse::ParseStream<'_>| options.extend(input))?;
    }
    Ok(options)
}

fn method(method: &mut ImplItemFn, site: Site<'_>, inherited: &Options) -> Result<Option<Pieces>> {
    let options = take_options(method, inherited)?;
    if options.skip || !has_machines(&method.sig, &method.block, &options) {
        return Ok(None);
    }
    if let Some((Kind::EntryPoint | Kind::Macro, _)) = strongest(&method.attrs) {
        if method.sig.asyncness.is_none() {
            return Ok(None);
        }
        check_no_target_feature(&method.attrs)?;
        // After that attribute, ours meets a lone method.
        let demanded =
            if let Naming::Demanded(option) = options.naming { Some(option) } else { None };
        if let Some(option) = options.name.as_ref().map(|it| it.ident.span()).or(demanded) {
            let message = "the future of a method under another attribute macro cannot be named; move \
                           the body to a method without that attribute, and name that one's";
            return Err(Error::new(option, message));
        }
        let (krate, Options { awaits, declares, own, .. }) = (options.krate(), &options);
        let blocks = options.blocks.then(|| quote!(blocks));
        let passed =
            quote!(awaits(#(#awaits),*), declares(#(#declares),*), own(#(#own),*), #blocks);
        method.attrs.push(parse_quote!(#[#krate::unsugar(crate = #krate, method, #passed)]));
        return Ok(None);
    }
    let (mut pieces, obstacle) = compile(&Function::method(method, site, &options))?;
    // Clippy reads the docs only in the trait itself. To callers the two are alike.
    let is_provided = matches!(site, Site::Provided { .. }) && method.sig.asyncness.is_some();
    if is_provided && options.build.is_clippy() {
        pieces.constructor = method.to_token_stream();
    }
    // Only `blocks` asks for each block by name. Otherwise one that cannot be a machine stays as it was.
    pieces.hidden.extend(obstacle.filter(|_| options.blocks).map(Error::into_compile_error));
    Ok(Some(pieces))
}

/// The lint levels of a block, for the `impl` that its bodies move to.
fn lints(attributes: &[Attribute]) -> TokenStream {
    attributes.iter().map(attributes::relaxed_levels).collect()
}

fn assemble(block: &ItemImpl, pieces: Pieces, options: &Options) -> TokenStream {
    let ItemImpl { attrs: written, unsafety, impl_token, generics, self_ty, .. } = block;
    let Pieces { future, constructor: members, members: helpers, declarations, hidden } = pieces;
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (allowed, lints) = (allowances(written), lints(written));
    let span = block.brace_token.span.join();
    let Some((path, keyword)) = &block.trait_ else {
        // The witnesses stay in it, and so fulfil what it expects.
        let attrs = written.iter().map(|it| attributes::outer(it, &it.meta));
        let members = braces(span, quote!(#members #helpers));
        return quote!(#future #(#attrs)* #impl_token #parameters #self_ty #bounds #members #hidden);
    };
    let (attrs, members) = (written.iter().map(attributes::relaxed), braces(span, members));
    let block = quote!(#(#attrs)* #unsafety #impl_token #parameters #path #keyword #self_ty #bounds #members);
    if helpers.is_empty() {
        return quote!(#block #hidden);
    }
    let name = helper_trait(None);
    // Its methods are in scope in the bodies, which now stand in another `impl`.
    let import = (path.segments.len() > 1).then(|| without_arguments(path)).into_iter();
    let unused = options.allow(&["unused_imports"], written);
    // A trait `impl` cannot have methods of ours, and its type may be another crate's.
    quote! {
        const _: () = {
            #future
            #block
            #hidden
            #(#unused use #import as _;)*
            #allowed
            trait #name #parameters: #path #bounds { #declarations }
            #lints
            impl #parameters #name #arguments for #self_ty #bounds { #helpers }
        };
    }
}
