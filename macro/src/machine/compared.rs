//! The left side of a comparison that waits for an await. Natively a primitive is read at once.
//!
//! Any other value stays borrowed natively, and so cannot change.

use core::fmt;
use core::ops::Deref;

use super::Primitive;

/// Answers by method resolution: where the bound of one level fails, `__now` is that of the next.
pub struct Compared<'a, T: ?Sized>(Address<'a, T>);

pub struct Address<'a, T: ?Sized>(Borrowed<'a, T>);

pub struct Borrowed<'a, T: ?Sized>(&'a T);

pub struct Read<T>(T);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn compared<T: ?Sized>(side: &T) -> Compared<'_, T> {
    Compared(Address(Borrowed(side)))
}

impl<T: Copy + Primitive> Compared<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __now(&self) -> Read<T> {
        Read(*self.0.0.0)
    }
}

/// No other bound names every raw pointer and function pointer.
impl<T: Copy + fmt::Pointer> Address<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __now(&self) -> Read<T> {
        Read(*self.0.0)
    }
}

impl<'a, T: ?Sized> Borrowed<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __now(&self) -> &'a T {
        self.0
    }
}

macro_rules! wrappers {
    ($([$($parameter:tt)*] $outer:ty => $inner:ty;)*) => {$(
        impl<$($parameter)*> Deref for $outer {
            type Target = $inner;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &$inner {
                &self.0
            }
        }
    )*};
}

wrappers! {
    ['a, T: ?Sized] Compared<'a, T> => Address<'a, T>;
    ['a, T: ?Sized] Address<'a, T> => Borrowed<'a, T>;
    [T] Read<T> => T;
}
