//! The types that a named future needs, as annotations to copy into the source.

use unsugar_compiler::outline::{Annotation, Holder};

use super::table;
use crate::machine::Machine;
use crate::type_name;

pub fn types(machine: &Machine) -> String {
    let rows: Vec<_> = machine.annotations().map(|(it, ty)| row(it, &ty.name)).collect();
    let list = match rows.is_empty() {
        true => "// It needs no annotation.\n".into(),
        false => table(&rows, &[]),
    };
    format!("// {}, {}\n{list}", machine.function.path(), machine.location())
}

/// The annotation, and a comment that says where it goes.
fn row(Annotation { line, holder, is_written }: &Annotation, ty: &str) -> Vec<String> {
    let (name, advice) = match holder {
        Holder::Let(name) => (&**name, is_written.then(|| "already written".into())),
        Holder::Pattern(name) => (&**name, Some("move it out of the pattern".into())),
        Holder::Iterator => ("mut items", Some("loop with `while let` over `items.next()`".into())),
        Holder::Future(awaited) => ("future", Some(format!("bind `{awaited}`, and await that"))),
        Holder::Temporary => ("value", Some("a temporary; make it before the await".into())),
        Holder::Bookkeeping => ("value", None),
    };
    let is_writable = type_name::can_be_written(ty) && !matches!(holder, Holder::Bookkeeping);
    if is_writable || *is_written {
        let advice = advice.map(|it| format!(": {it}")).unwrap_or_default();
        return vec![format!("let {name}: {ty}"), format!("// line {line}{advice}")];
    }
    let code = format!("// {name}: {}", type_name::readable(ty));
    vec![code, format!("// line {line}: cannot be written; state a `room(..)`")]
}
