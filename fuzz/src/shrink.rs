//! Prunes a failing function for as long as it fails in the same way.

use std::mem::discriminant;

use anyhow::Result;

use crate::{Batch, Finding, Recipe, Toolchain, Verdict};

pub fn shrink(toolchain: &Toolchain, mut finding: Finding) -> Result<Finding> {
    loop {
        let recipe = &finding.recipe;
        let singles = recipe.function().nodes.into_iter().map(|node| {
            let mut smaller = recipe.clone();
            smaller.pruned.insert(node);
            smaller
        });
        let singles = still_failing(toolchain, &finding, singles.collect())?;

        // Cuts that work alone mostly work together, which saves a round for each.
        let combined = singles.iter().scan(recipe.clone(), |all, single| {
            all.pruned.extend(&single.recipe.pruned);
            Some(all.clone())
        });
        let combined = still_failing(toolchain, &finding, combined.collect())?;
        match combined.into_iter().next() {
            Some(smallest) => finding = smallest,
            None => return Ok(finding),
        }
    }
}

/// The candidates that are shorter than the original and fail as it does, shortest first.
fn still_failing(
    toolchain: &Toolchain,
    original: &Finding,
    mut candidates: Vec<Recipe>,
) -> Result<Vec<Finding>> {
    let length = |recipe: &Recipe| recipe.function().definition.len();
    let limit = length(&original.recipe);
    candidates.retain(|it| length(it) < limit);
    candidates.sort_by_cached_key(length);
    candidates.dedup_by_key(|it| it.function().definition);
    if candidates.is_empty() {
        return Ok(Vec::new());
    }

    let (functions, profile): (Vec<_>, _) =
        (candidates.iter().map(Recipe::function).collect(), original.profile);
    let batch = Batch::new(toolchain, original.recipe.edition, &functions)?;
    let findings = candidates.into_iter().zip(batch.compare(profile, &functions)?);
    let findings = findings.map(|(recipe, verdict)| Finding { recipe, profile, verdict });
    Ok(findings.filter(|it| is_alike(&it.verdict, &original.verdict)).collect())
}

fn is_alike(a: &Verdict, b: &Verdict) -> bool {
    match (a, b) {
        (Verdict::Refused(a), Verdict::Refused(b))
        | (Verdict::Undecided(a), Verdict::Undecided(b)) => {
            a.split(':').next() == b.split(':').next()
        }
        _ => discriminant(a) == discriminant(b),
    }
}
