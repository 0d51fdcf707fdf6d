//! Decides which slots each state holds, and in what order.
//!
//! The variants of a `#[repr(u8)]` enum are laid out like C structs. So a slot has the same offset
//! in every state if the same fields precede it, and then it never moves. The slots therefore form
//! a forest: each follows its parent, and a variant is a path from a root.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use proc_macro2::Ident;
use quote::format_ident;

use crate::flow::{Action, NodeId, Region, SlotId};
use crate::lower::{Lowered, Retention, Role};

pub struct Layout {
    /// One for each slot.
    pub placements: Vec<Placement>,
    /// The fields of `Start` and of each numbered state.
    pub variants: Vec<Vec<Field>>,
    pub flag_bytes: usize,
    /// The ends of scopes at which the slot may have a value.
    pub real_drops: HashSet<NodeId>,
}

pub struct Placement {
    pub room: Room,
    /// The flags that tell which parts have been moved out.
    pub part_flags: Range<usize>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Room {
    /// No state holds it.
    Stack,
    Field {
        after: Option<SlotId>,
        filled: Filled,
    },
}

/// How a poll learns whether a field has a value to drop.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Filled {
    /// Its type has nothing to drop.
    Plain,
    Never,
    In(RangeInclusive<usize>),
    Flag(usize),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub slot: SlotId,
    /// Whether it is only there to keep later fields in place.
    pub is_hole: bool,
}

pub fn state_name(state: usize) -> Ident {
    if state == 0 { format_ident!("Start") } else { format_ident!("State{state}") }
}

/// When a slot needs its room.
struct Tenancy {
    slot: SlotId,
    nodes: RangeInclusive<NodeId>,
    states: Vec<usize>,
    /// Whether it must follow the others that it overlaps.
    goes_last: bool,
}

impl Layout {
    pub fn of(lowered: &Lowered, goes_last: impl Fn(SlotId) -> bool) -> Self {
        let (flow, suspensions) = (&lowered.flow, &lowered.suspensions);
        let states_in = |region: &Region| -> Vec<usize> {
            (0..suspensions.len()).filter(|&state| region.contains(&suspensions[state])).collect()
        };
        let (mut placements, mut tenancies, mut real_drops) =
            (Vec::new(), Vec::new(), HashSet::new());
        let mut flags = 0;
        for (id, slot) in lowered.slots.iter().enumerate().map(|(at, slot)| (SlotId(at), slot)) {
            let mut filled = flow.after_set(id, &[Action::Take, Action::Drop]);
            let mut needed = flow.before_use(id);
            match slot.retention {
                Retention::Value if slot.plain => {}
                Retention::Value => needed.extend(&filled),
                Retention::Scope => needed.extend(flow.after_set(id, &[Action::Drop])),
                Retention::Function => needed.extend(flow.after_set(id, &[])),
            }
            // A state has these fields even if nothing reaches it.
            let own_state = match slot.role {
                Role::Argument(_) => Some(suspensions[0]),
                Role::Future(site) => Some(suspensions[site + 1]),
                _ => None,
            };
            filled.extend(own_state);
            needed.extend(own_state);
            real_drops.extend(
                flow.events(id, &[Action::Drop]).into_iter().filter(|it| filled.contains(it)),
            );

            let states = states_in(&needed);
            let room = if states.is_empty() {
                Room::Stack
            } else {
                let (held, doubtful) = (states_in(&filled), flow.doubtful(id, &filled));
                let is_certain = matches!(slot.role, Role::Future(_))
                    || held.iter().all(|&state| !doubtful.contains(&suspensions[state]));
                let filled = match (held.first(), held.last()) {
                    _ if slot.plain => Filled::Plain,
                    (Some(&first), Some(&last)) if is_certain && last - first + 1 == held.len() => {
                        Filled::In(first..=last)
                    }
                    (Some(_), _) => {
                        flags += 1;
                        Filled::Flag(flags - 1)
                    }
                    (None, _) => Filled::Never,
                };
                needed.extend(
                    flow.events(id, &[Action::Set, Action::Use, Action::Take, Action::MaybeTake]),
                );
                let (first, last) = (needed.iter().min(), needed.iter().max());
                let nodes =
                    first.zip(last).map(|(first, last)| *first..=*last).expect("a state needs it");
                tenancies.push(Tenancy { slot: id, nodes, states, goes_last: goes_last(id) });
                Room::Field { after: None, filled }
            };
            placements.push(Placement { room, part_flags: flags..flags + slot.parts.len() });
            flags += slot.parts.len();
        }

        let mut layout = Self {
            placements,
            variants: vec![Vec::new(); suspensions.len()],
            flag_bytes: flags.div_ceil(8),
            real_drops,
        };
        layout.arrange(tenancies);
        layout
    }

