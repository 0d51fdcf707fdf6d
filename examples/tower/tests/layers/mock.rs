//! A scripted service and a policy, which log all that happens to them.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep};
use tower::retry::Policy;
use tower::{BoxError, Service};

pub const SECOND: Duration = Duration::from_secs(1);

/// What the backend does with one attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Answers after a second.
    Answer,
    /// Fails after a second.
    Fail,
    Hang,
    /// Fails in `poll_ready`.
    Refuse,
    /// Never becomes ready.
    Stall,
}

struct Shared {
    script: VecDeque<Step>,
    log: Vec<String>,
    start: Instant,
}

pub struct Backend {
    shared: Arc<Mutex<Shared>>,
    ready: bool,
}

impl Backend {
    pub fn new(script: &[Step]) -> Self {
        let shared = Shared { script: script.to_vec().into(), log: vec![], start: Instant::now() };
        Self { shared: Arc::new(Mutex::new(shared)), ready: false }
    }

    /// Events, each after the second at which it happened.
    pub fn log(&self) -> Vec<String> {
        self.shared.lock().unwrap().log.clone()
    }

    /// How many clones and unfinished calls there are, besides this backend.
    pub fn holders(&self) -> usize {
        Arc::strong_count(&self.shared) - 1
    }

    fn note(&self, event: &str) {
        let mut shared = self.shared.lock().unwrap();
        let second = shared.start.elapsed().as_secs();
        shared.log.push(format!("{second} {event}"));
    }
}

/// As tower allows, a clone of a ready service is not ready.
impl Clone for Backend {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), ready: false }
    }
}

struct InFlight(Backend);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.note("end");
    }
}

pub type Request = Arc<str>;

impl Service<Request> for Backend {
    type Response = String;
    type Error = BoxError;
    type Future = Pin<Box<dyn Future<Output = Result<String, BoxError>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        match self.shared.lock().unwrap().script.front() {
            Some(Step::Refuse) => return Poll::Ready(Err("refused".into())),
            Some(Step::Stall) => return Poll::Pending,
            _ => self.ready = true,
        }
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        assert!(std::mem::take(&mut self.ready), "called before it was ready");
        let step = self.shared.lock().unwrap().script.pop_front().expect("called too often");
        self.note("call");
        let in_flight = InFlight(self.clone());
        Box::pin(async move {
            let _in_flight = in_flight;
            if step == Step::Hang {
                std::future::pending::<()>().await;
            }
            sleep(SECOND).await;
            if step == Step::Fail { Err("failed".into()) } else { Ok(format!("re: {request}")) }
        })
    }
}

/// Retries an error this many times, after ten seconds. It cannot clone the request "once".
#[derive(Clone)]
pub struct Retries(pub u32);

impl<T, E> Policy<Request, T, E> for Retries {
    type Future = Sleep;

    fn retry(&mut self, _: &mut Request, result: &mut Result<T, E>) -> Option<Sleep> {
        self.0 = self.0.checked_sub(1).filter(|_| result.is_err())?;
        Some(sleep(10 * SECOND))
    }

    fn clone_request(&mut self, request: &Request) -> Option<Request> {
        (&**request != "once").then(|| request.clone())
    }
}
