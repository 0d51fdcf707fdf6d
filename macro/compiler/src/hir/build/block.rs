//! Builds blocks and statements.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Error, Pat, Result};

use super::place::note_borrow;
use super::{Builder, simple_binding};
use crate::front::attributes;
use crate::front::cfg::attributes_of_item;
use crate::front::edition::Edition;
use crate::front::spelling::macros::{only_items, only_pins};
use crate::front::tokens::parens;
use crate::hir::MacroPosition as Position;
use crate::hir::variable::seems_a_number;
use crate::hir::{
    Access, Block, Class, Destructure, Expr, Extent, Kind, Place, Refutability, Standing, Stmt,
    StmtKind,
};

/// Whether it is an expression with no semicolon.
fn is_open(stmt: &syn::Stmt) -> bool {
    matches!(
        stmt,
        syn::Stmt::Expr(_, None) | syn::Stmt::Macro(syn::StmtMacro { semi_token: None, .. })
    )
}

/// If what ends a block expands to nothing, a statement with no semicolon before it becomes the tail, whose temporaries
/// outlive the block's variables. So a macro there must be an expression, and an item must stay.
fn keep_the_tail(syntax: &[syn::Stmt], stmts: &[Stmt], tail: Option<&mut Expr>) -> Result<()> {
    let last = stmts.iter().rfind(|it| !matches!(it.kind, StmtKind::Item(_)));
    if !matches!(last, Some(Stmt { kind: StmtKind::Unit(it), .. }) if it.may_outlive_its_block()) {
        return Ok(());
    }
    let items = syntax
        .iter()
        .rev()
        .map_while(|it| if let syn::Stmt::Item(it) = it { Some(it) } else { None });
    let removals: Option<Vec<_>> = items.map(|it| removing_attribute(&mut it.clone())).collect();
    match (tail, removals.unwrap_or_default().first()) {
        (Some(Expr { kind: Kind::Macro(call), .. }), _) => {
            call.tokens = parens(call.name.span(), std::mem::take(&mut call.tokens));
            Ok(())
        }
        (None, Some(attribute)) => {
            let message = "#[unsugar] cannot tell whether this item stays, and so which statement ends the block; \
                           put a `;` before it";
            Err(Error::new_spanned(attribute, message))
        }
        _ => Ok(()),
    }
}

/// An attribute such as `#[test]`, under which the item may be left out.
fn removing_attribute(item: &mut syn::Item) -> Option<Attribute> {
    let may_remove = |it: &&Attribute| {
        attributes::kind(&it.meta) > attributes::Kind::Lint
            && !["derive", "repr"].iter().any(|name| it.path().is_ident(name))
    };
    attributes_of_item(item)?.iter().find(may_remove).cloned()
}

impl Builder {
    pub fn block(&mut self, syntax: &syn::Block) -> Result<Block> {
        let (outer, first_use) = (std::mem::take(&mut self.confirmations), self.uses.len());
        let (outer_variables, outer_macros) = (self.variables.len(), self.local_macros.len());
        self.block_depth += 1;
        let built = self.scoped(|this| this.tracking(|this| this.statements(&syntax.stmts)));
        self.confirm_imports_hide_nothing(&syntax.stmts, first_use, outer_variables);
        self.block_depth -= 1;
        self.local_macros.truncate(outer_macros);
        let ((mut stmts, mut tail), awaits) = built?;
        let (span, end) = (syntax.brace_token.span.join(), syntax.brace_token.span.close());
        let edition = self.options.editions.of(span);
        if edition == Edition::Before2024 {
            keep_the_tail(&syntax.stmts, &stmts, tail.as_deref_mut())?;
        }
        let confirmations = std::mem::replace(&mut self.confirmations, outer).into_iter().collect();
        if awaits {
            self.check_items_can_be_shared(syntax)?;
            stmts.retain(|stmt| match &stmt.kind {
                StmtKind::Item(item) => {
                    // Several blocks may have the same import.
                    let source = item.to_string();
                    let is_repeated = |it: &TokenStream| it.to_string() == source;
                    if !(source.starts_with("use ") && self.shared_items.iter().any(is_repeated)) {
                        self.shared_items.push(item.clone());
                    }
                    false
                }
                StmtKind::LocalMacro(it) if !it.is_bound => {
                    self.shared_macros.push(it.definition.clone());
                    false
                }
                _ => true,
            });
        }
        self.has_confined_item |=
            stmts.iter().any(|it| matches!(it.kind, StmtKind::Item(_) | StmtKind::LocalMacro(_)));
        self.has_block_on_one_line |=
            self.block_depth > 0 && span.source_text().is_some_and(|it| !it.contains('\n'));
        self.has_block_before_2024 |= edition == Edition::Before2024;
        Ok(Block { span, end, edition, stmts, tail, awaits, confirmations })
    }

