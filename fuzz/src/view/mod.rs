//! Makes a program of the text that the viewer shows for a function.
//!
//! It shares nothing with the compiler: it reads the poll loop and what each state says it drops, and
//! follows `docs/viewer.md`. The stored names become variables of an `async` body, and the arms
//! labelled blocks in it, so that rustc sees what is moved on each path.

mod arms;
mod words;

use std::panic;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, FnArg, ImplItem, Item, ItemFn, Stmt, parse_quote};
use unsugar_compiler::outline::{AsyncFn, Outline, PollLoop};

use crate::{Edition, Function};

/// The function without the forms that give their own line or column.
pub fn unlocated(function: &Function) -> Function {
    let forms =
        [("line!()", "0"), ("column!()", "0"), ("whence!()", "0"), ("Location::caller()", "&0")];
    let blank = |text: String, (form, blank)| text.replace(form, blank);
    // The viewer reads no function that a macro writes.
    let written = function.definition.replace("$twin", "twin");
    Function { definition: forms.into_iter().fold(written, blank), twin: None, ..function.clone() }
}

/// The function with the view's program as its body.
pub fn program(function: &Function, edition: Edition) -> Result<Function, String> {
    let made = panic::catch_unwind(|| {
        let (outline, mut item) =
            (outline(function, edition)?, syn::parse_str(&function.definition)?);
        let (body, arguments) = body(&outline)?;
        let (signature, block) = match &mut item {
            Item::Fn(it) => (&mut it.sig, &mut *it.block),
            Item::Impl(it) => match &mut it.items[0] {
                ImplItem::Fn(it) => (&mut it.sig, &mut it.block),
                _ => unreachable!("the generator writes a method"),
            },
            Item::Trait(it) => match &mut it.items[0] {
                syn::TraitItem::Fn(syn::TraitItemFn { sig, default: Some(block), .. }) => {
                    (sig, block)
                }
                _ => unreachable!("the generator writes a default method"),
            },
            _ => unreachable!("the generator writes a function"),
        };
        if let (None, Some(Stmt::Expr(Expr::Async(returned), _))) =
            (signature.asyncness, block.stmts.last_mut())
        {
            returned.block = body;
        } else {
            for (input, name) in signature.inputs.iter_mut().zip(arguments) {
                if let FnArg::Typed(input) = input {
                    *input.pat = parse_quote!(#name);
                }
            }
            *block = body;
        }
        Ok::<_, syn::Error>(item.to_token_stream().to_string())
    });
    let definition = made.map_err(|_| "the attribute panicked in the viewer")?;
    Ok(Function { definition: definition.map_err(|it| it.to_string())?, ..function.clone() })
}

/// Whether the program may differ so though the view is true.
///
/// Safe Rust cannot drop a variable while it unwinds or jumps through a block that it was not
/// declared in. So on those ways the program drops too late what these words drop.
pub fn is_beyond_the_program(difference: &str, listing: &str) -> bool {
    let is_drop = |side| {
        let event = difference.lines().find_map(|it| it.trim_start().strip_prefix(side));
        ["drop ", "release ", "shatter "]
            .iter()
            .any(|it| event.is_some_and(|event| event.trim_start().starts_with(it)))
    };
    let unwinds = difference.starts_with("run to the end, panic at")
        || difference.contains("after:   panics");
    let mut is_left_early = false;
    replaced(listing.parse().unwrap_or_default(), &mut |tokens| {
        if let [TokenTree::Ident(word), TokenTree::Punct(_), TokenTree::Group(code), ..] = tokens {
            let jumps =
                ["return", "continue", "break", "?"].iter().any(|it| code.to_string().contains(it));
            is_left_early |= word == "then_drop" && (unwinds || jumps)
                || unwinds && (word == "hold" || word == "extend");
        }
        None
    });
    is_left_early && is_drop("native:") && is_drop("unsugar:")
}

/// What is shown, for a report.
pub fn listing(function: &Function, edition: Edition) -> String {
    let listed = || {
        let outline = outline(&unlocated(function), edition).ok()?;
        let PollLoop { prelude, arms, .. } = outline.poll_loop(&[]);
        let arms = arms.iter().map(|arm| {
            let drops =
                arm.state.map(|it| format!(" // cancelling drops {:?}", dropped(&outline, it)));
            format!(
                "\n{} =>{}\n    {}",
                arm.name,
                drops.unwrap_or_default(),
                arm.code.replace('\n', "\n    ")
            )
        });
        Some(prelude + &arms.collect::<String>())
    };
    panic::catch_unwind(listed).ok().flatten().unwrap_or_default()
}

fn outline(function: &Function, edition: Edition) -> syn::Result<Outline> {
    let item = match syn::parse_str(&function.definition)? {
        // The viewer does not look for default methods.
        Item::Trait(it) => Item::Fn(syn::parse2::<ItemFn>(it.items[0].to_token_stream())?),
        item => item,
    };
    let edition = match edition {
        Edition::E2024 => unsugar_compiler::Edition::Since2024,
        _ => unsugar_compiler::Edition::Before2024,
    };
    AsyncFn::all_in(&item, None)[0].outline(edition, &mut |_| true)
}

fn dropped(outline: &Outline, state: usize) -> Vec<&str> {
    outline.states[state].drops.iter().map(|&it| outline.values[it].name.as_str()).collect()
}

/// `self` is called as its field is, since no `let` can declare it.
fn tokens(code: &str) -> syn::Result<TokenStream> {
    Ok(replaced(code.parse()?, &mut |tokens| match tokens {
        [TokenTree::Ident(it), ..] if it == "impl" => {
            let end = tokens.iter().position(|it| it.to_string().starts_with('{'))?;
            Some((end + 1, tokens[..=end].iter().cloned().collect()))
        }
        [TokenTree::Ident(it), ..] if it == "self" => Some((1, quote!(this))),
        _ => None,
    }))
}

/// `replacement` sees the rest of a group, and tells how many of those tokens it replaces.
fn replaced(
    code: TokenStream,
    replacement: &mut impl FnMut(&[TokenTree]) -> Option<(usize, TokenStream)>,
) -> TokenStream {
    let (tokens, mut out) = (Vec::from_iter(code), TokenStream::new());
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        let (count, new) = replacement(rest).unwrap_or_else(|| match first {
            TokenTree::Group(it) => {
                let inside = replaced(it.stream(), replacement);
                (1, proc_macro2::Group::new(it.delimiter(), inside).into_token_stream())
            }
            other => (1, other.to_token_stream()),
        });
        out.extend(new);
        rest = &rest[count..];
    }
    out
}

