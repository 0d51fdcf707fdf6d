//! Opens the macros that have an await or a jump inside, so that those become ordinary syntax.
//!
//! | Written | Opened |
//! |---|---|
//! | `name!(a, b)` | `name!()(a, b)`, a call whose *head* is the macro with no tokens |
//! | `name![a; n]` | `name![]([a; n])` |
//! | an argument that is no expression | `__syntax!(tokens)` |
//! | `unknown!(a.await)` | `unknown!(a.await).await` |
//! | `join!(a, b)` | `join!(a, b).await` |
//! | `select! { x = a => first, .. }` | `match select!()(a, ..).await { Branch1(x) => first, .. }` |

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Macro, MacroDelimiter, Pat, Stmt, Token, parse_quote};

use super::syntax::{Search, Sites, is_deferred, macro_name};
use super::{hidden_breaks, wording};
use crate::front::spelling::macros::Known;
use crate::front::tokens::flatten;
use crate::hir::select::{Trigger, parse_biased, parse_branch};

pub fn opened(body: &Block, sites: &Sites) -> Block {
    let mut body = body.clone();
    Opener(sites).visit_block_mut(&mut body);
    body
}

/// The macro of which this is an opened call.
pub fn head(expr: &Expr) -> Option<&Macro> {
    let Expr::Call(call) = expr else { return None };
    let Expr::Macro(head) = &*call.func else { return None };
    head.mac.tokens.is_empty().then_some(&head.mac)
}

pub fn is_syntax(call: &Macro) -> bool {
    call.path.is_ident("__syntax")
}

/// Whether the await stands for a macro's own.
pub fn is_awaiting_macro(wait: &syn::ExprAwait) -> bool {
    let call = if let Expr::Macro(it) = &*wait.base { Some(&it.mac) } else { head(&wait.base) };
    let name = call.and_then(macro_name);
    name.is_some_and(|name| name.span().start() == wait.await_token.span.start())
}

/// Whether a `?` is written in an awaited macro that is not opened.
pub fn hides_a_try(awaited: &Expr) -> bool {
    let Expr::Macro(call) = awaited else { return false };
    let written = arguments(&call.mac).unwrap_or_default();
    Search::finds(&|it| matches!(it, Expr::Try(_)), |search| {
        written.iter().for_each(|it| search.visit_expr(it));
    })
}

/// Undoes the opening of calls.
pub struct Closer;

impl VisitMut for Closer {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let (Some(head), Expr::Call(call)) = (head(expr), &*expr) else { return };
        let arguments = call.args.iter().map(|argument| match (argument, &head.delimiter) {
            (Expr::Macro(it), _) if is_syntax(&it.mac) => it.mac.tokens.clone(),
            (Expr::Array(it), MacroDelimiter::Bracket(_)) => it.elems.to_token_stream(),
            (Expr::Repeat(syn::ExprRepeat { expr, len, .. }), MacroDelimiter::Bracket(_)) => {
                quote!(#expr; #len)
            }
            _ => argument.to_token_stream(),
        });
        let mac = Macro { tokens: quote!(#(#arguments),*), ..head.clone() };
        *expr = Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac });
    }
}

struct Opener<'a>(&'a Sites);

