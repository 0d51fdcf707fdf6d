//! Points a `macro_rules!` of the body at the slots of the variables that its rules name.

use std::mem;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::loan::{Loan, Terms};
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Grammar, Known};
use crate::front::tokens::{
    group, idents, is_mark, local, located, macro_before, postfix, rewrite, same_name, text,
};
use crate::hir::{
    LocalMacro, UseId, could_name_variable, is_key, is_statement_at, names_in_strings,
};
use crate::mir::build::control::pattern::Bindings;
use crate::mir::build::{Copy, Lowerer};

/// What the tokens being rewritten are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// The brackets around a rule's body.
    Rule { is_statement: bool },
    /// The body of a rule that is a statement wherever it expands.
    Statement,
    /// Any other, or a block.
    Code,
    /// They are in parentheses or square brackets.
    Operands,
    /// The arguments of one of std's macros, among which `name = value` is no assignment.
    Arguments,
    /// Those of a struct literal or of its pattern.
    Fields,
}

impl Context {
    fn inside(self, before: &[TokenTree], group: &Group) -> Self {
        let is_repetition = before.last().is_some_and(|it| is_mark(it, "$"));
        match (self, group.delimiter()) {
            (Self::Rule { is_statement: true }, _) => Self::Statement,
            (Self::Rule { is_statement: false }, _) => Self::Code,
            (Self::Statement, _) if is_repetition => Self::Code,
            _ if is_repetition => self,
            (_, Delimiter::None) => self,
            (_, Delimiter::Brace) if may_be_fields(before, group) => Self::Fields,
            (_, Delimiter::Brace) => Self::Code,
            _ => Self::Operands,
        }
    }

    fn has_statements(self) -> bool {
        matches!(self, Self::Statement | Self::Code | Self::Fields)
    }
}

