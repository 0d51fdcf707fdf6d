//! Checks that an import which the machine has in a wider scope than native code changes no call and no name.
//!
//! A copy of the body has it once more where it would be out of scope. There it counts as used only if a
//! call reaches a trait through it, or a macro names it, and is then an error.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

use crate::front::function::Site;
use crate::front::tokens::{flatten, respanned, unused_import, without_arguments};
use crate::hir::InnerImport;
use crate::stages::Compiled;

/// For the top of the witness: the machine has an inner block's imports in scope everywhere.
pub fn keep_to_its_block(import: &InnerImport) -> TokenStream {
    match import {
        InnerImport::One(path, name) => {
            let reason = "#[unsugar] cannot confine this import to a block that has an await; write \
                          full paths in that block, or move the import to the top of the function";
            let span = path.segments[path.segments.len() - 1].ident.span();
            unused_import(&quote_spanned!(span=> #path as #name), span, reason)
        }
        InnerImport::Glob(path, star) => {
            let reason = "#[unsugar] cannot confine these names to a block that has an await; import \
                          each by name, or move the import to the top of the function";
            unused_import(&quote_spanned!(*star=> #path::*), *star, reason)
        }
    }
}

/// Whether it is the keyword, or marks a macro or an attribute that could write one.
fn may_begin_an_impl(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => word == "impl",
        TokenTree::Punct(mark) => matches!(mark.as_char(), '!' | '#'),
        _ => false,
    }
}

impl Compiled<'_> {
    /// The trait of the `impl` around the function, if only its path names it, and the body may have another.
    fn trait_at_risk(&self) -> Option<&Path> {
        let Site::Trait { path, .. } = self.function.site else { return None };
        let mut tokens = flatten(self.function.block.to_token_stream());
        (path.segments.len() > 1 && tokens.any(|(_, it)| may_begin_an_impl(&it))).then_some(path)
    }

    pub(super) fn may_hold_an_inner_impl(&self) -> bool {
        self.trait_at_risk().is_some()
    }

    /// A statement for the constructor. The hidden functions import the trait of their `impl`, which
    /// natively is out of scope in an inner `impl`. Only there does a call in the constructor need the import.
    pub(super) fn keep_from_inner_impls(&self) -> Option<TokenStream> {
        let path = self.trait_at_risk()?;
        let reason = "#[unsugar] cannot keep this method's trait out of scope in an inner `impl`; move \
                      that out of the method, or import the trait and implement it by its bare name";
        let span = self.function.signature.ident.span();
        let path = without_arguments(path);
        let import =
            respanned(unused_import(&quote_spanned!(span=> #path as _), span, reason), span);
        let copy = self.quiet_probe(&quote!(;));
        // The copy needs a `self` that can be assigned, and its code does not count as a use.
        let receiver = self.arguments.iter().map(|it| &it.name).find(|it| *it == "self");
        let changed = receiver.filter(|_| self.body.shows_self).into_iter();
        Some(quote!(if false { #(let _ = &mut #changed;)* #import #copy }))
    }
}
