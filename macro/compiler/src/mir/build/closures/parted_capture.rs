//! Lets a closure without `move` take a variable apart.
//!
//! It drops the parts in an order that only rustc knows, so it must capture them from a value of the
//! variable's own type. That is a copy, from which the closure takes just those parts. The machine
//! has this form beside the usual one, and the modes pick one of the two types.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::capture::{ClosureCopy, Groups};
use super::move_closure::captured_place;
use crate::front::tokens::{idents, local, respanned};
use crate::hir::{Access, Closure, ClosureKind, Extent, UseId};
use crate::mir::SlotId;
use crate::mir::build::moves::parts::Replay;
use crate::mir::build::operands::place::Resolved;
use crate::mir::build::{Home, Lowerer};

/// A variable that the closure may take apart.
pub struct Parted {
    binding: Ident,
    slot: SlotId,
    /// It moves if the usual form will not do.
    mode: TokenStream,
    /// What the uses that surely borrow go through, and those uses.
    pub borrowed: Option<(TokenStream, Vec<UseId>)>,
    moved: Vec<UseId>,
    /// The modes that must move if `mode` does.
    required: Vec<TokenStream>,
    /// Whether some of those parts may be `Copy`, which only a `move` closure takes along.
    may_copy: bool,
    /// Statements that flag the parts as gone.
    flags: TokenStream,
    pub checks: TokenStream,
}

