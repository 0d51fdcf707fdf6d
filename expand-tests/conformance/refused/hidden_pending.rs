// Refused: the `return` is hidden, and its type is the poll loop's own.

use crate::harness::*;
use std::task::{ready, Poll};

// A hidden `return Poll::Pending` completes the function with that value; it does not suspend.
#[unsugar]
async fn returns_pending(step: Poll<i32>) -> Poll<i32> {
    let _local = noisy("local");
    pause("p").await;
    Poll::Ready(ready!(step) + 1) //~ error: E0308
}

fn case_returns_pending(d: &Driver) {
    d.run(returns_pending(Poll::Pending));
    d.run(returns_pending(Poll::Ready(1)));
}

cases![case_returns_pending,];
