//! Builds place expressions: a root, then fields, dereferences and indices.

use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Result, UnOp};

use super::Builder;
use crate::hir::pattern::member_name;
use crate::hir::{
    Access, Extent, IndexSpans, Pattern, Place, Projection, Root, Standing, Use, UseId, VarId,
};

impl Builder {
    /// The variable that an expression names, if it is just a name.
    pub fn variable<'e>(&self, expr: &'e syn::Expr) -> Option<(VarId, &'e syn::Ident)> {
        let syn::Expr::Path(path) = expr else { return None };
        let ident = path.path.get_ident().filter(|_| path.qself.is_none())?;
        Some((self.scopes.resolve(ident)?, ident))
    }

    pub fn is_place(&self, expr: &syn::Expr) -> bool {
        match expr {
            syn::Expr::Field(_) | syn::Expr::Index(_) => true,
            syn::Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
            syn::Expr::Paren(inner) => self.is_place(&inner.expr),
            syn::Expr::Group(inner) => self.is_place(&inner.expr),
            _ => self.variable(expr).is_some(),
        }
    }

    /// Builds an expression in a place context. Any value there is a temporary.
    pub fn place(&mut self, expr: &syn::Expr, access: Access) -> Result<Place> {
        let mut steps = Vec::new();
        let mut root = expr;
        while self.is_place(root) {
            let inner = match root {
                syn::Expr::Field(field) => &field.base,
                syn::Expr::Index(index) => &index.expr,
                syn::Expr::Unary(deref) => &deref.expr,
                syn::Expr::Paren(inner) => &inner.expr,
                syn::Expr::Group(inner) => &inner.expr,
                _ => break,
            };
            steps.push(root);
            root = inner;
        }

        let (before, first_use, statement) =
            (self.stop_count, UseId(self.uses.len()), self.statement_count);
        let variable = self.variable(root);
        let mut projections = Vec::new();
        let value = match self.awaited_borrow(root, access)? {
            Some(reference) => {
                projections.extend([
                    Projection::Deref(reference.start),
                    Projection::Parens(reference.start),
                ]);
                Some(reference)
            }
            None => variable.is_none().then(|| self.expr(root)).transpose()?,
        };
        self.roots.extend(value.iter().map(|it| it.without_parens().id));
        if let (Some(root), true) = (&value, !steps.is_empty() || access == Access::Receiver) {
            self.note_standing(root, Standing::Examined);
        }
        let is_indexed = steps.iter().any(|it| matches!(it, syn::Expr::Index(_)));
        value.iter().try_for_each(|root| self.check_awaiting_root(root, access, is_indexed))?;
        for &step in steps.iter().rev() {
            projections.push(match step {
                syn::Expr::Field(field) => Projection::Field(field.member.clone()),
                syn::Expr::Unary(deref) => Projection::Deref(deref.op.span()),
                syn::Expr::Index(index) => {
                    let spans = IndexSpans {
                        brackets: index.bracket_token.span.join(),
                        start: start_of(step),
                        base_parens: parens_of(&index.expr),
                    };
                    Projection::Index(spans, Box::new(self.expr(&index.index)?))
                }
                syn::Expr::Paren(paren) if !projections.is_empty() => {
                    Projection::Parens(paren.paren_token.span.join())
                }
                _ => continue,
            });
        }

        let (root, span) = match (variable, value) {
            (Some((variable, ident)), _) => {
                let use_ = projected(Use::new(variable, ident.clone(), access), &projections);
                (Root::Variable(self.record(use_)), ident.span())
            }
            (None, value) => {
                let value = value.expect("a root that is no variable was built as a value");
                (Root::Value(Box::new(value)), first_span(root))
            }
        };
        // A variable is used after its indices, and captured before them.
        if is_indexed && variable.is_some() {
            self.note_reordered(first_use, statement);
        }
        let (awaits, next_use) = (self.stop_count > before, UseId(self.uses.len()));
        let (start, mark) = start_and_mark(expr);
        let root_parens =
            match steps.iter().rfind(|it| !matches!(it, syn::Expr::Paren(_) | syn::Expr::Group(_)))
            {
                Some(syn::Expr::Field(field)) => parens_of(&field.base),
                _ => None,
            };
        Ok(Place { root, projections, access, span, start, mark, root_parens, awaits, next_use })
    }

    /// Notes what a pattern does to its scrutinee.
    pub fn note_refs(&mut self, scrutinee: &mut Place, pattern: &Pattern) {
        if pattern.has_ref_mut() && scrutinee.variable().is_none_or(|_| scrutinee.is_indexed()) {
            scrutinee.access = Access::Unique;
        }
        let may_open = pattern.may_open_array();
        self.has_slice_pattern |= may_open;
        let Some(id) = scrutinee.variable() else { return };
        if pattern.has_ref() || pattern.has_macro() {
            self.note_borrowed(self.uses[id.0].variable);
        }
        let use_ = &mut self.uses[id.0];
        // Our calls would change how rustc drops the array, so it needs a slot, as before an await.
        if may_open && use_.could_move(&self.variables[use_.variable.0]) && self.closure_depth == 0
        {
            self.stop_count += 1;
        }
        match &mut use_.extent {
            Extent::Patterns(earlier) => earlier.push(pattern.syntax.clone()),
            extent => *extent = Extent::Patterns(vec![pattern.syntax.clone()]),
        }
    }
}

