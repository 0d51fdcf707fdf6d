//! Finds the ways out of each arm, and the branches that they pass.

use std::collections::HashMap;

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat};

use super::code::words::{BANG, as_word, is_deferred, our_name};
use super::code::{Arm, Code, target};
use super::edges::{Known, add_way};
use super::source::{self, is_ours};
use super::wording;
use crate::front::spelling::macros::name_of;
use crate::front::tokens::idents;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// To the arm at this position.
    Goto(usize),
    Return,
    /// A `?`.
    Failure,
}

pub struct Exits {
    pub of_arms: Vec<Vec<(Exit, Known)>>,
    /// The outcomes of each branch, in words.
    pub decisions: Vec<Vec<String>>,
}

impl Exits {
    pub fn of(code: &Code, arms: &[Arm]) -> Self {
        let (ways, hidden, values) = Default::default();
        let out = Self { of_arms: vec![Vec::new(); arms.len()], decisions: Vec::new() };
        let mut walker =
            Walker { code, arms, out, arm: 0, ways, hidden, values, fails_later: false };
        for (at, arm) in arms.iter().enumerate() {
            (walker.arm, walker.ways) = (at, vec![Known::default()]);
            walker.visit_expr(&arm.body);
        }
        // Any macro may hide a `break`. It is likely to if nothing else leaves the loop.
        let Walker { mut out, mut hidden, .. } = walker;
        hidden.retain(|(_, exit)| out.of_arms.iter().flatten().all(|it| it.0 != *exit));
        for (arm, exit) in hidden {
            out.of_arms[arm].push((exit, Known::of(out.decisions.len(), 0)));
            out.decisions.push(vec!["a macro breaks".into(), String::new()]);
        }
        out
    }
}

struct Walker<'a> {
    code: &'a Code,
    arms: &'a [Arm],
    out: Exits,
    arm: usize,
    /// Whether the future that has just been made has a `?` in it.
    fails_later: bool,
    /// Those from the start of the arm to this point.
    ways: Vec<Known>,
    /// Where a macro's `break` would lead from an arm.
    hidden: Vec<(usize, Exit)>,
    /// Those of our variables, such as iterators.
    values: HashMap<String, Expr>,
}

