//! What the macro costs at compile time.

mod annotate;
mod methods;
mod package;
mod published;
mod scaling;

pub use methods::{KINDS, print as print_methods};
pub use published::{CRATES, print as print_published};
pub use scaling::{DIMENSIONS, print as print_scaling};
