//! The command line.

mod build;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub use build::{Build, Targets};

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
enum Cargo {
    Unsugar(Unsugar),
}

/// Show the state machine of an `async fn`, with its real types and sizes
#[derive(Args)]
#[command(version, display_name = "cargo-unsugar")]
pub struct Unsugar {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub build: Build,
}

impl Unsugar {
    pub fn from_command_line() -> Self {
        let mut words: Vec<_> = std::env::args_os().collect();
        // Of a list that is given on both sides of the subcommand, clap would keep only the second part.
        let leading = Build::augment_args(clap::Command::new("")).allow_external_subcommands(true);
        let leading = leading.try_get_matches_from(words.iter().skip(1));
        if let Some((_, rest)) = leading.as_ref().ok().and_then(|it| it.subcommand()) {
            let end = words.len() - rest.get_many::<OsString>("").map_or(0, |it| it.len());
            words[2..end].rotate_right(1);
        }
        let Cargo::Unsugar(this) = Cargo::parse_from(words);
        this
    }
}

const FUNCTION: &str =
    "`name`, `Type::name`, `module::name` or `file.rs:line`; it needs no attribute";

#[derive(Subcommand)]
pub enum Command {
    /// Print a function's enum and the code of each state
    Show {
        #[arg(help = FUNCTION)]
        function: String,
    },
    /// Print a function's state diagram
    Graph {
        #[arg(help = FUNCTION)]
        function: String,
        /// The language of the diagram
        #[arg(long, value_enum, default_value_t = GraphFormat::Mermaid)]
        format: GraphFormat,
    },
    /// Print the types that a function stores across awaits, as `let` annotations
    Types {
        #[arg(help = FUNCTION)]
        function: String,
    },
    /// List the annotated futures, largest first
    Sizes {
        /// Print JSON, with every state and field
        #[arg(long)]
        json: bool,
        /// Include the async functions that have no attribute
        #[arg(long)]
        unannotated: bool,
    },
    /// Write an HTML page with source, machine, diagram and sizes
    Report {
        /// The functions to show [default: the annotated ones]
        #[arg(value_name = "FUNCTION")]
        functions: Vec<String>,
        /// Include the async functions that have no attribute
        #[arg(long, conflicts_with = "functions")]
        unannotated: bool,
        /// The file to write [default: target/unsugar/report.html]
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphFormat {
    Mermaid,
    Dot,
    Svg,
}
