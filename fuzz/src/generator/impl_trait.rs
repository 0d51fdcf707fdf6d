//! Parameters whose type is an `impl Trait`, which the body can neither name nor make.

use super::Generator;
use super::function::Parameter;
use super::ownership::{Access, Kind, Mutability};
use super::types::Type;

impl Generator<'_> {
    pub(super) fn impl_trait_parameter(&mut self) -> Parameter {
        self.has_impl_trait = true;
        let (kind, ty, argument) = match self.rng.u32(..5) {
            0 => self.impl_closure(),
            1 => {
                let argument = format!("pause_with({})", self.rng.u8(..7));
                (Kind::Future, "impl std::future::Future<Output = i32>".into(), argument)
            }
            _ => {
                let ((access, operator), ty) = (self.passing(), self.storable_type());
                let argument = format!("{operator}{}", self.fresh(ty));
                (Kind::Opaque(access), format!("{operator}impl Value"), argument)
            }
        };
        let mutability = match kind {
            Kind::Closure(Access::Unique) => Mutability::Mutable,
            Kind::Opaque(Access::Move) => self.any_mutability(),
            _ => Mutability::Immutable,
        };
        let variable = self.variable(kind, mutability);
        Parameter { pattern: self.declare(variable), ty, argument }
    }

    /// The argument owns a value, so that its drop shows.
    fn impl_closure(&mut self) -> (Kind, String, String) {
        let (access, bound, method) = self.pick(&[
            (Access::Shared, "Fn", "look"),
            (Access::Unique, "FnMut", "poke"),
            (Access::Move, "FnOnce", "eat"),
        ]);
        let held = self.fresh(Type::Noisy);
        let argument = format!("{{ let mut held = {held}; move |n| held.{method}(n) }}");
        (Kind::Closure(access), format!("impl {bound}(i32) -> i32"), argument)
    }

    pub(super) fn use_of_opaque(&mut self, (): ()) -> Option<String> {
        let (method, access) = self.any_method();
        let place = self.place(|own, it| {
            matches!(it.kind, Kind::Opaque(granted) if access <= granted) && own.allows(it, access)
        })?;
        self.own.access(&place.path, access);
        let (name, is_awaited) = (&place.text, self.body.can_await && self.percent(30));
        Some(match access {
            Access::Move if is_awaited => format!("pause_with({name}).await.look(0)"),
            Access::Move => format!("{name}.eat({})", self.late_int()),
            Access::Shared if is_awaited => format!("{name}.watch().await"),
            _ => format!("{name}.{method}({})", self.holding(&place, access, Self::late_int)),
        })
    }
}
