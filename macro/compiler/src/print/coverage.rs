//! Lets line coverage count the poll loop, and none of the copies that never run.
//!
//! rustc counts the tokens that lie within a function's or a closure's body and share its hygiene.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, ExprAsync};

use crate::front::options::Build;
use crate::front::tokens::braces;
use crate::stages::Compiled;

impl Compiled<'_> {
    /// The body of the closure in which the user's code runs.
    pub(super) fn covered(&self, code: TokenStream) -> TokenStream {
        braces(self.function.block.brace_token.span.join(), code)
    }
}

/// A copy of a function's body, with the `async` blocks in it.
pub fn uncovered(mut body: Block, build: Build) -> TokenStream {
    // Clippy passes over a body that a macro has written.
    if !build.is_clippy() {
        Uncover.visit_block_mut(&mut body);
        wrap(&mut body);
    }
    body.into_token_stream()
}

pub fn uncovered_block(block: &ExprAsync, build: Build) -> TokenStream {
    let mut block = block.clone();
    if !build.is_clippy() {
        Uncover.visit_expr_async_mut(&mut block);
    }
    block.into_token_stream()
}

/// The user's braces stay, for they carry the edition. Without the parentheses they would be linted.
fn wrap(block: &mut Block) {
    let span = Span::call_site().located_at(block.brace_token.span.join());
    let stmt = syn::Stmt::Expr(syn::Expr::Verbatim(quote!((#block))), None);
    *block = Block { brace_token: syn::token::Brace(span), stmts: vec![stmt] };
}

struct Uncover;

impl VisitMut for Uncover {
    fn visit_expr_async_mut(&mut self, it: &mut ExprAsync) {
        visit_mut::visit_expr_async_mut(self, it);
        wrap(&mut it.block);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
