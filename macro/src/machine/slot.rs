//! The guards through which the poll loop owns its variables.
//!
//! They are declared once, in the order in which native code would declare the variables. So on
//! `return`, `?`, a panic or cancellation, Rust's own drop order is the right one.

use core::cell::{Cell, UnsafeCell};
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit, needs_drop, transmute_copy};
use core::ops::{Range, RangeInclusive};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll};

use super::frame::{RawFrame, tag};
use super::{Borrowing, Lend, Lending, Mode, Parts, Reserved, Ty};

/// Where a field of type `T` lies in the enum, which declares it with the type `Twin`.
pub struct Offset<'f, T, Twin> {
    frame: &'f RawFrame,
    offset: usize,
    types: PhantomData<Ty<(T, Twin)>>,
}

impl<T> Offset<'_, T, T> {
    /// Says that the enum declares the field with its real type.
    #[inline(always)]
    pub fn typed(self) -> Self {
        self
    }
}

impl<T, F: Lending<'static>> Offset<'_, T, Borrowing<F>> {
    /// Says that the enum declares the field with its real type, but for a lifetime.
    #[inline(always)]
    pub fn borrowing<'a>(self) -> Self
    where
        F: FnOnce(&'a ()) -> T,
    {
        self
    }
}

impl<'f, T, Twin> Offset<'f, T, Twin> {
    /// Follows the layout of a `repr(C)` struct, as the variants of a `repr(u8)` enum do.
    #[inline(always)]
    pub(super) fn following(frame: &'f RawFrame, end: usize, _: Ty<Twin>) -> Self {
        const {
            assert!(
                size_of::<T>() <= size_of::<Twin>() && align_of::<T>() <= align_of::<Twin>(),
                "#[unsugar] cannot size a value that this function holds across an await",
            );
        };
        Self {
            frame,
            offset: (end + align_of::<T>() - 1) & !(align_of::<T>() - 1),
            types: PhantomData,
        }
    }

    /// The field after this one.
    #[inline(always)]
    pub fn next<U, V>(&self, twin: Ty<V>) -> Offset<'f, U, V> {
        Offset::following(self.frame, self.offset + size_of::<T>(), twin)
    }

    /// A field whose value is moved out before every await, but may still be borrowed if it is
    /// `Copy`.
    #[inline(always)]
    pub unsafe fn vacant(self) -> Slot<'f, T> {
        self.slot(false, None)
    }

    /// A field that holds a value in exactly these states.
    #[inline(always)]
    pub unsafe fn held<State>(self, states: RangeInclusive<State>) -> Slot<'f, T> {
        let (first, last) = states.into_inner();
        let entered = self.frame.entered();
        self.slot(tag(first) <= entered && entered <= tag(last), None)
    }

    /// A field whose flag says whether it holds a value.
    #[inline(always)]
    pub unsafe fn flagged(self, bit: usize) -> Slot<'f, T> {
        let live = needs_drop::<T>() && self.frame.flag(bit);
        self.slot(live, Some(bit))
    }

    /// As [`flagged`](Self::flagged), for an argument, which is there from the start.
    #[inline(always)]
    pub unsafe fn flagged_argument(self, bit: usize) -> Slot<'f, T> {
        let live = needs_drop::<T>() && (self.frame.is_first_poll() || self.frame.flag(bit));
        self.slot(live, Some(bit))
    }

    /// A field with nothing to drop, such as a reference or a number.
    #[inline(always)]
    pub unsafe fn plain(self) -> Slot<'f, T> {
        const {
            assert!(
                !needs_drop::<T>(),
                "#[unsugar] takes a type with the name of a primitive to have no destructor",
            );
        };
        self.slot(false, None)
    }

    #[inline(always)]
    fn slot(self, live: bool, flag: Option<usize>) -> Slot<'f, T> {
        let storage = InField { offset: self.offset, flag };
        Slot { frame: self.frame, storage, live: Cell::new(live), rest: Whole, ty: Ty::new() }
    }
}

pub trait Storage<T> {
    fn place(&self, frame: &RawFrame) -> *mut T;
    /// Remembers, for the next poll, whether there is a value.
    fn save(&self, frame: &RawFrame, live: bool);
}

pub struct InField {
    offset: usize,
    flag: Option<usize>,
}

impl<T> Storage<T> for InField {
    #[inline(always)]
    fn place(&self, frame: &RawFrame) -> *mut T {
        frame.at(self.offset)
    }

