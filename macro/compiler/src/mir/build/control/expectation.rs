//! Tells the branches of an `if` or a `match` that awaits which type is expected of them.
//!
//! Natively each is coerced to that type. But the code that takes their value stands in a later arm,
//! which rustc checks only after them. So a token for the type is made known first, in dead code.

use proc_macro2::TokenStream;
use quote::quote;

use crate::front::tokens::local;
use crate::hir::{Assign, Compose, Expr, Form, Kind, Operand, UnknownMacro};
use crate::mir::build::{Dest, Lowerer, is_split};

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

/// The expression that gives this one its value, through parentheses and plain blocks.
pub fn innermost(expr: &Expr) -> Option<&Expr> {
    let expr = expr.without_parens();
    match &expr.kind {
        Kind::Block(it) if it.label.is_none() => innermost(it.block.tail.as_deref()?),
        _ => Some(expr),
    }
}

/// Whether a type that is expected of it reaches branches in several arms, or a macro in an earlier one.
pub fn needs_a_type(expr: &Expr) -> bool {
    innermost(expr).is_some_and(|expr| match &expr.kind {
        Kind::Compose(it)
            if matches!(
                it.form,
                Form::Constructor { .. } | Form::Struct | Form::Aggregate | Form::Vec
            ) =>
        {
            it.operands.iter().any(|it| matches!(it, Operand::Value(it) if needs_a_type(it)))
        }
        Kind::Lazy { .. } => false,
        Kind::Await(..) => expr.as_awaited_macro().is_some_and(UnknownMacro::is_coerced_inside),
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
            _ if self.finds_a_common_type(dest) => {}
            Dest::Return => self.expect(expr, || Expected::Token(quote!(#frame.output()))),
            Dest::Carry(carry) => self.expect(expr, || Expected::Token(quote!(#carry.ty()))),
        }
    }

    pub fn expect_written(&mut self, expr: &Expr, ty: &syn::Type) {
        self.expect(expr, || Expected::Written(Box::new(ty.clone())));
    }

    /// Passes on what is known of a list's type, and adds nothing to it: an earlier element may decide that.
    pub fn expect_of_elements(&mut self, list: &Compose, expected: &TokenStream) {
        for (position, operand) in list.operands.iter().enumerate() {
            let Operand::Value(element) = operand else { continue };
            if needs_a_type(element) {
                let (tie, mut elements) =
                    (self.shared_tie(), vec![quote!((loop {})); list.operands.len()]);
                elements[position] = quote!(#tie.any());
                self.emit(self.hinting(expected, &(list.template)(&elements)));
                self.expect(element, || Expected::Token(quote!(#tie)));
            }
        }
    }

    /// A statement that has a value coerced to the type of `expected`, if that is known by now. It never runs.
    pub fn hinting(&self, expected: &TokenStream, value: &TokenStream) -> TokenStream {
        let support = self.support;
        quote!(if false { loop {} #expected.hints(!#support::Hint(#value)) })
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

    /// rustc checks the arms in turn, and so a branch before the end of an earlier one that awaits. Natively that may have
    /// settled a type: of a variable that both use, or of the value, to which this one is then coerced.
    pub fn must_wait_its_turn<'e>(
        &self,
        dest: &Dest,
        branch: &Expr,
        earlier: impl Iterator<Item = &'e Expr>,
    ) -> bool {
        let body = self.body;
        let uses_an_open_one = |it: &Expr| {
            body.uses[it.uses()].iter().any(|used| {
                used.variable < it.first_variable && body.variable(used.variable).seems_open
            })
        };
        let looks_coerced = innermost(branch).is_some_and(|it| match &it.kind {
            Kind::Compose(it) if it.form == Form::Function => it.seems_to_allocate(),
            kind => matches!(kind, Kind::Borrow { .. }),
        });
        let is_coerced = matches!(dest, Dest::Carry(_))
            && !self.finds_a_common_type(dest)
            && looks_coerced
            && !branch.awaits;
        let mut awaiting = earlier.filter(|it| it.awaits).peekable();
        awaiting.peek().is_some()
            && (is_coerced || uses_an_open_one(branch) && awaiting.any(uses_an_open_one))
    }

    pub fn go_on_in_an_arm_of_its_own(&mut self) {
        let own = self.new_label("Otherwise");
        self.goto(own, None);
        self.enter(own);
    }
}
