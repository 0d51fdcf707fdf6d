//! Lets macros move parts out of a variable where it lies.
//!
//! Only rustc knows what a macro moves, and how to drop the rest. So a block that has captured nothing but the
//! variable is laid over it, as in [`margin`](super::margin), and stays there. It is polled once for each macro,
//! and once more when the variable is due. In between it holds only rustc's drop flags, in the margin.

use core::future::poll_fn;
use core::marker::PhantomData;
use core::mem::transmute_copy;
use core::ptr;
use core::task::Poll;

use super::fullness::Fullness;
use super::held::{arguments, poll_with};
use super::parts::{Gone, moved_twice};
use super::{Mode, Parts, Slot, Ty};

/// Names the closure that has captured the variable, and makes the block. `Margin` has no size unless one of its macros moves.
pub struct Keeper<Make, Margin>(PhantomData<Ty<(Make, Margin)>>);

impl<Make, Margin> Copy for Keeper<Make, Margin> {}

impl<Make, Margin> Clone for Keeper<Make, Margin> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Make, Margin> Keeper<Make, Margin> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(_: Ty<Margin>) -> Self {
        Self(PhantomData)
    }

    /// Gives the closure's type. The call never runs; it stands where all types have been inferred.
    pub fn is<T, Block>(self, _: Ty<T>, _: Make)
    where
        Make: FnOnce(Ty<T>) -> Block,
    {
    }
}

/// Why the block is polled.
pub struct Errand<T> {
    place: *mut T,
    gone: Gone,
    /// The macro to run, unless the variable is due.
    turn: Option<usize>,
    surroundings: *const (),
}

// Its methods take it by value, so that none of a user's blanket trait comes before them.
impl<T> Copy for Errand<T> {}

impl<T> Clone for Errand<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Errand<T> {
    /// The call makes the block capture all of the variable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finds(self, variable: &T) {
        if size_of::<T>() > 0 && !ptr::eq(variable, self.place) {
            moved_twice()
        }
    }

    /// What a replay of moves needs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn variable(self) -> (*mut T, Gone) {
        (self.place, self.gone)
    }

    /// The poll loop's variables that this macro's code names, if it is to run. `A` is their type, but for lifetimes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn runs<A: Copy>(self, turn: usize, _: Ty<A>) -> Option<A> {
        // SAFETY: `visit` has given them for that turn.
        (self.turn == Some(turn)).then(|| unsafe { self.surroundings.cast::<A>().read() })
    }
}

/// Is ready at once.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn errand<T>(_: Ty<T>) -> impl Future<Output = Errand<T>> {
    // SAFETY: every poll of the block has an errand, which has nothing to drop.
    unsafe { arguments(Ty::new()) }
}

/// Ends the poll that has run this macro.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn after_turn<const TURN: usize, T>(_: Ty<T>) -> impl Future<Output = ()> {
    poll_fn(|cx| {
        // SAFETY: as in `errand`.
        let turn = unsafe { (*cx.waker().data().cast::<Errand<T>>()).turn };
        if turn == Some(TURN) { Poll::Pending } else { Poll::Ready(()) }
    })
}

impl<T, F: Fullness, Replay: Fn(*mut T, Gone)> Slot<'_, T, F, Parts<T, Replay>> {
    /// Says that the slot's last flag tells whether such a block lies over it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn kept_by<const FLAG: usize, Make, Margin, Block>(
        mut self,
        _: Keeper<Make, Margin>,
    ) -> Self
    where
        Make: FnOnce(Ty<T>) -> Block,
        Block: Future,
    {
        if size_of::<Margin>() > 0 {
            self.rest.drop = drop_rest::<FLAG, T, Replay, Block>;
        }
        self
    }

    /// Runs a macro in the block. If that returns, the block has dropped the variable, and this gives its output.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn visit<Make, Margin, Block, A>(
        &self,
        _: Keeper<Make, Margin>,
        turn: usize,
        surroundings: &A,
    ) -> Option<Block::Output>
    where
        Make: FnOnce(Ty<T>) -> Block,
        Block: Future,
    {
        // rustc puts the most aligned field first, and the block's others are bytes.
        const {
            assert!(
                size_of::<Margin>() == 0
                    || size_of::<Make>() == size_of::<T>()
                        && size_of::<Block>() <= size_of::<T>() + size_of::<Margin>()
                        && align_of::<Block>() == align_of::<T>()
                        && (align_of::<T>() > 1 || size_of::<T>() == 0),
                "#[unsugar] cannot let a macro move a part of this variable; move the part into a new \
                 variable with `let`, and give that to the macro"
            );
        };
        let (place, gone, flag) = (self.place(), self.gone(), self.rest.count - 1);
        let surroundings = ptr::from_ref(surroundings).cast();
        let mut errand = Errand { place, gone, turn: Some(turn), surroundings };
        // SAFETY: the block fits, and the closure holds nothing but the variable. The block owns the variable from here
        // on, and drops it unless the poll is pending.
        unsafe {
            if !self.rest.is_marked(flag) {
                place.cast::<Block>().write(place.cast::<Make>().read()(Ty::new()));
                self.rest.mark(flag, true);
            }
            self.mark(false);
            if let Poll::Ready(output) = poll_with(place.cast::<Block>(), (&raw mut errand).cast())
            {
                return Some(output);
            }
        }
        self.mark(true);
        None
    }
}

#[inline]
unsafe fn drop_rest<const FLAG: usize, T, Replay: Fn(*mut T, Gone), Block: Future>(
    place: *mut T,
    gone: Gone,
) {
    let mut errand = Errand { place, gone, turn: None, surroundings: ptr::null() };
    // SAFETY: the flag says whether the block is there. With no macro to run, it repeats the later moves and waits.
    unsafe {
        if !gone.flag(FLAG).get() {
            return Parts::<T, Replay>::replay(place, gone);
        }
        let _ = poll_with(place.cast::<Block>(), (&raw mut errand).cast());
        place.cast::<Block>().drop_in_place();
    }
}

/// Calls a closure that borrows one variable and nothing else, unless the mode moves. `A` is `Given`, but for lifetimes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn call_borrowing<M: Mode, F: FnOnce(A) -> Option<R>, A: Copy, R, T, Given>(
    _: Ty<M>,
    _: (Ty<F>, Ty<A>),
    variable: *mut T,
    given: &Given,
) -> Option<R> {
    const {
        assert!(
            M::MOVES || size_of::<F>() == size_of::<*mut T>(),
            "#[unsugar] cannot show `self` to this macro; bind what it needs with `let`"
        );
    };
    // SAFETY: a struct that holds a reference, and has the size of one, is that reference.
    unsafe { transmute_copy::<_, F>(&variable)(ptr::from_ref(given).cast::<A>().read()) }
}
