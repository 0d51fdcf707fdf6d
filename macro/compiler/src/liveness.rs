//! Finds the uses that could move out of their variable.
//!
//! The witness passed the borrow checker, so a place that is used again later is not moved now.
//! Only last uses are in doubt, and only for those is rustc asked. A mistake in either direction is
//! harmless: one question too many, or a move out of a raw pointer, which does not compile.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::tree::{
    Access, Block, Body, Expr, FieldPath, Form, Kind, LoopKind, MacroRole, Operand, Pattern, Place,
    Projection, Refutability, Root, Stmt, StmtKind, TargetId, UseId, VarId,
};

#[derive(Default)]
pub struct Liveness {
    /// Uses after which their place is dead.
    last: HashSet<UseId>,
    /// Uses after which all of their variable is dead.
    final_uses: HashSet<UseId>,
    /// Bindings after which their part of the scrutinee is dead.
    last_bindings: HashSet<VarId>,
}

impl Liveness {
    pub fn of(body: &Body) -> Self {
        let mut pass = Pass { body, facts: Self::default(), jumps: HashMap::new(), changed: true };
        while pass.changed {
            (pass.changed, pass.facts) = (false, Self::default());
            let mut live = Live::new();
            pass.block(&body.block, &mut live);
            for destructure in body.parameters.iter().rev().flat_map(|it| &it.destructure) {
                pass.stmt(destructure, &mut live);
            }
        }
        pass.facts
    }

    pub fn is_last(&self, id: UseId) -> bool {
        self.last.contains(&id)
    }

    pub fn is_final(&self, id: UseId) -> bool {
        self.final_uses.contains(&id)
    }

    pub fn is_last_binding(&self, binding: VarId) -> bool {
        self.last_bindings.contains(&binding)
    }
}

pub fn overlap(a: &[String], b: &[String]) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// The value at the path.
    Value,
    /// Only the struct around it, because the path is assigned.
    Container,
}

type Live = BTreeSet<(VarId, FieldPath, Need)>;

fn needs(live: &Live, variable: VarId) -> impl Iterator<Item = (&FieldPath, Need)> {
    let entries = live.range((variable, vec![], Need::Value)..);
    entries.take_while(move |entry| entry.0 == variable).map(|entry| (&entry.1, entry.2))
}

/// Whether `part`, reached from the place at `base`, is needed later.
fn is_needed(live: &Live, variable: VarId, base: &[String], part: &[String]) -> bool {
    needs(live, variable)
        .any(|(path, need)| overlap(path, part) && (need == Need::Value || path.len() > base.len()))
}

