//! The lints that the user forbids, and how a copy of the body can still be quiet.
//!
//! An `allow` under a `forbid` is an error, and rustc tells a macro nothing of lint levels. So they are read from its
//! [command line](super::invocation) and from the crate's root and the item's file.
//! One that is missed only gives that error.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// Those of the group `unused` that a copy allows.
const UNUSED: [&str; 11] = [
    "path_statements",
    "unreachable_code",
    "unreachable_patterns",
    "unused_assignments",
    "unused_braces",
    "unused_imports",
    "unused_labels",
    "unused_mut",
    "unused_parens",
    "unused_unsafe",
    "unused_variables",
];

/// The others that a copy allows, each with its group.
const GROUPED: [(&str, &str); 2] = [
    ("never_type_fallback_flowing_into_unsafe", "rust_2024_compatibility"),
    ("semicolon_in_expressions_from_macros", "future_incompatible"),
];

const LINTS_IN_A_LINE: usize = 4;

#[derive(Clone, Default)]
pub struct Forbidden(BTreeSet<String>);

impl Forbidden {
    /// Adds lints as a command line spells them.
    pub fn extend<'a>(&mut self, lints: impl Iterator<Item = &'a str>) {
        self.0.extend(lints.map(|it| it.replace('-', "_")));
    }

    /// With each lint that this code forbids anywhere.
    pub fn and_in(mut self, code: &str) -> Self {
        let code: String = code.lines().filter_map(|it| it.split("//").next()).collect();
        let lists = code.split("forbid").skip(1).filter_map(|it| it.trim_start().strip_prefix('('));
        let lints = lists.filter_map(|it| it.split(')').next()).flat_map(|it| it.split(','));
        self.0.extend(lints.map(|it| it.trim().to_owned()));
        self
    }

    fn any(&self, lints: &[&str]) -> bool {
        lints.iter().any(|&it| self.0.contains(it))
    }

    fn covers(&self, lint: &str) -> bool {
        self.0.contains(lint) || GROUPED.iter().any(|it| it.0 == lint && self.0.contains(it.1))
    }

    /// Attributes that allow these lints, as far as the user lets them.
    ///
    /// rustc lets an `allow` override the `forbid` of a group, with a warning that can be allowed too. So a forbidden
    /// member of `unused` is first forbidden by that name. The witness still has the user's levels.
    pub fn allow(&self, lints: &[&str]) -> TokenStream {
        let can_override = !self.any(&["future_incompatible", "forbidden_lint_groups"]);
        let is_overridden = |it: &&str| can_override && (UNUSED.contains(it) || *it == "warnings");
        let needs_the_group = lints.iter().any(|it| is_overridden(it) && self.0.contains(*it));
        let silence = (can_override && (needs_the_group || self.any(&["unused", "warnings"])))
            .then(|| quote!(#[allow(forbidden_lint_groups)]));
        let group = needs_the_group.then(|| quote!(#[forbid(unused)] #[allow(unused)]));
        let lints = lints.iter().filter(|it| is_overridden(it) || !self.covers(it));
        let lints: Vec<_> = lints.map(|it| format_ident!("{it}")).collect();
        let lines = lints.chunks(LINTS_IN_A_LINE).map(|it| quote!(#[allow(#(#it),*)]));
        quote!(#silence #group #(#lines)*)
    }
}

#[cfg(test)]
mod tests {
    use super::Forbidden;

    fn names(forbidden: &Forbidden) -> Vec<&str> {
        forbidden.0.iter().map(String::as_str).filter(|it| !it.is_empty()).collect()
    }

    #[test]
    fn attributes_are_read_and_comments_are_not() {
        let code = "\u{feff}//! #![forbid(no)]\r\n#![forbid(\r\n  a, // why\r\n  b,\r\n)]\r\n\
                    #![cfg_attr(test, forbid (c))] #![deny(d)]";
        assert_eq!(names(&Forbidden::default().and_in(code)), ["a", "b", "c"]);
    }
}
