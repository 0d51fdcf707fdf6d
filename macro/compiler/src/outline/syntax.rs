//! Questions about the user's syntax.

use std::collections::HashMap;

use proc_macro2::{LineColumn, Span, TokenStream};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Macro, Pat};

use super::macros;
use crate::front::tokens::flatten;

/// The places at which the compiler suspends: `await` keywords, and names such as `select`.
pub struct Sites {
    spans: Vec<Span>,
    by_start: HashMap<LineColumn, usize>,
}

impl Sites {
    pub fn new(spans: impl Iterator<Item = Span>) -> Self {
        let spans: Vec<_> = spans.collect();
        let by_start = spans.iter().enumerate().map(|(site, span)| (span.start(), site)).collect();
        Self { spans, by_start }
    }

    pub fn span(&self, site: usize) -> Span {
        self.spans[site]
    }

    pub fn at(&self, span: Span) -> Option<usize> {
        self.by_start.get(&span.start()).copied()
    }

    pub fn are_among(&self, tokens: &TokenStream) -> bool {
        flatten(tokens.clone()).any(|(_, token)| self.at(token.span()).is_some())
    }

    pub fn of(&self, expr: &Expr) -> Option<usize> {
        match expr {
            Expr::Await(wait) => self.at(wait.await_token.span),
            _ => None,
        }
    }

    /// For each site, the await and what it awaits.
    pub fn sources(&self, body: &Block) -> Vec<Span> {
        struct Finder<'a>(&'a Sites, Vec<Span>);

        impl Visit<'_> for Finder<'_> {
            fn visit_expr(&mut self, expr: &Expr) {
                if let (Some(site), Expr::Await(wait)) = (self.0.of(expr), expr) {
                    // That of a macro is its name alone, since the handlers are other states' code.
                    if wait.dot_token.span.source_text().is_some() {
                        self.1[site] = wait.base.span().join(self.1[site]).unwrap_or(self.1[site]);
                    }
                }
                visit::visit_expr(self, expr);
            }
        }

        let mut finder = Finder(self, self.spans.clone());
        finder.visit_block(&macros::opened(body, self));
        finder.1
    }
}

/// Whether an expression is code that runs at another time, or never.
pub fn is_deferred(expr: &Expr) -> bool {
    matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_))
}

/// Searches the function's own code, and not its closures or items.
pub struct Search<'a> {
    wanted: &'a dyn Fn(&Expr) -> bool,
    found: bool,
}

impl<'a> Search<'a> {
    pub fn finds(wanted: &'a dyn Fn(&Expr) -> bool, walk: impl FnOnce(&mut Self)) -> bool {
        let mut search = Self { wanted, found: false };
        walk(&mut search);
        search.found
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.found = self.found || (self.wanted)(expr);
        if !self.found && !is_deferred(expr) {
            visit::visit_expr(self, expr);
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

/// What a macro of a well-known name does to control flow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroExit {
    Panics,
    Returns,
    ReturnsUnlessTrue,
}

pub fn macro_name(call: &Macro) -> Option<&syn::Ident> {
    call.path.segments.last().map(|segment| &segment.ident)
}

pub fn macro_exit(expr: &Expr) -> Option<MacroExit> {
    let call = match expr {
        Expr::Macro(call) => &call.mac,
        _ => macros::head(expr)?,
    };
    match macro_name(call)?.to_string().as_str() {
        "panic" | "unreachable" | "todo" | "unimplemented" => Some(MacroExit::Panics),
        "bail" => Some(MacroExit::Returns),
        "ensure" => Some(MacroExit::ReturnsUnlessTrue),
        _ => None,
    }
}

/// Whether control may do anything but pass through the expression itself.
pub fn may_jump(expr: &Expr) -> bool {
    is_jump(expr) || matches!(expr, Expr::Try(_) | Expr::Loop(_)) || macro_exit(expr).is_some()
}

pub fn is_jump(expr: &Expr) -> bool {
    matches!(expr, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
}

pub fn has_alternatives(pattern: &Pat) -> bool {
    struct Finder(bool);

    impl Visit<'_> for Finder {
        fn visit_pat_or(&mut self, _: &syn::PatOr) {
            self.0 = true;
        }
    }

    let mut finder = Finder(false);
    finder.visit_pat(pattern);
    finder.0
}

pub fn is_lazy(operator: &BinOp) -> bool {
    matches!(operator, BinOp::And(_) | BinOp::Or(_))
}

/// Whether it is `+=` or the like.
pub fn is_compound(operator: &BinOp) -> bool {
    use BinOp::*;
    matches!(
        operator,
        AddAssign(_)
            | SubAssign(_)
            | MulAssign(_)
            | DivAssign(_)
            | RemAssign(_)
            | BitXorAssign(_)
            | BitAndAssign(_)
            | BitOrAssign(_)
            | ShlAssign(_)
            | ShrAssign(_)
    )
}

pub fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Paren(it) => is_place(&it.expr),
        Expr::Unary(it) => matches!(it.op, syn::UnOp::Deref(_)),
        _ => matches!(expr, Expr::Path(_) | Expr::Field(_) | Expr::Index(_)),
    }
}

