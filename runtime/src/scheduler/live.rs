//! The list of tasks that have been suspended and have not finished.
//!
//! A parked task is in no queue, and may be owned by nothing but a cycle through its own waker.
//! This list is how `abort` and shutdown reach it. A task that finishes in its first poll never
//! pays for an entry.

use std::num::NonZeroU64;
use std::task::Waker;

use crossbeam_utils::CachePadded;
use slab::Slab;

use crate::sync::Mutex;

/// A task's entry: one more than `index * shards + shard`.
#[derive(Clone, Copy)]
pub(crate) struct LiveKey(pub(crate) NonZeroU64);

/// Sharded by the worker that first suspended the task.
pub(crate) struct LiveTasks(Box<[CachePadded<Mutex<Slab<Waker>>>]>);

impl LiveTasks {
    pub(super) fn new(threads: usize) -> Self {
        let shards = threads.next_power_of_two();
        Self((0..shards).map(|_| CachePadded::default()).collect())
    }

    pub(crate) fn insert(&self, waker: Waker) -> LiveKey {
        let shard = super::worker_index() & (self.0.len() - 1);
        let index = self.0[shard].lock().insert(waker);
        LiveKey(NonZeroU64::MIN.saturating_add((index * self.0.len() + shard) as u64))
    }

    pub(crate) fn remove(&self, key: LiveKey) {
        let (shard, index) = self.locate(key);
        let waker = shard.lock().remove(index);
        drop(waker);
    }

    /// If the task has finished, this wakes nothing or, harmlessly, the entry's next occupant.
    pub(crate) fn wake(&self, key: LiveKey) {
        let (shard, index) = self.locate(key);
        let waker = shard.lock().get(index).cloned();
        waker.into_iter().for_each(Waker::wake);
    }

    pub(super) fn wake_all(&self) {
        for shard in &self.0 {
            let wakers: Vec<Waker> = shard.lock().iter().map(|(_, w)| w.clone()).collect();
            wakers.into_iter().for_each(Waker::wake);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|shard| shard.lock().is_empty())
    }

    fn locate(&self, key: LiveKey) -> (&Mutex<Slab<Waker>>, usize) {
        let packed = (key.0.get() - 1) as usize;
        let shards = self.0.len();
        (&self.0[packed & (shards - 1)], packed >> shards.trailing_zeros())
    }
}
