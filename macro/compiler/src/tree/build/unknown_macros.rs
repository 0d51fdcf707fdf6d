//! Lists the variables that a macro of unknown grammar could name.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Macro, Result};

use super::Builder;
use super::macros::{Position, name_of, recall};
use crate::tokens::{idents, named, rewrite, text};
use crate::tree::format_string::{as_string, names};
use crate::tree::{Access, Kind, Location, MacroRole, StmtKind, UnknownMacro, UseId};

/// The events and spans of `log` and `tracing`.
const LOGGING: [&str; 13] = [
    "log",
    "trace",
    "debug",
    "info",
    "warn",
    "error",
    "event",
    "span",
    "trace_span",
    "debug_span",
    "info_span",
    "warn_span",
    "error_span",
];

/// Whether a macro only formats its arguments.
pub fn is_logging(name: &str) -> bool {
    LOGGING.contains(&name) || matches!(name, "panic" | "unreachable")
}

impl Builder {
    pub fn unknown_macro(&mut self, call: &Macro, name: &str, position: Position) -> Result<Kind> {
        let is_logging = is_logging(name);
        if let (Some(keyword), 0) = (bare_await(call.tokens.clone()), self.closure_depth) {
            if is_logging {
                return self.awaiting_macro(call, |this| this.unknown_macro(call, name, position));
            }
            let message = format!(
                "#[unsugar] cannot see what `{name}!` does with this await; \
                 await first, in a `let`, and give the macro the variable"
            );
            return Err(Error::new(keyword.span(), message));
        }

        let mentions = self.mentions(call.tokens.clone());
        let local = self.local_macros.iter().rev().find(|(local, _)| local == name);
        if local.is_some_and(|(_, uses)| !uses.is_empty()) && self.closure_depth > 0 {
            let message = "#[unsugar] cannot let a closure or an `async` block capture variables \
                           through a macro; pass them to the macro as arguments";
            return Err(Error::new_spanned(&call.path, message));
        }
        self.has_unknown_macro |= !is_logging && self.closure_depth == 0;
        let role = match position {
            _ if is_logging => MacroRole::Logging,
            Position::Statement => MacroRole::Statement,
            Position::Expression => MacroRole::Expression,
        };
        let variables = mentions.iter().map(|id| self.uses[id.0].variable);
        // In a loop, a borrow further down may be left from the turn before.
        let is_in_loop = self.targets.iter().any(|target| target.is_loop);
        let borrowed =
            (!is_in_loop).then(|| variables.filter(|it| self.variables[it.0].borrowed).collect());
        for id in mentions.iter().filter(|_| role == MacroRole::Expression) {
            self.variables[self.uses[id.0].variable.0].borrowed = true;
        }
        let (name, tokens) = (name_of(call).clone(), recall(call)(call.tokens.clone()));
        Ok(Kind::Macro(UnknownMacro { name, tokens, mentions, role, borrowed }))
    }

    pub fn local_macro(&mut self, definition: &syn::ItemMacro) -> Result<StmtKind> {
        let mentions = self.mentions(definition.mac.tokens.clone());
        for id in &mentions {
            self.variables[self.uses[id.0].variable.0].borrowed = true;
        }
        let mut reached = mentions.clone();
        for ident in idents(definition.mac.tokens.clone()) {
            let called = self.local_macros.iter().filter(|(name, _)| ident == name);
            reached.extend(called.flat_map(|(_, uses)| uses));
        }
        if let Some(name) = definition.ident.as_ref().map(text) {
            if !self.seen_macros.insert(name.clone()) {
                self.redefined_macros.insert(name);
            }
        }
        self.local_macros.extend(definition.ident.as_ref().map(|name| (text(name), reached)));
        Ok(StmtKind::LocalMacro(definition.to_token_stream(), mentions))
    }

    /// Records a use of each variable that the tokens could name.
    fn mentions(&mut self, tokens: TokenStream) -> Vec<UseId> {
        let mut candidates = Vec::new();
        rewrite(tokens, &mut |tokens, at| {
            match &tokens[at] {
                TokenTree::Ident(ident) if could_name_variable(tokens, at) => {
                    candidates.push((ident.clone(), field_path(&tokens[at + 1..])));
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
        let mut mentions = Vec::new();
        for (ident, path) in candidates {
            if let Some(variable) = self.scopes.resolve(&ident) {
                let id = self.record_whole(variable, &ident, Access::Macro);
                self.uses[id.0].location = Location::default().join(&path);
                self.uses[id.0].path = path;
                mentions.push(id);
            }
        }
        mentions
    }
}

/// The first `await` that no `async` block is around.
fn bare_await(tokens: TokenStream) -> Option<Ident> {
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

/// False for an identifier that its neighbours show to be a field, a key, a macro or part of a path.
/// A wrong guess leaves the name unresolved, which is a compile error.
pub fn could_name_variable(tokens: &[TokenTree], at: usize) -> bool {
    let punct = |at: Option<usize>| match tokens.get(at?)? {
        TokenTree::Punct(punct) => Some((punct.as_char(), punct.spacing())),
        _ => None,
    };
    let is_member = match (punct(at.checked_sub(2)), punct(at.checked_sub(1))) {
        (Some(('.', Spacing::Joint)), Some(('.', _))) => false,
        (Some((':', Spacing::Joint)), Some((':', _))) => true,
        (_, before) => matches!(before, Some(('.' | '$' | '\'', _))),
    };
    let is_key = match (punct(Some(at + 1)), punct(Some(at + 2))) {
        (Some(('=' | '!', Spacing::Joint)), Some(('=' | '>', _))) => false,
        (Some((':', Spacing::Joint)), Some((':', _))) => true,
        (after, _) => matches!(after, Some(('=' | '!', _))),
    };
    !is_member && !is_key
}
