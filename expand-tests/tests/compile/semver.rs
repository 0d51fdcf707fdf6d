//! A library may change the body of a function whose future it exposes.

use unsugar_expand_tests::Program;

const FIRST_RELEASE: &str = "programs/two_crates/middleware.rs";
const USER: &str = "programs/two_crates/middleware_user.rs";
const WAIT_FOR_READINESS: &str = "poll_fn(|cx| inner.poll_ready(cx)).await;";

/// The library, with `statements` in place of the comment that stands for them.
fn release_with(statements: &str) -> Program {
    Program::read(FIRST_RELEASE).edited(|source| {
        assert!(source.contains("// A later release adds to this."));
        source.replace("// A later release adds to this.", statements)
    })
}

fn user_of(library: &Program) -> Program {
    library.check();
    Program::read(USER).argument(format!("--extern=middleware={}", library.output().display()))
}

#[test]
fn adding_awaits_and_variables_does_not_break_a_user() {
    let with_a_loop = "let mut turns: u8 = 0;
        while turns < 3 {
            let pause: std::future::Ready<u8> = std::future::ready(1);
            let step: u8 = pause.await;
            turns += step;
        }";
    for statements in ["", WAIT_FOR_READINESS, with_a_loop] {
        user_of(&release_with(statements)).check();
    }
}

#[test]
fn losing_send_would_break_the_user() {
    let library = release_with(&format!(
        "let _counted: std::rc::Rc<()> = Default::default(); {WAIT_FOR_READINESS}"
    ));
    let diagnostics = user_of(&library).diagnostics();
    assert!(diagnostics.iter().any(|it| it.summary.contains("cannot be sent")), "{diagnostics:?}");
}

#[test]
fn losing_the_name_is_an_error_in_the_library() {
    release_with("async {}.await; //~ error: let").check();
}
