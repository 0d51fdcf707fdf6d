//! Lowers closures and `async` blocks that use variables in slots.
//!
//! They must capture the variable, not its guard. So each such variable is bound anew just before.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::parts::{Group, Replay};
use super::place::{Base, Resolved, Step};
use super::question::{stand_in, tie_closure};
use super::{Home, Lowerer, Temps};
use crate::flow::{Action, SlotId};
use crate::tokens::{local, named, text};
use crate::tree::{Access, Class, Closure, ClosureKind, FieldPath, UseId, VarId};

/// What a use inside a closure goes through.
pub(super) struct Capture {
    /// A `Place`, or a reference to one.
    binding: Ident,
    /// How many fields of the use's path lead to it.
    skipped: usize,
    slot: SlotId,
    /// To be asked where the use stands.
    question: Option<Ident>,
}

/// Questions would add to what a closure captures, and so to its size. The probe asks them in a
/// second copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClosureCopy {
    Real,
    Asking,
}

impl Capture {
    pub fn base(&self, copy: Option<ClosureCopy>) -> Base {
        let (binding, question) = (&self.binding, self.question.clone());
        let question = question.filter(|_| copy == Some(ClosureCopy::Asking));
        Base::Captured {
            place: quote!(#binding.0),
            skipped: self.skipped,
            slot: self.slot,
            question,
        }
    }
}

fn field_steps(path: &[String]) -> Vec<Step> {
    let span = proc_macro2::Span::call_site();
    let member = |name: &String| match name.parse::<usize>() {
        Ok(index) => syn::Member::Unnamed(index.into()),
        Err(_) => syn::Member::Named(named(name, span)),
    };
    path.iter().map(|name| Step::Field(member(name))).collect()
}

impl Lowerer<'_> {
    pub(super) fn closure(&mut self, closure: &Closure) -> TokenStream {
        let mut variables: BTreeMap<VarId, Vec<UseId>> = BTreeMap::new();
        for &id in &closure.captures {
            let variable = self.body.use_(id).variable;
            if self.homes[variable.0] != Home::Native {
                variables.entry(variable).or_default().push(id);
            }
        }
        if closure.is_move {
            self.move_closure(closure, &variables)
        } else if self.in_closure.is_some() || variables.is_empty() {
            self.closure_copy(closure, self.in_closure.unwrap_or(ClosureCopy::Real))
        } else {
            self.borrowing_closure(closure, &variables)
        }
    }

