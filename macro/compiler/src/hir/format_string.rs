//! Finds the variables that a format string names, as in `{x}` and `{:width$}`.

use std::ops::Range;

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use syn::{Lit, LitStr};

use crate::front::tokens::{flatten, named};

/// The byte ranges of the names, in order.
pub fn name_ranges(format: &str) -> Vec<Range<usize>> {
    let is_name_part = |c: char| c == '_' || c.is_alphanumeric();
    let mut ranges = Vec::new();
    let mut at = 0;
    while let Some(open) = format[at..].find('{') {
        at += open + 1;
        if format[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let length = placeholder_length(&format[at..]);
        let inside = &format[at..at + length];
        let argument = inside.split(':').next().unwrap_or(inside);
        ranges.push(at..at + argument.trim_end().len());
        for (dollar, _) in inside.match_indices('$') {
            let before = inside[..dollar].trim_end_matches(is_name_part).len();
            // In `{:0width$}` the zero is a flag.
            let name = inside[before..dollar].trim_start_matches('0');
            ranges.push(at + dollar - name.len()..at + dollar);
        }
        at += length;
    }
    ranges.retain(|range| {
        let name = &format[range.clone()];
        name == "self" || syn::parse_str::<syn::Ident>(&format!("r#{name}")).is_ok()
    });
    ranges
}

/// Up to the closing brace. One that an alignment follows, as in `{:}>5}`, is the fill.
fn placeholder_length(rest: &str) -> usize {
    let is_fill = |at: usize| {
        rest.find(':').is_some_and(|it| it + 1 == at) && rest[at + 1..].starts_with(['<', '^', '>'])
    };
    rest.match_indices('}').map(|it| it.0).find(|&at| !is_fill(at)).unwrap_or(rest.len())
}

pub fn names(format: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for range in name_ranges(format) {
        if !names.contains(&&format[range.clone()]) {
            names.push(&format[range]);
        }
    }
    names
}

pub fn as_string(literal: &Literal) -> Option<LitStr> {
    match Lit::new(literal.clone()) {
        Lit::Str(string) => Some(string),
        _ => None,
    }
}

/// The names in each string among the tokens.
pub fn names_in_strings(tokens: TokenStream) -> Vec<Ident> {
    let strings = flatten(tokens).filter_map(|(_, token)| match token {
        TokenTree::Literal(literal) => as_string(&literal),
        _ => None,
    });
    let names = strings.flat_map(|string| {
        names(&string.value()).iter().map(|name| named(name, string.span())).collect::<Vec<_>>()
    });
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn finds_values_widths_and_precisions() {
        assert_eq!(names("{a}|{b:w$.p$}|{c:?}|{d:0wide$}"), ["a", "b", "w", "p", "c", "d", "wide"]);
    }

    #[test]
    fn a_brace_may_be_the_fill() {
        assert_eq!(names("{:}>a$} {:{<b$} {c:} {d}"), ["a", "b", "c", "d"]);
    }

    #[test]
    fn skips_escapes_positions_and_repeats() {
        assert_eq!(names("{{a}} {} {0} {:>1$} {größe} {größe} {self} {"), ["größe", "self"]);
    }
}
