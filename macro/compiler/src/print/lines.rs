//! Gives the poll loop's own tokens the lines of the user's code around them, for a debugger.
//!
//! rustc puts all that a macro writes on the line of its call, unless it has the hygiene of the
//! function that it stands in. So that function and these tokens all have `mixed_site`. Their hygiene
//! still says that a macro wrote them, so lints, coverage and `Location` are as before.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

use crate::front::tokens::on_line_of;
use crate::stages::Compiled;

impl Compiled<'_> {
    /// For the first token of the function that holds the loop, and for the loop's dispatch.
    pub(super) fn first_line(&self) -> Span {
        let block = self.function.origin.map(|it| it.block.async_token.span);
        on_line_of(block.unwrap_or(self.function.signature.ident.span()))
    }

    /// A token takes the line of the next one of the user's in its statement, or else of the one before.
    /// Braces take that of the last one inside, for their only code is what ends a scope.
    pub(super) fn with_lines(&self, arm: TokenStream) -> TokenStream {
        let ours = [Span::call_site(), Span::mixed_site()].map(|it| format!("{it:?}"));
        // Outside a macro, spans have no hygiene.
        if ours[0] == ours[1] {
            return arm;
        }
        let mut lines = Lines { ours, chosen: Vec::new(), settled: 0, latest: None };
        let tree = lines.read(arm);
        lines.settle();
        let first = lines.chosen.iter().flatten().next().copied().unwrap_or(self.first_line());
        write(tree, &|at| on_line_of(lines.chosen[at].unwrap_or(first)))
    }
}

struct Node {
    token: TokenTree,
    inside: Vec<Node>,
    /// For a token of ours, its place among the chosen lines.
    line: Option<usize>,
}

struct Lines {
    /// How `call_site` and `mixed_site` print. Stable Rust can compare spans in no other way.
    ours: [String; 2],
    chosen: Vec<Option<Span>>,
    /// How many of those are final.
    settled: usize,
    latest: Option<Span>,
}

impl Lines {
    fn settle(&mut self) {
        self.chosen[self.settled..].fill(self.latest);
        self.settled = self.chosen.len();
    }

    fn add(&mut self) -> usize {
        self.chosen.push(None);
        self.chosen.len() - 1
    }

    fn read(&mut self, tokens: TokenStream) -> Vec<Node> {
        let mut nodes = Vec::new();
        for token in tokens {
            nodes.push(self.node(token, &nodes));
        }
        nodes
    }

    fn node(&mut self, token: TokenTree, before: &[Node]) -> Node {
        // No expression begins or ends with these.
        if let Some(mark @ (';' | ',' | '=')) = mark(&token) {
            if mark == ';' {
                self.settle();
            }
            return Node { token, inside: Vec::new(), line: None };
        }
        let printed = format!("{:?}", token.span());
        if !self.ours.contains(&printed) {
            self.latest = Some(token.span());
            self.settle();
        }
        // A variable must keep its hygiene.
        let is_ours =
            printed == self.ours[1] || printed == self.ours[0] && !may_be_variable(&token, before);
        let (inside, line) = match &token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let inside = self.read(group.stream());
                let line = is_ours.then(|| self.add());
                self.settle();
                (inside, line)
            }
            TokenTree::Group(group) => {
                let line = is_ours.then(|| self.add());
                (self.read(group.stream()), line)
            }
            _ => (Vec::new(), is_ours.then(|| self.add())),
        };
        // A group with nothing of ours stays as it is, with a span for each of its ends.
        let has_ours = inside.iter().any(|it| it.line.is_some() || !it.inside.is_empty());
        Node { token, inside: if has_ours { inside } else { Vec::new() }, line }
    }
}

fn mark(token: &TokenTree) -> Option<char> {
    if let TokenTree::Punct(punct) = token { Some(punct.as_char()) } else { None }
}

fn may_be_variable(token: &TokenTree, before: &[Node]) -> bool {
    const NO_VARIABLES: &str =
        "break continue false if let loop match move return true Poll State __State";
    let TokenTree::Ident(ident) = token else { return false };
    let mut marks = before.iter().rev().map_while(|it| mark(&it.token));
    let is_member =
        matches!((marks.next(), marks.next()), (Some('.'), None) | (Some(':'), Some(':')));
    let name = ident.to_string();
    !is_member && NO_VARIABLES.split(' ').all(|it| it != name)
}

fn write(nodes: Vec<Node>, span_of: &impl Fn(usize) -> Span) -> TokenStream {
    let written = nodes.into_iter().map(|Node { mut token, inside, line }| {
        let span = line.map_or_else(|| token.span(), span_of);
        if let (TokenTree::Group(group), true) = (&mut token, !inside.is_empty()) {
            *group = Group::new(group.delimiter(), write(inside, span_of));
            token.set_span(span);
        } else if line.is_some() {
            token.set_span(span);
        }
        token
    });
    written.collect()
}