fn kill(live: &mut Live, variable: VarId, prefix: &[String]) {
    let covered = needs(live, variable).filter(|(path, _)| path.starts_with(prefix));
    for (path, need) in covered.map(|(path, need)| (path.clone(), need)).collect::<Vec<_>>() {
        live.remove(&(variable, path, need));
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
        // A macro that ends a block may well `return`.
        if matches!(last.map(|expr| &expr.kind), Some(Kind::Macro(call))
            if call.role != MacroRole::Logging || call.name == "panic" || call.name == "unreachable")
        {
            live.clear();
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
                kill(live, *variable, &[]);
                init.iter().for_each(|init| self.expr(init, live));
            }
            StmtKind::Destructure(it) => {
                let Some(init) = &it.init else { return self.declare(&it.pattern, live) };
                self.pattern(&it.pattern, init, live);
                if let Some(otherwise) = &it.otherwise {
                    let mut diverging = Live::new();
                    self.expr(otherwise, &mut diverging);
                    live.append(&mut diverging);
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
                    Form::Diverging => {
                        live.clear();
                        compose.operands.len()
                    }
                    Form::FailsWith(first) => first,
                    _ => compose.operands.len(),
                };
                let mut failing = Live::new();
                self.operands(&compose.operands[lazy..], &mut failing);
                live.append(&mut failing);
                self.operands(&compose.operands[..lazy], live);
            }
            Kind::Call(call) => {
                call.arguments.iter().rev().for_each(|argument| self.expr(argument, live));
                self.place(&call.receiver, live);
            }
            Kind::Update(update) => {
                if let Some(id) = update.base.variable() {
                    // It leaves the fields that the literal names.
                    let (use_, mut rest) = (self.body.use_(id), live.clone());
                    for member in &update.members {
                        let field = [use_.path.clone(), vec![crate::tree::member_name(member)]];
                        kill(&mut rest, use_.variable, &field.concat());
                    }
                    self.judge(id, &rest);
                    self.need(id, live);
                }
                self.place_operands(&update.base, live);
                update.values.iter().rev().for_each(|value| self.expr(value, live));
            }
            Kind::Assign(assign) => {
                self.place(&assign.place, live);
                self.expr(&assign.value, live);
            }
            Kind::Lazy { left, right, .. } => {
                let mut skipped = live.clone();
                self.expr(right, live);
                live.append(&mut skipped);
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
                call.mentions.iter().for_each(|&id| self.need(id, live));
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
                let mut later_arms = Live::new();
                for arm in choice.arms.iter().rev() {
                    let mut this_arm = live.clone();
                    self.expr(&arm.body, &mut this_arm);
                    // The bindings move only once the guard has passed.
                    self.pattern(&arm.pattern, &choice.scrutinee, &mut this_arm);
                    if let Some(guard) = &arm.guard {
                        self.guard(guard, &arm.pattern, &mut this_arm, &later_arms);
                    }
                    later_arms.append(&mut this_arm);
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
                self.changed |= !live.is_subset(head);
                head.extend(live.iter().cloned());
                if let LoopKind::For { iterable, iterator, .. } = &it.kind {
                    kill(live, *iterator, &[]);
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
                live.clear();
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
                live.extend(on_failure.iter().cloned());
                self.place_operands(scrutinee, live);
            } else {
                live.extend(on_failure.iter().cloned());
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
        pattern.bindings.iter().for_each(|binding| kill(live, binding.variable, &[]));
    }

    fn pattern(&mut self, pattern: &Pattern, scrutinee: &Place, live: &mut Live) {
        self.declare(pattern, live);
        let Some(id) = scrutinee.variable() else { return };
        let use_ = self.body.use_(id);
        let part = |path: &[String]| match use_.indirect {
            true => use_.path.clone(),
            false => [&use_.path, path].concat(),
        };
        for binding in &pattern.bindings {
            if !is_needed(live, use_.variable, &use_.path, &part(&binding.path)) {
                self.facts.last_bindings.insert(binding.variable);
            }
        }
        let read = pattern.bindings.iter().map(|binding| part(&binding.path));
        let tested = (pattern.refutability == Refutability::Refutable && pattern.tests())
            .then(|| use_.path.clone());
        live.extend(read.chain(tested).map(|path| (use_.variable, path, Need::Value)));
    }

    fn place(&mut self, place: &Place, live: &mut Live) {
        if let Some(id) = place.variable() {
            let use_ = self.body.use_(id);
            if use_.access == Access::Assign && !use_.indirect {
                kill(live, use_.variable, &use_.path);
                if !use_.path.is_empty() {
                    live.insert((use_.variable, use_.path.clone(), Need::Container));
                }
            } else {
                self.judge(id, live);
                self.need(id, live);
            }
        }
        self.place_operands(place, live);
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
    }

    fn judge(&mut self, id: UseId, live: &Live) {
        let use_ = self.body.use_(id);
        if !is_needed(live, use_.variable, &use_.path, &use_.path) {
            self.facts.last.insert(id);
        }
        if needs(live, use_.variable).next().is_none() {
            self.facts.final_uses.insert(id);
        }
    }

    fn need(&self, id: UseId, live: &mut Live) {
        let use_ = self.body.use_(id);
        live.insert((use_.variable, use_.path.clone(), Need::Value));
    }
}
