//! The listings and the diagrams.

use std::path::Path;

use crate::fixture::{Fixture, PACKAGE, assert_contains, assert_recorded};

#[test]
fn code_and_edges_are_as_recorded() {
    let fixture = Fixture::new();
    for name in ["retry", "scan", "operands", "race", "in_macros"] {
        let shown = fixture.output(&format!("show {name}"));
        let (_, poll_loop) = shown.split_once("\n}\n\n").unwrap();
        let text =
            format!("{poll_loop}\n{}", fixture.output(&format!("graph {name} --format dot")));
        assert_recorded(&Path::new(PACKAGE).join(format!("tests/expected/{name}.txt")), &text);
    }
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
