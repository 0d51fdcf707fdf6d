//! Reduces the calls of slots and of the support library to plain Rust, or to a word.
//!
//! A pointer becomes a `&mut` of ours, which the `*` in front of it then undoes.

use proc_macro2::{Ident, TokenTree};
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprCall, ExprMethodCall, MacroDelimiter, Stmt, UnOp, parse_quote};

use super::enclosures::{self, our_binding};
use super::names::Names;
use super::statements;
use super::words::{self, BANG, as_word, our_name, path, substituted, take, word};
use crate::front::options::Edition;
use crate::front::signature;
use crate::front::spelling::macros::name_of;
use crate::outline::source::{self, Source, is_ours};

/// What the viewer's copy calls the support library.
pub const SUPPORT: &str = "__support";

pub struct Reducer<'a> {
    pub names: &'a Names,
    pub source: &'a Source,
    pub edition: Edition,
    pub receivers: &'a mut Vec<(Ident, Expr)>,
}

fn pointer(place: Expr) -> Expr {
    Expr::Reference(syn::ExprReference { expr: Box::new(place), ..parse_quote!(&mut _) })
}

fn shared(place: Expr) -> Expr {
    Expr::Reference(syn::ExprReference { expr: Box::new(place), ..parse_quote!(&_) })
}

pub fn pointee(pointer: Expr) -> Expr {
    match pointer {
        Expr::Reference(it) if is_ours(it.and_token.span) => *it.expr,
        other => Expr::Unary(syn::ExprUnary { expr: Box::new(other), ..parse_quote!(*_) }),
    }
}

/// The place that a closure such as `|it| &(*it).field` finds from this root.
fn part(root: Expr, way: &Expr) -> Option<Expr> {
    let Expr::Closure(way) = way else { return None };
    let (Expr::Reference(syn::ExprReference { expr, .. })
    | Expr::RawAddr(syn::ExprRawAddr { expr, .. })) = &*way.body
    else {
        return None;
    };
    Some(from_root((**expr).clone(), &root))
}

/// A place that begins with `*it`, from this root instead.
pub fn from_root(place: Expr, root: &Expr) -> Expr {
    let mut place = substituted(place, "_it", &pointer(root.clone()));
    words::each_mut(&mut place, cancel_pointer);
    place
}

fn cancel_pointer(expr: &mut Expr) {
    if let Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) = expr {
        *expr = pointee(take(inner));
    }
}

/// The value of a `return` is ready, unless a closure is around it.
struct Returns {
    /// Whether the signature says that it is not `()`.
    has_value: bool,
}

