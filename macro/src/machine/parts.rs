//! Variables from which a field, or a pattern's bindings, may have been moved.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::needs_drop;
use core::ops::Range;

use super::frame::RawFrame;
use super::fullness::{Flag, Fullness};
use super::slot::Rest;
use super::{Lend, Mode, Moved, Shared, Slot, Ty, Unique, conjure};

/// One flag for each use that may move a part, and the closure `Replay` that drops what is left.
///
/// Only rustc knows a type's other fields and their order. So `Replay` hands it the variable,
/// repeats the flagged moves into `forget`, and lets it drop the rest.
pub struct Parts<T, Replay> {
    gone: Gone,
    pub(super) count: usize,
    /// How an array is treated by the next drop, by one in a panic, and after the poll loop.
    in_pieces: Cell<Option<bool>>,
    unwinding: Cell<bool>,
    planned: Cell<Option<bool>>,
    pub(super) drop: unsafe fn(*mut T, Gone),
    replay: PhantomData<Ty<Replay>>,
}

/// Tells which of a variable's parts are gone.
#[derive(Clone, Copy)]
pub struct Gone {
    base: *mut u8,
    first_bit: usize,
    in_pieces: bool,
}

impl Gone {
    /// Reads its flags from the first bit of `base` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at(base: *mut u8, in_pieces: bool) -> Self {
        Self { base, first_bit: 0, in_pieces }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn copy_flag(self, source: Self, part: usize) {
        self.flag(part).set(source.flag(part).get());
    }

    /// Whether rustc would drop an array in pieces here, last to first, even if none is gone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn in_pieces(self) -> bool {
        self.in_pieces
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has<M: Mode>(self, part: usize, _: Ty<M>) -> bool {
        M::MOVES && self.flag(part).get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn flag(self, part: usize) -> Flag {
        // SAFETY: the layout gives each part a flag.
        unsafe { Flag::new(self.base, self.first_bit + part) }
    }
}

impl<T, Replay: Fn(*mut T, Gone)> Parts<T, Replay> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn new(frame: &RawFrame, bits: Range<usize>) -> Self {
        let first_bit = frame.flags_start * 8 + bits.start;
        Self {
            gone: Gone { base: frame.base, first_bit, in_pieces: true },
            count: bits.end - bits.start,
            in_pieces: Cell::new(None),
            unwinding: Cell::new(true),
            planned: Cell::new(None),
            drop: Self::replay,
            replay: PhantomData,
        }
    }

    #[inline]
    pub(super) unsafe fn replay(place: *mut T, gone: Gone) {
        // SAFETY: the closure captures nothing but modes, which have no size.
        unsafe { conjure::<Replay>()(place, gone) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_marked(&self, part: usize) -> bool {
        needs_drop::<T>() && self.gone.flag(part).get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn mark(&self, part: usize, is_gone: bool) {
        if needs_drop::<T>() {
            self.gone.flag(part).set(is_gone);
        }
    }
}

impl<T, Replay: Fn(*mut T, Gone)> Rest<T> for Parts<T, Replay> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn drop_rest(&self, place: *mut T) {
        let in_pieces = self.in_pieces.take().unwrap_or(self.unwinding.get());
        // SAFETY: the slot holds a value, and has just given it up.
        unsafe { (self.drop)(place, Gone { in_pieces, ..self.gone }) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make_whole(&self) {
        self.in_pieces.set(None);
        for part in 0..self.count {
            self.mark(part, false);
        }
    }
}

impl<T, F: Fullness, Replay: Fn(*mut T, Gone)> Slot<'_, T, F, Parts<T, Replay>> {
    /// Gives the closure's type. The call never runs; it stands where `T` has been inferred.
    pub fn replays(&self, _: Replay) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gone(&self) -> Gone {
        self.rest.gone
    }

    /// Says how the next drop treats an array; see [`Gone::in_pieces`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn in_pieces(&self, in_pieces: bool) {
        self.rest.in_pieces.set(Some(in_pieces));
    }

    /// Says how a drop that is not announced treats it. Only a panic leads to one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unwinds_in_pieces(&self, in_pieces: bool) {
        self.rest.unwinding.set(in_pieces);
    }

    /// Notes how to treat it once the poll loop has ended, if nothing panics before that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plan(&self, in_pieces: bool) {
        self.rest.planned.set(Some(in_pieces));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn planned(&self) -> Option<bool> {
        self.rest.planned.get()
    }

    /// Notes a use of `part` in the given mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn uses<M: Mode>(&self, part: usize, _: Ty<M>) -> &Self {
        if M::MOVES {
            self.rest.mark(part, true);
        }
        self
    }

