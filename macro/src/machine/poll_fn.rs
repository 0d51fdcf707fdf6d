//! Awaits a `poll_fn` that holds only borrows, without storing it.

use core::future::PollFn;
use core::pin::pin;
use core::task::{Context, Poll};

/// Another function of that name could have effects, or a future with a state.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] takes this to be `core::future::poll_fn`, and it is not",
    note = "call core's, or keep this one's future in a variable: `let future = ..; future.await`"
)]
pub trait CorePollFn {}

impl<F> CorePollFn for PollFn<F> {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn poll_anew<F: Future + CorePollFn>(future: F, cx: &mut Context<'_>) -> Poll<F::Output> {
    pin!(future).poll(cx)
}
