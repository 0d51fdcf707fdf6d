//! Asks whether a call may copy something from behind a reference, before its arguments await.
//!
//! That is a `Copy` receiver, or a shared reference on the way to it. Only dead code calls these, and they
//! answer as those of [`route`](super::route) do.

use core::marker::{PhantomData, PhantomPinned};
use core::ops::Deref;
use core::pin::Pin;

use super::route::{Changed, Coercion, Direct, Reborrow};
use super::{Frame, Ty, any};

/// The way has passed no reference.
pub struct Owned;
/// It has passed one.
pub struct Behind;
/// It has read a shared one from behind another.
pub struct Loaded;

/// A place of type `T`, and how far the way to it has got.
pub struct Trail<Depth, T: ?Sized>(Ty<Depth>, Ty<T>);

pub struct TrailEnd<Depth, T: ?Sized>(Ty<Depth>, Ty<T>);

impl<Depth, T: ?Sized> Deref for Trail<Depth, T> {
    type Target = TrailEnd<Depth, T>;

    fn deref(&self) -> &Self::Target {
        any()
    }
}

impl<State, S> Frame<State, S> {
    pub fn trail<Depth>(&self, _: Depth) -> Trail<Depth, ()> {
        any()
    }
}

macro_rules! coercions {
    ($([$($parameter:tt)*] $level:ty => $start:ty;)*) => {$(
        impl<$($parameter)*> $level {
            /// Begins at the value, if it is coerced to another type.
            pub fn __trail(&self) -> Trail<Owned, $start> {
                any()
            }
        }
    )*};
}

coercions! {
    [T] Coercion<T, T> => ();
    [T: ?Sized] Reborrow<&mut T, &T> => ();
    [T] Changed<T> => T;
}

macro_rules! steps {
    ($([$($parameter:tt)*] $level:ty => $next:ty;)*) => {$(
        impl<$($parameter)*> $level {
            /// Goes past a reference, if the place is one.
            pub fn __on(&self) -> $next {
                any()
            }
        }
    )*};
}

steps! {
    [T: ?Sized] Trail<Owned, &T> => Trail<Behind, T>;
    [T: ?Sized] Trail<Owned, &mut T> => Trail<Behind, T>;
    [T: ?Sized] Trail<Behind, &T> => Trail<Loaded, T>;
    [T: ?Sized] Trail<Behind, &mut T> => Trail<Behind, T>;
    [Depth, P] Trail<Depth, Pin<P>> => Trail<Depth, P>;
    [Depth, T: ?Sized] TrailEnd<Depth, T> => Trail<Depth, T>;
}

/// A verdict that is [`Direct`] unless `T` is `Copy`. A method's bound would ask that before `T` is inferred.
pub struct UnlessCopy<T: ?Sized>(PhantomData<fn(&T)>, PhantomPinned);

impl<T: Copy> Unpin for UnlessCopy<T> {}

macro_rules! verdicts {
    ($($depth:ty => $on_a_receiver:ty, $on_a_borrow:ty;)*) => {$(
        impl<T: ?Sized> Trail<$depth, T> {
            /// For a place that may be copied.
            pub fn __verdict(&self) -> Ty<$on_a_receiver> {
                any()
            }

            /// For one that is borrowed.
            pub fn __loads(&self) -> Ty<$on_a_borrow> {
                any()
            }
        }
    )*};
}

verdicts! {
    Owned => Direct, Direct;
    Behind => UnlessCopy<T>, Direct;
    Loaded => (), ();
}

impl<Depth, T: ?Sized> Trail<Depth, T> {
    /// Goes on to the next place.
    pub fn __to<U: ?Sized>(&self, _: *const U) -> Trail<Depth, U> {
        any()
    }
}
