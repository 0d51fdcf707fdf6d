//! Patterns, and what they are matched against.

use super::ownership::{Access, Kind, Mutability, Path, Place, Reach, Variable};
use super::syntax::{before_block, tight};
use super::types::Type;
use super::{Generator, Topic};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refutability {
    Irrefutable,
    Refutable,
}

/// What a pattern is matched against.
#[derive(Clone)]
pub enum Source {
    Temporary,
    /// A macro that is a field of a temporary.
    Macro,
    Place(Place),
    /// `&place`, `&mut place`, or a reference that borrows from no variable.
    Reference(Option<Path>, Access),
}

pub struct Scrutinee {
    pub text: String,
    pub ty: Type,
    pub source: Source,
}

#[derive(Default)]
pub struct Pattern {
    pub text: String,
    pub bindings: Vec<Binding>,
    pub has_alternatives: bool,
}

pub struct Binding {
    pub variable: Variable,
    /// What it takes or borrows from a variable.
    pub claim: Option<(Path, Access)>,
}

/// The part of the scrutinee at which a subpattern stands.
#[derive(Clone)]
struct Position {
    path: Option<Path>,
    /// Whether fields from here on are tracked apart.
    is_exact: bool,
    /// The ways in which a binding may take its value.
    modes: Vec<Access>,
    /// The default binding mode, under a reference.
    implicit: Option<Access>,
}

impl Position {
    fn field(&self, name: &'static str) -> Self {
        let path = self.path.clone().map(|it| if self.is_exact { it.field(name) } else { it });
        Self { path, ..self.clone() }
    }

    fn element(&self) -> Self {
        Self { is_exact: false, ..self.clone() }
    }
}

