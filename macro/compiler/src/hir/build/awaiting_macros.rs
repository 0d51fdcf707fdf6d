//! Macros that await inside their expansion: `join!`, `try_join!` and `select!`.
//!
//! Each becomes one native `async` block, which is the future that its state awaits.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Expr as Syntax, Macro, Pat, Result, Token, parse_quote, parse_quote_spanned};

use super::macros::recall;
use super::unknown_macros::{Written, bare_await};
use super::{Builder, passing};
use crate::front::edition::Edition;
use crate::front::spelling::macros::{Flavour, Known, name_of, select_marks};
use crate::front::tokens::{flatten, idents, local, rewrite};
use crate::hir::pattern::is_binding;
use crate::hir::{
    Access, Arm, Awaited, Block, BlockExpr, Closure, ClosureKind, Compose, Expr, Form, Kind,
    MacroPosition, Match, Operand, Passing, Place, Refutability, Root,
};

syn::custom_keyword!(biased);
syn::custom_keyword!(complete);

/// `pattern = future, if condition => handler`, or `else => handler` and the like.
pub struct Branch {
    pub trigger: Trigger,
    pub handler: Syntax,
}

pub enum Trigger {
    Future { pattern: Box<Pat>, future: Box<Syntax>, condition: Option<Box<Syntax>> },
    Fallback(TokenStream),
}