    #[inline(always)]
    fn save(&self, frame: &RawFrame, live: bool) {
        if let Some(bit) = self.flag {
            frame.set_flag(bit, live);
        }
    }
}

pub struct OnStack<T>(UnsafeCell<MaybeUninit<T>>);

impl<T> Storage<T> for OnStack<T> {
    #[inline(always)]
    fn place(&self, _: &RawFrame) -> *mut T {
        self.0.get().cast()
    }

    #[inline(always)]
    fn save(&self, _: &RawFrame, _: bool) {}
}

/// How to drop what a slot still holds.
pub trait Rest<T> {
    unsafe fn drop_rest(&self, frame: &RawFrame, place: *mut T);
    fn make_whole(&self, frame: &RawFrame);
}

/// No part of the value is ever moved out.
pub struct Whole;

impl<T> Rest<T> for Whole {
    #[inline(always)]
    unsafe fn drop_rest(&self, _: &RawFrame, place: *mut T) {
        // SAFETY: the slot holds a value, and has just given it up.
        unsafe { place.drop_in_place() }
    }

    #[inline(always)]
    fn make_whole(&self, _: &RawFrame) {}
}

/// Owns a variable or a temporary, and drops it in place unless the poll is suspending.
pub struct Slot<'f, T, S: Storage<T> = InField, R: Rest<T> = Whole> {
    pub(super) frame: &'f RawFrame,
    storage: S,
    live: Cell<bool>,
    pub(super) rest: R,
    ty: Ty<T>,
}

pub type Local<'f, T> = Slot<'f, T, OnStack<T>>;

impl<'f, T> Local<'f, T> {
    #[inline(always)]
    pub(super) fn on_stack(frame: &'f RawFrame) -> Self {
        let storage = OnStack(UnsafeCell::new(MaybeUninit::uninit()));
        Slot { frame, storage, live: Cell::new(false), rest: Whole, ty: Ty::new() }
    }
}

impl<'f, T, S: Storage<T>> Slot<'f, T, S> {
    /// Lets parts be moved out, with these flags to say which.
    #[inline(always)]
    pub unsafe fn in_parts<Replay>(self, bits: Range<usize>) -> Slot<'f, T, S, Parts<Replay>>
    where
        Parts<Replay>: Rest<T>,
    {
        let this = ManuallyDrop::new(self);
        // SAFETY: `this` is never dropped.
        let storage = unsafe { ptr::read(&this.storage) };
        let live = this.live.clone();
        Slot { frame: this.frame, storage, live, rest: Parts::new(bits), ty: this.ty }
    }
}

impl<'f, T, R: Rest<T>> Slot<'f, T, InField, R> {
    /// The field after this one.
    #[inline(always)]
    pub fn next<U, V>(&self, twin: Ty<V>) -> Offset<'f, U, V> {
        Offset::following(self.frame, self.storage.offset + size_of::<T>(), twin)
    }
}

impl<'f, T, S: Storage<T>, R: Rest<T>> Slot<'f, T, S, R> {
    #[inline(always)]
    pub fn ty(&self) -> Ty<T> {
        self.ty
    }

    #[inline(always)]
    pub fn place(&self) -> *mut T {
        self.storage.place(self.frame)
    }

    /// Initialises the slot, which is empty.
    #[inline(always)]
    pub unsafe fn set(&self, value: T) -> &Self {
        // SAFETY: no other slot uses this room while this one is needed.
        unsafe { self.place().write(value) };
        self.rest.make_whole(self.frame);
        self.live.set(true);
        self
    }

    /// `variable = value`. As natively, the new value is stored even if the old one's drop panics.
    #[inline(always)]
    pub unsafe fn assign(&self, value: T) {
        let _store = Finally(Some(|| {
            // SAFETY: the slot is empty by then.
            unsafe { self.set(value) };
        }));
        self.drop();
    }

    /// Moves or copies the value out.
    #[inline(always)]
    pub unsafe fn take(&self) -> T {
        self.live.set(false);
        // SAFETY: the witness makes the same move or copy.
        unsafe { self.place().read() }
    }

    /// Copies a reference or a number.
    #[inline(always)]
    pub unsafe fn get(&self) -> T {
        const { assert!(!needs_drop::<T>()) };
        // SAFETY: the witness reads it too.
        unsafe { self.place().read() }
    }

