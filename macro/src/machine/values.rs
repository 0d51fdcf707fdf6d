//! Small helpers for single constructs.

use core::cell::Cell;
use core::fmt::{self, Arguments, Debug, Formatter};
use core::future::pending;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit, forget};
use core::ops::Deref;
use core::pin::Pin;
use core::ptr;
use core::task::{Context, Waker};

use super::Ty;

/// Takes the value of an `if`, a `match` or a loop from its branches to the code after it.
///
/// It has no destructor: natively too, that value leaks if a drop on the way panics.
pub struct Carry<T>(pub(super) Cell<MaybeUninit<T>>);

impl<T> Carry<T> {
    pub fn ty(&self) -> super::Ty<T> {
        super::Ty::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(&self, value: T) {
        self.0.set(MaybeUninit::new(value));
    }

    /// Tells LLVM that it holds nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn clear(&self) {
        self.0.set(MaybeUninit::uninit());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn take(&self) -> T {
        // SAFETY: every branch that leads here has set it.
        unsafe { self.0.as_ptr().read().assume_init() }
    }
}

/// Coerces the value of one branch to the common type of all, by a closure that rustc checks once it knows that.
pub struct Branch<Own, Common, Closure>(super::Ty<(Own, Common, Closure)>);

impl<Own, Common, Closure> Branch<Own, Common, Closure> {
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new() -> Self {
        Self(super::Ty::new())
    }
}

impl<Own, Common, Closure: FnOnce(Own) -> Common> Branch<Own, Common, Closure> {
    pub fn any(self) -> Own {
        super::any()
    }

    pub fn is_coerced_by(self, _: Closure) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn coerced(self, value: Own) -> Common {
        // SAFETY: the closure only returns its parameter, and so captures nothing.
        unsafe { super::conjure::<Closure>()(value) }
    }
}

impl<Own, Common, Closure> Clone for Branch<Own, Common, Closure> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Own, Common, Closure> Copy for Branch<Own, Common, Closure> {}

/// Gives `value`. The guards are the statement's first temporary, so they drop after its others, and
/// before the variables that it declares.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn dropping<Guards, T>(_: &Guards, value: T) -> T {
    value
}

/// Gives the old value of a field, whose struct may be packed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn replace_unaligned<T>(place: *mut T, value: T) -> core::mem::ManuallyDrop<T> {
    // SAFETY: the witness assigns the same place.
    unsafe {
        let old = place.cast::<core::mem::ManuallyDrop<T>>().read_unaligned();
        place.write_unaligned(value);
        old
    }
}

/// Takes a binding out of a match guard, where it still names its part of the scrutinee in place.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn read<T>(binding: &T) -> T {
    // SAFETY: the guard leaves the match, so this replaces the move that the arm would have made.
    unsafe { ptr::read(binding) }
}

/// A binding as a match guard sees it, for a guard that awaits.
/// A borrow of it cannot outlast that of the scrutinee, which matters if that is a promoted value natively.
pub enum Alias<'s, T> {
    /// A part of the scrutinee, or of what that points to. The guard may keep a borrow of it, so a copy will not do.
    Within(*const T, PhantomData<&'s ()>),
    /// A reference that the pattern made.
    Copied(ManuallyDrop<T>),
}

impl<'s, T> Alias<'s, T> {
    /// `is_behind` tells whether the binding names a place that the scrutinee only points to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn new<S: ?Sized>(binding: &T, scrutinee: &'s S, is_behind: bool) -> Self {
        let offset = ptr::from_ref(binding).addr().wrapping_sub(ptr::from_ref(scrutinee).addr());
        // With no size, it is no reference.
        if offset < size_of_val(scrutinee) || is_behind || size_of::<T>() == 0 {
            Self::Within(binding, PhantomData)
        } else {
            // SAFETY: the copy is only lent, and never dropped.
            Self::Copied(ManuallyDrop::new(unsafe { ptr::read(binding) }))
        }
    }
}

impl<T> Deref for Alias<'_, T> {
    type Target = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &T {
        match self {
            // SAFETY: the scrutinee outlives its guards, and they cannot move or assign it.
            Self::Within(part, _) => unsafe { &**part },
            Self::Copied(value) => value,
        }
    }
}

/// Types whose operators are built in. So `place += value` evaluates `value` first.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell in which order this assignment evaluates its sides",
    label = "`{Self}` is not a primitive type",
    note = "await first: `let value = future.await; place += value;`"
)]
pub trait Primitive {}

macro_rules! primitives {
    ($($ty:ty)*) => {$(impl Primitive for $ty {})*};
}

primitives!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn primitive<T: Primitive>(value: &mut T) -> &mut T {
    value
}

/// What a question holds about `L += R`. Its mode is `Shared` if that is built in, and else `Moved`.
pub struct Sides<L: ?Sized, R>(Ty<L>, Ty<R>);

impl<L: Primitive, R: Primitive> Unpin for Sides<L, R> {}

pub fn sides<L: ?Sized, R>(_: Ty<*mut L>, _: Ty<R>) -> Ty<Sides<L, R>> {
    Ty::new()
}

/// Counts the alternatives of a pattern whose guard awaits. rustc runs a guard for each that matches.
#[derive(Default)]
pub struct Alternatives {
    tried: u32,
    seen: u32,
}

impl Alternatives {
    /// A guard that passes for the first alternative that has not been tried.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_next(&mut self) -> bool {
        self.seen += 1;
        let is_next = self.seen > self.tried;
        if is_next {
            (self.tried, self.seen) = (self.seen, 0);
        }
        is_next
    }

    /// A guard that passes for the one that has been tried last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_latest(&mut self) -> bool {
        self.seen += 1;
        self.seen == self.tried
    }
}

/// Panics as `assert_eq!` does, or `assert_ne!`, without comparing again.
#[cold]
#[track_caller]
pub fn assertion_failed(
    is_equal: bool,
    left: &dyn Debug,
    right: &dyn Debug,
    message: Arguments<'_>,
) -> ! {
    struct Compared<'a>(&'a dyn Debug, bool);

    impl PartialEq for Compared<'_> {
        fn eq(&self, _: &Self) -> bool {
            self.1
        }
    }

    impl Debug for Compared<'_> {
        fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
            self.0.fmt(formatter)
        }
    }

    let (left, right) = (Compared(left, is_equal), Compared(right, is_equal));
    assert_eq!(left, right, "{message}");
    assert_ne!(left, right, "{message}");
    unreachable!("one of the two fails")
}

/// Hands the result of [`leaving_the_rest`] out.
pub struct Outlet<T>(*mut Option<T>);

impl<T> Outlet<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn give(self, value: T) -> impl Future<Output = ()> {
        // SAFETY: `leaving_the_rest` keeps the option alive, and untouched, while it polls.
        unsafe { *self.0 = Some(value) };
        pending()
    }
}

/// Builds a `move` closure from copies of variables, and forgets what it did not capture of them.
///
/// Whether `move || x.a` takes `x` or only `x.a` depends on types, and Rust cannot forget half a
/// variable. A future that is never resumed can. It lives on the stack, for this call only.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn leaving_the_rest<T, F: Future<Output = ()>>(build: impl FnOnce(Outlet<T>) -> F) -> T {
    let mut result = None;
    let mut future = build(Outlet(&raw mut result));
    // SAFETY: nothing in the future is pinned or borrowed when it stops in `give`.
    let _ =
        unsafe { Pin::new_unchecked(&mut future) }.poll(&mut Context::from_waker(Waker::noop()));
    forget(future);
    result.expect("the closure is built in the first poll")
}
