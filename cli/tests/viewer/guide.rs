//! Keeps the manual's listings true. Its commands run on this repository's annotated examples.

use std::fs;
use std::path::Path;

use crate::fixture::{Outcome, PACKAGE, assert_recorded, unsugar};

/// Gives the page with each `$ cargo unsugar` followed by what it prints today.
fn refreshed(root: &Path, page: &str) -> String {
    let mut blocks: Vec<_> = page.split("```").map(String::from).collect();
    for block in blocks.iter_mut().skip(1).step_by(2) {
        let (language, listing) = block.split_once('\n').unwrap();
        let first_line = listing.lines().next().unwrap();
        // In a diagram, the command is a comment.
        let command = first_line.strip_prefix("$ ").or(first_line.strip_prefix("%% "));
        if let Some(arguments) = command.and_then(|it| it.strip_prefix("cargo unsugar ")) {
            let output = Outcome::of(&mut unsugar(root, arguments)).output();
            *block = format!("{language}\n{first_line}\n{output}");
        } else if let Some(file) = first_line.strip_prefix("// From ") {
            let source = fs::read_to_string(root.join(file)).unwrap().replace("\r\n", "\n");
            assert!(source.contains(&listing[first_line.len() + 1..]), "not in {file}:\n{listing}");
        }
    }
    blocks.join("```")
}

#[test]
fn listings_are_as_recorded() {
    let root = Path::new(PACKAGE).parent().unwrap();
    for page in ["docs/guide.md", "docs/viewer.md"].map(|name| root.join(name)) {
        let text = fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
        assert!(text.contains("$ cargo unsugar "));
        assert_recorded(&page, &refreshed(root, &text));
    }
}
