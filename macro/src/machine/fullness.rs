//! Whether a slot holds a value.

use core::cell::Cell;

use super::frame::Address;

pub trait Fullness {
    fn get(&self) -> bool;
    fn set(&self, is_full: bool);

    /// For a slot that the layout gives a flag, unless no poll reaches this.
    fn flag(&self) -> Flag {
        unreachable!("#[unsugar] lost track of a move")
    }
}

/// Full at first if the poll begins in one of a range of states.
///
/// It keeps that state, not a `bool`: in each arm LLVM knows the state, but would still compute a
/// comparison that was made before the dispatch.
///
/// It is as wide as a register. To spill a narrower one leaves a dead copy, which LLVM may sink into a
/// landing pad, over the pointer to the panic: <https://github.com/llvm/llvm-project/issues/224802>.
pub struct ByState {
    state: Cell<usize>,
    first: usize,
    /// How many states follow `first`.
    more: usize,
}

impl ByState {
    const NO_STATE: usize = 0xFFFF;
    /// The range of a slot that no state holds. It is no tag, so `restart` cannot fill such a slot.
    const WITHIN_A_POLL: usize = Self::NO_STATE - 2;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(entered: usize, first: usize, last: usize) -> Self {
        Self { state: Cell::new(entered), first, more: last - first }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn never() -> Self {
        Self::new(Self::NO_STATE, Self::WITHIN_A_POLL, Self::WITHIN_A_POLL)
    }

    /// For a value with nothing to drop. `gdb.py` tells it from an empty one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn unknown() -> Self {
        Self::new(Self::NO_STATE, Self::NO_STATE - 1, Self::NO_STATE - 1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn restart(&self, state: usize) {
        self.state.set(state);
    }

    /// Ends the range before `state`, which is in it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn end_before(&mut self, state: usize) {
        if state == self.first { *self = Self::never() } else { self.more = state - 1 - self.first }
    }
}

impl Fullness for ByState {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(&self) -> bool {
        self.state.get().wrapping_sub(self.first) <= self.more
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set(&self, is_full: bool) {
        self.state.set(if is_full { self.first } else { Self::NO_STATE });
    }
}

/// One bit of the enum's flags.
#[derive(Clone, Copy)]
pub struct Flag {
    byte: Address<u8>,
    mask: u8,
}

impl Flag {
    /// `bit` counts from the start of the enum, and must be a flag. It must not be used in `Done`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn new(base: *mut u8, bit: usize) -> Self {
        // SAFETY: the caller's contract.
        Self { byte: unsafe { Address::new(base, bit / 8) }, mask: 1 << (bit % 8) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn parts(self) -> (*mut u8, u8) {
        (self.byte.get(), self.mask)
    }

    /// These must be the [`parts`](Self::parts) of a flag.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn from_parts(byte: *mut u8, mask: u8) -> Self {
        // SAFETY: the caller's contract.
        Self { byte: unsafe { Address::new(byte, 0) }, mask }
    }
}

impl Fullness for Flag {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn flag(&self) -> Flag {
        *self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(&self) -> bool {
        // SAFETY: the constructor initialises the flags, and every variant but `Done` keeps them.
        unsafe { *self.byte.get() & self.mask != 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn set(&self, is_full: bool) {
        // SAFETY: as in `get`.
        unsafe {
            *self.byte.get() =
                if is_full { *self.byte.get() | self.mask } else { *self.byte.get() & !self.mask }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ByState, Fullness};

    #[test]
    fn no_state_fills_a_slot_whose_range_has_ended_before_it_began() {
        let mut fullness = ByState::new(0, 1, 2);
        fullness.end_before(1);
        for state in 0..4 {
            fullness.restart(state);
            assert!(!fullness.get(), "in state {state}");
        }
        fullness.set(true);
        assert!(fullness.get());
    }
}
