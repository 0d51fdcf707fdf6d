//! Follows the blocks from each state to the next ones, and keeps what holds on every way there.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{BlockId, Blocks, Choice, Exit};
use super::{Condition, Edge};

/// More outcomes of one branch than this are not worth listing.
const MAX_OUTCOMES: usize = 3;

/// The branches that every way to some point has passed, each with the outcomes that it may have had.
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

    fn or(&self, other: &Self, blocks: &Blocks) -> Self {
        let shared = self.0.iter().filter_map(|(decision, outcomes)| {
            let (_, others) = other.0.iter().find(|known| known.0 == *decision)?;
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

pub fn of(blocks: &Blocks) -> Vec<Edge> {
    (0..blocks.states).flat_map(|state| leaving(blocks, state)).collect()
}

fn leaving(blocks: &Blocks, from: usize) -> Vec<Edge> {
    let mut reached = BTreeMap::from([(BlockId(from), Known::default())]);
    let mut next_states = BTreeMap::new();
    let mut pending = BTreeSet::from([BlockId(from)]);
    while let Some(block) = pending.pop_first() {
        for exit in &blocks.blocks[block.0].exits {
            let Exit::Goto(next, choice) = *exit else { continue };
            let known = reached[&block].clone().after(choice);
            let is_state = next.0 < blocks.states;
            let places = if is_state { &mut next_states } else { &mut reached };
            let known = places.get(&next).map_or(known.clone(), |before| before.or(&known, blocks));
            if places.insert(next, known.clone()) != Some(known) && !is_state {
                pending.insert(next);
            }
        }
    }

    let done = blocks.states;
    let has = |block: &BlockId, wanted: Exit| blocks.blocks[block.0].exits.contains(&wanted);
    let returns = reached.iter().filter(|(block, _)| has(block, Exit::Return));
    let ways = next_states.iter().map(|(state, known)| (state.0, known));
    let mut edges = Vec::new();
    for (to, known) in ways.chain(returns.map(|(_, known)| (done, known))) {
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
