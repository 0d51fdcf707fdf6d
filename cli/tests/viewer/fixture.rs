//! A private copy of `tests/fixture`, and the program to run in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

pub struct Fixture(TempDir);

pub struct Outcome {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn unsugar(directory: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-unsugar"));
    command.arg("unsugar").args(arguments.split_whitespace()).current_dir(directory);
    command.env_remove("CARGO_TERM_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { succeeded: output.status.success(), stdout, stderr }
    }

    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.succeeded, "{}", self.stderr);
        self.stdout
    }
}

impl Fixture {
    pub fn new() -> Self {
        let (this, original) =
            (Self(TempDir::new().unwrap()), Path::new(PACKAGE).join("tests/fixture"));
        for (name, text) in files(&original, Path::new("")) {
            this.write(name, &text);
        }
        this
    }

    /// The name has a space, as users' directories do.
    pub fn root(&self) -> PathBuf {
        self.0.path().join("my workspace")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root().join(name)).unwrap()
    }

    pub fn write(&self, name: impl AsRef<Path>, text: &str) {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn files(&self) -> Vec<(PathBuf, String)> {
        files(&self.root(), Path::new(""))
    }

    pub fn run_in(&self, directory: &str, arguments: &str) -> Outcome {
        let mut command = unsugar(&self.root().join(directory), arguments);
        Outcome::of(command.env("CARGO_TARGET_DIR", self.root().join("target")))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.run_in("", arguments)
    }

    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        self.run(arguments).output()
    }

    #[track_caller]
    pub fn error(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert!(!outcome.succeeded && outcome.stdout.is_empty(), "{}", outcome.stdout);
        outcome.stderr
    }

    #[track_caller]
    pub fn sizes(&self, arguments: &str) -> Vec<Value> {
        serde_json::from_str(&self.output(&format!("sizes --json --unannotated {arguments}")))
            .unwrap()
    }
}

/// All but what Cargo builds.
fn files(root: &Path, directory: &Path) -> Vec<(PathBuf, String)> {
    let mut all = Vec::new();
    for entry in fs::read_dir(root.join(directory)).unwrap().map(Result::unwrap) {
        let name = directory.join(entry.file_name());
        if entry.path().is_file() {
            all.push((name, fs::read_to_string(entry.path()).unwrap()));
        } else if entry.file_name() != "target" {
            all.extend(files(root, &name));
        }
    }
    all.sort();
    all
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// With `SNAPSHOTS=overwrite`, records the text instead.
#[track_caller]
pub fn assert_recorded(path: &Path, text: &str) {
    if std::env::var_os("SNAPSHOTS").is_some_and(|it| it == "overwrite") {
        fs::write(path, text).unwrap();
    }
    let recorded = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let pairs = recorded.lines().zip(text.lines());
    let difference = pairs.enumerate().find(|(_, (old, new))| old != new);
    assert!(
        recorded == text,
        "{} is out of date, first at {difference:?}; run the test with SNAPSHOTS=overwrite",
        path.display()
    );
}
