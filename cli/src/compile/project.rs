//! The workspace, and the part of it that the command line selects.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, Package};

use super::lockfile::KeptLockfile;
use super::{Invocation, Target, wrapper};
use crate::arguments::Build;

pub struct Project {
    options: Build,
    metadata: Metadata,
    pub targets: Vec<Rc<Target>>,
}

impl Project {
    pub fn load(options: Build) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &options.manifest_path {
            command.manifest_path(path);
        }
        let metadata = command.no_deps().exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!("{}", stderr.trim().trim_start_matches("error: "))
            }
            other => other.into(),
        })?;

        let all = packages(&metadata, &options)?.into_iter().flat_map(Target::all_in);
        let all: Vec<_> = all.map(Rc::new).collect();
        for (kind, name) in options.targets.names() {
            let names: Vec<_> =
                all.iter().filter(|it| it.kind == kind).map(|it| it.name()).collect();
            ensure!(
                names.contains(&name.as_str()),
                unknown(&format!("{} target", kind.word()), name, &names)
            );
        }
        let targets = all.into_iter().filter(|it| it.is_selected(&options.targets)).collect();
        Ok(Self { options, metadata, targets })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target_directory(&self) -> PathBuf {
        self.options
            .target_dir
            .clone()
            .unwrap_or_else(|| self.metadata.target_directory.clone().into())
    }

    pub fn is_quiet(&self) -> bool {
        self.options.quiet
    }

    /// Has Cargo check the targets, and gives the command for each that it did not skip.
    pub fn check(&self, targets: Vec<Rc<Target>>) -> Result<Vec<(Rc<Target>, Invocation)>> {
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        let flags: BTreeSet<_> = targets.iter().map(|it| it.flag(&self.options.targets)).collect();
        let artifacts = self.run_cargo(flags)?;
        let mut checked = Vec::new();
        for target in targets {
            // A library may be built twice: for its tests, and for what depends on it.
            let own = artifacts.iter().filter(|it| target.is_source_of(it));
            if let Some(artifact) = own.max_by_key(|it| it.profile.test) {
                checked.push((target, Invocation::of(artifact)?));
            }
        }
        Ok(checked)
    }

    fn run_cargo(&self, targets: BTreeSet<String>) -> Result<Vec<Artifact>> {
        let _lockfile = KeptLockfile::new(self.root().join("Cargo.lock"))?;
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["check", "--message-format=json-render-diagnostics"]);
        cargo.args(self.options.flags()).args(targets).stdout(Stdio::piped());
        wrapper::install(&mut cargo)?;
        let mut cargo = cargo.spawn().context("cannot run Cargo")?;
        let messages =
            Message::parse_stream(BufReader::new(cargo.stdout.take().expect("it is piped")));
        let artifacts = messages.filter_map(|message| match message {
            Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
            _ => None,
        });
        let artifacts = artifacts.collect();
        ensure!(cargo.wait()?.success(), "`cargo check` failed, so there are no types to show");
        Ok(artifacts)
    }
}

fn packages<'a>(metadata: &'a Metadata, options: &Build) -> Result<Vec<&'a Package>> {
    let members = metadata.workspace_packages();
    if options.workspace {
        return Ok(members);
    }
    if options.package.is_empty() {
        return Ok(metadata.workspace_default_packages());
    }
    let is_meant = |spec: &String, package: &Package| spec.split('@').next() == Some(&package.name);
    let names: Vec<_> = members.iter().map(|it| it.name.as_str()).collect();
    for spec in &options.package {
        ensure!(
            members.iter().any(|it| is_meant(spec, it)),
            unknown("workspace member", spec, &names)
        );
    }
    Ok(members
        .into_iter()
        .filter(|it| options.package.iter().any(|spec| is_meant(spec, it)))
        .collect())
}

fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
    format!("no {what} is named `{name}`; there are: {known}")
}