impl VisitMut for Returns {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if !words::is_deferred(expr) {
            visit_mut::visit_expr_mut(self, expr);
        }
        let Expr::Return(exit) = expr else { return };
        match exit.expr.take().map_or(parse_quote!(()), |it| *it) {
            // It can only diverge.
            Expr::Block(it)
                if self.has_value
                    && it.label.is_none()
                    && enclosures::tail(&it.block).is_none() =>
            {
                *expr = Expr::Block(it);
            }
            value => {
                let args = [value].into_iter().collect();
                exit.expr = Some(Box::new(Expr::Call(ExprCall { args, ..parse_quote!(Ready()) })));
            }
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

impl Reducer<'_> {
    pub fn arm(&mut self, body: &mut Expr, signature: &syn::Signature) {
        if let Expr::Block(it) = body {
            self.visit_block_mut(&mut it.block);
        }
        let output = signature::output(signature, &Default::default());
        let is_open = matches!(output, syn::Type::Infer(_) | syn::Type::ImplTrait(_));
        Returns { has_value: !is_open && !signature::is_unit(&output) }.visit_expr_mut(body);
    }

    /// Takes an expression whose parts are reduced.
    fn reduced(&mut self, expr: &mut Expr) -> Option<Expr> {
        if let Some(name) = our_name(expr) {
            return self.names.ours(&name).map(path);
        }
        if let Some([code, slot @ ..]) = as_word(expr, "__held").as_deref() {
            return Some(held(code, slot.first().copied()));
        }
        if let Some([call, slot]) = as_word(expr, "__finished").as_deref() {
            return Some(self.finished((*call).clone(), slot));
        }
        match expr {
            Expr::MethodCall(it) => self.method(it),
            Expr::Call(it) => function(it),
            Expr::Paren(it) => {
                let is_users = it.paren_token.span.join().source_text();
                let is_plain = matches!(*it.expr, Expr::Path(_) | Expr::Call(_) | Expr::Paren(_));
                let is_kept = !is_plain && is_users.is_some_and(|it| it.starts_with('('));
                (!is_kept).then(|| take(&mut it.expr))
            }
            Expr::Match(it) if is_ours(it.match_token.span) => {
                let last = it.arms.iter().position(|it| matches!(it.pat, syn::Pat::Wild(_)))?;
                it.arms.truncate(last + 1);
                (last == 0 && words::ident_of(&it.expr).is_some())
                    .then(|| take(&mut it.arms[0].body))
            }
            Expr::Const(it) if is_ours(it.const_token.span) => enclosures::tail(&it.block).cloned(),
            Expr::Loop(it) if is_ours(it.loop_token.span) => Some(parse_quote!(unreachable!())),
            Expr::Block(it) if it.label.is_none() => statements::simplified(it, self.edition),
            _ => None,
        }
    }

    fn method(&self, call: &ExprMethodCall) -> Option<Expr> {
        let (name, this) = (call.method.to_string(), (*call.receiver).clone());
        if !is_ours(call.method.span()) && !name.starts_with("__indexed") {
            return None;
        }
        let arguments: Vec<_> = call.args.iter().cloned().collect();
        let stored = |value: &Expr| word("store", [this.clone(), value.clone()]);
        Some(match (name.as_str(), &arguments[..]) {
            ("set", [value]) if !self.names.is_carry(&this) => stored(value),
            ("set" | "assign", [value]) => {
                let value = match &statements::of(value.clone())[..] {
                    [Stmt::Expr(only, None)] if name == "set" => only.clone(),
                    _ => value.clone(),
                };
                let (left, right) = (Box::new(this), Box::new(value));
                Expr::Assign(syn::ExprAssign { left, right, ..parse_quote!(_ = _) })
            }
            // An index only passes through its slot.
            ("take", []) => as_word(&this, "store").map_or(&this, |it| it[1]).clone(),
            ("get" | "by" | "uses" | "redeem" | "scope", _) => this,
            ("place" | "confined" | "used", _) => pointer(this),
            ("drop", []) => word("drop", [this]),
            ("hold", [_, value]) => stored(value),
            ("lend_mut", [value]) => pointer(stored(value)),
            ("lend", [value]) => shared(stored(value)),
            ("take_part" | "part_by", [_, _, way, ..]) => part(this, way)?,
            ("locate", [root, way, _]) => pointer(part(pointee(root.clone()), way)?),
            ("reserve", [pointer]) => word("reserve", [pointee(pointer.clone())]),
            ("reserve", [_, value]) => word("reserve", [stored(value)]),
            ("confine", [it]) => as_word(it, "reserve").map_or(it, |it| it[0]).clone(),
            ("tie" | "access" | "if_moved" | "was_moved" | "reporting", [.., value]) => {
                value.clone()
            }
            ("cast_mut", []) => this,
            ("moves", []) => word("is_overloaded", []),
            ("__indexed", _) => shared(word("indexed", [this])),
            ("__indexed_mut", _) => pointer(word("indexed", [this])),
            _ => return None,
        })
    }

    /// A call that has begun in a slot goes on from there.
    fn finished(&self, mut call: Expr, slot: &Expr) -> Expr {
        if self.receivers.iter().any(|it| words::ident_of(slot) == Some(&it.0)) {
            match &mut call {
                Expr::MethodCall(it) => *it.receiver = slot.clone(),
                Expr::Call(it) => *it.func = slot.clone(),
                Expr::Binary(it) => *it.left = slot.clone(),
                _ => {}
            }
        }
        call
    }

    /// The arguments of a known macro may have been lowered. It then becomes a call.
    fn lowered_macro(&self, call: &syn::Macro) -> Option<Expr> {
        let written = self.source.call_at(name_of(call).span());
        let is_generated =
            |it: &TokenTree| matches!(it, TokenTree::Ident(it) if is_ours(it.span()));
        let has_plumbing =
            crate::front::tokens::flatten(call.tokens.clone()).any(|(_, it)| is_generated(&it));
        let is_written = written.is_some_and(|it| name_of(it) == name_of(call));
        if !has_plumbing && is_written || call.tokens.is_empty() {
            return None;
        }
        let (mut callee, tokens) = (call.path.clone(), &call.tokens);
        let last = callee.segments.last_mut()?;
        last.ident = format_ident!("{}{BANG}", last.ident);
        Some(match call.delimiter {
            MacroDelimiter::Bracket(_) => syn::parse2(quote::quote!(#callee([#tokens]))).ok()?,
            _ => {
                let args = source::arguments(call).into_iter().collect();
                Expr::Call(ExprCall { args, ..parse_quote!(#callee()) })
            }
        })
    }
}

fn function(call: &mut ExprCall) -> Option<Expr> {
    let Expr::Path(callee) = &*call.func else { return None };
    let names: Vec<_> = callee.path.segments.iter().map(|it| it.ident.to_string()).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    if names.last()?.ends_with(BANG) {
        // A variable that a format string names is passed once more.
        let is_implicit = |it: &Expr| {
            matches!(it, Expr::Assign(it) if words::ident_of(&it.left)
                .is_some_and(|name| words::ident_of(&it.right) == Some(name)))
        };
        call.args = call.args.iter().filter(|it| !is_implicit(it)).cloned().collect();
    }
    let arguments: Vec<_> = call.args.iter().cloned().collect();
    Some(match (&names[..], &arguments[..]) {
        ([SUPPORT, "dropping"], [guards, value]) => match pointee(guards.clone()) {
            Expr::Tuple(slots) => {
                word("__dropping", [value.clone()].into_iter().chain(slots.elems))
            }
            _ => value.clone(),
        },
        ([SUPPORT, "read"], [it]) => pointee(it.clone()),
        ([SUPPORT, "Alias", "new"], [it, _]) => word("__alias", [pointee(it.clone())]),
        ([SUPPORT, "core_poll_fn"], [_, written]) => written.clone(),

        ([SUPPORT, "unit"], []) => parse_quote!(()),
        ([SUPPORT, "then" | "alike" | "briefly" | "timeless" | "none"], [it, ..])
        | ([SUPPORT, "primitive"] | ["core", "ptr", "from_mut"], [it]) => it.clone(),
        (["core", "iter", "IntoIterator", "into_iter"], [it])
            if callee.path.leading_colon.is_some() =>
        {
            let receiver = Box::new(it.clone());
            Expr::MethodCall(ExprMethodCall { receiver, ..parse_quote!(x.into_iter()) })
        }
        (["core", "iter", "Iterator", "next"], [Expr::Reference(it)]) => {
            let receiver = it.expr.clone();
            Expr::MethodCall(ExprMethodCall { receiver, ..parse_quote!(x.next()) })
        }
        ([.., "default"], []) if callee.to_token_stream().to_string().contains(SUPPORT) => {
            parse_quote!(Alternatives::default())
        }
        _ => return None,
    })
}

/// A held block is the value of its code, unless that is a `let`.
fn held(code: &Expr, slot: Option<&Expr>) -> Expr {
    let kept =
        |name, code: &Expr| slot.map_or(code.clone(), |it| word(name, [it.clone(), code.clone()]));
    let Expr::Block(it) = code else { return kept("hold", code) };
    match &it.block.stmts[..] {
        [stmt @ Stmt::Local(syn::Local { pat, init: Some(init), .. }), _]
            if is_ours(it.block.brace_token.span.join()) =>
        {
            let value = kept("extend", &init.expr);
            match our_binding(stmt) {
                Some(_) => value,
                None => word("__let", [words::block(vec![words::binding(pat.clone(), value)])]),
            }
        }
        _ => kept("hold", code),
    }
}

impl VisitMut for Reducer<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Some(inside) = match &*expr {
            Expr::Macro(it) => self.lowered_macro(&it.mac),
            other => enclosures::opened(other),
        } {
            *expr = inside;
        }
        visit_mut::visit_expr_mut(self, expr);
        if let Some(reduced) = self.reduced(expr) {
            *expr = reduced;
        }
        cancel_pointer(expr);
        words::places(expr).into_iter().for_each(|it| self.names.make_temporary(it));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.statements(block);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        statements::bind_in_pattern(arm);
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        visit_mut::visit_expr_if_mut(self, branch);
        if let Some((_, otherwise)) = &mut branch.else_branch {
            if !matches!(**otherwise, Expr::If(_) | Expr::Block(_)) {
                **otherwise = words::block(vec![Stmt::Expr(take(otherwise), None)]);
            }
        }
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        if is_ours(pattern.ident.span()) && pattern.ident == "value" {
            pattern.ident = self.names.value.clone();
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    /// Ours are written as in a module with the usual imports.
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        let names: Vec<_> = path.segments.iter().map(|it| it.ident.to_string()).collect();
        let is_generated =
            path.segments[0].ident.span().source_text().is_none_or(|it| it != "core");
        let kept = match &names.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["core", "pin", ..] if is_generated => 2,
            ["core", "option" | "result", ..] | ["core", _] if is_generated => 1,
            [SUPPORT, "assertion_failed"] => 1,
            _ => return,
        };
        path.leading_colon = None;
        path.segments = path.segments.iter().skip(names.len() - kept).cloned().collect();
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
