//! Files that are reached twice, through links, or by odd paths.

use crate::fixture::{Fixture, assert_contains, assert_native_sizes, named};

const SHARED: &str = "pub async fn hold() { let it = [0u8; super::BYTES]; std::future::ready(()).await; drop(&it); }";

fn holding(bytes: usize) -> String {
    SHARED.replace("super::BYTES", &bytes.to_string())
}

fn printing(modules: &[&str]) -> String {
    let line = |path| {
        format!(
            "println!(\"{}::hold {{}}\", size_of_val(&{path}::hold()));",
            str::replace(path, "r#", "")
        )
    };
    format!("fn main() {{ {} }}", modules.iter().copied().map(line).collect::<String>())
}

#[test]
fn each_module_of_one_file_has_its_own_size() {
    let main = r#"
        #[path = "."] mod small { const BYTES: usize = 10; pub mod shared; }
        #[path = "."] mod r#type { const BYTES: usize = 2000; pub mod shared; }
        #[path = "."] mod linked { const BYTES: usize = 300; pub mod alias; }
        mod pasted { const BYTES: usize = 40; pub mod here { std::include!("shared.rs",); } }
        macro_rules! unseen {
            () => { #[path = "."] mod unseen { const BYTES: usize = 5; mod shared; } };
        }
        unseen!();"#;
    let print = printing(&["small::shared", "r#type::shared", "linked::alias", "pasted::here"]);
    let fixture = Fixture::package(&[
        ("src/main.rs", &(main.to_owned() + &print)),
        ("src/shared.rs", SHARED),
    ]);
    fixture.link("src/alias.rs", "shared.rs");
    let all = fixture.sizes("");
    assert_native_sizes(&all, &mut fixture.cargo("run"));
    assert_eq!(named(&all, "small::shared::hold")["size"], 12);
    assert_contains(&fixture.output("show type::shared::hold"), &["it: [u8; 2000],"]);
    assert_contains(&fixture.error("show shared.rs:1"), &["ambiguous", "pasted::here::hold"]);
}

#[test]
fn each_target_of_one_file_has_its_own_size() {
    let root =
        |bytes| format!("const BYTES: usize = {bytes}; mod shared; {}", printing(&["shared"]));
    let fixture = Fixture::package(&[
        ("src/lib.rs", &root(10)),
        ("src/main.rs", &root(700)),
        ("src/shared.rs", SHARED),
    ]);
    let all = fixture.sizes("");
    assert_native_sizes(&all[..1], &mut fixture.cargo("run"));
    assert_eq!((all.len(), &all[1]["native_size"]), (2, &12.into()));
    assert_contains(&fixture.error("show hold"), &["lib solo: 12 bytes", "bin solo: 702 bytes"]);
}

#[test]
fn paths_lead_where_the_file_system_says() {
    let fixture = Fixture::package(&[
        ("vendor/deep/mod.rs", r#"#[path = "../beside.rs"] pub mod beside;"#),
        ("vendor/beside.rs", &holding(1000)),
        ("src/beside.rs", &holding(1)),
        ("vendor/file.rs", "pub mod child;"),
        ("vendor/file/child.rs", &holding(2)),
        ("src/file/child.rs", &holding(200)),
        ("far/away.rs", &holding(30)),
    ]);
    fixture.link("src/deep", "../vendor/deep");
    fixture.link("src/file.rs", "../vendor/file.rs");
    let far = fixture.root().join("far/away.rs");
    let print = printing(&["deep::beside", "file::child", "far"]);
    fixture
        .write("src/main.rs", &format!("mod deep; mod file; #[path = {far:?}] mod far; {print}"));
    let all = fixture.sizes("");
    assert_native_sizes(&all, &mut fixture.cargo("run"));
    assert_eq!(named(&all, "deep::beside::hold")["file"], "vendor/beside.rs");

    fixture.link("../shortcut", "my workspace");
    assert_eq!(fixture.sizes("--manifest-path ../shortcut/Cargo.toml"), all);
}

#[test]
fn the_graph_of_a_file_in_two_targets_needs_no_build() {
    let fixture = Fixture::package(&[
        ("src/lib.rs", "mod shared;"),
        ("src/main.rs", "mod shared; fn main() {}"),
        ("src/shared.rs", "async fn hold() { missing().await }"),
    ]);
    assert_contains(&fixture.output("graph hold"), &["missing()"]);
}
