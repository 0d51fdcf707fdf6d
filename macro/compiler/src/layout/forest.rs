//! Orders the fields so that none ever moves.
//!
//! The variants of a `#[repr(u8)]` enum are laid out like C structs. So a slot has the same offset
//! in every state if the same fields precede it. The slots therefore form a forest: each follows
//! its parent, and a variant is a path from a root.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::{Field, Phase, Position};
use crate::flow::{NodeId, SlotId};

/// When a slot needs its room.
pub struct Tenancy {
    pub slot: SlotId,
    pub nodes: RangeInclusive<NodeId>,
    /// The part of `nodes` in which it does whatever its type is.
    pub surely: RangeInclusive<NodeId>,
    pub states: Vec<usize>,
    /// Whether it must follow the others that it overlaps.
    pub goes_last: bool,
}

pub struct Forest {
    pub parents: Vec<(SlotId, Position)>,
    pub variants: Vec<Vec<Field>>,
}

/// Slots whose tenancies overlap must lie on one path. Among those that overlap in a chain, the one
/// that most states hold goes first, so that it leaves the fewest holes.
pub fn arrange(mut tenancies: Vec<Tenancy>, states: usize) -> Forest {
    tenancies.sort_by_key(|it| (*it.nodes.start(), it.slot));
    let mut forest = Forest { parents: Vec::new(), variants: vec![Vec::new(); states] };
    let roots = chains(tenancies.iter().collect()).into_iter();
    let mut pending: Vec<(_, Vec<(&Tenancy, Phase)>)> = roots.map(|it| (it, Vec::new())).collect();
    while let Some((mut chain, mut path)) = pending.pop() {
        let first = chain.remove(leader(&chain));
        let parent = path.last().map(|&(it, phase)| Position { slot: it.slot, phase });
        forest.parents.extend(parent.map(|parent| (first.slot, parent)));

        path.push((first, Phase::Whole));
        for &state in first.states.iter().filter(|&&state| !chain.iter().any(|it| it.has(state))) {
            let field = |&(it, phase): &(&Tenancy, Phase)| Field {
                slot: it.slot,
                phase,
                is_hole: !it.has(state),
            };
            forest.variants[state] = path.iter().map(field).collect();
        }
        path.pop();

        for chain in chains(chain) {
            let phase = first.phase_beside(&chain);
            pending.push((chain, path.iter().copied().chain([(first, phase)]).collect()));
        }
    }
    forest
}

impl Tenancy {
    fn has(&self, state: usize) -> bool {
        self.states.binary_search(&state).is_ok()
    }

    fn phase_beside(&self, chain: &[&Self]) -> Phase {
        let is_later = chain.iter().all(|it| it.nodes.start() > self.surely.end());
        if is_later && self.surely != self.nodes { Phase::Remains } else { Phase::Whole }
    }
}

/// Splits tenancies, sorted by their start, where none reaches across.
fn chains(tenancies: Vec<&Tenancy>) -> Vec<Vec<&Tenancy>> {
    let (mut chains, mut end): (Vec<Vec<_>>, _) = (Vec::new(), None);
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
fn leader(chain: &[&Tenancy]) -> usize {
    let first = chain.iter().filter_map(|it| it.states.first()).min();
    let last = chain.iter().filter_map(|it| it.states.last()).max();
    let imbalance = |it: &Tenancy| {
        let before = it.states.first().zip(first).map(|(own, first)| own - first);
        let after = it.states.last().zip(last).map(|(own, last)| last - own);
        before.max(after)
    };
    let rank = |&at: &usize| {
        let it = chain[at];
        (it.goes_last, Reverse(it.states.len()), imbalance(it), at)
    };
    (0..chain.len()).min_by_key(rank).expect("a chain is not empty")
}
