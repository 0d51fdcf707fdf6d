use std::task::{Context, Poll};
use std::time::Duration;

use tokio::time;
use tower::{BoxError, Service};
use unsugar::unsugar;

#[unsugar(named)]
pub async fn timeout<S, R>(call: S::Future, limit: Duration) -> Result<S::Response, BoxError>
where
    S: Service<R, Error: Into<BoxError>>,
{
    let limited: time::Timeout<S::Future> = time::timeout(limit, call);
    limited.await?.map_err(Into::into)
}

/// Fails a request with [`Elapsed`](time::error::Elapsed) if it takes too long.
#[derive(Clone, Debug)]
pub struct Timeout<S> {
    inner: S,
    limit: Duration,
}

impl<S> Timeout<S> {
    /// The clock starts when a request's future is first polled.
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
        timeout(self.inner.call(request), self.limit)
    }
}
