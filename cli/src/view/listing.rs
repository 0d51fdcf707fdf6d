//! The enum and the poll loop, as text.

use unicode_width::UnicodeWidthStr;
use unsugar_compiler::outline::PollLoop;

use super::padding;
use crate::machine::{Field, Machine, Role, Size, Variant};
use crate::type_name::shortened;

const MAX_TYPE_WIDTH: usize = 56;

/// Lines that belong to one state, or to none.
pub struct Passage {
    pub state: Option<usize>,
    pub text: String,
}

impl Passage {
    fn plain(text: impl Into<String>) -> Self {
        Self { state: None, text: text.into() }
    }
}

pub fn show(machine: &Machine) -> String {
    let title = format!("{}, {}", machine.function.path(), machine.location());
    let notes = [title, machine.summary() + "."].into_iter().chain(machine.caveat());
    let mut text: String = notes.map(|note| format!("// {note}\n")).collect();
    for passages in [definition(machine), poll_loop(machine)] {
        text.push('\n');
        text.extend(passages.into_iter().map(|it| it.text));
    }
    text
}

/// A line of the enum, and what stands in the comment beside it.
struct Row {
    code: String,
    size: String,
    remark: Option<String>,
}

pub fn definition(machine: &Machine) -> Vec<Passage> {
    let variants: Vec<_> = machine.variants().collect();
    let rows: Vec<_> = variants.iter().map(rows).collect();
    let widest = |cell: fn(&Row) -> &str| {
        rows.iter().flatten().map(|it| cell(it).width()).max().unwrap_or(0)
    };
    let (code_width, size_width) = (widest(|row| &row.code), widest(|row| &row.size));

    let mut passages = vec![Passage::plain(format!("enum {} {{\n", machine.outline.future))];
    for (position, (variant, rows)) in variants.iter().zip(&rows).enumerate() {
        let (Variant { state, fields, .. }, drops) = (variant, machine.cancellation(variant));
        let drops = (!drops.is_empty())
            .then(|| format!("    /// Cancelling drops {}.\n", drops.join(", then ")));
        let doc = state
            .awaiting
            .iter()
            .map(|it| format!("    /// Awaiting `{it}` on line {}.\n", state.line));
        let lines = rows.iter().map(|Row { code, size, remark }| {
            let (gap, remark) = (padding(code, code_width), remark.as_deref().unwrap_or_default());
            format!("{code}{gap}  // {size:>size_width$}{remark}\n")
        });
        let end = (!fields.is_empty()).then(|| "    },\n".to_owned());
        passages.push(Passage {
            state: Some(position),
            text: doc.chain(drops).chain(lines).chain(end).collect(),
        });
    }
    passages.push(Passage::plain("}\n"));
    passages
}

fn rows(Variant { state, fields, size }: &Variant<'_>) -> Vec<Row> {
    let code = format!("    {}{}", state.name, if fields.is_empty() { "," } else { " {" });
    let unit = if *size == Size::Exactly(1) { " byte" } else { " bytes" };
    let head = Row { code, size: size.to_string(), remark: Some(unit.into()) };
    std::iter::once(head).chain(fields.iter().map(row)).collect()
}

fn row(field: &Field<'_>) -> Row {
    let (name, ty) = (field.name, shortened(&field.ty, MAX_TYPE_WIDTH));
    let code = match field.role {
        Role::Hole => format!("        {name}: Hole<{ty}>,"),
        Role::Flags | Role::Value(..) => format!("        {name}: {ty},"),
    };
    let size = field.size.map_or("?".into(), |size| size.to_string());
    Row { code, size, remark: field.remark().map(|remark| format!("  {remark}")) }
}

pub fn poll_loop(machine: &Machine) -> Vec<Passage> {
    let (outline, PollLoop { prelude, variable, arms }) = (&machine.outline, machine.poll_loop());
    let continues = arms.iter().any(|arm| arm.code.contains("continue 'poll"));
    let label = if continues { "'poll: " } else { "" };
    let arms = arms.iter().map(|arm| {
        let lines: String = arm.code.lines().map(|line| format!("{:12}{line}\n", "")).collect();
        Passage {
            state: arm.state,
            text: format!("        {} => {{\n{lines}        }}\n", arm.name),
        }
    });
    let done = Passage {
        state: Some(outline.states.len() - 1),
        text: "        Done => panic!(\"polled after completion\"),\n".into(),
    };
    let prelude: String = prelude.lines().map(|line| format!("{line}\n")).collect();
    let head = Passage::plain(format!("{prelude}{label}loop {{\n    match {variable} {{\n"));
    std::iter::once(head).chain(arms).chain([done, Passage::plain("    }\n}\n")]).collect()
}
