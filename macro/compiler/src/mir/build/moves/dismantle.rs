//! Takes a temporary scrutinee apart completely, so that it needs no slot of its own.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Pat, parse_quote};

use crate::front::spelling::is_prelude_variant;
use crate::front::tokens::{idents, local};
use crate::hir::{Pattern, Refutability};
use crate::mir::Action;
use crate::mir::Head;
use crate::mir::build::control::pattern::{Strategy, Subject, no_constants};
use crate::mir::build::{Lowerer, Role, ScopeId};

/// The scope for what a pattern leaves, and the expression that it is left of.
type Home = (ScopeId, Option<*const syn::Expr>);

pub fn can_dismantle(pattern: &Pattern) -> bool {
    Dismantler::run(pattern).is_some()
}

impl Lowerer<'_> {
    /// The arm for the values that `pattern` does not match.
    pub fn fallback_head(&mut self, subject: &Subject, pattern: &Pattern) -> Head {
        let leaves_only_none = matches!(&pattern.syntax, Pat::TupleStruct(some)
            if last_name(&some.path) == "Some" && some.elems.iter().all(|it| is_irrefutable(it, pattern)));
        match subject.strategy {
            Strategy::Dismantled(scope, value) if !leaves_only_none => {
                let prologue = self.keep_unbound(1, (scope, value));
                Head { pattern: unbound_name(0).to_token_stream(), ..Head::wildcard(prologue) }
            }
            Strategy::Dismantled(..) if pattern.refutability == Refutability::Refutable => {
                Head::wildcard(
                    self.check(no_constants(pattern.bindings.iter().map(|it| &it.ident))),
                )
            }
            _ => Head::wildcard(TokenStream::new()),
        }
    }

    pub fn dismantle(&mut self, pattern: &Pattern, home: Home) -> (TokenStream, TokenStream) {
        let (syntax, dismantler) = Dismantler::run(pattern).expect("the subject has checked it");
        let mut prologue = self.keep_unbound(dismantler.unbound, home);
        prologue.extend(self.check(dismantler.checks));
        (syntax.to_token_stream(), prologue)
    }

    fn keep_unbound(&mut self, count: usize, (scope, value): Home) -> TokenStream {
        // Fields drop first to last, and slots last to first.
        let sets = (0..count).rev().map(|position| {
            let slot = self.add_slot(scope, Role::Temporary);
            self.slot(slot).made_from = value;
            let (slot, name) = (self.act(slot, Action::Set), unbound_name(position));
            quote!(#slot.set(#name);)
        });
        sets.collect()
    }
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn unbound_name(position: usize) -> Ident {
    local(&format!("unbound{position}"))
}

/// True only where syntax shows it.
fn is_irrefutable(syntax: &Pat, pattern: &Pattern) -> bool {
    match syntax {
        // The pattern of a `for` loop.
        _ if pattern.refutability == Refutability::Irrefutable => true,
        Pat::Wild(_) => true,
        Pat::Ident(name) => name.subpat.is_none() && pattern.binds(&name.ident),
        Pat::Tuple(tuple) => tuple.elems.iter().all(|it| is_irrefutable(it, pattern)),
        _ => false,
    }
}

/// Gives a name to every part of a value that a pattern leaves unbound.
///
/// That accounts for all of the value only in tuples, `Option` and `Result`: they have no other
/// fields, and no destructor.
struct Dismantler<'a> {
    pattern: &'a Pattern,
    unbound: usize,
    /// Statements that fail to compile if `Some`, `None`, `Ok` or `Err` is not the prelude's.
    checks: TokenStream,
}

impl<'a> Dismantler<'a> {
    fn run(pattern: &'a Pattern) -> Option<(Pat, Self)> {
        let mut dismantler = Self { pattern, unbound: 0, checks: TokenStream::new() };
        let mut syntax = pattern.syntax.clone();
        dismantler.visit(&mut syntax).then_some((syntax, dismantler))
    }

    fn visit(&mut self, syntax: &mut Pat) -> bool {
        match syntax {
            Pat::Ident(name) if self.pattern.binds(&name.ident) => {
                name.by_ref.is_none()
                    && name
                        .subpat
                        .as_ref()
                        .is_none_or(|it| self.pattern.bindings_in(&it.1).is_empty())
            }
            Pat::Ident(name) if name.ident == "None" => {
                self.checks.extend(quote!(let _: ::core::option::Option<()> = #name;));
                true
            }
            Pat::Lit(_) | Pat::Range(_) | Pat::Reference(_) => true,
            Pat::Rest(_) | Pat::Macro(_) => false,
            Pat::Paren(inner) => self.visit(&mut inner.pat),
            Pat::Tuple(tuple) => tuple.elems.iter_mut().all(|it| self.visit(it)),
            Pat::TupleStruct(variant) if is_prelude_variant(&variant.path) => {
                let (path, container) = (
                    &variant.path,
                    match last_name(&variant.path).as_str() {
                        "Some" => quote!(::core::option::Option<()>),
                        _ => quote!(::core::result::Result<(), ()>),
                    },
                );
                if idents(path.to_token_stream()).next().is_some_and(|first| first != "core") {
                    self.checks.extend(quote!(let _: #container = #path(());));
                }
                variant.elems.iter_mut().all(|it| self.visit(it))
            }
            _ if !self.pattern.bindings_in(syntax).is_empty() => false,
            _ => {
                let name = unbound_name(self.unbound);
                self.unbound += 1;
                *syntax = match &*syntax {
                    Pat::Wild(_) => parse_quote!(#name),
                    other => parse_quote!(#name @ (#other)),
                };
                true
            }
        }
    }
}
