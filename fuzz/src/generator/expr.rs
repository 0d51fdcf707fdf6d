//! Expressions that give an owned value.

use super::function::Output;
use super::ownership::{Access, Reach};
use super::syntax::tight;
use super::types::Type;
use super::{Generator, Topic};

impl Generator<'_> {
    /// Any expression of this type. It may be a place, which the context must move or copy.
    pub(super) fn value(&mut self, ty: Type) -> String {
        let written = self.node(|it| {
            let read = it.percent(if ty == Type::Int { 15 } else { 45 }).then(|| it.read(ty));
            read.flatten().unwrap_or_else(|| it.computed(ty))
        });
        written.unwrap_or_else(|| placeholder(ty))
    }

    /// An expression that names no variable's place, so that it makes a temporary if borrowed.
    pub(super) fn temporary(&mut self, ty: Type) -> String {
        self.node(|it| it.computed(ty)).unwrap_or_else(|| placeholder(ty))
    }

    pub(super) fn int(&mut self) -> String {
        self.value(Type::Int)
    }

    /// A temporary that mostly awaits, so that what precedes it has to last.
    pub(super) fn late(&mut self, ty: Type) -> String {
        // It stands in a long construct, which would seldom fit if this were deep too.
        let depth = self.depth;
        self.depth = if self.percent(60) { 0 } else { depth };
        let value = self.temporary(ty);
        self.depth = depth;
        let adds_await = self.body.can_await && !value.contains(".await") && self.percent(70);
        if adds_await { format!("pause_with({value}).await") } else { value }
    }

    pub(super) fn late_int(&mut self) -> String {
        self.late(Type::Int)
    }

    pub(super) fn late_operand(&mut self) -> String {
        tight(&self.late_int())
    }

    fn read(&mut self, ty: Type) -> Option<String> {
        let place = self.place(|own, it| it.ty() == Some(ty) && own.allows(it, it.by_value()))?;
        self.own.access(&place.path, place.by_value());
        Some(place.text)
    }

    fn computed(&mut self, ty: Type) -> String {
        let productions: [super::Production<'_, Type>; 13] = [
            (if self.depth == 0 { 6 } else { 2 }, |it, ty| Some(it.fresh(ty))),
            (if ty == Type::Int { 24 } else { 0 }, |it, _| Some(it.number())),
            (if self.depth == 0 { 2 } else { 7 }, Self::awaited),
            (self.nesting(5), Self::literal),
            (self.nesting(1), Self::field_of_temporary),
            (self.nesting(2), Self::tried),
            (self.about(Topic::Namesakes, self.nesting(4)), Self::namesake_value),
            (self.about(Topic::Joins, self.nesting(12)), Self::joined),
            (self.nesting(2), |it, ty| Some(it.block(ty))),
            (self.nesting(2), |it, ty| Some(it.if_(ty))),
            (self.nesting(2), |it, ty| Some(it.match_(ty))),
            (self.nesting(1), |it, ty| Some(it.labelled_block(ty))),
            (self.nesting(1), |it, ty| Some(it.loop_(ty))),
        ];
        self.one_of(ty, &productions)
    }

    fn awaited(&mut self, ty: Type) -> Option<String> {
        self.body.can_await.then(|| {
            let future = if self.percent(90) { "pause_with" } else { "ready" };
            let value = self.value(ty);
            // One await straight after another costs much to compile, and shows little.
            let is_enough = value.ends_with(".await") && self.percent(90);
            if is_enough { value } else { format!("{future}({value}).await") }
        })
    }

    fn tried(&mut self, ty: Type) -> Option<String> {
        let conversion = match self.body.output {
            Output::Int => return None,
            Output::Option => ".ok()",
            Output::Result => "",
        };
        Some(format!("attempt({}){conversion}?", self.value(ty)))
    }

    fn literal(&mut self, ty: Type) -> Option<String> {
        Some(match ty {
            Type::Point => format!("Point {{ y: {}, x: {} }}", self.int(), self.int()),
            Type::Fragile => format!("Fragile({})", self.value(Type::Noisy)),
            Type::Pair if self.percent(40) => self.updated_pair(),
            Type::Pair => {
                let mut fields = ty.fields().to_vec();
                self.rng.shuffle(&mut fields);
                let fields = fields.iter().map(|it| format!("{}: {}", it.0, self.value(it.1)));
                format!("Pair {{ {} }}", fields.collect::<Vec<_>>().join(", "))
            }
            Type::Tuple => format!("({}, {})", self.value(Type::Pair), self.value(Type::Noisy)),
            Type::Boxed => format!("Box::new({})", self.value(Type::Pair)),
            Type::Array => format!("[{}, {}]", self.value(Type::Noisy), self.value(Type::Noisy)),
            Type::Option => format!("Some({})", self.value(Type::Noisy)),
            Type::Choice => {
                format!("Choice::Two({}, {})", self.value(Type::Noisy), self.value(Type::Fragile))
            }
            _ => return None,
        })
    }

    /// `Pair { field: value, ..base }`
    fn updated_pair(&mut self) -> String {
        let (field, ty) = self.pick(Type::Pair.fields());
        let value = self.value(ty);
        let base =
            self.place(|own, it| it.ty() == Some(Type::Pair) && own.allows(it, Access::Move));
        let base = match base {
            Some(base) => {
                for (other, ty) in Type::Pair.fields().iter().filter(|it| it.0 != field) {
                    let access = if ty.is_copy() { Access::Shared } else { Access::Move };
                    self.own.access(&base.path.field(other), access);
                }
                self.own.taken_apart.push(base.path.variable);
                base.text
            }
            None => self.fresh(Type::Pair),
        };
        format!("Pair {{ {field}: {value}, ..{base} }}")
    }

    fn field_of_temporary(&mut self, ty: Type) -> Option<String> {
        let outer = self.pick(&[Type::Point, Type::Pair, Type::Tuple, Type::Boxed]);
        let fields = if outer == Type::Boxed { Type::Pair.fields() } else { outer.fields() };
        let (field, _) = fields.iter().find(|it| it.1 == ty)?;
        Some(format!("{}.{field}", tight(&self.temporary(outer))))
    }

    /// The expressions that use variables of every type all give an `i32`.
    pub(super) fn number(&mut self) -> String {
        let productions: [super::Production<'_, ()>; 24] = [
            (1, |it, ()| Some(it.rng.u8(..7).to_string())),
            (14, Self::method_of_place),
            (3, Self::guard_temporary),
            (1, |it, ()| it.shown()),
            (8, Self::use_holder),
            (if self.has_impl_trait { 20 } else { 0 }, Self::use_of_opaque),
            (self.about(Topic::Blocks, self.nesting(15)), Self::awaited_machine),
            (self.about(Topic::Deref, self.nesting(6)), Self::coerced_temporary),
            (self.about(Topic::Deref, self.nesting(6)), Self::coerced_output),
            (self.about(Topic::Macros, 18), Self::macro_number),
            (self.about(Topic::Namesakes, 3 + self.nesting(20)), Self::namesake_number),
            (self.about(Topic::Shadows, 10), Self::shadowed_number),
            (self.about(Topic::Deref, self.nesting(35)), Self::deref_number),
            (self.about(Topic::Locations, 3 + self.nesting(70)), Self::located_number),
            (self.nesting(4), Self::method_of_temporary),
            (self.nesting(2), Self::method_of_element),
            (self.nesting(3), Self::borrowed_argument),
            (self.nesting(1), Self::formatted),
            (self.nesting(1), Self::applied_closure),
            (self.nesting(1), |it, ()| it.body.can_await.then(|| it.awaited_future())),
            (3, |it, ()| {
                let place = it.data_place(Access::Shared).filter(|_| it.body.can_await)?;
                it.own.access(&place.path, Access::Shared);
                Some(format!("{}.watch().await", place.receiver))
            }),
            (self.nesting(4), |it, ()| {
                let operator = it.pick(&["+", "-", "^"]);
                Some(format!("{} {operator} {}", tight(&it.int()), tight(&it.int())))
            }),
            (self.nesting(1), |it, ()| Some(format!("i32::from({})", it.condition()))),
            (self.nesting(1), |it, ()| {
                let ty = it.any_type();
                Some(format!("Value::eat({}, {})", it.value(ty), it.int()))
            }),
        ];
        self.one_of((), &productions)
    }

    /// Mostly a literal at the leaves, so that methods can be called there.
    fn argument(&mut self) -> String {
        if self.depth == 0 && self.percent(70) { "0".into() } else { self.int() }
    }

    pub(super) fn any_method(&mut self) -> (&'static str, Access) {
        self.pick(&[("look", Access::Shared), ("poke", Access::Unique), ("eat", Access::Move)])
    }

    fn method_of_place(&mut self, (): ()) -> Option<String> {
        let (mut method, access) = self.any_method();
        let place = self.place(|own, it| {
            let access = if access == Access::Move { it.by_value() } else { access };
            it.ty().is_some() && own.allows(it, access)
        })?;
        // Auto-deref would stop at a box or a smart pointer, and the macro may refuse to copy by it.
        let is_pointee = place.text.starts_with('*')
            && place.ty().is_some_and(|ty| ty == Type::Pair || ty.is_copy());
        let receiver = if is_pointee { tight(&place.text) } else { place.receiver.clone() };
        let receiver =
            if access == Access::Move { receiver } else { self.disguised(&place, &receiver) };
        let argument = match access {
            Access::Move => {
                self.own.access(&place.path, place.by_value());
                self.argument()
            }
            // A two-phase borrow lets the argument read the receiver.
            Access::Unique if place.reach != Reach::Overloaded => {
                self.own.access(&place.path, access);
                self.holding(&place, Access::Shared, Self::argument)
            }
            _ => self.holding(&place, access, Self::argument),
        };
        // A guard in the argument may still borrow the receiver.
        if access == Access::Unique && self.own.is_lent(&place.path, access) {
            method = "look";
        }
        Some(format!("{receiver}.{method}({argument})"))
    }

    fn method_of_temporary(&mut self, (): ()) -> Option<String> {
        let (ty, (method, _)) = (self.any_type(), self.any_method());
        Some(format!("{}.{method}({})", tight(&self.temporary(ty)), self.int()))
    }

    fn method_of_element(&mut self, (): ()) -> Option<String> {
        let (method, access) = self.pick(&[("look", Access::Shared), ("poke", Access::Unique)]);
        let array = self.place(|own, it| it.ty() == Some(Type::Array) && own.allows(it, access))?;
        let (index, argument) = self.reserving(&array, access, |it| (it.int(), it.int()));
        Some(format!("{}[index({index})].{method}({argument})", array.receiver))
    }

    fn borrowed_argument(&mut self, (): ()) -> Option<String> {
        if self.percent(50) {
            let ty = self.any_type();
            return Some(format!("both(&{}, {})", tight(&self.temporary(ty)), self.int()));
        }
        let (function, operator, access) =
            self.pick(&[("both", "&", Access::Shared), ("Value::poke", "&mut ", Access::Unique)]);
        let place = self.data_place(access)?;
        let first = self.disguised(&place, &place.text);
        let second = self.holding(&place, access, Self::int);
        Some(format!("{function}({operator}{first}, {second})"))
    }

    /// A macro that `#[unsugar]` does not know. It sees a variable or a field, and only reads it.
    pub(super) fn shown(&mut self) -> Option<String> {
        let place = self.place(|own, it| {
            it.ty().is_some()
                && it.path.fields.len() < 2
                && !it.text.contains('*')
                && own.allows(it, Access::Shared)
        })?;
        // A closure would capture all of the variable.
        self.is_refused |=
            place.path.variable < self.own.floors.of_closure && place.text.contains('.');
        self.own.access(&place.path, Access::Shared);
        Some(format!("show!({})", place.text))
    }

    fn formatted(&mut self, (): ()) -> Option<String> {
        let place = self.data_place(Access::Shared)?;
        let (other, text) = (self.holding(&place, Access::Shared, Self::int), &place.text);
        // `format!` borrows a place that `int` has taken for a copy, but nothing follows it.
        Some(match text.chars().all(char::is_alphanumeric) && self.percent(50) {
            true => format!("both(&format!(\"{{{text}:?}}{{}}\", {other}), 0)"),
            false => format!("both(&format!(\"{{:?}}{{}}\", {text}, {other}), 0)"),
        })
    }

    pub(super) fn condition(&mut self) -> String {
        let written = self.node(|it| {
            let productions: [super::Production<'_, ()>; 5] = [
                (5, |_, ()| Some("flip()".into())),
                (2, |it, ()| it.body.can_await.then(|| "pause_with(flip()).await".into())),
                (4, |it, ()| Some(format!("{} > 2", tight(&it.int())))),
                (it.nesting(1), |it, ()| {
                    let pattern = it.pick(&["Some(_)", "None"]);
                    Some(format!("matches!({}, {pattern})", it.temporary(Type::Option)))
                }),
                (it.nesting(3), |it, ()| {
                    let (left, operator) = (it.condition(), it.pick(&["&&", "||"]));
                    let skipped = it.own.moved.clone();
                    let right = it.condition();
                    it.own.moved.extend(skipped);
                    Some(format!("{} {operator} {}", tight(&left), tight(&right)))
                }),
            ];
            it.one_of((), &productions)
        });
        written.unwrap_or_else(|| "flip()".into())
    }
}

/// What a pruned expression leaves.
fn placeholder(ty: Type) -> String {
    if ty == Type::Int { "0".into() } else { ty.fresh("it") }
}
