//! Lists the variables that a macro of unknown grammar could name.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Macro, Result};

use super::awaited_places::may_be_a_place;
use super::declaring_macros::values;
use super::hidden_items::may_have_a_closure;
use super::macros::recall;
use super::{Builder, passing};
use crate::front::spelling::macros::{Grammar, leaves, name_of, only_returns, unwraps};
use crate::front::tokens::{named, rewrite, text};
use crate::hir::format_string::{as_string, names};
use crate::hir::{
    Access, Awaited, Expr, Kind, Location, MacroHint, MacroPosition, Passing, UnknownMacro, Use,
    UseId, VarId,
};

/// The variables that some tokens could name.
#[derive(Default)]
pub struct Mentions {
    pub uses: Vec<UseId>,
    pub keys: Vec<(VarId, Ident)>,
    members: Vec<VarId>,
}

/// The tokens that must stay as they are: a call, or an expression around it.
pub struct Written<'s> {
    pub call: &'s Macro,
    pub tokens: TokenStream,
    /// All of the user's code among the tokens, unless that is the call.
    pub around: Option<&'s syn::Expr>,
}

impl Builder {
    pub fn unknown_macro(&mut self, call: &Macro, position: MacroPosition) -> Result<Kind> {
        let is_listed = self.options.awaits.contains(name_of(call));
        let written = Written { call, tokens: recall(call)(call.tokens.clone()), around: None };
        if self.closure_depth > 0 || !is_listed && bare_await(call.tokens.clone()).is_none() {
            return self.opaque_call(written, position);
        }
        self.awaited(written, if is_listed { Awaited::Value } else { Awaited::Call })
    }

    pub fn awaited(&mut self, written: Written<'_>, form: Awaited) -> Result<Kind> {
        let name = name_of(written.call);
        self.seen_macros.insert(text(name));
        let awaited = self.node(|this| this.opaque_call(written, MacroPosition::Awaited(form)))?;
        Ok(Kind::Await(Box::new(awaited), self.await_site(name.span(), format!("{name}!(..)"))?))
    }

    /// Fails for a macro that awaits, if it could be a place and its closure cannot do what is done to it.
    pub fn check_awaiting_root(&self, root: &Expr, access: Access, is_indexed: bool) -> Result<()> {
        let Some(call) = root.as_awaited_macro() else { return Ok(()) };
        let is_exact = match call.awaited() {
            Some(Awaited::Call) => access == Access::Pattern && !is_indexed,
            Some(Awaited::Value) => {
                !matches!(access, Access::Unique | Access::Modify | Access::Assign)
            }
            _ => true,
        };
        if is_exact { Ok(()) } else { Err(may_be_a_place(&call.name)) }
    }

