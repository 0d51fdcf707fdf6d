//! The lifetime of a trait object that does not state one. In a `let` inference chooses it, and in a field it would
//! be `'static`.

use std::mem::replace;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{
    AngleBracketedGenericArguments, GenericArgument, Lifetime, Type, TypeParamBound,
    TypeTraitObject, parse_quote,
};

use super::tokens::rewrite;

fn unwrapped(ty: &mut Type) -> &mut Type {
    match ty {
        Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
            unwrapped(elem)
        }
        _ => ty,
    }
}

pub fn unbounded(ty: &mut Type) -> Option<&mut TypeTraitObject> {
    let Type::TraitObject(object) = unwrapped(ty) else { return None };
    (!object.bounds.iter().any(|it| matches!(it, TypeParamBound::Lifetime(_)))).then_some(object)
}

/// The type of a `let` in our edition, in which an object needs `dyn`. Nothing else would show that it is one.
pub fn without_bare_objects(ty: &Type) -> TokenStream {
    rewrite(ty.to_token_stream(), &mut |tokens, at| {
        let mut token = tokens[at].clone();
        // `$crate` needs its hygiene, and `gen` its edition.
        let is_ordinary = matches!(&token, TokenTree::Ident(it) if it != "$crate" && it != "gen");
        token.set_span(token.span().resolved_at(Span::call_site()));
        (is_ordinary || matches!(token, TokenTree::Punct(_))).then(|| token.into())
    })
}

/// The type of a `let`, with `'_` for the lifetime of each object that is not remote.
pub fn with_inferred_objects(ty: &Type) -> Type {
    bounded(ty, &mut |place| match place {
        Place::Near => Some(parse_quote!('_)),
        Place::Remote => Some(parse_quote!('static)),
        Place::Doubtful => None,
    })
}

pub fn with_static_remote_objects(ty: &Type) -> Type {
    bounded(ty, &mut |place| (place == Place::Remote).then(|| parse_quote!('static)))
}

pub fn has_doubtful_object(ty: &Type) -> bool {
    let mut is_found = false;
    bounded(ty, &mut |place| {
        is_found |= place == Place::Doubtful;
        None
    });
    is_found
}

/// Where an object stands that is not behind a reference, whose lifetime it would have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Near,
    /// In a projection, a raw or function pointer, or a trait's arguments. There the enum cannot leave its lifetime open.
    Remote,
    /// As `Remote`, in a type that may give it its own lifetime, as `Ref<'a, dyn Trait>` does.
    Doubtful,
}

/// The type with the bound that `choose` gives each object that has none.
fn bounded(ty: &Type, choose: &mut dyn FnMut(Place) -> Option<Lifetime>) -> Type {
    let mut ty = ty.clone();
    Objects { is_remote: false, follows_a_lifetime: false, choose }.visit_type_mut(&mut ty);
    ty
}

struct Objects<'c> {
    is_remote: bool,
    follows_a_lifetime: bool,
    choose: &'c mut dyn FnMut(Place) -> Option<Lifetime>,
}

impl VisitMut for Objects<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let place = match (self.is_remote, self.follows_a_lifetime) {
            (false, _) => Place::Near,
            (true, false) => Place::Remote,
            (true, true) => Place::Doubtful,
        };
        if let Some(object) = unbounded(ty) {
            if let Some(lifetime) = (self.choose)(place) {
                *ty = parse_quote!((#object + #lifetime));
            }
        }
        let outer = self.is_remote;
        self.is_remote |= match &*ty {
            Type::Path(path) => path.qself.is_some(),
            other => matches!(other, Type::Ptr(_) | Type::FnPtr(_) | Type::TraitObject(_)),
        };
        visit_mut::visit_type_mut(self, ty);
        self.is_remote = outer;
    }

    fn visit_angle_bracketed_generic_arguments_mut(
        &mut self,
        list: &mut AngleBracketedGenericArguments,
    ) {
        let has_lifetime = matches!(list.args.first(), Some(GenericArgument::Lifetime(_)));
        let outer = replace(&mut self.follows_a_lifetime, has_lifetime);
        visit_mut::visit_angle_bracketed_generic_arguments_mut(self, list);
        self.follows_a_lifetime = outer;
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        match unwrapped(&mut reference.elem) {
            Type::TraitObject(object) => {
                let outer = replace(&mut self.is_remote, true);
                self.visit_type_trait_object_mut(object);
                self.is_remote = outer;
            }
            other => self.visit_type_mut(other),
        }
    }

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}
