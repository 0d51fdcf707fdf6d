//! The text with which a failed `assert!` reports its condition.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro, Pat, Token};

/// An expression for that text.
///
/// rustc formats the condition much as rustfmt does on one line. Tokens have lost their spacing, so the source comes
/// closer.
pub fn condition_text(call: &Macro, condition: &Expr) -> TokenStream {
    let mut condition = condition.clone();
    MarksOfRustc.visit_expr_mut(&mut condition);
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let source = call.delimiter.span().join().source_text().unwrap_or_default();
    let inside = source.get(1..source.len().saturating_sub(1));
    match inside.map(|it| it.trim().trim_end_matches(',')) {
        Some(line)
            if !line.contains('\n')
                && squeezed(line) == squeezed(&condition.to_token_stream().to_string()) =>
        {
            quote!(#line)
        }
        _ => quote!(::core::stringify!(#condition)),
    }
}

/// Leaves of the optional commas, bars and `r#`s those that rustc prints.
struct MarksOfRustc;

fn trim<T>(list: &mut Punctuated<T, Token![,]>) {
    list.pop_punct();
}

impl VisitMut for MarksOfRustc {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        if syn::parse2::<Ident>(name.unraw().into_token_stream()).is_ok() {
            *name = name.unraw();
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Array(it) => trim(&mut it.elems),
            Expr::Call(it) => trim(&mut it.args),
            Expr::Closure(it) => trim(&mut it.inputs),
            Expr::MethodCall(it) => trim(&mut it.args),
            Expr::Struct(it) if it.dot2_token.is_none() => trim(&mut it.fields),
            Expr::Tuple(it) if it.elems.len() > 1 => trim(&mut it.elems),
            // There rustc adds one.
            Expr::Match(it) => {
                for arm in it.arms.iter_mut() {
                    arm.comma = (!matches!(*arm.body, Expr::Block(_))).then(Default::default);
                }
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Or(it) => it.leading_vert = None,
            Pat::Slice(it) => trim(&mut it.elems),
            Pat::Struct(it) if it.rest.is_none() => trim(&mut it.fields),
            Pat::Tuple(it) if it.elems.len() > 1 => trim(&mut it.elems),
            Pat::TupleStruct(it) => trim(&mut it.elems),
            _ => {}
        }
        visit_mut::visit_pat_mut(self, pattern);
    }

    fn visit_angle_bracketed_generic_arguments_mut(
        &mut self,
        arguments: &mut syn::AngleBracketedGenericArguments,
    ) {
        trim(&mut arguments.args);
        visit_mut::visit_angle_bracketed_generic_arguments_mut(self, arguments);
    }
}
