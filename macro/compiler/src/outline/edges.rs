//! Follows the blocks from each state to the next ones, and keeps what holds on every way there.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{BlockId, Blocks, Choice, Exit};
use super::{Condition, Edge};

/// More outcomes of one branch than this are not worth listing.
const MAX_OUTCOMES: usize = 3;
/// Past this many, the ways to one point become one, with only what they have in common.
const MAX_WAYS: usize = 2;

/// The branches that a way to some point has passed, each with the outcomes that it may have had.
#[derive(Clone, Default, PartialEq)]
struct Known(Vec<(usize, BTreeSet<usize>)>);

impl Known {
    fn after(mut self, choice: Option<Choice>) -> Self {
        if let Some(Choice { decision, outcome }) = choice {
            self.0.retain(|known| known.0 != decision);
            self.0.push((decision, [outcome].into()));
        }
        self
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

    fn or(&self, other: &Self, blocks: &Blocks) -> Self {
        let shared = self.0.iter().filter_map(|(decision, outcomes)| {
            let others = other.outcomes(*decision)?;
            let either: BTreeSet<_> = outcomes.union(others).copied().collect();
            (either.len() < blocks.decisions[*decision].len()).then_some((*decision, either))
        });
        Self(shared.collect())
    }

    fn condition(&self, blocks: &Blocks) -> Condition {
        let listed = self.0.iter().filter(|(_, outcomes)| outcomes.len() <= MAX_OUTCOMES);
        let words = listed.map(|(decision, outcomes)| {
            let words = outcomes.iter().map(|&it| blocks.decisions[*decision][it].as_str());
            words.collect::<Vec<_>>().join(" or ")
        });
        let words: Vec<_> = words.collect();
        if words.is_empty() { Condition::Otherwise } else { Condition::When(words) }
    }
}

/// Adds a way to some point, and tells whether it is a new one.
fn add_way(ways: &mut Vec<Known>, mut new: Known, blocks: &Blocks) -> bool {
    if ways.iter().any(|way| way.follows_from(&new)) {
        return false;
    }
    while let Some(twin) = ways.iter().position(|way| way.differs_once_from(&new)) {
        new = ways.remove(twin).or(&new, blocks);
    }
    ways.retain(|way| !new.follows_from(way));
    if ways.len() == MAX_WAYS {
        new = ways.drain(..).fold(new, |all, way| way.or(&all, blocks));
    }
    ways.push(new);
    true
}

pub fn of(blocks: &Blocks) -> Vec<Edge> {
    (0..blocks.states).flat_map(|state| leaving(blocks, state)).collect()
}

fn leaving(blocks: &Blocks, from: usize) -> Vec<Edge> {
    let mut reached = BTreeMap::from([(BlockId(from), vec![Known::default()])]);
    let mut next_states = BTreeMap::new();
    let mut pending = BTreeSet::from([BlockId(from)]);
    while let Some(block) = pending.pop_first() {
        for exit in &blocks.blocks[block.0].exits {
            let Exit::Goto(next, choice) = *exit else { continue };
            let is_state = next.0 < blocks.states;
            for way in reached[&block].clone() {
                let places = if is_state { &mut next_states } else { &mut reached };
                if add_way(places.entry(next).or_default(), way.after(choice), blocks) && !is_state
                {
                    pending.insert(next);
                }
            }
        }
    }

    let done = blocks.states;
    let has = |block: &BlockId, wanted: Exit| blocks.blocks[block.0].exits.contains(&wanted);
    let returns = reached.iter().filter(|(block, _)| has(block, Exit::Return));
    let ways = next_states.iter().map(|(state, known)| (state.0, known));
    let ways = ways.chain(returns.map(|(_, known)| (done, known)));
    let mut edges = Vec::new();
    for (to, known) in ways.flat_map(|(to, ways)| ways.iter().map(move |way| (to, way))) {
        let edge = Edge { from, to, condition: known.condition(blocks) };
        if !edges.contains(&edge) {
            edges.push(edge);
        }
    }
    if let Some(to) = edges.first().map(|it| it.to).filter(|&to| edges.iter().all(|it| it.to == to))
    {
        edges = vec![Edge { from, to, condition: Condition::Always }];
    }
    edges.sort_by_key(|edge| edge.condition == Condition::Otherwise);
    if reached.keys().any(|block| has(block, Exit::Failure)) {
        edges.push(Edge { from, to: done, condition: Condition::Failure });
    }
    edges
}
