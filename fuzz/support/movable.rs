//! For machines that are `Unpin`: leaf futures that may move with them, and a driver that moves them.

use std::fmt::Debug;
use std::future::poll_fn;
use std::pin::Pin;

use crate::futures::{self, Delivery, Wait};

pub fn pause(label: &str) -> Pin<Box<Wait>> {
    Box::pin(futures::pause(label))
}

pub fn pause_with<T: Debug>(value: T) -> Pin<Box<Delivery<T>>> {
    Box::pin(futures::pause_with(value))
}

/// Gives the future a new allocation for each poll, so that a sanitizer sees any use of the last.
pub fn moving<F: Future + Unpin>(future: F) -> impl Future<Output = F::Output> {
    let mut home = Some(Box::new(future));
    poll_fn(move |cx| {
        let old = home.take().expect("it is put back at once");
        Pin::new(home.insert(Box::new(*old))).poll(cx)
    })
}
