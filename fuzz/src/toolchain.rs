//! Builds the macro and the support library once, and calls rustc directly from then on.

use std::env::{self, consts::DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::{Edition, Profile};

/// Optimising the macro takes a few minutes, which a long run wins back.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum MacroBuild {
    Quick,
    Optimised,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Sanitizer {
    None,
    Address,
}

/// Some functions leak natively, and the traces show every drop.
const ASAN_OPTIONS: &str = "detect_leaks=0:detect_stack_use_after_return=1";

/// It holds copies of what it has built, so edits to the macro do not disturb a run.
pub struct Toolchain {
    libraries: TempDir,
    sanitizer: Sanitizer,
}

impl Toolchain {
    /// `workspace` is the checkout whose macro is tested.
    pub fn build(workspace: &Path, build: MacroBuild, sanitizer: Sanitizer) -> Result<Self> {
        let toolchain = Self { libraries: TempDir::with_prefix("unsugar-fuzz-")?, sanitizer };
        let (built, libraries) = (build_attribute(workspace, build)?, toolchain.libraries.path());
        let name = built.file_name().context("the macro's library has no name")?;
        fs::copy(&built, libraries.join(name))?;

        let library = |name: &str, profile, root: PathBuf| {
            let mut rustc = toolchain.rustc(Edition::E2024, profile);
            rustc.args(["--crate-type=rlib", "--crate-name", name]).arg(root);
            rustc
        };
        for profile in [Profile::Debug, Profile::Release] {
            let mut rustc = library("unsugar", profile, workspace.join("macro/src/lib.rs"));
            output(
                rustc
                    .args(["--extern=unsugar_attribute", "--out-dir"])
                    .arg(toolchain.directory(profile)),
            )?;
        }
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("support/lib.rs");
        output(library("support", Profile::Release, root).args(["--out-dir"]).arg(libraries))?;
        Ok(toolchain)
    }

    /// Where `unsugar` is, as this profile builds it.
    fn directory(&self, profile: Profile) -> PathBuf {
        self.libraries.path().join(if profile == Profile::Release { "release" } else { "debug" })
    }

    /// rustc or clippy, with the libraries of this profile.
    fn compiler(&self, edition: Edition, profile: Profile) -> Command {
        let mut compiler = Command::new(match profile {
            Profile::Clippy => "clippy-driver".into(),
            _ => env::var_os("RUSTC").unwrap_or("rustc".into()),
        });
        compiler.arg(format!("--edition={edition}")).arg("-L").arg(self.libraries.path());
        compiler.arg("-L").arg(self.directory(profile));
        compiler
    }

    /// Checks a library, and reports in JSON.
    pub(crate) fn linter(&self, edition: Edition, profile: Profile) -> Command {
        let mut linter = self.compiler(edition, profile);
        linter.args(["--crate-type=lib", "--emit=metadata", "--error-format=json"]);
        linter
    }

    /// The names of rustc's lints.
    pub(crate) fn lints(&self) -> Result<Vec<String>> {
        let help = output(self.compiler(Edition::E2024, Profile::Lints).arg("-Whelp"))?;
        let names = help.lines().filter_map(|row| {
            let mut cells = row.split_whitespace();
            let (name, level) = (cells.next()?, cells.next()?);
            ["allow", "warn", "deny"].contains(&level).then(|| name.replace('-', "_"))
        });
        Ok(names.filter(|it| it != "warnings").collect())
    }

    pub(crate) fn rustc(&self, edition: Edition, profile: Profile) -> Command {
        let mut rustc = self.compiler(edition, profile);
        rustc.args(["--cap-lints=allow", "--error-format=short", "-Ccodegen-units=1"]);
        rustc.args(["-Coverflow-checks=off", "-Cembed-bitcode=no", "-Cstrip=debuginfo"]);
        if profile == Profile::Release {
            rustc.arg("-Copt-level=3");
        }
        if self.sanitizer == Sanitizer::Address {
            rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zsanitizer=address");
        }
        rustc
    }

    /// Runs a program that [`Self::rustc`] has built.
    pub(crate) fn program(&self, path: &Path) -> Command {
        let mut program = Command::new(path);
        if self.sanitizer == Sanitizer::Address {
            program.env("ASAN_OPTIONS", ASAN_OPTIONS);
        }
        program
    }
}

/// Gives the path of the procedural macro's library.
fn build_attribute(workspace: &Path, build: MacroBuild) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([
        "build",
        "--package=unsugar-attribute",
        "--features=validate",
        "--message-format=json-render-diagnostics",
    ]);
    if build == MacroBuild::Optimised {
        cargo.args(["--release", "--config=profile.release.build-override.opt-level=2"]);
    }
    let messages = output(cargo.arg("--manifest-path").arg(workspace.join("Cargo.toml")))?;
    let library = messages.lines().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        let files = message["filenames"].as_array()?;
        let file = files.iter().filter_map(|it| it.as_str()).find(|it| it.ends_with(DLL_SUFFIX))?;
        (message["target"]["name"] == "unsugar_attribute").then(|| PathBuf::from(file))
    });
    library.context("cargo did not say where it put the macro")
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{errors}");
    Ok(String::from_utf8(output.stdout)?)
}