    fn closure_copy(&mut self, closure: &Closure, copy: ClosureCopy) -> TokenStream {
        let outer = (self.in_closure.replace(copy), self.out.flow.cursor, self.native_variables);
        let (head, body) = (&closure.head, self.value(&closure.body, Temps::NATIVE));
        (self.in_closure, self.out.flow.cursor, self.native_variables) = outer;
        match (copy, closure.kind) {
            // The borrow checker looks at each closure by itself, reachable or not.
            (_, ClosureKind::Macro) => body,
            (ClosureCopy::Asking, _) if closure.body.may_yield_closure() => {
                quote!(#head { loop {} #body; loop {} })
            }
            (ClosureCopy::Asking, _) => quote!(#head { loop {} #body }),
            (_, ClosureKind::AsyncBlock)
                if !matches!(closure.body.kind, crate::tree::Kind::Block(_)) =>
            {
                quote!(#head { #body })
            }
            _ => quote!(#head #body),
        }
    }

    /// Whether syntax shows that a `move` closure with these uses takes all of the variable.
    fn takes_whole(&self, variable: VarId, uses: &[UseId]) -> bool {
        let is_whole = |id: &UseId| {
            let use_ = self.body.use_(*id);
            use_.path.is_empty() && (use_.indirect || !use_.destructures)
        };
        self.body.variable(variable).class != Class::Unknown || uses.iter().any(is_whole)
    }

    fn move_closure(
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
                    wholes.extend(self.check_out(variable, *slot))
                }
                (Base::Variable(slot, _), Home::Slot(_))
                    if uses.iter().all(|id| !self.body.use_(*id).path.is_empty()) =>
                {
                    let (part, slot) =
                        (self.captured_part(closure, &place, uses), self.name(*slot));
                    let it = local("it");
                    copies.extend(match self.is_probe() {
                        true => quote!(let mut #name = #slot.take();),
                        false => quote!(let mut #name = #slot.take_part(#part, #support::MOVED, |#it| #it);),
                    });
                }
                _ if takes_whole => {
                    let place = self.in_place(&place);
                    wholes.extend(quote!(let mut #name = #place;));
                }
                _ => {
                    let message = "#[unsugar] cannot tell how much of this variable the `move` closure takes; \
                                   bind what it needs with `let`, just before the closure";
                    self.refuse(self.body.use_(uses[0]).ident.span(), message);
                }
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
            _ => {
                quote!(#support::leaving_the_rest(|#outlet| async { #wholes #copies #outlet.give(#code).await }))
            }
        }
    }

    fn captured_part(
        &mut self,
        closure: &Closure,
        place: &Resolved,
        uses: &[UseId],
    ) -> proc_macro2::Literal {
        let (body, liveness, support) = (self.body, self.context.liveness, self.support);
        let places = uses.iter().map(|&id| field_steps(&body.use_(id).path)).collect();
        let part =
            self.add_part(place, quote!(#support::MOVED), Replay::Capture(closure.span, places));
        let last = uses.iter().filter(|&&id| liveness.is_last(id));
        self.last_part(place).leaves = last.map(|&id| body.use_(id).path.clone()).collect();
        self.last_part(place).group = liveness.is_final(uses[0]).then_some(Group::LastCapture);
        part
    }

    /// The path by which a use captures, were it alone.
    fn captured_path(&self, id: UseId) -> &[String] {
        let use_ = self.body.use_(id);
        let is_alias = matches!(self.homes[use_.variable.0], Home::Alias(_));
        if use_.in_move_closure || use_.access == Access::Macro || is_alias {
            &[]
        } else {
            &use_.path
        }
    }

    fn may_move_into_closure(&self, id: UseId) -> bool {
        let (use_, liveness) = (self.body.use_(id), self.context.liveness);
        if self.captures_borrow {
            return false;
        }
        if use_.in_move_closure {
            return !self.body.variable_of(id).is_read_only();
        }
        self.could_move(&self.variable(id)) && liveness.is_last(id)
    }

    fn borrowing_closure(
        &mut self,
        closure: &Closure,
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        let mut bindings = TokenStream::new();
        for uses in variables.values() {
            // A field that may be moved is captured by itself, with every use at or under it.
            let mut groups: BTreeMap<Option<FieldPath>, Vec<UseId>> = BTreeMap::new();
            let moves: Vec<_> = uses.iter().filter(|&&id| self.may_move_into_closure(id)).collect();
            let roots = uses.iter().map(|&id| self.captured_path(id));
            let roots: Vec<_> = roots
                .filter(|root| moves.iter().any(|&&id| self.captured_path(id).starts_with(root)))
                .collect();
            for &id in uses {
                let covering = roots.iter().filter(|root| self.captured_path(id).starts_with(root));
                groups
                    .entry(covering.min_by_key(|root| root.len()).map(|root| root.to_vec()))
                    .or_default()
                    .push(id);
            }
            for (moved, uses) in groups {
                bindings.extend(self.capture(moved, &uses));
            }
        }

        let mut code = self.closure_copy(closure, ClosureCopy::Real);
        let has_questions = closure
            .captures
            .iter()
            .any(|id| self.captures.get(id).is_some_and(|it| it.question.is_some()));
        if has_questions && self.is_probe() {
            code = self.with_asking_copy(closure, &code);
        }
        quote!({ #bindings #code })
    }

    fn with_asking_copy(&mut self, closure: &Closure, real: &TokenStream) -> TokenStream {
        let (token, support, copy) =
            (local("closure"), self.support, self.closure_copy(closure, ClosureCopy::Asking));
        let asking = match closure.kind {
            ClosureKind::AsyncBlock => quote!(#token.like_block(#copy);),
            ClosureKind::AsyncFunction | ClosureKind::Macro => quote!(let _ = #copy;),
            ClosureKind::Function { arity } => {
                let like = format_ident!("like{arity}");
                quote!(#token.#like().given(#copy);)
            }
        };
        let tied = tie_closure(real, &token, &asking);
        quote!(let #token = #support::Ty::new(); #tied)
    }

    /// Binds what `uses` go through: the place at `moved`, which they may move, or else a borrow of
    /// the variable.
    fn capture(&mut self, moved: Option<FieldPath>, uses: &[UseId]) -> TokenStream {
        let (mut place, support) = (self.variable(uses[0]), self.support);
        let slot = place.slot().expect("the variable has a slot");
        let (path, name) = (moved.clone().unwrap_or_default(), self.name(slot));
        let stem = [&[text(&name)], &path[..]].concat().join("_");
        let binding = self.names.numbered(&format!("{stem}_"));
        place.steps = field_steps(&path);

        let (mut modes, mut asking) = (Vec::new(), TokenStream::new());
        for &id in uses {
            let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
            let (mut question, may_move) = (None, self.may_move_into_closure(id));
            let is_whole_value =
                use_.in_move_closure || use_.access == Access::Value && use_.is_whole();
            modes.push(match use_.access {
                _ if variable.is_read_only() => quote!(#support::SHARED),
                _ if is_whole_value && may_move => {
                    let (question, held) = (self.new_question(slot), stand_in());
                    let ask = self.ask(&question, slot, &quote!({ #held }));
                    asking.extend(quote!(#ask;));
                    quote!(#question)
                }
                Access::Shared | Access::Inspect | Access::Cloned | Access::Macro => {
                    quote!(#support::SHARED)
                }
                Access::Unique | Access::Modify | Access::Assign => quote!(#support::UNIQUE),
                _ if variable.class == Class::UniqueRef => quote!(#support::UNIQUE),
                Access::Value | Access::Receiver | Access::Pattern => {
                    let mode = question.insert(self.new_question(slot));
                    quote!(#mode)
                }
            });
            self.captures.insert(
                id,
                Capture { binding: binding.clone(), skipped: path.len(), slot, question },
            );
        }
        modes.dedup_by_key(|mode| mode.to_string());
        let mode = modes
            .into_iter()
            .reduce(|all, mode| quote!(#all.or(#mode)))
            .expect("a group has a use");

        let access = if path.is_empty() {
            match moved {
                Some(_) => self.maybe_take(slot, &mode),
                None => self.act(slot, Action::Use),
            };
            match moved {
                Some(_) => quote!(#name.by(#mode)),
                None => quote!(#mode.borrow(#name.place())),
            }
        } else {
            let (paths, part) =
                (place.paths(&mode), self.add_part(&place, mode.clone(), Replay::Move));
            self.last_part(&place).leaves = vec![path];
            quote!(#name.part_by(#part, #mode, #paths))
        };
        if self.is_probe() {
            let place = self.unrecorded(&place);
            quote!(#asking let mut #binding = #support::Place(#place);)
        } else {
            quote!(let mut #binding = #access;)
        }
    }
}
