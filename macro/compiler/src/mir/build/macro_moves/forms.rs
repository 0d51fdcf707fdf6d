//! Joins the machine's forms of a macro, of which a mode picks one.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use crate::front::tokens::local;
use crate::mir::build::macros::hidden_jumps::Catch;

pub struct Forms {
    pub moving: Option<TokenStream>,
    pub change: TokenStream,
    pub read: TokenStream,
}

/// A copy of some code whose type owes nothing to the others, even if it has its jumps caught.
pub fn apart(code: &TokenStream, catch: Option<&Catch>, support: &TokenStream) -> TokenStream {
    let expected = local("expected");
    catch.map_or(code.clone(), |_| quote!(({ let #expected = #support::Ty::new(); #code })))
}

/// An expression that gives a value the type of this token, unless each has a closure of its own.
pub fn twinned(token: &impl ToTokens, value: &TokenStream, support: &TokenStream) -> TokenStream {
    quote!(#support::twins(|| { loop {} #token }, #value).__unify())
}

impl Forms {
    pub fn by(self, mode: &Ident) -> TokenStream {
        let (Self { change, read, .. }, moving) = (&self, self.moving.iter());
        let unless_moved = self.moving.as_ref().map(|_| quote!(#mode.unless_moved();));
        quote!((
            if #mode.changes() { #mode.only_if_unique(); #change }
            #(else if #mode.moves() { #mode.only_if_moved(); #moving })*
            else { #mode.unless_unique(); #unless_moved #read }
        ))
    }

    /// As `by`, where the value may hold a closure. No type can then be expected of it.
    pub fn of_their_own_types(
        self,
        mode: &Ident,
        catch: Option<&Catch>,
        support: &TokenStream,
    ) -> TokenStream {
        let [first, second, third, made] = ["ty0", "ty1", "ty2", "made"].map(local);
        let tagged = |variant, token: &Ident, code: &TokenStream| {
            let code = apart(code, catch, support);
            quote!(#support::ByMode::#variant(#token.tie(#code)))
        };
        let forms = Self {
            moving: self.moving.map(|it| tagged(quote!(Moved), &first, &it)),
            change: tagged(quote!(Unique), &second, &self.change),
            read: tagged(quote!(Shared), &third, &self.read),
        };
        let forms = forms.by(mode);
        let [one, other] = [&first, &second].map(|it| twinned(&third, &quote!(#it.any()), support));
        quote!(({
            let (#first, #second, #third) = (#support::Ty::new(), #support::Ty::new(), #support::Ty::new());
            let #made = #forms;
            if false { loop {} #first.is_like(#support::ByMode::first_type(&#made)); #one; #other; }
            #mode.picked(#made)
        }))
    }
}
