//! Lowers loops, labelled blocks and the jumps out of them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Lifetime;

use super::late_branches::Branch;
use crate::front::tokens::{label, located};
use crate::hir::{Block, BlockExpr, Expr, Jump, Loop, LoopKind, LoopType, TargetId};
use crate::mir::LabelId;
use crate::mir::Origin;
use crate::mir::build::{Dest, Lowerer, ScopeId, Temps};
use crate::mir::{Cursor, NodeId};

/// A loop or a labelled block around the code being lowered.
pub struct Target {
    pub id: TargetId,
    pub shape: Shape,
    /// `None` for a block.
    pub loop_type: Option<LoopType>,
}

pub enum Shape {
    Native(Native),
    Split {
        scope: ScopeId,
        head: Option<LabelId>,
        next: Option<LabelId>,
        exit: LabelId,
        dest: Dest,
    },
}

pub struct Native {
    pub head: NodeId,
    pub breaks: Vec<Cursor>,
    label: Option<Lifetime>,
    /// The value of `Lowerer::wrappers` outside it.
    wrappers: usize,
    /// Whether a jump has to name it.
    needs_label: bool,
}

impl Native {
    pub fn forced_label(&mut self, id: TargetId) -> Lifetime {
        self.needs_label = true;
        self.label.get_or_insert_with(|| label(&format!("loop{}", id.0))).clone()
    }
}

