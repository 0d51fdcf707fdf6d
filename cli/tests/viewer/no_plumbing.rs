//! The views of the conformance cases, which have every form that the macro accepts.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::Item;
use unsugar_compiler::Edition;
use unsugar_compiler::outline::AsyncFn;

use crate::fixture::PACKAGE;

fn sources(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

fn functions(items: &[Item]) -> Vec<AsyncFn> {
    let of_item = |item: &Item| match item {
        Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => functions(items),
        _ => AsyncFn::all_in(item, None),
    };
    items.iter().flat_map(of_item).collect()
}

fn names(code: TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Group(it) => names(it.stream()),
        TokenTree::Ident(it) => vec![it.to_string()],
        _ => Vec::new(),
    };
    code.into_iter().flat_map(of_token).collect()
}

/// Whether the manual explains it, or it is a name that the source has with a number.
fn is_explained(name: &str, source: &str) -> bool {
    const WORDS: &str = "stored ready poll cx Ready fut drop store then_drop hold extend reserve indexed \
        maybe_first is_overloaded peek Alternatives default is_next is_latest on_break on_continue \
        state continue return let mut if else match const raw unsafe unreachable panic cfg debug_assertions \
        true false _ Some None Ok Err Pin new_unchecked into_iter next iterator write_fmt format_args \
        temp operand begun result value test scoped argument _field _unbound part left right \
        doc stringify scope_of assertion_failed Branch NoBranch Default";
    let is_suffix = |it: char| it.is_ascii_digit() || it == '_';
    let stem = name.trim_start_matches("r#").trim_end_matches(is_suffix);
    let is_label = name.starts_with(char::is_uppercase) && name.contains(char::is_numeric);
    is_label
        || stem.ends_with("_scope") && stem != "_scope"
        || source
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .any(|it| it.trim_end_matches(is_suffix) == stem)
        || WORDS.split(' ').any(|it| it == stem)
}

#[test]
fn a_view_has_only_the_users_names_and_those_of_the_manual() {
    let (mut shown, mut faults) = (0, Vec::new());
    for path in sources(&Path::new(PACKAGE).join("../expand-tests/conformance/cases")) {
        let Ok(file) = syn::parse_file(&fs::read_to_string(&path).unwrap()) else { continue };
        for function in functions(&file.items) {
            let place = format!("{}: {}", path.display(), function.name());
            let outline = match function.outline(Edition::Before2024, &mut |_| true) {
                Ok(outline) => outline,
                Err(error) if error.to_string().contains("#[unsugar]") => continue,
                Err(error) => {
                    faults.push(format!("{place}: {error}"));
                    continue;
                }
            };
            let (code, source) = (outline.poll_loop(&[]), function.span().source_text().unwrap());
            let arms = code.arms.iter().map(|it| format!("\n{{ {}\n}}", it.code));
            let text = code.prelude + &arms.collect::<String>();
            let mut strange = names(text.parse().unwrap());
            strange.retain(|it| !is_explained(it, &source));
            if !strange.is_empty()
                || syn::parse_str::<syn::Block>(&format!("{{ {text} }}")).is_err()
            {
                faults.push(format!("{place}: {strange:?}\n{source}\n{text}"));
            }
            shown += 1;
        }
    }
    assert!(faults.is_empty(), "{} of {shown}:\n{}", faults.len(), faults.join("\n\n"));
    assert!(shown > 250, "{shown}");
}
