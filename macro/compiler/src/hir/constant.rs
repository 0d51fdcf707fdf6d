//! Which expressions rustc may promote to constants.
//!
//! A borrow of a promoted value is `'static`, so it must not be put in a field that is reused.

use proc_macro2::{TokenStream, TokenTree};

use super::{Compose, Expr, Form, Kind, MacroHint, Operand, Place, Projection, Root};
use crate::front::spelling::{is_capitalised, is_promotable_function};
use crate::front::tokens::idents;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promotion {
    /// Made of literals and constants. It stays where it is; if rustc does not promote it after
    /// all, the borrow checker keeps a borrow of it from being stored.
    Likely,
    /// Promoted unless its type has a destructor or a `Cell`.
    Possible,
    Never,
}

impl Expr {
    pub fn promotion(&self) -> Promotion {
        let possible =
            |it: Option<Promotion>| it.map_or(Promotion::Never, |it| it.max(Promotion::Possible));
        match &self.kind {
            Kind::Constant(_) => Promotion::Likely,
            // Of unique borrows, rustc promotes only `&mut []`.
            Kind::Borrow { mutable: true, place, .. } if place.promotion() != Promotion::Likely => {
                Promotion::Never
            }
            Kind::Borrow { place, .. } if place.projections.is_empty() => place.promotion(),
            // The way to it may run a `Deref`, or panic.
            Kind::Read(place) | Kind::Borrow { place, .. } => {
                place.promotion().max(Promotion::Possible)
            }
            Kind::Closure(closure) if !closure.surely_captures => Promotion::Possible,
            Kind::Block(it) if it.label.is_some() => Promotion::Possible,
            // It may have effects, or copy a static that changes.
            Kind::Block(it) => possible(Some(
                it.block.tail.as_ref().map_or(Promotion::Likely, |it| it.promotion()),
            )),
            // The literal may give every field.
            Kind::Update(update) => {
                update.values.iter().map(Expr::promotion).fold(Promotion::Possible, Ord::max)
            }
            // If the other branches diverge, the value is assigned only once.
            Kind::If(it) => {
                possible(it.otherwise.iter().chain([&it.then]).map(Expr::promotion).min())
            }
            Kind::Match(it) => possible(it.arms.iter().map(|arm| arm.body.promotion()).min()),
            Kind::Loop(_) | Kind::Lazy { .. } | Kind::Assign(_) => Promotion::Possible,
            // It may not use the variables that it names.
            Kind::Macro(call) if call.mentions.is_empty() || call.hint == MacroHint::None => {
                Promotion::Possible
            }
            Kind::Compose(compose) => {
                let own = match compose.form {
                    // On a constant's type, it may be overloaded.
                    Form::Operator | Form::Repeat { .. } if self.may_be_overloaded(compose) => {
                        Promotion::Possible
                    }
                    Form::Paren
                    | Form::Aggregate
                    | Form::Cast
                    | Form::Operator
                    | Form::InclusiveRange
                    | Form::Repeat { .. } => Promotion::Likely,
                    Form::Constructor { is_prelude: true } => Promotion::Likely,
                    Form::Constructor { .. } | Form::Struct => Promotion::Possible,
                    // It may be a tuple struct, or one of std's that rustc promotes, by any name.
                    Form::Function | Form::Exit => Promotion::Possible,
                    _ => return Promotion::Never,
                };
                let operands = compose.operands.iter().map(|operand| match operand {
                    Operand::Value(value) => value.promotion(),
                    Operand::Inspected(place) => place.promotion(),
                });
                let whole = operands.fold(own, Ord::max);
                match compose.form {
                    Form::Repeat { may_be_empty: true } => whole.min(Promotion::Possible),
                    _ => whole,
                }
            }
            _ => Promotion::Never,
        }
    }

    /// Whether only rustc can tell which temporaries it borrows: a constant may be promoted, and
    /// `format_args!` makes some of its own.
    pub fn hides_temporaries(&self) -> bool {
        match &self.kind {
            Kind::Borrow { mutable: false, place, .. } => place.may_be_promoted_data(),
            Kind::Call(call) => {
                call.receiver.may_be_promoted_data()
                    && call.arguments.iter().all(Self::is_all_literals)
            }
            Kind::Compose(it) => it.form == Form::Arguments && !self.awaits_inside(),
            _ => false,
        }
    }

    /// Whether it is made of constants, constructors and operators alone.
    fn is_constructed(&self) -> bool {
        match &self.kind {
            Kind::Constant(_) => true,
            Kind::Borrow { mutable: false, place, .. } => {
                place.as_value().is_some_and(Self::is_constructed)
            }
            Kind::Update(it) => {
                it.base.as_value().is_some_and(Self::is_constructed)
                    && it.values.iter().all(Self::is_constructed)
            }
            Kind::Compose(it) if it.form == Form::Function && it.operands.is_empty() => {
                is_promotable_function(idents((it.template)(&[])))
            }
            Kind::Compose(Compose { form, operands, .. }) => {
                let is_data = matches!(
                    form,
                    Form::Paren
                        | Form::Aggregate
                        | Form::Cast
                        | Form::Struct
                        | Form::Constructor { .. }
                        | Form::Operator
                        | Form::Repeat { .. }
                );
                is_data
                    && operands
                        .iter()
                        .all(|it| matches!(it, Operand::Value(it) if it.is_constructed()))
            }
            _ => false,
        }
    }

