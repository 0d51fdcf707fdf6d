//! The attribute's options.

use std::mem::discriminant;
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Error, Generics, Path, Result, Token, Type, Visibility, WherePredicate,
    parenthesized,
};

use super::attributes::{Kind, kind};
use super::crate_files::Surroundings;
use super::edition::Editions;
use super::invocation::Invocation;
use super::own_macros::Expansion;
use super::spelling::macros::Known;
use super::tokens::{idents, text};

/// How the poll loop gets from one state's arm to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dispatch {
    /// `loop { match state { .. } }`, which needs no optimiser.
    #[default]
    Match,
    /// The same arms as a chain of `if`s. LLVM turns these into direct jumps, which it does not do
    /// through the head of a loop.
    Chain,
}

impl Dispatch {
    /// The statement that goes on in the arm which `state` now names.
    pub(crate) fn leaving_an_arm(self) -> TokenStream {
        let poll = super::tokens::label("poll");
        match self {
            Self::Match => quote!(continue #poll;),
            Self::Chain => quote!(break #poll;),
        }
    }
}

/// What the attribute learns of the build.
#[derive(Clone, Copy, Default)]
pub struct Build {
    pub dispatch: Dispatch,
    pub reader: Reader,
    pub invocation: Option<&'static Invocation>,
}

/// The program that has asked for the expansion.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reader {
    #[default]
    Rustc,
    Clippy,
    RustAnalyzer,
}

impl Build {
    /// Whether the crate surely has no dependency of this name.
    pub fn lacks(self, dependency: &str) -> bool {
        self.invocation.is_some_and(|it| it.lacks(dependency))
    }

    pub fn is_clippy(self) -> bool {
        self.reader == Reader::Clippy
    }

