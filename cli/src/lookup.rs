//! Gets from the names on the command line to machines.
//!
//! The source is scanned twice: before the build, to learn which targets are worth building, and
//! after it, when it is known what `#[cfg]` leaves of them.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, anyhow, bail, ensure};
use unsugar_compiler::outline::Outline;

use crate::compile::{Invocation, Prober, Project, Target};
use crate::machine::Machine;
use crate::source::{Cfg, Files, Function, Scan, scan};
use crate::terminal;

/// A longer list of candidates is cut off.
const MAX_CANDIDATES: usize = 20;

pub enum Wanted<'a> {
    /// One function for each name.
    Named(&'a [String]),
    Annotated,
    Every,
}

impl Wanted<'_> {
    pub fn all(unannotated: bool) -> Self {
        if unannotated { Self::Every } else { Self::Annotated }
    }

    fn includes(&self, function: &Function) -> bool {
        match self {
            Self::Named(names) => names.iter().any(|name| function.answers_to(name)),
            Self::Annotated => function.item.is_annotated(),
            Self::Every => true,
        }
    }

    fn names(&self) -> &[String] {
        if let Self::Named(names) = self { names } else { &[] }
    }

    pub fn none_found(&self) -> &'static str {
        match self {
            Self::Annotated => "no function has #[unsugar]; `--unannotated` shows the others",
            Self::Named(_) | Self::Every => "there is no async function to show",
        }
    }

    /// A function that was asked for must be shown. Among many, one that cannot be is left out.
    fn accept<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.names().is_empty() => {
                terminal::warn(&error.to_string());
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

/// A target that Cargo has checked, and the wanted functions in it.
struct Checked {
    target: Rc<Target>,
    invocation: Invocation,
    cfg: Cfg,
    directories: BTreeSet<PathBuf>,
    functions: Vec<Function>,
}

struct Search<'a> {
    project: &'a Project,
    wanted: &'a Wanted<'a>,
    files: Files,
    /// The wanted functions, under any configuration.
    candidates: Vec<Function>,
}

impl<'a> Search<'a> {
    fn new(project: &'a Project, wanted: &'a Wanted<'a>) -> Result<Self> {
        let mut files = Files::new(project.root());
        let scans = project.targets.iter().map(|target| scan(target, &Cfg::Unknown, &mut files));
        let mut candidates: Vec<_> = scans.flat_map(|scan| scan.functions).collect();
        if let Some(name) =
            wanted.names().iter().find(|name| !candidates.iter().any(|it| it.answers_to(name)))
        {
            ensure!(!files.any_skipped(), "`{name}` is in none of the files that could be parsed");
            bail!(unknown(name, &candidates));
        }
        candidates.retain(|function| wanted.includes(function));
        Ok(Self { project, wanted, files, candidates })
    }

    fn check(mut self) -> Result<Vec<Checked>> {
        let mut targets: Vec<_> = self.candidates.iter().map(|it| it.target.clone()).collect();
        targets.dedup_by(|a, b| Rc::ptr_eq(a, b));
        let (mut checked, mut seen) = (Vec::new(), HashSet::new());
        for (target, invocation) in self.project.check(targets)? {
            let cfg = invocation.cfg(target.root())?;
            let Scan { mut functions, directories } = scan(&target, &cfg, &mut self.files);
            // Several targets may share a file.
            let place =
                |it: &Function| (it.file.path.clone(), it.item.syntax().sig.ident.span().start());
            functions.retain(|it| self.wanted.includes(it) && seen.insert(place(it)));
            checked.push(Checked { target, invocation, cfg, directories, functions });
        }

        let mut chosen = HashSet::new();
        for name in self.wanted.names() {
            let all = checked.iter().flat_map(|it| &it.functions);
            chosen.insert(self.the_one(name, all.filter(|it| it.answers_to(name)).collect())?);
        }
        for target in &mut checked {
            target
                .functions
                .retain(|it| chosen.is_empty() || chosen.contains(&(it.path(), it.location())));
        }
        checked.retain(|it| !it.functions.is_empty());
        Ok(checked)
    }

