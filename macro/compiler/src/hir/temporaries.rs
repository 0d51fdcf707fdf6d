//! What syntax shows about the temporaries of an expression. Each test errs towards `true`.

use super::{Block, Expr, Form, Kind, LoopKind, Operand, Place, Projection, Root};
use crate::front::edition::Edition;

impl Expr {
    /// Whether it may make a temporary that lasts beyond it.
    pub fn makes_temporaries(&self) -> bool {
        match &self.kind {
            Kind::Constant(_) | Kind::Closure(_) | Kind::Continue(_) | Kind::Lazy { .. } => false,
            Kind::Read(place) | Kind::Borrow { place, .. } => place.makes_temporaries(),
            Kind::Await(awaited, _) => awaited.makes_temporaries(),
            Kind::Return(value) | Kind::Break(_, value) => {
                value.as_deref().is_some_and(Self::makes_temporaries)
            }
            Kind::Compose(it) => it.operands.iter().any(Operand::makes_temporaries),
            Kind::Call(call) => {
                call.receiver.makes_temporaries()
                    || call.arguments.iter().any(Self::makes_temporaries)
            }
            _ => true,
        }
    }

    /// Whether it holds values of its own while it evaluates later ones.
    pub fn has_operands(&self) -> bool {
        matches!(self.kind, Kind::Compose(_) | Kind::Call(_) | Kind::Update(_) | Kind::Assign(_))
    }

    /// Whether an operand or a temporary of its own may wait while a block inside it runs.
    pub fn holds_values(&self) -> bool {
        let tests_temporary = |condition: &Self| {
            let is_temporary =
                |link: &&Self| matches!(&link.kind, Kind::Let(_, it) if it.makes_temporaries());
            condition.links().iter().any(is_temporary)
        };
        match &self.kind {
            Kind::Compose(it) => it.operands.len() > 1,
            Kind::Call(it) => !it.arguments.is_empty(),
            Kind::Update(_) => true,
            Kind::Assign(it) => it.place.makes_temporaries(),
            Kind::Read(place) | Kind::Borrow { place, .. } => {
                !place.projections.is_empty() && place.makes_temporaries()
            }
            Kind::Match(it) => it.scrutinee.makes_temporaries(),
            Kind::If(it) => tests_temporary(&it.condition),
            Kind::Loop(it) => matches!(&it.kind, LoopKind::While(test) if tests_temporary(test)),
            _ => false,
        }
    }

    /// As `makes_temporaries`, for what is left to evaluate after its last await.
    pub fn finishes_with_temporaries(&self) -> bool {
        match &self.kind {
            Kind::Await(..) => false,
            Kind::Return(value) | Kind::Break(_, value) => {
                value.as_deref().is_some_and(Self::finishes_with_temporaries)
            }
            Kind::Compose(it) => it.operands.iter().any(|operand| match operand {
                Operand::Value(value) => value.finishes_with_temporaries(),
                Operand::Inspected(place) => place.makes_temporaries(),
            }),
            _ => self.makes_temporaries(),
        }
    }

    /// Whether, as the value of a `let`, it may keep a temporary to the end of the block.
    pub fn extends_temporaries(&self) -> bool {
        self.extends(&|it| it.as_macro().is_some())
    }

    /// Whether its value may be coerced inside a scope of its own, and so before the variables of that drop.
    pub fn may_end_a_scope(&self) -> bool {
        let value = self.without_parens();
        value.as_awaited_macro().is_some()
            || matches!(
                value.kind,
                Kind::Block(_) | Kind::If(_) | Kind::Match(_) | Kind::Loop(_) | Kind::Macro(_)
            )
    }

    /// As `extends_temporaries`, but for those that a macro may hide.
    pub fn extends_visibly(&self) -> bool {
        self.extends(&|_| false)
    }

    /// Whether, as the value of a `let`, it could have a borrow in a place where that extends a temporary.
    pub fn passes_on_extension(&self) -> bool {
        match &self.kind {
            Kind::Call(_) | Kind::Await(..) | Kind::Read(_) | Kind::Lazy { .. } => false,
            Kind::Compose(it) => {
                !(it.form.is_scope() || matches!(it.form, Form::Try | Form::Operator))
            }
            _ => true,
        }
    }

    /// Whether the first thing that it does is to begin a temporary. Unlike the others, this test
    /// errs towards `false`.
    pub fn opens_with_a_temporary(&self) -> bool {
        let is_opened =
            |it: &Place| matches!(&it.root, Root::Value(it) if it.opens_with_a_temporary());
        match &self.kind {
            Kind::Await(..) => true,
            Kind::Compose(it) if it.form == Form::Try => true,
            Kind::Compose(it) if !it.form.is_scope() => {
                matches!(it.operands.first(), Some(Operand::Value(it)) if it.opens_with_a_temporary())
            }
            Kind::Call(it) => is_opened(&it.receiver),
            Kind::Match(it) => is_opened(&it.scrutinee),
            _ => false,
        }
    }

    /// Whether, as the tail of a block before 2024, it may make a temporary that outlives the block.
    /// A `Deref` makes one too.
    pub fn may_outlive_its_block(&self) -> bool {
        let is_variable = |it: &Place| it.variable().is_some() && it.projections.is_empty();
        match &self.kind {
            Kind::If(it) => it.condition.links().iter().any(
                |link| matches!(&link.kind, Kind::Let(_, scrutinee) if !is_variable(scrutinee)),
            ),
            Kind::Match(it) => !is_variable(&it.scrutinee),
            Kind::Loop(_) => false,
            Kind::Block(it) => it.block.tail.iter().any(|tail| tail.may_outlive_its_block()),
            Kind::Compose(it) => !it.form.is_scope(),
            _ => true,
        }
    }

