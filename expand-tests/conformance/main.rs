//! The conformance cases in edition 2024.

// The copies of a body allow `warnings`, which does not cover a lint that is denied.
#![deny(unused)]

mod both_editions;
#[allow(dead_code, unused_macros)]
mod harness;
mod wiring;

wiring::topics![only_2024];

#[test]
#[cfg(not(miri))] // Miri hides the file system.
fn every_case_file_is_listed() {
    let listed = [TOPICS, both_editions::TOPICS].concat();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).unwrap() {
        let path = file.unwrap().path();
        let topic = path.file_stem().unwrap().to_str().unwrap();
        assert!(listed.contains(&topic), "add `{topic}` to the list in both_editions.rs");
    }
}

#[test]
#[should_panic(expected = "native:  drop second=1\n  unsugar: drop first=1")]
fn a_difference_in_drop_order_is_noticed() {
    use harness::noisy;

    wiring::assert_agree(
        |driver| {
            driver.run(async {
                let (_first, _second) = (noisy("first"), noisy("second"));
            });
        },
        |driver| {
            driver.run(async {
                let _both = (noisy("first"), noisy("second"));
            });
        },
    );
}
