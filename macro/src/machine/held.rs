//! Expressions that rustc must begin before an await and finish after it.
//!
//! Which `Deref`s a call runs, and which temporaries a macro makes, only rustc knows. So the one
//! expression stands in a small native `async` block, which stops where the await would be.

use core::future::pending;
use core::mem::{ManuallyDrop, MaybeUninit, forget};
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};

use super::fullness::Fullness;
use super::lending::unbound;
use super::{Mode, Slot, Ty};

/// Polls a block of ours, whose only awaits find `data` in the waker.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn poll_with<F: Future>(block: *mut F, data: *mut ()) -> Poll<F::Output> {
    static INERT: RawWakerVTable =
        RawWakerVTable::new(|data| RawWaker::new(data, &INERT), drop, drop, drop);
    // SAFETY: the waker does nothing, and the caller keeps the block where it is.
    unsafe {
        let waker = ManuallyDrop::new(Waker::new(data, &INERT));
        Pin::new_unchecked(&mut *block).poll(&mut Context::from_waker(&waker))
    }
}

/// The output of a block of ours, if it has one after its first poll. It is not dropped.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn polled_once<F: Future>(block: F) -> Option<F::Output> {
    // SAFETY: the caller's contract: nothing is pinned in the block where it stops.
    match unsafe { poll_with(&raw mut *ManuallyDrop::new(block), ptr::null_mut()) } {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}

/// Room for a call that has its receiver and waits for its arguments.
///
/// It needs no destructor: a receiver that comes out of a `Deref` is a reference or a copy.
#[repr(transparent)]
pub struct HeldCall(MaybeUninit<[usize; 4]>);

impl<T, F: Fullness> Slot<'_, T, F> {
    /// Runs `call` up to its [`arguments`], unless the mode says that the way is direct.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn begin_call<M, Call: Future>(&self, _: Ty<M>, _: Ty<Call>, call: Call)
    where
        M: Mode<Remains<HeldCall> = T>,
    {
        const {
            assert!(
                M::MOVES
                    || size_of::<Call>() <= size_of::<T>() && align_of::<Call>() <= align_of::<T>(),
                "#[unsugar] cannot keep so large a receiver across an await in its arguments; \
                 await first, in a `let`"
            );
        };
        if M::MOVES {
            return forget(call);
        }
        // SAFETY: it fits, and the slot stays where it is. With no data, `arguments` is pending.
        unsafe {
            self.place().cast::<Call>().write(call);
            let _ = poll_with(self.place().cast::<Call>(), ptr::null_mut());
        }
    }

    /// Gives the call its arguments. `A` and `R` are its types, but for their lifetimes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn finish_call<Call: Future, A, R>(&self, _: Ty<Call>, arguments: A) -> R {
        let mut arguments = ManuallyDrop::new(arguments);
        // SAFETY: `begin_call` has left it here, waiting to read an `A`. That is its only await.
        unsafe {
            match poll_with(self.place().cast::<Call>(), (&raw mut arguments).cast()) {
                Poll::Ready(result) => unbound(result, |_| super::any()),
                Poll::Pending => core::hint::unreachable_unchecked(),
            }
        }
    }
}

/// The await in a held call.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn arguments<A>(ty: Ty<A>) -> impl Future<Output = A> {
    Arguments(ty)
}

struct Arguments<A>(Ty<A>);

impl<A> Future for Arguments<A> {
    type Output = A;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<A> {
        let arguments = cx.waker().data().cast::<A>();
        // SAFETY: only `finish_call` gives data, once, and does not drop it.
        if arguments.is_null() { Poll::Pending } else { Poll::Ready(unsafe { arguments.read() }) }
    }
}

/// Takes the value of a macro out of the block that keeps the macro's temporaries.
///
/// It is the first operand in that block. So if the macro returns or panics, it drops the operands
/// that wait outside before the temporaries drop, as natively.
pub struct MacroOutlet<T>(*mut Exchange<T>);

struct Exchange<T> {
    value: MaybeUninit<T>,
    drop_operands: *const dyn Fn(),
}

impl<T> MacroOutlet<T> {
    /// Never finishes. `T` is `U` with free lifetimes, for the value may borrow from the block.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn give<U, S>(self, value: U, same: impl FnOnce(U) -> T) -> impl Future<Output = S> {
        let exchange = ManuallyDrop::new(self).0;
        // SAFETY: `hold_macro` keeps the exchange alive during the one poll.
        unsafe { (*exchange).value.write(unbound(value, same)) };
        pending()
    }
}

/// For a macro that may jump. That drops the outlet, and the jump is handed out by another.
pub struct Reusable<T>(*mut Exchange<T>);

impl<T> MacroOutlet<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reusable(self) -> Reusable<T> {
        Reusable(ManuallyDrop::new(self).0)
    }
}

impl<T> Reusable<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn renewed(&self) -> MacroOutlet<T> {
        MacroOutlet(self.0)
    }
}

impl<T> Drop for MacroOutlet<T> {
    fn drop(&mut self) {
        // SAFETY: as in `give`.
        unsafe { (*(*self.0).drop_operands)() }
    }
}

/// Runs a block up to its `MacroOutlet::give`, and leaves it in `holder`, which must not move.
/// An `Err` is what the macro has returned instead.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn hold_macro<T, Block, Kept: Future>(
    holder: &mut Option<Kept>,
    drop_operands: &dyn Fn(),
    block: impl FnOnce(MacroOutlet<T>) -> Block,
    same: impl FnOnce(Block) -> Kept,
) -> Result<T, Kept::Output> {
    // SAFETY: after this one poll the block is only dropped, which reads none of its borrows of
    // the poll's stack. It is pending only once it has given the value.
    unsafe {
        let drop_operands = core::mem::transmute::<&dyn Fn(), *const dyn Fn()>(drop_operands);
        let mut exchange = Exchange { value: MaybeUninit::uninit(), drop_operands };
        let block = holder.insert(unbound(block(MacroOutlet(&raw mut exchange)), same));
        match poll_with(block, ptr::null_mut()) {
            Poll::Pending => Ok(exchange.value.assume_init()),
            Poll::Ready(step) => Err(step),
        }
    }
}

/// Finds what an index applies to, by the dereferences that indexing would make.
pub trait Indexed<I> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __indexed(&self, _: Ty<I>) -> &Self {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __indexed_mut(&mut self, _: Ty<I>) -> &mut Self {
        self
    }
}

impl<T: core::ops::Index<I> + ?Sized, I> Indexed<I> for T {}
