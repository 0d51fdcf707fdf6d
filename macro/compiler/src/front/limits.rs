//! Refuses input that would overflow the stack, before anything recurses into it.

use proc_macro2::{Span, TokenStream};
use syn::visit::Visit;
use syn::{Error, Expr, Result};

use crate::front::tokens::flatten;

/// For brackets within brackets, and for expressions within expressions, as in `a + b + c`.
const MAX_NESTING: usize = 128;

fn too_deep(span: Span) -> Error {
    let message = format!(
        "#[unsugar] takes at most {MAX_NESTING} levels of nesting; \
         move the inner part into a `let` or a function of its own"
    );
    Error::new(span, message)
}

pub fn check_brackets(tokens: TokenStream) -> Result<()> {
    match flatten(tokens).find(|(depth, _)| *depth > MAX_NESTING) {
        Some((_, token)) => Err(too_deep(token.span())),
        None => Ok(()),
    }
}

pub fn check_expressions(item: &syn::Item) -> Result<()> {
    struct Depth(usize, Option<Span>);

    impl Visit<'_> for Depth {
        fn visit_expr(&mut self, expr: &Expr) {
            if self.0 == MAX_NESTING {
                // Finding the expression's own span would recurse through it.
                self.1.get_or_insert(Span::call_site());
                return;
            }
            self.0 += 1;
            syn::visit::visit_expr(self, expr);
            self.0 -= 1;
        }

        fn visit_block(&mut self, block: &syn::Block) {
            let was_fine = self.1.is_none();
            syn::visit::visit_block(self, block);
            if was_fine && self.1.is_some() {
                self.1 = Some(block.brace_token.span.open());
            }
        }
    }

    let mut depth = Depth(0, None);
    depth.visit_item(item);
    depth.1.map_or(Ok(()), |span| Err(too_deep(span)))
}
