//! References, guards and futures: the values that keep a variable borrowed.

use super::Generator;
use super::ownership::{Access, Kind, Mutability, Path, VariableId};
use super::syntax::{before_block, tight};
use super::types::Type;

fn operator(access: Access) -> &'static str {
    if access == Access::Unique { "&mut " } else { "&" }
}

impl Generator<'_> {
    pub(super) fn let_reference(&mut self, (): ()) -> Option<String> {
        let access = self.pick(&[Access::Shared, Access::Unique]);
        let existing = self.data_place(access).and_then(|it| it.ty());
        let ty = existing.unwrap_or_else(|| self.any_type());
        let variable = self.variable(Kind::Reference(ty, access), Mutability::Immutable);
        let holder = variable.id;
        let value = match self.rng.u32(..10) {
            0..2 => self.borrowed_temporary(ty, access),
            2 => {
                let (statement, value) = self.scope(|it| {
                    let statement = it.node(Self::effect).unwrap_or_default();
                    (statement, it.borrowed_temporary(ty, access))
                });
                format!("{{ {statement}{value} }}")
            }
            3 => {
                let condition = before_block(&self.condition());
                let before = self.own.moved.clone();
                let first = self.reference(ty, access, holder);
                let after_first = std::mem::replace(&mut self.own.moved, before);
                let second = self.reference(ty, access, holder);
                self.own.moved.extend(after_first);
                format!("if {condition} {{ {first} }} else {{ {second} }}")
            }
            4 if self.body.can_await && existing.is_some() => {
                format!("pause_with({}).await", self.reference(ty, access, holder))
            }
            5 => {
                let (first, second) = (self.reference(ty, access, holder), self.int());
                return Some(format!("let ({}, _) = ({first}, {second});", self.declare(variable)));
            }
            _ => self.reference(ty, access, holder),
        };
        Some(format!("let {} = {value};", self.declare(variable)))
    }

    /// Borrows a variable if one will do.
    fn reference(&mut self, ty: Type, access: Access, holder: VariableId) -> String {
        match self.place(|own, it| it.ty() == Some(ty) && own.allows(it, access)) {
            Some(place) => {
                let text = self.disguised(&place, &place.text);
                self.own.lend(&place.path, access, Some(holder));
                format!("{}{text}", operator(access))
            }
            None => self.borrowed_temporary(ty, access),
        }
    }

    fn borrowed_temporary(&mut self, ty: Type, access: Access) -> String {
        format!("{}{}", operator(access), tight(&self.temporary(ty)))
    }

    /// Stops using a reference, which frees what it borrows before its scope ends.
    pub(super) fn last_use_of_reference(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| {
            let at = it.path.variable;
            matches!(own.variables[at].kind, Kind::Reference(..))
                && at >= own.floors.of_loop.max(own.floors.of_closure)
                && own.allows_path(&Path::whole(at), Access::Move)
        })?;
        let variable = &mut self.own.variables[place.path.variable];
        variable.is_retired = true;
        let holder = variable.id;
        self.own.release(holder);
        Some(format!("{}.look(0);", place.receiver))
    }

    pub(super) fn let_guard(&mut self, (): ()) -> Option<String> {
        let place = self.data_place(Access::Shared)?;
        let (kind, method) = self.pick(&[(Kind::Guard, "guard"), (Kind::Future, "watch")]);
        let variable = self.variable(kind, Mutability::Immutable);
        self.own.lend(&place.path, Access::Shared, Some(variable.id));
        Some(format!("let {} = {}.{method}();", self.declare(variable), place.receiver))
    }

    /// The `let` extends the temporaries among the arguments, and its variable borrows them all.
    pub(super) fn let_format_args(&mut self, (): ()) -> Option<String> {
        let (name, ty) = (format!("text{}", self.new_id().0), self.any_type());
        let rest = |it: &mut Self| (it.late(ty), it.interlude());
        let (first, (second, between)) = match self.data_place(Access::Shared) {
            Some(place) => (place.text.clone(), self.holding(&place, Access::Shared, rest)),
            None => (self.fresh(Type::Noisy), rest(self)),
        };
        let is_name = first != "self" && first.chars().all(char::is_alphanumeric);
        let arguments = match is_name && self.percent(50) {
            true => format!("\"{{{first}:?}}{{:?}}\", {second}"),
            false => format!("\"{{:?}}{{:?}}\", {first}, {second}"),
        };
        Some(format!("let {name} = format_args!({arguments}); {between}both(&{name}, 0);"))
    }

    /// A temporary with a destructor, which must not outlive the variable that it borrows.
    pub(super) fn guard_temporary(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| {
            it.ty().is_some()
                && it.path.variable < own.floors.of_statement
                && own.allows(it, Access::Shared)
        })?;
        self.own.lend(&place.path, Access::Shared, None);
        Some(format!("{}.guard().read()", place.receiver))
    }

    /// Reads a guard, calls a closure or awaits a future.
    pub(super) fn use_holder(&mut self, (): ()) -> Option<String> {
        let can_await = self.body.can_await;
        let needed = |kind| match kind {
            Kind::Guard => Some(Access::Shared),
            Kind::Closure(access) => Some(access),
            Kind::AsyncClosure(access) if can_await => Some(access),
            Kind::Future if can_await => Some(Access::Move),
            _ => None,
        };
        let place = self.place(|own, it| needed(it.kind).is_some_and(|how| own.allows(it, how)))?;
        let (name, access) = (&place.text, needed(place.kind)?);
        self.own.access(&place.path, access);
        let mut argument = || match access {
            Access::Move => self.int(),
            _ => self.holding(&place, access, Self::int),
        };
        Some(match place.kind {
            Kind::Guard => format!("{name}.read()"),
            Kind::Closure(_) => format!("{name}({})", argument()),
            Kind::AsyncClosure(_) => format!("{name}({}).await", argument()),
            _ => format!("{name}.await"),
        })
    }

    pub(super) fn borrow_of_a_later_variable(&mut self, (): ()) -> Option<String> {
        let (id, value) = (self.new_id().0, self.fresh(Type::Noisy));
        let (before, after) = self.scope(|it| (it.interlude(), it.interlude()));
        Some(format!(
            "{{ let mut seen{id} = Vec::new(); {before}let late{id} = {value}; \
             seen{id}.push(&late{id}); {after}seen{id}[0].look(0); }};"
        ))
    }
}
