//! Compares wall time on a machine that may be busy.

use std::time::{Duration, Instant};

use shapes::{Ending, Subject};

/// Short enough that most batches run without being preempted.
const BATCH: Duration = Duration::from_micros(100);
const ROUNDS: usize = 101;

/// The median, over many rounds, of `subject`'s time divided by `peer`'s in the same round.
pub fn paired_ratio(subject: &Subject, peer: &Subject) -> f64 {
    let mut times = 1;
    while (0..3).any(|_| time(peer, times) < BATCH) {
        times *= 2;
    }
    let round = |_| {
        // In this order, neither gains from going first or from a steady drift.
        let [a, b, c, d] = [peer, subject, subject, peer].map(|each| time(each, times));
        (b + c).div_duration_f64(a + d)
    };
    median((0..ROUNDS).map(round).collect())
}

fn time(subject: &Subject, times: u32) -> Duration {
    let start = Instant::now();
    (subject.repeat)(times, Ending::Completed);
    start.elapsed()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
