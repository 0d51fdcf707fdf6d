/// Applies the first attribute to the item if `$gen` was written before edition 2024, else the
/// second.
///
/// A procedural macro cannot ask for an edition, yet the edition decides when temporaries drop.
/// `gen` is reserved from 2024 on, so with the user's span it parses as a type only before that.
#[doc(hidden)]
#[macro_export]
macro_rules! __by_edition {
    ($gen:ty, [$($before:tt)*] [$($since:tt)*] $($item:tt)*) => { $($before)* $($item)* };
    ($gen:tt, [$($before:tt)*] [$($since:tt)*] $($item:tt)*) => { $($since)* $($item)* };
}
