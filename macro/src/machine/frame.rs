//! The enum during one poll.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute_copy};

use super::{Carry, Local, Offset, Step, Ty};

/// Reads the tag on entry and writes it on exit. Any exit but [`suspend`](Self::suspend), a panic
/// included, leaves the enum `Done`.
///
/// `State` is a fieldless enum with the future's `repr`, whose first variants are the future's.
pub struct Frame<State, S> {
    raw: RawFrame,
    types: PhantomData<fn(State) -> S>,
}

/// The part of a [`Frame`] that slots consult.
pub struct RawFrame {
    base: *mut u8,
    tag_size: usize,
    entered: u16,
    done: u16,
    leaving: Cell<u16>,
    /// Where the tag and the flags end.
    fields_start: usize,
}

#[inline(always)]
pub(super) fn tag<State>(state: State) -> u16 {
    const { assert!(size_of::<State>() <= 2) };
    // SAFETY: `State` is a fieldless `repr(u8)` or `repr(u16)` enum.
    unsafe {
        match size_of::<State>() {
            1 => transmute_copy::<State, u8>(&state).into(),
            _ => transmute_copy::<State, u16>(&state),
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn polled_again(function: &str) -> ! {
    panic!("`{function}` polled after completion")
}

impl<State, S: Step> Frame<State, S> {
    #[inline(always)]
    pub(super) unsafe fn new(future: *mut (), done: State) -> Self {
        let done = tag(done);
        let raw = RawFrame {
            base: future.cast(),
            tag_size: size_of::<State>(),
            // SAFETY: an enum with a primitive `repr` starts with its tag.
            entered: tag(unsafe { future.cast::<State>().read() }),
            done,
            leaving: Cell::new(done),
            fields_start: size_of::<State>(),
        };
        Self { raw, types: PhantomData }
    }

    /// Sets aside the bytes after the tag for flags, and clears them on the first poll.
    #[inline(always)]
    pub unsafe fn with_flags(mut self, bytes: usize) -> Self {
        if self.raw.is_first_poll() {
            // SAFETY: every variant that has fields begins with the flags.
            unsafe { self.raw.base.add(self.raw.tag_size).write_bytes(0, bytes) };
        }
        self.raw.fields_start += bytes;
        self
    }

    /// The first field of a variant, which the enum declares with the type `Twin`.
    #[inline(always)]
    pub fn first<T, Twin>(&self, twin: Ty<Twin>) -> Offset<'_, T, Twin> {
        Offset::following(&self.raw, self.raw.fields_start, twin)
    }

    /// A value that no state holds, so that it can live on this poll's stack.
    #[inline(always)]
    pub fn local<T>(&self) -> Local<'_, T> {
        Local::on_stack(&self.raw)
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
        // SAFETY: as in `new`.
        poll_loop(unsafe { self.raw.base.cast::<State>().read() })
    }

    #[inline(always)]
    #[track_caller]
    pub fn polled_again(&self, function: &'static str) -> ! {
        polled_again(function)
    }

    /// Leaves with every slot as it is, to go on in `state`.
    #[inline(always)]
    pub unsafe fn suspend(&self, state: State) -> S {
        self.raw.leaving.set(tag(state));
        S::pending()
    }

    #[inline(always)]
    pub fn finish(&self, output: S::Output) -> S {
        S::ready(output)
    }
}

impl RawFrame {
    #[inline(always)]
    pub(super) fn at<T>(&self, offset: usize) -> *mut T {
        // SAFETY: `Offset` computes the offsets of the enum's own fields.
        unsafe { self.base.add(offset).cast() }
    }

    #[inline(always)]
    pub(super) fn entered(&self) -> u16 {
        self.entered
    }

    #[inline(always)]
    pub(super) fn is_first_poll(&self) -> bool {
        self.entered == 0
    }

    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.entered == self.done
    }

    #[inline(always)]
    pub(super) fn is_suspending(&self) -> bool {
        self.leaving.get() != self.done
    }

    #[inline(always)]
    pub(super) fn flag(&self, bit: usize) -> bool {
        // SAFETY: `with_flags` initialised the byte on the first poll. `Done` has no flags.
        !self.is_done() && unsafe { *self.at::<u8>(self.tag_size + bit / 8) } & 1 << (bit % 8) != 0
    }

    #[inline(always)]
    pub(super) fn set_flag(&self, bit: usize, value: bool) {
        let byte = self.at::<u8>(self.tag_size + bit / 8);
        // SAFETY: as in `flag`; no code that sets a flag runs in `Done`.
        unsafe { *byte = *byte & !(1 << (bit % 8)) | u8::from(value) << (bit % 8) }
    }
}

impl Drop for RawFrame {
    #[inline(always)]
    fn drop(&mut self) {
        let tag = self.leaving.get();
        // SAFETY: the fields of that variant hold what the slots left in them.
        unsafe {
            match self.tag_size {
                1 => self.base.write(tag as u8),
                _ => self.base.cast::<u16>().write(tag),
            }
        }
    }
}
