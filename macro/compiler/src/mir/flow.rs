//! What happens to each slot, in what order. Lowering records it, and the layout is read from it.

use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SlotId(pub usize);

/// Nodes are numbered in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

/// The last node on the way to some point, or `None` if nothing leads there.
pub type Cursor = Option<NodeId>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Set,
    Use,
    Take,
    /// A use whose mode decides whether it moves.
    MaybeTake,
    /// The end of the slot's scope.
    Drop,
}

struct Node {
    event: Option<(SlotId, Action)>,
    before: Vec<NodeId>,
    after: Vec<NodeId>,
    reach: Reach,
}

/// Whether control can come to a point, as far as rustc's type checker sees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Never,
    /// Only by a jump that a macro may hide.
    Perhaps,
    Surely,
}

#[derive(Default)]
pub struct Flow {
    nodes: Vec<Node>,
    /// The nodes of each slot's events.
    events: Vec<Vec<NodeId>>,
    /// The nodes that set a slot, with more of the same statement still to be evaluated.
    inner_sets: Vec<NodeId>,
    /// The moves that may be made only after the later nodes of their statement.
    late: HashSet<NodeId>,
    /// The nodes before this one are inside some expression.
    nested_end: usize,
    /// Where each statement's nodes end.
    statement_ends: Vec<NodeId>,
    /// The nodes that drop what a slot may hold before they set it.
    assignments: HashSet<NodeId>,
    pub cursor: Cursor,
}

pub type Region = HashSet<NodeId>;

impl Flow {
    /// Adds a node that control reaches from any of `from`.
    pub fn node(&mut self, from: impl IntoIterator<Item = Cursor>) -> NodeId {
        let id = NodeId(self.nodes.len());
        let reach = if self.nodes.is_empty() { Reach::Surely } else { Reach::Never };
        self.nodes.push(Node { event: None, before: vec![], after: vec![], reach });
        from.into_iter().for_each(|from| self.link(from, id));
        self.cursor = Some(id);
        id
    }

