//! Makes the witness's closures borrow the variables whose slots the machine's closures hold.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Macro, Pat, Stmt};

use crate::front::tokens::{flatten, group, is_same_token, member, on_line_of, text};
use crate::hir::{VarId, bound_names};
use crate::mir::{Hold, Tether};
use crate::stages::Compiled;

impl Compiled<'_> {
    pub(super) fn tether_closures(&self, block: &mut Block) {
        // Clippy would lint what is added, and no code comes of its build.
        if self.machine.tethers.is_empty() || self.function.options.build.is_clippy() {
            return;
        }
        let mut tethering = Tethering {
            compiled: self,
            tokens: Vec::new(),
            missing: self.machine.tethers.iter().collect(),
        };
        let parameters = self.arguments.iter().map(|it| &it.pattern);
        let declared = parameters.flat_map(|it| tethering.declared_by(it)).collect();
        tethering.within_block(declared, block);
        assert!(tethering.missing.is_empty(), "the witness has each closure of the body");
    }
}

struct Tethering<'a> {
    compiled: &'a Compiled<'a>,
    /// The variables whose token is in scope.
    tokens: Vec<VarId>,
    /// Those whose closure has not been met.
    missing: Vec<&'a Tether>,
}

/// The text of a tree, however it is spaced. syn prints the `0.1` of `pair.0.1` as three tokens.
fn spelling(tree: TokenStream) -> String {
    flatten(tree)
        .map(|it| if let TokenTree::Group(_) = it.1 { "(".into() } else { it.1.to_string() })
        .collect()
}

/// How many of the first tokens spell this closure, if some do.
fn length_of(closure: &TokenStream, tokens: &[TokenTree]) -> Option<usize> {
    if closure.clone().into_iter().next()?.to_string() != spelling(tokens[0].clone().into()) {
        return None;
    }
    let wanted = spelling(closure.clone());
    let mut rest = &wanted[..];
    for (at, token) in tokens.iter().enumerate() {
        rest = rest.strip_prefix(&spelling(token.clone().into()))?;
        if rest.is_empty() {
            return Some(at + 1);
        }
    }
    None
}

impl<'a> Tethering<'a> {
    fn name(&self, variable: VarId) -> &Ident {
        &self.compiled.body.variable(variable).name
    }

    /// An error names the token only if it has the user's hygiene.
    fn token(&self, variable: VarId) -> Ident {
        let name = self.name(variable);
        self.compiled.body.guest(&format!("{}_itself", text(name)), name.span())
    }

    fn needs_a_token(&self, variable: VarId) -> bool {
        let mut tethers = self.compiled.machine.tethers.iter();
        tethers.any(|it| it.variable == variable && matches!(it.hold, Hold::Fields(_)))
    }

    /// Those of the pattern's variables that need a token.
    fn declared_by(&self, pattern: &Pat) -> Vec<VarId> {
        let (names, variables) = (bound_names(pattern), 0..self.compiled.body.variables.len());
        let is_bound = |&it: &VarId| names.iter().any(|name| is_same_token(name, self.name(it)));
        variables.map(VarId).filter(|&it| self.needs_a_token(it)).filter(is_bound).collect()
    }

    fn declared_in(&self, condition: &Expr) -> Vec<VarId> {
        match condition {
            Expr::Let(test) => self.declared_by(&test.pat),
            Expr::Binary(both) => {
                [self.declared_in(&both.left), self.declared_in(&both.right)].concat()
            }
            _ => Vec::new(),
        }
    }

