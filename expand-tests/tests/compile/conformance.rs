//! The conformance programs that must not compile.

use std::fs;
use std::path::Path;

use unsugar_expand_tests::{Diagnostic, Program, rust_files};

const FAULT: &str = "// <- fault";
const IMPORT: &str = "#[allow(unused_imports)] use unsugar::unsugar;";

fn errors(program: &Program) -> Vec<Diagnostic> {
    program.diagnostics().into_iter().filter(|it| it.level == "error").collect()
}

fn rendered(errors: &[Diagnostic]) -> String {
    errors.iter().map(|it| it.rendered.as_str()).collect()
}

fn without_the_attribute(source: &str) -> String {
    source.replace("#[unsugar]", "")
}

fn without_the_fault(source: &str) -> String {
    source.lines().filter(|line| !line.ends_with(FAULT)).collect::<Vec<_>>().join("\n")
}

/// The first line names the error that native Rust gives. The macro must give it too, unless the
/// second line names another.
fn check_rejected(path: &Path, edition: &'static str) {
    let source = fs::read_to_string(path).unwrap();
    let header = |prefix| source.lines().take(2).find_map(|line| line.strip_prefix(prefix));
    let native = header("// error: ").unwrap();
    let ours = header("// error with the attribute: ").unwrap_or(native);
    let program = || Program::read(path).edition(edition).edited(|it| format!("{it}{IMPORT}"));
    let name = path.display();

    for (expected, program) in
        [(native, program().edited(without_the_attribute)), (ours, program())]
    {
        let errors = errors(&program);
        let is_right = errors.iter().any(|it| it.summary.contains(expected));
        assert!(is_right, "{name}: no `{expected}` in\n{}", rendered(&errors));
    }
    let errors = errors(&program().edited(without_the_fault));
    assert!(errors.is_empty(), "{name} fails without its fault:\n{}", rendered(&errors));
}

#[test]
fn what_native_rust_rejects_is_rejected_for_the_same_reason_in_2024() {
    rust_files("conformance/reject").iter().for_each(|path| check_rejected(path, "2024"));
}

#[test]
fn what_native_rust_rejects_is_rejected_for_the_same_reason_in_2021() {
    rust_files("conformance/reject").iter().for_each(|path| check_rejected(path, "2021"));
}

#[test]
fn an_await_hidden_in_a_macro_is_refused() {
    let harness = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/harness.rs");
    // On the first line, so that the marks keep theirs.
    let prelude =
        format!("#![allow(warnings)] {IMPORT} #[macro_use] #[path = {harness:?}] mod harness;");
    let program = || {
        Program::read("conformance/refused/hidden_await.rs").edited(|it| format!("{prelude}{it}"))
    };
    assert_eq!(rendered(&errors(&program().edited(without_the_attribute))), "");
    program().check_among_others();
}
