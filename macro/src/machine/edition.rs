/// Sorts each `gen` by whether it was written before edition 2024, and puts the result on the item.
///
/// A procedural macro cannot ask for an edition, yet the edition decides when temporaries drop.
/// `gen` is reserved from 2024 on, so it parses as a type only before that.
#[doc(hidden)]
#[macro_export]
macro_rules! __by_edition {
    ([$($old:ty,)*] [$($before:tt)*] $since:tt [$($attributes:tt)*] $($item:tt)*) => {
        $($attributes)* #[__unsugar_editions([$($before)* $($old)*] $since)] $($item)*
    };
    ([$old:ty, $($rest:tt)*] [$($before:tt)*] $($more:tt)*) => {
        $crate::__by_edition! { [$($rest)*] [$($before)* $old] $($more)* }
    };
    ([$new:tt,] $before:tt [$($since:tt)*] [$($attributes:tt)*] $($item:tt)*) => {
        $($attributes)* #[__unsugar_editions($before [$($since)* $new])] $($item)*
    };
    ([$new:tt, $($rest:tt)*] $before:tt [$($since:tt)*] $($more:tt)*) => {
        $crate::__by_edition! { [$($rest)*] $before [$($since)* $new] $($more)* }
    };
}
