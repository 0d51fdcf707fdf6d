//! What the text of the crate's files says about the place of an item. It gives only hints.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::container::Container;
use super::forbidden::Forbidden;
use super::own_macros::{InScope, OwnMacros};

/// The files of one crate, each of which is read once.
#[derive(Default)]
pub struct CrateFiles {
    /// What holds everywhere.
    pub(crate) everywhere: Surroundings,
    files: Mutex<BTreeMap<PathBuf, File>>,
}

struct File {
    lines: Vec<String>,
    /// With those of the crate.
    forbidden: Forbidden,
    macros: OwnMacros,
}

/// What holds where an item stands.
#[derive(Clone, Default)]
pub(crate) struct Surroundings {
    pub forbidden: Forbidden,
    pub macros: InScope,
    pub container: Container,
}

/// The text of each module of this root that has `macro_use`, outside or inside.
fn modules_of_macros(root: &Path, source: &str) -> Vec<String> {
    let modules = source.split(';').filter_map(|declaration| {
        let (attributes, name) =
            declaration.rsplit_once("mod ").filter(|it| !it.1.contains(char::is_whitespace))?;
        let paths = [format!("{name}.rs"), format!("{name}/mod.rs")];
        let text = paths.iter().find_map(|it| read_to_string(root.with_file_name(it)).ok())?;
        (attributes.contains("#[macro_use]") || text.contains("#![macro_use]")).then_some(text)
    });
    modules.collect()
}

impl CrateFiles {
    /// Those of the crate with this root file.
    pub fn of(root: &Path) -> Self {
        let source = read_to_string(root).unwrap_or_default();
        let modules = modules_of_macros(root, &source);
        let files: Vec<_> =
            modules.iter().chain([&source]).map(|it| OwnMacros::in_file(it)).collect();
        let macros = files.iter().flat_map(OwnMacros::handed_down).collect();
        let forbidden = Forbidden::default().and_in(&source);
        let everywhere = Surroundings { forbidden, macros, container: Container::Unknown };
        Self { everywhere, files: Mutex::default() }
    }

    pub(crate) fn surroundings(&self, path: &Path, line: usize) -> Surroundings {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let file = files.entry(path.to_owned()).or_insert_with(|| {
            let source = read_to_string(path).unwrap_or_default();
            File {
                lines: source.lines().map(String::from).collect(),
                forbidden: self.everywhere.forbidden.clone().and_in(&source),
                macros: OwnMacros::in_file(&source),
            }
        });
        Surroundings {
            forbidden: file.forbidden.clone(),
            macros: self
                .everywhere
                .macros
                .clone()
                .into_iter()
                .chain(file.macros.at_line(line))
                .collect(),
            container: Container::above(file.lines.get(..line).unwrap_or_default()),
        }
    }
}
