//! Orders the fields so that none ever moves.
//!
//! The variants of a `#[repr(u8)]` enum are laid out like C structs. So a slot has the same offset
//! in every state if the same fields precede it. The slots therefore form a forest: each follows
//! its parent, and a variant is a path from a root.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Field, Phase, Position};
use crate::mir::{NodeId, SlotId};

/// When a slot needs its room.
///
/// Its moments are the nodes at which the future waits or some slot is set. Two slots cannot share
/// room exactly if they share a moment.
pub struct Tenancy {
    pub slot: SlotId,
    /// In order.
    pub moments: Vec<NodeId>,
    /// Those in which it needs its room whatever its type is.
    pub surely: Vec<NodeId>,
    pub states: Vec<usize>,
    /// Whether it must follow the others that it overlaps.
    pub goes_last: bool,
    /// Whether most types give it no size, so that a hole for it costs nothing.
    pub is_mostly_empty: bool,
    /// Whether it fits in the padding after the tag.
    pub is_narrow: bool,
}

pub struct Forest {
    pub parents: Vec<(SlotId, Position)>,
    pub variants: Vec<Vec<Field>>,
}

/// Slots that overlap must lie on one path. So of a group that is linked by overlaps, one leads,
/// and the groups that the others then form follow it side by side.
pub fn arrange(tenancies: &[Tenancy], states: usize) -> Forest {
    let mut forest = Forest { parents: Vec::new(), variants: vec![Vec::new(); states] };
    let roots = groups(tenancies.iter().collect()).into_iter();
    let mut pending: Vec<(_, Vec<(&Tenancy, Phase)>)> = roots.map(|it| (it, Vec::new())).collect();
    while let Some((mut group, mut path)) = pending.pop() {
        let first = group.remove(leader(&group));
        let parent = path.last().map(|&(it, phase)| Position { slot: it.slot, phase });
        forest.parents.extend(parent.map(|parent| (first.slot, parent)));

        path.push((first, Phase::Whole));
        for &state in first.states.iter().filter(|&&state| !group.iter().any(|it| it.has(state))) {
            let field = |&(it, phase): &(&Tenancy, Phase)| Field {
                slot: it.slot,
                phase,
                is_hole: !it.has(state),
            };
            forest.variants[state] = path.iter().map(field).collect();
        }
        path.pop();

        for group in groups(group) {
            let phase = first.phase_beside(&group);
            pending.push((group, path.iter().copied().chain([(first, phase)]).collect()));
        }
    }
    forest
}

impl Tenancy {
    fn has(&self, state: usize) -> bool {
        self.states.binary_search(&state).is_ok()
    }

    fn phase_beside(&self, group: &[&Self]) -> Phase {
        let mut moments = group.iter().flat_map(|it| &it.moments);
        let can_shrink = self.surely.len() < self.moments.len()
            && moments.all(|moment| self.surely.binary_search(moment).is_err());
        if can_shrink { Phase::Remains } else { Phase::Whole }
    }
}

/// Splits tenancies where no moment links them, and keeps their order.
fn groups(tenancies: Vec<&Tenancy>) -> Vec<Vec<&Tenancy>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }

    let last = tenancies.iter().filter_map(|it| it.moments.last()).max();
    let mut tenants = vec![None; last.map_or(0, |node| node.0 + 1)];
    let mut parents: Vec<_> = (0..tenancies.len()).collect();
    for (at, tenancy) in tenancies.iter().enumerate() {
        for moment in &tenancy.moments {
            if let Some(other) = tenants[moment.0].replace(at) {
                let other = root(&mut parents, other);
                parents[other] = at;
            }
        }
    }
    let mut groups = vec![Vec::new(); tenancies.len()];
    for (at, tenancy) in tenancies.into_iter().enumerate() {
        groups[root(&mut parents, at)].push(tenancy);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// One that every state of the group holds leaves no hole, and nor does one with no size. Failing
/// that, the one whose neighbours have the most states leads: further down, it would force them end
/// to end. Of equals, the one that splits the group most evenly keeps paths short.
fn leader(group: &[&Tenancy]) -> usize {
    let states: BTreeSet<_> = group.iter().flat_map(|it| it.states.iter().copied()).collect();
    let can_lead = group.iter().any(|it| !it.goes_last);
    let candidates = || (0..group.len()).filter(|&at| !(can_lead && group[at].goes_last));
    let is_everywhere = |&at: &usize| group[at].states.len() == states.len();
    let is_empty = |&at: &usize| group[at].is_mostly_empty;
    let narrowest = candidates().filter(is_everywhere).min_by_key(|&at| !group[at].is_narrow);
    if let Some(at) = narrowest.or_else(|| candidates().find(is_empty)) {
        return at;
    }

    let mut tenants: HashMap<NodeId, Vec<usize>> = HashMap::new();
    for (at, tenancy) in group.iter().enumerate() {
        tenancy.moments.iter().for_each(|&moment| tenants.entry(moment).or_default().push(at));
    }
    // Only those with many states of their own, or many neighbours, can have the widest reach.
    let mut shortlist: Vec<_> = candidates().collect();
    shortlist.sort_by_key(|&at| (Reverse(group[at].moments.len()), imbalance(group[at], &states)));
    shortlist.truncate(SHORTLIST);
    let rank = |&at: &usize| {
        let it = group[at];
        let neighbours: HashSet<_> = it.moments.iter().flat_map(|it| &tenants[it]).collect();
        let reach: HashSet<_> = neighbours.into_iter().flat_map(|&at| &group[at].states).collect();
        (Reverse(reach.len()), Reverse(it.states.len()), imbalance(it, &states), at)
    };
    shortlist.into_iter().min_by_key(rank).expect("a group is not empty")
}

/// Bounds the time that a large group takes.
const SHORTLIST: usize = 12;

/// How far the tenancy is from the further end of these states.
fn imbalance(tenancy: &Tenancy, states: &BTreeSet<usize>) -> Option<usize> {
    let before = tenancy.states.first().zip(states.first()).map(|(own, first)| own - first);
    let after = tenancy.states.last().zip(states.last()).map(|(own, last)| last - own);
    before.max(after)
}
