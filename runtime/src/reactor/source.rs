//! One descriptor's readiness, and the tasks that wait for it.

use std::task::{Poll, Waker};

use slab::Slab;

use super::readiness::{Direction, Readiness, Ready, Snapshot};
use crate::sync::Mutex;

pub(crate) struct Source {
    pub(crate) readiness: Readiness,
    /// Indexed by [`Direction`].
    waiters: Mutex<[Waiters; 2]>,
}

#[derive(Default)]
struct Waiters {
    sole: Option<Waker>,
    /// An event takes the waker; the entry stays until its future leaves.
    listed: Slab<Option<Waker>>,
}

/// Where a waiting future keeps its waker.
pub(crate) enum Place {
    /// The one slot of whoever has `&mut` access to this direction. It needs no clean-up, which
    /// suits `poll_read` and its like.
    Sole,
    /// A list entry, made on the first wait, for futures that share a descriptor. It must be given
    /// back with [`Source::leave`].
    Listed(Option<usize>),
}

impl Source {
    pub(crate) fn new() -> Self {
        Self {
            readiness: Readiness::new(),
            waiters: Mutex::new(Default::default()),
        }
    }

    #[inline]
    pub(crate) fn poll_ready(
        &self,
        direction: Direction,
        place: &mut Place,
        waker: &Waker,
    ) -> Poll<Snapshot> {
        let mut seen = self.readiness.snapshot();
        if !seen.ready().allows(direction) {
            drop(self.store(direction, place, waker.clone()));
            // An event that took the lock before us found no waker, but left its flag.
            seen = self.readiness.snapshot();
        }
        if seen.ready().allows(direction) {
            Poll::Ready(seen)
        } else {
            Poll::Pending
        }
    }

    /// Returns the waker it replaces, to be dropped outside the lock.
    fn store(&self, direction: Direction, place: &mut Place, waker: Waker) -> Option<Waker> {
        let waiters = &mut self.waiters.lock()[direction as usize];
        match place {
            Place::Sole => waiters.sole.replace(waker),
            Place::Listed(key) => {
                let key = *key.get_or_insert_with(|| waiters.listed.insert(None));
                waiters.listed[key].replace(waker)
            }
        }
    }

    pub(crate) fn leave(&self, direction: Direction, place: &Place) {
        if let Place::Listed(Some(key)) = *place {
            let waker = self.waiters.lock()[direction as usize].listed.remove(key);
            drop(waker);
        }
    }

    /// Records an event, and moves the wakers that it concerns to `due`.
    pub(crate) fn deliver(&self, event: Ready, due: &mut Vec<Waker>) {
        self.readiness.record(event);
        let mut waiters = self.waiters.lock();
        for direction in Direction::BOTH {
            if event.allows(direction) {
                let Waiters { sole, listed } = &mut waiters[direction as usize];
                if let Some(waker) = sole.take() {
                    due.push(waker);
                }
                if !listed.is_empty() {
                    due.extend(listed.iter_mut().filter_map(|(_, waker)| waker.take()));
                }
            }
        }
    }
}
