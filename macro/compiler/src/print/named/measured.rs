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
        let support = &self.compiled.support;
        let arguments = self.arguments.iter().map(|_| quote!(#support::any()));
        quote!(#probe(#(#arguments),*))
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
        let fields = compiled.inferred_fields();
        if fields.is_empty() {
            return self.unpin_constant().into_token_stream();
        }
        let (layouts, probed, types) = (self.item("LAYOUTS"), local("probed"), local("types"));
        let (probe, modes) = (self.probe_call(), compiled.modes());
        let indices: Vec<_> = (0..fields.len()).map(Index::from).collect();
        let tokens: Vec<_> = fields.iter().map(|&it| compiled.field_type_token(it)).collect();
        let measures = fields.iter().map(|it| {
            match (it.phase, &compiled.layout.placements[it.slot.0].release) {
                (Phase::Remains, Some(Release::IfNoDrop)) => quote!(layout_when_dead),
                _ => quote!(layout),
            }
        });
        let is_as_probed = |it: &Position| {
            it.phase == Phase::Whole
                && matches!(compiled.machine.slots[it.slot.0].sizing, Sizing::Same)
        };
        // What a mode makes of a type is not `const`, so that needs a closure, which never runs.
        let (value, tokens) = match fields.iter().all(is_as_probed) {
            true => (quote!(#probed = unsafe { #support::conjure_result(&|| { #probe }) }), tokens),
            false => {
                let closure = quote!(|| { let #probed = #probe; #modes (#(#tokens,)*) });
                let value = quote!(#types = unsafe { #support::conjure_result(&#closure) });
                (value, indices.iter().map(|it| quote!(#types.#it)).collect())
            }
        };
        let (aliases, lints) =
            (fields.iter().map(|&it| self.compiled.field_alias(it)), compiled.allowances());
        let unpin = self.unpin_constant();
        let count = Literal::usize_unsuffixed(fields.len());
        quote! {
            #unpin
            #(type #aliases =
                #support::Inferred<{ #layouts[#indices].size }, { #layouts[#indices].align }>;)*
            #lints
            const #layouts: [#support::Layout; #count] = { use #support::names::probed; let #value; [#(#tokens.#measures()),*] };
        }
    }
}
