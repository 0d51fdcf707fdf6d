//! The enum during one poll.

use core::cell::{Cell, UnsafeCell};
use core::future::{Pending, pending};
use core::hint::assert_unchecked;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll, Waker};

use super::entry::Reporting;
use super::fullness::ByState;
use super::{Beside, Call, Carry, Offset, Slot, Step, Ty};

/// Reads and writes the tag. Any exit of the loop but [`suspend`](Self::suspend), a panic included,
/// leaves the enum `Done`.
///
/// `State` is a fieldless enum with the future's `repr`, whose first variants are the future's.
pub struct Frame<State, S> {
    raw: RawFrame,
    done: ManuallyDrop<State>,
    /// Invariant, or what one call infers of it would reach the next only as a subtype.
    step: PhantomData<fn(S) -> S>,
}

/// The part of a [`Frame`] that slots consult.
pub struct RawFrame {
    pub(super) base: *mut u8,
    /// The same pointer, as [`Frame::reload`] last left it.
    reloaded: Cell<*mut u8>,
    pub(super) entered: usize,
    pub(super) flags_start: usize,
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

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn tag<State>(state: &State) -> usize {
    let state: *const State = state;
    // SAFETY: `State` is a fieldless `repr(u8)` or `repr(u16)` enum.
    unsafe {
        if size_of::<State>() == 1 {
            *state.cast::<u8>() as usize
        } else {
            *state.cast::<u16>() as usize
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
pub(super) fn polled_again(function: &&str) -> ! {
    panic!("`{function}` polled after completion")
}

/// A pointer that is computed where it is used. Computed once, it would take up a register.
pub struct Address<T> {
    base: *mut T,
    pub(super) offset: usize,
}

impl<T> Clone for Address<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Address<T> {}

impl<T> Address<T> {
    /// The offset must lie within what `base` points to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn new<U>(base: *mut U, offset: usize) -> Self {
        Self { base: base.cast(), offset }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(self) -> *mut T {
        // SAFETY: the contract of `new`.
        unsafe { self.base.byte_add(self.offset) }
    }
}

/// Room on the stack. It is apart from its slot, so that a borrow of the value does not keep the
/// slot out of registers.
pub struct Stack<T, Margin = ()>(UnsafeCell<MaybeUninit<Beside<T, Margin>>>);

impl<T> Stack<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn beside<Margin>(self, _: Ty<Margin>) -> Stack<T, Margin> {
        Stack(UnsafeCell::new(MaybeUninit::uninit()))
    }
}

impl<T, Margin> Stack<T, Margin> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn address(&self) -> Address<T> {
        Address { base: self.0.get().cast(), offset: 0 }
    }
}

impl<State, S: Step> Frame<State, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn new(future: *mut (), done: State) -> Self {
        // SAFETY: an enum with a primitive `repr` starts with its tag, and `Done` is its last.
        let entered = unsafe {
            let entered = tag(&*future.cast::<State>());
            assert_unchecked(entered <= tag(&done));
            entered
        };
        let raw = RawFrame {
            base: future.cast(),
            reloaded: Cell::new(future.cast()),
            entered,
            flags_start: size_of::<State>(),
            fields_start: size_of::<State>(),
            leaving: Cell::new(Leaving::Cancelled),
        };
        Self { raw, done: ManuallyDrop::new(done), step: PhantomData }
    }

    /// Says that flags take this many bytes after the tag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn with_flags(mut self, bytes: usize) -> Self {
        self.raw.fields_start += bytes;
        self
    }

    /// Gives the type that the loop returns, where no signature can spell it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn returns(&self, _: Ty<S>) {}

    /// The first field of a variant, which the enum declares with the type `Twin`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn first<T, Twin>(&self, twin: Ty<Twin>) -> Offset<'_, T, Twin> {
        Offset::following(&self.raw, self.raw.fields_start, twin)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stack<T>(&self) -> Stack<T> {
        Stack(UnsafeCell::new(MaybeUninit::uninit()))
    }

