//! What a process can measure about itself.

use std::fs;

use rustix::time::{ClockId, clock_gettime};

/// User and system time of all threads, in nanoseconds.
pub fn cpu_time() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}

pub fn resident_bytes() -> f64 {
    let summary = fs::read_to_string("/proc/self/smaps_rollup").expect("procfs is mounted");
    let line = summary.lines().find_map(|line| line.strip_prefix("Rss:"));
    let kibibytes = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<f64>().ok());
    kibibytes.expect("the summary has an Rss line") * 1024.0
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0
}
