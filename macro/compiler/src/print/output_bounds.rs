//! Lets the bounds of a returned `impl Trait` guide inference, as they do natively.
//!
//! The copies of the body have `_` in its place. A function of no use gives that type the bounds which
//! say something of other types, such as `Iterator<Item = T>`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    GenericArgument, ParenthesizedGenericArguments, PathArguments, ReturnType, TraitBound, Type,
    TypeParamBound,
};

use crate::front::signature::{self, inferring_impl_trait};
use crate::front::spelling::may_be_result;
use crate::front::tokens::{flatten, local};
use crate::stages::Compiled;

/// An inner function cannot name the outer one's parameters, so it has its own for each type.
#[derive(Default)]
struct Parameters(Vec<(TokenStream, Type)>);

impl Parameters {
    fn replace(&mut self, ty: &mut Type) {
        self.replace_with(ty, TokenStream::new());
    }

    /// The lifetime of a closure's argument stays elided.
    fn replace_in_signature(&mut self, ty: &mut Type) {
        match ty {
            Type::Reference(it) => {
                self.replace_with(&mut it.elem, quote!(: ?::core::marker::Sized))
            }
            _ => self.replace(ty),
        }
    }

    fn replace_with(&mut self, ty: &mut Type, bound: TokenStream) {
        let name = format_ident!("__Type{}", self.0.len());
        let written = std::mem::replace(ty, Type::Verbatim(name.to_token_stream()));
        self.0.push((quote!(#name #bound), inferring_impl_trait(&written)));
    }
}

impl Compiled<'_> {
    /// A statement to follow the frame.
    pub(super) fn output_bounds(&self) -> Option<TokenStream> {
        let (support, frame) = (&self.support, local("frame"));
        let (mut output, mut parameters) =
            (signature::output(self.function.signature, support), Parameters::default());
        let returned = match &mut output {
            Type::Path(wrapper) => {
                let last = wrapper.path.segments.last_mut()?;
                let name = last.ident.to_string();
                let PathArguments::AngleBracketed(list) = &mut last.arguments else { return None };
                let types = list.args.iter_mut().map(|it| match it {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                });
                let mut types = types.collect::<Option<Vec<_>>>()?.into_iter();
                let first = types.next().filter(|_| may_be_result(&name) || name == "Option")?;
                types.for_each(|it| parameters.replace(it));
                first
            }
            other => other,
        };
        let Type::ImplTrait(opaque) = std::mem::replace(returned, Type::Verbatim(quote!(__Opaque)))
        else {
            return None;
        };
        let bounds = opaque.bounds.into_iter().filter_map(|it| match it {
            TypeParamBound::Trait(bound) => telling(bound, &mut parameters),
            _ => None,
        });
        let bounds: Vec<_> = bounds.collect();
        let (names, types): (Vec<_>, Vec<_>) = parameters.0.into_iter().unzip();
        (!bounds.is_empty()).then(|| {
            quote!({
                fn bounded<__Opaque: #(#bounds)+*, #(#names),*>(_: #support::Ty<#output>) {}
                bounded::<_, #(#types),*>(#frame.output());
            })
        })
    }
}

/// The bound as the inner function can have it, if it has associated types and no other arguments, or is
/// that of a closure.
fn telling(mut bound: TraitBound, parameters: &mut Parameters) -> Option<TraitBound> {
    let last = bound.path.segments.last_mut().filter(|_| bound.lifetimes.is_none())?;
    let list = match &mut last.arguments {
        PathArguments::AngleBracketed(list) => list,
        PathArguments::Parenthesized(signature) => {
            let types = types_of_closure(signature)?;
            types.into_iter().for_each(|it| parameters.replace_in_signature(it));
            return Some(bound);
        }
        PathArguments::None => return None,
    };
    let types = list.args.iter_mut().map(|it| match it {
        GenericArgument::AssocType(it) if it.generics.is_none() => Some(&mut it.ty),
        _ => None,
    });
    types.collect::<Option<Vec<_>>>()?.into_iter().for_each(|it| parameters.replace(it));
    Some(bound)
}

/// Those of a closure's signature, unless one has a lifetime that the bound binds, other than in front.
fn types_of_closure(signature: &mut ParenthesizedGenericArguments) -> Option<Vec<&mut Type>> {
    let may_borrow = |ty: &Type| {
        flatten(ty.to_token_stream())
            .any(|(_, it)| matches!(it.to_string().as_str(), "&" | "'" | "dyn"))
    };
    let inputs = signature.inputs.iter_mut().map(|input| match &input.ty {
        Type::Reference(it) if it.lifetime.is_none() && !may_borrow(&it.elem) => {
            Some(&mut input.ty)
        }
        ty => (!may_borrow(ty)).then_some(&mut input.ty),
    });
    let output = match &mut signature.output {
        ReturnType::Type(_, ty) => Some((!may_borrow(ty)).then_some(&mut **ty)),
        ReturnType::Default => None,
    };
    inputs.chain(output).collect()
}