impl Parted {
    pub fn new(binding: Ident, slot: SlotId, support: &TokenStream) -> Self {
        let (mode, flags, checks) =
            (quote!(#support::SHARED), TokenStream::new(), TokenStream::new());
        Self {
            binding,
            slot,
            mode,
            borrowed: None,
            moved: Vec::new(),
            required: Vec::new(),
            may_copy: false,
            flags,
            checks,
        }
    }

    /// A `move` closure takes the very pointer through which this use borrows.
    pub fn holds_the_slot_for(&self, id: UseId) -> bool {
        self.may_copy && !self.moved.contains(&id)
    }
}

impl Lowerer<'_> {
    /// Whether the usual form may fall short, and a `move` closure would take what this one does.
    pub fn can_take_apart(&self, closure: &Closure, groups: &Groups) -> bool {
        let moving: Vec<_> =
            groups.iter().filter_map(|(path, uses)| Some((path.as_ref()?, uses))).collect();
        let pieces: Vec<_> =
            moving.iter().filter(|(path, uses)| self.leaves_a_rest(path, uses)).collect();
        let only_moves = |uses: &[UseId]| match uses {
            &[only] => match &self.body.use_(only).extent {
                Extent::Let(pattern) => idents(quote!(#pattern)).all(|it| it != "ref"),
                extent => matches!(extent, Extent::Base(..)),
            },
            _ => false,
        };
        let is_stored = |&id: &UseId| self.homes[self.body.use_(id).variable.0] != Home::Native;
        // Two forms have no one type that a caller could expect of them.
        let takes_nothing = matches!(
            closure.kind,
            ClosureKind::Function { arity: 0, .. } | ClosureKind::AsyncBlock
        );
        // These name all of the copy, which the closure would then take.
        let names_all = |&id: &UseId| {
            self.body.use_(id).access == Access::Macro || self.body.use_(id).in_move_closure
        };
        (moving.len() > 1 || !pieces.is_empty())
            && !moving.iter().any(|(_, uses)| uses.iter().any(names_all))
            && pieces.iter().all(|(_, uses)| only_moves(uses))
            && closure.captures.iter().all(is_stored)
            && takes_nothing
            && !(self.closures.names_self || closure.may_yield_closure)
    }

    /// As `source`, for a use that may leave a rest. In the usual form it only borrows.
    pub fn source_of_pieces(
        &mut self,
        variable: &Resolved,
        (path, uses): (&[String], &[UseId]),
        (mode, span): (&TokenStream, Span),
    ) -> TokenStream {
        let places = vec![captured_place(self.body.use_(uses[0]), path.len())];
        self.add_part(&variable.join(path), mode.clone(), Replay::Capture(span, places));
        self.last_part(variable).leaves.clear();
        self.refuse_if_refilled(variable, path, uses[0]);
        let name = self.name(variable.slot().expect("the variable has a slot"));
        quote!(#mode.access(#name.place()))
    }

    pub fn refuse_if_refilled(&mut self, variable: &Resolved, path: &[String], id: UseId) {
        if !self
            .context
            .liveness
            .after(id)
            .assigned_fields(&variable.join(path).location())
            .is_empty()
        {
            self.refuse_capture(id);
        }
    }

    /// Notes a group of uses with this mode and flag. `earlier` moves if a group before it does.
    pub fn add_group(
        &self,
        parted: &mut Parted,
        (path, uses): (&[String], &[UseId]),
        (mode, earlier, flag): (&TokenStream, Option<&TokenStream>, usize),
    ) {
        let (slot, flag, so_far) =
            (self.name(parted.slot), Literal::usize_unsuffixed(flag), &parted.mode);
        let (pieces, earlier) =
            (self.leaves_a_rest(path, uses).then_some(mode).into_iter(), earlier.into_iter());
        parted.mode = quote!(#so_far #(.or(#pieces))* #(.or(#earlier.and(#mode)))*);
        parted.flags.extend(quote!(#slot.uses(#flag, #mode);));
        parted.moved.extend(uses);
        // A field that is read by value may as well be copied in.
        let is_read = |&id: &UseId| {
            self.body.use_(id).access == Access::Value
                && self.body.use_(id).path.len() == 1
                && !self.body.use_(id).indirect
        };
        parted.may_copy |= uses.iter().all(is_read) || self.leaves_a_rest(path, uses);
        if !uses.iter().all(is_read) {
            parted.required.push(respanned(mode.clone(), self.body.use_(uses[0]).ident.span()));
        }
    }

    /// `usual` is the closure, after `bindings`. The one at `position` is for the variable.
    pub fn in_two_forms(
        &mut self,
        closure: &Closure,
        (mut bindings, position): (Vec<TokenStream>, usize),
        usual: TokenStream,
        parted: Parted,
    ) -> TokenStream {
        let Parted { binding, slot, mode, borrowed, moved, required, may_copy, flags, checks } =
            parted;
        let (support, slot, usual_bindings) = (self.support, self.name(slot), bindings.clone());
        let (borrowed, borrowing) = borrowed.unwrap_or((quote!(()), Vec::new()));
        for (uses, source) in [(borrowing, quote!(#binding.0)), (moved, quote!(#binding.1))] {
            self.closures
                .captures
                .iter_mut()
                .filter(|it| uses.contains(it.0))
                .for_each(|it| it.1.source = source.clone());
        }
        bindings[position] = quote!(#checks #flags let mut #binding = (#borrowed, #support::Place(#slot.place().read())););

        let mut apart: Vec<_> =
            self.capturing_places(closure, ClosureCopy::Real).into_iter().collect();
        if may_copy {
            let position = usize::from(matches!(closure.kind, ClosureKind::AsyncBlock));
            apart.insert(position, Ident::new("move", Span::call_site()).into());
        }
        let [first, second, outlet, made] = ["ty0", "ty1", "outlet", "made"].map(local);
        let alike = match closure.kind {
            ClosureKind::AsyncBlock => quote!(#first.like_block(#second.any())),
            _ => quote!(#first.like0().given(#second.any())),
        };
        let required = required.iter().map(|it| {
            let span = syn::spanned::Spanned::span(it);
            let mode = respanned(mode.clone(), span);
            respanned(quote!(#support::moves_too(#mode, #it);), span)
        });
        quote!({
            let (#first, #second) = (#support::Ty::new(), #support::Ty::new());
            #(#required)*
            let #made = if #mode.moves() {
                #mode.only_if_moved();
                ::core::result::Result::Ok(#support::leaving_the_rest(|#outlet| async {
                    #(#bindings)*
                    #outlet.give(#first.tie(#(#apart)*)).await
                }))
            } else {
                #mode.unless_moved();
                #(#usual_bindings)*
                ::core::result::Result::Err(#second.tie(#usual))
            };
            if false { loop {} #alike }
            #mode.either(#made)
        })
    }
}
