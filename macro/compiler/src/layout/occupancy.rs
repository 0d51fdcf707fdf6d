//! When one slot has a value, and when it needs its room.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use quote::quote;

use super::forest::Tenancy;
use super::{Filled, Release, Types};
use crate::mir::{Action, NodeId, Region, SlotId};
use crate::mir::{Graph, Retention, Role, Slot};

const GONE: [Action; 2] = [Action::Take, Action::Drop];
const MAYBE_GONE: [Action; 3] = [Action::Take, Action::MaybeTake, Action::Drop];

pub struct Occupancy<'a> {
    graph: &'a Graph,
    id: SlotId,
    slot: &'a Slot,
    /// Where it may have a value.
    filled: Region,
    /// Where that value may still be read.
    live: Region,
}

impl<'a> Occupancy<'a> {
    pub fn of(graph: &'a Graph, id: SlotId) -> Self {
        let (slot, flow) = (&graph.slots[id.0], &graph.flow);
        // A state has these fields even if nothing reaches it.
        let own_state = match slot.role {
            Role::Argument(_) => Some(graph.suspensions[0]),
            Role::Future(site) => Some(graph.suspensions[site + 1]),
            _ => None,
        };
        let (mut filled, mut live) = (flow.after_set(id, &GONE), flow.before_use(id));
        if slot.is_deferred {
            // Some path that seems to need its value never sets it, and so is never taken.
            let ends = if slot.role == Role::Operand { &GONE[..] } else { &[Action::Drop] };
            live = &live & &flow.after_set(id, ends);
        }
        filled.extend(own_state);
        live.extend(own_state);
        Self { graph, id, slot, filled, live }
    }

    fn states_in(&self, region: &Region) -> Vec<usize> {
        let states = self.graph.suspensions.iter().enumerate();
        states.filter(|(_, node)| region.contains(node)).map(|(state, _)| state).collect()
    }

    pub fn held(&self) -> Vec<usize> {
        let is_dead = self.slot.plain && self.slot.retention == Retention::Value;
        self.states_in(if is_dead { &self.live } else { &self.filled })
    }

    /// Before this node, it has no value.
    pub fn first_node(&self) -> Option<NodeId> {
        self.filled.iter().min().copied()
    }

    pub fn real_drops(&self) -> impl Iterator<Item = NodeId> {
        let ends = self.graph.flow.events(self.id, &[Action::Drop]);
        ends.into_iter().filter(|end| self.filled.contains(end))
    }

    /// The states of `filled`, if they are in a row and it surely has a value in each.
    fn certain_states(&self, filled: &Region, ends: &[Action]) -> Option<RangeInclusive<usize>> {
        let (states, doubtful) =
            (self.states_in(filled), self.graph.flow.doubtful(self.id, filled, ends));
        let (&first, &last) = states.first().zip(states.last())?;
        let is_certain = matches!(self.slot.role, Role::Future(_))
            || states.iter().all(|&state| !doubtful.contains(&self.graph.suspensions[state]));
        (is_certain && last - first + 1 == states.len()).then_some(first..=last)
    }

    /// `None` if it takes a flag to tell.
    pub fn filled(&self) -> Option<Filled> {
        if self.slot.plain {
            return Some(Filled::Plain);
        }
        if self.states_in(&self.filled).is_empty() {
            return Some(Filled::Never);
        }
        if self.slot.is_parked {
            return None;
        }
        if let Some(states) = self.certain_states(&self.filled, &MAYBE_GONE) {
            return Some(Filled::In(states));
        }
        let [_] = self.slot.takers[..] else { return None };
        let if_kept = self.certain_states(&self.filled, &GONE)?;
        let if_moved = self.graph.flow.after_set(self.id, &MAYBE_GONE);
        let gone_from = match self.states_in(&if_moved)[..] {
            [] => *if_kept.start(),
            [first, ..] if first != *if_kept.start() => return None,
            _ => self.certain_states(&if_moved, &MAYBE_GONE)?.end() + 1,
        };
        if_kept.contains(&gone_from).then_some(Filled::UnlessMoved(if_kept, gone_from))
    }

    /// The moments in `region`, and those during the slot's own events.
    fn moments(&self, region: &Region) -> Vec<NodeId> {
        let flow = &self.graph.flow;
        let uses = flow.lasting_uses(self.id);
        let during_uses = uses.flat_map(|node| (node.0..=flow.end_of_use(node).0).map(NodeId));
        let nodes = region.iter().copied().chain(during_uses);
        let sets =
            nodes.filter(|&node| flow.is_set(node)).chain(flow.events(self.id, &[Action::Set]));
        let waits = self.graph.suspensions.iter().copied().filter(|node| region.contains(node));
        sets.chain(waits).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Where it needs its room whatever its type is, and what may free it elsewhere.
    fn release(&self) -> Option<(Region, Release)> {
        let (flow, mut needed) = (&self.graph.flow, self.live.clone());
        let is_variable = matches!(self.slot.role, Role::Variable | Role::Argument(_));
        if self.slot.plain || !is_variable || self.slot.is_anchored() || self.slot.is_parked {
            return None;
        }
        if self.slot.retention == Retention::Value {
            return Some((needed, Release::IfNoDrop));
        }
        let mode = self.slot.takers.iter().cloned().reduce(|all, mode| quote!(#all.and(#mode)))?;
        // Nothing can borrow a value that has been moved. A `Take` may only be a reborrow.
        needed.extend(flow.after_set(self.id, &[Action::MaybeTake, Action::Drop]));
        Some((needed, Release::IfMoved(mode)))
    }

    /// `None` if no state needs the slot.
    pub fn tenancy(&self, types: Types<'_>) -> Option<(Tenancy, Option<Release>)> {
        let (flow, mut needed) = (&self.graph.flow, self.live.clone());
        match self.slot.retention {
            Retention::Value if self.slot.plain => {}
            Retention::Value => needed.extend(&self.filled),
            Retention::Scope => needed.extend(flow.after_set(self.id, &[Action::Drop])),
            Retention::Function => needed.extend(flow.after_set(self.id, &[])),
        }
        let (moments, states) = (self.moments(&needed), self.states_in(&needed));
        if states.is_empty() {
            return None;
        }
        let (goes_last, release) = match types {
            Types::Inferred => (false, self.release()),
            Types::Written(is_in_room) => (is_in_room(self.id), None),
        };
        let (surely_needed, release) = release.unzip();
        let surely = surely_needed.map_or(moments.clone(), |region| self.moments(&region));
        let is_mostly_empty = self.slot.is_held && self.slot.role == Role::Operand;
        Some((
            Tenancy {
                slot: self.id,
                moments,
                surely,
                states,
                goes_last,
                is_mostly_empty,
                is_narrow: self.slot.is_narrow,
            },
            release,
        ))
    }
}
