//! Unknown macros that move a field, `self`, a variable that they assign again, or one beside an await.
//!
//! Each entry point is a production for a statement, and may declare variables.

use super::Generator;
use super::ownership::{Access, Kind, Mutability, Ownership, Place, Reach};
use super::syntax::tight;
use super::types::Type;

/// Whether it is all of a variable that owns its value, and can give that up.
fn is_movable_whole(own: &Ownership, place: &Place) -> bool {
    place.path.fields.is_empty()
        && place.ty().is_some_and(|ty| !ty.is_copy())
        && own.allows(place, Access::Move)
}

fn has_fields(place: &Place) -> bool {
    place.ty().is_some_and(|ty| !ty.fields().is_empty())
}

impl Generator<'_> {
    /// One or two macros move a field each, and later code uses the rest.
    pub(super) fn macros_move_fields(&mut self, (): ()) -> Option<String> {
        self.can_await_and_leave().then(|| {
            let ty =
                self.pick(&[Type::Parcel, Type::Parcel, Type::Parcel, Type::Pair, Type::Tuple]);
            let (declaration, at) = self.owner(ty, |_, it| has_fields(it));
            declaration + &self.fields_moved_from(at)
        })
    }

    /// A macro moves all of an owned `self`, or fields of it.
    pub(super) fn macro_moves_self(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| it.text == "self" && is_movable_whole(own, it));
        let place = place.filter(|_| self.can_await_and_leave())?;
        Some(match has_fields(&place) && self.percent(75) {
            true => self.fields_moved_from(place.path.variable),
            false => format!("{}{}{}", self.gap(), self.moved_by_macro(&place), self.gap()),
        })
    }

    /// A macro moves a variable, and that is assigned again, perhaps in a loop that awaits.
    pub(super) fn macro_steps(&mut self, (): ()) -> Option<String> {
        self.can_await_and_leave().then(|| {
            let ty = self.pick(&[Type::Noisy, Type::Fragile, Type::Pair, Type::Boxed]);
            let (declaration, at) = self.owner(ty, |own, it| own.allows(it, Access::Unique));
            let place = self.own.places_of(at).swap_remove(0);
            self.own.assign(&place.path);
            let (name, other) = (&place.text, self.any_type());
            let called = self.pick(&["step", "step", "try_step"]);
            let step = match self.percent(25) {
                true => format!("{name} = or_leave!(attempt({name}));"),
                false => format!("{called}!({name} = {name}.with({}));", self.fresh(other)),
            };
            let form = self.pick(&[
                "GAP STEP GAP ",
                "STEP GAP STEP ",
                "GAP if flip() { STEP }; GAP ",
                "while again() { GAP STEP } ",
                "for _ in 0..2 { STEP GAP } ",
            ]);
            let steps = form.replace("GAP ", &self.gap()).replace("STEP", &step);
            declaration + &steps + &self.use_of_rest(at)
        })
    }

    /// A macro awaits, and syntax does not tell what it does with a variable.
    pub(super) fn macro_awaits_on_a_variable(&mut self, (): ()) -> Option<String> {
        self.can_await_and_leave().then(|| {
            let ty = self.pick(&[Type::Noisy, Type::Fragile, Type::Pair, Type::Boxed]);
            let (mut text, at) = self.owner(ty, |own, it| own.allows(it, Access::Unique));
            let place = self.own.places_of(at).swap_remove(0);
            text.extend(self.percent(40).then(|| format!("{}.look(0); ", place.text)));
            text.extend(
                self.percent(50).then(|| format!("let _late = {}; ", self.fresh(Type::Fragile))),
            );
            let call = self.awaiting_macro_on(&place);
            let form = self.pick(&[
                "CALL; ",
                "let _given = CALL; ",
                "if flip() { CALL; }; ",
                "pause_with(CALL).await; ",
                "both(&fragile(\"operand\"), CALL); ",
            ]);
            text + &form.replace("CALL", &call) + &self.gap() + &self.use_of_rest(at)
        })
    }

    /// It gives a number.
    fn awaiting_macro_on(&mut self, place: &Place) -> String {
        if !self.is_in_a_loop() && self.percent(20) {
            return format!("or_return!(attempt(pause_with(0).await), {})", place.text);
        }
        let (method, access) = self.pick(&[("look", Access::Shared), ("poke", Access::Unique)]);
        let (method, access) =
            if self.percent(70) { ("eat", Access::Move) } else { (method, access) };
        let variable = place.path.variable;
        let part = self.place(|own, it| {
            it.path.variable == variable && it.reach == Reach::Direct && own.allows(it, access)
        });
        let used = part.as_ref().filter(|_| self.percent(30)).unwrap_or(place);
        self.own.access(&used.path, if access == Access::Move { used.by_value() } else { access });
        let value = self.pick(&[
            "pause_with(USE).await",
            "pause_with(0).await + USE",
            "if pause_with(flip()).await { USE } else { 0 }",
        ]);
        let call = self.pick(&["or_leave!(attempt(VALUE))", "take!(amid!(VALUE))"]);
        call.replace("VALUE", value).replace("USE", &format!("{}.{method}(0)", tight(&used.text)))
    }

    /// A hidden `return` needs the output that a signature gives.
    fn can_await_and_leave(&self) -> bool {
        self.body.can_await && !self.body.is_inner
    }

    fn gap(&mut self) -> String {
        format!("pause({:?}).await; ", self.label())
    }

    /// The position of a variable that suits, or of a new one of this type after its `let`.
    fn owner(&mut self, ty: Type, suits: fn(&Ownership, &Place) -> bool) -> (String, usize) {
        let existing =
            self.place(|own, it| it.text != "self" && is_movable_whole(own, it) && suits(own, it));
        if let Some(place) = existing {
            return (String::new(), place.path.variable);
        }
        let (variable, at) =
            (self.variable(Kind::Owned(ty), Mutability::Mutable), self.own.variables.len());
        (format!("let {} = {}; ", self.declare(variable), self.fresh(ty)), at)
    }

    fn fields_moved_from(&mut self, at: usize) -> String {
        // Deep interludes would seldom fit.
        self.depth = self.depth.min(1);
        let mut text = String::new();
        for _ in 0..self.rng.u32(1..=2) {
            text += &self.interlude();
            let wants_wrapped =
                self.own.variables[at].kind == Kind::Owned(Type::Parcel) && self.percent(70);
            let field = self.place(|own, it| {
                it.path.variable == at
                    && !it.path.fields.is_empty()
                    && (!wants_wrapped || matches!(it.ty(), Some(Type::Option | Type::Outcome)))
                    && it.by_value() == Access::Move
                    && own.allows(it, Access::Move)
            });
            text.extend(field.map(|it| self.moved_by_macro(&it)));
        }
        for _ in 0..self.rng.u32(1..=2) {
            text += &(self.gap() + &self.use_of_rest(at));
        }
        text
    }

    /// A statement whose macro takes all of the place, or what is in its `Some` or `Ok`.
    fn moved_by_macro(&mut self, place: &Place) -> String {
        self.own.access(&place.path, Access::Move);
        let (called, ty) = match place.ty().expect("only data is moved") {
            Type::Option if self.percent(85) => ("some_or_leave", Type::Noisy),
            Type::Outcome if self.percent(85) => {
                (self.pick(&["or_leave", "or_leave", "or_report"]), Type::Noisy)
            }
            ty => self.pick(&[("consume", Type::Int), ("take", ty)]),
        };
        let call = format!("{called}!({})", place.text);
        match self.rng.u32(..6) {
            0 => format!("{call}; "),
            1 => format!("if flip() {{ {call}; }}; "),
            2 => format!("pause_with({call}).await; "),
            _ => {
                let variable = self.variable(Kind::Owned(ty), Mutability::Immutable);
                format!("let {} = {call}; ", self.declare(variable))
            }
        }
    }

    /// Reads, changes or moves something that the variable still has.
    fn use_of_rest(&mut self, at: usize) -> String {
        let (method, access) = self.any_method();
        let place = self.place(|own, it| {
            it.path.variable == at && it.reach == Reach::Direct && own.allows(it, access)
        });
        let Some(place) = place else { return String::new() };
        self.own
            .access(&place.path, if access == Access::Move { place.by_value() } else { access });
        format!("{}.{method}(0); ", tight(&place.text))
    }
}
