//! Compiles and runs many functions at once. One that fails does not take the others with it.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::lints::Linter;
use crate::source::{self, Crate};
use crate::{Edition, Function, Profile, Toolchain, view};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same,
    /// The traces differ, or the warnings.
    Different(String),
    /// The process died or hung.
    Crashed(String),
    /// It compiles natively, but not with the attribute.
    Refused(String),
    /// It does not compile natively, which is the generator's fault.
    Invalid(String),
    /// The program that is made of a view cannot judge it.
    Undecided(String),
}

/// Functions whose native copies have been compiled.
pub struct Batch<'a> {
    toolchain: &'a Toolchain,
    edition: Edition,
    directory: TempDir,
    natives: Vec<Function>,
    invalid: Errors,
}

/// The first error of each function that has one, by its position.
type Errors = BTreeMap<usize, String>;

impl<'a> Batch<'a> {
    pub fn new(toolchain: &'a Toolchain, edition: Edition, natives: &[Function]) -> Result<Self> {
        let directory = TempDir::with_prefix("unsugar-fuzz-batch-")?;
        let invalid = Errors::new();
        let mut batch = Self { toolchain, edition, directory, natives: natives.to_vec(), invalid };
        batch.invalid = batch.compile_accepted(Crate::Natives, natives, Errors::new())?;
        Ok(batch)
    }

    /// Compares each native copy with the machine of the function at the same position.
    pub fn compare(&self, profile: Profile, functions: &[Function]) -> Result<Vec<Verdict>> {
        assert_eq!(functions.len(), self.natives.len(), "each native copy needs a counterpart");
        match profile {
            Profile::View => self.compare_views(functions),
            Profile::Lints | Profile::Clippy => self.compare_lints(profile, functions),
            Profile::Debug | Profile::Release => self.verdicts(profile, functions, Errors::new()),
        }
    }

    fn compare_lints(&self, profile: Profile, functions: &[Function]) -> Result<Vec<Verdict>> {
        let valid = (0..functions.len()).filter(|at| !self.invalid.contains_key(at));
        let linter = Linter::new(self.toolchain, self.edition, profile)?;
        let mut verdicts = linter.compare((&self.natives, functions), valid.collect())?;
        verdicts.extend(self.invalid.iter().map(|(&at, it)| (at, Verdict::Invalid(it.clone()))));
        Ok(verdicts.into_values().collect())
    }

    fn compare_views(&self, functions: &[Function]) -> Result<Vec<Verdict>> {
        let natives: Vec<_> = self.natives.iter().map(view::unlocated).collect();
        let batch = Self::new(self.toolchain, self.edition, &natives)?;
        let (mut programs, mut unshown) = (functions.to_vec(), Errors::new());
        for (at, program) in programs.iter_mut().enumerate() {
            match view::program(&view::unlocated(program), self.edition) {
                Ok(shown) => *program = shown,
                Err(error) => drop(unshown.insert(at, error)),
            }
        }
        let mut verdicts = batch.verdicts(Profile::View, &programs, unshown)?;

        // Only rustc finds some refusals, and a function that has no machine has no true view.
        let agreed = (0..verdicts.len()).filter(|&at| verdicts[at] == Verdict::Same);
        let agreed: Errors = agreed.map(|at| (at, String::new())).collect();
        let machines = Crate::Machines(Profile::Debug);
        let refused = self.compile_accepted(machines, functions, agreed)?;
        for (at, verdict) in verdicts.iter_mut().enumerate() {
            let shown = format!("\n{}", view::listing(&functions[at], self.edition));
            *verdict = match (verdict.clone(), refused.get(&at)) {
                (it @ (Verdict::Same | Verdict::Invalid(_)), _) => it,
                (_, Some(error)) => Verdict::Refused(error.clone()),
                // In an `impl`, such a block stays native.
                (Verdict::Refused(it), _) if it.starts_with("#[unsugar]") => Verdict::Refused(it),
                (Verdict::Refused(it) | Verdict::Undecided(it), _) => {
                    Verdict::Undecided(it + &shown)
                }
                (Verdict::Different(it), _) if view::is_beyond_the_program(&it, &shown) => {
                    Verdict::Undecided(it + &shown)
                }
                (Verdict::Different(it), _) => Verdict::Different(it + &shown),
                (Verdict::Crashed(it), _) => Verdict::Crashed(it + &shown),
            };
        }
        Ok(verdicts)
    }

