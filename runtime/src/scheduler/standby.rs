//! Keeps spare workers out of epoll while one is enough.
//!
//! A worker in `epoll_wait` is woken for any event that comes while the others are busy, however
//! briefly, and the wake-up costs more than a short poll. So when two workers find themselves
//! taking turns, one *stands by*: it parks, and hears the bell but no other event.
//!
//! The first to stand by is the *lookout*. It wakes every [`TICK`], and sends everyone back to
//! work if the others have stopped going to epoll. A long poll therefore holds up sockets, timers
//! and queued tasks for two ticks at most. A pool that has gone quiet soon stops ticking.

use std::mem;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::sync::Mutex;
use crate::sync::atomic::{AtomicU32, Ordering::Relaxed};

const TICK: Duration = Duration::from_millis(1);

/// With fewer waits than this in a tick, either events are rare or polls are long.
const BRISK_WAITS: u32 = 4;

/// After this many ticks of rare events, ticking costs more wake-ups than it saves.
const QUIET_TICKS: u32 = 8;

/// The counts only steer: whatever they say, the bell is heard and the lookout ticks.
#[derive(Default)]
pub(super) struct Standby {
    /// How many workers are in `epoll_wait`.
    listeners: AtomicU32,
    /// How often one has gone there.
    waits: AtomicU32,
    /// The lookout is first, and is called last.
    parked: Mutex<Vec<Thread>>,
}

/// The count of waits when a worker last went to epoll, or came back from standing by.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Shift(u32);

impl Standby {
    /// Whether another worker is in epoll, and one has gone there since this worker's `shift`.
    #[inline]
    pub(super) fn is_spare(&self, shift: Shift) -> bool {
        self.begin_shift() != shift && self.listeners.load(Relaxed) > 0
    }

    #[inline]
    pub(super) fn begin_shift(&self) -> Shift {
        Shift(self.waits.load(Relaxed))
    }

    #[inline]
    pub(super) fn listen(&self, wait_in_epoll: impl FnOnce()) -> Shift {
        let shift = Shift(self.waits.fetch_add(1, Relaxed).wrapping_add(1));
        self.listeners.fetch_add(1, Relaxed);
        wait_in_epoll();
        self.listeners.fetch_sub(1, Relaxed);
        shift
    }

    /// Parks until this worker is called or sent back. It refuses, and returns false, if the bell
    /// `is_ringing`: that ring may have found nobody here, and gone to epoll.
    pub(super) fn stand_by(
        &self,
        is_ringing: impl FnOnce() -> bool,
        has_work: impl Fn() -> bool,
    ) -> bool {
        let this = thread::current();
        let mut parked = self.parked.lock();
        if is_ringing() {
            return false;
        }
        let is_lookout = parked.is_empty();
        parked.push(this.clone());
        drop(parked);

        let is_parked = || self.parked.lock().iter().any(|it| it.id() == this.id());
        if is_lookout {
            self.look_out(is_parked, has_work);
        } else {
            while is_parked() {
                thread::park();
            }
        }
        true
    }

    fn look_out(&self, is_parked: impl Fn() -> bool, has_work: impl Fn() -> bool) {
        let mut quiet_ticks = 0;
        loop {
            let (waits, tick) = (self.waits.load(Relaxed), Instant::now() + TICK);
            while let Some(rest) = tick.checked_duration_since(Instant::now()) {
                thread::park_timeout(rest);
                if !is_parked() {
                    return;
                }
            }
            let is_brisk = self.waits.load(Relaxed).wrapping_sub(waits) >= BRISK_WAITS;
            quiet_ticks = if is_brisk { 0 } else { quiet_ticks + 1 };
            let is_needed = || self.listeners.load(Relaxed) == 0 || has_work();
            if quiet_ticks == QUIET_TICKS || (!is_brisk && is_needed()) {
                let parked = mem::take(&mut *self.parked.lock());
                return parked.iter().for_each(Thread::unpark);
            }
        }
    }

    /// If so, some worker will look at the queues within two ticks.
    pub(super) fn has_lookout(&self) -> bool {
        !self.parked.lock().is_empty()
    }

    /// Wakes one worker, and returns whether there was one.
    pub(super) fn call(&self) -> bool {
        let worker = self.parked.lock().pop();
        worker.inspect(Thread::unpark).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_is_spare_only_while_a_later_one_listens() {
        let standby = Standby::default();
        let earlier = standby.listen(|| {});
        assert!(!standby.is_spare(earlier));
        let later = standby.listen(|| assert!(standby.is_spare(earlier)));
        assert!(!standby.is_spare(earlier));
        standby.listeners.store(1, Relaxed);
        assert!(!standby.is_spare(later));
    }

    #[test]
    fn nobody_stands_by_while_the_bell_rings() {
        let standby = Standby::default();
        assert!(!standby.stand_by(|| true, || false));
        assert!(!standby.call());
    }

    #[test]
    fn everyone_goes_back_when_epoll_is_left_alone_or_stays_quiet() {
        let standby = Standby::default();
        let stand_by_together = || {
            thread::scope(|scope| {
                for _ in 0..4 {
                    scope.spawn(|| assert!(standby.stand_by(|| false, || false)));
                }
            });
            assert!(!standby.has_lookout());
        };
        stand_by_together();
        standby.listen(stand_by_together);
    }
}