/// Notes that patterns only borrow a macro, which may be a place, or a value, which may be promoted.
pub fn note_borrow<'p>(scrutinee: &mut Place, patterns: impl IntoIterator<Item = &'p Pattern>) {
    let bindings: Vec<_> = patterns.into_iter().flat_map(|it| &it.bindings).collect();
    let matters =
        scrutinee.root_macro().is_some() || scrutinee.variable().is_none() && !bindings.is_empty();
    if matters && scrutinee.access == Access::Pattern && bindings.iter().all(|it| it.by_ref) {
        scrutinee.access = Access::Shared;
    }
}

/// Narrows a use of a variable to the place that these projections lead to.
fn projected(mut use_: Use, projections: &[Projection]) -> Use {
    for projection in projections {
        match projection {
            Projection::Field(member) => {
                use_.location = use_.location.field(&member_name(member));
                use_.path.extend((!use_.indirect).then(|| member_name(member)));
            }
            Projection::Deref(_) => {
                (use_.location, use_.indirect) = (use_.location.pointee(), true)
            }
            Projection::Parens(_) => {}
            Projection::Index(..) => return Use { indirect: true, indexed: true, ..use_ },
        }
    }
    use_
}

/// A span within the expression. `Spanned` would print all of it, at each link of a method chain.
fn first_span(expr: &syn::Expr) -> Span {
    match expr {
        syn::Expr::MethodCall(call) => call.method.span(),
        syn::Expr::Call(call) => call.paren_token.span.join(),
        syn::Expr::Await(wait) => wait.await_token.span,
        syn::Expr::Try(question) => question.question_token.span,
        syn::Expr::Paren(paren) => paren.paren_token.span.join(),
        _ => expr.span(),
    }
}

/// Where the expression begins, and its *mark*: a token that belongs to none of its operands, and so
/// tells it from any other expression.
pub fn start_and_mark(expr: &syn::Expr) -> (Span, Span) {
    let start = start_of(expr);
    let mark = match expr {
        syn::Expr::Assign(it) => it.eq_token.span,
        syn::Expr::Binary(it) => it.op.span(),
        syn::Expr::Cast(it) => it.as_token.span,
        syn::Expr::Field(it) => it.dot_token.span,
        syn::Expr::Index(it) => it.bracket_token.span.join(),
        syn::Expr::Range(it) => it.limits.span(),
        syn::Expr::Await(_) | syn::Expr::Call(_) | syn::Expr::MethodCall(_) | syn::Expr::Try(_) => {
            first_span(expr)
        }
        _ => start,
    };
    (start, mark)
}

fn parens_of(expr: &syn::Expr) -> Option<Span> {
    match expr {
        syn::Expr::Paren(paren) => Some(paren.paren_token.span.join()),
        _ => None,
    }
}

/// The span of the expression's first token, or of its first parentheses.
pub fn start_of(mut expr: &syn::Expr) -> Span {
    use syn::Expr::*;
    loop {
        expr = match expr {
            Assign(it) => &it.left,
            Await(it) => &it.base,
            Binary(it) => &it.left,
            Call(it) => &it.func,
            Cast(it) => &it.expr,
            Field(it) => &it.base,
            Index(it) => &it.expr,
            MethodCall(it) => &it.receiver,
            Try(it) => &it.expr,
            Paren(it) => return it.paren_token.span.join(),
            _ => break,
        }
    }
    expr.to_token_stream().into_iter().next().map_or(Span::call_site(), |first| first.span())
}
