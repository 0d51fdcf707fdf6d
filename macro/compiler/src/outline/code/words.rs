//! Builds and searches shown code.
//!
//! A *word*, such as `drop!(x)`, is kept as a call, so that visitors see its arguments. So is a macro
//! of the user's whose arguments have been lowered.

use proc_macro2::Ident;
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt, parse_quote};

use crate::outline::source::is_ours;

/// A letter that stands for the `!`.
pub const BANG: char = 'ǃ';

pub fn head(name: &str) -> Ident {
    format_ident!("{name}{BANG}")
}

pub fn word(name: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    let name = head(name);
    Expr::Call(syn::ExprCall { args: arguments.into_iter().collect(), ..parse_quote!(#name()) })
}

/// The arguments, if it is this word.
pub fn as_word<'e>(expr: &'e Expr, name: &str) -> Option<Vec<&'e Expr>> {
    let Expr::Call(call) = expr else { return None };
    let is_named = our_name(&call.func)?.strip_suffix(BANG) == Some(name);
    is_named.then(|| call.args.iter().collect())
}

pub fn ident_of(expr: &Expr) -> Option<&Ident> {
    if let Expr::Path(it) = expr { it.path.get_ident() } else { None }
}

/// The name, if it is a generated one.
pub fn our_name(expr: &Expr) -> Option<String> {
    ident_of(expr).filter(|it| is_ours(it.span())).map(Ident::to_string)
}

pub fn path(name: &Ident) -> Expr {
    parse_quote!(#name)
}

pub fn statement(expr: Expr) -> Stmt {
    Stmt::Expr(expr, Some(Default::default()))
}

pub fn block(stmts: Vec<Stmt>) -> Expr {
    let block = Block { brace_token: Default::default(), stmts };
    Expr::Block(syn::ExprBlock { block, ..parse_quote!({}) })
}

pub fn binding(pat: syn::Pat, value: Expr) -> Stmt {
    let Stmt::Local(mut local) = parse_quote!(let _ = ();) else { unreachable!("it is a `let`") };
    local.init.iter_mut().for_each(|init| *init.expr = value.clone());
    Stmt::Local(syn::Local { pat, ..local })
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

/// Those of a block, or else the expression as the last of some.
pub fn statements(expr: Expr) -> Vec<Stmt> {
    match expr {
        Expr::Block(it) if it.label.is_none() => it.block.stmts,
        other => vec![Stmt::Expr(other, None)],
    }
}

/// Gives the braces back to what the grammar wants as a block.
pub fn enclose(expr: &mut Expr) {
    if !matches!(expr, Expr::Block(_)) {
        *expr = block(statements(take(expr)));
    }
}

pub fn restore_else(branch: &mut syn::ExprIf) {
    let otherwise = branch.else_branch.iter_mut().filter(|it| !matches!(*it.1, Expr::If(_)));
    otherwise.for_each(|it| enclose(&mut it.1));
}

pub fn tail(block: &Block) -> Option<&Expr> {
    if let Some(Stmt::Expr(last, None)) = block.stmts.last() { Some(last) } else { None }
}

/// The name that a statement binds, if that is a generated one, and its value.
pub fn our_binding(stmt: &Stmt) -> Option<(String, Option<&Expr>)> {
    let Stmt::Local(local) = stmt else { return None };
    let pattern = if let syn::Pat::Type(it) = &local.pat { &it.pat } else { &local.pat };
    let syn::Pat::Ident(name) = pattern else { return None };
    let value = local.init.as_ref().map(|it| &*it.expr);
    is_ours(name.ident.span()).then(|| (name.ident.to_string(), value))
}

/// The value of `{ let scoped = ..; scoped }`, which ends its temporaries.
pub fn unscoped(expr: &Expr) -> Option<&Expr> {
    let Expr::Block(it) = expr else { return None };
    our_binding(it.block.stmts.first()?).filter(|it| it.0 == "scoped")?.1
}

/// Calls its function on each expression, after its parts.
pub struct Each<F>(pub F);

impl<F: FnMut(&mut Expr)> VisitMut for Each<F> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        self.0(expr);
    }
}

pub fn each_mut(expr: &mut Expr, change: impl FnMut(&mut Expr)) {
    Each(change).visit_expr_mut(expr);
}

/// Whether the expression or a part of it is `wanted`.
pub fn contains(expr: &Expr, wanted: impl Fn(&mut Expr) -> bool) -> bool {
    let mut found = false;
    each_mut(&mut expr.clone(), |it| found |= wanted(it));
    found
}

/// Calls `change` on the block that is a part of this very expression.
pub fn each_block(expr: &mut Expr, change: impl FnOnce(&mut Block)) {
    match expr {
        Expr::Block(syn::ExprBlock { block, .. })
        | Expr::Unsafe(syn::ExprUnsafe { block, .. })
        | Expr::If(syn::ExprIf { then_branch: block, .. })
        | Expr::Loop(syn::ExprLoop { body: block, .. })
        | Expr::While(syn::ExprWhile { body: block, .. })
        | Expr::ForLoop(syn::ExprForLoop { body: block, .. }) => change(block),
        _ => {}
    }
}

/// Whether the expression is code that runs at another time.
pub fn is_deferred(expr: &Expr) -> bool {
    matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_))
}

/// The operands that are used where they are. One that is a value becomes a temporary.
pub fn places(expr: &mut Expr) -> Vec<&mut Expr> {
    use syn::BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    match expr {
        Expr::MethodCall(syn::ExprMethodCall { receiver: place, .. })
        | Expr::Reference(syn::ExprReference { expr: place, .. })
        | Expr::Field(syn::ExprField { base: place, .. })
        | Expr::Index(syn::ExprIndex { expr: place, .. })
        | Expr::Unary(syn::ExprUnary { expr: place, op: syn::UnOp::Deref(_), .. })
        | Expr::Match(syn::ExprMatch { expr: place, .. })
        | Expr::Let(syn::ExprLet { expr: place, .. })
        | Expr::Struct(syn::ExprStruct { rest: Some(place), .. }) => vec![place],
        Expr::Binary(it) if matches!(it.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_)) => {
            vec![&mut it.left, &mut it.right]
        }
        Expr::Call(it) => {
            let Expr::Path(callee) = &*it.func else { return vec![&mut it.func] };
            // A macro of the user's may format its arguments.
            let name = callee.path.segments.last().map(|it| &it.ident);
            let formats =
                name.is_some_and(|it| !is_ours(it.span()) && it.to_string().ends_with(BANG));
            it.args.iter_mut().filter(|_| formats).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether it may leave a temporary to its statement.
pub fn has_temporaries(expr: &Expr) -> bool {
    let is_value = |place: &&mut Expr| {
        let goes_on = matches!(place, Expr::Field(_) | Expr::Index(_) | Expr::Unary(_));
        !(goes_on
            || matches!(place, Expr::Path(_) | Expr::Lit(_))
            || as_word(place, "store").is_some())
    };
    match expr {
        Expr::Block(it) => tail(&it.block).is_some_and(has_temporaries),
        _ => contains(expr, |it| matches!(it, Expr::Macro(_)) || places(it).iter().any(is_value)),
    }
}
