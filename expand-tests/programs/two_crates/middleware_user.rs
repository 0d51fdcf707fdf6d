//! Relies on all that is public API in an exposed future.

use std::fmt::Debug;

use middleware::{ForwardFuture, Service, forward};

pub struct Job<S>(pub S);

impl<S: Service<u8>> IntoFuture for Job<S> {
    type Output = <S::Future as Future>::Output;
    type IntoFuture = ForwardFuture<S, u8>;

    fn into_future(self) -> Self::IntoFuture {
        forward(self.0, 7)
    }
}

pub fn shareable<S, R>(future: ForwardFuture<S, R>) -> impl Future + Debug + Send + Sync
where
    S: Service<R, Future: Send + Sync> + Send + Sync,
    R: Send + Sync,
{
    future
}

pub fn is_in_flight<S: Service<R>, R>(future: &ForwardFuture<S, R>) -> bool {
    !matches!(future, ForwardFuture::Start { .. } | ForwardFuture::Done)
}