impl VisitMut for Opener<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        hidden_breaks::mark(block);
    }

    fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
        if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = stmt {
            let call = syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() };
            *stmt = Stmt::Expr(Expr::Macro(call), *semi_token);
        }
        visit_mut::visit_stmt_mut(self, stmt);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Macro(call) = expr {
            if let Some(opened) = self.open(&call.mac) {
                *expr = opened;
            }
        }
        match expr {
            // Its name is still a site, and must not be opened again.
            Expr::Await(wait) if is_awaiting_macro(wait) => {
                if let Expr::Call(call) = &mut *wait.base {
                    call.args.iter_mut().for_each(|it| self.visit_expr_mut(it));
                }
            }
            _ if is_deferred(expr) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

impl Opener<'_> {
    fn open(&self, call: &Macro) -> Option<Expr> {
        let name = macro_name(call)?;
        if self.0.at(name.span()).is_some() {
            let word = name.to_string();
            let known = match Known::named(&word) {
                Some(_) if word.starts_with("select") => select(call, name).ok(),
                Some(_) if word.ends_with("join") => {
                    arguments(call).map(|it| awaited(with_arguments(call, it), name))
                }
                _ => None,
            };
            // All of any other runs while its state is polled, so nothing in it is cut.
            return known.or_else(|| Some(awaited(parse_quote!(#call), name)));
        }
        // async-stream's macros are `async` blocks.
        if is_syntax(call) || call.tokens.is_empty() || name == "stream" || name == "try_stream" {
            return None;
        }
        let has_await = self.0.are_among(&call.tokens);
        if has_await && name == "matches" {
            return call.parse_body_with(matches).ok();
        }
        let arguments = arguments(call)?;
        // tracing's `?field` is no jump.
        let is_expression_with_jump = |it: &Expr| {
            !matches!(it, Expr::Macro(it) if is_syntax(&it.mac)) && has_jump(it.to_token_stream())
        };
        if !has_await && name != "ensure" && !arguments.iter().any(is_expression_with_jump) {
            return None;
        }
        Some(match &arguments[..] {
            [condition, message @ ..]
                if name == "assert" && self.0.are_among(&quote!(#(#message)*)) =>
            {
                parse_quote!(if !(#condition) { panic!(#(#message),*) })
            }
            [left, right, message @ ..]
                if (name == "assert_eq" || name == "assert_ne")
                    && self.0.are_among(&quote!(#(#message)*)) =>
            {
                let fails = if name == "assert_eq" { quote!(!=) } else { quote!(==) };
                parse_quote!(if (#left) #fails (#right) { panic!(#(#message),*) })
            }
            _ => with_arguments(call, arguments),
        })
    }
}

fn has_jump(tokens: TokenStream) -> bool {
    flatten(tokens).any(|(_, token)| match token {
        TokenTree::Ident(word) => word == "return" || word == "break" || word == "continue",
        TokenTree::Punct(mark) => mark.as_char() == '?',
        _ => false,
    })
}

fn with_arguments(call: &Macro, arguments: Vec<Expr>) -> Expr {
    let path = &call.path;
    match call.delimiter {
        MacroDelimiter::Bracket(_) => parse_quote!(#path![](#(#arguments),*)),
        _ => parse_quote!(#path!()(#(#arguments),*)),
    }
}

fn awaited(future: Expr, name: &Ident) -> Expr {
    let keyword = Token![await](name.span());
    parse_quote!(#future.#keyword)
}

fn arguments(call: &Macro) -> Option<Vec<Expr>> {
    let tokens = &call.tokens;
    if matches!(call.delimiter, MacroDelimiter::Bracket(_)) {
        return syn::parse2(quote!([#tokens])).ok().map(|array| vec![array]);
    }
    let all = |input: ParseStream<'_>| {
        let mut arguments = Vec::new();
        while !input.is_empty() {
            arguments.push(argument(input)?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(arguments)
    };
    all.parse2(tokens.clone()).ok()
}

fn argument(input: ParseStream<'_>) -> syn::Result<Expr> {
    let is_at_end = |input: ParseStream<'_>| input.is_empty() || input.peek(Token![,]);
    let ahead = input.fork();
    if let (Ok(expr), true) = (ahead.parse(), is_at_end(&ahead)) {
        input.advance_to(&ahead);
        return Ok(expr);
    }
    let mut tokens = TokenStream::new();
    while !is_at_end(input) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(parse_quote!(__syntax!(#tokens)))
}

/// Its guard may await, so it is written out.
fn matches(input: ParseStream<'_>) -> syn::Result<Expr> {
    let (subject, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    let guard = guard.into_iter();
    let choice = parse_quote!(match () { #pattern #(if #guard)* => true, _ => false });
    Ok(Expr::Match(syn::ExprMatch { expr: Box::new(subject), ..choice }))
}

/// Each arm has a doc comment that says when it is taken.
fn select(call: &Macro, name: &Ident) -> syn::Result<Expr> {
    let (mut futures, mut arms) = (Vec::<Expr>::new(), Vec::new());
    call.parse_body_with(|input: ParseStream<'_>| {
        parse_biased(input)?;
        while !input.is_empty() {
            let branch = parse_branch(input)?;
            let (pattern, when) = match branch.trigger {
                Trigger::Future { pattern, future, condition } => {
                    let variant = format_ident!("Branch{}", arms.len() + 1);
                    let when = format!(" {} wins", wording::text(&future));
                    futures.push(*future);
                    futures.extend(condition.map(|it| parse_quote!(__syntax!(if #it))));
                    (quote!(#variant(#pattern)), when)
                }
                Trigger::Fallback(keyword) if keyword.to_string() == "default" => {
                    (quote!(Default), " no branch is ready".into())
                }
                Trigger::Fallback(_) => (quote!(NoBranch), " no branch is left".into()),
            };
            let handler = branch.handler;
            arms.push(quote!(#[doc = #when] #pattern => #handler,));
        }
        Ok(())
    })?;
    let winner = awaited(with_arguments(call, futures), name);
    Ok(parse_quote!(match #winner { #(#arms)* }))
}
