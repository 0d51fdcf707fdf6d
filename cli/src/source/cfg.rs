//! Conditional compilation.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, LitStr, Meta, Token, parenthesized};

/// The configuration options that are set.
pub enum Cfg {
    /// Before the build, every condition may hold.
    Unknown,
    /// The lines of `rustc --print cfg`.
    Known(HashSet<String>),
}

impl Cfg {
    pub fn holds(&self, condition: TokenStream) -> bool {
        let Self::Known(options) = self else { return true };
        let all = (|input: ParseStream<'_>| conditions(input, options)).parse2(condition);
        all.is_ok_and(|all| all == [true])
    }

    /// Replaces each `cfg_attr` with what it stands for, and tells whether the item is compiled.
    pub fn configure(&self, attributes: &mut Vec<Attribute>) -> bool {
        *attributes =
            std::mem::take(attributes).into_iter().flat_map(|it| self.expand(it)).collect();
        attributes.iter().all(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("cfg") => self.holds(list.tokens.clone()),
            _ => true,
        })
    }

    fn expand(&self, attribute: Attribute) -> Vec<Attribute> {
        let parts = |input: ParseStream<'_>| {
            let mut condition = TokenStream::new();
            while input.parse::<Option<Token![,]>>()?.is_none() {
                condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
            }
            Ok((condition, input.parse_terminated(<Meta as syn::parse::Parse>::parse, Token![,])?))
        };
        if !attribute.path().is_ident("cfg_attr") {
            return vec![attribute];
        }
        let metas = attribute.parse_args_with(parts).ok().filter(|it| self.holds(it.0.clone()));
        let metas = metas.into_iter().flat_map(|(_, metas)| metas);
        metas.flat_map(|meta| self.expand(Attribute { meta, ..attribute.clone() })).collect()
    }
}

/// Evaluates each of a list of conditions.
fn conditions(input: ParseStream<'_>, options: &HashSet<String>) -> syn::Result<Vec<bool>> {
    let mut values = Vec::new();
    while !input.is_empty() {
        let name = Ident::parse_any(input)?.unraw().to_string();
        values.push(if input.parse::<Option<Token![=]>>()?.is_some() {
            options.contains(&format!("{name}=\"{}\"", input.parse::<LitStr>()?.value()))
        } else if input.peek(syn::token::Paren) {
            let list;
            parenthesized!(list in input);
            let operands = conditions(&list, options)?;
            match name.as_str() {
                "all" => !operands.contains(&false),
                "any" => operands.contains(&true),
                _ => name == "not" && operands == [false],
            }
        } else {
            name == "true" || options.contains(&name)
        });
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::Cfg;

    #[test]
    fn evaluates_conditions_as_rustc_does() {
        let cfg = Cfg::Known(["unix", "feature=\"tls\""].map(String::from).into());
        for (condition, expected) in [
            ("unix", true),
            ("windows", false),
            ("feature = \"tls\"", true),
            ("feature = r\"tls\",", true),
            ("feature", false),
            ("all(unix, not(feature = \"tls\"))", false),
            ("any(windows, all(),)", true),
            ("any()", false),
            ("true", true),
            ("not(false)", true),
        ] {
            assert_eq!(cfg.holds(condition.parse().unwrap()), expected, "{condition}");
        }
    }
}
