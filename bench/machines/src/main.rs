//! Measures `#[unsugar]` beside native async and hand-written futures, and prints Markdown tables.

mod callgrind;
mod code;
mod compiling;
mod running;
mod table;
mod timing;
mod tool;

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use shapes::Shape;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// Measure only the rows whose names contain one of these
    names: Vec<String>,
    /// The measurements to take; all by default
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// How often to time each build
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
    /// Print the shapes' machine code instead
    #[arg(long, conflicts_with = "only")]
    disassemble: bool,
    /// Be the process that callgrind watches
    #[arg(long, hide = true)]
    under_callgrind: bool,
}

/// Bytes and allocations cost nothing to measure, and come with any part that runs the shapes.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Bytes and heap allocations
    Bytes,
    /// Instructions; needs valgrind
    Instructions,
    /// Code size; needs objdump
    Code,
    /// Wall time
    Time,
    /// Compile time of a hundred ordinary methods
    Methods,
    /// Compile time of published crates, which Cargo fetches
    Crates,
    /// Compile time as a function grows
    Scaling,
}

impl Arguments {
    fn wants(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    /// The `rows` that the names select, if any of the `parts` that measure them is wanted.
    fn select<T>(
        &self,
        rows: impl IntoIterator<Item = T>,
        name: fn(&T) -> &str,
        parts: &[Part],
    ) -> Vec<T> {
        let is_wanted = parts.iter().any(|&part| self.wants(part));
        let is_named = |row: &T| {
            self.names.is_empty() || self.names.iter().any(|piece| name(row).contains(piece))
        };
        rows.into_iter().filter(|row| is_wanted && is_named(row)).collect()
    }
}

fn tower_layers() -> Vec<Shape> {
    cfg_select! {
        feature = "tower" => layers::shapes(),
        _ => Vec::new(),
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let running = [Part::Bytes, Part::Instructions, Part::Code, Part::Time];
    let [ordinary, large, layers] = [shapes::ordinary(), shapes::large(), tower_layers()]
        .map(|shapes| arguments.select(shapes, |shape| shape.native.name, &running));
    let shapes: Vec<&Shape> = ordinary.iter().chain(&large).chain(&layers).collect();
    let crates = arguments.select(compiling::CRATES, |row| row.name, &[Part::Crates]);
    let methods = arguments.select(compiling::KINDS, |row| row.name, &[Part::Methods]);
    let dimensions = arguments.select(compiling::DIMENSIONS, |row| row.name, &[Part::Scaling]);
    ensure!(
        shapes.len() + methods.len() + crates.len() + dimensions.len() > 0,
        "no row to be measured has any of {:?} in its name",
        arguments.names
    );

    if arguments.under_callgrind {
        callgrind::run_watched(&shapes);
        return Ok(());
    }
    if arguments.disassemble {
        code::Program::of_this_process()?.print(&shapes);
        return Ok(());
    }
    if !shapes.is_empty() {
        let rows = running::measure(&shapes, &arguments)?;
        let (ordinary, rest) = rows.split_at(ordinary.len());
        let (large, layers) = rest.split_at(large.len());
        running::print(ordinary, large);
        running::print_layers(layers);
    }
    compiling::print_methods(&methods, arguments.rounds.get())?;
    compiling::print_published(&crates, arguments.rounds.get())?;
    compiling::print_scaling(&dimensions, arguments.rounds.get())
}
