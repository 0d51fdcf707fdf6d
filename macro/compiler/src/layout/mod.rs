//! Decides which slots each state holds, and in what order.

mod forest;
mod occupancy;
mod shape;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "validate"))]
mod validate;

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use proc_macro2::TokenStream;

use crate::mir::{Graph, NodeId, Retention, SlotId};
use forest::{Forest, Tenancy};
use occupancy::Occupancy;
pub use shape::{Plan, Shape, WrittenType, WrittenTypes};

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
    /// The states in which it may have a value that is still used or dropped.
    pub held: Vec<usize>,
    /// Before this node, it is empty.
    pub first_node: Option<NodeId>,
    /// Set if some state has a field for the [`Phase::Remains`] of the slot.
    pub release: Option<Release>,
    /// Whether the first poll copies it from its field to the stack, so that later fields can have that room.
    pub is_evicted: bool,
    /// Set if the rest of the slot must drop in place.
    pub margin: Option<Margin>,
}

/// When a slot has a margin.
pub enum Margin {
    /// The enum's types are written, and cannot depend on a mode.
    Always,
    IfPartMoves,
}

#[derive(Clone)]
pub enum Room {
    /// No state holds it.
    Stack,
    Field {
        after: Option<Position>,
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
    /// As `In`, but if its one doubtful use moves it, only before the given state.
    UnlessMoved(RangeInclusive<usize>, usize),
    Flag(usize),
}

/// Why a variable may need no room after its last use. Only its type can tell.
#[derive(Clone)]
pub enum Release {
    /// The use has this mode, and may move it.
    IfMoved(TokenStream),
    /// Nothing borrows it, and it may have no destructor.
    IfNoDrop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Whole,
    /// After the last use: the whole value in the same place, or nothing, by its [`Release`].
    Remains,
    /// The margin, which is in one field with the whole value.
    Margin,
}

/// A place in the enum. Every variant that has it has it at the same offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub slot: SlotId,
    pub phase: Phase,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub slot: SlotId,
    pub phase: Phase,
    /// Whether it is only there to keep later fields in place.
    pub is_hole: bool,
}

impl Field {
    pub fn position(&self) -> Position {
        Position { slot: self.slot, phase: self.phase }
    }
}

/// What the enum knows of the fields' types.
#[derive(Clone, Copy)]
pub enum Types<'a> {
    /// The probe gives them, so a field's size can depend on what rustc infers.
    Inferred,
    /// They are written, but for those of the slots that this picks, which share a room at the end.
    Written(&'a dyn Fn(SlotId) -> bool),
}

/// The arguments that leave a hole, though only the first poll reads them and nothing points at them.
fn idle_arguments(graph: &Graph, tenancies: &[Tenancy], forest: &Forest) -> HashSet<SlotId> {
    let holes = forest.variants.iter().flatten().filter(|it| it.is_hole);
    let holes: HashSet<_> = holes.map(|it| it.slot).collect();
    let is_idle = |it: &&Tenancy| {
        let slot = &graph.slots[it.slot.0];
        slot.plain && slot.retention == Retention::Value && it.states == [0]
    };
    tenancies.iter().filter(is_idle).map(|it| it.slot).filter(|it| holes.contains(it)).collect()
}

impl Layout {
    pub fn of(graph: &Graph, types: Types<'_>) -> Self {
        let (mut placements, mut tenancies, mut releases) = (Vec::new(), Vec::new(), Vec::new());
        let (mut flags, mut real_drops) = (graph.reserved_flags, HashSet::new());
        for (at, slot) in graph.slots.iter().enumerate() {
            let occupancy = Occupancy::of(graph, SlotId(at));
            real_drops.extend(occupancy.real_drops());
            let (tenancy, release) = occupancy.tenancy(types).unzip();
            let room = match tenancy {
                None => Room::Stack,
                Some(_) => {
                    // A type with written fields is dropped by code that knows no mode.
                    let needs_no_mode = |it: &Filled| {
                        !matches!((it, types), (Filled::UnlessMoved(..), Types::Written(_)))
                    };
                    let filled = occupancy.filled().filter(needs_no_mode).unwrap_or_else(|| {
                        flags += 1;
                        Filled::Flag(flags - 1)
                    });
                    Room::Field { after: None, filled }
                }
            };
            let (part_flags, held) = (flags..flags + slot.part_flags(), occupancy.held());
            flags = part_flags.end;
            let first_node = occupancy.first_node();
            let margin = slot.is_anchored().then_some(match types {
                Types::Inferred => Margin::IfPartMoves,
                Types::Written(_) => Margin::Always,
            });
            placements.push(Placement {
                room,
                part_flags,
                held,
                first_node,
                release: None,
                is_evicted: false,
                margin,
            });
            tenancies.extend(tenancy);
            releases.push(release.flatten());
        }

        let mut forest = forest::arrange(&tenancies, graph.suspensions.len());
        let evicted = idle_arguments(graph, &tenancies, &forest);
        if !evicted.is_empty() {
            for tenancy in tenancies.iter_mut().filter(|it| evicted.contains(&it.slot)) {
                tenancy.moments.retain(|&it| it <= graph.suspensions[0]);
                tenancy.surely.clone_from(&tenancy.moments);
                placements[tenancy.slot.0].is_evicted = true;
            }
            forest = forest::arrange(&tenancies, graph.suspensions.len());
        }
        for (slot, parent) in forest.parents {
            if let Room::Field { after, .. } = &mut placements[slot.0].room {
                *after = Some(parent);
            }
        }
        for field in forest.variants.iter().flatten().filter(|it| it.phase == Phase::Remains) {
            placements[field.slot.0].release.clone_from(&releases[field.slot.0]);
        }
        Self { placements, variants: forest.variants, flag_bytes: flags.div_ceil(8), real_drops }
    }

    /// The places that the variants have, in order.
    pub fn positions(&self) -> Vec<Position> {
        let positions = self.variants.iter().flatten().map(Field::position);
        positions.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The margin that the field at this position has.
    pub fn margin_of(&self, Position { slot, .. }: Position) -> Option<Position> {
        self.placements[slot.0].margin.as_ref().map(|_| Position { slot, phase: Phase::Margin })
    }

    /// Everything that the enum needs a type for.
    pub fn positions_and_margins(&self) -> Vec<Position> {
        let positions = self.positions().into_iter();
        positions.flat_map(|it| std::iter::once(it).chain(self.margin_of(it))).collect()
    }

    /// The first state that holds a slot which has a field.
    pub fn first_state(&self, slot: SlotId) -> usize {
        let holds = |fields: &Vec<Field>| fields.iter().any(|it| it.slot == slot && !it.is_hole);
        self.variants.iter().position(holds).expect("some state holds a field")
    }

    pub fn is_field(&self, slot: SlotId) -> bool {
        !matches!(self.placements[slot.0].room, Room::Stack)
    }
}
