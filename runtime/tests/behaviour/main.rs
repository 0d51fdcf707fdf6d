//! The runtime as its users see it. Tests that need the process to themselves are in `process.rs`.

mod attributes;
mod backtraces;
mod blocking;
mod budget;
mod combinators;
mod completion;
#[path = "../support/deadline.rs"]
mod deadline;
#[path = "../support/drivers.rs"]
mod drivers;
mod dumps;
mod ecosystem;
mod entering;
mod fairness;
mod files;
mod join_sets;
mod large_values;
mod misuse;
mod probes;
mod readiness;
mod refusal;
mod scheduling;
mod shared_files;
mod shutdown;
mod signals;
mod sockets;
mod streams;
mod stuck_threads;
mod tasks;
mod timers;
mod wakers;
