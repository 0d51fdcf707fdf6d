//! What the workers of a pool share.

use std::sync::Arc;

use crossbeam_deque::{Stealer, Worker as Deque};

use super::Group;
use super::role::RoleGuard;
use super::worker::Worker;
use crate::reactor::Reactor;
use crate::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use crate::task::Runnable;

pub(crate) struct Pool {
    pub(super) group: Arc<Group>,
    pub(super) reactor: Arc<Reactor>,
    pub(super) queues: Box<[Stealer<Runnable>]>,
    stopping: AtomicBool,
    /// Workers that have not left. If one fails to start, the pool is stopped before it has tasks.
    present: AtomicUsize,
}

/// A place in a pool, for a new thread to take.
pub(crate) struct Seat {
    pool: Arc<Pool>,
    index: usize,
    queue: Deque<Runnable>,
}

impl Seat {
    /// Runs tasks until the pool stops.
    pub(crate) fn work(self) {
        Worker::run(self.pool, self.index, self.queue);
    }
}

impl Pool {
    pub(crate) fn new(
        group: Arc<Group>,
        reactor: Arc<Reactor>,
        workers: usize,
    ) -> (Arc<Self>, Vec<Seat>) {
        let queues: Vec<_> = (0..workers).map(|_| Deque::new_fifo()).collect();
        let pool = Arc::new(Self {
            group,
            reactor,
            queues: queues.iter().map(Deque::stealer).collect(),
            stopping: AtomicBool::new(false),
            present: AtomicUsize::new(workers),
        });
        let seat = |(index, queue)| Seat { pool: Arc::clone(&pool), index, queue };
        let seats = queues.into_iter().enumerate().map(seat).collect();
        (pool, seats)
    }

    /// Has each worker leave after its current poll. The last one drops the tasks.
    pub(crate) fn stop(&self) {
        self.stopping.store(true, Ordering::SeqCst);
        self.reactor.ring();
    }

    #[inline]
    pub(super) fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Acquire)
    }

    pub(super) fn has_work(&self) -> bool {
        !self.group.inbox.is_empty() || self.queues.iter().any(|queue| !queue.is_empty())
    }

    /// How many tasks wait in the workers' own queues.
    pub(crate) fn backlog(&self) -> usize {
        self.queues.iter().map(Stealer::len).sum()
    }

    /// Sees a worker out. `next_local` pops its queue.
    pub(super) fn leave(&self, role: RoleGuard, mut next_local: impl FnMut() -> Option<Runnable>) {
        while let Some(task) = next_local() {
            self.group.inbox.push(task);
        }
        // One ring wakes one sleeper, so each worker passes it on.
        self.reactor.ring();
        if self.present.fetch_sub(1, Ordering::AcqRel) == 1 {
            self.group.shut_down(next_local);
            // A waker that spawns must now be refused, and not left in a queue that nobody reads.
            drop(role);
            self.reactor.shut_down();
        }
    }
}
