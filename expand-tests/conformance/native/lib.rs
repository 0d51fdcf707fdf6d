//! Lets one source file give both the native function and the machine.

use proc_macro::TokenStream;

/// Leaves the item as it is.
#[proc_macro_attribute]
pub fn unsugar(_options: TokenStream, item: TokenStream) -> TokenStream {
    item
}
