//! Keeps the order in which a closure without `move` drops its captures, or refuses it.
//!
//! They drop in the order in which its body first names them. A loan names a variable where its region
//! begins, though the macro may name it later, or not at all.

use std::ops::RangeInclusive;

use proc_macro2::TokenStream;
use quote::quote;

use crate::front::tokens::respanned;
use crate::hir::{Access, Closure, UseId};
use crate::mir::build::Lowerer;

/// A variable that the closure may move.
struct Captured {
    first: UseId,
    /// From where it is first named here, to where it is natively at the latest.
    named: RangeInclusive<UseId>,
    is_lent_first: bool,
    mode: TokenStream,
}

impl Lowerer<'_> {
    /// For a closure whose body has been lowered.
    pub fn confirm_capture_order(&mut self, closure: &Closure) {
        if self.is_probe() || closure.is_move || closure.inner_closures.is_some() {
            return;
        }
        let variables = self.body.by_variable(&closure.captures);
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
        let modes = uses.iter().filter_map(|&id| match self.closures.captures.get(&id) {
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
            .filter_map(|id| self.macros.lent_from.get(id).copied())
            .min()
            .filter(|&it| it <= sure);
        let start = lent.map_or(uses[0], |it| it.min(uses[0]));
        Some(Captured { first: uses[0], named: start..=sure, is_lent_first: lent.is_some(), mode })
    }
}
