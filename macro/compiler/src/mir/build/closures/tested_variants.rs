//! Confirms that a closure takes all of a variable which it matches against a variant.
//!
//! To test a variant is to read all of the value. So a closure that only makes that test captures the
//! variable, unless the name is a struct's or that of an only variant.

use proc_macro2::TokenStream;
use quote::quote;

use crate::front::tokens::{idents, local, respanned};
use crate::hir::{Closure, Kind, StmtKind, UseId};
use crate::mir::build::{Copy, Lowerer};

impl Lowerer<'_> {
    /// Statements to stand before the closure.
    pub fn confirm_variants(&self, closure: &Closure) -> TokenStream {
        if self.closures.inside.is_some() || matches!(self.copy, Copy::View(_)) {
            return TokenStream::new();
        }
        let (support, [it, kept]) = (self.support, ["it", "kept"].map(local));
        let is_checked = |&&id: &&UseId| {
            self.is_stored(self.body.use_(id))
                && (closure.is_move || self.may_move_into_closure(id))
        };
        let checks = closure.captures.iter().filter(is_checked).filter_map(|&id| {
            let use_ = self.body.use_(id);
            let tests = Some(use_.tested_variants()).filter(|it| !it.is_empty())?;
            let imports = imports_of(closure, &tests);
            let place = self.unrecorded(&self.variable(id).join(&use_.path));
            let check = respanned(quote!(#support::tests_a_variant!(#it);), use_.ident.span());
            Some(quote! {
                let #it = #support::Ty::new();
                if false {
                    #imports
                    loop {}
                    let #kept = #support::read(&#place);
                    let _ = #it.tie(|| { loop {} match #kept { #(#tests => {})* _ => {} } });
                }
                #check
            })
        });
        checks.collect()
    }
}

/// The items of the closure's own block that these patterns may need.
fn imports_of(closure: &Closure, tests: &[TokenStream]) -> TokenStream {
    let Kind::Block(body) = &closure.body.kind else { return TokenStream::new() };
    let roots: Vec<_> = tests.iter().filter_map(|it| idents(it.clone()).next()).collect();
    let imports = body.block.stmts.iter().filter_map(|stmt| match &stmt.kind {
        StmtKind::Item(item) => syn::parse2::<syn::ItemUse>(item.clone()).ok(),
        _ => None,
    });
    let is_needed = |it: &TokenStream| idents(it.clone()).any(|name| roots.contains(&name));
    imports.map(|it| quote!(#it)).filter(is_needed).collect()
}
