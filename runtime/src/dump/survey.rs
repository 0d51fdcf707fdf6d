//! Takes a dump, on a thread that does nothing else.
//!
//! A task joins the list of live ones when it first suspends. So the survey first lets each thread
//! work through what it has queued, and then calls the roll. All the while it watches their pulses.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::report::StuckThread;
use super::{Dump, Sighting};
use crate::scheduler::{Group, LiveTasks, Pulse};
use crate::task::{self, JoinHandle};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_micros(500);

/// A long queue of slow polls is given this many times the patience.
const QUEUE_ALLOWANCE: u32 = 10;

/// `callers` are the groups of the threads in `block_on`, and `backlog` counts the tasks in the own
/// queues of the pool's workers.
pub(crate) fn runtime(
    pool: Option<Arc<Group>>,
    callers: &[Arc<Group>],
    backlog: impl FnOnce() -> usize,
    patience: Duration,
) -> Dump {
    let groups: Vec<_> = pool.iter().chain(callers).collect();
    let send_marker = |group: &&_| task::start(task::create(Arc::clone(group), async {}));
    let markers: Vec<_> = groups.iter().map(send_marker).collect();
    let mut threads = Threads { watches: Vec::new(), patience };
    for (position, (group, marker)) in groups.iter().zip(&markers).enumerate() {
        let is_pool = position == 0 && pool.is_some();
        for (index, pulse) in group.pulses.iter().enumerate() {
            threads.watches.push(Watch::new(pulse, is_pool.then_some(index), marker));
        }
    }

    threads.await_first_polls(backlog);
    // Each list is locked for its roll call, so dumps that overlap must take them in one order.
    let mut lists: Vec<_> = groups.iter().map(|group| &group.live).collect();
    lists.sort_by_key(|&list| ptr::from_ref(list));
    let sightings = call_roll(lists, patience, || threads.look());
    Dump::new(sightings, threads.stuck())
}

pub(super) fn tracker(tasks: &LiveTasks, patience: Duration) -> Dump {
    Dump::new(call_roll([tasks], patience, || {}), Vec::new())
}

/// Waits until every task has answered, or none has for as long as `patience`.
fn call_roll<'a>(
    lists: impl IntoIterator<Item = &'a LiveTasks>,
    patience: Duration,
    mut meanwhile: impl FnMut(),
) -> Vec<Sighting> {
    let calls: Vec<_> = lists.into_iter().map(LiveTasks::call_roll).collect();
    let (mut absent, mut last_answer) = (usize::MAX, Instant::now());
    while absent > 0 && last_answer.elapsed() <= patience {
        thread::sleep(TIME_BETWEEN_LOOKS);
        meanwhile();
        let still_absent = calls.iter().map(|call| call.absent()).sum();
        if still_absent < absent {
            (absent, last_answer) = (still_absent, Instant::now());
        }
    }
    calls.into_iter().flat_map(|call| call.end()).collect()
}

struct Threads<'a> {
    watches: Vec<Watch<'a>>,
    patience: Duration,
}

impl Threads<'_> {
    fn await_first_polls(&mut self, backlog: impl FnOnce() -> usize) {
        let start = Instant::now();
        self.wait_for_each(start, |watch| watch.marker.is_finished());

        let backlog = backlog();
        self.watches.iter_mut().for_each(Watch::count_from_now);
        self.wait_for_each(start, |watch| {
            watch.pulse.is_resting() || watch.polls_begun() > backlog
        });
    }

    /// Waits until every thread is either done or stuck.
    fn wait_for_each(&mut self, start: Instant, is_done: impl Fn(&Watch<'_>) -> bool) {
        let limit = self.patience.saturating_mul(QUEUE_ALLOWANCE);
        let is_awaited = |watch: &Watch<'_>, patience| !is_done(watch) && watch.still <= patience;
        while self.watches.iter().any(|watch| is_awaited(watch, self.patience))
            && start.elapsed() < limit
        {
            thread::sleep(TIME_BETWEEN_LOOKS);
            self.look();
        }
    }

    fn look(&mut self) {
        self.watches.iter_mut().for_each(Watch::look);
    }

    fn stuck(&self) -> Vec<StuckThread> {
        let stuck = self.watches.iter().filter(|watch| watch.still > self.patience);
        stuck.map(|watch| StuckThread { worker: watch.worker, seen_for: watch.still }).collect()
    }
}

/// One thread under observation.
struct Watch<'a> {
    pulse: &'a Pulse,
    worker: Option<usize>,
    /// An empty task of its group. When that has run, all before it have left the group's inbox.
    marker: &'a JoinHandle<()>,
    /// Its count of polls at the last look, and at the start of the present wait.
    polls: u32,
    baseline: u32,
    last_sign_of_life: Instant,
    /// From that sign to the last look.
    still: Duration,
}

impl<'a> Watch<'a> {
    fn new(pulse: &'a Pulse, worker: Option<usize>, marker: &'a JoinHandle<()>) -> Self {
        let polls = pulse.polls();
        let (last_sign_of_life, still) = (Instant::now(), Duration::ZERO);
        Self { pulse, worker, marker, polls, baseline: polls, last_sign_of_life, still }
    }

    fn look(&mut self) {
        let (now, polls) = (Instant::now(), self.pulse.polls());
        if polls != self.polls || self.pulse.is_resting() {
            (self.polls, self.last_sign_of_life) = (polls, Instant::now());
        }
        self.still = now.saturating_duration_since(self.last_sign_of_life);
    }

    fn count_from_now(&mut self) {
        self.baseline = self.pulse.polls();
    }

    fn polls_begun(&self) -> usize {
        self.pulse.polls().wrapping_sub(self.baseline) as usize
    }
}