    /// Ends the value's scope.
    #[inline(always)]
    pub fn drop(&self) {
        if needs_drop::<T>() && self.live.replace(false) {
            // SAFETY: it was live.
            unsafe { self.rest.drop_rest(self.frame, self.place()) }
        }
    }

    /// Ends the value's scope when the result is dropped.
    #[inline(always)]
    pub fn scope(&self) -> Finally<impl FnOnce()> {
        Finally(Some(
            #[inline(always)]
            || self.drop(),
        ))
    }

    /// Notes a use of the whole value in the given mode, and gives its place.
    #[inline(always)]
    pub unsafe fn used<M: Mode>(&self, _: Ty<M>) -> *mut T {
        if M::MOVES {
            self.live.set(false);
        }
        self.place()
    }

    /// Borrows or moves the value, as the mode says.
    #[inline(always)]
    pub unsafe fn by<'a, M: Lend<T>>(&self, mode: Ty<M>) -> M::Access<'a> {
        // SAFETY: the caller's contract.
        unsafe { mode.access(self.used(mode)) }
    }

    /// `&value`, for a temporary. The borrow cannot leave the function, not even where native code
    /// would have promoted the value to a constant.
    #[inline(always)]
    pub unsafe fn lend(&self, value: T) -> &'f T {
        // SAFETY: the witness has checked that the borrow ends before the temporary does.
        unsafe { &*self.set(value).place() }
    }

    /// The temporary's place, with the bound of [`lend`](Self::lend).
    #[inline(always)]
    pub unsafe fn confined(&self) -> &'f T {
        // SAFETY: as in `lend`.
        unsafe { &*self.place() }
    }

    /// `&mut value`, for a temporary.
    #[inline(always)]
    #[allow(clippy::mut_from_ref, reason = "the slot is a cell")]
    pub unsafe fn lend_mut(&self, value: T) -> &'f mut T {
        // SAFETY: as in `lend`.
        unsafe { &mut *self.set(value).place() }
    }

    /// Evaluates a temporary receiver. One that the call borrows is kept here.
    #[inline(always)]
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
    #[inline(always)]
    pub unsafe fn hold<'a, M, U>(&self, mode: Ty<M>, value: U) -> M::Access<'a>
    where
        M: Lend<U> + Mode<Remains<U> = T>,
    {
        // SAFETY: the caller's contract.
        unsafe { self.reserve(mode, value).redeem() }
    }

    /// Completes an access to this temporary that cannot leave the function, as `lend` does.
    #[inline(always)]
    pub unsafe fn confine<M: Lend<U>, U: 'f>(&self, reserved: Reserved<M, U>) -> M::Access<'f> {
        // SAFETY: the caller's contract.
        unsafe { reserved.redeem() }
    }

    /// The first half of an await.
    #[inline(always)]
    pub unsafe fn start(&self, awaited: impl IntoFuture<IntoFuture = T>) {
        // SAFETY: the caller's contract.
        unsafe { self.set(awaited.into_future()) };
    }

    /// The second half of an await: polls the future, and drops it once it is ready.
    #[inline(always)]
    pub unsafe fn poll(&self, cx: &mut Context<'_>) -> Poll<T::Output>
    where
        T: Future,
    {
        // SAFETY: the enum is pinned, and the future stays in its field until it is dropped there.
        let Poll::Ready(output) = unsafe { Pin::new_unchecked(&mut *self.place()) }.poll(cx) else {
            return Poll::Pending;
        };
        // Natively too, the output leaks if the future's destructor panics.
        let output = ManuallyDrop::new(output);
        self.drop();
        Poll::Ready(ManuallyDrop::into_inner(output))
    }
}

impl<T, S: Storage<T>, R: Rest<T>> Drop for Slot<'_, T, S, R> {
    #[inline(always)]
    fn drop(&mut self) {
        if !needs_drop::<T>() {
            return;
        }
        if self.frame.is_suspending() {
            self.storage.save(self.frame, self.live.get());
        } else {
            Slot::drop(&*self);
        }
    }
}

/// Runs a closure when dropped.
pub struct Finally<F: FnOnce()>(Option<F>);

impl<F: FnOnce()> Finally<F> {
    #[inline(always)]
    pub fn disarm(mut self) {
        self.0 = None;
    }
}

impl<F: FnOnce()> Drop for Finally<F> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(action) = self.0.take() {
            action();
        }
    }
}
