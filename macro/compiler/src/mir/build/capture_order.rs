//! Keeps the order in which a closure without `move` drops its captures, or refuses it.
//!
//! They drop in the order in which its body first names them. A loan names a variable where its region
//! begins, though the macro may name it later, or not at all.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Home, Lowerer};
use crate::front::tokens::{is_mark, respanned};
use crate::hir::{Access, Closure, ClosureKind, UseId, VarId};
use crate::mir::SlotId;

/// A variable that the closure may move.
struct Captured {
    first: UseId,
    /// From where it is first named here, to where it is natively at the latest.
    named: RangeInclusive<UseId>,
    is_lent_first: bool,
    mode: TokenStream,
}

impl Lowerer<'_> {
    /// The variables that need no loan, for a `move` closure can take them under their own names. This one
    /// has each by value, and so moves it, or only reads a `Copy` value that cannot change.
    pub(super) fn taken_by_name(
        &self,
        closure: &Closure,
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> Vec<(VarId, SlotId)> {
        let body = self.body;
        let may_move = |uses: &&Vec<UseId>| uses.iter().any(|&id| self.may_move_into_closure(id));
        // `move` would take an ordinary variable too, and no other head has a known place for the word.
        let has_plain_head = match closure.kind {
            ClosureKind::Function { .. } => {
                closure.head.clone().into_iter().take(1).all(|it| is_mark(&it, "|"))
            }
            kind => matches!(kind, ClosureKind::AsyncBlock),
        };
        if variables.values().filter(may_move).count() < 2
            || !closure.captures.iter().all(|&id| variables.contains_key(&body.use_(id).variable))
            || !has_plain_head
            || self.names_self
            || body.pointer_signs.any()
        {
            return Vec::new();
        }
        let is_taken =
            |&id: &UseId| body.use_(id).is_passed_whole() && self.may_move_into_closure(id);
        let moved = variables.iter().filter(|it| may_move(&it.1));
        let owned = moved.clone().map(|(&variable, uses)| match self.homes[variable.0] {
            Home::Slot(slot) if !body.variable(variable).mutable && uses.iter().any(is_taken) => {
                Some((variable, slot))
            }
            _ => None,
        });
        let is_lent = moved.flat_map(|it| it.1).any(|&id| body.use_(id).access == Access::Macro);
        owned.collect::<Option<_>>().filter(|_| is_lent).unwrap_or_default()
    }

    /// For a closure whose body has been lowered.
    pub(super) fn confirm_capture_order(&mut self, closure: &Closure) {
        if self.is_probe() || closure.is_move || closure.inner_closures.is_some() {
            return;
        }
        let mut variables: BTreeMap<VarId, Vec<UseId>> = BTreeMap::new();
        for &id in &closure.captures {
            variables.entry(self.body.use_(id).variable).or_default().push(id);
        }
        let all: Vec<_> = variables.values().filter_map(|uses| self.captured(uses)).collect();
        let support = self.support;
        for (at, one) in all.iter().enumerate() {
            let may_swap = |other: &&Captured| {
                (one.is_lent_first || other.is_lent_first)
                    && one.named.start() <= other.named.end()
                    && other.named.start() <= one.named.end()
            };
            for other in all[..at].iter().filter(may_swap) {
                let span = self.body.use_(one.first).ident.span();
                let [first, second] = [other, one].map(|it| respanned(it.mode.clone(), span));
                self.out
                    .shared
                    .push(respanned(quote!(#support::not_both_moved(#first, #second);), span));
            }
        }
    }

    fn captured(&self, uses: &[UseId]) -> Option<Captured> {
        let (body, support, variable) = (self.body, self.support, self.body.variable_of(uses[0]));
        let modes = uses.iter().filter_map(|&id| match self.captures.get(&id) {
            Some(capture) => capture.moving.clone(),
            // Nothing is asked about an ordinary variable.
            None => (!self.only_borrows_in_closure(id)).then(|| quote!(#support::MOVED)),
        });
        let mode = modes
            .reduce(|all, mode| quote!(#all.or(#mode)))
            .filter(|_| !variable.class.is_plain())?;
        let sure = *uses
            .iter()
            .find(|&&id| body.use_(id).access != Access::Macro)
            .unwrap_or(&uses[uses.len() - 1]);
        let lent = uses
            .iter()
            .filter_map(|id| self.lent_from.get(id).copied())
            .min()
            .filter(|&it| it <= sure);
        let start = lent.map_or(uses[0], |it| it.min(uses[0]));
        Some(Captured { first: uses[0], named: start..=sure, is_lent_first: lent.is_some(), mode })
    }
}
