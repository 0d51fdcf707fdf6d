//! One direction of a file: at most one job, and all the tasks that wait for it.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker, ready};
use std::{io, mem};

use super::job::{Done, Job};
use super::running::Running;
use crate::shield::Shield;
use crate::sync::Mutex;

/// Bounds what cancelled calls leave behind while a job waits, as one on a FIFO may for ever.
const MOST_WAITERS: usize = 1024;

#[derive(Default)]
pub(super) struct Lane {
    running: Option<Running>,
    waiters: Arc<Waiters>,
    /// Another call waits for a gap between two jobs.
    pub(super) is_in_the_way: bool,
}

impl Lane {
    pub(super) fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Yields first if another call waits, which a loop of jobs would otherwise starve.
    pub(super) fn poll_gap(&mut self, cx: &Context<'_>) -> Poll<()> {
        if mem::take(&mut self.is_in_the_way) {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        Poll::Ready(())
    }

    pub(super) fn start(&mut self, job: Job) -> io::Result<()> {
        debug_assert!(!self.is_busy());
        self.running = Some(Running::start(job)?);
        Ok(())
    }

    /// Gives `None` if no job is under way. It costs no budget.
    pub(super) fn poll(&mut self, cx: &Context<'_>) -> Poll<Option<io::Result<Done>>> {
        let Some(running) = &mut self.running else { return Poll::Ready(None) };
        self.waiters.add(cx.waker());
        let done = ready!(running.poll_trusted(&Arc::clone(&self.waiters).into()));
        self.running = None;
        // A job whose result is taken this early may never use its waker.
        let others = self.waiters.take().into_iter().filter(|it| !it.covers(cx.waker()));
        others.for_each(Wake::wake);
        Poll::Ready(Some(done))
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        // A job on the pool runs on, and should keep no task's memory.
        self.waiters.take();
    }
}

/// A job keeps only one waker, so it is given this one.
#[derive(Default)]
struct Waiters(Mutex<Vec<Arc<Shield>>>);

impl Waiters {
    fn add(&self, waker: &Waker) {
        let list = self.0.lock();
        if list.iter().any(|it| it.covers(waker)) {
            return;
        }
        let is_full = list.len() >= MOST_WAITERS;
        drop(list);
        if is_full {
            // Those that still wait come back.
            self.take().into_iter().for_each(Wake::wake);
        }
        let shield = Shield::new(waker);
        self.0.lock().push(shield);
    }

    fn take(&self) -> Vec<Arc<Shield>> {
        mem::take(&mut self.0.lock())
    }
}

impl Wake for Waiters {
    fn wake(self: Arc<Self>) {
        self.take().into_iter().for_each(Wake::wake);
    }
}
