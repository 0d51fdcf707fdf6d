//! The items that some statements name, and that a macro among them could therefore hide.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Item, Macro};

use super::Builder;
use super::imports::Imports;
use super::items::declared_names;
use super::macros::{arguments, string_literal};
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Grammar, Known, name_of};
use crate::front::tokens::{idents, text};
use crate::hir::pattern::is_binding;
use crate::hir::{Refutability, UnknownMacro, names_in_strings};

impl Builder {
    /// The items that these statements name. One that `call` declares would hide any of them.
    pub fn items_named(&self, stmts: &[syn::Stmt], call: &UnknownMacro) -> Vec<Ident> {
        let mut paths = PathStarts {
            builder: self,
            names: BTreeSet::new(),
            declared: Vec::new(),
            has_glob: false,
        };
        stmts.iter().for_each(|stmt| paths.visit_stmt(stmt));
        let arguments: Vec<_> = idents(call.tokens.clone()).skip(1).collect();
        let is_item = |name: &&Ident| {
            let is_declared = |it: &Ident| text(it) == text(name);
            let is_no_parameter = match &self.generics {
                Some(generics) => !generics.iter().any(is_declared),
                None => !is_capitalised(name) || arguments.contains(name),
            };
            is_no_parameter
                && syn::parse2::<Ident>(name.to_token_stream()).is_ok()
                && !self.variables.iter().any(|it| is_declared(&it.name))
                && !paths.declared.iter().any(is_declared)
                && (!paths.has_glob || arguments.contains(name))
        };
        paths.names.iter().filter(is_item).cloned().collect()
    }
}

struct PathStarts<'b> {
    builder: &'b Builder,
    names: BTreeSet<Ident>,
    declared: Vec<Ident>,
    /// Whether a glob may declare more.
    has_glob: bool,
}

impl Visit<'_> for PathStarts<'_> {
    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.names.insert(path.segments[0].ident.clone());
        }
        visit::visit_path(self, path);
    }

    fn visit_item(&mut self, item: &Item) {
        self.declared.extend(declared_names(item).into_iter().cloned());
        self.has_glob |= matches!(item, Item::Use(it) if !Imports::of(&it.tree).globs.is_empty());
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        match is_binding(pattern, Refutability::Refutable) {
            true => self.declared.push(pattern.ident.clone()),
            false => self.names.extend([pattern.ident.clone()]),
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        match self.builder.macro_of_std(name_of(&call.mac)).is_some() {
            true => self.visit_macro(&call.mac),
            false => self.declared.extend(idents(call.mac.tokens.clone())),
        }
    }

    /// Only in the arguments of std's is a path sure to be one.
    fn visit_macro(&mut self, call: &Macro) {
        let known = self.builder.macro_of_std(name_of(call));
        let (Some(Known { grammar, .. }), Some(arguments)) = (known, arguments(call)) else {
            return;
        };
        let format = match grammar {
            Grammar::Constant => return,
            // The second is a pattern.
            Grammar::Matches => {
                return arguments.iter().take(1).for_each(|it| self.visit_expr(&it.value));
            }
            Grammar::Format | Grammar::FormatArgs => arguments.first(),
            Grammar::Write | Grammar::WriteLine => arguments.get(1),
            _ => None,
        };
        let format = format.and_then(|it| string_literal(&it.value));
        let is_no_key = |name: &Ident| arguments.iter().all(|it| it.name.as_ref() != Some(name));
        self.names.extend(names_in_strings(format.to_token_stream()).into_iter().filter(is_no_key));
        arguments.iter().for_each(|it| self.visit_expr(&it.value));
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}
}
