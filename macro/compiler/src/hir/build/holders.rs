//! Which variables may hold a borrow of another.
//!
//! A borrow passes from one variable to another only within a statement that names or declares both.

use std::collections::BTreeSet;

use super::Builder;
use crate::hir::{Borrowers, Class, VarId};

/// The variables that statements name or declare, but for those in the statements of their blocks.
#[derive(Default)]
pub struct Meetings {
    ended: Vec<BTreeSet<VarId>>,
    open: Vec<BTreeSet<VarId>>,
}

impl Meetings {
    /// Those of the statements around this point, which may yet turn out to be one.
    pub fn so_far(&self) -> BTreeSet<VarId> {
        self.open.iter().flatten().copied().collect()
    }

    pub fn note(&mut self, variable: VarId) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.insert(variable);
        }
    }
}

impl Builder {
    /// Builds a statement. A tail, a `break` and a closure hand values to the statement around them.
    pub fn meeting<T>(&mut self, is_tail: bool, build: impl FnOnce(&mut Self) -> T) -> T {
        self.meetings.open.push(BTreeSet::new());
        let jumps = self.jump_count;
        let built = build(self);
        let met = self.meetings.open.pop().expect("statements nest");
        let hands_on = is_tail || self.closure_depth > 0 || self.jump_count > jumps;
        match self.meetings.open.last_mut() {
            Some(outer) if hands_on => outer.extend(met),
            _ => self.meetings.ended.push(met),
        }
        built
    }

    /// So many variables are declared outside the innermost loop. In an earlier round, any may have come by a
    /// borrow of one of those.
    pub fn borrowers_of(
        &self,
        variable: VarId,
        open: &BTreeSet<VarId>,
        outside_loop: usize,
    ) -> Borrowers {
        let mut variables = match variable.0 < outside_loop {
            true => (0..self.variables.len()).map(VarId).collect(),
            false => self.holders_of(variable, open),
        };
        // A parameter that cannot be changed holds only what the caller gave it.
        variables.retain(|id| {
            let it = &self.variables[id.0];
            *id != variable
                && it.class != Class::Scalar
                && (it.mutable || !self.parameters.contains(id))
        });
        let may_be_guards =
            open.contains(&variable) || variables.last().is_some_and(|&it| it > variable);
        Borrowers { variables, may_be_guards }
    }

    /// The variables that may have come by a borrow of this one, in a statement that has ended or in `open`.
    fn holders_of(&self, variable: VarId, open: &BTreeSet<VarId>) -> BTreeSet<VarId> {
        let mut meetings: Vec<_> = self.meetings.ended.iter().chain([open]).collect();
        let mut holders = BTreeSet::from([variable]);
        while let Some(at) = meetings.iter().position(|it| !it.is_disjoint(&holders)) {
            let met = meetings.swap_remove(at).iter();
            holders.extend(met.filter(|it| self.variables[it.0].class != Class::Scalar));
        }
        holders
    }
}
