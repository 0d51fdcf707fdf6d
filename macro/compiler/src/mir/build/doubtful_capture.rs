//! Confirms what a `move` closure takes of a variable that an unknown macro in it names.
//!
//! The macro may expand to nothing, or to one field. So the probe makes the closure inside another,
//! which can capture only that variable. Its kind tells whether anything moves, and its size whether
//! that is as much as the names suggest.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::Lowerer;
use super::capture::ClosureCopy;
use super::move_closure::captured_place;
use super::parts::mention;
use super::place::project;
use crate::front::tokens::{local, respanned};
use crate::hir::{Access, Closure, Use, UseId, VarId};
use crate::mir::SlotId;

/// A variable, and the question about it.
pub(super) struct Doubt(VarId, Ident);

impl<'a> Lowerer<'a> {
    /// Whether a macro names more of the variable than the closure's other uses are sure to take.
    pub(super) fn rests_on_a_macro(&self, variable: VarId, uses: &[UseId]) -> bool {
        let (named, sure): (Vec<&Use>, Vec<_>) =
            uses.iter().map(|&id| self.body.use_(id)).partition(|it| it.access == Access::Macro);
        let is_covered = |it: &&Use| {
            sure.iter().any(|sure| it.path.starts_with(&sure.path) && !sure.takes_apart())
        };
        !self.body.variable(variable).class.is_plain() && !named.iter().all(is_covered)
    }

    /// Gives the mode in which the closure takes the variable in this slot, and the machine's check.
    pub(super) fn doubt_capture(
        &mut self,
        closure: &Closure,
        slot: SlotId,
        uses: &[UseId],
        doubts: &mut Vec<Doubt>,
    ) -> (TokenStream, Option<TokenStream>) {
        let (first, support) = (self.body.use_(uses[0]), self.support);
        let (position, mode) =
            (syn::Index::from(self.out.questions.len()), self.new_question(slot));
        let (probed, copy, sample) = (local("probed"), local("copy"), local("sample"));
        let mut mentions = TokenStream::new();
        for &id in uses {
            let (steps, extent) = captured_place(self.body.use_(id), 0);
            mentions.extend(mention(&project(quote!(#copy), &steps), &extent, support));
        }
        // The real `self` cannot be made anew inside the outer closure, which so captures it too.
        let receiver = self.real_self(closure).filter(|it| it.variable != first.variable);
        if receiver.is_some_and(|it| !self.body.variable(it.variable).is_constant_ref()) {
            self.refuse_capture(uses[0]);
        }
        let reference = receiver.map(|_| quote!(#support::any::<&Self>()));
        let (reference, slot) = (reference.unwrap_or(quote!(())), self.name(slot));
        let expected = quote_spanned!(closure.span=> move || { let _ = &#sample; #mentions });
        let check = quote!(#support::captures_alike(#mode, #probed.#position, #expected););
        let check = respanned(check, first.ident.span());
        let check = (!self.is_probe()).then(
            || quote!(if false { let (#copy, #sample) = (#slot.ty().any(), #reference); #check }),
        );
        doubts.push(Doubt(first.variable, mode.clone()));
        (quote!(#mode), check)
    }

    /// As `doubt_capture`, inside another closure. That has taken all of the variable, and so must this one.
    pub(super) fn doubt_inner_capture(
        &mut self,
        closure: &Closure,
        slot: SlotId,
        uses: &[UseId],
        doubts: &mut Vec<Doubt>,
    ) {
        let first = self.body.use_(uses[0]);
        if let Some(mode) = self.doubts_in_closures.get(&uses[0]) {
            let is_asking = self.in_closure == Some(ClosureCopy::Asking);
            return doubts.extend(is_asking.then(|| Doubt(first.variable, mode.clone())));
        }
        let mut own = Vec::new();
        let (mode, check) = self.doubt_capture(closure, slot, uses, &mut own);
        self.doubts_in_closures.extend(own.into_iter().map(|it| (uses[0], it.1)));
        let (support, slot) = (self.support, self.name(slot));
        let taken = respanned(quote!((#mode, #slot.ty())), first.ident.span());
        self.out.shared.extend(check.map(|it| quote!(#it #support::takes_or_copies(#taken);)));
    }

    /// A use of `self`, if the closure sees it under that name.
    fn real_self(&self, closure: &Closure) -> Option<&'a Use> {
        let mut uses = closure.captures.iter().map(|&id| self.body.use_(id));
        uses.find(|it| it.ident == "self" && (it.access == Access::Macro || self.names_self))
    }

    /// In the probe, the closure's `code` with the questions. All that it captures is on the stack.
    pub(super) fn asking_captures(
        &mut self,
        closure: &Closure,
        doubts: &[Doubt],
        code: TokenStream,
    ) -> TokenStream {
        if doubts.is_empty() || !self.is_probe() {
            return code;
        }
        let uses = closure.captures.iter().map(|&id| self.body.use_(id));
        let names: BTreeMap<_, _> =
            uses.map(|it| (it.variable, self.native_name(&it.ident))).collect();
        let (support, outer) = (self.support, local("maker"));
        let ask = |Doubt(asked, mode): &Doubt, copy: &TokenStream| {
            let others = names.iter().filter(|it| it.0 != asked);
            let (real, others): (Vec<_>, Vec<_>) =
                others.map(|it| it.1).partition(|it| *it == "self");
            let types: Vec<_> = (0..others.len()).map(|at| local(&format!("ty{at}"))).collect();
            let inside =
                quote!(loop {} #(let _ = &#real;)* #(let mut #others = #types.any();)* #copy);
            let wrapper = quote_spanned!(closure.span=> move || { #inside });
            quote!({
                #(let #types = #support::Ty::of(&#others);)*
                let #outer = #wrapper;
                #mode.tie(#support::kind_of(#outer));
            })
        };
        let code = self.with_asking_copy(closure, &code, |copy| {
            doubts.iter().map(|it| ask(it, &copy)).collect()
        });
        quote!({ #code })
    }
}
