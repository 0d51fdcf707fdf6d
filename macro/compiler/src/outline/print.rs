//! Formats statements. A formatter cannot know a macro's grammar, so macros keep the user's text.

use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro, MacroDelimiter, Stmt, parse_quote};

use super::macros::{self, Closer};
use crate::describe::describe;

/// A letter that stands for the `!` of a macro while it is formatted as a function.
const BANG: char = 'ǃ';
/// A letter that brackets the number of a text, and pads it to that text's width.
const GAP: char = 'ǂ';

/// Whether repeating it is easier to read than a jump to it.
pub fn is_short(exit: &syn::ExprReturn) -> bool {
    exit.to_token_stream().to_string().len() <= 40
}

pub fn statements(mut body: syn::Block) -> String {
    let mut texts = Texts(Vec::new());
    texts.visit_block_mut(&mut body);
    let mut function: syn::ItemFn = parse_quote!(
        fn arm() {}
    );
    *function.block = body;
    let file = syn::File { items: vec![syn::Item::Fn(function)], ..parse_quote!() };
    let formatted = prettyplease::unparse(&file).replace(&format!("{BANG}("), "!(");
    let lines: Vec<_> = formatted.lines().collect();
    let inner = lines.get(1..lines.len() - 1).unwrap_or_default();
    let inner = inner.iter().map(|line| texts.restore(line.strip_prefix("    ").unwrap_or(line)));
    inner.collect::<Vec<_>>().join("\n")
}

/// The user's texts, whose places in the code are held by names.
struct Texts(Vec<String>);

impl Texts {
    fn for_macro(&mut self, call: &Macro) -> Option<Expr> {
        let text = match macros::is_syntax(call) {
            true => describe(&Expr::Verbatim(call.tokens.clone())),
            false => call.path.span().join(call.delimiter.span().close())?.source_text()?,
        };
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
    fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
        if let Stmt::Macro(it) = stmt {
            if let Some(holder) = self.for_macro(&it.mac) {
                *stmt = Stmt::Expr(holder, it.semi_token);
            }
        }
        visit_mut::visit_stmt_mut(self, stmt);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match (macros::head(expr).cloned(), &mut *expr) {
            (
                Some(Macro { delimiter: MacroDelimiter::Paren(_), mut path, .. }),
                Expr::Call(call),
            ) => {
                if let Some(last) = path.segments.last_mut() {
                    last.ident = format_ident!("{}{BANG}", last.ident);
                }
                *call.func = parse_quote!(#path);
            }
            (Some(_), _) => return Closer.visit_expr_mut(expr),
            (None, Expr::Macro(call)) => {
                if let Some(holder) = self.for_macro(&call.mac) {
                    *expr = holder;
                }
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
