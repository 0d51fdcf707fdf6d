//! Keeps the poll loop and the probe quiet when the user's function has an error.
//!
//! They would repeat it in other words. But rustc gives a function with errors an error type, which
//! has every auto trait, while no real `async fn` is `Unpin`. For such a type `passed` returns a
//! type that cannot be inferred. rustc has seen the error type by then, so it says nothing about
//! that, nor about any code that depends on the frame.

use core::marker::PhantomData;
use core::ops::Deref;

use super::{Frame, Step, any};

/// Takes a closure, which never runs, that makes the native future.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn witness<N>(_: &impl FnOnce() -> N) -> Witness<N> {
    Witness(PhantomData)
}

pub struct Witness<N>(PhantomData<N>);

impl<N: Unpin> Witness<N> {
    pub fn __passed<Unknown>(&self) -> Unknown {
        any()
    }
}

impl<N> Deref for Witness<N> {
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
    pub unsafe fn frame<E, State, S: Step>(self, future: *mut E, done: State) -> Frame<State, S> {
        // SAFETY: the caller's contract.
        unsafe { Frame::new(future.cast(), done) }
    }

    pub fn probe<S>(self) -> Frame<(), S> {
        any()
    }
}
