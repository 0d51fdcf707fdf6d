//! The pattern by which a move out of a slot is repeated, when the rest of the value is dropped.
//!
//! It must match whatever has happened since. A test above a binding that has moved does, for nothing can
//! change there. So every other test is left out.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Pat, parse_quote, parse_quote_spanned};

use crate::front::spelling::is_capitalised;
use crate::front::tokens::same_name;
use crate::hir::{bound_names, variants_of};

pub struct Replayed {
    pub pattern: Pat,
    /// Its bindings that are not `ref`.
    pub names: Vec<Ident>,
    /// The bindings of each part that has a test and may only copy, with the mode of that part.
    pub doubts: Vec<(Vec<Ident>, Ident)>,
}

impl Replayed {
    /// Statements that move what the pattern has moved out of `place`, and forget it.
    pub fn forgetting(&self, place: &TokenStream) -> TokenStream {
        self.choosing(place, &self.names, &self.doubts)
    }

    /// Whether a struct or a variant stands above a binding that moves.
    pub fn has_a_path(&self) -> bool {
        struct Search(bool);

        impl Visit<'_> for Search {
            fn visit_path(&mut self, _: &syn::Path) {
                self.0 = true;
            }
        }

        let mut search = Search(false);
        search.visit_pat(&moving_only(&self.pattern, &self.names));
        search.0
    }

    fn choosing(
        &self,
        place: &TokenStream,
        names: &[Ident],
        doubts: &[(Vec<Ident>, Ident)],
    ) -> TokenStream {
        let Some(((part, mode), doubts)) = doubts.split_first() else {
            let pattern = moving_only(&self.pattern, names);
            let moved =
                quote!(match #place { #pattern => (#(#names,)*), _ => ::core::unreachable!() });
            return quote!(::core::mem::forget(#moved););
        };
        let others: Vec<_> = names.iter().filter(|it| !is_among(it, part)).cloned().collect();
        let with = self.choosing(place, names, doubts);
        if others.len() == names.len() {
            return with;
        }
        let without = self.choosing(place, &others, doubts);
        quote!(if #mode.moves() { #mode.only_if_moved(); #with } else { #without })
    }
}

fn is_among(name: &Ident, names: &[Ident]) -> bool {
    names.iter().any(|it| same_name(it, name))
}

fn binds_any(syntax: &Pat, names: &[Ident]) -> bool {
    bound_names(syntax).into_iter().any(|it| is_among(it, names))
}

/// The pattern with only these bindings, and only the tests that are above one.
pub fn moving_only(syntax: &Pat, names: &[Ident]) -> Pat {
    let others = bound_names(syntax).into_iter().filter(|it| !is_among(it, names));
    let mut syntax = unbinding(syntax, &Vec::from_iter(others.cloned()));
    Untest(names).visit_pat_mut(&mut syntax);
    syntax
}

struct Untest<'a>(&'a [Ident]);

impl VisitMut for Untest<'_> {
    fn visit_pat_mut(&mut self, syntax: &mut Pat) {
        match syntax {
            Pat::Rest(_) => {}
            _ if binds_any(syntax, self.0) => visit_mut::visit_pat_mut(self, syntax),
            _ => *syntax = parse_quote!(_),
        }
    }
}

/// The pattern with `_`, or what follows the `@`, in place of these bindings.
pub fn unbinding(syntax: &Pat, names: &[Ident]) -> Pat {
    struct Unbind<'a>(&'a [Ident]);

    impl VisitMut for Unbind<'_> {
        fn visit_pat_mut(&mut self, syntax: &mut Pat) {
            while let Pat::Ident(name) = syntax {
                if !is_among(&name.ident, self.0) {
                    break;
                }
                *syntax = name.subpat.take().map_or(parse_quote!(_), |(_, inner)| *inner);
            }
            visit_mut::visit_pat_mut(self, syntax);
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            self.visit_pat_mut(&mut field.pat);
        }
    }

    let mut syntax = syntax.clone();
    Unbind(names).visit_pat_mut(&mut syntax);
    syntax
}

