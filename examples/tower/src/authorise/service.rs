// Both versions of the layer include this, so they differ only in the future.

/// Lets a request through only after an asynchronous check.
#[derive(Clone, Debug)]
pub struct Authorise<S, C> {
    inner: S,
    check: C,
}

impl<S, C> Authorise<S, C> {
    /// `check` gives either the request to pass on, or the response that refuses it.
    pub fn new(inner: S, check: C) -> Self {
        Self { inner, check }
    }
}

impl<S, C, F, R> Service<R> for Authorise<S, C>
where
    S: Service<R> + Clone,
    C: FnMut(R) -> F,
    F: Future<Output = Result<R, S::Response>>,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = AuthoriseFuture<S, F, R>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: R) -> Self::Future {
        authorise(crate::take_ready(&mut self.inner), (self.check)(request))
    }
}
