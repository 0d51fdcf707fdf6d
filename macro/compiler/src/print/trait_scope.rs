//! Checks that a trait which the machine has in a wider scope than native code changes no call.
//!
//! The witness imports the trait once more where it would be out of scope. That import counts as used
//! only if a call reaches the trait through it, and is then an error.

use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{ImplItemFn, Path, Stmt, parse_quote};

use crate::front::tokens::{respanned, unused_import, without_arguments};

/// For the top of the witness: the machine has an inner block's imports in scope everywhere.
pub fn keep_to_its_block(path: &Path) -> TokenStream {
    let reason = "#[unsugar] cannot confine this trait to a block that has an await; call its \
                  methods by their full paths, or move the import to the top of the function";
    unused_import(path, path.segments[path.segments.len() - 1].ident.span(), reason)
}

/// Natively, the trait of an `impl` is out of scope in an `impl` that one of its methods holds.
pub fn keep_from_inner_impls(implemented: &Path, stmts: &mut [Stmt]) {
    // One with a bare name is in scope all the same.
    if implemented.segments.len() > 1 {
        let mut inner_methods = InnerMethods(without_arguments(implemented));
        stmts.iter_mut().for_each(|stmt| inner_methods.visit_stmt_mut(stmt));
    }
}

struct InnerMethods(Path);

impl VisitMut for InnerMethods {
    fn visit_impl_item_fn_mut(&mut self, method: &mut ImplItemFn) {
        visit_mut::visit_impl_item_fn_mut(self, method);
        let reason = "#[unsugar] cannot keep the outer `impl`'s trait out of scope here; move this \
                      `impl` out of the method, or import the trait and implement it by its bare name";
        let span = method.sig.ident.span();
        let import = respanned(unused_import(&self.0, span, reason), span);
        method.block.stmts.insert(0, parse_quote!(#import));
    }
}
