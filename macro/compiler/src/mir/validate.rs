//! Checks a graph by running it on the fullness of its slots.
//!
//! It shares no analysis with the code that it checks. A `return` or a panic may come after any node,
//! and then each guard drops what its slot holds. So a value drops exactly once if it is never
//! overwritten, and is never used once it is gone.

use std::collections::BTreeSet;

use super::{Action, Graph, NodeId, Role, Slot, SlotId};

/// What is wrong, in words.
pub type Verdict = Result<(), String>;

/// What a slot may hold at some point, over all paths that lead there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Contents {
    /// It has never been set, or its scope has ended.
    pub nothing: bool,
    pub value: bool,
    pub taken: bool,
    /// Its bytes have gone to another use.
    pub overwritten: bool,
}

impl Contents {
    fn or(self, other: Self) -> Self {
        Self {
            nothing: self.nothing | other.nothing,
            value: self.value | other.value,
            taken: self.taken | other.taken,
            overwritten: self.overwritten | other.overwritten,
        }
    }

    pub fn may_be_empty(self) -> bool {
        self.nothing || self.taken
    }
}

/// What the uses that only rustc can tell are taken to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubts {
    Borrow,
    Move,
}

fn is_set_on_either_side(slot: &Slot) -> bool {
    slot.is_deferred && slot.role == Role::Operand
}

impl Graph {
    /// Each node that control can reach, with the contents of each slot before it. `also` gives a node
    /// further effects.
    pub fn run(
        &self,
        doubts: Doubts,
        also: impl Fn(NodeId, &mut [Contents]),
    ) -> Vec<(NodeId, Vec<Contents>)> {
        let none = Contents::default();
        let mut before = vec![None; self.flow.len()];
        before[0] = Some(vec![Contents { nothing: true, ..none }; self.slots.len()]);
        let mut pending = BTreeSet::from([NodeId(0)]);
        while let Some(node) = pending.pop_first() {
            let mut slots = before[node.0].clone().expect("a pending node has been reached");
            also(node, &mut slots);
            if let Some((slot, action)) = self.flow.event(node) {
                slots[slot.0] = match (action, doubts) {
                    (Action::Set, _) => Contents { value: true, ..none },
                    (Action::Use, _) | (Action::MaybeTake, Doubts::Borrow) => slots[slot.0],
                    // One of two branches sets it. No round of a loop skips both, but the flow cannot show that.
                    (Action::Take, _) if is_set_on_either_side(&self.slots[slot.0]) => {
                        Contents { nothing: true, ..none }
                    }
                    (Action::Take | Action::MaybeTake, _) => {
                        Contents { taken: true, value: false, ..slots[slot.0] }
                    }
                    (Action::Drop, _) => Contents { nothing: true, ..none },
                };
            }
            for &next in self.flow.successors(node) {
                let merged = Some(match &before[next.0] {
                    None => slots.clone(),
                    Some(known) => known.iter().zip(&slots).map(|(a, &b)| a.or(b)).collect(),
                });
                if before[next.0] != merged {
                    before[next.0] = merged;
                    pending.insert(next);
                }
            }
        }
        self.flow.nodes().zip(before).filter_map(|(node, slots)| Some((node, slots?))).collect()
    }

    pub fn validate(&self) -> Verdict {
        for (node, slots) in self.run(Doubts::Borrow, |_, _| ()) {
            let Some((id, action)) = self.flow.event(node) else { continue };
            let (slot, contents) = (&self.slots[id.0], slots[id.0]);
            // The user may copy a variable, or rely on a call that does not return. The witness checks that.
            let is_variable = matches!(slot.role, Role::Variable | Role::Argument(_));
            match action {
                Action::Set if contents.value && !slot.plain && !self.flow.is_assignment(node) => {
                    return self.fault(id, node, "is set while it may hold a value");
                }
                Action::Set => {}
                Action::Drop => self.check_drop_order(id, node, &slots)?,
                _ if contents.nothing && !slot.is_deferred => {
                    return self.fault(id, node, "may be used before it is set");
                }
                _ if contents.taken && !is_variable => {
                    return self.fault(id, node, "may be used after it is taken");
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A scope must end in the order in which a panic would end it.
    fn check_drop_order(&self, id: SlotId, node: NodeId, slots: &[Contents]) -> Verdict {
        let may_drop = |it: SlotId| slots[it.0].value && !self.slots[it.0].plain;
        let mut others = (0..slots.len()).map(SlotId);
        match others.find(|&it| may_drop(id) && may_drop(it) && self.rank(it) > self.rank(id)) {
            Some(later) => {
                self.fault(id, node, &format!("drops before `{}`", self.slots[later.0].name))
            }
            None => Ok(()),
        }
    }

    /// The machine takes its types and answers from the probe, by position.
    pub fn agrees_with(&self, probe: &Self) -> Verdict {
        let outline = |graph: &Self| {
            let slots: Vec<_> = graph.slots.iter().map(|it| (it.name.clone(), it.scope)).collect();
            (slots, graph.questions.clone())
        };
        match outline(self) == outline(probe) {
            true => Ok(()),
            false => Err("the probe has other slots or questions".into()),
        }
    }

    pub fn fault(&self, slot: SlotId, node: NodeId, what: &str) -> Verdict {
        Err(format!("at node {}, `{}` {what}", node.0, self.slots[slot.0].name))
    }
}

#[cfg(test)]
mod tests {
    use crate::mir::{Action, Flow, SlotId, graph_of};

    /// The verdict on two variables, `a` and `b`, to which these things happen in a row.
    fn verdict(events: &[(usize, Action)]) -> super::Verdict {
        let mut graph = graph_of("async fn f(a: T, b: T) { g().await }");
        graph.flow = Flow::default();
        graph.flow.node([]);
        for &(slot, action) in events {
            graph.flow.record(SlotId(slot), action);
        }
        graph.validate()
    }

    #[test]
    fn finds_a_leak() {
        let fault = "at node 2, `a` is set while it may hold a value";
        assert_eq!(verdict(&[(0, Action::Set), (0, Action::Set)]), Err(fault.into()));
        assert_eq!(verdict(&[(0, Action::Set), (0, Action::Take), (0, Action::Set)]), Ok(()));
    }

    #[test]
    fn finds_a_use_after_the_scope() {
        let fault = "at node 3, `a` may be used before it is set";
        assert_eq!(
            verdict(&[(0, Action::Set), (0, Action::Drop), (0, Action::Use)]),
            Err(fault.into())
        );
    }

    #[test]
    fn finds_drops_out_of_order() {
        let fault = "at node 3, `a` drops before `b`";
        assert_eq!(
            verdict(&[(0, Action::Set), (1, Action::Set), (0, Action::Drop)]),
            Err(fault.into())
        );
    }
}
