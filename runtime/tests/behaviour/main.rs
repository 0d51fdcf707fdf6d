//! The runtime as its users see it. Tests that need the process to themselves are in `process.rs`.

mod backtraces;
mod blocking;
mod combinators;
#[path = "../support/deadline.rs"]
mod deadline;
mod dumps;
mod ecosystem;
mod fairness;
mod misuse;
mod probes;
mod readiness;
mod scheduling;
mod shutdown;
mod sockets;
mod tasks;
mod timers;
