//! The poll loop of a generic function, as a zero-sized parameter of its enum.

use core::marker::PhantomData;
use core::task::Context;

use super::{Step, Ty, conjure};

/// A poll loop. It is `Send` and `Sync` exactly when the native future is.
pub trait Resume {
    type Output;
    type Step: Step<Output = Self::Output>;

    /// Polls the enum at `future`; with no context, cancels it.
    unsafe fn resume<E>(future: *mut E, cx: Option<&mut Context<'_>>) -> Self::Step;
}

/// The closure `F`, with the auto traits of the native future `N`.
pub struct Compiled<F, N>(Ty<F>, PhantomData<N>);

impl<F, N, S> Resume for Compiled<F, N>
where
    F: Fn(*mut (), Option<&mut Context<'_>>) -> S,
    S: Step,
{
    type Output = S::Output;
    type Step = S;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn resume<E>(future: *mut E, cx: Option<&mut Context<'_>>) -> S {
        // SAFETY: the closure captures nothing but type tokens, and `Code::new` was given one.
        unsafe { conjure::<F>()(future.cast(), cx) }
    }
}

/// Binds a poll loop to the types of the `Fields` that it uses.
///
/// Both parameters are invariant, and safe code cannot make a value. So it cannot forge a `Start`
/// with other field types, nor choose the parameter that lends `Send`.
pub struct Code<R, Fields>(PhantomData<*mut (R, Fields)>);

impl<F, N, Fields> Code<Compiled<F, N>, Fields> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn new<S>(_native: Ty<N>, _fields: impl FnOnce() -> Fields, _resume: F) -> Self
    where
        F: Fn(*mut (), Option<&mut Context<'_>>) -> S,
    {
        Self(PhantomData)
    }
}
