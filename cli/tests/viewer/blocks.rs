//! The machines of `async` blocks, against what the program prints of them.

use serde_json::Value;

use crate::fixture::{Fixture, Outcome, assert_contains, named};

/// The line that the program prints for a machine that waits in this state.
fn as_printed(function: &Value, state: &str) -> String {
    let states = function["states"].as_array().unwrap();
    let shown = states.iter().find(|it| it["name"] == state).unwrap();
    let fields = shown["fields"].as_array().unwrap().iter().filter(|it| it["kind"] == "variable");
    let names = fields.map(|it| it["name"].as_str().unwrap().trim_end_matches("_2"));
    let mut names: Vec<_> = names.map(|it| if it == "this" { "self" } else { it }).collect();
    names.sort_unstable();
    let name = function["function"].as_str().unwrap();
    format!("{name} {} {state} {} {}", function["size"], shown["line"], names.join(","))
}

// One test, for each fixture builds the macro anew.
#[test]
fn the_states_of_blocks_are_those_of_the_program() {
    let fixture = Fixture::copy_of("blocks").with_unsugar();
    let (printed, all) = (Outcome::of(&mut fixture.cargo("run")).output(), fixture.sizes(""));
    assert_eq!(printed.lines().count(), 9);
    for line in printed.lines() {
        let words: Vec<_> = line.split(' ').collect();
        assert_eq!(as_printed(named(&all, words[0]), words[2]), line);
    }
    for (name, future, form) in [
        ("traced", "TracedFutureBlock1", "instrumented"),
        ("fallible", "FallibleFutureBlock2", "instrumented"),
        ("Store::put", "StorePutFutureBlock1", "boxed"),
        ("returned", "ReturnedFutureBlock1", "block"),
        ("spawns", "SpawnsFuture", "function"),
        ("partial", "PartialFuture", "native"),
    ] {
        assert_eq!([&named(&all, name)["future"], &named(&all, name)["form"]], [future, form]);
    }
    assert_eq!(named(&all, "module::inside")["annotated"], true);
    assert_eq!(named(&all, "module::inside::unreached")["annotated"], false);

    // A block that another machine holds is a machine there too.
    let size_of_field =
        |name, state: usize| &named(&all, name)["states"][state]["fields"][0]["size"];
    assert_eq!(size_of_field("spawns", 1), &named(&all, "spawns::block1")["size"]);
    assert_eq!(size_of_field("captures", 0), &named(&all, "captures::block1")["size"]);

    let traced = fixture.output("show traced");
    assert_contains(&traced, &["which #[instrument] keeps", "let length = ready!(fut.poll(cx));"]);
    assert!(!traced.contains("unused"), "{traced}");
    assert_contains(&fixture.output("show partial"), &["it stays native", "captures `pair`"]);
    assert_contains(&fixture.error("show Store::part"), &["captures `pair`"]);
    assert_contains(&fixture.error("types returned"), &["a block cannot be named"]);

    assert_contains(
        &fixture.output("graph returned"),
        &["Start -->|\"!wait\"| Done", "State1 --> Done"],
    );
    assert!(!fixture.output("graph Put::put").contains("Start --> Done"));
    let line = &named(&all, "spawns::block1")["states"][1]["line"];
    assert_eq!(
        fixture.output(&format!("graph main.rs:{line}")),
        fixture.output("graph spawns::block1")
    );
    fixture.output("report");
    assert_contains(&fixture.read("target/unsugar/report.html"), &["<h2>spawns::block1</h2>"]);
}
