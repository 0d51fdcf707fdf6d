//! Notes the invocations of the targets that are to be measured.
//!
//! Cargo keeps apart what it builds through a workspace wrapper. It does not know which variables a
//! procedural macro reads, so it is told to check the measured targets each time, and the rest of
//! the workspace whenever any variable has changed.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::rc::Rc;

use anyhow::{Context, Result};
use cargo_metadata::Artifact;
use serde::{Deserialize, Serialize};

use super::scout::Setup;
use super::{ROLE, Role};
use crate::compile::invocation::{Inheritance, Invocation, digest};
use crate::compile::mirror::Mirror;
use crate::compile::{Scratch, Target};

/// The variable that holds [`Setup::environment`].
const ENVIRONMENT: &str = "CARGO_UNSUGAR_ENVIRONMENT";

/// The extension of the record of a call that has failed.
const FAILED: &str = "failed";

#[derive(Clone, Serialize, Deserialize)]
pub struct Recorder {
    setup: Setup,
    /// Where Cargo sees the file system, if it works in a mirror.
    mirror: Option<String>,
    records: PathBuf,
    inheritance: Inheritance,
}

/// What becomes of the user's `RUSTC_WRAPPER`, which stands in front of ours.
#[derive(Clone, Copy, Hash)]
pub enum OuterWrapper {
    Kept,
    Off,
}

/// The variable that is set while a crate is to be measured.
fn demand(package: &str, crate_name: &str) -> String {
    format!("CARGO_UNSUGAR_MEASURES_{:x}", digest(&(package, crate_name)))
}

impl Recorder {
    pub fn new(scratch: &Scratch, setup: Setup, mirror: Option<&Mirror>) -> io::Result<Self> {
        Ok(Self {
            setup,
            mirror: mirror.map(|it| it.root().to_string_lossy().into()),
            records: scratch.empty_directory("records")?,
            inheritance: Inheritance::of_this_process(),
        })
    }

    pub fn install(
        &self,
        cargo: &mut Command,
        measured: &[Rc<Target>],
        outer: OuterWrapper,
    ) -> Result<()> {
        // Cargo tells wrappers apart by their paths.
        let name = format!("wrapper-{:x}", digest(&(&self.setup.wrapper, outer)));
        let program = self.records.with_file_name(name);
        if !program.exists() {
            symlink(env::current_exe()?, &program)?;
        }
        cargo.env("RUSTC_WORKSPACE_WRAPPER", program);
        if let OuterWrapper::Off = outer {
            cargo.env("RUSTC_WRAPPER", "");
        }
        cargo.env(ROLE, serde_json::to_string(&Role::Recorder(self.clone()))?);
        cargo.env(ENVIRONMENT, self.setup.environment.to_string());
        cargo.envs(measured.iter().map(|it| (demand(&it.package, &it.crate_name()), "1")));
        Ok(())
    }

    /// There is none if another wrapper has not called this one.
    pub fn invocation(&self, artifact: &Artifact) -> Option<Invocation> {
        let mut names = artifact.filenames.iter().filter_map(|it| it.file_stem());
        names.find_map(|name| serde_json::from_slice(&fs::read(self.records.join(name)).ok()?).ok())
    }

    /// Those of the measured targets that have not compiled, and so have no artifact.
    pub fn failures(&self) -> Vec<Invocation> {
        let paths = fs::read_dir(&self.records).into_iter().flatten().flatten().map(|it| it.path());
        let failed = paths.filter(|it| it.extension().is_some_and(|it| it == FAILED));
        failed.filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok()).collect()
    }

    pub(super) fn run(&self, rustc: &str, arguments: &[String]) -> Result<ExitCode> {
        let invocation = self.as_outside_mirror(rustc, arguments)?;
        let status = invocation.compiler().args(&invocation.arguments).status();
        let status = status.with_context(|| format!("cannot run `{rustc}`"))?;
        self.record(&invocation, status).context("cannot note how rustc was called")?;
        let code = status.code().with_context(|| format!("rustc has stopped ({status})"))?;
        Ok(u8::try_from(code).map_or(ExitCode::FAILURE, ExitCode::from))
    }

    /// The call as it would be in the user's own directory.
    fn as_outside_mirror(&self, rustc: &str, arguments: &[String]) -> io::Result<Invocation> {
        let real = |text: &str| self.mirror.as_ref().map_or(text.into(), |it| text.replace(it, ""));
        let real_os = |text: OsString| text.to_str().map_or(text.clone(), |it| real(it).into());
        let variables =
            env::vars_os().filter(|(name, _)| name != ROLE && name != "RUSTC_WORKSPACE_WRAPPER");
        let variables = variables.map(|(name, value)| (name, real_os(value)));
        Ok(Invocation {
            wrapper: self.setup.wrapper.clone(),
            rustc: rustc.into(),
            arguments: arguments.iter().map(|it| real(it)).collect(),
            directory: Path::new("/").join(real_os(env::current_dir()?.into())),
            variables: variables.map(|it| self.inheritance.classify(it)).collect(),
        })
    }

    fn record(&self, invocation: &Invocation, status: ExitStatus) -> Result<()> {
        // Cargo and build scripts also put questions to rustc, and some crates are built to be run.
        let (Ok(package), Ok(name), Some(directory), Some("dep-info,metadata")) = (
            env::var("CARGO_PKG_NAME"),
            env::var("CARGO_CRATE_NAME"),
            invocation.option("--out-dir"),
            invocation.option("--emit"),
        ) else {
            return Ok(());
        };
        let suffix = invocation.arguments.iter().find_map(|it| it.strip_prefix("extra-filename="));
        let (stem, demand) =
            ([&name, suffix.unwrap_or_default()].concat(), demand(&package, &name));

        let mut record = self.records.join(format!("lib{stem}"));
        if status.success() {
            // To Cargo, the result is now fresh only while the first is unset and the second the same.
            let dependencies = Path::new(directory).join(format!("{stem}.d"));
            let mut dependencies = File::options().append(true).open(dependencies)?;
            writeln!(dependencies, "# env-dep:{demand}")?;
            writeln!(dependencies, "# env-dep:{ENVIRONMENT}={}", self.setup.environment)?;
        } else {
            record.set_extension(FAILED);
        }
        if env::var_os(demand).is_some() {
            fs::write(record, serde_json::to_vec(invocation)?)?;
        }
        Ok(())
    }
}
