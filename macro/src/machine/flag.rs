//! Whether a slot holds a value.

use core::cell::Cell;

pub trait Fullness {
    fn get(&self) -> bool;
    fn set(&self, is_full: bool);
}

/// The state in which a poll begins tells it.
impl Fullness for Cell<bool> {
    #[inline(always)]
    fn get(&self) -> bool {
        Cell::get(self)
    }

    #[inline(always)]
    fn set(&self, is_full: bool) {
        Cell::set(self, is_full);
    }
}

/// One bit of the enum's flags.
#[derive(Clone, Copy)]
pub struct Flag {
    byte: *mut u8,
    mask: u8,
}

impl Flag {
    /// The enum must have this bit, and the flag must not be used in `Done`.
    #[inline(always)]
    pub(super) unsafe fn new(flags: *mut u8, bit: usize) -> Self {
        // SAFETY: the caller's contract.
        Self { byte: unsafe { flags.add(bit / 8) }, mask: 1 << (bit % 8) }
    }
}

impl Fullness for Flag {
    #[inline(always)]
    fn get(&self) -> bool {
        // SAFETY: the constructor initialises the flags, and every variant but `Done` keeps them.
        unsafe { *self.byte & self.mask != 0 }
    }

    #[inline(always)]
    fn set(&self, is_full: bool) {
        // SAFETY: as in `get`.
        unsafe {
            *self.byte = if is_full { *self.byte | self.mask } else { *self.byte & !self.mask }
        }
    }
}
