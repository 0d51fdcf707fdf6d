//! A package's library, binaries, examples, tests and benchmarks.

use std::path::Path;

use cargo_metadata::{Package, PackageId};
use unsugar_compiler::Edition;

use crate::arguments::Targets;

pub struct Target {
    pub package: String,
    package_id: PackageId,
    pub kind: Kind,
    cargo: cargo_metadata::Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Lib,
    Bin,
    Example,
    Test,
    Bench,
}

impl Kind {
    /// Cargo's option for one target of the kind.
    pub fn word(self) -> &'static str {
        match self {
            Self::Lib => "lib",
            Self::Bin => "bin",
            Self::Example => "example",
            Self::Test => "test",
            Self::Bench => "bench",
        }
    }
}

impl Target {
    pub fn all_in(package: &Package) -> impl Iterator<Item = Self> {
        package.targets.iter().filter(|it| !it.is_custom_build()).map(|target| {
            let kind = match target {
                it if it.is_bin() => Kind::Bin,
                it if it.is_example() => Kind::Example,
                it if it.is_test() => Kind::Test,
                it if it.is_bench() => Kind::Bench,
                _ => Kind::Lib,
            };
            let (package, package_id) = (package.name.clone(), package.id.clone());
            Self { package, package_id, kind, cargo: target.clone() }
        })
    }

    pub fn name(&self) -> &str {
        &self.cargo.name
    }

    pub fn crate_name(&self) -> String {
        self.name().replace('-', "_")
    }

    pub fn root(&self) -> &Path {
        self.cargo.src_path.as_std_path()
    }

    pub fn edition(&self) -> Edition {
        if self.cargo.edition.as_str() < "2024" { Edition::Before2024 } else { Edition::Since2024 }
    }

    pub fn is_source_of(&self, artifact: &cargo_metadata::Artifact) -> bool {
        let built = &artifact.target;
        artifact.package_id == self.package_id
            && (&built.name, &built.kind) == (&self.cargo.name, &self.cargo.kind)
    }

    fn is_named_in(&self, selection: &Targets) -> bool {
        selection.names().any(|(kind, name)| kind == self.kind && name == self.name())
    }

    pub fn is_selected(&self, selection: &Targets) -> bool {
        let is_default = *selection == Targets::default();
        let by_kind = match self.kind {
            Kind::Lib => is_default || selection.lib,
            Kind::Bin => is_default || selection.bins,
            Kind::Example => is_default || selection.examples,
            Kind::Test | Kind::Bench => false,
        };
        by_kind || self.is_named_in(selection) || selection.tests && self.cargo.test
    }

    /// The option that has Cargo check it.
    pub fn flag(&self, selection: &Targets) -> String {
        // Asked for by name, a target that lacks a required feature is an error. These skip it.
        let may_be_skipped =
            !self.cargo.required_features.is_empty() && !self.is_named_in(selection);
        match self.kind {
            _ if selection.tests && self.cargo.test => "--tests".into(),
            Kind::Lib => "--lib".into(),
            kind if may_be_skipped => format!("--{}s", kind.word()),
            kind => format!("--{}={}", kind.word(), self.name()),
        }
    }
}

impl Targets {
    /// The targets that are asked for by name.
    pub fn names(&self) -> impl Iterator<Item = (Kind, &String)> {
        let kinds = [Kind::Bin, Kind::Example, Kind::Test, Kind::Bench];
        let lists = kinds.into_iter().zip([&self.bin, &self.example, &self.test, &self.bench]);
        lists.flat_map(|(kind, names)| names.iter().map(move |name| (kind, name)))
    }
}
