//! The `unsugar` crate, compiled for the probes' use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use unsugar_compiler::outline::Probe;

use super::Unit;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// A probe uses no attribute of ours, so `unsugar` can re-export anything by these names.
const ATTRIBUTES: &str =
    "#![no_std] pub fn unsugar() {} pub fn __compile() {} pub fn __return_to_impl() {}";

pub struct Support {
    directory: PathBuf,
}

impl Support {
    /// For the same compiler and platform as `like`.
    pub fn compile(like: &Unit, directory: PathBuf) -> Result<Self> {
        let source = directory.join("source");
        for (name, contents) in FILES {
            let path = source.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&source))?;
            fs::write(path, contents)?;
        }
        let attributes = directory.join("attributes.rs");
        fs::write(&attributes, ATTRIBUTES)?;

        let this = Self { directory };
        let library = |name: &str, root: &Path| {
            let mut rustc = like.invocation.compiler();
            rustc.args(["--edition=2024", "--crate-type=lib", "--crate-name", name]).arg(root);
            rustc.args(like.platform().iter().flat_map(|target| ["--target", target]));
            this.check_only(&mut rustc, &this.directory);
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

    /// Has `rustc` check a crate that has probes.
    pub fn offer(&self, rustc: &mut Command, output: &Path) {
        self.check_only(rustc.arg(self.dependency(Probe::SUPPORT_CRATE)), output);
    }

    fn check_only(&self, rustc: &mut Command, output: &Path) {
        rustc.args(["--emit=metadata", "--cap-lints=allow", "--out-dir"]).arg(output);
        rustc.arg(format!("-Ldependency={}", self.directory.display()));
    }

    fn dependency(&self, name: &str) -> String {
        format!("--extern={name}={}/lib{name}.rmeta", self.directory.display())
    }
}
