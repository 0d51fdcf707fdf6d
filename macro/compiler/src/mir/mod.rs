//! The function as a graph.
//!
//! A [`Slot`] is a value that the poll loop owns. The [`Arms`] say what runs in each state: the user's
//! await-free code is a leaf there. The [`Flow`] says what happens to each slot on each path, inside
//! leaves too, and the layout is read from that.

mod arms;
mod build;
#[cfg(any(test, feature = "validate"))]
mod dump;
mod flow;
mod jumps;
mod matching;
mod slot;
#[cfg(any(test, feature = "validate"))]
pub mod validate;

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};

use crate::hir::{Body, ExprId};
pub use arms::{Arms, LabelId, Polled, SegmentId, Step, state_name};
#[cfg(feature = "outline")]
pub use build::Viewer;
#[cfg(test)]
pub use build::tests::graph_of;
pub use build::{
    Context, Copy, Hold, Keeps, OutputType, PollFn, Returns, Tether, ask_if_copy, beside_ballasts,
    build, confirm_answers, copy_question, losing_the_rest, only_fields,
};
pub use flow::{Action, Cursor, Flow, NodeId, Reach, Region, SlotId};
pub use jumps::{Jumps, OnBreak};
pub use matching::{Head, match_tokens};
pub use slot::{Operand, Origin, Retention, Role, ScopeId, Sizing, Slot};

pub struct Graph {
    pub slots: Vec<Slot>,
    pub flow: Flow,
    /// The point at which each state waits, `Start` first.
    pub suspensions: Vec<NodeId>,
    pub arms: Arms,
    /// The variables that hold modes.
    pub questions: Vec<Ident>,
    /// How many of them ask only for a size.
    pub weighings: usize,
    /// Questions whose answer counts for nothing if that of a second one moves.
    pub overruled: Vec<(Ident, Ident)>,
    /// The variables that take a value from the branches of an expression to their join.
    pub carries: Vec<Ident>,
    /// Other declarations that all arms share.
    pub shared: Vec<TokenStream>,
    /// Statements for the probe that must stand after the shared items, and before the macros.
    pub confirmations: TokenStream,
    pub exits: build::Exits,
    /// Whether it has statements that rustc must see, even if it answers no question.
    pub has_checks: bool,
    /// Whether a closure may borrow the poll loop's own `self`, which must not outlast the poll.
    pub lends_a_copy_of_self: bool,
    /// How many flags come before those of the slots.
    pub reserved_flags: usize,
    /// Whether a pattern has bindings that it does not need, or that need not be `mut`.
    pub has_idle_bindings: bool,
    /// Whether patterns stand without their guard.
    pub has_split_guard: bool,
    /// The expressions that must be barriers. It is not valid unless the tree has them as such.
    pub barriers: HashSet<ExprId>,
    /// What the witness's closures must borrow.
    pub tethers: Vec<Tether>,
}

impl Graph {
    fn new(body: &Body, returns: Returns) -> Self {
        Self {
            slots: Vec::new(),
            flow: Flow::default(),
            suspensions: vec![NodeId(0); body.awaits.len() + 1],
            arms: Arms::new(body.awaits.len()),
            questions: Vec::new(),
            weighings: 0,
            overruled: Vec::new(),
            carries: Vec::new(),
            shared: Vec::new(),
            confirmations: TokenStream::new(),
            exits: build::Exits::default(),
            // Only in the probe does a hidden await fail to compile.
            has_checks: returns == Returns::Output,
            lends_a_copy_of_self: false,
            reserved_flags: if body.wraps_a_block { 8 } else { 0 },
            has_idle_bindings: false,
            has_split_guard: false,
            barriers: HashSet::new(),
            tethers: Vec::new(),
        }
    }

    /// The mode of each use that may move a part out of a slot before an await, and that slot.
    pub fn moves_before_awaits(&self) -> Vec<(SlotId, &TokenStream)> {
        let parts = self
            .slots
            .iter()
            .enumerate()
            .flat_map(|(at, slot)| slot.parts.iter().map(move |it| (SlotId(at), it)));
        let reaches_an_await = |(slot, part): &(SlotId, &build::Part)| {
            let region = self.flow.until_renewed(*slot, part.node);
            self.suspensions.iter().any(|it| region.contains(it))
        };
        parts.filter(reaches_an_await).map(|(slot, part)| (slot, &part.mode)).collect()
    }

    /// Orders the slots as native code would declare them. They drop in the reverse of that.
    pub fn rank(&self, id: SlotId) -> Rank {
        let slot = &self.slots[id.0];
        Rank { scope: slot.scope, declared: slot.heir_of.unwrap_or(id), slot: id }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    scope: ScopeId,
    declared: SlotId,
    slot: SlotId,
}
