//! Field types for a function with no type parameters: stand-ins with the size and alignment of the
//! types that the probe gives.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Index;

use super::Named;
use crate::front::tokens::{local, rewrite, text};
use crate::layout::{Phase, Position, Shape};
use crate::print::probe::in_tuples;

impl Named<'_> {
    /// The name of a hidden item beside the enum.
    pub(super) fn item(&self, suffix: &str) -> Ident {
        Ident::new(&format!("{}_{suffix}", text(&self.compiled.future)), Span::call_site())
    }

    /// A call of the probe from a constant. No layout depends on a lifetime.
    fn probe_call(&self) -> TokenStream {
        let is_ours = |name: &Ident| self.generics.lifetimes().any(|it| it.lifetime.ident == *name);
        let probe = rewrite(self.helper("probe"), &mut |tokens, at| match &tokens[..=at] {
            [.., TokenTree::Punct(tick), TokenTree::Ident(name)]
                if tick.as_char() == '\'' && is_ours(name) =>
            {
                Some(quote!(static))
            }
            _ => None,
        });
        let anys = self.anys();
        quote!(#probe(#anys))
    }

    /// A field that has only the auto traits, if no other has them.
    pub(super) fn auto_trait_marker(&self) -> Option<TokenStream> {
        let (compiled, alias) = (self.compiled, self.item("native"));
        (compiled.lends_auto_traits() && compiled.inferred_fields().is_empty())
            .then(|| quote!(native: #alias,))
    }

    /// A constant that tells whether the pinned values, whose types the probe gives, are `Unpin`.
    pub(super) fn inferred_unpin(&self) -> Option<TokenStream> {
        matches!(self.compiled.shape, Shape::Measured)
            .then(|| self.item("IS_UNPIN").into_token_stream())
    }

    fn unpin_constant(&self) -> Option<TokenStream> {
        let name = self.inferred_unpin().filter(|_| self.compiled.is_movable())?;
        let (compiled, support, probed) = (self.compiled, &self.compiled.support, local("probed"));
        let slots = compiled.pinned_slots().filter(|&it| compiled.argument_of(it).is_none());
        let types =
            slots.map(|slot| compiled.field_type_token(Position { slot, phase: Phase::Whole }));
        let (arguments, probe) = (&self.arguments, self.helper("probe"));
        let (modes, lints) = (compiled.modes(), compiled.allowances());
        let answer = quote!(#support::is_unpin(&|| {
            use #support::names::probed;
            let #probed = #probe(#(#support::any::<#arguments>()),*);
            #modes
            #support::may_be_unpin(#support::Ty::of(&(#(#types.any(),)*))).__unpin()
        }));
        // In a constant, rustc would be free to take the lifetimes for `'static`.
        let function = self.generic_function(&quote!(), &quote!(::core::primitive::bool), &answer);
        Some(
            quote!(#lints const #name: ::core::primitive::bool = { #function __evaluate(::core::ptr::null()) };),
        )
    }

    pub(super) fn measured_types(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let (mut fields, unpin) = (compiled.inferred_fields(), self.unpin_constant());
        fields.sort_by_key(|&it| !compiled.is_measured(it));
        let marker = self.auto_trait_marker().map(|_| self.item("native"));
        let aliases = fields.iter().map(|&it| compiled.field_alias(it));
        let aliases: Vec<_> = aliases.chain(marker).collect();
        if aliases.is_empty() {
            return unpin.into_token_stream();
        }
        let (constant, measures) = (self.item("FIELDS"), self.measures(&fields));
        let (indices, lints) = ((0..aliases.len()).map(Index::from), compiled.allowances());
        let count = Literal::usize_unsuffixed(aliases.len());
        quote! {
            #unpin
            #(type #aliases =
                #support::Inferred<{ #constant[#indices].size }, { #constant[#indices].class }>;)*
            #lints
            const #constant: [#support::Layout; #count] = #support::layouts(&|| { #measures });
        }
    }

    /// Code that gives a token that measures each field, or the marker. Outside braces, line coverage would count it.
    fn measures(&self, fields: &[Position]) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let (probed, probe, at) = (local("probed"), self.probe_call(), compiled.measures_at());
        let others = fields.iter().filter(|&&it| !compiled.is_measured(it));
        let others = others.map(|&it| compiled.measure(it, compiled.field_type_token(it)));
        let marker = fields.is_empty().then(|| quote!(#support::Ty::<()>::new()));
        let others: Vec<_> = others.chain(marker).collect();
        if others.is_empty() {
            return quote!(#probe.#at);
        }
        let tokens = at.map(|at| quote!(#probed.#at)).into_iter().chain(others);
        let (modes, tokens) = (compiled.modes(), in_tuples(tokens.collect()));
        quote!(use #support::names::probed; let #probed = #probe; #modes #tokens)
    }
}
