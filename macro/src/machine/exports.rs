//! Takes the variables that a statement macro declares out of the `async` block that runs it.

use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll};

use super::macros::{AwaitedOutlet, until_given};

/// The output of such a block, if it never finishes. It carries the type of the variables.
pub struct Exported<T>(PhantomData<T>);

/// Carries that type instead, for a block whose output is what the macro may return.
pub struct Exporter<T>(PhantomData<fn(T) -> T>);

struct Export<U, Output>(ManuallyDrop<U>, PhantomData<Output>);

/// `T` is `U` with free lifetimes, for the variables may borrow from the block.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn export<U, T>(
    variables: U,
    _: impl FnOnce(U) -> T,
) -> impl Future<Output = Exported<T>> {
    Export(ManuallyDrop::new(variables), PhantomData)
}

impl<T> Exporter<T> {
    pub const NEW: Self = Self(PhantomData);

    /// As [`export`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn give<U, R>(
        self,
        variables: U,
        _: impl FnOnce(U) -> T,
    ) -> impl Future<Output = R> {
        Export(ManuallyDrop::new(variables), PhantomData)
    }
}

impl<T> Clone for Exporter<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Exporter<T> {}

impl<U, Output> Future for Export<U, Output> {
    type Output = Output;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Output> {
        // SAFETY: only `exported_at_once` polls this, once, and its waker points at room for a `T`.
        unsafe { cx.waker().data().cast::<U>().cast_mut().write(ptr::read(&*self.0)) };
        Poll::Pending
    }
}

/// Runs the block up to its export. It must stay where it is from then on. An `Err` is what it has returned instead.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn exported_at_once<T, F: Future>(
    _: Exporter<T>,
    block: &mut F,
) -> Result<T, F::Output> {
    let mut variables = MaybeUninit::<T>::uninit();
    // SAFETY: the export is the block's only await, so it has filled `variables` if that is pending.
    unsafe {
        match super::held::poll_with(block, variables.as_mut_ptr().cast()) {
            Poll::Ready(returned) => Err(returned),
            Poll::Pending => Ok(variables.assume_init()),
        }
    }
}

/// As [`exported_at_once`], for a block that cannot return.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn exports_of<T>(block: &mut impl Future<Output = Exported<T>>) -> T {
    // SAFETY: the caller's contract, and nothing makes an `Exported`.
    unsafe { exported_at_once(Exporter::NEW, block).unwrap_unchecked() }
}

/// As [`exported_at_once`], for a block that awaits before it gives its variables to the outlet.
pub unsafe fn until_exported<T, F: Future>(
    outlet: AwaitedOutlet<T>,
    block: &mut F,
) -> impl Future<Output = Result<T, F::Output>> + Unpin {
    // SAFETY: the block and what the outlet points to are variables that outlive this future, and stay in place.
    unsafe { until_given(outlet.0, block) }
}

/// Gives the variables that a macro has declared, and fails on its caller's line if one has a destructor.
///
/// They drop before all that stays in the block, and in the order of the macro's arguments. Only the user
/// can say that native code does so too.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_any_order {
    ($variables:expr) => {{
        fn __confirm<__T>(variables: __T) -> __T {
            const {
                ::core::assert!(
                    !::core::mem::needs_drop::<__T>(),
                    "#[unsugar] cannot tell when a variable that this macro declares is dropped; \
                     write the `let` out, or if the macro declares it last, list the macro in \
                     `#[unsugar(declares(..))]`"
                )
            };
            variables
        }
        __confirm($variables)
    }};
}
