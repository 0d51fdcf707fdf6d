//! Formats statements. A formatter cannot know a macro's grammar, so macros keep the user's text.

use proc_macro2::TokenTree;
use quote::format_ident;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro, Stmt, parse_quote};

use super::words::BANG;
use crate::front::tokens::flatten;

/// A letter that brackets the number of a text, and pads it to that text's width.
const GAP: char = 'ǂ';

pub fn statements(stmts: Vec<Stmt>) -> String {
    let mut body = syn::Block { brace_token: Default::default(), stmts };
    let mut texts = Texts(Vec::new());
    texts.visit_block_mut(&mut body);
    let mut function: syn::ItemFn = parse_quote!(
        fn arm() {}
    );
    *function.block = body;
    let file = syn::File { items: vec![syn::Item::Fn(function)], ..parse_quote!() };
    let formatted = prettyplease::unparse(&file).replace(BANG, "!");
    let lines: Vec<_> = formatted.lines().collect();
    let inner = lines.get(1..lines.len() - 1).unwrap_or_default();
    let inner = inner.iter().map(|line| texts.restore(line.strip_prefix("    ").unwrap_or(line)));
    inner.collect::<Vec<_>>().join("\n")
}

/// The call in the user's own layout, with the names and literals that it has now.
fn as_written(call: &Macro) -> Option<String> {
    let whole = call.path.span().join(call.delimiter.span().close())?;
    let (mut text, offset) = (whole.source_text()?, whole.byte_range().start);
    // A macro of ours may have the place of one of the user's.
    if !text.contains('!') {
        return None;
    }
    let tokens = flatten(call.tokens.clone()).map(|it| it.1);
    let tokens: Vec<_> = tokens.filter(|it| !matches!(it, TokenTree::Group(_))).collect();
    for words in tokens.chunk_by(|a, b| a.span().byte_range() == b.span().byte_range()).rev() {
        let (range, written) = (words[0].span().byte_range(), words[0].span().source_text()?);
        let now = match words {
            [word] => word.to_string(),
            [field, TokenTree::Punct(_), name] if *field.to_string() == written => {
                format!("{field}: {name}")
            }
            [TokenTree::Punct(star), name] if star.as_char() == '*' => format!("(*{name})"),
            // A doc comment is several tokens with one span.
            _ => written,
        };
        text.replace_range(range.start - offset..range.end - offset, &now);
    }
    Some(text)
}

/// The user's texts, whose places in the code are held by names.
struct Texts(Vec<String>);

impl Texts {
    fn for_macro(&mut self, call: &Macro) -> Option<Expr> {
        let text = as_written(call)?;
        let width = text.lines().next()?.chars().count();
        let name = format!("{GAP}{}{GAP}", self.0.len());
        let name = format_ident!(
            "{name}{}{GAP}",
            "_".repeat(width.saturating_sub(name.chars().count() + 1))
        );
        self.0.push(text);
        Some(parse_quote!(#name))
    }

    fn restore(&self, line: &str) -> String {
        let indent = &line[..line.len() - line.trim_start().len()];
        let (mut restored, mut rest) = (String::new(), line);
        while let Some((before, text, after)) = self.next_in(rest) {
            // The last line of a text is indented as its first was.
            let last = text.lines().next_back().unwrap_or_default();
            let old_indent = &last[..last.len() - last.trim_start().len()];
            restored.push_str(before);
            restored.push_str(&text.replace(&format!("\n{old_indent}"), &format!("\n{indent}")));
            rest = after;
        }
        restored + rest
    }

    fn next_in<'a>(&self, line: &'a str) -> Option<(&'a str, &str, &'a str)> {
        let [before, number, _, after] = line.splitn(4, GAP).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some((before, self.0.get(number.parse::<usize>().ok()?)?, after))
    }
}

impl VisitMut for Texts {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Macro(call) => *expr = self.for_macro(&call.mac).unwrap_or(expr.clone()),
            // The arguments of a lowered `vec![..]` are one array.
            Expr::Call(call) => {
                let Expr::Path(syn::ExprPath { path, .. }) = &mut *call.func else { return };
                let (last, list) = (path.segments.last_mut(), &call.args);
                if let Some(last) = last.filter(|it| it.ident == format!("vec{BANG}")) {
                    last.ident = format_ident!("vec");
                    *expr = parse_quote!(#path! #list);
                }
            }
            _ => {}
        }
    }
}
