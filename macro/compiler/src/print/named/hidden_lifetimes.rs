//! Lifetimes that a stored value may have, though its field's type shows others.
//!
//! A type may be `Send` only for some lifetimes. So the enum also has a marker with the auto traits that
//! the type has for all of them.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Pat, Type, TypeParamBound, parse_quote};

use super::Named;
use crate::front::objects::{unbounded, with_static_remote_objects};
use crate::front::signature::{Lifetimes, has_elided_lifetime, inferring_impl_trait, replace_self};
use crate::layout::{Shape, WrittenType};
use crate::stages::Compiled;

/// Which of a type's lifetimes are not those of the value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    /// Inference chooses those that a `let` leaves out.
    Elided,
    /// The body may put a shorter borrow into a parameter.
    All,
}

/// Gives each such lifetime among the arguments of a type a name of its own. No other can decide a trait.
struct Freeing {
    open: Open,
    depth: usize,
    names: Vec<Lifetime>,
    has_object: bool,
}

impl Freeing {
    fn fresh(&mut self) -> Lifetime {
        let name = Lifetime::new(&format!("'__free{}", self.names.len()), Span::call_site());
        self.names.push(name.clone());
        name
    }

    /// A trait's arguments are invariant, so only those that inference chooses can differ.
    fn visit_arguments(&mut self, object: &mut syn::TypeTraitObject) {
        if self.open != Open::Elided {
            return;
        }
        for bound in &mut object.bounds {
            if let TypeParamBound::Trait(bound) = bound {
                self.visit_path_mut(&mut bound.path);
            }
        }
    }
}

