//! Facts about the tree that need more than one look at it.

mod captures;
mod liveness;
mod needs;
#[cfg(test)]
mod tests;

pub use captures::{Captures, Guessing, Parts};
pub use liveness::Liveness;
pub use needs::Needs;
