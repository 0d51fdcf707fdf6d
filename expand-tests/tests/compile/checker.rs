//! The other tests are worth only as much as the check of marks.

use unsugar_expand_tests::Program;

#[test]
#[should_panic(expected = "MISSING on line 1")]
fn a_mark_needs_a_diagnostic() {
    Program::new("fine", "pub const N: u8 = 1; //~ error: E0308").check();
}

#[test]
#[should_panic(expected = "UNEXPECTED error[E0308]")]
fn a_mark_covers_one_diagnostic() {
    Program::new("twice", "pub const N: (u8, u8) = ((), ()); //~ error: E0308").check();
}

#[test]
#[should_panic(expected = "MISSING on line 2")]
fn a_mark_is_on_the_line_of_its_diagnostic() {
    Program::new("elsewhere", "pub const N: u8 = ();\n//~ error: E0308").check();
}
