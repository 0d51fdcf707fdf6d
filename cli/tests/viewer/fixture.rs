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
        Self::copy_of("fixture")
    }

    pub fn copy_of(directory: &str) -> Self {
        let (this, original) = (Self::of(&[]), Path::new(PACKAGE).join("tests").join(directory));
        for (name, text) in files(&original, Path::new("")) {
            this.write(name, &text);
        }
        this
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        let this = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| this.write(name, text));
        this
    }

    /// One package, `solo`, with these files.
    pub fn package(files: &[(&str, &str)]) -> Self {
        let this = Self::of(files);
        this.write("Cargo.toml", &manifest("solo", ""));
        this
    }

    /// Puts the path of this checkout's `unsugar` for `"UNSUGAR"` in the manifest.
    pub fn with_unsugar(self) -> Self {
        let checkout = Path::new(PACKAGE).parent().unwrap();
        let unsugar = serde_json::to_string(&checkout.join("macro")).unwrap();
        self.write("Cargo.toml", &self.read("Cargo.toml").replace("\"UNSUGAR\"", &unsugar));
        self.write("Cargo.lock", &fs::read_to_string(checkout.join("Cargo.lock")).unwrap());
        self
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

    pub fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.root().join(name)).unwrap();
    }

    /// `text` is for `sh`.
    pub fn script(&self, name: &str, text: &str) -> PathBuf {
        let path = self.root().join(name);
        // Written by this process, it could be open in another test's child, and so refuse to run.
        let mut write = Command::new("sh");
        write.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""#]);
        Outcome::of(write.arg(&path).arg(text)).output();
        path
    }

    pub fn viewer(&self, arguments: &str) -> Command {
        let mut command = unsugar(&self.root(), arguments);
        command.env("CARGO_TARGET_DIR", self.root().join("target"));
        command
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split_whitespace()).current_dir(self.root());
        cargo.env("CARGO_TARGET_DIR", self.root().join("target"));
        cargo
    }

    pub fn run_in(&self, directory: &str, arguments: &str) -> Outcome {
        Outcome::of(self.viewer(arguments).current_dir(self.root().join(directory)))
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
        json(&mut self.viewer(&format!("sizes --json --unannotated {arguments}")))
    }
}

pub fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}")
}

#[track_caller]
pub fn json(command: &mut Command) -> Vec<Value> {
    serde_json::from_str(&Outcome::of(command).output()).unwrap()
}

#[track_caller]
pub fn named<'a>(all: &'a [Value], name: &str) -> &'a Value {
    all.iter().find(|it| it["function"] == name).unwrap_or_else(|| panic!("no `{name}`"))
}

/// Runs a program that prints a function's name and the `size_of_val` of its future on each line.
#[track_caller]
pub fn assert_native_sizes(all: &[Value], program: &mut Command) {
    let printed = Outcome::of(program).output();
    let mut real: Vec<_> = printed.lines().collect();
    let line = |it: &Value| format!("{} {}", it["function"].as_str().unwrap(), it["native_size"]);
    let mut shown: Vec<_> = all.iter().map(line).collect();
    real.sort_unstable();
    shown.sort_unstable();
    assert!(!real.is_empty());
    assert_eq!(shown, real);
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
