//! How a use treats its variable, as a type.
//!
//! `guard.push(x)` and `body.text()` look alike to a macro. The probe asks rustc which of them
//! moves, and the poll loop writes `body.by(mode).0.text()`, which is right in every mode.

use core::convert::Infallible;
use core::mem::{ManuallyDrop, transmute_copy};

use super::Ty;

/// `.0` is a place of type `T`, so methods resolve as they do on the variable itself.
#[repr(transparent)]
pub struct Place<T: ?Sized>(pub T);

pub trait Mode {
    const MOVES: bool;
    const UNIQUE: bool;
    /// Uninhabited unless the use moves.
    type IfMoved;
    /// Uninhabited unless the use borrows mutably.
    type IfUnique;
    /// Uninhabited if the use moves.
    type UnlessMoved;
    /// Uninhabited if the use borrows mutably.
    type UnlessUnique;
    /// The stronger of this mode and `M`.
    type Or<M: Mode>: Mode;
    /// The stronger of this mode and [`Unique`].
    type OrUnique: Mode;
    /// This mode, for a place whose use by value has the mode `M`.
    type OrCopy<M: Mode>: Mode;
    /// The mode of a shared use, for a place whose use by value has this mode.
    type SharedOrCopied: Mode;
    /// [`Moved`] only if both this mode and `M` are.
    type And<M: Mode>: Mode;
    /// What a value of type `T` leaves behind after such a use.
    type Remains<T>;
    /// `T`, unless its use by value has this mode because it is `Copy`.
    type UnlessCopy<T>;
    /// One of three types, for a move, a mutable borrow, and any other use.
    type Pick<A, B, C>;
}

/// Gives a use the access that its mode calls for.
pub trait Lend<T: ?Sized>: Mode {
    /// Dereferences to, or is, a [`Place`].
    type Access<'a>
    where
        T: 'a;
    type Reserved;

    unsafe fn reserve(place: *mut T) -> Self::Reserved;
    unsafe fn pointer(reserved: *mut Self::Reserved) -> *mut T;
    /// The lifetime is free: the witness has checked it.
    unsafe fn redeem<'a>(reserved: Self::Reserved) -> Self::Access<'a>
    where
        T: 'a;
}

/// A receiver that is evaluated, and waits for an await among its arguments.
pub struct Reserved<M: Lend<T>, T: ?Sized>(M::Reserved);

