//! How other threads can tell that one is getting on with its work.

use crate::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// Written only by the thread that it describes.
#[derive(Default)]
pub(crate) struct Pulse {
    /// Counts the polls that it has begun, and so stands still while it is stuck in one.
    polls: AtomicU32,
    /// It sleeps for lack of work, or has left.
    is_resting: AtomicBool,
}

impl Pulse {
    #[inline]
    pub(super) fn beat(&self) {
        self.polls.store(self.polls().wrapping_add(1), Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn rest_during<T>(&self, sleep: impl FnOnce() -> T) -> T {
        self.rest();
        let outcome = sleep();
        self.is_resting.store(false, Ordering::Relaxed);
        outcome
    }

    #[inline]
    pub(super) fn rest(&self) {
        self.is_resting.store(true, Ordering::Release);
    }

    #[inline]
    pub(crate) fn polls(&self) -> u32 {
        self.polls.load(Ordering::Relaxed)
    }

    pub(crate) fn is_resting(&self) -> bool {
        self.is_resting.load(Ordering::Acquire)
    }
}
