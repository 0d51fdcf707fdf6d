//! Builds branches, loops and jumps.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Expr as Syntax, Lifetime, Pat, Result, parse_quote};

use super::place::{note_borrow, start_of};
use super::{Builder, Target, simple_binding};
use crate::front::tokens::{hygienic, idents, lifetimes, text};
use crate::hir::{
    Access, Arm, BlockExpr, Class, Expr, Extent, Form, If, Jump, Kind, Loop, LoopKind, LoopType,
    Match, Pattern, Place, Refutability, TargetId,
};

/// Since this version, a `for` calls `into_iter` and `next` from its own start, not its iterable's.
const CALLS_FROM_THE_LOOP: bool = rustversion::cfg!(since(1.93));

fn last_block(branch: &syn::ExprIf) -> &syn::Block {
    match branch.else_branch.as_ref().map(|it| &*it.1) {
        Some(Syntax::If(rest)) => last_block(rest),
        Some(Syntax::Block(last)) => &last.block,
        _ => &branch.then_branch,
    }
}

impl Builder {
    pub fn control_flow(&mut self, syntax: &Syntax) -> Result<Kind> {
        match syntax {
            Syntax::Block(block) => self.labelled_block(block),
            Syntax::Unsafe(block) => {
                self.check_one_edition(block.unsafe_token.span, &block.block)?;
                let (prefix, block) =
                    (block.unsafe_token.to_token_stream(), self.block(&block.block)?);
                Ok(Kind::Block(Box::new(BlockExpr { prefix, label: None, block })))
            }
            Syntax::If(branch) => self.branch(branch),
            Syntax::Let(test) => self.test(&test.pat, &test.expr, Refutability::Refutable),
            Syntax::Match(choice) => self.choice(choice),
            Syntax::Loop(it) => {
                self.looping(it.loop_token.span, &it.label, &it.body, |_| Ok(LoopKind::Forever))
            }
            Syntax::While(it) => self.looping(it.while_token.span, &it.label, &it.body, |this| {
                Ok(LoopKind::While(this.expr(&it.cond)?))
            }),
            Syntax::ForLoop(it) => self.for_loop(it),
            Syntax::Break(jump) => {
                let value = jump.expr.as_ref().map(|value| self.expr(value)).transpose()?;
                let jump = self.jump(jump.break_token.span, &jump.label)?;
                let targets = self.targets.iter_mut().filter(|it| it.id == jump.target);
                let ty = if value.is_none() { LoopType::Unit } else { LoopType::Other };
                targets.for_each(|it| it.ty = it.ty.max(ty));
                Ok(Kind::Break(jump, value.map(Box::new)))
            }
            Syntax::Continue(jump) => {
                Ok(Kind::Continue(self.jump(jump.continue_token.span, &jump.label)?))
            }
            Syntax::Return(exit) if self.closure_depth > 0 => {
                let keyword = exit.return_token;
                self.compose(Form::Other, exit.expr.as_deref(), move |x| quote!(#keyword #(#x)*))
            }
            Syntax::Return(exit) => {
                let value = exit.expr.as_ref().map(|value| self.expr(value)).transpose()?;
                Ok(Kind::Return(value.map(Box::new)))
            }
            _ => Self::unsupported(syntax),
        }
    }

    pub fn block_expr(&mut self, block: &syn::Block) -> Result<Expr> {
        self.node(|this| {
            let (prefix, block) = (TokenStream::new(), this.block(block)?);
            Ok(Kind::Block(Box::new(BlockExpr { prefix, label: None, block })))
        })
    }

    fn labelled_block(&mut self, block: &syn::ExprBlock) -> Result<Kind> {
        let Some(label) = &block.label else { return Ok(self.block_expr(&block.block)?.kind) };
        self.check_one_edition(label.name.apostrophe, &block.block)?;
        let target = self.enter_target(Some(label.name.clone()), false);
        let (label, block) = (Some((label.name.clone(), target)), self.block(&block.block)?);
        self.targets.pop();
        Ok(Kind::Block(Box::new(BlockExpr { prefix: TokenStream::new(), label, block })))
    }

    /// rustc takes the edition of an expression from the span between its first token and its last block.
    fn check_one_edition(&self, first: Span, last: &syn::Block) -> Result<()> {
        let editions = &self.options.editions;
        if editions.of(first) == editions.of(last.brace_token.span.join()) {
            return Ok(());
        }
        let message = "#[unsugar] cannot tell by which edition the temporaries of this expression drop, \
                       for a macro of another edition has written a part of it; have one side write all";
        Err(Error::new(first, message))
    }

    fn branch(&mut self, branch: &syn::ExprIf) -> Result<Kind> {
        if matches!(*branch.cond, Syntax::Let(_)) {
            self.check_one_edition(branch.if_token.span, last_block(branch))?;
        }
        let (condition, then) = self
            .scoped(|this| Ok((this.expr(&branch.cond)?, this.block_expr(&branch.then_branch)?)))?;
        let otherwise = branch.else_branch.as_ref().map(|(_, rest)| self.expr(rest)).transpose()?;
        let (keyword, edition) =
            (branch.if_token.span, self.options.editions.of(branch.if_token.span));
        Ok(Kind::If(Box::new(If { keyword, edition, condition, then, otherwise })))
    }

    fn test(&mut self, pattern: &Pat, value: &Syntax, refutability: Refutability) -> Result<Kind> {
        let mut scrutinee = self.place(value, Access::Pattern)?;
        let pattern = self.pattern(pattern, refutability)?;
        self.note_source(pattern.variables(), value);
        self.note_refs(&mut scrutinee, &pattern);
        note_borrow(&mut scrutinee, [&pattern]);
        if let Some(id) = scrutinee.variable() {
            self.uses[id.0].extent = Extent::Test(Box::new(pattern.syntax.clone()));
        }
        Ok(Kind::Let(Box::new(pattern), scrutinee))
    }

    fn choice(&mut self, choice: &syn::ExprMatch) -> Result<Kind> {
        let mut scrutinee = self.place(&choice.expr, Access::Pattern)?;
        let mut arms = Vec::new();
        for arm in &choice.arms {
            let (pattern, guard) = match &arm.pat {
                Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                pattern => (pattern, None),
            };
            arms.push(self.scoped(|this| {
                let pattern = this.pattern(pattern, Refutability::Refutable)?;
                this.note_source(pattern.variables(), &choice.expr);
                this.note_refs(&mut scrutinee, &pattern);
                let guard = guard.map(|it| this.guard(it, &pattern, &scrutinee)).transpose()?;
                Ok(Arm { pattern, guard, body: this.expr(&arm.body)? })
            })?);
        }
        note_borrow(&mut scrutinee, arms.iter().map(|arm| &arm.pattern));
        let keyword = choice.match_token.span;
        Ok(Kind::Match(Box::new(Match { keyword, scrutinee, arms })))
    }

    fn guard(&mut self, syntax: &Syntax, pattern: &Pattern, scrutinee: &Place) -> Result<Expr> {
        let guard = self.expr(syntax)?;
        // Here a binding names its part of the scrutinee, and a borrow of it may outlast the `match`.
        if let Some(id) = scrutinee.variable() {
            // No check of ours keeps a `clone` of it from giving one.
            let mut clones =
                self.uses[guard.uses()].iter().filter(|it| it.access == Access::Cloned);
            let is_lent = pattern.variables().any(|it| self.variables[it.0].borrowed)
                || clones.any(|it| pattern.variables().any(|bound| bound == it.variable));
            self.variables[self.uses[id.0].variable.0].borrowed |= is_lent;
        }
        Ok(guard)
    }

    fn for_loop(&mut self, it: &syn::ExprForLoop) -> Result<Kind> {
        let start = match CALLS_FROM_THE_LOOP {
            true => it.label.as_ref().map_or(it.for_token.span, |it| it.name.apostrophe),
            false => start_of(&it.expr),
        };
        let iterable = Box::new(self.expr(&it.expr)?);
        self.looping(it.for_token.span, &it.label, &it.body, |this| {
            let (name, pattern) = (hygienic("iterator"), &it.pat);
            let mark = this.scopes.mark();
            let iterator = this.declare(&name, true, Class::Unknown);
            let next = syn::parse_quote_spanned!(start=> ::core::iter::Iterator::next(&mut #name));
            let scrutinee = this.place(&next, Access::Pattern)?;
            this.scopes.leave(mark);

            let item = parse_quote!(::core::option::Option::Some(#pattern));
            let item = Box::new(this.pattern(&item, Refutability::Irrefutable)?);
            this.note_source(item.variables(), &it.expr);
            // Only std's numbers, characters and addresses can make a range an iterator.
            if matches!(*it.expr, Syntax::Range(_)) && simple_binding(pattern).is_some() {
                item.variables().for_each(|it| this.variables[it.0].class = Class::Scalar);
            }
            let next = this.node(|_| Ok(Kind::Let(item, scrutinee)))?;
            Ok(LoopKind::For {
                pattern: pattern.to_token_stream(),
                iterable,
                start,
                iterator,
                next,
            })
        })
    }

    fn looping(
        &mut self,
        keyword: Span,
        label: &Option<syn::Label>,
        body: &syn::Block,
        head: impl FnOnce(&mut Self) -> Result<LoopKind>,
    ) -> Result<Kind> {
        let label = label.as_ref().map(|label| label.name.clone());
        let target = self.enter_target(label.clone(), true);
        let (kind, body) = self.scoped(|this| Ok((head(this)?, this.block_expr(body)?)))?;
        let ty = self
            .targets
            .pop()
            .filter(|_| matches!(kind, LoopKind::Forever))
            .map_or(LoopType::Unit, |it| it.ty);
        Ok(Kind::Loop(Box::new(Loop { keyword, target, label, kind, ty, body })))
    }

    fn enter_target(&mut self, label: Option<Lifetime>, is_loop: bool) -> TargetId {
        let id = TargetId(self.target_count);
        self.target_count += 1;
        self.targets.push(Target {
            id,
            label,
            is_loop,
            outer_variables: self.variables.len(),
            ty: LoopType::Never,
        });
        id
    }

    fn jump(&mut self, keyword: Span, label: &Option<Lifetime>) -> Result<Jump> {
        self.jump_count += 1;
        let jump = self.jump_to(keyword, label);
        jump.ok_or_else(|| Error::new(keyword, "this jump is not inside the loop that it names"))
    }

    /// A jump to each label around this point that the tokens name. By hygiene, a macro can reach no other.
    pub fn labels_among(&self, tokens: TokenStream) -> Vec<Jump> {
        let labels =
            idents(lifetimes(tokens)).map(|ident| Lifetime { apostrophe: ident.span(), ident });
        labels.filter_map(|label| self.jump_to(label.span(), &Some(label))).collect()
    }

    fn jump_to(&self, keyword: Span, label: &Option<Lifetime>) -> Option<Jump> {
        let mut candidates = self.targets.iter().rev().filter(|target| match label {
            Some(used) => {
                target.label.as_ref().is_some_and(|it| text(&it.ident) == text(&used.ident))
            }
            None => target.is_loop,
        });
        let hygienic = candidates.clone().find(|target| match (label, &target.label) {
            (Some(used), Some(declared)) => {
                crate::front::tokens::same_hygiene(used.span(), declared.span())
            }
            _ => true,
        });
        let target = hygienic.or(candidates.next())?.id;
        Some(Jump { keyword, label: label.clone(), target })
    }
}
