//! Words for the outcomes of a branch.

use quote::ToTokens;
use syn::{Arm, BinOp, Expr, Lit, Meta, Pat, UnOp, parse_quote};

use super::code::words::{BANG, head};
use super::source::is_ours;
use crate::front::describe::describe;
use crate::front::spelling::is_capitalised;

fn text(expr: &Expr) -> String {
    describe(expr).replace(BANG, "!")
}

fn pattern_text(pattern: &Pat) -> String {
    match pattern {
        Pat::TupleStruct(it) if it.path.is_ident(&head("peek")) => pattern_text(&it.elems[0]),
        // A guard of ours only counts the alternatives.
        Pat::Guard(it) if matches!(&*it.guard, Expr::MethodCall(it) if is_ours(it.method.span())) => {
            pattern_text(&it.pat)
        }
        _ => text(&Expr::Verbatim(pattern.to_token_stream())),
    }
}

/// That the value matches, and that it does not.
pub fn matching(subject: &Expr, pattern: &Pat) -> Vec<String> {
    let (subject, pattern) = (text(subject), pattern_text(pattern));
    vec![format!("{subject} is {pattern}"), format!("{subject} is not {pattern}")]
}

/// That the condition holds, and that it does not.
pub fn testing(condition: &Expr) -> Vec<String> {
    let opposite = match condition {
        Expr::Let(it) => return matching(&it.expr, &it.pat),
        _ if ["result", "result?"].contains(&text(condition).as_str()) => {
            return vec!["result is true".into(), "result is false".into()];
        }
        Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => match &*it.expr {
            Expr::Paren(inner) => text(&inner.expr),
            inner => text(inner),
        },
        // With floats, `<` is not the opposite of `>=`, so only these two are turned round.
        Expr::Binary(it) if matches!(it.op, BinOp::Eq(_) | BinOp::Ne(_)) => {
            let op =
                if matches!(it.op, BinOp::Eq(_)) { parse_quote!(!=) } else { parse_quote!(==) };
            text(&Expr::Binary(syn::ExprBinary { op, ..it.clone() }))
        }
        Expr::Binary(_) | Expr::Cast(_) => format!("!({})", text(condition)),
        _ => format!("!{}", text(condition)),
    };
    vec![text(condition), opposite]
}

/// That there is another item, and that there is none.
pub fn iterating(iterable: &Expr) -> Vec<String> {
    let iterable = text(iterable);
    vec![format!("{iterable} has more"), format!("{iterable} is exhausted")]
}

pub fn arm(subject: &Expr, arm: &Arm) -> String {
    if let Some(given) = arm.attrs.iter().find_map(|attribute| doc(&attribute.meta)) {
        return given;
    }
    let takes_all = match &arm.pat {
        Pat::Ident(name) => name.subpat.is_none() && !is_capitalised(&name.ident),
        other => matches!(other, Pat::Wild(_)),
    };
    let pattern = if takes_all { "anything else".into() } else { pattern_text(&arm.pat) };
    format!("{} is {pattern}", text(subject))
}

/// The doc comment that an arm of `select!` has been given. One of the user's has a span.
fn doc(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. })
            if text.span().source_text().is_none() =>
        {
            Some(text.value().trim().to_owned())
        }
        _ => None,
    }
}
