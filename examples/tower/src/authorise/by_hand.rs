//! The authorisation layer, with its future written out.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use pin_project_lite::pin_project;
use tower::Service;

pin_project! {
    /// The future of [`Authorise`].
    pub struct AuthoriseFuture<S: Service<R>, F, R> {
        #[pin]
        step: Step<F, S::Future>,
        inner: S,
    }
}

pin_project! {
    #[project = PinnedStep]
    enum Step<Check, Call> {
        Checking { #[pin] check: Check },
        Calling { #[pin] call: Call },
    }
}

fn authorise<S: Service<R>, F, R>(inner: S, check: F) -> AuthoriseFuture<S, F, R> {
    AuthoriseFuture { step: Step::Checking { check }, inner }
}

impl<S, F, R> Future for AuthoriseFuture<S, F, R>
where
    S: Service<R>,
    F: Future<Output = Result<R, S::Response>>,
{
    type Output = Result<S::Response, S::Error>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let mut this = self.project();
        loop {
            let verdict = match this.step.as_mut().project() {
                PinnedStep::Checking { check } => ready!(check.poll(cx)),
                PinnedStep::Calling { call } => return call.poll(cx),
            };
            match verdict {
                Ok(request) => this.step.set(Step::Calling { call: this.inner.call(request) }),
                Err(refusal) => return Poll::Ready(Ok(refusal)),
            }
        }
    }
}

include!("service.rs");
