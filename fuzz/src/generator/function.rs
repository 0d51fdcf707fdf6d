//! Signatures, parameters and the call.

use super::ownership::{Access, Kind, Mutability};
use super::pattern::{Refutability, Source};
use super::types::Type;
use super::{Function, Generator};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Int,
    Option,
    Result,
}

struct Parameter {
    declaration: String,
    argument: String,
}

impl Generator<'_> {
    pub(super) fn function(&mut self) -> Function {
        self.is_generic = self.percent(30);
        self.body.output = self.pick(&[Output::Int, Output::Option, Output::Result]);
        let (output, runner) = match self.body.output {
            Output::Int => ("i32", "run_int"),
            Output::Option => ("Option<Noisy>", "run_option"),
            Output::Result => ("Result<Noisy, Noisy>", "run_result"),
        };
        let (generics, turbofish) = match self.is_generic {
            true => ("<T: Value>", format!("type T = {};", self.pick(&Type::STORABLE).name())),
            false => ("", String::new()),
        };
        let parameters = (0..self.rng.u32(..=3)).filter_map(|_| self.node(Self::parameter));
        let (declarations, arguments): (Vec<_>, Vec<_>) =
            parameters.map(|it| (it.declaration, it.argument)).unzip();

        self.depth = self.rng.u32(3..=6);
        self.own.floors.of_statement = self.own.variables.len();
        let (statements, tail) = (self.statements(1..=5), self.output());
        let (declarations, arguments) = (declarations.join(", "), arguments.join(", "));
        let callee = if self.is_generic { "f::<T>" } else { "f" };
        Function {
            definition: format!(
                "async fn f{generics}({declarations}) -> {output} {{ {statements}{tail} }}"
            ),
            call: format!("{turbofish} {runner}(driver, Box::pin({callee}({arguments})));"),
            nodes: std::mem::take(&mut self.nodes),
        }
    }

    fn parameter(&mut self) -> Parameter {
        let ty = self.any_type();
        let (name, value) = (ty.name(), self.fresh(ty));
        let (access, operator) = match self.rng.u32(..6) {
            0 => (Access::Shared, "&"),
            1 => (Access::Unique, "&mut "),
            _ => (Access::Move, ""),
        };
        let pattern = if self.percent(35) {
            let source = match access {
                Access::Move => Source::Temporary,
                _ => Source::Reference(None, access),
            };
            let pattern = self.pattern(ty, &source, Refutability::Irrefutable);
            self.bind(&pattern);
            pattern.text
        } else {
            let variable = match access {
                Access::Move => {
                    let mutability = self.any_mutability();
                    self.variable(Kind::Owned(ty), mutability)
                }
                _ => self.variable(Kind::Reference(ty, access), Mutability::Immutable),
            };
            self.declare(variable)
        };
        Parameter {
            declaration: format!("{pattern}: {operator}{name}"),
            argument: format!("{operator}{value}"),
        }
    }

    /// A value to return.
    pub(super) fn output(&mut self) -> String {
        match self.body.output {
            Output::Int => self.value(Type::Int),
            Output::Option => self.value(Type::Option),
            Output::Result => format!("{}({})", self.pick(&["Ok", "Err"]), self.value(Type::Noisy)),
        }
    }
}
