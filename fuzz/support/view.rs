//! What the words of the viewer's poll loop mean, as `docs/viewer.md` explains them.
//!
//! rustc keeps track of what has been moved, so nothing here rests on the macro's own analysis.

use std::cell::Cell;
use std::future::{Pending, pending, poll_fn};
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::ptr;
use std::task::{Context, Poll, Waker};

use crate::harness::{Case, Noisy};
use crate::locations::Spot;
use crate::values::{Pair, Value};

thread_local! {
    static IS_RUNNING: Cell<bool> = const { Cell::new(false) };
    static IS_CANCELLING: Cell<bool> = const { Cell::new(false) };
    static GIVEN: Cell<*mut ()> = const { Cell::new(ptr::null_mut()) };
}

/// As [`crate::compare_all`], without locations and quoted source, which a view does not keep.
pub fn compare_all(cases: &[(Case, Case)]) {
    IS_RUNNING.set(true);
    crate::compare_all(cases);
}

pub(crate) fn is_running() -> bool {
    IS_RUNNING.get()
}

/// A failed assertion quotes its condition.
pub(crate) fn without_quotations<T>(poll: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(poll)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        let quotes = is_running() && text.is_some_and(|it| it.starts_with("assertion failed"));
        panic::resume_unwind(if quotes { Box::new("assertion failed") } else { payload })
    })
}

/// Only an assignment drops just what is left of a variable, and the new value is forgotten at once.
/// No destructor panics while views are compared, so unwinding never finds that.
#[macro_export]
macro_rules! view_drop {
    ($($name:ident),*) => {{
        $($name = $crate::view::filler(); ::std::mem::forget($name);)*
    }};
}

/// # Safety
///
/// The result is no valid value. It must be forgotten, and the caller must not be optimised.
pub unsafe fn filler<T>() -> T {
    let zeroes = MaybeUninit::<T>::zeroed();
    // SAFETY: the caller's promise is the best there is.
    unsafe { zeroes.as_ptr().read_volatile() }
}

/// In place of being dropped, the future is polled once more, to drop what its state lists.
pub fn cancellable<F: Future>(future: F) -> impl Future<Output = F::Output> {
    struct Waiting<F: Future>(ManuallyDrop<Pin<Box<F>>>, bool);

    impl<F: Future> Drop for Waiting<F> {
        fn drop(&mut self) {
            if self.1 {
                IS_CANCELLING.set(true);
                let _ = self.0.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            }
        }
    }

    let mut waiting = Waiting(ManuallyDrop::new(Box::pin(future)), true);
    poll_fn(move |cx| {
        let waiting = &mut waiting;
        waiting.1 = false;
        let poll = waiting.0.as_mut().poll(cx);
        waiting.1 = poll.is_pending();
        poll
    })
}

pub fn is_cancelled() -> bool {
    IS_CANCELLING.take()
}

/// Gives nothing if the state is cancelled.
pub fn polled<F: Future + Unpin>(future: &mut F) -> impl Future<Output = Option<F::Output>> {
    poll_fn(move |cx| match is_cancelled() {
        true => Poll::Ready(None),
        false => Pin::new(&mut *future).poll(cx).map(Some),
    })
}

/// Its output is an `Err` if the function is to return that, as for [`Held::until_given`].
pub fn started<F: IntoFuture, R>(future: F) -> impl Future<Output = Result<F::Output, R>> + Unpin {
    let mut future = Box::pin(future.into_future());
    poll_fn(move |cx| future.as_mut().poll(cx).map(Ok))
}

/// The code of a `hold!`, which waits for ever once it has given its value.
pub struct Held<R>(Pin<Box<dyn Future<Output = R>>>);

