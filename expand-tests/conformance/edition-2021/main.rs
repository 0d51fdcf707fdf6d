//! The conformance cases in edition 2021.

#[path = "../both_editions.rs"]
mod both_editions;
#[allow(dead_code, unused_macros)]
#[path = "../harness.rs"]
mod harness;
#[path = "../wiring.rs"]
mod wiring;
