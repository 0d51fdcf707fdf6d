//! The edition of each part of an item, which decides when some temporaries drop.
//!
//! A block or an `if` that a macro wrote has that macro's edition, as the body of `#[instrument]` does.
//! A procedural macro cannot ask for an edition, so `machine::by_edition!` is given a `gen` with the
//! hygiene of each such token, and sorts them into an attribute.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::tokens::{flatten, idents, same_hygiene};

const ANSWERS: &str = "__unsugar_editions";

/// The edition of the annotated code. It decides when some temporaries drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edition {
    /// 2021 or earlier.
    Before2024,
    /// 2024 or later.
    #[default]
    Since2024,
}

/// A span of each hygiene in the item, by its edition.
#[derive(Clone, Default)]
pub struct Editions {
    before: Vec<Span>,
    since: Vec<Span>,
    /// The viewer's spans have no hygiene. This is where the braces begin that `#[instrument]` replaces.
    #[cfg(feature = "outline")]
    pub replaced_braces: Option<proc_macro2::LineColumn>,
}

impl Editions {
    pub fn only(edition: Edition) -> Self {
        let mut editions = Self::default();
        match edition {
            Edition::Before2024 => editions.before.push(Span::call_site()),
            Edition::Since2024 => editions.since.push(Span::call_site()),
        }
        editions
    }

    pub fn of(&self, span: Span) -> Edition {
        let is_before = match (&self.before[..], &self.since[..]) {
            #[cfg(feature = "outline")]
            _ if self.replaced_braces.is_some_and(|it| it == span.start()) => true,
            ([], _) => false,
            (_, []) => true,
            (before, _) => before.iter().any(|&it| same_hygiene(it, span)),
        };
        if is_before { Edition::Before2024 } else { Edition::Since2024 }
    }

    /// The tokens for `by_edition!` to sort.
    pub fn questions(item: TokenStream) -> Vec<Ident> {
        let mut spans = Vec::new();
        for (_, token) in flatten(item) {
            let matters = match &token {
                TokenTree::Group(it) => it.delimiter() == Delimiter::Brace,
                TokenTree::Ident(it) => it == "if" || it == "unsafe",
                TokenTree::Punct(it) => it.as_char() == '\'',
                TokenTree::Literal(_) => false,
            };
            if matters && !spans.iter().any(|&it| same_hygiene(it, token.span())) {
                spans.push(token.span());
            }
        }
        spans.into_iter().map(reserved).collect()
    }

    /// The answers among the item's attributes, and the item without them.
    pub fn take_from(item: TokenStream) -> (Self, TokenStream) {
        let mut tokens = Vec::from_iter(item);
        let found =
            tokens.iter().enumerate().find_map(|(at, token)| Some((at, Self::read(token)?)));
        let editions = found.map(|(at, editions)| {
            tokens.drain(at - 1..=at);
            editions
        });
        (editions.unwrap_or_default(), tokens.into_iter().collect())
    }

    /// `[__unsugar_editions([before] [since])]`
    fn read(brackets: &TokenTree) -> Option<Self> {
        let inside = |token: &TokenTree| match token {
            TokenTree::Group(it) => Some(Vec::from_iter(it.stream())),
            _ => None,
        };
        let spans = |list: &TokenTree| idents(list.clone().into()).map(|it| it.span());
        match &inside(brackets)?[..] {
            [TokenTree::Ident(name), lists] if name == ANSWERS => match &inside(lists)?[..] {
                [before, since] => {
                    let mut editions = Self::default();
                    editions.before.extend(spans(before));
                    editions.since.extend(spans(since));
                    Some(editions)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn reserved(span: Span) -> Ident {
    Ident::new("gen", span)
}

/// The attribute that [`Editions::take_from`] reads.
impl ToTokens for Editions {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let [before, since] =
            [&self.before, &self.since].map(|it| it.iter().copied().map(reserved));
        let name = Ident::new(ANSWERS, Span::call_site());
        tokens.extend(quote!(#[#name([#(#before)*] [#(#since)*])]));
    }
}
