//! The example's layers with `Box::pin(async move { .. })`, the usual way to avoid writing a future.

use std::future::poll_fn;
use std::mem;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use tower::retry::Policy;
use tower::timeout::error::Elapsed;
use tower::{BoxError, Service};

type Boxed<T, E> = Pin<Box<dyn Future<Output = Result<T, E>> + Send>>;

fn take_ready<S: Clone>(service: &mut S) -> S {
    let clone = service.clone();
    mem::replace(service, clone)
}

pub struct Retry<P, S>(P, S);

impl<P, S> Retry<P, S> {
    pub fn new(policy: P, inner: S) -> Self {
        Self(policy, inner)
    }
}

impl<P, S, R> Service<R> for Retry<P, S>
where
    P: Policy<R, S::Response, S::Error, Future: Send> + Clone + Send + 'static,
    S: Service<R, Future: Send> + Clone + Send + 'static,
    R: Send + 'static,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Boxed<S::Response, S::Error>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.1.poll_ready(cx)
    }

    fn call(&mut self, mut request: R) -> Self::Future {
        let (mut policy, mut inner) = (self.0.clone(), take_ready(&mut self.1));
        Box::pin(async move {
            loop {
                let spare = policy.clone_request(&request);
                let pause = {
                    let mut result = inner.call(request).await;
                    let Some(spare) = spare else { return result };
                    request = spare;
                    let Some(pause) = policy.retry(&mut request, &mut result) else {
                        return result;
                    };
                    pause
                };
                pause.await;
                poll_fn(|cx| inner.poll_ready(cx)).await?;
            }
        })
    }
}

#[derive(Clone)]
pub struct Timeout<S>(S, Duration);

impl<S> Timeout<S> {
    pub fn new(inner: S, limit: Duration) -> Self {
        Self(inner, limit)
    }
}

impl<S: Service<R, Error: Into<BoxError>, Future: Send + 'static>, R> Service<R> for Timeout<S> {
    type Response = S::Response;
    type Error = BoxError;
    type Future = Boxed<S::Response, BoxError>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        self.0.poll_ready(cx).map_err(Into::into)
    }

    fn call(&mut self, request: R) -> Self::Future {
        let (call, deadline) = (self.0.call(request), tokio::time::sleep(self.1));
        Box::pin(async move {
            let (mut deadline, mut call) = (pin!(deadline), pin!(call));
            poll_fn(|cx| match call.as_mut().poll(cx) {
                Poll::Pending => deadline.as_mut().poll(cx).map(|()| Err(Elapsed::new().into())),
                ready => ready.map_err(Into::into),
            })
            .await
        })
    }
}

pub struct Authorise<S, C>(S, C);

impl<S, C> Authorise<S, C> {
    pub fn new(inner: S, check: C) -> Self {
        Self(inner, check)
    }
}

impl<S, C, F, R> Service<R> for Authorise<S, C>
where
    S: Service<R, Future: Send> + Clone + Send + 'static,
    C: FnMut(R) -> F,
    F: Future<Output = Result<R, S::Response>> + Send + 'static,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Boxed<S::Response, S::Error>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, request: R) -> Self::Future {
        let (mut inner, check) = (take_ready(&mut self.0), self.1(request));
        Box::pin(async move {
            let call = match check.await {
                Ok(request) => inner.call(request),
                Err(refusal) => return Ok(refusal),
            };
            call.await
        })
    }
}
