//! Closures that natively capture what a variable points to, and so do not depend on the variable.
//!
//! `|| name.len()` captures `*name`. It may outlive `name`, which may also be assigned meanwhile. Our closure does
//! the same, unless it holds the variable's slot. Then the witness must borrow the variable as well.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::hir::{Access, Class, Closure, Use, UseId, VarId};
use crate::mir::build::macros::loan::{Loan, Terms};
use crate::mir::build::{Home, Lowerer};

/// A variable that a closure of the witness must borrow.
pub struct Tether {
    /// The closure, as the user wrote it.
    pub closure: TokenStream,
    /// How many token trees come before its body.
    pub head: usize,
    pub variable: VarId,
    pub hold: Hold,
}

pub enum Hold {
    Whole,
    /// Other fields may be moved or changed. The closure borrows these, and a token with the variable's scope and type.
    Fields(BTreeSet<String>),
}

impl Lowerer<'_> {
    /// Loans for around a closure, of a guard's bindings, and of the variables that its macros name, if it only reads
    /// one or goes through a `&mut`. It then captures those as it does natively. Gives the homes that they have outside it.
    pub fn show_to_closure(&mut self, closure: &Closure) -> (Vec<Loan>, Vec<(VarId, Home)>) {
        let (body, mut loans, mut homes) = (self.body, Vec::new(), Vec::new());
        if closure.is_move || self.closures.inside.is_some() {
            return (loans, homes);
        }
        for (variable, uses) in body.by_variable(&closure.captures) {
            let (declared, home) = (body.variable(variable), self.homes[variable.0]);
            let is_read = |it: &Use| {
                it.only_reads()
                    || !it.in_move_closure
                        && (it.access == Access::Macro || declared.is_read_only())
            };
            let all = || uses.iter().map(|&id| body.use_(id));
            let is_reborrowed = declared.class == Class::UniqueRef
                && declared.initialised
                && matches!(home, Home::Slot(_))
                && uses.iter().any(|it| body.changing_mentions.contains(it))
                && all().all(|it| !(it.path.is_empty() || it.in_move_closure));
            // The slot of a guard's binding is gone sooner than the place that it names.
            let is_shown = matches!(home, Home::Alias(_))
                || (is_reborrowed || all().all(is_read))
                    && all().any(|it| it.access == Access::Macro);
            if is_shown && home != Home::Native && declared.name != "self" {
                loans.push(
                    self.loan(uses[0], if is_reborrowed { Terms::Copied } else { Terms::Alias }),
                );
                homes.push((variable, home));
                self.homes[variable.0] = Home::Native;
                self.closures.shown.push(variable);
            }
        }
        (loans, homes)
    }

    /// Makes those loans. Only at the end of a block does the closure learn its parameters' types.
    pub fn shown_around(&self, loans: Vec<Loan>, code: TokenStream) -> TokenStream {
        let (copies, aliases): (Vec<_>, Vec<_>) =
            loans.into_iter().partition(|it| it.terms == Terms::Copied);
        let code = if aliases.is_empty() { code } else { self.lend(&aliases, code) };
        let (names, slots) =
            (copies.iter().map(|it| self.lent_name(it)), copies.iter().filter_map(|it| it.slot));
        let slots = slots.map(|it| self.name(it));
        if copies.is_empty() { code } else { quote!({ #(let mut #names = #slots.get();)* #code }) }
    }

    /// A macro in the closure gets any other variable from its slot, whenever it runs.
    pub fn tether_late_reads(&mut self, closure: &Closure) {
        self.tether(closure, |this, id| {
            let use_ = this.body.use_(id);
            use_.access == Access::Macro && use_.closure_depth == closure.depth
        });
    }

    /// Has the witness's closure borrow each stored variable with a use that goes through the slot.
    pub fn tether(&mut self, closure: &Closure, needs_the_slot: impl Fn(&Self, UseId) -> bool) {
        let Some(source) = &closure.borrowing_source else { return };
        for (variable, uses) in self.body.by_variable(&closure.captures) {
            let is_held = |&id: &UseId| {
                let use_ = self.body.use_(id);
                self.is_stored(use_) && !use_.in_move_closure && needs_the_slot(self, id)
            };
            let held: Vec<_> = uses.iter().copied().filter(is_held).collect();
            if !held.is_empty() {
                let (head, hold) =
                    (closure.head.clone().into_iter().count(), self.hold_on(&uses, &held));
                self.out.tethers.push(Tether { closure: source.clone(), head, variable, hold });
            }
        }
    }

    /// `uses` are all of one variable in a closure. A pointer on the way of those that are `held` must stay as it is.
    fn hold_on(&self, uses: &[UseId], held: &[UseId]) -> Hold {
        let (body, id) = (self.body, self.body.use_(uses[0]).variable);
        let start =
            if self.targets.is_empty() { self.order.pending_from.unwrap_or(uses[0]).0 } else { 0 };
        let others = (start..body.uses.len()).map(UseId).filter(|it| !uses.contains(it));
        let changes: Vec<_> = others
            .map(|it| body.use_(it))
            .filter(|it| it.variable == id && !it.only_reads())
            .collect();
        // A borrow of a field rules out most changes to the whole, unless a shared reference leads to it.
        let is_writable = body.uses.iter().any(|it| {
            it.variable == id
                && !it.path.is_empty()
                && matches!(it.access, Access::Assign | Access::Modify | Access::Unique)
        });
        let may_replace = |it: &&Use| match it.access {
            Access::Assign | Access::Macro if it.is_whole() && body.variable(id).mutable => true,
            _ => it.path.is_empty() && !is_writable,
        };
        let may_be_replaced = changes.iter().any(may_replace);
        let is_whole = |&id: &UseId| {
            body.use_(id).path.is_empty() && (held.contains(&id) || !body.use_(id).takes_apart())
        };
        if may_be_replaced || uses.iter().any(is_whole) {
            return Hold::Whole;
        }
        let may_change = |field: &&String| {
            changes.iter().any(|it| it.path.first().is_none_or(|it| it == *field))
        };
        Hold::Fields(
            held.iter().map(|&id| &body.use_(id).path[0]).filter(may_change).cloned().collect(),
        )
    }
}
