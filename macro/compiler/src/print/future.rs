//! The enum and its trait impls, as far as both shapes share them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Visibility;

use crate::front::tokens::{local, named, text};
use crate::layout::{Field, Filled, Position, Room};
use crate::mir::Role;
use crate::mir::SlotId;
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

/// `enum Name<parameters> where bounds`, and the `arguments` that name those parameters.
pub struct Declared {
    pub parameters: TokenStream,
    pub arguments: TokenStream,
    pub bounds: TokenStream,
    pub lints: TokenStream,
}

impl Declared {
    /// For an enum that no struct is around.
    pub fn like(header: &ImplHeader) -> Self {
        let ImplHeader { parameters, bounds, lints, .. } = header.clone();
        Self { parameters, arguments: TokenStream::new(), bounds, lints }
    }
}

impl Compiled<'_> {
    /// The slots that are fields of the enum.
    pub(super) fn fields(&self) -> impl Iterator<Item = SlotId> {
        (0..self.machine.slots.len()).map(SlotId).filter(|&slot| self.layout.is_field(slot))
    }

    pub(super) fn argument_of(&self, slot: SlotId) -> Option<usize> {
        match self.machine.slots[slot.0].role {
            Role::Argument(position) => Some(position),
            _ => None,
        }
    }

    /// The slots that may be pinned. Only `unsafe` code could pin any but an awaited future.
    pub(super) fn pinned_slots(&self) -> impl Iterator<Item = SlotId> {
        let is_pinned = |it: &SlotId| {
            matches!(self.machine.slots[it.0].role, Role::Future(_))
                || self.body.pointer_signs.any()
        };
        self.fields().filter(is_pinned)
    }

    fn field_name(&self, slot: SlotId) -> Ident {
        named(&self.machine.slots[slot.0].field, Span::call_site())
    }

    fn hole_name(&self, slot: SlotId) -> Ident {
        named(&format!("_no_{}", text(&self.machine.slots[slot.0].name)), Span::call_site())
    }

    fn argument_slots(&self) -> impl Iterator<Item = SlotId> {
        self.fields().filter(|&slot| self.argument_of(slot).is_some())
    }

    fn argument_fields(&self) -> Vec<Ident> {
        self.argument_slots().map(|it| self.field_name(it)).collect()
    }

    fn flags_field(&self) -> Option<TokenStream> {
        let (support, bytes) =
            (&self.support, proc_macro2::Literal::usize_unsuffixed(self.layout.flag_bytes));
        (self.layout.flag_bytes > 0).then(|| quote!(flags: #support::Flags<#bytes, Self>,))
    }

    /// Only the arguments are there from the start.
    fn initial_flags(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.layout.flag_bytes];
        for slot in self.argument_slots() {
            if let Room::Field { filled: Filled::Flag(bit), .. } =
                self.layout.placements[slot.0].room
            {
                bytes[bit / 8] |= 1 << (bit % 8);
            }
        }
        bytes
    }

    /// The name of the enum, if the future is a struct around it.
    fn inner_enum(&self) -> Option<Ident> {
        let name = self.function.options.name.as_ref().filter(|_| self.function.origin.is_none());
        name.filter(|it| it.is_struct).map(|it| format_ident!("{}States", text(&it.ident)))
    }

    /// `extra` has a field with no size for `Start`, and one for `State1`.
    pub(super) fn definition(
        &self,
        visibility: &Visibility,
        Declared { parameters, arguments, bounds, lints }: &Declared,
        field_type: impl Fn(Position) -> TokenStream,
        extra: [Option<TokenStream>; 2],
    ) -> TokenStream {
        let (support, inner) = (&self.support, self.inner_enum());
        let is_exported = inner.is_none() && !matches!(visibility, Visibility::Inherited);
        // The states between tell of the body, which is private.
        let hidden = is_exported.then(|| quote!(#[doc(hidden)]));
        let variants = self.layout.variants.iter().enumerate().map(|(state, fields)| {
            let flags = self.flags_field();
            let (in_room, fields): (Vec<&Field>, Vec<_>) =
                fields.iter().partition(|it| self.shape.needs_room(&self.machine, it.slot));
            let room = in_room.first().map(|it| field_type(it.position())).into_iter();
            let fields = fields.iter().map(|field| {
                let (name, mut ty) = (self.field_name(field.slot), field_type(field.position()));
                if let Some(margin) = self.layout.margin_of(field.position()).map(&field_type) {
                    ty = quote!(#support::Beside<#ty, #margin>);
                }
                if !field.is_hole {
                    return quote!(#name: #ty,);
                }
                let name = self.hole_name(field.slot);
                quote!(#name: #support::Hole<#ty>,)
            });
            let site = state.checked_sub(1).map(|site| &self.body.awaits[site]);
            let doc = site.map(|site| format!(" Awaiting `{}`.", site.awaited));
            let held = self.layout.variants[state].iter().filter(|it| !it.is_hole);
            let held = held.map(|it| &self.machine.slots[it.slot.0]).filter(|it| it.is_held);
            let held = held.map(|it| {
                format!(
                    " `{}` is a native block, in which a `Deref` or a macro has already run.",
                    it.field
                )
            });
            let doc = doc.into_iter().chain(held);
            // Safe code must not be able to make a state.
            let is_empty = self.layout.variants[state].is_empty() && self.layout.flag_bytes == 0;
            let seal = is_empty.then(|| quote!(seal: #support::Seal<()>,));
            let extra = extra.get(state).and_then(Option::as_ref).or(site.and(seal.as_ref()));
            let (name, fields) =
                (state_name(state), quote!(#flags #(#fields)* #(room: #room,)* #extra));
            let fields = (!fields.is_empty()).then(|| quote!({ #fields }));
            let hidden = site.and(hidden.as_ref());
            quote!(#(#[doc = #doc])* #hidden #name #fields)
        });
        let name = self.function.options.name.as_ref().filter(|_| self.function.origin.is_none());
        let attributes = name.map_or(&[][..], |it| &it.attributes);
        let has_docs = attributes.iter().any(|it| it.path().is_ident("doc"));
        let doc = (!has_docs)
            .then(|| format!(" The future of `{}`.", self.function.display_name()))
            .into_iter();
        let (name, repr) = (&self.future, self.tag_type());
        let exported = is_exported
            .then(|| quote!(#[non_exhaustive] #[allow(missing_docs, private_interfaces, private_bounds, unnameable_types, unreachable_pub)]));
        let head = quote! {
            #lints
            #(#[doc = #doc])*
            #(#attributes)*
            #[must_use = "futures do nothing unless you `.await` or poll them"]
        };
        let generics = quote!(#parameters where #bounds);
        let variants = quote!({ #(#variants,)* Done, });
        match inner {
            None => {
                quote!(#head #[repr(#repr)] #exported #visibility enum #name #generics #variants)
            }
            // Documented, `repr(transparent)` would be a promise to its users.
            Some(inner) => quote! {
                #lints #[repr(#repr)] enum #inner #generics #variants
                #head #[cfg_attr(not(doc), repr(transparent))] #[allow(private_bounds)]
                #visibility struct #name #parameters(#support::Private<#inner #arguments>) where #bounds;
            },
        }
    }

    /// `Start`, with these values for the arguments.
    pub(super) fn start(&self, values: &[TokenStream], extra: Option<TokenStream>) -> TokenStream {
        let (name, support, fields) = (&self.future, &self.support, self.argument_fields());
        let flags = self.initial_flags().into_iter().map(proc_macro2::Literal::u8_unsuffixed);
        let flags = self.flags_field().map(|_| quote!(flags: #support::Flags::new([#(#flags),*]),));
        let holes = self.layout.variants[0]
            .iter()
            .filter(|it| it.is_hole)
            .map(|it| self.hole_name(it.slot));
        let values = self.argument_slots().zip(values).map(|(slot, value)| {
            match self.layout.placements[slot.0].margin {
                Some(_) => quote!(#support::Beside::new(#value)),
                None => value.clone(),
            }
        });
        let fields = quote!(#flags #(#holes: #support::Hole::new(),)* #(#fields: #values,)* #extra);
        match self.inner_enum() {
            Some(inner) => {
                quote!(unsafe { #name(#support::Private::new(#inner::Start { #fields })) })
            }
            None if fields.is_empty() => quote!(#name::Start),
            None => quote!(unsafe { #name::Start { #fields } }),
        }
    }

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
                quote!(if let #name::Start { #(#fields: #names,)* .. } = #states { let _arguments = unsafe { (#(#in_order.take(),)*) }; } #cancel)
            }
        };
        let doc = pinned.is_none().then(|| quote!(#[doc = " Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict."]));
        let pinned = pinned.unwrap_or(quote!(for<'__any> (): #support::Moves,));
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
        let done =
            entry("Done".into(), "", self.function.block.brace_token.span.close(), Vec::new());
        let file = quote_spanned!(self.function.signature.ident.span()=> ::core::file!());
        quote!(#support::Source(#function, #file).states([#(#waiting,)* #done]))
    }
}
