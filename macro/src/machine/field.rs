//! The types of the enum's fields.
//!
//! None has a destructor or gives safe access: the poll loop knows which of them hold a value.
//! Most wrap an `UnsafeCell`, because later fields may hold `&mut` borrows of earlier ones.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{ManuallyDrop, MaybeUninit, transmute_copy};
use core::panic::RefUnwindSafe;

use super::Ty;

/// Room for a `T`.
#[repr(transparent)]
pub struct Field<T>(UnsafeCell<MaybeUninit<T>>, PhantomPinned);

// SAFETY: a shared reference gives no access.
unsafe impl<T: Sync> Sync for Field<T> {}

// A shared reference gives no access here either.
impl<T: RefUnwindSafe> RefUnwindSafe for Field<T> {}
impl<F> RefUnwindSafe for Hole<F> {}

impl<T> Field<T> {
    /// Unsafe because the variants are public, and safe code must not forge a state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new(value: T) -> Self {
        Self(UnsafeCell::new(MaybeUninit::new(value)), PhantomPinned)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn take(&mut self) -> T {
        // SAFETY: the enum is being dropped unpolled, so each argument is there, and is taken once.
        unsafe { self.0.get_mut().assume_init_read() }
    }

    /// As [`new`](Self::new), where `T` is `U` but the caller cannot see that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn hiding<U>(value: U) -> Self {
        const { assert!(size_of::<T>() == size_of::<U>()) };
        // SAFETY: they are one type, and the value is not dropped here.
        unsafe { transmute_copy(&ManuallyDrop::new(value)) }
    }
}

/// As [`Field`], in an enum that does not borrow from itself and has no value of an unwritten type.
/// Its parameters can then have the variance that they would have in a hand-written one.
#[repr(transparent)]
pub struct Movable<T>(MaybeUninit<T>);

impl<T> Movable<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new(value: T) -> Self {
        Self(MaybeUninit::new(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn take(&mut self) -> T {
        // SAFETY: as for a `Field`.
        unsafe { self.0.assume_init_read() }
    }
}

/// The enum inside a struct. Safe code could otherwise take it out, and its variants apart.
#[repr(transparent)]
pub struct Private<E>(E);

impl<E> Private<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new(states: E) -> Self {
        Self(states)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn get(&mut self) -> &mut E {
        &mut self.0
    }
}

/// Withholds `Send`, `Sync` and `UnwindSafe` from room for values of unknown types.
pub(super) type NoAutoTraits = PhantomData<&'static mut *mut ()>;

/// Room that this state does not use. It keeps the later fields where other states have them.
#[repr(transparent)]
pub struct Hole<F>(MaybeUninit<UnsafeCell<F>>);

// SAFETY: it holds nothing.
unsafe impl<F: Sync> Sync for Hole<F> {}

impl<F> Hole<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new() -> Self {
        Self(MaybeUninit::uninit())
    }
}

/// One bit for each value that is there on some paths only.
///
/// `Owner` is the enum. Safe code can swap the fields of unpolled futures, and must not be able to
/// swap in other bits.
#[repr(C)]
pub struct Flags<const BYTES: usize, Owner>(Field<[u8; BYTES]>, PhantomData<fn() -> Owner>);

impl<const BYTES: usize, Owner> Flags<BYTES, Owner> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new(bits: [u8; BYTES]) -> Self {
        // SAFETY: the caller's contract.
        Self(unsafe { Field::new(bits) }, PhantomData)
    }
}

/// A field of no size that safe code cannot make. It ties `T` to the enum.
pub struct Seal<T>(Ty<T>);

impl<T> Seal<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new() -> Self {
        Self(Ty::new())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn of(ty: Ty<T>) -> Self {
        Self(ty)
    }
}
