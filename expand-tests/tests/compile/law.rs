//! Whole programs, built with and without the attribute.
//!
//! A program of `law/` with marks must be refused there. Any other must print what the native one prints.

use std::fs;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use unsugar_expand_tests::{Program, marks, rust_files};

const HELPERS: &str = include_str!("../../programs/law_helpers.rs");

/// Blanks the attribute and the marks, so that all else keeps its line and column.
fn native(source: &str) -> String {
    let is_attribute = |line: &str| line.trim_start().starts_with("#[unsugar::unsugar");
    let lines = source.lines().map(|line| if is_attribute(line) { "" } else { line });
    lines.flat_map(|line| [line.split("//~").next().unwrap_or(line), "\n"]).collect()
}

fn keeps_the_law(path: &Path, edition: &'static str, dependencies: &[Program]) {
    let source = fs::read_to_string(path).unwrap() + HELPERS;
    let name = path.file_stem().unwrap().to_str().unwrap();
    let program = |source: &str| {
        let program = Program::new(name, source).edition(edition).crate_type("bin");
        dependencies.iter().fold(program, Program::depending_on)
    };
    let expected = program(&native(&source)).run();
    assert!(!expected.is_empty(), "{name} shows nothing");
    if marks(&source).is_empty() {
        assert_eq!(program(&source).run(), expected, "{name} in {edition}");
    } else {
        program(&source).check_among_others();
    }
}

/// Goes on after a failure, so that one run names them all.
fn all_keep_the_law(directory: &str, edition: &'static str, dependencies: &[Program]) {
    let mut failed = programs(directory);
    failed.retain(|path| catch_unwind(|| keeps_the_law(path, edition, dependencies)).is_err());
    assert!(failed.is_empty(), "{failed:#?}");
}

/// `if let` guards are stable from that version on.
fn programs(directory: &str) -> Vec<PathBuf> {
    let mut paths = rust_files(&format!("programs/{directory}"));
    paths.retain(|it| {
        rustversion::cfg!(since(1.95)) || !it.to_string_lossy().contains("if_let_guard")
    });
    paths
}

#[test]
fn each_program_agrees_or_is_refused_in_edition_2021() {
    all_keep_the_law("law", "2021", &[]);
}

#[test]
fn each_program_agrees_or_is_refused_in_edition_2024() {
    all_keep_the_law("law", "2024", &[]);
}

#[test]
fn each_closure_of_edition_2018_agrees_or_is_refused() {
    all_keep_the_law("law_2018", "2018", &[]);
}

#[test]
fn each_rare_form_is_accepted_in_edition_2021() {
    all_keep_the_law("accepted", "2021", &[]);
}

#[test]
fn each_rare_form_is_accepted_in_edition_2024() {
    all_keep_the_law("accepted", "2024", &[]);
}

#[test]
fn each_program_with_another_crates_macros_agrees_or_is_refused() {
    let dependencies = [
        Program::read("programs/dependencies/attributes.rs").crate_type("proc-macro"),
        Program::read("programs/dependencies/older.rs").edition("2021"),
    ];
    dependencies.iter().for_each(Program::check);
    all_keep_the_law("dependents", "2024", &dependencies);
}
