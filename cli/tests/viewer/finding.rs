//! Which function a name means.

use serde_json::Value;

use crate::fixture::{Fixture, assert_contains};

#[test]
fn finds_functions_wherever_rustc_does() {
    let fixture = Fixture::new();
    let all = fixture.sizes("");
    let found: Vec<_> = all.iter().map(|it| format!("{} {}", it["function"], it["file"])).collect();
    assert_contains(
        &found.join("\n").replace('"', ""),
        &[
            "record ledger/src/lib.rs",
            "checkout shop/src/lib.rs",
            "markup::größe shop/src/odd_place/texts.rs",
            "store::Store::sell shop/src/store.rs",
            "store::shelf::Shelf::restock shop/src/store/shelf.rs",
            "open shop/src/main.rs",
            "open::unlock shop/src/main.rs",
        ],
    );
    for absent in ["wrap", "ribbon", "only_in_tests", "refused"] {
        assert!(!found.iter().any(|it| it.contains(absent)), "{absent}");
    }
}

#[test]
fn takes_any_end_of_the_path_or_a_line() {
    let fixture = Fixture::new();
    let expected = fixture.output("graph restock");
    for name in [
        "Shelf::restock",
        "Restock::restock",
        "crate::store::shelf::Shelf::restock",
        "shop::store::shelf::Shelf::restock",
        "shelf.rs:20",
        "./shop/src/store/shelf.rs:14",
    ] {
        assert_eq!(fixture.output(&format!("graph {name}")), expected, "{name}");
    }
    assert_contains(&fixture.error("graph stock"), &["no async function is named `stock`"]);
}

#[test]
fn lists_the_candidates() {
    let fixture = Fixture::new();
    let unknown = fixture.error("show chekout");
    assert!(unknown.lines().nth(1).unwrap().starts_with("  checkout "), "{unknown}");
    assert_contains(
        &fixture.error("show open"),
        &["`open` is ambiguous", "store::Store::open  shop/src/store.rs:8", "shop/src/main.rs:1"],
    );
    assert_contains(&fixture.output("show crate::open"), &["enum OpenFuture", "hour: u8,"]);
}

#[test]
fn follows_cfg() {
    let fixture = Fixture::new();
    // The build script sets the `cfg`, and the variable that gives the length.
    assert_contains(&fixture.output("show record"), &["ledger/src/lib.rs:7", "key: [u8; 5],"]);
    assert_contains(&fixture.error("show ribbon"), &["not compiled in this configuration"]);
    assert_contains(&fixture.output("show ribbon -p shop -F gifts"), &["fut: {async fn wrap()},"]);
    assert!(!fixture.output("graph checkout").contains("wrap()"));
    assert!(fixture.output("graph checkout --all-features").contains("wrap()"));
    assert_contains(&fixture.output("show only_in_tests --tests"), &["fut: Ready<u8>,"]);
}

#[test]
fn follows_macros_that_pass_items_on() {
    let fixture = Fixture::new();
    fixture.write("ledger/src/included.rs", "pub async fn included() {}");
    fixture.write("ledger/src/inline/here/mod.rs", "pub async fn chosen() {}");
    fixture.write("ledger/src/inline/there.rs", "pub async fn chosen() {}");
    fixture.write(
        "ledger/src/lib.rs",
        r#"macro_rules! cfg_if {
            (if #[cfg($c:meta)] { $($a:item)* } else { $($b:item)* }) => {
                $(#[cfg($c)] $a)* $(#[cfg(not($c))] $b)*
            };
        }
        cfg_if! { if #[cfg(any())] { pub async fn never() {} } else { pub async fn always() {} } }
        include!("included.rs");
        pub mod inline {
            #[cfg_attr(any(), path = "there.rs")]
            pub mod here;
        }"#,
    );
    let all = fixture.sizes("-p ledger");
    let found: Vec<_> = all.iter().map(|it| it["function"].as_str().unwrap()).collect();
    assert_eq!(found, ["always", "included", "inline::here::chosen"]);
    assert_eq!(all[2]["file"], "ledger/src/inline/here/mod.rs");
}

/// The path of each function, and its line.
fn found_in(source: &str) -> Vec<String> {
    let fixture = Fixture::package(&[("src/lib.rs", source)]);
    let outcome = fixture.run("sizes --json --unannotated");
    assert!(!outcome.stderr.contains("cannot show"), "{}", outcome.stderr);
    let all: Vec<Value> = serde_json::from_str(&outcome.output()).unwrap();
    let place = |it: &Value| format!("{} {}", it["function"].as_str().unwrap(), it["line"]);
    let mut found: Vec<_> = all.iter().map(place).collect();
    found.sort();
    found
}

#[test]
fn follows_a_choice_by_cfg_among_items_methods_and_statements() {
    let source = "
        macro_rules! cfg_if {
            (if #[cfg($c:meta)] { $($a:tt)* } else { $($b:tt)* }) => { $($b)* };
        }
        macro_rules! cfg_select { ($c:meta => $a:tt $d:meta => { $($b:tt)* } _ => {}) => { $($b)* }; }
        macro_rules! both { ({ $($a:item)* } { $($b:item)* }) => { $($a)* $($b)* }; }
        cfg_select! {
            any() => { pub async fn item() {} }
            all() => { pub async fn item() {} }
            _ => {}
        }
        both!({ pub async fn first() {} } { pub async fn second() {} });
        pub struct Port;
        impl Port {
            cfg_if! {
                if #[cfg(any())] { pub async fn method(&self) {} }
                else { pub async fn method(&self) {} }
            }
        }
        pub fn outer() {
            cfg_if! { if #[cfg(any())] { async fn never() {} } else { let _x = 1; async fn inner() {} } }
            stringify! { #[cfg(all())] mod quoted { async fn quoted() {} } };
        }";
    assert_eq!(
        found_in(source),
        ["Port::method 17", "first 12", "item 9", "outer::inner 21", "second 12"]
    );
}

#[test]
fn finds_functions_in_any_body() {
    let source = "
        pub static HOOK: fn() = || { async fn in_static() {} };
        pub trait Greet { fn greet() { async fn in_default() {} } }
        pub struct Port;
        impl Port { pub const HOOK: fn() = || { async fn in_constant() {} }; }";
    assert_eq!(found_in(source), ["greet::in_default 3", "in_constant 5", "in_static 2"]);
}
