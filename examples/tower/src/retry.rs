use std::future::poll_fn;
use std::mem;
use std::task::{Context, Poll};

use tower::Service;
use tower::retry::Policy;
use unsugar::unsugar;

use crate::take_ready;

#[unsugar(name = pub struct RetryFuture<P, S, R>)]
pub async fn retry<P, S, R>(
    mut policy: P,
    mut inner: S,
    mut request: R,
) -> Result<S::Response, S::Error>
where
    P: Policy<R, S::Response, S::Error>,
    S: Service<R>,
{
    loop {
        let pause: P::Future = {
            let call: S::Future = match policy.clone_request(&request) {
                Some(spare) => inner.call(mem::replace(&mut request, spare)),
                None => break,
            };
            let mut result = call.await;
            let Some(pause) = policy.retry(&mut request, &mut result) else { return result };
            pause
        };
        pause.await;
        poll_fn(|cx| inner.poll_ready(cx)).await?;
    }
    let last_call: S::Future = inner.call(request);
    last_call.await
}

/// Repeats a request for as long as a policy says.
#[derive(Clone, Debug)]
pub struct Retry<P, S> {
    policy: P,
    inner: S,
}

impl<P, S> Retry<P, S> {
    /// Each request gets its own clone of `policy`.
    pub fn new(policy: P, inner: S) -> Self {
        Self { policy, inner }
    }
}

impl<P, S, R> Service<R> for Retry<P, S>
where
    P: Policy<R, S::Response, S::Error> + Clone,
    S: Service<R> + Clone,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = RetryFuture<P, S, R>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: R) -> Self::Future {
        retry(self.policy.clone(), take_ready(&mut self.inner), request)
    }
}
