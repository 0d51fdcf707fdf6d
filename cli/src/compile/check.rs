//! Has Cargo check the targets, to learn how it compiles each.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::process::Stdio;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};

use super::invocation::Invocation;
use super::lockfile::Relocked;
use super::target::{Kind, Mode};
use super::wrapper::{OuterWrapper, Recorder, Scout};
use super::{Project, Scratch, Target, cargo};
use crate::source::Cfg;
use crate::terminal;

/// One way in which Cargo compiles a target.
pub struct Unit {
    pub target: Rc<Target>,
    pub cfg: Cfg,
    mode: Mode,
    pub(super) invocation: Invocation,
}

impl Unit {
    pub fn is_test(&self) -> bool {
        self.mode == Mode::Test
    }

    /// The triple, if one was asked for.
    pub fn platform(&self) -> Option<&str> {
        self.invocation.option("--target")
    }

    /// "lib shop", or "lib shop, as a test, for wasm32-wasip1"
    pub fn describe(&self) -> String {
        let Target { kind, .. } = *self.target;
        let is_implied = matches!(kind, Kind::Test | Kind::Bench);
        let mode = if self.is_test() && !is_implied { ", as a test" } else { "" };
        let platform = self.platform().map(|it| format!(", for {it}")).unwrap_or_default();
        format!("{} {}{mode}{platform}", kind.word(), self.target.name())
    }
}

/// What becomes of a target that does not compile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errors {
    Fatal,
    /// It is a unit all the same, for rustc may still infer the types of one function.
    Tolerated,
}

pub struct Checker<'a> {
    errors: Errors,
    project: &'a Project,
    recorder: Recorder,
    relocked: Option<Relocked>,
}

impl<'a> Checker<'a> {
    pub fn new(project: &'a Project, scratch: &Scratch, errors: Errors) -> Result<Self> {
        let (options, scout) = (project.options(), Scout::new(scratch));
        // The cheapest command that tells whether the lockfile is up to date, and writes nothing.
        let mut trial = cargo::command("tree", options);
        trial.args(["--frozen", "--depth=0", "--edges=no-dev"]).args(options.manifest_flag());
        trial.args(options.selection_flags()).env("CARGO_TARGET_DIR", project.target_directory());
        scout.install(&mut trial)?;
        let relocked = match cargo::output(&mut trial) {
            Err(_) if !options.forbids_relocking() => Relocked::if_needed(project, scratch)?,
            // If something else is wrong, the build will say so.
            _ => None,
        };
        let mirror = relocked.as_ref().map(|it| &it.mirror);
        let recorder = Recorder::new(scratch, scout.report().unwrap_or_default(), mirror)
            .context("cannot set up the wrapper around rustc")?;
        Ok(Self { errors, project, recorder, relocked })
    }

    /// Gives the units of `targets` that the user has selected and Cargo has not skipped. With no
    /// target, it still fails if the selected ones do not compile.
    pub fn check(&self, targets: &[Rc<Target>]) -> Result<Vec<Unit>> {
        let selection = self.project.options().targets.flags();
        // Other targets can turn on features of dependencies, so the user's choice is not narrowed.
        if !selection.is_empty() {
            return self.units(targets, selection);
        }
        if targets.is_empty() {
            let has_examples = self.project.targets.iter().any(|it| it.kind == Kind::Example);
            self.units(targets, None)?;
            return if has_examples {
                self.units(targets, Some("--examples".into()))
            } else {
                Ok(Vec::new())
            };
        }
        // Examples bring the features of dev-dependencies, which a plain `cargo build` lacks.
        let (examples, others): (Vec<_>, Vec<_>) =
            targets.iter().cloned().partition(|it| it.kind == Kind::Example);
        let mut units = Vec::new();
        for group in [others, examples].iter().filter(|it| !it.is_empty()) {
            let flags: BTreeSet<_> = group.iter().map(|it| it.flag()).collect();
            units.extend(self.units(group, flags)?);
        }
        Ok(units)
    }

