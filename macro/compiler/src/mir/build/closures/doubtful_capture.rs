//! Confirms what a `move` closure takes of a variable that an unknown macro in it names.
//!
//! The macro may expand to nothing, or to one field. So the probe makes the closure inside another,
//! which can capture only that variable. Its kind tells whether anything moves, and its size whether
//! that is as much as the names suggest. A part may have no size, or lie in padding. So an `async` block
//! also makes one or the other closure: if they leave different parts, it needs a drop flag, and grows.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::capture::ClosureCopy;
use super::move_closure::captured_place;
use crate::front::tokens::{local, respanned};
use crate::hir::{Access, Closure, Use, UseId, VarId};
use crate::mir::SlotId;
use crate::mir::build::Lowerer;
use crate::mir::build::moves::parts::mention;
use crate::mir::build::operands::place::project;

/// The questions about what a closure takes of a variable.
#[derive(Clone)]
pub struct Doubt {
    uses: Vec<UseId>,
    mode: Ident,
    /// About a block that makes the expected closure, and about one that may make the real one instead.
    blocks: [Ident; 2],
}

/// What a `move` closure inside another is expected to capture of a variable.
#[derive(Clone, Copy)]
pub enum Expected {
    Whole,
    /// Fields that are `Copy`, or the variable if that is a shared reference.
    Copies,
}

impl<'a> Lowerer<'a> {
    /// Whether a macro names more of the variable than the closure's other uses are sure to take.
    pub fn rests_on_a_macro(&self, variable: VarId, uses: &[UseId]) -> bool {
        let (named, sure): (Vec<&Use>, Vec<_>) =
            uses.iter().map(|&id| self.body.use_(id)).partition(|it| it.access == Access::Macro);
        let is_covered = |it: &&Use| {
            sure.iter().any(|sure| it.path.starts_with(&sure.path) && !sure.takes_apart())
        };
        !self.body.variable(variable).class.is_plain() && !named.iter().all(is_covered)
    }

