//! What generated functions call. It is compiled once, so that a batch holds little else.

mod addresses;
mod futures;
#[allow(dead_code, unused_macros)]
#[path = "../../expand-tests/conformance/harness.rs"]
mod harness;
mod locations;
mod macros;
pub mod movable;
mod namesakes;
mod pointers;
mod runner;
mod shadows;
mod values;
pub mod view;

pub use std::future::ready;
pub use std::panic::Location;
pub use std::pin::pin;

pub use addresses::*;
pub use futures::{both_of, pause, pause_with};
pub use harness::{Case, Driver, Noisy, noisy};
pub use locations::*;
pub use macros::{Success, log_tokens};
pub use namesakes::process::exit;
pub use namesakes::*;
pub use pointers::*;
pub use runner::{again, compare_all, flip, run_int, run_option, run_result};
pub use shadows::*;
pub use values::*;
