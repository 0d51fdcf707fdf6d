//! Follows the code from each state to the next ones, and keeps what holds on every way there.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Arm, Code, Presence};
use super::exits::{Exit, Exits};
use super::{Condition, Edge};

/// The outcomes of each branch, in words.
pub type Decisions = [Vec<String>];

/// More outcomes of one branch than this are not worth listing.
const MAX_OUTCOMES: usize = 3;
/// Past this many, the ways to one point become one, with only what they have in common.
const MAX_WAYS: usize = 2;

/// The branches that a way to some point has passed, each with the outcomes that it may have had.
#[derive(Clone, Default, PartialEq)]
pub struct Known(Vec<(usize, BTreeSet<usize>)>);

impl Known {
    pub fn of(decision: usize, outcome: usize) -> Self {
        Self(vec![(decision, [outcome].into())])
    }

    pub fn then(&self, later: &Self) -> Self {
        let earlier = self.0.iter().filter(|known| later.outcomes(known.0).is_none());
        Self(earlier.chain(&later.0).cloned().collect())
    }

    fn outcomes(&self, decision: usize) -> Option<&BTreeSet<usize>> {
        self.0.iter().find(|known| known.0 == decision).map(|known| &known.1)
    }

    fn follows_from(&self, other: &Self) -> bool {
        self.0
            .iter()
            .all(|(decision, ours)| other.outcomes(*decision).is_some_and(|it| it.is_subset(ours)))
    }

    /// Whether [`or`](Self::or) would lose nothing.
    fn differs_once_from(&self, other: &Self) -> bool {
        let differences =
            self.0.iter().filter(|(decision, ours)| other.outcomes(*decision) != Some(ours));
        let has_same_decisions =
            self.0.len() == other.0.len() && self.0.iter().all(|it| other.outcomes(it.0).is_some());
        has_same_decisions && differences.count() == 1
    }

    fn or(&self, other: &Self, decisions: &Decisions) -> Self {
        let shared = self.0.iter().filter_map(|(decision, outcomes)| {
            let others = other.outcomes(*decision)?;
            let either: BTreeSet<_> = outcomes.union(others).copied().collect();
            (either.len() < decisions[*decision].len()).then_some((*decision, either))
        });
        Self(shared.collect())
    }

    fn condition(&self, decisions: &Decisions) -> Condition {
        let listed = self.0.iter().filter(|(_, outcomes)| outcomes.len() <= MAX_OUTCOMES);
        let words = listed.map(|(decision, outcomes)| {
            let words = outcomes.iter().map(|&it| decisions[*decision][it].as_str());
            words.collect::<Vec<_>>().join(" or ")
        });
        let words: Vec<_> = words.collect();
        if words.is_empty() { Condition::Otherwise } else { Condition::When(words) }
    }
}

/// Adds a way to some point, and tells whether it is a new one.
pub fn add_way(ways: &mut Vec<Known>, mut new: Known, decisions: &Decisions) -> bool {
    if ways.iter().any(|way| way.follows_from(&new)) {
        return false;
    }
    while let Some(twin) = ways.iter().position(|way| way.differs_once_from(&new)) {
        new = ways.remove(twin).or(&new, decisions);
    }
    ways.retain(|way| !new.follows_from(way));
    if ways.len() == MAX_WAYS {
        new = ways.drain(..).fold(new, |all, way| way.or(&all, decisions));
    }
    ways.push(new);
    true
}

pub fn of(code: &Code) -> Vec<Edge> {
    let arms = &code.tidy_arms(&|_| Presence::Inert);
    let exits = Exits::of(code, arms);
    let mut states: Vec<_> =
        arms.iter().enumerate().filter_map(|(at, it)| Some((it.state?, at))).collect();
    states.sort_unstable();
    let done = states.len();
    states.into_iter().flat_map(|from| leaving(arms, &exits, from, done)).collect()
}

fn leaving(arms: &[Arm], exits: &Exits, (from, arm): (usize, usize), done: usize) -> Vec<Edge> {
    let decisions = &exits.decisions;
    let mut reached = BTreeMap::from([(arm, vec![Known::default()])]);
    let (mut next_states, mut may_fail) = (BTreeMap::new(), false);
    let mut pending = BTreeSet::from([arm]);
    while let Some(arm) = pending.pop_first() {
        for (exit, known) in &exits.of_arms[arm] {
            for way in reached[&arm].clone().iter().map(|way| way.then(known)) {
                let (places, next) = match *exit {
                    Exit::Goto(next) => match arms[next].state {
                        Some(state) => (&mut next_states, state),
                        None => (&mut reached, next),
                    },
                    Exit::Return => (&mut next_states, done),
                    Exit::Failure => {
                        may_fail = true;
                        continue;
                    }
                };
                let is_join = matches!(*exit, Exit::Goto(it) if arms[it].state.is_none());
                if add_way(places.entry(next).or_default(), way, decisions) && is_join {
                    pending.insert(next);
                }
            }
        }
    }

    let mut edges = Vec::new();
    for (to, known) in
        next_states.iter().flat_map(|(&to, ways)| ways.iter().map(move |way| (to, way)))
    {
        let edge = Edge { from, to, condition: known.condition(decisions) };
        if !edges.contains(&edge) {
            edges.push(edge);
        }
    }
    if let Some(to) = edges.first().map(|it| it.to).filter(|&to| edges.iter().all(|it| it.to == to))
    {
        edges = vec![Edge { from, to, condition: Condition::Always }];
    }
    edges.sort_by_key(|edge| edge.condition == Condition::Otherwise);
    if may_fail {
        edges.push(Edge { from, to: done, condition: Condition::Failure });
    }
    edges
}
