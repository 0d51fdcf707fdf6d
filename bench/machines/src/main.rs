//! Measures `#[unsugar]` beside native async and hand-written futures, and prints Markdown tables.

mod callgrind;
mod code;
mod running;
mod table;
mod timing;
mod tool;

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
}

impl Arguments {
    fn wants(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    fn selects(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|part| name.contains(part))
    }

    fn select(&self, mut shapes: Vec<Shape>) -> Vec<Shape> {
        shapes.retain(|shape| self.selects(shape.native.name));
        shapes
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let ordinary = arguments.select(shapes::ordinary());
    let large = arguments.select(shapes::large());
    let shapes: Vec<&Shape> = ordinary.iter().chain(&large).collect();
    ensure!(!shapes.is_empty(), "no row's name contains any of {:?}", arguments.names);

    if arguments.under_callgrind {
        callgrind::run_watched(&shapes);
    } else if arguments.disassemble {
        code::Program::of_this_process()?.print(&shapes);
    } else {
        let rows = running::measure(&shapes, &arguments)?;
        let (ordinary, large) = rows.split_at(ordinary.len());
        running::print(ordinary, large);
    }
    Ok(())
}
