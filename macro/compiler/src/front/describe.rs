//! Prints an awaited expression or a type on one line, for a doc comment.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr, Type};

/// Past this length, what is inside brackets is left out.
const MAX_CHARS: usize = 72;

pub fn describe(expr: &Expr) -> String {
    let print = |depth| print(expr.to_token_stream(), depth);
    let mut attempts = [usize::MAX, 3, 1].into_iter().map(print);
    attempts.find(|text| text.chars().count() <= MAX_CHARS).unwrap_or_else(|| print(0))
}

pub fn ty(ty: &Type) -> String {
    // Only in a turbofish does the printer take `<` for a bracket.
    let text = print(quote!(::<#ty>), usize::MAX);
    text["::<".len()..text.len() - 1].into()
}

#[cfg(any(test, feature = "validate"))]
pub fn one_line(tokens: TokenStream) -> String {
    print(tokens, usize::MAX)
}

/// Leaves out what is inside more brackets than `depth`.
fn print(tokens: TokenStream, depth: usize) -> String {
    let mut printer = Printer { text: String::new(), after_operand: false };
    printer.tokens(tokens, depth);
    printer.text.trim_end().to_string()
}

struct Printer {
    text: String,
    /// Tells a binary operator from a prefix.
    after_operand: bool,
}

impl Printer {
    fn tokens(&mut self, tokens: TokenStream, depth: usize) {
        let mut tokens = tokens.into_iter().peekable();
        let (mut open_angles, mut in_parameters) = (0usize, false);
        while let Some(token) = tokens.next() {
            let mut punct = match token {
                TokenTree::Punct(punct) => punct,
                TokenTree::Group(group) => {
                    self.group(&group, depth);
                    continue;
                }
                word => {
                    self.word(&word.to_string());
                    continue;
                }
            };
            let mut operator = punct.to_string();
            while let (Spacing::Joint, Some(TokenTree::Punct(next))) =
                (punct.spacing(), tokens.peek())
            {
                punct = next.clone();
                operator.push(punct.as_char());
                tokens.next();
            }
            let opens_angle = operator == "<" && (open_angles > 0 || self.text.ends_with("::"));
            let (before, after, ends_operand) = match operator.as_str() {
                _ if opens_angle => {
                    open_angles += 1;
                    ("", "", false)
                }
                ">" if open_angles > 0 => {
                    open_angles -= 1;
                    ("", "", true)
                }
                "|" if in_parameters || !self.after_operand => {
                    in_parameters = !in_parameters;
                    ("", if in_parameters { "" } else { " " }, false)
                }
                "?" => ("", "", true),
                "," | ";" | ":" | "||" if operator != "||" || !self.after_operand => {
                    ("", " ", false)
                }
                "." | "::" | ".." | "..=" | "!" => ("", "", false),
                _ if self.after_operand => (" ", " ", false),
                _ => ("", "", false),
            };
            self.text.extend([before, &operator, after]);
            self.after_operand = ends_operand;
        }
    }

    fn word(&mut self, word: &str) {
        if self.after_operand {
            self.text.push(' ');
        }
        self.text.extend(word.chars().map(|c| if c.is_control() { ' ' } else { c }));
        self.after_operand = !matches!(word, "mut" | "move" | "if" | "match" | "in" | "return");
        if !self.after_operand {
            self.text.push(' ');
        }
    }

    fn group(&mut self, group: &proc_macro2::Group, depth: usize) {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace if self.after_operand => (" { ", " }"),
            Delimiter::Brace => ("{ ", " }"),
            Delimiter::None => return self.tokens(group.stream(), depth),
        };
        self.text.push_str(open);
        self.after_operand = false;
        match depth.checked_sub(1) {
            Some(depth) => self.tokens(group.stream(), depth),
            None if group.stream().is_empty() => {}
            None => self.text.push_str(".."),
        }
        self.text.truncate(self.text.trim_end_matches([' ', ',']).len());
        self.text.push_str(close);
        self.after_operand = true;
    }
}

#[cfg(test)]
mod tests {
    fn describe(source: &str) -> String {
        super::describe(&syn::parse_str(source).unwrap())
    }

    #[test]
    fn prints_as_people_write() {
        for source in [
            "bar()",
            "self.stream.read(&mut buf[n..])",
            "parse::<Vec<u8>>(a + b * -c, !d)?.send()",
            "poll_fn(|cx| inner.poll_ready(cx))",
            "spawn(async move { work(vec![1, 2]).await })",
        ] {
            assert_eq!(describe(source), source);
        }
    }

    #[test]
    fn leaves_out_the_arguments_of_a_long_call() {
        let source = format!("pool.checkout({})", ["argument"; 12].join(", "));
        assert_eq!(describe(&source), "pool.checkout(..)");
    }
}
