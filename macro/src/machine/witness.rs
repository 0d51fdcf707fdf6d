//! Keeps the poll loop and the probe quiet when the user's function has an error.
//!
//! They would repeat it in other words. But rustc gives a function with errors an error type, which
//! has every auto trait, while no real `async fn` is `Unpin`. For such a type `passed` returns a
//! type that cannot be inferred. rustc has seen the error type by then, so it says nothing about
//! that, nor about any code that depends on the frame.

use core::marker::PhantomData;
use core::ops::Deref;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::field::NoAutoTraits;
use super::{Call, Frame, Step, Ty, any};

/// Takes a closure, which never runs, that makes the native future.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn witness<N>(_: &impl FnOnce() -> N) -> Witness<N> {
    Witness::new()
}

/// For code that never runs.
pub fn witness_of<N>(_: N) -> Witness<N> {
    Witness::new()
}

/// A token that keeps the variable's lifetimes alive, and has every auto trait.
pub fn tether<T: ?Sized>(_: &T) -> PhantomData<fn() -> *const T> {
    PhantomData
}

/// Stands for a block in the function whose future is `N`. That has auto traits of its own.
pub struct Part<N>(N, NoAutoTraits);

pub fn without_auto_traits<N>(_: N) -> Part<N> {
    any()
}

impl<N: Future> Future for Part<N> {
    type Output = N::Output;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<N::Output> {
        any()
    }
}

/// Stands for the native future, with what is `Known` of its auto traits.
pub struct Witness<N, Known = ()>(Ty<(N, Known)>);

impl<N, Known> Witness<N, Known> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new() -> Self {
        Self(Ty::new())
    }
}

impl<N, Known> Clone for Witness<N, Known> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<N, Known> Copy for Witness<N, Known> {}

impl<N: Unpin, Known> Witness<N, Known> {
    pub fn __passed<Unknown>(&self) -> Unknown {
        any()
    }
}

impl<N, Known> Deref for Witness<N, Known> {
    type Target = Passed;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Passed {
        &Passed
    }
}

pub struct Passed;

impl Passed {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __passed(&self) -> Self {
        Self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn frame<E, State, S: Step>(self, call: &Call<E>, done: State) -> Frame<State, S> {
        // SAFETY: the caller's contract.
        unsafe { Frame::new(call.future.cast(), done) }
    }

    pub fn probe<'f, S>(self) -> &'f Frame<(), S> {
        any()
    }
}
