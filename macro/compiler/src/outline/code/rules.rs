//! Rewrites code by a table of `{ pattern } => { replacement }`.
//!
//! | In a pattern | Matches |
//! |---|---|
//! | `$name` | an expression |
//! | `@name` | any tokens, as few as will do |
//! | `$[pattern]` | the rest of the group, if the pattern is in it at any depth |
//! | a name, or `&` | only one that the compiler has generated, with any number after it |
//! | `name!` | a [word](super::words) |

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Expr;

use super::words::head;
use crate::front::tokens::{group, rewrite};
use crate::outline::source::is_ours;

pub struct Rules(Vec<(Vec<TokenTree>, TokenStream)>);

type Captures = Vec<(String, TokenStream)>;

fn is(token: Option<&TokenTree>, marks: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(it)) if marks.contains(it.as_char()))
}

impl Rules {
    pub fn new(table: TokenStream) -> Self {
        let table = rewrite(table, &mut |tokens, at| match &tokens[at] {
            TokenTree::Ident(it) if is(tokens.get(at + 1), "!") => {
                Some(head(&it.to_string()).into_token_stream())
            }
            other => is(Some(other), "!").then(TokenStream::new),
        });
        let sides = table
            .into_iter()
            .filter_map(|it| if let TokenTree::Group(it) = it { Some(it.stream()) } else { None });
        Self(
            Vec::from_iter(sides)
                .chunks(2)
                .map(|it| (Vec::from_iter(it[0].clone()), it[1].clone()))
                .collect(),
        )
    }

    /// What the first rule that fits makes of it. Each expression is in an invisible group.
    pub fn apply(&self, code: &impl ToTokens) -> Option<TokenStream> {
        let (code, mut found) = (Vec::from_iter(code.to_token_stream()), Captures::new());
        let (_, replacement) = self.0.iter().find(|rule| fits(&rule.0, &code, &mut found))?;
        Some(rewrite(replacement.clone(), &mut |tokens, at| match at.checked_sub(1) {
            Some(before) if is(tokens.get(before), "$@") => {
                found.iter().rfind(|it| it.0 == tokens[at].to_string()).map(|it| it.1.clone())
            }
            _ => is(tokens.get(at), "$@").then(TokenStream::new),
        }))
    }
}

/// The captures of attempts that fail stay in `found`, before those that count.
fn fits(pattern: &[TokenTree], code: &[TokenTree], found: &mut Captures) -> bool {
    use TokenTree::{Group, Ident, Punct};
    match (pattern, code) {
        ([], _) => code.is_empty(),
        ([Punct(mark), Group(inner), ..], _) if mark.as_char() == '$' => {
            let open_ended: Vec<_> = inner.stream().into_iter().chain(quote!(@_)).collect();
            (0..code.len()).any(|at| {
                fits(&open_ended, &code[at..], found)
                    || matches!(&code[at], Group(it) if fits(pattern, &Vec::from_iter(it.stream()), found))
            })
        }
        ([mark, Ident(name), rest @ ..], _) if is(Some(mark), "$@") => {
            (0..=code.len()).any(|length| {
                let taken = || code[..length].iter().cloned().collect();
                let taken = fits(rest, &code[length..], found).then(taken);
                let taken = if is(Some(mark), "$") {
                    taken.and_then(|it| expression(it, rest))
                } else {
                    taken
                };
                taken.map(|it| found.push((name.to_string(), it))).is_some()
            })
        }
        ([wanted, rest @ ..], [first, others @ ..]) => {
            let is_same = match (wanted, first) {
                (Group(wanted), Group(it)) => {
                    let [pattern, code] = [wanted, it].map(|it| Vec::from_iter(it.stream()));
                    wanted.delimiter() == it.delimiter() && fits(&pattern, &code, found)
                }
                (Ident(wanted), Ident(it)) => {
                    // A generated name may have the span of another token, for the sake of a location.
                    let name = it.to_string();
                    wanted == name.trim_end_matches(char::is_numeric)
                        && it.span().source_text() != Some(name)
                }
                (Punct(wanted), Punct(it)) => {
                    wanted.as_char() == it.as_char() && (it.as_char() != '&' || is_ours(it.span()))
                }
                (TokenTree::Literal(wanted), TokenTree::Literal(it)) => {
                    wanted.to_string() == it.to_string()
                }
                _ => false,
            };
            is_same && fits(rest, others, found)
        }
        _ => false,
    }
}

/// Before a `.`, it must be all of the receiver and no more.
fn expression(tokens: TokenStream, rest: &[TokenTree]) -> Option<TokenStream> {
    use Expr::{Call, Field, Index, MethodCall, Paren, Path};
    let is_receiver = matches!(
        syn::parse2(tokens.clone()).ok()?,
        Path(_) | MethodCall(_) | Call(_) | Paren(_) | Field(_) | Index(_)
    );
    (is_receiver || !is(rest.first(), "."))
        .then(|| group(Delimiter::None, Span::call_site(), tokens))
}
