//! Unknown macros: how they see variables, and what they may hide.

pub mod enclosing;
pub mod extended_borrow;
pub mod extension;
pub mod held_macro;
pub mod hidden_jumps;
pub mod loan;
pub mod local_macro;
pub mod macro_call;
pub mod macro_scrutinee;
pub mod region;

use std::collections::HashMap;

use super::macro_moves::refills::Change;
use crate::hir::UseId;

/// What lowering knows of the macros so far.
#[derive(Default)]
pub struct Notes {
    /// Those around this point.
    pub regions: Vec<region::Region>,
    /// How many held blocks are around it.
    pub holding: usize,
    /// For each use by a macro, the use before which its loan is made.
    pub lent_from: HashMap<UseId, UseId>,
    /// For each one that may hide a jump, how many targets are around it.
    pub doubtful_jumps: Vec<usize>,
    /// How many have a name that tells nothing of how they leave.
    pub jumping: usize,
    /// How many calls of the body's own macros have reached a slot.
    pub anchored_calls: usize,
    pub has_anchor: bool,
    /// Whether one may have declared a variable or extended a temporary, which it could not before a barrier.
    pub has_a_bare_one: bool,
    pub changes: Vec<Change>,
    pub weighed: Vec<extension::Weighed>,
}
