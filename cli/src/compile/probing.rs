//! Compiles a target with a probe beside each function of interest, and reads rustc's answers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use tempfile::TempDir;
use unsugar_compiler::outline::{Measurements, Outline, Probe};

use super::mirror::Mirror;
use super::{Invocation, Target};
use crate::source::Function;

/// The files of the `unsugar` crate.
const SUPPORT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// A probe uses no attribute, so `unsugar` can re-export anything by these names.
const ATTRIBUTES: &str = "#![no_std] pub fn unsugar() {} pub fn __compile() {}";

/// Holds the compiled support library.
pub struct Prober {
    scratch: TempDir,
}

/// The measurements, or the errors that rustc gave instead.
pub type Answer = Result<Measurements, Vec<String>>;

impl Prober {
    /// Compiles the support library for the same compiler and platform as `like`.
    pub fn new(like: &Invocation) -> Result<Self> {
        let this = Self { scratch: TempDir::with_prefix("cargo-unsugar-")? };
        let source = this.scratch.path().join("support");
        for (name, contents) in SUPPORT {
            let path = source.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&source))?;
            fs::write(path, contents)?;
        }
        let attributes = this.scratch.path().join("attributes.rs");
        fs::write(&attributes, ATTRIBUTES)?;

        let library = |name: &str, root: &Path| {
            let mut rustc = like.rustc();
            rustc.args(["--edition=2024", "--crate-type=lib", "--crate-name", name]).arg(root);
            rustc.args(like.option("--target").iter().flat_map(|target| ["--target", target]));
            this.check_only(&mut rustc, this.scratch.path());
            rustc
        };
        let mut support = library(Probe::SUPPORT_CRATE, &source.join("lib.rs"));
        support.arg(this.dependency("unsugar_attribute"));
        for mut rustc in [library("unsugar_attribute", &attributes), support] {
            let output = rustc.output().context("cannot run rustc")?;
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.success(),
                "cannot compile unsugar, which needs Rust 1.85:\n{errors}"
            );
        }
        Ok(this)
    }

    fn check_only(&self, rustc: &mut Command, output: &Path) {
        rustc.args(["--emit=metadata", "--cap-lints=allow", "--out-dir"]).arg(output);
        rustc.arg(format!("-Ldependency={}", self.scratch.path().display()));
    }

    fn dependency(&self, name: &str) -> String {
        format!("--extern={name}={}/lib{name}.rmeta", self.scratch.path().display())
    }

    /// One answer for each of `functions`, which are all in `target`.
    pub fn measure(
        &self,
        (target, invocation): (&Target, &Invocation),
        directories: &BTreeSet<PathBuf>,
        functions: &[(Function, Outline)],
    ) -> Result<Vec<Answer>> {
        let scratch = TempDir::new_in(self.scratch.path())?;
        // Beside its function's file, the relative paths in a probe mean what they did there.
        let name = |position| {
            format!(
                "{}-{position}.rs",
                scratch.path().file_name().unwrap_or_default().to_string_lossy()
            )
        };
        let names: Vec<_> = (0..functions.len()).map(name).collect();
        let mirror = Mirror::new(
            scratch.path().join("mirror"),
            directories,
            &with_probes(functions, &names),
        )
        .context("cannot mirror the source")?;
        for (name, (function, outline)) in names.iter().zip(functions) {
            let path = mirror.path(&function.file.path.with_file_name(name));
            File::create_new(path)?.write_all(outline.probe.code().as_bytes())?;
        }

        let mut rustc = invocation.without_files(target.root());
        rustc.arg(mirror.path(target.root())).arg(self.dependency(Probe::SUPPORT_CRATE));
        self.check_only(&mut rustc, scratch.path());
        let output = rustc.arg("--error-format=json").output().context("cannot run rustc")?;

        let stderr = String::from_utf8_lossy(&output.stderr);
        let errors =
            stderr.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for error in errors.filter(|it| it.level == DiagnosticLevel::Error) {
            let file = error.spans.iter().find(|span| span.is_primary).map(outermost_file);
            by_file.entry(file).or_default().push(error);
        }
        let answer = |(name, (_, outline)): (&String, &(Function, Outline))| {
            let own = by_file.get(&Some(name.clone()));
            let notes = own
                .into_iter()
                .flatten()
                .filter(|it| is_answer(it))
                .map(|error| error.children.iter().map(|note| note.message.as_str()).collect());
            outline.probe.read(notes).ok_or_else(|| match own {
                Some(own) => complaints(own.iter()),
                None => complaints(by_file.values().flatten()),
            })
        };
        Ok(names.iter().zip(functions).map(answer).collect())
    }
}

/// The text of each source file, with its probes included. No line moves.
fn with_probes<'a>(
    functions: &'a [(Function, Outline)],
    probes: &[String],
) -> BTreeMap<&'a Path, String> {
    let mut insertions: Vec<_> = functions.iter().map(|it| &it.0).zip(probes).collect();
    insertions.sort_by_key(|(function, _)| std::cmp::Reverse(function.item_end));
    let mut texts = BTreeMap::new();
    for (Function { file, item_end, .. }, probe) in insertions {
        let text = texts.entry(&*file.path).or_insert_with(|| file.text.clone());
        text.insert_str(
            file.offset(*item_end),
            &format!(" const _: () = ::core::include!({probe:?}); "),
        );
    }
    texts
}

/// The name of the file that has the code, or the call of the macro that made it.
fn outermost_file(span: &DiagnosticSpan) -> String {
    match &span.expansion {
        Some(call) if !call.macro_decl_name.ends_with("include!") => outermost_file(&call.span),
        _ => span.file_name.rsplit('/').next().unwrap_or_default().into(),
    }
}

fn is_answer(error: &Diagnostic) -> bool {
    error.code.as_ref().is_some_and(|it| it.code == Probe::ERROR_CODE)
}

fn complaints<'a>(errors: impl Iterator<Item = &'a Diagnostic>) -> Vec<String> {
    let real = errors.filter(|it| !is_answer(it) && !it.message.starts_with("aborting due to"));
    real.map(|it| it.message.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}
