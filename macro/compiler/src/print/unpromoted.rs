//! Keeps rustc from promoting, in the witness, a temporary that the machine stores.
//!
//! Natively a borrow of a promoted value may outlast the future. The machine's borrow check rules that out,
//! unless the borrow passes through a macro whose value has free lifetimes. Then the witness must.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, parse_quote_spanned};

use crate::front::spelling::is_capitalised;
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
            let mut search = Search { temporaries, wanted: HashSet::new(), verdicts: Vec::new() };
            search.visit_block(self.function.block);
            let verdicts = search.verdicts.into_iter();
            Demotion { verdicts, support: &self.support }.visit_block_mut(&mut block);
        }
        self.tether_closures(&mut block);
        block
    }
}

struct Search {
    temporaries: HashSet<*const Expr>,
    /// One part of each.
    wanted: HashSet<*const Expr>,
    /// Whether each expression is to be wrapped, in the order of a visit.
    verdicts: Vec<bool>,
}

impl Visit<'_> for Search {
    fn visit_expr(&mut self, expr: &Expr) {
        if self.temporaries.contains(&std::ptr::from_ref(expr)) {
            self.wanted.extend(callee_in(expr).or_else(|| leaf_of(expr)).map(std::ptr::from_ref));
        }
        self.verdicts.push(self.wanted.contains(&std::ptr::from_ref(expr)));
        visit::visit_expr(self, expr);
    }
}

/// The values that an expression is made of, if rustc passes an expected type on to them.
fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Array(it) => it.elems.iter().collect(),
        Expr::Tuple(it) => it.elems.iter().collect(),
        Expr::Call(it) => it.args.iter().collect(),
        Expr::Struct(it) => it.fields.iter().map(|it| &it.expr).collect(),
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. }) => vec![expr],
        _ => Vec::new(),
    }
}

/// A function that is called in the expression. To call it by value changes no type and no scope.
fn callee_in(expr: &Expr) -> Option<&Expr> {
    let is_function = |it: &Expr| matches!(it, Expr::Path(it) if it.path.segments.last().is_some_and(|it| !is_capitalised(&it.ident)));
    match expr {
        Expr::Call(it) if is_function(&it.func) => Some(&it.func),
        Expr::Reference(it) => callee_in(&it.expr),
        _ => operands(expr).into_iter().find_map(callee_in),
    }
}

/// An innermost operand. A closure needs its expected type most, and on its own has no bytes.
fn leaf_of(expr: &Expr) -> Option<&Expr> {
    let operands = operands(expr);
    operands.iter().find_map(|it| leaf_of(it)).or_else(|| match expr {
        Expr::Closure(_) => None,
        Expr::Call(it) => Some(&it.func),
        Expr::Paren(_) | Expr::Group(_) => None,
        _ => operands.first().copied().or(Some(expr)),
    })
}

struct Demotion<'a> {
    verdicts: std::vec::IntoIter<bool>,
    support: &'a TokenStream,
}

impl VisitMut for Demotion<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (is_wanted, support) = (self.verdicts.next() == Some(true), self.support);
        visit_mut::visit_expr_mut(self, expr);
        if !is_wanted {
            return;
        }
        // rustc promotes nothing that is assigned in two places. A branch keeps the expected type.
        let span = on_line_of(expr.span());
        let other = respanned(quote!(#support::any()), span);
        match expr {
            Expr::Match(it) => {
                it.arms.insert(0, parse_quote_spanned!(span=> _ if false => #other,))
            }
            Expr::If(_) => *expr = parse_quote_spanned!(span=> if false { #other } else #expr),
            Expr::Closure(_) => {
                *expr = parse_quote_spanned!(span=> if false { #other } else { #expr });
            }
            _ => {
                let wrapper = respanned(quote!(#support::Expecting), span);
                let value = quote_spanned!(span=> #wrapper { ty: #support::Ty::new(), extended: #expr }.extended);
                // A call begins where its callee does, and a lint on it must be the user's.
                let outside = if matches!(expr, Expr::Path(_)) { expr.span() } else { span };
                *expr = parse_quote_spanned!(outside=> (#value));
            }
        }
    }
}
