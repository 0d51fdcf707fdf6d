//! The *keeper* of a variable: a block in which the macros run that move parts of it; see `unsugar::machine::keeper`.
//!
//! It also repeats the other moves, all in the order of the source, so that rustc knows what is left.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::front::tokens::{local, on_line_of, respanned, text};
use crate::mir::build::moves::parts::{Owned, replay};
use crate::mir::build::operands::place::{field_steps, project};
use crate::mir::build::{Lowerer, Slot};
use crate::mir::{NodeId, SlotId};

/// A macro that runs in the keeper if its mode moves.
pub struct Turn {
    pub mode: Ident,
    pub node: NodeId,
    /// Statements for the keeper, where the variable has its own name.
    pub code: TokenStream,
}

/// Something that a later use needs to be there, and that the witness does not vouch for.
pub struct Demand {
    pub node: NodeId,
    /// The fields that lead to it.
    pub path: Vec<String>,
    /// It is only needed if this mode changes or moves.
    pub mode: TokenStream,
    pub span: Span,
}

impl Slot {
    pub fn span(&self) -> Span {
        self.declared.map_or(self.name.span(), |it| it.0)
    }

    /// The variable that names the type of its keeper.
    pub fn keeper(&self) -> Ident {
        local(&format!("{}_keeper", text(&self.name)))
    }

    /// A mode that moves if a macro runs in its keeper.
    pub fn strongest_turn(&self) -> Option<TokenStream> {
        let modes = self.turns.iter().map(|Turn { mode, .. }| quote!(#mode));
        modes.reduce(|all, mode| quote!(#all.or(#mode)))
    }

    /// A statement that never runs, and defines the keeper of a variable with this name.
    pub fn define_keeper(&self, variable: &Ident, support: &TokenStream) -> TokenStream {
        let [errand, ty, it, gone] = ["errand", "ty0", "it", "gone"].map(local);
        let nodes: Vec<_> = self.turns.iter().map(|it| it.node).collect();
        let polls = (0..=nodes.len()).map(|poll| {
            let is_due = |node: NodeId| nodes.partition_point(|&it| it < node) == poll;
            let start = (poll == 0).then(|| quote!(#errand.finds(&#variable);));
            let (repeated, number) = (self.repeat(&is_due, variable, support), Literal::usize_unsuffixed(poll));
            let (code, end) = match self.turns.get(poll) {
                Some(turn) => (Some(&turn.code), quote!(#support::after_turn::<#number, _>(#ty).await;)),
                None => (None, quote!(::core::future::pending().await)),
            };
            quote! {
                { let #errand = #support::errand(#ty).await; #start let (#it, #gone) = #errand.variable(); #repeated #code }
                #end
            }
        });
        let (keeper, name) = (self.keeper(), &self.name);
        let binding = (variable != "self")
            .then(|| quote_spanned!(variable.span()=> mut #variable))
            .into_iter();
        quote!({
            #(let #binding = #name.ty().any();)*
            #keeper.is(#name.ty(), move |#ty| async move { #(#polls)* });
        };)
    }

    /// Statements that repeat the moves at some nodes, and fail to compile unless the demands there are met.
    fn repeat(
        &self,
        is_due: &dyn Fn(NodeId) -> bool,
        variable: &Ident,
        support: &TokenStream,
    ) -> TokenStream {
        let (gone, strongest) = (local("gone"), self.strongest_turn());
        let parts = self.parts.iter().enumerate().filter(|it| is_due(it.1.node));
        let parts: Vec<_> = parts.map(|(at, it)| (it.is_gone(at, &quote!(#gone)), it)).collect();
        let replay = replay(&parts, &Owned { value: quote!(#variable), way: &[] }, support);
        let checks = self.demands.iter().filter(|it| is_due(it.node)).map(|it| {
            let variable = respanned(quote!(#variable), it.span);
            let (mode, place) = (&it.mode, respanned(project(variable, &field_steps(&it.path)), it.span));
            let check = quote_spanned!(on_line_of(it.span)=> let _ = &#place;);
            quote!(if false { #mode.only_if_unique(); #check } if false { #mode.only_if_moved(); #check })
        });
        let code: TokenStream = checks.chain([replay]).collect();
        if code.is_empty() {
            return code;
        }
        quote!(if #strongest.moves() { #strongest.only_if_moved(); #code })
    }
}

impl Lowerer<'_> {
    /// Keeps the demands that a turn of a keeper can reach, and adds those of the uses that take all of the slot.
    pub fn settle_demands(&mut self) {
        for slot in (0..self.out.slots.len()).map(SlotId) {
            let turns = self.out.slots[slot.0].turns.iter();
            let regions: Vec<_> =
                turns.map(|it| self.out.flow.until_renewed(slot, it.node)).collect();
            let mut demands = std::mem::take(&mut self.slot(slot).demands);
            if !regions.is_empty() {
                let (moves, span) =
                    (self.whole_moves(slot).into_iter(), self.out.slots[slot.0].span());
                demands.extend(moves.map(|(node, mode)| Demand {
                    node,
                    path: Vec::new(),
                    mode,
                    span,
                }));
            }
            demands.retain(|it| regions.iter().any(|region| region.contains(&it.node)));
            self.slot(slot).demands = demands;
        }
    }
}
