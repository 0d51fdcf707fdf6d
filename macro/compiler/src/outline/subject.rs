//! An `async fn` or one of a function's `async` blocks, as it stands in a file, with or without the
//! attribute.

use std::path::Path;
use std::rc::Rc;

use proc_macro2::{LineColumn, Span};
use quote::{ToTokens, format_ident};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Attribute, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Meta, Result, parse_quote};

use super::Probe;
use super::probe::Calls;
use super::wrappers::Wrappers;
use crate::front::attributes::{self, Kind};
use crate::front::crate_files::{CrateFiles, Surroundings};
use crate::front::describe::describe;
use crate::front::function::Site;
use crate::front::options::Options;
use crate::front::recursion::recursive_methods;
use crate::front::{blocks, signature, tokens};
use crate::item;

/// What can be one machine, and the function and the `impl` block around it. The [module](super) has
/// an example.
#[derive(Clone)]
pub struct AsyncFn {
    pub(super) function: ItemFn,
    /// Without its items.
    pub(super) owner: Option<ItemImpl>,
    /// Our attribute on the module, if that passes it on to the item.
    inherited: Option<Attribute>,
    is_recursive: bool,
    surroundings: Rc<Surroundings>,
    pub(super) part: Part,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    /// The body of an `async fn`.
    Body,
    /// The block that a plain function ends in.
    Returned(Block),
    /// Another block, with its number among all of the function's.
    Inner(Block, usize),
}

/// Where an `async move` block is written.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub keyword: Span,
    whole: Span,
}

impl AsyncFn {
    /// Those of the item itself, or of its methods. `on_module` is what [`Self::passed_on`] has given
    /// for the module whose braces the item stands in.
    pub fn all_in(item: &Item, on_module: Option<&Attribute>) -> Vec<Self> {
        let inherited = |attributes: &[Attribute], is_async: bool| {
            on_module.filter(|_| is_async && !attributes.iter().any(attributes::is_ours)).cloned()
        };
        let functions = match item {
            Item::Fn(function) => vec![Self {
                inherited: inherited(&function.attrs, function.sig.asyncness.is_some()),
                function: function.clone(),
                owner: None,
                is_recursive: false,
                surroundings: Rc::default(),
                part: Part::Body,
            }],
            Item::Impl(block) => Self::methods(block, |it| inherited(&block.attrs, it)),
            _ => Vec::new(),
        };
        functions.into_iter().flat_map(Self::parts).collect()
    }

    /// With what the attribute would learn from the crate's files, if the function is in this one.
    pub fn in_file(self, files: &CrateFiles, path: &Path) -> Self {
        Self { surroundings: files.surroundings(path, self.start().line).into(), ..self }
    }

    /// The attribute that an inline module with these passes on to its items.
    pub fn passed_on(attributes: &[Attribute], outer: Option<&Attribute>) -> Option<Attribute> {
        attributes.iter().find(|it| attributes::is_ours(it)).or(outer).cloned()
    }

