//! The enum and the value that starts it, as far as all shapes share them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Visibility};

use super::impls::ImplHeader;
use crate::front::attributes::is_named;
use crate::front::options::Name;
use crate::front::tokens::{named, text};
use crate::layout::{Field, Filled, Position, Room};
use crate::mir::{Role, SlotId, state_name};
use crate::stages::Compiled;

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

fn must_use() -> TokenStream {
    quote!(#[must_use = "futures do nothing unless you `.await` or poll them"])
}

fn is_must_use(attribute: &Attribute) -> bool {
    is_named(attribute.path(), "must_use")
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

    pub(super) fn argument_slots(&self) -> impl Iterator<Item = SlotId> {
        self.fields().filter(|&slot| self.argument_of(slot).is_some())
    }

    pub(super) fn argument_fields(&self) -> Vec<Ident> {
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

    /// What follows `name =`, which is not for the blocks of the function.
    fn chosen_name(&self) -> Option<&Name> {
        self.function.options.name.as_ref().filter(|_| self.function.origin.is_none())
    }

    fn is_declared_a_struct(&self) -> bool {
        self.chosen_name().is_some_and(|it| it.is_struct)
    }

    /// The name of the enum, if the future is a struct around it. One that may move always is: safe code
    /// can borrow it mutably between polls, and could swap a full field of a variant for an empty one.
    /// So is one with a visibility of its own, whose `Start` would let others call the function.
    pub(super) fn inner_enum(&self) -> Option<Ident> {
        let visibility = self.chosen_name().and_then(|it| it.visibility.as_ref());
        let words = |it: &Visibility| quote!(#it).to_string();
        let is_published =
            visibility.is_some_and(|it| words(it) != words(self.function.visibility));
        (self.is_declared_a_struct() || self.is_movable() || is_published)
            .then(|| format_ident!("{}States", text(&self.future)))
    }

    /// For the function. A `struct` has only the attributes that the user gives it, for one more would
    /// change a published type.
    pub(super) fn must_use_of_the_function(&self) -> Option<TokenStream> {
        let on_the_type = self.chosen_name().into_iter().flat_map(|it| &it.attributes);
        let is_said = on_the_type.chain(self.function.attributes.iter()).any(is_must_use);
        (self.is_declared_a_struct() && !is_said).then(must_use)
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
            let site = state.checked_sub(1).map(|site| &self.body.awaits[site]);
            let (own, of_field) = match site {
                Some(_) => (hidden.clone(), None),
                None => (is_exported.then(|| quote!(#[doc = " Not yet polled."])), hidden.as_ref()),
            };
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
            let room = room.map(|it| quote!(room: #it,));
            let fields = flags.into_iter().chain(fields).chain(room).chain(extra.cloned());
            let (name, fields) = (state_name(state), quote!(#(#of_field #fields)*));
            let fields = (!fields.is_empty()).then(|| quote!({ #fields }));
            quote!(#(#[doc = #doc])* #own #name #fields)
        });
        let attributes = self.chosen_name().map_or(&[][..], |it| &it.attributes);
        let must_use =
            (!self.is_declared_a_struct() && !attributes.iter().any(is_must_use)).then(must_use);
        let has_docs = attributes.iter().any(|it| is_named(it.path(), "doc"));
        let doc = (!has_docs)
            .then(|| format!(" The future of `{}`.", self.function.display_name()))
            .into_iter();
        let (name, repr) = (&self.future, self.tag_type());
        let exported = is_exported.then(|| quote!(#[non_exhaustive]));
        // The lints on visibility have had their say on the function, and skip a macro's items.
        let visibility = match visibility {
            Visibility::Public(_) => quote!(pub),
            _ => quote!(#visibility),
        };
        let head = quote! {
            #lints
            #(#[doc = #doc])*
            #(#attributes)*
            #must_use
        };
        let generics = quote!(#parameters where #bounds);
        let done = is_exported.then(|| quote!(#[doc = " Finished, or unwound by a panic."]));
        let variants = quote!({ #(#variants,)* #done Done, });
        match inner {
            None => {
                quote!(#head #[repr(#repr)] #exported #visibility enum #name #generics #variants)
            }
            // Documented, `repr(transparent)` would be a promise to its users.
            Some(inner) => quote! {
                #lints #[repr(#repr)] enum #inner #generics #variants
                #head #[cfg_attr(not(doc), repr(transparent))]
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
            Some(inner) if self.function.options.is_const => {
                quote!(unsafe { #name(#support::Private::new(#inner::Start { #fields })) })
            }
            Some(inner) => {
                quote!(unsafe { #support::Private::inside(#name, move || #inner::Start { #fields }) })
            }
            None if fields.is_empty() => quote!(#name::Start),
            None => quote!(unsafe { #name::Start { #fields } }),
        }
    }
}
