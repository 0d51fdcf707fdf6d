//! The programs in `pass/` run, and those in `fail/` and `with_crates/` give the errors in their `.stderr` files.

#[test]
fn programs_run_and_errors_read_as_recorded() {
    let cases = trybuild::TestCases::new();
    cases.pass("pass/*.rs");
    // rustc's wording changes from one release to the next.
    if rustversion::cfg!(stable(1.95)) {
        cases.compile_fail("fail/*.rs");
        cases.compile_fail("with_crates/*.rs");
    }
}
