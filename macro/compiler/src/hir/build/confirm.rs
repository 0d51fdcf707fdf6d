//! Has rustc confirm that a name means what it was resolved to, where syntax cannot be sure.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Item, Macro};

use super::Builder;
use super::imports::Imports;
use super::items::{declared_names, items};
use crate::front::tokens::{idents, importable, same_hygiene, text, unlinted};
use crate::hir::{UnknownMacro, Use};

impl Builder {
    /// Adds statements that the probe has in the innermost block.
    pub fn confirm(&mut self, statements: TokenStream) {
        let source = statements.to_string();
        let is_repeated = |it: &TokenStream| it.to_string() == source;
        if !statements.is_empty() && !self.confirmations.iter().any(is_repeated) {
            self.confirmations.push(statements);
        }
    }

    /// A variable is never dropped if its written type, or that of its cast, looks like a number.
    pub fn confirm_scalar(&mut self, written: Option<&syn::Type>, value: Option<&syn::Expr>) {
        let mut ty = match (written, value) {
            (Some(written), _) => written,
            (None, Some(syn::Expr::Cast(cast))) => &cast.ty,
            _ => return,
        };
        while let syn::Type::Array(array) = ty {
            ty = &array.elem;
        }
        if let syn::Type::Tuple(tuple) = ty {
            return tuple.elems.iter().for_each(|it| self.confirm_scalar(Some(it), None));
        }
        // An inferred length has no meaning away from its `let`.
        if idents(ty.to_token_stream()).all(|it| it != "_") {
            let support = &self.support;
            self.confirm(quote!(#support::scalar::<#ty>();));
        }
    }

    /// Spans that differ in hygiene may still name one variable, if a procedural macro made them.
    pub fn confirm_hygiene(&mut self, use_: &Use) {
        let (name, support) = (&use_.ident, &self.support);
        let namesakes: Vec<_> = self.scopes.namesakes(name).collect();
        let mut declared = namesakes.iter().map(|it| &self.variables[it.0].name);
        if name == "self" || declared.all(|it| same_hygiene(it.span(), name.span())) {
            return;
        }
        let declarations = namesakes.iter().map(|&it| {
            let declared = &self.variables[it.0].name;
            let value = if it == use_.variable { quote!(#support::Variable) } else { quote!(()) };
            quote!(let #declared = #value;)
        });
        let check = quote!({ #(#declarations)* let _: #support::Variable = #name; });
        self.confirmations.push(check);
    }

    /// An import hides a variable of an outer block, unless it is only of a type or a module.
    pub fn confirm_imports_hide_nothing(
        &mut self,
        stmts: &[syn::Stmt],
        first_use: usize,
        outer_variables: usize,
    ) {
        let uses = self.uses[first_use..].iter().filter(|it| it.variable.0 < outer_variables);
        let mut checked = BTreeSet::new();
        let names: Vec<_> =
            uses.filter(|it| checked.insert(it.variable)).map(|it| &it.ident).collect();
        for import in items(stmts) {
            let Item::Use(syn::ItemUse { tree, .. }) = import else { continue };
            let (has_glob, support) = (!Imports::of(tree).globs.is_empty(), &self.support);
            let imported: Vec<_> = Imports::of(tree).names().map(text).collect();
            let import = unlinted(import.to_token_stream());
            for name in names.iter().filter(|it| has_glob || imported.contains(&text(it))) {
                self.confirmations.extend((**name != "self").then(|| {
                    quote!({ let #name = #support::Variable; { #import let _: #support::Variable = #name; } })
                }));
            }
        }
    }

    /// The items of an inner block that awaits are in scope in all of the machine. A macro outside
    /// that block could name one of them, and mean another.
    pub fn confirm_items_hide_nothing(&self) -> TokenStream {
        let items = self.inner_items.iter().filter(|_| self.has_unknown_macro);
        let items = items.filter(|it| !matches!(it, Item::Use(_) | Item::Macro(_)));
        let checks = items.flat_map(declared_names).map(|name| {
            let named = importable(name, name.span());
            quote!({ mod inner { pub struct #name; } use inner::*; #named })
        });
        checks.collect()
    }

    /// The items that these statements name. One that `call` declares would hide any of them.
    pub fn items_named(&self, stmts: &[syn::Stmt], call: &UnknownMacro) -> Vec<Ident> {
        let mut paths = PathStarts::default();
        stmts.iter().for_each(|stmt| paths.visit_stmt(stmt));
        let arguments: Vec<_> = idents(call.tokens.clone()).skip(1).collect();
        let is_item = |name: &&Ident| {
            let is_declared = |it: &Ident| text(it) == text(name);
            let is_no_parameter = match &self.generics {
                Some(generics) => !generics.iter().any(is_declared),
                None => arguments.contains(name),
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

#[derive(Default)]
struct PathStarts {
    names: BTreeSet<Ident>,
    declared: Vec<Ident>,
    /// Whether a glob may declare more.
    has_glob: bool,
}

impl Visit<'_> for PathStarts {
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
        self.declared.push(pattern.ident.clone());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        self.declared.extend(idents(call.mac.tokens.clone()));
    }

    fn visit_macro(&mut self, _: &Macro) {}

    fn visit_attribute(&mut self, _: &syn::Attribute) {}
}
