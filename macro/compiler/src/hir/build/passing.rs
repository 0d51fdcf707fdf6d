//! Reads a macro's arguments as expressions, to guess what it does with each variable. The guess only
//! chooses a strategy.

use proc_macro2::Ident;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Lit, Macro, Stmt, Token, UnOp};

use crate::front::spelling::is_a_test;
use crate::hir::Passing;

pub fn arguments(call: &Macro) -> Vec<Expr> {
    let list = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    list.into_iter().flatten().collect()
}

pub fn name(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) => path.path.get_ident(),
        Expr::Group(inner) => name(&inner.expr),
        _ => None,
    }
}

pub fn is_a_format(argument: &Expr) -> bool {
    matches!(argument, Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if text.value().contains('{'))
}

/// The names that are whole arguments, unless the macro looks as if it formats them, and those behind a `*`.
pub fn whole(call: &Macro, arguments: &[Expr]) -> Vec<(Ident, Passing)> {
    let entries = if arguments.is_empty() { entries(call) } else { Vec::new() };
    let all = arguments.iter().chain(&entries);
    let names = all.clone().filter_map(name).filter(|_| !all.clone().any(is_a_format));
    let pointers = arguments.iter().filter_map(pointer).map(|it| (it.clone(), Passing::Pointee));
    names.map(|it| (it.clone(), Passing::Whole)).chain(pointers).collect()
}

/// The name in `*name`, also on the left of an assignment or an operator.
fn pointer(argument: &Expr) -> Option<&Ident> {
    match argument {
        Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => name(&it.expr),
        Expr::Assign(syn::ExprAssign { left: expr, .. })
        | Expr::Binary(syn::ExprBinary { left: expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. }) => pointer(expr),
        _ => None,
    }
}

/// The keys and values of a call such as `map! { key => value }`.
fn entries(call: &Macro) -> Vec<Expr> {
    let entry = |input: ParseStream<'_>| {
        let (key, _, value) = (input.parse()?, input.parse::<Token![=>]>()?, input.parse()?);
        Ok([key, value])
    };
    let list =
        |input: ParseStream<'_>| Punctuated::<_, Token![,]>::parse_terminated_with(input, entry);
    call.parse_body_with(list).into_iter().flatten().flatten().collect()
}

pub fn is_a_condition(argument: &Expr) -> bool {
    use BinOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
    match argument {
        Expr::Binary(it) => {
            matches!(it.op, And(_) | Or(_) | Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
        }
        Expr::Unary(it) => matches!(it.op, UnOp::Not(_)),
        Expr::MethodCall(call) => is_a_test(&call.method),
        Expr::Group(inner) => is_a_condition(&inner.expr),
        _ => false,
    }
}

fn evaluated(stmt: &Stmt) -> Option<&Expr> {
    match stmt {
        Stmt::Local(local) => local.init.as_ref().map(|it| &*it.expr),
        Stmt::Expr(expr, _) => Some(expr),
        Stmt::Item(_) | Stmt::Macro(_) => None,
    }
}

/// As `operands`, for a whole argument. A macro like `json!` takes a list apart, and borrows the elements.
pub fn operands_of_argument(argument: &Expr) -> Vec<(Ident, Passing)> {
    match argument {
        Expr::Array(list) => list.elems.iter().flat_map(operands_of_argument).collect(),
        _ => operands(argument),
    }
}

/// The names that are passed on whenever the expression is evaluated.
fn operands(expr: &Expr) -> Vec<(Ident, Passing)> {
    let (receiver, values): (Option<&Expr>, Vec<&Expr>) = match expr {
        Expr::Call(call) => (None, call.args.iter().collect()),
        Expr::MethodCall(call) => (Some(&call.receiver), call.args.iter().collect()),
        Expr::Tuple(tuple) => (None, tuple.elems.iter().collect()),
        Expr::Array(array) => (None, array.elems.iter().collect()),
        Expr::Struct(record) => {
            let fields = record.fields.iter().filter(|it| it.colon_token.is_some());
            (None, fields.map(|it| &it.expr).collect())
        }
        Expr::Await(wait) => (None, vec![&wait.base]),
        Expr::Try(question) => (None, vec![&question.expr]),
        Expr::Block(it) => {
            return it.block.stmts.iter().filter_map(evaluated).flat_map(operands).collect();
        }
        Expr::Match(syn::ExprMatch { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. }) => return operands(expr),
        _ => return Vec::new(),
    };
    let values = values.into_iter().map(|it| (it, Passing::Value));
    let all = receiver.map(|it| (it, Passing::Receiver)).into_iter().chain(values);
    all.flat_map(|(it, passing)| {
        name(it).map_or_else(|| operands(it), |it| vec![(it.clone(), passing)])
    })
    .collect()
}
