//! Has a stable rustc tell the type, the size and the alignment of each field.
//!
//! For a `transmute` between types of different sizes, error E0512 prints the source's type and its
//! size. It comes after inference, and works in generic code too. The size of the target numbers
//! the question.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::ItemImpl;

use crate::emit::Pieces;
use crate::emit::reveal::{Stored, Values};
use crate::function::Compiled;
use crate::signature::turbofish;

/// The size of the first question's target. No real value is likely to be as large.
const FIRST_TARGET: usize = 1_000_000_007;
/// How many there may be about one value.
const QUESTIONS: usize = 3;

/// Code that makes rustc describe a machine's types, in errors.
pub struct Probe {
    code: String,
    values: usize,
}

/// What rustc says of a machine.
pub struct Measurements {
    /// One for each of [`Outline::values`](super::Outline::values).
    pub values: Vec<Type>,
    /// The future that rustc itself makes of the function.
    pub native: Type,
    /// What the function returns in the program, if that is the machine.
    pub generated: Option<Type>,
}

/// A type that rustc has inferred.
#[derive(Clone)]
pub struct Type {
    /// As rustc prints it.
    pub name: String,
    /// That of its field, in bytes, unless it depends on a type parameter.
    pub size: Option<u64>,
    /// In bytes, unless it depends on a type parameter.
    pub align: Option<u64>,
}

impl Probe {
    /// The name by which the code refers to the `unsugar` crate.
    pub const SUPPORT_CRATE: &'static str = "__unsugar";

    /// The code of the errors that carry the answers.
    pub const ERROR_CODE: &'static str = "E0512";

    /// `original` is the function that returns the machine, if there is one.
    pub(super) fn new(
        copy: Compiled<'_>,
        owner: Option<&ItemImpl>,
        original: Option<&Ident>,
    ) -> Self {
        let (values, generics) =
            (copy.layout.positions().len(), turbofish(&copy.function.signature.generics));
        let qualifier = owner.map(|owner| match &owner.trait_ {
            Some((path, _)) => quote!(<Self as #path>::),
            None => quote!(Self::),
        });
        let pieces = copy.revealing(|Values { fields, native, arguments }| {
            let generated = original.map(|name| quote!(#qualifier #name #generics(#arguments)));
            let futures =
                [native].into_iter().chain(generated).map(|value| Stored { value, room: None });
            fields.into_iter().chain(futures).enumerate().map(ask).collect()
        });
        Self { code: place(pieces, owner).to_string(), values }
    }

    /// A block, for `const _: () = ..;` beside the function or its `impl` block.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Takes the notes of each error that has [`ERROR_CODE`](Self::ERROR_CODE). Gives nothing if an
    /// answer is missing, as it is when the code has other errors.
    pub fn read<'a>(&self, errors: impl Iterator<Item = Vec<&'a str>>) -> Option<Measurements> {
        let answers: HashMap<_, _> = errors.filter_map(|notes| answer(&notes)).collect();
        let ty = |value: usize| {
            let answer = |question| answers.get(&(QUESTIONS * value + question)).copied();
            let ((name, size), (_, padded)) = (answer(0)?, answer(1)?);
            let size = answer(2).map_or(size, |room| room.1);
            let align = padded.zip(size).map(|(padded, size)| padded.saturating_sub(size).max(1));
            Some(Type { name: name.to_owned(), size, align })
        };
        Some(Measurements {
            values: (0..self.values).map(ty).collect::<Option<_>>()?,
            native: ty(self.values)?,
            generated: ty(self.values + 1),
        })
    }
}

/// Asks for the value, for its field with one more byte, which adds the alignment, and for its field.
fn ask((position, Stored { value, room }): (usize, Stored)) -> TokenStream {
    let field = room.as_ref().unwrap_or(&value);
    let padded = quote!((0u8, #field));
    let questions = [value, padded].into_iter().chain(room).enumerate().map(|(question, value)| {
        let size = Literal::usize_unsuffixed(FIRST_TARGET + QUESTIONS * position + question);
        quote!(::core::mem::transmute::<_, [::core::primitive::u8; #size]>(#value);)
    });
    questions.collect()
}

/// The number of the question, the type and its size.
fn answer<'a>(notes: &[&'a str]) -> Option<(usize, (&'a str, Option<u64>))> {
    let note = |prefix| notes.iter().find_map(|note| note.strip_prefix(prefix));
    let (target, _) = note("target type: `[u8; ")?.split_once(']')?;
    let (name, size) = note("source type: `")?.split_once("` (")?;
    let bits = size.strip_suffix(" bits)").and_then(|bits| bits.parse::<u64>().ok());
    Some((target.parse::<usize>().ok()?.checked_sub(FIRST_TARGET)?, (name, bits.map(|it| it / 8))))
}

/// Puts the functions where `Self` and the generics mean what they do in the original.
fn place(pieces: Pieces, owner: Option<&ItemImpl>) -> TokenStream {
    let Pieces { members, declarations, hidden, .. } = pieces;
    let Some(ItemImpl { generics, trait_, self_ty, .. }) = owner else {
        return quote!({ #hidden #members });
    };
    let (parameters, arguments, bounds) = generics.split_for_impl();
    match trait_ {
        None => quote!({ #hidden impl #parameters #self_ty #bounds { #members } }),
        Some((path, _)) => quote!({
            trait __Viewed #parameters: #path #bounds { #declarations }
            impl #parameters __Viewed #arguments for #self_ty #bounds { #members }
        }),
    }
}
