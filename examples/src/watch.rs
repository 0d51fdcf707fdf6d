//! Shows the states that a future goes through.

use std::fmt::Debug;
use std::future::poll_fn;
use std::pin::pin;

use unsugar::Inspect;
use unsugar_runtime::block_on;

/// Runs `future`, and prints its state at the start and after each poll.
///
/// Returns its output, and the names of those states.
pub fn watch<F>(future: F) -> (F::Output, Vec<&'static str>)
where
    F: Future<Output: Debug> + Inspect,
{
    let mut future = pin!(future);
    let mut states = vec![future.state().name()];
    println!("{:<24}{}", "created", future.state());
    let output = block_on(poll_fn(|cx| {
        let poll = future.as_mut().poll(cx);
        println!("{:<24}{}", format!("poll -> {poll:?} "), future.state());
        states.push(future.state().name());
        poll
    }));
    println!();
    (output, states)
}
