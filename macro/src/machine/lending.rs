//! Lets a macro change a variable where it lies, under the variable's own name.
//!
//! Only in a closure can a name stand for a place that may be changed and is not its own. So the
//! macro goes into a closure that borrows a stand-in, and the borrow is then pointed at the slot.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};
use core::panic::UnwindSafe;

use super::{Copied, Moved, Shared, Ty, Unique};

/// Frees a value from its lifetimes. The closure, whose body is unreachable, shows that the types
/// differ in nothing else; the witness has checked the lifetimes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn unbound<T, U>(value: T, _: impl FnOnce(T) -> U) -> U {
    // SAFETY: the caller's contract.
    unsafe { transmute_copy(&ManuallyDrop::new(value)) }
}

/// The address of a stand-in, and that of the variable.
pub struct Redirection {
    from: *const (),
    to: *mut (),
}

/// A value of no size has no address of its own, so nothing is looked for.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn redirection<T>(stand_in: *const T, variable: *mut T) -> Option<Redirection> {
    (size_of::<T>() > 0).then_some(Redirection { from: stand_in.cast(), to: variable.cast() })
}

/// Makes a closure without `move` capture nothing but references.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn borrowing<S, Closure: FnMut() -> S>(closure: Closure) -> Closure {
    closure
}

/// Points the borrows of a closure from [`borrowing`] at the variables. It must borrow each stand-in as
/// a whole.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn redirected<Closure, Free, const N: usize>(
    redirections: [Option<Redirection>; N],
    mut closure: Closure,
    same: impl FnOnce(Closure) -> Free,
) -> Free {
    let words = (&raw mut closure).cast::<*mut ()>();
    for at in 0..size_of::<Closure>() / size_of::<*mut ()>() {
        // SAFETY: an `FnMut` closure without `move` captures nothing but references. In whatever
        // order they lie, each word is a pointer or its metadata.
        let word = unsafe { &mut *words.add(at) };
        for redirection in redirections.iter().flatten() {
            if word.cast_const() == redirection.from {
                *word = redirection.to;
            }
        }
    }
    // SAFETY: the variables outlive the call, and the stand-ins are no longer borrowed.
    unsafe { unbound(closure, same) }
}

/// Takes a value out of such a closure, whose own result is for a `return` that a macro hides.
///
/// A blanket trait's method would come before those that borrow it, so they have rare names.
pub struct Lent<T>(Cell<Option<T>>);

impl<T> Lent<T> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new() -> Self {
        Self(Cell::new(None))
    }

    pub fn lent_type(&self) -> Ty<T> {
        Ty::new()
    }

    /// `U` is `T`, but for its lifetimes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn fill_lent<U>(&self, value: U) {
        // SAFETY: the caller's contract.
        self.0.set(Some(unsafe { unbound(value, |_| super::any()) }));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or<S>(self, step: S) -> Result<T, S> {
        self.0.into_inner().ok_or(step)
    }
}

/// What a question holds about the closure `F`. Its auto traits give the closure's kind as a mode:
/// `Shared` for `Fn`, `Unique` for `FnMut`, and `Moved` for `FnOnce`. It has the size of `F`.
pub struct Kind<F, S>(F, PhantomData<S>);

impl<F: FnMut() -> S, S> Unpin for Kind<F, S> {}
impl<F: Fn() -> S, S> UnwindSafe for Kind<F, S> {}

/// The closure must have been made before, or this bound would decide its kind.
pub fn kind_of<F: FnOnce() -> S, S>(_: F) -> Kind<F, S> {
    super::any()
}

/// Calls a `move` closure that captures one variable and nothing else, with `captured` as that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn call_capturing<F: FnOnce(A) -> R, T, A, R>(_: Ty<F>, captured: T, argument: A) -> R {
    const {
        assert!(
            size_of::<F>() == size_of::<T>(),
            "#[unsugar] cannot show `self` to a macro in this `move` closure; bind what the macro \
             needs with `let`, just before the closure"
        );
    };
    // SAFETY: a struct that holds a `T`, and has the size of one, is that `T`.
    unsafe { transmute_copy::<_, F>(&ManuallyDrop::new(captured))(argument) }
}

/// Holds for the mode of a macro's loan and that of an earlier use, unless it changes what that moved.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot let this macro move a variable or a part of one",
    label = "moves out of a variable that lives across an await",
    note = "move the value into a new variable with `let`, in a block with the macro"
)]
pub trait LeavesInPlace {}

#[diagnostic::do_not_recommend]
impl LeavesInPlace for Shared {}
#[diagnostic::do_not_recommend]
impl LeavesInPlace for Unique {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn leaves_in_place<M: LeavesInPlace>(_: Ty<M>) {}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot let a macro change a variable that may have been moved from",
    note = "write the change out"
)]
pub trait StaysWhole {}

#[diagnostic::do_not_recommend]
impl<Loan, Earlier> StaysWhole for (Ty<Loan>, Ty<Earlier>) where (Loan, Earlier): Apart {}

pub trait Apart {}

impl<Loan> Apart for (Loan, Shared) {}
impl<Loan> Apart for (Loan, Unique) {}
impl<Loan> Apart for (Loan, Copied) {}
impl Apart for (Shared, Moved) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn stays_whole(_: impl StaysWhole) {}

/// Fails to compile, on the caller's line, if the mode moves and this type has a destructor.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_copied {
    ($mode:expr, $ty:expr) => {
        $crate::__of_the_types!(__M: Mode = $mode, __T = $ty; ::core::assert!(
            !(__M::MOVES && ::core::mem::needs_drop::<__T>()),
            "#[unsugar] cannot give this macro's value to a method whose argument awaits; bind it \
             with `let` first"
        ))
    };
}
