//! What the enum's trait impls call.

use core::pin::Pin;
use core::task::{Context, Poll};

use super::Step;
use crate::{Inspect, State};

#[inline(always)]
pub unsafe fn poll<F: Inspect, S: Step>(
    future: Pin<&mut F>,
    cx: &mut Context<'_>,
    resume: unsafe fn(*mut F, Option<&mut Context<'_>>) -> S,
) -> Poll<S::Output> {
    // SAFETY: the poll loop moves no field that may be pinned.
    let future = unsafe { future.get_unchecked_mut() };
    // SAFETY: the caller passes the poll loop of this enum.
    let step = unsafe { resume(future, Some(cx)) };
    let poll = step.into_poll(future.state_index() + 1 == future.states().len());
    if poll.is_pending() {
        // SAFETY: the table has an entry for each variant.
        unsafe { crate::backtrace::suspended(future, cx) };
    }
    poll
}

#[inline(always)]
pub unsafe fn tag_of<Tag: Into<usize>, F>(future: &F) -> usize {
    // SAFETY: `F` is an enum with `#[repr(Tag)]`.
    unsafe { core::ptr::from_ref(future).cast::<Tag>().read().into() }
}

pub const fn state(
    function: &'static str,
    name: &'static str,
    awaiting: &'static str,
    file: &'static str,
    line: u32,
    variables: &'static [&'static str],
) -> State {
    State { function, name, awaiting, file, line, variables }
}
