//! The guards through which the poll loop owns its variables.
//!
//! They are declared once, in the order in which native code would declare the variables. So on
//! `return`, `?`, a panic or cancellation, Rust's own drop order is the right one.

use core::mem::{ManuallyDrop, forget, needs_drop, transmute_copy};
use core::ops::{Deref, Range};
use core::pin::Pin;
use core::ptr;

use super::frame::{Address, RawFrame};
use super::fullness::{ByState, Fullness};
use super::{Lend, Mode, Offset, Parts, Reserved, Ty};

/// How to drop what a slot still holds.
///
/// LLVM inlines a slot's drop glue into a landing pad only if it is tiny, and otherwise keeps the
/// slot in memory. So the glue calls through a pointer, which is a constant once it is inlined.
pub trait Rest<T> {
    unsafe fn drop_rest(&self, place: *mut T);
    fn make_whole(&self);
}

/// No part of the value is ever moved out.
pub struct Whole<T>(unsafe fn(*mut T));

impl<T> Rest<T> for Whole<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn drop_rest(&self, place: *mut T) {
        // SAFETY: the slot holds a value, and has just given it up.
        unsafe { self.0(place) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make_whole(&self) {}
}

/// Owns a variable or a temporary, and drops it in place unless the poll is suspending.
pub struct Slot<'f, T, F: Fullness = ByState, R: Rest<T> = Whole<T>> {
    pub(super) frame: &'f RawFrame,
    place: Address<T>,
    /// The offset at which its field ends, if it has one.
    end: usize,
    pub(super) fullness: F,
    pub(super) rest: R,
}

impl<'f, T, F: Fullness> Slot<'f, T, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(frame: &'f RawFrame, place: Address<T>, end: usize, fullness: F) -> Self {
        Self { frame, place, end, fullness, rest: Whole(ptr::drop_in_place) }
    }

    /// Lets parts be moved out, with these flags to say which.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn in_parts<Replay>(self, bits: Range<usize>) -> Slot<'f, T, F, Parts<T, Replay>>
    where
        Replay: Fn(*mut T, super::parts::Gone),
    {
        let this = ManuallyDrop::new(self);
        // SAFETY: `this` is never dropped, and the caller's contract covers the flags.
        let (fullness, rest) = unsafe { (ptr::read(&this.fullness), Parts::new(this.frame, bits)) };
        Slot { frame: this.frame, place: this.place, end: this.end, fullness, rest }
    }
}

impl<'f, T, F: Fullness, R: Rest<T>> Slot<'f, T, F, R> {
    /// The field after this one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn next<U, V>(&self, twin: Ty<V>) -> Offset<'f, U, V> {
        Offset::following(self.frame, self.end, twin)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ty(&self) -> Ty<T> {
        Ty::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn place(&self) -> *mut T {
        self.frame.locate(self.place)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn mark(&self, is_full: bool) {
        // Of a value with nothing to drop, only a debugger asks.
        if needs_drop::<T>() || cfg!(debug_assertions) {
            self.fullness.set(is_full);
        }
    }

    /// Initialises the slot, which is empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn set(&self, value: T) -> &Self {
        // SAFETY: no other slot uses this room while this one is needed.
        unsafe { self.place().write(value) };
        self.rest.make_whole();
        self.mark(true);
        self
    }

    /// `variable = value`. As natively, the new value is stored even if the old one's drop panics.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn assign(&self, value: T) {
        let _store = Finally(Some(|| {
            // SAFETY: the slot is empty by then.
            unsafe { self.set(value) };
        }));
        self.drop();
    }

