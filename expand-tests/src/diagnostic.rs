//! Reads rustc's JSON diagnostics.

use serde_json::Value;

/// An error or a warning.
#[derive(Debug)]
pub struct Diagnostic {
    /// `error` or `warning`.
    pub level: String,
    /// The line of the program that it points at.
    pub line: Option<usize>,
    /// The code or the lint, the message, the label of the primary span, and the notes.
    pub summary: String,
    /// All of it, as a terminal would show it.
    pub rendered: String,
}

impl Diagnostic {
    /// Leaves out the closing counts and hints. `file` is the program's path.
    pub(crate) fn parse(json: &str, file: &str) -> Option<Self> {
        let value: Value = serde_json::from_str(json)
            .unwrap_or_else(|_| panic!("the compiler did not give a diagnostic: {json}"));
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (level, message) = (text(&value["level"]), text(&value["message"]));
        let is_count = message.starts_with("aborting due to") || message.ends_with(" emitted");
        if is_count || !(level.starts_with("error") || level == "warning") {
            return None;
        }

        let primary = value["spans"].as_array()?.iter().find(|span| span["is_primary"] == true);
        let label = primary.map(|span| text(&span["label"])).unwrap_or_default();
        let notes = value["children"].as_array()?.iter().map(|note| text(&note["message"]));
        let notes = notes.collect::<Vec<_>>().join("; ");
        Some(Self {
            level,
            line: primary.and_then(|span| line_in(span, file)),
            summary: format!("{} {message}: {label}; {notes}", text(&value["code"]["code"])),
            rendered: text(&value["rendered"]),
        })
    }
}

/// rustc shows a span in another crate's macro at the place where that macro was called.
fn line_in(span: &Value, file: &str) -> Option<usize> {
    if span["file_name"].as_str()? == file {
        span["line_start"].as_u64()?.try_into().ok()
    } else {
        line_in(&span["expansion"]["span"], file)
    }
}
