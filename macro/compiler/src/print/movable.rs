//! Has rustc confirm that a future which may be moved holds no pointer into itself.
//!
//! One more copy of the body runs in an `async` block. Each value that a state keeps is given the type
//! of a token from outside that block, and such a type cannot borrow from the block's variables.

use std::collections::HashMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Local, Pat, ReturnType, Safety, Signature, Stmt, parse_quote};

use super::Pieces;
use crate::front::signature::{self, Argument};
use crate::front::tokens::{is_same_token, local, respanned, same_name};
use crate::hir::bound_names;
use crate::mir::{Origin, Sizing, SlotId};
use crate::stages::Compiled;

impl Compiled<'_> {
    /// Statements for the poll loop. What needs room only if it is borrowed must not be.
    pub(super) fn movable_checks(&self) -> TokenStream {
        let checks = self.fields().filter(|_| self.is_movable()).filter_map(|slot| {
            let Sizing::Remains(mode) = &self.machine.slots[slot.0].sizing else { return None };
            let (support, mode) = (&self.support, respanned(mode.clone(), self.first_await(slot)));
            Some(quote!(#support::leaves_nothing(#mode);))
        });
        checks.collect()
    }

    fn first_await(&self, slot: SlotId) -> Span {
        self.body.awaits[self.layout.first_state(slot) - 1].span
    }

    pub(super) fn movable_copy(&self) -> Pieces {
        let (function, support) = (self.function, &self.support);
        let (mut tying, mut errors) = (Tying::over(function.block, support), TokenStream::new());
        for slot in self.fields() {
            errors.extend(self.tie(slot, &mut tying).err().map(Error::into_compile_error));
        }
        tying.untied.clone_from(&tying.kept);
        let mut body = function.block.clone();
        tying.visit_block_mut(&mut body);
        let parameters = self.arguments.iter().filter(|it| it.name != "self");
        let parameters = parameters.map(|Argument { name, pattern, .. }| {
            let (token, ties) = (tying.next_token(), tying.ties_in(pattern));
            quote!(let mut #name = #name; #token.stands_for(&#name); let #pattern = #name; #(#ties)*)
        });
        let parameters: TokenStream = parameters.collect();
        errors.extend(tying.untied.iter().map(|it| cannot_check(it.span()).into_compile_error()));

        let tokens = (0..tying.count).map(token);
        let output =
            signature::inferring_impl_trait(&signature::output(function.signature, support));
        let body = self.quietly(&quote! {
            #(let #tokens = #support::Ty::new();)*
            let _ = async move { if false { return #support::any::<#output>() } #parameters #body };
        });
        let signature = Signature {
            ident: self.helper_name("is_movable"),
            safety: Safety::Default,
            output: ReturnType::Default,
            ..signature::with_plain_names(function.signature, &self.arguments)
        };
        let (attributes, signature) =
            (self.hidden_attributes(), signature::with_mutable_self(signature));
        Pieces { members: quote!(#attributes #signature { #errors #body }), ..Pieces::default() }
    }

    fn tie(&self, id: SlotId, tying: &mut Tying) -> syn::Result<()> {
        let slot = &self.machine.slots[id.0];
        let variable = slot.variable_id.map(|it| self.body.variable(it));
        if let Some(span) =
            slot.pinned_at.or(variable.filter(|it| it.is_pinned).map(|it| it.name.span()))
        {
            let message = "#[unsugar(Unpin)] cannot keep a pinned value across an await, for the future may \
                           move; use `Box::pin`";
            return Err(Error::new(span, message));
        }
        let position = slot.made_from.and_then(|it| tying.positions.get(&it).copied());
        match (variable, slot.declared, position) {
            (Some(variable), ..) if slot.is_alias => {
                return Err(cannot_check(variable.name.span()));
            }
            // The poll loop checks this.
            _ if matches!(slot.sizing, Sizing::Remains(_)) => {}
            // As any variable, a parameter has lifetimes of its own, and may be given a borrow.
            (Some(variable), Some((_, Origin::Argument(at))), _) => {
                let names = bound_names(&self.arguments[at].pattern).into_iter();
                let own = names.filter(|&it| it != "self" && same_name(it, &variable.name));
                tying.kept.extend(own.cloned());
            }
            (_, _, Some(position)) => tying.wanted.push(position),
            (Some(variable), Some((_, Origin::Let | Origin::Pattern)), _) => {
                tying.kept.push(variable.name.clone());
            }
            _ => {
                return Err(cannot_check(
                    slot.declared.map_or_else(|| self.first_await(id), |it| it.0),
                ));
            }
        }
        Ok(())
    }
}

fn cannot_check(span: Span) -> Error {
    let message = "#[unsugar(Unpin)] cannot tell whether this keeps a pointer into the future; give each \
                   value that lives across the await a `let value = ..;` of its own";
    Error::new(span, message)
}

fn token(number: usize) -> Ident {
    local(&format!("ty{number}"))
}

struct Tying {
    support: TokenStream,
    /// Each expression's place in the order in which they are visited.
    positions: HashMap<*const Expr, usize>,
    wanted: Vec<usize>,
    visited: usize,
    /// The names of the variables that a state keeps, as they are declared.
    kept: Vec<Ident>,
    /// Those that have no tie yet.
    untied: Vec<Ident>,
    count: usize,
}

impl Visit<'_> for Tying {
    fn visit_expr(&mut self, expr: &Expr) {
        self.positions.insert(expr, self.positions.len());
        visit::visit_expr(self, expr);
    }
}

impl Tying {
    fn over(body: &Block, support: &TokenStream) -> Self {
        let mut tying = Self {
            support: support.clone(),
            positions: HashMap::new(),
            wanted: Vec::new(),
            visited: 0,
            kept: Vec::new(),
            untied: Vec::new(),
            count: 0,
        };
        tying.visit_block(body);
        tying
    }

    fn next_token(&mut self) -> Ident {
        self.count += 1;
        token(self.count - 1)
    }

    /// A statement for each of the variables that the pattern binds.
    fn ties_in(&mut self, pattern: &Pat) -> Vec<Stmt> {
        let ties = self.tokens_for(pattern).into_iter();
        ties.map(|(name, token)| parse_quote!(#token.stands_for(&#name);)).collect()
    }

    /// A variable with no value gets one on a path that ends there. It has one type on all paths.
    fn ties_after(&mut self, local: &Local) -> Vec<Stmt> {
        if local.init.is_some() {
            return self.ties_in(&local.pat);
        }
        let ties = self.tokens_for(&local.pat).into_iter().map(|(name, token)| {
            parse_quote!(if false { #name = #token.any(); #token.stands_for(&#name); loop {} };)
        });
        ties.collect()
    }

    /// Those of the pattern's variables that a state may keep, each with a new token.
    fn tokens_for(&mut self, pattern: &Pat) -> Vec<(Ident, Ident)> {
        let ties = bound_names(pattern).into_iter().filter_map(|name| {
            let is_it = |it: &Ident| is_same_token(it, name);
            self.kept.iter().any(is_it).then(|| {
                self.untied.retain(|it| !is_it(it));
                (name.clone(), self.next_token())
            })
        });
        ties.collect()
    }

    /// Code that nothing reaches is not borrow-checked, so each tie must follow its `let` at once. Gives
    /// those of the last link, for the block that follows.
    fn ties_in_condition(&mut self, condition: &mut Expr) -> Vec<Stmt> {
        match condition {
            Expr::Let(test) => self.ties_in(&test.pat),
            Expr::Binary(both) if matches!(both.op, syn::BinOp::And(_)) => {
                let ties = self.ties_in_condition(&mut both.left);
                if !ties.is_empty() {
                    let left = &both.left;
                    *both.left = Expr::Verbatim(quote!(#left && { #(#ties)* true }));
                }
                self.ties_in_condition(&mut both.right)
            }
            _ => Vec::new(),
        }
    }

    fn tie_arm(&mut self, arm: &mut syn::Arm) {
        let mut ties = self.ties_in(&arm.pat);
        if let Pat::Guard(guarded) = &mut arm.pat {
            let early = self.ties_in(&guarded.pat);
            ties.extend(self.ties_in_condition(&mut guarded.guard));
            // Without parentheses, a first `||` has the ties on its left.
            let guard = &guarded.guard;
            *guarded.guard = Expr::Verbatim(quote!(({ #(#early)* true }) && #guard));
        }
        let body = &arm.body;
        *arm.body = Expr::Verbatim(quote!({ #(#ties)* #body }));
    }
}

impl VisitMut for Tying {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let position = self.visited;
        self.visited += 1;
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::If(it) => {
                drop(it.then_branch.stmts.splice(..0, self.ties_in_condition(&mut it.cond)))
            }
            Expr::While(it) => {
                drop(it.body.stmts.splice(..0, self.ties_in_condition(&mut it.cond)))
            }
            Expr::ForLoop(it) => drop(it.body.stmts.splice(..0, self.ties_in(&it.pat))),
            Expr::Match(it) => it.arms.iter_mut().for_each(|arm| self.tie_arm(arm)),
            _ => {}
        }
        if self.wanted.contains(&position) {
            // A temporary could be given a borrow later, so it too must have the token's very type.
            let (token, support) = (self.next_token(), &self.support);
            *expr = parse_quote!((#support::Expecting { ty: #token, extended: #expr }).extended);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        for stmt in std::mem::take(&mut block.stmts) {
            let ties =
                if let Stmt::Local(local) = &stmt { self.ties_after(local) } else { Vec::new() };
            block.stmts.extend([stmt].into_iter().chain(ties));
        }
    }
}
