//! Small helpers for making and searching tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Lifetime, Member};

/// Whether a slot may not have this name. It shares its hygiene with the plumbing's variables, and
/// its name ends those of type aliases.
pub fn is_reserved(name: &str) -> bool {
    let is_bare = EVERYDAY_NAMES.contains(&name) || name == "native" || name.contains('_');
    is_bare && is_of_the_plumbing(name)
}

fn is_of_the_plumbing(name: &str) -> bool {
    const WORDS: &str = "again arguments base broken call chosen closure code context control copy cx errand expected formatter frame \
        future gone held holder initial it kept lent made maker native old outlet probed result rooms \
        sample state step types value verdict witness";
    const NUMBERED: [&str; 5] = ["argument", "field", "gone", "ty", "unbound"];
    const ENDINGS: &str =
        "_anonymous _by_value _field _given _if_kept _keeper _margin _scope _type";
    let name = name.strip_prefix('_').filter(|it| *it != "scope").unwrap_or(name);
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    WORDS.split(' ').any(|it| it == name)
        || stem != name && NUMBERED.contains(&stem)
        || ENDINGS.split(' ').any(|it| name.ends_with(it))
}

/// The variables that every poll loop has. Readers meet them most, so they have no prefix.
pub const EVERYDAY_NAMES: [&str; 5] = ["cx", "frame", "probed", "state", "value"];

/// A variable of the plumbing. Hygiene does not keep it apart from a static or a unit struct.
pub fn local(name: &str) -> Ident {
    #[cfg(any(test, feature = "validate"))]
    assert!(is_of_the_plumbing(name), "a slot could be called `{name}`");
    let has_prefix = name.starts_with('_') || EVERYDAY_NAMES.contains(&name);
    hygienic(&if has_prefix { name.into() } else { format!("_{name}") })
}

/// A variable of ours, which hygiene keeps apart from the user's.
pub fn hygienic(name: &str) -> Ident {
    #[cfg(feature = "outline")]
    let name = &crate::front::hygiene::spelling(name);
    named(name, Span::mixed_site())
}

/// A span for a token of ours, on the line of one of the user's.
pub fn on_line_of(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

pub fn label(name: &str) -> Lifetime {
    Lifetime::new(&format!("'{name}"), Span::mixed_site())
}

/// In order.
#[rustfmt::skip]
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do",
    "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override",
    "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type",
    "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// An identifier that is raw if it has to be.
pub fn named(name: &str, span: Span) -> Ident {
    if KEYWORDS.binary_search(&name).is_ok() {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

/// A field, by its name or its number.
pub fn member(name: &str) -> Member {
    match name.parse::<usize>() {
        Ok(index) => Member::Unnamed(index.into()),
        Err(_) => Member::Named(named(name, Span::call_site())),
    }
}

/// An identifier's text, without `r#`.
pub fn text(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// A path as `use` takes it.
pub fn without_arguments(path: &syn::Path) -> syn::Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|it| it.arguments = syn::PathArguments::None);
    path
}

pub fn pascal_case(name: &str) -> String {
    let words = name.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    });
    words.collect()
}

/// Stable Rust cannot compare the hygiene of two spans. So give both the same location, and see
/// whether anything still tells them apart.
pub fn same_hygiene(a: Span, b: Span) -> bool {
    let describe = |span| format!("{:?}", Span::call_site().resolved_at(span));
    describe(a) == describe(b)
}

/// Whether both are copies of one token of the source, which a macro may write several times. Stable Rust can
/// compare two spans only by their text.
pub fn is_same_token(a: &Ident, b: &Ident) -> bool {
    same_name(a, b) && format!("{:?}", a.span()) == format!("{:?}", b.span())
}

/// Whether two identifiers would name the same variable.
pub fn same_name(a: &Ident, b: &Ident) -> bool {
    text(a) == text(b) && same_hygiene(a.span(), b.span())
}

/// `start` is the user's. If a macro wrote the function, their other spans may differ from it.
fn is_users(span: Span, start: Span) -> bool {
    let is_ours =
        || [Span::call_site(), Span::mixed_site()].iter().any(|&it| same_hygiene(span, it));
    same_hygiene(span, start) || !is_ours()
}

/// Whether the last token is the user's, as the one at `start` is.
pub fn ends_like(code: &TokenStream, start: Span) -> bool {
    code.clone().into_iter().last().is_some_and(|it| is_users(it.span(), start))
}

/// Makes a generated operand begin at `start`, where the user's did.
///
/// An expression that begins or ends with a token of ours has the attribute's `Location`, and so
/// has any that it begins or ends. Parentheses with the user's span keep that inside.
pub fn located(operand: TokenStream, start: Span) -> TokenStream {
    let mut tokens: Vec<_> = operand.into_iter().collect();
    let is_users = |token: &TokenTree| is_users(token.span(), start);
    match tokens.first_mut() {
        Some(first) if is_users(first) => {}
        Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis => {
            it.set_span(start)
        }
        _ => return parens(start, tokens.into_iter().collect()),
    }
    let ends_well = tokens.last().is_some_and(is_users);
    let operand = tokens.into_iter().collect();
    if ends_well { operand } else { parens(start, operand) }
}

