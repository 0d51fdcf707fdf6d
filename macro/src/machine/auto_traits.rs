//! Lends the native future's `Send` and `Sync` to an enum that has no parameter to carry them.

use core::marker::PhantomData;
use core::ops::Deref;

/// Whether the native future has some auto trait.
pub struct Native<const HAS: bool>;

#[diagnostic::on_unimplemented(
    message = "future cannot be sent between threads safely",
    label = "this future is not `Send`",
    note = "remove `#[unsugar]` from its function, and rustc names the value that is to blame"
)]
pub trait IsSend {}
#[diagnostic::do_not_recommend]
impl IsSend for Native<true> {}

#[diagnostic::on_unimplemented(
    message = "future cannot be shared between threads safely",
    label = "this future is not `Sync`",
    note = "remove `#[unsugar]` from its function, and rustc names the value that is to blame"
)]
pub trait IsSync {}
#[diagnostic::do_not_recommend]
impl IsSync for Native<true> {}

/// Answers by method resolution: a method whose bound fails gives way to that of `Neither`.
pub struct AutoTraits<T>(PhantomData<T>);

impl<T> AutoTraits<T> {
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

impl<T: Send> AutoTraits<T> {
    pub fn send(&self) -> Native<true> {
        Native
    }
}

impl<T: Sync> AutoTraits<T> {
    pub fn sync(&self) -> Native<true> {
        Native
    }
}

pub struct Neither;

impl Neither {
    pub fn send(&self) -> Native<false> {
        Native
    }

    pub fn sync(&self) -> Native<false> {
        Native
    }
}

impl<T> Deref for AutoTraits<T> {
    type Target = Neither;

    fn deref(&self) -> &Neither {
        &Neither
    }
}

pub fn require_send(_: impl Send) {}

/// Reads `(Send, Sync)` off the type of a closure, which never runs.
pub const fn auto_traits_of<const SEND: bool, const SYNC: bool>(
    _: &impl FnOnce() -> (Native<SEND>, Native<SYNC>),
) -> (bool, bool) {
    (SEND, SYNC)
}
