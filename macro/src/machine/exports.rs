//! Takes the variables that a statement macro declares out of the `async` block that runs it.

use core::future::poll_fn;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll};

use super::macros::{AwaitedOutlet, until_given};

/// The output of such a block, which never finishes. It carries the type of the variables.
pub struct Exported<T>(PhantomData<T>);

struct Export<U, T>(ManuallyDrop<U>, PhantomData<T>);

/// `T` is `U` with free lifetimes, for the variables may borrow from the block.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn export<U, T>(
    variables: U,
    _: impl FnOnce(U) -> T,
) -> impl Future<Output = Exported<T>> {
    Export(ManuallyDrop::new(variables), PhantomData)
}

impl<U, T> Future for Export<U, T> {
    type Output = Exported<T>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Exported<T>> {
        // SAFETY: only `exports_of` polls this, once, and its waker points at room for a `T`.
        unsafe { cx.waker().data().cast::<U>().cast_mut().write(ptr::read(&*self.0)) };
        Poll::Pending
    }
}

/// Runs the block up to its `export`. The block must stay where it is from then on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn exports_of<T>(block: &mut impl Future<Output = Exported<T>>) -> T {
    let mut variables = MaybeUninit::<T>::uninit();
    // SAFETY: `export` is the block's only await, so it fills `variables`.
    unsafe {
        let _ = super::held::poll_with(block, variables.as_mut_ptr().cast());
        variables.assume_init()
    }
}

/// As [`exports_of`], for a block that awaits before it gives its variables to the outlet.
pub unsafe fn until_exported<T>(
    outlet: AwaitedOutlet<T>,
    block: &mut impl Future<Output = Exported<T>>,
) -> impl Future<Output = T> {
    // SAFETY: the block and what the outlet points to are variables that outlive this future, and stay in place.
    let mut given = unsafe { until_given(outlet.0, block) };
    poll_fn(move |cx| {
        Pin::new(&mut given)
            .poll(cx)
            .map(|it| it.unwrap_or_else(|_| unreachable!("nothing makes an `Exported`")))
    })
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
