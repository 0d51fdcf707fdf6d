//! Joins the graph's arms into those that are shown. One with a single way in is written out there.

use std::collections::HashMap;

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Expr, Stmt, parse_quote};

use super::words::{self, as_word, each_mut, ident_of};
use super::{Code, Presence, print};
use crate::outline::{Arm, PollLoop};

/// Past this length, a jump to a `return` is easier to read than another copy of it.
const MAX_REPEATED: usize = 40;
const NAMES_IN_A_LINE: usize = 8;

/// Where a `goto!` or a `jump!` leads.
pub fn target(expr: &Expr) -> Option<&Ident> {
    ident_of(as_word(expr, "goto").or_else(|| as_word(expr, "jump"))?[0])
}

impl Code {
    pub fn poll_loop(&self, presence: &dyn Fn(&str) -> Presence) -> PollLoop {
        let mut arms = self.tidy_arms(presence);
        let used = self.used_in(&arms);
        let forwards = arms.iter().filter(|it| it.state.is_none()).filter_map(|arm| {
            let [Stmt::Expr(only, _)] = &words::statements(arm.body.clone())[..] else {
                return None;
            };
            Some((arm.label.clone(), target(only)?.clone()))
        });
        let forwards: HashMap<_, _> = forwards.collect();
        for arm in &mut arms {
            each_mut(&mut arm.body, |expr| {
                // `loop { continue; .. }` jumps for ever.
                let way = std::iter::successors(target(expr), |it| forwards.get(*it));
                let last = way.take(forwards.len() + 1).last().map(words::path);
                match (expr, last) {
                    (Expr::Call(jump), Some(last)) => jump.args[0] = last,
                    (Expr::Block(it), _) => join_branches(&mut it.block.stmts),
                    (Expr::If(it), _) => join_branches(&mut it.then_branch.stmts),
                    _ => {}
                }
            });
        }
        let states = arms.iter().filter(|it| it.state.is_some()).map(|it| it.label.clone());
        let joiner = Joiner {
            code: self,
            states: states.collect(),
            bodies: arms.iter().map(|it| (it.label.clone(), it.body.clone())).collect(),
            jumps: reached(&arms).iter().flat_map(|it| targets(&it.body)).collect(),
        };
        let live: Vec<_> = reached(&arms).iter().map(|it| it.label.clone()).collect();
        for arm in arms.iter_mut().filter(|it| live.contains(&it.label)) {
            words::each_block(&mut arm.body, |it| joiner.inline(&mut it.stmts));
        }
        let shown: Vec<_> = reached(&arms).iter().map(|it| &it.label).collect();
        let arms = arms.iter().filter(|it| shown.contains(&&it.label)).map(|arm| Arm {
            name: arm.label.to_string(),
            state: arm.state,
            code: self.with_assignments(arm.body.clone()),
        });
        let stored = self.names.stored.iter().filter(|it| used.contains(&it.0.to_string()));
        let stored: Vec<_> = stored.map(|it| it.0.to_string()).collect();
        let lines: Vec<_> = stored.chunks(NAMES_IN_A_LINE).map(|it| it.join(", ")).collect();
        let stored =
            (!stored.is_empty()).then(|| format!("stored!({});\n", lines.join(",\n        ")));
        PollLoop {
            prelude: stored.unwrap_or_default() + &print::statements(self.items.clone()),
            variable: self.names.state.to_string(),
            arms: arms.collect(),
        }
    }

