//! Runs a range of seeds, batch by batch, and keeps count.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::Result;

use crate::{Batch, Edition, Function, Profile, Recipe, Toolchain, Verdict};

pub struct Campaign<'a> {
    toolchain: &'a Toolchain,
    profiles: &'a [Profile],
    /// The most bytes of source that a function's body may have.
    size: usize,
    tallies: Mutex<Tallies>,
}

pub type Tallies = BTreeMap<(Profile, Edition), Tally>;

#[derive(Clone, Default)]
pub struct Tally {
    pub same: usize,
    pub different: usize,
    pub crashed: usize,
    pub refused: usize,
    pub invalid: usize,
}

/// A function whose verdict is not [`Verdict::Same`].
pub struct Finding {
    pub recipe: Recipe,
    pub profile: Profile,
    pub verdict: Verdict,
}

impl<'a> Campaign<'a> {
    pub fn new(toolchain: &'a Toolchain, profiles: &'a [Profile], size: usize) -> Self {
        Self { toolchain, profiles, size, tallies: Mutex::default() }
    }

    /// The verdicts of the batches that have finished.
    pub fn tallies(&self) -> Tallies {
        self.tallies.lock().expect("counting does not panic").clone()
    }

    /// Runs one function for each seed, as one batch.
    pub fn run(&self, edition: Edition, seeds: &[u64]) -> Result<Vec<Finding>> {
        let recipe = |&seed| Recipe { seed, edition, size: self.size, pruned: BTreeSet::new() };
        let recipes: Vec<_> = seeds.iter().map(recipe).collect();
        let functions: Vec<_> = recipes.iter().map(Recipe::function).collect();
        let batch = Batch::new(self.toolchain, edition, &functions)?;
        let verdicts = self.profiles.iter().map(|&profile| batch.compare(profile, &functions));
        let verdicts = verdicts.collect::<Result<Vec<_>>>()?;

        let mut tallies = self.tallies.lock().expect("counting does not panic");
        let mut findings = Vec::new();
        for (&profile, verdicts) in self.profiles.iter().zip(verdicts) {
            let tally = tallies.entry((profile, edition)).or_default();
            for (recipe, verdict) in recipes.iter().zip(verdicts) {
                tally.count(&verdict);
                if verdict != Verdict::Same {
                    findings.push(Finding { recipe: recipe.clone(), profile, verdict });
                }
            }
        }
        Ok(findings)
    }
}

impl Tally {
    fn count(&mut self, verdict: &Verdict) {
        *match verdict {
            Verdict::Same => &mut self.same,
            Verdict::Different(_) => &mut self.different,
            Verdict::Crashed(_) => &mut self.crashed,
            Verdict::Refused(_) => &mut self.refused,
            Verdict::Invalid(_) => &mut self.invalid,
        } += 1;
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { same, different, crashed, refused, invalid } = self;
        write!(f, "{same} same, {different} different, {crashed} crashed, ")?;
        write!(f, "{refused} refused, {invalid} invalid natively")
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, detail) = match &self.verdict {
            Verdict::Same => ("SAME", ""),
            Verdict::Different(detail) => ("DIFFERENT", detail.as_str()),
            Verdict::Crashed(detail) => ("CRASHED", detail.as_str()),
            Verdict::Refused(detail) => ("REFUSED", detail.as_str()),
            Verdict::Invalid(detail) => ("INVALID", detail.as_str()),
        };
        let (Recipe { seed, edition, size, .. }, profile) = (&self.recipe, self.profile);
        let Function { definition, declaration, call, .. } = self.recipe.function();
        let source = format!("{definition} {declaration}\nfn case(driver: &Driver) {{ {call} }}\n");
        writeln!(f, "{title} --seed {seed} --edition {edition} --profile {profile} --size {size}")?;
        write!(f, "{detail}\n{}", formatted(&source).unwrap_or(source))
    }
}

/// Gives `None` if rustfmt is not installed.
fn formatted(source: &str) -> Option<String> {
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--edition=2024", "--config=use_small_heuristics=Max"]);
    rustfmt.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut rustfmt = rustfmt.spawn().ok()?;
    let written = rustfmt.stdin.take()?.write_all(source.as_bytes());
    let output = rustfmt.wait_with_output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| written.is_ok() && output.status.success())
}
