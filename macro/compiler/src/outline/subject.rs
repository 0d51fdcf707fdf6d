//! An `async fn` as it stands in a file, with or without the attribute.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::parse::ParseStream;
use syn::{Attribute, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Meta, Result, parse_quote};

use super::probe::Calls;
use super::{Outline, Probe};
use crate::front::attributes::{self, Kind};
use crate::front::describe::describe;
use crate::front::function::{Function, Site};
use crate::front::options::{Edition, Options};
use crate::front::recursion::recursive_methods;
use crate::front::{cfg, hygiene, limits, signature, tokens};
use crate::item;
use crate::stages::Compiled;

/// An `async fn`, and the `impl` block around it. The [module](super) has an example.
pub struct AsyncFn {
    function: ItemFn,
    /// Without its items.
    owner: Option<ItemImpl>,
    is_recursive: bool,
}

impl AsyncFn {
    /// The item itself, or its methods.
    pub fn all_in(item: &Item) -> Vec<Self> {
        match item {
            Item::Fn(function) if function.sig.asyncness.is_some() => {
                vec![Self { function: function.clone(), owner: None, is_recursive: false }]
            }
            Item::Impl(block) => Self::methods(block),
            _ => Vec::new(),
        }
    }

    fn methods(block: &ItemImpl) -> Vec<Self> {
        let methods = block.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) if method.sig.asyncness.is_some() => Some(method),
            _ => None,
        });
        let methods: Vec<_> = methods.collect();
        let recursive = recursive_methods(&methods);
        let mut owner = ItemImpl { items: Vec::new(), ..block.clone() };
        item::methods::name_header_lifetimes(&mut owner, block);
        let method = |ImplItemFn { attrs, vis, modifiers, sig, block }| Self {
            is_recursive: recursive.contains(&sig.ident.to_string()),
            function: ItemFn { attrs, vis, modifiers, sig, block: Box::new(block) },
            owner: Some(owner.clone()),
        };
        methods.into_iter().cloned().map(method).collect()
    }

    /// The function as it is written.
    pub fn syntax(&self) -> &ItemFn {
        &self.function
    }

    /// `function`, or `Type::method`.
    pub fn name(&self) -> String {
        let owner = self.owner.iter().map(|owner| {
            let written = || describe(&syn::Expr::Verbatim(owner.self_ty.to_token_stream()));
            signature::type_name(&owner.self_ty).unwrap_or_else(written) + "::"
        });
        owner.chain([tokens::text(&self.function.sig.ident)]).collect()
    }

    /// The name of the trait whose method it implements.
    pub fn trait_name(&self) -> Option<String> {
        let (path, _) = self.owner.as_ref()?.trait_.as_ref()?;
        Some(tokens::text(&path.segments.last()?.ident))
    }

    /// Whether `#[unsugar]` applies to it.
    pub fn is_annotated(&self) -> bool {
        self.attributes().any(attributes::is_ours) && !self.options().is_ok_and(|it| it.skip)
    }

    /// Another attribute that may rewrite the body. The outline is of the body as it is written.
    pub fn rewritten_by(&self) -> Option<String> {
        let path = self.attributes().find(|it| may_rewrite(it))?.path();
        Some(describe(&syn::Expr::Verbatim(path.to_token_stream())))
    }

    fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.owner.iter().flat_map(|owner| &owner.attrs).chain(&self.function.attrs)
    }

    fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        let ours = self.attributes().filter(|it| attributes::is_ours(it));
        for attribute in ours.filter(|it| !matches!(it.meta, Meta::Path(_))) {
            attribute.parse_args_with(|input: ParseStream<'_>| options.extend(input))?;
        }
        let krate = format_ident!("{}", Probe::SUPPORT_CRATE);
        Ok(Options { krate: Some(parse_quote!(::#krate)), ..options })
    }

    /// A method with no attribute is taken as if its `impl` block had one.
    fn site(&self) -> Site<'_> {
        let Some(owner) = &self.owner else { return Site::Free };
        let is_lone = self.is_annotated() && !owner.attrs.iter().any(attributes::is_ours);
        let (self_type, generics) = (&*owner.self_ty, &owner.generics);
        match &owner.trait_ {
            Some((path, _)) => Site::Trait { path, self_type, generics },
            None if is_lone => Site::Lone,
            None => Site::Inherent { self_type, generics, is_recursive: self.is_recursive },
        }
    }

    /// `function` is this one, with each `#[cfg]` settled.
    fn calls(&self, function: &ItemFn) -> Calls<'_> {
        // An entry point blocks on its future, and so returns none.
        if self.attributes().any(|it| attributes::kind(&it.meta) == Kind::EntryPoint) {
            return Calls { original: None, rewritten: None };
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

    /// The machine that the attribute makes of the function, or the error that it gives.
    ///
    /// `holds` evaluates the condition of a `#[cfg]` in the function.
    pub fn outline(
        &self,
        edition: Edition,
        holds: &mut dyn FnMut(TokenStream) -> bool,
    ) -> Result<Outline> {
        let mut item = Item::Fn(self.function.clone());
        limits::check_brackets(item.to_token_stream())?;
        limits::check_expressions(&item)?;
        while let Some((condition, enabled, disabled)) = cfg::split(&item) {
            item = if holds(condition) { enabled } else { disabled };
        }
        let Item::Fn(settled @ ItemFn { attrs, vis, sig, block, .. }) = &item else {
            unreachable!("`cfg` leaves a function a function");
        };
        let (site, options) = (self.site(), &self.options()?);
        let function = Function {
            attributes: attrs,
            visibility: vis,
            signature: sig,
            block,
            site,
            options,
            replaced: &[],
            origin: None,
        };
        let compiled = Compiled::of(&function, edition)?;

        // The copy stands beside the original, whose hidden functions it must not repeat.
        let signature =
            &syn::Signature { ident: format_ident!("{}__viewed", sig.ident), ..sig.clone() };
        let options = &Options { name: None, ..options.clone() };
        let copy = Function { attributes: &[], signature, options, ..function };
        let calls = self.calls(settled);
        let probe = hygiene::for_text(|| {
            Compiled::of(&copy, edition).map(|copy| Probe::new(copy, self.owner.as_ref(), calls))
        })?;
        Outline::of(&compiled, probe)
    }
}

fn may_rewrite(attribute: &Attribute) -> bool {
    let is_for_harness = ["ignore", "should_panic"].iter().any(|it| attribute.path().is_ident(it));
    let is_macro = attributes::kind(&attribute.meta) == Kind::Macro;
    is_macro && !is_for_harness && !attributes::is_ours(attribute)
}
