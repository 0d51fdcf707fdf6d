//! Macros that `#[unsugar]` does not know. Their arguments neither await nor jump.

use super::function::Output;
use super::ownership::{Access, Kind, Mutability, Ownership, Path, Place, Reach};
use super::types::Type;
use super::{Generator, Production, Topic};

/// The name of a variable that is spelled like another, and differs from it only in hygiene.
pub const TWIN: &str = "$twin";

pub enum Twin {
    Barred,
    Wanted,
    SpelledLike(String),
}

/// A macro may use any part of a variable that it is given, and a closure would capture all of it.
fn suits_macro(own: &Ownership, place: &Place, access: Access) -> bool {
    let at = place.path.variable;
    place.ty().is_some()
        && at >= own.floors.of_closure
        && own.allows(place, access)
        && own.allows_path(&Path::whole(at), access.min(Access::Unique))
}

/// A macro that expands to this place.
fn stand_in(text: &str) -> String {
    match text.rsplit_once('.') {
        Some((base, name)) if !text.contains('*') => format!("field!({base}, {name})"),
        _ => format!("same!({text})"),
    }
}

impl Generator<'_> {
    /// Gives [`TWIN`] at most once, when there is a variable whose spelling it can share.
    pub(super) fn twin_name(&mut self) -> Option<String> {
        let Twin::Wanted = self.twin else { return None };
        let other = self.own.variables.last().filter(|it| it.name != "self" && self.rng.bool())?;
        self.twin = Twin::SpelledLike(other.name.clone());
        Some(TWIN.into())
    }

    /// A place that a macro then uses.
    pub(super) fn macro_argument(&mut self, access: Access) -> Option<Place> {
        let place = self.place(|own, it| suits_macro(own, it, access))?;
        self.own.access(&place.path, access);
        Some(place)
    }

    /// `text`, which stands for `place`, or now and then a macro that expands to it.
    pub(super) fn disguised(&mut self, place: &Place, text: &str) -> String {
        if !self.chance(Topic::Macros, 35) || !suits_macro(&self.own, place, Access::Shared) {
            return text.into();
        }
        stand_in(text)
    }

    pub(super) fn macro_number(&mut self, (): ()) -> Option<String> {
        let productions: [Production<'_, ()>; 10] = [
            (self.nesting(40), Self::receiver_on_self),
            (2, Self::consumed),
            (1, |it, ()| Some(format!("bump!({})", it.macro_argument(Access::Unique)?.text))),
            (1, |it, ()| Some(format!("show!({})", it.macro_argument(Access::Shared)?.text))),
            (5, |it, ()| Some(format!("spell!({})", it.macro_argument(Access::Shared)?.text))),
            (3, |it, ()| Some(it.brief())),
            (3, Self::guarded),
            (self.nesting(3), |it, ()| {
                let first = it.guarded(()).filter(|_| it.percent(50)).unwrap_or_else(|| it.brief());
                Some(format!("{first} + {}", it.late_operand()))
            }),
            (self.nesting(2), |it, ()| Some(format!("{} + {}", it.late_operand(), it.brief()))),
            (2, |it, ()| {
                let name = it.by_output("or_fail", "or_quit")?;
                Some(format!("{name}!(attempt({}))", it.fresh(Type::Int)))
            }),
        ];
        self.try_one_of((), &productions)
    }

    /// Moves all of a variable, perhaps beside a temporary or after a way out.
    fn consumed(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| {
            it.path == Path::whole(it.path.variable)
                && it.text != "self"
                && suits_macro(own, it, Access::Move)
                && own.allows(it, Access::Move)
        })?;
        self.own.access(&place.path, place.by_value());
        let name = self.by_output("consume_or_err", "consume_or_none").filter(|_| self.percent(50));
        Some(format!("{}!({})", name.unwrap_or("consume"), place.text))
    }

    fn brief(&mut self) -> String {
        format!("brief!({:?})", self.label())
    }

    /// Its temporary must not outlive the variable that it borrows.
    fn guarded(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| {
            suits_macro(own, it, Access::Shared) && it.path.variable < own.floors.of_statement
        })?;
        self.own.lend(&place.path, Access::Shared, None);
        Some(format!("guarded!({})", place.text))
    }

    /// The macro whose hidden `return` suits the body's output.
    fn by_output(
        &self,
        for_result: &'static str,
        for_option: &'static str,
    ) -> Option<&'static str> {
        match self.body.output {
            Output::Int => None,
            Output::Option => Some(for_option),
            Output::Result => Some(for_result),
        }
    }

    pub(super) fn macro_effect(&mut self, (): ()) -> Option<String> {
        let productions: [Production<'_, ()>; 5] = [
            (4, Self::write_through_untyped),
            (5, |it, ()| {
                let place = it.macro_argument(Access::Unique)?;
                Some(it.changed(&place))
            }),
            (3, Self::hidden_return),
            (self.nesting(3), Self::marked),
            (self.nesting(1), |it, ()| Some(it.moored())),
        ];
        self.try_one_of((), &productions)
    }

    fn changed(&mut self, place: &Place) -> String {
        match place.ty().filter(|_| self.percent(50)) {
            Some(ty) => format!("set!({} = {});", place.text, self.fresh(ty)),
            None if self.percent(50) => format!("bump_twice!({});", place.text),
            None => format!("bump!({});", place.text),
        }
    }

    /// Perhaps a statement that changes the latest variable. At the start of a block, that is often
    /// a pattern's binding.
    pub(super) fn change_of_latest(&mut self) -> String {
        if !self.chance(Topic::Macros, 40) {
            return String::new();
        }
        let written = self.node(|it| {
            let place = it.place(|own, place| {
                place.path.variable + 1 == own.variables.len()
                    && suits_macro(own, place, Access::Unique)
            })?;
            it.own.access(&place.path, Access::Unique);
            Some(it.changed(&place) + " ")
        });
        written.flatten().unwrap_or_default()
    }

    /// What it moves, it moves only on the path that returns.
    fn hidden_return(&mut self, (): ()) -> Option<String> {
        let name = self.by_output("may_fail", "may_quit")?;
        let moved = self
            .place(|own, it| suits_macro(own, it, Access::Shared) && own.allows(it, Access::Move));
        let moved = moved.filter(|_| self.percent(70)).map(|it| it.text);
        Some(format!("{name}!({});", moved.unwrap_or_default()))
    }

    /// It moves its fallback only on the path that returns, so later code may still use that.
    pub(super) fn or_return(&mut self, (): ()) -> Option<String> {
        if self.body.is_inner || self.is_in_a_loop() {
            return None;
        }
        let fallback = self.place(|own, it| {
            it.path.fields.is_empty()
                && it.text != "self"
                && it.ty().is_some()
                && own.allows(it, Access::Move)
        })?;
        let (ty, mutability) = (self.any_type(), self.any_mutability());
        let (variable, value) = (self.variable(Kind::Owned(ty), mutability), self.fresh(ty));
        let call = format!("or_return!(attempt({value}), {})", fallback.text);
        Some(format!("let {} = {call}; {}", self.declare(variable), self.interlude()))
    }

    /// Only the method that gives the reference says that it is a `&mut`.
    fn write_through_untyped(&mut self, (): ()) -> Option<String> {
        let place = self.data_place(Access::Unique).filter(|_| self.body.can_await)?;
        let forms: &[&str] = match place.ty()? {
            Type::Array if place.reach != Reach::Overloaded => &[
                "for item in OWNER.iter_mut() { WRITE }",
                "if let Some(item) = OWNER.get_mut(1) { WRITE };",
            ],
            Type::Option => &[
                "for item in OWNER.iter_mut() { WRITE }",
                "if let Some(item) = OWNER.as_mut() { WRITE };",
            ],
            _ => &[
                "{ let item = &mut PLACE; WRITE };",
                "{ let mut item = same_place(&mut PLACE); WRITE };",
            ],
        };
        self.own.access(&place.path, Access::Unique);
        let form = self.pick(forms).replace("OWNER", &place.receiver).replace("PLACE", &place.text);
        let write = self.pick(&[
            "GAP bump!(*item);",
            "bump_twice!(*item); GAP item.look(0);",
            "GAP set!(*item = Value::make(\"set\")); GAP",
        ]);
        Some(form.replace("WRITE", write).replace("GAP", "pause(\"gap\").await;"))
    }

    /// A macro that stands for a part of `&mut self`, and is the receiver of a method.
    fn receiver_on_self(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| {
            let variable = &own.variables[it.path.variable];
            variable.name == "self"
                && matches!(variable.kind, Kind::Reference(_, Access::Unique))
                && it.reach != Reach::Overloaded
                && suits_macro(own, it, Access::Unique)
        })?;
        self.own.access(&place.path, Access::Unique);
        let receiver = stand_in(&place.text);
        Some(match self.rng.u32(..3) {
            0 if self.body.can_await => format!("{receiver}.watch().await"),
            1 => format!("{receiver}.poke(0) + {}", self.late_operand()),
            _ => {
                format!("{receiver}.poke({})", self.holding(&place, Access::Unique, Self::late_int))
            }
        })
    }

    /// Takes an address, and later compares it or reads through it.
    fn marked(&mut self, (): ()) -> Option<String> {
        let (name, access) = self.pick(&[("mark", Access::Shared), ("mark_mut", Access::Unique)]);
        let (place, key) = (self.macro_argument(access)?, self.new_id().0);
        let between = self.holding(&place, Access::Shared, |it| it.scope(Self::interlude));
        let text = &place.text;
        let check = match self.percent(60) {
            true => format!("check_mark!({key}, {text});"),
            false => format!("unsafe {{ read_mark({key}) }};"),
        };
        // The braces keep the interlude from shadowing the variable.
        let between = if between.contains("let ") { format!("{{ {between}}} ") } else { between };
        Some(format!("{name}!({key}, {text}); {between}{check}"))
    }

    /// Moves one field out of a variable, after a callee has noted the address of the other.
    fn moored(&mut self) -> String {
        let name = format!("ship{}", self.new_id().0);
        let taking = self.pick(&[
            "drop(SHIP.cargo);",
            "if flip() { drop(SHIP.cargo); }",
            "let Moored { cargo: _cargo, .. } = SHIP;",
            "let _take = move || drop(SHIP.cargo);",
        ]);
        let (before, after) = self.scope(|it| (it.interlude(), it.interlude()));
        let taking = taking.replace("SHIP", &name);
        format!("{{ let {name} = moored(); {name}.anchor.cast(); {before}{taking} {after}}};")
    }

    /// Defines a macro in the body, and calls it some statements later.
    pub(super) fn local_macro(&mut self, (): ()) -> Option<String> {
        let access = self.pick(&[Access::Shared, Access::Shared, Access::Unique]);
        let place = self.macro_argument(access)?;
        let (name, text) = (format!("local{}", self.new_id().0), &place.text);
        let variable = self.own.variables[place.path.variable].name.clone();
        if variable != "self" && self.percent(35) {
            let own = self.fresh(Type::Noisy);
            let rule =
                format!("($e:expr) => {{{{ let {variable} = {own}; {variable}.look($e) }}}}");
            let call = format!("{name}!(both(&{text}, 0)) + {}", self.late_operand());
            return Some(format!("macro_rules! {name} {{ {rule} }} {call};"));
        }
        let expansion = match access {
            Access::Unique => format!("Value::poke(&mut {text}, 0)"),
            // The macro refuses one that passes `self` to another.
            _ if variable != "self" && self.percent(30) => format!("spell!({text})"),
            _ => format!("both(&{text}, 0)"),
        };
        // A loop must still be able to name what it has to refill.
        let can_shadow = variable != "self" && place.path.variable >= self.own.floors.of_loop;
        let between = self.holding(&place, access, |it| {
            if !can_shadow || it.percent(60) {
                return it.interlude();
            }
            let mut shadow = it.variable(Kind::Owned(Type::Noisy), Mutability::Mutable);
            shadow.name = variable;
            format!("let {} = {}; {}", it.declare(shadow), it.fresh(Type::Noisy), it.interlude())
        });
        Some(format!("macro_rules! {name} {{ () => {{ {expansion} }} }} {between}{name}!();"))
    }
}
