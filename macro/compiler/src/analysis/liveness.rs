//! Finds the uses that could move out of their variable.
//!
//! The witness passed the borrow checker, so a place that is used again later is not moved now.
//! Only last uses are in doubt, and only for those is rustc asked. A mistake costs one question too
//! many, or a move out of a raw pointer, which does not compile. But a macro may also assign what is
//! taken to be gone; the lowering has rustc rule that out. And where one use has several fields, rustc
//! confirms nothing of each, so there a later read is no proof.

use std::collections::HashMap;

use super::needs::{Live, Needs};
use crate::hir::{
    Access, Block, Body, Expr, Form, Kind, LoopKind, MacroHint, Operand, Pattern, Place,
    Projection, Refutability, Root, Stmt, StmtKind, TargetId, Update, UseId, VarId, member_name,
};

pub struct Liveness {
    /// What is needed of each use's variable after the use.
    after_uses: Vec<Needs>,
    /// Whether each use's place is dead after it.
    is_last: Vec<bool>,
    /// For each variable that a pattern takes from another, what is needed of that one afterwards.
    after_bindings: Vec<Needs>,
}

impl Liveness {
    pub fn of(body: &Body) -> Self {
        let facts = Self {
            after_uses: vec![Needs::default(); body.uses.len()],
            is_last: vec![false; body.uses.len()],
            after_bindings: vec![Needs::default(); body.variables.len()],
        };
        let mut pass = Pass { body, facts, jumps: HashMap::new(), changed: true };
        while std::mem::take(&mut pass.changed) {
            let mut live = Live::default();
            pass.block(&body.block, &mut live);
            for destructure in body.parameters.iter().rev().flat_map(|it| &it.destructure) {
                pass.stmt(destructure, &mut live);
            }
        }
        pass.facts
    }

    /// Whether the use's place is dead after it.
    pub fn is_last(&self, id: UseId) -> bool {
        self.is_last[id.0]
    }

    /// Whether all of the use's variable is dead after it.
    pub fn is_final(&self, id: UseId) -> bool {
        self.after(id).is_empty()
    }

    pub fn after(&self, id: UseId) -> &Needs {
        &self.after_uses[id.0]
    }

    /// What is needed of the scrutinee once a pattern has bound this variable.
    pub fn after_binding(&self, binding: VarId) -> &Needs {
        &self.after_bindings[binding.0]
    }
}

#[derive(Default)]
struct Jumps {
    after_break: Live,
    after_continue: Live,
}

/// Walks the body backwards. `live` holds what is needed after a node on entry, and before it on
/// return.
struct Pass<'a> {
    body: &'a Body,
    facts: Liveness,
    jumps: HashMap<TargetId, Jumps>,
    changed: bool,
}

