//! Runs Cargo and rustc.
//!
//! `cargo check` builds the real package, with this program as its rustc wrapper, which notes each
//! command line. That command is then run once more on a mirror of the source, with probes added.

mod cargo;
mod check;
mod invocation;
mod lockfile;
mod mirror;
mod packages;
mod probed_source;
mod probing;
mod project;
mod scratch;
mod support;
mod target;
pub mod wrapper;

pub use check::{Checker, Errors, Unit};
pub use probing::{Prober, Unmeasured};
pub use project::Project;
pub use scratch::Scratch;
pub use target::Target;
