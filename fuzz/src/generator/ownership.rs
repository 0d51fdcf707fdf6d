//! A conservative borrow checker, which is asked before each use is written.
//!
//! A loan lasts until the end of its statement, or as long as the variable that holds it.

use std::collections::BTreeSet;

use super::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Shared,
    Unique,
    Move,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Owned(Type),
    Reference(Type, Access),
    /// A closure, and the access that a call needs.
    Closure(Access),
    AsyncClosure(Access),
    Future,
    Guard,
    /// An `impl Value` or a reference to one, and the most access that it gives.
    Opaque(Access),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mutability {
    Immutable,
    Mutable,
    /// Declared with neither `mut` nor a value, and not assigned yet.
    AssignOnce,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub mutability: Mutability,
    /// Unique in the function, unlike the name and the position.
    pub id: VariableId,
    /// Out of bounds, though in scope.
    pub is_retired: bool,
}

impl Variable {
    pub fn is_indivisible(&self) -> bool {
        matches!(self.kind, Kind::Guard | Kind::Future | Kind::Closure(_) | Kind::AsyncClosure(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VariableId(pub u32);

/// The part of a variable that the borrow checker tracks.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path {
    /// A position in [`Ownership::variables`].
    pub variable: usize,
    pub fields: Vec<&'static str>,
}

impl Path {
    pub fn whole(variable: usize) -> Self {
        Self { variable, fields: Vec::new() }
    }

    pub fn field(&self, name: &'static str) -> Self {
        Self { variable: self.variable, fields: [&self.fields[..], &[name]].concat() }
    }

    fn contains(&self, other: &Self) -> bool {
        self.variable == other.variable && other.fields.starts_with(&self.fields)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }
}

#[derive(Clone)]
pub struct Place {
    pub path: Path,
    pub text: String,
    /// As `text`, but leaving a last `*` to auto-deref.
    pub receiver: String,
    pub kind: Kind,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The place is exactly its path.
    Direct,
    /// It is somewhere inside its path, and cannot be moved out.
    Inside,
    /// As `Inside`, through a call of `Deref`.
    Overloaded,
}

impl Place {
    pub fn ty(&self) -> Option<Type> {
        match self.kind {
            Kind::Owned(ty) => Some(ty),
            _ => None,
        }
    }

    /// The access that a use by value makes.
    pub fn by_value(&self) -> Access {
        if self.ty().is_some_and(Type::is_copy) { Access::Shared } else { Access::Move }
    }
}

#[derive(Clone)]
pub struct Loan {
    pub path: Path,
    pub access: Access,
    pub holder: Option<VariableId>,
}

/// The paths that may have been moved.
pub type Moved = BTreeSet<Path>;

/// Variables at positions below each of these were declared outside the construct.
#[derive(Clone, Copy, Default)]
pub struct Floors {
    pub of_loop: usize,
    pub of_closure: usize,
    pub of_statement: usize,
}

#[derive(Default)]
pub struct Ownership {
    pub variables: Vec<Variable>,
    pub moved: Moved,
    pub loans: Vec<Loan>,
    pub floors: Floors,
    /// Every access so far. A closure finds its captures here.
    pub history: Vec<(Path, Access)>,
    /// The variables that a pattern or a struct literal has moved from.
    pub taken_apart: Vec<usize>,
}

impl Ownership {
    pub fn places(&self) -> Vec<Place> {
        let is_visible = |&at: &usize| {
            let (variable, later) = (&self.variables[at], &self.variables[at + 1..]);
            !variable.is_retired && later.iter().all(|it| it.name != variable.name)
        };
        (0..self.variables.len()).filter(is_visible).flat_map(|at| self.places_of(at)).collect()
    }

    /// The variable, or what it refers to, and then each part of that.
    pub fn places_of(&self, at: usize) -> Vec<Place> {
        let Variable { name, kind, .. } = &self.variables[at];
        let (text, kind, reach) = match *kind {
            Kind::Reference(ty, _) => (format!("*{name}"), Kind::Owned(ty), Reach::Inside),
            kind => (name.clone(), kind, Reach::Direct),
        };
        let mut places =
            vec![Place { path: Path::whole(at), text, receiver: name.clone(), kind, reach }];
        let mut next = 0;
        while let Some(outer) = places.get(next).cloned() {
            places.extend(self.parts(&outer));
            next += 1;
        }
        places
    }

    fn parts(&self, outer: &Place) -> Vec<Place> {
        let part = |field, text: String, ty, reach| {
            let reach = if outer.reach == Reach::Direct { reach } else { outer.reach };
            let path =
                if reach == Reach::Direct { outer.path.field(field) } else { outer.path.clone() };
            Place { path, receiver: text.clone(), text, kind: Kind::Owned(ty), reach }
        };
        let field = |name, ty, reach| part(name, format!("{}.{name}", outer.receiver), ty, reach);
        let pointee = |ty, reach| Place {
            receiver: outer.receiver.clone(),
            ..part("*", format!("*{}", outer.text), ty, reach)
        };
        match outer.ty() {
            // A closure takes all of a box or none of it.
            Some(Type::Boxed) if outer.path.variable < self.floors.of_closure => {
                vec![pointee(Type::Pair, Reach::Inside)]
            }
            Some(Type::Boxed) => vec![pointee(Type::Pair, Reach::Direct)],
            Some(pointer @ (Type::Smart | Type::Row)) => {
                let target = if pointer == Type::Smart { Type::Pair } else { Type::Array };
                vec![Place { reach: Reach::Overloaded, ..pointee(target, Reach::Overloaded) }]
            }
            Some(Type::Fragile) => vec![field("0", Type::Noisy, Reach::Inside)],
            Some(ty) => ty.fields().iter().map(|it| field(it.0, it.1, Reach::Direct)).collect(),
            None => Vec::new(),
        }
    }

    pub fn allows(&self, place: &Place, access: Access) -> bool {
        (access != Access::Move || place.reach == Reach::Direct)
            && self.allows_path(&place.path, access)
    }

    pub fn allows_path(&self, path: &Path, access: Access) -> bool {
        let variable = &self.variables[path.variable];
        let is_mutable = variable.mutability == Mutability::Mutable;
        let is_permitted = match (access, variable.kind) {
            (Access::Shared, _) => true,
            (Access::Unique, Kind::Reference(_, granted)) => granted == Access::Unique,
            (Access::Unique, Kind::Opaque(Access::Unique)) => true,
            (Access::Unique, Kind::Opaque(Access::Shared)) => false,
            (Access::Unique, _) => is_mutable,
            // What a loop moves out of an outer variable is put back before the next iteration.
            (Access::Move, kind) => {
                path.variable >= self.floors.of_loop || is_mutable && matches!(kind, Kind::Owned(_))
            }
        };
        is_permitted && !self.is_lent(path, access) && !self.is_moved(path)
    }

    fn is_moved(&self, path: &Path) -> bool {
        self.moved.iter().any(|moved| moved.overlaps(path))
    }

    pub fn is_lent(&self, path: &Path, access: Access) -> bool {
        let conflicts = |loan: &Loan| loan.access.max(access) > Access::Shared;
        self.loans.iter().any(|loan| loan.path.overlaps(path) && conflicts(loan))
    }

    pub fn allows_assignment(&self, place: &Place) -> bool {
        let path = &place.path;
        if place.reach != Reach::Direct || path.variable < self.floors.of_closure {
            return self.allows(place, Access::Unique);
        }
        let is_permitted = match self.variables[path.variable].mutability {
            Mutability::Immutable => false,
            Mutability::Mutable => true,
            Mutability::AssignOnce => path.variable >= self.floors.of_loop,
        };
        let lacks_container = self.moved.iter().any(|it| it.contains(path) && it != path);
        is_permitted && !lacks_container && !self.is_lent(path, Access::Unique)
    }

    pub fn needs_value(&self, place: &Place) -> bool {
        self.moved.contains(&place.path)
    }

    pub fn access(&mut self, path: &Path, access: Access) {
        self.history.push((path.clone(), access));
        if access == Access::Move {
            self.moved.insert(path.clone());
        }
    }

    pub fn assign(&mut self, path: &Path) {
        self.access(path, Access::Unique);
        self.moved.retain(|moved| !path.contains(moved));
        let mutability = &mut self.variables[path.variable].mutability;
        if *mutability == Mutability::AssignOnce {
            *mutability = Mutability::Immutable;
        }
    }

    pub fn lend(&mut self, path: &Path, access: Access, holder: Option<VariableId>) {
        self.access(path, access);
        self.loans.push(Loan { path: path.clone(), access, holder });
    }

    /// Keeps every other use away from `path`, without being a use itself.
    pub fn reserve(&mut self, path: &Path, holder: VariableId) {
        self.loans.push(Loan { path: path.clone(), access: Access::Unique, holder: Some(holder) });
    }

    pub fn release(&mut self, holder: VariableId) {
        self.loans.retain(|loan| loan.holder != Some(holder));
    }

    /// Ends the scope of the variables from position `first` on.
    pub fn leave(&mut self, first: usize) {
        for variable in self.variables.split_off(first) {
            self.release(variable.id);
        }
        self.loans.retain(|loan| loan.path.variable < first);
        self.moved.retain(|path| path.variable < first);
        self.history.retain(|(path, _)| path.variable < first);
    }

    /// The places to assign before jumping back to the head of a loop, at which only `head` was
    /// moved.
    pub fn refills(&self, head: &Moved) -> Vec<Place> {
        let is_owed = |path: &&Path| {
            path.variable < self.floors.of_loop
                && !head.iter().any(|it| it.contains(path))
                && !self.moved.iter().any(|it| it.contains(path) && it != *path)
        };
        let place = |path: &Path| {
            let place = self.places_of(path.variable).into_iter().find(|it| it.path == *path);
            place.expect("a moved path is a place")
        };
        self.moved.iter().filter(is_owed).map(place).collect()
    }
}
