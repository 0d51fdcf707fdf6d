//! Keeps a macro from assigning what has been moved out of a slot, or has never been in it.
//!
//! A macro changes a variable in place, so an assignment in it drops the old value. Liveness takes
//! its mention for a read, but may guess that it is not reached, or concerns only one field.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::front::tokens::respanned;
use crate::mir::build::macros::loan::Loan;
use crate::mir::build::question::stand_in;
use crate::mir::build::{Demand, Lowerer};
use crate::mir::{Action, NodeId, SlotId};

/// A point at which a macro may change a slot's value, if `mode` changes or moves.
pub struct Change {
    slot: SlotId,
    node: NodeId,
    mode: TokenStream,
    span: Span,
}

impl Lowerer<'_> {
    /// Notes that a macro gets the lent variable in `mode`.
    pub fn note_change(&mut self, loan: &Loan, mode: TokenStream) {
        let Some(slot) = loan.slot else { return };
        let (variable, span) =
            (self.body.variable_of(loan.id), self.body.use_(loan.id).ident.span());
        let demand = Demand { node: loan.node, path: Vec::new(), mode: mode.clone(), span };
        self.slot(slot).demands.push(demand);
        if variable.mutable || !variable.initialised {
            self.macros.changes.push(Change { slot, node: loan.node, mode, span });
        }
    }

    /// Corrects the notes for a loan in place since `first`, once a mode tells what the macros do. If that moves,
    /// the loan is not made.
    pub fn note_change_by_mode(&mut self, loan: &Loan, first: NodeId, mode: &Ident) {
        let Some(slot) = loan.slot else { return };
        self.macros.changes.retain(|it| it.slot != slot || it.node < first);
        self.slot(slot).demands.retain(|it| it.node < first);
        self.note_change(loan, quote!(#mode.unless(#mode)));
    }

    /// Has rustc confirm that no move reaches such a point.
    pub fn settle_changes(&mut self) {
        let support = self.support;
        for Change { slot, node, mode, span } in std::mem::take(&mut self.macros.changes) {
            let variable = self.out.slots[slot.0].variable_id.map(|it| self.body.variable(it));
            if variable.is_some_and(|it| !it.initialised) && self.out.flow.may_be_unset(slot, node)
            {
                let message = "#[unsugar] cannot let a macro reach a variable that may have no value \
                               yet; write the assignment out";
                self.refuse(span, message);
            }
            if variable.is_some_and(|it| !it.mutable) {
                continue;
            }
            let parts = self.out.slots[slot.0].parts.iter().map(|it| (it.node, it.mode.clone()));
            let mut moves: Vec<_> = parts.chain(self.whole_moves(slot)).collect();
            moves.retain(|it| self.out.flow.until_renewed(slot, it.0).contains(&node));
            if moves.is_empty() {
                continue;
            }
            // What is taken may be a copy.
            let (by_value, held) = (self.new_question(slot), stand_in());
            let (asking, moves) =
                (self.ask(&by_value, slot, &quote!({ #held })), moves.iter().map(|it| &it.1));
            let modes =
                respanned(quote!((#mode, #support::SHARED #(.or(#moves))*.and(#by_value))), span);
            let check =
                if self.is_probe() { asking } else { quote!(#support::stays_whole(#modes)) };
            self.out.shared.push(quote!(#check;));
        }
    }

    /// Each use that may move all of the slot's value, with its mode.
    pub fn whole_moves(&self, id: SlotId) -> Vec<(NodeId, TokenStream)> {
        let (flow, support) = (&self.out.flow, self.support);
        let takes = flow
            .events(id, &[Action::Take])
            .into_iter()
            .map(|node| (node, quote!(#support::MOVED)));
        let takers = self.out.slots[id.0].takers.iter().cloned();
        takes.chain(flow.events(id, &[Action::MaybeTake]).into_iter().zip(takers)).collect()
    }
}
