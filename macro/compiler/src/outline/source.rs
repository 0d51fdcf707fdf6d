//! Finds the user's syntax by its place in the source.

use std::cell::RefCell;
use std::collections::HashMap;

use proc_macro2::{LineColumn, Span, TokenStream};
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, ItemMacro, Macro, Token, parse_quote};

use crate::front::spelling::macros::{Grammar, Known, name_of, pins_variables};
use crate::hir::select::{Branch, Trigger, parse_biased, parse_branch};
use crate::hir::{self, ClosureKind, ExprId, Kind, UseId, start_and_mark};
use crate::mir::{SlotId, Viewer};

/// Where a token of the user's begins. Generated ones are nowhere.
pub fn position(span: Span) -> Option<LineColumn> {
    (!span.byte_range().is_empty()).then(|| span.start())
}

pub fn is_ours(span: Span) -> bool {
    position(span).is_none()
}

/// An expression's start and mark.
type Key = (LineColumn, LineColumn);

fn key((start, mark): (Span, Span)) -> Option<Key> {
    position(start).zip(position(mark))
}

#[derive(Default)]
pub struct Source {
    expressions: HashMap<Key, TokenStream>,
    /// By their keywords.
    awaits: HashMap<LineColumn, Span>,
    /// By their names.
    calls: HashMap<LineColumn, Macro>,
    definitions: HashMap<LineColumn, ItemMacro>,
    /// The parts of a known macro's expansion have its place too. The first to ask is the whole.
    owners: RefCell<HashMap<Key, ExprId>>,
    pub aliases: RefCell<HashMap<UseId, SlotId>>,
}

impl Source {
    pub fn of(body: &syn::Block) -> Self {
        let mut source = Self::default();
        source.visit_block(body);
        source
    }

    /// An await and what it awaits. That of a macro is its name alone.
    pub fn await_at(&self, site: Span) -> Span {
        self.awaits.get(&site.start()).copied().unwrap_or(site)
    }

    pub fn call_at(&self, name: Span) -> Option<&Macro> {
        self.calls.get(&position(name)?)
    }

    pub fn definition_at(&self, name: Span) -> Option<&ItemMacro> {
        self.definitions.get(&position(name)?)
    }

    fn add(&mut self, place: (Span, Span), expr: &Expr) {
        self.expressions.extend(key(place).map(|it| (it, expr.to_token_stream())));
    }
}

fn grammar(call: &Macro) -> Option<Grammar> {
    Known::named(&name_of(call).to_string()).map(|it| it.grammar)
}

impl Viewer for Source {
    fn written(&self, expr: &hir::Expr, body: &hir::Body) -> Option<TokenStream> {
        // The call of `next` in a `for` has the place of the loop.
        let is_generated =
            |it: &hir::Use| it.variable < expr.first_variable && is_ours(it.ident.span());
        if body.uses[expr.uses()].iter().any(is_generated) {
            return None;
        }
        // A macro that is a statement has a place only in its expansion.
        let key = key((expr.start, expr.mark)).or_else(|| match &expr.kind {
            Kind::If(it) => key((it.keyword, it.keyword)),
            Kind::Call(it) => key((it.parens, it.parens)),
            Kind::Closure(it) => {
                key((it.span, it.span)).filter(|_| matches!(it.kind, ClosureKind::Macro))
            }
            _ => None,
        })?;
        let is_whole = *self.owners.borrow_mut().entry(key).or_insert(expr.id) == expr.id;
        self.expressions.get(&key).filter(|_| is_whole).cloned()
    }

    fn note_alias(&self, id: UseId, slot: SlotId) {
        self.aliases.borrow_mut().insert(id, slot);
    }
}

impl Visit<'_> for Source {
    fn visit_expr(&mut self, expr: &Expr) {
        if let Expr::Await(it) = expr {
            self.awaits.insert(it.await_token.span.start(), expr.span());
        }
        let awaits = self.awaits.len();
        visit::visit_expr(self, expr);
        // No part of the expansion of a macro that is cut may stand for all of it.
        match expr {
            Expr::Macro(it) if grammar(&it.mac) == Some(Grammar::Stream) => {
                let name = name_of(&it.mac).span();
                self.add((name, name), expr);
            }
            Expr::Macro(_) if self.awaits.len() > awaits => return,
            _ => {}
        }
        self.add(start_and_mark(expr), expr);
    }

    fn visit_stmt_macro(&mut self, stmt: &syn::StmtMacro) {
        self.visit_expr(&Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: stmt.mac.clone() }));
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.calls.insert(name_of(call).span().start(), call.clone());
        if pins_variables(call) {
            // A name alone stands for several variables.
            let mut stmts = call.parse_body_with(syn::Block::parse_within).unwrap_or_default();
            stmts.retain(|it| !matches!(it, syn::Stmt::Expr(Expr::Path(_), _)));
            return stmts.iter().for_each(|it| self.visit_stmt(it));
        }
        let Some(branches) = branches(call) else {
            return arguments(call).iter().for_each(|it| self.visit_expr(it));
        };
        branches.iter().for_each(|it| self.visit_expr(&it.handler));
    }

    fn visit_item(&mut self, item: &syn::Item) {
        if let syn::Item::Macro(it @ ItemMacro { ident: Some(name), .. }) = item {
            self.definitions.insert(name.span().start(), it.clone());
        }
    }
}

/// The macro's arguments, as far as they are expressions. Of `matches!`, the value and the guard.
pub fn arguments(call: &Macro) -> Vec<Expr> {
    let mut found = Vec::new();
    let _ = call.parse_body_with(|input: ParseStream<'_>| {
        while !input.is_empty() {
            if grammar(call) == Some(Grammar::Matches) && found.len() == 1 {
                syn::Pat::parse_multi_with_leading_vert(input)?;
                input.parse::<Token![if]>()?;
            }
            found.push(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
            input.parse::<Option<Token![;]>>()?;
        }
        Ok(())
    });
    found
}

/// Those of a `select!`.
pub fn branches(call: &Macro) -> Option<Vec<Branch>> {
    let all = |input: ParseStream<'_>| {
        parse_biased(input)?;
        std::iter::from_fn(|| (!input.is_empty()).then(|| parse_branch(input))).collect()
    };
    (grammar(call) == Some(Grammar::Select)).then(|| call.parse_body_with(all).ok())?
}

/// What a branch waits for, under its condition.
pub fn future_of(branch: &Branch) -> Option<Expr> {
    match &branch.trigger {
        Trigger::Future { future, condition: Some(test), .. } => {
            Some(parse_quote!(if #test { #future }))
        }
        Trigger::Future { future, .. } => Some((**future).clone()),
        Trigger::Fallback(_) => None,
    }
}