impl Lowerer<'_> {
    pub fn local_macro(&mut self, it: &LocalMacro, bindings: Bindings) -> TokenStream {
        let mut stored = it.mentions.clone();
        stored
            .retain(|&id| self.is_stored(self.body.use_(id)) || self.body.use_(id).ident == "self");
        let context = Context::Rule { is_statement: it.is_statement };
        if stored.iter().any(|&id| self.needs_anchor(id))
            && !mem::replace(&mut self.macros.has_anchor, true)
        {
            let (anchor, held, support) = (self.anchor_name(), local("held"), self.support);
            let binding = quote_spanned!(anchor.span()=> mut #anchor);
            let code = quote!(let #binding = #support::Anchor; let #held = #anchor.hold(););
            self.out.shared.push(code);
        }
        let item = self.redirect_rules(it.definition.clone(), &stored, context);
        if bindings == Bindings::Native {
            return item;
        }
        self.out.shared.push(item);
        TokenStream::new()
    }

    /// A closure around the rules would take or borrow the slot, which lasts for one poll.
    pub fn needs_anchor(&self, id: UseId) -> bool {
        self.variable(id).slot().is_some() && !matches!(self.copy, Copy::View(_))
    }

    /// A statement that fails to compile if the value of `code`, or a temporary, holds on to the anchor.
    pub fn confirm_unanchored(&mut self, code: &TokenStream, at: Span) -> TokenStream {
        let (mut anchor, value) = (self.anchor_name(), local("value"));
        anchor.set_span(anchor.span().located_at(at));
        let release = quote_spanned!(at=> &mut #anchor;);
        let returns = self.closures.inside.is_none().then(|| self.returning_alike());
        self.check(quote! {
            if false {
                loop {}
                let _ = || {
                    #returns
                    match #code { #value => { #release ::core::mem::forget(#value) } };
                    loop {}
                };
            }
        })
    }

    /// rustc's error quotes it.
    fn anchor_name(&self) -> Ident {
        self.body.guest("pass_the_variable_to_the_macro", self.body.block.span)
    }

    /// The variable's place, which no closure can then take, or keep across an await.
    fn anchored(&self, id: UseId, place: TokenStream) -> TokenStream {
        let Some(slot) = self.variable(id).slot().filter(|_| self.needs_anchor(id)) else {
            return place;
        };
        let (slot, anchor) = (self.name(slot), self.anchor_name());
        rewrite(place, &mut |tokens, at| match &tokens[at] {
            TokenTree::Ident(it) if *it == slot && could_name_variable(tokens, at) => {
                Some(quote!(#anchor.by(#it)))
            }
            _ => None,
        })
    }

    /// The matchers stay as they are.
    fn redirect_rules(
        &mut self,
        definition: TokenStream,
        mentions: &[UseId],
        context: Context,
    ) -> TokenStream {
        let mut tokens: Vec<_> = definition.into_iter().collect();
        let Some(TokenTree::Group(rules)) =
            tokens.iter_mut().rfind(|it| matches!(it, TokenTree::Group(_)))
        else {
            unreachable!("a definition has its rules in brackets");
        };
        let mut follows_arrow = false;
        let redirected = rules.stream().into_iter().map(|token| {
            let is_arrow = matches!(&token, TokenTree::Punct(it) if it.as_char() == '>');
            match std::mem::replace(&mut follows_arrow, is_arrow) {
                true => self.redirect(token.into(), mentions, context),
                false => token.into(),
            }
        });
        let span = rules.span();
        *rules = Group::new(rules.delimiter(), redirected.collect());
        rules.set_span(span);
        tokens.into_iter().collect()
    }

    fn redirect(
        &mut self,
        tokens: TokenStream,
        mentions: &[UseId],
        context: Context,
    ) -> TokenStream {
        let (tokens, body) = (tokens.into_iter().collect::<Vec<_>>(), self.body);
        let (mut mentions, mut declared) = (mentions.to_vec(), Vec::<&Ident>::new());
        let mut redirected = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            match token {
                // From the end of its `let` on, the name is the macro's own variable.
                TokenTree::Ident(name) if is_declared(&tokens[..at]) => {
                    if !(context.has_statements() && begins_a_let_statement(&tokens[..at])) {
                        self.refuse_doubtful_name(name.to_token_stream(), &mentions);
                    }
                    declared.push(name);
                }
                TokenTree::Ident(keyword) if keyword == "macro_rules" => {
                    self.refuse_doubtful_name(
                        tokens[at..].iter().take(5).cloned().collect(),
                        &mentions,
                    );
                }
                TokenTree::Punct(it) if it.as_char() == ';' => {
                    let is_hidden = |name| declared.iter().any(|it| same_name(it, name));
                    mentions.retain(|&id| !is_hidden(&body.use_(id).ident));
                }
                TokenTree::Ident(keyword) if keyword == "move" => {
                    self.check_move_closure(keyword, &tokens[at..], &mentions)
                }
                TokenTree::Ident(_) if context == Context::Fields && is_field_name(&tokens, at) => {
                }
                TokenTree::Ident(_) if context == Context::Arguments && is_key(&tokens, at) => {}
                TokenTree::Ident(name) if could_name_variable(&tokens, at) => {
                    let named = mentions.iter().find(|&&id| same_name(&body.use_(id).ident, name));
                    if let Some(&id) = named {
                        let place = self.variable(id);
                        let place = self.in_place(&place);
                        redirected.push(located(postfix(self.anchored(id, place)), name.span()));
                        continue;
                    }
                }
                TokenTree::Group(inner) => {
                    self.redirect_group(&tokens, at, inner, (&mentions, context), &mut redirected);
                    continue;
                }
                _ => {}
            }
            redirected.push(token.to_token_stream());
        }
        redirected.into_iter().collect()
    }

    /// `redirected` has an entry for each token before the group.
    fn redirect_group(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        inner: &Group,
        (mentions, context): (&[UseId], Context),
        redirected: &mut Vec<TokenStream>,
    ) {
        let (delimiter, span) = (inner.delimiter(), inner.span());
        let Some((start, name)) = macro_before(&tokens[..at]) else {
            self.check_repetitions(&tokens[..at], inner, mentions);
            let context = context.inside(&tokens[..at], inner);
            return redirected.push(group(
                delimiter,
                span,
                self.redirect(inner.stream(), mentions, context),
            ));
        };
        let (in_strings, body) = (names_in_strings(inner.stream()), self.body);
        let among = |names: &[Ident]| -> Vec<UseId> {
            let is_named = |id: &UseId| names.iter().any(|it| same_name(it, &body.use_(*id).ident));
            let mut named: Vec<_> = mentions.iter().copied().filter(is_named).collect();
            named.sort_by_key(|&id| body.use_(id).variable);
            named.dedup_by_key(|id| body.use_(*id).variable);
            named
        };
        let named = among(&idents(inner.stream()).chain(in_strings.clone()).collect::<Vec<_>>());
        let is_bare = start + 2 == at && !body.own_macros.contains(name);
        let known = Known::named(&text(name)).filter(|it| is_bare && it.keeps_no_text());
        if named.is_empty() || is_bare && name == "stringify" {
            return redirected.push(inner.to_token_stream());
        }
        // What lends a name is a temporary scope, as these macros are.
        let is_scope =
            known.is_some_and(|it| matches!(it.grammar, Grammar::Format | Grammar::Panic));
        if let Some(known) = known.filter(|_| !is_scope || among(&in_strings).is_empty()) {
            let mut arguments = self.redirect(inner.stream(), mentions, Context::Arguments);
            for id in among(&implicit_arguments(known.grammar, inner.stream())) {
                let (name, place) = (&body.use_(id).ident, self.variable(id));
                let place = self.in_place(&place);
                let place = self.anchored(id, place);
                let comma =
                    (!arguments.clone().into_iter().last().is_some_and(|it| is_mark(&it, ",")))
                        .then(|| quote!(,));
                arguments.extend(quote!(#comma #name = #place));
            }
            return redirected.push(group(delimiter, span, arguments));
        }

        // Any other macro must see the name.
        let is_whole_rule = context == Context::Statement && (start, at + 1) == (0, tokens.len());
        let is_statement =
            is_whole_rule || context.has_statements() && is_statement_at(tokens, start..at + 1);
        let shows_self = named.iter().any(|&id| body.use_(id).ident == "self");
        if shows_self || !(is_statement || is_scope) {
            let message = "#[unsugar] cannot show a variable to this macro through another one; \
                           pass the variable to the outer macro as an argument";
            self.refuse(name.span(), message);
        }
        let loans = named.iter().map(|&id| {
            let loan = self.loan(id, Terms::Alias);
            Loan { place: self.anchored(id, loan.place.clone()), ..loan }
        });
        let loans: Vec<_> = loans.collect();
        let head: TokenStream = redirected.drain(start..).collect();
        redirected.resize(at, TokenStream::new());
        redirected.push(self.lend(&loans, quote!(#head #inner)));
    }

    /// Says in our words what the anchor would have rustc say. `tokens` begin with the `move`.
    fn check_move_closure(&mut self, keyword: &Ident, tokens: &[TokenTree], mentions: &[UseId]) {
        let closure = tokens.iter().take_while(|it| !is_mark(it, ";")).cloned().collect();
        let names: Vec<_> = idents(closure).collect();
        let is_taken = |&id: &UseId| {
            self.needs_anchor(id) && names.iter().any(|it| same_name(it, &self.body.use_(id).ident))
        };
        if mentions.iter().any(is_taken) {
            let message = "#[unsugar] cannot let a `move` closure in these rules take a variable; pass \
                           the variable to the macro as an argument";
            self.refuse(keyword.span(), message);
        }
    }

    /// A repetition may declare a name any number of times, or end in a macro's name and its `!`.
    fn check_repetitions(&mut self, before: &[TokenTree], inner: &Group, mentions: &[UseId]) {
        let tokens = Vec::from_iter(inner.stream());
        let declared = tokens.iter().enumerate().filter(|(at, _)| is_declared(&tokens[..*at]));
        let doubtful: TokenStream = match before {
            [.., dollar] if is_mark(dollar, "$") => declared.map(|it| it.1.clone()).collect(),
            [.., dollar, TokenTree::Group(_), times]
                if is_mark(dollar, "$") && is_mark(times, "*+?") =>
            {
                inner.stream()
            }
            [.., first, TokenTree::Ident(_), second, TokenTree::Ident(_)]
                if is_mark(first, "$") && is_mark(second, "$") =>
            {
                inner.stream()
            }
            _ => return,
        };
        self.refuse_doubtful_name(doubtful, mentions);
    }

    fn refuse_doubtful_name(&mut self, tokens: TokenStream, mentions: &[UseId]) {
        let body = self.body;
        let is_stored =
            |name: &Ident| mentions.iter().any(|&id| same_name(&body.use_(id).ident, name));
        if let Some(name) = idents(tokens).find(is_stored) {
            let message = "#[unsugar] cannot tell whether these rules mean the variable of this name; \
                           rename what they declare, or pass the variable to the macro as an argument";
            self.refuse(name.span(), message);
        }
    }
}

/// The names that the format string of a macro with this grammar takes from its scope.
fn implicit_arguments(grammar: Grammar, arguments: TokenStream) -> Vec<Ident> {
    let tokens = Vec::from_iter(arguments);
    let position = match grammar {
        Grammar::Format | Grammar::FormatArgs | Grammar::Panic => 0,
        Grammar::Write | Grammar::WriteLine => 1,
        Grammar::AssertEq => 2,
        _ => return Vec::new(),
    };
    let format = tokens.split(|it| is_mark(it, ",")).nth(position).and_then(<[_]>::first);
    let mut names = names_in_strings(
        format.filter(|it| matches!(it, TokenTree::Literal(_))).into_token_stream(),
    );
    let is_explicit = |name: &Ident, at: usize| {
        matches!(&tokens[at], TokenTree::Ident(it) if it == name) && is_key(&tokens, at)
    };
    names.retain(|name| !(0..tokens.len()).any(|at| is_explicit(name, at)));
    names
}

/// For tokens that end in `let` or `let mut`: whether that is no part of a condition.
fn begins_a_let_statement(before: &[TokenTree]) -> bool {
    let keyword = before.iter().rposition(|it| matches!(it, TokenTree::Ident(it) if it == "let"));
    before[..keyword.unwrap_or(0)]
        .last()
        .is_none_or(|it| matches!(it, TokenTree::Group(_)) || is_mark(it, ";*+?"))
}

/// Whether the braces look like the fields of a struct. With no closure in it, `name:` binds nothing.
fn may_be_fields(before: &[TokenTree], group: &Group) -> bool {
    matches!(before.last(), Some(TokenTree::Ident(it)) if is_capitalised(it))
        && !group.stream().into_iter().any(|it| is_mark(&it, "|"))
}

fn is_field_name(tokens: &[TokenTree], at: usize) -> bool {
    tokens[..at].last().is_none_or(|it| is_mark(it, ","))
        && tokens.get(at + 1).is_some_and(|it| is_mark(it, ":"))
}

/// Whether these tokens end in `let` or `let mut`.
fn is_declared(before: &[TokenTree]) -> bool {
    let is = |token: &TokenTree, word| matches!(token, TokenTree::Ident(it) if it == word);
    matches!(before, [.., last] if is(last, "let"))
        || matches!(before, [.., first, last] if is(first, "let") && is(last, "mut"))
}
