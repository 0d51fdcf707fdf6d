//! Options, messages and exit codes, and what is left on disk.

use crate::fixture::{Fixture, assert_contains};

#[test]
fn changes_no_file_and_no_lockfile() {
    let fixture = Fixture::new();
    for stale_lockfile in [None, Some("version = 3\n")] {
        stale_lockfile.inspect(|text| fixture.write("Cargo.lock", text));
        let before = fixture.files();
        // The types come from a path dependency, and from a file that is included by a relative path.
        let shown = fixture.output("show checkout");
        assert_contains(
            &shown,
            &["motto: [u8; 6],", "items: Vec<u32>,", "fut: {async fn record()},"],
        );
        assert_eq!(fixture.files(), before);
    }
    assert_contains(&fixture.error("show checkout --locked"), &["--locked"]);
}

#[test]
fn selects_packages_and_targets() {
    let fixture = Fixture::new();
    assert!(!fixture.run_in("ledger", "graph retry").succeeded);
    assert!(fixture.run_in("ledger", "graph retry --workspace").succeeded);
    assert!(fixture.run_in("ledger", "-p shop graph retry").succeeded);
    assert!(fixture.run_in("..", "graph retry").stderr.contains("could not find `Cargo.toml`"));
    assert_contains(&fixture.error("graph retry --manifest-path ledger/Cargo.toml"), &["record"]);
    assert_contains(&fixture.output("graph open --bin shop"), &["unlock(hour.into())"]);
    assert_contains(&fixture.error("sizes -p shoe"), &["`shoe`; there are: ledger, shop"]);
    assert_contains(&fixture.error("sizes --example x"), &["`x`; there are: wrapping"]);
}

#[test]
fn shows_progress_and_colors_when_asked() {
    let fixture = Fixture::new();
    let plain = fixture.run("show record");
    assert_contains(&plain.stderr, &["Compiling ledger", "Measuring ledger"]);
    assert!(!plain.stdout.contains('\x1b'));
    let colored = fixture.run("show record --quiet --color always");
    assert_eq!(colored.stderr, "");
    assert_contains(&colored.stdout, &["\x1b[35menum\x1b[0m"]);
}

#[test]
fn explains_what_it_cannot_show() {
    let fixture = Fixture::new();
    assert_contains(
        &fixture.error("show refused"),
        &["cannot show `refused`: shop/src/lib.rs:26:"],
    );
    assert_contains(&fixture.error("report"), &["no function has #[unsugar]"]);
    assert_eq!(fixture.output("sizes --json"), "[]\n");

    fixture.write("ledger/src/lib.rs", "pub async fn record() -> u8 { missing().await }");
    assert_contains(&fixture.error("show record"), &["cannot find function `missing`"]);
    assert_contains(&fixture.output("graph record"), &["missing()"]);
    fixture.write("ledger/src/lib.rs", "pub async fn record() { let = 1; }");
    assert_contains(
        &fixture.error("show record"),
        &["skipping ledger/src/lib.rs:1:29", "files that could be parsed"],
    );
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_result() {
    let (fixture, file) = (Fixture::new(), "shop/src/odd_place/texts.rs");
    let page = || {
        fixture.output("report größe quote -o page.html");
        fixture.read("page.html")
    };
    let expected = page();
    assert_contains(
        &expected,
        &[
            "名前: <span class=\"type\">String</span>",
            ">ready(<span class=\"literal\">\"größe 名前\"",
        ],
    );
    fixture.write(file, &format!("\u{feff}{}", fixture.read(file).replace('\n', "\r\n")));
    assert_eq!(page(), expected);
}
