//! The long run.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use clap::builder::RangedU64ValueParser;
use unsugar_fuzz::{Campaign, Edition, MacroBuild, Profile, Toolchain, Verdict, shrink};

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
    /// Every function is compiled in each of these profiles.
    #[arg(long, value_delimiter = ',', default_value = "debug,release")]
    profile: Vec<Profile>,
    /// The most bytes of source in a function. Each has at least half as many.
    #[arg(long, default_value_t = 500, value_parser = RangedU64ValueParser::<usize>::new().range(100..=5000))]
    size: usize,
    /// How many functions to compile at once.
    #[arg(long, default_value_t = 100, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    batch: usize,
    /// How many findings to shrink before printing them. The rest are printed whole.
    #[arg(long, default_value_t = 3)]
    shrink: usize,
    /// The checkout whose macro is tested.
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/.."), hide_default_value = true)]
    workspace: PathBuf,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let toolchain = Toolchain::build(&options.workspace, MacroBuild::Optimised)?;
    let mut campaign = Campaign::new(&toolchain, &options.profile, options.size);
    let mut seeds = (0..options.count).map(|offset| options.seed.wrapping_add(offset));
    let (started, mut done, mut found) = (Instant::now(), 0, 0);
    let mut exit = ExitCode::SUCCESS;
    for &edition in options.edition.iter().cycle() {
        let batch: Vec<_> = seeds.by_ref().take(options.batch).collect();
        if batch.is_empty() {
            break;
        }
        for mut finding in campaign.run(edition, &batch)? {
            if matches!(finding.verdict, Verdict::Different(_) | Verdict::Crashed(_)) {
                exit = ExitCode::FAILURE;
            }
            if found < options.shrink {
                finding = shrink(&toolchain, finding)?;
            }
            found += 1;
            println!("{finding}");
        }
        done += batch.len();
        eprintln!("{done} functions, {found} findings, {} s", started.elapsed().as_secs());
    }
    for ((profile, edition), tally) in &campaign.tallies {
        println!("{profile:7} {edition}: {tally}");
    }
    Ok(exit)
}