impl Walker<'_> {
    fn value_of(&self, variable: &Expr) -> Option<&Expr> {
        self.values.get(&our_name(variable)?)
    }

    fn exit(&mut self, exit: Exit) {
        let ways = self.ways.iter().map(|way| (exit, way.clone()));
        self.out.of_arms[self.arm].extend(ways);
    }

    fn leave(&mut self, exit: Exit) {
        self.exit(exit);
        self.ways.clear();
    }

    /// Walks the code of each outcome, and joins the ways that come out of them.
    fn branch(&mut self, outcomes: Vec<String>, mut walk: impl FnMut(&mut Self, usize)) {
        let (decision, count) = (self.out.decisions.len(), outcomes.len());
        let (before, mut after) = (std::mem::take(&mut self.ways), Vec::new());
        self.out.decisions.push(outcomes);
        for outcome in 0..count {
            let choice = if count > 1 { Known::of(decision, outcome) } else { Known::default() };
            self.ways = before.iter().map(|way| way.then(&choice)).collect();
            walk(self, outcome);
            for way in std::mem::take(&mut self.ways) {
                add_way(&mut after, way, &self.out.decisions);
            }
        }
        self.ways = after;
    }

    /// For code that control gets past, one way or another.
    fn aside(&mut self, walk: impl FnOnce(&mut Self)) {
        let before = self.ways.clone();
        walk(self);
        self.ways = before;
    }

    fn repeat(&mut self, outcomes: Vec<String>, body: &syn::Block) {
        self.aside(|this| {
            this.branch(outcomes, |this, it| {
                if it == 0 {
                    this.visit_block(body);
                }
            })
        });
    }

    fn choice(&mut self, choice: &syn::ExprMatch) {
        self.visit_expr(&choice.expr);
        let is_possible = |arm: &&syn::Arm| {
            !matches!(arm.pat, Pat::Wild(_))
                || !arm
                    .body
                    .to_token_stream()
                    .to_string()
                    .starts_with(&format!("{{ unreachable{BANG}"))
        };
        let (arms, subject): (Vec<_>, _) =
            (choice.arms.iter().filter(is_possible).collect(), self.code.plainly(&choice.expr));
        let stored =
            self.value_of(&subject).filter(|it| our_name(it).is_some_and(|it| it == "result"));
        let subject = stored.cloned().unwrap_or(subject);
        let iterable = match &subject {
            Expr::MethodCall(it) if is_ours(it.method.span()) => self.value_of(&it.receiver),
            _ => None,
        };
        let outcomes = match iterable {
            Some(Expr::MethodCall(start)) => wording::iterating(&start.receiver),
            _ => arms.iter().map(|arm| wording::arm(&subject, arm)).collect(),
        };
        self.branch(outcomes, |this, outcome| this.visit_arm(arms[outcome]));
    }

    /// A macro is known by its name here, for an edge decides nothing.
    fn call(&mut self, name: &str, arguments: &[Expr]) {
        arguments.iter().for_each(|it| self.visit_expr(it));
        match (name, arguments.first()) {
            ("panic" | "unreachable" | "todo" | "unimplemented", _) => self.ways.clear(),
            ("bail", _) => self.leave(Exit::Return),
            ("ensure", Some(test)) => {
                self.branch(wording::testing(&self.code.plainly(test)), |this, outcome| {
                    if outcome == 1 {
                        this.leave(Exit::Return);
                    }
                });
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Walker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let (code, arm) = (self.code, self.arm);
        if let Some(label) = target(expr) {
            let next = self.arms.iter().position(|it| it.label == *label);
            let Some(next) = next else { return self.ways.clear() };
            if std::mem::take(&mut self.fails_later) {
                self.out.of_arms[next].push((Exit::Failure, Known::default()));
            }
            return self.leave(Exit::Goto(next));
        }
        match expr {
            _ if is_deferred(expr) || as_word(expr, "on_continue").is_some() => {}
            _ if as_word(expr, "on_break").is_some() => {
                let known = self.out.of_arms[arm].len();
                self.aside(|this| visit::visit_expr(this, expr));
                self.hidden.extend(self.out.of_arms[arm].drain(known..).map(|it| (arm, it.0)));
            }
            // A macro that awaits runs when its state is polled.
            Expr::Call(it)
                if as_word(expr, "hold").is_some()
                    && idents(it.to_token_stream()).any(|it| it == "await") =>
            {
                let known = self.out.of_arms[arm].len();
                self.aside(|this| visit::visit_expr(this, expr));
                self.fails_later =
                    self.out.of_arms[arm].drain(known..).any(|it| it.0 == Exit::Failure);
            }
            Expr::If(it) => {
                self.visit_expr(&it.cond);
                let test =
                    self.value_of(&it.cond).filter(|_| code.is_test(&it.cond)).unwrap_or(&it.cond);
                self.branch(wording::testing(&code.plainly(test)), |this, outcome| match outcome {
                    0 => this.visit_block(&it.then_branch),
                    _ => it.else_branch.iter().for_each(|it| this.visit_expr(&it.1)),
                });
            }
            Expr::Match(it) => self.choice(it),
            Expr::While(it) => {
                self.visit_expr(&it.cond);
                self.repeat(wording::testing(&code.plainly(&it.cond)), &it.body);
            }
            Expr::ForLoop(it) => {
                self.visit_expr(&it.expr);
                self.repeat(wording::iterating(&code.plainly(&it.expr)), &it.body);
            }
            Expr::Loop(_) | Expr::Block(syn::ExprBlock { label: Some(_), .. }) => {
                self.aside(|this| visit::visit_expr(this, expr));
            }
            Expr::Binary(it) if matches!(it.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.visit_expr(&it.left);
                self.aside(|this| this.visit_expr(&it.right));
            }
            Expr::Macro(it) => {
                self.call(&name_of(&it.mac).to_string(), &source::arguments(&it.mac))
            }
            Expr::Call(it) if matches!(*it.func, Expr::Path(_)) => {
                let callee = it.func.to_token_stream().into_iter().last().map(|it| it.to_string());
                let name = callee.as_ref().and_then(|it| it.strip_suffix(BANG));
                self.call(name.unwrap_or_default(), &Vec::from_iter(it.args.clone()));
            }
            _ => visit::visit_expr(self, expr),
        }
        match expr {
            Expr::Return(_) => self.leave(Exit::Return),
            Expr::Try(_) => self.exit(Exit::Failure),
            Expr::Break(_) | Expr::Continue(_) => self.ways.clear(),
            _ => {}
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let Some(init) = &local.init else { return };
        self.visit_expr(&init.expr);
        let value = self.code.plainly(&init.expr);
        match (&local.pat, &value, &init.diverge) {
            (pattern, _, Some((_, otherwise))) => {
                self.branch(wording::matching(&value, pattern), |this, outcome| {
                    if outcome == 1 {
                        this.visit_expr(otherwise);
                        this.ways.clear();
                    }
                });
            }
            (Pat::Ident(name), ..) if is_ours(name.ident.span()) => {
                self.values.insert(name.ident.to_string(), value);
            }
            _ => {}
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
