//! Moves out of a part of a slot, and how the rest is dropped.

pub mod anchor;
pub mod arrays;
pub mod dead_ends;
pub mod dismantle;
pub mod moving_pattern;
pub mod parts;
pub mod replayed_pattern;
pub mod unwinding;
