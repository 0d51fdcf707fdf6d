//! Keeps rustc from promoting, in the witness, a temporary that the machine stores.
//!
//! Natively a borrow of a promoted value may outlast the future. The machine's borrow check rules that out,
//! unless the borrow passes through a macro whose value has free lifetimes. Then the witness must.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, parse_quote_spanned};

use crate::front::tokens::{on_line_of, respanned};
use crate::mir::Retention;
use crate::stages::Compiled;

impl Compiled<'_> {
    /// The temporaries that must not be promoted.
    pub(super) fn unpromoted(&self) -> HashSet<*const Expr> {
        let slots = self.machine.slots.iter().filter(|_| self.body.frees_lifetimes);
        slots
            .filter(|it| it.retention == Retention::Function)
            .filter_map(|it| it.made_from)
            .collect()
    }

    /// The user's block, for the witness.
    pub(super) fn block_unpromoted(&self) -> Block {
        let (temporaries, mut block) = (self.unpromoted(), self.function.block.clone());
        if !temporaries.is_empty() {
            let mut search = Search { temporaries, verdicts: Vec::new() };
            search.visit_block(self.function.block);
            let verdicts = search.verdicts.into_iter();
            Demotion { verdicts, support: &self.support }.visit_block_mut(&mut block);
        }
        block
    }
}

struct Search {
    temporaries: HashSet<*const Expr>,
    /// Whether each expression is to be wrapped, in the order of a visit.
    verdicts: Vec<bool>,
}

impl Visit<'_> for Search {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_wanted = self.temporaries.contains(&std::ptr::from_ref(expr));
        // One operand will do, and the others keep the type that is expected of them.
        let first = match expr {
            Expr::Array(it) => it.elems.first(),
            Expr::Tuple(it) => it.elems.first(),
            Expr::Paren(it) => Some(&*it.expr),
            Expr::Group(it) => Some(&*it.expr),
            _ => None,
        };
        self.temporaries.extend(first.filter(|_| is_wanted).map(std::ptr::from_ref));
        // A closure that can be promoted has no bytes.
        self.verdicts.push(is_wanted && first.is_none() && !matches!(expr, Expr::Closure(_)));
        visit::visit_expr(self, expr);
    }
}

struct Demotion<'a> {
    verdicts: std::vec::IntoIter<bool>,
    support: &'a TokenStream,
}

impl VisitMut for Demotion<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (is_wanted, support) = (self.verdicts.next() == Some(true), self.support);
        visit_mut::visit_expr_mut(self, expr);
        if is_wanted {
            let (span, ty) = (on_line_of(expr.span()), quote!(#support::Ty::new()));
            let wrapper = respanned(quote!(#support::Expecting), span);
            *expr = parse_quote_spanned!(span=> (#wrapper { ty: #ty, value: #expr }).value);
        }
    }
}
