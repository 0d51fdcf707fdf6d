//! For the viewer: the witness and the probe, and a function that has rustc print their types.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ReturnType;

use super::Pieces;
use crate::front::tokens::local;
use crate::layout::Shape;
use crate::layout::{Phase, Position, Release};
use crate::stages::Compiled;

/// Expressions that the revealing function can use as often as it likes.
pub struct Values {
    /// One for each of the layout's positions.
    pub fields: Vec<Stored>,
    pub native: TokenStream,
    pub arguments: TokenStream,
}

pub struct Stored {
    pub value: TokenStream,
    /// Has the layout of the field, if that may not be the value's.
    pub room: Option<TokenStream>,
}

impl Compiled<'_> {
    pub fn tag_bytes(&self) -> u64 {
        if self.tag_type() == "u8" { 1 } else { 2 }
    }

    /// Fills `members`, `declarations` and `hidden`. `reveal` gives the function's last statements.
    pub fn revealing(mut self, reveal: impl FnOnce(Values) -> TokenStream) -> Pieces {
        if matches!(self.shape, Shape::Written(_)) {
            // The layout is settled. In this shape the probe gives the type of every field.
            self.shape = Shape::Opaque;
            self.inferred =
                self.fields().filter(|&slot| self.argument_of(slot).is_none()).collect();
        }
        let Pieces { future, mut members, mut declarations, hidden, .. } = match self.shape {
            Shape::Measured => super::pieces(&self),
            _ => self.copies(),
        };
        let fields: Vec<_> =
            self.layout.positions().into_iter().map(|it| self.stored(it)).collect();

        let mut signature = self.probe_signature();
        (signature.ident, signature.output) = (self.helper_name("reveal"), ReturnType::Default);
        let names = self.arguments.iter().map(|argument| &argument.name);
        let arguments = quote!(#(#names),*);
        let (witness, probe) = (self.helper("witness"), self.helper("probe"));
        let (probed, modes, body) = (local("probed"), self.modes(), self.probe_body());
        let (lifetimes, names) =
            (self.lifetime_argument(), self.arguments.iter().map(|it| &it.name));
        let passed = quote!(#(#names,)* #lifetimes);
        let (native, defined) = (quote!(#witness(#passed)), self.with_own_self(signature.clone()));
        let statements = reveal(Values { fields, native, arguments });
        // The modes need the probe's opaque types. A second copy of its body gives the real ones.
        members.extend(quote! {
            #defined {
                loop {}
                let #probed = #probe(#passed);
                #modes
                let #probed = { #body };
                unsafe { #statements }
            }
        });
        declarations.extend(quote!(#signature;));
        Pieces { members, declarations, hidden: quote!(#future #hidden), ..Pieces::default() }
    }

    fn stored(&self, position: Position) -> Stored {
        let (stored, support) = (self.stored_alone(position), &self.support);
        let Some(margin) = self.margin_token(position.slot) else { return stored };
        let value = &stored.value;
        Stored { room: Some(quote!(#support::Ty::of(&#value).beside(#margin).any())), ..stored }
    }

    fn stored_alone(&self, position: Position) -> Stored {
        if let (Some(index), Phase::Whole) = (self.argument_of(position.slot), position.phase) {
            return Stored { value: self.arguments[index].name.to_token_stream(), room: None };
        }
        let (token, support) = (self.field_type_token(position), &self.support);
        // Only a constant can ask whether a type has a destructor, so ask the enum's own alias.
        let release = &self.layout.placements[position.slot.0].release;
        let is_by_constant = matches!(
            (&self.shape, position.phase, release),
            (Shape::Measured, Phase::Remains, Some(Release::IfNoDrop))
        );
        let alias = self.field_alias(position);
        Stored {
            value: quote!(#token.any()),
            room: is_by_constant.then(|| quote!(#support::any::<#alias>())),
        }
    }
}
