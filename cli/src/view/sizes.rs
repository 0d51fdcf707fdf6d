//! The table of sizes, for people and for scripts.

use anyhow::Result;
use serde_json::{Value, json};
use unsugar_compiler::outline::ValueKind;

use super::{bytes, table};
use crate::machine::{Field, Machine, Role, Size, Variant};
use crate::type_name::shortened;

const MAX_TYPE_WIDTH: usize = 40;

pub fn sizes(machines: &[Machine]) -> String {
    if machines.is_empty() {
        return String::new();
    }
    let head = ["Bytes", "Native", "Function", "Largest state", "Its largest field"];
    let rows = machines.iter().map(|machine| {
        let function = &machine.function;
        let is_ambiguous =
            machines.iter().filter(|it| it.function.path() == function.path()).count() > 1;
        let name = match is_ambiguous {
            true => format!("{} ({})", function.path(), function.location()),
            false => function.path(),
        };
        let native = machine.types.native.size.map_or("?".into(), |it| it.to_string());
        let [state, field] = blame(machine);
        vec![machine.size().to_string(), native, name, state, field]
    });
    let rows: Vec<_> = std::iter::once(head.map(String::from).into()).chain(rows).collect();
    let is_generic =
        |it: &Machine| matches!(it.size(), Size::AtLeast(_)) || it.types.native.size.is_none();
    let note = "\nA size with `+` or `?` depends on type parameters.\n";
    table(&rows, &[0, 1]) + if machines.iter().any(is_generic) { note } else { "" }
}

/// The largest state, and its largest field.
fn blame(machine: &Machine) -> [String; 2] {
    let item = &machine.function.item;
    if let Some(other) = item.rewritten_by().filter(|_| item.is_annotated()) {
        return ["?".into(), format!("unknown: #[{other}] changes the body")];
    }
    let variant = machine.largest_state();
    let field = variant.largest_field().map(|field| {
        let size = field.size.map_or("generic".into(), bytes);
        // Holes are worth a mention where they are more to blame.
        let holes =
            Some(variant.bytes_in_holes()).filter(|&it| field.size.is_some_and(|size| it > size));
        let holes = holes.map(|it| format!(", and {} of holes", bytes(it))).unwrap_or_default();
        format!("{}: {} ({size}){holes}", field.name, shortened(&field.ty, MAX_TYPE_WIDTH))
    });
    [format!("{}, line {}", variant.state.name, variant.state.line), field.unwrap_or_default()]
}

pub fn sizes_json(machines: &[Machine]) -> Result<String> {
    let list: Vec<_> = machines.iter().map(machine_json).collect();
    Ok(serde_json::to_string_pretty(&list)? + "\n")
}

fn machine_json(machine: &Machine) -> Value {
    let (function, largest) = (&machine.function, machine.largest_state());
    json!({
        "function": function.path(),
        "package": function.target.package,
        "target": function.target.name(),
        "file": function.file.name,
        "line": function.line(),
        "future": machine.outline.future,
        "annotated": function.item.is_annotated(),
        "rewritten_by": function.item.rewritten_by(),
        "size": machine.size().exact(),
        "min_size": machine.size().at_least(),
        "native_size": machine.types.native.size,
        "largest_state": largest.state.name,
        "largest_field": largest.largest_field().map(|field| field.name),
        "states": machine.variants().map(|it| variant_json(&it)).collect::<Vec<_>>(),
    })
}

fn variant_json(Variant { state, fields, size }: &Variant<'_>) -> Value {
    json!({
        "name": state.name,
        "awaiting": state.awaiting,
        "line": state.line,
        "size": size.exact(),
        "fields": fields.iter().map(field_json).collect::<Vec<_>>(),
    })
}

fn field_json(field: &Field<'_>) -> Value {
    json!({
        "name": field.name,
        "type": field.ty,
        "kind": kind(field.role),
        "offset": field.size.and(field.offset.exact()),
        "size": field.size,
    })
}

pub(super) fn kind(role: Role<'_>) -> &'static str {
    match role {
        Role::Flags => "flags",
        Role::Hole => "hole",
        Role::Value(ValueKind::Variable(_)) => "variable",
        Role::Value(ValueKind::Future) => "future",
        Role::Value(ValueKind::Temporary) => "temporary",
        Role::Value(ValueKind::Operand) => "operand",
    }
}