    /// `refused` are left out from the start.
    fn verdicts(
        &self,
        profile: Profile,
        functions: &[Function],
        refused: Errors,
    ) -> Result<Vec<Verdict>> {
        let mut refused = self.compile_accepted(Crate::Machines(profile), functions, refused)?;
        refused.retain(|at, _| !self.invalid.contains_key(at));
        let mut ran = self.run(functions.len() - self.invalid.len() - refused.len())?.into_iter();
        let verdict = |at| match (self.invalid.get(&at), refused.get(&at)) {
            (Some(error), _) => Verdict::Invalid(error.clone()),
            // The validator has found a fault, or the macro has another.
            (_, Some(error)) if error.contains("attribute panicked") => {
                Verdict::Crashed(error.clone())
            }
            (_, Some(error)) => Verdict::Refused(error.clone()),
            _ => match ran.next().expect("each compiled function has run") {
                Verdict::Different(text) => {
                    Verdict::Different(with_excerpts(&text, &functions[at]))
                }
                verdict => verdict,
            },
        };
        Ok((0..functions.len()).map(verdict).collect())
    }

    /// Drops the functions that have errors until the rest compile.
    fn compile_accepted(
        &self,
        which: Crate,
        functions: &[Function],
        mut errors: Errors,
    ) -> Result<Errors> {
        loop {
            let is_kept = |at: &usize| !self.invalid.contains_key(at) && !errors.contains_key(at);
            let kept: Vec<_> = (0..functions.len()).filter(is_kept).collect();
            let Some(report) = self.compile(which, functions, &kept)? else { return Ok(errors) };
            errors.extend(self.blame(which, functions, &kept, &report)?);
        }
    }

    /// Finds at least one function that is at fault for a failed compilation.
    fn blame(
        &self,
        which: Crate,
        functions: &[Function],
        kept: &[usize],
        report: &str,
    ) -> Result<Errors> {
        let located = report.lines().rev().filter_map(|line| {
            let (number, rest) = line.strip_prefix("batch.rs:")?.split_once(':')?;
            let at = source::position(number.parse().ok()?);
            kept.contains(&at).then_some((at, rest.split_once(' ')?.1.to_owned()))
        });
        let errors: Errors = located.collect();
        if !errors.is_empty() {
            return Ok(errors);
        }
        // A failed constant or a crash of the compiler names no line of ours.
        if let [only] = kept {
            return Ok(Errors::from([(*only, report.lines().take(3).collect())]));
        }
        let (left, right) = kept.split_at(kept.len() / 2);
        for half in [left, right].into_iter().filter(|half| !half.is_empty()) {
            if let Some(report) = self.compile(which, functions, half)? {
                return self.blame(which, functions, half, &report);
            }
        }
        bail!("a batch does not compile, and none of its functions is at fault:\n{report}")
    }

    /// Gives rustc's report if it fails.
    fn compile(&self, which: Crate, all: &[Function], kept: &[usize]) -> Result<Option<String>> {
        let mut source = source::modules(which, all, kept, |_| String::new());
        if let Crate::Machines(profile) = which {
            source += &source::main(profile, kept);
        }
        fs::write(self.directory.path().join(source::FILE), source)?;
        let (profile, arguments) = match which {
            Crate::Natives => (Profile::Debug, ["--crate-type=rlib", "--crate-name=natives"]),
            Crate::Machines(profile) => (profile, ["--extern=unsugar", "--extern=natives"]),
        };
        let mut rustc = self.toolchain.rustc(self.edition, profile);
        rustc.args(arguments).args(["--extern=support", "-L.", source::FILE]);
        let output = rustc.current_dir(&self.directory).output()?;
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into()))
    }

    fn run(&self, count: usize) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        while verdicts.len() < count {
            let mut batch = self.toolchain.program(&self.directory.path().join("batch"));
            let output = batch.arg(verdicts.len().to_string()).output()?;
            verdicts.extend(String::from_utf8_lossy(&output.stdout).lines().map(
                |line| match line {
                    "same" => Verdict::Same,
                    difference => Verdict::Different(difference.replace('\t', "\n")),
                },
            ));
            if verdicts.len() < count {
                let last_words = String::from_utf8_lossy(&output.stderr);
                let last_words: String = last_words.split_inclusive('\n').take(12).collect();
                verdicts.push(Verdict::Crashed(format!("{}\n{last_words}", output.status)));
            }
        }
        Ok(verdicts)
    }
}

/// Says what stands at each location in a difference.
fn with_excerpts(difference: &str, function: &Function) -> String {
    let excerpt = |line: &str| {
        let (number, column) = line.rsplit_once(" at batch.rs:")?.1.split_once(':')?;
        let excerpt = source::excerpt(function, number.parse().ok()?, column.parse().ok()?);
        Some(format!(" ({excerpt})"))
    };
    let lines = difference.lines().map(|line| line.to_owned() + &excerpt(line).unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}
