//! Cuts branches, loops and jumps.

use quote::quote;
use syn::{Arm, BinOp, Expr, ExprMatch, Label, Pat, Stmt, parse_quote};

use super::scopes::{Bindings, drops};
use super::{BlockId, Cutter, Dest, Target, goto_stmt};
use crate::outline::{syntax, wording};

impl Cutter<'_> {
    /// Whether the expression's own control flow spans several blocks.
    pub(super) fn branches(&self, expr: &Expr) -> bool {
        match expr {
            Expr::If(it) => {
                let otherwise = it.else_branch.as_ref().is_some_and(|(_, it)| self.cuts(it));
                otherwise || self.is_opened(&it.then_branch) || self.branches(&it.cond)
            }
            Expr::Match(it) => {
                it.arms.iter().any(|arm| self.cuts(&arm.body) || self.cuts_in_guard(arm))
            }
            Expr::ForLoop(it) => self.is_opened(&it.body),
            Expr::Loop(_) | Expr::While(_) => self.cuts(expr),
            Expr::Block(it) => it.label.is_some() && self.is_opened(&it.block),
            Expr::Binary(it) => {
                syntax::is_lazy(&it.op) && (self.cuts(&it.right) || self.branches(&it.left))
            }
            _ => false,
        }
    }

    fn cuts_in_guard(&self, arm: &Arm) -> bool {
        matches!(&arm.pat, Pat::Guard(it) if self.cuts(&it.guard))
    }

    /// For a jump, or an expression that branches.
    pub(super) fn control(&mut self, dest: &Dest, expr: Expr) {
        match expr {
            Expr::Return(it) => match it.expr {
                Some(value) => self.deliver(&Dest::Return, *value),
                None => self.hand(&Dest::Return, parse_quote!(())),
            },
            Expr::Break(it) => {
                let Some(target) = self.target(it.label.as_ref()) else { return };
                let (exit, dest, kept) = (target.exit, target.dest.clone(), target.owned);
                self.deliver(&dest, it.expr.map_or(parse_quote!(()), |value| *value));
                self.emit(drops(&self.owned[kept..]));
                self.goto(exit);
            }
            Expr::Continue(it) => {
                if let Some(&Target { head: Some(head), owned, .. }) =
                    self.target(it.label.as_ref())
                {
                    self.emit(drops(&self.owned[owned..]));
                    self.goto(head);
                }
            }
            Expr::If(it) => {
                let [then, otherwise, join] =
                    ["Then", "Else", "AfterIf"].map(|it| self.new_block(it));
                let kept = self.owned.len();
                self.test((*it.cond).clone(), then, otherwise);
                self.enter(then);
                self.declare(Bindings::of_condition(&it.cond));
                self.block(dest, it.then_branch);
                self.end_scope(kept);
                self.goto(join);
                self.enter(otherwise);
                if let Some((_, branch)) = it.else_branch {
                    self.branch(dest, *branch);
                }
                self.goto(join);
                self.enter(join);
            }
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
                let branch = match op {
                    BinOp::And(_) => parse_quote!(if #left { #right } else { false }),
                    _ => parse_quote!(if #left { true } else { #right }),
                };
                self.control(dest, branch);
            }
            Expr::Match(it) => self.choice(dest, it),
            Expr::Block(it) => {
                let (label, exit) = (it.label.map(|it| it.name), self.new_block("AfterBlock"));
                let owned = self.owned.len();
                self.targets.push(Target { label, head: None, exit, dest: dest.clone(), owned });
                self.block(dest, it.block);
                self.targets.pop();
                self.goto(exit);
                self.enter(exit);
            }
            Expr::Loop(it) => self.repeat(dest, it.label, it.body, |this, body, _| this.goto(body)),
            Expr::While(it) => {
                self.repeat(&Dest::Discard, it.label, it.body, |this, body, exit| {
                    this.test((*it.cond).clone(), body, exit);
                    this.declare(Bindings::of_condition(&it.cond));
                })
            }
            Expr::ForLoop(it) => self.for_loop(it),
            _ => unreachable!("nothing else branches"),
        }
    }

    pub(super) fn target(&self, label: Option<&syn::Lifetime>) -> Option<&Target> {
        self.targets.iter().rfind(|target| match label {
            Some(label) => target.label.as_ref() == Some(label),
            None => target.head.is_some(),
        })
    }

    /// The body of an arm or of an `else`, whose braces the block takes over.
    fn branch(&mut self, dest: &Dest, body: Expr) {
        match body {
            Expr::Block(it) if it.label.is_none() => self.block(dest, it.block),
            other => self.deliver(dest, other),
        }
    }

    fn test(&mut self, condition: Expr, then: BlockId, otherwise: BlockId) {
        let is_cut = self.branches(&condition);
        match condition {
            Expr::Binary(it) if is_cut => {
                let right = self.new_block("Test");
                match it.op {
                    BinOp::And(_) => self.test(*it.left, right, otherwise),
                    _ => self.test(*it.left, then, right),
                }
                self.enter(right);
                self.test(*it.right, then, otherwise);
            }
            condition => {
                let (words, condition) = (wording::testing(&condition), self.value(condition));
                let [first, second] = [then, otherwise].map(goto_stmt);
                let branch = parse_quote!(if #condition { #first } else { #second });
                self.decide([branch], &[then, otherwise], words);
            }
        }
    }

    fn choice(&mut self, dest: &Dest, choice: ExprMatch) {
        let mut subject = self.value((*choice.expr).clone());
        if choice.arms.iter().any(|arm| self.cuts_in_guard(arm)) && !syntax::is_idle(&subject) {
            let name = self.names.numbered("kept");
            self.emit([parse_quote!(let #name = #subject;)]);
            subject = parse_quote!(#name);
        }
        let join = self.new_block("AfterMatch");
        let blocks: Vec<_> = choice.arms.iter().map(|_| self.new_block("Arm")).collect();
        self.try_arms(&choice, &subject, &blocks);
        for (position, arm) in choice.arms.iter().enumerate() {
            self.enter(blocks[position]);
            if let (Pat::Guard(it), true) = (&arm.pat, self.cuts_in_guard(arm)) {
                let (body, later) = (self.new_block("Arm"), self.new_block("LaterArms"));
                self.test((*it.guard).clone(), body, later);
                self.enter(later);
                self.try_alternatives(&subject, &it.pat, blocks[position]);
                self.try_arms(&choice, &subject, &blocks[position + 1..]);
                self.enter(body);
            }
            let kept = self.owned.len();
            self.declare(Bindings::of(&arm.pat));
            self.branch(dest, (*arm.body).clone());
            self.end_scope(kept);
            self.goto(join);
        }
        self.enter(join);
    }

    /// A guard that fails is run again for each other alternative of its pattern that matches.
    fn try_alternatives(&mut self, subject: &Expr, pattern: &Pat, guard: BlockId) {
        if !syntax::has_alternatives(pattern) {
            return;
        }
        let exhausted = self.new_block("LaterArms");
        let [again, onward] = [guard, exhausted].map(goto_stmt);
        let test = quote!(next_alternative!()(#subject, __syntax!(#pattern)));
        let words = ["another alternative matches", "no other alternative matches"];
        let branch = parse_quote!(if #test { #again } else { #onward });
        self.decide([branch], &[guard, exhausted], words.map(String::from).into());
        self.enter(exhausted);
    }

    /// Matches against the last arms, one for each of `blocks`.
    fn try_arms(&mut self, choice: &ExprMatch, subject: &Expr, blocks: &[BlockId]) {
        let (mut words, mut arms) = (Vec::new(), Vec::new());
        for (arm, &block) in choice.arms[choice.arms.len() - blocks.len()..].iter().zip(blocks) {
            let pat = match &arm.pat {
                Pat::Guard(it) if self.cuts_in_guard(arm) => (*it.pat).clone(),
                pattern => pattern.clone(),
            };
            let goto = goto_stmt(block);
            let arm = Arm { attrs: arm.attrs.clone(), pat, ..parse_quote!(_ => { #goto }) };
            words.push(wording::arm(&choice.expr, &arm));
            arms.push(arm);
        }
        self.decide([parse_quote!(match #subject { #(#arms)* })], blocks, words);
    }

    /// `test` ends the head's block. It is given those of the body and of what follows the loop.
    fn repeat(
        &mut self,
        dest: &Dest,
        label: Option<Label>,
        body: syn::Block,
        test: impl FnOnce(&mut Self, BlockId, BlockId),
    ) {
        let [head, turn, exit] = ["Loop", "Loop", "AfterLoop"].map(|it| self.new_block(it));
        self.goto(head);
        self.enter(head);
        let (label, owned) = (label.map(|it| it.name), self.owned.len());
        self.targets.push(Target { label, head: Some(head), exit, dest: dest.clone(), owned });
        test(self, turn, exit);
        self.enter(turn);
        self.block(&Dest::Discard, body);
        self.end_scope(owned);
        self.goto(head);
        self.targets.pop();
        self.enter(exit);
    }

    fn for_loop(&mut self, it: syn::ExprForLoop) {
        let words = wording::iterating(&it.expr);
        let mut start: syn::ExprMethodCall = parse_quote!(iterable.into_iter());
        *start.receiver = self.value(*it.expr);
        let (pattern, kept) = (it.pat, self.owned.len());
        let iterator = self.declare_iterator(it.for_token.span);
        self.emit([parse_quote!(let mut #iterator = #start;)]);
        self.repeat(&Dest::Discard, it.label, it.body, |this, turn, exit| {
            let [more, done] = [turn, exit].map(goto_stmt);
            let arms = quote!(Some(#pattern) => { #more } None => { #done });
            let next: Stmt = parse_quote!(match #iterator.next() { #arms });
            this.decide([next], &[turn, exit], words);
            this.declare(Bindings::of(&pattern));
        });
        self.end_scope(kept);
    }
}
