//! The lifetime of a trait object that does not state one. In a `let` inference chooses it, and in a field it would
//! be `'static`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, GenericArgument, Type, TypeParamBound, TypeTraitObject, parse_quote};

use crate::front::tokens::rewrite;
use crate::layout::{Shape, WrittenType};
use crate::stages::Compiled;

pub fn unwrapped(ty: &mut Type) -> &mut Type {
    match ty {
        Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
            unwrapped(elem)
        }
        _ => ty,
    }
}

fn unbounded(ty: &mut Type) -> Option<&mut TypeTraitObject> {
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
    struct Objects;

    impl VisitMut for Objects {
        fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
            visit_mut::visit_generic_argument_mut(self, argument);
            let GenericArgument::Type(ty) = argument else { return };
            unbounded(ty).into_iter().for_each(|it| it.bounds.push(parse_quote!('_)));
        }
    }

    let mut ty = with_static_remote_objects(ty);
    Objects.visit_type_mut(&mut ty);
    ty
}

/// Makes each *remote* object `'static`: one in a projection, a raw or function pointer, or a trait's arguments.
/// There the enum cannot leave its lifetime open.
pub fn with_static_remote_objects(ty: &Type) -> Type {
    let mut ty = ty.clone();
    RemoteObjects { is_remote: false }.visit_type_mut(&mut ty);
    ty
}

struct RemoteObjects {
    is_remote: bool,
}

impl VisitMut for RemoteObjects {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Some(object) = unbounded(ty).filter(|_| self.is_remote) {
            object.bounds.push(parse_quote!('static));
            let object = object.clone();
            *ty = parse_quote!((#object));
        }
        let outer = self.is_remote;
        self.is_remote |= match ty {
            Type::Path(path) => path.qself.is_some(),
            ref other => matches!(other, Type::Ptr(_) | Type::FnPtr(_) | Type::TraitObject(_)),
        };
        visit_mut::visit_type_mut(self, ty);
        self.is_remote = outer;
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        // An object has the lifetime of the reference.
        match unwrapped(&mut reference.elem) {
            Type::TraitObject(object) => {
                let outer = std::mem::replace(&mut self.is_remote, true);
                self.visit_type_trait_object_mut(object);
                self.is_remote = outer;
            }
            other => self.visit_type_mut(other),
        }
    }

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

impl Compiled<'_> {
    /// Holds the body to what the enum says of its remote objects.
    pub(in crate::print) fn keep_remote_objects_static(&self, witness: &mut Block) {
        struct Lets;

        impl VisitMut for Lets {
            fn visit_local_mut(&mut self, local: &mut syn::Local) {
                if let syn::Pat::Type(typed) = &mut local.pat {
                    *typed.ty = with_static_remote_objects(&typed.ty);
                }
                visit_mut::visit_local_mut(self, local);
            }

            fn visit_item_mut(&mut self, _: &mut syn::Item) {}
        }

        let Shape::Written(types) = &self.shape else { return };
        let text = |ty: &Type| ty.to_token_stream().to_string();
        let has_one = |it: &WrittenType| match it {
            WrittenType::Variable(ty) | WrittenType::Awaited(ty) => {
                text(&with_static_remote_objects(ty)) != text(ty)
            }
            WrittenType::AwaitedArgument(_) => false,
        };
        if self.fields().filter_map(|it| types.get(it)).any(has_one) {
            Lets.visit_block_mut(witness);
        }
    }
}
