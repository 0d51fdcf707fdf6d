//! Asks whether the way to a place, or to a method's receiver, may run a `Deref` of the user's.
//!
//! The answer is a mode, so that it can size a field: [`Moved`] where the way is
//! direct and nothing need be kept across an await. Only dead code calls these. They answer by
//! method resolution: a method whose `impl` does not apply gives way to the one behind `Deref`.

use core::marker::PhantomPinned;
use core::ops::Deref;
use core::pin::Pin;

use super::{Frame, Mode, Moved, Shared, Ty, any};

/// What a question holds if the way is direct. Otherwise it holds `()`.
pub(super) type Direct = PhantomPinned;

macro_rules! fallbacks {
    ($($level:ident<$($T:ident),*> -> $next:ty;)*) => {$(
        pub struct $level<$($T: ?Sized),*>($(Ty<$T>),*);

        impl<$($T: ?Sized),*> Deref for $level<$($T),*> {
            type Target = $next;

            fn deref(&self) -> &$next {
                any()
            }
        }
    )*};
}

fallbacks! {
    Way<T> -> ToSlice<T>;
    ToSlice<T> -> ToStr<T>;
    ToStr<T> -> ToOther<T>;
    ToOther<T> -> Nowhere<T>;
    Nowhere<T> -> ();
    Compared<T, Standard> -> Different<T>;
    Different<T> -> ();
    Coercion<A, B> -> Reborrow<A, B>;
    Reborrow<A, B> -> Changed<A>;
    Changed<A> -> ToSlice<()>;
    Pointer<T> -> Boxed<T>;
    Boxed<T> -> Smart<T>;
    Smart<T> -> Nowhere<()>;
    Passing<T> -> PassingBox<T>;
    PassingBox<T> -> Compared<(), ()>;
}

/// These begin at the frame, whose type is an error if the function has one. rustc then says no more.
impl<State, S> Frame<State, S> {
    /// The way on from the place that this points to.
    pub fn way<T: ?Sized>(&self, _: *const T) -> Way<T> {
        any()
    }

    /// A place on the way. It is direct if that is no reference and no `Box`.
    pub fn passing<T: ?Sized>(&self, _: *const T) -> Passing<T> {
        any()
    }

    /// The way from a value to the type that is expected of it.
    pub fn coercion<A, B>(&self, _: &A, _: Ty<B>) -> Coercion<A, B> {
        any()
    }
}

macro_rules! steps {
    ($([$($parameter:tt)*] $level:ty => $next:ty;)*) => {$(
        impl<$($parameter)*> $level {
            pub fn __behind(&self) -> Way<$next> {
                any()
            }
        }
    )*};
}

// Past a pointer whose dereference is built in. Any other type stays.
steps! {
    [T: ?Sized] Way<&T> => T;
    [T: ?Sized] Way<&mut T> => T;
    [P] Way<Pin<P>> => P;
    [T: ?Sized] ToSlice<T> => T;
}

steps! {
    [T] Coercion<T, T> => ();
    [T: ?Sized] Reborrow<&mut T, &T> => ();
    [T: ?Sized] Changed<&T> => T;
    [T: ?Sized] Changed<&mut T> => T;
}

// This crate cannot name `Vec` and `String`, for it links no allocator. The caller hands in
// `<[_]>::into_vec` and `str::into_string`, which return them. `Default` settles the allocator.

impl<E, T: Deref<Target = [E]> + ?Sized> ToSlice<T> {
    pub fn but_for<V: Deref<Target = [E]> + Default, B, C, S>(
        &self,
        _: fn(B) -> V,
        _: fn(C) -> S,
    ) -> Compared<T, V> {
        any()
    }
}

impl<T: Deref<Target = str> + ?Sized> ToStr<T> {
    pub fn but_for<V: Deref<Target = [()]> + Default, B, C, S>(
        &self,
        _: fn(B) -> V,
        _: fn(C) -> S,
    ) -> Compared<T, S> {
        any()
    }
}

macro_rules! verdicts {
    ($([$($parameter:tt)*] $level:ty => $verdict:ty;)*) => {$(
        impl<$($parameter)*> $level {
            pub fn but_for<V: Deref<Target = [()]> + Default, B, C, S>(
                &self,
                _: fn(B) -> V,
                _: fn(C) -> S,
            ) -> $verdict {
                any()
            }
        }
    )*};
}

verdicts! {
    // What a raw pointer leads to may change during the await.
    [T: ?Sized] Way<*const T> => Different<()>;
    [T: ?Sized] Way<*mut T> => Different<()>;
    [T: Deref + ?Sized] ToOther<T> => Different<()>;
    [T: ?Sized] Nowhere<T> => Compared<(), ()>;
}

