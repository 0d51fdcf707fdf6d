//! The macros that the user's files define or import, as far as their text shows.
//!
//! These are hints. A macro that is missed is taken for the known one of its name, which rustc confirms. One that is
//! out of scope after all is lowered as an unknown macro.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::Item;

use super::tokens::{group, is_mark};

/// The names that other crates give macros of their own, and hardly a function or a module.
const OFTEN_IMPORTED: &str = "bail ensure eprint eprintln print println";

/// The same for a module of the user's crate too, which has no reason to pass on those of std.
const ASSERTIONS: &str =
    "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne unreachable";

/// What the rules of a macro give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expansion {
    Items,
    /// Also of a macro that is only imported.
    Expression,
    /// Several, none, or one with an attribute.
    Statements,
}

/// The macros in scope at some line, by name.
pub type InScope = BTreeMap<String, Expansion>;

#[derive(Default)]
pub struct OwnMacros(Vec<Own>);

struct Own {
    name: String,
    expansion: Expansion,
    /// Lines count from one.
    line: usize,
    /// The first line that its module or block no longer has, unless it stands at the top of the file.
    end: Option<usize>,
    is_imported: bool,
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !(it.is_alphanumeric() || it == '_')).filter(|it| !it.is_empty())
}

impl OwnMacros {
    /// It goes by the layout that rustfmt gives a file.
    pub fn in_file(source: &str) -> Self {
        let (lines, mut macros) =
            (Vec::from_iter(source.trim_start_matches('\u{feff}').lines()), Vec::new());
        for (at, line) in lines.iter().enumerate() {
            let (start, rest) = (line.trim_start(), &lines[at..]);
            let is_imported = start.starts_with("use ");
            let found = match start.strip_prefix("macro_rules!") {
                Some(definition) => Vec::from_iter(words(definition).next().zip(expansion(rest))),
                None if is_imported => imports(rest),
                None => continue,
            };
            // A stand-in for a missing macro is rarely the one in use.
            if found.is_empty()
                || lines[..at].last().is_some_and(|it| it.trim_start().starts_with("#[cfg("))
            {
                continue;
            }
            let is_inside =
                |it: &&&str| it.trim().is_empty() || indentation(it) >= indentation(line);
            let end =
                (indentation(line) > 0).then(|| at + 1 + rest.iter().take_while(is_inside).count());
            macros.extend(found.into_iter().map(|(name, expansion)| Own {
                name: name.into(),
                expansion,
                line: at + 1,
                end,
                is_imported,
            }));
        }
        Self(macros)
    }

    /// Of two with one name, that which holds comes last.
    pub fn at_line(&self, line: usize) -> impl Iterator<Item = (String, Expansion)> {
        let (earlier, later) = self.0.split_at(self.0.partition_point(|it| it.line <= line));
        let (later, earlier) = (later.iter().filter(|it| it.end.is_none()), earlier.iter());
        let visible = later.chain(earlier.filter(move |it| it.end.is_none_or(|end| line < end)));
        visible.map(|it| (it.name.clone(), it.expansion))
    }

    /// Those that the modules below this file can call.
    pub fn handed_down(&self) -> impl Iterator<Item = (String, Expansion)> {
        let visible = self.0.iter().filter(|it| it.end.is_none() && !it.is_imported);
        visible.map(|it| (it.name.clone(), it.expansion))
    }
}

/// The macros that the `use` on the first of these lines takes from a crate that is not their home.
fn imports<'s>(lines: &[&'s str]) -> Vec<(&'s str, Expansion)> {
    let length = lines.iter().position(|it| it.contains(';')).map_or(0, |last| last + 1);
    let home = lines.first().and_then(|it| words(it).nth(1));
    let paths = lines[..length].iter().flat_map(|it| it.split([',', ';']));
    let names =
        paths.filter(|it| !it.trim_end().ends_with(['{', '*'])).filter_map(|it| words(it).last());
    let lists: &[&str] = match home {
        None | Some("std" | "core" | "anyhow") => &[],
        Some("crate" | "super") => &[ASSERTIONS],
        Some(_) => &[ASSERTIONS, OFTEN_IMPORTED],
    };
    let is_a_macro = |name: &&str| lists.iter().flat_map(|it| it.split(' ')).any(|it| it == *name);
    names.filter(is_a_macro).map(|it| (it, Expansion::Expression)).collect()
}

