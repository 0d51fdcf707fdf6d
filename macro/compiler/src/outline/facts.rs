//! What the compiler has decided about the user's variables and operands, by their place in the source.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, LineColumn, Span};
use syn::Expr;

use crate::front::tokens::{named, text};
use crate::hir::start_and_mark;
use crate::mir::Operand;
use crate::mir::{Action, SlotId};
use crate::stages::Compiled;

pub struct Facts {
    /// By their declarations. That of a loop's iterator is the `for`.
    stored: HashMap<LineColumn, Stored>,
    operands: HashMap<LineColumn, (Ident, Operand)>,
}

/// A variable that the poll loop owns.
pub struct Stored {
    pub field: Ident,
    /// Whether it may have a value to drop where its scope ends.
    pub is_dropped: bool,
}

/// Where a token of the user's begins. Generated ones are nowhere.
pub fn position(span: Span) -> Option<LineColumn> {
    span.source_text().map(|_| span.start())
}

impl Facts {
    pub fn of(compiled: &Compiled<'_>) -> Self {
        let (mut stored, mut operands) = (HashMap::new(), HashMap::new());
        for (at, slot) in compiled.machine.slots.iter().enumerate() {
            let field = named(&slot.field, Span::call_site());
            if let Some(operand @ (Operand::Value(mark) | Operand::Place(mark))) = slot.operand {
                operands.extend(position(mark).map(|it| (it, (field, operand))));
            } else if let Some(declared) = slot.declared.and_then(|it| position(it.0)) {
                let ends = compiled.machine.flow.events(SlotId(at), &[Action::Drop]);
                let is_dropped =
                    !slot.plain && ends.iter().any(|it| compiled.layout.real_drops.contains(it));
                stored.insert(declared, Stored { field, is_dropped });
            }
        }
        Self { stored, operands }
    }

    pub fn stored(&self, declaration: Span) -> Option<&Stored> {
        self.stored.get(&position(declaration)?)
    }

    /// The field in which this operand waits, if it has one.
    pub fn operand(&self, expr: &Expr) -> Option<&(Ident, Operand)> {
        self.operands.get(&position(start_and_mark(expr).1)?)
    }

    pub fn field_names(&self) -> HashSet<String> {
        let variables = self.stored.values().map(|it| &it.field);
        variables.chain(self.operands.values().map(|it| &it.0)).map(text).collect()
    }
}
