//! Cuts the body into straight blocks of the user's own statements, which end in `goto!(block)`.
//!
//! An expression with an await leaves statements in the current block, and a *residual* that
//! finishes it in the await's state.

mod control;
mod scopes;
mod verbatim;

use proc_macro2::{Ident, Literal};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Lifetime, Pat, Result, Stmt, parse_quote};

use super::facts::Facts;
use super::names::Names;
use super::syntax::{self, MacroExit, Search, Sites};
use super::{State, Value, ValueKind, Written, macros, wording};
use crate::front::signature;
use crate::mir::Operand;
use crate::stages::Compiled;
pub use scopes::is_scope;
use scopes::{Bindings, Owned};

/// Decides where the body is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// At awaits, so that other code stays as it is written.
    Code,
    /// At every jump too, so that the exits of the blocks tell the whole flow.
    Edges,
}

/// What the source tells of the body's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Unit,
    Other,
    /// An `async` block has no signature.
    Inferred,
}

impl Output {
    pub fn of(function: &syn::Signature) -> Self {
        let output = signature::output(function, &quote::quote!(unsugar));
        if signature::is_unit(&output) { Self::Unit } else { Self::Other }
    }
}

/// The blocks of `Start` and of the numbered states come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

#[derive(Clone)]
pub struct Block {
    /// What to call it, if it is no state and needs an arm of its own.
    pub stem: &'static str,
    pub stmts: Vec<Stmt>,
    pub exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Goto(BlockId, Option<Choice>),
    Return,
    /// A `?`.
    Failure,
}

/// An outcome of one of [`Blocks::decisions`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub decision: usize,
    pub outcome: usize,
}

#[derive(Clone)]
pub struct Blocks {
    pub blocks: Vec<Block>,
    /// How many of the blocks are states.
    pub states: usize,
    /// The blocks in the order of the source.
    pub order: Vec<BlockId>,
    /// The outcomes of each branch, in words.
    pub decisions: Vec<Vec<String>>,
    /// The variable that holds the current state.
    pub state: Ident,
}

/// What becomes of a value.
#[derive(Clone)]
enum Dest {
    Discard,
    Return,
    Assign(Ident),
}

/// A loop or a labelled block that has been cut.
struct Target {
    label: Option<Lifetime>,
    head: Option<BlockId>,
    exit: BlockId,
    dest: Dest,
    /// How many of [`Cutter::owned`] are declared outside it.
    owned: usize,
}

struct Cutter<'a> {
    sites: &'a Sites,
    states: &'a [State],
    values: &'a [Value],
    purpose: Purpose,
    output: Output,
    out: Blocks,
    current: BlockId,
    targets: Vec<Target>,
    facts: Facts,
    names: Names,
    /// The name of the task's context.
    cx: Ident,
    /// In the order of their declarations.
    owned: Vec<Owned>,
}

impl Blocks {
    pub fn of(
        compiled: &Compiled<'_>,
        written: &Written<'_>,
        sites: &Sites,
        states: &[State],
        values: &[Value],
        purpose: Purpose,
    ) -> Result<Self> {
        let (output, facts) = (written.output, Facts::of(compiled));
        let (mut names, mut body) =
            (Names::of(compiled, &facts), macros::opened(written.body, sites));
        names.visit_block_mut(&mut body);
        let (state, cx, current) = (names.fresh("state"), names.fresh("cx"), BlockId(0));
        let (blocks, order, decisions) = (Vec::new(), vec![current], Vec::new());
        let out = Self { blocks, states: states.len(), order, decisions, state };
        let (targets, owned) = (Vec::new(), Vec::new());
        let mut cutter = Cutter {
            sites,
            states,
            values,
            purpose,
            output,
            out,
            current,
            targets,
            facts,
            names,
            cx,
            owned,
        };
        for _ in states {
            cutter.new_block("State");
        }
        let dest = if output == Output::Unit { Dest::Discard } else { Dest::Return };
        cutter.unscoped_block(&dest, body);
        // An `if` with no `else` and a `while` get here even if their value is returned.
        if output != Output::Other {
            cutter.hand(&Dest::Return, parse_quote!(()));
        }

        let mut is_entered = vec![false; cutter.out.blocks.len()];
        cutter.out.order.iter().for_each(|block| is_entered[block.0] = true);
        match (1..states.len()).find(|&state| !is_entered[state]) {
            Some(state) => {
                let message = "cannot show an await in this macro; move it to a `let` of its own";
                Err(Error::new(sites.span(state - 1), message))
            }
            None => Ok(cutter.out),
        }
    }
}

