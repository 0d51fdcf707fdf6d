//! What the layers wrap: a service that is pending once and does no work.

use std::hint::black_box;
use std::sync::LazyLock;
use std::task::{Context, Poll};
use std::time::Duration;
use std::{fmt, mem};

use http::{Request, Response};
use shapes::{Later, later, text};
use tokio::runtime::{Builder, Handle, Runtime};
use tower::Service;
use tower::retry::Policy;

#[derive(Clone, Copy, PartialEq)]
pub enum Luck {
    Good,
    Bad,
}

#[derive(Clone)]
pub struct Job {
    luck: Luck,
    name: String,
}

impl Job {
    pub fn new(luck: Luck) -> Self {
        Self { luck: black_box(luck), name: text() }
    }
}

#[derive(Clone)]
pub struct Backend;

impl Service<Job> for Backend {
    type Response = usize;
    type Error = fmt::Error;
    type Future = Later<Result<usize, fmt::Error>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), fmt::Error>> {
        black_box(Poll::Ready(Ok(())))
    }

    fn call(&mut self, job: Job) -> Self::Future {
        later(if job.luck == Luck::Good { Ok(job.name.len()) } else { Err(fmt::Error) })
    }
}

impl Service<Request<()>> for Backend {
    type Response = Response<()>;
    type Error = fmt::Error;
    type Future = Later<Result<Response<()>, fmt::Error>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), fmt::Error>> {
        black_box(Poll::Ready(Ok(())))
    }

    fn call(&mut self, _: Request<()>) -> Self::Future {
        later(black_box(Ok(Response::new(()))))
    }
}

/// Gives a failed job better luck, so one retry is enough.
#[derive(Clone)]
pub struct OneRetry;

impl<T, E> Policy<Job, T, E> for OneRetry {
    type Future = Later<()>;

    fn retry(&mut self, job: &mut Job, result: &mut Result<T, E>) -> Option<Later<()>> {
        job.luck = Luck::Good;
        result.is_err().then(|| later(()))
    }

    fn clone_request(&mut self, job: &Job) -> Option<Job> {
        Some(job.clone())
    }
}

pub type Check = fn(Request<()>) -> Later<Result<Request<()>, Response<()>>>;

pub const CHECK: Check = |request| later(Ok(request));

/// A time limit that is never reached. Timers need a runtime, so this enters one for good.
pub fn limit() -> Duration {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        Builder::new_current_thread().enable_time().build().expect("it needs no resources")
    });
    if Handle::try_current().is_err() {
        mem::forget(RUNTIME.enter());
    }
    Duration::from_secs(3600)
}
