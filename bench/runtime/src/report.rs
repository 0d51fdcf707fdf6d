//! The rows of the comparison, and the table that they make.

use std::io;
use std::process::Command;

use clap::ValueEnum;

use crate::meter::median;
use crate::trial::{Contender, Trial, Work};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Row {
    Spawn,
    Parked,
    Yield,
    Timers,
    TimerChurn,
    Lateness,
    Echo1,
    Echo256,
    Instructions1,
    Instructions256,
    PingPong,
}

impl Row {
    fn title(self) -> &'static str {
        match self {
            Self::Spawn => "Spawn and join 1M tasks, CPU ns each",
            Self::Parked => "Bytes per parked task",
            Self::Yield => "Yield among 100 tasks, CPU ns each",
            Self::Timers => "Create 1M timers, then cancel them, CPU ns each",
            Self::TimerChurn => "The same, 1,000 at a time",
            Self::Lateness => "Median lateness of a 1 ms sleep, µs",
            Self::Echo1 => "TCP echo, 1 connection, CPU ns per request",
            Self::Echo256 => "TCP echo, 256 connections, CPU ns per request",
            Self::Instructions1 => "TCP echo, 1 connection, user-space instructions",
            Self::Instructions256 => "TCP echo, 256 connections, user-space instructions",
            Self::PingPong => "Channel ping-pong, CPU ns per round trip",
        }
    }

    fn needs_valgrind(self) -> bool {
        matches!(self, Self::Instructions1 | Self::Instructions256)
    }

    fn rounds(self, usual: usize) -> usize {
        match self {
            // The kernel's share is nine tenths, and its noise is larger than the difference.
            Self::Echo1 | Self::Echo256 => 3 * usual,
            // Counts vary little, and are slow to take.
            Self::Instructions1 | Self::Instructions256 => usual.div_ceil(3),
            _ => usual,
        }
    }

    fn measure(self, contender: Contender, threads: usize) -> io::Result<f64> {
        let trial = |work, connections| Trial { contender, work, threads, connections };
        match self {
            Self::Spawn => trial(Work::Spawn, 0).measure(),
            Self::Parked => trial(Work::Parked, 0).measure(),
            Self::Yield => trial(Work::Yield, 0).measure(),
            Self::Timers => trial(Work::Timers, 0).measure(),
            Self::TimerChurn => trial(Work::TimerChurn, 0).measure(),
            Self::Lateness => trial(Work::Lateness, 0).measure(),
            Self::PingPong => trial(Work::PingPong, 0).measure(),
            Self::Echo1 => trial(Work::Echo, 1).measure_echo(10_000),
            Self::Echo256 => trial(Work::Echo, 256).measure_echo(200),
            Self::Instructions1 => trial(Work::Echo, 1).count_echo_instructions(200),
            Self::Instructions256 => trial(Work::Echo, 256).count_echo_instructions(20),
        }
    }
}

/// Measures the `chosen` rows, or all if none is, and prints each as it is done.
pub fn print_table(chosen: &[Row], threads: usize, rounds: usize) -> io::Result<()> {
    let allocator = if cfg!(feature = "jemalloc") { "jemalloc" } else { "system allocator" };
    println!("\nThreads: {threads}; {allocator}; medians of {rounds} rounds by default\n");
    println!("| Work | unsugar | tokio | smol | bare | unsugar ÷ tokio | range | bare ÷ tokio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let has_valgrind = Command::new("valgrind").arg("--version").output().is_ok();
    for &row in if chosen.is_empty() { Row::value_variants() } else { chosen } {
        if has_valgrind || !row.needs_valgrind() {
            print_row(row, threads, row.rounds(rounds))?;
        } else {
            eprintln!("not measured, as valgrind is not installed: {}", row.title());
        }
    }
    Ok(())
}

fn print_row(row: Row, threads: usize, rounds: usize) -> io::Result<()> {
    let contenders = Contender::value_variants();
    let mut samples: [Vec<f64>; 4] = Default::default();
    for round in 0..rounds {
        for turn in 0..contenders.len() {
            let contender = contenders[(round + turn) % contenders.len()];
            samples[contender as usize].push(row.measure(contender, threads)?);
        }
    }
    let against_tokio = |contender: Contender| -> Vec<f64> {
        let pairs = samples[contender as usize].iter().zip(&samples[Contender::Tokio as usize]);
        pairs.map(|(own, tokio)| own / tokio).collect()
    };
    let ours = against_tokio(Contender::Unsugar);
    let least = ours.iter().copied().fold(f64::INFINITY, f64::min);
    let most = ours.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let (ours, limit) = (median(ours), median(against_tokio(Contender::Bare)));
    let [unsugar, tokio, smol, bare] = samples.map(median);
    println!(
        "| {} | {unsugar:.0} | {tokio:.0} | {smol:.0} | {bare:.0} \
         | **{ours:.2}** | {least:.2}–{most:.2} | {limit:.2} |",
        row.title(),
    );
    Ok(())
}
