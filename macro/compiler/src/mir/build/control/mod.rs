//! Blocks, statements, branches, loops and awaits.

pub mod block;
pub mod branch;
pub mod common_type;
pub mod empty_variants;
pub mod expectation;
pub mod guard;
pub mod late_branches;
pub mod looping;
pub mod pattern;
pub mod statement;
pub mod suspend;
