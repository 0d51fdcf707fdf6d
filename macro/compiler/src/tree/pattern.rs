//! Patterns, and the parts of the scrutinee that they bind.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Member, Pat, PatIdent};

use super::{FieldPath, VarId};
use crate::tokens::{is_capitalised, text};

pub struct Pattern {
    pub syntax: Pat,
    pub bindings: Vec<Binding>,
    /// Bare names that are taken for constants or variants.
    pub constants: Vec<Ident>,
    pub refutability: Refutability,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refutability {
    Irrefutable,
    Refutable,
}

pub struct Binding {
    pub variable: VarId,
    pub ident: Ident,
    pub mutable: bool,
    /// Whether it is written with `ref`.
    pub by_ref: bool,
    /// The part of the scrutinee that holds it, as far as field names tell.
    pub path: FieldPath,
}

impl Pattern {
    pub fn has_ref(&self) -> bool {
        self.bindings.iter().any(|binding| binding.by_ref)
    }

    pub fn has_ref_mut(&self) -> bool {
        let is_ref_mut = |name: &PatIdent| name.by_ref.is_some() && name.mutability.is_some();
        leaves(&self.syntax)
            .iter()
            .any(|leaf| matches!(leaf, Leaf::Name(name, _) if is_ref_mut(name)))
    }

    pub fn has_alternatives(&self) -> bool {
        let mut tokens = crate::tokens::flatten(self.syntax.to_token_stream());
        tokens.any(
            |(_, token)| matches!(token, proc_macro2::TokenTree::Punct(it) if it.as_char() == '|'),
        )
    }

    /// Whether matching reads the scrutinee itself, as for a variant or a literal.
    pub fn tests(&self) -> bool {
        !matches!(self.syntax, Pat::Wild(_) | Pat::Tuple(_))
    }

    pub fn binds(&self, ident: &Ident) -> bool {
        self.bindings.iter().any(|binding| binding.ident == *ident)
    }
}

/// Only name resolution tells a constant from a binding, so this goes by convention. Where a wrong
/// guess would matter, the probe has rustc check it.
pub fn is_binding(pattern: &PatIdent, refutability: Refutability) -> bool {
    let decorated =
        pattern.by_ref.is_some() || pattern.mutability.is_some() || pattern.subpat.is_some();
    decorated || refutability == Refutability::Irrefutable || !is_capitalised(&pattern.ident)
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => text(name),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

pub enum Leaf<'a> {
    Name(&'a PatIdent, FieldPath),
    Macro(proc_macro2::TokenStream),
}

/// The names and macros in a pattern, in the order in which they are declared.
pub fn leaves(pattern: &Pat) -> Vec<Leaf<'_>> {
    let mut walk = Walk { path: Vec::new(), leaves: Vec::new() };
    walk.visit(pattern, true);
    walk.leaves
}

struct Walk<'a> {
    path: FieldPath,
    leaves: Vec<Leaf<'a>>,
}

impl<'a> Walk<'a> {
    /// `exact` is false below a part that has no known field name.
    fn visit(&mut self, pattern: &'a Pat, exact: bool) {
        match pattern {
            Pat::Ident(name) => {
                if let Some((_, inner)) = &name.subpat {
                    self.visit(inner, exact);
                }
                self.leaves.push(Leaf::Name(name, self.path.clone()));
            }
            Pat::Macro(call) => self.leaves.push(Leaf::Macro(call.mac.tokens.to_token_stream())),
            Pat::Or(or) => or.cases.iter().for_each(|case| self.visit(case, false)),
            Pat::Paren(inner) => self.visit(&inner.pat, exact),
            Pat::Type(inner) => self.visit(&inner.pat, exact),
            Pat::Reference(inner) => self.visit(&inner.pat, false),
            Pat::Slice(slice) => slice.elems.iter().for_each(|item| self.visit(item, false)),
            Pat::Tuple(tuple) => self.positional(tuple.elems.iter(), exact),
            Pat::TupleStruct(tuple) => self.positional(tuple.elems.iter(), exact),
            Pat::Struct(record) => {
                for field in &record.fields {
                    self.field(member_name(&field.member), &field.pat, exact);
                }
            }
            _ => {}
        }
    }

    fn positional(&mut self, items: impl Iterator<Item = &'a Pat>, mut exact: bool) {
        for (position, item) in items.enumerate() {
            exact &= !matches!(item, Pat::Rest(_));
            self.field(position.to_string(), item, exact);
        }
    }

    fn field(&mut self, name: String, pattern: &'a Pat, exact: bool) {
        let depth = self.path.len();
        self.path.extend(exact.then_some(name));
        self.visit(pattern, exact);
        self.path.truncate(depth);
    }
}
