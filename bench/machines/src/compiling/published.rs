//! `cargo check` of published crates, as they are and with every async function annotated.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use super::annotate::annotate;
use super::package::{Package, macro_dependency, scratch};
use crate::table::{self, Headline};
use crate::timing::median;
use crate::tool;

pub struct Published {
    pub name: &'static str,
    version: &'static str,
    features: &'static [&'static str],
}

pub const CRATES: [Published; 2] = [
    Published { name: "mini-redis", version: "0.4.1", features: &[] },
    Published { name: "moka", version: "0.12.16", features: &["future"] },
];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Native,
    Unsugared,
}

/// A copy of a crate, and a package that depends on it. Seen from there, the crate's own
/// development dependencies need not be resolved.
struct Copy {
    user: Package,
    library: PathBuf,
    annotated: usize,
}

impl Published {
    fn dependency(&self, source: &str) -> String {
        format!("\n[dependencies.{}]\n{source}\nfeatures = {:?}\n", self.name, self.features)
    }

    /// Has Cargo fetch the crate, and returns the directory of its source.
    fn fetch(&self) -> Result<PathBuf> {
        let dependency = self.dependency(&format!("version = \"={}\"", self.version));
        let fetcher = Package::create(&format!("{}-fetcher", self.name), &dependency)?;
        let arguments = ["metadata", "--format-version=1", "--filter-platform=host-tuple"];
        let metadata: Value = tool::run(&mut fetcher.cargo(&arguments))?.parse()?;
        let packages = metadata["packages"].as_array().into_iter().flatten();
        packages
            .filter(|package| package["name"] == self.name)
            .find_map(|package| Path::new(package["manifest_path"].as_str()?).parent())
            .map(Path::to_owned)
            .with_context(|| format!("Cargo did not say where {} is", self.name))
    }

    fn copy(&self, source: &Path, side: Side) -> Result<Copy> {
        let suffix = if side == Side::Native { "native" } else { "unsugared" };
        let name = format!("{}-{suffix}", self.name);
        let root = scratch(&name);
        let mut annotated = 0;
        for entry in WalkDir::new(source) {
            let from = entry?.into_path();
            let path = from.strip_prefix(source)?;
            let to = root.join(path);
            if from.is_dir() {
                fs::create_dir_all(to)?;
            } else if path == "Cargo.toml" {
                fs::write(to, fs::read_to_string(from)? + &macro_dependency())?;
            } else if is_library_source(path) {
                // Both sides are printed afresh, so that they differ only in the attribute.
                let mut file = syn::parse_file(&fs::read_to_string(from)?)?;
                if side == Side::Unsugared {
                    annotated += annotate(&mut file);
                }
                fs::write(to, prettyplease::unparse(&file))?;
            } else {
                fs::copy(from, to)?;
            }
        }
        let dependency = self.dependency(&format!("path = \"../{name}\""));
        let user = Package::create(&format!("{name}-user"), &dependency)?;
        Ok(Copy { user, library: root.join("src/lib.rs"), annotated })
    }

    fn measure(&self, rounds: usize) -> Result<(Vec<String>, Headline)> {
        let source = self.fetch()?;
        let native = self.copy(&source, Side::Native)?;
        let unsugared = self.copy(&source, Side::Unsugared)?;
        let check = |copy: &Copy| copy.user.time(&["check", "-p", self.name], &copy.library);
        let round = || anyhow::Ok((check(&unsugared)?, check(&native)?));
        // This one builds the dependencies.
        round()?;
        let times = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;

        let median_of = |figure: fn(&(f64, f64)) -> f64| median(times.iter().map(figure).collect());
        let ratio = median_of(|(ours, native)| ours / native);
        let row = vec![
            format!("{} {}", self.name, self.version),
            unsugared.annotated.to_string(),
            format!("{:.2}", median_of(|times| times.0)),
            format!("{:.2}", median_of(|times| times.1)),
        ];
        let what = format!("`cargo check` of {}", self.name);
        Ok((row, Headline { what, figure: ratio, decimals: 2 }))
    }
}

fn is_library_source(path: &Path) -> bool {
    path.starts_with("src")
        && !path.starts_with("src/bin")
        && path.extension().is_some_and(|extension| extension == "rs")
}

pub fn print(crates: &[Published], rounds: usize) -> Result<()> {
    let (rows, headlines): (Vec<_>, Vec<_>) =
        crates.iter().map(|published| published.measure(rounds)).collect::<Result<_>>()?;
    let header = ["Crate", "Functions annotated", "unsugar", "native"];
    table::print("Seconds of CPU time for `cargo check`", &header, &rows);
    table::print_headlines("Against native", &headlines);
    Ok(())
}
