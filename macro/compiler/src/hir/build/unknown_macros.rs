//! Lists the variables that a macro of unknown grammar could name.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Macro, Result};

use super::Builder;
use super::macros::recall;
use crate::front::spelling::macros::{Grammar, Known, name_of};
use crate::front::tokens::{idents, lifetimes, named, rewrite, text};
use crate::hir::format_string::{as_string, names};
use crate::hir::{
    Access, Expr, Kind, LocalMacro, Location, MacroHint, MacroPosition, StmtKind, UnknownMacro,
    Use, UseId, VarId,
};

/// The variables that some tokens could name.
#[derive(Default)]
struct Mentions {
    uses: Vec<UseId>,
    keys: Vec<(VarId, Ident)>,
}

impl Builder {
    pub fn unknown_macro(&mut self, call: &Macro, position: MacroPosition) -> Result<Kind> {
        let awaits = bare_await(call.tokens.clone()).is_some()
            || self.options.awaits.contains(name_of(call));
        if !awaits || self.closure_depth > 0 {
            return self.opaque_call(call, position);
        }
        let (name, awaited) =
            (name_of(call), self.node(|this| this.opaque_call(call, MacroPosition::Awaited))?);
        Ok(Kind::Await(Box::new(awaited), self.await_site(name.span(), format!("{name}!(..)"))?))
    }

    /// Fails for a macro that awaits, if it could be a place and more is done than to read it.
    pub fn check_awaiting_root(&self, root: &Expr, access: Access) -> Result<()> {
        let Kind::Await(awaited, _) = &root.without_parens().kind else { return Ok(()) };
        let Some(call) = awaited.as_macro().filter(|it| it.position == MacroPosition::Awaited)
        else {
            return Ok(());
        };
        let is_changed = matches!(access, Access::Unique | Access::Modify | Access::Assign);
        if self.options.awaits.contains(&call.name) && !is_changed {
            return Ok(());
        }
        let message = "#[unsugar] cannot tell whether this macro, which awaits, is a place; bind its \
                       value with `let` first";
        Err(Error::new(call.name.span(), message))
    }

    fn opaque_call(&mut self, call: &Macro, position: MacroPosition) -> Result<Kind> {
        let name = text(name_of(call));
        let local = self.local_macros.iter().rev().find(|(local, _)| *local == name);
        let called: Vec<_> = idents(call.tokens.clone())
            .chain([name_of(call).clone()])
            .map(|it| text(&it))
            .collect();
        let reached = self.local_macros.iter().filter(|(local, _)| called.contains(local));
        let reached: Vec<_> =
            reached.flat_map(|(_, uses)| uses).map(|id| self.uses[id.0].clone()).collect();
        if !reached.is_empty() && self.closure_depth > 0 {
            let message = "#[unsugar] cannot let a closure or an `async` block capture variables \
                           through a macro; pass them to the macro as arguments";
            return Err(Error::new_spanned(&call.path, message));
        }
        let hint = match Known::named(&name).filter(|_| local.is_none()).map(|it| it.grammar) {
            Some(Grammar::Logging) => MacroHint::Logs,
            Some(Grammar::Panic) => MacroHint::Panics,
            Some(Grammar::Error | Grammar::Bail | Grammar::Ensure) => MacroHint::Fails,
            _ => MacroHint::None,
        };

        // In a loop, a borrow further down may be left from the turn before.
        let is_in_loop = self.targets.iter().any(|target| target.is_loop);
        let was_borrowed: Vec<_> = self.variables.iter().map(|it| it.borrowed).collect();
        let Mentions { uses: mentions, keys } = self.mentions(call.tokens.clone(), hint);
        let reaches = (self.uses.len()..).map(UseId).take(reached.len()).collect();
        for use_ in reached {
            let is_fixed = self.variables[use_.variable.0].is_read_only();
            self.uses.push(Use {
                access: if is_fixed { Access::Inspect } else { Access::Modify },
                ..use_
            });
        }
        let variables = mentions.iter().map(|id| self.uses[id.0].variable);
        let borrowed = (!is_in_loop).then(|| variables.filter(|it| was_borrowed[it.0]).collect());

        self.has_unknown_macro |= self.closure_depth == 0;
        self.has_unhinted_macro |= self.closure_depth == 0
            && hint == MacroHint::None
            && position != MacroPosition::Awaited;
        self.shows_self |= mentions.iter().any(|id| self.uses[id.0].ident == "self");
        // A jump with no label is one of those that any macro may hide.
        let has_label = lifetimes(call.tokens.clone()).into_iter().next().is_some();
        let jumps = idents(call.tokens.clone()).any(|it| it == "break" || it == "continue");
        self.jump_count += usize::from(jumps && has_label);
        Ok(Kind::Macro(UnknownMacro {
            name: name_of(call).clone(),
            tokens: recall(call)(call.tokens.clone()),
            mentions,
            reaches,
            keys,
            position,
            hint,
            borrowed,
            earlier_items: Vec::new(),
        }))
    }