    /// Gives its path and its location.
    fn the_one(&self, name: &str, matches: Vec<&Function>) -> Result<(String, String)> {
        let exact: Vec<_> = matches.iter().copied().filter(|it| it.location() == name).collect();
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

fn unknown(name: &str, all: &[Function]) -> String {
    if all.is_empty() {
        return format!(
            "no async function is named `{name}`; the selected targets have none at all"
        );
    }
    let wanted = name.rsplit("::").next().unwrap_or(name);
    let likeness =
        |it: &Function| strsim::jaro_winkler(wanted, &it.item.syntax().sig.ident.to_string());
    let mut all: Vec<_> = all.iter().collect();
    all.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    format!(
        "no async function is named `{name}`; there are, the most similar first:{}",
        list(all.into_iter())
    )
}

fn list<'a>(functions: impl Iterator<Item = &'a Function>) -> String {
    let mut rows: Vec<_> =
        functions.map(|it| vec![String::new(), it.path(), it.location()]).collect();
    let more = rows.len().saturating_sub(MAX_CANDIDATES);
    rows.truncate(MAX_CANDIDATES);
    let more = if more > 0 { format!("  and {more} more") } else { String::new() };
    format!("\n{}{more}", crate::view::table(&rows, &[])).trim_end().to_owned()
}

fn outline_of(
    function: &Function,
    holds: &mut dyn FnMut(proc_macro2::TokenStream) -> bool,
) -> Result<Outline> {
    function.item.outline(function.target.edition(), holds).map_err(|error| {
        anyhow!("cannot show `{}`: {}", function.path(), function.file.located(&error))
    })
}

/// Builds nothing, unless `#[cfg]` has a say in which function is meant or in what it does.
pub fn outline(project: &Project, name: &str) -> Result<Outline> {
    let names = [name.to_owned()];
    let wanted = Wanted::Named(&names);
    let search = Search::new(project, &wanted)?;
    if let [only] = &search.candidates[..] {
        let mut has_cfg = false;
        let outline = outline_of(only, &mut |_| std::mem::replace(&mut has_cfg, true));
        if !has_cfg {
            return outline;
        }
    }
    let Checked { cfg, functions, .. } = search.check()?.remove(0);
    outline_of(&functions[0], &mut |condition| cfg.holds(condition))
}

pub fn machine(project: &Project, name: &str) -> Result<Machine> {
    Ok(machines(project, &Wanted::Named(&[name.to_owned()]))?.remove(0))
}

/// The largest first, and then those whose size depends on a type parameter.
pub fn machines(project: &Project, wanted: &Wanted<'_>) -> Result<Vec<Machine>> {
    let checked = Search::new(project, wanted)?.check()?;
    let Some(first) = checked.first() else { return Ok(Vec::new()) };
    let (prober, mut machines) = (Prober::new(&first.invocation)?, Vec::new());
    for Checked { target, invocation, cfg, directories, functions } in checked {
        if !project.is_quiet() {
            let what = format!("{} ({} {})", target.package, target.kind.word(), target.name());
            terminal::status("Measuring", &what);
        }
        let mut outlined = Vec::new();
        for function in functions {
            let outline = wanted.accept(outline_of(&function, &mut |it| cfg.holds(it)))?;
            outlined.extend(outline.map(|outline| (function, outline)));
        }
        let answers = prober.measure((&target, &invocation), &directories, &outlined)?;
        for ((function, outline), answer) in outlined.into_iter().zip(answers) {
            let types = wanted.accept(answer.map_err(|errors| unmeasured(&function, &errors)))?;
            machines.extend(types.map(|types| Machine { function, outline, types }));
        }
    }
    ensure!(!machines.is_empty(), "none of the functions can be shown");
    machines.sort_by_cached_key(|it| std::cmp::Reverse((it.size().exact(), it.size().at_least())));
    Ok(machines)
}

fn unmeasured(function: &Function, errors: &[String]) -> anyhow::Error {
    let (path, location) = (function.path(), function.location());
    let reason = match errors {
        [] => {
            "rustc gave no types for it; a macro may leave it out, or its file's path is absolute"
                .into()
        }
        _ => format!("its machine does not compile\n  {}", errors.join("\n  ")),
    };
    anyhow!("cannot show `{path}`: {location}: {reason}")
}
