//! The enum during one poll.

use core::cell::{Cell, UnsafeCell};
use core::hint::assert_unchecked;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit, transmute_copy};
use core::ptr;

use super::{Carry, Offset, Slot, Step, Ty};

/// Reads the tag on entry and writes it on exit. Any exit of the loop but
/// [`suspend`](Self::suspend), a panic included, leaves the enum `Done`.
///
/// `State` is a fieldless enum with the future's `repr`, whose first variants are the future's.
pub struct Frame<State, S> {
    raw: RawFrame,
    done: ManuallyDrop<State>,
    step: PhantomData<fn() -> S>,
}

/// The part of a [`Frame`] that slots consult.
pub struct RawFrame {
    pub(super) base: *mut u8,
    pub(super) entered: u16,
    pub(super) flags: *mut u8,
    fields_start: usize,
    leaving: Cell<Leaving>,
}

#[derive(Clone, Copy)]
enum Leaving {
    /// The slots drop their values. The enum is being dropped, so its tag no longer matters.
    Cancelled,
    /// The slots drop their values, and the enum becomes `Done`.
    Finished,
    /// Nothing changes.
    Suspended,
}

#[inline(always)]
pub(super) fn tag<State>(state: &State) -> u16 {
    // SAFETY: `State` is a fieldless `repr(u8)` or `repr(u16)` enum.
    unsafe {
        match size_of::<State>() {
            1 => transmute_copy::<State, u8>(state) as u16,
            _ => transmute_copy::<State, u16>(state),
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn polled_again(function: &&str) -> ! {
    panic!("`{function}` polled after completion")
}

/// Room on the stack. It is apart from its slot, so that a borrow of the value does not keep the
/// slot out of registers.
pub struct Stack<T>(pub(super) UnsafeCell<MaybeUninit<T>>);

impl<State, S: Step> Frame<State, S> {
    #[inline(always)]
    pub(super) unsafe fn new(future: *mut (), done: State) -> Self {
        // SAFETY: an enum with a primitive `repr` starts with its tag, and `Done` is its last.
        let entered = unsafe {
            let entered = tag(&*future.cast::<State>());
            assert_unchecked(entered <= tag(&done));
            entered
        };
        let raw = RawFrame {
            base: future.cast(),
            entered,
            flags: future.cast::<u8>().wrapping_add(size_of::<State>()),
            fields_start: size_of::<State>(),
            leaving: Cell::new(Leaving::Cancelled),
        };
        Self { raw, done: ManuallyDrop::new(done), step: PhantomData }
    }

    /// Says that flags take this many bytes after the tag.
    #[inline(always)]
    pub unsafe fn with_flags(mut self, bytes: usize) -> Self {
        self.raw.fields_start += bytes;
        self
    }

    /// The first field of a variant, which the enum declares with the type `Twin`.
    #[inline(always)]
    pub fn first<T, Twin>(&self, twin: Ty<Twin>) -> Offset<'_, T, Twin> {
        Offset::following(&self.raw, self.raw.fields_start, twin)
    }

    #[inline(always)]
    pub fn stack<T>(&self) -> Stack<T> {
        Stack(UnsafeCell::new(MaybeUninit::uninit()))
    }

    /// A value that no state holds, so that it can live on this poll's stack.
    #[inline(always)]
    pub fn local<'f, T>(&'f self, stack: &'f Stack<T>) -> Slot<'f, T> {
        Slot::new(&self.raw, stack.0.get().cast(), Cell::new(false))
    }

    /// A slot for the probe.
    pub fn slot<T>(&self) -> Slot<'_, T> {
        super::any()
    }

    #[inline(always)]
    pub fn carry<T>(&self) -> Carry<T> {
        Carry(Cell::new(MaybeUninit::uninit()))
    }

    /// Leaves with no output, and lets every slot drop its value.
    #[inline(always)]
    pub fn cancel(&self) -> S {
        S::pending()
    }

    /// Runs the poll loop, from the state that the enum is in.
    ///
    /// The loop is a closure, so the borrow checker keeps its variables from being borrowed by a
    /// slot. That is the safety net: a miss in the analysis fails the build, and nothing dangles.
    #[inline(always)]
    pub unsafe fn run(&self, poll_loop: impl FnOnce(State) -> S) -> S {
        self.raw.leaving.set(Leaving::Finished);
        // SAFETY: as in `new`.
        poll_loop(unsafe { self.raw.base.cast::<State>().read() })
    }

    #[inline(always)]
    #[track_caller]
    pub fn polled_again(&self, function: &'static &'static str) -> ! {
        // `Done` has no flags for the slots to read.
        self.raw.leaving.set(Leaving::Suspended);
        polled_again(function)
    }

    /// Leaves with every slot as it is, to go on in `state`.
    #[inline(always)]
    pub unsafe fn suspend(&self, state: State) -> S {
        // SAFETY: the fields of that variant hold what the slots have left in them.
        unsafe { self.raw.base.cast::<State>().write(state) };
        self.raw.leaving.set(Leaving::Suspended);
        S::pending()
    }

    #[inline(always)]
    pub fn finish(&self, output: S::Output) -> S {
        S::ready(output)
    }
}

impl RawFrame {
    #[inline(always)]
    pub(super) fn is_suspending(&self) -> bool {
        matches!(self.leaving.get(), Leaving::Suspended)
    }
}

impl<State, S> Drop for Frame<State, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Leaving::Finished = self.raw.leaving.get() {
            // SAFETY: `Done` has no fields.
            unsafe { self.raw.base.cast::<State>().write(ptr::read(&*self.done)) }
        }
    }
}
