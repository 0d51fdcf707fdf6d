//! Sorts Rust text into the classes that get colors.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Plain,
    Keyword,
    Type,
    Literal,
    Comment,
}

/// The ranges cover the text, in order.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Class)> {
    let Ok(tokens) = text.parse() else { return vec![(0..text.len(), Class::Plain)] };
    let mut classes = Classes { text, pieces: Vec::new() };
    classes.tokens(tokens);
    classes.add(text.len()..text.len(), Class::Plain);
    classes.pieces
}

struct Classes<'a> {
    text: &'a str,
    pieces: Vec<(Range<usize>, Class)>,
}

impl Classes<'_> {
    fn tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            let range = token.span().byte_range();
            let text = &self.text[range.clone()];
            match token {
                // A doc comment is several tokens. Leave it in the gap, with the other comments.
                _ if text.starts_with("//") || text.starts_with("/*") => {}
                TokenTree::Group(group) => {
                    self.add(group.span_open().byte_range(), Class::Plain);
                    self.tokens(group.stream());
                    self.add(group.span_close().byte_range(), Class::Plain);
                }
                TokenTree::Literal(_) => self.add(range, Class::Literal),
                TokenTree::Ident(_) if text.starts_with(char::is_uppercase) => {
                    self.add(range, Class::Type)
                }
                TokenTree::Ident(_)
                    if text != "_" && syn::parse2::<syn::Ident>(token.clone().into()).is_err() =>
                {
                    self.add(range, Class::Keyword);
                }
                TokenTree::Ident(_) | TokenTree::Punct(_) => self.add(range, Class::Plain),
            }
        }
    }

    /// Between tokens there are only spaces and comments.
    fn add(&mut self, token: Range<usize>, class: Class) {
        let gap = self.pieces.last().map_or(0, |last| last.0.end)..token.start;
        let is_blank = self.text[gap.clone()].trim().is_empty();
        for (range, class) in
            [(gap, if is_blank { Class::Plain } else { Class::Comment }), (token, class)]
        {
            match self.pieces.last_mut() {
                _ if range.is_empty() => {}
                Some(last) if last.1 == class => last.0.end = range.end,
                _ => self.pieces.push((range, class)),
            }
        }
    }
}
