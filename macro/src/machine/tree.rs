//! The types of a generic future's fields, as a tree of pairs. A path in it names one of any number.

use super::{Field, Resume, Ty};

pub trait Tree {
    type Left: Tree;
    type Right: Tree;
    type Leaf;
}

impl<T> Tree for Ty<T> {
    type Left = Ty<()>;
    type Right = Ty<()>;
    type Leaf = T;
}

impl<L: Tree, R: Tree> Tree for (L, R) {
    type Left = L;
    type Right = R;
    type Leaf = ();
}

/// The tree that the closure `F` gives. It outlives whatever the closure's captures do.
pub struct Lazily<F>(Ty<F>);

impl<F: FnOnce() -> T, T: Tree> Tree for Lazily<F> {
    type Left = T::Left;
    type Right = T::Right;
    type Leaf = T::Leaf;
}

pub fn lazily<F: FnOnce() -> T, T>(_: F) -> Lazily<F> {
    Lazily(Ty::new())
}

pub type Fields<Code> = <Code as Resume>::Fields;
pub type Left<T> = <T as Tree>::Left;
pub type Right<T> = <T as Tree>::Right;
pub type Leaf<T> = Field<<T as Tree>::Leaf>;
