//! Finds the `async move` blocks of a function that are to become machines.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprAsync, Pat, Signature, Stmt};

use super::options::Options;
use super::tokens::{idents, rewrite, text};

/// The variable in which `#[instrument]` keeps the body. Any block could be chosen, so this is a hint.
const INSTRUMENTED: &str = "__tracing_instrument_future";

const MARK: &str = "__unsugar_block";

/// A block that has become a machine.
pub struct Replaced<'a> {
    pub block: &'a ExprAsync,
    /// What the graph has in its place, for [`fill`] to find.
    pub code: TokenStream,
    pub versions: Versions,
    /// The variables of which it may take only some fields.
    pub parted: Vec<Ident>,
    /// The body that only wraps this block, and the table of states that it shows for its own.
    pub stands_for: Option<(&'a Block, TokenStream)>,
}

/// The expressions that make a block's future.
#[derive(Clone)]
pub struct Versions {
    pub machine: TokenStream,
    /// It has the machine's layout and no poll loop, which is all that a probe needs.
    pub stand_in: TokenStream,
}

/// Chooses one of the [`Versions`].
pub type Version = fn(&Versions) -> &TokenStream;
pub const MACHINE: Version = |it| &it.machine;
pub const STAND_IN: Version = |it| &it.stand_in;

impl<'a> Replaced<'a> {
    pub fn new(block: &'a ExprAsync, number: usize, versions: Versions) -> Self {
        let mark = format_ident!("{MARK}{number}");
        Self { block, code: quote!((#mark)), versions, parted: Vec::new(), stands_for: None }
    }
}

pub fn replacement<'r, 'a>(all: &'r [Replaced<'a>], block: &ExprAsync) -> Option<&'r Replaced<'a>> {
    all.iter().find(|it| std::ptr::eq(it.block, block))
}

/// Puts the blocks into the code of a graph.
pub fn fill(code: TokenStream, all: &[Replaced<'_>], version: Version) -> TokenStream {
    if all.is_empty() {
        return code;
    }
    rewrite(code, &mut |tokens, at| match &tokens[at] {
        TokenTree::Ident(mark) if mark.to_string().starts_with(MARK) => {
            let marked = all.iter().find(|it| idents(it.code.clone()).any(|it| it == *mark));
            marked.map(|it| version(&it.versions).clone())
        }
        _ => None,
    })
}

pub fn are_all_chosen(signature: &Signature, body: &Block, options: &Options) -> bool {
    options.blocks
        || options.needs_a_block && signature.asyncness.is_none() && returned(body).is_none()
}

/// Outer blocks come before those in them.
pub fn chosen<'a>(signature: &Signature, body: &'a Block, options: &Options) -> Vec<&'a ExprAsync> {
    let returned = returned(body).filter(|_| signature.asyncness.is_none());
    let mut blocks = match returned {
        _ if are_all_chosen(signature, body, options) => all_in(body),
        _ if signature.asyncness.is_some() => instrumented(body),
        Some(it) => [vec![it], instrumented(&it.block)].concat(),
        None => Vec::new(),
    };
    // One that is returned can hardly borrow.
    let is_needed =
        |it| options.needs_a_block && returned.is_some_and(|other| std::ptr::eq(it, other));
    blocks.retain(|&it| it.capture.is_some() || is_needed(it));
    blocks
}

/// The tail of the body, or the value of the `return` that it ends in.
pub fn result(body: &Block) -> Option<&Expr> {
    match body.stmts.last()? {
        Stmt::Expr(Expr::Return(exit), _) => exit.expr.as_deref(),
        Stmt::Expr(tail, None) => Some(tail),
        _ => None,
    }
}

/// The block that a plain function ends in: bare, in `Box::pin`, or before methods such as `.boxed()`.
pub fn returned(body: &Block) -> Option<&ExprAsync> {
    let mut result = result(body)?;
    loop {
        result = match result {
            Expr::Async(block) => return Some(block),
            Expr::MethodCall(call) => &call.receiver,
            Expr::Cast(cast) => &cast.expr,
            Expr::Call(call) => match &*call.func {
                Expr::Path(callee) if callee.path.segments.last()?.ident == "pin" => {
                    call.args.first()?
                }
                _ => return None,
            },
            _ => return None,
        };
    }
}

/// The body that `#[instrument]` has put around this block, in a function with the body `whole`.
pub fn wrapper_of<'a>(block: &ExprAsync, whole: &'a Block) -> Option<&'a Block> {
    let outermost = returned(whole).map_or(whole, |it| &it.block);
    let blocks = instrumented(outermost);
    let wrappers = std::iter::once(outermost).chain(blocks.iter().map(|it| &it.block));
    let (wrapper, _) = wrappers.zip(&blocks).find(|(_, inner)| std::ptr::eq(**inner, block))?;
    (!std::ptr::eq(wrapper, outermost) || only_awaits_the_body(wrapper)).then_some(wrapper)
}