impl Pass<'_> {
    fn block(&mut self, block: &Block, live: &mut Live) {
        let last = block.tail.as_deref().or(match block.stmts.last().map(|stmt| &stmt.kind) {
            Some(StmtKind::Semi(expr)) => Some(expr),
            _ => None,
        });
        match last.map(|expr| &expr.kind) {
            // A macro that ends a block may well `return`.
            Some(Kind::Macro(call)) if call.hint != MacroHint::Logs => live.doubt(),
            _ => {}
        }
        if let Some(tail) = &block.tail {
            self.expr(tail, live);
        }
        for stmt in block.stmts.iter().rev() {
            self.stmt(stmt, live);
        }
    }

    fn stmt(&mut self, stmt: &Stmt, live: &mut Live) {
        match &stmt.kind {
            StmtKind::Bind { variable, init, .. } => {
                live.declare(*variable);
                init.iter().for_each(|init| self.expr(init, live));
            }
            StmtKind::Destructure(it) => {
                let Some(init) = &it.init else { return self.declare(&it.pattern, live) };
                self.pattern(&it.pattern, init, live);
                if let Some(otherwise) = &it.otherwise {
                    let mut diverging = Live::default();
                    self.expr(otherwise, &mut diverging);
                    live.merge(&diverging);
                }
                self.place_operands(init, live);
            }
            StmtKind::Semi(expr) | StmtKind::Unit(expr) => self.expr(expr, live),
            StmtKind::Item(_) | StmtKind::LocalMacro(..) => {}
        }
    }

    fn expr(&mut self, expr: &Expr, live: &mut Live) {
        match &expr.kind {
            Kind::Constant(_) => {}
            Kind::Read(place) | Kind::Borrow { place, .. } => self.place(place, live),
            Kind::Pin(_, value) | Kind::Await(value, _) => self.expr(value, live),
            Kind::Compose(compose) => {
                let lazy = match compose.form {
                    Form::Diverging(_) => {
                        *live = Live::default();
                        compose.operands.len()
                    }
                    Form::Exit => {
                        live.doubt();
                        compose.operands.len()
                    }
                    Form::FailsWith { first, .. } => first,
                    _ => compose.operands.len(),
                };
                let mut failing = Live::default();
                self.operands(&compose.operands[lazy..], &mut failing);
                live.merge(&failing);
                self.operands(&compose.operands[..lazy], live);
            }
            Kind::Call(call) => {
                call.arguments.iter().rev().for_each(|argument| self.expr(argument, live));
                self.place(&call.receiver, live);
            }
            Kind::Update(update) => {
                self.base(update, live);
                update.values.iter().rev().for_each(|value| self.expr(value, live));
            }
            Kind::Assign(assign) => {
                self.place(&assign.place, live);
                self.expr(&assign.value, live);
                if assign.compound {
                    self.need_first(&assign.place, live);
                }
            }
            Kind::Lazy { left, right, .. } => {
                let skipped = live.clone();
                self.expr(right, live);
                live.merge(&skipped);
                self.expr(left, live);
            }
            Kind::Let(pattern, scrutinee) => {
                self.pattern(pattern, scrutinee, live);
                self.place_operands(scrutinee, live);
            }
            Kind::Closure(closure) => {
                closure.captures.iter().for_each(|&id| self.judge(id, live));
                closure.captures.iter().for_each(|&id| self.need(id, live));
            }
            Kind::Macro(call) => {
                call.mentions.iter().for_each(|&id| self.judge(id, live));
                call.mentions.iter().chain(&call.reaches).for_each(|&id| self.need(id, live));
            }
            _ => self.control_flow(expr, live),
        }
    }

    fn control_flow(&mut self, expr: &Expr, live: &mut Live) {
        match &expr.kind {
            Kind::If(branch) => {
                let mut otherwise = live.clone();
                branch.otherwise.iter().for_each(|it| self.expr(it, &mut otherwise));
                self.expr(&branch.then, live);
                self.condition(&branch.condition, live, &otherwise);
            }
            Kind::Match(choice) => {
                let mut later_arms = Live::default();
                for arm in choice.arms.iter().rev() {
                    let mut this_arm = live.clone();
                    self.expr(&arm.body, &mut this_arm);
                    // The bindings move only once the guard has passed.
                    self.pattern(&arm.pattern, &choice.scrutinee, &mut this_arm);
                    if let Some(guard) = &arm.guard {
                        self.guard(guard, &arm.pattern, &mut this_arm, &later_arms);
                    }
                    later_arms.merge(&this_arm);
                }
                *live = later_arms;
                self.place_operands(&choice.scrutinee, live);
            }
            Kind::Loop(it) => {
                let jumps = self.jumps.entry(it.target).or_default();
                let after = std::mem::replace(live, jumps.after_continue.clone());
                jumps.after_break.clone_from(&after);
                self.expr(&it.body, live);
                if let LoopKind::While(test) | LoopKind::For { next: test, .. } = &it.kind {
                    self.condition(test, live, &after);
                }
                let head = &mut self.jumps.entry(it.target).or_default().after_continue;
                let known = head.clone();
                head.merge(live);
                self.changed |= *head != known;
                if let LoopKind::For { iterable, iterator, .. } = &it.kind {
                    live.declare(*iterator);
                    self.expr(iterable, live);
                }
            }
            Kind::Block(block) => {
                if let Some((_, target)) = &block.label {
                    self.jumps.entry(*target).or_default().after_break.clone_from(live);
                }
                self.block(&block.block, live);
            }
            Kind::Break(jump, value) => {
                live.clone_from(&self.jumps[&jump.target].after_break);
                value.iter().for_each(|value| self.expr(value, live));
            }
            Kind::Continue(jump) => live.clone_from(&self.jumps[&jump.target].after_continue),
            Kind::Return(value) => {
                *live = Live::default();
                value.iter().for_each(|value| self.expr(value, live));
            }
            _ => unreachable!("`expr` handles the rest"),
        }
    }

    fn guard(&mut self, guard: &Expr, pattern: &Pattern, live: &mut Live, on_failure: &Live) {
        self.condition(guard, live, on_failure);
        self.declare(pattern, live);
    }

    fn condition(&mut self, condition: &Expr, live: &mut Live, on_failure: &Live) {
        for link in condition.links().into_iter().rev() {
            if let Kind::Let(pattern, scrutinee) = &link.kind {
                self.pattern(pattern, scrutinee, live);
                live.merge(on_failure);
                self.place_operands(scrutinee, live);
            } else {
                live.merge(on_failure);
                self.expr(link, live);
            }
        }
    }

    fn operands(&mut self, operands: &[Operand], live: &mut Live) {
        for operand in operands.iter().rev() {
            match operand {
                Operand::Value(value) => self.expr(value, live),
                Operand::Inspected(place) => self.place(place, live),
            }
        }
    }

    fn declare(&self, pattern: &Pattern, live: &mut Live) {
        pattern.bindings.iter().for_each(|binding| live.declare(binding.variable));
    }

    fn pattern(&mut self, pattern: &Pattern, scrutinee: &Place, live: &mut Live) {
        self.declare(pattern, live);
        let Some(id) = scrutinee.variable() else { return };
        let use_ = self.body.use_(id);
        let needs = live.of(use_.variable);
        for binding in &pattern.bindings {
            self.facts.after_bindings[binding.variable.0].clone_from(needs);
        }
        if use_.indexed || pattern.refutability == Refutability::Refutable && pattern.tests() {
            return needs.read(use_.location.clone());
        }
        for binding in &pattern.bindings {
            needs.read(use_.location.join(&binding.path));
        }
    }

    fn place(&mut self, place: &Place, live: &mut Live) {
        if let Some(id) = place.variable() {
            let use_ = self.body.use_(id);
            if use_.access == Access::Assign && !use_.indexed {
                live.of(use_.variable).assign(&use_.location);
            } else {
                self.judge(id, live);
                self.need(id, live);
            }
        }
        self.place_operands(place, live);
    }

    /// A struct literal reads only those fields of its base that it does not give itself.
    fn base(&mut self, update: &Update, live: &mut Live) {
        let Some(id) = update.base.variable().filter(|_| !update.base.is_indexed()) else {
            return self.place(&update.base, live);
        };
        self.judge(id, live);
        let use_ = self.body.use_(id);
        let given = update.members.iter().map(|it| use_.location.field(&member_name(it)));
        live.of(use_.variable).read_except(use_.location.clone(), given);
    }

    /// The expressions that a place evaluates on its way.
    fn place_operands(&mut self, place: &Place, live: &mut Live) {
        for projection in place.projections.iter().rev() {
            if let Projection::Index(_, index) = projection {
                self.expr(index, live);
            }
        }
        if let Root::Value(value) = &place.root {
            self.expr(value, live);
        }
        if place.is_indexed() {
            self.need_first(place, live);
        }
    }

    /// An overloaded operator reaches its place before an operand can assign that.
    fn need_first(&self, place: &Place, live: &mut Live) {
        place.variable().into_iter().for_each(|id| self.need(id, live));
    }

    fn judge(&mut self, id: UseId, live: &mut Live) {
        let use_ = self.body.use_(id);
        let needs = live.of(use_.variable);
        self.facts.is_last[id.0] = !needs.includes(&use_.location);
        self.facts.after_uses[id.0].clone_from(needs);
    }

    fn need(&self, id: UseId, live: &mut Live) {
        let use_ = self.body.use_(id);
        live.of(use_.variable).read(use_.location.clone());
    }
}
