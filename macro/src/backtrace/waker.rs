//! The waker that asks generated futures where they stop.

use core::ops::Range;
use core::pin::Pin;
use core::ptr;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};

use super::{Frame, Home, encloses};
use crate::State;
use crate::machine::Machine;

/// Polls `future` once, and gives `report` each annotated function that suspends, innermost first.
///
/// This is an ordinary poll: the future may advance or finish, and whatever it waits for will wake
/// the waker of `cx`. The [module](super) has an example.
///
/// A future is missed if it is polled with some other waker, as those in a `FuturesUnordered` are.
/// `report` is `Sync` because a waker is. If it panics, the process aborts.
pub fn trace<F: Future + ?Sized>(
    future: Pin<&mut F>,
    cx: &mut Context<'_>,
    report: impl Fn(Frame) + Sync,
) -> Poll<F::Output> {
    let start = ptr::from_ref(&*future).addr();
    let tracer = Tracer {
        real: cx.waker(),
        report: &report,
        root: start..start + size_of_val(&*future),
        reported: AtomicUsize::new(0),
        saw_a_leaf: AtomicBool::new(false),
    };
    // SAFETY: a `Tracer` is `Sync`, and outlives this waker, which is only lent out. Its clones are
    // clones of the real waker, so nothing that points to the tracer is left after the poll.
    let waker = unsafe { Waker::new(ptr::from_ref(&tracer).cast(), &TRACING) };
    future.poll(&mut Context::from_waker(&waker))
}

/// What [`record`] must know of a future's type. As one constant, it adds little to each poll's code.
struct Kind {
    states: &'static [State],
    size: usize,
    has_wide_tag: bool,
}

/// What every generated future does before it returns `Pending`.
#[inline(always)]
pub(crate) fn suspended<F: Machine>(future: &F, cx: &Context<'_>) {
    if is_tracing(cx.waker()) {
        let kind = const {
            &Kind { states: F::STATES, size: size_of::<F>(), has_wide_tag: F::HAS_WIDE_TAG }
        };
        // SAFETY: the waker has just been recognised, and `kind` is that of the future.
        unsafe { record(ptr::from_ref(future).cast(), kind, cx.waker()) }
    }
}

#[inline(always)]
fn is_tracing(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &TRACING)
}

/// It is `extern "C"` so that it cannot unwind, which spares each caller a landing pad.
///
/// # Safety
///
/// `waker` must have the vtable [`TRACING`], and `future` must point to a future of that kind.
#[cold]
#[inline(never)]
unsafe extern "C" fn record(future: *const u8, kind: &Kind, mut waker: &Waker) {
    // SAFETY: the enum starts with its tag.
    let tag = unsafe { if kind.has_wide_tag { *future.cast::<u16>() } else { u16::from(*future) } };
    let (state, bytes) = (&kind.states[usize::from(tag)], future.addr()..future.addr() + kind.size);
    // One traced future may be inside another, and then both want the frame.
    while is_tracing(waker) {
        // SAFETY: only `trace` makes a waker with this vtable.
        let tracer = unsafe { Tracer::at(waker.data()) };
        let stack = waker.data().addr().abs_diff(ptr::from_ref(&bytes).addr());
        tracer.record(state, bytes.clone(), stack);
        waker = tracer.real;
    }
}

struct Tracer<'a> {
    real: &'a Waker,
    report: &'a (dyn Fn(Frame) + Sync),
    /// The addresses of the traced future.
    root: Range<usize>,
    // Some targets have atomic loads and stores only. A race between threads that share the waker
    // could misplace a frame, and nothing worse.
    reported: AtomicUsize,
    saw_a_leaf: AtomicBool,
}

/// A `static`, because a constant may have a different address at each use.
static TRACING: RawWakerVTable = RawWakerVTable::new(clone, wake, wake, |_| {});

unsafe fn clone(data: *const ()) -> RawWaker {
    // SAFETY: `data` is that of a waker with this vtable.
    let real = core::mem::ManuallyDrop::new(unsafe { Tracer::at(data) }.for_a_leaf().clone());
    RawWaker::new(real.data(), real.vtable())
}

unsafe fn wake(data: *const ()) {
    // SAFETY: as in `clone`.
    unsafe { Tracer::at(data) }.for_a_leaf().wake_by_ref();
}

impl<'a> Tracer<'a> {
    /// # Safety
    ///
    /// `data` must come from a waker that `trace` made, and that is borrowed for `'a`.
    unsafe fn at(data: *const ()) -> &'a Self {
        // SAFETY: the caller's promise.
        unsafe { &*data.cast() }
    }

    fn for_a_leaf(&self) -> &Waker {
        self.saw_a_leaf.store(true, Relaxed);
        self.real
    }

    fn record(&self, state: &'static State, bytes: Range<usize>, stack: usize) {
        let (order, follows_a_leaf) = (self.reported.load(Relaxed), self.saw_a_leaf.load(Relaxed));
        self.reported.store(order + 1, Relaxed);
        self.saw_a_leaf.store(false, Relaxed);
        let home = if bytes == self.root {
            Home::Root
        } else if encloses(&self.root, &bytes) {
            Home::Inline
        } else {
            Home::Boxed
        };
        (self.report)(Frame {
            state,
            order,
            bytes,
            home,
            stack,
            follows_a_leaf,
            first: 0,
            depth: 0,
        });
    }
}
