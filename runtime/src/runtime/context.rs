//! Which runtime is current on this thread.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use super::Handle;

thread_local! {
    // With no destructor, this still works while other thread-locals are being destroyed, one of
    // which may hold a runtime. The last `EnterGuard` empties it.
    static CURRENT: ManuallyDrop<RefCell<Option<Handle>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Keeps a runtime current on this thread. Drop nested guards in reverse order of creation.
///
/// ```
/// use unsugar_runtime::{Handle, Runtime};
///
/// let runtime = Runtime::new()?;
/// let guard = runtime.enter();
/// assert!(Handle::try_current().is_some());
/// drop(guard);
/// assert!(Handle::try_current().is_none());
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
#[must_use = "the runtime is current only while the guard lives"]
pub struct EnterGuard<'a> {
    previous: Option<Handle>,
    /// The raw pointer keeps the guard on its thread.
    _handle: PhantomData<(&'a Handle, *const ())>,
}

impl Drop for EnterGuard<'_> {
    fn drop(&mut self) {
        CURRENT.with(|current| current.replace(self.previous.take()));
    }
}

pub(super) fn enter(handle: &Handle) -> EnterGuard<'_> {
    EnterGuard {
        previous: CURRENT.with(|current| current.replace(Some(handle.clone()))),
        _handle: PhantomData,
    }
}

/// `pick` must not run user code, which might enter another runtime.
#[inline]
pub(super) fn try_with_handle<T>(pick: impl FnOnce(&Handle) -> T) -> Option<T> {
    CURRENT.with(|current| current.borrow().as_ref().map(pick))
}

#[inline]
#[track_caller]
pub(crate) fn with_handle<T>(pick: impl FnOnce(&Handle) -> T) -> T {
    try_with_handle(pick).expect(
        "there is no unsugar runtime on this thread; run this code inside \
         `unsugar_runtime::block_on` or `Runtime::block_on`, or call `Handle::enter` first",
    )
}