    /// Whether an unknown macro in it may make temporaries that last beyond it.
    pub fn exposes_macro(&self) -> bool {
        match &self.kind {
            Kind::Macro(_) => true,
            Kind::Read(place) | Kind::Borrow { place, .. } => place.exposes_macro(),
            Kind::Compose(it) if it.form.is_scope() => false,
            Kind::Compose(it) => it.operands.iter().any(|operand| match operand {
                Operand::Value(value) => value.exposes_macro(),
                Operand::Inspected(place) => place.exposes_macro(),
            }),
            Kind::Call(call) => {
                call.receiver.exposes_macro() || call.arguments.iter().any(Self::exposes_macro)
            }
            Kind::Update(it) => it.base.exposes_macro(),
            _ => false,
        }
    }

    /// In the value of a `let`, a borrowed macro after which more happens before its temporaries
    /// drop. `is_followed` says that of the expression itself.
    pub fn early_borrowed_macro(&self, is_followed: bool) -> Option<&Self> {
        let in_own_scope = |it| Self::early_borrowed_macro(it, false);
        match &self.kind {
            Kind::Borrow { place: place @ Place { root: Root::Value(root), .. }, .. } => {
                let is_followed = is_followed
                    || place.projections.iter().any(
                        |it| matches!(it, Projection::Index(_, index) if !index.is_all_literals()),
                    );
                match root.as_macro() {
                    Some(_) => is_followed.then_some(root),
                    None => root.early_borrowed_macro(is_followed),
                }
            }
            Kind::Pin(_, value) => value.early_borrowed_macro(is_followed),
            Kind::Compose(it) if self.extends_visibly() => {
                let last_active = it.operands.iter().rposition(|it| !it.is_inert());
                // A cast may run a `Deref`.
                let is_followed = is_followed || it.form == Form::Cast;
                it.operands.iter().enumerate().find_map(|(at, operand)| {
                    let Operand::Value(value) = operand else { return None };
                    value.early_borrowed_macro(is_followed || Some(at) < last_active)
                })
            }
            Kind::Update(it) => it.values.iter().find_map(|it| it.early_borrowed_macro(true)),
            Kind::Block(it) => {
                let is_followed = it.block.edition == Edition::Before2024
                    && (is_followed || !it.block.stmts.is_empty());
                it.block.tail.as_ref()?.early_borrowed_macro(is_followed)
            }
            Kind::If(it) => it.otherwise.iter().chain([&it.then]).find_map(in_own_scope),
            Kind::Match(it) => it.arms.iter().map(|arm| &arm.body).find_map(in_own_scope),
            _ => None,
        }
    }

    fn extends(&self, also: &dyn Fn(&Self) -> bool) -> bool {
        match &self.kind {
            Kind::Borrow { place, .. } => place.variable().is_none(),
            Kind::Pin(..) => true,
            Kind::Compose(it) if it.form == Form::Arguments => true,
            Kind::Compose(it) => {
                matches!(
                    it.form,
                    Form::Paren
                        | Form::Aggregate
                        | Form::Cast
                        | Form::Struct
                        | Form::Constructor { .. }
                ) && it
                    .operands
                    .iter()
                    .any(|it| matches!(it, Operand::Value(it) if it.extends(also)))
            }
            Kind::Update(it) => it.values.iter().any(|it| it.extends(also)),
            Kind::Block(it) => it.block.tail.iter().any(|tail| tail.extends(also)),
            Kind::If(it) => it.otherwise.iter().chain([&it.then]).any(|it| it.extends(also)),
            Kind::Match(it) => it.arms.iter().any(|arm| arm.body.extends(also)),
            _ => also(self),
        }
    }
}

impl Operand {
    /// Whether evaluating it runs no code, and takes nothing that could drop.
    fn is_inert(&self) -> bool {
        matches!(self, Self::Value(value) if value.is_all_literals()
            || matches!(&value.kind, Kind::Borrow { place, .. }
                if place.variable().is_some() && place.projections.is_empty()))
    }

    fn makes_temporaries(&self) -> bool {
        match self {
            Self::Value(value) => value.makes_temporaries(),
            Self::Inspected(place) => place.makes_temporaries(),
        }
    }
}

impl Place {
    fn exposes_macro(&self) -> bool {
        let in_index =
            |it: &Projection| matches!(it, Projection::Index(_, index) if index.exposes_macro());
        matches!(&self.root, Root::Value(root) if root.exposes_macro())
            || self.projections.iter().any(in_index)
    }

    pub fn makes_temporaries(&self) -> bool {
        let in_index = |it: &Projection| matches!(it, Projection::Index(_, index) if index.makes_temporaries());
        matches!(&self.root, Root::Value(root) if !root.is_literal())
            || self.projections.iter().any(in_index)
    }

    /// The expression, if the place is just a value.
    pub fn as_value(&self) -> Option<&Expr> {
        match &self.root {
            Root::Value(value) if self.projections.is_empty() => Some(value),
            _ => None,
        }
    }
}

impl Block {
    /// Before 2024, the temporaries of a block's tail outlive the block's variables.
    pub fn is_outlived_by_its_tail(&self) -> bool {
        self.edition == Edition::Before2024
            && self.tail.iter().any(|it| it.finishes_with_temporaries())
    }
}
