//! Compares random async functions with the machines that `#[unsugar]` makes of them.
//!
//! Each function is compiled twice, and both copies are run to the end, cancelled at every poll
//! and made to panic at every step. Their traces of effects and drops must be the same.
//!
//! ```text
//! cargo run -p unsugar-fuzz -- --seed 1 --count 1000
//! ```

mod batch;
mod campaign;
mod generator;
mod lints;
mod shrink;
mod source;
mod toolchain;
mod view;

use std::fmt::{self, Display};

use clap::ValueEnum;

pub use batch::{Batch, Verdict};
pub use campaign::{Campaign, Finding, Summary, Tally};
pub use generator::{Function, Menu, Outlook, Pinning, Recipe, Topic};
pub use shrink::shrink;
pub use toolchain::{MacroBuild, Sanitizer, Toolchain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Edition {
    /// Closures capture whole variables here, so some of the functions are invalid or refused.
    #[value(name = "2018")]
    E2018,
    #[value(name = "2021")]
    E2021,
    #[value(name = "2024")]
    E2024,
}

/// How the machines are compiled. The native copies are never optimised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Profile {
    Debug,
    Release,
    /// In place of the machine, the code that the viewer shows is run.
    View,
    /// Nothing is run, and rustc's warnings are compared.
    Lints,
    /// As `lints`, under `clippy::pedantic`.
    Clippy,
}

impl Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::E2018 => "2018",
            Self::E2021 => "2021",
            Self::E2024 => "2024",
        })
    }
}

impl Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Debug => "debug",
            Self::Release => "release",
            Self::View => "view",
            Self::Lints => "lints",
            Self::Clippy => "clippy",
        })
    }
}