impl Lowerer<'_> {
    fn enter_native(
        &mut self,
        id: TargetId,
        label: Option<&Lifetime>,
        loop_type: Option<LoopType>,
    ) {
        let reached = self.out.flow.cursor;
        let head = self.out.flow.node([reached]);
        let (label, wrappers, needs_label) = (label.cloned(), self.wrappers, label.is_some());
        let native = Native { head, breaks: Vec::new(), label, wrappers, needs_label };
        self.targets.push(Target { id, shape: Shape::Native(native), loop_type });
    }

    fn leave_native(&mut self) -> Native {
        match self.targets.pop() {
            Some(Target { shape: Shape::Native(native), .. }) => native,
            _ => unreachable!("targets nest"),
        }
    }

    pub fn native_labelled_block(
        &mut self,
        label: &Lifetime,
        id: TargetId,
        block: &Block,
        temps: Temps,
    ) -> TokenStream {
        self.enter_native(id, Some(label), None);
        let block = self.native_block(block, temps);
        let breaks = self.leave_native().breaks;
        self.out.flow.join(breaks.into_iter().chain([self.out.flow.cursor]));
        quote!(#label: #block)
    }

    pub fn native_loop(&mut self, it: &Loop) -> TokenStream {
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let iterable = match &it.kind {
            LoopKind::For { iterable, start, .. } => {
                Some(located(self.value(iterable, Temps::new(scope)), *start))
            }
            _ => None,
        };
        self.enter_native(it.target, it.label.as_ref(), Some(it.ty));
        let (head, exits) = match &it.kind {
            LoopKind::Forever => (quote::quote_spanned!(it.keyword=> loop), Vec::new()),
            LoopKind::While(condition) => {
                let (condition, failures) = self.native_condition(condition, Temps::NATIVE);
                (quote::quote_spanned!(it.keyword=> while #condition), failures)
            }
            LoopKind::For { pattern, .. } => {
                self.native_values += 1;
                (
                    quote::quote_spanned!(it.keyword=> for #pattern in #iterable),
                    vec![self.out.flow.cursor],
                )
            }
        };
        let body = self.block_region(&it.body, Temps::NATIVE);
        let native = self.leave_native();
        self.out.flow.link(self.out.flow.cursor, native.head);
        self.out.flow.join(exits.into_iter().chain(native.breaks));
        self.native_values = outer_values;
        let label = native.label.filter(|_| native.needs_label).into_iter();
        self.guarded(scope, quote!(#(#label:)* #head #body))
    }

    pub fn split_block(&mut self, it: &BlockExpr, dest: &Dest, temps: Temps) {
        let Some((_, id)) = it.label else { return self.block_to(dest, &it.block, temps) };
        let (scope, exit) = (self.open_scope(), self.new_label("AfterBlock"));
        let shape = Shape::Split { scope, head: None, next: None, exit, dest: dest.clone() };
        self.targets.push(Target { id, shape, loop_type: None });
        self.block_to(dest, &it.block, temps);
        self.targets.pop();
        self.leave_scope(scope);
        self.goto(exit, None);
        self.enter(exit);
    }

    pub fn split_loop(&mut self, it: &Loop, dest: &Dest) {
        let (outer_values, whole) = (self.native_values, self.open_scope());
        let condition = match &it.kind {
            LoopKind::Forever => None,
            LoopKind::While(condition) => Some(condition),
            LoopKind::For { iterable, start, iterator, next, .. } => {
                let (made_from, iterable) =
                    (iterable.syntax, self.value(iterable, Temps::new(whole).held()));
                let slot = self.store(*iterator, whole, Origin::Loop);
                self.slot(slot).declared = Some((it.keyword, Origin::Loop));
                self.slot(slot).made_from = made_from;
                let iterator = quote::quote_spanned!(*start=> ::core::iter::IntoIterator::into_iter(#iterable));
                self.emit_set(slot, iterator);
                Some(next)
            }
        };
        let (head, next, exit) =
            (self.new_label("Loop"), self.new_label("Continue"), self.new_label("AfterLoop"));
        self.enter_head(head);
        let scope = self.open_scope();
        let breaks = if condition.is_some() { Dest::Discard } else { dest.clone() };
        let shape = Shape::Split { scope, head: Some(head), next: Some(next), exit, dest: breaks };
        self.targets.push(Target { id: it.target, shape, loop_type: Some(it.ty) });

        let passed =
            condition.map(|it_| self.split_condition(it_, &it.body, scope, Temps::new(scope)));
        self.branch_to(&Dest::Discard, &it.body, Temps::NATIVE);
        match &passed {
            Some(passed) => self.leave_condition(passed, scope, next),
            None => self.goto(head, None),
        }
        for &failure in passed.iter().flat_map(|passed| &passed.failures) {
            self.resume_at(failure);
            self.goto(exit, Some(scope));
        }
        self.targets.pop();
        self.leave_scope(scope);
        self.native_values = outer_values;

        self.enter(next);
        self.goto(head, None);
        self.enter(exit);
        self.close_scope(whole);
        if condition.is_some() {
            self.deliver(dest, quote!(()));
        }
    }

    pub fn is_in_a_split_target(&self) -> bool {
        self.closures.inside.is_none()
            && self.targets.iter().any(|it| matches!(it.shape, Shape::Split { .. }))
    }

    fn target(&mut self, jump: &Jump) -> &mut Shape {
        let target = self.targets.iter_mut().rfind(|target| target.id == jump.target);
        &mut target.expect("a jump is inside its target").shape
    }

    /// The label for a jump that stays in its arm.
    fn native_label(&mut self, jump: &Jump) -> Option<Lifetime> {
        let wrappers = self.wrappers;
        let Shape::Native(target) = self.target(jump) else { return None };
        if jump.label.is_some() || wrappers == target.wrappers {
            return jump.label.clone();
        }
        Some(target.forced_label(jump.target))
    }

    pub fn break_(&mut self, jump: &Jump, value: Option<&Expr>, temps: Temps) -> TokenStream {
        let (source, has_temporaries) = (value, value.is_some_and(Expr::finishes_with_temporaries));
        let value = value.map(|value| self.value(value, temps.inner()));
        self.jump_count += 1;
        let (label, cursor) = (self.native_label(jump), self.out.flow.cursor);
        match self.target(jump) {
            Shape::Native(target) => {
                target.breaks.push(cursor);
                self.out.flow.cursor = None;
                let value = value.map(crate::front::tokens::after_break);
                quote::quote_spanned!(jump.keyword=> break #label #value)
            }
            Shape::Split { dest: Dest::Return, .. } => {
                self.handing(&Dest::Return, value.unwrap_or(quote!(())))
            }
            Shape::Split { scope, exit, dest, .. } => {
                let (scope, exit, dest) = (*scope, *exit, dest.clone());
                let value = source
                    .zip(value)
                    .map(|(it, value)| self.branch_value(&dest, Branch::Value(it), value));
                let handed = self.handing(&dest, value.unwrap_or(quote!(())));
                let jump = self.jump(exit, Some(scope), jump.keyword);
                if has_temporaries {
                    // They may have to outlive the variables of the block that this ends.
                    return quote!((match (#handed) { () => { #jump } }));
                }
                let handed = self.statement(handed);
                quote!({ #handed #jump })
            }
        }
    }

    pub fn continue_(&mut self, jump: &Jump) -> TokenStream {
        self.jump_count += 1;
        let label = self.native_label(jump);
        match *self.target(jump) {
            Shape::Native(Native { head, .. }) => {
                let cursor = self.out.flow.cursor.take();
                self.out.flow.link(cursor, head);
                quote::quote_spanned!(jump.keyword=> continue #label)
            }
            Shape::Split { scope, head: Some(head), next: Some(next), .. } => {
                let target = if self.slots_from(scope).is_empty() { head } else { next };
                let jump = self.jump(target, Some(scope), jump.keyword);
                quote!({ #jump })
            }
            Shape::Split { .. } => {
                self.refuse(jump.keyword, "`continue` needs the label of a loop, not of a block");
                quote!(loop {})
            }
        }
    }
}
