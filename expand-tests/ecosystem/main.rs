//! The macros and attributes of other crates, with the real crates.

// The copies of a body allow `warnings`, which does not cover a lint that is denied.
#![deny(unused)]

#[allow(dead_code, unused_macros)]
#[path = "../conformance/harness.rs"]
mod harness;
mod listeners;
mod stacking;
#[path = "../conformance/wiring.rs"]
mod wiring;

wiring::topics![conditions, errors, futures_macros, instrumented, logging, operands, tokio_macros];

#[rustversion::since(1.95)]
mod recent {
    crate::wiring::topics![selection];
}
