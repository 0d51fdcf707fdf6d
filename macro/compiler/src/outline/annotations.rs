//! The places where a named future needs a written type.

use std::collections::BTreeSet;

use super::source::position;
use crate::hir::Variable;
use crate::layout::Shape;
use crate::mir::{Operand, Origin, Role, SlotId};
use crate::stages::Compiled;

/// Something that is stored across an await, and is no argument.
pub struct Annotation {
    /// That of its declaration, or else of the first await that it outlives.
    pub line: usize,
    /// What it is in the source.
    pub holder: Holder,
    /// Whether the source gives its type already.
    pub is_written: bool,
}

/// What an [`Annotation`] is for. Only a `let` can take one as the source is.
pub enum Holder {
    /// The variable of a `let`, with its `mut`.
    Let(String),
    /// A variable that a pattern binds, with its `mut`.
    Pattern(String),
    /// The iterator of a `for` loop.
    Iterator,
    /// The future of this expression, which is awaited at once.
    Future(String),
    /// A temporary, or an operand that waits for a later one.
    Temporary,
    /// What the machine keeps for a macro, a guard or an operator. No `let` can stand for it.
    Bookkeeping,
}

/// Each with the slot whose type it needs.
pub fn of(compiled: &Compiled<'_>) -> Vec<(SlotId, Annotation)> {
    let slots = &compiled.machine.slots;
    let fields = (0..slots.len()).map(SlotId).filter(|&it| compiled.layout.is_field(it));
    let holders: BTreeSet<_> = fields.map(|it| holder_of(compiled, it)).collect();
    let holders = holders.into_iter().filter(|it| !matches!(slots[it.0].role, Role::Argument(_)));
    let mut all: Vec<_> = holders.map(|it| (it, annotation(compiled, it))).collect();
    all.sort_by_key(|it| it.1.line);
    all
}

/// An awaited future and a pinned value take their types from a variable, if they have one.
fn holder_of(compiled: &Compiled<'_>, field: SlotId) -> SlotId {
    let (slots, next) = (&compiled.machine.slots, SlotId(field.0 + 1));
    let slot = &slots[field.0];
    let is_pinned_by_next = slot.pinned_at.is_some()
        && slots.get(next.0).is_some_and(|it| {
            matches!(it.declared, Some((_, Origin::Let))) && it.scope == slot.scope
        });
    slot.source.unwrap_or(if is_pinned_by_next { next } else { field })
}

fn annotation(compiled: &Compiled<'_>, id: SlotId) -> Annotation {
    let (slot, awaits) = (&compiled.machine.slots[id.0], &compiled.body.awaits);
    let name = || {
        let variable = slot.variable_id.map(|it| compiled.body.variable(it));
        let name = |it: &Variable| format!("{}{}", if it.mutable { "mut " } else { "" }, it.name);
        variable.map(name).unwrap_or_else(|| slot.field.clone())
    };
    // A variable that stands for a macro's declarations has no place in the source.
    let declared = slot.declared.filter(|it| position(it.0).is_some());
    let (span, holder) = match (declared, slot.role) {
        (Some((span, Origin::Let)), _) => (span, Holder::Let(name())),
        (Some((span, Origin::Loop)), _) => (span, Holder::Iterator),
        (Some((span, _)), _) => (span, Holder::Pattern(name())),
        (None, Role::Future(site)) => {
            (awaits[site].span, Holder::Future(awaits[site].awaited.clone()))
        }
        (None, _) => {
            let state = compiled.layout.is_field(id).then(|| compiled.layout.first_state(id));
            let site = state.and_then(|it| awaits.get(it.checked_sub(1)?));
            let span = site.map_or(compiled.function.signature.ident.span(), |it| it.span);
            let mark = slot.operand.map(|(Operand::Value(it) | Operand::Place(it))| it);
            let is_users =
                slot.made_from.is_some() || mark.or(slot.pinned_at).and_then(position).is_some();
            (
                span,
                if is_users && slot.declared.is_none() {
                    Holder::Temporary
                } else {
                    Holder::Bookkeeping
                },
            )
        }
    };
    let is_written = matches!(&compiled.shape, Shape::Written(types) if types.get(id).is_some());
    Annotation { line: span.start().line, holder, is_written }
}
