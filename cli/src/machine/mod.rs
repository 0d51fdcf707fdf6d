//! A function's machine, with the types and sizes that rustc has given it.

mod totals;

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::rc::Rc;

use unsugar_compiler::outline::{
    Annotation, Form, Measurements, Outline, PollLoop, State, Type, ValueKind,
};

use crate::compile::Unit;
use crate::source::Function;
use crate::type_name;
pub use totals::Unknown;

pub struct Machine {
    pub unit: Rc<Unit>,
    pub function: Function,
    pub outline: Outline,
    types: Measurements,
    /// Names the unit, if the function has other sizes in another.
    pub build: Option<String>,
}

/// Fills in [`Machine::build`].
pub fn tell_builds_apart(machines: &mut [Machine]) {
    let mut counts = HashMap::<_, usize>::new();
    let key = |it: &Machine| (it.function.path(), it.function.location());
    machines.iter().for_each(|it| *counts.entry(key(it)).or_default() += 1);
    for machine in machines.iter_mut().filter(|it| counts[&key(it)] > 1) {
        machine.build = Some(machine.unit.describe());
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Size {
    Exactly(u64),
    /// It depends on a type parameter.
    AtLeast(u64),
}

impl Size {
    pub fn exact(self) -> Option<u64> {
        if let Self::Exactly(bytes) = self { Some(bytes) } else { None }
    }

    pub fn at_least(self) -> u64 {
        let (Self::Exactly(bytes) | Self::AtLeast(bytes)) = self;
        bytes
    }

    fn map(self, change: impl FnOnce(u64) -> u64) -> Self {
        match self {
            Self::Exactly(bytes) => Self::Exactly(change(bytes)),
            Self::AtLeast(bytes) => Self::AtLeast(change(bytes)),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(bytes) => write!(formatter, "{bytes}"),
            Self::AtLeast(bytes) => write!(formatter, "{bytes}+"),
        }
    }
}

/// A state's fields, as they lie in memory after the tag.
pub struct Variant<'a> {
    pub state: &'a State,
    pub fields: Vec<Field<'a>>,
    /// From the tag to the end of the last field.
    pub size: Size,
}

pub struct Field<'a> {
    pub name: &'a str,
    pub ty: String,
    pub role: Role<'a>,
    /// A lower bound, after a field of unknown size.
    pub offset: Size,
    /// Unless it depends on a type parameter.
    pub size: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role<'a> {
    Flags,
    Value(&'a ValueKind),
    /// Unused room that keeps later fields where other states have them.
    Hole,
}

impl Field<'_> {
    /// What it holds, where its name does not tell.
    pub fn remark(&self) -> Option<String> {
        Some(match self.role {
            Role::Flags => "drop flags".into(),
            Role::Hole => "keeps later fields in place".into(),
            Role::Value(ValueKind::Temporary) => "a temporary".into(),
            Role::Value(ValueKind::Operand) => "evaluated before the await".into(),
            Role::Value(ValueKind::Variable(name)) if name != self.name => format!("`{name}`"),
            Role::Value(..) => return None,
        })
    }
}

impl Machine {
    pub fn new(unit: Rc<Unit>, function: Function, outline: Outline, types: Measurements) -> Self {
        Self { unit, function, outline, types, build: None }
    }

    /// `file:line`, and the build if that matters.
    pub fn location(&self) -> String {
        let build = self.build.as_ref().map(|it| format!(", in {it}"));
        self.function.location() + &build.unwrap_or_default()
    }

