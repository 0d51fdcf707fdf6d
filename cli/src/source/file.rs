//! Source files, each read and parsed once.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use proc_macro2::LineColumn;

use crate::terminal;

pub struct SourceFile {
    pub path: PathBuf,
    /// The path from the workspace's root, as in Cargo's messages.
    pub name: String,
    /// As rustc sees it: with no byte-order mark, and with `\n` for `\r\n`.
    pub text: String,
    pub syntax: syn::File,
    line_starts: Vec<usize>,
}

impl SourceFile {
    fn read(path: &Path, name: String) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(|error| anyhow!("{name}: {error}"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let syntax = syn::parse_file(&text).map_err(|error| anyhow!(located(&name, &error)))?;
        let later_lines = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Ok(Self { path: path.to_owned(), name, text, syntax, line_starts })
    }

    /// The position in `text`.
    pub fn offset(&self, place: LineColumn) -> usize {
        let start = self.line_starts[place.line - 1];
        start + self.text[start..].chars().take(place.column).map(char::len_utf8).sum::<usize>()
    }

    /// The message, after its file, line and column.
    pub fn located(&self, error: &syn::Error) -> String {
        located(&self.name, error)
    }
}

fn located(file: &str, error: &syn::Error) -> String {
    let LineColumn { line, column } = error.span().start();
    format!("{file}:{line}:{}: {error}", column + 1)
}

pub struct Files {
    workspace_root: PathBuf,
    known: HashMap<PathBuf, Option<Rc<SourceFile>>>,
}

impl Files {
    pub fn new(workspace_root: &Path) -> Self {
        Self { workspace_root: workspace_root.to_owned(), known: HashMap::new() }
    }

    pub fn any_skipped(&self) -> bool {
        self.known.values().any(Option::is_none)
    }

    /// Warns of a file that cannot be parsed. It may be one that this build does not use.
    pub fn get(&mut self, path: &Path) -> Option<Rc<SourceFile>> {
        let path = normalized(path);
        let name = path.strip_prefix(&self.workspace_root).unwrap_or(&path).display().to_string();
        let read = |path: &PathBuf| {
            let file = SourceFile::read(path, name).map(Rc::new);
            file.inspect_err(|error| terminal::warn(&format!("skipping {error}"))).ok()
        };
        self.known.entry(path).or_insert_with_key(read).clone()
    }
}

/// The path without `..`.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
