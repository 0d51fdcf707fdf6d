//! Async functions, each written once and compiled both natively and under `#[unsugar]`.

#![expect(clippy::duplicate_mod, reason = "one source gives both sides of a comparison")]

#[macro_use]
mod subject;
mod by_hand;
mod heap;
mod support;

pub use heap::allocations;
pub use subject::{Ending, Subject};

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
    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        [&self.native, &self.unsugared].into_iter().chain(&self.by_hand)
    }
}

/// Shapes in the proportions in which published crates have them.
pub fn ordinary() -> Vec<Shape> {
    pair(native::ordinary::subjects(), unsugared::ordinary::subjects())
}

/// Shapes that hold an 8 KiB argument.
pub fn large() -> Vec<Shape> {
    pair(native::large::subjects(), unsugared::large::subjects())
}

fn pair(native: Vec<Subject>, unsugared: Vec<Subject>) -> Vec<Shape> {
    let shape = |(native, unsugared): (Subject, Subject)| Shape {
        by_hand: by_hand::subjects().into_iter().find(|subject| subject.name == native.name),
        native,
        unsugared,
    };
    native.into_iter().zip(unsugared).map(shape).collect()
}
