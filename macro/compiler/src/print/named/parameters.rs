//! Chooses the parameters and the bounds of a type whose fields are written.
//!
//! A bound on the type must be repeated by all who name it, so it has only those that a field needs.
//! Syntax tells that of a projection. Of another generic type it does not, so unless the user has
//! listed the parameters, the bounds go only if no field has a parameter inside one.
//! Nor does it tell which trait a projection is from, so a parameter that has bounds in the list has
//! those and no others.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{
    GenericArgument, GenericParam, Generics, PathArguments, Type, TypeParamBound, WherePredicate,
    parse_quote,
};

use crate::front::tokens::idents;

/// Of std's types, those that people wrap a parameter in. One of the user's with such a name and a
/// bound fails to compile.
const WITHOUT_BOUNDS: [&str; 9] =
    ["Arc", "Box", "Option", "PhantomData", "Pin", "Rc", "Result", "Vec", "VecDeque"];

/// `all` are the function's generics, and `fields` the types of the fields.
pub fn of_the_type(all: &Generics, listed: Option<&Generics>, fields: &[Type]) -> Generics {
    let mut needs = Needs { inside_others: listed.is_none(), depth: 0, types: Vec::new() };
    fields.iter().for_each(|it| needs.visit_type(it));
    // Without a list, bounds go only if no field can need any: one that stays may need others in turn.
    if listed.is_none()
        && needs.types.iter().any(|needed| all.type_params().any(|it| it.ident == needed))
    {
        return all.clone();
    }
    let mut generics = listed.cloned().unwrap_or_else(|| without_bounds(all));
    let shown: Vec<_> = generics.params.iter().map(name).cloned().collect();
    let is_hidden =
        |it: Ident| !shown.contains(&it) && all.params.iter().any(|other| *name(other) == it);
    let is_shown = |tokens: &dyn ToTokens| !idents(tokens.to_token_stream()).any(is_hidden);

    let stated = listed.into_iter().flat_map(Generics::type_params);
    let stated: Vec<_> =
        stated.filter(|it| !it.bounds.is_empty()).map(|it| it.ident.to_string()).collect();
    for (ty, bounds) in predicates(all).filter(|(ty, _)| !stated.contains(&ty.to_string())) {
        let is_needed = needs.types.contains(&ty.to_string());
        let is_maybe = |it: &TypeParamBound| it.to_token_stream().to_string().starts_with('?');
        let bounds = bounds.into_iter().filter(|it| is_needed || is_maybe(it));
        for bound in bounds
            .map(|it| without_bindings(it, &is_shown))
            .filter(|it| is_shown(it) && is_shown(&ty))
        {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
        }
    }
    generics
}

/// The listed parameters as the function declares them.
pub fn with_their_bounds<List: IntoIterator<Item = GenericParam> + FromIterator<GenericParam>>(
    listed: List,
    all: &Generics,
) -> List {
    let declared = |listed: GenericParam| {
        all.params.iter().find(|it| name(it) == name(&listed)).cloned().unwrap_or(listed)
    };
    listed.into_iter().map(declared).collect()
}

/// Whether the function asks this type to be a future, and so its own `IntoFuture`.
pub fn is_a_future(all: &Generics, ty: &TokenStream) -> bool {
    let is_future = |it: &TypeParamBound| matches!(it, TypeParamBound::Trait(it) if it.path.segments.last().is_some_and(|it| it.ident == "Future"));
    predicates(all).any(|(bounded, bounds)| {
        bounded.to_string() == ty.to_string() && bounds.iter().any(is_future)
    })
}

pub fn name(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Lifetime(it) => &it.lifetime.ident,
        GenericParam::Type(it) => &it.ident,
        GenericParam::Const(it) => &it.ident,
    }
}

fn without_bounds(all: &Generics) -> Generics {
    let mut generics = Generics { where_clause: None, ..all.clone() };
    generics.type_params_mut().for_each(|it| it.bounds.clear());
    let of_lifetimes = all.where_clause.iter().flat_map(|it| &it.predicates);
    let of_lifetimes = of_lifetimes.filter(|it| matches!(it, WherePredicate::Lifetime(_)));
    generics.make_where_clause().predicates.extend(of_lifetimes.cloned());
    generics
}

/// Each type that has bounds, with its `for<..>`.
fn predicates(all: &Generics) -> impl Iterator<Item = (TokenStream, Vec<TypeParamBound>)> {
    let inline = all
        .type_params()
        .map(|it| (it.ident.to_token_stream(), it.bounds.iter().cloned().collect()));
    let clauses = all.where_clause.iter().flat_map(|it| &it.predicates).filter_map(|it| {
        let WherePredicate::Type(syn::PredicateType { lifetimes, bounded_ty, bounds, .. }) = it
        else {
            return None;
        };
        Some((quote!(#lifetimes #bounded_ty), bounds.iter().cloned().collect()))
    });
    inline.chain(clauses)
}

/// Leaves out each `Name = Type` that mentions a parameter which the type lacks.
fn without_bindings(
    mut bound: TypeParamBound,
    is_shown: &dyn Fn(&dyn ToTokens) -> bool,
) -> TypeParamBound {
    if let TypeParamBound::Trait(bound) = &mut bound {
        if let Some(PathArguments::AngleBracketed(list)) =
            bound.path.segments.last_mut().map(|it| &mut it.arguments)
        {
            let stays =
                |it: &GenericArgument| !matches!(it, GenericArgument::AssocType(_)) || is_shown(it);
            list.args = std::mem::take(&mut list.args).into_iter().filter(stays).collect();
        }
    }
    bound
}

/// The types whose bounds a field may need, as text.
struct Needs {
    inside_others: bool,
    /// How many unknown generic types are around this one.
    depth: usize,
    types: Vec<String>,
}

impl Visit<'_> for Needs {
    fn visit_type_path(&mut self, ty: &syn::TypePath) {
        let segments = &ty.path.segments;
        match &ty.qself {
            Some(qself) => self.types.push(qself.ty.to_token_stream().to_string()),
            None if segments.len() > 1 => self.types.push(segments[0].ident.to_string()),
            None => {}
        }
        if self.inside_others && self.depth > 0 {
            self.types.push(ty.to_token_stream().to_string());
        }
        let is_other = usize::from(
            segments.last().is_some_and(|last| WITHOUT_BOUNDS.iter().all(|it| last.ident != it)),
        );
        self.depth += is_other;
        visit::visit_type_path(self, ty);
        self.depth -= is_other;
    }
}
