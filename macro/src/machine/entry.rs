//! What the enum's trait impls call.

use core::marker::PhantomData;
use core::pin::Pin;
use core::ptr::{self, NonNull};
use core::task::{Context, Poll};

use super::Step;
use crate::{Inspect, State};

/// A generated enum. It has a state for each variant.
pub unsafe trait Machine {
    /// Whether it is `repr(u16)`, and not `repr(u8)`.
    const HAS_WIDE_TAG: bool = false;
    const STATES: &'static [State];
    /// The states of a block that it only wraps, as under `#[instrument]`. They are shown for its own,
    /// and the byte after its tag says which the block is in.
    const WRAPPED: &'static [State] = &[];
}

#[inline(always)]
fn tag<F: Machine>(future: &F) -> usize {
    let tag = ptr::from_ref(future);
    // SAFETY: an enum with a primitive `repr` starts with its tag.
    unsafe {
        if F::HAS_WIDE_TAG { *tag.cast::<u16>() as usize } else { *tag.cast::<u8>() as usize }
    }
}

#[inline(always)]
pub(super) fn is_done<F: Machine>(future: &F) -> bool {
    tag(future) + 1 == const { F::STATES.len() }
}

/// A block that tells the enum around it which state it is in. Its lifetime keeps it from leaving that enum.
pub struct Reporting<'poll, F> {
    pub(super) block: F,
    pub(super) progress: *mut u8,
    pub(super) poll: PhantomData<&'poll ()>,
}

// SAFETY: the byte is in the enum that owns this, and is written only during its poll.
unsafe impl<F: Send> Send for Reporting<'_, F> {}
// SAFETY: a shared reference gives no access.
unsafe impl<F: Sync> Sync for Reporting<'_, F> {}

impl<F: Future + Inspect> Future for Reporting<'_, F> {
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
                ptr::from_ref(self).cast::<u8>().add(1 + F::HAS_WIDE_TAG as usize).read().into()
            },
        }
    }
}

/// What a poll loop is called with: the enum, and a context, unless it is to cancel.
///
/// `E` is the enum where the loop can name it, and otherwise `()`.
pub struct Call<E = ()> {
    pub(super) future: *mut E,
    cx: Option<NonNull<Context<'static>>>,
}

// Its methods take it by value, so that none of a user's blanket trait comes before them.
impl<E> Copy for Call<E> {}

impl<E> Clone for Call<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Call<E> {
    #[inline(always)]
    pub unsafe fn poll<F>(future: &mut Pin<&mut F>, cx: &mut Context<'_>) -> Self {
        // SAFETY: the poll loop moves no field that may be pinned.
        let future = unsafe { future.as_mut().get_unchecked_mut() };
        Self { future: ptr::from_mut(future).cast(), cx: Some(NonNull::from(cx).cast()) }
    }

    #[inline(always)]
    pub unsafe fn context<'a>(self) -> Option<&'a mut Context<'a>> {
        match self.cx {
            // SAFETY: the call does not outlast the poll, and no future can tell the context's lifetime.
            Some(cx) => Some(unsafe { cx.cast().as_mut() }),
            None => None,
        }
    }
}

/// Ends a poll. `Future::poll` calls the loop itself, or backtraces would have one more frame.
#[inline(always)]
#[cfg_attr(not(feature = "backtrace"), expect(unused_variables))]
pub fn polled<F: Machine, S: Step>(
    step: S,
    future: Pin<&mut F>,
    cx: &Context<'_>,
) -> Poll<S::Output> {
    let future = &*future;
    let poll = step.into_poll(is_done(future));
    #[cfg(feature = "backtrace")]
    if poll.is_pending() && F::WRAPPED.is_empty() {
        crate::backtrace::suspended(future, cx);
    }
    poll
}

/// Runs the poll loop with no context, so that it drops what the enum holds.
#[inline(always)]
pub unsafe fn cancel<F: Machine, E, S>(future: &mut F, resume: unsafe fn(Call<E>) -> S) {
    if !is_done(future) {
        // SAFETY: the caller passes the poll loop of this enum.
        unsafe { resume(Call { future: ptr::from_mut(future).cast(), cx: None }) };
    }
}

/// Is implemented for nothing. Coherence must allow that this crate could do so, so an `impl Unpin`
/// with this bound never applies, and yet conflicts with any other.
#[diagnostic::on_unimplemented(
    message = "this future cannot be unpinned",
    label = "it may borrow from itself, so it is not `Unpin`",
    note = "use `pin!` or `Box::pin`, or declare it with `#[unsugar(Unpin)]`"
)]
pub trait NeverUnpin {}

/// A state's name, its line, what it awaits, and its variables.
type Row = (&'static str, u32, &'static str, &'static [&'static str]);

/// The name, the file and the last line of a function with `N` states.
pub struct Source<const N: usize>(pub &'static str, pub &'static str, pub u32);

impl<const N: usize> Source<N> {
    /// A state for each row, and `Done`.
    pub const fn states(self, rows: &[Row]) -> [State; N] {
        let Self(function, file, last_line) = self;
        const BLANK: State =
            State { function: "", name: "", awaiting: "", file: "", line: 0, variables: &[] };
        let (mut states, mut at) = ([BLANK; N], 0);
        while at < N {
            let (name, line, awaiting, variables) =
                if at < rows.len() { rows[at] } else { ("Done", last_line, "", BLANK.variables) };
            states[at] = State { function, name, awaiting, file, line, variables };
            at += 1;
        }
        states
    }
}
