//! Makes a task yield even if everything it awaits is always ready.

use std::cell::Cell;
use std::ptr;
use std::task::{Context, Poll, Waker};

/// The operations that a task may complete in one poll.
const ALLOWANCE: u32 = 128;

/// A refusal stops one branch of a `join` or `select`, and the branches after it would never get a
/// turn if it did so on every poll. So each of the first few refusals leaves this much for them.
const SIBLING_ALLOWANCE: u32 = 8;
const SIBLINGS: u32 = 16;

/// A foreign executor that blocks inside a task answers `Pending` by polling again, and would do so
/// for ever. So after this many refusals, a waker other than the task's own gets a new budget.
/// Combinators with wakers of their own give up and yield long before.
const FOREIGN_REFUSALS: u32 = 256;

struct Budget {
    left: Cell<u32>,
    refusals: Cell<u32>,
    /// The data pointer of the running task's waker, or null outside a task.
    task: Cell<*const ()>,
}

thread_local! {
    static BUDGET: Budget = const {
        Budget {
            left: Cell::new(0),
            refusals: Cell::new(0),
            task: Cell::new(ptr::null()),
        }
    };
}

/// Gives a full budget to the task that is about to be polled with `waker`.
#[inline]
pub(crate) fn renew(waker: &Waker) {
    BUDGET.with(|budget| {
        budget.left.set(ALLOWANCE);
        budget.refusals.set(0);
        budget.task.set(waker.data());
    });
}

/// Lifts the limit, for a thread that has no other task to be fair to.
pub(crate) fn lift() {
    BUDGET.with(|budget| budget.task.set(ptr::null()));
}

#[inline]
pub(crate) fn has_remaining() -> bool {
    BUDGET.with(|budget| budget.left.get() > 0 || budget.task.get().is_null())
}

/// Pays for one operation, or has the task polled again after the others have had a turn.
#[inline]
pub(crate) fn spend(cx: &Context<'_>) -> Poll<()> {
    BUDGET.with(|budget| match budget.left.get().checked_sub(1) {
        Some(left) => {
            budget.left.set(left);
            Poll::Ready(())
        }
        None => budget.overdraw(cx.waker()),
    })
}

impl Budget {
    #[cold]
    fn overdraw(&self, waker: &Waker) -> Poll<()> {
        let is_foreign = waker.data() != self.task.get();
        if self.task.get().is_null() || (is_foreign && self.refusals.get() >= FOREIGN_REFUSALS) {
            self.left.set(ALLOWANCE);
            self.refusals.set(0);
            return Poll::Ready(());
        }
        if self.refusals.get() < SIBLINGS {
            self.left.set(SIBLING_ALLOWANCE);
        }
        self.refusals.set(self.refusals.get().saturating_add(1));
        waker.wake_by_ref();
        Poll::Pending
    }
}
