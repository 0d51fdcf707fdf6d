//! Joins blocks into the arms of the poll loop. A block with one way in is written out there.

use std::collections::HashMap;

use proc_macro2::Ident;
use quote::{ToTokens, format_ident, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt, parse_quote};

use super::blocks::{BlockId, Blocks, goto_target, is_scope};
use super::{Arm, print};
use crate::mir::state_name;

pub fn of(blocks: &Blocks) -> Vec<Arm> {
    let arrivals = arrivals(blocks);
    let has_arm = |block: &BlockId| {
        let only_returns = matches!(&blocks.blocks[block.0].stmts[..],
            [Stmt::Expr(Expr::Return(it), _)] if print::is_short(it));
        block.0 < blocks.states || arrivals[block.0] > 1 && !only_returns
    };
    let (mut names, mut counters) = (HashMap::new(), HashMap::new());
    let arms: Vec<_> = blocks.order.iter().copied().filter(has_arm).collect();
    for &block in &arms {
        let stem = blocks.blocks[block.0].stem;
        let number = counters.entry(stem).and_modify(|it| *it += 1).or_insert(1usize);
        let is_state = block.0 < blocks.states;
        names.insert(
            block,
            if is_state { state_name(block.0) } else { format_ident!("{stem}{number}") },
        );
    }
    let arm = |block: BlockId| {
        let stmts = blocks.blocks[block.0].stmts.clone();
        let mut body = syn::Block { brace_token: Default::default(), stmts };
        Joiner { blocks, names: &names }.visit_block_mut(&mut body);
        end_without_continue(&mut body);
        let state = (block.0 < blocks.states).then_some(block.0);
        Arm { name: names[&block].to_string(), state, code: print::statements(body) }
    };
    arms.into_iter().map(arm).collect()
}

/// Where a jump ends up, past the blocks that only jump on.
fn destination(blocks: &Blocks, block: BlockId) -> BlockId {
    let onward = |block: &BlockId| match &blocks.blocks[block.0].stmts[..] {
        [only] if block.0 >= blocks.states => goto_target(only),
        _ => None,
    };
    // `loop { continue; .. }` jumps for ever.
    let path = std::iter::successors(Some(block), onward).take(blocks.blocks.len());
    path.last().filter(|last| onward(last).is_none()).unwrap_or(block)
}

/// How many jumps lead to each block, from code that some state can reach.
fn arrivals(blocks: &Blocks) -> Vec<usize> {
    struct Gotos(Vec<BlockId>);

    impl Visit<'_> for Gotos {
        fn visit_stmt(&mut self, stmt: &Stmt) {
            self.0.extend(goto_target(stmt));
            visit::visit_stmt(self, stmt);
        }
    }

    let mut arrivals = vec![0; blocks.blocks.len()];
    let mut pending: Vec<_> = (0..blocks.states).map(BlockId).collect();
    while let Some(block) = pending.pop() {
        let mut gotos = Gotos(Vec::new());
        blocks.blocks[block.0].stmts.iter().for_each(|stmt| gotos.visit_stmt(stmt));
        for next in gotos.0.into_iter().map(|next| destination(blocks, next)) {
            arrivals[next.0] += 1;
            if arrivals[next.0] == 1 && next.0 >= blocks.states {
                pending.push(next);
            }
        }
    }
    arrivals
}

struct Joiner<'a> {
    blocks: &'a Blocks,
    /// The blocks that have arms.
    names: &'a HashMap<BlockId, Ident>,
}

impl Joiner<'_> {
    /// Whether these statements do nothing that a variable could outlive.
    fn only_leaves(&self, stmts: &[Stmt]) -> bool {
        let [only] = stmts else { return stmts.is_empty() };
        match goto_target(only).map(|next| destination(self.blocks, next)) {
            Some(next) => {
                self.names.contains_key(&next)
                    || self.only_leaves(&self.blocks.blocks[next.0].stmts)
            }
            None => only.to_token_stream().to_string() == quote!(return Ready(());).to_string(),
        }
    }
}

impl VisitMut for Joiner<'_> {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let mut pending = std::mem::take(&mut block.stmts);
        pending.reverse();
        while let Some(mut stmt) = pending.pop() {
            let next = goto_target(&stmt).map(|next| destination(self.blocks, next));
            match (next, next.and_then(|next| self.names.get(&next)), &mut stmt) {
                (_, Some(name), _) => {
                    let state = &self.blocks.state;
                    block
                        .stmts
                        .extend([parse_quote!(#state = #name;), parse_quote!(continue 'poll;)]);
                }
                (Some(next), None, _) => {
                    pending.extend(self.blocks.blocks[next.0].stmts.iter().rev().cloned());
                }
                (None, _, Stmt::Expr(Expr::Block(it), _)) if is_scope(it) => {
                    if self.only_leaves(&pending) {
                        pending.extend(it.block.stmts.drain(..).rev());
                    } else {
                        it.label = None;
                        pending.push(stmt);
                    }
                }
                // A jump that has become a block needs no braces of its own.
                (None, _, Stmt::Expr(Expr::Block(it), _)) if is_ours(&it.block) => {
                    pending.extend(it.block.stmts.drain(..).rev());
                }
                (None, ..) => {
                    visit_mut::visit_stmt_mut(self, &mut stmt);
                    block.stmts.push(stmt);
                }
            }
        }
    }
}

fn is_ours(block: &syn::Block) -> bool {
    block.brace_token.span.open().source_text().is_none()
}

/// The end of an arm goes round the loop anyway.
fn end_without_continue(block: &mut syn::Block) {
    match block.stmts.last_mut() {
        Some(Stmt::Expr(Expr::Continue(_), _)) => drop(block.stmts.pop()),
        Some(Stmt::Expr(last, _)) => branches_without_continue(last),
        _ => {}
    }
}

fn branches_without_continue(expr: &mut Expr) {
    match expr {
        Expr::Block(it) => end_without_continue(&mut it.block),
        Expr::Match(it) => {
            it.arms.iter_mut().for_each(|arm| branches_without_continue(&mut arm.body))
        }
        Expr::If(it) => {
            end_without_continue(&mut it.then_branch);
            it.else_branch.iter_mut().for_each(|(_, branch)| branches_without_continue(branch));
        }
        _ => {}
    }
}
