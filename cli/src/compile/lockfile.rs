//! Cargo writes a lockfile that is missing or out of date. Looking at a package must not.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};

use crate::terminal;

/// Puts the lockfile back as it was, when it is dropped.
pub struct KeptLockfile {
    path: PathBuf,
    contents: Option<Vec<u8>>,
}

impl KeptLockfile {
    pub fn new(path: PathBuf) -> Result<Self> {
        let contents = path.exists().then(|| fs::read(&path)).transpose();
        let contents = contents.with_context(|| format!("cannot read `{}`", path.display()))?;
        Ok(Self { path, contents })
    }

    fn restore(&self) -> io::Result<()> {
        match &self.contents {
            contents if *contents == fs::read(&self.path).ok() => Ok(()),
            Some(contents) => fs::write(&self.path, contents),
            None => fs::remove_file(&self.path),
        }
    }
}

impl Drop for KeptLockfile {
    fn drop(&mut self) {
        if let Err(error) = self.restore() {
            terminal::warn(&format!("Cargo has changed `{}`: {error}", self.path.display()));
        }
    }
}
