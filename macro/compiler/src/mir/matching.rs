//! The arms of a `match`, some of which may have to run in their guard.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::front::tokens::{braces, outer_label};

/// An arm, but for its body.
pub struct Head {
    pub pattern: TokenStream,
    pub guard: Option<TokenStream>,
    /// Statements to run before the body.
    pub prologue: TokenStream,
    /// Whether the prologue and the body stand in the guard.
    pub in_guard: bool,
}

impl Head {
    pub fn wildcard(prologue: TokenStream) -> Self {
        Self { pattern: quote!(_), guard: None, prologue, in_guard: false }
    }
}

pub fn match_tokens(
    span: Span,
    subject: &TokenStream,
    heads: &[Head],
    bodies: &[TokenStream],
) -> TokenStream {
    let in_guard = heads.iter().any(|head| head.in_guard);
    let guards = heads.iter().map(|head| &head.guard);
    let inside = if in_guard { quote!(#subject #(#guards)* #(#bodies)*) } else { quote!() };
    let matched = outer_label("matched", inside);
    let arms = heads.iter().zip(bodies).map(|(Head { pattern, guard, prologue, in_guard }, body)| {
        let guard = guard.iter();
        match in_guard {
            true => quote!(#pattern if #(#guard &&)* { #prologue break #matched (#body) } => loop {},),
            false if prologue.is_empty() => quote!(#pattern #(if #guard)* => #body,),
            false => quote!(#pattern #(if #guard)* => { #prologue #body }),
        }
    });
    let (keyword, arms) = (syn::Token![match](span), arms.collect::<TokenStream>());
    if in_guard {
        quote!(#matched: { #keyword #subject { #arms _ => ::core::unreachable!() } })
    } else {
        let arms = braces(span, arms);
        quote!(#keyword #subject #arms)
    }
}