    /// As `node`, but stays unreachable if all of `from` are.
    pub fn join(&mut self, from: impl IntoIterator<Item = Cursor>) {
        let from: Vec<_> = from.into_iter().filter(Option::is_some).collect();
        match from[..] {
            [] => self.cursor = None,
            [only] => self.cursor = only,
            _ => drop(self.node(from)),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn link(&mut self, from: Cursor, to: NodeId) {
        if let Some(from) = from {
            self.nodes[from.0].after.push(to);
            self.nodes[to.0].before.push(from);
            self.nodes[to.0].reach = self.nodes[to.0].reach.max(self.nodes[from.0].reach);
        }
    }

    pub fn reach(&self) -> Reach {
        self.cursor.map_or(Reach::Never, |node| self.nodes[node.0].reach)
    }

    /// Goes on along a way that may not exist.
    pub fn suppose(&mut self) {
        let node = self.node([self.cursor]);
        self.nodes[node.0].reach = self.nodes[node.0].reach.min(Reach::Perhaps);
    }

    pub fn record(&mut self, slot: SlotId, action: Action) -> NodeId {
        let reachable = self.cursor.is_some();
        let id = self.node([self.cursor]);
        self.nodes[id.0].event = Some((slot, action));
        self.events.resize_with(self.events.len().max(slot.0 + 1), Vec::new);
        self.events[slot.0].push(id);
        if action == Action::Set {
            self.inner_sets.push(id);
        }
        self.cursor = reachable.then_some(id);
        id
    }

    pub fn record_assignment(&mut self, slot: SlotId) {
        let node = self.record(slot, Action::Set);
        self.assignments.insert(node);
    }

    /// Notes that the nodes from this one on may come only after the rest of their statement.
    pub fn may_come_late(&mut self, first: NodeId) {
        self.late.extend((first.0..self.nodes.len()).map(NodeId));
    }

    /// The nodes at which a use of the slot begins that may still go on later in its statement.
    pub fn lasting_uses(&self, slot: SlotId) -> impl Iterator<Item = NodeId> {
        let moves = self.events(slot, &[Action::Take, Action::MaybeTake]).into_iter();
        moves.filter(|it| self.late.contains(it)).chain(self.events(slot, &[Action::Use]))
    }

    /// Notes that an expression is evaluated after all the nodes so far.
    pub fn end_expression(&mut self) {
        self.nested_end = self.nodes.len();
    }

    pub fn end_statement(&mut self) {
        let end = NodeId(self.nodes.len());
        if self.inner_sets.last().is_some_and(|set| set.0 + 1 == end.0 && set.0 >= self.nested_end)
        {
            self.inner_sets.pop();
        }
        self.statement_ends.push(end);
    }

    /// The last node whose slot may be written while this use is still going on. In `x == *temp()`,
    /// `x` is named before the temporary is stored, and read after.
    pub fn end_of_use(&self, node: NodeId) -> NodeId {
        let end = self.statement_ends.get(self.statement_ends.partition_point(|&end| end <= node));
        let sets = self.inner_sets.partition_point(|set| end.is_none_or(|end| set < end));
        self.inner_sets[..sets].last().map_or(node, |&set| set.max(node))
    }

    /// The slots to which anything happens from this node on.
    pub fn slots_since(&self, first: NodeId) -> BTreeSet<SlotId> {
        self.nodes[first.0..].iter().filter_map(|it| Some(it.event?.0)).collect()
    }

    pub fn is_set(&self, node: NodeId) -> bool {
        matches!(self.nodes[node.0].event, Some((_, Action::Set)))
    }

    fn action(&self, node: NodeId, slot: SlotId) -> Option<Action> {
        self.nodes[node.0].event.filter(|event| event.0 == slot).map(|event| event.1)
    }

    /// The nodes at which the slot has one of these actions.
    pub fn events(&self, slot: SlotId, actions: &[Action]) -> Vec<NodeId> {
        let nodes = self.events.get(slot.0).into_iter().flatten().copied();
        nodes
            .filter(|&node| self.action(node, slot).is_some_and(|it| actions.contains(&it)))
            .collect()
    }

    fn walk(
        &self,
        from: Vec<NodeId>,
        edges: impl Fn(&Node) -> &[NodeId],
        passes: impl Fn(NodeId) -> bool,
    ) -> Region {
        let (mut region, mut pending) = (Region::new(), from);
        while let Some(node) = pending.pop() {
            for &next in edges(&self.nodes[node.0]) {
                if region.insert(next) && passes(next) {
                    pending.push(next);
                }
            }
        }
        region
    }

    /// The nodes that control can reach from a `Set` of the slot without passing one of `ends`.
    pub fn after_set(&self, slot: SlotId, ends: &[Action]) -> Region {
        let passes = |node| self.action(node, slot).is_none_or(|action| !ends.contains(&action));
        self.walk(self.events(slot, &[Action::Set]), |node| &node.after, passes)
    }

    /// The nodes that control can reach from this one before the slot is set or dropped.
    pub fn until_renewed(&self, slot: SlotId, from: NodeId) -> Region {
        self.until_renewed_or(slot, from, |_| false)
    }

    /// As `until_renewed`, on the ways that pass no node which `ends` them.
    pub fn until_renewed_or(
        &self,
        slot: SlotId,
        from: NodeId,
        ends: impl Fn(NodeId) -> bool,
    ) -> Region {
        let is_renewed = |node| matches!(self.action(node, slot), Some(Action::Set | Action::Drop));
        let mut region =
            self.walk(vec![from], |node| &node.after, |node| !(is_renewed(node) || ends(node)));
        region.retain(|&node| !ends(node));
        region
    }

    /// Whether some way to this node has not set the slot since its scope began.
    pub fn may_be_unset(&self, slot: SlotId, at: NodeId) -> bool {
        let passes = |node| self.action(node, slot) != Some(Action::Set);
        self.walk(vec![at], |node| &node.before, passes).contains(&NodeId(0))
    }

    /// The nodes after which the slot's value may still be read.
    pub fn before_use(&self, slot: SlotId) -> Region {
        let uses = self.events(slot, &[Action::Use, Action::Take, Action::MaybeTake]);
        let passes = |node| !matches!(self.action(node, slot), Some(Action::Set | Action::Drop));
        self.walk(uses, |node| &node.before, passes)
    }

    /// The nodes of `filled`, where the slot may hold a value, at which one of `ends` may also have
    /// left it empty.
    pub fn doubtful(&self, slot: SlotId, filled: &Region, ends: &[Action]) -> Region {
        let leaves_empty = |node: NodeId| match self.action(node, slot) {
            Some(Action::Set) => false,
            Some(action) if ends.contains(&action) => true,
            _ => !filled.contains(&node),
        };
        let is_seed = |node: &NodeId| self.nodes[node.0].before.iter().any(|&it| leaves_empty(it));
        let seeds: Vec<_> = filled.iter().copied().filter(is_seed).collect();
        let passes = |node| filled.contains(&node) && self.action(node, slot) != Some(Action::Set);
        let starts = seeds.iter().copied().filter(|&node| passes(node)).collect();
        let mut region = self.walk(starts, |node| &node.after, passes);
        region.extend(seeds);
        region
    }
}

#[cfg(any(test, feature = "validate"))]
impl Flow {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub fn event(&self, node: NodeId) -> Option<(SlotId, Action)> {
        self.nodes[node.0].event
    }

    pub fn successors(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.0].after
    }

    pub fn is_assignment(&self, node: NodeId) -> bool {
        self.assignments.contains(&node)
    }
}