    /// Slots whose tenancies overlap must lie on one path. Among those that overlap in a chain, the
    /// one that most states hold goes first, so that it leaves the fewest holes.
    fn arrange(&mut self, mut tenancies: Vec<Tenancy>) {
        tenancies.sort_by_key(|it| (*it.nodes.start(), it.slot));
        let mut pending = vec![(tenancies, Vec::<(SlotId, Vec<usize>)>::new())];
        while let Some((tenancies, path)) = pending.pop() {
            for mut chain in chains(tenancies) {
                let first = chain.remove(leader(&chain));
                if let Room::Field { after, .. } = &mut self.placements[first.slot.0].room {
                    *after = path.last().map(|parent| parent.0);
                }
                let mut path = path.clone();
                path.push((first.slot, first.states.clone()));
                let is_deepest =
                    |state: &&usize| !chain.iter().any(|it| it.states.binary_search(state).is_ok());
                for &state in first.states.iter().filter(is_deepest) {
                    let field = |(slot, states): &(SlotId, Vec<usize>)| Field {
                        slot: *slot,
                        is_hole: states.binary_search(&state).is_err(),
                    };
                    self.variants[state] = path.iter().map(field).collect();
                }
                pending.push((chain, path));
            }
        }
    }

    /// The first state that holds a slot which has a field.
    pub fn first_state(&self, slot: SlotId) -> usize {
        let holds = |fields: &Vec<Field>| fields.iter().any(|it| it.slot == slot && !it.is_hole);
        self.variants.iter().position(holds).expect("some state holds a field")
    }

    pub fn is_field(&self, slot: SlotId) -> bool {
        self.placements[slot.0].room != Room::Stack
    }
}

/// Splits tenancies, sorted by their start, where none reaches across.
fn chains(tenancies: Vec<Tenancy>) -> Vec<Vec<Tenancy>> {
    let (mut chains, mut end): (Vec<Vec<Tenancy>>, _) = (Vec::new(), None);
    for tenancy in tenancies {
        let is_linked = Some(*tenancy.nodes.start()) <= end;
        end = end.max(Some(*tenancy.nodes.end()));
        match chains.last_mut() {
            Some(chain) if is_linked => chain.push(tenancy),
            _ => chains.push(vec![tenancy]),
        }
    }
    chains
}

/// Of equals, the one that splits the chain most evenly keeps paths short. If they all span it, the
/// first keeps the order of the source.
fn leader(chain: &[Tenancy]) -> usize {
    let first = chain.iter().filter_map(|it| it.states.first()).min();
    let last = chain.iter().filter_map(|it| it.states.last()).max();
    let imbalance = |it: &Tenancy| {
        let before = it.states.first().zip(first).map(|(own, first)| own - first);
        let after = it.states.last().zip(last).map(|(own, last)| last - own);
        before.max(after)
    };
    let rank = |at: &usize| {
        let it = &chain[*at];
        (it.goes_last, std::cmp::Reverse(it.states.len()), imbalance(it), *at)
    };
    (0..chain.len()).min_by_key(rank).expect("a chain is not empty")
}
