//! Compiled in edition 2021.

/// The `if let` begins in the caller's edition and ends in this one.
#[macro_export]
macro_rules! mixed {
    ($(#[$attribute:meta])? $name:ident: [$($head:tt)*] else $wait:expr) => {
        $(#[$attribute])?
        async fn $name() { $($head)* {} else { $wait }; }
    };
}
