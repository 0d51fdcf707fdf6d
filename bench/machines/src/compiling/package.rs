//! A scratch Cargo package whose builds are timed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::tool;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

/// A path in the directory that holds all scratch packages, which `cargo clean` removes.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(HERE).join("target/compile-time").join(name)
}

/// The part of a manifest that depends on this checkout's macro.
pub fn macro_dependency() -> String {
    format!("\n[dependencies.unsugar]\npath = {:?}\n", format!("{HERE}/../../macro"))
}

pub struct Package {
    directory: PathBuf,
}

impl Package {
    /// Writes a package with an empty library, or renews it. `rest` ends its manifest.
    pub fn create(name: &str, rest: &str) -> Result<Self> {
        let directory = scratch(name);
        fs::create_dir_all(directory.join("src"))?;
        let head = format!("[package]\nname = {name:?}\nedition = \"2024\"\n\n[workspace]\n");
        fs::write(directory.join("Cargo.toml"), head + rest)?;
        let package = Self { directory };
        fs::write(package.library(), "")?;
        Ok(package)
    }

    pub fn library(&self) -> PathBuf {
        self.directory.join("src/lib.rs")
    }

    /// Cargo in its default `dev` profile, so the macro itself runs unoptimised, as it does for
    /// users. Incremental compilation is off, or a repeated build would do no work.
    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).current_dir(&self.directory);
        cargo.env("CARGO_TARGET_DIR", scratch("target")).env("CARGO_INCREMENTAL", "0");
        cargo
    }

    /// The seconds of CPU time that Cargo and its children take after `source` has changed.
    pub fn time(&self, arguments: &[&str], source: &Path) -> Result<f64> {
        File::open(source)?.set_modified(SystemTime::now())?;
        let before = time_in_children()?;
        tool::run(&mut self.cargo(arguments))?;
        Ok((time_in_children()? - before).as_secs_f64())
    }
}

fn time_in_children() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Duration::from_micros(microseconds.try_into()?))
}
