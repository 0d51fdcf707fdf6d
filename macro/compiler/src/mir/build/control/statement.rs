//! Lowers statements.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::pattern::Bindings;
use crate::front::spelling::is_capitalised;
use crate::front::tokens::{local, passing, respanned};
use crate::hir::{Destructure, Expr, Kind, LoopType, Stmt, StmtKind, VarId};
use crate::mir::Origin;
use crate::mir::build::macros::macro_call::MacroStatement;
use crate::mir::build::macros::region::{Extent, Region};
use crate::mir::build::moves::arrays::Way;
use crate::mir::build::operands::place::without_destructors;
use crate::mir::build::{Dest, Lowerer, ScopeId, TempScope, Temps, is_split};
use crate::mir::{Action, NodeId, SlotId, Step};

/// Whether the last statement of a block that has an await may declare ordinary variables.
pub fn can_bind_natively(stmt: &Stmt) -> bool {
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
    pub fn stmt(&mut self, stmt: &Stmt, bindings: Bindings, block: ScopeId) -> TokenStream {
        let scope = self.open_scope();
        let extended = Some(TempScope { scope: block, outlasts: bindings != Bindings::Native });
        let (temps, let_temps) = (Temps::new(scope), Temps { extended, ..Temps::new(scope) });
        if matches!(stmt.kind, StmtKind::Destructure(_)) {
            self.note_unwind(Way::MayUnwind);
        }
        if bindings != Bindings::Native {
            self.refuse_early_borrowed_macro(stmt);
        }
        let mut code = match &stmt.kind {
            StmtKind::Bind { variable, pattern, ty, init } => {
                let (variable, ty) = (*variable, ty.as_ref());
                let Some(init) = init else {
                    self.leave_scope(scope);
                    return self.bind(variable, pattern, ty, None, bindings);
                };
                let extent = Extent::of(init, let_temps);
                let (value, region) = self.region(Some(init), extent, |this| {
                    this.initialiser(init, ty, let_temps, bindings)
                });
                let code =
                    self.bind_lending(variable, pattern, ty, (value, region, init), bindings);
                let is_taken = matches!(&init.without_parens().kind, Kind::Read(place)
                    if place.variable().is_some_and(|id| self.is_stored(self.body.use_(id))));
                let variable = Some(self.body.variable(variable));
                let bare =
                    variable.filter(|it| is_taken && bindings == Bindings::Native && !it.mutable);
                [code, self.confirm_bindings(bare.into_iter().map(|it| &it.name))]
                    .into_iter()
                    .collect()
            }
            StmtKind::Destructure(it) => {
                self.region(None, Extent::Closed, |this| this.destructure(it, bindings, let_temps))
                    .0
            }
            StmtKind::Unit(expr) if is_split(expr) => {
                self.deliver_to(&Dest::Discard, expr, temps);
                TokenStream::new()
            }
            StmtKind::Semi(expr @ Expr { kind: Kind::Loop(it), .. })
                if is_split(expr) && it.ty != LoopType::Other =>
            {
                self.deliver_to(&Dest::Discard, expr, temps);
                TokenStream::new()
            }
            StmtKind::Semi(expr @ Expr { kind: Kind::Macro(call), .. }) => {
                match self.macro_statement(expr, call, bindings) {
                    MacroStatement::Bare(statements) => statements,
                    MacroStatement::Enclosed(expression) => quote!(#expression;),
                }
            }
            StmtKind::Semi(expr) | StmtKind::Unit(expr) => self.expression_statement(expr, temps),
            StmtKind::Item(item) => item.clone(),
            StmtKind::LocalMacro(it) => self.local_macro(it, bindings),
        };
        if !matches!(stmt.kind, StmtKind::Destructure(_)) {
            self.note_unwind(Way::MayUnwind);
        }
        let slots = self.leave_scope(scope);
        code.extend(self.drops(&slots));
        if bindings == Bindings::Native {
            self.unguarded.extend(slots);
        }
        code
    }

    fn expression_statement(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let extent = Extent::of(expr, temps);
        let (value, region) = self.region(Some(expr), extent, |this| this.value(expr, temps));
        if region.loans.is_empty() {
            return self.statement(value);
        }
        let code = self.lend_around(region, Some(expr), quote!({ #value; }));
        let diverges = self.out.flow.cursor.is_none().then(|| quote!(loop {};));
        quote!(#code; #diverges)
    }

    fn initialiser(
        &mut self,
        init: &Expr,
        ty: Option<&syn::Type>,
        temps: Temps,
        bindings: Bindings,
    ) -> TokenStream {
        let region = self.macros.regions.last_mut().expect("the `let` has opened one");
        (region.is_stored, region.binds_untyped) = (bindings != Bindings::Native, ty.is_none());
        if let Bindings::Stored(scope) = bindings {
            let borrow = ty.and_then(|ty| self.extended_borrow(init, Some(ty), temps));
            if let Some(value) = borrow.or_else(|| self.extending_macro(init, temps, scope)) {
                return value;
            }
        }
        ty.into_iter().for_each(|it| self.expect_written(init, it));
        let value = self.value(init, temps);
        if bindings != Bindings::Native {
            return value;
        }
        let others = usize::from(init.finishes_with_temporaries());
        self.with_temporaries(value, temps.usual.scope, others)
    }

    /// As `bind`, for a value whose macros need loans. The variable gets it while they last.
    fn bind_lending(
        &mut self,
        variable: VarId,
        pattern: &TokenStream,
        ty: Option<&syn::Type>,
        (init, region, source): (TokenStream, Region, &Expr),
        bindings: Bindings,
    ) -> TokenStream {
        if region.loans.is_empty() {
            return self.bind(variable, pattern, ty, Some(init), bindings);
        }
        // A variable owns the value while the temporaries drop, and none of them is extended.
        let (initial, annotation, support) = (local("initial"), ty.into_iter(), self.support);
        let init = quote!({ let #initial #(: #annotation)* = #support::then(#init, ()); #initial });
        let init = self.lend_around(region, Some(source), init);
        self.bind(variable, pattern, ty, Some(init), bindings)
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
        let init = init.map(|it| self.confirm_number(variable, it));
        let Bindings::Stored(scope) = bindings else {
            self.native_values += 1;
            let (ty, init) = (ty.into_iter(), init.into_iter());
            return quote!(let #pattern #(: #ty)* #(= #init)*;);
        };
        let slot = self.store(variable, scope, Origin::Let);
        self.slot(slot).ty = ty.cloned();
        let name = &self.body.variable(variable).name;
        if is_capitalised(name) {
            // It may be a unit struct, which binds nothing.
            let (slot, check) = (self.name(slot), without_destructors([name]));
            let check = self.check(quote!({ let #name = #slot.ty().any(); #check }));
            self.out.shared.push(check);
        }
        let Some(init) = init else { return TokenStream::new() };
        let slot = self.act(slot, Action::Set);
        let set = passing(&slot, "set", &init);
        quote!(#set;)
    }

    fn confirm_number(&mut self, variable: VarId, value: TokenStream) -> TokenStream {
        if !self.body.numbers.contains(&variable) {
            return value;
        }
        let (support, span) = (self.support, self.body.variable(variable).name.span());
        let check = self.check(respanned(quote!(#support::number), span));
        if self.is_probe() { quote!(#check(#value)) } else { value }
    }

    fn destructure(&mut self, it: &Destructure, bindings: Bindings, temps: Temps) -> TokenStream {
        let Some(init) = &it.init else { return self.declare(it, bindings) };
        let first_slot = self.out.slots.len();
        if let (Some(value), Some(ty)) = (init.as_value(), &it.ty) {
            self.expect_written(value, ty);
        }
        // A `ref` binding extends the temporary that it borrows from.
        let binds_ref = it.pattern.extends_its_value();
        // `with_temporaries` cannot wrap a place, so all of its temporaries get slots.
        let temps = temps.held_if(init.awaits && init.as_value().is_none());
        let test = self.sorted_let(it, temps).unwrap_or_else(|| {
            self.native_test(
                (&it.pattern, it.ty.as_ref()),
                init,
                temps,
                binds_ref,
                it.otherwise.is_some(),
            )
        });
        let (mut pattern, mut value) = (test.pattern, test.value);
        if test.is_verbatim && bindings != Bindings::Native {
            pattern = self.checked_pattern(&it.pattern, pattern);
        }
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
            temporaries
                .retain(|slot| slot.0 >= first_slot && self.out.slots[slot.0].heir_of.is_none());
            self.let_else(
                quote!(let #pattern #(: #ty)* = #value),
                (otherwise, test.first_move),
                &temporaries,
            )
        } else {
            let otherwise = test.otherwise.iter();
            quote!(let #pattern #(: #ty)* = #value #(else { #otherwise })*;)
        };
        let keep = self.keep_bindings(&it.pattern, bindings, |name| quote!(#name));
        // Even with no binding, it may keep a temporary.
        self.native_values += usize::from(bindings == Bindings::Native && init.makes_temporaries());
        // Nothing later must see the bindings, which their slots have replaced.
        let is_done = !code.is_empty() && !keep.is_empty();
        if is_done { quote!({ #code #keep }) } else { quote!(#code #keep) }
    }

    /// The initialiser's temporaries drop before the `else` block runs.
    fn let_else(
        &mut self,
        head: TokenStream,
        (otherwise, first_move): (&Expr, NodeId),
        temporaries: &[SlotId],
    ) -> TokenStream {
        let matched = self.out.flow.cursor;
        self.out.flow.cursor = self.failure_of_a_pattern(first_move);
        if !otherwise.awaits {
            let (drops, otherwise) =
                (self.drops(temporaries), self.block_region(otherwise, Temps::NATIVE));
            self.out.flow.cursor = matched;
            return if drops.is_empty() {
                quote!(#head else #otherwise;)
            } else {
                quote!(#head else { #drops #otherwise };)
            };
        }
        let (parent, entry, leave) = (self.segment(), self.entry(), self.poll_again());
        self.attach(parent, Step::LetElse { head, otherwise: entry.segment, leave });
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
            quote!(let _ = #slot.ty().tie(#name);)
        });
        let ties: TokenStream = ties.collect();
        let typed =
            ty.iter().map(|ty| quote!(if false { let #pattern: #ty = #support::any(); #ties }));
        typed.collect()
    }
}
