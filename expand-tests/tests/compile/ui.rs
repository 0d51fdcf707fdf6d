//! Whole programs through Cargo, and whole error messages as the user reads them.

use unsugar_expand_tests::{Program, rust_files};

#[test]
fn programs_run_and_errors_read_as_recorded() {
    let cases = trybuild::TestCases::new();
    cases.pass("ui/pass/*.rs");
    // rustc's wording changes from one release to the next.
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("ui/fail/*.rs");
    }
}

#[test]
fn errors_are_on_the_marked_lines_with_any_rustc() {
    rust_files("ui/fail").iter().for_each(|path| Program::read(path).crate_type("bin").check());
}
