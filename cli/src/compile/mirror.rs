//! A copy of the file system, made of links, in which a few files can be replaced.
//!
//! Every relative path means in it what it does outside, as `#[path]` and `include_str!` need.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Mirror {
    root: PathBuf,
}

impl Mirror {
    /// `directories` become real ones. They must include every ancestor of a replaced file.
    pub fn new(
        root: PathBuf,
        directories: &BTreeSet<PathBuf>,
        replaced: &BTreeMap<&Path, String>,
    ) -> io::Result<Self> {
        let mirror = Self { root };
        for directory in directories {
            fs::create_dir_all(mirror.path(directory))?;
            // One may pass through a directory that one may not list.
            for entry in fs::read_dir(directory).into_iter().flatten() {
                let path = entry?.path();
                if let Some(text) = replaced.get(&*path) {
                    fs::write(mirror.path(&path), text)?;
                } else if !directories.contains(&path) {
                    symlink(&path, mirror.path(&path))?;
                }
            }
        }
        Ok(mirror)
    }

    pub fn path(&self, real: &Path) -> PathBuf {
        self.root.join(real.strip_prefix("/").unwrap_or(real))
    }
}