    /// The mentions that are alone, and whose form is telling.
    fn passed(
        &self,
        (written, arguments): (&Written<'_>, &[syn::Expr]),
        position: MacroPosition,
        uses: &[UseId],
    ) -> Vec<(UseId, Passing)> {
        // A later argument is often evaluated only on the way out, for which a variable is put back.
        let count = if matches!(position, MacroPosition::Awaited(_)) { arguments.len() } else { 1 };
        let values = arguments.iter().filter(|it| !matches!(it, syn::Expr::Lit(_)));
        let names = values
            .clone()
            .take(count)
            .chain(written.around)
            .flat_map(passing::operands_of_argument);
        let later = values.skip(count).flat_map(passing::operands_of_argument);
        let later = later.filter(|it| it.1 == Passing::Value).map(|it| (it.0, Passing::Later));
        let passed = names.chain(later).chain(passing::whole(written.call, arguments)).filter_map(
            |(name, passing)| {
                let mut namesakes = uses.iter().filter(|id| self.uses[id.0].ident == name);
                namesakes.next().filter(|_| namesakes.next().is_none()).map(|&id| (id, passing))
            },
        );
        passed.collect()
    }

    fn opaque_call(&mut self, written: Written<'_>, position: MacroPosition) -> Result<Kind> {
        let call = written.call;
        let tokens = &written.around.map_or(written.tokens.clone(), ToTokens::to_token_stream);
        let (name, is_awaited) =
            (text(name_of(call)), matches!(position, MacroPosition::Awaited(_)));
        let local = self.local_macros.iter().find(|it| it.name == name);
        let called = self.called_definitions(tokens.clone());
        let mut definitions: TokenStream = called.iter().map(|it| it.tokens.clone()).collect();
        let mut reached: Vec<_> =
            called.iter().flat_map(|it| &it.uses).map(|id| self.uses[id.0].clone()).collect();
        let mut jumps = self.labels_among(call.tokens.clone());
        jumps.extend(called.iter().flat_map(|it| &it.jumps).cloned());
        if !reached.is_empty() && self.closure_depth > 0 {
            let message = "#[unsugar] cannot let a closure or an `async` block capture variables \
                           through a macro; pass them to the macro as arguments";
            return Err(Error::new_spanned(&call.path, message));
        }
        let hint = match self.namesake_of(call).filter(|_| local.is_none()).map(|it| it.grammar) {
            Some(Grammar::Logging) => MacroHint::Logs,
            Some(Grammar::Panic) => MacroHint::Panics,
            Some(Grammar::Error | Grammar::Bail | Grammar::Ensure) => MacroHint::Fails,
            _ => MacroHint::None,
        };

        // In a loop, a borrow further down may be left from the turn before.
        let outside_loop =
            self.targets.iter().rfind(|it| it.is_loop).map_or(0, |it| it.outer_variables);
        let variables = self.variables.iter().enumerate();
        let was_borrowed: Vec<_> =
            variables.map(|(at, it)| it.borrowed || at < outside_loop).collect();
        let earlier = self.meetings.so_far();
        let Mentions { uses: mut mentions, mut keys, members } =
            self.mentions(tokens.clone(), hint);
        self.unmeant.extend(keys.iter().map(|it| it.0).chain(members.iter().copied()));
        // The closure of a macro that awaits has the variables by name, and so needs the rules as they are.
        if is_awaited && self.can_define_anew(&definitions, &reached, &mentions) {
            keys.retain(|key| reached.iter().all(|it| it.variable != key.0));
            mentions.extend(reached.drain(..).map(|it| self.record(it)));
        } else {
            definitions = TokenStream::new();
        }
        let arguments = passing::arguments(call);
        let mut passed = self.passed((&written, &arguments), position, &mentions);
        passed.retain(|(id, _)| reached.iter().all(|it| it.variable != self.uses[id.0].variable));
        let whole =
            passing::whole(call, &arguments).into_iter().filter(|it| it.1 == Passing::Whole);
        let mut whole: Vec<_> = whole.filter_map(|it| self.scopes.resolve(&it.0)).collect();
        whole.retain(|&variable| reached.iter().all(|it| it.variable != variable));
        let first =
            arguments.first().and_then(passing::name).and_then(|it| self.scopes.resolve(it));
        let reaches = (self.uses.len()..).map(UseId).take(reached.len()).collect();
        for use_ in reached {
            self.meetings.note(use_.variable);
            let is_fixed = self.variables[use_.variable.0].is_read_only();
            self.uses.push(Use {
                access: if is_fixed { Access::Inspect } else { Access::Modify },
                ..use_
            });
        }
        let mut borrowed = BTreeMap::new();
        for &id in &mentions {
            let variable = self.uses[id.0].variable;
            let may_be_moved = |it: &(UseId, Passing)| {
                it.0 == id && !matches!(it.1, Passing::Receiver | Passing::Pointee)
            };
            let lent = (variable, !hint.only_reads() && passed.iter().any(may_be_moved));
            if was_borrowed[variable.0] {
                borrowed.insert(variable, self.borrowers_of(lent, &earlier, outside_loop));
            }
        }

        self.changing_mentions.extend(mentions.iter().filter(|_| !hint.only_reads()));
        self.has_unknown_macro |= self.closure_depth == 0;
        // Where no error can be returned, the user's own `bail!` returns something else.
        let returns_anything =
            hint == MacroHint::None || hint == MacroHint::Fails && !self.may_fail;
        self.has_unhinted_macro |= self.closure_depth == 0 && returns_anything && !is_awaited;
        // A statement may hide a jump with a value.
        self.frees_lifetimes |= position != MacroPosition::Statement
            || self.closure_depth > 0
            || !(hint.only_reads() || mentions.is_empty());
        if position == MacroPosition::Statement && !hint.only_reads() {
            let free = values(call.tokens.clone()).into_iter();
            let free: Vec<_> = free.filter(|it| self.scopes.resolve(it).is_none()).collect();
            self.meetings.note_declared(free.iter().map(text));
        }
        self.has_statement_macro |= position != MacroPosition::Expression
            && !self.namesake_of(call).is_some_and(|it| it.names_its_crate(call));
        self.shows_self |= mentions.iter().any(|id| self.uses[id.0].ident == "self");
        // A jump with no label is one of those that any macro may hide.
        self.jump_count += jumps.len();
        self.gives_a_macro_a_label |= !jumps.is_empty();
        Ok(Kind::Macro(Box::new(UnknownMacro {
            name: name_of(call).clone(),
            tokens: written.tokens,
            mentions,
            reaches,
            keys,
            members,
            jumps,
            passed,
            arguments: whole,
            has_operands: arguments.first().is_some_and(|it| !passing::is_a_format(it)),
            has_a_format: hint == MacroHint::Logs
                || arguments.iter().skip(1).any(passing::is_a_format),
            has_a_closure: may_have_a_closure(tokens.clone()),
            seems_to_leave: leaves(call) || arguments.iter().any(passing::is_a_condition),
            seems_only_to_return: only_returns(call),
            unwrapped: first.filter(|_| unwraps(call)),
            definitions,
            position,
            hint,
            borrowed,
            item_checks: TokenStream::new(),
            neighbours: None,
        })))
    }

    /// Where lifetimes are freed, nothing would notice a borrow of a variable that has lost its room.
    pub fn keep_what_a_macro_could_hand_on(&mut self) {
        for use_ in self.uses.iter().filter(|_| self.frees_lifetimes) {
            let variable = &mut self.variables[use_.variable.0];
            variable.borrowed |= use_.is_taken_to_be_brief(variable);
        }
    }

    /// Records a use of each variable that the tokens could name.
    pub fn mentions(&mut self, tokens: TokenStream, hint: MacroHint) -> Mentions {
        let (mut candidates, mut keys, mut members) = (Vec::new(), Vec::new(), Vec::new());
        rewrite(tokens, &mut |tokens, at| {
            match &tokens[at] {
                TokenTree::Ident(ident) if could_name_variable(tokens, at) => {
                    let is_a_key = is_key(tokens, at)
                        || hint == MacroHint::Logs && begins_a_dotted_key(tokens, at);
                    let list = if is_a_key { &mut keys } else { &mut candidates };
                    list.push((ident.clone(), field_path(&tokens[at + 1..])));
                }
                TokenTree::Ident(ident) if ident != "self" => {
                    members.extend(self.scopes.resolve(ident))
                }
                TokenTree::Literal(literal) => {
                    let format = as_string(literal)?.value();
                    let is_given = |name: &&str| {
                        (at..tokens.len()).any(|it| matches!(&tokens[it], TokenTree::Ident(key) if text(key) == *name && is_key(tokens, it)))
                    };
                    let names = names(&format)
                        .into_iter()
                        .filter(|it| !(hint != MacroHint::None && is_given(it)));
                    candidates.extend(names.map(|name| (named(name, literal.span()), vec![])));
                }
                _ => {}
            }
            None
        });
        let mut mentions = Mentions { members, ..Mentions::default() };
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
                mentions.members.retain(|&it| it != variable);
            } else {
                self.meetings.note_name(&text(&ident));
                self.named_items.insert(text(&ident));
            }
        }
        mentions
    }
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

pub fn punct(tokens: &[TokenTree], at: Option<usize>) -> Option<(char, Spacing)> {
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

/// Whether the identifier begins an argument such as `request.size = value`.
fn begins_a_dotted_key(tokens: &[TokenTree], at: usize) -> bool {
    let is_first = punct(tokens, at.checked_sub(1)).map_or(at == 0, |it| it.0 == ',');
    let last = at + 2 * field_path(&tokens[at + 1..]).len();
    is_first && is_key(tokens, last)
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
