//! Asks which auto traits the native future has, for an enum that has no parameter to carry them.

use core::panic::UnwindSafe;

use super::witness::Witness;

/// Whether a type has some trait.
pub struct Has<const IT: bool>;

/// Answers by method resolution: a method whose bound fails gives way to that of [`Neither`].
impl<N: Send, Known> Witness<N, Known> {
    pub fn native_send(self) -> Witness<N, (Known, Has<true>)> {
        Witness::new()
    }
}

impl<N: Sync, Known> Witness<N, Known> {
    pub fn native_sync(self) -> Witness<N, (Known, Has<true>)> {
        Witness::new()
    }
}

impl<N: UnwindSafe, Known> Witness<N, Known> {
    pub fn native_unwind_safe(self) -> Witness<N, (Known, Has<true>)> {
        Witness::new()
    }
}

/// A trait of the user's with these methods would be ambiguous with this one, and cannot answer.
pub trait Neither<N, Known>: Sized {
    fn native_send(self) -> Witness<N, (Known, Has<false>)> {
        Witness::new()
    }

    fn native_sync(self) -> Witness<N, (Known, Has<false>)> {
        Witness::new()
    }

    fn native_unwind_safe(self) -> Witness<N, (Known, Has<false>)> {
        Witness::new()
    }
}

impl<N, Known> Neither<N, Known> for Witness<N, Known> {}

#[diagnostic::on_unimplemented(
    message = "future cannot be sent between threads safely",
    label = "this future is not `Send`",
    note = "remove `#[unsugar]` from its function, and rustc names the value that is to blame"
)]
pub trait IsSend {}

#[diagnostic::on_unimplemented(
    message = "future cannot be shared between threads safely",
    label = "this future is not `Sync`",
    note = "remove `#[unsugar]` from its function, and rustc names the value that is to blame"
)]
pub trait IsSync {}

#[diagnostic::on_unimplemented(
    message = "future may not be safely transferred across an unwind boundary",
    label = "this future is not `UnwindSafe`",
    note = "remove `#[unsugar]` from its function, and rustc names the value that is to blame"
)]
pub trait IsUnwindSafe {}

#[diagnostic::do_not_recommend]
impl IsSend for Has<true> {}
#[diagnostic::do_not_recommend]
impl IsSync for Has<true> {}
#[diagnostic::do_not_recommend]
impl IsUnwindSafe for Has<true> {}

pub fn require_send<Output>(_: impl Future<Output = Output> + Send) {}