impl<T> Compared<T, T> {
    /// Joins the verdict on this step to that on the steps before it.
    pub fn __after<Earlier>(&self, earlier: Ty<Earlier>) -> Ty<Earlier> {
        earlier
    }
}

impl<T: ?Sized> Different<T> {
    pub fn __after<Earlier>(&self, _: Ty<Earlier>) -> Ty<()> {
        Ty::new()
    }
}

macro_rules! references {
    ($($level:ty => $verdict:ty;)*) => {$(
        impl<T: ?Sized> $level {
            /// Only a reference can be the result of a coercion by `Deref`.
            pub fn __unless_a_reference(&self) -> Ty<$verdict> {
                Ty::new()
            }
        }
    )*};
}

references! {
    Way<&T> => ();
    Way<&mut T> => ();
    ToSlice<T> => Direct;
}

/// The verdict on a way with no steps.
pub const DIRECT: Ty<Direct> = Ty::new();

/// A place that a use may go through, as `place.field` or `*place`.
pub fn pointer<T: ?Sized>(_: impl FnOnce() -> *const T) -> Pointer<T> {
    any()
}

macro_rules! sightings {
    ($([$($parameter:tt)*] $level:ty $(where $bounded:ty: $bound:path)? => $mode:ty;)*) => {$(
        impl<$($parameter)*> $level $(where $bounded: $bound)? {
            /// [`Moved`] if that hands the place's own address to a `Deref`.
            pub fn is_seen(&self) -> Ty<$mode> {
                any()
            }
        }
    )*};
}

sightings! {
    [T: ?Sized] Pointer<&T> => Shared;
    [T: ?Sized] Pointer<&mut T> => Shared;
    // The bound stands for `Box`, which this crate cannot name.
    [P] Boxed<P> where Pin<P>: From<P> => Shared;
    [T: Deref + ?Sized] Smart<T> => Moved;
    [] Nowhere<()> => Shared;
}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell whether this pointer is followed before or after the await",
    label = "may be replaced meanwhile",
    note = "await first, in a `let`"
)]
pub trait StaysPut {}

#[diagnostic::do_not_recommend]
impl StaysPut for Direct {}

pub fn stays_put<Verdict: StaysPut>(_: Ty<Verdict>) {}

macro_rules! pointers {
    ($([$($parameter:tt)*] $level:ty $(where $bounded:ty: $bound:path)?;)*) => {$(
        impl<$($parameter)*> $level $(where $bounded: $bound)? {
            pub fn __after<Earlier>(&self, _: Ty<Earlier>) -> Ty<()> {
                any()
            }
        }
    )*};
}

pointers! {
    [T: ?Sized] Passing<&T>;
    [T: ?Sized] Passing<&mut T>;
    [P] PassingBox<P> where Pin<P>: From<P>;
}

impl<T: ?Sized> Passing<&mut T> {
    /// Goes on to what can be assigned through it.
    pub fn __pointee(&self) -> Passing<T> {
        any()
    }
}

impl<T: ?Sized> PassingBox<T> {
    pub fn __pointee(&self) -> Passing<()> {
        any()
    }
}

/// Stands in for the methods that `alloc` adds to slices and to `str`, where it is not linked.
pub trait WithoutAlloc {
    type Vec;

    fn into_vec(_: ()) -> Self::Vec {
        any()
    }

    fn into_string(_: ()) {}
}

impl<E> WithoutAlloc for [E] {
    type Vec = NoVec<E>;
}

impl WithoutAlloc for str {
    type Vec = ();
}

pub struct NoVec<E>(Ty<E>);

impl<E> Default for NoVec<E> {
    fn default() -> Self {
        any()
    }
}

impl<E> Deref for NoVec<E> {
    type Target = [E];

    fn deref(&self) -> &[E] {
        any()
    }
}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot keep what a `Deref` gives here across the await",
    label = "may be reached through `Deref`, or copied from behind a reference",
    note = "await first, in a `let`"
)]
pub trait IsDirect: Mode {}

impl IsDirect for Moved {}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot run a `Deref` on this value as early as native code does",
    label = "is coerced to another type",
    note = "write the coercion out, as in `&*pointer`"
)]
pub trait RunsNoDeref {}

#[diagnostic::do_not_recommend]
impl RunsNoDeref for Direct {}

pub fn runs_no_deref<Verdict: RunsNoDeref>(_: Ty<Verdict>) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn require_direct<M: IsDirect>(_: Ty<M>) {}