impl<M: Lend<T>, T: ?Sized> Reserved<M, T> {
    /// Where the receiver is meanwhile.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn pointer(this: *mut Self) -> *mut T {
        // SAFETY: the caller's contract.
        unsafe { M::pointer(&raw mut (*this).0) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn redeem<'a>(self) -> M::Access<'a> {
        // SAFETY: the caller's contract.
        unsafe { M::redeem(self.0) }
    }
}

/// A shared borrow, or a copy.
pub struct Shared;
/// A mutable borrow.
pub struct Unique;
/// A move.
pub struct Moved;
/// A [`Shared`] use of a `Copy` value that may change before the use is complete.
pub struct Copied;

impl Mode for Shared {
    const MOVES: bool = false;
    const UNIQUE: bool = false;
    type IfMoved = Infallible;
    type IfUnique = Infallible;
    type UnlessMoved = ();
    type UnlessUnique = ();
    type Or<M: Mode> = M;
    type OrUnique = Unique;
    type OrCopy<M: Mode> = M::SharedOrCopied;
    type SharedOrCopied = Copied;
    type And<M: Mode> = Self;
    type Remains<T> = T;
    type UnlessCopy<T> = ();
    type Pick<A, B, C> = C;
}

impl Mode for Unique {
    const MOVES: bool = false;
    const UNIQUE: bool = true;
    type IfMoved = Infallible;
    type IfUnique = ();
    type UnlessMoved = ();
    type UnlessUnique = Infallible;
    type Or<M: Mode> = M::OrUnique;
    type OrUnique = Unique;
    type OrCopy<M: Mode> = Unique;
    type SharedOrCopied = Shared;
    type And<M: Mode> = Self;
    type Remains<T> = T;
    type UnlessCopy<T> = ();
    type Pick<A, B, C> = B;
}

impl Mode for Moved {
    const MOVES: bool = true;
    const UNIQUE: bool = false;
    type IfMoved = ();
    type IfUnique = Infallible;
    type UnlessMoved = Infallible;
    type UnlessUnique = ();
    type Or<M: Mode> = Moved;
    type OrUnique = Moved;
    type OrCopy<M: Mode> = Moved;
    type SharedOrCopied = Shared;
    type And<M: Mode> = M;
    type Remains<T> = ();
    type UnlessCopy<T> = T;
    type Pick<A, B, C> = A;
}

impl Mode for Copied {
    const MOVES: bool = false;
    const UNIQUE: bool = false;
    type IfMoved = Infallible;
    type IfUnique = Infallible;
    type UnlessMoved = ();
    type UnlessUnique = ();
    type Or<M: Mode> = M;
    type OrUnique = Unique;
    type OrCopy<M: Mode> = Copied;
    type SharedOrCopied = Copied;
    type And<M: Mode> = Self;
    type Remains<T> = T;
    type UnlessCopy<T> = ();
    type Pick<A, B, C> = C;
}

macro_rules! lend_by_reference {
    ($mode:ty, $($mut:ident)?) => {
        impl<T: ?Sized> Lend<T> for $mode {
            type Access<'a> = &'a $($mut)? Place<T> where T: 'a;
            // Not yet a reference: the arguments may still read the place, as in `v.push(v.len())`.
            type Reserved = *mut T;

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn reserve(place: *mut T) -> *mut T {
                place
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn pointer(reserved: *mut *mut T) -> *mut T {
                // SAFETY: the caller's contract.
                unsafe { *reserved }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn redeem<'a>(place: *mut T) -> Self::Access<'a> where T: 'a {
                // SAFETY: the witness makes the same borrow, and `Place` is transparent.
                unsafe { &$($mut)? *(place as *mut Place<T>) }
            }
        }
    };
}

lend_by_reference!(Shared,);
lend_by_reference!(Unique, mut);

macro_rules! lend_by_value {
    ($mode:ty) => {
        impl<T> Lend<T> for $mode {
            type Access<'a>
                = Place<T>
            where
                T: 'a;
            type Reserved = Place<T>;

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn reserve(place: *mut T) -> Place<T> {
                // SAFETY: the witness makes the same move or copy, and the slot has noted it.
                Place(unsafe { place.read() })
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn pointer(reserved: *mut Place<T>) -> *mut T {
                reserved.cast()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            unsafe fn redeem<'a>(value: Place<T>) -> Self::Access<'a>
            where
                T: 'a,
            {
                value
            }
        }
    };
}

lend_by_value!(Moved);
lend_by_value!(Copied);

/// The value of a macro's form for one mode.
pub enum ByMode<A, B, C> {
    Moved(A),
    Unique(B),
    Shared(C),
}

impl<A, B, C> ByMode<A, B, C> {
    pub fn first_type(&self) -> Ty<A> {
        Ty::new()
    }
}

/// A mode's operations. They are on `Ty<M>`, so that calling them needs no trait in scope.
impl<M: Mode> Ty<M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or<N: Mode>(self, _: Ty<N>) -> Ty<M::Or<N>> {
        Ty::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or_copy<N: Mode>(self, _by_value: Ty<N>) -> Ty<M::OrCopy<N>> {
        Ty::new()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn and<N: Mode>(self, _: Ty<N>) -> Ty<M::And<N>> {
        Ty::new()
    }

    /// This mode, or [`Shared`] if the other one moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unless<N: Mode>(self, _: Ty<N>) -> Ty<N::Pick<Shared, M, M>> {
        Ty::new()
    }

    /// The type of the field for a dead variable, whose use by value would have this mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unless_copy<T>(self, _: Ty<T>) -> Ty<M::UnlessCopy<T>> {
        Ty::new()
    }

    /// The type of the field for a value that has been used in this mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn remains<T>(self, _: Ty<T>) -> Ty<M::Remains<T>> {
        Ty::new()
    }

    /// The type of a field that only a move needs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn room_if_moved<T>(self, _: Ty<T>) -> Ty<M::Pick<T, (), ()>> {
        Ty::new()
    }

    /// The value for such a field, in a mode that moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn if_moved<T>(self, value: T) -> M::Pick<T, (), ()> {
        assert!(M::MOVES);
        // SAFETY: in this mode the result is `T`.
        unsafe { transmute_copy(&ManuallyDrop::new(value)) }
    }

