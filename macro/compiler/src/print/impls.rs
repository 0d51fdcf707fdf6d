//! The trait impls of the enum, as far as all shapes share them.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Visibility;

use crate::front::tokens::local;
use crate::mir::state_name;
use crate::stages::Compiled;

/// `impl<parameters> Trait for ty where bounds`
#[derive(Clone)]
pub struct ImplHeader {
    pub parameters: TokenStream,
    pub ty: TokenStream,
    pub bounds: TokenStream,
    /// The attributes that it needs for the user's tokens in it.
    pub lints: TokenStream,
}

impl Compiled<'_> {
    /// `resume` is the function that holds the loop.
    pub(super) fn impl_future(
        &self,
        header: &ImplHeader,
        output: &TokenStream,
        resume: &TokenStream,
        convert: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (support, [cx, step]) = (&self.support, ["context", "step"].map(local));
        let poll = convert(quote!(#support::polled(#step, self, #cx)));
        let called = quote!(#resume(#support::Call::poll(&mut self, #cx)));
        self.impl_future_as(header, output, &quote!(let #step = unsafe { #called }; #poll))
    }

    pub(super) fn impl_future_as(
        &self,
        header: &ImplHeader,
        output: &TokenStream,
        poll: &TokenStream,
    ) -> TokenStream {
        let (ImplHeader { parameters, ty, bounds, lints }, cx) = (header, local("context"));
        quote! {
            #lints impl #parameters ::core::future::Future for #ty where #bounds {
                type Output = #output;

                #[inline]
                fn poll(
                    mut self: ::core::pin::Pin<&mut Self>,
                    #cx: &mut ::core::task::Context<'_>,
                ) -> ::core::task::Poll<Self::Output> {
                    #poll
                }
            }
        }
    }

    /// `Drop`, `Unpin`, the table of states and `Debug`. `cancel` is a call on `self`, and `pinned` has
    /// the bounds under which a future that may move does.
    pub(super) fn other_impls(
        &self,
        header: &ImplHeader,
        cancel: &TokenStream,
        pinned: Option<TokenStream>,
    ) -> TokenStream {
        let (ImplHeader { parameters, ty, bounds, lints }, support) = (header, &self.support);
        let (krate, states) = (self.function.options.krate(), self.state_table());
        let wrapped = self.function.wrapped_block().map(|it| it.1).into_iter();
        let fields = self.argument_fields();
        let names: Vec<_> =
            (0..fields.len()).map(|position| local(&format!("argument{position}"))).collect();
        let (formatter, tag) = (local("formatter"), self.tag_type());
        // A block's captures are listed last to first, for that is how arguments drop once polled.
        let mut in_order: Vec<_> = names.iter().collect();
        if self.function.origin.is_some() {
            in_order.reverse();
        }
        let cancel = quote!(unsafe { #cancel });
        // Unpolled, the arguments drop first to last. The loop would drop them last to first.
        let owned = self.argument_slots().filter(|it| !self.machine.slots[it.0].plain).count();
        let is_loop_enough =
            self.layout.variants.len() > 1 && self.machine.exits.cancelled.is_empty();
        let drop = match owned {
            0 | 1 if is_loop_enough => cancel,
            _ => {
                let cancel = (self.layout.variants.len() > 1).then(|| quote!(else { #cancel }));
                let (name, states) = match self.inner_enum() {
                    Some(inner) => (quote!(#inner), quote!(unsafe { self.0.get() })),
                    None => (quote!(Self), quote!(self)),
                };
                let arguments = (!in_order.is_empty())
                    .then(|| quote!(let _arguments = unsafe { (#(#in_order.take(),)*) };));
                quote!(if let #name::Start { #(#fields: #names,)* .. } = #states { #arguments } #cancel)
            }
        };
        let is_exported = !matches!(self.function.future_visibility(), Visibility::Inherited);
        let doc = (pinned.is_none() && is_exported).then(|| quote!(#[doc = " Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict."]));
        let pinned = pinned.unwrap_or(quote!(for<'__any> (): #support::NeverUnpin,));
        let wide = (tag == "u16").then(|| {
            quote!(
                const HAS_WIDE_TAG: ::core::primitive::bool = true;
            )
        });
        quote! {
            #lints impl #parameters ::core::ops::Drop for #ty where #bounds {
                #[inline]
                fn drop(&mut self) { #drop }
            }

            #doc
            #lints impl #parameters ::core::marker::Unpin for #ty where #pinned #bounds {}

            #lints unsafe impl #parameters #support::Machine for #ty where #bounds {
                #wide
                const STATES: &'static [#krate::State] = &#states;
                #(const WRAPPED: &'static [#krate::State] = &#wrapped;)*
            }

            #lints impl #parameters ::core::fmt::Debug for #ty where #bounds {
                fn fmt(&self, #formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Display::fmt(#krate::Inspect::state(self), #formatter)
                }
            }
        }
    }

    /// The table that `Inspect` gives, if a byte can tell its states apart.
    pub fn shown_states(&self) -> Option<TokenStream> {
        let own = || (self.layout.variants.len() < 255).then(|| self.state_table());
        self.function.wrapped_block().map(|it| it.1.clone()).or_else(own)
    }

    fn state_table(&self) -> TokenStream {
        let (function, support) = (self.function.display_name(), &self.support);
        let entry = |name: String, awaited: &str, span: Span, variables: Vec<&str>| {
            let line = quote_spanned!(span=> ::core::line!());
            quote!((#name, #line, #awaited, &[#(#variables),*]))
        };
        let waiting = self.layout.variants.iter().enumerate().map(|(state, fields)| {
            let slots = fields
                .iter()
                .filter(|field| {
                    self.layout.placements[field.slot.0].held.binary_search(&state).is_ok()
                })
                .map(|field| &self.machine.slots[field.slot.0]);
            let variables = slots.filter_map(|slot| slot.variable.as_deref()).collect();
            match state.checked_sub(1).map(|site| &self.body.awaits[site]) {
                Some(site) => {
                    entry(state_name(state).to_string(), &site.awaited, site.span, variables)
                }
                None => entry("Start".into(), "", self.function.signature.ident.span(), variables),
            }
        });
        let last_line =
            quote_spanned!(self.function.block.brace_token.span.close()=> ::core::line!());
        let count = Literal::usize_unsuffixed(self.layout.variants.len() + 1);
        let file = quote_spanned!(self.function.signature.ident.span()=> ::core::file!());
        quote!(#support::Source::<#count>(#function, #file, #last_line).states(&[#(#waiting),*]))
    }
}
