//! Lets the attribute macros on a method of a trait, or of a trait `impl`, expand before ours sees it.
//!
//! rustc expands from the outside in, and such a block can hold no function of ours. So the method
//! leaves its block for a moment, and takes the block along in a last attribute.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, ImplItem, ImplItemFn, Item, LitInt, Path, Result, bracketed, parse_quote};

use super::methods::item_at;
use super::{check_no_target_feature, strongest};
use crate::front::attributes::{self, Kind};

/// Takes out the first of the methods at these positions. `again` is the attribute for the block.
pub fn take_out(
    mut block: Item,
    positions: &[usize],
    krate: &TokenStream,
    again: &TokenStream,
) -> Result<TokenStream> {
    let Some(&position) = positions.first() else { return Ok(quote!(#again #block)) };
    let mut method = method_at(&block, position);
    check_no_target_feature(&method.attrs)?;
    let ours: Vec<_> = method.attrs.iter().filter(|it| attributes::is_ours(it)).collect();
    replace(&mut block, position, &parse_quote!(#(#ours)* fn away() {}));
    method.attrs.retain(|it| !attributes::is_ours(it));
    method.attrs.push(
        parse_quote!(#[#krate::machine::return_to_impl([#krate] [#again] [#(#positions)*] #block)]),
    );
    Ok(quote!(#method))
}

pub fn put_back(arguments: TokenStream, method: TokenStream) -> Result<TokenStream> {
    let mut method: ImplItemFn = syn::parse2(method)?;
    if let Some((Kind::Macro, attribute)) = strongest(&method.attrs) {
        let message = "#[unsugar] does not know what this attribute does; add `#[unsugar(skip)]` to the method";
        return Err(Error::new_spanned(attribute, message));
    }
    let parse = |input: ParseStream<'_>| {
        let (krate, again, list, mut positions);
        bracketed!(krate in input);
        bracketed!(again in input);
        bracketed!(list in input);
        positions = Vec::new();
        while !list.is_empty() {
            positions.push(list.parse::<LitInt>()?.base10_parse::<usize>()?);
        }
        Ok((krate.call(Path::parse_mod_style)?, again.parse()?, positions, input.parse::<Item>()?))
    };
    let (krate, again, positions, mut block) = parse.parse2(arguments)?;
    method.attrs.append(&mut method_at(&block, positions[0]).attrs);
    replace(&mut block, positions[0], &method);
    take_out(block, &positions[1..], &quote!(#krate), &again)
}

fn method_at(block: &Item, position: usize) -> ImplItemFn {
    match item_at(block, position) {
        ImplItem::Fn(method) => method,
        _ => unreachable!("only methods are listed"),
    }
}

fn replace(block: &mut Item, position: usize, method: &ImplItemFn) {
    match block {
        Item::Impl(block) => block.items[position] = ImplItem::Fn(method.clone()),
        Item::Trait(block) => block.items[position] = parse_quote!(#method),
        _ => unreachable!("only these have methods"),
    }
}
