//! Sorts the attributes of an annotated function.

use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use super::tokens::{group, text};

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
    let path: Vec<_> = meta.path().segments.iter().map(|it| text(&it.ident)).collect();
    match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["allow" | "warn" | "deny" | "forbid" | "expect"] => Kind::Lint,
        ["doc" | "inline" | "cold" | "must_use" | "deprecated" | "track_caller" | "cfg"]
        | ["coverage" | "automatically_derived"]
        | ["diagnostic", "on_unimplemented" | "do_not_recommend"] => Kind::Inert,
        _ if is_a_tools(meta.path()) => Kind::Inert,
        ["cfg_attr"] => arguments(meta)
            .map_or(Kind::Macro, |list| list.iter().skip(1).map(kind).max().unwrap_or(Kind::Inert)),
        [.., "main" | "test"] => Kind::EntryPoint,
        _ => Kind::Macro,
    }
}

fn is_a_tools(path: &syn::Path) -> bool {
    const TOOLS: [&str; 4] = ["clippy", "miri", "rust_analyzer", "rustfmt"];
    path.leading_colon.is_none()
        && path.segments.len() > 1
        && TOOLS.contains(&text(&path.segments[0].ident).as_str())
}

/// Statements that fail to compile if an attribute that is taken for a tool's is a macro. None can stand on an arm.
pub fn confirm_inert(meta: &Meta) -> TokenStream {
    match arguments(meta).filter(|_| is_named(meta.path(), "cfg_attr")) {
        Some(list) => list.iter().skip(1).map(confirm_inert).collect(),
        None if is_a_tools(meta.path()) => {
            let path = meta.path();
            // Clippy would check the arguments and the place.
            quote!(match () {
                #[cfg_attr(not(clippy), #path)]
                () => {}
            })
        }
        None => TokenStream::new(),
    }
}

/// Whether it only adds to the docs, under some condition or always.
pub fn is_doc(meta: &Meta) -> bool {
    match arguments(meta).filter(|_| is_named(meta.path(), "cfg_attr")) {
        Some(list) => list.iter().skip(1).all(is_doc),
        None => is_named(meta.path(), "doc"),
    }
}

pub fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == "unsugar")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Allow,
    Expect,
    Warn,
    Deny,
    Forbid,
}

const LEVELS: [(&str, Level); 5] = [
    ("allow", Level::Allow),
    ("expect", Level::Expect),
    ("warn", Level::Warn),
    ("deny", Level::Deny),
    ("forbid", Level::Forbid),
];

fn arguments(meta: &Meta) -> Option<Punctuated<Meta, Token![,]>> {
    meta.require_list().ok()?.parse_args_with(Punctuated::parse_terminated).ok()
}

/// What the attribute becomes if each of its lints gets the level that `choose` gives, or is left out.
/// Nothing is left of an attribute that sets no level.
fn with_levels(meta: &Meta, choose: &dyn Fn(Level, &Meta) -> Option<Level>) -> Vec<TokenStream> {
    let (path, arguments) = (meta.path(), Vec::from_iter(arguments(meta).unwrap_or_default()));
    if let ([condition, inner @ ..], true) = (&arguments[..], is_named(path, "cfg_attr")) {
        let inner = inner.iter().flat_map(|it| with_levels(it, choose));
        return inner.map(|it| quote!(#path(#condition, #it))).collect();
    }
    let Some(&(_, written)) = LEVELS.iter().find(|it| is_named(path, it.0)) else {
        return Vec::new();
    };
    let (reasons, lints): (Vec<_>, Vec<_>) =
        arguments.iter().partition(|it| is_named(it.path(), "reason"));
    let attributes = LEVELS.iter().filter_map(|&(name, level)| {
        let lints: Vec<_> = lints.iter().filter(|it| choose(written, it) == Some(level)).collect();
        let name = Ident::new(name, path.segments[0].ident.span());
        (!lints.is_empty()).then(|| quote!(#name(#(#lints),* #(, #reasons)*)))
    });
    attributes.collect()
}

/// An outer attribute in the place of this one, which may be an inner one.
pub fn outer(attribute: &Attribute, meta: impl ToTokens) -> TokenStream {
    let (pound, span) = (attribute.pound_token, attribute.bracket_token.span.join());
    let meta = group(Delimiter::Bracket, span, meta.into_token_stream());
    quote!(#pound #meta)
}

/// The attribute as an outer one, with the levels that `choose` gives.
pub fn relevelled(
    attribute: &Attribute,
    choose: &dyn Fn(Level, &Meta) -> Option<Level>,
) -> TokenStream {
    let lints = with_levels(&attribute.meta, choose).into_iter();
    lints.map(|it| outer(attribute, it)).collect()
}

/// What the attribute has besides lint levels, as outer attributes.
pub fn without_levels(attribute: &Attribute) -> TokenStream {
    let (meta, path) = (&attribute.meta, attribute.path());
    match Vec::from_iter(arguments(meta).unwrap_or_default()).split_first() {
        _ if kind(meta) != Kind::Lint => outer(attribute, meta),
        Some((condition, inner)) if is_named(path, "cfg_attr") => {
            let others = inner.iter().filter(|it| kind(it) != Kind::Lint);
            others.map(|it| outer(attribute, quote!(#path(#condition, #it)))).collect()
        }
        _ => TokenStream::new(),
    }
}

/// The lint levels of the attribute. What it expects may fire elsewhere, and so is allowed.
pub fn relaxed_levels(attribute: &Attribute) -> TokenStream {
    relevelled(attribute, &|level, _| {
        Some(if level == Level::Expect { Level::Allow } else { level })
    })
}

/// As [`relaxed_levels`], with the rest of the attribute.
pub fn relaxed(attribute: &Attribute) -> TokenStream {
    [without_levels(attribute), relaxed_levels(attribute)].into_iter().collect()
}

/// Whether the path is this one word, with or without `r#`.
pub fn is_named(path: &syn::Path, name: &str) -> bool {
    path.get_ident().is_some_and(|it| text(it) == name)
}
