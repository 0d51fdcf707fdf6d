//! Carries types that have no name, and asks rustc about them.
//!
//! The probe is a copy of the poll loop that is type-checked and never run. Functions that only it
//! calls have no meaningful body.

use core::marker::{PhantomData, PhantomPinned};
use core::mem::MaybeUninit;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::{Moved, Shared, Unique};

/// Stands for a type that only inference knows.
pub struct Ty<T: ?Sized>(PhantomData<fn(*mut T)>);

impl<T: ?Sized> Clone for Ty<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Ty<T> {}

/// Passes an expected type on to its value. As the result of `!` has any type, it learns nothing in return.
pub struct Hint<T>(pub T);

impl<T> core::ops::Not for Hint<T> {
    type Output = super::Never;

    fn not(self) -> Self::Output {
        any()
    }
}

impl<T: ?Sized> Ty<T> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    /// Makes `T` the type of the value. Unlike `T`, the closure outlives every lifetime.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn maker<Maker: Fn() -> Self>(_: &T, maker: Maker) -> Maker {
        maker
    }

    /// As `any`.
    pub fn any_reference<'a>(self) -> &'a mut T {
        any()
    }
}

impl<T> Ty<T> {
    pub fn of(_: &T) -> Self {
        Self::new()
    }

    /// Makes `T` the type of a closure that takes such an argument, and gives such a result.
    pub fn takes<A, R>(self, _: A, _: Ty<R>, _: T)
    where
        T: FnOnce(A) -> R,
    {
    }

    /// What the closure would return, of which this type is expected.
    pub fn result_of(self, _: impl FnOnce() -> T) -> T {
        any()
    }

    /// Takes `!Hint(value)`, and so has `value` coerced to `T` if that is known by now.
    pub fn hints(self, _: Hint<T>) {}

    /// Makes `T` the type that the other token stands for.
    pub fn is_like(self, _: Self) {}

    /// The type of the place that the closure, which never runs, would point to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_place(_: impl FnOnce() -> *mut T) -> Self {
        Self::new()
    }

    /// As a slot's, for which it may stand in a closure.
    pub fn ty(self) -> Self {
        self
    }

    /// A value, for code that never runs.
    pub fn any(self) -> T {
        any()
    }

    /// Makes `T` the type of `value`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tie(self, value: T) -> T {
        value
    }

    /// Makes `T` the type of a value, in a branch that is borrow-checked and never taken.
    pub fn is(self, _: T) -> ! {
        any()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const unsafe fn conjure(self) -> T {
        // SAFETY: the caller's contract.
        unsafe { conjure() }
    }

    /// A variable of this type, for a question's closure to capture.
    pub fn held(self) -> Held<T> {
        any()
    }

    /// Makes `T` the type of a closure that uses a [`Held`] variable.
    pub fn watch(self, _: T)
    where
        T: FnOnce(),
    {
    }

    /// Gives a second copy of an `async` block the output type of the first, which is `T`.
    pub fn like_block(self, _: impl Future<Output = T::Output>)
    where
        T: Future,
    {
    }

    /// Begins to read the answer to a question; `T` is the closure given to `watch`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn answer(self) -> Answer<T> {
        Answer(NotShared(Ty::new()))
    }
}

macro_rules! like_closure {
    ($($name:ident $async_name:ident($($parameter:ident)*))*) => {
        /// Each gives a second copy of a closure the signature of the first, which is `T`.
        impl<T> Ty<T> {$(
            pub fn $name<$($parameter,)* R>(self) -> Signature<($($parameter,)*), R>
            where
                T: FnOnce($($parameter),*) -> R,
            {
                any()
            }

            pub fn $async_name<$($parameter,)* R>(self) -> Signature<($($parameter,)*), R>
            where
                T: AsyncFnOnce($($parameter),*) -> R,
            {
                any()
            }
        )*}

        $(impl<$($parameter,)* R> Signature<($($parameter,)*), R> {
            pub fn given(self, _: impl FnOnce($($parameter),*) -> R) {}
            pub fn given_async(self, _: impl AsyncFnOnce($($parameter),*) -> R) {}
        })*
    };
}

pub struct Signature<Parameters, R>(Ty<(Parameters, R)>);

like_closure! {
    like0 like_async0()
    like1 like_async1(A)
    like2 like_async2(A B)
    like3 like_async3(A B C)
    like4 like_async4(A B C D)
    like5 like_async5(A B C D E)
    like6 like_async6(A B C D E F)
    like7 like_async7(A B C D E F G)
    like8 like_async8(A B C D E F G H)
}

/// A value of any type, for code that never runs.
pub fn any<T>() -> T {
    unreachable!("code that only lends its types was run")
}

/// Gives `value`, and keeps the type that its context expects of it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn then<T>(value: T, _: ()) -> T {
    value
}

/// Gives `value`. Out of a block, a generic function would no longer tell a closure its signature.
pub fn inspected<T>(value: T, _: impl FnOnce(T)) -> T {
    value
}

/// Gives `value`, and makes its type that of the token. The closure's body is unreachable, so the
/// borrow checker links no lifetimes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn alike<T>(value: T, _: impl FnOnce() -> Ty<T>) -> T {
    value
}

/// Gives a second copy of an awaited expression the output type of the first.
pub fn yields_alike<A: IntoFuture>(_: &A, _: impl IntoFuture<Output = A::Output>) {}

/// The token that the closure gives, with lifetimes of its own, as for [`alike`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn like<T>(_: impl FnOnce() -> Ty<T>) -> Ty<T> {
    Ty::new()
}

/// The only value of a zero-sized type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const unsafe fn conjure<T>() -> T {
    const { assert!(size_of::<T>() == 0) };
    // SAFETY: the caller knows that `T` is inhabited, and it has no bytes to get wrong.
    #[allow(clippy::uninit_assumed_init)]
    unsafe {
        MaybeUninit::uninit().assume_init()
    }
}

/// The zero-sized result of a closure, without running it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const unsafe fn conjure_result<T>(_: &impl FnOnce() -> T) -> T {
    // SAFETY: the caller's contract.
    unsafe { conjure() }
}

/// `!Unpin` by value and `!UnwindSafe` by `&mut`, so a closure's auto traits tell how it captured
/// one.
pub struct Held<T>(pub T, PhantomPinned);

impl<T> RefUnwindSafe for Held<T> {}

/// Answers by method resolution: a `mode` whose bound fails gives way to the next `Deref` target's.
pub struct Answer<C>(NotShared<C>);
pub struct NotShared<C>(Ty<C>);
pub struct NotBorrowed;

impl<C: Unpin + UnwindSafe> Answer<C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __mode(&self) -> Ty<Shared> {
        Ty::new()
    }
}

impl<C: Unpin> NotShared<C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __mode(&self) -> Ty<Unique> {
        Ty::new()
    }
}

impl NotBorrowed {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __mode(&self) -> Ty<Moved> {
        Ty::new()
    }
}

impl<C> Deref for Answer<C> {
    type Target = NotShared<C>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &NotShared<C> {
        &self.0
    }
}

impl<C> Deref for NotShared<C> {
    type Target = NotBorrowed;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &NotBorrowed {
        &NotBorrowed
    }
}

/// Holds for the answer to a question that only borrows, unless answers cannot be read.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell moves from borrows in a provided method on its own",
    note = "put #[unsugar] on the trait"
)]
pub trait IsAnswered {}

#[diagnostic::do_not_recommend]
impl IsAnswered for Ty<Shared> {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_answered(_: impl IsAnswered) {}
