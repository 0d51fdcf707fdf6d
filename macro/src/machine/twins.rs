//! Gives a copy of some code the type of the original, where it can have that.
//!
//! A generic value needs it to be inferred, and a closure cannot have it. Method resolution takes the first candidate
//! whose types unify.

use core::marker::PhantomData;
use core::ops::Deref;

use super::{Moved, Shared, Ty, Unique, any};

pub struct Twins<T, U>(PhantomData<Ty<(T, U)>>);
pub struct Same;
pub struct Different;

/// The call never runs.
pub fn twins<T, U>(_original: impl FnOnce() -> Ty<T>, _copy: U) -> Twins<T, U> {
    any()
}

impl<T> Twins<T, T> {
    pub fn __unify(&self) -> Same {
        Same
    }
}

impl<T, U> Deref for Twins<T, U> {
    type Target = Different;

    fn deref(&self) -> &Different {
        &Different
    }
}

impl Different {
    pub fn __unify(&self) -> Self {
        Self
    }
}

/// Holds unless the mode moves, and so has a copy run whose type is another.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot let a macro move a part of this variable, and give a closure or a coerced value",
    note = "move the part into a new variable with `let`, and give that to the macro"
)]
pub trait GivesTheSame {}

#[diagnostic::do_not_recommend]
impl<Types> GivesTheSame for (Ty<Shared>, Types) {}
#[diagnostic::do_not_recommend]
impl<Types> GivesTheSame for (Ty<Unique>, Types) {}
#[diagnostic::do_not_recommend]
impl GivesTheSame for (Ty<Moved>, Same) {}

pub fn gives_the_same(_: impl GivesTheSame) {}