/// That of the definition which begins on the first of these lines.
fn expansion(lines: &[&str]) -> Option<Expansion> {
    let mut depths = lines.iter().scan(0, |depth, line| {
        *depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        Some(*depth)
    });
    let definition: TokenStream =
        lines[..=depths.position(|it| it <= 0)?].join("\n").parse().ok()?;
    let TokenTree::Group(rules) = definition.into_iter().nth(3)? else { return None };
    let rules = Vec::from_iter(rules.stream());
    let bodies = rules.windows(2).filter_map(|pair| match pair {
        [arrow, TokenTree::Group(body)] if is_mark(arrow, ">") => Some(instance(body.stream())),
        _ => None,
    });
    bodies.map(expansion_of_a_rule).max()
}

fn expansion_of_a_rule(body: TokenStream) -> Expansion {
    let items = syn::parse2::<syn::File>(body.clone()).map(|it| it.items).unwrap_or_default();
    let has = |test: fn(&Item) -> bool| items.iter().any(test);
    // A second copy of an `impl` needs a second type.
    let can_be_copied = !has(|it| matches!(it, Item::Impl(_)))
        || has(|it| matches!(it, Item::Struct(_) | Item::Enum(_)));
    if !items.is_empty() && can_be_copied && !has(|it| matches!(it, Item::Macro(_))) {
        return Expansion::Items;
    }
    let mut tokens = Vec::from_iter(body);
    tokens.truncate(tokens.len() - usize::from(tokens.last().is_some_and(|it| is_mark(it, ";"))));
    let is_bare = tokens.first().is_some_and(|it| !is_mark(it, "#"));
    match is_bare && syn::parse2::<syn::Expr>(tokens.into_iter().collect()).is_ok() {
        true => Expansion::Expression,
        false => Expansion::Statements,
    }
}

/// The body of a rule with a name for each fragment, and one round of each repetition.
fn instance(body: TokenStream) -> TokenStream {
    let (mut tokens, mut code) = (body.into_iter(), TokenStream::new());
    while let Some(token) = tokens.next() {
        code.extend(match token {
            TokenTree::Group(it) => group(it.delimiter(), it.span(), instance(it.stream())),
            dollar if is_mark(&dollar, "$") => match tokens.next() {
                Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis => {
                    tokens.find(|it| is_mark(it, "*+?"));
                    instance(it.stream())
                }
                _ => quote!(fragment),
            },
            other => other.into(),
        });
    }
    code
}

#[cfg(test)]
mod tests {
    use super::Expansion::{self, Expression, Items, Statements};
    use super::OwnMacros;

    fn at(source: &str, line: usize) -> Vec<(String, Expansion)> {
        OwnMacros::in_file(source).at_line(line).collect()
    }

    #[test]
    fn the_rules_tell_what_a_macro_gives() {
        for (rules, expected) in [
            ("($($t:tt)*) => { log::trace!($($t)*); };", Expression),
            ("($a:expr) => {{ let b = $a; b }}", Expression),
            ("($($t:tt)*) => { #[cfg(a)] println!($($t)*); }", Statements),
            ("() => {}; ($a:expr) => { $a }", Statements),
            ("($($n:ident),*) => { $(struct $n; impl $n {})* }", Items),
            ("($n:ident) => { impl $n {} }", Statements),
        ] {
            let source = format!("\u{feff}macro_rules! it {{\r\n    {rules}\r\n}}\r\n");
            assert_eq!(at(&source, 9), [("it".to_string(), expected)], "{rules}");
        }
    }

    #[test]
    fn an_inner_import_ends_with_its_module() {
        let source = "use std::println;\nmod tests {\n    use pretty::{\n        assert_eq,\n    };\n\n    // 7\n}\n";
        assert_eq!([1, 7, 9].map(|line| at(source, line).len()), [0, 1, 0]);
    }

    #[test]
    fn a_module_on_the_way_is_no_macro() {
        assert_eq!(at("use cmd::assert::{\n    Assert,\n};\nuse ui::print::*;", 9), []);
    }

    #[test]
    fn the_last_definition_above_holds() {
        let source = "macro_rules! a { () => { 1 } }\n\nmacro_rules! a { () => {} }";
        assert_eq!([2, 4].map(|line| at(source, line).pop().unwrap().1), [Expression, Statements]);
    }

    #[test]
    fn comments_and_broken_definitions_give_no_hint() {
        assert_eq!(
            at("/// macro_rules! a { () => {} }\nmacro_rules! b { (} \nmacro_rules! c {", 9),
            []
        );
    }
}
