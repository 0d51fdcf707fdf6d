//! Has rustc confirm what the attribute took a name to mean. None of this runs.
//!
//! rustc words these errors, and names the macro that they come from. So generated code calls each
//! macro by a name that says what to write.

use core::marker::PhantomPinned;
use core::pin::Pin;
use core::task::{Context, Poll};

use no_select::Absent;

/// rustc's messages spell a crate's paths by way of its `extern crate`. So only those have one that may be
/// missing from the prelude.
#[doc(hidden)]
#[macro_export]
macro_rules! __import_crate {
    (alloc as $name:ident) => {
        pub(super) extern crate alloc as $name;
    };
    (std as $name:ident) => {
        pub(super) extern crate std as $name;
    };
    ($home:ident as $name:ident) => {
        pub(super) use ::$home as $name;
    };
}

/// Fails to compile unless the macro that `$call` names is the one at `$home::$path`.
///
/// A macro that a glob imports is ambiguous with any other of its name in an outer scope.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_macro {
    ($home:ident $(:: $path:ident)+, $($call:tt)*) => {
        if false {
            mod known {
                $crate::__import_crate!($home as home);
                pub(super) use self::home$(::$path)+;
            }
            use known::*;
            { $($call)*; }
        }
    };
}

/// Fails to compile unless `$path` begins in the crate `$home`, and not in a module of that name.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_crate {
    ($home:ident, $($path:tt)*) => {
        if false {
            mod known {
                $crate::__import_crate!($home as $home);
            }
            use known::*;
            use $($path)* as _;
        }
    };
}

/// Fails to compile if `$name` is a `macro_rules!` of the calling crate.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_imported {
    ($name:ident) => {
        if false {
            use ::core::line as $name;
            let _ = $name!();
        }
    };
}

/// Evaluates a constant for the types of these tokens. Its function is declared here, so that a failure is
/// reported on the caller's line.
#[doc(hidden)]
#[macro_export]
macro_rules! __of_the_types {
    ($($name:ident $(: $bound:ident)? = $token:expr),*; $check:expr) => {{
        fn __confirm<$($name $(: $crate::machine::$bound)?),*>($(_: $crate::machine::Ty<$name>),*) {
            const { $check }
        }
        __confirm($($token),*)
    }};
}

/// A value for a macro under test, which can do nothing else with it.
pub struct Sample<const N: usize>(pub PhantomPinned);

impl<const N: usize> Sample<N> {
    pub const IT: Self = Self(PhantomPinned);
}

impl<const N: usize> Future for Sample<N> {
    type Output = Result<Self, ()>;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Self::Output> {
        Poll::Pending
    }
}

/// What the handlers of a `select!` see, unless its expansion hides one of these with its own.
pub mod no_select {
    pub struct Absent;

    pub mod __tokio_select_util {
        pub type Mask = super::Absent;
    }

    /// Its name in the early versions of tokio 1.
    pub use __tokio_select_util as util;

    pub mod __futures_crate {
        pub type Option<T> = (T, super::Absent);
    }
}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] takes this to be the `select!` of tokio or futures, and it is not",
    note = "write `tokio::select!` or `futures::select!`; if it is your own, rename it"
)]
pub trait KnownSelect {}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell whether this `select!` moves a future or borrows it",
    note = "write `tokio::select!` or `futures::select!`"
)]
pub trait SelectOf<Crate> {}

pub struct Tokio;
pub struct Futures;

impl KnownSelect for (Absent, Absent, Option<()>) {}
#[diagnostic::do_not_recommend]
impl SelectOf<Futures> for (Absent, Absent, Option<()>) {}

macro_rules! masks {
    ($($mask:ty)*) => {$(
        impl KnownSelect for ($mask, Absent, ((), Absent)) {}
        impl KnownSelect for (Absent, $mask, ((), Absent)) {}
        #[diagnostic::do_not_recommend]
        impl SelectOf<Tokio> for ($mask, Absent, ((), Absent)) {}
        #[diagnostic::do_not_recommend]
        impl SelectOf<Tokio> for (Absent, $mask, ((), Absent)) {}
    )*};
}

masks!(u8 u16 u32 u64);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn known_select<Marks: KnownSelect>() {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn select_of_tokio<Marks: SelectOf<Tokio>>() {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn select_of_futures<Marks: SelectOf<Futures>>() {}

/// The value of a macro in an `async` block of ours. A `return` that the macro hides cannot make
/// one, and so fails to compile instead of leaving only that block.
pub struct RanToItsEnd<T>(pub T);

impl<T> RanToItsEnd<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// Takes the place of a variable that an item must not hide, or that a macro must not use.
pub struct Variable;

#[diagnostic::on_unimplemented(
    message = "#[unsugar] takes a type with the name of a primitive to be `Copy`",
    note = "write this type by a path, such as `self::Name`"
)]
pub trait Scalar {}

#[diagnostic::do_not_recommend]
impl<T: Copy> Scalar for T {}

pub fn scalar<T: Scalar>() {}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] took this variable for a number, which holds no borrow",
    note = "write its type"
)]
pub trait Number {}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Number for $ty {}
    )*};
}

numbers!(bool f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[diagnostic::do_not_recommend]
impl<T: Number> Number for Option<T> {}

pub fn number<T: Number>(value: T) -> T {
    value
}

/// A function, or a constant, that may as well be named after an await as before it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn timeless<T: Copy>(value: T) -> T {
    value
}

/// As [`timeless`], for what is spelled `None`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn none<T>(value: Option<T>) -> Option<T> {
    assert!(value.is_none(), "#[unsugar] takes `None` to be the prelude's; rename yours");
    value
}

/// Shortens a borrow to the life of a temporary, so that what is made of it cannot be kept.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn briefly<'a, T: ?Sized>(reference: &'a T, _: &'a mut ()) -> &'a T {
    reference
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn briefly_mut<'a, T: ?Sized>(reference: &'a mut T, _: &'a mut ()) -> &'a mut T {
    reference
}
