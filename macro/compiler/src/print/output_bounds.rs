//! Lets the bounds of a returned `impl Trait` guide inference, as they do natively.
//!
//! The copies of the body have `_` in its place. A function of no use gives that type the bounds which
//! say something of other types, such as `Iterator<Item = T>`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    GenericArgument, ParenthesizedGenericArguments, PathArguments, ReturnType, Signature,
    TraitBound, Type, TypeParamBound,
};

use crate::front::signature::{self, inferring_impl_trait};
use crate::front::spelling::may_be_result;
use crate::front::tokens::{flatten, idents};
use crate::stages::Compiled;

/// An inner function cannot name the outer one's parameters, so it has its own for each type.
#[derive(Default)]
struct Parameters {
    /// Each with its bounds, and the type for which it stands.
    list: Vec<(TokenStream, Type)>,
    is_telling: bool,
}

impl Parameters {
    /// Keeps the tuples and std's containers around each `impl Trait`, which have no bounds of their own.
    fn replace(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(opaque) = ty {
            let bounds = opaque.bounds.clone().into_iter().filter_map(|it| match it {
                TypeParamBound::Trait(bound) => telling(bound, self),
                _ => None,
            });
            let bounds: Vec<_> = bounds.collect();
            self.is_telling |= !bounds.is_empty();
            return self.replace_with(ty, quote!(: #(#bounds)+*));
        }
        let has_opaque = idents(ty.to_token_stream()).any(|it| it == "impl");
        match contents(ty).filter(|_| has_opaque) {
            Some(types) => types.into_iter().for_each(|it| self.replace(it)),
            None => self.replace_with(ty, TokenStream::new()),
        }
    }

    /// The lifetime of a closure's argument stays elided.
    fn replace_in_signature(&mut self, ty: &mut Type) {
        match ty {
            Type::Reference(it) if it.lifetime.is_none() => {
                self.replace_with(&mut it.elem, quote!(: ?::core::marker::Sized))
            }
            _ => self.replace(ty),
        }
    }

    fn replace_with(&mut self, ty: &mut Type, bound: TokenStream) {
        let name = format_ident!("__Type{}", self.list.len());
        let written = std::mem::replace(ty, Type::Verbatim(name.to_token_stream()));
        self.list.push((quote!(#name #bound), inferring_impl_trait(&written)));
    }
}

impl Compiled<'_> {
    /// A statement that gives the type of `token` the bounds of this signature's output.
    pub(super) fn output_bounds(
        &self,
        signature: &Signature,
        token: &TokenStream,
    ) -> Option<TokenStream> {
        let support = &self.support;
        let (mut output, mut parameters) =
            (signature::output(signature, support), Parameters::default());
        parameters.replace(&mut output);
        let (names, types): (Vec<_>, Vec<_>) = parameters.list.into_iter().unzip();
        parameters.is_telling.then(|| {
            quote!({
                fn bounded<#(#names),*>(_: #support::Ty<#output>) {}
                bounded::<#(#types),*>(#token);
            })
        })
    }
}

fn contents(container: &mut Type) -> Option<Vec<&mut Type>> {
    let last = match container {
        Type::Tuple(tuple) => return Some(tuple.elems.iter_mut().collect()),
        Type::Path(path) if path.qself.is_none() => path.path.segments.last_mut()?,
        _ => return None,
    };
    let name = last.ident.to_string();
    let is_known = may_be_result(&name) || ["Option", "Vec", "Box", "Pin"].contains(&name.as_str());
    let PathArguments::AngleBracketed(list) = &mut last.arguments else { return None };
    let types = list.args.iter_mut().map(|it| match it {
        GenericArgument::Type(ty) if is_known => Some(ty),
        _ => None,
    });
    types.collect()
}

/// The bound as the inner function can have it, if it has associated types and no other arguments, or is
/// that of a closure or a sink.
fn telling(mut bound: TraitBound, parameters: &mut Parameters) -> Option<TraitBound> {
    let last = bound.path.segments.last_mut().filter(|_| bound.lifetimes.is_none())?;
    // Another trait than that of futures may have bounds on its parameter.
    let is_sink = last.ident == "Sink" && idents(last.to_token_stream()).any(|it| it == "Error");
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
        GenericArgument::Type(ty) if is_sink => Some(ty),
        _ => None,
    });
    types.collect::<Option<Vec<_>>>()?.into_iter().for_each(|it| parameters.replace(it));
    Some(bound)
}

/// Those of a closure's signature, unless one has a lifetime that the bound binds, other than in front.
fn types_of_closure(signature: &mut ParenthesizedGenericArguments) -> Option<Vec<&mut Type>> {
    let may_borrow = |ty: &Type| {
        let tokens = Vec::from_iter(flatten(ty.to_token_stream()).map(|(_, it)| it.to_string()));
        let is_elided = |pair: &[String]| pair[0] == "&" && pair[1] != "'" || pair == ["'", "_"];
        // A bare trait object has the lifetime of the reference before it.
        matches!(ty, Type::TraitObject(_) | Type::Paren(_)) || tokens.windows(2).any(is_elided)
    };
    let can_be_replaced = |ty: &Type| match ty {
        Type::Reference(it) if it.lifetime.is_none() => !may_borrow(&it.elem),
        _ => !may_borrow(ty),
    };
    let output = match &mut signature.output {
        ReturnType::Type(_, ty) => Some(&mut **ty),
        ReturnType::Default => None,
    };
    let types = signature.inputs.iter_mut().map(|it| &mut it.ty).chain(output);
    types.map(|ty| can_be_replaced(ty).then_some(ty)).collect()
}
