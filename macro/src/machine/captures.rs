//! Closures that may move a field out of a variable that lives in a slot.

use core::mem::needs_drop;
use core::ops::Deref;

use super::extension::Weight;
use super::fullness::Fullness;
use super::parts::Gone;
use super::{Copied, Lend, Mode, Moved, Parts, Place, Shared, Slot, Ty, Unique};

/// What a closure captures from, in place of a variable of type `T`.
///
/// If it only borrows, that is the variable itself, so rustc captures by its own rules. If it moves
/// a field, that is `Only`, a struct with just that field.
pub trait Capture<T, Only>: Mode {
    type Source<'a>
    where
        T: 'a;

    unsafe fn source<'a>(variable: *mut T, only: impl FnOnce(*mut T) -> Only) -> Self::Source<'a>
    where
        T: 'a;
}

impl<T, Only> Capture<T, Only> for Moved {
    type Source<'a>
        = Place<Only>
    where
        T: 'a;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn source<'a>(variable: *mut T, only: impl FnOnce(*mut T) -> Only) -> Self::Source<'a>
    where
        T: 'a,
    {
        Place(only(variable))
    }
}

macro_rules! capture_by_reference {
    ($($mode:ty),*) => {$(
        impl<T, Only> Capture<T, Only> for $mode {
            type Source<'a> = <Self as Lend<T>>::Access<'a> where T: 'a;

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn source<'a>(place: *mut T, _: impl FnOnce(*mut T) -> Only) -> Self::Source<'a>
            where
                T: 'a,
            {
                // SAFETY: the closure narrows this borrow to the one that it has in the witness.
                unsafe { Ty::<Self>::new().access(place) }
            }
        }
    )*};
}

capture_by_reference!(Shared, Unique);

impl<T, F: Fullness, Replay: Fn(*mut T, Gone)> Slot<'_, T, F, Parts<T, Replay>> {
    /// Lends the variable to a closure, or moves a part out through `only`, as the mode says.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn captured<'a, M: Capture<T, Only>, Only>(
        &self,
        part: usize,
        mode: Ty<M>,
        only: impl FnOnce(*mut T) -> Only,
    ) -> M::Source<'a> {
        // SAFETY: the caller's contract.
        unsafe { M::source(self.uses(part, mode).place(), only) }
    }
}

/// The modes in which it does not matter how much of a variable a closure captures.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell how this closure takes the variable apart",
    label = "moves a part of the variable",
    note = "bind the parts that it moves with `let`, just before the closure"
)]
pub trait OnlyBorrows {}

impl OnlyBorrows for Shared {}
impl OnlyBorrows for Unique {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn only_borrows<M: OnlyBorrows>(_: Ty<M>) {}

/// The modes of a part that leave the rest of the variable to be dropped where it lies.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot drop the rest of this value where it was borrowed",
    label = "a part of it is moved out",
    note = "take the part with `mem::take` or `Option::take`, or give it a variable of its own"
)]
pub trait StaysInPlace {}

impl StaysInPlace for Shared {}
impl StaysInPlace for Unique {}
impl StaysInPlace for Copied {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn stays_in_place<M: StaysInPlace>(_: Ty<M>) {}

/// Only rustc knows the order of two fields, or of what a macro names, and so in which a closure drops them.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell in which order this closure drops what it moves",
    label = "is the second value that it moves",
    note = "write `move` before the closure, or bind the values with `let` just before it"
)]
pub trait NotBothMoved {}

impl<M> NotBothMoved for (Shared, M) {}
impl<M> NotBothMoved for (Unique, M) {}
impl NotBothMoved for (Moved, Shared) {}
impl NotBothMoved for (Moved, Unique) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn not_both_moved<M, N>(_: Ty<M>, _: Ty<N>)
where
    (M, N): NotBothMoved,
{
}

/// A closure that takes a variable apart, in the mode `M`, cannot borrow from it in the mode `N`.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot let this closure both take the variable apart and borrow from it",
    note = "bind the parts that it moves with `let`, just before the closure"
)]
pub trait MovesToo {}

impl<N> MovesToo for (Shared, N) {}
impl<N> MovesToo for (Unique, N) {}
impl MovesToo for (Moved, Moved) {}
// Without a second, rustc would infer the first, and report a mismatch in its own words.
impl MovesToo for (Moved, ()) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn moves_too<M, N>(_: Ty<M>, _: Ty<N>)
where
    (M, N): MovesToo,
{
}

/// The type of a closure of the user's edition that uses the empty half of a pair.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sample_closure<Sample>(_: impl FnOnce(((), u8)) -> Sample) -> Ty<Sample> {
    Ty::new()
}

