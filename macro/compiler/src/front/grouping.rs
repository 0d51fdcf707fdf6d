//! Keeps what a `macro_rules!` has passed as an expression, a pattern or a type in one piece.
//!
//! rustc ignores an invisible group that comes out of a procedural macro, so `$sum * 2` would become
//! `1 + 1 * 2`. Where that matters, the group gets parentheses.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::{BinOp, Expr, Type};

use crate::front::tokens::{is_mark, parens, rewrite, rewrite_trees};

const PREFIXES: [char; 4] = ['-', '*', '&', '!'];

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Jump,
    Assign,
    Range,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

pub fn make_visible(tokens: TokenStream) -> TokenStream {
    rewrite_trees(tokens, &mut |tokens, at| {
        let TokenTree::Group(inner) = &tokens[at] else { return None };
        // syn would take it for an expression.
        let is_a_let =
            matches!(inner.stream().into_iter().next(), Some(TokenTree::Ident(it)) if it == "let");
        if inner.delimiter() == Delimiter::None
            && is_a_let
            && tokens.get(at + 1).is_some_and(|it| is_mark(it, ";"))
        {
            return Some(make_visible(inner.stream()));
        }
        let is_torn = inner.delimiter() == Delimiter::None
            && match syn::parse2(inner.stream()) {
                Ok(expr) => is_torn(&expr, &tokens[..at], &tokens[at + 1..]),
                Err(_) => is_a_torn_type(inner.stream(), &tokens[..at]),
            };
        is_torn.then(|| parens(inner.span(), make_visible(inner.stream())))
    })
}

/// Writes the `dyn` that edition 2018 lets one leave out of `Box<Fn()>`, and that syn demands.
pub fn with_dyn(tokens: TokenStream) -> TokenStream {
    rewrite(tokens, &mut |tokens, at| {
        let TokenTree::Ident(name) = &tokens[at] else { return None };
        let is_type = follows_a_pointer(&tokens[..at])
            || tokens[..at].last().is_some_and(|it| is_mark(it, "<"));
        (is_type && ["Fn", "FnMut", "FnOnce"].iter().any(|it| name == it))
            .then(|| quote_spanned!(name.span()=> dyn #name))
    })
}

/// Whether an operator beside the expression would take a part of it.
fn is_torn(expr: &Expr, before: &[TokenTree], after: &[TokenTree]) -> bool {
    let own = match expr {
        Expr::Binary(it) => binary(it.op),
        Expr::Assign(_) => Precedence::Assign,
        Expr::Range(_) => Precedence::Range,
        Expr::Cast(_) => Precedence::Cast,
        Expr::Unary(_) | Expr::Reference(_) | Expr::RawAddr(_) => Precedence::Prefix,
        Expr::Closure(_) | Expr::Return(_) | Expr::Break(_) => Precedence::Jump,
        // It would become a method.
        Expr::Field(_) => {
            return matches!(after.first(), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis);
        }
        _ => return false,
    };
    if own <= Precedence::And && is_scrutinee(before) {
        return true;
    }
    let ends_anyway = matches!(own, Precedence::Prefix | Precedence::Jump);
    following(after).is_some_and(|it| it > own || it == own && own == Precedence::Compare)
        || !ends_anyway && preceding(before).is_some_and(|it| it >= own)
}

/// Whether it is a list of bounds behind a pointer.
fn is_a_torn_type(tokens: TokenStream, before: &[TokenTree]) -> bool {
    let bounds = match syn::parse2(tokens) {
        Ok(Type::TraitObject(it)) => it.bounds.len(),
        Ok(Type::ImplTrait(it)) => it.bounds.len(),
        _ => 0,
    };
    bounds > 1 && follows_a_pointer(before)
}

/// Whether these tokens end in `&`, `&'a`, `mut` or `const`.
fn follows_a_pointer(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Punct(tick), TokenTree::Ident(_)] if tick.as_char() == '\'' => true,
        [.., TokenTree::Punct(last)] => last.as_char() == '&',
        [.., TokenTree::Ident(last)] => last == "mut" || last == "const",
        _ => false,
    }
}

