//! Colored code.

use std::ops::Range;

use html_escape::encode_text;
use syn::spanned::Spanned;

use crate::machine::Machine;
use crate::view::highlight::{Class, highlight};
use crate::view::listing::Passage;

/// Text, and its classes.
struct Colored<'a> {
    text: &'a str,
    pieces: Vec<(Range<usize>, Class)>,
}

impl<'a> Colored<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, pieces: highlight(text) }
    }

    fn html(&self, range: Range<usize>) -> String {
        let first = self.pieces.partition_point(|(piece, _)| piece.end <= range.start);
        let pieces = self.pieces[first..].iter().take_while(|(piece, _)| piece.start < range.end);
        let spans = pieces.map(|(piece, class)| {
            let text =
                encode_text(&self.text[piece.start.max(range.start)..piece.end.min(range.end)]);
            let class = match class {
                Class::Plain => return text.into_owned(),
                Class::Keyword => "keyword",
                Class::Type => "type",
                Class::Literal => "literal",
                Class::Comment => "comment",
            };
            format!("<span class=\"{class}\">{text}</span>")
        });
        spans.collect()
    }
}

pub fn passages(passages: &[Passage]) -> String {
    let text: String = passages.iter().map(|it| it.text.as_str()).collect();
    let (colored, mut end) = (Colored::new(&text), 0);
    let blocks = passages.iter().map(|Passage { state, text }| {
        end += text.len();
        let state = state.map(|state| format!(" data-state=\"{state}\"")).unwrap_or_default();
        format!("<span class=\"passage\"{state}>{}</span>", colored.html(end - text.len()..end))
    });
    blocks.collect()
}

/// The function with its line numbers, and a mark on each await.
pub fn source(machine: &Machine) -> String {
    let (file, function) = (&machine.function.file, machine.function.item.syntax());
    let first = function.sig.span().start();
    let (start, end) =
        (file.offset(first), file.offset(function.block.brace_token.span.close().end()));
    let colored = Colored::new(&file.text[start..end]);
    let marks = machine.outline.states.iter().map(|state| {
        file.offset(state.source.start) - start..file.offset(state.source.end) - start
    });
    let marks: Vec<_> = marks.collect();
    let last_line = colored.text.lines().next_back().unwrap_or_default();
    let indent = &last_line[..last_line.len() - last_line.trim_start().len()];

    let mut offset = 0;
    let lines = colored.text.split('\n').zip(first.line..).map(|(line, number)| {
        let line_end = offset + line.len();
        let code = line_end - line.trim_start().len()..line_end;
        offset = line_end + 1;
        let spaces = &line[..line.len() - code.len()];
        let spaces = spaces.strip_prefix(indent).unwrap_or(spaces);
        format!(
            "<span class=\"line\" data-line=\"{number}\">{spaces}{}\n</span>",
            marked(&colored, code, &marks)
        )
    });
    lines.collect()
}

/// An await may be inside another's operand. The inner one comes first, and is the one to choose.
fn marked(colored: &Colored<'_>, line: Range<usize>, marks: &[Range<usize>]) -> String {
    let ends = marks.iter().flat_map(|mark| [mark.start, mark.end]).filter(|it| line.contains(it));
    let mut cuts: Vec<_> = ends.chain([line.start, line.end]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let stretches = cuts.windows(2).map(|cut| {
        let states = (0..marks.len()).filter(|&state| marks[state].contains(&cut[0]));
        let (states, html): (Vec<_>, _) =
            (states.map(|it| it.to_string()).collect(), colored.html(cut[0]..cut[1]));
        if states.is_empty() {
            html
        } else {
            format!("<mark data-state=\"{}\">{html}</mark>", states.join(" "))
        }
    });
    stretches.collect()
}
