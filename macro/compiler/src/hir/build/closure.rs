//! Builds closures and `async` blocks, and lists what they capture.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Result;

use super::Builder;
use super::awaiting_macros::exit_from;
use crate::front::tokens::local;
use crate::hir::{
    Access, Closure, ClosureKind, Compose, Expr, Form, Kind, Operand, Refutability, Use, UseId,
};

impl Builder {
    pub fn function_closure(&mut self, closure: &syn::ExprClosure) -> Result<Kind> {
        let syn::ExprClosure { lifetimes, asyncness, capture, inputs, output, .. } = closure;
        let (open, close, written) = (&closure.inputs_begin, &closure.inputs_end, &closure.body);
        let head = quote!(#lifetimes #asyncness #capture #open #inputs #close #output);
        let source = capture.is_none().then(|| quote!(#head #written));
        let mut untyped = Vec::new();
        let (body, captures) = self.capturing(capture.is_some(), |this| {
            for input in inputs {
                let pattern = this.pattern(input, Refutability::Irrefutable)?;
                if !matches!(input, syn::Pat::Type(_)) {
                    untyped.extend(pattern.variables());
                }
            }
            this.expr(&closure.body)
        })?;
        let uses = &self.uses[body.uses()];
        let mut first_uses =
            untyped.iter().filter_map(|&id| uses.iter().find(|it| it.variable == id));
        let needs_a_signature = first_uses
            .any(|it| matches!(it.access, Access::Receiver | Access::Cloned) || !it.is_whole());
        let kind = match asyncness {
            Some(_) => ClosureKind::AsyncFunction { arity: inputs.len() },
            None => ClosureKind::Function { arity: inputs.len(), needs_a_signature },
        };
        let (span, is_move) = (open.span, capture.is_some());
        // An adapter's type is its own, so nothing else could be returned beside one.
        let is_no_adapter = exit_from(&closure.body).is_some() && body.ends_in_a_method_call();
        let may_yield_closure = body.may_yield_closure()
            && !is_no_adapter
            && matches!(output, syn::ReturnType::Default);
        Ok(Kind::Closure(Box::new(Closure {
            span,
            head,
            borrowing_source: source,
            depth: self.closure_depth + 1,
            kind,
            is_move,
            body,
            may_yield_closure,
            surely_captures: self.surely_capture(&captures),
            captures,
            inner_closures: None,
        })))
    }

    pub fn async_block(&mut self, block: &syn::ExprAsync) -> Result<Kind> {
        let (keyword, capture) = (&block.async_token, &block.capture);
        let (span, head, is_move) = (keyword.span, quote!(#keyword #capture), capture.is_some());
        let (body, captures) = self.capturing(is_move, |this| this.block_expr(&block.block))?;
        let written = &block.block;
        let source = (!is_move).then(|| quote!(#head #written));
        self.async_blocks.insert(block, captures.clone());
        self.has_nested_block |= self.closure_depth > 0;
        let closure = Closure {
            span,
            head,
            borrowing_source: source,
            depth: self.closure_depth + 1,
            kind: ClosureKind::AsyncBlock,
            is_move,
            may_yield_closure: body.may_yield_closure(),
            body,
            surely_captures: self.surely_capture(&captures),
            captures,
            inner_closures: None,
        };
        let Some((code, parted)) = self.replaced.get(&std::ptr::from_ref(block)).cloned() else {
            return Ok(Kind::Closure(Box::new(closure)));
        };
        let machine = |this: &mut Self| {
            Ok(Kind::Closure(Box::new(this.machine_for(closure, code, &parted)?)))
        };
        if self.wrapped_block != Some(block) {
            return machine(self);
        }
        let (operands, frame) = (vec![Operand::Value(self.node(machine)?)], local("frame"));
        let template = Rc::new(move |x: &[TokenStream]| quote!(#frame.reporting(#(#x)*)));
        Ok(Kind::Compose(Compose { form: Form::Other, operands, template }))
    }

    /// The machine's expression takes each variable that the block captures by its own name, and whole unless it is `parted`.
    fn machine_for(
        &mut self,
        block: Closure,
        code: TokenStream,
        parted: &[Ident],
    ) -> Result<Closure> {
        let (body, captures) = self.capturing(true, |this| {
            for id in &block.captures {
                let native = this.uses[id.0].clone();
                if parted.iter().any(|it| this.scopes.resolve(it) == Some(native.variable)) {
                    this.record(match native.access {
                        // It may use any part of the field that it names.
                        Access::Macro => Use::of_field(&native, Access::Value),
                        _ => Use { access: Access::Value, ..native },
                    });
                    continue;
                }
                let Use { variable, ident, .. } = native;
                this.record_whole(variable, &ident, Access::Value);
                if ident == "self" {
                    this.record_whole(variable, &ident, Access::Macro);
                    this.shows_self = true;
                }
            }
            this.node(|_| Ok(Kind::Constant(code)))
        })?;
        Ok(Closure {
            head: TokenStream::new(),
            borrowing_source: None,
            kind: ClosureKind::Macro,
            may_yield_closure: false,
            body,
            captures,
            ..block
        })
    }

    /// Builds the body of a closure, and lists the uses by which it captures variables.
    pub fn capturing(
        &mut self,
        is_move: bool,
        build: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<(Expr, Vec<UseId>)> {
        let borrowed: Vec<_> = self.variables.iter().map(|variable| variable.borrowed).collect();
        let first_use = self.uses.len();
        self.closure_count += 1;
        let outer = self.borrowed_variables;
        self.borrowed_variables = match self.closure_depth {
            _ if is_move => 0,
            0 => self.variables.len(),
            _ => outer,
        };
        self.closure_depth += 1;
        let body = self.scoped(build)?;
        self.borrowed_variables = outer;
        self.closure_depth -= 1;

        let uses = (first_use..self.uses.len()).map(UseId);
        let captures: Vec<_> =
            uses.filter(|id| self.uses[id.0].variable.0 < borrowed.len()).collect();
        for id in &captures {
            // What a `move` closure borrows is its own copy.
            let variable = self.uses[id.0].variable;
            self.variables[variable.0].borrowed = borrowed[variable.0];
            if !is_move {
                self.note_borrowed(variable);
            }
            self.variables[variable.0].is_captured = true;
            self.uses[id.0].in_move_closure |= is_move;
        }
        self.closures.push(captures.clone());
        Ok((body, captures))
    }

    /// A pattern may bind nothing, and a macro may not use what it names.
    pub fn surely_capture(&self, uses: &[UseId]) -> bool {
        uses.iter()
            .map(|id| &self.uses[id.0])
            .any(|it| it.access != Access::Macro && !it.may_take_apart())
    }
}
