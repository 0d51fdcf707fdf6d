//! Blocks, statements, branches, loops and awaits.

pub mod block;
pub mod branch;
pub mod expectation;
pub mod guard;
pub mod looping;
pub mod pattern;
pub mod statement;
pub mod suspend;
