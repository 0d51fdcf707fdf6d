//! Chooses how the enum spells the types of its fields.

mod written;

use std::collections::HashSet;

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Block, Error, Expr, PatIdent};

use crate::front::function::{Function, Site};
use crate::front::options::{Naming, Sendness};
use crate::front::signature;
use crate::front::tokens::idents;
use crate::mir::Graph;
use crate::mir::SlotId;
pub use written::{WrittenType, WrittenTypes};

pub enum Shape {
    /// There are no type parameters, so constants can give each field's size and alignment.
    Measured,
    /// The source gives each field's type, or a room that holds it.
    Written(WrittenTypes),
    /// Each field's type is a parameter of the enum, which therefore has no name.
    Opaque,
}

impl Shape {
    /// Whether the slot, if it has a field, lies in the room that the user has stated.
    pub fn needs_room(&self, graph: &Graph, slot: SlotId) -> bool {
        matches!(self, Self::Written(types) if !types.covers(graph, slot))
    }
}

/// What the signature and the options allow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Measured,
    Written,
    WrittenIfPossible,
    Opaque,
}

impl Plan {
    pub fn of(function: &Function<'_>) -> syn::Result<Self> {
        if function.origin.is_some() {
            return Ok(Self::Opaque);
        }
        let (is_generic, is_recursive) = match function.site {
            Site::Inherent { generics, is_recursive, .. } => {
                (signature::has_type_parameters(generics), is_recursive)
            }
            _ => (false, false),
        };
        let is_generic = is_generic || signature::has_type_parameters(&function.signature.generics);
        let can_measure = !is_generic && !is_recursive;
        Ok(match (function.options.naming, obstacle(function)) {
            (Naming::Demanded(option), Some((span, message))) => {
                return Err(Error::new(span.unwrap_or(option), message));
            }
            (Naming::Declined, _) | (_, Some(_)) => Self::Opaque,
            // The enum would need a name for any lifetime that the macro hides.
            (Naming::IfPossible, None)
                if function.options.name.is_none()
                    && signature::has_type_macro(function.signature) =>
            {
                Self::Opaque
            }
            (_, None) if function.options.room.is_some() => Self::Written,
            (Naming::IfPossible, None)
                if function.options.name.is_none()
                    && matches!(function.options.sendness, Sendness::AsNative)
                    && lends_an_async_closure(function) =>
            {
                Self::Opaque
            }
            (_, None) if can_measure => Self::Measured,
            (Naming::Demanded(_), None) => Self::Written,
            (Naming::IfPossible, None) if awaits_a_call(function.block) => Self::Opaque,
            (Naming::IfPossible, None) => Self::WrittenIfPossible,
        })
    }
}

/// The type of such a future is not written. Seeing that here saves lowering the body to find out.
fn awaits_a_call(body: &Block) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            match expr {
                Expr::Await(it) if matches!(*it.base, Expr::MethodCall(_)) => self.0 = true,
                Expr::Await(it) if matches!(&*it.base, Expr::Call(call) if !is_poll_fn(&call.func)) => {
                    self.0 = true
                }
                Expr::Async(_) | Expr::Closure(_) => {}
                _ => visit::visit_expr(self, expr),
            }
        }

        fn visit_item(&mut self, _: &syn::Item) {}
    }

    fn is_poll_fn(callee: &Expr) -> bool {
        idents(callee.to_token_stream()).any(|it| it == "poll_fn")
    }

    let mut search = Search(false);
    search.visit_block(body);
    search.0
}

/// Whether a call is given an `async` closure that borrows a variable. If that is an `AsyncFnMut`, rustc
/// cannot tell whether the future is `Send`, which only a future with a name must know.
fn lends_an_async_closure(function: &Function<'_>) -> bool {
    #[derive(Default)]
    struct Search {
        variables: HashSet<Ident>,
        is_found: bool,
    }

    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, pattern: &PatIdent) {
            self.variables.insert(pattern.ident.clone());
            visit::visit_pat_ident(self, pattern);
        }

        fn visit_expr(&mut self, expr: &Expr) {
            let borrows = |argument: &Expr| {
                let is_variable = |it: Ident| it == "self" || self.variables.contains(&it);
                matches!(argument, Expr::Closure(it) if it.asyncness.is_some()
                    && it.capture.is_none()
                    && idents(it.body.to_token_stream()).any(is_variable))
            };
            self.is_found |= match expr {
                Expr::Call(call) => call.args.iter().any(borrows),
                Expr::MethodCall(call) => call.args.iter().any(borrows),
                _ => false,
            };
            visit::visit_expr(self, expr);
        }

        fn visit_item(&mut self, _: &syn::Item) {}
    }

    let mut search = Search::default();
    search.visit_signature(function.signature);
    search.visit_block(function.block);
    search.is_found
}

/// Why the future can have no name, whatever the body is.
fn obstacle(function: &Function<'_>) -> Option<(Option<Span>, &'static str)> {
    let signature = function.signature;
    let impl_trait = idents(signature.to_token_stream()).find(|ident| ident == "impl");
    Some(match (function.site, impl_trait) {
        (Site::Trait { .. } | Site::Provided { .. }, _) => (
            Some(signature.ident.span()),
            "the future of a trait's method cannot be named; move the body to a free function or \
             an inherent method, and name that one's",
        ),
        (Site::Lone, _) => (
            None,
            "a method's future can have a name only if #[unsugar] is on the `impl` block too",
        ),
        (_, Some(keyword)) => (
            Some(keyword.span()),
            "a named future cannot mention `impl Trait`; write a type parameter, or the type",
        ),
        _ if function.must_hide_fields() => (
            Some(signature.ident.span()),
            "the future of an `unsafe fn` cannot be named, for safe code could swap its arguments; \
             make it a safe function that takes a type with an unsafe constructor",
        ),
        _ => return None,
    })
}
