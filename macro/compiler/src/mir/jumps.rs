//! The loop of ours that catches a `break` or a `continue` which a macro hides.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Lifetime;

use crate::front::tokens::{local, outer_label};
use crate::hir::TargetId;

/// Code that does what a `break` and a `continue` would do.
#[derive(Clone)]
pub struct Jumps {
    pub label: Option<(Lifetime, TargetId)>,
    /// `None` if a hidden `break` must not compile.
    pub on_break: Option<OnBreak>,
    pub on_continue: TokenStream,
}

#[derive(Clone)]
pub struct OnBreak {
    /// An expression for the `Ty` of the loop's value, unless that is `()`. The type decides what a
    /// generic value is, and how it is coerced.
    pub ty: Option<TokenStream>,
    /// It has the [`value`](Self::value).
    pub code: TokenStream,
}

impl OnBreak {
    /// As a pattern too.
    pub fn value(&self) -> TokenStream {
        let broken = local("broken");
        if self.ty.is_some() { quote!(#broken) } else { quote!(()) }
    }
}

impl Jumps {
    /// A loop that catches the jumps in `code`, which must diverge.
    pub fn catching(&self, code: &TokenStream) -> TokenStream {
        let (again, on_continue) = (local("again"), &self.on_continue);
        // A jump with no label must not take a labelled loop of ours for the innermost.
        let fence = self.label.iter().map(|_| outer_label("labelled_only", code.clone()));
        let code = fence.fold(code.clone(), |code, it| quote!(#it: { #code }));
        let label = self.label.iter().map(|it| &it.0);
        let caught = quote! {
            #(#label:)* loop { if ::core::mem::replace(&mut #again, true) { #on_continue } #code }
        };
        let broken = match &self.on_break {
            Some(it @ OnBreak { ty, code }) => {
                let caught = ty.iter().fold(caught, |caught, ty| quote!(#ty.tie(#caught)));
                let value = it.value();
                quote!(let #value = #caught; #code)
            }
            None => quote!(let #again: ::core::convert::Infallible = #caught; match #again {}),
        };
        quote!({ let mut #again = false; #broken })
    }
}
