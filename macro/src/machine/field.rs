//! The types of the enum's fields.
//!
//! None has a destructor or gives safe access: the poll loop knows which of them hold a value.
//! All wrap an `UnsafeCell`, because later fields may hold `&mut` borrows of earlier ones.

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

/// Withholds `Send`, `Sync` and `UnwindSafe` from room for values of unknown types.
pub(super) type NoAutoTraits = PhantomData<&'static mut *mut ()>;

/// Room for a value whose type only inference knows.
#[repr(C)]
pub struct Inferred<const SIZE: usize, const ALIGN: usize>(
    [<Align<ALIGN> as Aligned>::Unit; 0],
    Field<[u8; SIZE]>,
    NoAutoTraits,
)
where
    Align<ALIGN>: Aligned;

/// Room that this state does not use. It keeps the later fields where other states have them.
#[repr(transparent)]
pub struct Hole<F>(MaybeUninit<UnsafeCell<F>>);

// SAFETY: it holds nothing.
unsafe impl<F> Sync for Hole<F> {}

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
pub struct Flags<const BYTES: usize, Owner>(Field<[u8; BYTES]>, Ty<Owner>);

impl<const BYTES: usize, Owner> Flags<BYTES, Owner> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn new(bits: [u8; BYTES]) -> Self {
        // SAFETY: the caller's contract.
        Self(unsafe { Field::new(bits) }, Ty::new())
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

pub struct Align<const BYTES: usize>;

/// Gives a type of the wanted alignment.
pub trait Aligned {
    type Unit;
}

macro_rules! alignments {
    ($($bytes:literal)*) => {$(
        const _: () = {
            #[repr(align($bytes))]
            pub struct Unit;

            impl Aligned for Align<$bytes> {
                type Unit = Unit;
            }
        };
    )*};
}

// Every alignment that rustc accepts.
alignments! {
    1 2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384 32768 65536 131072 262144 524288 1048576
    2097152 4194304 8388608 16777216 33554432 67108864 134217728 268435456 536870912
}
