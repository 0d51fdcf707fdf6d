//! The parts in braces of a macro call, among which `cfg_if!` and `cfg_select!` choose.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::Cfg;

pub struct Branches(Vec<Branch>);

struct Branch {
    condition: Option<TokenStream>,
    body: TokenStream,
}

impl Branches {
    pub fn of(call: &syn::Macro) -> Self {
        Self::split(call.tokens.clone(), if is_select(call) { before_arrow } else { in_attribute })
    }

    /// Gives nothing unless the call is written as one of those two is.
    pub fn of_choice(call: &syn::Macro) -> Option<Self> {
        let first = call.tokens.clone().into_iter().next();
        let is_if = matches!(first, Some(TokenTree::Ident(it)) if it == "if");
        (is_if || is_select(call)).then(|| Self::of(call)).filter(Self::is_choice)
    }

    pub fn within(tokens: TokenStream) -> Self {
        Self::split(tokens, in_attribute)
    }

    fn split(tokens: TokenStream, condition: fn(&[TokenTree]) -> Option<TokenStream>) -> Self {
        let (mut branches, mut head) = (Vec::new(), Vec::new());
        for token in tokens {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    branches.push(Branch { condition: condition(&head), body: group.stream() });
                    head.clear();
                }
                other => head.push(other),
            }
        }
        Self(branches)
    }

    /// Whether the source itself says which branch is compiled.
    fn is_choice(&self) -> bool {
        self.0.first().is_some_and(|it| it.condition.is_some())
    }

    /// The bodies that may be compiled. Of a choice, that is only the first that applies.
    pub fn under(self, cfg: &Cfg) -> Vec<TokenStream> {
        let most = if self.is_choice() && matches!(cfg, Cfg::Known(_)) { 1 } else { usize::MAX };
        let applies = |it: &Branch| it.condition.clone().is_none_or(|it| cfg.holds(it));
        self.0.into_iter().filter(applies).take(most).map(|it| it.body).collect()
    }
}

fn is_select(call: &syn::Macro) -> bool {
    call.path.segments.last().is_some_and(|it| it.ident == "cfg_select")
}

/// `if #[cfg(condition)]`
fn in_attribute(head: &[TokenTree]) -> Option<TokenStream> {
    head.iter().rev().find_map(|token| {
        let TokenTree::Group(group) = token else { return None };
        let list = syn::parse2::<syn::MetaList>(group.stream()).ok()?;
        list.path.is_ident("cfg").then_some(list.tokens)
    })
}

/// `condition =>`, which may follow the comma of the arm before.
fn before_arrow(head: &[TokenTree]) -> Option<TokenStream> {
    let is_comma = |it: &TokenTree| matches!(it, TokenTree::Punct(it) if it.as_char() == ',');
    let [condition @ .., _, _] = head.rsplit(is_comma).next()? else { return None };
    let is_wildcard = matches!(condition, [TokenTree::Ident(it)] if it == "_");
    (!is_wildcard).then(|| condition.iter().cloned().collect())
}