    /// The value for a field that a move does not need, in another mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn if_left<T>(self, value: T) -> M::Remains<T> {
        assert!(!M::MOVES);
        // SAFETY: in these modes the result is `T`.
        unsafe { transmute_copy(&ManuallyDrop::new(value)) }
    }

    /// The first type if this mode moves, and else the second.
    pub fn either_type<A, B>(self, _moved: Ty<A>, _left: Ty<B>) -> Ty<M::Pick<A, B, B>> {
        Ty::new()
    }

    /// The first place if this mode moves, and else the second.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn either_place<A, B>(self, moved: *mut A, left: *mut B) -> *mut M::Pick<A, B, B> {
        if M::MOVES { moved.cast() } else { left.cast() }
    }

    /// Undoes [`if_moved`](Self::if_moved).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn was_moved<T>(self, _: Ty<T>, value: M::Pick<T, (), ()>) -> T {
        assert!(M::MOVES);
        // SAFETY: in this mode the value is a `T`.
        unsafe { transmute_copy(&ManuallyDrop::new(value)) }
    }

    /// The value of an `Ok` if this mode moves, and else of an `Err`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn either<A, B>(self, made: Result<A, B>) -> M::Pick<A, B, B> {
        assert!(made.is_ok() == M::MOVES);
        // SAFETY: the mode picks the type that is there.
        unsafe {
            match made {
                Ok(value) => transmute_copy(&ManuallyDrop::new(value)),
                Err(value) => transmute_copy(&ManuallyDrop::new(value)),
            }
        }
    }

    /// The value of the form for this mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn picked<A, B, C>(self, made: ByMode<A, B, C>) -> M::Pick<A, B, C> {
        // SAFETY: the mode picks the type that is there.
        unsafe {
            match made {
                ByMode::Moved(value) if M::MOVES => transmute_copy(&ManuallyDrop::new(value)),
                ByMode::Unique(value) if M::UNIQUE => transmute_copy(&ManuallyDrop::new(value)),
                ByMode::Shared(value) if !(M::MOVES || M::UNIQUE) => {
                    transmute_copy(&ManuallyDrop::new(value))
                }
                _ => unreachable!("only the form for the mode runs"),
            }
        }
    }

    /// As [`either`](Self::either), for two copies of an awaited expression.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn either_future<A: IntoFuture, B: IntoFuture<Output = A::Output>>(
        self,
        made: Result<A, B>,
    ) -> M::Pick<A, B, B> {
        self.either(made)
    }

    /// The type of the field for a reserved access in this mode.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserved<T>(self, _: Ty<T>) -> Ty<Reserved<M, T>>
    where
        M: Lend<T>,
    {
        Ty::new()
    }

    /// In other modes the result is uninhabited, which hides what follows from the borrow checker.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn only_if_moved(self) -> M::IfMoved {
        assert!(M::MOVES);
        // SAFETY: in this mode the result is `()`.
        unsafe { transmute_copy(&()) }
    }

    /// As [`only_if_moved`](Self::only_if_moved), for a mutable borrow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn only_if_unique(self) -> M::IfUnique {
        assert!(M::UNIQUE);
        // SAFETY: in this mode the result is `()`.
        unsafe { transmute_copy(&()) }
    }

    /// As [`only_if_moved`](Self::only_if_moved), for the other modes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unless_moved(self) -> M::UnlessMoved {
        assert!(!M::MOVES);
        // SAFETY: in these modes the result is `()`.
        unsafe { transmute_copy(&()) }
    }

    /// As [`only_if_unique`](Self::only_if_unique), for the other modes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unless_unique(self) -> M::UnlessUnique {
        assert!(!M::UNIQUE);
        // SAFETY: in these modes the result is `()`.
        unsafe { transmute_copy(&()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn moves(self) -> bool {
        M::MOVES
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn changes(self) -> bool {
        M::UNIQUE
    }

    /// Evaluates a place by the path that this mode takes: through `Deref` or through `DerefMut`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn locate<R, T: ?Sized>(
        self,
        root: R,
        shared: impl FnOnce(R) -> *const T,
        unique: impl FnOnce(R) -> *mut T,
    ) -> *mut T {
        if M::UNIQUE { unique(root) } else { shared(root).cast_mut() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn reserve<T: ?Sized>(self, place: *mut T) -> Reserved<M, T>
    where
        M: Lend<T>,
    {
        // SAFETY: the caller's contract.
        Reserved(unsafe { M::reserve(place) })
    }

    /// As `reserve`, in a mode that moves.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn reserve_value<T>(self, value: T) -> Reserved<M, T>
    where
        M: Lend<T>,
    {
        // SAFETY: it is read once, and not dropped here.
        unsafe { self.reserve(&raw mut *ManuallyDrop::new(value)) }
    }

    /// The room as each of its three types. Only the pointer for this mode may be used.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rooms<A, B, C>(
        self,
        room: *mut Option<M::Pick<A, B, C>>,
    ) -> (*mut Option<A>, *mut Option<B>, *mut Option<C>) {
        (room.cast(), room.cast(), room.cast())
    }

    /// As `rooms`, for a move and for any other use.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn two_rooms<A, B>(
        self,
        room: *mut Option<M::Pick<A, B, B>>,
    ) -> (*mut Option<A>, *mut Option<B>) {
        (room.cast(), room.cast())
    }

    /// As `access`, for a use that a later one shows not to be a move.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn borrow<'a, T>(self, place: *mut T) -> M::Access<'a>
    where
        M: Lend<T> + Mode<IfMoved = Infallible>,
    {
        // SAFETY: the caller's contract.
        unsafe { self.access(place) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn access<'a, T: ?Sized>(self, place: *mut T) -> M::Access<'a>
    where
        M: Lend<T>,
    {
        // SAFETY: the caller's contract.
        unsafe { M::redeem(M::reserve(place)) }
    }
}

/// The modes that syntax alone settles.
pub const SHARED: Ty<Shared> = Ty::new();
pub const UNIQUE: Ty<Unique> = Ty::new();
pub const MOVED: Ty<Moved> = Ty::new();
