//! Data flows one way: a module imports only those before it.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

const ORDER: [&str; 9] =
    ["front", "hir", "analysis", "mir", "layout", "stages", "print", "item", "outline"];

fn sources(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The first name of each path that begins at the crate's root, in a module so many levels below it.
fn roots(tokens: TokenStream, depth: usize) -> Vec<String> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is = |at: usize, word: &str| tokens.get(at).is_some_and(|it| it.to_string() == word);
    let mut names = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let supers =
            (0..).take_while(|step| is(at + 3 * step, "super") && is(at + 3 * step + 1, ":"));
        let first = match token {
            TokenTree::Group(group) => {
                let is_module = at >= 2 && is(at - 2, "mod");
                names.extend(roots(group.stream(), depth + usize::from(is_module)));
                continue;
            }
            _ if is(at, "crate") && is(at + 1, ":") => at + 3,
            _ if supers.count() == depth => at + 3 * depth,
            _ => continue,
        };
        match &tokens[first] {
            TokenTree::Group(list) => {
                names.extend(list.stream().into_iter().map(|it| it.to_string()))
            }
            name => names.push(name.to_string()),
        }
    }
    names
}

#[test]
fn a_module_imports_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in sources(&root).iter().filter(|it| **it != root.join("lib.rs")) {
        let module = file.strip_prefix(&root).unwrap().with_extension("");
        let names: Vec<_> = module.iter().filter(|it| *it != "mod").collect();
        let rank = ORDER.iter().position(|it| *it == names[0]);
        let later =
            &ORDER[rank.unwrap_or_else(|| panic!("{module:?} has no place in the order")) + 1..];
        for import in roots(fs::read_to_string(file).unwrap().parse().unwrap(), names.len()) {
            assert!(!later.contains(&import.as_str()), "{module:?} imports `{import}`");
        }
    }
}

#[test]
fn each_way_to_the_root_is_seen() {
    let source = "use crate::a::x; use super::super::{b, c}; use super::own; mod m { use super::super::own; }";
    assert_eq!(roots(source.parse().unwrap(), 2), ["a", "b", ",", "c"]);
}
