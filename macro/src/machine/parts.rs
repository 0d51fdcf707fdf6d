//! Variables from which a field, or a pattern's bindings, may have been moved.

use core::ops::Range;

use super::frame::RawFrame;
use super::slot::{Rest, Storage};
use super::{Lend, Mode, Slot, Ty};

/// One flag for each use that may move a part, and the closure `Replay` that drops what is left.
///
/// Only rustc knows a type's other fields and their order. So `Replay` copies the variable to the
/// stack, repeats the flagged moves into `forget`, and lets rustc drop the rest.
pub struct Parts<Replay> {
    bits: Range<usize>,
    replay: Ty<Replay>,
}

/// Tells which of a variable's parts are gone.
#[derive(Clone, Copy)]
pub struct Gone<'f> {
    frame: &'f RawFrame,
    first_bit: usize,
}

impl Gone<'_> {
    #[inline(always)]
    pub fn has<M: Mode>(self, part: usize, _: Ty<M>) -> bool {
        M::MOVES && self.frame.flag(self.first_bit + part)
    }
}

impl<Replay> Parts<Replay> {
    #[inline(always)]
    pub(super) fn new(bits: Range<usize>) -> Self {
        Self { bits, replay: Ty::new() }
    }

    #[inline(always)]
    fn gone<'f>(&self, frame: &'f RawFrame) -> Gone<'f> {
        Gone { frame, first_bit: self.bits.start }
    }
}

impl<T, Replay: Fn(*mut T, Gone<'_>)> Rest<T> for Parts<Replay> {
    #[inline(always)]
    unsafe fn drop_rest(&self, frame: &RawFrame, place: *mut T) {
        // SAFETY: the closure captures nothing but modes, which have no size.
        unsafe { self.replay.conjure()(place, self.gone(frame)) }
    }

    #[inline(always)]
    fn make_whole(&self, frame: &RawFrame) {
        for bit in self.bits.clone() {
            frame.set_flag(bit, false);
        }
    }
}

impl<T, S: Storage<T>, Replay: Fn(*mut T, Gone<'_>)> Slot<'_, T, S, Parts<Replay>> {
    /// Gives the closure's type. The call never runs; it stands where `T` has been inferred.
    pub fn replays(&self, _: Replay) {}

    #[inline(always)]
    pub fn gone(&self) -> Gone<'_> {
        self.rest.gone(self.frame)
    }

    /// Notes a use of `part` in the given mode.
    #[inline(always)]
    pub fn uses<M: Mode>(&self, part: usize, _: Ty<M>) -> &Self {
        if M::MOVES {
            self.frame.set_flag(self.rest.bits.start + part, true);
        }
        self
    }

    /// Notes that `part` has been assigned.
    #[inline(always)]
    pub fn refilled(&self, part: usize) {
        self.frame.set_flag(self.rest.bits.start + part, false);
    }

    /// Borrows or moves a part, as the mode says. The paths differ as for [`Ty::locate`].
    #[inline(always)]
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
    #[inline(always)]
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

/// Aborts. Unwinding would drop a part that is gone, and `extern "C"` does not unwind.
#[cold]
pub extern "C" fn moved_twice() -> ! {
    panic!("#[unsugar] lost track of a partial move")
}
