//! Attributes that do to an item what published ones do.

extern crate proc_macro;

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

fn in_braces(tokens: TokenStream, edit: &dyn Fn(TokenStream) -> TokenStream) -> TokenStream {
    let edited = tokens.into_iter().map(|token| match token {
        TokenTree::Group(it) if it.delimiter() == Delimiter::Brace => {
            Group::new(Delimiter::Brace, edit(it.stream())).into()
        }
        other => other,
    });
    edited.collect()
}

/// On an `impl`: each method prints a line when its body begins.
#[proc_macro_attribute]
pub fn logged(_: TokenStream, item: TokenStream) -> TokenStream {
    let line: TokenStream = "println!(\"entered\");".parse().unwrap();
    in_braces(item, &|items| in_braces(items, &|body| [line.clone(), body].into_iter().collect()))
}

/// As a runtime's: the function blocks on its body with `run`.
#[proc_macro_attribute]
pub fn main(_: TokenStream, item: TokenStream) -> TokenStream {
    let blocking = item.into_iter().filter(|it| it.to_string() != "async").collect();
    in_braces(blocking, &|body| {
        let body = TokenTree::from(Group::new(Delimiter::Brace, body));
        let block = ["async".parse::<TokenStream>().unwrap(), body.into()].into_iter().collect();
        let arguments = TokenTree::from(Group::new(Delimiter::Parenthesis, block));
        ["run".parse::<TokenStream>().unwrap(), arguments.into()].into_iter().collect()
    })
}
