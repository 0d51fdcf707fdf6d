//! Checks for a future that may be moved between polls.

use core::ops::Deref;

use super::{Has, Moved, Ty, any};

#[diagnostic::on_unimplemented(
    message = "#[unsugar(Unpin)] cannot keep a borrowed temporary, or a call that has begun, across this await",
    note = "make the value in a statement of its own, `let value = ..;`"
)]
pub trait LeavesNothing {}

impl LeavesNothing for Moved {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn leaves_nothing<M: LeavesNothing>(_: Ty<M>) {}

/// For a value in a room, whose type no bound of the `impl Unpin` can name.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn require_unpin<T: Unpin>(_: Ty<T>) {}

/// It is `Unpin` if `T` is. Coherence cannot rule that out for a type of this crate, so an `impl Unpin`
/// with this bound conflicts with any other.
pub struct Pinned<T>(T);

/// Answers by method resolution: a `__unpin` whose bound fails gives way to the one behind `Deref`.
pub struct MayBeUnpin<T>(Ty<T>);
pub struct NotUnpin;

pub fn may_be_unpin<T>(_: Ty<T>) -> MayBeUnpin<T> {
    any()
}

impl<T: Unpin> MayBeUnpin<T> {
    pub fn __unpin(&self) -> Has<true> {
        Has
    }
}

impl NotUnpin {
    pub fn __unpin(&self) -> Has<false> {
        Has
    }
}

impl<T> Deref for MayBeUnpin<T> {
    type Target = NotUnpin;

    fn deref(&self) -> &NotUnpin {
        &NotUnpin
    }
}

/// Reads the answer off the type of a closure, which never runs.
pub const fn is_unpin<const IT: bool>(_: &impl FnOnce() -> Has<IT>) -> bool {
    IT
}

#[diagnostic::on_unimplemented(message = "this future awaits one that is not `Unpin`")]
pub trait IsUnpin {}

impl IsUnpin for Has<true> {}

impl<T> Ty<T> {
    /// Makes `T` the type of a variable. A token from outside a block cannot stand for a type that
    /// borrows from the block's own variables.
    pub fn stands_for(self, _: &T) {}
}
