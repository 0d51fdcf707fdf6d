//! The command line.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
pub enum Cargo {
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

/// The options that mean what they do to `cargo check`.
#[derive(Args)]
#[command(next_help_heading = "Cargo's options")]
pub struct Build {
    /// Package to look in
    #[arg(global = true, short, long, value_name = "NAME")]
    pub package: Vec<String>,
    /// Look in every package of the workspace
    #[arg(global = true, long)]
    pub workspace: bool,
    /// Space or comma separated list of features to activate
    #[arg(global = true, short = 'F', long)]
    features: Vec<String>,
    /// Activate all available features
    #[arg(global = true, long)]
    all_features: bool,
    /// Do not activate the `default` feature
    #[arg(global = true, long)]
    no_default_features: bool,
    /// Use the release profile
    #[arg(global = true, short, long)]
    release: bool,
    /// Use this profile
    #[arg(global = true, long, value_name = "NAME")]
    profile: Option<String>,
    /// Give the sizes on this target
    #[arg(global = true, long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Directory for all generated artifacts
    #[arg(global = true, long, value_name = "DIRECTORY")]
    pub target_dir: Option<PathBuf>,
    /// Path to Cargo.toml
    #[arg(global = true, long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Assert that Cargo.lock is up to date
    #[arg(global = true, long)]
    locked: bool,
    /// Run without accessing the network
    #[arg(global = true, long)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(global = true, long)]
    frozen: bool,
    /// Do not print Cargo's progress
    #[arg(global = true, short, long)]
    pub quiet: bool,
    /// When to use colors
    #[arg(global = true, long, value_name = "WHEN", env = "CARGO_TERM_COLOR")]
    pub color: Option<ColorChoice>,
    #[command(flatten)]
    pub targets: Targets,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Targets to look in [default: library, binaries and examples]")]
pub struct Targets {
    /// The library
    #[arg(global = true, long)]
    pub lib: bool,
    /// This binary
    #[arg(global = true, long, value_name = "NAME")]
    pub bin: Vec<String>,
    /// All binaries
    #[arg(global = true, long)]
    pub bins: bool,
    /// This example
    #[arg(global = true, long, value_name = "NAME")]
    pub example: Vec<String>,
    /// All examples
    #[arg(global = true, long)]
    pub examples: bool,
    /// This integration test
    #[arg(global = true, long, value_name = "NAME")]
    pub test: Vec<String>,
    /// All targets that are tested, with `cfg(test)`
    #[arg(global = true, long)]
    pub tests: bool,
    /// This benchmark
    #[arg(global = true, long, value_name = "NAME")]
    pub bench: Vec<String>,
}

impl Build {
    /// Everything but the targets, to pass on to `cargo check`.
    pub fn flags(&self) -> Vec<std::ffi::OsString> {
        let switches = [
            ("--workspace", self.workspace),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--release", self.release),
            ("--locked", self.locked),
            ("--offline", self.offline),
            ("--frozen", self.frozen),
            ("--quiet", self.quiet),
        ];
        let texts = (self.package.iter().map(|it| format!("--package={it}")))
            .chain(self.features.iter().map(|it| format!("--features={it}")))
            .chain(self.profile.iter().map(|it| format!("--profile={it}")))
            .chain(self.target.iter().map(|it| format!("--target={it}")))
            .chain(self.color.iter().map(|it| format!("--color={it}")))
            .chain(switches.iter().filter(|it| it.1).map(|it| it.0.to_owned()));
        let paths = [("--target-dir", &self.target_dir), ("--manifest-path", &self.manifest_path)];
        let paths =
            paths.into_iter().filter_map(|(flag, path)| Some([flag.into(), path.clone()?.into()]));
        texts.map(Into::into).chain(paths.flatten()).collect()
    }
}
