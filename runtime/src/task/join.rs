//! The handle to a task's result.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use async_task::Task;

use super::header::Header;
use super::raw::Outcome;
use super::status::Status;
use super::{AbortHandle, Id, JoinError};
use crate::scheduler::budget;
use crate::shield;

/// Awaits a task's output, or the reason that it has none.
///
/// Dropping the handle lets the task run on. Awaiting `&mut handle` is cancel-safe.
///
/// ```
/// use unsugar_runtime::{JoinHandle, block_on, spawn};
///
/// block_on(async {
///     let handle: JoinHandle<&str> = spawn(async { "done" });
///     assert_eq!(handle.await.unwrap(), "done");
/// });
/// ```
pub struct JoinHandle<T> {
    /// `None` only while it is dropped.
    task: Option<Task<Outcome<T>, Header>>,
}

impl<T> JoinHandle<T> {
    pub(super) fn new(task: Task<Outcome<T>, Header>) -> Self {
        Self { task: Some(task) }
    }

    /// Cancels the task: the runtime drops its future in place of the next poll.
    ///
    /// Awaiting the handle afterwards waits for that, and yields a cancellation error. A task that
    /// finished first, or a blocking job that has started, still yields its output.
    ///
    /// ```
    /// use unsugar_runtime::{block_on, spawn};
    ///
    /// block_on(async {
    ///     let endless = spawn(std::future::pending::<()>());
    ///     endless.abort();
    ///     assert!(endless.await.unwrap_err().is_cancelled());
    /// });
    /// ```
    pub fn abort(&self) {
        self.header().abort();
    }

    /// A handle that can only abort the task, and can be cloned and sent anywhere. See
    /// [`AbortHandle`] for an example.
    pub fn abort_handle(&self) -> AbortHandle {
        self.header().abort_handle().clone()
    }

    /// Which task this is. See [`Id`] for an example.
    pub fn id(&self) -> Id {
        self.header().abort_handle().id()
    }

    /// Whether the task has ended, in any way, and its future has been dropped.
    ///
    /// ```
    /// use unsugar_runtime::{block_on, spawn, yield_now};
    ///
    /// block_on(async {
    ///     let task = spawn(async {});
    ///     while !task.is_finished() {
    ///         yield_now().await;
    ///     }
    /// });
    /// ```
    pub fn is_finished(&self) -> bool {
        self.task.as_ref().is_none_or(Task::is_finished)
    }

    /// Polls free of charge, with a waker that does not panic.
    pub(crate) fn poll_trusted(&mut self, waker: &Waker) -> Poll<Result<T, JoinError>> {
        let poll = &mut Pin::new(self.unclaimed()).poll(&mut Context::from_waker(waker));
        let Poll::Ready(outcome) = poll else { return Poll::Pending };
        self.note_claim(outcome);
        Poll::Ready(outcome.claim())
    }

    #[inline]
    fn header(&self) -> &Header {
        self.task.as_ref().expect("only `drop` takes the task").metadata()
    }

    #[inline]
    fn unclaimed(&mut self) -> &mut Task<Outcome<T>, Header> {
        let task = self.task.as_mut().filter(|it| !it.metadata().status.get().has(Status::CLAIMED));
        task.expect("`JoinHandle` polled after it gave its result")
    }

    #[inline]
    fn note_claim(&mut self, outcome: &mut Outcome<T>) {
        // The task has ended, and only this handle could still mark it.
        self.header().status.mark_alone(Status::CLAIMED);
        if let Some(error) = outcome.error() {
            error.set_id(self.id());
        }
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, JoinError>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let task = self.unclaimed();
        // Not `budget::metered`, where a debug build would make more copies of a large output.
        ready!(budget::admit(cx));
        let Poll::Ready(outcome) = &mut shield::poll_task(task, cx) else { return Poll::Pending };
        budget::charge();
        self.note_claim(outcome);
        Poll::Ready(outcome.claim())
    }
}

impl<T> Drop for JoinHandle<T> {
    fn drop(&mut self) {
        if let Some(task) = self.task.take() {
            task.detach();
        }
    }
}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").field("is_finished", &self.is_finished()).finish()
    }
}