    pub fn is_an_editor(self) -> bool {
        self.reader == Reader::RustAnalyzer
    }
}

/// Where a nameable future's `Send` comes from.
#[derive(Clone, Default)]
pub enum Sendness {
    #[default]
    AsNative,
    /// `Send` or `Send(bounds)`: it is under these bounds, and so must the native future be.
    Promised(Vec<WherePredicate>),
    /// `?Send`: it is not.
    Never,
}

/// Whether the user asks for a future that can be named.
#[derive(Clone, Copy, Default)]
pub enum Naming {
    #[default]
    IfPossible,
    /// By the option at this place.
    Demanded(Span),
    Declined,
}

/// `room(types)`: what the fields with no written type must fit in.
#[derive(Clone)]
pub struct StatedRoom {
    pub span: Span,
    pub types: Vec<Type>,
}

/// `name = #[attributes] pub struct Type<Parameters>`, of which only `Type` is needed.
#[derive(Clone)]
pub struct Name {
    pub attributes: Vec<Attribute>,
    pub visibility: Option<Visibility>,
    /// Whether the type is a struct around the enum.
    pub is_struct: bool,
    pub ident: Ident,
    pub parameters: Option<Generics>,
}

impl Parse for Name {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        if let Some(repr) = idents(quote!(#(#attributes)*)).find(|it| text(it) == "repr") {
            let message = "#[unsugar] must choose the layout of the future; remove this attribute";
            return Err(Error::new(repr.span(), message));
        }
        let visibility = input.peek(Token![pub]).then(|| input.parse()).transpose()?;
        let is_struct = input.parse::<Option<Token![struct]>>()?.is_some();
        let ident = input.parse()?;
        let parameters = input.peek(Token![<]).then(|| input.parse()).transpose()?;
        Ok(Self { attributes, visibility, is_struct, ident, parameters })
    }
}

#[derive(Clone, Default)]
pub struct Options {
    pub name: Option<Name>,
    /// Whether the function that callers see is `const`.
    pub is_const: bool,
    /// Whether the future is `Unpin` if those that it awaits are.
    pub is_movable: bool,
    pub skip: bool,
    /// Whether every `async move` block that awaits becomes a machine.
    pub blocks: bool,
    pub naming: Naming,
    pub room: Option<StatedRoom>,
    /// Says that a function with no `self` and no `Self` is in an `impl` all the same.
    pub method: bool,
    pub sendness: Sendness,
    pub krate: Option<Path>,
    /// The macros that hide an await, and those that declare a variable with a destructor.
    pub awaits: Vec<Ident>,
    pub declares: Vec<Ident>,
    /// The macros that only have the name of a known one.
    pub own: Vec<Ident>,
    /// The build chooses these, not the user.
    pub build: Build,
    pub editions: Editions,
    pub surroundings: Rc<Surroundings>,
    /// Whether the attribute is on one plain function, and so would do nothing if its blocks stayed native.
    pub needs_a_block: bool,
    /// Those of the `impl` block or the trait.
    pub outer_attributes: Vec<Attribute>,
}

impl Options {
    /// The path of the `unsugar` crate.
    pub fn krate(&self) -> TokenStream {
        self.krate.as_ref().map_or(quote!(::unsugar), |path| quote!(#path))
    }

    /// Attributes that allow these lints in code of ours, which has these attributes of the user's.
    pub fn allow<'a>(
        &self,
        lints: &[&str],
        attributes: impl IntoIterator<Item = &'a Attribute>,
    ) -> TokenStream {
        let levels = attributes.into_iter().filter(|it| kind(&it.meta) == Kind::Lint);
        let levels: String = levels.map(|it| quote!(#it).to_string()).collect();
        match levels.contains("forbid") {
            true => self.surroundings.forbidden.clone().and_in(&levels).allow(lints),
            false => self.surroundings.forbidden.allow(lints),
        }
    }

    /// What the macro of this name seems to give, if the user's files define or import it.
    pub fn expansion_of(&self, name: &Ident) -> Option<Expansion> {
        self.surroundings.macros.get(&text(name)).copied()
    }

    /// Whether the bare name does not mean the known macro, by the option or by the user's files.
    pub fn has_own(&self, name: &Ident) -> bool {
        let is_hidden = || Known::named(&text(name)).is_some_and(Known::admits_no_namesake);
        self.own.contains(name) || self.expansion_of(name).is_some() && is_hidden()
    }

    /// The type's parameters, if the user has chosen them.
    pub fn parameters(&self) -> Option<&Generics> {
        self.name.as_ref()?.parameters.as_ref()
    }

    /// Adds the options in `input` to these, which an `impl` block may have given.
    pub fn extend(&mut self, input: ParseStream<'_>) -> Result<()> {
        let mut naming = None;
        while !input.is_empty() {
            let is_maybe = input.parse::<Option<Token![?]>>()?.is_some();
            let option = Ident::parse_any(input)?;
            let span = option.span();
            match (is_maybe, option.to_string().as_str()) {
                (false, "name") => {
                    let name = self.name.insert(value(input, Name::parse)?);
                    if name.parameters.is_some() || name.visibility.is_some() || name.is_struct {
                        choose(&mut naming, Naming::Demanded(span), span)?;
                    }
                }
                (false, "const") => {
                    choose(&mut naming, Naming::Demanded(span), span)?;
                    self.is_const = true;
                }
                (false, "Unpin") => {
                    choose(&mut naming, Naming::Demanded(span), span)?;
                    self.is_movable = true;
                }
                (false, "crate") => self.krate = Some(value(input, Path::parse_mod_style)?),
                (false, "awaits") => self.awaits.extend(list(input)?),
                (false, "declares") => self.declares.extend(list(input)?),
                (false, "own") => self.own.extend(list(input)?),
                (false, "blocks") => self.blocks = true,
                (false, "skip") => self.skip = true,
                (false, "method") => self.method = true,
                (false, "opaque") => choose(&mut naming, Naming::Declined, span)?,
                (false, "named") => choose(&mut naming, Naming::Demanded(span), span)?,
                (false, "room") => {
                    choose(&mut naming, Naming::Demanded(span), span)?;
                    self.room = Some(StatedRoom { span, types: list(input)? });
                }
                (false, "Send") if input.peek(syn::token::Paren) => {
                    self.sendness = Sendness::Promised(list(input)?);
                }
                (false, "Send") => self.sendness = Sendness::Promised(Vec::new()),
                (true, "Send") => self.sendness = Sendness::Never,
                _ => {
                    let message = "unknown option; #[unsugar] takes `name = Type`, `skip`, `named`, \
                                   `room(types)`, `opaque`, `method`, `Send`, `Send(bounds)`, `?Send`, \
                                   `Unpin`, `const`, `blocks`, `awaits(macros)`, `declares(macros)`, \
                                   `own(macros)` and `crate = path`";
                    return Err(Error::new(span, message));
                }
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        self.naming = naming.unwrap_or(self.naming);
        Ok(())
    }
}

fn choose(chosen: &mut Option<Naming>, naming: Naming, span: Span) -> Result<()> {
    match chosen.replace(naming) {
        Some(other) if discriminant(&other) != discriminant(&naming) => Err(Error::new(
            span,
            "`opaque` rules out `named`, `room`, `const`, `Unpin` and a type of your own shape; remove one of them",
        )),
        _ => Ok(()),
    }
}

/// `= value`
fn value<T>(input: ParseStream<'_>, parse: fn(ParseStream<'_>) -> Result<T>) -> Result<T> {
    input.parse::<Token![=]>()?;
    parse(input)
}

/// `(item, item)`
fn list<T: Parse>(input: ParseStream<'_>) -> Result<Vec<T>> {
    let items;
    parenthesized!(items in input);
    Ok(items.parse_terminated(T::parse, Token![,])?.into_iter().collect())
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self::default();
        options.extend(input).map(|()| options)
    }
}
