//! Field types for a generic enum that can be named.

use super::Ty;
use super::field::NoAutoTraits;

/// What `.await` polls, given a `T`.
pub type Awaited<T> = <T as IntoFuture>::IntoFuture;

/// Stands in for a type that borrows from other fields, whose lifetime the enum has no name for.
///
/// `F` is `fn(&()) -> Type<'_>`.
#[repr(transparent)]
pub struct Borrowing<F: Lending<'static>>(F::Type);

pub trait Lending<'a> {
    type Type;
}

impl<'a, F: FnOnce(&'a ()) -> T, T> Lending<'a> for F {
    type Type = T;
}

// SAFETY: the real type is `Send` whichever lifetime it has.
unsafe impl<F: for<'a> Lending<'a, Type: Send>> Send for Borrowing<F> {}
// SAFETY: the real type is `Sync` whichever lifetime it has.
unsafe impl<F: for<'a> Lending<'a, Type: Sync>> Sync for Borrowing<F> {}

impl<F: for<'a> Lending<'a, Type: Unpin>> Unpin for Borrowing<F> {}

/// The bytes of a `T`, for values of other types.
#[repr(transparent)]
pub struct Room<T>(T, NoAutoTraits);

#[repr(C)]
pub struct Pair<A, B>(A, B);

/// Values that lie one after another.
pub trait Contents {
    const END: usize;
    const ALIGN: usize;
}

impl Contents for () {
    const END: usize = 0;
    const ALIGN: usize = 1;
}

impl<C: Contents, T> Contents for (C, T) {
    const END: usize = C::END.next_multiple_of(align_of::<T>()) + size_of::<T>();
    const ALIGN: usize = if C::ALIGN > align_of::<T>() { C::ALIGN } else { align_of::<T>() };
}

pub const EMPTY: Ty<()> = Ty::new();

impl<C: Contents> Ty<C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn then<T>(self, _: Ty<T>) -> Ty<(C, T)> {
        Ty::new()
    }
}

pub const fn fits<R, C: Contents>() -> bool {
    C::END <= size_of::<R>() && C::ALIGN <= align_of::<R>()
}
