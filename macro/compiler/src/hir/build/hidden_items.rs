//! Checks on the items that a statement macro may expand to, where the machine gives them another scope
//! than native code does.
//!
//! Each is a second call of the macro, in the probe, under a lint. It is made only of a macro that names
//! no variable, for nothing outside that can be needed to infer its types.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Macro, Stmt};

use super::Builder;
use super::declaring_macros::{may_be_named, names_where, values};
use super::items::items;
use crate::front::own_macros::Expansion;
use crate::front::spelling::is_capitalised;
use crate::front::tokens::{idents, importable, is_mark, rewrite, text};
use crate::hir::{MacroHint, Neighbours, UnknownMacro, names_in_strings};

impl Builder {
    /// `None` for a macro that must be an expression. One that looks like a log is, and needs no more checks, unless its
    /// rules say otherwise.
    pub fn neighbours(
        &self,
        block: &[Stmt],
        position: usize,
        call: &UnknownMacro,
    ) -> Option<Neighbours> {
        let may_be_several = call.hint == MacroHint::None
            || self.options.expansion_of(&call.name) == Some(Expansion::Statements);
        if self.closure_depth > 0 || !call.reaches.is_empty() || !may_be_several {
            return None;
        }
        let (before, after) = (&block[..position], &block[position + 1..]);
        let arguments: Vec<_> = idents(call.tokens.clone()).skip(1).collect();
        let mut items = self.items_named(after, call);
        items.retain(|it| {
            !is_capitalised(it)
                && (arguments.contains(it) || !self.meetings.may_be_declared(&text(it)))
        });
        // Among the tokens of a later macro, a name need not be that of any item.
        let is_unchecked = |it: &Ident| {
            self.scopes.resolve(it).is_none() && !items.contains(it) && may_be_named(it, after)
        };
        // Each copy of a closure has a type of its own.
        if names_where(call.tokens.clone(), |_| true).iter().any(is_unchecked) || call.has_a_closure
        {
            return None;
        }
        let later = quote!(#(#after)*);
        let mut others: Vec<_> = idents(later.clone()).chain(names_in_strings(later)).collect();
        let mut seen: BTreeSet<_> =
            call.mentions.iter().map(|it| self.uses[it.0].variable).collect();
        let shared = others.iter().filter_map(|it| self.scopes.resolve(it));
        let shared = shared.filter(|it| seen.contains(it)).collect();
        others
            .retain(|it| it != "self" && self.scopes.resolve(it).is_some_and(|it| seen.insert(it)));
        Some(Neighbours {
            items,
            variables: others,
            shared,
            precede: !before.is_empty(),
            follow: !after.is_empty(),
        })
    }

    /// For a macro that follows an await of its block.
    pub fn item_checks(&self, block: &[Stmt], position: usize, call: &UnknownMacro) -> TokenStream {
        let items = self.items_named(&block[..position], call);
        let checks: TokenStream = items.iter().map(|it| importable(it, it.span())).collect();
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
        // A trait that it imports would not be in scope before the await.
        let reason = "#[unsugar] cannot let a macro import a name after an await; call the macro \
                      in a block of its own, with the code that needs the name";
        let (tokens, own_items) = (&call.tokens, self.items_for_a_copy(block, position, syntax));
        quote!(#checks if false { #own_items #[deny(unused_imports, reason = #reason)] { #tokens; } })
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

/// Whether there is an `async`, or a `|` where an expression begins.
pub fn may_have_a_closure(tokens: TokenStream) -> bool {
    let mut is_found = false;
    rewrite(tokens, &mut |tokens, at| {
        let follows_an_operand = match tokens[..at].last() {
            Some(TokenTree::Ident(word)) => {
                !(word == "move" || word == "return" || word == "break")
            }
            Some(before @ TokenTree::Punct(_)) => is_mark(before, "|?"),
            other => other.is_some(),
        };
        is_found |= is_mark(&tokens[at], "|") && !follows_an_operand
            || matches!(&tokens[at], TokenTree::Ident(it) if it == "async");
        None
    });
    is_found
}
