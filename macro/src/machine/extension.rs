//! Finds out whether `let` extends a temporary that a macro makes.
//!
//! If the value has only a raw pointer to it, no lifetime shows that. The size of an `async` block does.
//! The block that is measured never runs:
//!
//! ```text
//! let late;
//! {
//!     let value = { let _any_await = AnyAwait; the_macro!() };
//!     Ballast.await;
//!     late = Ballast;
//! }
//! let _others = ..;
//! ().await;
//! ```
//!
//! The two ballasts share their room, unless `late` is made while something else from the first await
//! is still there. Then rustc gives its own room to the one of the two that meets more other values.

use core::mem::MaybeUninit;
use core::panic::UnwindSafe;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{Ty, any};

/// More than all other values of a block take.
const HEAVY: usize = 1 << (usize::BITS / 2 + 4);

/// A future that a block keeps to the end of its scope.
pub struct Weight<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

pub type Ballast = Weight<HEAVY>;
/// It makes the block larger still, if the macro awaits.
pub type AnyAwait = Weight<{ 3 * HEAVY }>;

impl<const BYTES: usize> Drop for Weight<BYTES> {
    fn drop(&mut self) {}
}

impl<const BYTES: usize> Future for Weight<BYTES> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        Poll::Pending
    }
}

/// What a question holds about the block `F`. Only its size is read.
pub struct Weighed<F>(F);

impl<F> Unpin for Weighed<F> {}
impl<F> UnwindSafe for Weighed<F> {}

pub fn weighed<F>(_: F) -> Ty<Weighed<F>> {
    any()
}

/// How many ballasts the block has side by side.
pub const fn ballasts<Block>() -> usize {
    size_of::<Block>() / HEAVY
}

/// Fails to compile, on the caller's line, if the block of this question keeps something of its macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_unextended {
    ($question:expr) => {
        $crate::__of_the_types!(__Block = $question;
            match $crate::machine::ballasts::<__Block>() {
                0 | 1 => {}
                2 => ::core::panic!(
                    "#[unsugar] cannot keep a temporary that `let` extends through this macro; \
                     bind the temporary with a `let` of its own"
                ),
                _ => ::core::panic!(
                    "#[unsugar] cannot see the await in this macro; list the macro in \
                     `#[unsugar(awaits(..))]`"
                ),
            }
        )
    };
}

/// Fails to compile, on the caller's line, if the block of this question keeps a variable of its macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_undeclared {
    ($question:expr, $name:ident) => {
        $crate::__of_the_types!(__Block = $question; ::core::assert!(
            $crate::machine::ballasts::<__Block>() < 2,
            ::core::concat!(
                "#[unsugar] cannot see the variable that `", ::core::stringify!($name), "!` declares; \
                 write `#[unsugar(declares(", ::core::stringify!($name), "))]`, or put the macro's \
                 expansion in braces",
            )
        ))
    };
}

/// Fails to compile, on the caller's line, if the mode moves and the block of this question keeps its variable.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_no_rest {
    ($mode:expr, $question:expr) => {
        $crate::__of_the_types!(__M: Mode = $mode, __Block = $question; ::core::assert!(
            !__M::MOVES || $crate::machine::ballasts::<__Block>() < 2,
            "#[unsugar] cannot give this variable to a macro that borrows it or may leave some of \
             it; pass what the macro needs, as in `&value` or `value.field`, or move it into a new \
             variable in a block with the macro"
        ))
    };
}

/// Tells a value which type is expected of it. Unlike a call, it lets `let` extend its temporaries.
pub struct Expecting<T> {
    pub ty: Ty<T>,
    pub extended: T,
}
