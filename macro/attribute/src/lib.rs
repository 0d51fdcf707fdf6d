//! The `#[unsugar]` attribute. Depend on the `unsugar` crate, which re-exports and documents it.

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn unsugar(options: TokenStream, item: TokenStream) -> TokenStream {
    unsugar_compiler::dispatch(options.into(), item.into()).into()
}

/// The second half of `#[unsugar]`, which runs once the edition is known.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __compile(arguments: TokenStream, item: TokenStream) -> TokenStream {
    unsugar_compiler::resume(arguments.into(), item.into()).into()
}

/// Puts a method back into its `impl`, once its own attribute macros have expanded.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __return_to_impl(block: TokenStream, method: TokenStream) -> TokenStream {
    unsugar_compiler::return_to_impl(block.into(), method.into()).into()
}
