//! Tells how much of a variable an `async move` block captures, if it names only fields.
//!
//! The answer comes by method resolution, as in [`route`](super::route). The macros here confirm it.

use core::ops::Deref;

use super::{Moved, Shared, Ty};

macro_rules! rules {
    ($($(#[$why:meta])* $level:ident [$($bounds:tt)*] => $mode:ty $(, else $next:ident)?;)*) => {$(
        $(#[$why])*
        pub struct $level<T, Fields>(Ty<(T, Fields)>);

        #[allow(drop_bounds, reason = "the type's own destructor is meant")]
        impl<T, Fields> $level<T, Fields> where $($bounds)* {
            /// [`Moved`] if the block takes all of the variable.
            pub fn __is_whole(&self) -> Ty<$mode> {
                Ty::new()
            }
        }

        $(impl<T, Fields> Deref for $level<T, Fields> {
            type Target = $next<T, Fields>;

            fn deref(&self) -> &Self::Target {
                const { &$next(Ty::new()) }
            }
        })?
    )*};
}

rules! {
    /// A `move` block captures nothing behind a pointer.
    Pointer [T: Deref] => Moved, else Copies;
    Copies [Fields: Copy] => Shared, else Guard;
    /// Nothing can be moved out of a value with a destructor.
    Guard [T: Drop] => Moved, else Record;
    Record [] => Shared;
}

pub fn captured<T, Fields>(_: Ty<T>, _: Ty<Fields>) -> Pointer<T, Fields> {
    Pointer(Ty::new())
}

/// What it gives cannot borrow from what the closure has taken.
pub fn owning<R>(closure: impl FnOnce() -> R) -> R {
    closure()
}

/// Holds for a closure that names a field, and does not move it.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell what this block captures, for a type of yours has the name of a pointer",
    label = "has fields of its own",
    note = "bind what the block needs with `let`, just before it"
)]
pub trait ThroughAPointer {}

#[diagnostic::do_not_recommend]
impl<Closure: Fn()> ThroughAPointer for Closure {}

pub fn through_a_pointer(_: impl ThroughAPointer) {}

/// Fails on its caller's line if the block of this question keeps a variable.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_all_captured {
    ($question:expr) => {
        $crate::__of_the_types!(__Block = $question; ::core::assert!(
            $crate::machine::ballasts::<__Block>() < 2,
            "#[unsugar] cannot tell how this block captures its variables; write `async move`, \
             and begin with `let _ = &variable;`, which captures all of one"
        ))
    };
}

/// Fails on its caller's line if the mode does not move, and several of these types have destructors.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_one_field_drops {
    ($mode:expr; $($field:ident)*) => {
        $crate::__of_the_types!(__M: Mode = $mode $(, $field = $field)*; ::core::assert!(
            __M::MOVES || (0 $(+ ::core::mem::needs_drop::<$field>() as usize)*) < 2,
            "#[unsugar] cannot tell in which order the block drops these fields; bind them \
             with `let` just before it, or begin it with `let _ = &variable;`"
        ))
    };
}