    /// A value that no state holds, so that it can live on this poll's stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn local<'f, T, Margin>(&'f self, stack: &'f Stack<T, Margin>) -> Slot<'f, T> {
        Slot::new(&self.raw, stack.address(), 0, ByState::never())
    }

    /// A slot for the probe.
    pub fn slot<T>(&self) -> &Slot<'_, T> {
        super::any()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn carry<T>(&self) -> Carry<T> {
        Carry(Cell::new(MaybeUninit::uninit()))
    }

    /// Leaves with no output, and lets every slot drop its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cancel(&self) -> S {
        S::pending()
    }

    /// Keeps a closure around the loop from moving or dropping the method's `self`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn borrowing<F: FnMut() -> S>(&self, poll_loop: F) -> ManuallyDrop<F> {
        ManuallyDrop::new(poll_loop)
    }

    /// A closure around the loop, for something must follow it whichever way it returns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn enclosing<F: FnOnce() -> S>(&self, poll_loop: F) -> F {
        poll_loop
    }

    /// For a loop whose `return` takes the output. It ends in [`suspended`](Self::suspended).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn block<F: Future<Output = S::Output>>(&self, poll_loop: F) -> Block<F> {
        Block(ManuallyDrop::new(poll_loop))
    }

    /// What the one poll of such a loop comes to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ran(&self, poll: Poll<S::Output>) -> S {
        match poll {
            Poll::Ready(output) => S::ready(output),
            Poll::Pending => S::pending(),
        }
    }

    /// For the probe of a loop.
    pub fn run(&self, _: impl FnOnce() -> S) {}

    /// For the probe of a loop whose `return` takes the output.
    pub fn run_to_the_output(&self, _: impl FnOnce() -> S::Output) {}

    /// As [`suspend`](Self::suspend), for such a loop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn suspended(&self) -> Pending<S::Output> {
        self.raw.leaving.set(Leaving::Suspended);
        pending()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn output(&self) -> Ty<S::Output> {
        Ty::new()
    }

    /// Has a block keep its state in the first byte of the flags.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn reporting<F>(&self, block: F) -> Reporting<'_, F> {
        // SAFETY: the enum has flags.
        let progress = unsafe { self.raw.base.add(self.raw.flags_start) };
        Reporting { block, progress, poll: PhantomData }
    }

    /// Whether the poll began in a state after the one with this number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_past(&self, state: usize) -> bool {
        self.raw.entered > state
    }

    /// Drops some slots ahead of their guards, unless the poll is suspending. As natively, the value
    /// leaks if a destructor panics.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leave<T>(&self, value: T, drop_slots: impl FnOnce()) -> T {
        let value = ManuallyDrop::new(value);
        if !self.raw.is_suspending() {
            drop_slots();
        }
        ManuallyDrop::into_inner(value)
    }

    /// Gives the state that the enum is in, to the poll loop that follows.
    ///
    /// The slots outlive the loop and have destructors, so the borrow checker keeps them from borrowing
    /// its variables. That is the safety net: a miss in the analysis fails the build, and nothing dangles.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn begin(&self) -> State {
        self.raw.leaving.set(Leaving::Finished);
        // SAFETY: as in `new`.
        unsafe { self.raw.base.cast::<State>().read() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn polled_again(&self, function: &'static &'static str) -> ! {
        // `Done` has no flags for the slots to read.
        self.raw.leaving.set(Leaving::Suspended);
        polled_again(function)
    }

    /// Changes nothing, but keeps LLVM from computing every field's address ahead of a loop. Each
    /// poll that resumes in the loop would pay for that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reload(&self) {
        let base = self.raw.reloaded.get();
        // SAFETY: it reads a local variable.
        self.raw.reloaded.set(unsafe { ptr::read_volatile(&base) });
    }

    /// Makes the enum that variant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn enter(&self, state: State) -> State {
        // SAFETY: the slots have filled the variant's fields.
        unsafe { self.raw.reloaded.get().cast::<State>().copy_from_nonoverlapping(&state, 1) };
        state
    }

    /// Leaves with the tag and every slot as they are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn suspend(&self) -> S {
        self.raw.leaving.set(Leaving::Suspended);
        S::pending()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&self, output: S::Output) -> S {
        S::ready(output)
    }
}

/// A poll loop in an `async` block on the stack. It holds nothing where it suspends, and is not dropped.
pub struct Block<F>(ManuallyDrop<F>);

impl<F> Block<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn pin(&mut self) -> Pin<&mut F> {
        // SAFETY: it is a temporary, which is polled once where it is.
        unsafe { Pin::new_unchecked(&mut *self.0) }
    }
}

/// The context for a loop in a block, which awaits nothing that would use it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn idle() -> Context<'static> {
    Context::from_waker(Waker::noop())
}

/// A frame whose slots only drop their values.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn cancelling<E, State>(call: Call<E>, done: State) -> Frame<State, ()> {
    // SAFETY: the caller's contract.
    unsafe { Frame::new(call.future.cast(), done) }
}

impl RawFrame {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn locate<T>(&self, address: Address<T>) -> *mut T {
        match address.offset {
            // The tag is there, so this is no field.
            0 => address.base,
            // SAFETY: it is the offset of a field.
            offset => unsafe { self.reloaded.get().add(offset).cast() },
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_suspending(&self) -> bool {
        matches!(self.leaving.get(), Leaving::Suspended)
    }
}

impl<State, S> Drop for Frame<State, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        if let Leaving::Finished = self.raw.leaving.get() {
            // SAFETY: `Done` has no fields.
            unsafe { self.raw.reloaded.get().cast::<State>().write(ptr::read(&*self.done)) }
        }
    }
}
