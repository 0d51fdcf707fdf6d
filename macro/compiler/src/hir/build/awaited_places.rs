//! A macro that awaits may expand to a place, and only the closure that runs it could tell. So what is
//! done to that place is done in the closure too.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Expr as Syntax, Macro, Result};

use super::Builder;
use super::macros::recall;
use super::unknown_macros::{Written, bare_await};
use crate::front::spelling::macros::name_of;
use crate::front::tokens::idents;
use crate::hir::{Access, Awaited, Expr, Kind};

fn awaits(syntax: &impl ToTokens) -> bool {
    bare_await(syntax.to_token_stream()).is_some()
}

fn has_a_jump(tokens: &TokenStream) -> bool {
    idents(tokens.clone()).any(|it| it == "break" || it == "continue")
}

pub fn may_be_a_place(name: &Ident) -> Error {
    let message = "#[unsugar] cannot tell whether this macro, which awaits, is a place; bind its \
                   value with `let` first";
    Error::new(name.span(), message)
}

impl Builder {
    /// The unknown macro with an await in it that this place begins with, unless an index awaits too.
    pub fn awaiting_root<'s>(&self, place: &'s Syntax) -> Option<&'s Macro> {
        match place {
            Syntax::Macro(syn::ExprMacro { mac: call, .. }) => {
                let is_unknown =
                    self.recognise(call).is_none() && !self.options.awaits.contains(name_of(call));
                (self.closure_depth == 0 && is_unknown && awaits(&call.tokens)).then_some(call)
            }
            Syntax::Paren(syn::ExprParen { expr, .. })
            | Syntax::Group(syn::ExprGroup { expr, .. }) => self.awaiting_root(expr),
            Syntax::Field(field) => self.awaiting_root(&field.base),
            Syntax::Index(index) => {
                self.awaiting_root(&index.expr).filter(|_| !awaits(&index.index))
            }
            Syntax::Unary(it) if matches!(it.op, syn::UnOp::Deref(_)) => {
                self.awaiting_root(&it.expr)
            }
            _ => None,
        }
    }

    /// A read of such a place, or a method call on it, as one state.
    pub fn awaited_use(&mut self, whole: &Syntax) -> Result<Option<Kind>> {
        let call = match whole {
            Syntax::MethodCall(it) => {
                self.awaiting_root(&it.receiver).filter(|_| !awaits(&it.args))
            }
            _ if self.is_place(whole) => self.awaiting_root(whole),
            _ => None,
        };
        let Some(call) = call else { return Ok(None) };
        let tokens = whole.to_token_stream();
        if has_a_jump(&tokens) {
            return Err(may_be_a_place(name_of(call)));
        }
        self.awaited(Written { call, tokens, around: Some(whole) }, Awaited::Use).map(Some)
    }

    /// A borrow of such a place, as one state.
    pub fn awaited_whole_borrow(&mut self, whole: &Syntax) -> Result<Option<Expr>> {
        let Syntax::Reference(borrow) = whole else { return Ok(None) };
        let (tokens, (start, mark)) = (whole.to_token_stream(), super::start_and_mark(whole));
        let Some(call) = self.awaiting_root(&borrow.expr).filter(|_| !has_a_jump(&tokens)) else {
            return Ok(None);
        };
        let written = Written { call, tokens, around: Some(whole) };
        Ok(Some(Expr { start, mark, ..self.node(|this| this.awaited(written, Awaited::Borrow))? }))
    }

    /// A reference to the macro at the root of a place, if the place is borrowed or changed.
    pub fn awaited_borrow(&mut self, root: &Syntax, access: Access) -> Result<Option<Expr>> {
        let operator = match access {
            Access::Shared | Access::Inspect => quote!(&),
            Access::Unique | Access::Modify | Access::Assign => quote!(&mut),
            _ => return Ok(None),
        };
        let Some(call) = self.awaiting_root(root) else { return Ok(None) };
        let (plain, (start, mark)) =
            (recall(call)(call.tokens.clone()), super::start_and_mark(root));
        let written = Written { call, tokens: quote!(#operator #plain), around: None };
        Ok(Some(Expr { start, mark, ..self.node(|this| this.awaited(written, Awaited::Borrow))? }))
    }
}
