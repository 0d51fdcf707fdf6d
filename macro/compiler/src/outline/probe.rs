//! Has a stable rustc tell the type, the size and the alignment of each field.
//!
//! For a `transmute` between types of different sizes, error E0512 prints the source's type and its
//! size. It comes after inference, and works in generic code too. The target's type numbers the
//! question, the probe and the module, for one file may be compiled as several modules.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{ItemFn, ItemImpl, ReturnType, Safety, Signature};

use super::answers::{self, FIRST_TARGET, Question};
use crate::front::function::{Function, Origin};
use crate::front::signature::{self, turbofish};
use crate::mir::SlotId;
use crate::print::reveal::{Stored, Values};
use crate::print::{Pieces, helper_trait};
use crate::stages::Compiled;

/// Code that makes rustc describe a machine's types, in errors.
pub struct Probe {
    items: String,
    pub(super) values: usize,
    /// How many types are asked for [annotations](super::Annotation).
    pub(super) annotations: usize,
    /// The name of the future in the probe's copy of the function, and in the program.
    pub(super) futures: [String; 2],
}

/// The functions whose results are measured besides the machine.
#[derive(Default)]
pub(super) struct Calls<'a> {
    /// The user's own.
    pub original: Option<&'a Ident>,
    /// A copy of it that has the other attributes, and not ours.
    pub rewritten: Option<ItemFn>,
}

/// What a probe needs besides the machine.
pub(super) struct Setting<'a> {
    pub owner: Option<&'a ItemImpl>,
    pub calls: Calls<'a>,
    /// The name of the function's future in the program.
    pub future: Ident,
    /// The probes of the function's blocks.
    pub blocks: Pieces,
}

/// The questions about the native body and the two [`Calls`] follow those about the fields.
pub(super) const WHOLE_FUTURES: usize = 3;

impl Probe {
    /// The name by which the code refers to the `unsugar` crate.
    pub const SUPPORT_CRATE: &'static str = "__unsugar";

    /// The code of the errors that carry the answers.
    pub const ERROR_CODE: &'static str = "E0512";

    /// `annotated` are the slots whose types are wanted besides those of the fields.
    pub(super) fn new(copy: Compiled<'_>, annotated: &[SlotId], setting: Setting<'_>) -> Self {
        let (values, function) = (copy.layout.positions().len(), copy.function);
        let questions = |Values { fields, native, slots }| {
            let plain = |value| Stored { value, room: None };
            let annotations = (values + WHOLE_FUTURES..).zip(slots.into_iter().map(plain));
            fields
                .into_iter()
                .chain([plain(native)])
                .enumerate()
                .chain(annotations)
                .map(ask)
                .collect()
        };
        let (mut pieces, function): (_, &Function<'_>) = match function.origin {
            Some(origin @ Origin { function, .. }) => {
                (copy.revealing_block(origin, questions), function)
            }
            None => (copy.revealing(annotated, questions), function),
        };
        let Setting { owner, calls, future, blocks } = setting;
        pieces.extend(blocks);

        let rewritten = calls.rewritten.as_ref().map(|it| &it.sig.ident);
        for (position, callee) in (values + 1..).zip([calls.original, rewritten]) {
            let Some(callee) = callee else { continue };
            let (signature, call) = caller(function.signature, owner, callee);
            let questions = ask((position, Stored { value: quote!(__future(#call)), room: None }));
            pieces.declarations.extend(quote!(#signature;));
            pieces.members.extend(quote!(#signature { loop {} unsafe { #questions } }));
        }
        pieces.members.extend(calls.rewritten.map(|it| quote!(#it)));
        let futures = [function.future_name(), future].map(|it| it.to_string());
        let items = place(pieces, owner).to_string();
        Self { items, values, annotations: annotated.len(), futures }
    }

    /// An item to put after the function, or after its `impl` block. `number` tells its answers
    /// from those of the crate's other probes.
    pub fn item(&self, number: usize) -> String {
        let (number, module) =
            (Literal::usize_unsuffixed(number), answers::number_of_this_module());
        let shared = quote! {
            type __Target<Question> = (Question, [(); #number], [(); #module]);
            fn __future<F: ::core::future::Future>(_: F) -> F { loop {} }
        };
        format!("const _: () = {{ {shared} {} }};", self.items)
    }
}

/// A function with the same arguments, and its call of `callee`. Another attribute may have made
/// that call an error, which must not spoil the other answers.
fn caller(
    signature: &Signature,
    owner: Option<&ItemImpl>,
    callee: &Ident,
) -> (Signature, TokenStream) {
    let apart_from_callee = |name: Ident| match name.to_string() {
        text if *callee == text => format_ident!("{}__argument", name),
        _ => name,
    };
    let mut arguments = signature::arguments(signature);
    arguments.iter_mut().for_each(|it| it.name = apart_from_callee(it.name.clone()));
    let names = arguments.iter().map(|it| &it.name);
    let qualifier = owner.map(|owner| match &owner.trait_ {
        Some((path, _)) => quote!(<Self as #path>::),
        None => quote!(Self::),
    });
    let generics = turbofish(&signature.generics);
    let caller = Signature {
        ident: format_ident!("__{}_caller", callee),
        safety: Safety::Default,
        output: ReturnType::Default,
        ..signature::with_plain_names(signature, &arguments)
    };
    (caller, quote!(#qualifier #callee #generics(#(#names),*)))
}

fn ask((position, Stored { value, room }): (usize, Stored)) -> TokenStream {
    let field = room.as_ref().unwrap_or(&value);
    let padded = quote!((0u8, #field));
    let questions = [(Question::Value, value), (Question::Padded, padded)];
    let questions = questions.into_iter().chain(room.map(|room| (Question::Room, room)));
    let transmutes = questions.map(|(question, value)| {
        let size = Literal::usize_unsuffixed(FIRST_TARGET + question.about(position));
        quote!(::core::mem::transmute::<_, __Target<[::core::primitive::u8; #size]>>(#value);)
    });
    transmutes.collect()
}

/// Puts the functions where `Self` and the generics mean what they do in the original.
fn place(pieces: Pieces, owner: Option<&ItemImpl>) -> TokenStream {
    let Pieces { members, declarations, hidden, .. } = pieces;
    let Some(ItemImpl { generics, trait_, self_ty, .. }) = owner else {
        return quote!(#hidden #members);
    };
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let helpers = helper_trait(None);
    match trait_ {
        None => quote!(#hidden impl #parameters #self_ty #bounds { #members }),
        Some((path, _)) => quote! {
            trait #helpers #parameters: #path #bounds { #declarations }
            impl #parameters #helpers #arguments for #self_ty #bounds { #members }
        },
    }
}
