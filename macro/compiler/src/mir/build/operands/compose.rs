//! Lowers calls, constructors, operators and known macros, by the form that joins their operands.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;

use super::operand::{Coercion, OperandRef, Operands, Signature};
use super::place::is_raw;
use crate::front::tokens::{importable, leading, respanned, without_arguments};
use crate::hir::{Compose, ExprId, Form, Kind, Operand, Promotion};
use crate::mir::build::question::Ties;
use crate::mir::build::{Lowerer, ScopeId, Temps};

/// Since this version, `let` also extends the temporaries in `Some(&temporary())`.
const CONSTRUCTORS_EXTEND: bool = rustversion::cfg!(since(1.89));

fn boxes_an_awaiting_macro(call: &Compose) -> bool {
    matches!(&call.operands[..], [Operand::Value(it)] if it.as_awaited_macro().is_some())
        && call.seems_to_allocate()
}

impl Lowerer<'_> {
    pub fn compose(
        &mut self,
        (compose, id): (&Compose, ExprId),
        around: Option<Span>,
        temps: Temps,
    ) -> TokenStream {
        let operands = compose.operands.iter().map(|operand| match operand {
            Operand::Value(value) => OperandRef::Value(value),
            Operand::Inspected(place) => OperandRef::Inspected(place),
        });
        let (operands, template): (Vec<_>, _) = (operands.collect(), &*compose.template);
        // The operands of `vec!` and the like lie deeper in its expansion.
        let is_interleaved = temps.is_terminal
            && !matches!(compose.form, Form::Vec | Form::Other | Form::Arguments | Form::Try)
            && self.interleave(false, &operands);
        let is_called = matches!(compose.form, Form::Function | Form::Exit);
        let is_extending = is_called && temps.extended.is_some();
        let may_extend =
            is_extending && (temps.usual.outlasts || operands.iter().any(|it| it.awaits()));
        // The expected type of a constructor's result decides those of its operands.
        let expected = self.expected.remove(&id).map(|it| it.token(self.support));
        if let (Some(expected), Form::Aggregate | Form::Vec) = (&expected, compose.form) {
            self.expect_of_elements(compose, expected);
        }
        let guided = |operands: &[TokenStream]| {
            let (whole, expected) = (template(operands), expected.iter());
            expected.fold(whole, |whole, it| quote!(#it.tie(#whole)))
        };
        let (temps, coercion) = match compose.form {
            Form::Paren => return template(&[self.operand(operands[0], temps)]),
            Form::Aggregate | Form::Cast => (temps, Coercion::ByContext),
            Form::Struct => (temps, Coercion::By(&guided)),
            Form::Constructor { .. } if CONSTRUCTORS_EXTEND => (temps, Coercion::By(&guided)),
            // What it holds has no expected type, and the context may unsize it.
            Form::Function if boxes_an_awaiting_macro(compose) => (temps.inner(), Coercion::None),
            Form::Constructor { .. } | Form::Function | Form::Exit => {
                (temps.inner(), Coercion::By(&guided))
            }
            Form::Vec | Form::Other | Form::Arguments | Form::InclusiveRange => {
                (temps.inner(), Coercion::ByContext)
            }
            Form::Operator => (temps.inner(), Coercion::Operator),
            Form::Repeat { .. } | Form::Try => (temps.inner(), Coercion::None),
            Form::Scoped | Form::Diverging(_) => {
                return self.scoped_macro(template, &operands, &[]);
            }
            Form::FailsWith { first, .. } => {
                let (tested, on_failure) = operands.split_at(first);
                return match compose.form.is_scope() {
                    true => self.scoped_macro(template, tested, on_failure),
                    false => template(&self.test_operands(tested, on_failure, temps.inner())),
                };
            }
        };
        let temps = Temps { is_terminal: is_interleaved, ..temps };
        let count_extended = |this: &Self| temps.extended.map(|it| this.scopes[it.scope.0].len());
        let (extended, in_constant) = (count_extended(self), self.in_constant);
        let is_doubtful = is_extending && !self.confirm_function(template, &operands);
        self.doubtful_calls += usize::from(is_doubtful);
        let mut lowered = self.operands(&operands, temps, coercion);
        self.doubtful_calls -= usize::from(is_doubtful);
        if may_extend {
            self.shorten_borrows(&operands, &mut lowered.tokens);
        }
        if let (Form::Operator | Form::InclusiveRange | Form::Aggregate | Form::Cast, Some(first)) =
            (compose.form, lowered.tokens.first_mut())
        {
            *first = leading(std::mem::take(first));
        }
        if compose.form == Form::Try {
            self.note_return(ScopeId(self.scopes.len()));
        }
        let mut whole = template(&lowered.tokens);
        let has_extended = count_extended(self) != extended;
        if is_called && operands.iter().any(|it| it.awaits()) {
            whole = self.confirm_callee(whole);
        }
        if matches!(compose.form, Form::Constructor { .. }) && (in_constant || has_extended) {
            if has_extended {
                self.confirm_no_alias(template);
            }
            whole = self.confirm_constructor(template, whole);
        }
        self.typed(&Operands { around, ..lowered }, whole)
    }

    /// Only a constructor can stand in a pattern.
    fn confirm_constructor(&mut self, template: Signature<'_>, call: TokenStream) -> TokenStream {
        let mut ties = Ties::default();
        let (token, pattern) = (ties.token(), template(&[quote!(..)]));
        let check = self.check(quote!(if let #pattern = #token.any() {}));
        if self.is_probe() { self.asked(&ties, &quote!(#token.tie(#call)), &check) } else { call }
    }

    /// `let` extends nothing through a variant that is named by way of `Self` or an alias. Such a path cannot
    /// be imported.
    fn confirm_no_alias(&mut self, template: Signature<'_>) {
        let Ok(syn::ExprCall { func, .. }) = syn::parse2(template(&[])) else { return };
        if let syn::Expr::Path(syn::ExprPath { path, .. }) = &*func {
            let is_qualified = path.segments.len() > 1;
            let named =
                is_qualified.then(|| importable(without_arguments(path), Span::call_site()));
            let check = self.check(named.unwrap_or_default());
            self.out.confirmations.extend(check);
        }
    }

    /// Whether it is sure that `let` extends no temporary through this call. No variable can hide a
    /// tuple struct, which settles that for a bare name.
    fn confirm_function(&mut self, template: Signature<'_>, operands: &[OperandRef<'_>]) -> bool {
        let extends =
            |it: &OperandRef<'_>| matches!(it, OperandRef::Value(it) if it.extends_temporaries());
        if !operands.iter().any(extends) {
            return true;
        }
        let call: Vec<_> = template(&[]).into_iter().collect();
        let [TokenTree::Ident(name), _] = &call[..] else { return false };
        let check = self.check(quote!({ let #name = (); }));
        self.out.confirmations.extend(check);
        true
    }

    /// Were the function a constructor, `let` would extend the temporaries that these borrow. They
    /// end with the statement, and so must the borrows.
    fn shorten_borrows(&mut self, operands: &[OperandRef<'_>], tokens: &mut [TokenStream]) {
        for (operand, tokens) in operands.iter().zip(tokens) {
            let OperandRef::Value(value) = operand else { continue };
            let Kind::Borrow { operator, mutable, place } = &value.without_parens().kind else {
                continue;
            };
            if place.variable().is_none()
                && !is_raw(operator)
                && value.promotion() != Promotion::Likely
            {
                let (support, brief) = (self.support, respanned(quote!(&mut ()), place.span));
                let briefly = if *mutable { quote!(briefly_mut) } else { quote!(briefly) };
                *tokens = quote!(#support::#briefly(#tokens, #brief));
                // If a shared reference is expected, its type no longer reaches the value.
                if let Some(root) = place.as_value().filter(|_| *mutable) {
                    *tokens = self.loaded_late(root, std::mem::take(tokens));
                }
            }
        }
    }

    /// A macro that is a temporary scope. It evaluates `on_failure` only on its way out.
    fn scoped_macro(
        &mut self,
        template: Signature<'_>,
        operands: &[OperandRef<'_>],
        on_failure: &[OperandRef<'_>],
    ) -> TokenStream {
        let scope = self.open_scope();
        let tokens = self.test_operands(operands, on_failure, Temps::new(scope));
        self.guarded(scope, template(&tokens))
    }

    fn test_operands(
        &mut self,
        operands: &[OperandRef<'_>],
        on_failure: &[OperandRef<'_>],
        temps: Temps,
    ) -> Vec<TokenStream> {
        let mut tokens = self.operands(operands, temps, Coercion::None).tokens;
        let passed = self.out.flow.cursor;
        for &operand in on_failure {
            tokens.push(self.operand(operand, Temps::NATIVE));
        }
        self.out.flow.cursor = passed;
        tokens
    }
}
