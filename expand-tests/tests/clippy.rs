//! What clippy says about annotated code.

use unsugar_expand_tests::Program;

#[test]
fn generated_code_adds_no_pedantic_warning() {
    Program::read("programs/quiet.rs").with_clippy().check();
}

#[test]
fn the_users_warnings_appear_once() {
    Program::read("programs/clippy_warnings.rs").with_clippy().check();
}
