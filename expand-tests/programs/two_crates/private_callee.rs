//! The poll loop of an opaque future is compiled here, and calls a private function of the provider.

use std::future::Future;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

fn main() {
    let poll = pin!(provider::fetch_twice()).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(poll, Poll::Ready(2));
}
