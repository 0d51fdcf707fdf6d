//! The leaf futures. All but a thin shell of each is compiled here, and not in every batch.

use std::fmt::Debug;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::harness;

/// The harness's future, which logs each step and notices if it is moved while pinned.
#[derive(Debug)]
pub struct Wait(harness::Pause<()>);

impl Future for Wait {
    type Output = ();

    #[inline(never)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        // SAFETY: the field is never moved out.
        unsafe { self.map_unchecked_mut(|it| &mut it.0) }.poll(cx)
    }
}

#[inline(never)]
pub fn pause(label: &str) -> Wait {
    Wait(harness::pause(label))
}

#[inline(never)]
fn pause_about(value: &dyn Debug) -> Wait {
    pause(&format!("with {value:?}"))
}

/// Is pending once, and then gives its value.
#[derive(Debug)]
pub struct Delivery<T> {
    wait: Wait,
    value: Option<T>,
}

#[inline(never)]
pub fn pause_with<T: Debug>(value: T) -> Delivery<T> {
    Delivery { wait: pause_about(&value), value: Some(value) }
}

impl<T> Future for Delivery<T> {
    type Output = T;

    #[inline(never)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // SAFETY: only `value` is moved out, and it is never pinned.
        let this = unsafe { self.get_unchecked_mut() };
        // SAFETY: `wait` stays where it is.
        if unsafe { Pin::new_unchecked(&mut this.wait) }.poll(cx).is_pending() {
            return Poll::Pending;
        }
        Poll::Ready(this.value.take().expect("`wait` is ready only once"))
    }
}

/// As that of tokio, for two futures.
#[macro_export]
macro_rules! join {
    ($first:expr, $second:expr) => {{
        let (first, second) = ($first, $second);
        $crate::both_of(first, second).await
    }};
}

pub async fn both_of<A: Future, B: Future>(first: A, second: B) -> (A::Output, B::Output) {
    (first.await, second.await)
}
