//! A library that exposes a generic future.

use std::future::poll_fn;
use std::task::{Context, Poll};

pub trait Service<R> {
    type Future: Future;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<()>;
    fn call(&mut self, request: R) -> Self::Future;
}

#[unsugar::unsugar(named)]
pub async fn forward<S: Service<R>, R>(mut inner: S, request: R) -> <S::Future as Future>::Output {
    // A later release adds to this.
    poll_fn(|cx| inner.poll_ready(cx)).await;
    let call: S::Future = inner.call(request);
    call.await
}
