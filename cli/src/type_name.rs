//! Makes the types that rustc prints read as people write them.

use unsugar_compiler::outline::{Probe, ValueKind};

/// Leaves out modules, and the places of closures.
pub fn readable(printed: &str) -> String {
    without_modules(&without_scopes(&without_places(printed)))
        .replace("async fn body of ", "async fn ")
}

/// Closures, `async` code and functions are printed with braces, and hidden types with `impl`.
pub fn can_be_written(printed: &str) -> bool {
    let mut words = printed.split(|c: char| !c.is_alphanumeric() && c != '_');
    !printed.contains('{') && !words.any(|it| it == "impl" || it == Probe::SUPPORT_CRATE)
}

/// As [`readable`], for the type of a field.
pub fn tidy(printed: &str, kind: &ValueKind) -> String {
    let name = readable(printed);
    let reserved =
        name.strip_prefix("Reserved<").and_then(|it| it.strip_suffix('>')?.split_once(", "));
    // A receiver that waits for its arguments is a borrow or a value, as the method takes it.
    match reserved.filter(|_| *kind == ValueKind::Operand) {
        Some(("Shared", ty)) => format!("&{ty}"),
        Some(("Unique", ty)) => format!("&mut {ty}"),
        Some(("Moved" | "Copied", ty)) => ty.to_owned(),
        _ => name,
    }
}

/// `{closure@src/main.rs:3:9: 3:12}` becomes `{closure}`.
fn without_places(name: &str) -> String {
    let (mut open_braces, mut previous) = (0, ' ');
    let is_kept = |&c: &char| {
        let is_quoted = std::mem::replace(&mut previous, c) == '\'';
        match c {
            '@' if open_braces == 0 && !is_quoted => open_braces = 1,
            '{' if open_braces > 0 => open_braces += 1,
            '}' if open_braces > 0 => open_braces -= 1,
            _ => {}
        }
        open_braces == 0
    };
    name.chars().filter(is_kept).collect()
}

/// The enum of a block is declared where the block stands, so its path may have `{closure#0}::`.
fn without_scopes(name: &str) -> String {
    let mut parts = name.split("{closure#");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        match part.trim_start_matches(char::is_numeric).strip_prefix("}::") {
            Some(rest) => text + rest,
            None => text + "{closure#" + part,
        }
    })
}

/// `Error` alone would say too little, so it keeps its module.
fn without_modules(name: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '#';
    let (mut tidy, mut parts) = (String::new(), name.split("::").peekable());
    while let Some(part) = parts.next() {
        let Some(next) = parts.peek() else { return tidy + part };
        let before = part.trim_end_matches(is_word);
        let is_module = part[before.len()..].starts_with(|c: char| !c.is_uppercase());
        let is_error = next.split(|c| !is_word(c)).next() == Some("Error");
        match is_module && !is_error {
            true => tidy.push_str(before),
            false => tidy.extend([part, "::"]),
        }
    }
    tidy
}

/// Leaves out the innermost type arguments until the name has at most `width` characters.
pub fn shortened(name: &str, width: usize) -> String {
    let mut attempts = [usize::MAX, 3, 2, 1].into_iter().map(|depth| to_depth(name, depth));
    attempts.find(|it| it.chars().count() <= width).unwrap_or_else(|| to_depth(name, 0))
}

fn to_depth(name: &str, limit: usize) -> String {
    let (mut short, mut depth, mut previous) = (String::new(), 0usize, ' ');
    for c in name.chars() {
        depth = depth.saturating_sub(usize::from(c == '>' && previous != '-'));
        if depth <= limit {
            short.push(c);
        }
        if c == '<' {
            short.push_str(if depth == limit { ".." } else { "" });
            depth += 1;
        }
        previous = c;
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidies() {
        for (printed, expected) in [
            ("std::sync::MutexGuard<'_, std::vec::Vec<u8>>", "MutexGuard<'_, Vec<u8>>"),
            ("Result<(), std::io::Error>", "Result<(), io::Error>"),
            ("<I as std::iter::Iterator>::Item", "<I as Iterator>::Item"),
            (
                "{async fn body of tokio::net::TcpStream::connect<&str>()}",
                "{async fn TcpStream::connect<&str>()}",
            ),
            ("Map<Iter<'_, u8>, {closure@/a@b/c.rs:1:2: 1:5}>", "Map<Iter<'_, u8>, {closure}>"),
            ("Vec<(text::Split<'@'>, u8)>", "Vec<(Split<'@'>, u8)>"),
            ("PollFn<{closure@net::read::{closure#0}}>", "PollFn<{closure}>"),
            ("f::{closure#1}::{closure#0}::FFutureBlock1<u8>", "FFutureBlock1<u8>"),
            ("&mut 接続::r#async::Überweisung", "&mut Überweisung"),
            ("__unsugar::machine::Reserved<Unique, Vec<(u8, u8)>>", "&mut Vec<(u8, u8)>"),
        ] {
            assert_eq!(tidy(printed, &ValueKind::Operand), expected);
        }
    }

    #[test]
    fn shortens_from_the_inside() {
        let name = "Map<Filter<Iter<'_, u8>, fn(u8) -> bool>, {closure}>";
        assert_eq!(shortened(name, 80), name);
        assert_eq!(shortened(name, 30), "Map<Filter<..>, {closure}>");
        assert_eq!(shortened(name, 5), "Map<..>");
    }
}
