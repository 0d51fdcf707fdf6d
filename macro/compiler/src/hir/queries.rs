//! What the shape of an expression or a place tells.

use std::ops::Range;

use proc_macro2::Span;

use super::{Compose, Expr, Form, Kind, Operand, Place, Projection, Root, UnknownMacro, UseId};
use crate::front::spelling::is_pointer;
use crate::front::tokens::idents;

impl Expr {
    pub fn uses(&self) -> Range<usize> {
        self.first_use.0..self.next_use.0
    }

    /// As `awaits`, but for a barrier itself.
    pub fn awaits_inside(&self) -> bool {
        self.awaits && !self.is_barrier
    }

    pub fn as_macro(&self) -> Option<&UnknownMacro> {
        match &self.without_parens().kind {
            Kind::Macro(call) => Some(call),
            _ => None,
        }
    }

    /// Whether `inner` is this expression, or gives its value on some way through it.
    pub fn may_end_in(&self, inner: &Expr) -> bool {
        self.id == inner.id
            || match &self.kind {
                Kind::Block(it) => it.block.tail.iter().any(|tail| tail.may_end_in(inner)),
                Kind::If(it) => {
                    it.otherwise.iter().chain([&it.then]).any(|it| it.may_end_in(inner))
                }
                Kind::Match(it) => it.arms.iter().any(|arm| arm.body.may_end_in(inner)),
                _ => false,
            }
    }

    /// The innermost expressions that give it its value, through parentheses, blocks and branches.
    pub fn ends(&self) -> Vec<&Expr> {
        let expr = self.without_parens();
        match &expr.kind {
            Kind::Block(it) => it.block.tail.iter().flat_map(|tail| tail.ends()).collect(),
            Kind::If(it) => {
                [&it.then].into_iter().chain(&it.otherwise).flat_map(|it| it.ends()).collect()
            }
            Kind::Match(it) => it.arms.iter().flat_map(|arm| arm.body.ends()).collect(),
            _ => vec![expr],
        }
    }

    /// The macro, if this is the await of one.
    pub fn as_awaited_macro(&self) -> Option<&UnknownMacro> {
        let Kind::Await(awaited, _) = &self.without_parens().kind else { return None };
        awaited.as_macro().filter(|it| it.awaited().is_some())
    }

    /// The links of an `&&` chain that has a `let` in it; otherwise just the condition.
    pub fn links(&self) -> Vec<&Expr> {
        let (mut links, mut rest) = (Vec::new(), self);
        while let Kind::Lazy { left, operator: syn::BinOp::And(_), right } = &rest.kind {
            links.push(&**right);
            rest = left;
        }
        links.push(rest);
        links.reverse();
        if links.iter().any(|link| link.is_let()) { links } else { vec![self] }
    }

    /// Whether the value's type looks as if it had a closure in it, and so differs in each copy.
    pub fn may_yield_closure(&self) -> bool {
        match &self.kind {
            Kind::Closure(_) => true,
            Kind::Block(it) => it.block.tail.as_ref().is_some_and(|tail| tail.may_yield_closure()),
            // What `?` or `.await` takes out of a call's result is not the adapter itself.
            Kind::Compose(Compose {
                form: Form::Vec | Form::Other | Form::Try, operands, ..
            }) if matches!(operands[..], [Operand::Value(Expr { kind: Kind::Call(_), .. })]) => {
                false
            }
            Kind::Compose(it) => it.operands.iter().any(
                |operand| matches!(operand, Operand::Value(value) if value.may_yield_closure()),
            ),
            Kind::Call(call) => {
                let is_receiver =
                    |root: &Expr| matches!(root.without_parens().kind, Kind::Closure(_));
                call.arguments.iter().any(Self::may_yield_closure)
                    || matches!(&call.receiver.root, Root::Value(root) if is_receiver(root))
            }
            _ => false,
        }
    }

    pub fn ends_in_a_method_call(&self) -> bool {
        match &self.without_parens().kind {
            Kind::Block(it) => it.block.tail.iter().any(|tail| tail.ends_in_a_method_call()),
            kind => matches!(kind, Kind::Call(call) if !call.method.is_empty()),
        }
    }

