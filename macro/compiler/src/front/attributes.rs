//! Sorts the attributes of an annotated function.

use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It belongs on the function that callers see.
    Inert,
    /// It sets a lint level, and so belongs on the witness as well.
    Lint,
    /// `#[tokio::main]`, `#[tokio::test]` and the like, which want an `async fn` to block on.
    EntryPoint,
    /// Any other. It may rewrite the body, and has to see the function first.
    Macro,
}

pub fn kind(meta: &Meta) -> Kind {
    let segments = &meta.path().segments;
    let name = |segment: Option<&syn::PathSegment>| {
        segment.map(|it| it.ident.to_string()).unwrap_or_default()
    };
    match (name(segments.first()).as_str(), name(segments.last()).as_str()) {
        ("allow" | "warn" | "deny" | "forbid" | "expect", _) => Kind::Lint,
        (
            "doc" | "inline" | "cold" | "must_use" | "deprecated" | "track_caller" | "cfg"
            | "coverage",
            _,
        ) => Kind::Inert,
        ("rustfmt" | "clippy" | "diagnostic", _) => Kind::Inert,
        ("cfg_attr", _) => {
            let list = meta
                .require_list()
                .and_then(|it| it.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated));
            list.map_or(Kind::Macro, |list| {
                list.iter().skip(1).map(kind).max().unwrap_or(Kind::Inert)
            })
        }
        (_, "main" | "test") => Kind::EntryPoint,
        _ => Kind::Macro,
    }
}

pub fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == "unsugar")
}

/// The attribute for the outside of a function. A lint that is expected may now fire on only one
/// of the function's copies, so it is allowed instead.
pub fn relaxed(attribute: &Attribute) -> proc_macro2::TokenStream {
    match &attribute.meta {
        Meta::List(list) if list.path.is_ident("expect") => {
            let lints = &list.tokens;
            quote!(#[allow(#lints)])
        }
        meta => {
            let meta = crate::front::tokens::group(
                proc_macro2::Delimiter::Bracket,
                attribute.bracket_token.span.join(),
                quote!(#meta),
            );
            let pound = attribute.pound_token;
            quote!(#pound #meta)
        }
    }
}