pub fn parse_biased(input: ParseStream<'_>) -> Result<TokenStream> {
    if input.peek(biased) && input.peek2(Token![;]) {
        let (keyword, semicolon): (biased, Token![;]) = (input.parse()?, input.parse()?);
        return Ok(quote!(#keyword #semicolon));
    }
    Ok(TokenStream::new())
}

pub fn parse_branch(input: ParseStream<'_>) -> Result<Branch> {
    let is_fallback =
        input.peek(Token![else]) || input.peek(Token![default]) || input.peek(complete);
    let trigger = if is_fallback && input.peek2(Token![=>]) {
        Trigger::Fallback(input.parse::<proc_macro2::TokenTree>()?.into())
    } else {
        let pattern = Box::new(Pat::parse_multi_with_leading_vert(input)?);
        let (_, future): (Token![=], _) = (input.parse()?, input.parse()?);
        let condition = match input.parse::<Option<Token![,]>>()? {
            Some(_) => Some(input.parse::<Token![if]>().and_then(|_| input.parse())?),
            None => None,
        };
        Trigger::Future { pattern, future, condition }
    };
    input.parse::<Token![=>]>()?;
    let handler = Syntax::parse_with_earlier_boundary_rule(input)?;
    input.parse::<Option<Token![,]>>()?;
    Ok(Branch { trigger, handler })
}

fn flavour(call: &Macro, biased: &TokenStream, branches: &[Branch]) -> Option<Flavour> {
    let by_path =
        call.path.segments.iter().find_map(|segment| match segment.ident.to_string().as_str() {
            "tokio" => Some(Flavour::Tokio),
            "futures" | "futures_util" | "select_biased" => Some(Flavour::Futures),
            _ => None,
        });
    let by_branch = branches.iter().find_map(|branch| match &branch.trigger {
        Trigger::Future { condition, .. } => condition.is_some().then_some(Flavour::Tokio),
        Trigger::Fallback(keyword) if keyword.to_string() == "else" => Some(Flavour::Tokio),
        Trigger::Fallback(_) => Some(Flavour::Futures),
    });
    by_path.or(by_branch).or((!biased.is_empty()).then_some(Flavour::Tokio))
}

/// Wraps the value of one of `count` branches: `Ok(v)`, `Err(Ok(v))`, and last `Err(Err(v))`.
fn tagged(value: TokenStream, position: usize, count: usize) -> TokenStream {
    let is_last = position + 1 == count;
    let value = if is_last { value } else { quote!(::core::result::Result::Ok(#value)) };
    (0..position).fold(value, |inner, _| quote!(::core::result::Result::Err(#inner)))
}

fn around(value: Expr, template: impl Fn(&TokenStream) -> TokenStream + 'static) -> Kind {
    let template = Rc::new(move |x: &[TokenStream]| template(&x[0]));
    Kind::Compose(Compose { form: Form::Other, operands: vec![Operand::Value(value)], template })
}

/// What the winner's pattern leaves of its output drops with the macro, and not with the statement.
fn as_a_scope(choice: Expr, call: &Macro) -> Kind {
    let [span, end] = [call.delimiter.span().join(), call.delimiter.span().close()]
        .map(|it| Span::call_site().located_at(it));
    let block = Block {
        span,
        end,
        // That is the edition of our own spans.
        edition: Edition::Since2024,
        stmts: Vec::new(),
        awaits: choice.awaits,
        tail: Some(Box::new(choice)),
        confirmations: TokenStream::new(),
    };
    Kind::Block(Box::new(BlockExpr { prefix: TokenStream::new(), label: None, block }))
}

impl Builder {
    /// Awaits `async { inner }`.
    pub fn awaiting_macro(
        &mut self,
        call: &Macro,
        inner: impl FnOnce(&mut Self) -> Result<Kind>,
    ) -> Result<Kind> {
        if self.closure_depth > 0 {
            return inner(self);
        }
        let (support, earlier) = (self.support.clone(), self.closures.len());
        let (body, captures) = self.capturing(false, |this| {
            let value = this.node(inner)?;
            this.node(|_| Ok(around(value, move |it| quote!(#support::RanToItsEnd(#it)))))
        })?;
        let (name, kind) = (name_of(call), ClosureKind::AsyncBlock);
        let closure = Closure {
            span: call.delimiter.span().join(),
            head: quote!(async),
            borrowing_source: None,
            depth: self.closure_depth + 1,
            kind,
            is_move: false,
            may_yield_closure: body.may_yield_closure(),
            body,
            surely_captures: self.surely_capture(&captures),
            captures,
            inner_closures: Some(self.closures[earlier..self.closures.len() - 1].to_vec()),
        };
        let future = Box::new(self.node(|_| Ok(Kind::Closure(Box::new(closure))))?);
        let awaited = self.node(|this| {
            Ok(Kind::Await(future, this.await_site(name.span(), format!("{name}!(..)"))?))
        })?;
        // A field would be a place, in which a pattern could leave a part behind.
        let support = self.support.clone();
        Ok(around(awaited, move |it| quote!(#support::RanToItsEnd::into_inner(#it))))
    }

    /// An event that awaits, and neither leaves nor moves, is a native block. Any other logging macro is as good as unknown.
    /// Nothing confirms a bare name, so that must be a statement, which ends the temporaries as the block does.
    pub fn logging(
        &mut self,
        call: &Macro,
        known: Known,
        position: MacroPosition,
    ) -> Result<Option<Kind>> {
        if !known.names_its_crate(call) && position != MacroPosition::Statement {
            return Ok(None);
        }
        let mut leaves = false;
        rewrite(call.tokens.clone(), &mut |tokens, at| {
            // tracing has a `?` before an operand.
            leaves |= match (&tokens[..at], &tokens[at]) {
                ([.., TokenTree::Ident(_) | TokenTree::Group(_)], TokenTree::Punct(it)) => {
                    it.as_char() == '?'
                }
                (_, token) => matches!(token, TokenTree::Ident(it) if it == "return"),
            };
            None
        });
        if self.closure_depth > 0
            || leaves
            || bare_await(call.tokens.clone()).is_none()
            || self.passes_a_variable_on(call)
        {
            return Ok(None);
        }
        self.awaiting_macro(call, |this| this.unknown_macro(call, MacroPosition::Statement))
            .map(Some)
    }

    fn passes_a_variable_on(&self, call: &Macro) -> bool {
        let passed = passing::arguments(call)
            .iter()
            .flat_map(passing::operands_of_argument)
            .collect::<Vec<_>>();
        let values = passed
            .iter()
            .filter(|it| it.1 == Passing::Value)
            .filter_map(|it| self.scopes.resolve(&it.0));
        values.into_iter().any(|it| !self.variables[it.0].class.is_plain())
    }

    /// async-stream's macros are `async move` blocks.
    pub fn stream(&mut self, call: &Macro) -> Result<Kind> {
        let inner = |this: &mut Self| this.unknown_macro(call, MacroPosition::Statement);
        let (body, captures) = self.capturing(true, |this| this.node(inner))?;
        let (span, head, kind) = (name_of(call).span(), TokenStream::new(), ClosureKind::Macro);
        Ok(Kind::Closure(Box::new(Closure {
            span,
            head,
            borrowing_source: None,
            depth: self.closure_depth + 1,
            kind,
            is_move: true,
            may_yield_closure: false,
            body,
            surely_captures: self.surely_capture(&captures),
            captures,
            inner_closures: None,
        })))
    }

    pub fn join(&mut self, call: &Macro) -> Result<Option<Kind>> {
        let parts = |input: ParseStream<'_>| {
            Ok((parse_biased(input)?, Punctuated::<Syntax, Token![,]>::parse_terminated(input)?))
        };
        let Ok((biased, futures)) = call.parse_body_with(parts) else { return Ok(None) };

        let recall = recall(call);
        let template = move |x: &[TokenStream]| recall(quote!(#biased #(#x),*));
        self.awaiting_operands(call, futures.iter().collect(), template).map(Some)
    }

    /// The handlers move out, into a `match` on the branch that won, and become ordinary states.
    pub fn select(&mut self, call: &Macro, known: Known) -> Result<Option<Kind>> {
        let parts = |input: ParseStream<'_>| {
            let (biased, mut branches) = (parse_biased(input)?, Vec::new());
            while !input.is_empty() {
                branches.push(parse_branch(input)?);
            }
            Ok((biased, branches))
        };
        let Ok((biased, branches)) = call.parse_body_with(parts) else { return Ok(None) };

        // tokio has a rule of its own for a lone `else`, and a constant that its handlers see.
        let has_future = branches.iter().any(|it| matches!(it.trigger, Trigger::Future { .. }));
        if !has_future || idents(call.tokens.clone()).any(|it| it == "BRANCHES") {
            return Ok(None);
        }
        let build = self.options.build;
        let lacks_futures =
            build.lacks("futures") && build.lacks("futures_util") && !build.lacks("tokio");
        let flavour = flavour(call, &biased, &branches).or(lacks_futures.then_some(Flavour::Tokio));
        let (mut branches, mut assumed) = (branches, None);
        for branch in &mut branches {
            if let Trigger::Future { future, .. } = &mut branch.trigger {
                assumed = self.lend_if_named(future, flavour).or(assumed);
            }
        }
        let statement = self.statement_count;

        let (count, value) = (branches.len(), local("value"));
        let (mut operands, mut heads) = (Vec::new(), Vec::new());
        // tokio evaluates every condition before any future.
        let mut conditions = Vec::new();
        for (position, branch) in branches.iter().enumerate() {
            heads.push(match &branch.trigger {
                Trigger::Future { pattern, future, condition } => {
                    operands.push(&**future);
                    conditions.extend(condition.as_deref());
                    let (filter, bindings) = without_bindings(pattern);
                    // A constant cannot be `mut`.
                    self.confirm(quote!(#({ let mut #bindings = (); })*));
                    let filter = filter.into_iter();
                    let handler = tagged(value.to_token_stream(), position, count);
                    (quote!(#value #(@ (#filter))* =), true, condition.is_some(), handler)
                }
                Trigger::Fallback(keyword) => {
                    (keyword.clone(), false, false, tagged(quote!(()), position, count))
                }
            });
        }
        let (first_future, operands) = (conditions.len(), [conditions, operands].concat());

        let (recall, support) = (recall(call), self.support.clone());
        let marks = (!known.names_its_crate(call)).then(|| select_marks(call, assumed, &support));
        if let (Some((.., handler)), Some((_, check))) = (heads.first_mut(), &marks) {
            *handler = quote!({ #check #handler });
        }
        let template = move |x: &[TokenStream]| {
            let (mut conditions, mut futures) =
                (x[..first_future].iter(), x[first_future..].iter());
            let branches = heads.iter().map(|(head, has_future, has_condition, handler)| {
                let future = has_future.then(|| futures.next()).flatten();
                let condition = has_condition.then(|| conditions.next()).flatten().into_iter();
                quote!(#head #future #(, if #condition)* => #handler,)
            });
            let call = recall(quote!(#biased #(#branches)*));
            marks.as_ref().map_or(call.clone(), |(absent, _)| quote!(({ #absent #call })))
        };
        let choice = self.node(|this| {
            let winner = this.node(|this| this.awaiting_operands(call, operands, template))?;
            this.handlers(call, winner, &branches)
        })?;
        // futures' macro moves the handlers of `complete` and `default` to the end.
        self.note_reordered(choice.first_use, statement);
        Ok(Some(as_a_scope(choice, call)))
    }

    /// Makes it plain if `select!` borrows this operand. Gives the flavour that it then must be of.
    fn lend_if_named(&self, future: &mut Syntax, flavour: Option<Flavour>) -> Option<Flavour> {
        // To the macro, a name that has come as `$future:expr` is none.
        if let Syntax::Group(fragment) = future {
            *future = parse_quote_spanned!(fragment.group_token.span=> (#fragment));
        }
        let (variable, name) = self.variable(future)?;
        let declared = &self.variables[variable.0];
        if !declared.mutable || self.closure_depth > 0 && variable.0 >= self.borrowed_variables {
            return None;
        }
        let flavour = flavour.unwrap_or(Flavour::Futures);
        if flavour == Flavour::Futures {
            *future = parse_quote!(&mut #name);
        }
        // To borrow a pinned borrow is as good as to move it.
        (flavour == Flavour::Tokio || !declared.is_pinned).then_some(flavour)
    }

    fn handlers(&mut self, call: &Macro, winner: Expr, branches: &[Branch]) -> Result<Kind> {
        let span = name_of(call).span();
        let mut arms = Vec::new();
        // An `async` block drops its captures in the order of the expansion, which ends in `default`.
        let mut in_turn: Vec<_> = branches.iter().enumerate().collect();
        in_turn.sort_by_key(|(_, branch)| match &branch.trigger {
            Trigger::Future { .. } => None,
            Trigger::Fallback(keyword) => Some(keyword.to_string() == "default"),
        });
        for (position, branch) in in_turn {
            let pattern = match &branch.trigger {
                Trigger::Future { pattern, .. } => quote!((#pattern)),
                Trigger::Fallback(_) => quote!(()),
            };
            let pattern = tagged(pattern, position, branches.len());
            arms.push(self.scoped(|this| {
                let pattern = this.pattern(&parse_quote!(#pattern), Refutability::Refutable)?;
                Ok(Arm { pattern, guard: None, body: this.expr(&branch.handler)? })
            })?);
        }
        let pattern = self.pattern(&parse_quote!(_), Refutability::Refutable)?;
        let body = self.expr(&parse_quote!(::core::unreachable!()))?;
        arms.push(Arm { pattern, guard: None, body });

        let (awaits, next_use, root) =
            (winner.awaits, winner.next_use, Root::Value(Box::new(winner)));
        let scrutinee = Place {
            mark: span,
            root_parens: None,
            root,
            projections: vec![],
            access: Access::Pattern,
            span,
            start: span,
            awaits,
            next_use,
        };
        Ok(Kind::Match(Box::new(Match { keyword: span, scrutinee, arms })))
    }

    /// A `return` or a `?` in an operand would only leave an `async` block. Then the call is awaited as
    /// that of an unknown macro is.
    fn awaiting_operands(
        &mut self,
        call: &Macro,
        operands: Vec<&Syntax>,
        template: impl Fn(&[TokenStream]) -> TokenStream + 'static,
    ) -> Result<Kind> {
        if self.closure_depth > 0 || operands.iter().all(|it| exit_from(it).is_none()) {
            return self.awaiting_macro(call, |this| this.compose(Form::Other, operands, template));
        }
        let tokens = template(&Vec::from_iter(operands.iter().map(ToTokens::to_token_stream)));
        let around = parse_quote!((#(#operands,)*));
        self.awaited(Written { call, tokens, around: Some(&around) }, Awaited::Value)
    }
}

/// A `return` or a `?` that leaves the expression.
pub fn exit_from(expr: &Syntax) -> Option<Span> {
    let mut finder = ExitFinder(None);
    finder.visit_expr(expr);
    finder.0
}

struct ExitFinder(Option<Span>);

impl Visit<'_> for ExitFinder {
    fn visit_expr(&mut self, expr: &Syntax) {
        match expr {
            Syntax::Closure(_) | Syntax::Async(_) => {}
            Syntax::Return(exit) => self.0 = Some(exit.return_token.span),
            Syntax::Try(exit) => self.0 = Some(exit.question_token.span),
            _ => syn::visit::visit_expr(self, expr),
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        let exit = flatten(call.tokens.clone())
            .map(|(_, token)| token)
            .find(|token| matches!(token.to_string().as_str(), "?" | "return"));
        self.0 = self.0.or(exit.map(|token| token.span()));
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

/// The pattern with `_` for each binding, or nothing if it matches every value, and the bindings.
fn without_bindings(pattern: &Pat) -> (Option<Pat>, Vec<syn::Ident>) {
    struct Unbind(Vec<syn::Ident>);

    impl VisitMut for Unbind {
        fn visit_pat_mut(&mut self, pattern: &mut Pat) {
            if let Pat::Ident(name) = pattern {
                if is_binding(name, Refutability::Refutable) {
                    self.0.push(name.ident.clone());
                    *pattern = name
                        .subpat
                        .take()
                        .map_or(parse_quote_spanned!(name.ident.span()=> _), |(_, inner)| *inner);
                    return self.visit_pat_mut(pattern);
                }
            }
            syn::visit_mut::visit_pat_mut(self, pattern);
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            self.visit_pat_mut(&mut field.pat);
        }
    }

    let (mut pattern, mut unbind) = (pattern.clone(), Unbind(Vec::new()));
    unbind.visit_pat_mut(&mut pattern);
    ((!matches!(pattern, Pat::Wild(_))).then_some(pattern), unbind.0)
}
