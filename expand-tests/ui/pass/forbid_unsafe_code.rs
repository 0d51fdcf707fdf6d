#![forbid(unsafe_code)]

use std::future::{pending, ready};
use std::pin::pin;
use std::task::{Context, Waker};

use unsugar::unsugar;

#[unsugar]
async fn foo(text: &str) -> usize {
    let a = ready(text.len()).await;
    let b = pending::<usize>().await;
    a + b
}

fn position(future: &FooFuture<'_>) -> u8 {
    match future {
        FooFuture::Start { text: _ } => 0,
        FooFuture::State1 { .. } => 1,
        FooFuture::State2 { a: _, .. } => 2,
        FooFuture::Done => 3,
    }
}

fn main() {
    let mut future = pin!(foo("text"));
    assert_eq!(position(&future), 0);
    assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert_eq!(position(&future), 2);
}