/// Whether evaluating the expression does nothing but name something.
pub fn is_idle(expr: &Expr) -> bool {
    match expr {
        Expr::Path(_) | Expr::Lit(_) => true,
        Expr::Macro(call) => macros::is_syntax(&call.mac),
        Expr::Field(it) => is_idle(&it.base),
        Expr::Index(it) => is_idle(&it.expr) && is_idle(&it.index),
        Expr::Paren(it) => is_idle(&it.expr),
        Expr::Reference(it) => is_idle(&it.expr),
        Expr::Unary(it) => is_idle(&it.expr),
        Expr::Range(it) => it.start.iter().chain(&it.end).all(|end| is_idle(end)),
        _ => false,
    }
}

/// The parts of an expression that are evaluated before it does anything else, in order.
pub fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    let is_macro = macros::head(expr).is_some();
    match expr {
        Expr::Array(it) => it.elems.iter_mut().collect(),
        Expr::Assign(it) => vec![&mut it.right, &mut it.left],
        Expr::Binary(it) => match is_compound(&it.op) {
            // With an await on each side, both must be primitive.
            true => vec![&mut it.right, &mut it.left],
            false => vec![&mut it.left, &mut it.right],
        },
        Expr::Call(it) => match is_macro {
            true => it.args.iter_mut().map(without_name).collect(),
            false => std::iter::once(&mut *it.func).chain(&mut it.args).collect(),
        },
        Expr::Cast(it) => vec![&mut it.expr],
        Expr::Field(it) => vec![&mut it.base],
        Expr::ForLoop(it) => vec![&mut it.expr],
        Expr::Group(it) => vec![&mut it.expr],
        Expr::If(it) => vec![&mut it.cond],
        Expr::Index(it) => vec![&mut it.expr, &mut it.index],
        Expr::Let(it) => vec![&mut it.expr],
        Expr::Match(it) => vec![&mut it.expr],
        Expr::MethodCall(it) => std::iter::once(&mut *it.receiver).chain(&mut it.args).collect(),
        Expr::Paren(it) => vec![&mut it.expr],
        Expr::Range(it) => it.start.iter_mut().chain(&mut it.end).map(|end| &mut **end).collect(),
        Expr::RawAddr(it) => vec![&mut it.expr],
        Expr::Reference(it) => vec![&mut it.expr],
        Expr::Repeat(it) => vec![&mut it.expr, &mut it.len],
        Expr::Struct(it) => it
            .fields
            .iter_mut()
            .map(|field| &mut field.expr)
            .chain(it.rest.as_deref_mut())
            .collect(),
        Expr::Try(it) => vec![&mut it.expr],
        Expr::Tuple(it) => it.elems.iter_mut().collect(),
        Expr::Unary(it) => vec![&mut it.expr],
        _ => Vec::new(),
    }
}

/// The value of a macro's argument, which may be written `name = value`.
fn without_name(argument: &mut Expr) -> &mut Expr {
    match argument {
        Expr::Assign(named) => &mut named.right,
        other => other,
    }
}
