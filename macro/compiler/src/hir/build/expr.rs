//! Builds expressions that do not branch.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{BinOp, Error, Expr as Syntax, PointerMutability, Result, parse_quote};

use super::Builder;
use super::place::start_of;
use super::unknown_macros::bare_await;
use crate::front::describe::describe;
use crate::front::spelling::{constructs, is_clone, is_exit, is_like_a_static, is_prelude_variant};
use crate::front::tokens::{braces, group, hygienic, located, parens, postfix};
use crate::hir::{
    Access, Assign, Call, Compose, Expr, Extent, Form, Kind, MacroPosition, Operand, Standing,
    Template, Update, UseId,
};

impl Builder {
    pub fn expr(&mut self, syntax: &Syntax) -> Result<Expr> {
        let (start, mark) = super::start_and_mark(syntax);
        Ok(Expr { start, mark, syntax: Some(syntax), ..self.node(|this| this.kind(syntax))? })
    }

    pub fn kind(&mut self, syntax: &Syntax) -> Result<Kind> {
        if let Some(kind) = self.awaited_use(syntax)? {
            return Ok(kind);
        }
        if self.is_place(syntax) {
            return Ok(Kind::Read(self.place(syntax, Access::Value)?));
        }
        match syntax {
            Syntax::Lit(_) | Syntax::Path(_) | Syntax::Const(_) | Syntax::Infer(_) => {
                if let Syntax::Path(item) = syntax {
                    let name = item.path.get_ident().map(crate::front::tokens::text);
                    name.iter().for_each(|it| self.meetings.note_name(it));
                    self.named_items.extend(name);
                }
                Ok(Kind::Constant(syntax.to_token_stream()))
            }
            Syntax::Paren(paren) => self.parenthesised(&paren.expr, paren.paren_token.span.join()),
            // rustc forgets an invisible group once it has passed through a procedural macro.
            Syntax::Group(inner) => match &*inner.expr {
                Syntax::Lit(_) | Syntax::Path(_) => self.kind(&inner.expr),
                _ => self.parenthesised(&inner.expr, inner.group_token.span),
            },
            Syntax::Reference(borrow) => {
                let (and, mutability) = (&borrow.and_token, &borrow.mutability);
                self.borrow(quote!(#and #mutability), mutability.is_some(), &borrow.expr)
            }
            Syntax::RawAddr(borrow) => {
                let (and, raw, mutability) = (&borrow.and_token, &borrow.raw, &borrow.mutability);
                let mutable = matches!(mutability, PointerMutability::Mut(_));
                self.borrow(quote!(#and #raw #mutability), mutable, &borrow.expr)
            }
            Syntax::Await(wait) => self.wait(wait),
            Syntax::Binary(binary) => self.binary(binary),
            Syntax::Assign(assign) => self.assign(assign),
            Syntax::Call(call) => self.call(call),
            Syntax::MethodCall(call) => self.method_call(call),
            Syntax::Struct(record) => self.record_literal(record),
            Syntax::Closure(closure) => self.function_closure(closure),
            Syntax::Async(block) => self.async_block(block),
            Syntax::Macro(call) => self.macro_call(&call.mac, MacroPosition::Expression),
            _ => self.operator(syntax),
        }
    }

    fn operator(&mut self, syntax: &Syntax) -> Result<Kind> {
        match syntax {
            Syntax::Array(array) => {
                let span = array.bracket_token.span.join();
                let template = move |x: &[_]| group(Delimiter::Bracket, span, quote!(#(#x),*));
                self.list(Form::Aggregate, &array.elems, template)
            }
            Syntax::Tuple(tuple) => {
                let span = tuple.paren_token.span.join();
                self.list(Form::Aggregate, &tuple.elems, move |x| parens(span, quote!(#(#x,)*)))
            }
            Syntax::Repeat(repeat) => {
                let (span, length) = (repeat.bracket_token.span.join(), repeat.len.clone());
                let template =
                    move |x: &[_]| group(Delimiter::Bracket, span, quote!(#(#x)*; #length));
                let may_be_empty = !matches!(&*repeat.len, Syntax::Lit(syn::ExprLit { lit: syn::Lit::Int(count), .. })
                    if count.base10_digits() != "0");
                self.compose(Form::Repeat { may_be_empty }, [&*repeat.expr], template)
            }
            Syntax::Cast(cast) => {
                let (keyword, ty) = (cast.as_token, cast.ty.clone());
                self.compose(Form::Cast, [&*cast.expr], move |x| quote!(#(#x)* #keyword #ty))
            }
            Syntax::Unary(unary) => {
                let (operator, start) = (unary.op, start_of(&unary.expr));
                self.compose(Form::Operator, [&*unary.expr], move |x| {
                    let operand = located(x[0].clone(), start);
                    quote!(#operator #operand)
                })
            }
            Syntax::Range(range) => {
                let (limits, starts) = (range.limits, usize::from(range.start.is_some()));
                let ends = range.start.iter().chain(&range.end).map(|end| &**end);
                // `a..b` is a struct literal, and `a..=b` a call.
                let is_literal = matches!(limits, syn::RangeLimits::HalfOpen(_));
                let form = if is_literal { Form::Aggregate } else { Form::InclusiveRange };
                self.compose(form, ends, move |x| {
                    let (start, end) = x.split_at(starts);
                    quote!(#(#start)* #limits #(#end)*)
                })
            }
            Syntax::Try(question) => {
                self.has_question_mark |= self.closure_depth == 0;
                self.suffixed(Form::Try, &question.expr, question.question_token.to_token_stream())
            }
            _ => self.control_flow(syntax),
        }
    }

    pub fn compose<'s>(
        &mut self,
        form: Form,
        operands: impl IntoIterator<Item = &'s Syntax>,
        template: impl Fn(&[TokenStream]) -> TokenStream + 'static,
    ) -> Result<Kind> {
        let operands = self.values(operands)?.into_iter().map(Operand::Value).collect();
        Ok(Kind::Compose(Compose { form, operands, template: Rc::new(template) }))
    }

    fn values<'s>(&mut self, list: impl IntoIterator<Item = &'s Syntax>) -> Result<Vec<Expr>> {
        list.into_iter().map(|value| self.expr(value)).collect()
    }

    fn parenthesised(&mut self, inner: &Syntax, span: proc_macro2::Span) -> Result<Kind> {
        let mut whole = self.compose(Form::Paren, [inner], move |x| parens(span, x[0].clone()))?;
        let mut kind = &mut whole;
        while let Kind::Compose(Compose { form: Form::Paren, operands, .. }) = kind {
            let [Operand::Value(inner)] = &mut operands[..] else { break };
            (inner.parens, kind) = (Some(span), &mut inner.kind);
        }
        Ok(whole)
    }

    fn suffixed(&mut self, form: Form, operand: &Syntax, suffix: TokenStream) -> Result<Kind> {
        let (start, operand) = (start_of(operand), self.expr(operand)?);
        self.note_standing(&operand, Standing::Examined);
        let template = Rc::new(move |x: &[TokenStream]| {
            let operand = located(postfix(x[0].clone()), start);
            quote!(#operand #suffix)
        });
        Ok(Kind::Compose(Compose { form, operands: vec![Operand::Value(operand)], template }))
    }

    fn borrow(&mut self, operator: TokenStream, mutable: bool, operand: &Syntax) -> Result<Kind> {
        let access = if mutable { Access::Unique } else { Access::Shared };
        Ok(Kind::Borrow { operator, mutable, place: self.place(operand, access)? })
    }

    fn wait(&mut self, wait: &syn::ExprAwait) -> Result<Kind> {
        let (dot, keyword) = (&wait.dot_token, &wait.await_token);
        if self.closure_depth > 0 {
            return self.suffixed(Form::Other, &wait.base, quote!(#dot #keyword));
        }
        let awaited = Box::new(self.expr(&wait.base)?);
        Ok(Kind::Await(awaited, self.await_site(keyword.span, describe(&wait.base))?))
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Kind> {
        let (left, operator, right) = (&*binary.left, binary.op, &*binary.right);
        let starts = [start_of(left), start_of(right)];
        let template = move |x: &[TokenStream]| {
            let [left, right] = [0, 1].map(|side| located(x[side].clone(), starts[side]));
            quote!(#left #operator #right)
        };
        match operator {
            BinOp::And(_) | BinOp::Or(_) => {
                let left = Box::new(self.expr(left)?);
                Ok(Kind::Lazy { left, operator, right: Box::new(self.expr(right)?) })
            }
            BinOp::Eq(_)
            | BinOp::Ne(_)
            | BinOp::Lt(_)
            | BinOp::Le(_)
            | BinOp::Gt(_)
            | BinOp::Ge(_) => {
                let operands = vec![self.inspected(left)?, self.inspected(right)?];
                let template = Rc::new(template);
                Ok(Kind::Compose(Compose { form: Form::Operator, operands, template }))
            }
            _ if operator.to_token_stream().to_string().ends_with('=') => {
                let (first_use, place) =
                    (UseId(self.uses.len()), self.place(left, Access::Modify)?);
                let (operator, value) = (operator.to_token_stream(), self.expr(right)?);
                Ok(Kind::Assign(Box::new(Assign {
                    first_use,
                    place,
                    operator,
                    compound: true,
                    value,
                    value_start: starts[1],
                })))
            }
            _ => self.compose(Form::Operator, [left, right], template),
        }
    }

    pub fn inspected(&mut self, operand: &Syntax) -> Result<Operand> {
        Ok(Operand::Inspected(self.place(operand, Access::Inspect)?))
    }

    /// `(a, b) = value` becomes `{ let (part0, part1) = value; a = part0; b = part1; }`.
    fn assign(&mut self, assign: &syn::ExprAssign) -> Result<Kind> {
        if is_destructuring(&assign.left) {
            let mut targets = AssignedParts(Vec::new());
            let mut pattern = (*assign.left).clone();
            targets.visit_expr_mut(&mut pattern);
            let (value, (places, parts)): (_, (Vec<_>, Vec<_>)) =
                (&assign.right, targets.0.into_iter().unzip());
            return self
                .kind(&syn::parse2(quote!({ let #pattern = #value; #(#places = #parts;)* }))?);
        }
        let (first_use, place) =
            (UseId(self.uses.len()), self.place(&assign.left, Access::Assign)?);
        // A unit struct would be a pattern, which moves nothing.
        let root = place.as_value().and_then(Expr::as_path);
        if let Some(path) =
            root.filter(|it| it.path.segments.last().is_some_and(|it| constructs(&it.ident)))
        {
            self.confirm(quote_spanned!(place.start=> let _ = &raw const #path;));
        }
        let (operator, value) = (assign.eq_token.to_token_stream(), self.expr(&assign.right)?);
        let value_start = start_of(&assign.right);
        Ok(Kind::Assign(Box::new(Assign {
            first_use,
            place,
            operator,
            compound: false,
            value,
            value_start,
        })))
    }

    fn call(&mut self, call: &syn::ExprCall) -> Result<Kind> {
        let span = call.paren_token.span.join();
        let mut callee = &*call.func;
        while let Syntax::Paren(syn::ExprParen { expr, .. })
        | Syntax::Group(syn::ExprGroup { expr, .. }) = callee
        {
            callee = expr;
        }
        let path = match callee {
            Syntax::Path(it) if !self.is_place(callee) => Some(&it.path),
            _ => None,
        };
        let (name, is_prelude) =
            (path.and_then(|it| it.segments.last()), path.is_some_and(is_prelude_variant));
        let Some(name) = name.map(|segment| &segment.ident) else {
            let receiver = self.place(&call.func, Access::Receiver)?;
            let (method, arguments) = (TokenStream::new(), self.values(&call.args)?);
            return Ok(Kind::Call(Box::new(Call { receiver, method, parens: span, arguments })));
        };
        if matches!(callee, Syntax::Path(path) if path.path.segments.len() == 1) {
            let name = crate::front::tokens::text(name);
            self.meetings.note_name(&name);
            self.called_items.insert(name);
        }
        let callee = if constructs(name) { callee } else { &call.func };
        let (callee, support) = (callee.to_token_stream(), &self.support);
        // It is named only after the await, and by then a static may have changed.
        let may_be_static =
            is_like_a_static(name) && bare_await(call.args.to_token_stream()).is_some();
        let callee = match may_be_static {
            true => parens(name.span(), quote!(const { #support::timeless(#callee) })),
            false => callee,
        };
        let is_prelude = is_prelude && !self.imported.contains(&crate::front::tokens::text(name));
        let form = match name {
            _ if may_be_static => Form::Function,
            _ if constructs(name) => Form::Constructor { is_prelude },
            _ if is_exit(name) => Form::Exit,
            _ => Form::Function,
        };
        let mut kind = self.compose(form, &call.args, move |x| {
            let arguments = parens(span, quote!(#(#x),*));
            quote!(#callee #arguments)
        })?;
        // Its closure gives a `Poll`, and so no adapter.
        if let (Kind::Compose(it), true) = (&mut kind, name == "poll_fn") {
            if let [Operand::Value(Expr { kind: Kind::Closure(closure), .. })] =
                &mut it.operands[..]
            {
                closure.may_yield_closure &= !closure.body.ends_in_a_method_call();
            }
        }
        Ok(kind)
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Kind> {
        let is_clone = is_clone(&call.method) && call.args.is_empty();
        let access = if is_clone { Access::Cloned } else { Access::Receiver };
        let receiver = self.place(&call.receiver, access)?;
        let (dot, name, turbofish) = (&call.dot_token, &call.method, &call.turbofish);
        let (method, parens) = (quote!(#dot #name #turbofish), call.paren_token.span.join());
        let arguments = self.values(&call.args)?;
        Ok(Kind::Call(Box::new(Call { receiver, method, parens, arguments })))
    }

    fn record_literal(&mut self, record: &syn::ExprStruct) -> Result<Kind> {
        let members: Vec<_> = record.fields.iter().map(|field| field.member.clone()).collect();
        let (qself, path) = (record.qself.clone(), record.path.clone());
        let path = syn::ExprPath { attrs: Vec::new(), qself, path }.to_token_stream();
        let (span, names, head) = (record.brace_token.span.join(), members.clone(), path.clone());
        let template = move |x: &[TokenStream]| {
            let (values, base) = x.split_at(names.len());
            let fields = braces(span, quote!(#(#names: #values,)* #(..#base)*));
            quote!(#head #fields)
        };
        let values = record.fields.iter().map(|field| &field.expr);
        let Some(base) = &record.rest else { return self.compose(Form::Struct, values, template) };
        let (values, template): (_, Template) = (self.values(values)?, Rc::new(template));
        let base = self.place(base, Access::Pattern)?;
        if let Some(id) = base.variable() {
            self.uses[id.0].extent = Extent::Base(path.clone(), members.clone());
        }
        Ok(Kind::Update(Box::new(Update { members, values, base, path, template })))
    }

    pub fn unsupported<T>(syntax: &Syntax) -> Result<T> {
        let message = "#[unsugar] does not know this syntax; move it into a function of its own";
        Err(Error::new_spanned(syntax, message))
    }
}

fn is_destructuring(left: &Syntax) -> bool {
    match left {
        Syntax::Paren(inner) => {
            matches!(*inner.expr, Syntax::Range(_)) || is_destructuring(&inner.expr)
        }
        Syntax::Call(call) => matches!(&*call.func, Syntax::Path(_)),
        _ => matches!(
            left,
            Syntax::Tuple(_) | Syntax::Array(_) | Syntax::Struct(_) | Syntax::Infer(_)
        ),
    }
}

/// Replaces each place on the left of a destructuring assignment with a name of ours.
struct AssignedParts(Vec<(Syntax, syn::Ident)>);

impl VisitMut for AssignedParts {
    fn visit_expr_mut(&mut self, left: &mut Syntax) {
        match left {
            Syntax::Range(_) => {}
            Syntax::Call(call) => call.args.iter_mut().for_each(|part| self.visit_expr_mut(part)),
            _ if is_destructuring(left) => syn::visit_mut::visit_expr_mut(self, left),
            _ => {
                let part = hygienic(&format!("part{}", self.0.len()));
                self.0.push((std::mem::replace(left, parse_quote!(#part)), part));
            }
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }
}