    /// Whether it calls what is spelled like a function.
    pub fn is_call(&self) -> bool {
        matches!(&self.without_parens().kind, Kind::Compose(it) if matches!(it.form, Form::Function | Form::Exit))
    }

    fn may_be_overloaded(&self, operator: &Compose) -> bool {
        let is_path = |it: &Operand| matches!(it, Operand::Value(it) if it.as_path().is_some());
        operator.operands.iter().any(is_path) || !self.doubtful_constants().is_empty()
    }

    /// Whether evaluating it later, or not at all, changes nothing. For a path, rustc must confirm.
    pub fn is_inert(&self) -> bool {
        match &self.without_parens().kind {
            Kind::Constant(tokens) => !may_have_destructor(tokens),
            Kind::Borrow { mutable: false, place, .. } => {
                place.projections.is_empty() && place.as_value().is_some_and(Self::is_all_literals)
            }
            _ => false,
        }
    }

    pub fn is_all_literals(&self) -> bool {
        match &self.kind {
            Kind::Compose(it)
                if matches!(
                    it.form,
                    Form::Paren
                        | Form::Aggregate
                        | Form::Cast
                        | Form::Operator
                        | Form::InclusiveRange
                        | Form::Repeat { .. }
                ) =>
            {
                it.operands
                    .iter()
                    .all(|it| matches!(it, Operand::Value(it) if it.is_all_literals()))
            }
            _ => self.is_literal(),
        }
    }

    /// The path, if that is all there is to it.
    pub fn as_path(&self) -> Option<syn::ExprPath> {
        match &self.without_parens().kind {
            Kind::Constant(tokens) => syn::parse2(tokens.clone()).ok(),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(&self.without_parens().kind, Kind::Constant(tokens)
            if matches!(tokens.clone().into_iter().next(), Some(TokenTree::Literal(_))))
    }

    /// The constants that could have a destructor, in an expression that is likely to be promoted.
    pub fn doubtful_constants(&self) -> Vec<&TokenStream> {
        match &self.kind {
            Kind::Constant(tokens) if may_have_destructor(tokens) => vec![tokens],
            Kind::Read(place) | Kind::Borrow { place, .. } => place.doubtful_constants(),
            Kind::Block(it) => {
                it.block.tail.iter().flat_map(|it| it.doubtful_constants()).collect()
            }
            Kind::Compose(compose) => {
                let constants = compose.operands.iter().flat_map(|operand| match operand {
                    // It may be a constant in lower case.
                    Operand::Value(value @ Self { kind: Kind::Constant(path), .. })
                        if value.as_path().is_some_and(|it| !it.path.is_ident("None")) =>
                    {
                        vec![path]
                    }
                    Operand::Value(value) => value.doubtful_constants(),
                    Operand::Inspected(place) => place.doubtful_constants(),
                });
                constants.collect()
            }
            _ => Vec::new(),
        }
    }
}

/// True for a `const` block, and for the path of a constant, a unit struct or a variant.
fn may_have_destructor(constant: &TokenStream) -> bool {
    match syn::parse2(constant.clone()) {
        Ok(syn::Expr::Path(it)) => {
            !it.path.is_ident("None")
                && it.path.segments.last().is_some_and(|it| is_capitalised(&it.ident))
        }
        other => matches!(other, Ok(syn::Expr::Const(_))),
    }
}

impl Place {
    pub fn is_constructed(&self) -> bool {
        matches!(&self.root, Root::Value(root) if root.is_constructed())
    }

    /// Whether it is a part of a value of constants and constructors, whose types decide whether it is promoted.
    fn may_be_promoted_data(&self) -> bool {
        let is_a_field = |it: &Projection| matches!(it, Projection::Field(_));
        matches!(&self.root, Root::Value(root) if root.promotion() == Promotion::Possible)
            && self.is_constructed()
            && self.projections.iter().all(is_a_field)
    }

    /// Its root, if that is spelled like a function but may be a constant or a unit struct.
    pub fn lower_case_root(&self) -> Option<syn::ExprPath> {
        let Root::Value(root) = &self.root else { return None };
        let is_lower_case = |it: &syn::PathSegment| !is_capitalised(&it.ident);
        root.as_path().filter(|it| it.path.segments.last().is_some_and(is_lower_case))
    }

    fn doubtful_constants(&self) -> Vec<&TokenStream> {
        match &self.root {
            Root::Value(root) => root.doubtful_constants(),
            Root::Variable(_) => Vec::new(),
        }
    }

    fn promotion(&self) -> Promotion {
        let Root::Value(root) = &self.root else { return Promotion::Never };
        let indices = self.projections.iter().filter_map(|projection| match projection {
            Projection::Index(_, index) => Some(index.promotion()),
            _ => None,
        });
        indices.fold(root.promotion(), Ord::max)
    }
}