    /// Prints an arm, with an assignment for each jump.
    fn with_assignments(&self, mut body: Expr) -> String {
        let state = &self.names.state;
        each_mut(&mut body, |expr| {
            if let Expr::Call(call) = expr {
                // Where a macro's jump leads, the arm is left anyway.
                let is_hidden =
                    ["on_break", "on_continue"].map(|it| format!("{it}{}", words::BANG));
                if words::our_name(&call.func).is_some_and(|it| is_hidden.contains(&it)) {
                    branches_without_continue(&mut call.args[0]);
                    if let [Stmt::Expr(only, _)] = &words::statements(call.args[0].clone())[..] {
                        call.args[0] = only.clone();
                    }
                }
            }
            words::each_block(expr, |block| {
                for stmt in std::mem::take(&mut block.stmts) {
                    let Some(label) =
                        (if let Stmt::Expr(it, _) = &stmt { target(it) } else { None })
                    else {
                        block.stmts.push(stmt);
                        continue;
                    };
                    block
                        .stmts
                        .extend([parse_quote!(#state = #label;), parse_quote!(continue 'poll;)]);
                }
            });
        });
        branches_without_continue(&mut body);
        print::statements(words::statements(body))
    }
}

/// Where the code leads, once for each jump.
fn targets(code: &Expr) -> Vec<Ident> {
    let mut found = Vec::new();
    each_mut(&mut code.clone(), |it| found.extend(target(it).cloned()));
    found
}

/// The states, and the arms that they lead to.
pub fn reached(arms: &[super::Arm]) -> Vec<&super::Arm> {
    let mut pending: Vec<_> = arms.iter().filter(|it| it.state.is_some()).collect();
    let mut others: HashMap<_, _> =
        arms.iter().filter(|it| it.state.is_none()).map(|it| (&it.label, it)).collect();
    let mut reached = Vec::new();
    while let Some(arm) = pending.pop() {
        pending.extend(targets(&arm.body).iter().filter_map(|it| others.remove(it)));
        reached.push(arm);
    }
    reached
}

/// If both branches of a closing `if` go on in one arm, the `goto!` follows the `if`.
fn join_branches(stmts: &mut Vec<Stmt>) {
    let Some(Stmt::Expr(Expr::If(branch), _)) = stmts.last_mut() else { return };
    let Some((_, otherwise)) = &mut branch.else_branch else { return };
    let Expr::Block(syn::ExprBlock { block: otherwise, .. }) = &mut **otherwise else { return };
    let goto = |block: &syn::Block| match block.stmts.last()? {
        Stmt::Expr(last, _) => ident_of(as_word(last, "goto")?[0]).cloned(),
        _ => None,
    };
    if goto(otherwise).is_none_or(|it| Some(it) != goto(&branch.then_branch)) {
        return;
    }
    let last = branch.then_branch.stmts.pop().and(otherwise.stmts.pop());
    if branch.then_branch.stmts.is_empty() {
        std::mem::swap(&mut branch.then_branch, otherwise);
        let expr = branch.cond.clone();
        *branch.cond = Expr::Unary(syn::ExprUnary { expr, ..parse_quote!(!_) });
    }
    if otherwise.stmts.is_empty() {
        branch.else_branch = None;
    }
    stmts.extend(last);
}

struct Joiner<'a> {
    code: &'a Code,
    states: Vec<Ident>,
    bodies: HashMap<Ident, Expr>,
    /// The target of each jump that some state can reach.
    jumps: Vec<Ident>,
}

impl Joiner<'_> {
    /// A `goto!` drops the variables that are not stored, so it stays if there may be any.
    fn inline(&self, stmts: &mut Vec<Stmt>) {
        let names = &self.code.names;
        while !stmts.iter().any(|it| names.declares(it)) {
            let Some(Stmt::Expr(last, _)) = stmts.last_mut() else { return };
            let Some(next) = self.written_out(last) else { return self.inline_branches(last) };
            stmts.pop();
            stmts.extend(next);
        }
    }

    fn inline_branches(&self, expr: &mut Expr) {
        match expr {
            Expr::Block(it) => self.inline(&mut it.block.stmts),
            Expr::Match(it) => {
                let plain = it.arms.iter_mut().filter(|arm| !self.code.names.binds(&arm.pat));
                plain.for_each(|arm| self.inline_branches(&mut arm.body));
            }
            Expr::If(it) => {
                self.inline(&mut it.then_branch.stmts);
                it.else_branch.iter_mut().for_each(|(_, branch)| self.inline_branches(branch));
            }
            _ => {}
        }
    }

    fn written_out(&self, goto: &Expr) -> Option<Vec<Stmt>> {
        let label = ident_of(as_word(goto, "goto")?[0]).filter(|it| !self.states.contains(it))?;
        let stmts = words::statements(self.bodies[label].clone());
        let is_short = matches!(&stmts[..], [Stmt::Expr(Expr::Return(it), _)]
            if it.to_token_stream().to_string().len() <= MAX_REPEATED);
        (is_short || self.jumps.iter().filter(|it| *it == label).count() == 1).then_some(stmts)
    }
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
