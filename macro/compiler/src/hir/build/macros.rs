//! Opens up the macros whose grammar is known.
//!
//! A macro is known by its name, if its arguments parse as expected and rustc confirms it.

use std::rc::Rc;

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr as Syntax, Lit, LitStr, Macro, MacroDelimiter, Pat, Result, Token};

use super::Builder;
use super::awaited_places::may_be_a_place;
use super::unknown_macros::bare_await;
use crate::front::own_macros::Expansion;
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Grammar, Known, name_of, pins_variables};
use crate::front::tokens::{group, hygienic, idents, named, text};
use crate::hir::assertion::condition_text;
use crate::hir::format_string::names;
use crate::hir::{Access, Class, Compose, Failure, Form, Kind, MacroPosition, Operand};

/// One argument of a macro: `value` or `name = value`.
pub struct Argument {
    pub name: Option<Ident>,
    pub value: Syntax,
}

impl ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (name, value) = (self.name.iter(), &self.value);
        tokens.extend(quote!(#(#name =)* #value));
    }
}

pub fn arguments(call: &Macro) -> Option<Vec<Argument>> {
    let argument = |input: ParseStream<'_>| {
        let is_named =
            input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
        let name = if is_named { Some(Ident::parse_any(input)?) } else { None };
        if is_named {
            input.parse::<Token![=]>()?;
        }
        Ok(Argument { name, value: input.parse()? })
    };
    let list =
        |input: ParseStream<'_>| Punctuated::<_, Token![,]>::parse_terminated_with(input, argument);
    Some(call.parse_body_with(list).ok()?.into_iter().collect())
}

pub fn string_literal(value: &Syntax) -> Option<&LitStr> {
    match value {
        Syntax::Lit(syn::ExprLit { lit: Lit::Str(string), .. }) => Some(string),
        Syntax::Group(inner) => string_literal(&inner.expr),
        _ => None,
    }
}

