//! A function's machine, with the types and sizes that rustc has given it.

use std::fmt;

use unsugar_compiler::outline::{Measurements, Outline, State, Type, ValueKind};

use crate::source::Function;
use crate::type_name;

pub struct Machine {
    pub function: Function,
    pub outline: Outline,
    pub types: Measurements,
}

#[derive(Clone, Copy, PartialEq, Eq)]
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

    /// That of the future in the program; without the attribute, the one that it would have.
    pub fn size(&self) -> Size {
        let sizes: Vec<_> = self.variants().map(|variant| variant.size).collect();
        let aligns = self.types.values.iter().filter_map(|it| it.align);
        let align = aligns.fold(self.outline.tag_bytes, u64::max);
        let bytes = sizes.iter().map(|it| it.at_least()).max().unwrap_or(0).next_multiple_of(align);
        match self.types.generated.as_ref().map(|it| it.size) {
            Some(Some(measured)) => Size::Exactly(measured),
            None if sizes.iter().all(|it| it.exact().is_some()) => Size::Exactly(bytes),
            _ => Size::AtLeast(bytes),
        }
    }

    /// The state that decides the size. One of unknown size may be the largest.
    pub fn largest_state(&self) -> Variant<'_> {
        let rank =
            |it: &Variant<'_>| std::cmp::Reverse((it.size.exact().is_none(), it.size.at_least()));
        self.variants().min_by_key(rank).expect("every machine has `Start`")
    }

    /// "24 bytes; native: 32", or what stands in the way of that.
    pub fn summary(&self) -> String {
        let native = self.types.native.size.map(|it| format!("; the native future has {it}"));
        let own = match self.size() {
            Size::Exactly(bytes) => crate::view::bytes(bytes),
            Size::AtLeast(bytes) => format!("{bytes} or more bytes, depending on type parameters"),
        };
        own + &native.unwrap_or_default()
    }

    /// How the machine that is shown differs from what the program runs.
    pub fn caveat(&self) -> Option<String> {
        let item = &self.function.item;
        match (item.is_annotated(), item.rewritten_by()) {
            (true, None) => None,
            (true, Some(other)) => Some(format!(
                "The states are those of the body as written, before #[{other}] changes it."
            )),
            (false, None) => {
                Some("It has no #[unsugar]; this is the machine that it would get.".into())
            }
            (false, Some(other)) => Some(format!(
                "It has no #[unsugar]; this is the machine that it would get in place of #[{other}]."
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
