//! Patterns, and the parts of the scrutinee that they bind.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::Visit;
use syn::{Member, Pat, PatIdent};

use super::{FieldPath, VarId};
use crate::front::spelling::{is_capitalised, is_prelude_variant};
use crate::front::tokens::{flatten, same_name, text};

pub struct Pattern {
    pub syntax: Pat,
    pub bindings: Vec<Binding>,
    /// Bare names that are taken for constants or variants.
    pub constants: Vec<Ident>,
    pub refutability: Refutability,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refutability {
    Irrefutable,
    Refutable,
}

pub struct Binding {
    pub variable: VarId,
    pub ident: Ident,
    pub mutable: bool,
    /// Whether it is written with `ref`.
    pub by_ref: bool,
    /// The part of the scrutinee that holds it, as far as field names tell.
    pub path: FieldPath,
}

impl Pattern {
    pub fn variables(&self) -> impl Iterator<Item = VarId> {
        self.bindings.iter().map(|it| it.variable)
    }

    pub fn may_open_array(&self) -> bool {
        has_slice(&self.syntax) && self.bindings.iter().any(|it| !it.by_ref)
    }

    /// With no value to match, rustc declares the bindings in this order.
    pub fn sort_as_written(&mut self) {
        struct Names(Vec<Ident>);

        impl Visit<'_> for Names {
            fn visit_pat_ident(&mut self, name: &PatIdent) {
                syn::visit::visit_pat_ident(self, name);
                self.0.push(name.ident.clone());
            }
        }

        let mut names = Names(Vec::new());
        names.visit_pat(&self.syntax);
        self.bindings.sort_by_key(|it| names.0.iter().position(|name| same_name(name, &it.ident)));
    }

