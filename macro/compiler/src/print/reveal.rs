//! For the viewer: the witness and the probe, and a function that has rustc print their types.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ReturnType;

use super::Pieces;
use crate::front::function::Origin;
use crate::front::tokens::local;
use crate::layout::Shape;
use crate::layout::{Phase, Position, Release};
use crate::mir::SlotId;
use crate::stages::Compiled;

/// Expressions that the revealing function can use as often as it likes.
pub struct Values {
    /// One for each of the layout's positions.
    pub fields: Vec<Stored>,
    pub native: TokenStream,
    /// One for each slot that was asked for besides.
    pub slots: Vec<TokenStream>,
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

    /// Fills `members`, `declarations` and `hidden`. `reveal` gives the function's last statements,
    /// beginning with one entry for each field.
    /// Only a shape with written types can be asked for `slots`.
    pub fn revealing(
        mut self,
        slots: &[SlotId],
        reveal: impl FnOnce(Values) -> Vec<TokenStream>,
    ) -> Pieces {
        self.inferred.append(&mut self.measured);
        self.inferred.sort_unstable();
        if matches!(self.shape, Shape::Written(_)) {
            // The layout is settled. In this shape the probe gives the type of every field.
            self.shape = Shape::Opaque;
            let fields = self.fields().filter(|&slot| self.argument_of(slot).is_none());
            let all: BTreeSet<_> = fields.chain(slots.iter().copied()).collect();
            self.inferred = all.into_iter().collect();
        }
        let Pieces { future, mut members, mut declarations, hidden, .. } = match self.shape {
            Shape::Measured => super::pieces(&self),
            _ => self.copies(),
        };
        let fields: Vec<_> =
            self.layout.positions().into_iter().map(|it| self.stored(it)).collect();

        let mut signature = self.probe_signature();
        (signature.ident, signature.output) = (self.helper_name("reveal"), ReturnType::Default);
        let whole = |&slot| self.stored_alone(Position { slot, phase: Phase::Whole }).value;
        let slots = slots.iter().map(whole).collect();
        let (witness, probe) = (self.helper("witness"), self.helper("probe"));
        let (probed, modes, body) = (local("probed"), self.modes(), self.probe_body());
        let (lifetimes, names) =
            (self.lifetime_argument(), self.arguments.iter().map(|it| &it.name));
        let passed = quote!(#(#names,)* #lifetimes);
        let (native, defined) = (quote!(#witness(#passed)), self.with_own_self(signature.clone()));
        let statements = reveal(Values { fields, native, slots });
        // The modes need the probe's opaque types. A second copy of its body gives the real ones.
        members.extend(quote! {
            #defined {
                loop {}
                let #probed = #probe(#passed);
                #modes
                let #probed = { #body };
                unsafe { #(#statements)* }
            }
        });
        declarations.extend(quote!(#signature;));
        Pieces { members, declarations, hidden: quote!(#future #hidden), ..Pieces::default() }
    }

    /// As [`Self::revealing`], for a block. Its probe is not among the pieces.
    pub fn revealing_block(
        &self,
        origin: Origin<'_>,
        reveal: impl FnOnce(Values) -> Vec<TokenStream>,
    ) -> Pieces {
        let (support, block) = (&self.support, origin.block);
        let [native, types, probed] = ["native", "types", "probed"].map(local);
        let result_of = |role| {
            let anys = super::anonymous::arguments(origin.function.signature, support);
            let helper = self.helper(role);
            quote!(#support::conjure_result(&|| { loop {} #helper(#(#anys),*).1 }))
        };
        // A function cannot ask for the size of a block of its own before Rust 1.95.
        let witness = quote!(#types.tie(#block));
        let mut pieces = self.around_block(origin, "witness", &quote!(impl Sized), witness, &[]);

        let positions = self.layout.positions();
        let fields = positions.iter().map(|&it| self.stored(it)).collect();
        let statements = reveal(Values { fields, native: result_of("witness"), slots: Vec::new() });
        let (mut captured, mut probed_for) = (TokenStream::new(), TokenStream::new());
        for (at, statement) in statements.into_iter().enumerate() {
            let is_capture =
                |it: &Position| it.phase == Phase::Whole && self.argument_of(it.slot).is_some();
            let list = if positions.get(at).is_some_and(is_capture) {
                &mut captured
            } else {
                &mut probed_for
            };
            list.extend(statement);
        }
        let (opaque, modes) = (result_of("probe"), self.modes());
        let body = self.probe_statements(&quote!(#native.any()), &quote!(_));
        let in_place = |questions| {
            quote!(({
                let #native = #support::Ty::new();
                if true {
                    #native.tie(#block)
                } else {
                    loop {}
                    let #probed = #opaque;
                    #modes
                    let #probed = { #body };
                    #questions
                    loop {}
                }
            }))
        };
        let (unit, machines) = (quote!(()), self.function.replaced);
        pieces.extend(self.around_block(origin, "captures", &unit, in_place(captured), machines));
        pieces.extend(self.around_block(origin, "reveal", &unit, in_place(probed_for), machines));
        pieces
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
