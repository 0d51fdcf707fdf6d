//! The `//~ level: text` comments of a program.

use std::fmt::Write;

use crate::Diagnostic;

/// One expected diagnostic.
#[derive(Debug)]
pub struct Mark<'a> {
    /// Counted from 1.
    pub line: usize,
    /// `error` or `warning`.
    pub level: &'a str,
    /// A part of [`Diagnostic::summary`].
    pub text: &'a str,
}

/// Every mark in `source`. A line may have several, and `//~^` marks the line above.
pub fn marks(source: &str) -> Vec<Mark<'_>> {
    let mut marks = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        for mark in line.split("//~").skip(1) {
            let (line, mark) = mark.strip_prefix('^').map_or((number, mark), |it| (number - 1, it));
            let (level, text) = mark.split_once(':').expect("a mark is `//~ level: text`");
            marks.push(Mark { line, level: level.trim(), text: text.trim() });
        }
    }
    marks
}

/// Takes out the diagnostic of each mark, and describes the marks that have none.
pub(crate) fn take_marked(source: &str, diagnostics: &mut Vec<Diagnostic>) -> String {
    let mut report = String::new();
    for Mark { line, level, text } in marks(source) {
        let fits = |it: &Diagnostic| {
            it.line == Some(line) && it.level == level && it.summary.contains(text)
        };
        match diagnostics.iter().position(fits) {
            Some(position) => drop(diagnostics.remove(position)),
            None => writeln!(report, "MISSING on line {line}: {level}: {text}").unwrap(),
        }
    }
    report
}