    pub fn names_in_a_tuple(&self) -> TokenStream {
        let names = self.bindings.iter().map(|binding| &binding.ident);
        quote!((#(#names,)*))
    }

    /// A pattern that binds what [`Self::names_in_a_tuple`] gives.
    pub fn declared_in_a_tuple(&self) -> TokenStream {
        let names = self.bindings.iter().map(|binding| &binding.ident);
        let mutables = self.bindings.iter().map(|it| it.mutable.then(|| quote!(mut)));
        quote!((#(#mutables #names,)*))
    }

    pub fn has_ref(&self) -> bool {
        self.bindings.iter().any(|binding| binding.by_ref)
    }

    /// Whether `let` extends a temporary for it: it has a `ref` that is under no `&` and no other binding.
    pub fn extends_its_value(&self) -> bool {
        struct Search(bool);

        impl Visit<'_> for Search {
            fn visit_pat_ident(&mut self, name: &PatIdent) {
                self.0 |= name.by_ref.is_some();
            }

            fn visit_pat_reference(&mut self, _: &syn::PatReference) {}
        }

        let mut search = Search(false);
        search.visit_pat(&self.syntax);
        search.0
    }

    /// Whether this binding may copy from behind a reference: under a `&`, or before edition 2024 by its `mut`.
    pub fn may_copy_from_behind(&self, name: &Ident) -> bool {
        struct Search<'a>(&'a Pattern, &'a Ident, bool);

        impl Visit<'_> for Search<'_> {
            fn visit_pat_reference(&mut self, reference: &syn::PatReference) {
                let mut inside = self.0.bindings_in(&reference.pat).into_iter();
                self.2 |= inside.any(|it| same_name(&it.ident, self.1));
            }
        }

        let mut search = Search(self, name, false);
        search.visit_pat(&self.syntax);
        let binding = self.bindings.iter().find(|it| same_name(&it.ident, name));
        binding.is_some_and(|it| !it.by_ref && (it.mutable || search.2))
    }

    pub fn has_ref_mut(&self) -> bool {
        self.refs().any(|it| it.mutability.is_some())
    }

    pub fn has_shared_ref(&self) -> bool {
        self.refs().any(|it| it.mutability.is_none())
    }

    fn refs(&self) -> impl Iterator<Item = &PatIdent> {
        leaves(&self.syntax).into_iter().filter_map(|leaf| match leaf {
            Leaf::Name(name, _) => name.by_ref.is_some().then_some(name),
            Leaf::Macro(_) => None,
        })
    }

    pub fn may_have_alternatives(&self) -> bool {
        let mut tokens = crate::front::tokens::flatten(self.syntax.to_token_stream());
        self.has_macro()
            || tokens.any(|(_, token)| matches!(token, TokenTree::Punct(it) if it.as_char() == '|'))
    }

    /// Whether alternatives with bindings may match the same value. Different variants do not.
    pub fn may_match_in_two_ways(&self) -> bool {
        struct Search<'a>(&'a Pattern, bool);

        impl Visit<'_> for Search<'_> {
            fn visit_pat_or(&mut self, or: &syn::PatOr) {
                self.1 |= variants_of(or).is_none() && !self.0.bindings_in(&or.cases[0]).is_empty();
                syn::visit::visit_pat_or(self, or);
            }
        }

        let mut search = Search(self, false);
        search.visit_pat(&self.syntax);
        search.1
    }

    /// Whether two sets of alternatives bind different names, and are under different tests. rustc then
    /// declares those in the order of its tests, and not as they are written.
    pub fn has_staggered_alternatives(&self) -> bool {
        #[derive(Default)]
        struct Search<'a> {
            test: Option<&'a Pat>,
            found: Vec<(Option<&'a Pat>, &'a Pat)>,
        }

        impl<'a> Visit<'a> for Search<'a> {
            fn visit_pat(&mut self, part: &'a Pat) {
                let outer = self.test;
                self.found.extend(matches!(part, Pat::Or(_)).then_some((outer, part)));
                if matches!(part, Pat::Or(_) | Pat::Slice(_) | Pat::Struct(_) | Pat::TupleStruct(_))
                {
                    self.test = Some(part);
                }
                syn::visit::visit_pat(self, part);
                self.test = outer;
            }
        }

        let mut search = Search::default();
        search.visit_pat(&self.syntax);
        let sets = search.found.into_iter().map(|(test, part)| {
            let bound = self.bindings_in(part).into_iter().map(|it| it.variable);
            (test.map(std::ptr::from_ref), bound.collect::<BTreeSet<_>>())
        });
        let sets: Vec<_> = sets.filter(|it| !it.1.is_empty()).collect();
        sets.iter()
            .any(|one| sets.iter().any(|other| one.0 != other.0 && one.1.is_disjoint(&other.1)))
    }

    pub fn has_macro(&self) -> bool {
        leaves(&self.syntax).iter().any(|leaf| matches!(leaf, Leaf::Macro(_)))
    }

    /// Whether matching reads the scrutinee itself, as for a variant or a literal.
    pub fn tests(&self) -> bool {
        match &self.syntax {
            Pat::Wild(_) | Pat::Tuple(_) | Pat::Slice(_) => false,
            Pat::Struct(record) => record.path.segments.len() > 1,
            _ => true,
        }
    }

    /// The bindings in a part of this pattern.
    pub fn bindings_in(&self, part: &Pat) -> Vec<&Binding> {
        let leaves = leaves(part);
        let is_named = |it: &&Binding| {
            leaves.iter().any(
                |leaf| matches!(leaf, Leaf::Name(name, _) if same_name(&name.ident, &it.ident)),
            )
        };
        self.bindings.iter().filter(is_named).collect()
    }

    pub fn binds(&self, ident: &Ident) -> bool {
        self.bindings.iter().any(|binding| same_name(&binding.ident, ident))
    }
}

