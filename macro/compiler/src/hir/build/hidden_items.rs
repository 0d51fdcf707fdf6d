//! Checks on the items that a statement macro may expand to, where the machine gives them another scope
//! than native code does.
//!
//! Each is a second call of the macro, in the probe, under a lint. It is made only of a macro that names
//! no variable, for nothing outside that can be needed to infer its types.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Macro, Stmt};

use super::Builder;
use super::declaring_macros::values;
use super::items::items;
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::name_of;
use crate::front::tokens::{idents, respanned, text, unused_import};
use crate::hir::{MacroHint, UnknownMacro};

/// Where a statement stands in its block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arm {
    First,
    /// An await comes before it.
    Later,
}

impl Builder {
    pub fn item_checks(
        &self,
        block: &[Stmt],
        position: usize,
        call: &UnknownMacro,
        arm: Arm,
    ) -> TokenStream {
        let mut checks = TokenStream::new();
        if arm == Arm::Later {
            let items = self.items_named(&block[..position], call);
            checks.extend(quote!(#(use #items as _;)*));
        }
        let Stmt::Macro(syn::StmtMacro { mac: syntax, .. }) = &block[position] else {
            return checks;
        };
        let is_alone = call.mentions.is_empty()
            && call.reaches.is_empty()
            && values(syntax.tokens.clone()).is_empty();
        let names_outer_item = self.block_depth > 1
            && idents(syntax.tokens.clone()).any(|it| self.item_names.contains(&text(&it)));
        if !is_alone || names_outer_item || call.hint != MacroHint::None {
            return checks;
        }
        let (tokens, span, mut copies) = (&call.tokens, name_of(syntax).span(), Vec::new());
        if arm == Arm::Later {
            // A trait that it imports would not be in scope before the await.
            let reason = "#[unsugar] cannot let a macro import a name after an await; call the macro \
                          in a block of its own, with the code that needs the name";
            copies.push(quote!(#[deny(unused_imports, reason = #reason)] { #tokens; }));
        }
        if let (Some(path), false) =
            (&self.implemented, idents(syntax.tokens.clone()).any(|it| it == "Self"))
        {
            let reason = "#[unsugar] cannot keep the outer `impl`'s trait out of scope in this macro; \
                          import the trait and implement it by its bare name";
            let import = respanned(unused_import(path, span, reason), span);
            copies.push(quote!({ #import #tokens; }));
        }
        let own_items = self.items_for_a_copy(block, position, syntax);
        quote!(#checks #(if false { #own_items #copies })*)
    }

    /// A second `impl` needs a second type.
    fn items_for_a_copy(&self, block: &[Stmt], position: usize, call: &Macro) -> TokenStream {
        let names: Vec<_> = idents(call.tokens.clone()).filter(is_capitalised).collect();
        let earlier = block[..position].iter().filter(|stmt| {
            matches!(stmt, Stmt::Macro(it) if values(it.mac.tokens.clone()).is_empty()
                && idents(it.mac.tokens.clone()).any(|it| names.contains(&it)))
        });
        let written = items(block).filter(|it| !matches!(it, syn::Item::Macro(_)));
        written
            .map(ToTokens::to_token_stream)
            .chain(earlier.map(ToTokens::to_token_stream))
            .collect()
    }
}
