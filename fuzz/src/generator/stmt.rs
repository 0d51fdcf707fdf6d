//! Blocks and statements.

use std::ops::RangeInclusive;

use super::ownership::{Access, Kind, Mutability, Path, Variable};
use super::types::Type;
use super::{Generator, Production, Topic};

impl Generator<'_> {
    pub(super) fn block(&mut self, ty: Type) -> String {
        self.scope(|it| match ty {
            Type::Unit => format!("{{ {}{}}}", it.change_of_latest(), it.statements(1..=2)),
            _ => format!("{{ {}{}{} }}", it.change_of_latest(), it.statements(0..=2), it.value(ty)),
        })
    }

    pub(super) fn statements(&mut self, count: RangeInclusive<u32>) -> String {
        (0..self.rng.u32(count)).filter_map(|_| self.node(Self::statement)).collect()
    }

    /// What stands between two steps of a construct: often an await, and perhaps a statement.
    pub(super) fn interlude(&mut self) -> String {
        let awaits = self.body.can_await && self.percent(70);
        let pause =
            if awaits { format!("pause({:?}).await; ", self.label()) } else { String::new() };
        pause + &self.statements(0..=self.nesting(1))
    }

    /// Writes something at whose end its temporaries drop.
    pub(super) fn statement_of(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.own.floors.of_statement;
        self.own.floors.of_statement = self.own.variables.len();
        let is_temporary = |loan: &super::ownership::Loan| loan.holder.is_none();
        let mut earlier = self.own.loans.iter().filter(|it| is_temporary(it)).count();
        let text = write(self);
        self.own.loans.retain(|loan| {
            let is_kept = !is_temporary(loan) || earlier > 0;
            earlier = earlier.saturating_sub(is_temporary(loan).into());
            is_kept
        });
        self.own.floors.of_statement = outer;
        text
    }

    fn statement(&mut self) -> String {
        if self.percent(55) {
            return self.effect();
        }
        let productions: [Production<'_, ()>; 14] = [
            (10, Self::let_value),
            (1, Self::let_later),
            (4, Self::let_reference),
            (2, Self::let_guard),
            (self.nesting(4), Self::let_pattern),
            (self.nesting(3), Self::let_closure),
            (self.nesting(2), Self::let_format_args),
            (self.about(Topic::Blocks, self.nesting(20)), Self::stored_machine),
            (self.about(Topic::Macros, 6), Self::or_return),
            (2, Self::last_use_of_reference),
            (self.about(Topic::Macros, self.nesting(6)), Self::local_macro),
            (self.about(Topic::Namesakes, 10), Self::let_namesake),
            (self.about(Topic::Arrays, self.nesting(25)), Self::array_with_holes),
            (if self.refusable.is_wanted() { 20 } else { 0 }, Self::refusable_statement),
        ];
        self.statement_of(|it| it.one_of((), &productions) + " ")
    }

    /// A statement that declares nothing.
    pub(super) fn effect(&mut self) -> String {
        // Without its semicolon, a block-like statement that ends a block is the block's tail.
        let productions: [Production<'_, ()>; 24] = [
            (5, |it, ()| it.body.can_await.then(|| format!("pause({:?}).await;", it.label()))),
            (8, |it, ()| Some(format!("{};", it.number()))),
            (1, Self::discard),
            (self.nesting(1), Self::borrow_of_a_later_variable),
            (self.nesting(1), Self::closure_on_a_variant),
            (2, |it, ()| Some(it.shown()? + ";")),
            (3, Self::drop_place),
            (7, Self::assignment),
            (2, Self::compound_assignment),
            (self.about(Topic::Macros, 25), Self::macro_effect),
            (self.about(Topic::Blocks, self.nesting(8)), Self::unpolled_machine),
            (self.about(Topic::Namesakes, 15), Self::namesake_effect),
            (self.about(Topic::Shadows, self.nesting(6)), Self::shadowing_block),
            (self.about(Topic::Deref, self.nesting(12)), Self::added_to_pointee),
            (self.about(Topic::Deref, self.nesting(30)), Self::matched_pointee),
            (self.about(Topic::Locations, self.nesting(15)), Self::located_effect),
            (self.nesting(1), |it, ()| Some(it.block(Type::Unit) + ";")),
            (self.nesting(4), |it, ()| Some(it.if_(Type::Unit) + ";")),
            (self.nesting(3), |it, ()| Some(it.match_(Type::Unit) + ";")),
            (self.nesting(1), |it, ()| Some(it.labelled_block(Type::Unit) + ";")),
            (self.nesting(2), |it, ()| Some(it.loop_(Type::Unit))),
            (self.nesting(2), |it, ()| Some(it.while_())),
            (self.nesting(2), |it, ()| Some(it.for_())),
            (self.nesting(if self.targets.is_empty() { 1 } else { 6 }), |it, ()| {
                Some(it.early_exit())
            }),
        ];
        self.statement_of(|it| it.one_of((), &productions) + " ")
    }

    /// Brings a variable into scope, and gives its pattern.
    pub(super) fn declare(&mut self, variable: Variable) -> String {
        let binding = variable.binding();
        self.own.variables.push(variable);
        binding
    }

    /// Often the type of something that could be moved.
    fn likely_type(&mut self) -> Type {
        let (movable, any) = (self.data_place(Access::Move), self.any_type());
        movable.filter(|_| self.rng.bool()).and_then(|it| it.ty()).unwrap_or(any)
    }

    fn let_value(&mut self, (): ()) -> Option<String> {
        let (ty, mutability) = (self.likely_type(), self.any_mutability());
        let mut variable = self.variable(Kind::Owned(ty), mutability);
        let annotation = if self.percent(20) { format!(": {}", ty.name()) } else { String::new() };
        let (shadows, value) = (self.percent(15), self.value(ty));
        // A loop must still be able to name what it has to refill.
        let shadowed = self.place(|own, it| {
            it.path.variable >= own.floors.of_loop && own.variables[it.path.variable].name != "self"
        });
        if let Some(shadowed) = shadowed.filter(|_| shadows) {
            variable.name.clone_from(&self.own.variables[shadowed.path.variable].name);
        }
        Some(format!("let {}{annotation} = {value};", self.declare(variable)))
    }

    fn let_later(&mut self, (): ()) -> Option<String> {
        let (ty, mutability) =
            (self.any_type(), self.pick(&[Mutability::Mutable, Mutability::AssignOnce]));
        let variable = self.variable(Kind::Owned(ty), mutability);
        self.own.moved.insert(Path::whole(self.own.variables.len()));
        Some(format!("let {}: {};", self.declare(variable), ty.name()))
    }

    fn discard(&mut self, (): ()) -> Option<String> {
        let (ty, prefix) = (self.likely_type(), self.pick(&["", "let _ = ", "_ = "]));
        Some(format!("{prefix}{};", self.value(ty)))
    }

    fn drop_place(&mut self, (): ()) -> Option<String> {
        let place = self.place(|own, it| own.allows(it, Access::Move))?;
        self.own.access(&place.path, Access::Move);
        Some(format!("drop({});", place.text))
    }

    fn assignment(&mut self, (): ()) -> Option<String> {
        let empty = self.place(|own, it| own.allows_assignment(it) && own.needs_value(it));
        let any = self.place(|own, it| it.ty().is_some() && own.allows_assignment(it));
        let place = empty.filter(|it| it.ty().is_some()).or(any)?;
        let value = self.value(place.ty()?);
        // The value may have moved the place's container, or borrowed it.
        if !self.own.allows_assignment(&place) || self.own.variables[place.path.variable].is_retired
        {
            return Some(format!("drop({value});"));
        }
        let target = self.disguised(&place, &place.text);
        self.own.assign(&place.path);
        Some(format!("{target} = {value};"))
    }

    fn compound_assignment(&mut self, (): ()) -> Option<String> {
        let value = self.int();
        let place = self.place(|own, it| {
            matches!(it.ty(), Some(Type::Int | Type::Array)) && own.allows(it, Access::Unique)
        });
        let Some(place) = place else { return Some(format!("{value};")) };
        let index = self.holding(&place, Access::Unique, |it| {
            (place.ty() == Some(Type::Array)).then(|| it.int())
        });
        Some(match index {
            Some(index) => format!("{}[index({index})].count += {value};", place.receiver),
            None => format!("{} += {value};", self.disguised(&place, &place.text)),
        })
    }
}
