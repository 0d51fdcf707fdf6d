//! Lowers statements.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::pattern::Bindings;
use super::place::without_destructors;
use super::slots::Origin;
use super::{Dest, Lowerer, ScopeId, TempScope, Temps, is_split};
use crate::flow::{Action, SlotId};
use crate::tokens::is_capitalised;
use crate::tree::{Destructure, Expr, Kind, Stmt, StmtKind, VarId};

/// Whether the last statement of a block that has an await may declare ordinary variables.
pub(super) fn can_bind_natively(stmt: &Stmt) -> bool {
    // Where `let` extends a temporary, `with_temporaries` cannot wrap the value.
    match &stmt.kind {
        StmtKind::Bind { init: Some(init), .. } => !init.extends_temporaries(),
        StmtKind::Destructure(it) => {
            let is_plain = |value: &Expr| !value.extends_temporaries() && !it.pattern.has_ref();
            !it.otherwise.iter().any(|it| it.awaits)
                && it.init.iter().all(|init| init.as_value().is_some_and(is_plain))
        }
        _ => true,
    }
}

impl Lowerer<'_> {
    /// Gives the code that finishes the statement. `block` is the scope that it stands in.
    pub(super) fn stmt(&mut self, stmt: &Stmt, bindings: Bindings, block: ScopeId) -> TokenStream {
        let scope = self.open_scope();
        let extended = Some(TempScope { scope: block, outlasts: bindings != Bindings::Native });
        let (temps, let_temps) = (Temps::new(scope), Temps { extended, ..Temps::new(scope) });
        let mut code = match &stmt.kind {
            StmtKind::Bind { variable, pattern, ty, init } => {
                let value = init.as_ref().map(|init| match ty {
                    Some(ty) if is_split(init) && !matches!(init.kind, Kind::Block(_)) => {
                        self.carried(init, let_temps, Some(ty))
                    }
                    _ => self.value(init, let_temps),
                });
                let value = match (init, value) {
                    (Some(init), Some(value)) if bindings == Bindings::Native => {
                        let others = usize::from(init.finishes_with_temporaries());
                        Some(self.with_temporaries(value, scope, others))
                    }
                    (_, value) => value,
                };
                self.bind(*variable, pattern, ty.as_ref(), value, bindings)
            }
            StmtKind::Destructure(it) => self.destructure(it, bindings, let_temps),
            StmtKind::Unit(expr) if is_split(expr) => {
                self.deliver_to(&Dest::Discard, expr, temps);
                TokenStream::new()
            }
            StmtKind::Semi(Expr { kind: Kind::Macro(call), .. }) => {
                self.macro_statement(call, bindings)
            }
            StmtKind::Semi(expr) | StmtKind::Unit(expr) => {
                let value = self.value(expr, temps);
                self.statement(value)
            }
            StmtKind::Item(item) => item.clone(),
            StmtKind::LocalMacro(item, mentions) => self.local_macro(item, mentions, bindings),
        };
        let slots = self.leave_scope(scope);
        code.extend(self.drops(&slots));
        if bindings == Bindings::Native {
            self.unguarded.extend(slots);
        }
        code
    }

    /// Should one temporary's destructor panic, the rest must still drop before the ordinary
    /// variables that `value` is for. `others` counts those that have no slots.
    fn with_temporaries(
        &mut self,
        value: TokenStream,
        scope: ScopeId,
        others: usize,
    ) -> TokenStream {
        if self.scopes[scope.0].is_empty() || self.scopes[scope.0].len() + others < 2 {
            return value;
        }
        let slots: Vec<_> = self.scopes[scope.0].drain(..).rev().collect();
        let (ends, support) = (self.end(&slots), self.support);
        let names = ends.iter().map(|&(slot, _)| self.name(slot));
        quote!(#support::dropping(&(#(#names.scope(),)*), #value))
    }

    fn bind(
        &mut self,
        variable: VarId,
        pattern: &TokenStream,
        ty: Option<&syn::Type>,
        init: Option<TokenStream>,
        bindings: Bindings,
    ) -> TokenStream {
        let Bindings::Stored(scope) = bindings else {
            self.native_values += 1;
            let (ty, init) = (ty.into_iter(), init.into_iter());
            return quote!(let #pattern #(: #ty)* #(= #init)*;);
        };
        let slot = self.store(variable, scope, Origin::Let);
        self.slot(slot).ty = ty.cloned();
        let name = &self.body.variable(variable).name;
        if self.is_probe() && is_capitalised(name) {
            // It may be a unit struct, which binds nothing.
            let (slot, check) = (self.name(slot), without_destructors([name]));
            self.emit(quote!({ let #name = #slot.ty().any(); #check }));
        }
        let Some(init) = init else { return TokenStream::new() };
        let slot = self.act(slot, Action::Set);
        quote!(#slot.set(#init);)
    }

    fn destructure(&mut self, it: &Destructure, bindings: Bindings, temps: Temps) -> TokenStream {
        let Some(init) = &it.init else { return self.declare(it, bindings) };
        let first_slot = self.out.slots.len();
        // A `ref` binding extends the temporary that it borrows from.
        let binds_ref = it.pattern.has_ref();
        // `with_temporaries` cannot wrap a place, so all of its temporaries get slots.
        let temps = temps.held_if(init.awaits && init.as_value().is_none());
        let test = self.native_test(&it.pattern, init, temps, binds_ref, it.otherwise.is_some());
        let (pattern, mut value) = (test.pattern, test.value);
        let ty = it.ty.iter().filter(|_| test.is_verbatim);
        if init.as_value().is_some() && !binds_ref {
            value = self.with_temporaries(value, temps.usual.scope, 1);
        }

        let code = if let Some(otherwise) = &it.otherwise {
            if matches!(value.clone().into_iter().last(), Some(TokenTree::Group(last))
                if last.delimiter() == Delimiter::Brace)
            {
                value = quote!((#value));
            }
            let mut temporaries: Vec<_> = self.slots_from(ScopeId::OUTERMOST);
            temporaries.retain(|slot| slot.0 >= first_slot);
            self.let_else(quote!(let #pattern #(: #ty)* = #value), otherwise, &temporaries)
        } else {
            quote!(let #pattern #(: #ty)* = #value;)
        };
        let keep = self.keep_bindings(&it.pattern, bindings, |name| quote!(#name));
        // Even with no binding, it may keep a temporary.
        self.native_values += usize::from(bindings == Bindings::Native && init.makes_temporaries());
        quote!(#code #keep)
    }

    /// The initialiser's temporaries drop before the `else` block runs.
    fn let_else(
        &mut self,
        head: TokenStream,
        otherwise: &Expr,
        temporaries: &[SlotId],
    ) -> TokenStream {
        let matched = self.out.flow.cursor;
        if !otherwise.awaits {
            let (drops, otherwise) =
                (self.drops(temporaries), self.value(otherwise, Temps::NATIVE));
            self.out.flow.cursor = matched;
            return if drops.is_empty() {
                quote!(#head else #otherwise;)
            } else {
                quote!(#head else { #drops #otherwise };)
            };
        }
        let (parent, entry, again) = (self.segment(), self.entry(), self.poll_again());
        self.attach(parent, vec![entry.segment], move |x| quote!(#head else { #(#x)* #again };));
        self.resume_at(entry);
        self.emit_drops(temporaries);
        self.branch_to(&Dest::Discard, otherwise, Temps::NATIVE);
        self.continue_in(parent, matched);
        TokenStream::new()
    }

    /// `let pattern;`
    fn declare(&mut self, it: &Destructure, bindings: Bindings) -> TokenStream {
        let (pattern, ty, support) = (&it.pattern.syntax, &it.ty, self.support);
        let Bindings::Stored(scope) = bindings else {
            self.native_values += it.pattern.bindings.len();
            let ty = ty.iter();
            return quote!(let #pattern #(: #ty)*;);
        };
        let ties = it.pattern.bindings.iter().map(|binding| {
            let slot = self.store(binding.variable, scope, Origin::Pattern);
            let (slot, name) = (self.name(slot), &binding.ident);
            quote!(#slot.ty().tie(#name);)
        });
        let ties: TokenStream = ties.collect();
        let typed =
            ty.iter().map(|ty| quote!(if false { let #pattern: #ty = #support::any(); #ties }));
        typed.collect()
    }
}
