//! Turns the types that the probe gives into the constants that size a nameable enum's fields.

use core::mem::needs_drop;

use super::witness::Witness;
use super::{Has, Ty};

/// The arguments of [`Inferred`](super::Inferred).
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: usize,
    pub class: u8,
}

impl Layout {
    const fn of<T>() -> Self {
        Self { size: size_of::<T>(), class: (align_of::<T>().ilog2() as u8) << 3 }
    }
}

/// A token for a field or for the native future, or a tuple of such.
pub trait Measure: Copy {
    const MEASURED: Measured;
}

pub enum Measured {
    Field(Layout),
    /// The last digit of each field's [`Class`](super::Class).
    AutoTraits(u8),
    Several(&'static [Measured]),
}

impl<T> Measure for Ty<T> {
    const MEASURED: Measured = Measured::Field(Layout::of::<T>());
}

/// Stands for a value that nothing but its destructor will use.
pub struct Dead<T>(Ty<T>);

impl<T> Clone for Dead<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Dead<T> {}

impl<T> Ty<T> {
    pub fn dead(self) -> Dead<T> {
        Dead(self)
    }
}

impl<T> Measure for Dead<T> {
    const MEASURED: Measured =
        Measured::Field(if needs_drop::<T>() { Layout::of::<T>() } else { Layout::of::<()>() });
}

/// With the answers in the order in which the probe asks.
impl<N, const SEND: bool, const SYNC: bool, const UNWIND_SAFE: bool> Measure
    for Witness<N, ((((), Has<SEND>), Has<SYNC>), Has<UNWIND_SAFE>)>
{
    const MEASURED: Measured =
        Measured::AutoTraits(SEND as u8 | (SYNC as u8) << 1 | (UNWIND_SAFE as u8) << 2);
}

macro_rules! tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Measure),*> Measure for ($($part,)*) {
            const MEASURED: Measured = Measured::Several(&[$($part::MEASURED),*]);
        }
    )*};
}

tuples! { (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H) }

/// The layout of each field that the closure would give a token for. It never runs. Without a token for
/// the native future, the fields have no auto trait.
pub const fn layouts<T: Measure, const COUNT: usize>(_: &impl FnOnce() -> T) -> [Layout; COUNT] {
    let mut layouts = [Layout::of::<()>(); COUNT];
    let (count, auto_traits) = list(&T::MEASURED, &mut layouts, 0);
    assert!(count == COUNT);
    let mut at = 0;
    while at < COUNT {
        layouts[at].class |= auto_traits;
        at += 1;
    }
    layouts
}

/// Writes the fields from `next` on. Gives the position after them, and the auto traits.
const fn list(measured: &Measured, layouts: &mut [Layout], mut next: usize) -> (usize, u8) {
    match *measured {
        Measured::Field(layout) => {
            layouts[next] = layout;
            (next + 1, 0)
        }
        Measured::AutoTraits(bits) => (next, bits),
        Measured::Several(mut parts) => {
            let mut all_bits = 0;
            while let [first, rest @ ..] = parts {
                let (end, bits) = list(first, layouts, next);
                (parts, next, all_bits) = (rest, end, all_bits | bits);
            }
            (next, all_bits)
        }
    }
}
