//! Hands the poll loop's variables to code that stands outside the loop, and takes its value back.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::forms::apart;
use crate::front::tokens::{idents, local, text};
use crate::mir::build::Lowerer;
use crate::mir::build::macros::hidden_jumps::Catch;
use crate::mir::build::macros::loan::with_a_result;

/// A region's code, which may name only its [`Surroundings`].
pub struct Detached<'c> {
    pub code: &'c TokenStream,
    pub catch: Option<Catch>,
    /// The value of a token that `catch` names.
    broken_type: Option<TokenStream>,
}

impl<'c> Detached<'c> {
    pub fn new(code: &'c TokenStream, catch: Option<&Catch>) -> Self {
        let (catch, broken_type) = catch.map(Catch::detached).unzip();
        Self { code, catch, broken_type: broken_type.flatten() }
    }
}

/// The code with its jumps caught, as a copy whose type is its own.
pub fn untied(code: &TokenStream, catch: Option<&Catch>, support: &TokenStream) -> TokenStream {
    apart(&catch.map_or(code.clone(), |it| it.flow_of(code)), catch, support)
}

pub struct Surroundings {
    /// The token of their tuple.
    pub ty: Ident,
    names: Vec<Ident>,
    /// A statement that declares one of them.
    declaration: Option<TokenStream>,
}

impl Surroundings {
    pub fn pattern(&self) -> TokenStream {
        let ([frame, result], names) = (["frame", "result"].map(local), &self.names);
        quote!((#frame, #result, #(#names,)*))
    }

    /// Statements that give the token its type, for code that stands before the loop.
    pub fn typed_in_advance(&self, support: &TokenStream) -> TokenStream {
        let ([result, expected, broken], ty) =
            (["result", "expected", "broken_type"].map(local), &self.ty);
        let (tokens, tuple) =
            ([expected, broken].into_iter().filter(|it| self.names.contains(it)), self.pattern());
        quote! {
            #(let #tokens = #support::Ty::new();)*
            let #result = &#support::Lent::new();
            #ty.is_like(#support::Ty::of(&#tuple));
        }
    }

    /// An expression for what the code puts into `result`. `call` gets the tuple as `arguments`, and gives what the
    /// code returns instead.
    pub fn around(&self, call: &TokenStream, support: &TokenStream) -> TokenStream {
        let [frame, result, given, step] = ["frame", "result", "arguments", "step"].map(local);
        let Self { ty, names, declaration } = self;
        let statements = quote! {
            #declaration
            let #given = (#frame, &#result, #(#names,)*);
            if false { loop {} #ty.is_like(#support::Ty::of(&#given)) }
            let #step = #call;
        };
        with_a_result(&statements, &quote!(#step.unwrap()), support)
    }
}

impl Lowerer<'_> {
    /// What `code` names, which has been made from `detached`.
    pub fn surroundings(&mut self, code: &TokenStream, detached: &Detached<'_>) -> Surroundings {
        let named: BTreeSet<_> = idents(code.clone()).map(|it| text(&it)).collect();
        let [expected, broken] = ["expected", "broken_type"].map(local);
        let tokens = detached
            .catch
            .iter()
            .map(|_| &expected)
            .chain(detached.broken_type.iter().map(|_| &broken));
        let all = self.out.slots.iter().map(|it| &it.name).chain(&self.out.questions);
        let names = all.filter(|it| named.contains(&text(it))).chain(tokens).cloned().collect();
        let (support, ty) = (self.support, self.names.numbered("surroundings"));
        if !self.is_probe() {
            self.out.shared.push(quote!(let #ty = #support::Ty::new();));
        }
        let declaration = detached.broken_type.as_ref().map(|ty| quote!(let #broken = #ty;));
        Surroundings { ty, names, declaration }
    }
}
