//! Builds arrays, tuples and `vec!`.
//!
//! An element before an await is stored with a type of its own, and coerced only afterwards. No coercion
//! reaches into a tuple, so the fields of such an element are stored one by one.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr as Syntax, Result};

use super::Builder;
use super::unknown_macros::bare_await;
use crate::front::spelling::is_capitalised;
use crate::front::tokens::{flatten, parens};
use crate::hir::{Form, Kind};

enum Element {
    Whole,
    /// A tuple with so many fields.
    Fields(usize, Span),
}

impl Builder {
    pub fn list<'s>(
        &mut self,
        form: Form,
        elements: impl IntoIterator<Item = &'s Syntax>,
        template: impl Fn(&[TokenStream]) -> TokenStream + 'static,
    ) -> Result<Kind> {
        let elements = Vec::from_iter(elements);
        let awaits = |it: &&Syntax| bare_await(it.to_token_stream()).is_some();
        let has_tuple = elements.iter().any(|it| matches!(it, Syntax::Tuple(_)));
        let early = has_tuple.then(|| elements.iter().rposition(awaits)).flatten().unwrap_or(0);

        let (mut operands, mut shape) = (Vec::new(), Vec::new());
        for (at, element) in elements.into_iter().enumerate() {
            shape.push(match element {
                Syntax::Tuple(tuple) if at < early && drops_as_its_fields(tuple) => {
                    operands.extend(&tuple.elems);
                    Element::Fields(tuple.elems.len(), tuple.paren_token.span.join())
                }
                _ => {
                    operands.push(element);
                    Element::Whole
                }
            });
        }
        self.compose(form, operands, move |operands| {
            let mut operands = operands.iter();
            let elements = shape.iter().filter_map(|element| match *element {
                Element::Whole => operands.next().cloned(),
                Element::Fields(count, span) => {
                    let fields = operands.by_ref().take(count);
                    Some(parens(span, quote!(#(#fields,)*)))
                }
            });
            template(&elements.collect::<Vec<_>>())
        })
    }
}

/// A tuple drops first to last, and operands the other way. With one destructor, nothing tells them apart,
/// unless a temporary is made between that field and the tuple.
fn drops_as_its_fields(tuple: &syn::ExprTuple) -> bool {
    let is_plain = |it: &&Syntax| matches!(it, Syntax::Lit(_) | Syntax::Reference(_));
    let mut later = tuple.elems.iter().skip_while(is_plain).skip(1);
    tuple.attrs.is_empty() && later.all(|it| is_plain(&it) && !may_make_a_temporary(it))
}

/// Whether it may call something, or name a constant.
fn may_make_a_temporary(value: &Syntax) -> bool {
    flatten(value.to_token_stream()).any(|(_, token)| match token {
        TokenTree::Group(it) => it.delimiter() != Delimiter::Bracket,
        TokenTree::Ident(it) => is_capitalised(&it),
        TokenTree::Punct(it) => !matches!(it.as_char(), '&' | '*' | '.'),
        TokenTree::Literal(_) => false,
    })
}
