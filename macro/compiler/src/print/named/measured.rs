//! Field types for a function with no type parameters: stand-ins with the size and alignment of the
//! types that the probe gives.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Index;

use super::Named;
use crate::front::tokens::{local, rewrite, text};
use crate::layout::{Phase, Position, Release, Shape};
use crate::mir::Sizing;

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
        let (fields, unpin) = (compiled.inferred_fields(), self.unpin_constant());
        let marker = self.auto_trait_marker().map(|_| self.item("native"));
        let aliases = fields.iter().map(|&it| compiled.field_alias(it));
        let aliases: Vec<_> = aliases.chain(marker).collect();
        if aliases.is_empty() {
            return unpin.into_token_stream();
        }
        let (constant, layouts) = (self.item("FIELDS"), self.layouts(&fields));
        let (indices, lints) = ((0..aliases.len()).map(Index::from), compiled.allowances());
        let count = Literal::usize_unsuffixed(aliases.len());
        quote! {
            #unpin
            #(type #aliases =
                #support::Inferred<{ #constant[#indices].size }, { #constant[#indices].class }>;)*
            #lints
            const #constant: [#support::Layout; #count] = { #layouts };
        }
    }

    /// Statements that give the layout of each field, or of the marker.
    fn layouts(&self, fields: &[Position]) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let (probed, types, probe) = (local("probed"), local("types"), self.probe_call());
        let mut tokens: Vec<_> = fields.iter().map(|&it| compiled.field_type_token(it)).collect();
        if compiled.lends_auto_traits() {
            let last = Index::from(compiled.probe.questions.len() + compiled.inferred.len());
            tokens.push(quote!(#probed.#last));
        }
        let is_as_probed = |it: &Position| {
            it.phase == Phase::Whole
                && matches!(compiled.machine.slots[it.slot.0].sizing, Sizing::Same)
        };
        // What a mode makes of a type is not `const`, so that needs a closure, which never runs.
        let (name, value) = if fields.iter().all(is_as_probed) {
            (&probed, quote!({ #probe }))
        } else {
            let modes = compiled.modes();
            let value = quote!({ let #probed = #probe; #modes (#(#tokens,)*) });
            tokens = (0..tokens.len()).map(Index::from).map(|it| quote!(#types.#it)).collect();
            (&types, value)
        };
        let measures = fields.iter().zip(&tokens).map(|(it, token)| {
            match (it.phase, &compiled.layout.placements[it.slot.0].release) {
                (Phase::Remains, Some(Release::IfNoDrop)) => quote!(#token.layout_when_dead()),
                _ => quote!(#token.layout()),
            }
        });
        let marker = fields.is_empty().then(|| quote!(#support::Ty::<()>::new().layout()));
        let layouts = quote!([#(#measures),* #marker]);
        let layouts = match tokens.get(fields.len()) {
            Some(native) => {
                let fields = local("layouts");
                quote!(let #fields = #layouts; #support::like_native(#native, #fields))
            }
            None => layouts,
        };
        quote! {
            use #support::names::probed;
            let #name = unsafe { #support::conjure_result(&|| #value) };
            #layouts
        }
    }
}
