#![forbid(unsafe_code)]

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use unsugar::unsugar;

struct Wrapper<T>(T);

#[unsugar]
impl<T> Wrapper<T> {
    async fn into_inner(self) -> T {
        std::future::ready(self.0).await
    }
}

fn main() {
    let future = pin!(Wrapper("text").into_inner());
    assert!(matches!(*future, WrapperIntoInnerFuture::Start { .. }));
    assert_eq!(future.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready("text"));
}
