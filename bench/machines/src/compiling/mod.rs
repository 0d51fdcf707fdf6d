//! What the macro costs at compile time.

mod annotate;
mod package;
mod published;
mod scaling;

pub use published::{CRATES, print as print_published};
pub use scaling::{DIMENSIONS, print as print_scaling};
