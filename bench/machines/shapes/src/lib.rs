//! Async functions, each written once and compiled both natively and under `#[unsugar]`.

#![expect(clippy::duplicate_mod, reason = "one source gives both sides of a comparison")]

#[macro_use]
mod subject;
mod by_hand;
mod heap;
mod support;

pub use heap::{Heap, allocated};
pub use subject::{Ending, Subject, Task};
pub use support::{Later, later, text};

#[path = "."]
mod native {
    use unsugar_native::unsugar;
    pub mod large;
    pub mod ordinary;
}

#[path = "."]
mod unsugared {
    use ::unsugar::unsugar;
    pub mod large;
    pub mod ordinary;
}

/// One source, in each way that it is compiled.
pub struct Shape {
    pub native: Subject,
    pub unsugared: Subject,
    pub by_hand: Option<Subject>,
}

impl Shape {
    /// The first two lists have the same names in the same order, and the third has some of them.
    pub fn zip(native: Vec<Subject>, unsugared: Vec<Subject>, by_hand: Vec<Subject>) -> Vec<Self> {
        let shape = |(native, unsugared): (Subject, Subject)| Self {
            by_hand: by_hand.iter().find(|subject| subject.name == native.name).cloned(),
            native,
            unsugared,
        };
        native.into_iter().zip(unsugared).map(shape).collect()
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        [&self.native, &self.unsugared].into_iter().chain(&self.by_hand)
    }
}

/// Shapes in the proportions in which published crates have them.
pub fn ordinary() -> Vec<Shape> {
    Shape::zip(native::ordinary::subjects(), unsugared::ordinary::subjects(), by_hand::subjects())
}

/// Shapes that hold an 8 KiB argument.
pub fn large() -> Vec<Shape> {
    Shape::zip(native::large::subjects(), unsugared::large::subjects(), Vec::new())
}
