//! Variables that an operand of `join!` or `select!` may move.
//!
//! The operands run in an `async` block of ours. If that owned such a variable, a panic, a cancellation
//! or a branch before the move would drop it with the block. So it stays in its slot until it is used.

use core::marker::PhantomData;

use super::captures::Capture;
use super::fullness::{Flag, Fullness};
use super::parts::Gone;
use super::slot::Rest;
use super::{Mode, Parts, Shared, Slot, Ty, Unique};

/// A variable's address, and how to flag its move. Both are in the enum, which outlasts the block.
pub struct Spot {
    place: *mut u8,
    /// How far before the variable the flag's byte is.
    distance: u32,
    mask: u8,
    /// What the move makes of the flag.
    after_move: bool,
}

impl Spot {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<M: Mode, T>(place: *mut T, flag: impl FnOnce() -> Flag, after_move: bool) -> Self {
        let place = place.cast::<u8>();
        if !M::MOVES {
            return Self { place, distance: 0, mask: 0, after_move };
        }
        let (byte, mask) = flag().parts();
        let distance = u32::try_from(place.addr() - byte.addr()).expect("a future is below 4 GiB");
        Self { place, distance, mask, after_move }
    }
}

/// A use in the mode `M` that is yet to be made. If it moves, it takes what `only` reads.
pub struct Parked<M, T, F> {
    spot: Spot,
    only: F,
    types: PhantomData<Ty<(M, T)>>,
}

/// What a move takes out of a `T`.
pub trait Reads<T> {
    type Only;

    unsafe fn read(&self, place: *mut T) -> Self::Only;
}

pub struct All;

impl<T> Reads<T> for All {
    type Only = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn read(&self, place: *mut T) -> T {
        // SAFETY: the caller's contract.
        unsafe { place.read() }
    }
}

impl<T, Only, F: Fn(*mut T) -> Only> Reads<T> for F {
    type Only = Only;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn read(&self, place: *mut T) -> Only {
        self(place)
    }
}

impl<M: Capture<T, F::Only>, T, F: Reads<T>> Parked<M, T, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn now<'a>(this: &Self) -> M::Source<'a> {
        let Spot { place, distance, mask, after_move } = this.spot;
        // SAFETY: the witness makes the same use, and `Spot::new` has measured the way to the flag.
        unsafe {
            if M::MOVES {
                Flag::from_parts(place.sub(distance as usize), mask).set(after_move);
            }
            M::source(place.cast(), |it| this.only.read(it))
        }
    }
}

impl<T, F: Fullness, R: Rest<T>> Slot<'_, T, F, R> {
    /// As [`by`](Self::by), but later.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn parked<M: Mode>(&self, _: Ty<M>) -> Parked<M, T, All> {
        let spot = Spot::new::<M, T>(self.place(), || self.fullness.flag(), false);
        Parked { spot, only: All, types: PhantomData }
    }
}

impl<T, F: Fullness, Replay: Fn(*mut T, Gone)> Slot<'_, T, F, Parts<T, Replay>> {
    /// As [`captured`](Self::captured), but later.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn part_parked<M: Mode, Only, Read: Fn(*mut T) -> Only>(
        &self,
        part: usize,
        _: Ty<M>,
        only: Read,
    ) -> Parked<M, T, Read> {
        let spot = Spot::new::<M, T>(self.place(), || self.gone().flag(part), true);
        Parked { spot, only, types: PhantomData }
    }
}

#[diagnostic::on_unimplemented(
    message = "#[unsugar] cannot take a variable apart in an operand of `join!` or `select!`",
    label = "a part of it is moved out",
    note = "bind the operand, or the parts that it moves, with `let` first"
)]
pub trait LeavesNoRest {}

impl LeavesNoRest for Shared {}
impl LeavesNoRest for Unique {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn only_borrowed_by_operand<M: LeavesNoRest>(_: Ty<M>) {}
