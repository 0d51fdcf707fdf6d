//! Macros that are given a field, in a closure without `move` that may move a field of that variable.
//!
//! Were a macro to use more than it is given, the native closure could take all of the variable.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::capture::{ClosureCopy, Groups};
use crate::front::tokens::{flatten, is_mark, local, member};
use crate::hir::{Access, UseId};
use crate::mir::build::Lowerer;

impl Lowerer<'_> {
    /// The fields that macros name, if the closure may move others, and none of these. The probe confirms
    /// that a macro uses no more.
    pub fn fields_beside_the_moved(&self, uses: &[UseId]) -> Option<BTreeSet<String>> {
        let mentions =
            uses.iter().map(|&id| self.body.use_(id)).filter(|it| it.access == Access::Macro);
        let fields = mentions.map(|it| it.path.first().filter(|_| !it.in_move_closure).cloned());
        let fields: BTreeSet<_> = fields.collect::<Option<_>>()?;
        let mut moved = uses.iter().filter(|&&id| self.may_move_into_closure(id)).peekable();
        let is_another =
            |&id: &UseId| self.captured_path(id).first().is_some_and(|it| !fields.contains(it));
        (!fields.is_empty() && moved.peek().is_some() && moved.all(is_another)).then_some(fields)
    }

    /// The field that macros name, if the closure may move that one, or a part of it.
    pub fn field_moved_with_its_macros(&self, groups: &Groups) -> Option<BTreeSet<String>> {
        let has_a_macro =
            |uses: &[UseId]| uses.iter().any(|&id| self.body.use_(id).access == Access::Macro);
        let (path, _) = groups.iter().find(|it| has_a_macro(it.1))?;
        Some(BTreeSet::from([path.as_ref()?.first()?.clone()]))
    }

    /// For the probe: a copy of `code`, whose type leaves by the label. The variable of this use has lost
    /// all but the fields that its macro names, so the borrow checker finds a use of more.
    pub fn confirm_shown_fields(
        &self,
        (id, place): (UseId, &TokenStream),
        (label, code): (&impl ToTokens, &TokenStream),
    ) -> Option<TokenStream> {
        let is_checked = self.is_probe() && self.closures.inside != Some(ClosureCopy::Asking);
        let shown = self.closures.captures.get(&id)?.shown.as_ref().filter(|_| is_checked)?;
        let (name, value) = (&self.body.use_(id).ident, local("value"));
        let (only, code) =
            (losing_the_rest(name, place, shown, self.support), self.unweighed(code.clone()));
        // Each copy of a closure has a type of its own.
        let has_closure =
            flatten(code.clone()).any(|(_, it)| is_mark(&it, "|") || it.to_string() == "async");
        let leave = (!has_closure).then(|| quote!(break #label #value));
        Some(quote!(if false {
            #only
            match #code { #value => { loop {} #leave } }
        }))
    }
}

/// Statements that give the name to a copy of `place` from which all but the `shown` fields have been moved.
pub fn losing_the_rest(
    name: &Ident,
    place: &TokenStream,
    shown: &BTreeSet<String>,
    support: &TokenStream,
) -> TokenStream {
    let lost: Vec<_> = match shown.iter().filter_map(|it| it.parse::<usize>().ok()).max() {
        Some(last) => {
            (0..=last + 1).map(|at| at.to_string()).filter(|at| !shown.contains(at)).collect()
        }
        None => vec!["__rest".to_string()],
    };
    let it = local("it");
    let read = shown.iter().map(|name| {
        let field = member(name);
        (name.as_str(), quote!(#support::read(&#it.#field)))
    });
    let fillers = lost.iter().map(|name| (name.as_str(), quote!(#support::Place(()))));
    let only = only_fields(&read.chain(fillers).collect::<Vec<_>>());
    let lost = lost.iter().map(|it| member(it));
    // With a token of ours in the pattern, an error would not name the variable.
    let binding = quote_spanned!(name.span()=> mut #name);
    quote! {
        let #binding = match &#place { #it => #only };
        #(::core::mem::forget(#name.#lost);)*
    }
}

/// A value that has nothing but these fields.
pub fn only_fields(fields: &[(&str, TokenStream)]) -> TokenStream {
    let positions: Option<Vec<usize>> = fields.iter().map(|it| it.0.parse().ok()).collect();
    let values = fields.iter().map(|it| &it.1);
    let Some(positions) = positions else {
        let names: Vec<_> = fields.iter().map(|it| member(it.0)).collect();
        let types: Vec<_> = (0..fields.len()).map(|at| format_ident!("__T{at}")).collect();
        return quote!({ struct __Only<#(#types),*> { #(#names: #types),* } __Only { #(#names: #values),* } });
    };
    let mut elements = vec![quote!(()); positions.iter().max().map_or(0, |last| last + 1)];
    positions.iter().zip(values).for_each(|(&at, value)| elements[at] = value.clone());
    quote!((#(#elements,)*))
}
