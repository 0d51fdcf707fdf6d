//! What the poll loop returns.
//!
//! Mostly that is `Poll`, on which `?` works as it does on a `Result`. The other types let a `?` or
//! a `return` that the attribute cannot see keep its meaning, or fail to compile.

use core::ops::{ControlFlow, Deref};
use core::task::Poll;

use super::Ty;

pub trait Step {
    type Output;

    fn ready(output: Self::Output) -> Self;
    fn pending() -> Self;
    /// `done` tells whether the poll loop left the enum `Done`.
    fn into_poll(self, done: bool) -> Poll<Self::Output>;
}

impl<T> Step for Poll<T> {
    type Output = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ready(output: T) -> Self {
        Poll::Ready(output)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pending() -> Self {
        Poll::Pending
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_poll(self, _: bool) -> Poll<T> {
        self
    }
}

/// Lets a hidden `return;` through.
impl Step for () {
    type Output = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ready((): ()) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pending() {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_poll(self, done: bool) -> Poll<()> {
        if done { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// A `Poll` that the user's code cannot make, so a hidden `return Poll::Pending` does not compile.
pub struct Exit<T>(Poll<T>);

impl<T> Step for Exit<T> {
    type Output = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ready(output: T) -> Self {
        Self(Poll::Ready(output))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pending() -> Self {
        Self(Poll::Pending)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_poll(self, _: bool) -> Poll<T> {
        self.0
    }
}

/// An output that `?` can make. Its step is the same container around an [`Exit`].
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot use `?` in a function that returns `{Self}`",
    note = "return a `Result`, an `Option` or a `ControlFlow`, or write the `match` out"
)]
pub trait Fallible {
    type Step: Step<Output = Self>;
}

macro_rules! fallible {
    (<$($T:ident),*> $Output:ty, $Step:ty, $continue:path, $break:pat => $broken:expr) => {
        impl<$($T),*> Fallible for $Output {
            type Step = $Step;
        }

        impl<$($T),*> Step for $Step {
            type Output = $Output;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn ready(output: $Output) -> Self {
                match output {
                    $continue(value) => $continue(Exit::ready(value)),
                    $break => $broken,
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn pending() -> Self {
                $continue(Exit::pending())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_poll(self, _: bool) -> Poll<$Output> {
                match self {
                    $continue(Exit(Poll::Pending)) => Poll::Pending,
                    $continue(Exit(Poll::Ready(value))) => Poll::Ready($continue(value)),
                    $break => Poll::Ready($broken),
                }
            }
        }
    };
}

fallible!(<T, E> Result<T, E>, Result<Exit<T>, E>, Ok, Err(error) => Err(error));
fallible!(<T> Option<T>, Option<Exit<T>>, Some, None => None);
fallible!(
    <B, C> ControlFlow<B, C>,
    ControlFlow<B, Exit<C>>,
    ControlFlow::Continue,
    ControlFlow::Break(value) => ControlFlow::Break(value)
);

/// Chooses the step for an output that may be an alias of a `Result`. A `step` whose bound fails
/// gives way to the one behind `Deref`.
pub struct Output<T>(NotFallible<T>);
pub struct NotFallible<T>(Ty<T>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn output<T>() -> Output<T> {
    Output(NotFallible(Ty::new()))
}

impl<T: Fallible> Output<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __step(&self) -> Ty<T::Step> {
        Ty::new()
    }
}

impl<T> NotFallible<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __step(&self) -> Ty<Exit<T>> {
        Ty::new()
    }
}

impl<T> Deref for Output<T> {
    type Target = NotFallible<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &NotFallible<T> {
        &self.0
    }
}

/// Spells a type as a signature does, so with elided lifetimes, and `!` too.
pub type Returned<F> = <F as Returns>::Output;

pub type Never = Returned<fn() -> !>;

pub trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

impl<A, R> Returns for fn(A) -> R {
    type Output = R;
}

/// Lets an impl give a type as its `Output` through a bound, where it could not name that type.
pub trait Itself: Sized {
    type Is;

    fn convert(poll: Poll<Self>) -> Poll<Self::Is>;
}

impl<T> Itself for T {
    type Is = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn convert(poll: Poll<T>) -> Poll<T> {
        poll
    }
}
