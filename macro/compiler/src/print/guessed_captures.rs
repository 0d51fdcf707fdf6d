//! Gives the machine of a block what the native one captures, where syntax could only guess that.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::analysis::{Captures, Parts};
use crate::front::signature::argument_variable;
use crate::front::tokens::{local, member, respanned};
use crate::mir::{beside_ballasts, losing_the_rest, only_fields};
use crate::stages::Compiled;

impl Compiled<'_> {
    /// Statements that hide each variable of which only fields may be captured. Unless its type has it captured
    /// whole, the new one has nothing but those fields.
    pub(super) fn captured_parts(&self, captures: &Captures) -> TokenStream {
        captures.parts.iter().map(|it| self.captured_part(it)).collect()
    }

    fn captured_part(&self, Parts { variable, fields, .. }: &Parts) -> TokenStream {
        let (support, [whole, mode, types, taken]) =
            (&self.support, ["ty0", "ty1", "types", "made"].map(local));
        let place = |name: &str| {
            let field = member(name);
            quote!(#variable.#field)
        };
        let places: Vec<_> = fields.iter().map(|it| place(it)).collect();
        let only =
            only_fields(&fields.iter().map(|it| (it.as_str(), place(it))).collect::<Vec<_>>());
        let closure = quote_spanned!(variable.span()=> move || { let _ = (#(&#places,)*); });
        let [is, native] = ["copy", "native"].map(local);
        let mut values =
            quote!(let (#is, #native) = (#support::Ty::of(&#taken), #support::Ty::of(&#closure)););
        let mut checks = quote!(#support::captures_just!(#is, #native););
        // A tuple's fields drop in the order of their numbers. That of other fields is unknown.
        if fields.len() > 1 && fields.iter().any(|it| it.parse::<usize>().is_err()) {
            let names: Vec<_> = (0..places.len()).map(|at| local(&format!("field{at}"))).collect();
            values = quote!(#(let #names = #support::Ty::of(&#places);)* #values);
            checks.extend(quote!(#support::drops_one_field!(#mode; #(#names)*);));
        }
        let checks = respanned(checks, variable.span());
        // A field can be assigned unless all has been moved: out of a packed struct, or in edition 2018.
        let first = &places[0];
        let checks = self.quietly(&quote! {
            let mut #variable = #whole.any();
            #values
            #checks
            #mode.unless_moved();
            #first = #support::any();
        });
        let (seen, tying) = (
            self.seen_by_clippy(),
            quote! {
                loop {}
                #whole.is_like(#support::Ty::of(&#variable));
                #types.is((#(#support::Ty::of(&#places).any(),)*))
            },
        );
        let tying = self.quietly(&tying);
        quote! {
            let #variable = {
                let (#whole, #types) = (#support::Ty::new(), #support::Ty::new());
                #seen
                if false { #tying }
                let #mode = #support::captured(#whole, #types).__is_whole();
                let #taken = #mode.either(if #mode.moves() {
                    #mode.only_if_moved();
                    ::core::result::Result::Ok(#variable)
                } else {
                    #mode.unless_moved();
                    ::core::result::Result::Err(#only)
                });
                #seen
                if false { #checks }
                #taken
            };
        }
    }

    /// A statement that fails to compile if a macro in `block` uses more of a variable than the fields that it names.
    pub(super) fn confirm_no_more_captured(
        &self,
        captures: &Captures,
        block: &TokenStream,
    ) -> Option<TokenStream> {
        let (support, native, seen) = (&self.support, local("native"), self.seen_by_clippy());
        let doubtful = captures.parts.iter().filter(|it| it.is_doubtful);
        let copies: TokenStream = doubtful
            .map(|it| {
                losing_the_rest(&it.variable, &it.variable.to_token_stream(), &it.fields, support)
            })
            .collect();
        let check = quote!(#copies #support::yields_alike(&#native.any(), #block); loop {});
        let check = self.quietly(&check);
        (!copies.is_empty()).then(|| quote!(#seen if false { #check }))
    }

    /// A statement that fails to compile unless `block` leaves nothing of the machine's arguments to drop.
    pub(super) fn confirm_all_captured(
        &self,
        block: &TokenStream,
        keyword: Span,
        is_move: bool,
    ) -> TokenStream {
        let (support, native) = (&self.support, local("native"));
        let arguments = self.arguments.iter().filter(|it| it.name != "self");
        let (names, types): (Vec<_>, Vec<_>) =
            arguments.map(|it| (&it.name, argument_variable(it, "type"))).unzip();
        let copy = quote!({ loop {} #support::yields_alike(&#native.any(), #block) });
        let capture = is_move.then(|| quote!(move));
        let closure = quote_spanned!(keyword=> #capture || #copy);
        // Were there a call between two of them, the way out of a panic would keep the first alive.
        let values: Vec<_> = (0..names.len()).map(|at| local(&format!("argument{at}"))).collect();
        let declared = quote!(#(let #values = #types.any();)* #(let mut #names = #values;)*);
        let weighed = beside_ballasts(support, &quote!(#declared ::core::mem::forget(#closure);));
        let question = local("made");
        let check = respanned(quote!(#support::captures_all!(#question);), keyword);
        self.quietly(&quote!(let #question = #support::weighed(async { #weighed }); #check loop {}))
    }
}