    /// `inherited` is told whether any method is `async`.
    fn methods(block: &ItemImpl, inherited: impl Fn(bool) -> Option<Attribute>) -> Vec<Self> {
        let methods = block.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) => Some(method),
            _ => None,
        });
        let asyncs: Vec<_> = methods.clone().filter(|it| it.sig.asyncness.is_some()).collect();
        let recursive = recursive_methods(&asyncs);
        let mut owner = ItemImpl { items: Vec::new(), ..block.clone() };
        item::methods::name_header_lifetimes(&mut owner, block);
        let method = |ImplItemFn { attrs, vis, modifiers, sig, block }| Self {
            is_recursive: recursive.contains(&sig.ident.to_string()),
            function: ItemFn { attrs, vis, modifiers, sig, block: Box::new(block) },
            owner: Some(owner.clone()),
            surroundings: Rc::default(),
            inherited: inherited(!asyncs.is_empty()),
            part: Part::Body,
        };
        methods.cloned().map(method).collect()
    }

    fn parts(self) -> Vec<Self> {
        let ItemFn { sig, block: body, .. } = &self.function;
        let options = self.options().unwrap_or_default();
        let returned = blocks::returned(body).filter(|_| sig.asyncness.is_none());
        let chosen = blocks::chosen(sig, body, &options).into_iter().zip(1..);
        let blocks = chosen.map(|(it, number)| {
            let block = Block { keyword: it.async_token.span, whole: it.span() };
            match returned.is_some_and(|returned| std::ptr::eq(returned, it)) {
                true => Part::Returned(block),
                false => Part::Inner(block, number),
            }
        });
        let parts = sig.asyncness.map(|_| Part::Body).into_iter().chain(blocks);
        parts.map(|part| Self { part, ..self.clone() }).collect()
    }

    /// Where it begins, as no other does: at the function's name, or at an inner block.
    pub fn start(&self) -> LineColumn {
        match self.part {
            Part::Body | Part::Returned(_) => self.function.sig.ident.span().start(),
            Part::Inner(block, _) => block.keyword.start(),
        }
    }

    /// The text of the function, or of an inner block.
    pub fn span(&self) -> Span {
        match self.part {
            Part::Body | Part::Returned(_) => self.function.span(),
            Part::Inner(block, _) => block.whole,
        }
    }

    /// Whether it is an `async` block in the source.
    pub fn is_block(&self) -> bool {
        !matches!(self.part, Part::Body)
    }

    /// The function as it is written.
    pub fn syntax(&self) -> &ItemFn {
        &self.function
    }

    /// `function` or `Type::method`, and for an inner block `function::block1`.
    pub fn name(&self) -> String {
        let owner = self.owner.iter().map(|owner| {
            let written = || describe(&syn::Expr::Verbatim(owner.self_ty.to_token_stream()));
            signature::type_name(&owner.self_ty).unwrap_or_else(written) + "::"
        });
        let block = match self.part {
            Part::Body | Part::Returned(_) => None,
            Part::Inner(_, number) => Some(format!("::block{number}")),
        };
        owner.chain([tokens::text(&self.function.sig.ident)]).chain(block).collect()
    }

    /// The name of the trait whose method it implements.
    pub fn trait_name(&self) -> Option<String> {
        let (path, _) = self.owner.as_ref()?.trait_.as_ref()?;
        Some(tokens::text(&path.segments.last()?.ident))
    }

    /// Whether `#[unsugar]` applies to it.
    pub fn is_annotated(&self) -> bool {
        let is_passed_over = self.is_left_to_another() && self.function.sig.asyncness.is_none();
        self.attributes().any(attributes::is_ours)
            && !is_passed_over
            && !self.written_options().is_ok_and(|it| it.skip)
    }

    /// Another attribute that may rewrite the body.
    pub fn rewritten_by(&self) -> Option<String> {
        // Those that we know leave the blocks in a body as they are.
        if self.is_block() && self.wrappers().is_some() {
            return None;
        }
        let path = self.attributes().filter(|it| may_rewrite(it)).last()?.path();
        Some(describe(&syn::Expr::Verbatim(path.to_token_stream())))
    }

    fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.outer_attributes().chain(&self.function.attrs)
    }

    fn outer_attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.inherited.iter().chain(self.owner.iter().flat_map(|owner| &owner.attrs))
    }

    /// The other attributes of an annotated `async fn`, if it is known what they all make of it.
    pub(super) fn wrappers(&self) -> Option<Wrappers> {
        let wrappers = Wrappers::of(self.attributes().filter(|it| may_rewrite(it)));
        wrappers.filter(|_| self.is_annotated() && self.function.sig.asyncness.is_some())
    }

    /// Whether an annotated inherent `impl` lets another attribute see the method first.
    fn is_left_to_another(&self) -> bool {
        self.owner.as_ref().is_some_and(|it| it.trait_.is_none())
            && self.outer_attributes().any(attributes::is_ours)
            && self.function.attrs.iter().any(may_rewrite)
    }

    pub(super) fn options(&self) -> Result<Options> {
        let mut options = self.written_options()?;
        if self.is_left_to_another() {
            let Options { blocks, awaits, declares, own, .. } = options;
            options = Options { blocks, awaits, declares, own, ..Options::default() };
        }
        let krate = format_ident!("{}", Probe::SUPPORT_CRATE);
        Ok(Options {
            krate: Some(parse_quote!(::#krate)),
            surroundings: self.surroundings.clone(),
            ..options
        })
    }

    fn written_options(&self) -> Result<Options> {
        let mut options = Options::default();
        let ours = self.attributes().filter(|it| attributes::is_ours(it));
        for attribute in ours.filter(|it| !matches!(it.meta, Meta::Path(_))) {
            attribute.parse_args_with(|input: ParseStream<'_>| options.extend(input))?;
        }
        Ok(options)
    }

    /// A method with no attribute is taken as if its `impl` block had one.
    pub(super) fn site(&self) -> Site<'_> {
        let Some(owner) = &self.owner else { return Site::Free };
        let is_lone = self.is_annotated()
            && (self.is_left_to_another() || !self.outer_attributes().any(attributes::is_ours));
        let (self_type, generics) = (&*owner.self_ty, &owner.generics);
        match &owner.trait_ {
            Some((path, _)) => Site::Trait { path, self_type, generics },
            None if is_lone => Site::Lone,
            None => Site::Inherent { self_type, generics, is_recursive: self.is_recursive },
        }
    }

    /// `function` is this one, with each `#[cfg]` settled.
    pub(super) fn calls(&self, function: &ItemFn) -> Calls<'_> {
        // An entry point blocks on its future, and so returns none.
        let is_entry_point =
            self.attributes().any(|it| attributes::kind(&it.meta) == Kind::EntryPoint);
        // The size of a box says nothing of the machine.
        if is_entry_point || self.is_block() || self.wrappers().is_some_and(Wrappers::is_boxed) {
            return Calls::default();
        }
        // What an attribute does to a whole `impl` block, such as to add items, cannot be done twice.
        let can_be_copied = self
            .owner
            .as_ref()
            .is_none_or(|owner| owner.trait_.is_none() && !owner.attrs.iter().any(may_rewrite));
        let mut copy = ItemFn { vis: syn::Visibility::Inherited, ..function.clone() };
        copy.attrs.retain(may_rewrite);
        copy.sig.ident = format_ident!("{}__rewritten", copy.sig.ident);
        let is_needed = self.is_annotated() && !copy.attrs.is_empty();
        Calls {
            original: Some(&self.function.sig.ident),
            rewritten: (is_needed && can_be_copied).then_some(copy),
        }
    }
}

fn may_rewrite(attribute: &Attribute) -> bool {
    let is_for_harness = ["ignore", "should_panic"].iter().any(|it| attribute.path().is_ident(it));
    let is_macro = attributes::kind(&attribute.meta) == Kind::Macro;
    is_macro && !is_for_harness && !attributes::is_ours(attribute)
}
