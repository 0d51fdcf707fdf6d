//! The left side of a comparison that waits for an await. Natively a primitive is read at once.
//!
//! Any `Copy` value is, for no bound names every primitive. Another stays borrowed natively, and so cannot change.

use core::ops::Deref;

/// Answers by method resolution: `__now` of a type that is not `Copy` is that of [`Borrowed`].
pub struct Compared<'a, T: ?Sized>(Borrowed<'a, T>);

pub struct Borrowed<'a, T: ?Sized>(&'a T);

pub struct Read<T>(T);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn compared<T: ?Sized>(side: &T) -> Compared<'_, T> {
    Compared(Borrowed(side))
}

impl<T: Copy> Compared<'_, T> {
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

impl<'a, T: ?Sized> Deref for Compared<'a, T> {
    type Target = Borrowed<'a, T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> Deref for Read<T> {
    type Target = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &T {
        &self.0
    }
}