    /// Gives the mode in which the closure takes the variable in this slot, and the machine's check.
    pub fn doubt_capture(
        &mut self,
        closure: &Closure,
        slot: SlotId,
        uses: &[UseId],
        doubts: &mut Vec<Doubt>,
    ) -> (TokenStream, Option<TokenStream>) {
        let (first, support) = (self.body.use_(uses[0]), self.support);
        let positions = [0, 1, 2].map(|it| syn::Index::from(self.out.questions.len() + it));
        let (mode, blocks) =
            (self.new_question(slot), [(); 2].map(|()| self.new_weighing("capture")));
        let (probed, copy, sample) = (local("probed"), local("copy"), local("sample"));
        let mentions = self.mentions_of(&copy, uses);
        // The real `self` cannot be made anew inside the outer closure, which so captures it too.
        let receiver = self.real_self(closure).filter(|it| it.variable != first.variable);
        if receiver.is_some_and(|it| !self.body.variable(it.variable).is_constant_ref()) {
            self.refuse_capture(uses[0]);
        }
        let reference = receiver.map(|_| quote!(#support::any::<&Self>()));
        let (reference, slot) = (reference.unwrap_or(quote!(())), self.name(slot));
        let expected = quote_spanned!(closure.span=> move || { let _ = &#sample; #mentions });
        let check = quote!(#support::captures_alike!(#mode #(, #probed.#positions)*; #expected););
        let check = respanned(check, first.ident.span());
        let check = (!self.is_probe()).then(
            || quote!(if false { let (#copy, #sample) = (#slot.ty().any(), #reference); #check }),
        );
        doubts.push(Doubt { uses: uses.to_vec(), mode: mode.clone(), blocks });
        (quote!(#mode), check)
    }

    /// Statements by which a `move` closure takes of `variable` what these uses name.
    fn mentions_of(&self, variable: &Ident, uses: &[UseId]) -> TokenStream {
        let places = uses.iter().map(|&id| captured_place(self.body.use_(id), 0));
        places
            .map(|(steps, extent)| {
                mention(&project(quote!(#variable), &steps), &extent, self.support)
            })
            .collect()
    }

    /// As `doubt_capture`, inside another closure, which has counted on what is expected.
    pub fn doubt_inner_capture(
        &mut self,
        closure: &Closure,
        (slot, expected): (SlotId, Expected),
        uses: &[UseId],
        doubts: &mut Vec<Doubt>,
    ) {
        let first = self.body.use_(uses[0]);
        if let Some(doubt) = self.closures.doubts.get(&uses[0]) {
            let is_asking = self.closures.inside == Some(ClosureCopy::Asking);
            return doubts.extend(is_asking.then(|| doubt.clone()));
        }
        let mut own = Vec::new();
        let (mode, check) = self.doubt_capture(closure, slot, uses, &mut own);
        self.closures.doubts.extend(own.into_iter().map(|it| (uses[0], it)));
        let confirmation = match expected {
            Expected::Whole => {
                let taken = self.confirm_taken_or_copied(&mode, slot, uses[0]);
                check.map(|it| quote!(#it #taken))
            }
            Expected::Copies => {
                let (support, mode) = (self.support, respanned(mode, first.ident.span()));
                check.map(|_| quote!(#support::only_borrows(#mode);))
            }
        };
        self.out.shared.extend(confirmation);
    }

    /// For the machine: a statement that fails to compile at this use, unless the mode moves or the value is `Copy`.
    pub fn confirm_taken_or_copied(
        &self,
        mode: &TokenStream,
        slot: SlotId,
        id: UseId,
    ) -> Option<TokenStream> {
        let (support, slot) = (self.support, self.name(slot));
        let taken = respanned(quote!((#mode, #slot.ty())), self.body.use_(id).ident.span());
        (!self.is_probe()).then(|| quote!(#support::takes_or_copies(#taken);))
    }

    /// A use of `self`, if the closure sees it under that name.
    fn real_self(&self, closure: &Closure) -> Option<&'a Use> {
        let mut uses = closure.captures.iter().map(|&id| self.body.use_(id));
        uses.find(|it| {
            it.ident == "self" && (it.access == Access::Macro || self.closures.names_self)
        })
    }

    /// In the probe, the closure's `code` with the questions. All that it captures is on the stack.
    pub fn asking_captures(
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
        let (support, [outer, choice]) = (self.support, ["maker", "kept"].map(local));
        let expected = |it: &Doubt| {
            let asked = self.body.use_(it.uses[0]).variable;
            let mentions = self.mentions_of(&names[&asked], &it.uses);
            (asked, quote_spanned!(closure.span=> move || { #mentions }))
        };
        let doubts: Vec<_> = doubts.iter().map(|it| (it, expected(it))).collect();
        let ask = |(doubt, (asked, expected)): &(&Doubt, (VarId, TokenStream)),
                   copy: &TokenStream| {
            let others = names.iter().filter(|it| it.0 != asked);
            let (real, others): (Vec<_>, Vec<_>) =
                others.map(|it| it.1).partition(|it| *it == "self");
            let types: Vec<_> = (0..others.len()).map(|at| local(&format!("ty{at}"))).collect();
            let captured = quote!(#(let _ = &#real;)*);
            let inside = quote!(loop {} #captured #(let mut #others = #types.any();)* #copy);
            let wrapper = quote_spanned!(closure.span=> move || { #inside });
            let (Doubt { mode, blocks, .. }, name) = (doubt, &names[asked]);
            // A call before the move could unwind, and would need a flag of its own.
            let weighed = [expected, &wrapper].map(|first| {
                quote!(#support::weighed(async move {
                    #captured
                    let _ = &#name;
                    if #choice { ::core::mem::forget(#first) } else { ::core::mem::forget(#expected) }
                    #support::any::<#support::Filler>().await;
                }))
            });
            quote!({
                #(let #types = #support::Ty::of(&#others);)*
                let #choice = true;
                #(#blocks.is_like(#weighed);)*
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
