//! Lowers `move` closures and `async move` blocks, which take what they use out of its slot.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::capture::ClosureCopy;
use super::parts::{Alternative, Choice, Replay};
use super::place::{Base, Resolved, field_steps};
use super::{Home, Lowerer};
use crate::tokens::local;
use crate::tree::{Class, Closure, Extent, Location, Use, UseId, VarId};

impl Lowerer<'_> {
    /// Whether syntax shows that a `move` closure with these uses takes all of the variable.
    fn takes_whole(&self, variable: VarId, uses: &[UseId]) -> bool {
        let mut uses = uses.iter().map(|&id| self.body.use_(id));
        self.body.variable(variable).class != Class::Unknown
            || uses.any(|it| it.path.is_empty() && !it.takes_apart())
    }

    pub(super) fn move_closure(
        &mut self,
        closure: &Closure,
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        let (homes, support): (Vec<_>, _) =
            (variables.keys().map(|it| self.homes[it.0]).collect(), self.support);
        let (mut wholes, mut copies) = (TokenStream::new(), TokenStream::new());
        for (&variable, uses) in variables {
            let (place, name) =
                (self.variable(uses[0]), self.native_name(&self.body.variable(variable).name));
            let takes_whole = self.takes_whole(variable, uses);
            match (&place.base, self.homes[variable.0]) {
                (Base::Variable(slot, _), Home::Slot(_)) if takes_whole => {
                    wholes.extend(self.check_out(variable, *slot));
                }
                (Base::Variable(slot, _), Home::Slot(_)) => {
                    let is_final =
                        !self.context.liveness.after(uses[0]).may_include(&place.location());
                    let (choice, member) = (Choice::LastCapture, self.slot(*slot).parts.len());
                    let alternative = is_final.then_some(Alternative { choice, member });
                    let flags = self.captured_parts(closure, &place, uses, alternative);
                    let slot = self.name(*slot);
                    copies.extend(match self.is_probe() {
                        true => quote!(let mut #name = #slot.take();),
                        false => quote!(let mut #name = #slot #(.uses(#flags, #support::MOVED))*.place().read();),
                    });
                }
                _ if takes_whole => {
                    let place = self.in_place(&place);
                    wholes.extend(quote!(let mut #name = #place;));
                }
                _ => self.refuse_capture(uses[0]),
            }
            self.homes[variable.0] = Home::Native;
        }
        let code = self.closure_copy(closure, self.in_closure.unwrap_or(ClosureCopy::Real));
        for (variable, home) in variables.keys().zip(homes) {
            self.homes[variable.0] = home;
        }

        let outlet = local("outlet");
        match (wholes.is_empty(), copies.is_empty()) {
            (true, true) => code,
            (false, true) => quote!({ #wholes #code }),
            _ if self.is_probe() => quote!({ #wholes #copies #code }),
            _ => quote! {
                #support::leaving_the_rest(|#outlet| async {
                    #wholes #copies #outlet.give(#code).await
                })
            },
        }
    }

    fn refuse_capture(&mut self, id: UseId) {
        let message = "#[unsugar] cannot tell how much of this variable the `move` closure takes; \
                       bind what it needs with `let`, just before the closure";
        self.refuse(self.body.use_(id).ident.span(), message);
    }

    /// Adds a part for what `uses` take from `place`, or one for each field if any is assigned later.
    fn captured_parts(
        &mut self,
        closure: &Closure,
        place: &Resolved,
        uses: &[UseId],
        alternative: Option<Alternative>,
    ) -> Vec<Literal> {
        let (body, liveness, support) = (self.body, self.context.liveness, self.support);
        let (depth, needs) = (place.steps.len(), liveness.after(uses[0]));
        let outermost: Vec<_> =
            uses.iter().filter(|&&id| body.use_(id).path.len() == depth).collect();
        if !needs.assigned_fields(&place.location()).is_empty() {
            if outermost.is_empty() {
                let mut fields: BTreeMap<_, Vec<_>> = BTreeMap::new();
                for &id in uses {
                    fields.entry(&body.use_(id).path[depth..=depth]).or_default().push(id);
                }
                let parts = fields.iter().flat_map(|(field, uses)| {
                    self.captured_parts(closure, &place.join(field), uses, alternative)
                });
                return parts.collect();
            }
            if outermost.iter().all(|&&id| body.use_(id).takes_apart()) {
                self.refuse_capture(*outermost[0]);
            }
        }

        let uses = || uses.iter().map(|&id| body.use_(id));
        let extent = |it: &Use| if it.takes_apart() { it.extent.clone() } else { Extent::All };
        let places = uses().map(|it| (field_steps(&it.path[depth..]), extent(it))).collect();
        let flag =
            self.add_part(place, quote!(#support::MOVED), Replay::Capture(closure.span, places));
        let leaves = uses().map(|it| Location::default().join(&it.path));
        let part = self.last_part(place);
        part.leaves = leaves.filter(|leaf| !needs.may_include(leaf)).collect();
        part.alternative = alternative;
        vec![flag]
    }
}
