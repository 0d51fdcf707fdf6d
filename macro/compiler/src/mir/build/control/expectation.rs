//! Tells the branches of an `if` or a `match` that awaits which type is expected of them.
//!
//! Natively each is coerced to that type. But the code that takes their value stands in a later arm,
//! which rustc checks only after them. So a token for the type is made known first, in dead code.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::front::spelling::allocates;
use crate::front::tokens::{idents, local};
use crate::hir::{Assign, Block, Expr, Form, Kind, Operand, StmtKind};
use crate::mir::build::operands::early_copy::Owners;
use crate::mir::build::{Dest, Lowerer, Role, ScopeId, is_split};

pub enum Expected {
    Written(Box<syn::Type>),
    /// An expression for a `Ty`.
    Token(TokenStream),
}

impl Expected {
    pub fn token(self, support: &TokenStream) -> TokenStream {
        match self {
            Self::Written(ty) => quote!(#support::Ty::<#ty>::new()),
            Self::Token(token) => token,
        }
    }
}

/// A carry of which no type is expected.
pub struct Untyped {
    pub carry: Ident,
    /// Inside one of its outermost branches: the scope of that, and the values on the stack around it.
    pub branch: Option<(ScopeId, usize)>,
}

#[derive(Clone, Copy)]
pub enum Branch<'e> {
    Block(&'e Block),
    Value(&'e Expr),
}

fn declares(block: &Block) -> bool {
    block.stmts.iter().any(|it| matches!(it.kind, StmtKind::Bind { .. } | StmtKind::Destructure(_)))
        || block.tail.as_deref().is_some_and(ends_in_a_block_that_declares)
}

fn ends_in_a_block_that_declares(expr: &Expr) -> bool {
    matches!(&expr.without_parens().kind, Kind::Block(it) if declares(&it.block))
}

/// The expression that gives this one its value, through parentheses and plain blocks.
fn innermost(expr: &Expr) -> Option<&Expr> {
    let expr = expr.without_parens();
    match &expr.kind {
        Kind::Block(it) if it.label.is_none() => innermost(it.block.tail.as_deref()?),
        _ => Some(expr),
    }
}

/// Whether a type that is expected of it reaches branches in several arms.
pub fn needs_a_type(expr: &Expr) -> bool {
    innermost(expr).is_some_and(|expr| match &expr.kind {
        Kind::Compose(it) if matches!(it.form, Form::Constructor { .. } | Form::Struct) => {
            it.operands.iter().any(|it| matches!(it, Operand::Value(it) if needs_a_type(it)))
        }
        Kind::Lazy { .. } => false,
        _ => is_split(expr),
    })
}

impl Lowerer<'_> {
    pub fn expect(&mut self, expr: &Expr, ty: impl FnOnce() -> Expected) {
        if let Some(inner) = innermost(expr).filter(|it| needs_a_type(it)) {
            self.expected.insert(inner.id, ty());
        }
    }

    pub fn expect_at(&mut self, dest: &Dest, expr: &Expr) {
        let frame = local("frame");
        match dest {
            Dest::Discard => {}
            Dest::Return => self.expect(expr, || Expected::Token(quote!(#frame.output()))),
            Dest::Carry(carry) => self.expect(expr, || Expected::Token(quote!(#carry.ty()))),
        }
    }

    pub fn expect_written(&mut self, expr: &Expr, ty: &syn::Type) {
        self.expect(expr, || Expected::Written(Box::new(ty.clone())));
    }

    /// For an assignment to a variable or to one of its fields.
    pub fn expect_assigned(&mut self, assign: &Assign) {
        let Some(id) = assign.place.variable().filter(|_| !assign.compound) else { return };
        let (use_, support) = (self.body.use_(id), self.support);
        if !use_.indirect && needs_a_type(&assign.value) {
            let place = self.unrecorded(&self.variable(id).join(&use_.path));
            self.expect(&assign.value, || {
                Expected::Token(quote!(#support::Ty::of_place(|| &raw mut #place)))
            });
        }
    }

    /// Lowers a branch of this scope, and notes meanwhile that it is one of a carry with no type.
    pub fn in_branch(&mut self, dest: &Dest, scope: ScopeId, lower: impl FnOnce(&mut Self)) {
        let is_open = |it: &Untyped| {
            it.branch.is_none() && matches!(dest, Dest::Carry(carry) if *carry == it.carry)
        };
        let Some(at) = self.untyped_carries.iter().position(is_open) else { return lower(self) };
        self.untyped_carries[at].branch = Some((scope, self.native_values));
        lower(self);
        self.untyped_carries[at].branch = None;
    }

    /// With no type expected, rustc coerces a branch only once its variables have dropped, and a carry
    /// does so before. So then no `Deref` may run.
    pub fn branch_value(
        &mut self,
        dest: &Dest,
        branch: Branch<'_>,
        value: TokenStream,
    ) -> TokenStream {
        let Dest::Carry(carry) = dest else { return value };
        let untyped = self.untyped_carries.iter().find(|it| it.carry == *carry);
        let Some((scope, outer_values)) = untyped.and_then(|it| it.branch) else { return value };
        let (tail, declares) = match branch {
            Branch::Block(block) => (block.tail.as_deref(), declares(block)),
            Branch::Value(expr) => (Some(expr), ends_in_a_block_that_declares(expr)),
        };
        let mut inside = self.slots_from(scope).into_iter().map(|it| &self.out.slots[it.0]);
        let has_more_to_drop = declares
            || self.native_values > outer_values
            || inside.any(|it| !it.plain && matches!(it.role, Role::Variable | Role::Temporary));
        let tail = tail.and_then(innermost).filter(|it| match &it.kind {
            Kind::Read(place) if place.makes_temporaries() => true,
            Kind::Borrow { .. } | Kind::Read(_) | Kind::Call(_) | Kind::Await(..) => {
                has_more_to_drop
            }
            Kind::If(_) | Kind::Match(_) => has_more_to_drop,
            Kind::Compose(compose) => {
                has_more_to_drop && (it.is_call() || compose.form == Form::Try)
            }
            _ => false,
        });
        match tail.filter(|_| self.out.flow.cursor.is_some()) {
            Some(tail) => self.coerced_late(tail, Owners::Stay, value),
            None => value,
        }
    }

    /// With no type expected, a branch is coerced to that of an earlier one. If that awaits, a branch that
    /// looks as if it were coerced goes on in an arm of its own, which rustc checks in its turn.
    pub fn keep_in_turn(&mut self, dest: &Dest, branch: &Expr, follows_an_await: bool) {
        let looks_coerced = innermost(branch).is_some_and(|it| match &it.kind {
            Kind::Compose(it) if it.form == Form::Function => allocates(idents((it.template)(&[]))),
            kind => matches!(kind, Kind::Borrow { .. }),
        });
        if matches!(dest, Dest::Carry(_)) && follows_an_await && looks_coerced && !branch.awaits {
            let own = self.new_label("Otherwise");
            self.goto(own, None);
            self.enter(own);
        }
    }
}
