//! Lists the variables that a macro of unknown grammar could name.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Macro, Result};

use super::awaited_places::may_be_a_place;
use super::macros::recall;
use super::{Builder, passing};
use crate::front::spelling::macros::{Grammar, Known, name_of};
use crate::front::tokens::{idents, lifetimes, named, rewrite, same_name, text};
use crate::hir::format_string::{as_string, names};
use crate::hir::{
    Access, Awaited, Class, Expr, Kind, LocalMacro, Location, MacroHint, MacroPosition, Passing,
    StmtKind, UnknownMacro, Use, UseId, VarId, names_in_strings,
};

/// The variables that some tokens could name.
#[derive(Default)]
struct Mentions {
    uses: Vec<UseId>,
    keys: Vec<(VarId, Ident)>,
}

/// A `macro_rules!` of the body.
pub struct Definition {
    pub name: String,
    tokens: TokenStream,
    /// The uses of variables in its rules, and in those of the macros that they call.
    uses: Vec<UseId>,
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

    /// The macros of the body that these tokens may call, in order, if they reach a variable.
    fn called_definitions(&self, tokens: TokenStream) -> Vec<&Definition> {
        let (mut names, mut called): (Vec<_>, _) =
            (idents(tokens).map(|it| text(&it)).collect(), Vec::new());
        for definition in self.local_macros.iter().rev() {
            if names.contains(&definition.name) && !definition.uses.is_empty() {
                names.extend(idents(definition.tokens.clone()).map(|it| text(&it)));
                called.insert(0, definition);
            }
        }
        called
    }

    /// Whether the rules mean the same beside the variables of the call, each under its own name.
    fn can_define_anew(
        &self,
        definitions: &TokenStream,
        reached: &[Use],
        mentions: &[UseId],
    ) -> bool {
        let names: Vec<_> =
            idents(definitions.clone()).chain(names_in_strings(definitions.clone())).collect();
        let mut variables = mentions.iter().map(|id| &self.uses[id.0]).chain(reached);
        variables.all(|it| {
            let mut meant =
                reached.iter().filter(|other| same_name(&other.ident, &it.ident)).peekable();
            let is_free =
                meant.peek().is_some() || !names.iter().any(|name| same_name(name, &it.ident));
            is_free && meant.all(|other| other.variable == it.variable)
        })
    }

    /// The mentions that are alone, and whose form is telling.
    fn passed(
        &self,
        written: &Written<'_>,
        position: MacroPosition,
        uses: &[UseId],
    ) -> Vec<(UseId, Passing)> {
        let arguments = passing::arguments(written.call);
        // A later argument is often evaluated only on the way out, for which a variable is put back.
        let count = if matches!(position, MacroPosition::Awaited(_)) { arguments.len() } else { 1 };
        let evaluated = arguments.iter().filter(|it| !matches!(it, syn::Expr::Lit(_))).take(count);
        let names = evaluated.chain(written.around).flat_map(passing::operands);
        let passed = names.chain(passing::whole(&arguments)).filter_map(|(name, passing)| {
            let mut namesakes = uses.iter().filter(|id| self.uses[id.0].ident == name);
            namesakes.next().filter(|_| namesakes.next().is_none()).map(|&id| (id, passing))
        });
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
        let outside_loop =
            self.targets.iter().rfind(|it| it.is_loop).map_or(0, |it| it.outer_variables);
        let variables = self.variables.iter().enumerate();
        let was_borrowed: Vec<_> =
            variables.map(|(at, it)| it.borrowed || at < outside_loop).collect();
        let earlier = self.meetings.so_far();
        let Mentions { uses: mut mentions, mut keys } = self.mentions(tokens.clone(), hint);
        // The closure of a macro that awaits has the variables by name, and so needs the rules as they are.
        if is_awaited && self.can_define_anew(&definitions, &reached, &mentions) {
            keys.retain(|key| reached.iter().all(|it| it.variable != key.0));
            mentions.extend(reached.drain(..).map(|it| self.record(it)));
        } else {
            definitions = TokenStream::new();
        }
        let mut passed = self.passed(&written, position, &mentions);
        passed.retain(|(id, _)| reached.iter().all(|it| it.variable != self.uses[id.0].variable));
        let reaches = (self.uses.len()..).map(UseId).take(reached.len()).collect();
        for use_ in reached {
            self.meetings.note(use_.variable);
            let is_fixed = self.variables[use_.variable.0].is_read_only();
            self.uses.push(Use {
                access: if is_fixed { Access::Inspect } else { Access::Modify },
                ..use_
            });
        }
        let variables = mentions.iter().map(|id| self.uses[id.0].variable);
        let borrowed: Vec<_> = variables.clone().filter(|it| was_borrowed[it.0]).collect();
        let is_aliased = |it: &VarId| {
            let holders = self.holders_of(*it, &earlier);
            let mut others =
                variables.clone().filter(|other| other != it && !self.parameters.contains(other));
            others.any(|other| {
                holders.contains(&other)
                    || it.0 < outside_loop && self.variables[other.0].class != Class::Scalar
            })
        };
        let aliased = borrowed.iter().copied().filter(is_aliased).collect();

        self.has_unknown_macro |= self.closure_depth == 0;
        self.has_unhinted_macro |=
            self.closure_depth == 0 && hint == MacroHint::None && !is_awaited;
        self.shows_self |= mentions.iter().any(|id| self.uses[id.0].ident == "self");
        // A jump with no label is one of those that any macro may hide.
        let has_label = lifetimes(call.tokens.clone()).into_iter().next().is_some();
        let jumps = idents(call.tokens.clone()).any(|it| it == "break" || it == "continue");
        self.jump_count += usize::from(jumps && has_label);
        Ok(Kind::Macro(Box::new(UnknownMacro {
            name: name_of(call).clone(),
            tokens: written.tokens,
            mentions,
            reaches,
            keys,
            passed,
            definitions,
            position,
            hint,
            borrowed,
            aliased,
            item_checks: TokenStream::new(),
        })))
    }

    pub fn local_macro(&mut self, definition: &syn::ItemMacro) -> Result<StmtKind> {
        let Mentions { uses: mut mentions, keys } =
            self.mentions(definition.mac.tokens.clone(), MacroHint::None);
        mentions.extend(keys.iter().map(|(it, name)| self.record_whole(*it, name, Access::Macro)));
        let mut reached = mentions.clone();
        for ident in idents(definition.mac.tokens.clone()) {
            let called = self.local_macros.iter().filter(|it| ident == it.name);
            reached.extend(called.flat_map(|it| &it.uses));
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
        self.local_macros.extend(definition.ident.as_ref().map(|name| Definition {
            name: text(name),
            tokens: definition.to_token_stream(),
            uses: reached,
        }));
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
