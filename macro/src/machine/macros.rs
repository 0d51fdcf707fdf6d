//! Unknown macros that await or jump.

use core::cell::Cell;
use core::future::{pending, poll_fn};
use core::mem::{ManuallyDrop, MaybeUninit, forget, transmute_copy};
use core::pin::Pin;
use core::task::Poll;

use super::Ty;
use super::lending::unbound;

/// How a macro has ended that may hide a `break` or a `continue`.
pub enum Flow<T, B> {
    Value(T),
    Break(B),
    Continue,
}

impl<T, B> Ty<Flow<T, B>> {
    pub fn unless_it_jumps(self) -> Ty<T> {
        Ty::new()
    }
}

/// The value of a block that has no tail, and whose end only a hidden `break` could lead to. If there is
/// none, this never runs and `T` may be any type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn unit<T>() -> T {
    // SAFETY: the witness gets to the end of that block too, so `T` is `()`.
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

    pub fn outlet(&mut self) -> AwaitedOutlet<T> {
        AwaitedOutlet(self)
    }
}

impl<T> Ty<Given<T>> {
    pub fn given(self) -> Ty<T> {
        Ty::new()
    }
}

pub struct AwaitedOutlet<T>(pub(super) *mut Given<T>);

impl<T> Clone for AwaitedOutlet<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for AwaitedOutlet<T> {}

impl<T> AwaitedOutlet<T> {
    pub fn ty(self) -> Ty<T> {
        Ty::new()
    }

    /// Never finishes, so that the macro's temporaries stay. `T` is `U` with free lifetimes, for the value
    /// may borrow from them, or from a variable.
    pub fn give<U, R>(self, value: U, same: impl FnOnce(U) -> T) -> impl Future<Output = R> {
        // SAFETY: the slot outlives the one that holds the macro, and the witness has checked the lifetimes.
        unsafe {
            self.0.write(Given { value: MaybeUninit::new(unbound(value, same)), is_full: true })
        };
        pending()
    }
}

/// Stands for `.await` in a copy that never runs, and must not suspend.
pub trait Awaitable: IntoFuture + Sized {
    fn __awaited(self) -> Self::Output {
        super::any()
    }
}

impl<F: IntoFuture> Awaitable for F {}

/// Gives the closure around such a macro its types. A bound would also decide its kind.
pub fn macro_output<T, R>(_: Ty<Given<T>>, _: AwaitedOutlet<T>, output: Ty<R>) -> R {
    output.any()
}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot let this macro move a variable or a part of one, for it awaits",
    label = "awaits, and moves out of a variable",
    note = "await first, in a `let`, and give the macro that; or write the move out"
)]
pub trait MovesNothing<T> {}

#[diagnostic::do_not_recommend]
impl<T, Closure: AsyncFnMut(AwaitedOutlet<T>) -> R, R> MovesNothing<(T, R)> for Closure {}

/// As [`borrowing`](super::borrowing), for that closure.
pub fn only_borrowing<T, Closure: MovesNothing<T>>(closure: Closure) -> Closure {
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
) -> impl Future<Output = Result<T, F::Output>> + Unpin {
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

/// Drops the slots that are due before the turn with some number.
type DropLater = Cell<Option<*const dyn Fn(usize)>>;

/// The variables that a macro which awaits takes out of their slots, in its first poll.
///
/// If the macro returns, panics or is cancelled, its temporaries and what it has not used up drop in its
/// closure. Before each, the closure has the slots that are due dropped, by whichever poll is running.
pub struct Handover<T> {
    values: ManuallyDrop<T>,
    drop_later: DropLater,
}

/// Drops just before a turn.
pub struct Due(*const DropLater, usize);

impl<T> Handover<T> {
    pub fn new(values: T) -> Self {
        Self { values: ManuallyDrop::new(values), drop_later: Cell::new(None) }
    }

    pub fn taken_values(&self) -> &T {
        &self.values
    }

    pub fn due(&self, turn: usize) -> Due {
        Due(&self.drop_later, turn)
    }

    /// Polls or drops the closure. At any other time it has given its value, and holds no variable.
    pub unsafe fn during<R>(
        this: *mut Self,
        drop_later: &dyn Fn(usize),
        run: impl FnOnce() -> R,
    ) -> R {
        struct Unset<'a>(&'a DropLater);

        impl Drop for Unset<'_> {
            fn drop(&mut self) {
                self.0.set(None);
            }
        }

        // SAFETY: `this` is in a slot, and the pointer is gone again before its lifetime ends.
        let set = unsafe {
            let drop_later =
                core::mem::transmute::<&dyn Fn(usize), *const dyn Fn(usize)>(drop_later);
            (*this).drop_later.set(Some(drop_later));
            Unset(&(*this).drop_later)
        };
        let result = run();
        drop(set);
        result
    }

    pub unsafe fn polling<F: Future + Unpin>(
        this: *mut Self,
        drop_later: &dyn Fn(usize),
        mut future: F,
    ) -> impl Future<Output = F::Output> {
        // SAFETY: the caller's contract.
        poll_fn(move |cx| unsafe {
            Self::during(this, drop_later, || Pin::new(&mut future).poll(cx))
        })
    }
}

impl Due {
    /// As an operand before the macro, it drops ahead of the macro's temporaries.
    pub fn unless_given<T>(self, value: T) -> T {
        forget(self);
        value
    }
}

impl Drop for Due {
    fn drop(&mut self) {
        // SAFETY: the handover outlives the closure, and has a pointer only while that is valid.
        unsafe {
            if let Some(drop_later) = (*self.0).get() {
                (*drop_later)(self.1);
            }
        }
    }
}
