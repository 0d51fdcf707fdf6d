//! Gets from the names on the command line to machines.

mod candidates;
mod search;
mod wanted;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, anyhow, bail};
use unsugar_compiler::outline::Outline;

use crate::compile::{Errors, Prober, Project, Scratch, Unmeasured};
use crate::machine::{self, Machine};
use crate::source::Function;
use crate::terminal;
use search::{Checked, Search};
pub use wanted::Wanted;

/// Which machine of a function is looked for.
#[derive(Clone, Copy)]
enum Version {
    /// The one that the attribute makes of it.
    AsWritten,
    /// The one that it would have under `named`. Until its types are written, it does not compile.
    Named,
}

fn outline_of(
    function: &Function,
    version: Version,
    holds: &mut dyn FnMut(proc_macro2::TokenStream) -> bool,
) -> Result<Outline> {
    let outline = match version {
        Version::AsWritten => function.item.outline(function.target.edition(), holds),
        Version::Named => function.item.named_outline(function.target.edition(), holds),
    };
    outline.map_err(|error| {
        anyhow!("cannot show `{}`: {}", function.path(), function.file.located(&error))
    })
}

/// Builds nothing, unless `#[cfg]` has a say in which function is meant or in what it does.
pub fn outline(project: &Project, name: &str) -> Result<Outline> {
    let names = [name.to_owned()];
    let wanted = Wanted::Named(&names);
    let search = Search::new(project, &wanted)?;
    if let Some(only) = search.only_candidate() {
        let mut has_cfg = false;
        let outline =
            outline_of(only, Version::AsWritten, &mut |_| std::mem::replace(&mut has_cfg, true));
        if !has_cfg {
            search.warn_of_unread_files();
            return outline;
        }
    }
    let Checked { unit, functions, .. } =
        search.check(&Scratch::claim(project)?, Errors::Fatal)?.remove(0);
    outline_of(&functions[0], Version::AsWritten, &mut |condition| unit.cfg.holds(condition))
}

pub fn machine(project: &Project, name: &str) -> Result<Machine> {
    the_machine(project, name, Version::AsWritten)
}

/// Its outline has annotations.
pub fn named_machine(project: &Project, name: &str) -> Result<Machine> {
    the_machine(project, name, Version::Named)
}

fn the_machine(project: &Project, name: &str, version: Version) -> Result<Machine> {
    let mut machines = survey(project, &Wanted::Named(&[name.to_owned()]), version)?.complete()?;
    if machines.len() > 1 {
        let builds =
            machines.iter().map(|it| format!("\n  {}: {}", it.unit.describe(), it.summary()));
        bail!(
            "`{name}` differs between the selected targets; choose one, as with `--lib` or `--bin`:{}",
            builds.collect::<String>()
        );
    }
    Ok(machines.remove(0))
}

/// The machines that could be measured, and what became of the others.
#[derive(Default)]
pub struct Survey {
    /// The largest first, and then those whose size is not exact.
    pub machines: Vec<Machine>,
    failures: BTreeSet<String>,
    /// Functions that have no machine in the program, and could have none.
    omissions: BTreeSet<String>,
}

impl Survey {
    /// Fails if a function is missing that should be there.
    pub fn complete(self) -> Result<Vec<Machine>> {
        match self.failures.is_empty() {
            true => Ok(self.machines),
            false => Err(anyhow!(Vec::from_iter(self.failures).join("\n"))),
        }
    }

    fn measure(
        &mut self,
        prober: &mut Prober<'_>,
        checked: Checked,
        version: Version,
    ) -> Result<()> {
        let (Checked { unit, paths, functions }, mut outlined) = (checked, Vec::new());
        for function in functions {
            match outline_of(&function, version, &mut |it| unit.cfg.holds(it)) {
                Ok(outline) => outlined.push((function, outline)),
                // A block that cannot be a machine stays native, if the build has passed.
                Err(error) if function.item.is_annotated() && !function.item.is_block() => {
                    self.failures.insert(error.to_string());
                }
                Err(refusal) => {
                    self.omissions.insert(refusal.to_string());
                }
            }
        }
        let answers = prober.measure(&unit, &paths, &Vec::from_iter(&outlined))?;
        for ((function, outline), answer) in outlined.into_iter().zip(answers) {
            match answer {
                Ok(types) => {
                    self.machines.push(Machine::new(unit.clone(), function, outline, types))
                }
                Err(reason @ Unmeasured::NotCompiled) => {
                    self.omissions.insert(explain(&function, reason));
                }
                Err(reason) => {
                    self.failures.insert(explain(&function, reason));
                }
            }
        }
        Ok(())
    }
}

pub fn machines(project: &Project, wanted: &Wanted<'_>) -> Result<Survey> {
    survey(project, wanted, Version::AsWritten)
}

fn survey(project: &Project, wanted: &Wanted<'_>, version: Version) -> Result<Survey> {
    let errors = match version {
        Version::AsWritten => Errors::Fatal,
        Version::Named => Errors::Tolerated,
    };
    let (search, scratch) = (Search::new(project, wanted)?, Scratch::claim(project)?);
    let (mut prober, mut survey) = (Prober::new(&scratch), Survey::default());
    for checked in search.check(&scratch, errors)? {
        let unit = &checked.unit;
        project.status("Measuring", &format!("{} ({})", unit.target.package, unit.describe()));
        survey.measure(&mut prober, checked, version)?;
    }
    // A function that was asked for must be shown.
    let is_shown = |name: &String| survey.machines.iter().any(|it| it.function.answers_to(name));
    if !wanted.names().iter().all(is_shown) {
        survey.failures.append(&mut survey.omissions);
    }
    survey.omissions.iter().for_each(|it| terminal::warn(it));

    // Targets that share a function mostly agree on its sizes.
    let mut seen = HashSet::new();
    survey.machines.retain(|it| {
        let (file, start) = it.function.place();
        let platform = it.unit.platform().map(String::from);
        seen.insert((it.function.path(), file.to_owned(), start, platform, it.figures()))
    });
    machine::tell_builds_apart(&mut survey.machines);
    survey
        .machines
        .sort_by_cached_key(|it| Reverse(it.size().ok().map(|it| (it.exact(), it.at_least()))));
    Ok(survey)
}

fn explain(function: &Function, reason: Unmeasured) -> String {
    let lines =
        |errors: BTreeSet<String>| errors.iter().flat_map(|it| ["\n  ", it]).collect::<String>();
    let reason = match reason {
        Unmeasured::NotCompiled => {
            "rustc does not compile it; a macro or a #[cfg] leaves it out".into()
        }
        Unmeasured::Repeated => {
            "it is compiled more than once under this path, with different sizes".into()
        }
        Unmeasured::Rejected(errors) => format!("its machine does not compile{}", lines(errors)),
        Unmeasured::Obstructed(errors) => {
            format!("rustc stops before it gets to types{}", lines(errors))
        }
    };
    format!("cannot show `{}`: {}: {reason}", function.path(), function.location())
}
