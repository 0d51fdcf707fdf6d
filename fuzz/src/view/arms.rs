//! Makes jumps of the assignments to `state`, and an `.await` of each `ready!`.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Lifetime;
use unsugar_compiler::outline::PollLoop;

use super::words::Words;
use super::{is_called, replaced, tokens};

struct Arm {
    label: Lifetime,
    code: TokenStream,
    /// The positions of the arms that it leads to.
    targets: Vec<usize>,
}

fn label(name: &str) -> Lifetime {
    Lifetime::new(&format!("'{name}"), Span::call_site())
}

/// Each state's `fut` has a type, and so a variable, of its own.
pub fn future_of(state: &str) -> Ident {
    format_ident!("__fut_{state}")
}

fn starts_with(tokens: &[TokenTree], words: &[&str]) -> bool {
    tokens.len() >= words.len()
        && tokens
            .iter()
            .zip(words)
            .all(|(it, word)| !matches!(it, TokenTree::Group(_)) && it.to_string() == *word)
}

/// Also gives the variables of the futures. `dropped` is what a state says that cancelling drops.
pub fn program<'a>(
    shown: &PollLoop,
    stored: &[Ident],
    dropped: &dyn Fn(usize) -> Vec<&'a str>,
) -> syn::Result<(TokenStream, Vec<Ident>)> {
    let all: Vec<_> = shown.arms.iter().map(|it| tokens(&it.code)).collect::<Result<_, _>>()?;
    let mut words = Words::new(stored, quote!(#(#all)*));
    let (mut arms, mut futures) = (Vec::new(), Vec::new());
    for (at, (arm, code)) in shown.arms.iter().zip(all).enumerate() {
        let (mut targets, mut polls, future) = (Vec::new(), 0, future_of(&arm.name));
        let code = replaced(code, &mut |tokens| {
            if starts_with(tokens, &[&shown.variable, "="]) {
                let next =
                    shown.arms.iter().position(|it| starts_with(&tokens[2..], &[&it.name]))?;
                let label = label(&shown.arms[next].name);
                targets.push(next);
                return Some((
                    3,
                    if next > at { quote!(break #label) } else { quote!(continue #label) },
                ));
            }
            if starts_with(tokens, &["ready", "!"]) {
                polls += 1;
                // The output is coerced before the future drops.
                return Some((3, quote!(({ let __ended = #future; __output }))));
            }
            starts_with(tokens, &["continue", "'", "poll", ";"]).then(|| (4, quote!()))
        });
        assert_eq!(polls, usize::from(arm.state > Some(0)), "a state polls once");

        let drops =
            arm.state.map(dropped).unwrap_or_default().into_iter().filter_map(|name| match name {
                "fut" => Some(&future),
                _ => stored.iter().find(|it| is_called(it, name)),
            });
        let cancel = quote!({
            ::support::view_drop!(#(#drops),*);
            loop {
                ::std::future::pending::<()>().await
            }
        });
        let poll = match arm.state {
            None => quote!(),
            Some(0) => quote!(if ::support::view::is_cancelled() #cancel),
            Some(_) => quote! {
                let ::std::option::Option::Some(__output) = ::support::view::polled(&mut #future).await else #cancel;
                let __output = match __output {
                    ::std::result::Result::Ok(it) => it,
                    ::std::result::Result::Err(it) => { ::std::mem::drop(#future); return it }
                };
            },
        };
        futures.extend((arm.state > Some(0)).then_some(future));
        let code = words.translate(code)?;
        let code = quote!({ #poll #code; ::std::unreachable!("the arm leads nowhere") });
        arms.push(Arm { label: label(&arm.name), code, targets });
    }
    let doubtful = words.doubtful;
    let first = quote!(#(#doubtful = ::support::view::filler();)*);
    Ok((nested(&arms, 0..arms.len(), first), futures))
}

/// A jump forwards leaves a block that ends before its arm, and one backwards continues a loop.
/// `code` comes before the arms in `range`.
fn nested(arms: &[Arm], range: std::ops::Range<usize>, mut code: TokenStream) -> TokenStream {
    let mut at = range.start;
    while at < range.end {
        let Arm { label, code: own, .. } = &arms[at];
        let mut end = at + 1;
        while let Some(last) =
            (end..range.end).rfind(|&it| arms[it].targets.iter().any(|it| (at..end).contains(it)))
        {
            end = last + 1;
        }
        let body = nested(arms, at + 1..end, own.clone());
        code = quote!(#label: { #code; } #label: loop { #body; });
        at = end;
    }
    code
}
