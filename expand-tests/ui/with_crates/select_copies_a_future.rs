//! futures' macro polls the variable, and tokio's would poll a copy of it.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures::future::FusedFuture;
use futures::select;

#[derive(Clone, Copy)]
struct Count(u8);

impl Future for Count {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        self.0 += 1;
        Poll::Ready(())
    }
}

impl FusedFuture for Count {
    fn is_terminated(&self) -> bool {
        false
    }
}

#[unsugar::unsugar]
async fn counts(mut count: Count) -> u8 {
    count.0 = 1;
    select! { () = count => {} }
    count.0
}

fn main() {}
