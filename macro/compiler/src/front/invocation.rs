//! What rustc's command line says of the crate. It gives only hints, for another program may run the macro.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::forbidden::Forbidden;

pub struct Invocation {
    pub forbidden: Forbidden,
    dependencies: BTreeSet<String>,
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
        let flagged = Forbidden::of(values(arguments, "-F").chain(values(arguments, "--forbid")));
        let roots = arguments.iter().filter(|it| it.ends_with(".rs"));
        let sources = roots.filter_map(|it| std::fs::read_to_string(it).ok());
        let names = values(arguments, "--extern").filter_map(|it| it.split('=').next());
        Self {
            forbidden: sources.fold(flagged, |all, it| all.and_in(&it)),
            dependencies: names.filter_map(|it| it.rsplit(':').next()).map(String::from).collect(),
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
