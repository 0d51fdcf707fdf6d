//! Uses of a place behind a noisy `Deref`, with an await between the `Deref` and the use.
//!
//! Every other production meets such places too. These make the await likely.

use super::ownership::{Access, Place, Reach};
use super::pattern::{Scrutinee, Source};
use super::syntax::tight;
use super::types::Type;
use super::{Generator, Production};

impl Generator<'_> {
    /// A place of one of these types.
    fn pointee(&mut self, access: Access, types: &[Type]) -> Option<Place> {
        self.place(|own, it| {
            it.reach == Reach::Overloaded
                && it.ty().is_some_and(|ty| types.contains(&ty))
                && own.allows(it, access)
        })
    }

    pub(super) fn deref_number(&mut self, (): ()) -> Option<String> {
        let productions: [Production<'_, ()>; 4] = [
            (5, Self::method_of_pointee),
            (8, Self::element_of_pointee),
            (8, Self::compared_pointee),
            (2, |it, ()| {
                let place = it.pointee(Access::Shared, &[Type::Pair, Type::Noisy, Type::Int])?;
                let other = it.holding(&place, Access::Shared, Self::late_int);
                Some(format!("both(&format!(\"{{:?}}{{}}\", {}, {other}), 0)", place.text))
            }),
        ];
        self.try_one_of((), &productions)
    }

    fn method_of_pointee(&mut self, (): ()) -> Option<String> {
        let (access, of_pair, of_field) =
            self.pick(&[(Access::Shared, "see", "look"), (Access::Unique, "nudge", "poke")]);
        let Some(place) = self.pointee(access, &[Type::Pair, Type::Noisy, Type::Int]) else {
            let pointer = tight(&self.temporary(Type::Smart));
            return Some(format!("{pointer}.{of_pair}({})", self.late_int()));
        };
        let method = if place.ty() == Some(Type::Pair) { of_pair } else { of_field };
        let argument = self.holding(&place, access, Self::late_int);
        Some(format!("{}.{method}({argument})", place.receiver))
    }

    fn element_of_pointee(&mut self, (): ()) -> Option<String> {
        let (method, access) = self.pick(&[("look", Access::Shared), ("poke", Access::Unique)]);
        let row = self.pointee(access, &[Type::Array])?;
        let (index, argument) = self.reserving(&row, access, |it| match it.percent(50) {
            true => (it.late_int(), "0".into()),
            false => ("0".into(), it.late_int()),
        });
        Some(format!("{}[index({index})].{method}({argument})", row.receiver))
    }

    fn compared_pointee(&mut self, (): ()) -> Option<String> {
        let ty = self.pick(&[Type::Pair, Type::Pair, Type::Int]);
        let place = self.pointee(Access::Shared, &[ty])?;
        let other = self.holding(&place, Access::Shared, |it| it.late(ty));
        Some(format!("i32::from({} == {})", place.text, tight(&other)))
    }

    /// The callee's parameter makes `Deref` run on a struct that is built in the argument.
    pub(super) fn coerced_temporary(&mut self, (): ()) -> Option<String> {
        if !self.body.can_await {
            return None;
        }
        let pointer = format!("Smart({})", self.value(Type::Pair));
        Some(match self.rng.u32(..4) {
            0 => format!("Pair::see(&{pointer}, {})", self.late_int()),
            1 => format!("Pair::nudge(&mut {pointer}, {})", self.late_int()),
            _ => format!("inspect(&{pointer}).await"),
        })
    }

    /// The callee's parameter makes `Deref` run on an await's output, or on a branch, before its drops.
    pub(super) fn coerced_output(&mut self, (): ()) -> Option<String> {
        if !self.body.can_await {
            return None;
        }
        let ty = self.any_type();
        let operand = self.value(ty);
        let (pointer, local) = (self.fresh(Type::Smart), self.fresh(Type::Fragile));
        let form = self.pick(&[
            "({ OPERAND }).eat(Pair::see(OUTPUT, 0))",
            "beside(OPERAND, OUTPUT)",
            "both(&{ OPERAND }, Pair::see(OUTPUT, 0))",
            "beside(OPERAND, if flip() { OUTPUT } else { OUTPUT })",
        ]);
        let output = match self.percent(70) {
            true => "pause_with(&pointer).await".into(),
            false => format!("{{ let _local = {local}; pause(\"block\").await; &pointer }}"),
        };
        let call = form.replace("OUTPUT", &output).replace("OPERAND", &operand);
        Some(format!("{{ let pointer = {pointer}; let number = {call}; number }}"))
    }

    /// Its guards mostly await.
    pub(super) fn matched_pointee(&mut self, (): ()) -> Option<String> {
        let place = self.pointee(Access::Shared, &[Type::Pair, Type::Array, Type::Int])?;
        let (text, ty) = (place.text.clone(), place.ty()?);
        self.own.access(&place.path, Access::Shared);
        // Deep arms would seldom fit.
        self.depth = self.depth.min(1);
        let scrutinee = Scrutinee { text, ty, source: Source::Place(place) };
        Some(self.arms(&scrutinee, 2, Type::Unit) + ";")
    }

    /// The left side comes first for a `Pair`, and last for an `i32`.
    pub(super) fn added_to_pointee(&mut self, (): ()) -> Option<String> {
        let place = self.pointee(Access::Unique, &[Type::Pair, Type::Int])?;
        let value = self.holding(&place, Access::Unique, Self::late_int);
        Some(format!("{} += {value};", place.text))
    }
}
