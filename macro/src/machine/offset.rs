//! Finds each field in the enum, and makes its slot.

use core::marker::PhantomData;
use core::mem::needs_drop;
use core::ops::RangeInclusive;

use super::frame::{Address, RawFrame, Stack, tag};
use super::fullness::{ByState, Flag, Fullness};
use super::slot::Rest;
use super::spelling::Scalar;
use super::{Beside, Borrowing, Lending, Mode, Slot, Ty};

/// Where a field of type `T` lies in the enum, which declares it with the type `Twin`.
pub struct Offset<'f, T, Twin> {
    frame: &'f RawFrame,
    place: Address<T>,
    twin: PhantomData<Ty<Twin>>,
    end: usize,
}

// Its methods take it by value, so that none of a user's blanket trait comes before them.
impl<T, Twin> Copy for Offset<'_, T, Twin> {}

impl<T, Twin> Clone for Offset<'_, T, Twin> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Offset<'_, T, T> {
    /// Says that the enum declares the field with its real type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn typed(self) -> Self {
        self
    }
}

impl<T, F: Lending<'static>> Offset<'_, T, Borrowing<F>> {
    /// Says that the enum declares the field with its real type, but for a lifetime.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn borrowing<'a>(self) -> Self
    where
        F: FnOnce(&'a ()) -> T,
    {
        self
    }
}

impl<'f, Twin> Offset<'f, Twin, Twin> {
    /// For a variable that has a field only if it may outlast its last use. If it cannot, no state
    /// holds it, and it lives on the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or<T>(self, stack: &'f Stack<T>) -> Offset<'f, T, T> {
        let has_room = size_of::<T>() <= size_of::<Twin>() && align_of::<T>() <= align_of::<Twin>();
        // SAFETY: it is the field's own offset.
        let field = unsafe { Address::new(self.frame.base, self.place.offset) };
        let place = if has_room { field } else { stack.address() };
        Offset { frame: self.frame, place, twin: PhantomData, end: self.end }
    }
}

impl<'f, T, Twin> Offset<'f, T, Twin> {
    /// Follows the layout of a `repr(C)` struct, as the variants of a `repr(u8)` enum do. It goes by the
    /// declared types, which may be larger than the real ones, for the constructor lays out `Start` so.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn following(frame: &'f RawFrame, end: usize, _: Ty<Twin>) -> Self {
        const {
            assert!(
                size_of::<T>() <= size_of::<Twin>() && align_of::<T>() <= align_of::<Twin>(),
                "#[unsugar] cannot size a value that this function holds across an await",
            );
        };
        let offset = (end + align_of::<Twin>() - 1) & !(align_of::<Twin>() - 1);
        // SAFETY: some variant has this field.
        let place = unsafe { Address::new(frame.base, offset) };
        Self { frame, place, twin: PhantomData, end: offset + size_of::<Twin>() }
    }

    /// The field after this one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next<U, V>(self, twin: Ty<V>) -> Offset<'f, U, V> {
        Offset::following(self.frame, self.end, twin)
    }

    /// Says that the enum declares the field [`Beside`] a margin. Gives that too, for the next field
    /// to follow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn beside<Margin>(self, _: Ty<Margin>) -> (Self, Offset<'f, (), ()>) {
        let both = Ty::<Beside<Twin, Margin>>::new();
        let both =
            Offset::<Beside<Twin, Margin>, _>::following(self.frame, self.place.offset, both);
        // SAFETY: the variable is at the start of the field.
        let place = unsafe { Address::new(self.frame.base, both.place.offset) };
        (Self { place, ..self }, both.next(Ty::new()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slot<F: Fullness>(self, fullness: F) -> Slot<'f, T, F> {
        Slot::new(self.frame, self.place, self.end, fullness)
    }

    /// A field whose value is moved out before every await, but may still be borrowed if it is
    /// `Copy`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn vacant(self) -> Slot<'f, T> {
        self.slot(ByState::never())
    }

    /// A field that holds a value in exactly these states.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn held<State>(self, states: RangeInclusive<State>) -> Slot<'f, T> {
        let fullness = ByState::new(self.frame.entered, tag(states.start()), tag(states.end()));
        self.slot(fullness)
    }

    /// A field that holds a value in this state alone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn only_in<State>(self, state: State) -> Slot<'f, T> {
        let state = tag(&state);
        self.slot(ByState::new(self.frame.entered, state, state))
    }

    /// A field whose flag says whether it holds a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn flagged(self, bit: usize) -> Slot<'f, T, Flag> {
        // SAFETY: the caller's contract.
        self.slot(unsafe { Flag::new(self.frame.base, self.frame.flags_start * 8 + bit) })
    }

    /// A field whose type is written as a number or the like.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn scalar(self) -> Slot<'f, T>
    where
        T: Scalar,
    {
        self.slot(ByState::unknown())
    }

    /// A field with nothing to drop, such as a reference.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn plain(self) -> Slot<'f, T> {
        const {
            assert!(
                !needs_drop::<T>(),
                "#[unsugar] took a variable for a reference or a number, and a macro has declared it anew; write \
                 the `let` out"
            );
        };
        self.slot(ByState::unknown())
    }
}

impl<T, R: Rest<T>> Slot<'_, T, ByState, R> {
    /// Says that the slot is as a poll that began in `state` would find it. It changes nothing, but
    /// LLVM need not carry its fullness round a loop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn as_in<State>(&self, state: &State) {
        self.fullness.restart(tag(state));
    }
}

impl<T> Slot<'_, T> {
    /// Says that if a use has this mode and so moves the value, it is gone from `state` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unless_moved<M: Mode, State>(mut self, _: Ty<M>, state: State) -> Self {
        if M::MOVES {
            self.fullness.end_before(tag(&state));
        }
        self
    }
}
