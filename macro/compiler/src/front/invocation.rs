//! What rustc's command line says of the crate. It gives only hints, for another program may run the macro.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proc_macro2::Span;

use super::crate_files::{CrateFiles, Surroundings};

pub struct Invocation {
    files: CrateFiles,
    dependencies: BTreeSet<String>,
}

/// The file and the line of a token.
#[rustversion::since(1.88)]
#[clippy::msrv = "1.88"]
fn position(span: Span) -> Option<(PathBuf, usize)> {
    Some((span.unwrap().local_file()?, span.unwrap().line()))
}

#[rustversion::before(1.88)]
fn position(_: Span) -> Option<(PathBuf, usize)> {
    None
}

/// The value of each use of a flag, be that `--flag value`, `--flag=value` or `-Fvalue`.
fn values<'a>(arguments: &'a [String], flag: &'a str) -> impl Iterator<Item = &'a str> {
    let apart = arguments.windows(2).filter(move |it| it[0] == flag).map(|it| &*it[1]);
    let joined = arguments.iter().filter_map(move |it| it.strip_prefix(flag));
    apart.chain(joined.map(|it| it.trim_start_matches('=')).filter(|it| !it.is_empty()))
}

impl Invocation {
    /// That of this process.
    pub fn current() -> &'static Self {
        static CURRENT: LazyLock<Invocation> = LazyLock::new(|| {
            let arguments = std::env::args_os().map(|it| it.to_string_lossy().into_owned());
            Invocation::of(&Vec::from_iter(arguments))
        });
        &CURRENT
    }

    fn of(arguments: &[String]) -> Self {
        let root = arguments.iter().find(|it| it.ends_with(".rs"));
        let mut files = root.map(|it| CrateFiles::of(Path::new(it))).unwrap_or_default();
        files
            .everywhere
            .forbidden
            .extend(values(arguments, "-F").chain(values(arguments, "--forbid")));
        let names = values(arguments, "--extern").filter_map(|it| it.split('=').next());
        let dependencies = names.filter_map(|it| it.rsplit(':').next()).map(String::from).collect();
        Self { files, dependencies }
    }

    /// Those of the item with this token, which must come from rustc.
    pub fn surroundings(&self, span: Span) -> Surroundings {
        match position(span) {
            Some((path, line)) => self.files.surroundings(&path, line),
            None => self.files.everywhere.clone(),
        }
    }

    /// Whether it lists the crate's dependencies, and this is none of them.
    pub fn lacks(&self, dependency: &str) -> bool {
        !self.dependencies.is_empty() && !self.dependencies.contains(dependency)
    }
}

#[cfg(test)]
mod tests {
    use super::{Invocation, values};

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn a_flag_is_read_in_each_spelling() {
        let arguments = words("-F a -Fb --forbid c --forbid=d -D e");
        assert_eq!(Vec::from_iter(values(&arguments, "-F")), ["a", "b"]);
        assert_eq!(Vec::from_iter(values(&arguments, "--forbid")), ["c", "d"]);
    }

    #[test]
    fn a_dependency_is_missing_only_from_a_list() {
        let invocation = Invocation::of(&words("rustc --extern a=liba.rlib --extern=priv:b"));
        assert_eq!(["a", "b", "c"].map(|it| invocation.lacks(it)), [false, false, true]);
        assert!(!Invocation::of(&words("rust-analyzer")).lacks("c"));
    }
}