    pub fn local_macro(&mut self, definition: &syn::ItemMacro) -> Result<StmtKind> {
        let Mentions { uses: mut mentions, keys } =
            self.mentions(definition.mac.tokens.clone(), MacroHint::None);
        mentions.extend(keys.iter().map(|(it, name)| self.record_whole(*it, name, Access::Macro)));
        let mut reached = mentions.clone();
        for ident in idents(definition.mac.tokens.clone()) {
            let called = self.local_macros.iter().filter(|(name, _)| ident == name);
            reached.extend(called.flat_map(|(_, uses)| uses));
            if let Some(known) = Known::named(&text(&ident)).filter(|it| it.keeps_no_text()) {
                if !mentions.is_empty() && is_called(&ident, definition.mac.tokens.clone()) {
                    self.confirm(known.confirmation(&syn::parse_quote!(#ident!()), &self.support));
                }
            }
        }
        if let Some(name) = definition.ident.as_ref().map(text) {
            if !self.seen_macros.insert(name.clone()) {
                self.redefined_macros.insert(name);
            }
        }
        self.local_macros.extend(definition.ident.as_ref().map(|name| (text(name), reached)));
        let mut is_statement = true;
        rewrite(self.whole_body.clone(), &mut |tokens, at| {
            let is_named = matches!(&tokens[at], TokenTree::Ident(it) if Some(it) == definition.ident.as_ref());
            let is_call = is_named && punct(tokens, Some(at + 1)).is_some_and(|it| it.0 == '!');
            is_statement &= !is_call || is_statement_at(tokens, at..at + 3);
            None
        });
        let definition = definition.to_token_stream();
        Ok(StmtKind::LocalMacro(LocalMacro { definition, is_statement, mentions }))
    }

    /// Records a use of each variable that the tokens could name.
    fn mentions(&mut self, tokens: TokenStream, hint: MacroHint) -> Mentions {
        let (mut candidates, mut keys) = (Vec::new(), Vec::new());
        rewrite(tokens, &mut |tokens, at| {
            match &tokens[at] {
                TokenTree::Ident(ident) if could_name_variable(tokens, at) => {
                    let list = if is_key(tokens, at) { &mut keys } else { &mut candidates };
                    list.push((ident.clone(), field_path(&tokens[at + 1..])));
                }
                TokenTree::Literal(literal) => {
                    let format = as_string(literal)?.value();
                    let names = names(&format).into_iter();
                    candidates.extend(names.map(|name| (named(name, literal.span()), vec![])));
                }
                _ => {}
            }
            None
        });
        let mut mentions = Mentions::default();
        for (ident, path) in keys {
            match self.scopes.resolve(&ident) {
                // `name = value` may be an assignment.
                Some(it) if self.variables[it.0].mutable && !hint.only_reads() => {
                    candidates.push((ident, path));
                }
                Some(it) if ident != "self" => mentions.keys.push((it, ident)),
                _ => {}
            }
        }
        for (ident, path) in candidates {
            if let Some(variable) = self.scopes.resolve(&ident) {
                let id = self.record_whole(variable, &ident, Access::Macro);
                self.uses[id.0].location = Location::default().join(&path);
                self.uses[id.0].path = path;
                mentions.uses.push(id);
                mentions.keys.retain(|key| key.0 != variable);
            }
        }
        mentions
    }
}

/// Whether the tokens have a bare call of a macro of this name.
fn is_called(name: &Ident, tokens: TokenStream) -> bool {
    let mut is_called = false;
    rewrite(tokens, &mut |tokens, at| {
        is_called |= matches!(&tokens[at..], [TokenTree::Ident(it), TokenTree::Punct(bang), TokenTree::Group(_), ..]
            if it == name && bang.as_char() == '!' && punct(tokens, at.checked_sub(1)).is_none_or(|it| it.0 != ':'));
        None
    });
    is_called
}

/// The first `await` that no `async` block is around.
pub fn bare_await(tokens: TokenStream) -> Option<Ident> {
    let mut in_async_head = false;
    tokens.into_iter().find_map(|token| {
        match token {
            TokenTree::Ident(keyword) if keyword == "await" => return Some(keyword),
            TokenTree::Ident(word) => {
                in_async_head = word == "async" || in_async_head && word == "move"
            }
            TokenTree::Group(_) if std::mem::take(&mut in_async_head) => {}
            TokenTree::Group(group) => return bare_await(group.stream()),
            _ => in_async_head = false,
        }
        None
    })
}

/// The field names at the start of tokens such as `.a.b.method()`.
fn field_path(mut tokens: &[TokenTree]) -> Vec<String> {
    let mut path = Vec::new();
    while let [TokenTree::Punct(dot), field, rest @ ..] = tokens {
        let field = match field {
            TokenTree::Ident(name) => text(name),
            other if other.to_string().parse::<usize>().is_ok() => other.to_string(),
            _ => break,
        };
        let is_call = match rest.first() {
            Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Parenthesis,
            Some(TokenTree::Punct(punct)) => punct.as_char() == ':',
            _ => false,
        };
        if dot.as_char() != '.' || is_call || field == "await" {
            break;
        }
        path.push(field);
        tokens = rest;
    }
    path
}

fn punct(tokens: &[TokenTree], at: Option<usize>) -> Option<(char, Spacing)> {
    match tokens.get(at?)? {
        TokenTree::Punct(punct) => Some((punct.as_char(), punct.spacing())),
        _ => None,
    }
}

/// False for an identifier that its neighbours show to be a field, a macro or part of a path.
/// A wrong guess leaves the name unresolved, which is a compile error.
pub fn could_name_variable(tokens: &[TokenTree], at: usize) -> bool {
    let is_member = match (punct(tokens, at.checked_sub(2)), punct(tokens, at.checked_sub(1))) {
        (Some(('.', Spacing::Joint)), Some(('.', _))) => false,
        (Some((':', Spacing::Joint)), Some((':', _))) => true,
        (_, before) => matches!(before, Some(('.' | '$' | '\'', _))),
    };
    let is_prefix = match (punct(tokens, Some(at + 1)), punct(tokens, Some(at + 2))) {
        (Some(('!', Spacing::Joint)), Some(('=', _))) => false,
        (Some((':', Spacing::Joint)), Some((':', _))) => true,
        (after, _) => matches!(after, Some(('!', _))),
    };
    !is_member && !is_prefix
}

/// Whether the identifier begins `name = value`, and no operator stands before it.
pub fn is_key(tokens: &[TokenTree], at: usize) -> bool {
    let is_operand = matches!(punct(tokens, at.checked_sub(1)), Some(('*', _)));
    match (punct(tokens, Some(at + 1)), punct(tokens, Some(at + 2))) {
        (Some(('=', Spacing::Joint)), Some(('=' | '>', _))) => false,
        (after, _) => matches!(after, Some(('=', _))) && !is_operand,
    }
}

/// Whether the tokens in this range are all of a statement that ends in a semicolon.
pub fn is_statement_at(tokens: &[TokenTree], range: std::ops::Range<usize>) -> bool {
    let begins = match &tokens[..range.start] {
        [] => true,
        [.., TokenTree::Group(block)] => block.delimiter() == Delimiter::Brace,
        _ => punct(tokens, Some(range.start - 1)).is_some_and(|it| it.0 == ';'),
    };
    begins && punct(tokens, Some(range.end)).is_some_and(|it| it.0 == ';')
}
