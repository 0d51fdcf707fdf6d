//! The types that `support` offers, and their shapes.

use std::collections::BTreeSet;

use super::Topic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Unit,
    Int,
    Point,
    Noisy,
    Fragile,
    Pair,
    Tuple,
    Boxed,
    Smart,
    Row,
    Array,
    Option,
    Choice,
    Outcome,
    /// A struct with fields that a macro can unwrap.
    Parcel,
    /// What `Length` means outside the body.
    Imperial,
    /// What `Length` means in a body that shadows it.
    Metric,
    /// The function's type parameter.
    Generic,
}

impl Type {
    /// Repetition is weight.
    const PLAIN: [Self; 15] = [
        Self::Int,
        Self::Int,
        Self::Point,
        Self::Noisy,
        Self::Noisy,
        Self::Noisy,
        Self::Fragile,
        Self::Pair,
        Self::Pair,
        Self::Tuple,
        Self::Boxed,
        Self::Array,
        Self::Option,
        Self::Option,
        Self::Choice,
    ];

    /// The types that a parameter can have under these topics.
    pub fn storable(topics: &BTreeSet<Topic>) -> Vec<Self> {
        let added = topics.iter().flat_map(|topic| match topic {
            Topic::Deref => &[Self::Smart, Self::Smart, Self::Row][..],
            Topic::Shadows => &[Self::Imperial, Self::Imperial],
            Topic::Arrays => &[Self::Array],
            Topic::Macros => &[Self::Parcel],
            Topic::Namesakes | Topic::Locations | Topic::Joins | Topic::Blocks => &[],
        });
        Self::PLAIN.into_iter().chain(added.flat_map(|&ty| [ty; 3])).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "()",
            Self::Int => "i32",
            Self::Point => "Point",
            Self::Noisy => "Noisy",
            Self::Fragile => "Fragile",
            Self::Pair => "Pair",
            Self::Tuple => "(Pair, Noisy)",
            Self::Boxed => "Box<Pair>",
            Self::Smart => "Smart",
            Self::Row => "Row",
            Self::Imperial => "Imperial",
            Self::Metric => "Length",
            Self::Array => "[Noisy; 2]",
            Self::Option => "Option<Noisy>",
            Self::Choice => "Choice",
            Self::Outcome => "Outcome",
            Self::Parcel => "Parcel",
            Self::Generic => "T",
        }
    }

    pub fn is_copy(self) -> bool {
        matches!(self, Self::Unit | Self::Int | Self::Point)
    }

    /// Whether a pattern of this type can fail.
    pub fn is_refutable(self) -> bool {
        matches!(self, Self::Int | Self::Option | Self::Choice)
    }

    /// The fields that can be moved out one by one.
    pub fn fields(self) -> &'static [(&'static str, Self)] {
        match self {
            Self::Point => &[("x", Self::Int), ("y", Self::Int)],
            Self::Pair => &[("a", Self::Noisy), ("b", Self::Fragile), ("n", Self::Int)],
            Self::Tuple => &[("0", Self::Pair), ("1", Self::Noisy)],
            Self::Parcel => &[
                ("tag", Self::Noisy),
                ("item", Self::Option),
                ("outcome", Self::Outcome),
                ("seal", Self::Fragile),
            ],
            _ => &[],
        }
    }

    /// An expression that makes a value, whose parts log under `label`.
    pub fn fresh(self, label: &str) -> String {
        match self {
            Self::Unit => "()".into(),
            Self::Noisy => format!("noisy({label:?})"),
            Self::Fragile => format!("fragile({label:?})"),
            Self::Tuple | Self::Boxed | Self::Array | Self::Option => {
                format!("<{}>::make({label:?})", self.name())
            }
            _ => format!("{}::make({label:?})", self.name()),
        }
    }
}