impl<R> Held<R> {
    /// # Safety
    ///
    /// It must drop before what it borrows.
    pub unsafe fn new(code: impl Future<Output = R>) -> Self {
        let code: Pin<Box<dyn Future<Output = R> + '_>> = Box::pin(code);
        // SAFETY: only the lifetime changes.
        Self(unsafe {
            mem::transmute::<Pin<Box<dyn Future<Output = R> + '_>>, Pin<Box<dyn Future<Output = R>>>>(
                code,
            )
        })
    }

    /// # Safety
    ///
    /// The code must [`give`] a `T`, and outlive the result.
    pub unsafe fn until_given<T>(
        &mut self,
        _: PhantomData<T>,
    ) -> impl Future<Output = Result<T, R>> + Unpin + use<T, R> {
        // SAFETY: nothing is moved.
        let code: *mut dyn Future<Output = R> = unsafe { self.0.as_mut().get_unchecked_mut() };
        // SAFETY: the caller's promise.
        poll_fn(move |cx| unsafe {
            let poll = Pin::new_unchecked(&mut *code).poll(cx).map(Err);
            let given = GIVEN.replace(ptr::null_mut()).cast::<T>();
            if given.is_null() { poll } else { Poll::Ready(Ok(*Box::from_raw(given))) }
        })
    }
}

pub fn give<T, R>(value: T) -> Pending<R> {
    GIVEN.set(Box::into_raw(Box::new(value)).cast());
    pending()
}

pub fn type_of<T>(_: T) -> PhantomData<T> {
    PhantomData
}

/// A future for the value of `$code`. Code after `loop {}` gives a type, and is not borrow-checked.
#[macro_export]
macro_rules! view_begin {
    ($slot:ident, $code:expr, $giving:expr) => {{
        let ty = if false {
            loop {}
            $crate::view::type_of($code)
        } else {
            ::std::marker::PhantomData
        };
        $slot = $crate::view::Held::new(async { $giving });
        $slot.until_given(ty)
    }};
}

/// Reserves the receiver of a method: `before_look` finds it as `look` does.
pub trait BeforeValue: Value {
    fn before_look<'a>(&self) -> &'a Self {
        // SAFETY: the native function has passed the borrow checker.
        unsafe { &*ptr::from_ref(self) }
    }

    fn before_poke<'a>(&mut self) -> &'a mut Self {
        // SAFETY: as above.
        unsafe { &mut *ptr::from_mut(self) }
    }

    fn before_eat(self) -> Self {
        self
    }
}

impl<T: Value> BeforeValue for T {}

pub trait BeforeSpot: Spot {
    fn before_spot<'a>(&self) -> &'a Self {
        // SAFETY: as for `before_look`.
        unsafe { &*ptr::from_ref(self) }
    }
}

impl<T: Spot> BeforeSpot for T {}

/// What has an `Index` of its own.
pub trait BeforeIndex {
    fn before_index(&self) -> &Self {
        self
    }

    fn before_index_mut(&mut self) -> &mut Self {
        self
    }
}

impl<T> BeforeIndex for [T] {}
impl BeforeIndex for Noisy {}

impl Pair {
    pub fn before_see<'a>(&self) -> &'a Self {
        self.before_look()
    }

    pub fn before_nudge<'a>(&mut self) -> &'a mut Self {
        self.before_poke()
    }
}

/// What a comparison or a guard sees: the value as it is now, which is not moved.
pub fn snapshot<'a, T>(place: &T) -> &'a T {
    // SAFETY: the copy is never dropped.
    Box::leak(Box::new(unsafe { ptr::read(place) }))
}

/// The left side of a `+=`.
pub trait Side {
    const IS_OVERLOADED: bool = true;
}

impl Side for Pair {}
impl Side for Noisy {}
impl Side for String {}
impl Side for i32 {
    const IS_OVERLOADED: bool = false;
}

pub fn is_overloaded<T: Side>(_: PhantomData<*mut T>) -> bool {
    T::IS_OVERLOADED
}

pub fn pointer<T>(pointer: *mut T) -> *mut T {
    pointer
}

/// Counts the alternatives of a pattern whose guard awaits.
#[derive(Default)]
pub struct Alternatives {
    tried: Cell<u32>,
    seen: Cell<u32>,
}

impl Alternatives {
    pub fn is_next(&self) -> bool {
        let is_next = self.seen.replace(self.seen.get() + 1) == self.tried.get();
        if is_next {
            self.tried.set(self.seen.take());
        }
        is_next
    }

    pub fn is_latest(&self) -> bool {
        self.seen.replace(self.seen.get() + 1) + 1 == self.tried.get()
    }
}

pub fn first<T>(value: T, (): ()) -> T {
    value
}

pub fn second<T>((): (), value: T) -> T {
    value
}