/// Fails to compile, on the caller's line, if the mode moves and the sample takes all of its pair, as
/// closures do before edition 2021.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_fields_taken {
    ($mode:expr, $sample:expr) => {
        $crate::__of_the_types!(__M: Mode = $mode, __Sample = $crate::machine::sample_closure($sample); ::core::assert!(
            !__M::MOVES || ::core::mem::size_of::<__Sample>() == 0,
            "#[unsugar] cannot move a field into a closure before edition 2021; write `move` before \
             the closure, or bind the field with `let` just before it"
        ))
    };
}

/// The value around a captured field. A closure that moves a field out of a box takes the box.
pub struct Container<T: ?Sized>(Ty<T>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn container<T: ?Sized>(_: *const T) -> Container<T> {
    Container(Ty::new())
}

impl<T: Deref + ?Sized> Container<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __allows<M: OnlyBorrows>(&self, _: Ty<M>) {}
}

impl<T: ?Sized> Deref for Container<T> {
    type Target = AnyMode;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &AnyMode {
        &AnyMode
    }
}

/// Method resolution ends here for a type that no check applies to.
pub struct AnyMode;

impl AnyMode {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __allows<M>(&self, _: Ty<M>) {}
}

/// With a tag and a `bool`, it is a multiple of any alignment in use. So a block that awaits it has no
/// padding for a flag.
pub type Filler = Weight<{ (1 << 12) - 2 }>;

/// Whether the closure `F` captures the places that `Expected` does, if it moves. `Sure` is a block that makes
/// the latter, and `Either` one that makes one of the two.
pub const fn takes_as_expected<M: Mode, F, Sure, Either, Expected>() -> bool {
    !M::MOVES || size_of::<F>() == size_of::<Expected>() && size_of::<Sure>() == size_of::<Either>()
}

/// Fails on its caller's line unless [`takes_as_expected`] holds for the types of its arguments.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_taken {
    ($($token:expr),*; $expected:expr) => {{
        use $crate::machine::Ty as __Ty;
        fn __confirm<__M: $crate::machine::Mode, __F, __S, __E, __X>(
            _: (__Ty<__M>, __Ty<__F>, __Ty<__S>, __Ty<__E>),
            _: __X,
        ) {
            const {
                ::core::assert!(
                    $crate::machine::takes_as_expected::<__M, __F, __S, __E, __X>(),
                    "#[unsugar] cannot tell how much of this variable a macro gives the `move` \
                     closure; bind what it needs with `let`, just before the closure"
                )
            }
        }
        __confirm(($($token),*), $expected)
    }};
}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell how much of this variable a macro gives the `move` closure",
    note = "bind what it needs with `let`, just before the closure"
)]
pub trait SurelyCopied: Copy {}

#[diagnostic::do_not_recommend]
impl<T: Copy> SurelyCopied for T {}

/// Holds for the mode in which a closure captures a variable, and the type of that.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell how much of this variable a macro gives the `move` closure",
    note = "bind what it needs with `let`, just before the closure"
)]
pub trait TakesOrCopies {}

#[diagnostic::do_not_recommend]
impl<T> TakesOrCopies for (Ty<Moved>, Ty<T>) {}
#[diagnostic::do_not_recommend]
impl<T: Copy> TakesOrCopies for (Ty<Shared>, Ty<T>) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn takes_or_copies(_: impl TakesOrCopies) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn surely_copied<T: SurelyCopied>(variable: &T) -> T {
    *variable
}

/// Fails to compile unless a `move` closure captures a `$expected` and nothing else. As a macro, it has
/// the error on its caller's line.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_captures {
    ($expected:expr, $closure:expr) => {
        $crate::__of_the_types!(__T = $expected, __F = $closure; ::core::assert!(
            $crate::machine::are_alike::<__T, __F>(),
            "#[unsugar] cannot tell what this block captures, if a macro has declared a \
             variable or a type of yours has the name of a pointer; bind what it needs \
             with `let`, just before it"
        ))
    };
}

/// Fails on its caller's line unless a closure that borrows a field takes as much as one that moves it.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_unpacked {
    ($borrowing:expr, $moving:expr) => {
        $crate::__of_the_types!(__B = $borrowing, __M = $moving; ::core::assert!(
            $crate::machine::are_alike::<__B, __M>(),
            "#[unsugar] cannot tell how much of a packed struct this closure takes; bind the \
             field with `let`, just before it"
        ))
    };
}

/// Fails on its caller's line if the closure of this type captures nothing, though it matches a variable.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_variant {
    ($closure:expr) => {
        $crate::__of_the_types!(__F = $closure; ::core::assert!(
            ::core::mem::size_of::<__F>() > 0,
            "#[unsugar] cannot tell how much of this variable the closure takes, for its \
             pattern only looks like a variant; bind what it needs with `let`, just before it"
        ))
    };
}

pub const fn are_alike<A, B>() -> bool {
    size_of::<A>() == size_of::<B>() && needs_drop::<A>() == needs_drop::<B>()
}
