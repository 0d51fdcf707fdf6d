//! Keeps the user's statics, constants and unit structs from clashing with our everyday variables.
//!
//! No variable can hide one of those, whatever its hygiene, but an imported function can.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::front::tokens::{EVERYDAY_NAMES, named, rewrite, same_hygiene};
use crate::stages::Compiled;

impl Compiled<'_> {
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