    fn units(
        &self,
        targets: &[Rc<Target>],
        flags: impl IntoIterator<Item = String>,
    ) -> Result<Vec<Unit>> {
        let flags = Vec::from_iter(flags);
        let attempt = |outer| self.units_among(&self.run_cargo(targets, &flags, outer)?, targets);
        match attempt(OuterWrapper::Kept)? {
            Some(units) => Ok(units),
            // A cache has answered, or has called rustc itself.
            None => attempt(OuterWrapper::Off)?.context("Cargo has not called rustc"),
        }
    }

    /// Gives nothing if the invocation of one is missing.
    fn units_among(
        &self,
        artifacts: &[Artifact],
        targets: &[Rc<Target>],
    ) -> Result<Option<Vec<Unit>>> {
        let mut units = Vec::new();
        for target in targets {
            let first = units.len();
            let manifest = match &self.relocked {
                Some(relocked) => &relocked.mirror.path(&target.manifest),
                None => &target.manifest,
            };
            let of_package = artifacts.iter().filter(|it| it.manifest_path == *manifest);
            for artifact in of_package.filter(|it| target.is_checked_by(it)) {
                let mode = if artifact.profile.test { Mode::Test } else { Mode::Plain };
                if target.is_selected_as(mode, self.project.options()) {
                    let Some(invocation) = self.recorder.invocation(artifact) else {
                        return Ok(None);
                    };
                    let cfg = invocation.cfg(target.root())?;
                    units.push(Unit { target: target.clone(), cfg, mode, invocation });
                }
            }
            for invocation in self.failures_of(target) {
                let is_test = invocation.arguments.iter().any(|it| it == "--test");
                let mode = if is_test { Mode::Test } else { Mode::Plain };
                if target.is_selected_as(mode, self.project.options()) {
                    let cfg = invocation.cfg(target.root())?;
                    units.push(Unit { target: target.clone(), cfg, mode, invocation });
                }
            }
            // Cargo reports them as they finish.
            units[first..].sort_by_cached_key(Unit::describe);
        }
        Ok(Some(units))
    }

    fn failures_of(&self, target: &Target) -> Vec<Invocation> {
        let mut failures = self.recorder.failures();
        failures.retain(|it| it.input(target.root()).is_ok());
        failures
    }

    fn run_cargo(
        &self,
        targets: &[Rc<Target>],
        flags: &[String],
        outer: OuterWrapper,
    ) -> Result<Vec<Artifact>> {
        let options = self.project.options();
        let mut cargo = cargo::command("check", options);
        cargo.args(["--locked", "--message-format=json-render-diagnostics"]).args(flags);
        cargo.args(options.selection_flags()).args(options.resolver_flags());
        cargo.args(options.build_flags()).arg("--target-dir");
        match &self.relocked {
            None => cargo.arg(self.project.target_directory()).args(options.manifest_flag()),
            Some(Relocked { manifest, target_directory, .. }) => {
                cargo.arg(target_directory).arg("--manifest-path").arg(manifest);
                cargo.env("CARGO_BUILD_BUILD_DIR", target_directory)
            }
        };
        self.recorder.install(&mut cargo, targets, outer)?;
        let mut cargo = cargo.stdout(Stdio::piped()).spawn().context("cannot run Cargo")?;
        let messages =
            Message::parse_stream(BufReader::new(cargo.stdout.take().expect("it is piped")));
        let artifacts = messages.filter_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
            _ => None,
        });
        let artifacts = artifacts.collect();
        if !cargo.wait()?.success() {
            let has_unit = targets.iter().any(|it| !self.failures_of(it).is_empty());
            ensure!(
                self.errors == Errors::Tolerated && has_unit,
                "`cargo check` failed, so there are no types to show"
            );
            terminal::warn("`cargo check` failed; asking rustc for the types all the same");
        }
        Ok(artifacts)
    }
}