    fn statements(&mut self, syntax: &[syn::Stmt]) -> Result<(Vec<Stmt>, Option<Box<Expr>>)> {
        self.declare_items(syntax);
        let (mut stmts, earlier_stops) = (Vec::new(), self.stop_count);
        for (position, stmt) in syntax.iter().enumerate() {
            self.statement_count += 1;
            let is_tail = position + 1 == syntax.len() && is_open(stmt);
            stmts.extend(
                self.meeting(is_tail, |this| this.statement(syntax, position, earlier_stops))?,
            );
        }

        let tail = match stmts.pop() {
            Some(Stmt { kind: StmtKind::Unit(tail), .. }) if syntax.last().is_some_and(is_open) => {
                Some(Box::new(tail))
            }
            last => {
                stmts.extend(last);
                None
            }
        };
        Ok((stmts, tail))
    }

    /// What stands for the statement at this position. `earlier_stops` are those before its block.
    fn statement(
        &mut self,
        block: &[syn::Stmt],
        position: usize,
        earlier_stops: usize,
    ) -> Result<Vec<Stmt>> {
        let (expr, has_semicolon) = match &block[position] {
            syn::Stmt::Local(local) => {
                return match self.awaiting_format(local) {
                    Some(lets) => lets.iter().map(|it| self.local(it)).collect(),
                    None => Ok(vec![self.local(local)?]),
                };
            }
            syn::Stmt::Item(item) => {
                return Ok(vec![Stmt {
                    kind: self.item(item, &block[position..])?,
                    awaits: false,
                }]);
            }
            syn::Stmt::Expr(syn::Expr::Verbatim(nothing), _) if nothing.is_empty() => {
                return Ok(Vec::new());
            }
            syn::Stmt::Expr(expr, semicolon) => (self.expr(expr)?, semicolon.is_some()),
            syn::Stmt::Macro(call) if self.declares_items(&call.mac) => {
                self.confirm(only_items(&call.mac));
                self.has_item_macro = true;
                return Ok(vec![Stmt {
                    kind: StmtKind::Item(call.to_token_stream()),
                    awaits: false,
                }]);
            }
            syn::Stmt::Macro(call) => {
                if let Some(lets) = self.pinning_statements(&call.mac) {
                    self.confirm(only_pins(&call.mac, &self.support));
                    return lets.iter().map(|it| self.pinning(it)).collect();
                }
                if let Some(declaring) = self.declaring_macro(&call.mac, block, position)? {
                    return Ok(declaring);
                }
                let is_tail = position + 1 == block.len() && call.semi_token.is_none();
                let place = if is_tail { Position::Expression } else { Position::Statement };
                let mut expr = self.node(|this| this.macro_call(&call.mac, place))?;
                let follows_an_await = self.stop_count > earlier_stops;
                if let (Kind::Macro(unknown), false) = (&mut expr.kind, is_tail) {
                    unknown.neighbours = self.neighbours(block, position, unknown);
                    if follows_an_await {
                        unknown.item_checks = self.item_checks(block, position, unknown);
                    }
                }
                (expr, !is_tail)
            }
        };
        if has_semicolon {
            self.note_standing(&expr, Standing::Statement);
        }
        let awaits = expr.awaits;
        let kind = if has_semicolon { StmtKind::Semi(expr) } else { StmtKind::Unit(expr) };
        Ok(vec![Stmt { kind, awaits }])
    }

    pub fn note_standing(&mut self, expr: &Expr, standing: Standing) {
        if let Kind::Await(_, site) = &expr.kind {
            self.awaits[*site].standing = standing;
        }
    }

