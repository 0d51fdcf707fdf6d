//! Field types that the source gives, and the room for those that it does not.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::Named;
use crate::front::signature::has_elided_lifetime;
use crate::layout::{Phase, Position};
use crate::layout::{Shape, WrittenType};
use crate::print::declarations::Twin;

/// A type as the enum spells it.
pub struct Spelling {
    pub ty: TokenStream,
    /// Whether it stands in for a type that borrows from other fields.
    borrows: bool,
}

impl Spelling {
    pub fn twin(self, support: &TokenStream) -> Twin {
        let ty = self.ty;
        let token = quote!(#support::Ty::<#ty>::new());
        if self.borrows { Twin::Borrowing(token) } else { Twin::Exact(token) }
    }
}

impl Named<'_> {
    pub(super) fn written_type(&self, Position { slot, phase }: Position) -> Option<Spelling> {
        let support = &self.compiled.support;
        if let (Some(position), Phase::Whole) = (self.compiled.argument_of(slot), phase) {
            return Some(Spelling { ty: self.arguments[position].clone(), borrows: false });
        }
        let Shape::Written(types) = &self.compiled.shape else { return None };
        if phase == Phase::Margin {
            let pairs = self.compiled.machine.slots[slot.0].margin_pairs();
            return Some(Spelling { ty: quote!(#support::Margin<#pairs>), borrows: false });
        }
        let awaited = |ty: &TokenStream| quote!(#support::Awaited<#ty>);
        let (ty, borrows) = match types.get(slot)? {
            WrittenType::Variable(ty) => (self.outside(ty), has_elided_lifetime(ty)),
            WrittenType::Awaited(ty) => (awaited(&self.outside(ty)), has_elided_lifetime(ty)),
            WrittenType::AwaitedArgument(position) => (awaited(&self.arguments[*position]), false),
        };
        let ty = if borrows { quote!(#support::Borrowing<fn(&()) -> #ty>) } else { ty };
        Some(Spelling { ty, borrows })
    }

    pub(super) fn room_type(&self) -> TokenStream {
        let support = &self.compiled.support;
        let types = self.compiled.function.options.room.iter().flat_map(|room| &room.types);
        let types = types.map(|ty| match has_elided_lifetime(ty) {
            true => quote!(#support::Borrowing<fn(&()) -> #ty>),
            false => quote!(#ty),
        });
        let types = types.rev().reduce(|rest, ty| quote!(#support::Pair<#ty, #rest>));
        let types = self.outside(types.unwrap_or_else(|| quote!(())));
        quote!(#support::Room<#types>)
    }

    /// Statements that fail the build if, in some state, the room is too small.
    pub(super) fn room_checks(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let Some(room) = &compiled.function.options.room else { return TokenStream::new() };
        let contents = compiled.layout.variants.iter().map(|fields| {
            let slots = fields.iter().map(|field| field.slot);
            slots.filter(|&slot| compiled.shape.needs_room(&compiled.machine, slot)).collect()
        });
        let (contents, room_type): (BTreeSet<Vec<_>>, _) = (contents.collect(), self.room_type());
        let checks = contents.iter().filter(|slots| !slots.is_empty()).map(|slots| {
            let types = slots.iter().map(|&slot| {
                let name = &compiled.machine.slots[slot.0].name;
                let margin = compiled.margin_token(slot).into_iter();
                quote!(#name.ty() #(.beside(#margin))*)
            });
            quote!(__fits::<#room_type, _>(#support::EMPTY #(.then(#types))*);)
        });
        let message = format!(
            "`{}` holds more across an await than its room has bytes or alignment for; add a type \
             to `room(..)`",
            compiled.function.display_name(),
        );
        // In a function of ours, rustc would report the failure on our line.
        let span = Span::call_site().located_at(room.span);
        let assertion = quote_spanned!(span=> ::core::assert!(#support::fits::<R, C>(), #message));
        quote! {
            #(#checks)*
            fn __fits<R, C: #support::Contents>(_: #support::Ty<C>) { const { #assertion } }
        }
    }
}
