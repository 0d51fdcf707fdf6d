//! `#[unsugar]` rewrites an unchanged `async fn` into a visible state machine.

#![no_std]

#[cfg(feature = "backtrace")]
pub mod backtrace;
mod inspect;
#[doc(hidden)]
pub mod machine;

pub use inspect::{Inspect, State};
pub use unsugar_attribute::unsugar;