/// A variable has a `_` after the name of its field if an item has that name.
fn is_called(variable: &syn::Ident, field: &str) -> bool {
    variable == field || *variable == format!("{field}_")
}

/// Also gives the names of the arguments.
fn body(outline: &Outline) -> syn::Result<(syn::Block, Vec<syn::Ident>)> {
    let shown = outline.poll_loop(&[]);
    let prelude = tokens(&shown.prelude)?;
    let mut items = syn::parse2::<syn::Block>(quote!({ #prelude }))?.stmts;
    let stored: Vec<syn::Ident> = match items.first().cloned() {
        Some(Stmt::Macro(it)) if it.mac.path.is_ident("stored") => {
            items.remove(0);
            it.mac.tokens.into_iter().filter_map(|it| syn::parse2(it.into()).ok()).collect()
        }
        _ => Vec::new(),
    };
    let fields = outline.states[0].fields.iter().filter(|it| !it.is_hole);
    let field_of = |name| {
        fields.clone().map(|it| &outline.values[it.value].name).find(|it| is_called(name, it))
    };
    let given = stored.iter().filter_map(|name| match field_of(name)?.as_str() {
        "this" => Some((name, format_ident!("self"))),
        field => Some((name, format_ident!("{field}"))),
    });
    let (arguments, given): (Vec<_>, Vec<_>) = given.unzip();
    let positions = (0..arguments.len()).map(syn::Index::from);

    let (code, futures) = arms::program(&shown, &stored, &|state| dropped(outline, state))?;
    let body = syn::parse2(quote!({
        let __arguments = (#(#given,)*);
        unsafe {
            use ::std::convert::identity as Ready;
            use ::std::pin::Pin;
            use ::support::view::{Alternatives, BeforeIndex as _, BeforeSpot as _, BeforeValue as _};
            #(let mut #stored;)*
            #(let mut #futures;)*
            #(#arguments = __arguments.#positions;)*
            #(#items)*
            #code
        }
    }))?;
    Ok((body, given))
}