/// Only name resolution tells a constant from a binding, so this goes by convention. Where a wrong
/// guess would matter, the probe has rustc check it.
pub fn is_binding(pattern: &PatIdent, refutability: Refutability) -> bool {
    let decorated =
        pattern.by_ref.is_some() || pattern.mutability.is_some() || pattern.subpat.is_some();
    decorated || refutability == Refutability::Irrefutable || !is_capitalised(&pattern.ident)
}

pub fn has_slice(pattern: &impl ToTokens) -> bool {
    let is_slice = |it| matches!(it, TokenTree::Group(it) if it.delimiter() == Delimiter::Bracket);
    flatten(pattern.to_token_stream()).any(|(_, token)| is_slice(token))
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => text(name),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// How much of the scrutinee is used when it is matched against some patterns.
pub enum Need {
    /// It is bound, or it is no struct or tuple.
    All,
    /// All of it, if these are variants of an enum that has several. Each pattern tests only that.
    Variants(BTreeMap<String, TokenStream>),
}

impl Need {
    pub fn of(patterns: &[Pat]) -> Self {
        let (mut pending, mut tests): (Vec<_>, _) = (patterns.iter().collect(), BTreeMap::new());
        while let Some(pattern) = pending.pop() {
            match pattern {
                Pat::Or(or) => pending.extend(&or.cases),
                Pat::Paren(inner) => pending.push(&inner.pat),
                Pat::Path(syn::PatPath { path, .. }) => {
                    tests.extend(variant(path).map(|it| (text(it), quote!(#pattern))))
                }
                Pat::Struct(syn::PatStruct { path, qself: None, .. })
                | Pat::TupleStruct(syn::PatTupleStruct { path, qself: None, .. }) => {
                    tests.extend(variant(path).map(|it| (text(it), quote!(#path { .. }))))
                }
                Pat::Ident(syn::PatIdent { ident, .. }) if ident == "None" => return Self::All,
                // It may be a unit struct.
                Pat::Ident(name) if !is_binding(name, Refutability::Refutable) => {
                    tests.insert(text(&name.ident), quote!(#pattern));
                }
                Pat::Ident(_) | Pat::Lit(_) | Pat::Range(_) | Pat::Reference(_) => {
                    return Self::All;
                }
                _ => {}
            }
        }
        Self::Variants(tests)
    }

    /// Whether it is all, with no more than two names to go by.
    pub fn is_all(&self) -> bool {
        !matches!(self, Self::Variants(tests) if tests.len() < 2)
    }
}

/// Whether the first of these patterns is a variant of an enum that has another.
pub fn tests_a_variant(first: &Pat, all: &[Pat]) -> bool {
    fn path(pattern: &Pat) -> Option<&syn::Path> {
        match pattern {
            Pat::Path(syn::PatPath { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => Some(path),
            _ => None,
        }
    }

    let mut names = all.iter().filter_map(path).filter_map(variant);
    path(first).is_some_and(|first| {
        is_prelude_variant(first) || variant(first).is_some_and(|first| names.any(|it| it != first))
    })
}

/// The path of each case, if those all end in different names. rustc must confirm that they are variants.
pub fn variants_of(or: &syn::PatOr) -> Option<Vec<&syn::Path>> {
    let mut names = BTreeSet::new();
    let paths = or.cases.iter().map(|case| match case {
        Pat::Struct(syn::PatStruct { path, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { path, .. }) => {
            names.insert(text(&path.segments.last()?.ident)).then_some(path)
        }
        _ => None,
    });
    paths.collect()
}

/// The name of the variant that a path seems to be. Two other names may be those of one struct.
fn variant(path: &syn::Path) -> Option<&Ident> {
    let mut names = path.segments.iter().rev().map(|it| &it.ident);
    let (last, owner) = (names.next()?, names.next());
    (is_prelude_variant(path) || owner.is_some_and(is_capitalised)).then_some(last)
}

/// False only if the pattern binds every part of a struct or a tuple by value.
pub fn leaves_a_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.by_ref.is_some() || is_capitalised(&name.ident),
        Pat::Paren(inner) => leaves_a_rest(&inner.pat),
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => elems.iter().any(leaves_a_rest),
        Pat::Struct(record) => {
            record.rest.is_some() || record.fields.iter().any(|field| leaves_a_rest(&field.pat))
        }
        _ => true,
    }
}

pub enum Leaf<'a> {
    Name(&'a PatIdent, FieldPath),
    Macro(proc_macro2::TokenStream),
}

pub fn bound_names(pattern: &Pat) -> Vec<&Ident> {
    let names = leaves(pattern).into_iter().filter_map(|leaf| match leaf {
        Leaf::Name(name, _) => Some(&name.ident),
        Leaf::Macro(_) => None,
    });
    names.collect()
}

/// The names and macros in a pattern, in the order in which they are declared.
pub fn leaves(pattern: &Pat) -> Vec<Leaf<'_>> {
    let mut walk = Walk { path: Vec::new(), leaves: Vec::new() };
    walk.visit(pattern, true);
    walk.leaves
}

struct Walk<'a> {
    path: FieldPath,
    leaves: Vec<Leaf<'a>>,
}

impl<'a> Walk<'a> {
    /// `exact` is false below a part that has no known field name.
    fn visit(&mut self, pattern: &'a Pat, exact: bool) {
        match pattern {
            Pat::Ident(name) => {
                if let Some((_, inner)) = &name.subpat {
                    self.visit(inner, exact);
                }
                self.leaves.push(Leaf::Name(name, self.path.clone()));
            }
            Pat::Macro(call) => self.leaves.push(Leaf::Macro(call.mac.tokens.to_token_stream())),
            Pat::Or(or) => or.cases.iter().for_each(|case| self.visit(case, false)),
            Pat::Paren(inner) => self.visit(&inner.pat, exact),
            Pat::Guard(inner) => self.visit(&inner.pat, exact),
            Pat::Type(inner) => self.visit(&inner.pat, exact),
            Pat::Reference(inner) => self.visit(&inner.pat, false),
            Pat::Slice(slice) => self.elements(slice, exact),
            Pat::Tuple(tuple) => self.positional(tuple.elems.iter(), exact),
            Pat::TupleStruct(tuple) => self.positional(tuple.elems.iter(), exact),
            Pat::Struct(record) => {
                for field in &record.fields {
                    self.field(member_name(&field.member), &field.pat, exact);
                }
            }
            _ => {}
        }
    }

    fn positional(&mut self, items: impl Iterator<Item = &'a Pat>, mut exact: bool) {
        for (position, item) in items.enumerate() {
            exact &= !matches!(item, Pat::Rest(_));
            self.field(position.to_string(), item, exact);
        }
    }

    /// The length is unknown, so an element has other names from the front, from the back and in
    /// the rest. Only the flow tells that moves by two of them exclude each other.
    fn elements(&mut self, slice: &'a syn::PatSlice, exact: bool) {
        let is_rest = |item: &Pat| match item {
            Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => {
                matches!(**inner, Pat::Rest(_))
            }
            item => matches!(item, Pat::Rest(_)),
        };
        let (rest, count) = (slice.elems.iter().position(is_rest), slice.elems.len());
        let mut items: Vec<_> = slice.elems.iter().enumerate().collect();
        // rustc binds those after the rest from the back.
        items[rest.map_or(count, |it| it + 1)..].reverse();
        for (at, item) in items {
            match rest {
                Some(rest) if at == rest => {
                    self.field(format!("[{at}..-{}]", count - at - 1), item, exact);
                }
                Some(rest) if at > rest => self.field(format!("[-{}]", count - at), item, exact),
                _ => self.field(format!("[{at}]"), item, exact),
            }
        }
    }

    fn field(&mut self, name: String, pattern: &'a Pat, exact: bool) {
        let depth = self.path.len();
        self.path.extend(exact.then_some(name));
        self.visit(pattern, exact);
        self.path.truncate(depth);
    }
}
