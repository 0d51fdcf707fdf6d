//! Finds the variables that a format string names, as in `{x}` and `{:width$}`.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Lit, LitStr};

/// The byte ranges of the names, in order.
fn name_ranges(format: &str) -> Vec<Range<usize>> {
    let is_name_part = |c: char| c == '_' || c.is_alphanumeric();
    let mut ranges = Vec::new();
    let mut at = 0;
    while let Some(open) = format[at..].find('{') {
        at += open + 1;
        if format[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let length = format[at..].find('}').unwrap_or(format.len() - at);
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

/// Gives `self` another name in a macro's tokens, format strings included.
pub fn rename_self(tokens: TokenStream, name: &syn::Ident) -> TokenStream {
    crate::tokens::rewrite(tokens, &mut |tokens, at| match &tokens[at] {
        TokenTree::Ident(ident) if ident == "self" && super::could_name_variable(tokens, at) => {
            Some(name.to_token_stream())
        }
        TokenTree::Literal(literal) => {
            let original = as_string(literal)?.value();
            let mut renamed = original.clone();
            for range in name_ranges(&original).into_iter().rev() {
                if original[range.clone()] == *"self" {
                    renamed.replace_range(range, &name.to_string());
                }
            }
            (renamed != original).then(|| LitStr::new(&renamed, literal.span()).to_token_stream())
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn finds_values_widths_and_precisions() {
        assert_eq!(names("{a}|{b:w$.p$}|{c:?}|{d:0wide$}"), ["a", "b", "w", "p", "c", "d", "wide"]);
    }

    #[test]
    fn skips_escapes_positions_and_repeats() {
        assert_eq!(names("{{a}} {} {0} {:>1$} {größe} {größe} {self} {"), ["größe", "self"]);
    }
}
