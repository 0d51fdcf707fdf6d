//! Checks a layout by running the graph on it.
//!
//! No value may lose its bytes while it can still be used or dropped. And a poll, which may be the one
//! that cancels, must find exactly those slots full that the last one left full.

use std::collections::HashMap;

use super::{Filled, Layout, Phase, Position, Room};
use crate::mir::validate::{Contents, Doubts, Verdict};
use crate::mir::{Action, Graph, NodeId, SlotId};

/// What becomes of a slot's bytes at some node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    /// They are kept only if the slot has something to drop.
    Released,
    Lost,
}

impl Layout {
    pub fn validate(&self, graph: &Graph) -> Verdict {
        self.check_offsets(graph)?;
        let states: HashMap<_, _> = graph.suspensions.iter().copied().zip(0..).collect();
        let paths: Vec<_> = (0..graph.slots.len()).map(|it| self.path_to(SlotId(it))).collect();
        let is_in_the_enum = |slot: SlotId, node| {
            self.is_field(slot)
                && !(self.placements[slot.0].is_evicted && node > graph.suspensions[0])
        };
        let fate = |node: NodeId, slot: SlotId| match (states.get(&node), graph.flow.event(node)) {
            (Some(&state), _) => {
                let field = self.variants[state].iter().find(|it| it.slot == slot && !it.is_hole);
                fate_in(field.map(|it| it.phase))
            }
            (_, Some((set, Action::Set)))
                if set != slot && is_in_the_enum(set, node) && is_in_the_enum(slot, node) =>
            {
                let phase_before = |a: SlotId, b: SlotId| {
                    paths[b.0].iter().find(|it| it.slot == a).map(|it| it.phase)
                };
                fate_in(phase_before(slot, set).or(phase_before(set, slot).map(|_| Phase::Whole)))
            }
            _ => Fate::Kept,
        };
        let overwrite = |node, slots: &mut [Contents]| {
            for (at, contents) in slots.iter_mut().enumerate().filter(|it| it.1.value || it.1.taken)
            {
                contents.overwritten |= fate(node, SlotId(at)) != Fate::Kept;
            }
        };
        for doubts in [Doubts::Borrow, Doubts::Move] {
            for (node, slots) in graph.run(doubts, overwrite) {
                for (at, &contents) in slots.iter().enumerate() {
                    let slot = SlotId(at);
                    if contents.value && !graph.slots[at].plain && fate(node, slot) == Fate::Lost {
                        return graph.fault(slot, node, "loses its bytes before it is dropped");
                    }
                    if states
                        .get(&node)
                        .is_some_and(|&it| !self.knows_fullness(slot, it, contents, doubts))
                    {
                        return graph.fault(
                            slot,
                            node,
                            "is not as full as the next poll takes it to be",
                        );
                    }
                }
                self.check_event(graph, node, &slots)?;
            }
        }
        Ok(())
    }

    fn check_event(&self, graph: &Graph, node: NodeId, slots: &[Contents]) -> Verdict {
        match graph.flow.event(node) {
            Some((slot, Action::Use | Action::Take | Action::MaybeTake))
                if slots[slot.0].overwritten =>
            {
                graph.fault(slot, node, "is used after it has lost its bytes")
            }
            Some((slot, Action::Drop))
                if slots[slot.0].value && !self.real_drops.contains(&node) =>
            {
                graph.fault(slot, node, "is not dropped at the end of its scope")
            }
            _ => Ok(()),
        }
    }

    fn knows_fullness(
        &self,
        slot: SlotId,
        state: usize,
        contents: Contents,
        doubts: Doubts,
    ) -> bool {
        let Room::Field { filled, .. } = &self.placements[slot.0].room else { return true };
        let is_full = match filled {
            Filled::Plain | Filled::Flag(_) => return true,
            Filled::Never => false,
            Filled::In(states) => states.contains(&state),
            Filled::UnlessMoved(states, gone) => {
                states.contains(&state) && (doubts == Doubts::Borrow || state < *gone)
            }
        };
        if is_full { !contents.may_be_empty() } else { !contents.value }
    }

    /// The fields before this one, first to last.
    fn path_to(&self, slot: SlotId) -> Vec<Position> {
        let parent = |slot: SlotId| match self.placements[slot.0].room {
            Room::Field { after, .. } => after,
            Room::Stack => None,
        };
        let mut path: Vec<_> = std::iter::successors(parent(slot), |it| parent(it.slot)).collect();
        path.reverse();
        path
    }

    /// The poll loop finds a field by its path, so each variant that has it must begin with that.
    fn check_offsets(&self, graph: &Graph) -> Verdict {
        for (fields, &node) in self.variants.iter().zip(&graph.suspensions) {
            let Some((last, before)) = fields.split_last() else { continue };
            if !before.iter().map(|it| it.position()).eq(self.path_to(last.slot)) {
                return graph.fault(last.slot, node, "has another offset than in other states");
            }
        }
        Ok(())
    }
}

fn fate_in(phase: Option<Phase>) -> Fate {
    match phase {
        Some(Phase::Whole) => Fate::Kept,
        Some(_) => Fate::Released,
        None => Fate::Lost,
    }
}

#[cfg(test)]
mod tests {
    use crate::layout::{Filled, Layout, Room, Types};
    use crate::mir::graph_of;

    fn fault_after(spoil: impl FnOnce(&mut Layout)) -> String {
        let graph = graph_of("async fn f(a: T) { { let b = g(); g(&b).await; } g().await; g(a) }");
        let mut layout = Layout::of(&graph, Types::Inferred);
        assert_eq!(layout.validate(&graph), Ok(()));
        spoil(&mut layout);
        layout.validate(&graph).unwrap_err()
    }

    #[test]
    fn finds_a_value_that_a_state_does_not_keep() {
        let fault = fault_after(|layout| layout.variants[2][0].is_hole = true);
        assert!(fault.ends_with("`a` loses its bytes before it is dropped"), "{fault}");
    }

    #[test]
    fn finds_a_value_that_cancelling_would_leak() {
        let room = Room::Field { after: None, filled: Filled::In(0..=1) };
        let fault = fault_after(|layout| layout.placements[0].room = room);
        assert!(fault.ends_with("`a` is not as full as the next poll takes it to be"), "{fault}");
    }

    #[test]
    fn finds_a_drop_that_is_left_out() {
        let fault = fault_after(|layout| layout.real_drops.clear());
        assert!(fault.ends_with("`b` is not dropped at the end of its scope"), "{fault}");
    }

    #[test]
    fn finds_a_field_that_moves() {
        let fault = fault_after(|layout| layout.variants[1].swap(0, 1));
        assert!(fault.ends_with("has another offset than in other states"), "{fault}");
    }
}