/// Whether it ends in `if .. { ..; instrument(body, span).await } else { body.await }`, and has no other use of
/// the body. A macro could hide from the borrow checker where that goes.
fn only_awaits_the_body(wrapper: &Block) -> bool {
    let is_body = |it: &Expr| matches!(it, Expr::Path(it) if it.path.is_ident(INSTRUMENTED));
    let awaits_it = |branch: &Block| match branch.stmts.last() {
        Some(Stmt::Expr(Expr::Await(wait), None)) => match &*wait.base {
            Expr::Call(call) => {
                call.args.first().is_some_and(is_body)
                    && call.args.iter().chain([&*call.func]).all(|it| matches!(it, Expr::Path(_)))
            }
            other => is_body(other),
        },
        _ => false,
    };
    let Some(Stmt::Expr(Expr::If(last), None)) = wrapper.stmts.last() else { return false };
    let Some((_, otherwise)) = &last.else_branch else { return false };
    awaits_it(&last.then_branch)
        && matches!(&**otherwise, Expr::Block(it) if awaits_it(&it.block))
        && idents(wrapper.to_token_stream()).filter(|it| text(it) == INSTRUMENTED).count() == 3
}

/// Whether the block begins as `#[instrument]` makes it: `if false { let x: Output = ..; return x; }`.
pub fn states_its_output(block: &ExprAsync) -> bool {
    let Some(Stmt::Expr(Expr::If(first), _)) = block.block.stmts.first() else { return false };
    let [Stmt::Local(local), Stmt::Expr(Expr::Return(exit), _)] = &first.then_branch.stmts[..]
    else {
        return false;
    };
    let (Pat::Type(typed), Some(Expr::Path(returned))) = (&local.pat, exit.expr.as_deref()) else {
        return false;
    };
    matches!(&*typed.pat, Pat::Ident(it) if returned.path.is_ident(&it.ident))
}

/// With `err` or `ret`, the body is in a second block, which the first awaits at once.
fn instrumented(body: &Block) -> Vec<&ExprAsync> {
    let holds_body =
        |it: &&syn::Local| matches!(&it.pat, Pat::Ident(it) if it.ident == INSTRUMENTED);
    let outer = body.stmts.iter().find_map(|stmt| match stmt {
        Stmt::Local(local) => Some(local).filter(holds_body)?.init.as_ref(),
        _ => None,
    });
    let Some(Expr::Async(outer)) = outer.map(|it| &*it.expr) else { return Vec::new() };
    let first = match outer.block.stmts.first() {
        Some(Stmt::Expr(Expr::Match(it), _)) => Some(&*it.expr),
        Some(Stmt::Local(it)) => it.init.as_ref().map(|it| &*it.expr),
        _ => None,
    };
    match first {
        Some(Expr::Await(syn::ExprAwait { base, .. })) => match &**base {
            Expr::Async(inner) => vec![outer, inner],
            _ => vec![outer],
        },
        _ => vec![outer],
    }
}

fn all_in(body: &Block) -> Vec<&ExprAsync> {
    struct Search<'a>(Vec<&'a ExprAsync>);

    impl<'a> Visit<'a> for Search<'a> {
        fn visit_expr_async(&mut self, block: &'a ExprAsync) {
            self.0.push(block);
            visit::visit_expr_async(self, block);
        }

        fn visit_item(&mut self, _: &syn::Item) {}
    }

    let mut search = Search(Vec::new());
    search.visit_block(body);
    search.0
}

/// A copy of the body in which `code` has chosen what stands for each block.
pub fn replace<'r>(body: &Block, code: impl Fn(&ExprAsync) -> Option<&'r TokenStream>) -> Block {
    struct Replace<'r, I: Iterator<Item = Option<&'r TokenStream>>>(I);

    impl<'r, I: Iterator<Item = Option<&'r TokenStream>>> VisitMut for Replace<'r, I> {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            let code = matches!(expr, Expr::Async(_)).then(|| self.0.next()).flatten().flatten();
            visit_mut::visit_expr_mut(self, expr);
            if let Some(code) = code {
                *expr = Expr::Verbatim(quote!((#code)));
            }
        }

        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    }

    let mut copy = body.clone();
    Replace(all_in(body).into_iter().map(code)).visit_block_mut(&mut copy);
    copy
}

/// Whether `inner` is `outer`, or is in it.
pub fn encloses(outer: &ExprAsync, inner: &ExprAsync) -> bool {
    std::ptr::eq(outer, inner) || all_in(&outer.block).into_iter().any(|it| std::ptr::eq(it, inner))
}