/// Gives a function that calls the same macro with other tokens.
pub fn recall(call: &Macro) -> impl Fn(TokenStream) -> TokenStream + use<> {
    let (path, bang) = (&call.path, &call.bang_token);
    let (head, span) = (quote!(#path #bang), call.delimiter.span().join());
    let delimiter = match call.delimiter {
        MacroDelimiter::Bracket(_) => Delimiter::Bracket,
        // With braces, a macro at the start of a statement would end it.
        MacroDelimiter::Paren(_) | MacroDelimiter::Brace(_) => Delimiter::Parenthesis,
    };
    move |tokens| {
        let tokens = group(delimiter, span, tokens);
        quote!(#head #tokens)
    }
}

impl Builder {
    pub fn macro_call(&mut self, call: &Macro, position: MacroPosition) -> Result<Kind> {
        self.seen_macros.insert(text(name_of(call)));
        let Some(known) = self.recognise(call) else { return self.unknown_macro(call, position) };
        match self.known_macro(call, known, position)? {
            Some(kind) => {
                self.confirm(known.confirmation(call, &self.support));
                Ok(kind)
            }
            None => self.unknown_macro(call, position),
        }
    }

    fn is_local_macro(&self, call: &Macro) -> bool {
        let is_named = |name: &Ident| self.local_macros.iter().any(|it| it.name == text(name));
        call.path.get_ident().is_some_and(is_named)
    }

    fn has_own_panic(&self) -> bool {
        self.local_macros.iter().any(|it| it.name == "panic")
            || self.imported.contains("panic")
            || self.options.has_own(&Ident::new("panic", Span::call_site()))
    }

    fn is_listed_as_own(&self, call: &Macro) -> bool {
        call.path
            .get_ident()
            .is_some_and(|it| self.options.has_own(it) || self.options.declares.contains(it))
    }

    /// The known macro that the call seems to be like. `log!` has a level first, and no list to push to.
    pub fn namesake_of(&self, call: &Macro) -> Option<Known> {
        let first = idents(call.tokens.clone().into_iter().take(1).collect()).next();
        let first = first.and_then(|it| self.scopes.resolve(&it)).map(|it| &self.variables[it.0]);
        let (known, build) = (Known::named(&text(name_of(call)))?, self.options.build);
        let has_no_logger = build.lacks("log") && build.lacks("tracing");
        let keeps_a_log = known.grammar == Grammar::Logging
            && (name_of(call) == "log" || has_no_logger)
            && first.is_some_and(|it| it.mutable || it.class == Class::UniqueRef);
        (!(self.is_listed_as_own(call) || keeps_a_log)).then_some(known)
    }

    /// The known macro of this name, unless the source shows that the call is of another.
    pub fn recognise(&self, call: &Macro) -> Option<Known> {
        let name = text(name_of(call));
        let known = self.namesake_of(call).filter(|it| it.may_be(call))?;
        let is_imported = call.path.get_ident().is_some() && self.imported.contains(&name);
        let has_cfg = idents(call.tokens.clone()).any(|it| text(&it) == "cfg")
            && call.tokens.to_string().contains('#');
        let is_other = self.is_local_macro(call) || is_imported && known.is_from_std();
        (!is_other && !has_cfg).then_some(known)
    }

    fn known_macro(
        &mut self,
        call: &Macro,
        known: Known,
        position: MacroPosition,
    ) -> Result<Option<Kind>> {
        let grammar = known.grammar;
        match grammar {
            Grammar::Constant => {
                return Ok(Some(Kind::Constant(recall(call)(call.tokens.clone()))));
            }
            Grammar::Matches => return self.matches(call),
            Grammar::Vec => return self.vec(call),
            Grammar::Select => return self.select(call, known),
            Grammar::Stream => return self.stream(call).map(Some),
            Grammar::Join | Grammar::TryJoin => return self.join(call),
            Grammar::Logging => return self.logging(call, known, position),
            _ => {}
        }
        let Some(arguments) = arguments(call) else { return Ok(None) };
        let is_format = |from: usize| match arguments.get(from).map(|first| &first.value) {
            Some(first) => string_literal(first).is_some() || matches!(first, Syntax::Macro(_)),
            None => arguments.len() == from,
        };
        // A failure is reported where the call begins.
        let span =
            call.path.to_token_stream().into_iter().next().expect("a path has tokens").span();
        let kind = match (grammar, &arguments[..]) {
            (Grammar::Format, _) if is_format(0) => {
                self.formatting(call, Form::Scoped, vec![], &arguments)?
            }
            (Grammar::FormatArgs, _) if is_format(0) => {
                self.formatting(call, Form::Arguments, vec![], &arguments)?
            }
            // Before edition 2021 a lone string is no format, so nothing may be added to it.
            (Grammar::Panic, [only])
                if ["panic", "unreachable"].iter().any(|it| name_of(call) == it)
                    && string_literal(&only.value).is_none_or(|it| it.value().contains('{')) =>
            {
                return Ok(None);
            }
            (Grammar::Panic, _) if is_format(0) => {
                self.formatting(call, Form::Diverging(Failure::Panics), vec![], &arguments)?
            }
            (Grammar::Write | Grammar::WriteLine, [sink, rest @ ..]) => {
                let newline = if grammar == Grammar::WriteLine { "\n" } else { "" };
                let (format, rest) = match rest.split_first() {
                    Some((first, rest)) => match string_literal(&first.value) {
                        Some(format) => {
                            (LitStr::new(&(format.value() + newline), format.span()), rest)
                        }
                        None => return Ok(None),
                    },
                    None => (LitStr::new(newline, span), rest),
                };
                self.rewritten(quote_spanned! {span=>
                    (#sink).write_fmt(::core::format_args!(#format #(, #rest)*))
                })?
            }
            (Grammar::Assert, [condition]) => {
                // rustc folds the literal into the format, so the payload is a `&str`, as natively.
                let text = condition_text(call, &condition.value);
                let failure = quote_spanned!(span=> ::core::panic!("assertion failed: {}", #text));
                self.rewritten(quote_spanned!(span=> if !(#condition) { #failure }))?
            }
            // Before edition 2021 it calls whatever has that name.
            (Grammar::Assert, _) if self.has_own_panic() => return Ok(None),
            (Grammar::Assert, [condition, message @ ..]) => {
                // There only std's takes a lone value that is no string.
                let is_value = matches!(message, [only] if string_literal(&only.value).is_none());
                let home = (!is_value).then(|| quote_spanned!(span=> ::core::));
                self.rewritten(
                    quote_spanned!(span=> if !(#condition) { #home panic!(#(#message),*) }),
                )?
            }
            (Grammar::AssertEq, [left, right, message @ ..])
                if is_format(2) && self.has_await(message) =>
            {
                let (is_ne, support) = (name_of(call) == "assert_ne", &self.support);
                let (first, second) = (hygienic("left"), hygienic("right"));
                let fails = if is_ne {
                    quote_spanned!(span=> *(#first) == *(#second))
                } else {
                    quote_spanned!(span=> !(*(#first) == *(#second)))
                };
                let failure = quote_spanned! {span=>
                    (#support::assertion_failed)(#is_ne, &#first, &#second, ::core::format_args!(#(#message),*))
                };
                self.rewritten(quote!(match (&(#left), &(#right)) { (#first, #second) => if #fails { #failure; loop {} } }))?
            }
            (Grammar::AssertEq, [left, right, message @ ..]) if is_format(2) => {
                let operands = vec![self.inspected(&left.value)?, self.inspected(&right.value)?];
                let form = Form::FailsWith { first: 2, failure: Failure::Panics };
                self.formatting(call, form, operands, message)?
            }
            (Grammar::DebugAssert, _) => {
                let (assert, tokens) = (&text(name_of(call))["debug_".len()..], &call.tokens);
                let assert = Ident::new(assert, span);
                let call = quote_spanned!(span=> ::core::#assert!(#tokens));
                self.rewritten(quote!(if ::core::cfg!(debug_assertions) { #call; }))?
            }
            (Grammar::Pin, [Argument { name: None, value }]) => {
                Kind::Pin(call.path.to_token_stream(), Box::new(self.expr(value)?))
            }
            // In a closure, an unknown macro could not change what is captured. The `return` stays in there.
            (Grammar::Ready, [Argument { name: None, value }])
                if self.closure_depth > 0
                    && matches!(
                        value,
                        Syntax::Call(_) | Syntax::MethodCall(_) | Syntax::Try(_)
                    ) =>
            {
                let recall = recall(call);
                self.compose(Form::Other, [value], move |x| recall(quote!(#(#x)*)))?
            }
            _ if !known.names_its_crate(call) && !self.needs_anyhow(call, grammar, &arguments) => {
                return Ok(None);
            }
            (Grammar::Error, _) => return self.error_macro(call, Form::Scoped, &[], &arguments),
            (Grammar::Bail, _) => {
                return self.error_macro(call, Form::Diverging(Failure::Returns), &[], &arguments);
            }
            (Grammar::Ensure, [condition, error @ ..])
                if !error.is_empty() && self.has_await(&arguments) =>
            {
                self.rewritten(
                    quote_spanned!(span=> if !(#condition) { ::anyhow::bail!(#(#error),*) }),
                )?
            }
            (Grammar::Ensure, [_, _, ..]) => {
                let (condition, error) = arguments.split_at(1);
                return self.error_macro(
                    call,
                    Form::FailsWith { first: 1, failure: Failure::Returns },
                    condition,
                    error,
                );
            }
            _ => return Ok(None),
        };
        Ok(Some(kind))
    }

    /// Many crates have a `bail!` or an `ensure!`. One is taken for anyhow's only if it may be, and is
    /// hard to lower as an unknown macro: it awaits, or it moves a variable and goes on.
    fn needs_anyhow(&self, call: &Macro, grammar: Grammar, arguments: &[Argument]) -> bool {
        let names_variable = |it: &Argument| {
            idents(it.to_token_stream()).any(|name| self.scopes.resolve(&name).is_some())
        };
        let may_move = name_of(call) == "anyhow" && matches!(arguments, [it] if names_variable(it));
        matches!(grammar, Grammar::Error | Grammar::Bail | Grammar::Ensure)
            && (may_move || self.has_await(arguments))
            && !self.options.build.lacks("anyhow")
            && self.expansion_of(call).is_none()
    }

    /// What the call seems to give, if the user's files define or import its macro.
    pub fn expansion_of(&self, call: &Macro) -> Option<Expansion> {
        self.options.expansion_of(call.path.get_ident().filter(|_| !self.is_local_macro(call))?)
    }

    /// Whether these arguments await in the function itself.
    fn has_await(&self, arguments: &[Argument]) -> bool {
        self.closure_depth == 0 && bare_await(quote!(#(#arguments)*)).is_some()
    }

    fn rewritten(&mut self, tokens: TokenStream) -> Result<Kind> {
        self.kind(&syn::parse2(tokens)?)
    }

    /// `operands` come before the format string, which starts `format`, if that has anything.
    fn formatting(
        &mut self,
        call: &Macro,
        form: Form,
        mut operands: Vec<Operand>,
        format: &[Argument],
    ) -> Result<Kind> {
        let (before, string) = (operands.len(), format.first().map(ToTokens::to_token_stream));
        let explicit = format.get(1..).unwrap_or_default();
        let access = if form == Form::Arguments { Access::Shared } else { Access::Inspect };
        for argument in explicit {
            // `let` would extend it.
            if let (Form::Arguments, Some(call)) = (form, self.awaiting_root(&argument.value)) {
                return Err(may_be_a_place(name_of(call)));
            }
            operands.push(Operand::Inspected(self.place(&argument.value, access)?));
        }
        let explicit: Vec<_> = explicit.iter().map(|argument| argument.name.clone()).collect();

        let mut implicit = Vec::new();
        if let Some(literal) = format.first().and_then(|first| string_literal(&first.value)) {
            for name in names(&literal.value()) {
                let ident = named(name, literal.span());
                let is_explicit = explicit.iter().flatten().any(|given| text(given) == name);
                // A constant is a temporary, which `format_args!` leaves to its statement.
                let is_operand = self.scopes.resolve(&ident).is_some()
                    || form == Form::Arguments && is_capitalised(&ident);
                if !is_explicit && is_operand {
                    operands
                        .push(Operand::Inspected(self.place(&syn::parse_quote!(#ident), access)?));
                    implicit.push(ident);
                }
            }
        }

        let recall = recall(call);
        let template = move |x: &[TokenStream]| {
            let (first, rest) = x.split_at(before);
            let mut list: Vec<_> = first.iter().chain(&string).cloned().collect();
            for (name, value) in explicit.iter().map(Option::iter).zip(rest) {
                list.push(quote!(#(#name =)* #value));
            }
            let captured = implicit.iter().zip(&rest[explicit.len()..]);
            for (name, value) in captured.filter(|(name, value)| **name != value.to_string()) {
                list.push(quote!(#name = #value));
            }
            recall(quote!(#(#list),*))
        };
        Ok(Kind::Compose(Compose { form, operands, template: Rc::new(template) }))
    }

    /// `let text = format_args!(..)` with an await, as a `let` that extends the arguments and one with no await.
    pub fn awaiting_format(&self, local: &syn::Local) -> Option<Vec<syn::Local>> {
        let init = local.init.as_ref().filter(|it| it.diverge.is_none())?;
        let Syntax::Macro(syn::ExprMacro { mac: call, .. }) = &*init.expr else { return None };
        self.recognise(call).filter(|it| it.grammar == Grammar::FormatArgs)?;
        let all = arguments(call)?;
        let (format, rest) = all.split_first().filter(|it| self.has_await(it.1))?;
        let (tuple, values) = (hygienic("format_arguments"), rest.iter().map(|it| &it.value));
        let fields = rest.iter().enumerate().map(|(at, it)| {
            let (name, at) = (it.name.iter(), syn::Index::from(at));
            quote!(#(#name =)* *#tuple.#at)
        });
        let (pattern, call) = (&local.pat, recall(call)(quote!(#format #(, #fields)*)));
        locals(quote!(let #tuple = (#(&(#values),)*); let #pattern = #call;))
    }

    /// anyhow's macros take a format, or one error by value.
    fn error_macro(
        &mut self,
        call: &Macro,
        form: Form,
        before: &[Argument],
        error: &[Argument],
    ) -> Result<Option<Kind>> {
        let kind = match error {
            [first, ..] if string_literal(&first.value).is_some() => {
                let before = before.iter().map(|first| self.expr(&first.value).map(Operand::Value));
                let before = before.collect::<Result<_>>()?;
                self.formatting(call, form, before, error)?
            }
            [Argument { name: None, .. }] => {
                let (recall, values) = (recall(call), before.iter().chain(error));
                self.compose(form, values.map(|it| &it.value), move |x| recall(quote!(#(#x),*)))?
            }
            _ => return Ok(None),
        };
        self.has_unknown_macro |= form != Form::Scoped;
        Ok(Some(kind))
    }

    fn vec(&mut self, call: &Macro) -> Result<Option<Kind>> {
        let (recall, tokens) = (recall(call), call.tokens.clone());
        if let Ok(list) = Punctuated::<Syntax, Token![,]>::parse_terminated.parse2(tokens.clone()) {
            return self.list(Form::Vec, &list, move |x| recall(quote!(#(#x),*))).map(Some);
        }
        let Ok(parts) = Punctuated::<Syntax, Token![;]>::parse_terminated.parse2(tokens) else {
            return Ok(None);
        };
        self.compose(Form::Other, &parts, move |x| recall(quote!(#(#x);*))).map(Some)
    }

    fn matches(&mut self, call: &Macro) -> Result<Option<Kind>> {
        let parts = |input: ParseStream<'_>| {
            let (value, _): (Syntax, Token![,]) = (input.parse()?, input.parse()?);
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let keyword: Option<Token![if]> = input.parse()?;
            let guard = keyword.map(|_| input.parse::<Syntax>()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok(quote!((match (#value) { #pattern #keyword #guard => true, _ => false })))
        };
        call.parse_body_with(parts).ok().map(|tokens| self.rewritten(tokens)).transpose()
    }

    /// `pin_mut!(x)` and `tokio::pin!(x)` as the statements that they expand to.
    pub fn pinning_statements(&self, call: &Macro) -> Option<Vec<syn::Local>> {
        let is_other = self.is_local_macro(call) || self.is_listed_as_own(call);
        (pins_variables(call) && !is_other).then(|| pins(call))?
    }
}

fn pins(call: &Macro) -> Option<Vec<syn::Local>> {
    let pin = |name: &Ident, value: &dyn ToTokens| {
        quote! {
            let mut #name = #value;
            let mut #name = unsafe { ::core::pin::Pin::new_unchecked(&mut #name) };
        }
    };
    let names = call.parse_body_with(Punctuated::<Ident, Token![,]>::parse_terminated);
    let tokens: TokenStream = match names {
        Ok(names) => names.iter().map(|name| pin(name, name)).collect(),
        Err(_) => {
            let lets = locals(call.tokens.clone())?.into_iter().map(|local| {
                Some(pin(&super::simple_binding(&local.pat)?.ident, &local.init?.expr))
            });
            lets.collect::<Option<_>>()?
        }
    };
    locals(tokens)
}

fn locals(tokens: TokenStream) -> Option<Vec<syn::Local>> {
    let stmts = syn::Block::parse_within.parse2(tokens).ok()?.into_iter();
    let locals = stmts.map(|stmt| match stmt {
        syn::Stmt::Local(local) => Some(local),
        _ => None,
    });
    locals.collect()
}
