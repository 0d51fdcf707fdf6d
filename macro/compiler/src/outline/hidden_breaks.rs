//! Keeps the code after a `loop` that only a macro's `break` can leave.
//!
//! With no `break` in sight, that code would be taken for dead, and left out of the outline.

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Macro, Stmt, parse_quote};

use super::macros;
use super::syntax::{is_deferred, macro_exit, macro_name};
use crate::front::spelling::macros::Known;
use crate::front::tokens::idents;

/// Takes a block whose macros are opened.
pub fn mark(block: &mut Block) {
    let Some((_, followed)) = block.stmts.split_last_mut() else { return };
    for stmt in followed {
        if let Stmt::Expr(Expr::Loop(it), _) = stmt {
            if !idents(it.body.to_token_stream()).any(|it| it == "break") {
                Marker.visit_block_mut(&mut it.body);
            }
        }
    }
}

/// Puts `if would_break!(name) { break; }` before each macro that is not known.
struct Marker;

fn test_for(expr: &Expr) -> Option<Stmt> {
    let call: &Macro = match expr {
        Expr::Macro(it) if !macros::is_syntax(&it.mac) && macro_exit(expr).is_none() => &it.mac,
        _ => macros::head(expr)?,
    };
    let name = macro_name(call).filter(|it| Known::named(&it.to_string()).is_none())?;
    Some(parse_quote!(if would_break!()(#name) { break; }))
}

impl VisitMut for Marker {
    fn visit_block_mut(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(&mut block.stmts) {
            // A macro may declare a variable, which braces would hide.
            let test = if let Stmt::Expr(expr, _) = &stmt { test_for(expr) } else { None };
            if test.is_none() {
                self.visit_stmt_mut(&mut stmt);
            }
            block.stmts.extend(test.into_iter().chain([stmt]));
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_loop = matches!(expr, Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_));
        match (test_for(expr), &mut *expr) {
            (Some(test), call) => *call = parse_quote!({ #test #call }),
            // No `break` can leave a macro that awaits.
            (None, Expr::Await(wait)) if macros::is_awaiting_macro(wait) => {}
            (None, other) if is_loop || is_deferred(other) => {}
            (None, other) => match (macros::head(other).is_some(), other) {
                (true, Expr::Call(call)) => {
                    call.args.iter_mut().for_each(|it| self.visit_expr_mut(it))
                }
                (_, other) => visit_mut::visit_expr_mut(self, other),
            },
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
