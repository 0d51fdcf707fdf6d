//! Finds the wanted functions in what Cargo compiles.
//!
//! The source is scanned twice: before the build, to learn which targets are worth building, and
//! after it, when it is known what `#[cfg]` leaves of them.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::Wanted;
use super::candidates::{list, unknown};
use crate::compile::{Checker, Errors, Project, Scratch, Target, Unit};
use crate::source::{Cfg, Files, Function, Paths, Scan, scan};
use crate::terminal;

/// A unit that Cargo has checked, and the wanted functions in it.
pub struct Checked {
    pub unit: Rc<Unit>,
    pub paths: Paths,
    pub functions: Vec<Function>,
}

pub struct Search<'a> {
    project: &'a Project,
    wanted: &'a Wanted<'a>,
    files: Files,
    /// The wanted functions, under any configuration.
    candidates: Vec<Function>,
    /// Those that have a candidate, or may have one in a file that cannot be read.
    targets: Vec<Rc<Target>>,
    faults: BTreeSet<String>,
}

impl<'a> Search<'a> {
    pub fn new(project: &'a Project, wanted: &'a Wanted<'a>) -> Result<Self> {
        let mut files = Files::new(project.root());
        let (mut candidates, mut targets, mut faults) = (Vec::new(), Vec::new(), BTreeSet::new());
        for target in &project.targets {
            let scan = scan(target, &Cfg::Unknown, &mut files);
            let may_hide_one = wanted.names().is_empty() && !scan.faults.is_empty();
            if may_hide_one || scan.functions.iter().any(|it| wanted.includes(it)) {
                targets.push(target.clone());
            }
            candidates.extend(scan.functions);
            faults.extend(scan.faults);
        }
        let is_missing = |name: &&String| !candidates.iter().any(|it| it.answers_to(name));
        if let Some(name) = wanted.names().iter().find(is_missing) {
            warn_of(&faults);
            ensure!(faults.is_empty(), "`{name}` is in none of the files that could be parsed");
            bail!(unknown(name, &candidates));
        }
        candidates.retain(|function| wanted.includes(function));
        Ok(Self { project, wanted, files, candidates, targets, faults })
    }

    /// The function that is meant under any configuration. Several targets may share it.
    pub fn only_candidate(&self) -> Option<&Function> {
        let (first, others) = self.candidates.split_first()?;
        let is_same = |it: &Function| {
            (it.path(), it.place()) == (first.path(), first.place())
                && it.target.edition() == first.target.edition()
        };
        others.iter().all(is_same).then_some(first)
    }

    /// With no build, nothing tells whether those files are in use.
    pub fn warn_of_unread_files(&self) {
        warn_of(&self.faults);
    }

    pub fn check(mut self, scratch: &Scratch, errors: Errors) -> Result<Vec<Checked>> {
        let mut checked = Vec::new();
        for unit in Checker::new(self.project, scratch, errors)?.check(&self.targets)? {
            let Scan { mut functions, paths, faults } =
                scan(&unit.target, &unit.cfg, &mut self.files);
            if let Some(fault) = faults.first().filter(|_| self.wanted.names().is_empty()) {
                bail!("cannot look for functions in {fault}");
            }
            warn_of(&faults);
            functions.retain(|it| self.wanted.includes(it));
            checked.push(Checked { unit: Rc::new(unit), paths, functions });
        }

        let mut chosen = HashSet::new();
        for name in self.wanted.names() {
            // Several units may have the same function.
            let mut seen = HashSet::new();
            let all = checked.iter().flat_map(|it| &it.functions);
            let matches =
                all.filter(|it| it.answers_to(name) && seen.insert((it.path(), it.place())));
            chosen.insert(self.the_one(name, matches.collect())?);
        }
        for unit in &mut checked {
            unit.functions
                .retain(|it| chosen.is_empty() || chosen.contains(&(it.path(), it.location())));
        }
        checked.retain(|it| !it.functions.is_empty());
        Ok(checked)
    }

    /// Gives its path and its location.
    fn the_one(&self, name: &str, matches: Vec<&Function>) -> Result<(String, String)> {
        let exact: Vec<_> = matches.iter().copied().filter(|it| it.location() == name).collect();
        // A line of a block is also a line of the function around it.
        let innermost = matches.iter().filter(|it| it.item.is_block());
        let innermost = innermost.filter(|it| matches.iter().all(|outer| outer.encloses(it)));
        let exact = if exact.is_empty() { innermost.copied().collect() } else { exact };
        match (&matches[..], &exact[..]) {
            ([only], _) | (_, [only]) => Ok((only.path(), only.location())),
            ([], _) => bail!(
                "`{name}` is not compiled in this configuration; it may need `--features` or `--tests`:{}",
                list(self.candidates.iter().filter(|it| it.answers_to(name)))
            ),
            _ => bail!(
                "`{name}` is ambiguous; give more of the path, or the file and line:{}",
                list(matches.into_iter())
            ),
        }
    }
}

fn warn_of(faults: &BTreeSet<String>) {
    faults.iter().for_each(|fault| terminal::warn(&format!("skipping {fault}")));
}
