//! The table of sizes, for people and for scripts.

use anyhow::Result;
use serde_json::{Value, json};
use unsugar_compiler::outline::{Form, ValueKind};

use super::{bytes, table};
use crate::machine::{Field, Machine, Role, Size, Unknown, Variant};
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
            true => format!("{} ({})", function.path(), machine.location()),
            false => function.path(),
        };
        let native = machine.native_size().map_or("?".into(), |it| it.to_string());
        let [state, field] = blame(machine);
        vec![machine.size_label(), native, name, state, field]
    });
    let rows: Vec<_> = std::iter::once(head.map(String::from).into()).chain(rows).collect();
    let is_generic = |it: &Machine| {
        matches!(it.size(), Ok(Size::AtLeast(_)))
            || matches!(it.native_size(), Err(Unknown::Generic))
    };
    let explained = machines.iter().filter_map(|it| {
        Some(format!("`{}` has a `?` because {}.\n", it.function.path(), obstacle(it)?))
    });
    let mut notes: Vec<_> = explained.collect();
    if machines.iter().any(is_generic) {
        let others = if notes.is_empty() { "A" } else { "Any other" };
        notes.push(format!("{others} size with `+` or `?` depends on type parameters.\n"));
    }
    table(&rows, &[0, 1]) + if notes.is_empty() { "" } else { "\n" } + &notes.concat()
}

/// What hides a size, other than a type parameter.
fn obstacle(machine: &Machine) -> Option<String> {
    let causes = [machine.native_size().err(), machine.size().err()].into_iter().flatten();
    causes.into_iter().find(|it| !matches!(it, Unknown::Generic)).map(|it| it.to_string())
}

/// The largest state, and its largest field.
fn blame(machine: &Machine) -> [String; 2] {
    if let Some(other) = machine.rewriter().filter(|_| !machine.has_real_states()) {
        return ["?".into(), format!("unknown: {other} changes the body")];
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
    let (function, size) = (&machine.function, machine.size().ok());
    let largest = machine.has_real_states().then(|| machine.largest_state());
    json!({
        "function": function.path(),
        "package": function.target.package,
        "target": function.target.name(),
        "test": machine.unit.is_test(),
        "platform": machine.unit.platform(),
        "file": function.file.name,
        "line": function.line(),
        "future": machine.outline.future,
        "form": form(&machine.outline.form),
        "annotated": function.item.is_annotated(),
        "rewritten_by": function.item.rewritten_by(),
        "size": size.and_then(Size::exact),
        "min_size": size.map(Size::at_least),
        "native_size": machine.native_size().ok(),
        "unknown_because": obstacle(machine),
        "largest_state": largest.as_ref().map(|it| &it.state.name),
        "largest_field": largest.as_ref().and_then(Variant::largest_field).map(|field| field.name),
        "states": machine.variants().map(|it| variant_json(&it)).collect::<Vec<_>>(),
    })
}

fn form(form: &Form) -> &'static str {
    match form {
        Form::Function => "function",
        Form::Block => "block",
        Form::Instrumented => "instrumented",
        Form::Boxed => "boxed",
        Form::Native(_) => "native",
    }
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
