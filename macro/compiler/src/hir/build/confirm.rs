//! Has rustc confirm that a name means what it was resolved to, where syntax cannot be sure.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Item;

use super::Builder;
use super::imports::Imports;
use super::items::{declared_names, items};
use crate::front::tokens::{idents, importable, same_hygiene, text, unlinted};
use crate::hir::Use;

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
            (None, Some(syn::Expr::Repeat(it))) => {
                return self.confirm_scalar(None, Some(&it.expr));
            }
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

    /// An import, or a macro's item, hides a variable of an outer block, unless it is only a type or a module.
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
        let (support, variables) =
            (&self.support, Vec::from_iter(names.iter().filter(|it| **it != "self")));
        let makers = stmts
            .iter()
            .filter(|it| matches!(it, syn::Stmt::Macro(it) if self.declares_items(&it.mac)));
        let checks: Vec<_> = makers
            .filter(|_| !variables.is_empty())
            .map(|call| quote!({ #(let #variables = #support::Variable;)* { #call #(let _: #support::Variable = #variables;)* } }))
            .collect();
        self.confirmations.extend(checks);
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
    /// that block could name one of them, and mean another. The witness sees to what is imported from elsewhere.
    pub fn confirm_items_hide_nothing(&self) -> TokenStream {
        if self.inner_items.is_empty() || self.unknown_calls(&self.whole_body) == 0 {
            return TokenStream::new();
        }
        let names = self.inner_items.iter().flat_map(|item| match item {
            Item::Macro(_) => Vec::new(),
            Item::Use(import) => {
                let leaves = Imports::of(&import.tree).leaves.into_iter();
                let inner = leaves.filter(|it| self.inner_root(item, it).is_some());
                inner.map(|it| it.name()).filter(|it| *it != "_").collect()
            }
            _ => declared_names(item),
        });
        let checks = names.map(|name| {
            let named = importable(name, name.span());
            quote!({ mod inner { pub struct #name; } use inner::*; #named })
        });
        checks.collect()
    }
}
