//! Unknown macros that await or jump.

use core::future::{pending, poll_fn};
use core::mem::{MaybeUninit, transmute_copy};
use core::pin::Pin;
use core::task::Poll;

use super::Ty;

/// How a macro has ended that may hide a `break` or a `continue`.
pub enum Flow<T> {
    Value(T),
    Break,
    Continue,
}

/// `()`, where a hidden `break` gives that. If there is none, this never runs and `T` may be any type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn unit<T>() -> T {
    // SAFETY: the witness has the same `break`, so `T` is `()`.
    unsafe { transmute_copy(&()) }
}

/// Where a macro that awaits leaves its value, which is taken in the same poll.
pub struct Given<T> {
    value: MaybeUninit<T>,
    is_full: bool,
}

impl<T> Given<T> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub fn new() -> Self {
        Self { value: MaybeUninit::uninit(), is_full: false }
    }
}

pub struct AwaitedOutlet<T>(*mut Given<T>);

impl<T> AwaitedOutlet<T> {
    /// Never finishes, so that the macro's temporaries stay.
    pub fn give<R>(self, value: T) -> impl Future<Output = R> {
        // SAFETY: the slot outlives the one that holds the macro.
        unsafe { self.0.write(Given { value: MaybeUninit::new(value), is_full: true }) };
        pending()
    }
}

/// As [`borrowing`](super::borrowing), for the closure around such a macro. `R` is what it may return.
pub fn borrowing_macro<T, R, Closure>(_: Ty<Given<T>>, _: Ty<R>, closure: Closure) -> Closure
where
    Closure: AsyncFnMut(AwaitedOutlet<T>) -> R,
{
    closure
}

pub unsafe fn call_macro<T, R>(
    closure: impl AsyncFnOnce(AwaitedOutlet<T>) -> R,
    given: *mut Given<T>,
) -> impl Future<Output = R> {
    closure(AwaitedOutlet(given))
}

/// Runs the macro up to its value. An `Err` is what it has returned instead.
pub unsafe fn until_given<T, F: Future>(
    given: *mut Given<T>,
    begun: *mut F,
) -> impl Future<Output = Result<T, F::Output>> {
    // SAFETY: both are in slots of the pinned enum, which outlive this future. It is not polled once it
    // has read the value.
    poll_fn(move |cx| unsafe {
        match Pin::new_unchecked(&mut *begun).poll(cx) {
            Poll::Ready(returned) => Poll::Ready(Err(returned)),
            Poll::Pending if (*given).is_full => Poll::Ready(Ok((*given).value.assume_init_read())),
            Poll::Pending => Poll::Pending,
        }
    })
}
