//! Loops, labelled blocks, and the jumps that leave them.

use super::Generator;
use super::ownership::Moved;
use super::pattern::{Refutability, Source};
use super::syntax::{before_block, tight};
use super::types::Type;

/// A loop or a labelled block around the code being written.
pub struct Target {
    label: String,
    /// The type of a `break`'s value.
    ty: Type,
    /// For a loop, the moves made before it.
    head: Option<Moved>,
    /// The loop floor inside it, and outside.
    floors: (usize, usize),
    /// The moves made before any `break`.
    broken: Moved,
    /// False in a loop's condition, and in code that is on its way further out.
    is_open: bool,
}

impl Generator<'_> {
    pub(super) fn is_in_a_loop(&self) -> bool {
        self.targets.iter().any(|it| it.head.is_some())
    }

    fn enter(&mut self, ty: Type, head: Option<Moved>) -> String {
        let (label, outside) = (format!("'l{}", self.targets.len()), self.own.floors.of_loop);
        if head.is_some() {
            self.own.floors.of_loop = self.own.variables.len();
        }
        let (floors, broken) = ((self.own.floors.of_loop, outside), Moved::new());
        self.targets.push(Target { label: label.clone(), ty, head, floors, broken, is_open: true });
        label
    }

    /// `ended` holds the moves made if the target ends without a `break`.
    fn leave_target(&mut self, mut ended: Moved, label: &str, text: String) -> String {
        let mut target = self.targets.pop().expect("a target was entered");
        self.own.floors.of_loop = target.floors.1;
        ended.append(&mut target.broken);
        self.resume(ended);
        if text.contains(label) { format!("{label}: {text}") } else { text }
    }

    pub(super) fn labelled_block(&mut self, ty: Type) -> String {
        let label = self.enter(ty, None);
        let block = self.scope(|it| {
            let early = it.node(|it| it.statement_of(|it| format!("{} ", it.early_exit())));
            let (early, statements) = (early.unwrap_or_default(), it.statements(0..=1));
            let tail = if ty == Type::Unit { String::new() } else { it.value(ty) };
            format!("{{ {early}{statements}{tail} }}")
        });
        self.leave_target(self.own.moved.clone(), &label, block)
    }

    pub(super) fn loop_(&mut self, ty: Type) -> String {
        let label = self.enter(ty, Some(self.own.moved.clone()));
        let at = self.targets.len() - 1;
        let body = self.scope(|it| {
            // Nothing may `continue` before the fuel is checked.
            it.targets[at].is_open = false;
            let before = it.statements(0..=1);
            it.targets[at].is_open = true;
            let leave = it.statement_of(|it| super::syntax::braced(&it.exit_by(Jump::Break(at))));
            format!("{before}if !again() {leave} {}", it.iteration())
        });
        self.leave_target(Moved::new(), &label, format!("loop {{ {body}}}"))
    }

    pub(super) fn while_(&mut self) -> String {
        let label = self.enter(Type::Unit, Some(self.own.moved.clone()));
        let (at, mut ended) = (self.targets.len() - 1, Moved::new());
        let text = self.scope(|it| {
            it.targets[at].is_open = false;
            let test = if it.percent(50) {
                let test = format!("({}) | true", it.condition());
                ended.clone_from(&it.own.moved);
                format!("{test} && again()")
            } else {
                let value = it.value(Type::Noisy);
                ended.clone_from(&it.own.moved);
                let pattern =
                    it.pattern(Type::Noisy, &Source::Temporary, Refutability::Irrefutable);
                it.bind(&pattern);
                format!("let Some({}) = next({value})", pattern.text)
            };
            it.targets[at].is_open = true;
            format!("while {test} {{ {}}}", it.iteration())
        });
        self.leave_target(ended, &label, text)
    }

    pub(super) fn for_(&mut self) -> String {
        let (ty, iterable) = match self.rng.u32(..4) {
            0 => (Type::Int, "0..2".into()),
            1 => (Type::Int, format!("0..({}) & 3", self.int())),
            2 => (Type::Noisy, before_block(&self.value(Type::Array))),
            _ => {
                let ty = self.any_type();
                (ty, format!("vec![{}, {}]", self.value(ty), self.value(ty)))
            }
        };
        let head = self.own.moved.clone();
        let label = self.enter(Type::Unit, Some(head.clone()));
        let text = self.scope(|it| {
            let pattern = it.pattern(ty, &Source::Temporary, Refutability::Irrefutable);
            it.bind(&pattern);
            format!("for {} in {iterable} {{ {}}}", pattern.text, it.iteration())
        });
        self.leave_target(head, &label, text)
    }

    fn iteration(&mut self) -> String {
        let statements = self.change_of_latest() + &self.statements(1..=3);
        statements + &self.refills(self.targets.len() - 1)
    }

    /// Puts back what this iteration has moved out of outer variables.
    fn refills(&mut self, at: usize) -> String {
        let head = self.targets[at].head.as_ref().expect("only a loop goes round");
        let places = self.own.refills(head);
        let refill = |place: super::Place| {
            self.own.assign(&place.path);
            let ty = place.ty().expect("a loop moves only what it can make again");
            format!("{} = {}; ", place.text, ty.fresh("refill"))
        };
        places.into_iter().map(refill).collect()
    }

    pub(super) fn early_exit(&mut self) -> String {
        let condition = before_block(&self.condition());
        format!("if {condition} {}", super::syntax::braced(&self.exit()))
    }

    /// An expression that jumps away. Its moves do not count for the code after it.
    pub(super) fn exit(&mut self) -> String {
        let mut jumps = vec![Jump::Return];
        for (at, target) in self.targets.iter().enumerate().filter(|it| it.1.is_open) {
            jumps.extend([Jump::Break(at); 2]);
            jumps.extend(target.head.iter().flat_map(|_| [Jump::Continue(at); 2]));
        }
        let jump = self.pick(&jumps);
        self.exit_by(jump)
    }

    fn exit_by(&mut self, jump: Jump) -> String {
        let (moved, floors) = (self.own.moved.clone(), self.own.floors);
        let were_open: Vec<_> = self.targets.iter().map(|it| it.is_open).collect();
        // The loops that it leaves do not go round again, so it may move out of more variables.
        let (first_left, floor) = match jump {
            Jump::Return => (0, if floors.of_closure == 0 { 0 } else { floors.of_loop }),
            Jump::Break(at) => (at, self.targets[at].floors.1),
            Jump::Continue(at) => (at + 1, self.targets[at].floors.0),
        };
        self.own.floors.of_loop = floor;
        self.targets[first_left..].iter_mut().for_each(|it| it.is_open = false);
        let text = self.leaving(jump);
        self.targets.iter_mut().zip(were_open).for_each(|(it, was_open)| it.is_open = was_open);
        (self.own.moved, self.own.floors) = (moved, floors);
        text
    }

    /// The jump, perhaps at the end of a block, or as an operand that others wait for.
    fn leaving(&mut self, jump: Jump) -> String {
        self.scope(|it| {
            let most = it.pick(&[1, 1, 2]);
            let mut statements = it.statements(0..=most);
            let is_operand = it.percent(it.nesting(30));
            let end = it.statement_of(|it| {
                if !is_operand {
                    return it.jump(jump, &mut statements);
                }
                let ty = it.any_type();
                let operand = match it.percent(50) {
                    true => it.value(ty),
                    false => format!("&{}", tight(&it.temporary(ty))),
                };
                it.depth = it.depth.saturating_sub(1);
                format!("abandon({operand}, {})", it.leaving(jump))
            });
            match it.rng.u32(..3) {
                0 if statements.is_empty() => end,
                // Before 2024, a guard in a tail would outlive the block's variables.
                1 if !end.contains("guard") => format!("{{ {statements}{end} }}"),
                _ => format!("{{ {statements}{end}; }}"),
            }
        })
    }

    fn jump(&mut self, jump: Jump, statements: &mut String) -> String {
        match jump {
            Jump::Return => format!("return {}", self.output()),
            Jump::Continue(at) => {
                *statements += &self.refills(at);
                format!("continue{}", self.label_of(at))
            }
            Jump::Break(at) => {
                let (label, ty) = (self.label_of(at), self.targets[at].ty);
                let value = if ty == Type::Unit { String::new() } else { self.value(ty) };
                self.targets[at].broken.extend(self.own.moved.iter().cloned());
                let is_labelled = value.starts_with('\'');
                format!("break{label} {}", if is_labelled { format!("({value})") } else { value })
            }
        }
    }

    fn label_of(&mut self, at: usize) -> String {
        let is_innermost_loop = at + 1 == self.targets.len() && self.targets[at].head.is_some();
        if is_innermost_loop && self.percent(70) {
            return String::new();
        }
        format!(" {}", self.targets[at].label)
    }
}

/// The numbers are positions among the targets.
#[derive(Clone, Copy)]
enum Jump {
    Return,
    Break(usize),
    Continue(usize),
}
