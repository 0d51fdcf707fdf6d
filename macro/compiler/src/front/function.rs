//! An annotated function, and where it stands.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, Block, ExprAsync, Generics, ImplItemFn, ItemFn, Pat, Path, Signature, Type,
    Visibility,
};

use super::blocks::Replaced;
use super::options::Options;
use super::signature::{self, Argument};
use super::spelling::is_constructed;
use super::tokens::{pascal_case, text};

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute],
    pub visibility: &'a Visibility,
    pub signature: &'a Signature,
    pub block: &'a Block,
    pub site: Site<'a>,
    pub options: &'a Options,
    /// The blocks in it that have become machines.
    pub replaced: &'a [Replaced<'a>],
    /// Set if it stands for an `async` block. Then its parameters are what that captures.
    pub origin: Option<Origin<'a>>,
}

#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub function: &'a Function<'a>,
    pub block: &'a ExprAsync,
    /// Tells it from the function's other blocks.
    pub number: usize,
}

/// Begins the name of the function that has the body of an entry point.
pub const BODY_OF: &str = "__body_of_";

/// Where the function stands.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Free,
    /// In an annotated inherent `impl`.
    Inherent {
        self_type: &'a Type,
        generics: &'a Generics,
        is_recursive: bool,
    },
    /// In an annotated trait `impl`.
    Trait {
        path: &'a Path,
        self_type: &'a Type,
        generics: &'a Generics,
    },
    /// In an annotated trait.
    Provided {
        name: &'a Ident,
        generics: &'a Generics,
    },
    /// In an `impl` or a trait that we cannot see.
    Lone,
}

impl<'a> Origin<'a> {
    /// The block, as a function of its own.
    pub fn as_function(
        self,
        signature: &'a Signature,
        replaced: &'a [Replaced<'a>],
    ) -> Function<'a> {
        Function {
            signature,
            block: &self.block.block,
            replaced,
            origin: Some(self),
            ..*self.function
        }
    }
}

impl<'a> Function<'a> {
    pub fn free(item: &'a ItemFn, options: &'a Options) -> Self {
        Self::new(&item.attrs, &item.vis, &item.sig, &item.block, options)
    }

    pub fn method(item: &'a ImplItemFn, site: Site<'a>, options: &'a Options) -> Self {
        Self { site, ..Self::new(&item.attrs, &item.vis, &item.sig, &item.block, options) }
    }

    fn new(
        attributes: &'a [Attribute],
        visibility: &'a Visibility,
        signature: &'a Signature,
        block: &'a Block,
        options: &'a Options,
    ) -> Self {
        Self {
            attributes,
            visibility,
            signature,
            block,
            site: Site::Free,
            options,
            replaced: &[],
            origin: None,
        }
    }

    pub fn arguments(&self) -> Vec<Argument> {
        let mut arguments = signature::arguments(self.signature);
        for argument in arguments.iter_mut().filter(|_| self.origin.is_some()) {
            // The variables of the function around it must keep their hygiene.
            if let Pat::Ident(pattern) = &argument.pattern {
                argument.name = pattern.ident.clone();
            }
        }
        arguments
    }

    /// The block that the body only wraps, and the table of its states.
    pub fn wrapped_block(&self) -> Option<(&'a ExprAsync, &'a TokenStream)> {
        self.replaced.iter().find_map(|it| {
            let (wrapper, states) = it.stands_for.as_ref()?;
            std::ptr::eq(*wrapper, self.block).then_some((it.block, states))
        })
    }

    pub fn self_type(&self) -> Option<&Type> {
        match self.site {
            Site::Inherent { self_type, .. } | Site::Trait { self_type, .. } => Some(self_type),
            Site::Free | Site::Provided { .. } | Site::Lone => None,
        }
    }

    /// The generics of an inherent `impl` around the function.
    pub fn outer_generics(&self) -> Option<&Generics> {
        match self.site {
            Site::Inherent { generics, .. } => Some(generics),
            _ => None,
        }
    }

    /// Safe code could swap one argument between two unpolled futures. The arguments of an
    /// `unsafe fn` may only be valid together.
    pub fn must_hide_fields(&self) -> bool {
        matches!(self.signature.safety, syn::Safety::Unsafe(_)) && !self.signature.inputs.is_empty()
    }

    /// The name that the user has given it.
    fn name(&self) -> String {
        let name = text(&self.signature.ident);
        name.strip_prefix(BODY_OF).map_or(name.clone(), str::to_string)
    }

    /// `Type::method`, or just `function`.
    pub fn display_name(&self) -> String {
        self.owner().map(|name| name + "::").unwrap_or_default() + &self.name()
    }

    /// Tells it from other functions of its name.
    pub fn fingerprint(&self) -> u64 {
        let Self { signature, block, .. } = self;
        BuildHasherDefault::<DefaultHasher>::default()
            .hash_one(quote!(#signature #block).to_string())
    }

    fn owner(&self) -> Option<String> {
        match self.site {
            Site::Provided { name, .. } => Some(text(name)),
            _ => self.self_type().and_then(signature::type_name),
        }
    }

    pub fn future_visibility(&self) -> &Visibility {
        self.options.name.as_ref().and_then(|it| it.visibility.as_ref()).unwrap_or(self.visibility)
    }

    pub fn future_name(&self) -> Ident {
        if let Some(Origin { function, number, .. }) = self.origin {
            return format_ident!("{}Block{number}", function.future_name());
        }
        self.options.name.as_ref().map(|it| it.ident.clone()).unwrap_or_else(|| {
            // Underscores at the ends stay, for `fn _get` is often beside `fn get`.
            let function = self.name();
            let words = function.trim_matches('_');
            let function = function.replacen(words, &pascal_case(words), 1);
            let mut owner = self.owner().unwrap_or_default();
            if let Site::Inherent { self_type, generics, .. } = self.site {
                let arguments = signature::fixed_arguments(self_type, generics);
                owner.extend(arguments.iter().map(|word| pascal_case(word)));
            }
            // An editor would take the function's name for the enum's as well.
            let span = match self.options.build.is_an_editor() {
                true => Span::call_site(),
                false => Span::call_site().located_at(self.signature.ident.span()),
            };
            let usual = format!("{owner}{function}Future");
            let is_taken = is_constructed(&usual, self.block.to_token_stream());
            Ident::new(&if is_taken { format!("{owner}{function}Machine") } else { usual }, span)
        })
    }

    /// The type and const parameters in scope, unless some are out of sight.
    pub fn generic_names(&self) -> Option<Vec<Ident>> {
        let outer = match self.site {
            Site::Free => None,
            Site::Inherent { generics, .. } => Some(generics),
            Site::Trait { .. } | Site::Provided { .. } | Site::Lone => return None,
        };
        let all = outer.into_iter().chain([&self.signature.generics]);
        let names = all.flat_map(|it| {
            it.type_params().map(|it| &it.ident).chain(it.const_params().map(|it| &it.ident))
        });
        Some(names.cloned().collect())
    }
}