    /// The value of a `let` that binds it with no type.
    fn untyped_value(&mut self, value: &syn::Expr) -> Result<Expr> {
        let (value, standing) = match self.awaited_whole_borrow(value)? {
            Some(borrow) => (borrow, Standing::Borrowed),
            None => (self.expr(value)?, Standing::Bound),
        };
        self.note_standing(&value, standing);
        Ok(value)
    }

    fn pinning(&mut self, local: &syn::Local) -> Result<Stmt> {
        let stmt = self.local(local)?;
        self.variables.last_mut().expect("the `let` declares one").is_pinned = true;
        Ok(stmt)
    }

    /// A `let` that we have written.
    pub fn own_let(&mut self, tokens: TokenStream) -> Result<Stmt> {
        let syn::Stmt::Local(local) = syn::parse2(tokens)? else { unreachable!("that is a `let`") };
        self.local(&local)
    }

    pub fn local(&mut self, local: &syn::Local) -> Result<Stmt> {
        let (kind, awaits) = self.tracking(|this| this.local_kind(local))?;
        let (variables, value) = match &kind {
            StmtKind::Bind { variable, init, .. } => (vec![*variable], init.as_ref()),
            StmtKind::Destructure(it) => {
                (it.pattern.variables().collect(), it.init.as_ref().and_then(Place::as_value))
            }
            _ => unreachable!("a `let` is one of those"),
        };
        let holds_nothing = variables.iter().all(|it| self.variables[it.0].class == Class::Scalar);
        if holds_nothing && value.is_some_and(Expr::extends_visibly) {
            self.meetings.note_extended_temporary();
        }
        Ok(Stmt { kind, awaits })
    }

    fn local_kind(&mut self, local: &syn::Local) -> Result<StmtKind> {
        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some((*typed.ty).clone())),
            pattern => (pattern, None),
        };
        let value = local.init.as_ref().map(|init| &*init.expr);
        let otherwise = local.init.as_ref().and_then(|init| init.diverge.as_ref());

        if let (Some(name), None) = (simple_binding(pattern), otherwise) {
            let class = match (&ty, value) {
                (Some(ty), _) => Class::of_type(ty),
                (None, Some(value)) => Class::of_value(value),
                (None, None) => Class::Unknown,
            };
            if class == Class::Scalar {
                self.confirm_scalar(ty.as_ref(), value);
            }
            let init =
                value.map(|it| if ty.is_none() { self.untyped_value(it) } else { self.expr(it) });
            let init = init.transpose()?;
            let seems_open = ty.is_none() && value.is_none_or(|it| self.seems_open(it));
            let variable = self.declare(&name.ident, name.mutability.is_some(), class);
            self.variables[variable.0].seems_open = seems_open;
            if init.as_ref().is_some_and(|init| matches!(init.kind, Kind::Pin(..))) {
                self.variables[variable.0].is_pinned = true;
            }
            self.variables[variable.0].initialised = init.is_some();
            self.variables[variable.0].seems_a_number =
                ty.is_none() && value.is_some_and(seems_a_number);
            value.into_iter().for_each(|it| self.note_source([variable], it));
            return Ok(StmtKind::Bind { variable, pattern: name.to_token_stream(), ty, init });
        }

        let mut init = value.map(|value| self.place(value, Access::Pattern)).transpose()?;
        let otherwise = otherwise.map(|(_, block)| self.expr(block)).transpose()?;
        let refutability = match otherwise {
            Some(_) => Refutability::Refutable,
            None => Refutability::Irrefutable,
        };
        let mut pattern = self.pattern(pattern, refutability)?;
        value.into_iter().for_each(|it| self.note_source(pattern.variables(), it));
        match &mut init {
            Some(init) => {
                self.note_refs(init, &pattern);
                if pattern.has_ref() {
                    note_borrow(init, [&pattern]);
                }
                if let (Some(id), None) = (init.variable(), &otherwise) {
                    // A coercion takes the variable, though the pattern does not.
                    let written =
                        if pattern.bindings.is_empty() { &local.pat } else { &pattern.syntax };
                    self.uses[id.0].extent = Extent::Let(Box::new(written.clone()));
                }
            }
            None => {
                for binding in &pattern.bindings {
                    self.variables[binding.variable.0].initialised = false;
                }
                pattern.sort_as_written();
            }
        }
        Ok(StmtKind::Destructure(Box::new(Destructure { pattern, ty, init, otherwise })))
    }
}