    /// Whether the type that is expected of it may coerce something inside it. It is a guess, and a
    /// wrong one is a type error.
    pub fn needs_expected_type(&self) -> bool {
        let may_be_coerced = |it: &Self| match &it.without_parens().kind {
            Kind::Closure(_) | Kind::Borrow { .. } => true,
            Kind::Compose(call) if call.form == Form::Function => {
                idents((call.template)(&[])).any(|it| it == "Box" || is_pointer(&it.to_string()))
            }
            Kind::Compose(it) => {
                matches!(
                    it.form,
                    Form::Aggregate
                        | Form::Cast
                        | Form::Vec
                        | Form::Other
                        | Form::Constructor { is_prelude: true }
                )
            }
            _ => false,
        };
        let may_have_a_deref = |form| {
            matches!(form, Form::Function | Form::Struct | Form::Constructor { is_prelude: false })
        };
        match &self.without_parens().kind {
            Kind::Call(call) => call.arguments.iter().any(|it| matches!(it.kind, Kind::Closure(_))),
            Kind::Compose(it) if may_have_a_deref(it.form) => {
                it.operands.iter().any(|it| matches!(it, Operand::Value(it) if may_be_coerced(it)))
            }
            _ => true,
        }
    }

    /// Whether it is `&mut place`, or a tuple with one in it.
    pub fn is_unique_borrow(&self) -> bool {
        match &self.kind {
            Kind::Borrow { mutable, .. } => *mutable,
            Kind::Compose(Compose {
                form: Form::Paren | Form::Aggregate | Form::Cast,
                operands,
                ..
            }) => {
                operands.iter().any(|it| matches!(it, Operand::Value(it) if it.is_unique_borrow()))
            }
            _ => false,
        }
    }

    pub fn block_span(&self) -> Option<Span> {
        match &self.kind {
            Kind::Block(it) => Some(it.block.span),
            _ => None,
        }
    }

    pub fn is_let(&self) -> bool {
        matches!(self.kind, Kind::Let(..))
    }

    pub fn without_parens(&self) -> &Expr {
        match &self.kind {
            Kind::Compose(Compose { form: Form::Paren, operands, .. }) => match &operands[0] {
                Operand::Value(inner) => inner.without_parens(),
                Operand::Inspected(_) => self,
            },
            _ => self,
        }
    }
}

impl Place {
    pub fn is_indexed(&self) -> bool {
        self.projections.iter().any(|projection| matches!(projection, Projection::Index(..)))
    }

    pub fn root_macro(&self) -> Option<&UnknownMacro> {
        match &self.root {
            Root::Value(root) => root.as_macro(),
            Root::Variable(_) => None,
        }
    }

    pub fn awaited_root(&self) -> Option<(&Expr, &UnknownMacro)> {
        let Root::Value(root) = &self.root else { return None };
        Some((root.without_parens(), root.as_awaited_macro()?))
    }

    /// Whether it begins with a macro that awaits, and that only the macro's closure could take apart.
    pub fn is_awaited_place(&self) -> bool {
        self.awaited_root().is_some_and(|it| it.1.awaited() == Some(super::Awaited::Call))
    }

    pub fn variable(&self) -> Option<UseId> {
        match self.root {
            Root::Variable(id) => Some(id),
            Root::Value(_) => None,
        }
    }
}

impl super::Match {
    /// Each arm's pattern and guard.
    pub fn cases(&self) -> Vec<(&super::Pattern, Option<&Expr>)> {
        self.arms.iter().map(|arm| (&arm.pattern, arm.guard.as_ref())).collect()
    }
}

impl super::Arm {
    /// Whether its guard awaits, or has bindings or temporaries that last across an await.
    pub fn has_split_guard(&self) -> bool {
        let binds = |guard: &Expr| guard.links().iter().any(|link| link.is_let());
        self.guard.as_ref().is_some_and(|guard| guard.awaits || self.body.awaits && binds(guard))
    }
}
