//! Patterns that leave out a variant which cannot exist, as `let Ok(value) = infallible` does.
//!
//! rustc allows that for a variable, and not behind a pointer. The witness shows that nothing else can match.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Pat, Path};

use super::pattern::{Strategy, Subject};
use crate::front::spelling::is_capitalised;
use crate::front::tokens::text;
use crate::hir::Pattern;
use crate::mir::Head;
use crate::mir::build::{Copy, Lowerer};

/// The names that seem to be those of variants.
#[derive(Default)]
struct Variants(BTreeSet<String>);

impl Visit<'_> for Variants {
    fn visit_path(&mut self, path: &Path) {
        let mut names = path.segments.iter().rev().map(|it| &it.ident);
        let (name, is_of_a_type) =
            (names.next().map(text), names.next().is_some_and(is_capitalised));
        self.0.extend(name.filter(|it| is_of_a_type || it == "Ok" || it == "Err"));
        visit::visit_path(self, path);
    }
}

fn matches_anything(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(it) => it.subpat.is_none() && !is_capitalised(&it.ident),
        other => matches!(other, Pat::Wild(_)),
    }
}

impl Lowerer<'_> {
    /// The last arm of a `match` with these patterns, if it seems to need one more.
    pub fn head_for_empty_variants<'p>(
        &self,
        subject: &Subject,
        patterns: impl Iterator<Item = &'p Pattern> + Clone,
    ) -> Option<Head> {
        let is_behind_a_pointer =
            matches!(&subject.strategy, Strategy::InPlace(place, _) if place.slot().is_some());
        if !is_behind_a_pointer
            || matches!(self.copy, Copy::View(_))
            || patterns.clone().any(|it| matches_anything(&it.syntax))
        {
            return None;
        }
        let mut variants = Variants::default();
        patterns.for_each(|it| variants.visit_pat(&it.syntax));
        let is_partial =
            variants.0.len() == 1 || variants.0.contains("Ok") != variants.0.contains("Err");
        is_partial.then(|| Head::wildcard(TokenStream::new()))
    }
}

/// The body of that arm.
pub fn impossible() -> TokenStream {
    quote!(::core::unreachable!())
}
