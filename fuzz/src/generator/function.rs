//! Signatures, parameters and the call.

use super::macros::Twin;
use super::ownership::{Access, Kind, Mutability, Variable};
use super::pattern::{Refutability, Source};
use super::refusable::Refusable;
use super::types::Type;
use super::{Function, Generator, Outlook, Pinning, Topic};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Int,
    Option,
    Result,
}

pub struct Parameter {
    pub pattern: String,
    pub ty: String,
    pub argument: String,
}

impl Generator<'_> {
    pub(super) fn function(&mut self, pinning: Pinning) -> Function {
        let is_pinned = pinning == Pinning::Pinned;
        self.is_generic = is_pinned && self.percent(30);
        self.body.output = self.pick(&[Output::Int, Output::Option, Output::Result]);
        let (output, runner) = match self.body.output {
            Output::Int => ("i32", "run_int"),
            Output::Option => ("Option<Noisy>", "run_option"),
            Output::Result => ("Result<Noisy, Noisy>", "run_result"),
        };
        let (generics, turbofish) = match self.is_generic {
            true => ("<T: Value>", format!("type T = {};", self.storable_type().name())),
            false => ("", String::new()),
        };
        // An item has no hygiene, so one that hides a variable would hide its twin too.
        if !self.topics.contains(&Topic::Shadows) && self.chance(Topic::Macros, 25) {
            self.twin = Twin::Wanted;
        }
        let host = (is_pinned && self.percent(30)).then(|| self.host());
        let mut parameters = Vec::from_iter(host.map(|ty| self.receiver(ty)));
        let parameter = |it: &mut Self| match is_pinned && it.percent(12) {
            true => it.impl_trait_parameter(),
            false => it.parameter(),
        };
        parameters.extend((0..self.rng.u32(..=3)).filter_map(|_| self.node(parameter)));

        if self.topics.contains(&Topic::Shadows) {
            self.shadow_signature();
        }
        self.depth = self.rng.u32(3..=6);
        self.own.floors.of_statement = self.own.variables.len();
        let (statements, tail) = (self.statements(1..=5), self.output());
        self.size = statements.len() + tail.len();
        let items: String = self.items.iter().map(|item| format!("{item} ")).collect();
        let list = |part: fn(&Parameter) -> String| {
            parameters.iter().map(part).collect::<Vec<_>>().join(", ")
        };
        let signature = |parameters| format!("async fn f{generics}({parameters}) -> {output}");
        let function = signature(list(|it| format!("{}: {}", it.pattern, it.ty)));
        let body = format!("{{ {items}{statements}{tail} }}");
        // A macro cannot use up a variable where a pattern may take an array apart.
        let has_array = [&function, &body].iter().any(|it| it.contains(Type::Array.name()));
        self.is_refused |= has_array && body.contains("consume");
        // A variable cannot borrow a later one where a macro names `self`.
        self.is_refused |= ["let mut seen", "self", "!("].iter().all(|it| body.contains(it));
        // In an `impl`, a block whose captures are in doubt stays native and is not refused.
        // It could not keep a borrow of a parameter.
        // Under `blocks` it would be refused.
        let converts_blocks = self.topics.contains(&Topic::Blocks);
        let can_be_plain = !converts_blocks && !function.contains("ref ");
        let function = match host.is_some() && self.percent(40) && can_be_plain {
            true => {
                let returned = format!("-> impl std::future::Future<Output = {output}>");
                let head =
                    &function["async ".len()..function.rfind("->").expect("it has an output")];
                format!("{head}{returned} {{ async move {body} }}")
            }
            false => format!("{function} {body}"),
        };
        let (definition, declaration, path) = match host {
            None if is_pinned && self.percent(10) => (
                format!("trait Host {{ {function} }}"),
                "impl Host for () {}".into(),
                "<() as Host>::",
            ),
            None => (function, String::new(), ""),
            Some(host) => {
                let required = signature(list(|it| match it.pattern.ends_with("self") {
                    true => format!("self: {}", it.ty),
                    false => format!("_: {}", it.ty),
                }));
                let definition = format!("impl Host for {} {{ {function} }}", host.name());
                (definition, format!("trait Host {{ {required}; }}"), "Host::")
            }
        };
        let callee = if self.is_generic { "f::<T>" } else { "f" };
        let arguments = list(|it| it.argument.clone());
        Function {
            definition,
            declaration: format!("{}{declaration}", self.module_import),
            call: format!(
                "{turbofish} {runner}(driver, Box::pin(driven({path}{callee}({arguments}))));"
            ),
            nodes: std::mem::take(&mut self.nodes),
            pinning,
            converts_blocks,
            twin: match &self.twin {
                Twin::SpelledLike(name) => Some(name.clone()),
                Twin::Barred | Twin::Wanted => None,
            },
            outlook: match self.refusable {
                Refusable::Written => Outlook::MayBeRefused,
                Refusable::Barred | Refusable::Wanted(_) | Refusable::WantedMove(_) => {
                    Outlook::Accepted
                }
            },
        }
    }

    pub(super) fn passing(&mut self) -> (Access, &'static str) {
        match self.rng.u32(..6) {
            0 => (Access::Shared, "&"),
            1 => (Access::Unique, "&mut "),
            _ => (Access::Move, ""),
        }
    }

    fn whole_parameter(&mut self, ty: Type, access: Access) -> Variable {
        match access {
            Access::Move => {
                let mutability = self.any_mutability();
                self.variable(Kind::Owned(ty), mutability)
            }
            _ => self.variable(Kind::Reference(ty, access), Mutability::Immutable),
        }
    }

    /// Macros have more to do with a `self` that has fields.
    fn host(&mut self) -> Type {
        if self.chance(Topic::Macros, 30) { Type::Parcel } else { self.storable_type() }
    }

    fn receiver(&mut self, ty: Type) -> Parameter {
        let (access, operator) = match self.chance(Topic::Macros, 25) {
            true => (Access::Unique, "&mut "),
            false => self.passing(),
        };
        let value = self.fresh(ty);
        let variable = Variable { name: "self".into(), ..self.whole_parameter(ty, access) };
        Parameter {
            pattern: self.declare(variable),
            ty: format!("{operator}Self"),
            argument: format!("{operator}{value}"),
        }
    }

    fn parameter(&mut self) -> Parameter {
        let ty = self.any_type();
        let (name, value) = (self.in_signature(ty), self.fresh(ty));
        let (access, operator) = self.passing();
        let pattern = if self.percent(35) {
            let source = match access {
                Access::Move => Source::Temporary,
                _ => Source::Reference(None, access),
            };
            let pattern = self.pattern(ty, &source, Refutability::Irrefutable);
            self.bind(&pattern);
            pattern.text
        } else {
            let variable = self.whole_parameter(ty, access);
            self.declare(variable)
        };
        Parameter {
            pattern,
            ty: format!("{operator}{name}"),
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
