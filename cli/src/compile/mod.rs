//! Runs Cargo and rustc.
//!
//! `cargo check` builds the real package, with this program as its rustc wrapper, which notes each
//! command line. That command is then run once more on a mirror of the source, with probes added.

mod lockfile;
mod mirror;
mod probing;
mod project;
mod target;
pub mod wrapper;

pub use probing::Prober;
pub use project::Project;
pub use target::Target;
pub use wrapper::Invocation;
