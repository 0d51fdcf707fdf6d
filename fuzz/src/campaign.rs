//! Runs a range of seeds, batch by batch, and keeps count.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::Result;

use crate::{Batch, Edition, Function, Menu, Outlook, Profile, Recipe, Toolchain, Verdict};

pub struct Campaign<'a> {
    toolchain: &'a Toolchain,
    menu: Menu,
    summary: Mutex<Summary>,
}

#[derive(Clone, Default)]
pub struct Summary {
    pub tallies: BTreeMap<(Profile, Edition), Tally>,
    /// How many distinct functions have been tried.
    pub tried: usize,
    /// How many of those were the same in every profile that they were built in.
    pub agreed: usize,
    /// The lowest seed and the highest.
    pub seeds: Option<(u64, u64)>,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub same: usize,
    pub different: usize,
    pub crashed: usize,
    pub refused: usize,
    pub invalid: usize,
    pub undecided: usize,
}

/// A function whose verdict is not [`Verdict::Same`].
pub struct Finding {
    pub recipe: Recipe,
    pub profile: Profile,
    pub verdict: Verdict,
}

impl<'a> Campaign<'a> {
    pub fn new(toolchain: &'a Toolchain, menu: Menu) -> Self {
        Self { toolchain, menu, summary: Mutex::default() }
    }

    /// The verdicts of the batches that have finished.
    pub fn summary(&self) -> Summary {
        self.summary.lock().expect("counting does not panic").clone()
    }

    /// Runs one function for each seed.
    pub fn run(
        &self,
        edition: Edition,
        profiles: &[Profile],
        seeds: &[u64],
    ) -> Result<Vec<Finding>> {
        let written = seeds.iter().map(|&seed| {
            let recipe = Recipe { seed, edition, menu: self.menu.clone(), pruned: BTreeSet::new() };
            let function = recipe.function();
            (recipe, function)
        });
        // A refusal costs another build of its batch, so the likely ones get a small batch.
        let (plain, refusable): (Vec<_>, Vec<_>) =
            written.partition(|(_, function)| function.outlook == Outlook::Accepted);
        let mut findings = Vec::new();
        for batch in [plain, refusable].into_iter().filter(|it| !it.is_empty()) {
            findings.extend(self.run_batch(edition, profiles, batch)?);
        }
        Ok(findings)
    }

    fn run_batch(
        &self,
        edition: Edition,
        profiles: &[Profile],
        written: Vec<(Recipe, Function)>,
    ) -> Result<Vec<Finding>> {
        let (recipes, functions): (Vec<_>, Vec<_>) = written.into_iter().unzip();
        let batch = Batch::new(self.toolchain, edition, &functions)?;
        let verdicts = profiles.iter().map(|&profile| batch.compare(profile, &functions));
        let verdicts = verdicts.collect::<Result<Vec<_>>>()?;

        let mut summary = self.summary.lock().expect("counting does not panic");
        for (at, recipe) in recipes.iter().enumerate() {
            let (lowest, highest) = summary.seeds.unwrap_or((recipe.seed, recipe.seed));
            summary.seeds = Some((lowest.min(recipe.seed), highest.max(recipe.seed)));
            summary.tried += 1;
            summary.agreed += usize::from(verdicts.iter().all(|it| it[at] == Verdict::Same));
        }
        let mut findings = Vec::new();
        for (&profile, verdicts) in profiles.iter().zip(verdicts) {
            let tally = summary.tallies.entry((profile, edition)).or_default();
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

impl Summary {
    pub fn has_failed(&self) -> bool {
        self.tallies.values().any(|tally| tally.different + tally.crashed > 0)
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((profile, edition), tally) in &self.tallies {
            writeln!(f, "{profile:7} {edition}: {tally}")?;
        }
        write!(f, "{} of {} distinct functions agreed", self.agreed, self.tried)?;
        match self.seeds {
            Some((lowest, highest)) => write!(f, ", from seeds {lowest} to {highest}"),
            None => Ok(()),
        }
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
            Verdict::Undecided(_) => &mut self.undecided,
        } += 1;
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { same, different, crashed, refused, invalid, undecided } = self;
        write!(f, "{same} same, {different} different, {crashed} crashed, ")?;
        write!(f, "{refused} refused, {invalid} invalid natively")?;
        if *undecided > 0 { write!(f, ", {undecided} undecided") } else { Ok(()) }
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
            Verdict::Undecided(detail) => ("UNDECIDED", detail.as_str()),
        };
        let (Recipe { seed, edition, menu, .. }, profile) = (&self.recipe, self.profile);
        let function = self.recipe.function();
        let attribute = if function.converts_blocks { "#[unsugar(blocks)]" } else { "" };
        let (Function { declaration, call, .. }, item) = (&function, function.annotated(attribute));
        let source = format!("{item} {declaration}\nfn case(driver: &Driver) {{ {call} }}\n");
        writeln!(f, "{title} --seed {seed} --edition {edition} --profile {profile} {menu}")?;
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
