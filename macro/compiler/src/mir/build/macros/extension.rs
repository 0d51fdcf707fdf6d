//! Has rustc confirm that a stored `let` extends no temporary of an unknown macro.
//!
//! The borrow checker objects to a reference to one, but not to a raw pointer. So the probe has the
//! macro in an `async` block, whose size tells; see `unsugar::machine::extension`.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::front::tokens::{local, respanned, rewrite_trees};
use crate::hir::{Expr, Jump, UnknownMacro};
use crate::mir::build::{Lowerer, Temps};

/// The question about a block, and the code that the block stands for in the probe.
pub struct Weighed(Ident, TokenStream);

/// The end of a block that is twice as heavy if the statements leave something in scope.
pub fn beside_ballasts(support: &TokenStream, statements: &TokenStream) -> TokenStream {
    let [kept, first, second] = ["kept", "ty0", "ty1"].map(local);
    quote! {
        let #kept: #support::Ballast;
        { #statements #support::any::<#support::Ballast>().await; #kept = #support::any(); }
        let (#first, #second): (#support::Weight<0>, #support::Weight<0>) = #support::any();
        #support::any::<#support::Weight<0>>().await;
        loop {}
    }
}

impl Lowerer<'_> {
    /// A statement whose loops take the jumps that a macro among the statements hides, and those to these labels.
    pub fn taking_jumps(&self, jumps: &[Jump], statements: &TokenStream) -> TokenStream {
        let labels: BTreeSet<_> = jumps.iter().filter_map(|it| it.label.as_ref()).collect();
        let ty = self.targets.len().checked_sub(1).filter(|_| self.can_catch_a_jump());
        let innermost = match ty.and_then(|it| self.type_of_a_break(it)) {
            Some(ty) => quote!(::core::mem::forget(#ty.tie(loop { #statements }));),
            None => quote!(loop { #statements };),
        };
        labels.into_iter().fold(innermost, |round, it| quote!(#it: loop { #round loop {} };))
    }

    /// The call of a macro that is not held. Its value may have a type that no second copy could
    /// have or infer, so the block is the probe's only copy.
    pub fn unextended(&mut self, call: &UnknownMacro, temps: Temps) -> TokenStream {
        if !temps.extended.is_some_and(|it| it.outlasts) {
            return call.tokens.clone();
        }
        let (support, tokens) = (self.support, &call.tokens);
        let [value, result, any_await] = ["value", "result", "held"].map(local);
        let statement = quote! {
            let #value = #support::Expecting {
                ty: #support::like(|| { loop {} #result }),
                extended: { let #any_await: #support::AnyAwait = #support::any(); #tokens },
            };
            ::core::mem::forget(#value);
        };
        let (question, asking) = self.weigh(call, &statement);
        let statement = self.check(asking);
        if !self.is_probe() {
            return call.tokens.clone();
        }
        quote!(({
            #question;
            let #result = #support::Ty::new();
            if false { #result.any() } else { #statement #result.any() }
        }))
    }

    /// For an expression whose parts stand inside code of ours, through which `let` extends nothing. As a
    /// barrier, it has that `let` stored, with slots for the temporaries.
    pub fn store_what_let_extends(&mut self, expr: &Expr, temps: Temps) {
        if temps.extended.is_some_and(|it| !it.outlasts) && expr.extends_visibly() {
            self.require_barrier(expr);
        }
    }

    /// `held`, the value of a held macro, with the same check.
    pub fn held_unextended(
        &mut self,
        (call, ty): (&UnknownMacro, Option<&syn::Type>),
        held: TokenStream,
        temps: Temps,
    ) -> TokenStream {
        if !temps.extended.is_some_and(|it| it.outlasts) {
            return held;
        }
        let (support, tokens, ty) = (self.support, &call.tokens, ty.into_iter());
        let (_, asking) = self.weigh(call, &quote!(let _ #(: #ty)* = #tokens;));
        if self.is_probe() { quote!(#support::then(#held, { #asking })) } else { held }
    }

    /// Gives the question, and a statement that asks it about a `let` with the call.
    fn weigh(&mut self, call: &UnknownMacro, statement: &TokenStream) -> (Ident, TokenStream) {
        let question = self.question_of_extension(call, call.tokens.clone());
        let asking =
            self.asking_the_weight(&question, call, &beside_ballasts(self.support, statement));
        (question, asking)
    }

    /// A question about a block with the call. The build fails if that keeps a temporary.
    pub fn question_of_extension(&mut self, call: &UnknownMacro, plain: TokenStream) -> Ident {
        let support = self.support;
        let confirm = |answer| quote!(#support::extends_nothing!(#answer););
        self.weighing_of(("extension", call.name.span()), plain, confirm)
    }

    /// A new question, whose answer the machine confirms. Another copy of the probe's code has `plain` in
    /// place of the block that begins with the question.
    pub fn weighing_of(
        &mut self,
        (stem, span): (&str, Span),
        plain: TokenStream,
        confirm: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Ident {
        let (probed, position) = (local("probed"), syn::Index::from(self.out.questions.len()));
        let question = self.new_weighing(stem);
        self.macros.weighed.push(Weighed(question.clone(), plain));
        if !self.is_probe() {
            self.out.shared.push(respanned(confirm(quote!(#probed.#position)), span));
        }
        question
    }

    /// A statement that asks for the size of a block with this end, which has the call.
    pub fn asking_the_weight(
        &self,
        question: &Ident,
        call: &UnknownMacro,
        end: &TokenStream,
    ) -> TokenStream {
        // With its own variables, the macro may do anything in any round.
        let variables = self.one_for_each_variable(&call.mentions).into_iter();
        let stand_ins =
            variables.map(|id| (&self.body.use_(id).ident, self.unrecorded(&self.variable(id))));
        let stand_ins = stand_ins.filter(|it| it.0 != "self");
        let (names, places): (Vec<_>, Vec<_>) = stand_ins.unzip();
        let (support, returns) = (self.support, self.returning_alike());
        let round = self.taking_jumps(
            &call.jumps,
            &quote!(let (#(mut #names,)*) = (#(#support::like(|| { loop {} #names }).any(),)*); #end),
        );
        quote! {
            #question.is_like(#support::weighed({
                let (#(#names,)*) = (#(#support::Ty::of(&#places),)*);
                async { #returns #round loop {} }
            }));
        }
    }

    /// Another copy of some code of the probe, with plain calls in place of its blocks.
    pub fn unweighed(&self, code: TokenStream) -> TokenStream {
        rewrite_trees(code, &mut |tokens, at| {
            let TokenTree::Group(inner) = &tokens[at] else { return None };
            let first =
                inner.stream().into_iter().next().filter(|_| inner.delimiter() == Delimiter::Brace);
            let is_asked =
                |it: &&Weighed| matches!(&first, Some(TokenTree::Ident(name)) if *name == it.0);
            self.macros.weighed.iter().find(is_asked).map(|Weighed(_, call)| call.clone())
        })
    }
}
