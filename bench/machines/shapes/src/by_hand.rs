//! A few of the shapes as a library author would write them with pin-project.
//!
//! Like an `async fn`, each does nothing until it is polled, and panics if polled after the end.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use pin_project::pin_project;

use crate::support::{Endpoint, Handler, Later, Request, later, request};

subjects! {
    one_await(n: u32 = 7) => Increment::Start { n: *n };
    forward(n: u32 = 7) => PassOn::Running(later(*n));
    two_awaits(n: u32 = 7) => AddTwice::Start { n: *n };
    middleware_stack(endpoint: Endpoint = Endpoint) => Authorise::Start {
        request: request(),
        next: |request| MapResponse::Running(Endpoint::handle(endpoint, request)),
    };
}

#[pin_project(project = IncrementState)]
enum Increment {
    Start { n: u32 },
    Waiting(#[pin] Later<u32>),
    Done,
}

impl Future for Increment {
    type Output = u32;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<u32> {
        loop {
            match self.as_mut().project() {
                IncrementState::Start { n: &mut n } => self.set(Self::Waiting(later(n))),
                IncrementState::Waiting(value) => {
                    let value = ready!(value.poll(cx));
                    self.set(Self::Done);
                    return Poll::Ready(value + 1);
                }
                IncrementState::Done => panic!("polled after completion"),
            }
        }
    }
}

#[pin_project(project = PassOnState)]
enum PassOn<F> {
    Running(#[pin] F),
    Done,
}

impl<F: Future> Future for PassOn<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let PassOnState::Running(inner) = self.as_mut().project() else {
            panic!("polled after completion")
        };
        let output = ready!(inner.poll(cx));
        self.set(Self::Done);
        Poll::Ready(output)
    }
}

#[pin_project(project = AddTwiceState)]
enum AddTwice {
    Start { n: u32 },
    First(#[pin] Later<u32>),
    Second(u32, #[pin] Later<u32>),
    Done,
}

impl Future for AddTwice {
    type Output = u32;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<u32> {
        loop {
            match self.as_mut().project() {
                AddTwiceState::Start { n: &mut n } => self.set(Self::First(later(n))),
                AddTwiceState::First(a) => {
                    let a = ready!(a.poll(cx));
                    self.set(Self::Second(a, later(a + 1)));
                }
                AddTwiceState::Second(&mut a, b) => {
                    let b = ready!(b.poll(cx));
                    self.set(Self::Done);
                    return Poll::Ready(a + b);
                }
                AddTwiceState::Done => panic!("polled after completion"),
            }
        }
    }
}

#[pin_project(project = MapResponseState)]
enum MapResponse<F> {
    Running(#[pin] F),
    Done,
}

impl<F: Future<Output = io::Result<T>>, T> Future for MapResponse<F> {
    type Output = io::Result<(u16, T)>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let MapResponseState::Running(inner) = self.as_mut().project() else {
            panic!("polled after completion")
        };
        let result = ready!(inner.poll(cx));
        self.set(Self::Done);
        Poll::Ready(result.map(|body| (200, body)))
    }
}

#[pin_project(project = AuthoriseState, project_replace = AuthoriseParts)]
enum Authorise<N, F> {
    Start { request: Request, next: N },
    Checking { request: Request, next: N, allowed: Later<bool> },
    Calling(#[pin] F),
    Done,
}

impl<N: FnOnce(Request) -> F, F: Future<Output = io::Result<T>>, T> Future for Authorise<N, F> {
    type Output = io::Result<T>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        loop {
            match self.as_mut().project() {
                AuthoriseState::Start { .. } => {}
                AuthoriseState::Checking { allowed, .. } => {
                    if !ready!(Pin::new(allowed).poll(cx)) {
                        self.set(Self::Done);
                        return Poll::Ready(Err(ErrorKind::PermissionDenied.into()));
                    }
                }
                AuthoriseState::Calling(inner) => {
                    let result = ready!(inner.poll(cx));
                    self.set(Self::Done);
                    return Poll::Ready(result);
                }
                AuthoriseState::Done => panic!("polled after completion"),
            }
            let following = match self.as_mut().project_replace(Self::Done) {
                AuthoriseParts::Start { request, next } => {
                    Self::Checking { allowed: later(request.user != 0), request, next }
                }
                AuthoriseParts::Checking { request, next, .. } => Self::Calling(next(request)),
                AuthoriseParts::Calling(_) | AuthoriseParts::Done => unreachable!(),
            };
            self.set(following);
        }
    }
}
