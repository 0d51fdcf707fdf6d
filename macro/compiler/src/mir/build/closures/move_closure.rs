//! Lowers `move` closures and `async move` blocks, which take what they use out of its slot.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::capture::ClosureCopy;
use super::doubtful_capture::Expected;
use super::real_self::Receiver;
use crate::front::tokens::{local, respanned};
use crate::hir::{Access, Closure, Extent, Location, Use, UseId, VarId};
use crate::mir::Action;
use crate::mir::build::moves::parts::{Alternative, Choice, Replay};
use crate::mir::build::operands::place::{Base, Resolved, Step, field_steps};
use crate::mir::build::{Home, Lowerer};

/// The way to what a use makes a closure capture, after `depth` fields, and how much of that it takes.
pub fn captured_place(use_: &Use, depth: usize) -> (Vec<Step>, Extent) {
    let extent = if use_.takes_apart() { use_.extent.clone() } else { Extent::All };
    (field_steps(&use_.path[depth..]), extent)
}

impl Lowerer<'_> {
    /// Whether syntax shows that a `move` closure with these uses takes all of the variable.
    pub fn takes_whole(&self, variable: VarId, uses: &[UseId]) -> bool {
        let mut uses = uses.iter().map(|&id| self.body.use_(id));
        self.body.variable(variable).class.is_plain()
            || uses.any(|it| it.path.is_empty() && !it.takes_apart())
    }

    pub fn move_closure(
        &mut self,
        closure: &Closure,
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        let (homes, support): (Vec<_>, _) =
            (variables.keys().map(|it| self.homes[it.0]).collect(), self.support);
        let (mut wholes, mut copies) = (TokenStream::new(), TokenStream::new());
        let (shown, mut receiver) = (self.self_in_macro(closure), None);
        let mut doubts = Vec::new();
        for (&variable, uses) in variables {
            let is_shown = shown.is_some_and(|id| self.body.use_(id).variable == variable);
            let (place, name) =
                (self.variable(uses[0]), self.native_name(&self.body.variable(variable).name));
            let takes_whole = self.takes_whole(variable, uses);
            let is_doubtful = self.rests_on_a_macro(variable, uses);
            match (&place.base, self.homes[variable.0]) {
                (Base::Variable(slot, _), Home::Slot(_)) if is_doubtful => {
                    let (mode, check) = self.doubt_capture(closure, *slot, uses, &mut doubts);
                    let copy = match takes_whole {
                        true => {
                            let slot = self.maybe_take(*slot, &mode);
                            if self.is_probe() {
                                quote!(#slot.take())
                            } else {
                                quote!(#slot.used(#mode).read())
                            }
                        }
                        false => self.copy_in_parts(closure, &place, uses, &mode),
                    };
                    let copy = quote!({ #check #copy });
                    match is_shown {
                        true => receiver = Some(Receiver::Copy(copy)),
                        // Only at the end of a plain block does it learn that, and there nothing may be left of the copy.
                        false if takes_whole && closure.needs_a_signature() => {
                            let check = self.confirm_taken_or_copied(&mode, *slot, uses[0]);
                            wholes.extend(quote!(#check let mut #name = #copy;));
                        }
                        false => copies.extend(quote!(let mut #name = #copy;)),
                    }
                }
                (Base::Variable(slot, _), Home::Slot(_)) if takes_whole && is_shown => {
                    let slot = self.act(*slot, Action::Take);
                    receiver = Some(Receiver::Whole(quote!(#slot.take())));
                }
                (Base::Variable(slot, _), Home::Slot(_)) if takes_whole => {
                    wholes.extend(self.check_out(variable, *slot));
                }
                (Base::Variable(..), Home::Slot(_)) => {
                    let copy = self.copy_in_parts(closure, &place, uses, &quote!(#support::MOVED));
                    match is_shown {
                        true => receiver = Some(Receiver::Copy(copy)),
                        false => copies.extend(quote!(let mut #name = #copy;)),
                    }
                }
                _ if takes_whole => {
                    let mut source = self.in_place(&place);
                    match place.base {
                        _ if !is_doubtful => {}
                        Base::Captured { slot, .. } if shown.is_none() => {
                            self.doubt_inner_capture(
                                closure,
                                (slot, Expected::Whole),
                                uses,
                                &mut doubts,
                            );
                        }
                        _ => {
                            let mention =
                                respanned(quote!(&#source), self.body.use_(uses[0]).ident.span());
                            source = quote!(#support::surely_copied(#mention));
                        }
                    }
                    wholes.extend(quote!(let mut #name = #source;));
                }
                (Base::Captured { slot, .. }, _)
                    if shown.is_none() && uses.iter().all(|&id| self.seems_to_copy_a_field(id)) =>
                {
                    self.doubt_inner_capture(closure, (*slot, Expected::Copies), uses, &mut doubts);
                    let source = self.in_place(&place);
                    copies.extend(quote!(let mut #name = #support::read(&#source);));
                }
                _ => self.refuse_capture(uses[0]),
            }
            self.homes[variable.0] = Home::Native;
        }
        let outer = self.closures.names_self;
        self.closures.names_self = outer || shown.is_some();
        let code = self.closure_copy(closure, self.closures.inside.unwrap_or(ClosureCopy::Real));
        let code = self.asking_captures(closure, &doubts, code);
        self.closures.names_self = outer;
        for (variable, home) in variables.keys().zip(homes) {
            self.homes[variable.0] = home;
        }

        let (outlet, name) = (local("outlet"), shown.map(|id| &self.body.use_(id).ident));
        let is_partial = !copies.is_empty() || matches!(receiver, Some(Receiver::Copy(_)));
        let code = match name {
            _ if wholes.is_empty() && !is_partial => code,
            _ if !is_partial || self.is_probe() => quote!({ #wholes #copies #code }),
            None => quote! {
                #support::leaving_the_rest(|#outlet| async { #wholes #copies #outlet.give(#code).await })
            },
            Some(name) => quote! {
                #support::leaving_the_rest(|#outlet| async move {
                    let _whole = &#name;
                    #wholes #copies #outlet.give(#code).await
                })
            },
        };
        match (shown, receiver) {
            (Some(id), Some(Receiver::Whole(value) | Receiver::Copy(value)))
                if !self.is_probe() =>
            {
                self.moving_self(closure, (id, &value), &code)
            }
            _ => code,
        }
    }

    /// A copy of the variable, whose parts are flagged as gone if `mode` moves.
    fn copy_in_parts(
        &mut self,
        closure: &Closure,
        place: &Resolved,
        uses: &[UseId],
        mode: &TokenStream,
    ) -> TokenStream {
        let slot = place.slot().expect("the variable has a slot");
        // An overloaded `*` or index takes the variable, though the pattern after it takes nothing.
        let is_unclear =
            |id: &&UseId| self.body.use_(**id).indirect && self.body.use_(**id).takes_apart();
        if let Some(&id) = uses.iter().find(is_unclear) {
            self.refuse_capture(id);
        }
        let is_final = !self.context.liveness.after(uses[0]).may_include(&place.location());
        let (choice, member) = (Choice::LastCapture, self.slot(slot).parts.len());
        let alternative = is_final.then_some(Alternative { choice, member });
        let (flags, slot) =
            (self.captured_parts(closure, place, uses, (mode, alternative)), self.name(slot));
        match self.is_probe() {
            true => quote!(#slot.take()),
            false => quote!(#slot #(.uses(#flags, #mode))*.place().read()),
        }
    }

    /// A statement for the replay. Of a packed struct, a closure takes a field that it moves, but all if it
    /// borrows one.
    pub fn refuse_packed(&self, variable: &Resolved, path: &[String], name: &Ident) -> TokenStream {
        if path.is_empty() {
            return TokenStream::new();
        }
        let (support, [it, kept]) = (self.support, ["it", "kept"].map(local));
        let field = variable.join(path).from(quote!(#kept));
        let [borrowing, moving] = [quote!(let _ = &raw const #field;), quote!(let #it = #field;)].map(|using| {
            quote!(#support::like(|| { loop {} let #kept = #it.read(); #support::Ty::of(&move || { loop {} #using }) }))
        });
        respanned(quote!(#support::not_packed!(#borrowing, #moving);), name.span())
    }

    pub fn refuse_capture(&mut self, id: UseId) {
        let message = "#[unsugar] cannot tell how much of this variable the closure or block takes; \
                       bind what it needs with `let`, just before the closure";
        self.refuse(self.body.use_(id).ident.span(), message);
    }

    /// Adds a part for what `uses` take from `place`, or one for each field if any is assigned later.
    fn captured_parts(
        &mut self,
        closure: &Closure,
        place: &Resolved,
        uses: &[UseId],
        (mode, alternative): (&TokenStream, Option<Alternative>),
    ) -> Vec<Literal> {
        let (body, liveness) = (self.body, self.context.liveness);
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
                    self.captured_parts(closure, &place.join(field), uses, (mode, alternative))
                });
                return parts.collect();
            }
            if outermost.iter().all(|&&id| body.use_(id).takes_apart()) {
                self.refuse_capture(*outermost[0]);
            }
        }

        let uses = || uses.iter().map(|&id| body.use_(id));
        let places = uses().map(|it| captured_place(it, depth)).collect();
        let flag = self.add_part(place, mode.clone(), Replay::Capture(closure.span, places));
        let leaves = uses().map(|it| Location::default().join(&it.path));
        let root = Resolved::at(place.base.clone(), place.start);
        let fields = uses().filter(|it| it.access != Access::Macro && !it.indirect);
        let checks: TokenStream =
            fields.map(|it| self.refuse_packed(&root, &it.path, &it.ident)).collect();
        let part = self.last_part(place);
        part.checks.extend(checks);
        part.leaves = leaves.filter(|leaf| !needs.may_include(leaf)).collect();
        part.alternative = alternative;
        vec![flag]
    }
}
