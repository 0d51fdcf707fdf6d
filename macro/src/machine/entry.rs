//! What the enum's trait impls call.

use core::pin::Pin;
use core::task::{Context, Poll};

use super::Step;
use crate::{Inspect, State};

/// A generated enum. It has `#[repr(Tag)]`, and a state for each variant.
pub unsafe trait Machine {
    type Tag: Into<usize>;
    const STATES: &'static [State];
    /// The states of a block that it only wraps, as under `#[instrument]`. They are shown for its own,
    /// and the byte after its tag says which the block is in.
    const WRAPPED: &'static [State] = &[];
}

#[inline(always)]
fn tag<F: Machine>(future: &F) -> usize {
    // SAFETY: an enum with a primitive `repr` starts with its tag.
    unsafe { core::ptr::from_ref(future).cast::<F::Tag>().read().into() }
}

#[inline(always)]
fn is_done<F: Machine>(future: &F) -> bool {
    tag(future) + 1 == const { F::STATES.len() }
}

/// A block that tells the enum around it which state it is in.
pub struct Reporting<F> {
    pub(super) block: F,
    pub(super) progress: *mut u8,
}

// SAFETY: the byte is in the enum that owns this, and is written only during its poll.
unsafe impl<F: Send> Send for Reporting<F> {}
// SAFETY: a shared reference gives no access.
unsafe impl<F: Sync> Sync for Reporting<F> {}

impl<F: Future + Inspect> Future for Reporting<F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: the block is pinned with this, and the enum around both is pinned too.
        unsafe {
            let this = self.get_unchecked_mut();
            let poll = Pin::new_unchecked(&mut this.block).poll(cx);
            if poll.is_pending() {
                *this.progress = this.block.state_index() as u8;
            }
            poll
        }
    }
}

#[diagnostic::do_not_recommend]
impl<F: Machine> Inspect for F {
    #[inline]
    fn states(&self) -> &'static [State] {
        if F::WRAPPED.is_empty() { F::STATES } else { F::WRAPPED }
    }

    #[inline]
    fn state_index(&self) -> usize {
        match F::WRAPPED.len() {
            0 => tag(self),
            count if is_done(self) => count - 1,
            // SAFETY: every variant but `Done` has the byte, which the constructor has initialised.
            _ => unsafe {
                core::ptr::from_ref(self).cast::<F::Tag>().add(1).cast::<u8>().read().into()
            },
        }
    }
}

#[inline(always)]
pub unsafe fn poll<F: Machine, S: Step>(
    future: Pin<&mut F>,
    cx: &mut Context<'_>,
    resume: unsafe fn(*mut F, Option<&mut Context<'_>>) -> S,
) -> Poll<S::Output> {
    // SAFETY: the poll loop moves no field that may be pinned.
    let future = unsafe { future.get_unchecked_mut() };
    // SAFETY: the caller passes the poll loop of this enum.
    let step = unsafe { resume(future, Some(cx)) };
    let poll = step.into_poll(is_done(future));
    #[cfg(feature = "backtrace")]
    if poll.is_pending() && F::WRAPPED.is_empty() {
        crate::backtrace::suspended(future, cx);
    }
    poll
}

/// A state's name, its line, what it awaits, and its variables.
type Row = (&'static str, u32, &'static str, &'static [&'static str]);

pub const fn states<const N: usize>(
    function: &'static str,
    file: &'static str,
    rows: [Row; N],
) -> [State; N] {
    const BLANK: State =
        State { function: "", name: "", awaiting: "", file: "", line: 0, variables: &[] };
    let (mut states, mut at) = ([BLANK; N], 0);
    while at < N {
        let (name, line, awaiting, variables) = rows[at];
        states[at] = State { function, name, awaiting, file, line, variables };
        at += 1;
    }
    states
}
