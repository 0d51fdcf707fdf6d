//! The long run.

use std::collections::BTreeSet;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Instant;
use std::{slice, thread};

use anyhow::Result;
use clap::Parser;
use clap::builder::RangedU64ValueParser;
use unsugar_fuzz::{
    Campaign, Edition, MacroBuild, Menu, Pinning, Profile, Sanitizer, Summary, Toolchain, Topic,
    shrink,
};

/// Compares random async functions with their machines.
///
/// Fails if any pair differs or crashes. Refusals are reported, but the law allows them.
#[derive(Parser)]
struct Options {
    /// The seed of the first function. Each later one takes the next number.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many functions to write.
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// Batches take turns at these editions.
    #[arg(long, value_delimiter = ',', default_value = "2021,2024")]
    edition: Vec<Edition>,
    /// The profiles in which machines are compiled.
    #[arg(long, value_delimiter = ',', default_value = "debug,release")]
    profile: Vec<Profile>,
    /// How batches are shared out among the profiles.
    #[arg(long, default_value = "each")]
    schedule: Schedule,
    /// The sanitizer under which both copies run.
    #[arg(long, default_value = "none")]
    sanitizer: Sanitizer,
    /// The most bytes of source in a function's body. Each has at least half as many.
    #[arg(long, default_value_t = Menu::default().size, value_parser = RangedU64ValueParser::<usize>::new().range(80..=5000))]
    size: usize,
    /// The families of constructs to mix in. With no value, none; by default, all.
    #[arg(long, value_delimiter = ',', num_args = 0..)]
    topics: Option<Vec<Topic>>,
    /// How many functions in a thousand have a form that the macro may refuse.
    #[arg(long, default_value_t = Menu::default().refusable, value_parser = clap::value_parser!(u32).range(..=1000))]
    refusable: u32,
    /// Whether a machine stays in place between polls.
    #[arg(long, default_value = "pinned")]
    pinning: Pinning,
    /// How many functions to compile at once.
    #[arg(long, default_value = "50")]
    batch: NonZeroU64,
    /// How many batches to work on at once.
    #[arg(long, default_value = "1")]
    jobs: NonZeroUsize,
    /// Starts no batch after this many minutes.
    #[arg(long)]
    minutes: Option<u64>,
    /// How to build the macro.
    #[arg(long, default_value = "optimised")]
    macro_build: MacroBuild,
    /// How many findings to shrink before printing them. The rest are printed whole.
    #[arg(long, default_value_t = 3)]
    shrink: usize,
    /// The checkout whose macro is tested.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/.."), hide_default_value = true)]
    workspace: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Schedule {
    /// Every batch is compiled in each profile.
    Each,
    /// Batches take turns at the profiles, as they do at the editions.
    Turns,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let toolchain = Toolchain::build(&options.workspace, options.macro_build, options.sanitizer)?;
    let topics = options.topics.clone().map_or(Menu::default().topics, BTreeSet::from_iter);
    let menu =
        Menu { size: options.size, topics, refusable: options.refusable, pinning: options.pinning };
    let run = Run {
        options: &options,
        toolchain: &toolchain,
        campaign: Campaign::new(&toolchain, menu),
        started: Instant::now(),
        batches: AtomicU64::new(0),
        findings: AtomicUsize::new(0),
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..options.jobs.get()).map(|_| scope.spawn(|| run.work())).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;

    let summary = run.campaign.summary();
    println!("{summary}");
    Ok(if summary.has_failed() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

struct Run<'a> {
    options: &'a Options,
    toolchain: &'a Toolchain,
    campaign: Campaign<'a>,
    started: Instant,
    /// How many have been handed out.
    batches: AtomicU64,
    findings: AtomicUsize,
}

impl Run<'_> {
    fn next_batch(&self) -> Option<(Edition, &[Profile], Vec<u64>)> {
        let Options { seed, count, batch, minutes, edition: editions, .. } = self.options;
        if minutes.is_some_and(|minutes| self.started.elapsed().as_secs() / 60 >= minutes) {
            return None;
        }
        let number = self.batches.fetch_add(1, Ordering::Relaxed);
        let offsets = (number.saturating_mul(batch.get())..*count).zip(0..batch.get());
        let seeds: Vec<_> = offsets.map(|(offset, _)| seed.wrapping_add(offset)).collect();
        let edition = editions[(number % editions.len() as u64) as usize];
        let (profiles, round) = (&self.options.profile[..], number / editions.len() as u64);
        let profiles = match self.options.schedule {
            Schedule::Each => profiles,
            Schedule::Turns => slice::from_ref(&profiles[(round % profiles.len() as u64) as usize]),
        };
        (!seeds.is_empty()).then_some((edition, profiles, seeds))
    }

    fn work(&self) -> Result<()> {
        while let Some((edition, profiles, seeds)) = self.next_batch() {
            for mut finding in self.campaign.run(edition, profiles, &seeds)? {
                if self.findings.fetch_add(1, Ordering::Relaxed) < self.options.shrink {
                    finding = shrink(self.toolchain, finding)?;
                }
                println!("{finding}");
            }
            let Summary { agreed, tried, .. } = self.campaign.summary();
            let (findings, seconds) =
                (self.findings.load(Ordering::Relaxed), self.started.elapsed().as_secs());
            eprintln!("{agreed} of {tried} functions agree, {findings} findings, {seconds} s");
        }
        Ok(())
    }
}
