//! Field types that the source gives, and the room for those that it does not.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Type};

use super::Named;
use super::parameters::{is_a_future, name, of_the_type, with_their_bounds};
use crate::front::objects::{with_inferred_objects, without_bare_objects};
use crate::front::signature::has_elided_lifetime;
use crate::front::tokens::{idents, local, respanned};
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
        // The projection would need the bounds under which the type is a future.
        let is_its_own_future = |ty: &TokenStream| match self.compiled.function.options.parameters()
        {
            Some(_) => idents(self.signature.to_token_stream()).all(|it| it != "IntoFuture"),
            None => is_a_future(&self.generics, ty),
        };
        let awaited = |ty: &TokenStream| {
            if is_its_own_future(ty) { ty.clone() } else { quote!(#support::Awaited<#ty>) }
        };
        // In the enum an object would be `'static`, on which variance and `Unpin` must not count.
        let spelled = |ty: &Type| {
            let ty = if self.compiled.is_movable() { &with_inferred_objects(ty) } else { ty };
            (self.outside(without_bare_objects(ty)), has_elided_lifetime(ty))
        };
        let (ty, borrows) = match types.get(slot)? {
            WrittenType::Variable(ty) => spelled(ty),
            WrittenType::Awaited(ty) => {
                let (ty, borrows) = spelled(ty);
                (awaited(&ty), borrows)
            }
            WrittenType::AwaitedArgument(position) => (awaited(&self.arguments[*position]), false),
        };
        let ty = if borrows { quote!(#support::Borrowing<fn(&()) -> #ty>) } else { ty };
        Some(Spelling { ty, borrows })
    }

    /// Whether the parameters may vary as the fields do. That is sound only if the enum shows all that it
    /// holds, and no `unsafe` code counts on a parameter to be the same type after an await.
    pub(super) fn has_variance(&self) -> bool {
        let compiled = self.compiled;
        let is_shown = |it: Position| {
            it.phase != Phase::Margin && self.written_type(it).is_some_and(|it| !it.borrows)
        };
        compiled.is_movable()
            && !compiled.body.pointer_signs.any()
            && compiled.layout.positions_and_margins().into_iter().all(is_shown)
    }

    /// The type around each written one.
    pub(super) fn field(&self) -> TokenStream {
        let support = &self.compiled.support;
        if self.has_variance() { quote!(#support::Movable) } else { quote!(#support::Field) }
    }

    /// Gives the enum the parameters that the user has listed, and no bound that it can do without.
    pub(super) fn choose_parameters(&mut self) {
        let (compiled, options) = (self.compiled, self.compiled.function.options);
        let can_cancel = matches!(compiled.shape, Shape::Written(_))
            && options.room.is_none()
            && (options.parameters().is_some()
                || compiled.machine.moves_before_awaits().is_empty());
        if !can_cancel {
            let listed = options.parameters().map(|it| it.params.clone());
            self.of_the_type.params = listed
                .map_or(self.generics.params.clone(), |it| with_their_bounds(it, &self.generics));
            return;
        }
        let fields = compiled.layout.positions().into_iter().filter_map(|it| self.written_type(it));
        let fields: Vec<_> = fields.map(|Spelling { ty, .. }| syn::parse_quote!(#ty)).collect();
        let (parameters, _, bounds) = self.generics.split_for_impl();
        let mut all: Generics =
            syn::parse2(self.outside(&parameters)).expect("it was valid inside");
        all.where_clause = syn::parse2(self.outside(bounds)).expect("it was valid inside");
        self.of_the_type = of_the_type(&all, options.parameters(), &fields);
        let text = |it: &Generics| {
            [it.to_token_stream(), it.where_clause.to_token_stream()].map(|it| it.to_string())
        };
        self.cancels_by_itself = text(&self.of_the_type) != text(&all);
    }

    /// A tuple of the fields' types, if they could mean others in the enum: `S::Item` under the user's bounds, or
    /// the name of a parameter that is not listed.
    pub(super) fn doubtful_types(&self) -> Option<TokenStream> {
        let listed =
            self.compiled.function.options.parameters().filter(|_| self.cancels_by_itself)?;
        let fields = self.compiled.layout.positions().into_iter();
        let fields = fields.filter_map(|it| self.written_type(it)).map(|it| it.ty);
        let is_doubtful = self
            .generics
            .params
            .iter()
            .any(|it| listed.params.iter().all(|listed| name(listed) != name(it)))
            || listed.type_params().any(|it| !it.bounds.is_empty());
        is_doubtful.then(|| quote!((#(#fields,)*)))
    }

    /// Statements that fail to compile if cancelling would have to know what has been moved out of a
    /// field, or if a value in the room keeps a future that may move from doing so.
    pub(super) fn replay_checks(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let moves =
            compiled.machine.moves_before_awaits().into_iter().filter(|_| self.cancels_by_itself);
        let modes = moves.map(|(slot, mode)| match compiled.machine.slots[slot.0].declared {
            Some((span, _)) => respanned(mode.clone(), span),
            None => mode.clone(),
        });
        let in_room = compiled.pinned_slots().filter(|&it| {
            compiled.is_movable() && compiled.shape.needs_room(&compiled.machine, it)
        });
        let in_room = in_room.map(|it| &compiled.machine.slots[it.0].name);
        quote!(#(#support::needs_no_replay(#modes);)* #(#support::require_unpin(#in_room.ty());)*)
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

    /// A statement for [`Self::room_checks`]. It must stand where the body's items are not in scope.
    pub(super) fn room_token(&self) -> Option<TokenStream> {
        let (support, token) = (&self.compiled.support, local("room_type"));
        let ty = self.compiled.function.options.room.as_ref().map(|_| self.room_type())?;
        Some(quote!(let #token = #support::Ty::<#ty>::new();))
    }

    /// Statements that fail the build if, in some state, the room is too small.
    pub(super) fn room_checks(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let Some(room) = &compiled.function.options.room else { return TokenStream::new() };
        let contents = compiled.layout.variants.iter().map(|fields| {
            let slots = fields.iter().map(|field| field.slot);
            slots.filter(|&slot| compiled.shape.needs_room(&compiled.machine, slot)).collect()
        });
        let (contents, token): (BTreeSet<Vec<_>>, _) = (contents.collect(), local("room_type"));
        let checks = contents.iter().filter(|slots| !slots.is_empty()).map(|slots| {
            let types = slots.iter().map(|&slot| {
                let name = &compiled.machine.slots[slot.0].name;
                let margin = compiled.margin_token(slot).into_iter();
                quote!(#name.ty() #(.beside(#margin))*)
            });
            quote!(__fits(#token, #support::EMPTY #(.then(#types))*);)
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
            fn __fits<R, C: #support::Contents>(_: #support::Ty<R>, _: #support::Ty<C>) { const { #assertion } }
        }
    }
}
