//! Runs the stages for one function.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Block, Generics, Result, Signature, Type, Visibility};

use crate::emit::{self, Pieces};
use crate::flow::SlotId;
use crate::layout::Layout;
use crate::liveness::Liveness;
use crate::lower::{self, Copy, Lowered, Role};
use crate::options::{Edition, Options};
use crate::signature::{self, Argument};
use crate::tokens::{idents, pascal_case, text};
use crate::tree::{self, Body};

pub struct Function<'a> {
    pub attributes: &'a [Attribute],
    pub visibility: &'a Visibility,
    pub signature: &'a Signature,
    pub block: &'a Block,
    pub site: Site<'a>,
    pub options: &'a Options,
}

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
        self_type: &'a Type,
    },
    /// In an `impl` that we cannot see.
    Lone,
}

/// Everything that emission needs.
pub struct Compiled<'a> {
    pub function: &'a Function<'a>,
    pub arguments: Vec<Argument>,
    pub body: Body,
    pub probe: Lowered,
    pub machine: Lowered,
    pub layout: Layout,
    /// The fields whose types the probe gives, in order.
    pub inferred: Vec<SlotId>,
    /// The path of the support library.
    pub support: TokenStream,
    /// The name of the future.
    pub future: Ident,
    /// The name of the enum of the loop's states.
    pub state: Ident,
}

impl Function<'_> {
    pub fn self_type(&self) -> Option<&Type> {
        match self.site {
            Site::Inherent { self_type, .. } | Site::Trait { self_type } => Some(self_type),
            Site::Free | Site::Lone => None,
        }
    }

    /// Whether the enum needs no parameters for types that have no name.
    pub fn is_nameable(&self) -> bool {
        let site_allows = match self.site {
            Site::Free => true,
            Site::Inherent { generics, is_recursive, .. } => {
                !is_recursive && !signature::has_type_parameters(generics)
            }
            Site::Trait { .. } | Site::Lone => false,
        };
        let is_generic = signature::has_type_parameters(&self.signature.generics)
            || signature::has_impl_trait(self.signature);
        site_allows && !is_generic && !self.options.opaque && !self.must_hide_fields()
    }

    /// Safe code could swap one argument between two unpolled futures. The arguments of an
    /// `unsafe fn` may only be valid together.
    pub fn must_hide_fields(&self) -> bool {
        matches!(self.signature.safety, syn::Safety::Unsafe(_)) && !self.signature.inputs.is_empty()
    }

    /// `Type::method`, or just `function`.
    pub fn display_name(&self) -> String {
        let owner = self.self_type().and_then(signature::type_name).map(|name| name + "::");
        owner.unwrap_or_default() + &text(&self.signature.ident)
    }

    pub fn compile(&self, edition: Edition) -> Result<Pieces> {
        let arguments = signature::arguments(self.signature);
        let krate = self.options.krate();
        let support = quote!(#krate::machine);
        let body = tree::build(&arguments, self.block, &support)?;
        let liveness = Liveness::of(&body);

        // Types are not hygienic, so ours must not hide one of the user's.
        let (signature, block) = (self.signature, self.block);
        let is_taken =
            body.has_unknown_macro || idents(quote!(#signature #block)).any(|it| it == "State");
        let state = if is_taken { format_ident!("__State") } else { format_ident!("State") };

        let context = lower::Context {
            body: &body,
            liveness: &liveness,
            edition,
            support: &support,
            state: &state,
        };
        let probe = lower::lower(&context, Copy::Probe)?;
        let machine = lower::lower(&context, Copy::Machine(&probe))?;
        let layout = Layout::of(&machine);
        let inferred = machine
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| !matches!(slot.role, Role::Argument(_)));
        let inferred =
            inferred.map(|(at, _)| SlotId(at)).filter(|&slot| layout.is_field(slot)).collect();
        let future = self.options.name.clone().unwrap_or_else(|| {
            // Underscores at the ends stay, for `fn _get` is often beside `fn get`.
            let function = text(&signature.ident);
            let words = function.trim_matches('_');
            let function = function.replacen(words, &pascal_case(words), 1);
            let owner = self.self_type().and_then(signature::type_name).unwrap_or_default();
            Ident::new(
                &format!("{owner}{function}Future"),
                proc_macro2::Span::call_site().located_at(signature.ident.span()),
            )
        });
        Ok(emit::pieces(&Compiled {
            function: self,
            arguments,
            body,
            probe,
            machine,
            layout,
            inferred,
            support,
            future,
            state,
        }))
    }
}
