//! What depends on the kind of crate, or takes two of them.

use unsugar_expand_tests::{Program, rust_files};

fn check_against_the_provider(program: Program) {
    let provider = Program::read("programs/two_crates/provider.rs");
    provider.check();
    program.depending_only_on(&provider).check();
}

#[test]
fn every_shape_works_through_a_reexport() {
    check_against_the_provider(Program::read("programs/quiet.rs").edited(|source| {
        let source = source.replace("use unsugar::", "use provider::reexported::");
        source.replace("#[unsugar]", "#[unsugar(crate = provider::reexported)]")
    }));
}

#[test]
fn the_enum_is_non_exhaustive_to_other_crates() {
    check_against_the_provider(Program::read("programs/two_crates/non_exhaustive.rs"));
}

#[test]
fn the_enum_has_the_visibility_of_the_function() {
    check_against_the_provider(Program::read("programs/two_crates/private_future.rs"));
}

#[test]
fn an_opaque_future_links_to_what_is_private_in_its_crate() {
    let provider = Program::read("programs/two_crates/provider.rs");
    provider.check();
    Program::read("programs/two_crates/private_callee.rs").depending_only_on(&provider).run();
}

#[test]
fn closures_work_in_edition_2018() {
    Program::read("programs/edition_2018.rs").edition("2018").run();
}

#[test]
fn a_closure_cannot_move_a_field_in_edition_2018() {
    let program = Program::read("programs/edition_2018.rs").edition("2018").crate_type("bin");
    let diagnostics = program.edited(|it| it.replace("move ||", "||")).diagnostics();
    let [error] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    assert!(error.summary.contains("cannot move a field into a closure"), "{error:?}");
}

fn bare_metal() -> Program {
    Program::read("programs/no_std.rs").crate_type("staticlib").argument("-Cpanic=abort")
}

#[test]
fn a_no_std_program_needs_no_allocator() {
    bare_metal().check();
}

#[test]
fn a_no_std_program_that_needed_an_allocator_would_be_noticed() {
    let diagnostics = bare_metal().edited(|it| format!("{it} extern crate alloc;")).diagnostics();
    assert!(diagnostics.iter().any(|it| it.summary.contains("allocator")), "{diagnostics:?}");
}

#[test]
fn a_module_of_a_no_std_crate_can_import_std_for_itself() {
    let source = "#![no_std]
        pub mod tests {
            extern crate std;

            #[unsugar::unsugar]
            pub async fn greet() {
                std::println!(\"{}\", async { 1 }.await);
            }
        }";
    Program::new("inner_std", source).check();
}

#[test]
fn generated_code_adds_no_warning() {
    Program::read("programs/quiet.rs").check();
}

#[test]
fn unreachable_pub_can_be_forbidden() {
    let forbidden = |source: &str| {
        source.replace("unreachable_pub, ", "").replace("#![forbid(", "#![forbid(unreachable_pub, ")
    };
    Program::read("programs/quiet.rs").edited(forbidden).check();
}

#[test]
fn the_errors_that_trybuild_records_are_on_the_marked_lines_with_any_rustc() {
    rust_files("ui/fail").iter().for_each(|path| Program::read(path).crate_type("bin").check());
}

#[test]
fn a_destructor_behind_the_name_of_a_primitive_is_refused() {
    Program::read("programs/primitive_name.rs").check_among_others();
}
