//! Branches that rustc may coerce only once their variables have dropped.
//!
//! It does so if no type is expected of them, or if that is not yet known. Ours are coerced as they
//! hand their values on, which is sooner. So the probe confirms that this runs no `Deref`.

use proc_macro2::TokenStream;
use quote::quote;

use super::expectation::innermost;
use crate::front::tokens::{local, respanned};
use crate::hir::{Block, Expr, Form, Kind, StmtKind};
use crate::mir::build::operands::early_copy::Owners;
use crate::mir::build::{Dest, Lowerer, OutputType, Role, ScopeId};
use crate::mir::{SegmentId, Step};

pub struct LateBranches {
    dest: Dest,
    doubt: Doubt,
    /// Inside one of the outermost: its scope, and the values on the stack around it.
    branch: Option<(ScopeId, usize)>,
}

#[derive(Clone, Copy)]
pub enum Doubt {
    /// No type is expected.
    Untyped,
    /// The type may have been known at this position in a segment.
    Known(SegmentId, usize),
    /// It is the output of a block. The probe has that from the start, and rustc may have had it not.
    Output,
}

#[derive(Clone, Copy)]
pub enum Branch<'e> {
    Block(&'e Block),
    Value(&'e Expr),
}

impl<'e> Branch<'e> {
    fn tail(self) -> Option<&'e Expr> {
        match self {
            Self::Block(block) => block.tail.as_deref(),
            Self::Value(expr) => Some(expr),
        }
    }
}

fn declares(block: &Block) -> bool {
    block.stmts.iter().any(|it| matches!(it.kind, StmtKind::Bind { .. } | StmtKind::Destructure(_)))
        || block.tail.as_deref().is_some_and(ends_in_a_block_that_declares)
}

fn ends_in_a_block_that_declares(expr: &Expr) -> bool {
    matches!(&expr.without_parens().kind, Kind::Block(it) if declares(&it.block))
}

/// A string literal is one, but of a type with no `Deref`.
fn may_be_a_reference(value: &Expr) -> bool {
    match &value.kind {
        Kind::Constant(tokens) => !(value.is_literal() || tokens.to_string() == "None"),
        Kind::Compose(it) => !matches!(
            it.form,
            Form::Aggregate
                | Form::Struct
                | Form::Repeat { .. }
                | Form::Constructor { is_prelude: true }
        ),
        Kind::Closure(_) | Kind::Lazy { .. } | Kind::Assign(_) | Kind::Update(_) => false,
        _ => true,
    }
}

/// Whether it looks like a value that needs the expected type, as `Box::new(|x| ..)` does, and so is no reference.
fn is_made_to_measure(tail: &Expr) -> bool {
    tail.ends().iter().any(|it| match &it.kind {
        Kind::Compose(it) if it.form == Form::Function => it.seems_to_allocate(),
        Kind::Compose(it) => {
            matches!(it.form, Form::Constructor { .. } | Form::Struct | Form::Vec | Form::Other)
        }
        _ => false,
    })
}

