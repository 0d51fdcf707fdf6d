//! Free functions.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use super::unsugar;
use crate::support::later;

subjects! {
    one_await(n: u32 = 7) => increment(*n);
    forward(n: u32 = 7) => pass_on(later(*n));
    two_awaits(n: u32 = 7) => add_twice(*n);
    call_tree(n: u32 = 7) => trunk(*n);
    pinned_local(polls: u32 = 3) => within(*polls, later(7_u32));
}

#[unsugar]
async fn increment(n: u32) -> u32 {
    later(n).await + 1
}

#[unsugar]
async fn pass_on<F: Future>(inner: F) -> F::Output {
    inner.await
}

#[unsugar]
async fn add_twice(n: u32) -> u32 {
    let a = later(n).await;
    let b = later(a + 1).await;
    a + b
}

#[unsugar]
async fn twig(n: u32) -> u32 {
    later(n).await * 3
}

#[unsugar]
async fn bough(n: u32) -> u32 {
    twig(n).await + twig(n + 1).await
}

#[unsugar]
async fn trunk(n: u32) -> u32 {
    let left = bough(n).await;
    let right = bough(left).await;
    left ^ right
}

#[unsugar]
async fn within<F: Future>(mut polls: u32, work: F) -> Option<F::Output> {
    let mut work = pin!(work);
    poll_fn(|cx| {
        if polls == 0 {
            return Poll::Ready(None);
        }
        polls -= 1;
        work.as_mut().poll(cx).map(Some)
    })
    .await
}
