//! The expansion is what people read, so a change to it should show in review.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Item, Meta};
use unsugar_compiler::{Edition, expand};
use unsugar_expand_tests::rust_files;

/// Expands the first item of the file that carries the attribute.
fn expansion(source: &Path) -> String {
    expansion_of(&fs::read_to_string(source).unwrap())
}

fn expansion_of(source: &str) -> String {
    let file = syn::parse_file(source).unwrap();
    let expanded = file.items.into_iter().find_map(|mut item| {
        let attributes = match &mut item {
            Item::Fn(function) => &mut function.attrs,
            Item::Impl(block) => &mut block.attrs,
            _ => return None,
        };
        let ours = attributes.iter().position(|it| it.path().is_ident("unsugar"))?;
        let options = match attributes.remove(ours).meta {
            Meta::List(list) => list.tokens,
            _ => TokenStream::new(),
        };
        Some(expand(options, item.into_token_stream(), Edition::Since2024))
    });
    prettyplease::unparse(&syn::parse2(expanded.expect("an item has the attribute")).unwrap())
}

fn sources() -> Vec<std::path::PathBuf> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let small = ["tour.rs", "branch.rs", "retry_loop.rs", "early_return.rs", "self_borrow.rs"];
    small.iter().map(|name| examples.join(name)).chain(rust_files("snapshots/sources")).collect()
}

#[test]
fn expansions_are_as_recorded() {
    let snapshots = Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots");
    let is_refreshing = env::var_os("SNAPSHOTS").is_some_and(|it| it == "overwrite");
    for source in sources() {
        let (snapshot, actual) = (snapshots.join(source.file_name().unwrap()), expansion(&source));
        assert!(!actual.contains("compile_error"), "{actual}");
        if is_refreshing {
            fs::write(&snapshot, &actual).unwrap();
        }
        let recorded = fs::read_to_string(&snapshot).unwrap_or_default();
        let same = recorded.lines().zip(actual.lines()).take_while(|(old, new)| old == new).count();
        assert!(
            recorded.lines().eq(actual.lines()),
            "{}:{} was {:?} and is now {:?}; if that is meant, run expand-tests/refresh",
            snapshot.display(),
            same + 1,
            recorded.lines().nth(same),
            actual.lines().nth(same),
        );
    }
}

#[test]
fn an_expansion_opens_on_the_enum_and_uses_no_heap_and_no_dyn() {
    for source in sources() {
        let text = expansion(&source);
        let first = syn::parse_file(&text).unwrap().items.remove(0);
        assert!(matches!(first, Item::Enum(_)), "{text}");
        for word in ["Box", "dyn ", "::std::"] {
            assert!(!text.contains(word), "`{word}` in {text}");
        }
    }
}

#[test]
fn the_readme_quotes_the_expansion_of_its_example() {
    let readme = include_str!("../../../README.md");
    let block = |fence| readme.split(fence).nth(1).unwrap().split("```").next().unwrap();
    let unindented = |text: &str| text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let actual = unindented(&expansion_of(block("```rust")));
    for quoted in block("```rust,ignore").split("// ..").map(unindented) {
        assert!(actual.contains(&quoted), "{quoted}\n\nis not in\n\n{actual}");
    }
}

#[test]
fn the_expansion_of_the_readmes_example_is_short_and_opens_on_the_loop() {
    let example = include_str!("../../../README.md").split("```rust").nth(1).unwrap();
    let expansion = expansion_of(example.split("```").next().unwrap());
    let lines: Vec<_> = expansion.lines().collect();
    // These lines are narrower than rustfmt's.
    assert!(lines.len() <= 145, "{} lines:\n{expansion}", lines.len());
    assert!(lines[..60].iter().any(|it| it.contains("State::Done =>")), "{expansion}");
}