/// The target of a `goto!(block);`.
pub fn goto_target(stmt: &Stmt) -> Option<BlockId> {
    let (Stmt::Macro(syn::StmtMacro { mac, .. })
    | Stmt::Expr(Expr::Macro(syn::ExprMacro { mac, .. }), _)) = stmt
    else {
        return None;
    };
    mac.path.is_ident("__goto").then(|| mac.tokens.to_string().parse().ok().map(BlockId))?
}

fn goto_stmt(block: BlockId) -> Stmt {
    let block = Literal::usize_unsuffixed(block.0);
    parse_quote!(__goto!(#block);)
}

fn is_unit(value: &Expr) -> bool {
    matches!(value, Expr::Tuple(tuple) if tuple.elems.is_empty())
}

/// The statement that hands a value on, if that does anything.
fn handing(dest: &Dest, value: Expr) -> Option<Stmt> {
    Some(match dest {
        Dest::Discard if is_unit(&value) => return None,
        Dest::Discard if matches!(value, Expr::Match(_)) => Stmt::Expr(value, None),
        Dest::Discard => Stmt::Expr(value, Some(Default::default())),
        Dest::Return => parse_quote!(return Ready(#value);),
        Dest::Assign(name) => parse_quote!(#name = #value;),
    })
}

impl Cutter<'_> {
    fn new_block(&mut self, stem: &'static str) -> BlockId {
        self.out.blocks.push(Block { stem, stmts: Vec::new(), exits: Vec::new() });
        BlockId(self.out.blocks.len() - 1)
    }

    fn enter(&mut self, block: BlockId) {
        self.current = block;
        self.out.order.push(block);
    }

    fn emit(&mut self, stmts: impl IntoIterator<Item = Stmt>) {
        self.out.blocks[self.current.0].stmts.extend(stmts);
    }

    fn exit(&mut self, exit: Exit) {
        self.out.blocks[self.current.0].exits.push(exit);
    }

    /// Goes on in a block to which nothing leads.
    fn diverge(&mut self) {
        let block = self.new_block("Unreachable");
        self.enter(block);
    }

    fn goto(&mut self, block: BlockId) {
        self.emit([goto_stmt(block)]);
        self.exit(Exit::Goto(block, None));
        self.diverge();
    }

    /// Ends the block with a statement that goes to one of `blocks`.
    fn decide(
        &mut self,
        stmts: impl IntoIterator<Item = Stmt>,
        blocks: &[BlockId],
        words: Vec<String>,
    ) {
        self.emit(stmts);
        let decision = self.out.decisions.len();
        self.out.decisions.push(words);
        for (outcome, &block) in blocks.iter().enumerate() {
            self.exit(Exit::Goto(block, Some(Choice { decision, outcome })));
        }
    }

    fn cuts_at(&self, walk: impl FnOnce(&mut Search<'_>)) -> bool {
        let at_jumps = self.purpose == Purpose::Edges;
        Search::finds(&|it| self.sites.of(it).is_some() || at_jumps && syntax::may_jump(it), walk)
    }

    fn cuts(&self, expr: &Expr) -> bool {
        self.cuts_at(|search| search.visit_expr(expr))
    }

    fn hand(&mut self, dest: &Dest, value: Expr) {
        self.emit(handing(dest, value));
        if matches!(dest, Dest::Return) {
            self.exit(Exit::Return);
            self.diverge();
        }
    }

    fn unscoped_block(&mut self, dest: &Dest, block: syn::Block) {
        match self.statements(block) {
            Some(tail) => self.deliver(dest, tail),
            // The function's output is not `()`, so the block does not end.
            None if matches!(dest, Dest::Return) && self.output == Output::Other => self.diverge(),
            None if matches!(dest, Dest::Return) => self.hand(dest, parse_quote!(())),
            None => {}
        }
    }

    /// Emits the statements, and gives the tail.
    fn statements(&mut self, mut block: syn::Block) -> Option<Expr> {
        let tail = match block.stmts.last() {
            Some(Stmt::Expr(_, None)) => block.stmts.pop(),
            _ => None,
        };
        for stmt in block.stmts {
            match stmt {
                Stmt::Expr(expr, _) => self.deliver(&Dest::Discard, expr),
                Stmt::Local(local) => {
                    let bindings = Bindings::of(&local.pat);
                    self.local(local);
                    self.declare(bindings);
                }
                other => self.emit([other]),
            }
        }
        let Some(Stmt::Expr(tail, _)) = tail else { return None };
        Some(tail)
    }

    fn local(&mut self, mut local: syn::Local) {
        let Some(mut init) = local.init.take() else { return self.emit([Stmt::Local(local)]) };
        if let (Pat::Ident(name), None) = (&local.pat, &init.diverge) {
            if name.by_ref.is_none() && self.branches(&init.expr) {
                return self.deliver(&Dest::Assign(name.ident.clone()), *init.expr);
            }
        }
        let words = init.diverge.is_some().then(|| wording::matching(&init.expr, &local.pat));
        *init.expr = self.value(*init.expr);
        let Some((_, otherwise)) = &mut init.diverge else {
            return self.emit([Stmt::Local(syn::Local { init: Some(init), ..local })]);
        };
        if !self.cuts(otherwise) {
            **otherwise = self.verbatim((**otherwise).clone());
            return self.emit([Stmt::Local(syn::Local { init: Some(init), ..local })]);
        }
        let (matched, failed) = (self.new_block("Matched"), self.new_block("Else"));
        let goto = goto_stmt(failed);
        let otherwise = std::mem::replace(&mut **otherwise, parse_quote!({ #goto }));
        let stmts = [Stmt::Local(syn::Local { init: Some(init), ..local }), goto_stmt(matched)];
        self.decide(stmts, &[matched, failed], words.unwrap_or_default());
        self.enter(failed);
        self.deliver(&Dest::Discard, otherwise);
        self.enter(matched);
    }

    /// Hands the expression's value to `dest` in each block in which it can end.
    fn deliver(&mut self, dest: &Dest, expr: Expr) {
        match (syntax::macro_exit(&expr), expr) {
            (Some(exit @ (MacroExit::Panics | MacroExit::Returns)), call) => {
                let call = self.with_operands(call);
                self.hand(&Dest::Discard, call);
                if exit == MacroExit::Returns {
                    self.exit(Exit::Return);
                }
                self.diverge();
            }
            (_, expr) if syntax::is_jump(&expr) || self.branches(&expr) => self.control(dest, expr),
            (_, Expr::Block(it)) if it.label.is_none() && self.is_opened(&it.block) => {
                self.block(dest, it.block);
            }
            (_, Expr::Unsafe(it)) if self.is_opened(&it.block) => self.block(dest, it.block),
            (_, expr) => {
                let value = self.value(expr);
                self.hand(dest, value);
            }
        }
    }

    fn is_opened(&self, block: &syn::Block) -> bool {
        self.cuts_at(|search| search.visit_block(block))
    }

    /// Gives the residual.
    fn value(&mut self, expr: Expr) -> Expr {
        if !self.cuts(&expr) {
            return self.verbatim(expr);
        }
        match (syntax::macro_exit(&expr), expr) {
            (Some(MacroExit::ReturnsUnlessTrue), Expr::Call(call))
                if self.purpose == Purpose::Edges =>
            {
                let condition = call.args.first();
                self.value(parse_quote!(if #condition {} else { return }))
            }
            (exit, expr)
                if matches!(exit, Some(MacroExit::Panics | MacroExit::Returns))
                    || syntax::is_jump(&expr)
                    || self.branches(&expr)
                    || scopes::declares(&expr) =>
            {
                let result = self.names.numbered("result");
                self.deliver(&Dest::Assign(result.clone()), expr);
                parse_quote!(#result)
            }
            (
                _,
                Expr::Block(syn::ExprBlock { block, .. })
                | Expr::Unsafe(syn::ExprUnsafe { block, .. }),
            ) => self.statements(block).map_or(parse_quote!(()), |tail| self.value(tail)),
            (_, Expr::Await(wait)) => match self.sites.at(wait.await_token.span) {
                Some(site) => {
                    let may_fail = macros::hides_a_try(&wait.base);
                    let result = self.suspend(*wait.base, BlockId(site + 1));
                    if may_fail {
                        self.exit(Exit::Failure);
                    }
                    result
                }
                None => Expr::Await(wait),
            },
            (_, expr) => {
                let residual = self.with_operands(expr);
                if matches!(residual, Expr::Try(_)) {
                    self.exit(Exit::Failure);
                }
                residual
            }
        }
    }

    fn holds_its_future(&self, state: BlockId) -> bool {
        let mut held = self.states[state.0].fields.iter().filter(|field| !field.is_hole);
        held.any(|field| self.values[field.value].kind == ValueKind::Future)
    }

    fn suspend(&mut self, future: Expr, state: BlockId) -> Expr {
        let mut future = self.value(future);
        // `poll_fn` is made again on each poll, and has no field.
        if self.holds_its_future(state) {
            self.emit([parse_quote!(fut = #future;)]);
            future = parse_quote!(fut);
        }
        self.goto(state);
        self.enter(state);
        let cx = &self.cx;
        parse_quote!(ready!()(#future.poll(#cx)))
    }

    /// In `place += value` with one side cut, the types decide whether the other comes before it.
    fn in_either_order(&mut self, assignment: &mut syn::ExprBinary) {
        let syn::ExprBinary { left, right, .. } = assignment;
        let (cut, other) = if self.cuts(left) { (left, right) } else { (right, left) };
        if !syntax::is_idle(other) {
            let other = self.verbatim((**other).clone());
            self.emit([parse_quote!(maybe_first!()(#other);)]);
        }
        **cut = self.value(std::mem::replace(cut, Expr::PLACEHOLDER));
    }

    /// Evaluates the operands up to the last cut, and keeps those before it in variables.
    fn with_operands(&mut self, mut expr: Expr) -> Expr {
        if let Expr::Binary(it) = &mut expr {
            if syntax::is_compound(&it.op) && self.cuts(&it.left) != self.cuts(&it.right) {
                self.in_either_order(it);
                return self.verbatim(expr);
            }
        }
        let mut operands = syntax::operands(&mut expr);
        let Some(last) = operands.iter().rposition(|operand| self.cuts(operand)) else {
            return self.verbatim(expr);
        };
        for operand in &mut operands[..last] {
            let (stored, is_place) =
                (self.facts.operand(operand).cloned(), syntax::is_place(operand));
            **operand = self.value(std::mem::replace(*operand, Expr::PLACEHOLDER));
            let (name, value): (_, Expr) = match stored {
                Some((name, Operand::Place(_))) if is_place => {
                    (name, parse_quote!(reserve!()(#operand)))
                }
                Some((name, _)) => (name, operand.clone()),
                None if syntax::is_idle(operand) => continue,
                None => (self.names.numbered("kept"), operand.clone()),
            };
            self.emit([parse_quote!(let #name = #value;)]);
            **operand = parse_quote!(#name);
        }
        *operands[last] = self.value(std::mem::replace(operands[last], Expr::PLACEHOLDER));
        self.verbatim(expr)
    }
}