/// Whether these tokens end in the `let pattern =` of a condition.
fn is_scrutinee(before: &[TokenTree]) -> bool {
    let [head @ .., TokenTree::Punct(equals)] = before else { return false };
    let is_word = |token: &TokenTree, word| matches!(token, TokenTree::Ident(it) if it == word);
    let statement =
        head.rsplit(|it| matches!(it, TokenTree::Punct(it) if it.as_char() == ';')).next();
    let mut pairs = statement.into_iter().flat_map(|it| it.windows(2));
    equals.as_char() == '='
        && pairs.any(|it| {
            is_word(&it[1], "let")
                && (is_word(&it[0], "if") || is_word(&it[0], "while") || spelled(&it[..1]) == "&")
        })
}

fn following(tokens: &[TokenTree]) -> Option<Precedence> {
    match tokens.first()? {
        TokenTree::Group(it) => {
            matches!(it.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket)
                .then_some(Precedence::Postfix)
        }
        TokenTree::Ident(word) => (word == "as").then_some(Precedence::Cast),
        _ => {
            // The next operand may begin with an operator too, as in `*-1`.
            let length = tokens.iter().take_while(|it| is_joint(it)).count();
            let written = spelled(&tokens[..tokens.len().min(length + 1)]);
            let longest = (1..=written.len().min(3)).rev().find_map(|end| infix(&written[..end]));
            longest.or(written.starts_with(['.', '?']).then_some(Precedence::Postfix))
        }
    }
}

fn preceding(tokens: &[TokenTree]) -> Option<Precedence> {
    let (last, earlier) = tokens.split_last()?;
    if is_mark(last, "@") || matches!(last, TokenTree::Ident(word) if word == "mut") {
        return Some(Precedence::Prefix);
    }
    let start = earlier.len() - earlier.iter().rev().take_while(|it| is_joint(it)).count();
    let operator = spelled(&tokens[start..]);
    let follows_operand = match tokens[..start].last() {
        Some(TokenTree::Punct(it)) => it.as_char() == '?',
        Some(TokenTree::Ident(word)) => {
            !["return", "break", "in", "if", "while", "match"].iter().any(|it| word == it)
        }
        // A block may end a statement, and a prefix binds more tightly.
        Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Brace => {
            !operator.ends_with(PREFIXES)
        }
        other => other.is_some(),
    };
    match infix(&operator).filter(|_| follows_operand) {
        // It groups to the right.
        Some(Precedence::Assign) => None,
        None if operator.ends_with(PREFIXES) => Some(Precedence::Prefix),
        None if operator.starts_with("..") => Some(Precedence::Range),
        infix => infix,
    }
}

fn is_joint(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(it) if it.spacing() == Spacing::Joint)
}

fn spelled(tokens: &[TokenTree]) -> String {
    let characters = tokens.iter().map_while(|it| match it {
        TokenTree::Punct(it) => Some(it.as_char()),
        _ => None,
    });
    characters.collect()
}

fn infix(operator: &str) -> Option<Precedence> {
    match operator {
        ".." | "..=" => Some(Precedence::Range),
        _ => syn::parse_str(operator).ok().map(binary),
    }
}

fn binary(operator: BinOp) -> Precedence {
    use BinOp::*;
    match operator {
        Mul(_) | Div(_) | Rem(_) => Precedence::Product,
        Add(_) | Sub(_) => Precedence::Sum,
        Shl(_) | Shr(_) => Precedence::Shift,
        BitAnd(_) => Precedence::BitAnd,
        BitXor(_) => Precedence::BitXor,
        BitOr(_) => Precedence::BitOr,
        Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_) => Precedence::Compare,
        And(_) => Precedence::And,
        Or(_) => Precedence::Or,
        _ => Precedence::Assign,
    }
}
