//! The authorisation layer, with an `async fn` for its future.

use std::task::{Context, Poll};

use tower::Service;
use unsugar::unsugar;

#[unsugar(Unpin, name =
    /// The future of [`Authorise`].
    pub struct AuthoriseFuture<S, F, R>
)]
async fn authorise<S, F, R>(mut inner: S, check: F) -> Result<S::Response, S::Error>
where
    S: Service<R>,
    F: Future<Output = Result<R, S::Response>>,
{
    let call: S::Future = match check.await {
        Ok(request) => inner.call(request),
        Err(refusal) => return Ok(refusal),
    };
    call.await
}

include!("service.rs");
