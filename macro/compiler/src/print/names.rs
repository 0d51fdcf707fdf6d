//! Keeps the user's statics, constants and unit structs from clashing with our everyday variables.
//!
//! No variable can hide one of those, whatever its hygiene, but an imported function can.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::front::tokens::{
    EVERYDAY_NAMES, importable, is_mark, macro_before, named, rewrite, rewrite_trees, same_hygiene,
    text,
};
use crate::stages::Compiled;

impl Compiled<'_> {
    /// The body's shared items and then `code`, in which some of its macros have other names.
    pub(super) fn among_the_items(&self, code: &TokenStream) -> Option<TokenStream> {
        let (support, body) = (&self.support, &self.body);
        let (items, renamed, exposed) =
            (&body.shared_items, &body.renamed_macros, &body.exposed_macros);
        if items.is_empty() && renamed.is_empty() && exposed.is_empty() {
            return None;
        }
        let code = quote!(#(#items)* #code);
        let code = if renamed.is_empty() { code } else { with_macros_renamed(code, renamed) };
        let renamed = renamed.iter().map(|it| named(&text(it), Span::call_site()));
        // A macro that a glob imports is ambiguous with any other of its name.
        let unambiguous = exposed.iter().map(|it| importable(it, it.span()));
        Some(quote!({
            #({ mod inner { pub use ::core::line as #exposed; } use inner::*; #unambiguous };)*
            #(#support::renamed!($ #renamed);)*
            #code
        }))
    }

    /// Puts the imports before a copy of the body. A name that the body may need is left alone, and our
    /// variable gets another.
    pub(super) fn with_names_freed(
        &self,
        states: Option<TokenStream>,
        code: &TokenStream,
    ) -> TokenStream {
        let (body, support) = (&self.body, &self.support);
        if self.imports_all_names {
            let names = states.map_or(quote!(names::*), |it| quote!({#it, names::*}));
            return quote!(use #support::#names; #code);
        }
        let (needed, free): (Vec<&str>, Vec<&str>) =
            EVERYDAY_NAMES.into_iter().partition(|it| body.has_unhinted_macro || body.mentions(it));
        let is_variable = |name: &str| body.variables.iter().any(|it| it.name == name);
        let renamed: Vec<_> = needed.into_iter().filter(|it| !is_variable(it)).collect();
        let free = free.into_iter().map(|it| named(it, Span::call_site()));
        let neither = self.lends_auto_traits().then(|| quote!(, Neither as _));
        let states = states.into_iter();
        let import = quote!(use #support::{#(#states,)* names::{#(#free),*} #neither};);
        // Outside a macro, spans have no hygiene to tell our variables by.
        if renamed.is_empty() || same_hygiene(Span::call_site(), Span::mixed_site()) {
            return quote!(#import #code);
        }
        let code = rewrite(code.clone(), &mut |tokens, at| match &tokens[at] {
            TokenTree::Ident(it)
                if renamed.iter().any(|name| it == name)
                    && same_hygiene(it.span(), Span::mixed_site()) =>
            {
                Some(Ident::new(&format!("__{it}"), it.span()).into_token_stream())
            }
            _ => None,
        });
        quote!(#import #code)
    }
}

/// Puts `__` before these names where a macro is defined or called.
fn with_macros_renamed(code: TokenStream, names: &[Ident]) -> TokenStream {
    rewrite_trees(code, &mut |tokens, at| match (&tokens[at], macro_before(&tokens[..at])) {
        (quoted @ TokenTree::Group(_), Some((_, callee))) if callee == "stringify" => {
            Some(quoted.to_token_stream())
        }
        (TokenTree::Ident(name), before) if names.contains(name) => {
            let is_defined = before.is_some_and(|it| it.1 == "macro_rules");
            let is_called = matches!(&tokens[at + 1..], [bang, TokenTree::Group(_), ..] if is_mark(bang, "!"))
                && macro_before(&tokens[..at + 2]).is_some_and(|it| it.0 == at);
            (is_defined || is_called)
                .then(|| named(&format!("__{}", text(name)), name.span()).into_token_stream())
        }
        _ => None,
    })
}
