//! The size of the whole future, with the attribute and without it.

use std::fmt;

use unsugar_compiler::outline::Form;

use super::{Machine, Size};

/// Why there is no figure.
pub enum Unknown {
    Generic,
    /// The body that this macro leaves for ours cannot be seen.
    Rewritten(String),
    /// Under this macro, no call gives the future.
    OutOfReach(String),
}

impl fmt::Display for Unknown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generic => write!(formatter, "it depends on type parameters"),
            Self::Rewritten(by) => write!(formatter, "{by} changes the body"),
            Self::OutOfReach(by) => write!(formatter, "{by} leaves no future that can be measured"),
        }
    }
}

impl Machine {
    /// The macro that makes the function other than it is written.
    pub fn rewriter(&self) -> Option<String> {
        let (item, types) = (&self.function.item, &self.types);
        // The machine in the box is known, and is all that is measured.
        if self.outline.form == Form::Boxed {
            return None;
        }
        // One that is on a module, or has the function as an argument, shows only in the result.
        let sizes = types.returned.as_ref().and_then(|it| it.size).zip(types.body.size);
        let is_changed = !item.is_annotated() && sizes.is_some_and(|(real, body)| real != body);
        let named = item.rewritten_by().map(|name| format!("#[{name}]"));
        named.or(is_changed.then(|| "a macro around it".into()))
    }

    /// That of the future in the program; without the attribute, the one that it would have.
    pub fn size(&self) -> Result<Size, Unknown> {
        let is_annotated = self.function.item.is_annotated();
        let measured = self.types.returned.as_ref().filter(|_| is_annotated).map(|it| it.size);
        match (measured, self.rewriter()) {
            (Some(Some(bytes)), _) => Ok(Size::Exactly(bytes)),
            (Some(None), None) => Ok(Size::AtLeast(self.size_of_enum().at_least())),
            (None, None) => Ok(self.size_of_enum()),
            (None, Some(by)) if is_annotated => Err(Unknown::OutOfReach(by)),
            (_, Some(by)) => Err(Unknown::Rewritten(by)),
        }
    }

    pub(super) fn size_of_enum(&self) -> Size {
        let sizes: Vec<_> = self.variants().map(|variant| variant.size).collect();
        let aligns = self.types.values.iter().filter_map(|it| it.align);
        let align = aligns.fold(self.outline.tag_bytes, u64::max);
        let bytes = sizes.iter().map(|it| it.at_least()).max().unwrap_or(0).next_multiple_of(align);
        let is_exact = sizes.iter().all(|it| it.exact().is_some());
        if is_exact { Size::Exactly(bytes) } else { Size::AtLeast(bytes) }
    }

    /// That of the future which the function has without our attribute, and with all others.
    pub fn native_size(&self) -> Result<u64, Unknown> {
        let types = &self.types;
        let future = match (self.rewriter(), self.function.item.is_annotated()) {
            (None, _) => &types.body,
            (Some(by), true) => types.rewritten.as_ref().ok_or(Unknown::OutOfReach(by))?,
            (Some(by), false) => types.returned.as_ref().ok_or(Unknown::OutOfReach(by))?,
        };
        future.size.ok_or(Unknown::Generic)
    }

    /// For a column of numbers.
    pub fn size_label(&self) -> String {
        self.size().map_or("?".into(), |size| size.to_string())
    }
}
