//! Most faults in a runtime show as a hang, so every test runs against a deadline.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

/// Far beyond what any test needs, even on a loaded machine.
const DEADLINE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn bounded(test: impl FnOnce() -> io::Result<()> + Send + 'static) {
    let (running, ended) = mpsc::channel::<()>();
    let thread = thread::spawn(move || {
        let _running = running;
        test()
    });
    assert_ne!(ended.recv_timeout(DEADLINE), Err(RecvTimeoutError::Timeout), "the test hangs");
    thread.join().unwrap_or_else(|panic| resume_unwind(panic)).unwrap();
}
