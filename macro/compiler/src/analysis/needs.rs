//! What the code after some point needs of each variable.

use std::collections::{BTreeMap, BTreeSet};

use crate::hir::{Location, VarId};

type Locations = BTreeSet<Location>;

/// What is needed of one variable.
#[derive(Clone, Default, PartialEq)]
pub struct Needs {
    /// The places that are read, each with the parts of it that get a new value first.
    read: BTreeMap<Location, Locations>,
    /// The parts that are assigned. Only what is around them must be there.
    containers: Locations,
    /// As `containers`, but never forgotten on a guess.
    assigned: Locations,
    /// What is needed only if a guess that control does not go on is wrong.
    doubted: Locations,
}

fn covers(locations: &Locations, part: &Location) -> bool {
    locations.iter().any(|it| it.contains(part))
}

impl Needs {
    pub fn is_empty(&self) -> bool {
        self.read.is_empty() && self.containers.is_empty()
    }

    /// Whether any of the value at `part` must stay.
    pub fn includes(&self, part: &Location) -> bool {
        self.read.iter().any(|(read, renewed)| read.overlaps(part) && !covers(renewed, part))
            || self.containers.iter().any(|inner| part.surrounds(inner))
    }

    /// As `includes`, without trusting any guess.
    pub fn may_include(&self, part: &Location) -> bool {
        self.includes(part) || self.doubted.iter().any(|it| it.overlaps(part))
    }

    /// Whether all of the value at `part` is read, but for fields that are assigned first.
    pub fn reads_all_of(&self, part: &Location) -> bool {
        self.read.iter().any(|(read, renewed)| read.contains(part) && !covers(renewed, part))
    }

    pub fn reads(&self) -> impl Iterator<Item = &Location> {
        self.read.keys().chain(&self.doubted)
    }

    /// The fields of `part` that may be assigned, wholly or in part.
    pub fn assigned_fields(&self, part: &Location) -> BTreeSet<&str> {
        self.assigned.iter().filter_map(|inner| part.field_towards(inner)).collect()
    }

    pub(super) fn read(&mut self, part: Location) {
        self.read.insert(part, Locations::new());
    }

    /// As `read`, but for these parts of it.
    pub(super) fn read_except(&mut self, part: Location, spared: impl Iterator<Item = Location>) {
        let mut needs = Self::default();
        needs.read.insert(part, spared.collect());
        self.merge(&needs);
    }

    pub(super) fn assign(&mut self, part: &Location) {
        self.read.retain(|read, _| !part.contains(read));
        self.doubted.retain(|read| !part.contains(read));
        for (_, renewed) in self.read.iter_mut().filter(|(read, _)| read.contains(part)) {
            renewed.insert(part.clone());
        }
        for set in [&mut self.containers, &mut self.assigned] {
            set.retain(|inner| !part.contains(inner));
            set.extend((!part.is_whole()).then(|| part.clone()));
        }
    }

    fn merge(&mut self, other: &Self) {
        for (read, theirs) in &other.read {
            let ours = self.read.entry(read.clone()).or_insert_with(|| theirs.clone());
            let on_both_ways = |it: &&Location| covers(ours, it) && covers(theirs, it);
            *ours = ours.union(theirs).filter(on_both_ways).cloned().collect();
        }
        self.containers.extend(other.containers.iter().cloned());
        self.assigned.extend(other.assigned.iter().cloned());
        self.doubted.extend(other.doubted.iter().cloned());
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Live(BTreeMap<VarId, Needs>);

impl Live {
    pub fn of(&mut self, variable: VarId) -> &mut Needs {
        self.0.entry(variable).or_default()
    }

    pub fn declare(&mut self, variable: VarId) {
        self.0.remove(&variable);
    }

    /// Adds the needs of another way that control can take.
    pub fn merge(&mut self, other: &Self) {
        for (&variable, needs) in other.0.iter().filter(|it| *it.1 != Needs::default()) {
            self.of(variable).merge(needs);
        }
    }

    /// For a point from which control probably does not go on.
    pub fn doubt(&mut self) {
        for needs in self.0.values_mut() {
            needs.doubted.extend(std::mem::take(&mut needs.read).into_keys());
            needs.containers.clear();
        }
    }
}
