//! The `macro_rules!` of the body.
//!
//! Rules that name a variable or a label act wherever they expand, so each call must be known. Another
//! macro could hide one. So the machine knows such a macro by another name, unless the source has a call
//! among a macro's tokens, which must stay as they are. Then any unknown macro is taken to call it.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Macro, Result};

use super::Builder;
use super::unknown_macros::{Mentions, is_statement_at, punct};
use crate::front::spelling::macros::{Known, name_of};
use crate::front::tokens::{idents, macro_before, rewrite, same_name, text};
use crate::hir::{Access, Jump, LocalMacro, MacroHint, StmtKind, Use, UseId, names_in_strings};

pub struct Definition {
    pub name: String,
    pub tokens: TokenStream,
    /// The uses of variables in its rules.
    pub uses: Vec<UseId>,
    pub jumps: Vec<Jump>,
    /// Whether it names a variable or a label, and a call of it may be hidden.
    is_called_by_any: bool,
}

/// What is around some tokens of the body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nesting {
    Code,
    Rules,
    Call,
}

impl Builder {
    pub fn local_macro(
        &mut self,
        definition: &syn::ItemMacro,
        scope: &[syn::Stmt],
    ) -> Result<StmtKind> {
        let (rules, name) =
            (&definition.mac.tokens, definition.ident.clone().expect("it has a name"));
        let Mentions { uses: mut mentions, keys, .. } =
            self.mentions(rules.clone(), MacroHint::None);
        mentions.extend(keys.iter().map(|(it, name)| self.record_whole(*it, name, Access::Macro)));
        for ident in idents(rules.clone()).filter(|_| !mentions.is_empty()) {
            let known = Known::named(&text(&ident)).filter(|_| !self.options.has_own(&ident));
            if let Some(known) = known.filter(|it| it.keeps_no_text()) {
                if is_called(&ident, rules.clone()) {
                    self.confirm(known.confirmation(&syn::parse_quote!(#ident!()), &self.support));
                }
            }
        }
        let is_redefined = !self.seen_macros.insert(text(&name));
        self.redefined_macros.extend(is_redefined.then(|| text(&name)));

        let (jumps, tokens) = (self.labels_among(rules.clone()), definition.to_token_stream());
        let is_bound = !(mentions.is_empty() && jumps.is_empty());
        let is_called_by_any = is_bound && !self.can_rename(definition, &name, scope);
        self.bound_macros.extend(is_bound.then(|| text(&name)));
        self.renamed_macros.extend((is_bound && !is_called_by_any).then(|| name.clone()));
        self.local_macros.push(Definition {
            name: text(&name),
            tokens: tokens.clone(),
            uses: mentions.clone(),
            jumps,
            is_called_by_any,
        });
        let is_statement = is_always_a_statement(&name, self.whole_body.clone(), Delimiter::None);
        Ok(StmtKind::LocalMacro(LocalMacro {
            definition: tokens,
            is_bound,
            is_statement,
            mentions,
        }))
    }

    /// Whether the name means only this macro, is never used as text, and the macro defines no other.
    fn can_rename(&self, definition: &syn::ItemMacro, name: &Ident, scope: &[syn::Stmt]) -> bool {
        let count = |tokens| idents(tokens).filter(|it| it == name).count();
        count(quote!(#(#scope)*)) == count(self.whole_body.clone())
            && idents(definition.mac.tokens.clone()).all(|it| it != "macro_rules")
            && !self.is_in_a_call(name, self.whole_body.clone(), Nesting::Code)
    }

    /// Whether the name is among the tokens of a call that is not opened up.
    fn is_in_a_call(&self, name: &Ident, tokens: TokenStream, nesting: Nesting) -> bool {
        let tokens = Vec::from_iter(tokens);
        tokens.iter().enumerate().any(|(at, token)| match (&tokens[..at], token) {
            (_, TokenTree::Ident(it)) => nesting == Nesting::Call && it == name,
            (before, TokenTree::Group(inner)) => {
                let inside = match (macro_before(before), before) {
                    (Some((start, _)), _)
                        if nesting == Nesting::Code && self.is_of_std(&before[start..]) =>
                    {
                        nesting
                    }
                    (Some(_), _) => Nesting::Call,
                    (None, [.., TokenTree::Ident(it), _, _]) if it == "macro_rules" => {
                        nesting.max(Nesting::Rules)
                    }
                    (None, _) => nesting,
                };
                self.is_in_a_call(name, inner.stream(), inside)
            }
            _ => false,
        })
    }

    /// Whether a call that begins with these tokens is taken for one of std's, which rustc confirms.
    fn is_of_std(&self, head: &[TokenTree]) -> bool {
        let (Ok(call), mut previous) = (syn::parse2::<Macro>(quote!(#(#head)*())), None::<Ident>)
        else {
            return false;
        };
        let is_defined = |it: Ident| {
            previous.replace(it.clone()).is_some_and(|it| it == "macro_rules")
                && it == *name_of(&call)
        };
        self.recognise(&call).is_some_and(Known::is_from_std)
            && !idents(self.whole_body.clone()).any(is_defined)
    }

    /// The macros of the body that a call with these tokens may expand, in order, if one names a variable
    /// or a label.
    pub fn called_definitions(&self, tokens: TokenStream) -> Vec<&Definition> {
        let mut is_called = vec![false; self.local_macros.len()];
        let mut pending = vec![tokens];
        while let Some(tokens) = pending.pop() {
            let names: Vec<_> = idents(tokens).map(|it| text(&it)).collect();
            for (definition, is_called) in self.local_macros.iter().zip(&mut is_called) {
                if !*is_called && (definition.is_called_by_any || names.contains(&definition.name))
                {
                    *is_called = true;
                    pending.push(definition.tokens.clone());
                }
            }
        }
        let called =
            self.local_macros.iter().zip(is_called).filter_map(|(it, is)| is.then_some(it));
        called.filter(|it| !(it.uses.is_empty() && it.jumps.is_empty())).collect()
    }

    /// Whether the rules mean the same beside the variables of the call, each under its own name.
    pub fn can_define_anew(
        &self,
        definitions: &TokenStream,
        reached: &[Use],
        mentions: &[UseId],
    ) -> bool {
        let names: Vec<_> =
            idents(definitions.clone()).chain(names_in_strings(definitions.clone())).collect();
        let mut variables = mentions.iter().map(|id| &self.uses[id.0]).chain(reached);
        variables.all(|it| {
            let mut meant =
                reached.iter().filter(|other| same_name(&other.ident, &it.ident)).peekable();
            let is_free =
                meant.peek().is_some() || !names.iter().any(|name| same_name(name, &it.ident));
            is_free && meant.all(|other| other.variable == it.variable)
        })
    }
}

/// Whether the tokens have a bare call of a macro of this name.
fn is_called(name: &Ident, tokens: TokenStream) -> bool {
    let mut is_called = false;
    rewrite(tokens, &mut |tokens, at| {
        is_called |= matches!(&tokens[at..], [TokenTree::Ident(it), TokenTree::Punct(bang), TokenTree::Group(_), ..]
            if it == name && bang.as_char() == '!' && punct(tokens, at.checked_sub(1)).is_none_or(|it| it.0 != ':'));
        None
    });
    is_called
}

/// Whether each call is all of a statement. `tokens` are those of a group with this delimiter.
fn is_always_a_statement(name: &Ident, tokens: TokenStream, around: Delimiter) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().all(|(at, token)| match token {
        TokenTree::Group(inner) => is_always_a_statement(name, inner.stream(), inner.delimiter()),
        TokenTree::Ident(it)
            if it == name && punct(&tokens, Some(at + 1)).is_some_and(|it| it.0 == '!') =>
        {
            around == Delimiter::Brace && is_statement_at(&tokens, at..at + 3)
        }
        _ => true,
    })
}
