//! Which moves of [an array](super::arrays) reach a point, as rustc sees it. The flow has some ways that it lacks, and
//! lacks some that it has.

use proc_macro2::TokenStream;

use crate::mir::build::{Lowerer, Part};
use crate::mir::{Action, Cursor, NodeId, SlotId};

/// A node that natively some moves do not reach.
#[derive(Clone, Copy)]
pub enum DeadEnd {
    /// It follows a `panic!` or the like.
    Diverged(NodeId),
    /// It follows a call or a macro whose name suggests that it does not return.
    Exited(NodeId),
    /// A pattern has failed here, and so has made none of the moves from `since` on.
    Failed { at: NodeId, since: NodeId },
}

/// Whether a call with a name like `exit` is taken to return.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Returns,
    Diverges,
}

impl DeadEnd {
    fn stops(self, (from, node): (NodeId, NodeId), exit: Exit) -> bool {
        match self {
            Self::Diverged(at) => at == node,
            Self::Exited(at) => at == node && exit == Exit::Diverges,
            Self::Failed { at, since } => at == node && (since..at).contains(&from),
        }
    }
}

impl Lowerer<'_> {
    pub fn note_dead_end(&mut self, kind: impl FnOnce(NodeId) -> DeadEnd) {
        let end = self.here().map(kind);
        self.arrays.dead_ends.extend(end);
    }

    /// The point at which a pattern has failed, whose moves begin at this node. The flow goes on where it has matched.
    pub fn failure_of_a_pattern(&mut self, since: NodeId) -> Cursor {
        let matched = self.out.flow.cursor;
        self.note_dead_end(|at| DeadEnd::Failed { at, since });
        std::mem::replace(&mut self.out.flow.cursor, matched)
    }

    /// Where a test finds one variant, rustc takes the contents of the others to be gone. Gives the mode of each pattern
    /// that moves such contents in or around the array, if a use that could be a test reaches these nodes.
    pub(super) fn payloads_tested_before(&self, id: SlotId, nodes: &[NodeId]) -> Vec<TokenStream> {
        let (flow, parts) = (&self.out.flow, self.out.slots[id.0].parts.iter());
        let modes: Vec<_> = parts
            .filter(|it| it.opens_array() && it.opens_a_variant())
            .map(|it| it.mode.clone())
            .collect();
        let reaches = |&from: &NodeId| {
            let region = flow.until_renewed(id, from);
            nodes.iter().any(|node| region.contains(node))
        };
        let is_tested = !modes.is_empty()
            && flow.events(id, &[Action::Use, Action::MaybeTake]).iter().any(reaches);
        if is_tested { modes } else { Vec::new() }
    }

    /// The mode of each use that may move the array, and that control can pass on its way to these nodes.
    pub(super) fn moves_reaching(&self, id: SlotId, nodes: &[NodeId]) -> Vec<TokenStream> {
        self.moves_reaching_if(Exit::Returns, id, nodes)
    }

    pub(super) fn moves_reaching_if(
        &self,
        exit: Exit,
        id: SlotId,
        nodes: &[NodeId],
    ) -> Vec<TokenStream> {
        let (flow, slot) = (&self.out.flow, &self.out.slots[id.0]);
        let arrays: Vec<_> = slot.parts.iter().filter(|it| it.opens_array()).collect();
        let is_around = |it: &&Part| {
            it.opens_array() || arrays.iter().any(|array| it.location.contains(&array.location))
        };
        let parts = slot.parts.iter().filter(is_around).map(|it| (it.node, it.mode.clone()));
        let reaches = |from: NodeId| {
            let ends = |node| self.arrays.dead_ends.iter().any(|it| it.stops((from, node), exit));
            let region = flow.until_renewed_or(id, from, ends);
            nodes.iter().any(|node| region.contains(node))
        };
        parts.chain(self.whole_moves(id)).filter(|it| reaches(it.0)).map(|it| it.1).collect()
    }
}
