//! Keeps the calls of a body's own `macro_rules!` to those that the attribute has allowed for.

/// Rules that name a stored variable go through this, for a closure around them would get the slot and
/// not the variable. It stays borrowed, so no `move` closure compiles, and it ends before the slots, so no
/// other can be stored.
pub struct Anchor;

pub struct Hold<'a>(#[expect(dead_code, reason = "it only borrows")] &'a Anchor);

impl Drop for Hold<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {}
}

impl Anchor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn hold(&self) -> Hold<'_> {
        Hold(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn by<T>(&self, slot: T) -> T {
        slot
    }
}

/// Defines a macro of this name that fails, for the real one has been given another.
#[doc(hidden)]
#[macro_export]
macro_rules! __renamed {
    ($dollar:tt $name:ident) => {
        macro_rules! $name {
            ($dollar($dollar tokens:tt)*) => {
                ::core::compile_error!(::core::concat!(
                    "#[unsugar] cannot let another macro or an item call `",
                    ::core::stringify!($name),
                    "!`, whose rules name a variable or a label; pass that to it as an argument",
                ))
            };
        }
    };
}
