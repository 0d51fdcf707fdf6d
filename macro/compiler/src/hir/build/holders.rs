//! Which variables may hold a borrow of another.
//!
//! A borrow passes from one variable to another only within a statement that names or declares both.

use std::collections::{BTreeSet, HashMap};

use super::Builder;
use crate::hir::{Borrowers, Class, VarId};

#[derive(Default)]
pub struct Meetings {
    ended: Vec<Meeting>,
    open: Vec<Meeting>,
    /// For each name that a statement macro may have declared, the variables that it met there.
    declared: HashMap<String, BTreeSet<VarId>>,
    /// The variables of each `let` that extends a temporary, and declares none that could stand for it.
    in_extended_temporaries: BTreeSet<VarId>,
}

/// The variables that a statement names or declares, but for those in the statements of its blocks.
#[derive(Default)]
struct Meeting {
    all: BTreeSet<VarId>,
    borrowed: BTreeSet<VarId>,
}

impl Meetings {
    /// Those of the statements around this point, which may yet turn out to be one.
    pub fn so_far(&self) -> BTreeSet<VarId> {
        self.open.iter().flat_map(|it| &it.all).copied().collect()
    }

    pub fn note(&mut self, variable: VarId) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.all.insert(variable);
        }
    }

    pub fn note_declared(&mut self, names: impl Iterator<Item = String>) {
        let met = self.so_far();
        names.for_each(|name| self.declared.entry(name).or_default().extend(&met));
    }

    pub fn may_be_declared(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    /// For a name that is no variable as far as syntax shows.
    pub fn note_name(&mut self, name: &str) {
        if let (Some(innermost), Some(met)) = (self.open.last_mut(), self.declared.get(name)) {
            innermost.all.extend(met);
        }
    }

    pub fn note_extended_temporary(&mut self) {
        self.in_extended_temporaries.extend(self.open.last().into_iter().flat_map(|it| &it.all));
    }
}

impl Builder {
    /// Builds a statement. A tail, a `break` and a closure hand values to the statement around them.
    pub fn meeting<T>(&mut self, is_tail: bool, build: impl FnOnce(&mut Self) -> T) -> T {
        self.meetings.open.push(Meeting::default());
        let jumps = self.jump_count;
        let built = build(self);
        let met = self.meetings.open.pop().expect("statements nest");
        let hands_on = is_tail || self.closure_depth > 0 || self.jump_count > jumps;
        match self.meetings.open.last_mut() {
            Some(outer) if hands_on => {
                outer.all.extend(met.all);
                outer.borrowed.extend(met.borrowed);
            }
            _ => self.meetings.ended.push(met),
        }
        built
    }

    /// So many variables are declared outside the innermost loop. In an earlier round, any may have come by a
    /// borrow of one of those. If `is_trusting`, one that seems to be a number has none, which rustc must confirm.
    pub fn borrowers_of(
        &mut self,
        (variable, is_trusting): (VarId, bool),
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
        let numbers =
            variables.iter().filter(|it| is_trusting && self.variables[it.0].seems_a_number);
        let numbers: BTreeSet<_> = numbers.copied().collect();
        if variables == numbers && !open.contains(&variable) {
            self.numbers.append(&mut variables);
        }
        let is_in_a_temporary =
            |it: &VarId| open.contains(it) || self.meetings.in_extended_temporaries.contains(it);
        let may_be_guards = variables.iter().chain([&variable]).any(is_in_a_temporary)
            || variables.last().is_some_and(|&it| it > variable);
        Borrowers { variables, may_be_guards }
    }

    /// The variables that may have come by a borrow of this one, in a statement that has ended or in `open`.
    fn holders_of(&self, variable: VarId, open: &BTreeSet<VarId>) -> BTreeSet<VarId> {
        let meetings = self.meetings.ended.iter().map(|it| &it.all).chain([open]);
        self.met_by(BTreeSet::from([variable]), meetings.collect(), None)
    }

    pub fn note_borrowed(&mut self, variable: VarId) {
        self.variables[variable.0].borrowed = true;
        if let Some(innermost) = self.meetings.open.last_mut() {
            innermost.borrowed.insert(variable);
        }
    }

    /// For each variable, the earlier ones in which a borrow of it may be put.
    pub fn earlier_holders(&self) -> Vec<Vec<VarId>> {
        let can_be_given = |id: &VarId| {
            let it = &self.variables[id.0];
            (it.mutable || !it.initialised || it.class == Class::UniqueRef)
                && !self.is_the_callers(*id)
        };
        let first = (0..self.variables.len()).map(VarId).find(can_be_given);
        let of = |variable: VarId| {
            let ended =
                self.meetings.ended.iter().filter(|_| first.is_some_and(|it| it < variable));
            let seeds = ended.clone().filter(|it| it.borrowed.contains(&variable));
            let seeds =
                seeds.flat_map(|it| &it.all).filter(|&&it| self.can_hold(it, Some(variable)));
            let holders = self.met_by(
                seeds.copied().collect(),
                ended.map(|it| &it.all).collect(),
                Some(variable),
            );
            holders.range(..variable).copied().filter(can_be_given).collect()
        };
        (0..self.variables.len()).map(VarId).map(of).collect()
    }

    /// These holders, and those to which the meetings may hand what they hold. `owner` hands on nothing.
    fn met_by(
        &self,
        mut holders: BTreeSet<VarId>,
        mut meetings: Vec<&BTreeSet<VarId>>,
        owner: Option<VarId>,
    ) -> BTreeSet<VarId> {
        while let Some(at) = meetings.iter().position(|it| !it.is_disjoint(&holders)) {
            holders.extend(meetings.swap_remove(at).iter().filter(|&&it| self.can_hold(it, owner)));
        }
        holders
    }

    /// Whether it is a parameter that holds only what the caller gave it.
    fn is_the_callers(&self, variable: VarId) -> bool {
        let it = &self.variables[variable.0];
        self.parameters.contains(&variable) && (!it.mutable || it.name == "self")
    }

    fn can_hold(&self, variable: VarId, owner: Option<VarId>) -> bool {
        self.variables[variable.0].class != Class::Scalar
            && owner.is_none_or(|it| it != variable && !self.is_the_callers(variable))
    }
}
