//! An array that patterns take elements from, one by one and on some paths only.

use super::Generator;
use super::ownership::Kind;
use super::syntax::{before_block, braced};
use super::types::Type;

const LENGTH: usize = 4;

/// No other code uses it, so its elements are tracked here.
struct Quartet {
    name: String,
    element: Type,
    /// The positions that no path has moved from.
    present: Vec<usize>,
}

/// Where a pattern stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Let,
    If,
    IfElse,
    /// In an arm with a guard.
    Arm,
    /// In a branch that jumps away.
    Exit,
    /// In a branch that panics.
    Panic,
    /// In an `if let` whose `else` jumps away, and is never taken.
    Test,
}

impl Form {
    const WEIGHTED: [Self; 9] = [
        Self::Let,
        Self::If,
        Self::If,
        Self::IfElse,
        Self::Arm,
        Self::Exit,
        Self::Exit,
        Self::Panic,
        Self::Test,
    ];
}

impl Generator<'_> {
    pub(super) fn array_with_holes(&mut self, (): ()) -> Option<String> {
        let (element, maker) =
            self.pick(&[(Type::Noisy, "quartet"), (Type::Fragile, "fragile_quartet")]);
        let name = format!("row{}", self.new_id().0);
        let mut text = format!("let {name} = {maker}({:?});", self.label());
        let mut array = Quartet { name, element, present: (0..LENGTH).collect() };
        for _ in 0..self.rng.u32(1..=3) {
            let step = self.node(|it| it.statement_of(|it| it.step(&mut array)));
            text.extend([" ".into(), step.unwrap_or_default()]);
        }
        Some(text)
    }

    fn step(&mut self, array: &mut Quartet) -> String {
        let (form, name) = (self.pick(&Form::WEIGHTED), array.name.clone());
        if form == Form::Let {
            return format!("let {} = {name}; {}", self.taking(array), self.interlude());
        }
        if form == Form::Test {
            let before = self.own.moved.clone();
            let exit = braced(&self.exit());
            let (pattern, rest) = self.scope(|it| (it.taking(array), it.interlude()));
            self.own.moved.extend(before);
            return format!("if let {pattern} = {name} {{ {rest} }} else {exit};");
        }
        let condition = before_block(&self.condition());
        let (before, present) = (self.own.moved.clone(), array.present.clone());
        let (pattern, rest) = self.scope(|it| {
            (it.taking(array), if form == Form::Exit { braced(&it.exit()) } else { it.interlude() })
        });
        self.own.moved.extend(before);
        let branch = format!("if {condition} {{ let {pattern} = {name}; {rest} }}");
        match form {
            Form::Arm => {
                format!("match {name} {{ {pattern} if {condition} => {{ {rest} }} _ => {{}} }};")
            }
            Form::IfElse => {
                format!("{branch} else {{ let {} = {name}; }};", self.scope(|it| it.taking(array)))
            }
            Form::Exit => {
                array.present = present;
                branch + ";"
            }
            Form::Panic => {
                format!("if {condition} {{ let {pattern} = {name}; {rest} panic!(\"stop\") }};")
            }
            Form::Let | Form::If | Form::Test => branch + ";",
        }
    }

    /// A pattern that moves one element, or two as a slice. It is `_` if there is none left.
    fn taking(&mut self, array: &mut Quartet) -> String {
        let Some(&start) = self.rng.choice(&array.present) else { return "_".into() };
        let is_slice = array.element == Type::Noisy
            && array.present.contains(&(start + 1))
            && self.percent(20);
        let (taken, ty) = if is_slice {
            (start..start + 2, Type::Array)
        } else {
            (start..start + 1, array.element)
        };
        array.present.retain(|at| !taken.contains(at));
        let mutability = self.any_mutability();
        let variable = self.variable(Kind::Owned(ty), mutability);
        let binding = self.declare(variable);
        let (before, after) = ("_, ".repeat(taken.start), ", _".repeat(LENGTH - taken.end));
        match self.rng.u32(..3) {
            _ if is_slice => format!("[{before}{binding} @ ..{after}]"),
            0 => format!("[{before}{binding}, ..]"),
            1 => format!("[.., {binding}{after}]"),
            _ => format!("[{before}{binding}{after}]"),
        }
    }
}
