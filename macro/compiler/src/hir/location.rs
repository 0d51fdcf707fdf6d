//! Parts of a variable, as far as syntax tells them apart.

/// A way into a variable, by field names.
///
/// Dereferences do not count on the way, for `boxed.a` and `(*boxed).a` are one place. A last one
/// does: `*boxed` holds those fields, and `boxed` holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    fields: Vec<String>,
    is_pointee: bool,
}

impl Location {
    pub fn field(&self, name: &str) -> Self {
        Self { fields: [&self.fields[..], &[name.to_string()]].concat(), is_pointee: false }
    }

    pub fn join(&self, path: &[String]) -> Self {
        path.iter().fold(self.clone(), |outer, name| outer.field(name))
    }

    pub fn pointee(&self) -> Self {
        Self { is_pointee: true, ..self.clone() }
    }

    pub fn is_whole(&self) -> bool {
        *self == Self::default()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.field_towards(other).is_some()
            || self.fields == other.fields && self.is_pointee <= other.is_pointee
    }

    pub fn surrounds(&self, other: &Self) -> bool {
        self.contains(other) && self != other
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }

    /// The fields that lead to each place which the way passes through, outermost first.
    pub fn passes(&self) -> impl Iterator<Item = &[String]> {
        (0..self.fields.len() + usize::from(self.is_pointee)).map(|end| &self.fields[..end])
    }

    /// The field of this place that holds `inner`.
    pub fn field_towards<'a>(&self, inner: &'a Self) -> Option<&'a str> {
        inner.fields.strip_prefix(&self.fields[..])?.first().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::Location;

    #[test]
    fn a_pointee_lies_between_the_pointer_and_its_fields() {
        let pointer = Location::default();
        let (pointee, field) = (pointer.pointee(), pointer.field("a"));
        assert!(pointer.surrounds(&pointee) && pointee.surrounds(&field));
        assert!(!pointee.contains(&pointer) && !field.contains(&pointee));
        assert_eq!(pointee.field("a"), field);
    }

    #[test]
    fn siblings_do_not_overlap() {
        let (a, b) = (Location::default().field("a"), Location::default().field("b"));
        assert!(!a.overlaps(&b) && !a.pointee().overlaps(&b.field("a")));
    }
}