impl VisitMut for Freeing {
    fn visit_type_path_mut(&mut self, path: &mut syn::TypePath) {
        // A projection may exist only for the lifetimes that it has.
        if path.qself.is_none() {
            self.depth += 1;
            visit_mut::visit_type_path_mut(self, path);
            self.depth -= 1;
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        let lifetime = reference.lifetime.get_or_insert_with(|| parse_quote!('_));
        self.visit_lifetime_mut(lifetime);
        // An object has the lifetime of the reference.
        match unbounded(&mut reference.elem) {
            Some(object) => self.visit_arguments(object),
            None => self.visit_type_mut(&mut reference.elem),
        }
    }

    fn visit_type_trait_object_mut(&mut self, object: &mut syn::TypeTraitObject) {
        let bounds = object.bounds.iter_mut().filter_map(|bound| match bound {
            TypeParamBound::Lifetime(lifetime) => Some(lifetime),
            _ => None,
        });
        match bounds.last() {
            Some(lifetime) => self.visit_lifetime_mut(lifetime),
            None if self.depth > 0 => {
                self.has_object = true;
                object.bounds.push(TypeParamBound::Lifetime(self.fresh()));
            }
            None => {}
        }
        self.visit_arguments(object);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.depth > 0 && (self.open == Open::All || lifetime.ident == "_") {
            *lifetime = self.fresh();
        }
    }

    fn visit_type_ptr_mut(&mut self, pointer: &mut syn::TypePtr) {
        if self.open == Open::Elided {
            visit_mut::visit_type_ptr_mut(self, pointer);
        }
    }

    // These have binders of their own.
    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}
    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

impl Compiled<'_> {
    /// Holds the body to what the enum says of its remote objects.
    pub(in crate::print) fn keep_remote_objects_static(&self, witness: &mut syn::Block) {
        /// The stored types, as text.
        struct Lets(HashSet<String>);

        impl VisitMut for Lets {
            fn visit_pat_type_mut(&mut self, typed: &mut syn::PatType) {
                if self.0.contains(&typed.ty.to_token_stream().to_string()) {
                    *typed.ty = with_static_remote_objects(&typed.ty);
                }
            }

            fn visit_item_mut(&mut self, _: &mut syn::Item) {}
        }

        if matches!(self.shape, Shape::Written(_)) {
            let types = self.machine.slots.iter().filter_map(|it| it.ty.as_ref());
            Lets(types.map(|it| it.to_token_stream().to_string()).collect())
                .visit_block_mut(witness);
        }
    }

    /// Statements for the witness, by which the body can shorten only the lifetimes that a parameter's type shows.
    pub(in crate::print) fn keep_hidden_lifetimes(&self) -> TokenStream {
        let (function, body) = (self.function, &self.body);
        let parameters = body.parameters.iter().zip(&self.arguments);
        let parameters = parameters.filter(|_| matches!(self.shape, Shape::Written(_)));
        let checks = parameters.filter_map(|(parameter, argument)| {
            let variable = body.variable(parameter.variable);
            let is_used = body.uses.iter().any(|it| it.variable == parameter.variable);
            if !(variable.mutable && is_used && parameter.destructure.is_none()) {
                return None;
            }
            let ty = inferring_impl_trait(&argument.ty).into_token_stream();
            let ty = replace_self(ty, function.self_type());
            let (mut ty, name) =
                (with_static_remote_objects(&syn::parse2(ty).ok()?), &variable.name);
            Inferring.visit_type_mut(&mut ty);
            Some(quote!(let _: &#ty = &#name;))
        });
        checks.collect()
    }
}

/// Leaves to inference each lifetime that [`Freeing`] frees.
struct Inferring;

impl VisitMut for Inferring {
    fn visit_type_path_mut(&mut self, path: &mut syn::TypePath) {
        if path.qself.is_none() {
            visit_mut::visit_type_path_mut(self, path);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = parse_quote!('_);
    }

    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}
    fn visit_type_ptr_mut(&mut self, _: &mut syn::TypePtr) {}
    fn visit_trait_bound_mut(&mut self, _: &mut syn::TraitBound) {}
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

impl Named<'_> {
    /// A tuple with the auto traits that the stored values surely have, if their fields may claim more.
    pub(super) fn cautious_types(&self) -> Option<TokenStream> {
        let compiled = self.compiled;
        let Shape::Written(types) = &compiled.shape else { return None };
        let markers = compiled.fields().filter_map(|slot| match compiled.argument_of(slot) {
            Some(position) => {
                let is_fixed = matches!(&compiled.arguments[position].pattern, Pat::Ident(name)
                    if name.mutability.is_none());
                let ty = syn::parse2(self.arguments[position].clone()).ok();
                self.for_all_lifetimes(ty.filter(|_| !is_fixed)?, Open::All)
            }
            None => match types.get(slot)? {
                WrittenType::Variable(ty) | WrittenType::Awaited(ty) => {
                    let ty = syn::parse2(self.outside(with_static_remote_objects(ty))).ok()?;
                    self.for_all_lifetimes(ty, Open::Elided)
                }
                WrittenType::AwaitedArgument(_) => None,
            },
        });
        let markers: Vec<_> = markers.collect();
        (!markers.is_empty()).then(|| quote!((#(#markers,)*)))
    }

    /// Statements that fail to compile if a field's type hides a lifetime beside one that it leaves out. In the field,
    /// both would be taken for one.
    pub(super) fn no_hidden_lifetimes(&self) -> TokenStream {
        let Shape::Written(types) = &self.compiled.shape else { return TokenStream::new() };
        let checks = self.compiled.fields().filter_map(|slot| match types.get(slot)? {
            WrittenType::Variable(ty) | WrittenType::Awaited(ty) if has_elided_lifetime(ty) => {
                let mut ty = ty.clone();
                Lifetimes::filling(|| parse_quote!('__shown)).visit_type_mut(&mut ty);
                Some(quote!(let _: for<'__shown> fn(&'__shown (), &()) -> (#ty,);))
            }
            _ => None,
        });
        checks.collect()
    }

    fn for_all_lifetimes(&self, mut ty: Type, open: Open) -> Option<TokenStream> {
        let mut freeing = Freeing { open, depth: 0, names: Vec::new(), has_object: false };
        freeing.visit_type_mut(&mut ty);
        // The field's own `Borrowing` sees to one elided lifetime.
        let covered = usize::from(open == Open::Elided && !freeing.has_object);
        let support = &self.compiled.support;
        let bind = |ty, name| quote!(#support::Borrowing<for<#name> fn(&#name ()) -> #ty>);
        (freeing.names.len() > covered)
            .then(|| freeing.names.iter().fold(ty.into_token_stream(), bind))
    }
}
