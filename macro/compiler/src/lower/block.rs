//! Lowers the function's body, blocks and statements.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::pattern::Bindings;
use super::slots::Origin;
use super::{Dest, Home, Lowerer, ScopeId, TempScope, Temps, is_split};
use crate::flow::{Action, SlotId};
use crate::options::Edition;
use crate::tokens::braces;
use crate::tree::{Block, BlockExpr, Destructure, Expr, Kind, Stmt, StmtKind, VarId};

/// The end of a block that has an await.
struct Rest<'b> {
    /// The statements that follow the last await. Their variables need no slots.
    statements: TokenStream,
    tail: Option<&'b Expr>,
    tail_temps: Temps,
}

impl Lowerer<'_> {
    pub(super) fn function(&mut self) {
        let body = self.body;
        self.out.flow.node([]);
        // Each argument has a scope, so that it drops right after the bindings of its pattern.
        let arguments = body.parameters.iter().enumerate().map(|(position, parameter)| {
            let scope = self.open_scope();
            let slot = self.store(parameter.variable, scope, Origin::Argument(position));
            self.act(slot, Action::Set);
            (slot, scope)
        });
        let arguments: Vec<_> = arguments.collect();
        self.enter_start();

        for (parameter, (slot, scope)) in body.parameters.iter().zip(arguments) {
            let bindings =
                if body.block.awaits { Bindings::Stored(scope) } else { Bindings::Native };
            if bindings == Bindings::Native {
                let taken = self.check_out(parameter.variable, slot);
                self.emit(taken);
            }
            if let Some(destructure) = &parameter.destructure {
                let code = self.stmt(destructure, bindings, scope);
                self.emit(code);
            }
        }
        let temps = Temps::new(self.open_scope());
        if body.block.awaits {
            self.block_to(&Dest::Return, &body.block, temps);
        } else {
            let value = self.native_block(&body.block, temps);
            self.deliver(&Dest::Return, value);
        }
    }

    /// Moves a variable from its slot to the stack, under its own name.
    pub(super) fn check_out(&mut self, variable: VarId, slot: SlotId) -> TokenStream {
        self.homes[variable.0] = Home::Native;
        let (name, slot) =
            (self.native_name(&self.body.variable(variable).name), self.act(slot, Action::Take));
        let mutable = self.body.variable(variable).mutable.then(|| quote!(mut));
        quote!(let #mutable #name = #slot.take();)
    }

    /// The residual of a block that has no label, or no await.
    pub(super) fn block_expr(&mut self, it: &BlockExpr, temps: Temps) -> TokenStream {
        let (prefix, block) = (&it.prefix, &it.block);
        match &it.label {
            Some((label, target)) => self.native_labelled_block(label, *target, block, temps),
            None if block.awaits => self.block_value(block, temps),
            None => {
                let block = self.native_block(block, temps);
                quote!(#prefix #block)
            }
        }
    }

    pub(super) fn native_block(&mut self, block: &Block, temps: Temps) -> TokenStream {
        let (outer_variables, scope) = (self.native_variables, self.open_scope());
        let mut code: TokenStream =
            block.stmts.iter().map(|stmt| self.stmt(stmt, Bindings::Native, scope)).collect();
        let temps = match self.context.edition {
            Edition::Before2024 => temps,
            Edition::Since2024 => Temps::NATIVE.extending(temps),
        };
        code.extend(block.tail.as_ref().map(|tail| self.value(tail, temps)));
        self.leave_scope(scope);
        self.native_variables = outer_variables;
        braces(block.span, code)
    }

    /// Emits the statements up to the last await.
    fn block_start<'b>(&mut self, block: &'b Block, scope: ScopeId, temps: Temps) -> Rest<'b> {
        let tail = block.tail.as_deref();
        let last = match block.stmts.iter().rposition(|stmt| stmt.awaits) {
            Some(last) if !tail.is_some_and(|tail| tail.awaits) => {
                last + usize::from(is_whole(&block.stmts[last]))
            }
            _ => block.stmts.len(),
        };
        let (stored, native) = block.stmts.split_at(last);
        for stmt in stored {
            let code = self.stmt(stmt, Bindings::Stored(scope), scope);
            self.emit(code);
        }
        let statements =
            native.iter().map(|stmt| self.stmt(stmt, Bindings::Native, scope)).collect();
        let tail_temps = match self.context.edition {
            Edition::Before2024 => temps,
            Edition::Since2024 => Temps::new(self.open_scope()).extending(temps),
        };
        Rest { statements, tail, tail_temps }
    }

    /// The rest of a block as one expression. A block that diverges has any type.
    fn block_end(&mut self, rest: Rest<'_>) -> TokenStream {
        let tail = rest.tail.map(|tail| self.value(tail, rest.tail_temps));
        let statements = rest.statements;
        let diverges = self.out.flow.cursor.is_none() && statements.is_empty();
        let tail = tail.or_else(|| diverges.then(|| quote!(loop {})));
        quote!(#statements #tail)
    }

    fn block_value(&mut self, block: &Block, temps: Temps) -> TokenStream {
        let (outer_variables, scope) = (self.native_variables, self.open_scope());
        let rest = self.block_start(block, scope, temps);
        let end = self.block_end(rest);
        let guard = self.scope_guard(scope);
        self.native_variables = outer_variables;
        braces(block.span, quote!(#guard #end))
    }

    pub(super) fn block_to(&mut self, dest: &Dest, block: &Block, temps: Temps) {
        let (outer_variables, scope) = (self.native_variables, self.open_scope());
        let rest = self.block_start(block, scope, temps);
        match rest.tail {
            Some(tail) if is_split(tail) && self.can_deliver_in_place(tail, scope) => {
                self.deliver_to(dest, tail, rest.tail_temps);
            }
            Some(tail) if matches!(dest, Dest::Return) && !self.outlives_block(tail) => {
                self.emit(rest.statements);
                let value = self.value(tail, rest.tail_temps);
                self.deliver(dest, value);
            }
            tail => {
                let is_bare = rest.statements.is_empty();
                let end = self.block_end(rest);
                let is_late = tail.is_some_and(|tail| self.outlives_block(tail));
                let guard = if is_late { self.scope_guard(scope) } else { None };
                match guard {
                    None if is_bare && !end.is_empty() => self.deliver(dest, end),
                    guard => self.deliver(dest, braces(block.span, quote!(#guard #end))),
                }
            }
        }
        if self.scopes.len() > scope.0 {
            self.close_scope(scope);
        }
        self.native_variables = outer_variables;
    }

    /// Before 2024, the temporaries of a block's tail outlive the block's variables.
    fn outlives_block(&self, tail: &Expr) -> bool {
        self.context.edition == Edition::Before2024 && has_temporaries(tail)
    }

    /// False for a block in tail position whose own tail's temporaries must outlive `scope`.
    fn can_deliver_in_place(&self, tail: &Expr, scope: ScopeId) -> bool {
        let is_plain_block = matches!(&tail.kind, Kind::Block(block) if block.label.is_none());
        let outlive =
            self.context.edition == Edition::Before2024 && !self.scopes[scope.0].is_empty();
        !(is_plain_block && outlive)
    }

    /// Lowers an expression that is a temporary scope of its own, such as a condition.
    pub(super) fn scoped_value(&mut self, expr: &Expr) -> TokenStream {
        let scope = self.open_scope();
        let value = self.value(expr, Temps::new(scope));
        self.guarded(scope, value)
    }

    /// Leaves a scope whose slots must drop once `value` has been evaluated.
    pub(super) fn guarded(&mut self, scope: ScopeId, value: TokenStream) -> TokenStream {
        match self.scope_guard(scope) {
            Some(guard) => quote!({ #guard #value }),
            None => value,
        }
    }

    /// Gives the code that finishes the statement. `block` is the scope that it stands in.
    fn stmt(&mut self, stmt: &Stmt, bindings: Bindings, block: ScopeId) -> TokenStream {
        let scope = self.open_scope();
        let extended = Some(TempScope { scope: block, outlasts: bindings != Bindings::Native });
        let (temps, let_temps) = (Temps::new(scope), Temps { extended, ..Temps::new(scope) });
        let mut code = match &stmt.kind {
            StmtKind::Bind { variable, pattern, ty, init } => {
                let init = init.as_ref().map(|init| match ty {
                    Some(ty) if is_split(init) && !matches!(init.kind, Kind::Block(_)) => {
                        self.carried(init, let_temps, Some(ty))
                    }
                    _ => self.value(init, let_temps),
                });
                self.bind(*variable, pattern, ty.as_ref(), init, bindings)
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
        code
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
            self.native_variables += 1;
            let (ty, init) = (ty.into_iter(), init.into_iter());
            return quote!(let #pattern #(: #ty)* #(= #init)*;);
        };
        let slot = self.store(variable, scope, Origin::Let);
        self.slot(slot).ty = ty.cloned();
        let Some(init) = init else { return TokenStream::new() };
        let slot = self.act(slot, Action::Set);
        quote!(#slot.set(#init);)
    }

    fn destructure(&mut self, it: &Destructure, bindings: Bindings, temps: Temps) -> TokenStream {
        let Some(init) = &it.init else { return self.declare(it, bindings) };
        let first_slot = self.out.slots.len();
        // A `ref` binding extends the temporary that it borrows from.
        let binds_ref = it.pattern.has_ref();
        let test = self.native_test(&it.pattern, init, temps, binds_ref, it.otherwise.is_some());
        let (pattern, mut value) = (test.pattern, test.value);
        let ty = it.ty.iter().filter(|_| test.is_verbatim);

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
            self.native_variables += it.pattern.bindings.len();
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

/// Whether a statement must be finished before the rest of its block begins.
fn is_whole(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Destructure(it) if it.otherwise.iter().any(|it| it.awaits))
}

/// False only where syntax shows that the residual makes no temporary.
fn has_temporaries(tail: &Expr) -> bool {
    match &tail.kind {
        Kind::Constant(_) | Kind::Await(..) => false,
        Kind::Read(place) => place.variable().is_none() || place.is_indexed(),
        Kind::Compose(compose) => compose.operands.iter().any(|operand| match operand {
            crate::tree::Operand::Value(value) => has_temporaries(value),
            crate::tree::Operand::Inspected(_) => true,
        }),
        _ => true,
    }
}
