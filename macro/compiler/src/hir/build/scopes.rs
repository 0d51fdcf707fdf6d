//! Declares variables and resolves names.

use std::collections::HashMap;

use proc_macro2::{Ident, Span};
use syn::{Error, Expr, Lit, Pat, Result};

use super::Builder;
use crate::front::spelling::gives_unique;
use crate::front::tokens::{idents, same_hygiene, same_name, text};
use crate::hir::pattern::{Leaf, is_binding, leaves};
use crate::hir::{Access, Binding, Class, Pattern, Refutability, Use, UseId, VarId, Variable};

#[derive(Default)]
pub struct Scopes {
    /// What each name has meant, innermost last.
    meanings: HashMap<String, Vec<(Span, Meaning)>>,
    declared: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable(VarId),
    /// A pattern compares with it, instead of binding its name.
    Constant,
    OtherItem,
}

impl Scopes {
    pub fn mark(&self) -> usize {
        self.declared.len()
    }

    pub fn leave(&mut self, mark: usize) {
        for name in self.declared.drain(mark..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn define(&mut self, ident: &Ident, meaning: Meaning) {
        let name = text(ident);
        self.meanings.entry(name.clone()).or_default().push((ident.span(), meaning));
        self.declared.push(name);
    }

    /// The variables in scope that have this spelling, outermost first.
    pub fn namesakes(&self, ident: &Ident) -> impl Iterator<Item = VarId> {
        self.meanings.get(&text(ident)).into_iter().flatten().filter_map(|it| match it.1 {
            Meaning::Variable(variable) => Some(variable),
            Meaning::Constant | Meaning::OtherItem => None,
        })
    }

    /// In code from `macro_rules!`, the macro's `x` and its caller's `x` are different names.
    pub fn resolve(&self, ident: &Ident) -> Option<VarId> {
        let meanings = self.meanings.get(&text(ident))?;
        let visible = |(span, meaning): &&(Span, Meaning)| {
            let is_item = !matches!(meaning, Meaning::Variable(_));
            meanings.len() == 1 || is_item || same_hygiene(*span, ident.span())
        };
        match meanings.iter().rev().find(visible).or(meanings.last())?.1 {
            Meaning::Variable(variable) => Some(variable),
            Meaning::Constant | Meaning::OtherItem => None,
        }
    }
}

impl Builder {
    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.scopes.mark();
        let built = build(self);
        self.scopes.leave(mark);
        built
    }

    pub fn declare(&mut self, name: &Ident, mutable: bool, class: Class) -> VarId {
        let id = VarId(self.variables.len());
        let name = name.clone();
        self.scopes.define(&name, Meaning::Variable(id));
        let variable = Variable {
            name,
            mutable,
            class,
            initialised: true,
            borrowed: false,
            closure_depth: self.closure_depth,
            is_captured: false,
            is_pinned: false,
            is_narrow: false,
            seems_a_number: false,
            seems_unique: false,
            seems_open: false,
            may_be_constant: false,
        };
        self.variables.push(variable);
        self.meetings.note(id);
        id
    }

    pub fn record(&mut self, use_: Use) -> UseId {
        self.confirm_hygiene(&use_);
        self.meetings.note(use_.variable);
        if use_.could_borrow(&self.variables[use_.variable.0]) {
            self.note_borrowed(use_.variable);
        }
        self.uses.push(Use {
            statement: self.statement_count,
            closure_depth: self.closure_depth,
            ..use_
        });
        UseId(self.uses.len() - 1)
    }

    /// Says that rustc may meet the uses from `first` on in any order. They begin in this statement.
    pub fn note_reordered(&mut self, first: UseId, statement: usize) {
        for use_ in &mut self.uses[first.0..] {
            (use_.is_reordered, use_.statement) = (true, statement);
        }
    }

    pub fn record_whole(&mut self, variable: VarId, ident: &Ident, access: Access) -> UseId {
        self.record(Use::new(variable, ident.clone(), access))
    }

    fn is_local_constant(&self, name: &Ident) -> bool {
        let meaning = self.scopes.meanings.get(&text(name)).and_then(|all| all.last());
        matches!(meaning, Some((_, Meaning::Constant)))
    }

    /// Declares a pattern's bindings in the current scope.
    pub fn pattern(&mut self, syntax: &Pat, refutability: Refutability) -> Result<Pattern> {
        let mut pattern =
            Pattern { syntax: syntax.clone(), bindings: vec![], constants: vec![], refutability };
        // Each of several alternatives may fail.
        let refutability =
            if pattern.may_have_alternatives() { Refutability::Refutable } else { refutability };
        for leaf in leaves(syntax) {
            match leaf {
                Leaf::Name(name, _)
                    if self.is_local_constant(&name.ident)
                        || !is_binding(name, refutability)
                            && self.scopes.resolve(&name.ident).is_none() =>
                {
                    pattern.constants.push(name.ident.clone());
                }
                // Another alternative of `|` has declared it.
                Leaf::Name(name, _)
                    if pattern.bindings.iter().any(|it| same_name(&it.ident, &name.ident)) => {}
                Leaf::Name(name, path) => {
                    let by_ref = name.by_ref.is_some();
                    let (mutable, class) = match (by_ref, name.mutability.is_some()) {
                        (false, mutable) => (mutable, Class::Unknown),
                        (true, false) => (false, Class::SharedRef),
                        (true, true) => (false, Class::UniqueRef),
                    };
                    let variable = self.declare(&name.ident, mutable, class);
                    self.variables[variable.0].may_be_constant =
                        refutability == Refutability::Refutable && !by_ref && !mutable;
                    let ident = name.ident.clone();
                    pattern.bindings.push(Binding { variable, ident, mutable, by_ref, path });
                }
                Leaf::Macro(tokens) => {
                    if let Some(name) = idents(tokens).find(|i| self.scopes.resolve(i).is_some()) {
                        let message = "#[unsugar] cannot tell whether this macro binds the name \
                                       anew; use a name that no variable has";
                        return Err(Error::new(name.span(), message));
                    }
                }
            }
        }
        Ok(pattern)
    }

    /// Notes that these variables have all or a part of `value`.
    pub fn note_source(&mut self, variables: impl IntoIterator<Item = VarId>, value: &Expr) {
        let seems_unique = self.seems_unique(value);
        for variable in variables {
            let it = &mut self.variables[variable.0];
            it.seems_unique = seems_unique && it.class == Class::Unknown;
        }
    }

    /// Whether later code may be needed to infer the type, as for `0`, `None` and `Vec::new()`.
    pub fn seems_open(&self, value: &Expr) -> bool {
        match value {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(it), .. }) => it.suffix().is_empty(),
            Expr::Lit(syn::ExprLit { lit: Lit::Float(it), .. }) => it.suffix().is_empty(),
            Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Repeat(syn::ExprRepeat { expr, .. }) => self.seems_open(expr),
            Expr::Binary(it) => self.seems_open(&it.left),
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter().any(|it| self.seems_open(it))
            }
            Expr::Call(it) => it.args.iter().all(|it| self.seems_open(it)),
            Expr::Macro(it) => it.mac.tokens.is_empty(),
            Expr::Path(_) => {
                self.variable(value).is_none_or(|(id, _)| self.variables[id.0].seems_open)
            }
            _ => false,
        }
    }

    fn seems_unique(&self, value: &Expr) -> bool {
        match value {
            Expr::Reference(it) => it.mutability.is_some(),
            Expr::MethodCall(call) => {
                let is_chained = self.variable(&call.receiver).is_none();
                gives_unique(&call.method) || is_chained && self.seems_unique(&call.receiver)
            }
            Expr::Tuple(it) => it.elems.iter().any(|it| self.seems_unique(it)),
            Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. }) => self.seems_unique(expr),
            _ => self
                .variable(value)
                .is_some_and(|(id, _)| self.variables[id.0].is_like_a_unique_ref()),
        }
    }
}