    /// A pattern and a value for the tokens of these variables.
    fn declaration(&self, variables: &[VarId]) -> (TokenStream, TokenStream) {
        let (tokens, names) =
            (variables.iter().map(|&it| self.token(it)), variables.iter().map(|&it| self.name(it)));
        let support = &self.compiled.support;
        (quote!((#(#tokens,)*)), quote!((#(#support::tether(&#names),)*)))
    }

    /// Visits code with these tokens in scope. Gives it inside an arm, whose temporaries they outlive.
    fn within<T: ToTokens>(
        &mut self,
        variables: Vec<VarId>,
        code: &mut T,
        visit: impl FnOnce(&mut Self, &mut T),
    ) -> Option<Expr> {
        let ((tokens, values), outer) = (self.declaration(&variables), self.tokens.len());
        self.tokens.extend(&variables);
        visit(self, code);
        self.tokens.truncate(outer);
        let span = on_line_of(self.name(*variables.first()?).span());
        Some(Expr::Verbatim(quote_spanned!(span=> match #values { #tokens => #code })))
    }

    fn within_block(&mut self, variables: Vec<VarId>, block: &mut Block) {
        if let Some(whole) = self.within(variables, block, Self::visit_block_mut) {
            block.stmts = vec![Stmt::Expr(whole, None)];
        }
    }

    /// The tethers of the closure with which these tokens begin.
    fn tethers_at(&mut self, tokens: &[TokenTree]) -> Vec<&'a Tether> {
        let is_there = |it: &&Tether| length_of(&it.closure, tokens).is_some();
        let tethers: Vec<_> = self.compiled.machine.tethers.iter().filter(is_there).collect();
        self.missing.retain(|it| !is_there(it));
        tethers
    }

    /// Statements that borrow what these tethers hold.
    fn borrows(&self, tethers: &[&Tether]) -> TokenStream {
        let borrows = tethers.iter().map(|Tether { variable, hold, closure, .. }| {
            let span =
                on_line_of(closure.clone().into_iter().next().expect("it has a head").span());
            let name = self.name(*variable);
            match hold {
                Hold::Fields(fields) if self.tokens.contains(variable) => {
                    let (token, fields) =
                        (self.token(*variable), fields.iter().map(|it| member(it)));
                    quote_spanned!(span=> let _ = (&#token, #(&#name.#fields),*);)
                }
                _ => quote_spanned!(span=> let _ = &#name;),
            }
        });
        borrows.collect()
    }

    /// The arguments of a known macro with its closures tethered, unless it has none.
    fn among_tokens(&mut self, tokens: &[TokenTree]) -> Option<TokenStream> {
        let (mut code, mut at, mut is_changed) = (TokenStream::new(), 0, false);
        while at < tokens.len() {
            let tethers = self.tethers_at(&tokens[at..]);
            let length =
                tethers.first().and_then(|it| length_of(&it.closure, &tokens[at..])).unwrap_or(1);
            let edited = match (tethers.first(), &tokens[at]) {
                (Some(first), _) => {
                    let (head, body) = tokens[at..at + length].split_at(first.head);
                    let (borrows, body) = (
                        self.borrows(&tethers),
                        self.among_tokens(body).unwrap_or(quote!(#(#body)*)),
                    );
                    Some(quote!(#(#head)* { #borrows #body }))
                }
                (None, TokenTree::Group(inner)) => self
                    .among_tokens(&Vec::from_iter(inner.stream()))
                    .map(|it| group(inner.delimiter(), inner.span(), it)),
                _ => None,
            };
            is_changed |= edited.is_some();
            code.extend(edited.unwrap_or_else(|| tokens[at].to_token_stream()));
            at += length;
        }
        is_changed.then_some(code)
    }
}

impl VisitMut for Tethering<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let outer = self.tokens.len();
        for mut stmt in std::mem::take(&mut block.stmts) {
            self.visit_stmt_mut(&mut stmt);
            let declared = match &stmt {
                Stmt::Local(local) if local.init.is_some() => self.declared_by(&local.pat),
                _ => Vec::new(),
            };
            block.stmts.push(stmt);
            if !declared.is_empty() {
                let (tokens, values) = self.declaration(&declared);
                block.stmts.push(Stmt::Expr(Expr::Verbatim(quote!(let #tokens = #values;)), None));
                self.tokens.extend(declared);
            }
        }
        self.tokens.truncate(outer);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let borrows = match expr {
            Expr::Closure(syn::ExprClosure { attrs, .. })
            | Expr::Async(syn::ExprAsync { attrs, .. }) => {
                let start = quote!(#(#attrs)*).into_iter().count();
                let tethers = self.tethers_at(&Vec::from_iter(expr.to_token_stream())[start..]);
                self.borrows(&tethers)
            }
            _ => TokenStream::new(),
        };
        match expr {
            Expr::If(it) => {
                self.visit_expr_mut(&mut it.cond);
                self.within_block(self.declared_in(&it.cond), &mut it.then_branch);
                it.else_branch.iter_mut().for_each(|it| self.visit_expr_mut(&mut it.1));
            }
            Expr::While(it) => {
                self.visit_expr_mut(&mut it.cond);
                self.within_block(self.declared_in(&it.cond), &mut it.body);
            }
            Expr::ForLoop(it) => {
                self.visit_expr_mut(&mut it.expr);
                self.within_block(self.declared_by(&it.pat), &mut it.body);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        match expr {
            _ if borrows.is_empty() => {}
            Expr::Closure(syn::ExprClosure { body, .. }) => {
                **body = Expr::Verbatim(quote!({ #borrows #body }))
            }
            Expr::Async(it) => it.block.stmts.insert(0, Stmt::Expr(Expr::Verbatim(borrows), None)),
            _ => {}
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.visit_pat_mut(&mut arm.pat);
        if let Some(whole) =
            self.within(self.declared_by(&arm.pat), &mut *arm.body, Self::visit_expr_mut)
        {
            *arm.body = whole;
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Some(tokens) = self.among_tokens(&Vec::from_iter(call.tokens.clone())) {
            call.tokens = tokens;
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