    /// Moves or copies the value out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn take(&self) -> T {
        self.mark(false);
        // SAFETY: the witness makes the same move or copy.
        unsafe { self.place().read() }
    }

    /// Copies a reference or a number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn get(&self) -> T {
        const { assert!(!needs_drop::<T>()) };
        // SAFETY: the witness reads it too.
        unsafe { self.place().read() }
    }

    /// Ends the value's scope.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn drop(&self) {
        if needs_drop::<T>() && self.fullness.get() {
            self.mark(false);
            // SAFETY: it was full.
            unsafe { self.rest.drop_rest(self.place()) }
        }
    }

    /// Ends the value's scope when the result is dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scope(&self) -> Scope<'_, Self> {
        Scope { slot: self, end: Self::drop }
    }

    /// Notes a use of the whole value in the given mode, and gives its place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn used<M: Mode>(&self, _: Ty<M>) -> *mut T {
        if M::MOVES {
            self.mark(false);
        }
        self.place()
    }

    /// Notes that a macro has taken the value, if the mode moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn leave_if<M: Mode>(&self, mode: Ty<M>) {
        // SAFETY: the caller's contract.
        unsafe { self.used(mode) };
    }

    /// Borrows or moves the value, as the mode says.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn by<'a, M: Lend<T>>(&self, mode: Ty<M>) -> M::Access<'a> {
        // SAFETY: the caller's contract.
        unsafe { mode.access(self.used(mode)) }
    }

    /// `&value`, for a temporary. The borrow cannot leave the function, not even where native code
    /// would have promoted the value to a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn lend(&self, value: T) -> &'f T {
        // SAFETY: the witness has checked that the borrow ends before the temporary does.
        unsafe { &*self.set(value).place() }
    }

    /// The temporary's place, with the bound of [`lend`](Self::lend).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn confined(&self) -> &'f T {
        // SAFETY: as in `lend`.
        unsafe { &*self.place() }
    }

    /// `&mut value`, for a temporary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(clippy::mut_from_ref, reason = "the slot is a cell")]
    pub unsafe fn lend_mut(&self, value: T) -> &'f mut T {
        // SAFETY: as in `lend`.
        unsafe { &mut *self.set(value).place() }
    }

    /// As `lend_mut`, for a slot that has room only in a mode that moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(clippy::mut_from_ref, reason = "the slot is a cell")]
    pub unsafe fn lend_if_moved<M: Mode<Pick<U, (), ()> = T>, U>(
        &self,
        mode: Ty<M>,
        value: U,
    ) -> &'f mut U {
        // SAFETY: `if_moved` has confirmed that `T` is `U`.
        unsafe { &mut *self.set(mode.if_moved(value)).place().cast() }
    }

    /// Evaluates a temporary receiver. One that the call borrows is kept here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn reserve<M, U>(&self, mode: Ty<M>, value: U) -> Reserved<M, U>
    where
        M: Lend<U> + Mode<Remains<U> = T>,
    {
        let mut value = ManuallyDrop::new(value);
        // SAFETY: `T` is `()` if the call moves `value`, and `U` if not. So it has one owner.
        unsafe {
            let kept = self.set(transmute_copy::<U, T>(&value)).place();
            mode.reserve(if M::MOVES { &raw mut *value } else { kept.cast() })
        }
    }

    /// A temporary receiver, for a call that follows at once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn hold<'a, M, U>(&self, mode: Ty<M>, value: U) -> M::Access<'a>
    where
        M: Lend<U> + Mode<Remains<U> = T>,
    {
        // SAFETY: the caller's contract.
        unsafe { self.reserve(mode, value).redeem() }
    }

    /// Completes an access to this temporary that cannot leave the function, as `lend` does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn confine<M: Lend<U>, U: 'f>(&self, reserved: Reserved<M, U>) -> M::Access<'f> {
        // SAFETY: the caller's contract.
        unsafe { reserved.redeem() }
    }

    /// As [`confine`](Self::confine), for an element of this temporary.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn confine_at<M: Lend<U>, U: ?Sized + 'f>(
        &self,
        mode: Ty<M>,
        place: *mut U,
    ) -> M::Access<'f> {
        // SAFETY: the caller's contract.
        unsafe { mode.access(place) }
    }

    /// The first half of an await.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub unsafe fn start(&self, awaited: impl IntoFuture<IntoFuture = T>) {
        // SAFETY: the caller's contract.
        unsafe { self.set(awaited.into_future()) };
    }

    /// The future that is awaited, for the poll loop to poll. A method that did would be one more frame
    /// in each backtrace.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(clippy::mut_from_ref, reason = "the slot is a cell")]
    pub unsafe fn pin(&self) -> Pin<&mut T> {
        // SAFETY: the enum is pinned, and the future stays in its field until it is dropped there.
        unsafe { Pin::new_unchecked(&mut *self.place()) }
    }

    /// What the await gives, for the probe.
    pub fn output(&self) -> T::Output
    where
        T: Future,
    {
        super::any()
    }

    /// Drops the future, which has given this output.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn end<Output>(&self, output: Output) -> Output {
        // Natively too, the output leaks if the future's destructor panics.
        let output = ManuallyDrop::new(output);
        self.mark(false);
        // SAFETY: it has just been polled, so it is there.
        unsafe { self.place().drop_in_place() };
        ManuallyDrop::into_inner(output)
    }
}

impl<T, F: Fullness, R: Rest<T>> Drop for Slot<'_, T, F, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        if needs_drop::<T>() && !self.frame.is_suspending() && self.fullness.get() {
            // SAFETY: it is full, and nothing looks at it again.
            unsafe { self.rest.drop_rest(self.place.get()) }
        }
    }
}

/// Ends a slot's scope when dropped. It calls through a pointer for the reason that [`Rest`] gives.
pub struct Scope<'s, S> {
    slot: &'s S,
    end: fn(&S),
}

impl<S> Scope<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn disarm(self) {
        forget(self);
    }
}

impl<T, F: Fullness, R: Rest<T>> Scope<'_, Slot<'_, T, F, R>> {
    /// As [`Slot::end`]. If the output's coercion panics, this drops the future before any earlier operand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn end<Output>(self, output: Output) -> Output {
        // SAFETY: the caller's contract.
        unsafe { ManuallyDrop::new(self).slot.end(output) }
    }
}

impl<S> Drop for Scope<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        (self.end)(self.slot);
    }
}

/// A slot whose value's lifetimes need last only as long as this does.
pub struct Shortened<'s, S>(&'s S);

/// Lets the slot hold a borrow of a variable on the stack, which is declared just before. A borrow of anything
/// that ends sooner is still an error.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn shortened<S, Short>(slot: &S, _: impl FnOnce(S) -> Short) -> Shortened<'_, Short> {
    // SAFETY: the types differ only in lifetimes. The witness does not use the borrow once that variable is
    // gone, and no await comes before that.
    Shortened(unsafe { &*ptr::from_ref(slot).cast() })
}

impl<S> Deref for Shortened<'_, S> {
    type Target = S;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &S {
        self.0
    }
}

/// It is a use of the lifetimes on every way out of its scope.
impl<S> Drop for Shortened<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {}
}

/// Runs a closure when dropped.
struct Finally<F: FnOnce()>(Option<F>);

impl<F: FnOnce()> Drop for Finally<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        if let Some(action) = self.0.take() {
            action();
        }
    }
}
