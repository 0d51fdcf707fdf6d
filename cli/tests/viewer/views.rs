//! The listings and the diagrams.

use std::path::Path;

use crate::fixture::{Fixture, PACKAGE, assert_contains, assert_recorded};

#[test]
fn code_and_edges_are_as_recorded() {
    let fixture = Fixture::new();
    let flow = ["retry", "scan", "race", "in_macros", "rare"];
    for name in flow.into_iter().chain(["operands", "read_early", "shadows", "guards", "literals"])
    {
        let shown = fixture.output(&format!("show {name}"));
        let (_, poll_loop) = shown.split_once("\n}\n\n").unwrap();
        let text =
            format!("{poll_loop}\n{}", fixture.output(&format!("graph {name} --format dot")));
        assert_recorded(&Path::new(PACKAGE).join(format!("tests/expected/{name}.txt")), &text);
    }
}

#[test]
fn a_cut_changes_no_meaning() {
    let fixture = Fixture::new();
    let show = |name| fixture.output(&format!("show {name}"));
    assert_contains(&show("read_early"), &["let operand1 = n;", "operand1 + ready!(fut.poll(cx))"]);
    assert_contains(&show("shadows"), &["let x_2 = x + 1;", "return Ready(x + fut_2 + cx);"]);
    assert_contains(&show("literals"), &[r#"println!("one\n  two");"#]);
    // `n` changes between the two tests, so they follow each other and do not hold together.
    assert_contains(&fixture.output("graph literals --format dot"), &[r"n == 0\nthen n != 0"]);
}

#[test]
fn each_state_says_what_cancelling_drops() {
    assert_contains(
        &Fixture::new().output("show guards"),
        &[
            "/// Cancelling drops names.\n    Start",
            "/// Cancelling drops fut, then guard, then name, then iterator.\n    State1",
            "/// Cancelling drops fut, then temp2.\n    State2",
        ],
    );
}

#[test]
fn the_users_text_stays_text() {
    let fixture = Fixture::new();
    let graph = |format| fixture.output(&format!("graph quote --format {format}"));
    assert_contains(
        &graph("mermaid"),
        &[
            r##"|"text == #34;#92;#34;]#59;#92;#92;N#60;b#62;#38;lt#59;#35;35#59;#96;#42;x#42;#96;#34;"|"##,
            "ready(#34;#60;/text#62;#60;img src=x",
        ],
    );
    assert_contains(&graph("dot"), &[r#"[label="text == \"\\\"];\\\\N<b>&amp;lt;#35;`*x*`\""]"#]);

    fixture.output("report quote");
    for markup in [graph("svg"), fixture.read("target/unsugar/report.html")] {
        assert_contains(&markup, &["&lt;/text&gt;&lt;img src=x", "N&lt;b&gt;&amp;lt;"]);
        assert!(!markup.contains("<img") && !markup.contains("<script>document"));
    }
}
