//! Gives the probe a stand-in for a recursive call's future. Nothing here runs.

use core::marker::PhantomData;
use core::ops::Deref;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{Ty, any};

pub fn erase<T>(_: T) -> Erase<T> {
    any()
}

/// Answers by method resolution: what is no future stays as it is.
pub struct Erase<T>(Keep<T>);
pub struct Keep<T>(Ty<T>);

pub struct Erased<Output>(PhantomData<fn() -> Output>);

impl<F: Future> Erase<F> {
    pub fn future(&self) -> Erased<F::Output> {
        any()
    }
}

impl<T> Keep<T> {
    pub fn future(&self) -> T {
        any()
    }
}

impl<T> Deref for Erase<T> {
    type Target = Keep<T>;

    fn deref(&self) -> &Keep<T> {
        &self.0
    }
}

impl<Output> Future for Erased<Output> {
    type Output = Output;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Output> {
        any()
    }
}