    /// Notes that `part` has been assigned.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn refilled(&self, part: usize) {
        self.rest.mark(part, false);
    }

    /// Borrows or moves a part, as the mode says. The paths differ as for [`Ty::locate`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn part_by<'a, M: Lend<U>, U: ?Sized>(
        &self,
        part: usize,
        mode: Ty<M>,
        shared: impl FnOnce(*mut T) -> *const U,
        unique: impl FnOnce(*mut T) -> *mut U,
    ) -> M::Access<'a> {
        // SAFETY: the caller's contract.
        unsafe { mode.access(mode.locate(self.uses(part, mode).place(), shared, unique)) }
    }

    /// Moves or copies a part out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn take_part<M: Mode, U>(
        &self,
        part: usize,
        mode: Ty<M>,
        path: impl FnOnce(*mut T) -> *const U,
    ) -> U {
        // SAFETY: the witness makes the same move or copy. The struct may be packed.
        unsafe { path(self.uses(part, mode).place()).read_unaligned() }
    }
}

/// Holds for two modes unless only the first moves.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot keep the order in which rustc drops what is left of this array",
    label = "a pattern moves elements out of it",
    note = "move all of it first, as in `let [first, ..] = {{ array }};`"
)]
pub trait OrdersArray {}

#[diagnostic::do_not_recommend]
impl<M: Mode, N: Mode> OrdersArray for (Ty<M>, Ty<N>) where (M, N): Implies {}

pub trait Implies {}

impl<N> Implies for (Shared, N) {}
impl<N> Implies for (Unique, N) {}
impl Implies for (Moved, Moved) {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn orders_array(_: impl OrdersArray) {}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot tell which of these alternatives has moved a part out",
    label = "the guard chooses among them",
    note = "give each alternative an arm of its own"
)]
pub trait MovesOneWay {}

impl MovesOneWay for Shared {}
impl MovesOneWay for Unique {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn moves_one_way<M: MovesOneWay>(_: Ty<M>) {}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot drop the rest of this variable in a type with these parameters",
    label = "a part of it is moved out before an await",
    note = "take it apart in a block that ends before the await, or pass its parts as arguments"
)]
pub trait NeedsNoReplay {}

impl NeedsNoReplay for Shared {}
impl NeedsNoReplay for Unique {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn needs_no_replay<M: NeedsNoReplay>(_: Ty<M>) {}

/// `Why` keeps the two impls apart.
#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot keep the order in which this value drops, if several arms jump in a loop that awaits",
    note = "bind it with `let` first"
)]
pub trait HasNothingToDrop<Why> {}

#[diagnostic::do_not_recommend]
impl<T: Copy> HasNothingToDrop<Shared> for T {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized> HasNothingToDrop<Unique> for &mut T {}

pub fn no_array_to_drop<T: HasNothingToDrop<Why>, Why>(scrutinee: T) -> T {
    scrutinee
}

/// Aborts. Unwinding would drop a part that is gone, and `extern "C"` does not unwind.
#[cold]
pub extern "C" fn moved_twice() -> ! {
    panic!("#[unsugar] lost track of a partial move")
}

/// `mem::forget` for a place whose type may be unsized. Such a place never moves, and the call only borrows it.
pub trait Forget: Sized {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __forget(self) {
        core::mem::forget(self);
    }
}

impl<T> Forget for T {}