    /// Every number that is shown, for comparing.
    pub fn figures(&self) -> impl Hash + Eq + use<> {
        let of_fields = |it: Variant<'_>| it.fields.iter().map(|it| (it.offset, it.size)).collect();
        let fields: Vec<Vec<_>> = self.variants().map(of_fields).collect();
        (self.size().ok(), self.native_size().ok(), fields)
    }

    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        self.outline.states.iter().map(|state| self.variant(state))
    }

    /// A variant of a `#[repr(u8)]` enum is laid out like a C struct that begins with the tag.
    fn variant<'a>(&'a self, state: &'a State) -> Variant<'a> {
        let (flag_bytes, mut fields) = (self.outline.flag_bytes, Vec::new());
        let mut end = Size::Exactly(self.outline.tag_bytes);
        let mut add = |name, ty, role, &Type { size, align, .. }: &Type| {
            let offset = end.map(|end| end.next_multiple_of(align.unwrap_or(1)));
            end = size.map_or(Size::AtLeast(offset.at_least()), |size| offset.map(|it| it + size));
            fields.push(Field { name, ty, role, offset, size });
        };
        if flag_bytes > 0 && state.name != "Done" {
            let flags = Type {
                name: format!("[u8; {flag_bytes}]"),
                size: Some(flag_bytes),
                align: Some(1),
            };
            add("flags", flags.name.clone(), Role::Flags, &flags);
        }
        for field in &state.fields {
            let (value, ty) = (&self.outline.values[field.value], &self.types.values[field.value]);
            if value.may_be_gone && ty.size == Some(0) && ty.align == Some(1) {
                continue;
            }
            let (name, role) = match field.is_hole {
                true => (&value.hole_name, Role::Hole),
                false => (&value.name, Role::Value(&value.kind)),
            };
            add(name.as_str(), type_name::tidy(&ty.name, &value.kind), role, ty);
        }
        Variant { state, fields, size: end }
    }

    pub fn annotations(&self) -> impl Iterator<Item = (&Annotation, &Type)> {
        self.outline.annotations.iter().zip(&self.types.annotations)
    }

    /// Whether the states and their fields are those of the program, or of the one with our attribute.
    pub fn has_real_states(&self) -> bool {
        self.rewriter().is_none() || self.outline.form == Form::Instrumented
    }

    pub fn poll_loop(&self) -> PollLoop {
        self.outline.poll_loop(&self.types.values)
    }

    /// The fields that cancelling the future in this state drops, in order.
    pub fn cancellation<'a>(&'a self, variant: &Variant<'a>) -> Vec<&'a str> {
        let has_field = |name: &str| variant.fields.iter().any(|it| it.name == name);
        let drops = variant.state.drops.iter().filter(|&&it| !self.types.values[it].is_inert());
        drops.map(|&it| self.outline.values[it].name.as_str()).filter(|it| has_field(it)).collect()
    }

    /// The state that decides the size. One of unknown size may be the largest.
    pub fn largest_state(&self) -> Variant<'_> {
        let rank =
            |it: &Variant<'_>| std::cmp::Reverse((it.size.exact().is_none(), it.size.at_least()));
        self.variants().min_by_key(rank).expect("every machine has `Start`")
    }

    /// "24 bytes; the native future has 32", or what stands in the way of that.
    pub fn summary(&self) -> String {
        let own = match self.size() {
            Ok(Size::Exactly(bytes)) => crate::view::bytes(bytes),
            Ok(Size::AtLeast(bytes)) => {
                format!("{bytes} or more bytes, depending on type parameters")
            }
            Err(cause) => format!("Its size is unknown, as {cause}"),
        };
        match self.native_size() {
            Ok(bytes) => format!("{own}; the native future has {bytes}"),
            Err(Unknown::Generic) => own,
            Err(cause) => format!("{own}; the native size is unknown, as {cause}"),
        }
    }

    /// How the machine that is shown differs from what the program runs.
    pub fn caveat(&self) -> Option<String> {
        match (self.function.item.is_annotated(), self.rewriter()) {
            (true, None) => (self.outline.form == Form::Boxed)
                .then(|| "This is what #[async_trait] puts in the box.".into()),
            (true, Some(other)) => Some(match &self.outline.form {
                Form::Instrumented => format!(
                    "The enum is the body, {} bytes, which {other} keeps inside that future.",
                    self.size_of_enum()
                ),
                Form::Native(reason) => format!(
                    "The states are those of the body as written. Under {other} it stays native: {reason}."
                ),
                Form::Function | Form::Block | Form::Boxed => {
                    format!(
                        "The states are those of the body as written, before {other} changes it."
                    )
                }
            }),
            (false, None) => {
                Some("It has no #[unsugar]; this is the machine that it would get.".into())
            }
            (false, Some(other)) => Some(format!(
                "It has no #[unsugar]; this is the machine that it would get in place of {other}."
            )),
        }
    }
}

impl Variant<'_> {
    /// Of equals, the first. One of unknown size may be the largest.
    pub fn largest_field(&self) -> Option<&Field<'_>> {
        let values = self.fields.iter().filter(|field| matches!(field.role, Role::Value(_)));
        values.min_by_key(|field| std::cmp::Reverse(field.size.unwrap_or(u64::MAX)))
    }

    pub fn bytes_in_holes(&self) -> u64 {
        self.fields.iter().filter(|it| it.role == Role::Hole).filter_map(|it| it.size).sum()
    }
}
