//! Writes many functions into one crate.
//!
//! A function's position alone decides its lines. So a line tells whose it is, and both copies have
//! the same lines and columns.

use crate::{Function, Pinning, Profile};

pub const FILE: &str = "batch.rs";

/// One for the attribute and one for the rest.
const LINES_PER_FUNCTION: usize = 2;

#[derive(Clone, Copy)]
pub enum Crate {
    Natives,
    Machines(Profile),
}

/// The position of the function that has this line.
pub fn position(line: usize) -> usize {
    (line - 1) / LINES_PER_FUNCTION
}

/// What stands at a location, since a function is printed reformatted.
pub fn excerpt(function: &Function, line: usize, column: usize) -> String {
    match function.definition.get(column - 1..) {
        _ if position(line) == position(line + 1) => "the attribute".into(),
        Some(rest) => format!("`{rest:.30}`"),
        None => "after the function".into(),
    }
}

/// A module for each position that is kept, after what `attributes` gives for it.
pub fn modules(
    which: Crate,
    functions: &[Function],
    kept: &[usize],
    attributes: impl Fn(usize) -> String,
) -> String {
    let lines = |(at, function)| match kept.contains(&at) {
        true => format!("{} pub mod m{at} {{ {} }}\n", attributes(at), items(which, function)),
        false => "\n".repeat(LINES_PER_FUNCTION),
    };
    functions.iter().enumerate().map(lines).collect()
}

/// Runs the cases of the machines beside those of the natives.
pub fn main(profile: Profile, kept: &[usize]) -> String {
    let module = if profile == Profile::View { "support::view" } else { "support" };
    let pairs = kept.iter().map(|at| format!("(natives::m{at}::case, m{at}::case)"));
    let pairs = pairs.collect::<Vec<_>>().join(", ");
    format!("fn main() {{ {module}::compare_all(&[{pairs}]); }}\n")
}

fn items(which: Crate, function: &Function) -> String {
    let (attribute, driven) = match (which, function.pinning) {
        (Crate::Natives, _) => ("", "std::convert::identity"),
        (Crate::Machines(Profile::View), _) => ("", "support::view::cancellable"),
        (_, Pinning::Pinned) if function.converts_blocks => {
            ("#[unsugar::unsugar(blocks)]", "std::convert::identity")
        }
        (_, Pinning::Pinned) => ("#[unsugar::unsugar]", "std::convert::identity"),
        (_, Pinning::Movable) => ("#[unsugar::unsugar(Unpin)]", "support::movable::moving"),
    };
    let leaves = match function.pinning {
        Pinning::Pinned => "",
        Pinning::Movable => "use support::movable::{pause, pause_with};",
    };
    let (Function { declaration, call, .. }, item) = (function, function.annotated(attribute));
    // Native Rust leaks a result if a destructor panics on the way out. The traces still show it.
    let case = format!("pub fn case(driver: &Driver) {{ driver.may_leak(); {call} }}");
    format!("use support::*; {item} {declaration} {case} {leaves} use {driven} as driven;")
}
