//! One source file, and how to compile it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::{Diagnostic, library, marks};

/// The `.rs` files in a directory of this package. There must be some.
pub fn rust_files(directory: &str) -> Vec<PathBuf> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join(directory);
    let entries = fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|it| it.extension() == Some("rs".as_ref())).collect();
    assert!(!files.is_empty(), "no Rust files in {}", directory.display());
    files.sort();
    files
}

/// A crate of one file that depends on `unsugar`. By default it is a library of edition 2024.
pub struct Program {
    name: String,
    source: String,
    compiler: String,
    edition: &'static str,
    crate_type: &'static str,
    arguments: Vec<String>,
    scratch: TempDir,
}

impl Program {
    /// `name` becomes the crate's.
    pub fn new(name: &str, source: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            source: source.into(),
            compiler: env::var("RUSTC").unwrap_or_else(|_| "rustc".to_owned()),
            edition: "2024",
            crate_type: "rlib",
            arguments: library::ARGUMENTS.clone(),
            scratch: TempDir::new().unwrap(),
        }
    }

    /// `path` is absolute, or relative to this package.
    pub fn read(path: impl AsRef<Path>) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        Self::new(path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(&path).unwrap())
    }

    /// Replaces the source with what `edit` makes of it.
    pub fn edited(self, edit: impl FnOnce(&str) -> String) -> Self {
        Self { source: edit(&self.source), ..self }
    }

    /// Compiles in another edition.
    pub fn edition(self, edition: &'static str) -> Self {
        Self { edition, ..self }
    }

    /// Compiles as another type of crate.
    pub fn crate_type(self, crate_type: &'static str) -> Self {
        Self { crate_type, ..self }
    }

    /// Compiles with clippy in place of rustc.
    pub fn with_clippy(self) -> Self {
        Self { compiler: "clippy-driver".to_owned(), ..self }
    }

    /// Passes one more argument to the compiler.
    pub fn argument(mut self, argument: impl Into<String>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Depends on `other` in place of `unsugar`. That must be compiled first.
    pub fn depending_only_on(mut self, other: &Self) -> Self {
        self.arguments.retain(|argument| !argument.starts_with("--extern"));
        self.depending_on(other)
    }

    /// Depends on `other` too. That must be compiled first.
    pub fn depending_on(self, other: &Self) -> Self {
        self.argument(format!("--extern={}={}", other.name, other.output().display()))
    }

    /// The file that compiling makes. It lasts as long as `self`.
    pub fn output(&self) -> PathBuf {
        let extension = match self.crate_type {
            "proc-macro" => env::consts::DLL_EXTENSION,
            other => other,
        };
        self.scratch.path().join(format!("lib{}.{extension}", self.name))
    }

    /// Compiles all the way, since some of our errors come only when code is generated.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let file = self.scratch.path().join(format!("{}.rs", self.name));
        fs::write(&file, &self.source).unwrap();
        let output = Command::new(&self.compiler)
            .args(["--error-format=json", "--edition", self.edition])
            .args(["--crate-type", self.crate_type])
            .args(&self.arguments)
            .args([&file, Path::new("-o"), &self.output()])
            .output()
            .unwrap_or_else(|error| panic!("cannot run {}: {error}", self.compiler));

        let (said, file) = (String::from_utf8_lossy(&output.stderr), file.to_str().unwrap());
        assert!(matches!(output.status.code(), Some(0 | 1)), "{} crashed: {said}", self.compiler);
        said.lines().filter_map(|line| Diagnostic::parse(line, file)).collect()
    }

    /// Panics unless the diagnostics are exactly the marked ones. With no marks, the program must
    /// compile without a warning.
    #[track_caller]
    pub fn check(&self) {
        let (missing, others) = self.unmatched();
        let report = missing + &others;
        assert!(report.is_empty(), "{} in {}:\n{report}", self.name, self.edition);
    }

    /// Panics unless the program compiles as [`check`](Self::check) demands, and exits with success.
    /// Gives what it printed.
    #[track_caller]
    pub fn run(self) -> String {
        let program = self.crate_type("bin");
        program.check();
        let output = Command::new(program.output()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8_lossy(&output.stdout);
        printed.replace(program.scratch.path().to_str().unwrap(), "")
    }

    /// Panics unless each mark has its diagnostic. There may be others.
    #[track_caller]
    pub fn check_among_others(&self) {
        let (missing, others) = self.unmatched();
        assert!(missing.is_empty(), "{} in {}:\n{missing}{others}", self.name, self.edition);
    }

    /// Describes the marks with no diagnostic, and the diagnostics with no mark.
    fn unmatched(&self) -> (String, String) {
        let mut diagnostics = self.diagnostics();
        let missing = marks::take_marked(&self.source, &mut diagnostics);
        (missing, diagnostics.iter().flat_map(|it| ["UNEXPECTED ", &it.rendered]).collect())
    }
}
