//! The attribute's options.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Path, Result, Token};

/// The edition of the annotated code. It decides when some temporaries drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// 2021 or earlier.
    Before2024,
    /// 2024 or later.
    Since2024,
}

/// Where a nameable future's `Send` comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sendness {
    #[default]
    AsNative,
    /// `Send`: it is, and the native future must be.
    Promised,
    /// `?Send`: it is not.
    Never,
}

#[derive(Clone, Default)]
pub struct Options {
    pub name: Option<Ident>,
    pub skip: bool,
    pub opaque: bool,
    /// Says that a function with no `self` and no `Self` is in an `impl` all the same.
    pub method: bool,
    pub sendness: Sendness,
    pub krate: Option<Path>,
}

impl Options {
    /// The path of the `unsugar` crate.
    pub fn krate(&self) -> TokenStream {
        self.krate.as_ref().map_or(quote!(::unsugar), |path| quote!(#path))
    }

    /// Adds the options in `input` to these.
    pub fn extend(&mut self, input: ParseStream<'_>) -> Result<()> {
        while !input.is_empty() {
            let is_maybe = input.parse::<Option<Token![?]>>()?.is_some();
            let option = Ident::parse_any(input)?;
            match (is_maybe, option.to_string().as_str()) {
                (false, "name") => {
                    self.name = Some(input.parse::<Token![=]>().and_then(|_| input.parse())?)
                }
                (false, "crate") => {
                    self.krate = Some(
                        input.parse::<Token![=]>().and_then(|_| Path::parse_mod_style(input))?,
                    )
                }
                (false, "skip") => self.skip = true,
                (false, "method") => self.method = true,
                (false, "opaque") => self.opaque = true,
                (false, "Send") => self.sendness = Sendness::Promised,
                (true, "Send") => self.sendness = Sendness::Never,
                _ => {
                    let message = "unknown option; #[unsugar] takes `name = Type`, `skip`, `opaque`, \
                                   `method`, `Send`, `?Send` and `crate = path`";
                    return Err(Error::new(option.span(), message));
                }
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self::default();
        options.extend(input).map(|()| options)
    }
}