/// As [`located`], for what is indexed, called or coerced. There rustc looks through parentheses.
pub fn located_within(base: TokenStream, start: Span) -> TokenStream {
    let mut tokens: Vec<_> = base.into_iter().collect();
    match &mut tokens[..] {
        [TokenTree::Group(only)] if only.delimiter() == Delimiter::Parenthesis => {
            parens(only.span(), located_within(only.stream(), start))
        }
        [TokenTree::Group(only)] if !is_users(only.span(), start) => {
            group(only.delimiter(), start, only.stream())
        }
        [TokenTree::Punct(star), pointer @ ..] if star.as_char() == '*' => {
            let pointer = located(pointer.iter().cloned().collect(), start);
            quote::quote_spanned!(start=> *#pointer)
        }
        [TokenTree::Ident(slot), TokenTree::Punct(dot), rest @ .., last]
            if dot.as_char() == '.' && !is_users(slot.span(), start) =>
        {
            // The last token is a field or the arguments, which hygiene does not concern.
            if !is_users(last.span(), start) {
                last.set_span(start);
            }
            // Line coverage counts a call where its method's name is.
            rest.iter_mut().take(1).for_each(|method| method.set_span(start));
            let slot = parens(start, slot.to_token_stream());
            quote!(#slot #dot #(#rest)* #last)
        }
        _ => tokens.into_iter().collect(),
    }
}

/// `receiver.method(value)`. A literal is no code, so the call gets its span, for line coverage to count.
pub fn passing(receiver: &Ident, method: &str, value: &TokenStream) -> TokenStream {
    let literal = match &Vec::from_iter(value.clone().into_iter().take(2))[..] {
        [TokenTree::Literal(it)] => Some(it.span()),
        [TokenTree::Ident(it)] if it == "true" || it == "false" => Some(it.span()),
        _ => None,
    };
    let method = Ident::new(method, literal.unwrap_or_else(Span::call_site));
    match literal {
        Some(span) => quote::quote_spanned!(span=> (#receiver).#method(#value)),
        None => quote!(#receiver.#method(#value)),
    }
}

/// Delimits tokens with the user's span, which carries the edition and places errors.
pub fn group(delimiter: Delimiter, span: Span, tokens: TokenStream) -> TokenStream {
    let mut group = Group::new(delimiter, tokens);
    group.set_span(span);
    group.into_token_stream()
}

pub fn braces(span: Span, tokens: TokenStream) -> TokenStream {
    group(Delimiter::Brace, span, tokens)
}

pub fn parens(span: Span, tokens: TokenStream) -> TokenStream {
    group(Delimiter::Parenthesis, span, tokens)
}

/// In these parentheses, if there are any.
pub fn within(around: Option<Span>, tokens: TokenStream) -> TokenStream {
    around.into_iter().fold(tokens, |tokens, span| parens(span, tokens))
}

/// Makes errors about generated tokens point at the user's code. Their hygiene stays.
pub fn respanned(tokens: TokenStream, at: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        token.set_span(token.span().located_at(at));
        token
    };
    tokens.into_iter().map(respan).collect()
}

/// Makes a generated expression fit to stand before `.`, `[`, `(` or `?`.
pub fn postfix(expr: TokenStream) -> TokenStream {
    let needs_parens = match expr.clone().into_iter().next() {
        Some(TokenTree::Punct(punct)) => matches!(punct.as_char(), '*' | '&' | '\''),
        Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Brace,
        Some(TokenTree::Ident(ident)) => ident == "match" || ident == "if" || ident == "loop",
        _ => false,
    };
    if needs_parens { quote!((#expr)) } else { expr }
}

/// Visits every token, those inside groups too, with no recursion.
pub fn flatten(tokens: TokenStream) -> impl Iterator<Item = (usize, TokenTree)> {
    let mut stack = vec![tokens.into_iter()];
    std::iter::from_fn(move || {
        loop {
            let depth = stack.len();
            let Some(token) = stack.last_mut()?.next() else {
                stack.pop();
                continue;
            };
            if let TokenTree::Group(group) = &token {
                stack.push(group.stream().into_iter());
            }
            return Some((depth, token));
        }
    })
}

pub fn idents(tokens: TokenStream) -> impl Iterator<Item = Ident> {
    flatten(tokens).filter_map(|(_, token)| match token {
        TokenTree::Ident(ident) => Some(ident),
        _ => None,
    })
}

/// Replaces each token, at any depth, for which `replace` gives something. It sees the tokens of
/// the same group, and the position among them.
pub fn rewrite(
    tokens: TokenStream,
    replace: &mut impl FnMut(&[TokenTree], usize) -> Option<TokenStream>,
) -> TokenStream {
    rewrite_trees(tokens, &mut |tokens, at| match tokens[at] {
        TokenTree::Group(_) => None,
        _ => replace(tokens, at),
    })
}

/// As `rewrite`, but `replace` sees a group too, before its tokens.
pub fn rewrite_trees(
    tokens: TokenStream,
    replace: &mut impl FnMut(&[TokenTree], usize) -> Option<TokenStream>,
) -> TokenStream {
    rewritten(tokens.clone(), replace).unwrap_or(tokens)
}

/// `None` if nothing is replaced. Tokens that are put together anew lose their invisible groups, by which a
/// macro tells `$value:expr` from a name, and a group forgets where each of its two delimiters is.
fn rewritten(
    tokens: TokenStream,
    replace: &mut impl FnMut(&[TokenTree], usize) -> Option<TokenStream>,
) -> Option<TokenStream> {
    let tokens = Vec::from_iter(tokens);
    let changes = tokens.iter().enumerate().map(|(at, token)| {
        replace(&tokens, at).or_else(|| {
            let TokenTree::Group(inner) = token else { return None };
            Some(group(inner.delimiter(), inner.span(), rewritten(inner.stream(), replace)?))
        })
    });
    let changes: Vec<_> = changes.collect();
    changes.iter().any(Option::is_some).then(|| {
        changes
            .into_iter()
            .zip(tokens)
            .map(|(new, old)| new.unwrap_or_else(|| old.into()))
            .collect()
    })
}

/// Makes a generated expression fit to be the left operand of an operator that starts a statement.
pub fn leading(expr: TokenStream) -> TokenStream {
    match expr.clone().into_iter().next() {
        Some(TokenTree::Punct(punct)) if punct.as_char() != '\'' => expr,
        _ => postfix(expr),
    }
}

/// Makes a generated expression fit to be the value of a `break`, which would take a label as its own.
pub fn after_break(expr: TokenStream) -> TokenStream {
    match expr.clone().into_iter().next() {
        Some(TokenTree::Punct(punct)) if punct.as_char() == '\'' => quote!((#expr)),
        _ => expr,
    }
}

/// The names of the lifetimes and labels among the tokens, without their apostrophes.
pub fn lifetimes(tokens: TokenStream) -> TokenStream {
    let mut after_tick = false;
    let names = flatten(tokens).filter_map(|(_, token)| {
        let is_tick = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        std::mem::replace(&mut after_tick, is_tick).then_some(token)
    });
    names.collect()
}

/// A label for a block around `inside`. rustc warns if one label shadows another.
pub fn outer_label(stem: &str, inside: TokenStream) -> Lifetime {
    let inner = idents(lifetimes(inside)).filter_map(|name| {
        let number = name.to_string().strip_prefix(stem)?.to_string();
        Some(number.parse().unwrap_or(1))
    });
    label(&inner.max().map_or(stem.into(), |number: usize| format!("{stem}{}", number + 1)))
}

/// An import that is an error if a name or a call is resolved through it.
pub fn unused_import(tree: &TokenStream, span: Span, reason: &str) -> TokenStream {
    quote::quote_spanned! {span=>
        #[allow(warnings)]
        #[deny(unfulfilled_lint_expectations)]
        #[expect(unused_imports, reason = #reason)]
        use #tree;
    }
}

/// A block that fails to compile unless `use` can name the path. Its first import has the user's span, and
/// would be linted if the second did not use it.
pub fn importable(path: impl ToTokens, span: Span) -> TokenStream {
    quote::quote_spanned!(Span::call_site().located_at(span)=> { use #path as __named; use __named as _; })
}

/// A copy of the user's import that no lint reports.
pub fn unlinted(import: TokenStream) -> TokenStream {
    let ours = |span| Span::call_site().located_at(span);
    let tokens = import.into_iter().map(|mut token| {
        match &token {
            // Its span says which crate is meant.
            TokenTree::Ident(it) if it == "$crate" => {}
            TokenTree::Group(it) => {
                return group(it.delimiter(), ours(it.span()), unlinted(it.stream()));
            }
            _ => token.set_span(ours(token.span())),
        }
        token.into_token_stream()
    });
    tokens.collect()
}

/// Whether it is one of these punctuation marks.
pub fn is_mark(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(it) if marks.contains(it.as_char()))
}

/// If these tokens end in a macro's path and its `!`, where that begins, and its name.
pub fn macro_before(before: &[TokenTree]) -> Option<(usize, &Ident)> {
    let [path @ .., TokenTree::Ident(name), TokenTree::Punct(bang)] = before else { return None };
    let is_keyword = syn::parse2::<Ident>(name.to_token_stream()).is_err();
    if bang.as_char() != '!' || is_keyword {
        return None;
    }
    let mut path = path;
    while let [rest @ .., first, second] = path {
        if !is_mark(first, ":") || !is_mark(second, ":") {
            break;
        }
        path = match rest {
            [rest @ .., dollar, TokenTree::Ident(_)] if is_mark(dollar, "$") => rest,
            [rest @ .., TokenTree::Ident(_)] => rest,
            _ => rest,
        };
    }
    if let [rest @ .., dollar] = path {
        path = if is_mark(dollar, "$") { rest } else { path };
    }
    Some((path.len(), name))
}
