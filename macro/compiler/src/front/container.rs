//! Whether a function stands in an `impl` block, which its own tokens do not show.
//!
//! It is a hint from the layout of the file. Generated code fails to compile where it is wrong.

use super::own_macros::indentation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Container {
    #[default]
    Unknown,
    InherentImpl,
    TraitImpl,
}

impl Container {
    /// That of the item on the last of these lines.
    pub fn above(lines: &[String]) -> Self {
        let Some((own, earlier)) = lines.split_last().filter(|it| indentation(it.0) > 0) else {
            return Self::Unknown;
        };
        let is_outside = |it: &String| !it.trim().is_empty() && indentation(it) < indentation(own);
        let is_a_start = |it: &String| {
            !["{", "where", ">", "//"].iter().any(|mark| it.trim_start().starts_with(mark))
        };
        let Some(start) = earlier.iter().rposition(|it| is_outside(it) && is_a_start(it)) else {
            return Self::Unknown;
        };
        let text = earlier[start..].join(" ");
        let header =
            text.split('{').next().unwrap_or_default().trim_start().trim_start_matches("unsafe ");
        match header.strip_prefix("impl").filter(|it| it.starts_with([' ', '<'])) {
            Some(header) if header.contains(" for ") => Self::TraitImpl,
            Some(_) => Self::InherentImpl,
            None => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Container::{self, InherentImpl, TraitImpl, Unknown};

    #[test]
    fn the_header_is_the_nearest_start_further_left() {
        for (source, expected) in [
            (
                "impl<T> A<T>\nwhere\n    T: for<'a> B<'a>,\n{\n    fn a() {}\n\n    async fn b() {",
                InherentImpl,
            ),
            ("unsafe impl<T> B\n    for A<T>\n{\n// c\n    async fn b() {", TraitImpl),
            ("impl A {\n    fn a() {\n        async fn b() {", Unknown),
            ("impl A {}\nasync fn b() {", Unknown),
            ("implement! {\n    async fn b() {", Unknown),
        ] {
            let lines = Vec::from_iter(source.lines().map(String::from));
            assert_eq!(Container::above(&lines), expected, "{source}");
        }
    }
}