impl Lowerer<'_> {
    /// Lowers control flow that hands its value to `dest`, under this doubt.
    pub fn with_late_branches(
        &mut self,
        dest: &Dest,
        doubt: Option<Doubt>,
        lower: impl FnOnce(&mut Self),
    ) {
        let outer = self.late_branches.len();
        self.late_branches.extend(doubt.map(|doubt| LateBranches {
            dest: dest.clone(),
            doubt,
            branch: None,
        }));
        lower(self);
        self.late_branches.truncate(outer);
    }

    /// What is in doubt about control flow that begins here, unless that goes for a branch around it.
    pub fn doubt_about_branches(&mut self, dest: &Dest, expr: &Expr) -> Option<Doubt> {
        let has_branches =
            matches!(expr.kind, Kind::If(_) | Kind::Match(_)) && expr.ends().len() > 1;
        let is_known = match dest {
            Dest::Discard => true,
            Dest::Carry(_) => false,
            Dest::Return => {
                matches!(self.context.output, OutputType::Unit | OutputType::Written)
                    || self.body.has_question_mark
                    || self.context.output == OutputType::OfABlock && self.has_returned
            }
        };
        if is_known || !has_branches || self.late_branches.last().is_some_and(|it| it.dest == *dest)
        {
            return None;
        }
        let segment = self.segment();
        Some(match (dest, self.context.output) {
            (Dest::Return, OutputType::OfABlock) => Doubt::Output,
            _ => Doubt::Known(segment, self.out.arms.segments[segment.0].len()),
        })
    }

    /// Lowers a branch of this scope, and notes meanwhile that it is a late one.
    pub fn in_branch(&mut self, dest: &Dest, scope: ScopeId, lower: impl FnOnce(&mut Self)) {
        let is_open = |it: &LateBranches| it.branch.is_none() && it.dest == *dest;
        let Some(at) = self.late_branches.iter().rposition(is_open) else { return lower(self) };
        self.late_branches[at].branch = Some((scope, self.native_values));
        lower(self);
        self.late_branches[at].branch = None;
    }

    /// The value of a branch, as it is handed to `dest`.
    pub fn branch_value(
        &mut self,
        dest: &Dest,
        branch: Branch<'_>,
        value: TokenStream,
    ) -> TokenStream {
        let checked = |this: &mut Self, value| this.checked_if_late(dest, branch, value);
        match branch.tail().and_then(innermost) {
            Some(tail) if self.finds_a_common_type(dest) && self.out.flow.cursor.is_some() => {
                self.of_the_common_type((tail, value), checked)
            }
            _ => checked(self, value),
        }
    }

    fn checked_if_late(
        &mut self,
        dest: &Dest,
        branch: Branch<'_>,
        value: TokenStream,
    ) -> TokenStream {
        let late = self.late_branches.iter().rfind(|it| it.dest == *dest);
        let Some(&LateBranches { doubt, branch: Some(start), .. }) = late else { return value };
        let tail = self.coerced_after_drops(branch, start);
        let Some(tail) = tail.filter(|_| self.out.flow.cursor.is_some()) else { return value };
        let value = match doubt {
            Doubt::Output if is_made_to_measure(tail) => {
                return self.never_a_reference(tail, value);
            }
            Doubt::Untyped | Doubt::Output => value,
            Doubt::Known(segment, at) => self.expected_as_before(dest, (segment, at), value),
        };
        self.coerced_late(tail, Owners::Stay, value)
    }

    /// The branch's tail, if that could be a reference and something drops after it.
    fn coerced_after_drops<'e>(
        &self,
        branch: Branch<'e>,
        (scope, outer_values): (ScopeId, usize),
    ) -> Option<&'e Expr> {
        let declares = match branch {
            Branch::Block(block) => declares(block),
            Branch::Value(expr) => ends_in_a_block_that_declares(expr),
        };
        let mut inside = self.slots_from(scope).into_iter().map(|it| &self.out.slots[it.0]);
        let has_more_to_drop = declares
            || self.native_values > outer_values
            || inside.any(|it| !it.plain && matches!(it.role, Role::Variable | Role::Temporary));
        branch.tail().and_then(innermost).filter(|it| match &it.kind {
            Kind::Await(..) => true,
            // A `Deref` would be located at the `break`.
            Kind::Loop(_) | Kind::Block(_) => true,
            Kind::Read(place) if place.makes_temporaries() => true,
            _ => has_more_to_drop && may_be_a_reference(it),
        })
    }

    /// In the probe, expects of `value` what was known of the type of `dest` at this position.
    fn expected_as_before(
        &mut self,
        dest: &Dest,
        (segment, at): (SegmentId, usize),
        value: TokenStream,
    ) -> TokenStream {
        let (support, frame, then) = (self.support, local("frame"), self.names.numbered("type"));
        if !self.is_probe() {
            return value;
        }
        let ty = match dest {
            Dest::Carry(carry) => quote!(#carry.ty()),
            Dest::Discard | Dest::Return => quote!(#frame.output()),
        };
        let hint = self.hinting(&ty, &quote!(#then.any()));
        self.out.shared.push(quote!(let #then = #support::Ty::new();));
        self.out.arms.segments[segment.0].insert(at, Step::Leaf(hint));
        quote!(#then.tie(#value))
    }

    fn never_a_reference(&mut self, tail: &Expr, value: TokenStream) -> TokenStream {
        let (support, frame) = (self.support, local("frame"));
        let verdict = respanned(
            quote!(#frame.way(&#frame.output().any()).__unless_a_reference()),
            tail.start,
        );
        let check = self.check(respanned(quote!(#support::runs_no_deref(#verdict);), tail.start));
        self.out.confirmations.extend(check);
        value
    }
}
