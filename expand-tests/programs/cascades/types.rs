//! What only the type checker can refuse.

use std::future::ready;
use std::num::Wrapping;
use std::task::Poll;

use unsugar::unsugar;

#[unsugar]
pub async fn overloaded_assignment(total: fn() -> &'static mut Wrapping<u8>) {
    *total() += ready(Wrapping(1)).await; //~ error: cannot tell in which order this assignment evaluates its sides
}

#[unsugar]
pub async fn question_mark_in_poll(n: Result<u8, ()>) -> Poll<Result<u8, ()>> { //~ error: cannot use `?` in a function that returns
    ready(()).await;
    Poll::Ready(Ok(n?))
}
