use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::time::{Sleep, sleep};
use tower::timeout::error::Elapsed;
use tower::{BoxError, Service};
use unsugar::unsugar;

#[unsugar(name = pub struct TimeoutFuture<S, R>)]
pub async fn timeout<S, R>(call: S::Future, deadline: Sleep) -> Result<S::Response, BoxError>
where
    S: Service<R, Error: Into<BoxError>>,
{
    let mut deadline: Pin<&mut Sleep> = pin!(deadline);
    let mut call: Pin<&mut S::Future> = pin!(call);
    poll_fn(|cx| match call.as_mut().poll(cx) {
        Poll::Pending => deadline.as_mut().poll(cx).map(|()| Err(Elapsed::new().into())),
        ready => ready.map_err(Into::into),
    })
    .await
}

/// Fails a request with [`Elapsed`] if it takes too long.
#[derive(Clone, Debug)]
pub struct Timeout<S> {
    inner: S,
    limit: Duration,
}

impl<S> Timeout<S> {
    /// The clock starts when a request is made.
    pub fn new(inner: S, limit: Duration) -> Self {
        Self { inner, limit }
    }
}

impl<S: Service<R, Error: Into<BoxError>>, R> Service<R> for Timeout<S> {
    type Response = S::Response;
    type Error = BoxError;
    type Future = TimeoutFuture<S, R>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        self.inner.poll_ready(cx).map_err(Into::into)
    }

    fn call(&mut self, request: R) -> Self::Future {
        timeout(self.inner.call(request), sleep(self.limit))
    }
}