impl Generator<'_> {
    pub(super) fn scrutinee(&mut self, refutability: Refutability) -> Scrutinee {
        let suits = |ty: Type| refutability == Refutability::Irrefutable || ty.is_refutable();
        let access = self.pick(&[Access::Shared, Access::Unique, Access::Move, Access::Move]);
        let operator = if access == Access::Unique { "&mut " } else { "&" };
        let mut is_borrowed = access != Access::Move && self.percent(50);
        let place = self.place(|own, it| it.ty().is_some_and(suits) && own.allows(it, access));
        let pointee = self.place(|own, it| {
            it.reach == Reach::Overloaded
                && it.ty().is_some_and(suits)
                && own.allows(it, access.min(Access::Unique))
        });
        let place = pointee.filter(|_| self.percent(70)).or(place);
        if let Some((ty, place)) =
            place.filter(|_| self.percent(70)).and_then(|it| Some((it.ty()?, it)))
        {
            self.own.access(&place.path, if is_borrowed { access } else { Access::Shared });
            return if is_borrowed {
                let text = format!("{operator}{}", self.disguised(&place, &place.text));
                Scrutinee { text, ty, source: Source::Reference(Some(place.path), access) }
            } else {
                Scrutinee { text: place.text.clone(), ty, source: Source::Place(place) }
            };
        }
        let ty = loop {
            let ty = self.any_type();
            if suits(ty) {
                break ty;
            }
        };
        if ty != Type::Array && self.chance(Topic::Macros, 40) {
            return Scrutinee {
                text: format!("amid!({})", self.fresh(ty)),
                ty,
                source: Source::Macro,
            };
        }
        let value = self.temporary(ty);
        let moves_elements = self.topics.contains(&Topic::Arrays);
        is_borrowed |= ty == Type::Array && !moves_elements;
        if is_borrowed {
            let access = access.min(Access::Unique);
            let operator = if access == Access::Unique { "&mut " } else { "&" };
            let text = format!("{operator}{}", tight(&value));
            Scrutinee { text, ty, source: Source::Reference(None, access) }
        } else {
            Scrutinee { text: before_block(&value), ty, source: Source::Temporary }
        }
    }

    pub(super) fn pattern(&mut self, ty: Type, source: &Source, can: Refutability) -> Pattern {
        let mut modes = vec![Access::Shared, Access::Unique, Access::Move, Access::Move];
        let position = match source {
            Source::Temporary | Source::Macro => {
                Position { path: None, is_exact: false, modes, implicit: None }
            }
            Source::Reference(path, access) => {
                Position { path: path.clone(), is_exact: false, modes, implicit: Some(*access) }
            }
            Source::Place(place) => {
                modes.retain(|&mode| self.own.allows(place, mode));
                if ty == Type::Array && !self.topics.contains(&Topic::Arrays) {
                    modes.retain(|&mode| mode != Access::Move);
                }
                // A loop must be able to refill what it moves, so no borrow of that may remain.
                if modes.contains(&Access::Move) && self.percent(70) {
                    modes = vec![Access::Move];
                } else if place.path.variable < self.own.floors.of_loop || self.percent(50) {
                    modes.retain(|&mode| mode != Access::Move);
                }
                let (path, is_exact) = (Some(place.path.clone()), place.reach == Reach::Direct);
                Position { path, is_exact, modes, implicit: None }
            }
        };
        let mut pattern = Pattern::default();
        // The bindings are in scope meanwhile, so that their names differ.
        pattern.text = self.scope(|it| match can {
            Refutability::Refutable => it.variant(ty, &position, &mut pattern),
            Refutability::Irrefutable => it.subpattern(ty, &position, &mut pattern),
        });
        // A `ref mut` in any arm makes all of them borrow through `DerefMut`.
        let is_overloaded = matches!(source, Source::Place(it) if it.reach == Reach::Overloaded);
        if is_overloaded && position.modes.contains(&Access::Unique) {
            for (_, access) in pattern.bindings.iter_mut().filter_map(|it| it.claim.as_mut()) {
                *access = Access::Unique;
            }
        }
        pattern
    }

    fn variant(&mut self, ty: Type, at: &Position, out: &mut Pattern) -> String {
        let (inner, choice) = (at.element(), self.rng.u32(..6));
        let mut payload = |it: &mut Self, ty| it.subpattern(ty, &inner, out);
        match (ty, choice) {
            (Type::Option, 0) => "None".into(),
            (Type::Option, _) => format!("Some({})", payload(self, Type::Noisy)),
            (Type::Choice, 0) => "Choice::Zero".into(),
            (Type::Choice, 1) => format!("Choice::One({})", payload(self, Type::Noisy)),
            (Type::Choice, 2 | 3) => {
                let shared = payload(self, Type::Noisy);
                out.has_alternatives = true;
                format!("(Choice::One({shared}) | Choice::Two({shared}, _))")
            }
            (Type::Choice, _) => {
                let first = payload(self, Type::Noisy);
                format!("Choice::Two({first}, {})", payload(self, Type::Fragile))
            }
            (Type::Int, 0..3) => "0..=3".into(),
            (Type::Int, _) => format!("{} @ 2..", self.binding(ty, at, out)),
            _ => self.subpattern(ty, at, out),
        }
    }

    fn subpattern(&mut self, ty: Type, at: &Position, out: &mut Pattern) -> String {
        let takes_apart = self.percent(75);
        match ty {
            Type::Pair | Type::Point | Type::Parcel if takes_apart => {
                let mut fields = ty.fields().to_vec();
                self.rng.shuffle(&mut fields);
                fields.truncate(self.rng.usize(1..=3));
                let field = |&(name, ty): &(&'static str, Type)| {
                    format!("{name}: {}, ", self.subpattern(ty, &at.field(name), out))
                };
                format!("{} {{ {}.. }}", ty.name(), fields.iter().map(field).collect::<String>())
            }
            Type::Tuple if takes_apart => {
                let first = self.subpattern(Type::Pair, &at.field("0"), out);
                format!("({first}, {})", self.subpattern(Type::Noisy, &at.field("1"), out))
            }
            Type::Array if takes_apart => {
                let first = self.subpattern(Type::Noisy, &at.element(), out);
                match self.rng.u32(..3) {
                    0 => format!("[{first}, ..]"),
                    1 => format!("[.., {first}]"),
                    _ => format!("[{first}, {}]", self.subpattern(Type::Noisy, &at.element(), out)),
                }
            }
            _ if self.percent(20) => "_".into(),
            _ => self.binding(ty, at, out),
        }
    }

    fn binding(&mut self, ty: Type, at: &Position, out: &mut Pattern) -> String {
        let copies = ty.is_copy() && self.percent(60);
        let mode = if copies { Access::Move } else { self.pick(&at.modes) };
        let mode = at.implicit.unwrap_or(mode);
        let variable = if mode == Access::Move {
            let mutability = self.any_mutability();
            self.variable(Kind::Owned(ty), mutability)
        } else {
            self.variable(Kind::Reference(ty, mode), Mutability::Immutable)
        };
        let prefix = match mode {
            Access::Shared if at.implicit.is_none() => "ref ",
            Access::Unique if at.implicit.is_none() => "ref mut ",
            _ => "",
        };
        let path = at.path.clone().filter(|_| mode != Access::Move || !ty.is_copy());
        out.bindings.push(Binding { variable: variable.clone(), claim: path.map(|it| (it, mode)) });
        format!("{prefix}{}", self.declare(variable))
    }

    /// Brings the bindings into scope, once the pattern has matched.
    pub(super) fn bind(&mut self, pattern: &Pattern) {
        for Binding { variable, claim } in &pattern.bindings {
            match claim {
                Some((path, Access::Move)) => {
                    self.own.access(path, Access::Move);
                    self.own.taken_apart.push(path.variable);
                }
                Some((path, access)) => self.own.lend(path, *access, Some(variable.id)),
                None => {}
            }
            self.own.variables.push(variable.clone());
        }
    }
}
