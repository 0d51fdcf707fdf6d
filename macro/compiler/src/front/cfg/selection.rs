//! `cfg_if!` and `cfg_select!` as statements. Each stands for the statements of one branch, which
//! are not a scope of their own.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Block, Expr, Macro, Result, Stmt, Token, parse_quote, token};

/// A call, split after its first branch.
pub struct Selection {
    call: Macro,
    /// `None` if the call gives its block's value.
    semicolon: Option<Token![;]>,
    condition: TokenStream,
    first: Vec<Stmt>,
    rest: Rest,
}

enum Rest {
    /// The tokens of a call with the other branches.
    Branches(TokenStream),
    Otherwise(Vec<Stmt>),
}

type Parts = (TokenStream, Vec<Stmt>, Rest);

impl Selection {
    pub fn of(stmt: &Stmt, is_last: bool) -> Option<Self> {
        let (call, semicolon) = match stmt {
            Stmt::Macro(it) if it.attrs.is_empty() => (&it.mac, it.semi_token),
            Stmt::Expr(Expr::Macro(it), semicolon) if it.attrs.is_empty() => (&it.mac, *semicolon),
            _ => return None,
        };
        let semicolon = semicolon.or((!is_last).then(Default::default));
        let (condition, first, rest) = match call.path.segments.last()?.ident.to_string().as_str() {
            "cfg_if" => call.parse_body_with(if_branch).ok()?,
            "cfg_select" => call.parse_body_with(select_branch).ok()?,
            _ => return None,
        };
        Some(Self { call: call.clone(), semicolon, condition, first, rest })
    }

    pub fn condition(&self) -> &TokenStream {
        &self.condition
    }

    /// Adds the statements that stand for the call, once the first condition is known.
    pub fn settle(self, holds: bool, block: &mut Vec<Stmt>) {
        let (path, bang, semicolon) = (&self.call.path, self.call.bang_token, self.semicolon);
        let mut chosen = match self.rest {
            _ if holds => self.first,
            Rest::Otherwise(stmts) => stmts,
            Rest::Branches(tokens) => {
                return block.push(parse_quote!(#path #bang { #tokens } #semicolon));
            }
        };
        if let Some(Stmt::Expr(_, end) | Stmt::Macro(syn::StmtMacro { semi_token: end, .. })) =
            chosen.last_mut()
        {
            *end = end.or(semicolon);
        }
        // A macro that, in a constant, keeps just the right branch is the one that we know.
        let is_cfg_if = path.segments.last().is_some_and(|it| it.ident == "cfg_if");
        let chosen_name = crate::front::tokens::local("chosen");
        let (right, wrong) =
            (quote!({ let #chosen_name = true; }), quote!({ let #chosen_name = (); }));
        let branches = match is_cfg_if {
            true => quote!(if #[cfg(any())] #wrong else if #[cfg(all())] #right else #wrong),
            false => quote!(any() => #wrong all() => #right _ => #wrong),
        };
        let mention = parse_quote! {
            const _: () = { #path #bang { #branches } ::core::assert!(#chosen_name) };
        };
        // If nothing is chosen and no semicolon follows, the statement before becomes the tail.
        block.insert(block.len().saturating_sub(usize::from(semicolon.is_none())), mention);
        block.extend(chosen);
    }
}

/// `if #[cfg(condition)] { .. } else ..`
fn if_branch(input: ParseStream<'_>) -> Result<Parts> {
    input.parse::<Token![if]>()?;
    let attributes = input.call(Attribute::parse_outer)?;
    let [attribute] = &attributes[..] else { return Err(input.error("expected `#[cfg(..)]`")) };
    let (condition, first) = (attribute.meta.require_list()?.tokens.clone(), branch(input)?);
    let rest = match input.parse::<Option<Token![else]>>()? {
        None => Rest::Otherwise(Vec::new()),
        Some(_) if input.peek(Token![if]) => Rest::Branches(input.parse()?),
        Some(_) => Rest::Otherwise(branch(input)?),
    };
    Ok((condition, first, rest))
}

/// `condition => { .. } ..`
fn select_branch(input: ParseStream<'_>) -> Result<Parts> {
    let mut condition = TokenStream::new();
    while input.parse::<Option<Token![=>]>>()?.is_none() {
        condition.extend([input.parse::<TokenTree>()?]);
    }
    let first = branch(input)?;
    input.parse::<Option<Token![,]>>()?;
    let condition = if condition.to_string() == "_" { quote!(all()) } else { condition };
    let rest: TokenStream = input.parse()?;
    let rest = match rest.is_empty() {
        true => Rest::Otherwise(vec![parse_quote! {
            ::core::compile_error!("no predicate of this `cfg_select!` holds");
        }]),
        false => Rest::Branches(rest),
    };
    Ok((condition, first, rest))
}

fn branch(input: ParseStream<'_>) -> Result<Vec<Stmt>> {
    match input.peek(token::Brace) {
        true => Ok(input.parse::<Block>()?.stmts),
        false => Ok(vec![Stmt::Expr(input.parse()?, None)]),
    }
}
