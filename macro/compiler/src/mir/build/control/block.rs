//! Lowers the function's body, blocks and statements.

use proc_macro2::TokenStream;
use quote::quote;

use super::late_branches::Branch;
use super::pattern::Bindings;
use super::statement::can_bind_natively;
use crate::front::edition::Edition;
use crate::front::spelling::is_capitalised;
use crate::front::tokens::{braces, local, on_line_of};
use crate::hir::{Block, BlockExpr, Expr, Kind, Stmt, StmtKind, Use, VarId};
use crate::mir::Origin;
use crate::mir::build::macros::macro_call::MacroStatement;
use crate::mir::build::macros::region::{Ending, Extent};
use crate::mir::build::{Dest, Home, Lowerer, OutputType, ScopeId, Temps, is_split};
use crate::mir::{Action, Reach, SlotId};

/// The end of a block that has an await.
struct Rest<'b> {
    /// The statements that follow the last await. Their variables need no slots.
    statements: TokenStream,
    tail: Option<&'b Expr>,
    tail_temps: Temps,
    edition: Edition,
}

impl Lowerer<'_> {
    pub fn function(&mut self) {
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

        // Only a slot can tell the end of the body from a `return`, as an array's drops do.
        let is_parameter = |it: &&Use| body.parameters.iter().any(|to| to.variable == it.variable);
        let are_stored =
            body.block.awaits || body.uses.iter().filter(is_parameter).any(Use::may_open_array);
        for (parameter, (slot, scope)) in body.parameters.iter().zip(arguments) {
            let bindings = if are_stored { Bindings::Stored(scope) } else { Bindings::Native };
            let is_shown = body.shows_self && body.variable(parameter.variable).name == "self";
            if bindings == Bindings::Native && !is_shown {
                let taken = self.check_out(parameter.variable, slot);
                let name =
                    Some(&body.variable(parameter.variable).name).filter(|it| is_capitalised(it));
                let check = self.confirm_bindings(name.into_iter());
                self.emit(quote!(#taken #check));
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
            let outer_values = self.native_values;
            let value = self.ending(outer_values, |this| this.native_block(&body.block, temps));
            self.deliver(&Dest::Return, value);
        }
    }

    /// Lowers the end of a block that is a temporary scope. `outer_values` are not the block's own.
    fn ending(
        &mut self,
        outer_values: usize,
        lower: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let (code, region) = self.region(None, Extent::Expression, |this| {
            this.macros.regions.last_mut().expect("it has just been opened").outer_values =
                outer_values;
            lower(this)
        });
        self.lend_around(region, None, code)
    }

    fn tail(&mut self, tail: &Expr, edition: Edition, temps: Temps) -> TokenStream {
        match edition {
            Edition::Before2024 => self.value(tail, temps),
            Edition::Since2024 => self.whole_value(tail, temps, Ending::Terminal),
        }
    }

    /// Ordinary statements. The last one gives the block its type, if it has no tail.
    fn statements(&mut self, stmts: &[Stmt], block: &Block, scope: ScopeId) -> TokenStream {
        let last = stmts.len().checked_sub(1).filter(|_| block.tail.is_none());
        let code = stmts.iter().enumerate().map(|(at, stmt)| match &stmt.kind {
            StmtKind::Semi(expr @ Expr { kind: Kind::Macro(call), .. }) if Some(at) == last => {
                let (MacroStatement::Bare(code) | MacroStatement::Enclosed(code)) =
                    self.macro_statement(expr, call, Bindings::Native);
                code
            }
            _ => {
                let code = self.stmt(stmt, Bindings::Native, scope);
                [code, self.admit_borrows_of(&stmts[..=at], block)].into_iter().collect()
            }
        });
        code.collect()
    }

    /// Moves a variable from its slot to the stack, under its own name.
    pub fn check_out(&mut self, variable: VarId, slot: SlotId) -> TokenStream {
        self.homes[variable.0] = Home::Native;
        let (name, slot) =
            (self.native_name(&self.body.variable(variable).name), self.act(slot, Action::Take));
        let mutable = self.body.variable(variable).mutable.then(|| quote!(mut));
        quote!(let #mutable #name = #slot.take();)
    }

    /// The residual of a block that has no label, or no await.
    pub fn block_expr(&mut self, it: &BlockExpr, temps: Temps) -> TokenStream {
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

    pub fn native_block(&mut self, block: &Block, temps: Temps) -> TokenStream {
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let confirmations = self.check(block.confirmations.clone());
        self.block_checks.push(confirmations);
        let mut code = self.statements(&block.stmts, block, scope);
        let ends_in_update =
            block.tail.iter().any(|it| matches!(it.without_parens().kind, Kind::Update(_)));
        let temps = match block.edition {
            Edition::Before2024 => temps,
            // Any other tail stays as it is written, and so stays terminal.
            Edition::Since2024 if ends_in_update => Temps::NATIVE.extending(temps).terminal(),
            Edition::Since2024 => Temps::NATIVE.extending(temps),
        };
        code.extend(block.tail.as_ref().map(|tail| self.tail(tail, block.edition, temps)));
        self.leave_scope(scope);
        self.native_values = outer_values;
        let checks = self.block_checks.pop();
        braces(block.span, quote!(#checks #code))
    }

    /// Emits the statements up to the last await.
    fn block_start<'b>(&mut self, block: &'b Block, scope: ScopeId, temps: Temps) -> Rest<'b> {
        let tail = block.tail.as_deref();
        let last = match block.stmts.iter().rposition(|stmt| stmt.awaits) {
            Some(last) if !tail.is_some_and(|tail| tail.awaits) => {
                last + usize::from(!can_bind_natively(&block.stmts[last]))
            }
            _ => block.stmts.len(),
        };
        let (stored, native) = block.stmts.split_at(last);
        // They must see the block's items, which all arms share.
        let confirmations = self.check(block.confirmations.clone());
        self.out.confirmations.extend(confirmations);
        for stmt in stored {
            let code = self.stmt(stmt, Bindings::Stored(scope), scope);
            self.emit(code);
        }
        let statements = self.statements(native, block, scope);
        self.note_tail(scope, block, temps);
        let tail_temps = match block.edition {
            Edition::Before2024 => temps,
            Edition::Since2024 => Temps::new(self.open_scope()).extending(temps).terminal(),
        };
        Rest { statements, tail, tail_temps, edition: block.edition }
    }

    /// The rest of a block as one expression. A block that diverges has any type.
    fn block_end(&mut self, rest: Rest<'_>) -> TokenStream {
        let tail = rest.tail.map(|tail| self.tail(tail, rest.edition, rest.tail_temps));
        let statements = rest.statements;
        let diverges = self.out.flow.reach() == Reach::Never
            && (statements.is_empty() || self.out.flow.cursor.is_some());
        match tail {
            // The last statement gives the block its type.
            None if diverges && !statements.is_empty() => quote!({ #statements }; loop {}),
            None if diverges => quote!(loop {}),
            _ => quote!(#statements #tail),
        }
    }

    fn block_value(&mut self, block: &Block, temps: Temps) -> TokenStream {
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let rest = self.block_start(block, scope, temps);
        let end = self.block_end(rest);
        self.native_values = outer_values;
        let (guard, end) = self.guard_end(block, scope, end);
        braces(block.span, quote!(#guard #end))
    }

    /// Leaves a block's scope. Gives its guard, and its end.
    fn guard_end(
        &mut self,
        block: &Block,
        scope: ScopeId,
        mut end: TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        self.note_early_exits(scope);
        let (drops, frame) = (self.ending_arrays(scope), local("frame"));
        if !drops.is_empty() && self.out.flow.cursor.is_some() {
            let value = braces(block.span, end);
            end = quote!(#frame.leave(#value, || { #drops }));
        }
        (self.guard(scope), end)
    }

    /// Whether a block with no tail may have another type than `()`: only a hidden `break` leads to its end, or
    /// its last statement is a macro that awaits, and may diverge out of rustc's sight.
    fn may_never_end(&self, dest: &Dest, block: &Block) -> bool {
        let ends_in_a_macro = block.stmts.last().is_some_and(
            |it| matches!(&it.kind, StmtKind::Semi(it) if it.as_awaited_macro().is_some()),
        );
        match (dest, self.out.flow.reach()) {
            (Dest::Discard, _) => false,
            (_, Reach::Perhaps) => true,
            (Dest::Return, _) => ends_in_a_macro && self.context.output == OutputType::Written,
            (Dest::Carry(_), _) => false,
        }
    }

    pub fn block_to(&mut self, dest: &Dest, block: &Block, temps: Temps) {
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let rest = self.block_start(block, scope, temps);
        rest.tail.into_iter().for_each(|it| self.expect_at(dest, it));
        // rustc orders an array's drops apart for the end of its block, and for all returns.
        let may_return = matches!(dest, Dest::Return)
            && (rest.statements.is_empty() || !self.body.may_open_array());
        match rest.tail {
            // The block's type is `()` if a macro does lead here.
            None if self.may_never_end(dest, block) => {
                let (statements, support) = (rest.statements, self.support);
                self.deliver(dest, quote!({ { #statements }; #support::unit() }));
            }
            Some(tail) if is_split(tail) && self.can_deliver_in_place(block, scope) => {
                self.deliver_to(dest, tail, rest.tail_temps);
            }
            Some(tail) if may_return && !block.is_outlived_by_its_tail() => {
                self.emit(rest.statements);
                let temps = rest.tail_temps;
                let value = self.lending(tail, temps, Ending::Nested, |this| {
                    this.tail(tail, block.edition, temps)
                });
                let value = self.branch_value(dest, Branch::Block(block), value);
                self.deliver(dest, value);
            }
            // Its temporaries end with the statement that the block is, and outlive nothing of the block.
            Some(tail @ Expr { kind: Kind::Macro(call), .. })
                if matches!(dest, Dest::Discard)
                    && call.mentions.iter().any(|&id| self.may_need_more(id, call))
                    && block.edition == Edition::Before2024
                    && !temps.usual.outlasts
                    && self.native_values == outer_values
                    && self.slots_from(scope).is_empty() =>
            {
                self.emit(rest.statements);
                let value = self.whole_value(tail, rest.tail_temps, Ending::Nested);
                self.deliver(dest, value);
            }
            _ => {
                let is_bare = rest.statements.is_empty();
                let value = self.ending(outer_values, |this| {
                    let is_late = block.is_outlived_by_its_tail();
                    let end = this.block_end(rest);
                    match if is_late { this.guard_end(block, scope, end) } else { (None, end) } {
                        (None, end) if is_bare && !end.is_empty() => end,
                        (guard, end) => braces(block.span, quote!(#guard #end)),
                    }
                });
                let value = self.branch_value(dest, Branch::Block(block), value);
                self.deliver(dest, value);
            }
        }
        self.mark_line(on_line_of(block.end));
        if self.scopes.len() > scope.0 {
            self.close_scope(scope);
        }
        self.unguarded.retain(|slot| self.out.slots[slot.0].scope < scope);
        self.native_values = outer_values;
    }

    /// False for a block in tail position whose own tail's temporaries must outlive `scope`.
    fn can_deliver_in_place(&self, block: &Block, scope: ScopeId) -> bool {
        let is_outlived = block.edition == Edition::Before2024 && !self.scopes[scope.0].is_empty();
        !(is_outlived && block.tail.iter().any(|it| matches!(it.kind, Kind::Block(_))))
    }

    /// Lowers an expression that is a temporary scope of its own, and stays one, as a condition does.
    pub fn scoped_value(&mut self, expr: &Expr) -> TokenStream {
        if expr.awaits {
            self.terminal_value(expr)
        } else {
            self.whole_value(expr, Temps::NATIVE, Ending::Terminal)
        }
    }

    /// As `scoped_value`, for one that becomes an operand.
    pub fn terminal_value(&mut self, expr: &Expr) -> TokenStream {
        let scope = self.open_scope();
        let value = self.whole_value(expr, Temps::new(scope).terminal(), Ending::Terminal);
        self.guarded(scope, value)
    }

    /// Leaves a scope. Gives a statement that drops its slots at the end of the enclosing block, after
    /// the temporaries of a statement that is left early.
    fn guard(&mut self, scope: ScopeId) -> Option<TokenStream> {
        let (inner, outer): (Vec<_>, _) =
            self.unguarded.iter().rev().partition(|slot| self.out.slots[slot.0].scope > scope);
        self.unguarded = outer.into_iter().rev().collect();
        self.scopes.push(inner);
        self.scope_guard(scope)
    }

    /// Leaves a scope whose slots must drop once `value` has been evaluated.
    pub fn guarded(&mut self, scope: ScopeId, value: TokenStream) -> TokenStream {
        match self.guard(scope) {
            Some(guard) => quote!({ #guard #value }),
            None => value,
        }
    }
}
