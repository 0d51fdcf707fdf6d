//! Learns how Cargo calls rustc, by standing between the two.
//!
//! Cargo keeps apart what it builds through a workspace wrapper, so each such artifact has a record
//! beside it, and one that is still fresh need not be built again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Artifact;
use serde::{Deserialize, Serialize};

use crate::source::Cfg;

const MARK: &str = "CARGO_UNSUGAR_WRAPS_RUSTC";
const RECORD: &str = "unsugar.json";

/// What Cargo sets for every crate. Procedural macros read these without telling rustc.
const CARGO_VARIABLES: [&str; 5] =
    ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_CRATE_", "CARGO_BIN_", "OUT_DIR"];

/// One run of rustc.
#[derive(Serialize, Deserialize)]
pub struct Invocation {
    rustc: PathBuf,
    arguments: Vec<String>,
    directory: PathBuf,
    /// Only what the crate needs, for the rest of the environment is not ours to write down.
    variables: BTreeMap<String, String>,
}

pub fn install(cargo: &mut Command) -> Result<()> {
    // A caching wrapper around ours could answer without calling it.
    cargo
        .env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?)
        .env("RUSTC_WRAPPER", "")
        .env(MARK, "1");
    Ok(())
}

pub fn is_wrapping() -> bool {
    env::var_os(MARK).is_some()
}

pub fn wrap() -> Result<ExitCode> {
    let mut arguments = env::args().skip(1);
    let rustc = arguments.next().context("Cargo has named no compiler")?.into();
    let (arguments, directory) = (arguments.collect(), env::current_dir()?);
    let mut invocation = Invocation { rustc, arguments, directory, variables: BTreeMap::new() };
    let status = Command::new(&invocation.rustc).args(&invocation.arguments).status();
    let status = status.context("cannot run rustc")?;
    if status.success() {
        invocation.record()?;
    }
    Ok(status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from))
}

impl Invocation {
    fn record(&mut self) -> Result<()> {
        let suffix = self.arguments.iter().find_map(|it| it.strip_prefix("extra-filename="));
        let (Some(directory), Some(name)) = (self.option("--out-dir"), self.option("--crate-name"))
        else {
            return Ok(());
        };
        let (directory, stem) =
            (PathBuf::from(directory), [name, suffix.unwrap_or_default()].concat());
        let dependencies =
            fs::read_to_string(directory.join(format!("{stem}.d"))).unwrap_or_default();
        let read = dependencies
            .lines()
            .filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        let set = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let set = set.filter(|name| CARGO_VARIABLES.iter().any(|prefix| name.starts_with(prefix)));
        let names = read.map(String::from).chain(set);
        self.variables =
            names.filter_map(|name| env::var(&name).ok().map(|value| (name, value))).collect();
        Ok(fs::write(directory.join(format!("lib{stem}.{RECORD}")), serde_json::to_vec(self)?)?)
    }

    pub fn of(artifact: &Artifact) -> Result<Self> {
        let mut records = artifact.filenames.iter().map(|it| fs::read(it.with_extension(RECORD)));
        let record = records.find_map(|record| serde_json::from_slice(&record.ok()?).ok());
        record.with_context(|| {
            format!(
                "the record of how `{}` was compiled is lost; run `cargo clean`",
                artifact.target.name
            )
        })
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        let mut rest = self.arguments.iter().skip_while(|it| *it != name);
        rest.nth(1).map(String::as_str)
    }

    /// The same compiler, with no arguments.
    pub fn rustc(&self) -> Command {
        let mut rustc = Command::new(&self.rustc);
        rustc.current_dir(&self.directory).envs(&self.variables);
        rustc
    }

    /// The same command, less `input` and all that concerns output.
    pub fn without_files(&self, input: &Path) -> Command {
        const OUTPUT: [&str; 5] =
            ["--emit", "--out-dir", "--error-format", "--json", "--cap-lints"];
        let (mut rustc, mut arguments) = (self.rustc(), self.arguments.iter().peekable());
        while let Some(argument) = arguments.next() {
            let is_incremental = argument == "-C"
                && arguments.peek().is_some_and(|it| it.starts_with("incremental="));
            let has_value =
                argument.split_once('=').is_some_and(|(name, _)| OUTPUT.contains(&name));
            if is_incremental || OUTPUT.contains(&argument.as_str()) {
                arguments.next();
            } else if !has_value && self.directory.join(argument) != input {
                rustc.arg(argument);
            }
        }
        rustc
    }

    pub fn cfg(&self, input: &Path) -> Result<Cfg> {
        let output =
            self.without_files(input).arg("--print=cfg").output().context("cannot run rustc")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(Cfg::Known(String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect()))
    }
}