/// Whether it is a variant or a struct, and tests none of its fields.
fn is_flat(syntax: &Pat) -> bool {
    let tests_nothing = |field: &Pat| match field {
        Pat::Ident(name) => name.subpat.is_none() && !is_capitalised(&name.ident),
        field => matches!(field, Pat::Wild(_) | Pat::Rest(_)),
    };
    match syntax {
        Pat::Struct(record) => record.fields.iter().all(|it| tests_nothing(&it.pat)),
        Pat::TupleStruct(tuple) => tuple.elems.iter().all(tests_nothing),
        _ => false,
    }
}

/// A pattern for each way in which this one can match, in the order in which they are tried. Those that
/// test only a variant stay together, for that is above their bindings. There may be exponentially many.
pub fn alternatives(syntax: &Pat, names: &[Ident]) -> impl Iterator<Item = Pat> {
    /// Replaces the first `|` that decides what is bound with its case at this position.
    struct Choose<'a>(&'a [Ident], usize, Option<usize>);

    impl VisitMut for Choose<'_> {
        fn visit_pat_mut(&mut self, syntax: &mut Pat) {
            match &*syntax {
                _ if self.2.is_some() => {}
                Pat::Or(or) if binds_any(syntax, self.0) && !or.cases.iter().all(is_flat) => {
                    self.2 = Some(or.cases.len());
                    *syntax = or.cases[self.1].clone();
                }
                _ => visit_mut::visit_pat_mut(self, syntax),
            }
        }
    }

    let chosen = move |syntax: &Pat, position| {
        let (mut syntax, mut choose) = (syntax.clone(), Choose(names, position, None));
        choose.visit_pat_mut(&mut syntax);
        (syntax, choose.2)
    };
    let mut pending = vec![syntax.clone()];
    std::iter::from_fn(move || {
        loop {
            let syntax = pending.pop()?;
            let Some(count) = chosen(&syntax, 0).1 else { return Some(syntax) };
            pending.extend((0..count).rev().map(|at| chosen(&syntax, at).0));
        }
    })
}

/// The bindings of each part with a test, if not all of these names are under it.
pub fn tested_parts(syntax: &Pat, names: &[Ident]) -> Vec<Vec<Ident>> {
    struct Search<'a>(&'a [Ident], Vec<Vec<Ident>>);

    impl Visit<'_> for Search<'_> {
        fn visit_pat(&mut self, syntax: &Pat) {
            if matches!(
                syntax,
                Pat::Reference(_) | Pat::Slice(_) | Pat::Struct(_) | Pat::TupleStruct(_)
            ) {
                let inside =
                    self.0.iter().filter(|&it| binds_any(syntax, std::slice::from_ref(it)));
                let inside: Vec<_> = inside.cloned().collect();
                if (1..self.0.len()).contains(&inside.len()) && !self.1.contains(&inside) {
                    self.1.push(inside);
                }
            }
            visit::visit_pat(self, syntax);
        }
    }

    let mut search = Search(names, Vec::new());
    search.visit_pat(syntax);
    search.1
}

/// For each set of alternatives that bind and seem to be variants, the pattern with nothing else asked of
/// those. It has an unreachable case unless they are.
pub fn variant_tests(syntax: &Pat, names: &[Ident]) -> Vec<Pat> {
    /// Reduces the set after so many others.
    struct Reduce<'a>(&'a [Ident], Option<usize>);

    impl VisitMut for Reduce<'_> {
        fn visit_pat_or_mut(&mut self, or: &mut syn::PatOr) {
            match (variants_of(or).filter(|_| binds_any(&or.cases[0], self.0)), self.1) {
                (Some(paths), Some(0)) => {
                    let cases: Vec<Pat> = paths
                        .iter()
                        .map(|it| parse_quote_spanned!(it.span()=> #it { .. }))
                        .collect();
                    (or.cases, self.1) = (cases.into_iter().collect(), None);
                }
                (paths, others) => {
                    self.1 = others.map(|it| it - usize::from(paths.is_some()));
                    visit_mut::visit_pat_or_mut(self, or);
                }
            }
        }
    }

    let tests = (0..).map_while(|others| {
        let (mut syntax, mut reduce) = (syntax.clone(), Reduce(names, Some(others)));
        reduce.visit_pat_mut(&mut syntax);
        reduce.1.is_none().then(|| unbinding(&syntax, names))
    });
    tests.collect()
}
