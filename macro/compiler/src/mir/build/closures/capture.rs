//! Lowers closures and `async` blocks that use variables in slots.
//!
//! They must capture the variable, not its guard. So each such variable is bound anew just before.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::parted_capture::Parted;
use super::shown_fields::only_fields;
use crate::front::tokens::{braces, ends_like, local, parens, respanned, text};
use crate::hir::{Access, Class, Closure, ClosureKind, FieldPath, Kind, Use, UseId, VarId};
use crate::mir::build::macros::region::Ending;
use crate::mir::build::moves::parts::Replay;
use crate::mir::build::operands::place::{Base, Resolved};
use crate::mir::build::question::{stand_in, tie_closure};
use crate::mir::build::{Home, Lowerer, Temps};
use crate::mir::{Action, SlotId};

/// The uses of one variable, by the place that they may move.
pub type Groups = BTreeMap<Option<FieldPath>, Vec<UseId>>;

/// What a use inside a closure goes through.
pub struct Capture {
    /// A `Place`, or a reference to one.
    pub source: TokenStream,
    slot: SlotId,
    /// To be asked where the use stands.
    question: Option<Ident>,
    /// The mode of the use, if that may move.
    pub moving: Option<TokenStream>,
    /// The fields that a macro may see, unless that is all.
    pub shown: Option<BTreeSet<String>>,
}

/// Questions would add to what a closure captures, and so to its size. The probe asks them in a
/// second copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClosureCopy {
    Real,
    Asking,
}

/// When a closure takes what it moves.
#[derive(Clone, Copy)]
pub enum Timing {
    /// When it is made. With a span, it is a closure that can take the variable apart.
    AtOnce(Option<Span>),
    /// When an operand of `join!` gets to the use, or to the closure around that.
    Parked { in_closure: bool },
}

/// What the uses of one variable go through.
pub struct Bound {
    pub name: Ident,
    /// The statements that bind it.
    pub code: TokenStream,
    parted: Option<Parted>,
}

impl Capture {
    pub fn base(&self, copy: Option<ClosureCopy>) -> Base {
        let question = self.question.clone().filter(|_| copy == Some(ClosureCopy::Asking));
        let source = &self.source;
        Base::Captured { place: quote!(#source.0), slot: self.slot, question }
    }
}

impl Lowerer<'_> {
    pub fn closure(&mut self, closure: &Closure) -> TokenStream {
        let mut before = self.confirm_variants(closure);
        let mut homes = self.lend_to_closure(closure);
        let (loans, shown) = self.show_to_closure(closure);
        homes.extend(shown);
        let mut variables = self.body.by_variable(&closure.captures);
        variables.retain(|variable, _| self.homes[variable.0] != Home::Native);
        before.extend(closure.captures.first().and_then(|it| self.closures.unparking.remove(it)));
        let outer = std::mem::take(&mut self.macros.regions);
        let code = match self.self_in_macro(closure) {
            Some(id) if !closure.is_move || self.body.variable_of(id).is_constant_ref() => {
                self.closure_on_self(closure, id, variables)
            }
            _ => self.closure_over(closure, &variables),
        };
        self.macros.regions = outer;
        self.confirm_capture_order(closure);
        self.closures.shown.retain(|it| homes.iter().all(|(variable, _)| variable != it));
        homes.into_iter().for_each(|(variable, home)| self.homes[variable.0] = home);
        let code = self.shown_around(loans, code);
        if before.is_empty() { code } else { quote!({ #before #code }) }
    }

    /// `variables` are those in slots that it uses.
    pub fn closure_over(
        &mut self,
        closure: &Closure,
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        self.tether_late_reads(closure);
        if closure.is_move {
            self.move_closure(closure, variables)
        } else if variables.is_empty() && self.closures.names_self {
            self.capturing_places(closure, self.closures.inside.unwrap_or(ClosureCopy::Real))
        } else if variables.is_empty() {
            self.closure_copy(closure, self.closures.inside.unwrap_or(ClosureCopy::Real))
        } else if let Some(copy) = self.closures.inside {
            self.capturing_places(closure, copy)
        } else if let Some(inner) = &closure.inner_closures {
            self.operand_block(closure, inner, variables)
        } else {
            self.borrowing_closure(closure, variables)
        }
    }

    pub fn closure_copy(&mut self, closure: &Closure, copy: ClosureCopy) -> TokenStream {
        let outer = (self.closures.inside.replace(copy), self.out.flow.cursor, self.native_values);
        let body = match closure.body.kind {
            Kind::Block(_) => self.block_region(&closure.body, Temps::NATIVE),
            _ => self.whole_value(&closure.body, Temps::NATIVE, Ending::Terminal),
        };
        let head = &closure.head;
        (self.closures.inside, self.out.flow.cursor, self.native_values) = outer;
        // If it ended in a token of ours, it would capture as in our edition.
        let users = closure.span.located_at(closure.body.start);
        let body = match (copy, closure.kind) {
            (_, ClosureKind::Macro) => return body,
            // The borrow checker looks at each closure by itself, reachable or not.
            (ClosureCopy::Asking, ClosureKind::Function { .. }) if closure.may_yield_closure => {
                let (support, result) = (self.support, local("result"));
                braces(
                    users,
                    quote! {
                        loop {}
                        let #result = #support::Ty::new();
                        if false { return #result.any() }
                        #support::twins(|| #result, #body).__unify();
                        loop {}
                    },
                )
            }
            // A block learns the type of its output only afterwards.
            (ClosureCopy::Asking, _) if closure.may_yield_closure => {
                braces(users, quote!(loop {} ::core::mem::forget(#body); loop {}))
            }
            (ClosureCopy::Asking, _) => braces(users, quote!(loop {} #body)),
            (_, ClosureKind::AsyncBlock) if matches!(closure.body.kind, Kind::Block(_)) => body,
            // Coverage counts only what lies within a body's braces.
            (_, ClosureKind::AsyncBlock) => braces(closure.span, body),
            _ if ends_like(&body, users) => body,
            _ => parens(users, body),
        };
        quote!(#head #body)
    }

    /// The path by which a use captures, were it alone.
    pub fn captured_path(&self, id: UseId) -> &[String] {
        let use_ = self.body.use_(id);
        let is_alias = matches!(self.homes[use_.variable.0], Home::Alias(_));
        let is_taken = use_.in_move_closure && !self.seems_to_copy_a_field(id);
        if is_taken || use_.access == Access::Macro || is_alias { &[] } else { &use_.path }
    }

    /// Whether a closure without `move` surely leaves the variable of this use where it is.
    pub fn only_borrows_in_closure(&self, id: UseId) -> bool {
        let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
        let may_move = use_.could_move(variable) && self.may_leave_it_empty(id);
        !(may_move || use_.in_move_closure || use_.access == Access::Macro)
    }

    pub fn may_move_into_closure(&self, id: UseId) -> bool {
        if self.closures.only_borrows {
            return false;
        }
        if self.body.use_(id).in_move_closure {
            return !(self.body.variable_of(id).is_read_only() || self.seems_to_copy_a_field(id));
        }
        self.could_move(&self.variable(id)) && self.may_leave_it_empty(id)
    }

    /// Whether later code does without the place of this use, or without a part that it could take.
    pub fn may_leave_it_empty(&self, id: UseId) -> bool {
        let (use_, liveness) = (self.body.use_(id), self.context.liveness);
        liveness.is_last(id)
            || use_.takes_apart() && !liveness.after(id).reads_all_of(&use_.location)
    }

    /// Whether an inner `move` closure has only a field here. rustc must confirm that it copies that.
    pub fn seems_to_copy_a_field(&self, id: UseId) -> bool {
        let use_ = self.body.use_(id);
        use_.in_move_closure
            && !use_.path.is_empty()
            && self.body.variable_of(id).class == Class::Unknown
    }

    /// A field that may be moved is captured by itself, with every use at or under it.
    pub fn groups(&self, uses: &[UseId]) -> Groups {
        let mut groups = Groups::new();
        let moves: Vec<_> = uses.iter().filter(|&&id| self.may_move_into_closure(id)).collect();
        // A macro sees one value, which can be a moved field if it names nothing else.
        let is_mention = |id: UseId| self.body.use_(id).access == Access::Macro;
        let mentions = || uses.iter().filter(|&&id| is_mention(id)).map(|&id| self.body.use_(id));
        let mut moved = moves.iter().map(|&&id| self.captured_path(id));
        let named = moved.find(|path| {
            path.len() <= 1 && mentions().all(|it| it.path.starts_with(path) && !it.in_move_closure)
        });
        let stands_apart = self.fields_beside_the_moved(uses).is_some();
        let path_of = |id| match named.filter(|_| is_mention(id)) {
            None if stands_apart && is_mention(id) => &self.body.use_(id).path[..],
            named => named.unwrap_or(self.captured_path(id)),
        };
        let roots = uses.iter().map(|&id| path_of(id));
        let roots: Vec<_> =
            roots.filter(|root| moves.iter().any(|&&id| path_of(id).starts_with(root))).collect();
        for &id in uses {
            let covering = roots.iter().filter(|root| path_of(id).starts_with(root));
            let root = covering.min_by_key(|root| root.len()).map(|root| root.to_vec());
            groups.entry(root).or_default().push(id);
        }
        groups
    }

    fn borrowing_closure(
        &mut self,
        closure: &Closure,
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        let (mut bindings, mut parted) = (Vec::new(), None);
        for uses in variables.values() {
            let groups = self.groups(uses);
            let can_part = parted.is_none() && self.can_take_apart(closure, &groups);
            let bound = self.capture(&groups, Timing::AtOnce(can_part.then_some(closure.span)));
            parted = parted.or(bound.parted.map(|it| (bindings.len(), it)));
            bindings.push(bound.code);
        }
        if let Some((_, parted)) = &parted {
            self.tether(closure, |_, id| parted.holds_the_slot_for(id));
        }
        let code = self.capturing_places(closure, ClosureCopy::Real);
        let code = self.with_questions(closure, code);
        match parted.filter(|_| !self.is_probe()) {
            Some((position, parted)) => {
                self.in_two_forms(closure, (bindings, position), code, parted)
            }
            None => quote!({ #(#bindings)* #code }),
        }
    }

    /// The closure's `code`, and in the probe what is asked inside it.
    pub fn with_questions(&mut self, closure: &Closure, code: TokenStream) -> TokenStream {
        let asks = |id| {
            self.closures.captures.get(id).is_some_and(|it: &Capture| it.question.is_some())
                || self.closures.doubts.contains_key(id)
        };
        if self.is_probe() && closure.captures.iter().any(asks) {
            // A closure in there may have to be `Send`, so it captures only the slots' types.
            let asked = closure.captures.iter().filter_map(|id| self.closures.captures.get(id));
            let slots: BTreeSet<_> =
                asked.filter(|it| it.question.is_some()).map(|it| it.slot).collect();
            let names: Vec<_> = slots.into_iter().map(|it| self.name(it)).collect();
            return self.with_asking_copy(
                closure,
                &code,
                |asking| quote!({ #(let #names = #names.ty();)* #asking }),
            );
        }
        code
    }

    /// Before edition 2021 a closure captures whole variables, and so would borrow our binding and not
    /// the place that it points to. Its first token decides its edition.
    pub fn capturing_places(&mut self, closure: &Closure, copy: ClosureCopy) -> TokenStream {
        let mut tokens: Vec<_> = self.closure_copy(closure, copy).into_iter().collect();
        if !closure.captures.iter().any(|&id| self.may_take_native_part(id)) {
            let location = tokens[0].span();
            tokens[0].set_span(Span::call_site().located_at(location));
        }
        tokens.into_iter().collect()
    }

    /// Whether the edition decides how much of an ordinary variable a closure moves.
    fn may_take_native_part(&self, id: UseId) -> bool {
        let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
        let may_move = use_.in_move_closure || use_.could_move(variable);
        let is_partial = !use_.is_whole() || use_.may_take_apart();
        let is_lent_receiver =
            self.closures.names_self && variable.name == "self" && variable.class.is_reference();
        self.homes[use_.variable.0] == Home::Native
            && !(is_lent_receiver || self.closures.shown.contains(&use_.variable))
            && (may_move && is_partial || use_.access == Access::Macro)
    }

    /// `real`, and then `around` a statement that has a second copy of the closure.
    pub fn with_asking_copy(
        &mut self,
        closure: &Closure,
        real: &TokenStream,
        around: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (token, support, copy) =
            (local("closure"), self.support, self.closure_copy(closure, ClosureCopy::Asking));
        let asking = match closure.kind {
            ClosureKind::AsyncBlock => quote!(#token.like_block(#copy);),
            ClosureKind::AsyncFunction { arity } => {
                let like = format_ident!("like_async{arity}");
                quote!(#token.#like().given_async(#copy);)
            }
            ClosureKind::Macro => quote!(let _ = #copy;),
            ClosureKind::Function { arity, .. } => {
                let like = format_ident!("like{arity}");
                quote!(#token.#like().given(#copy);)
            }
        };
        let tied = tie_closure(real, &token, &around(asking));
        quote!(let #token = #support::Ty::new(); #tied)
    }

    /// Binds what the uses of one variable go through. A group is keyed by the place that it may move.
    ///
    /// A closure drops its captures variable by variable, so the groups share one binding.
    pub fn capture(&mut self, groups: &Groups, timing: Timing) -> Bound {
        let parting = if let Timing::AtOnce(parting) = timing { parting } else { None };
        let first = groups.values().next().expect("the variable has a use")[0];
        let (mut variable, support) = (self.variable(first), self.support);
        let slot = variable.slot().expect("the variable has a slot");
        let binding = self.names.numbered(&format!("{}_", text(&self.name(slot))));
        variable.steps.clear();

        // Once a use goes through its capture, it no longer seems to move.
        let all = Vec::from_iter(groups.values().flatten().copied());
        let shown =
            self.fields_beside_the_moved(&all).or_else(|| self.field_moved_with_its_macros(groups));

        let (mut before, mut sources, mut moves) = (TokenStream::new(), Vec::new(), None);
        let mut parted = parting.map(|_| Parted::new(binding.clone(), slot, support));
        for (position, (moved, uses)) in groups.iter().enumerate() {
            let position = (groups.len() > 1).then(|| syn::Index::from(position)).into_iter();
            let mode = self.group_mode(uses, slot, &quote!(#binding #(.#position)*), &mut before);
            let parts = self.slot(slot).parts.len();
            let source = self.source(&variable, moved.as_deref(), &mode, (uses, timing));
            sources.push(match self.is_probe() {
                true => {
                    [quote!(#support::Place), parens(Span::call_site(), self.unrecorded(&variable))]
                        .into_iter()
                        .collect()
                }
                false => source.clone(),
            });
            let Some(path) = moved.as_ref().filter(|_| !self.is_probe()) else {
                parted.iter_mut().for_each(|it| it.borrowed = Some((source.clone(), uses.clone())));
                continue;
            };
            if let Timing::Parked { in_closure: false } = timing {
                before.extend(self.forbid_rest_in_operand(uses[0], &mode));
                continue;
            }
            let span = self.body.use_(uses[0]).ident.span();
            let leaves_a_rest = self.leaves_a_rest(path, uses);
            if !path.is_empty() || leaves_a_rest && parted.is_some() {
                let sample = quote_spanned!(span=> |pair| move || pair.0);
                before.extend(respanned(quote!(#support::takes_fields!(#mode, #sample);), span));
            }
            if let Some(parted) = &mut parted {
                self.add_group(parted, (path, uses), (&mode, moves.as_ref(), parts));
            } else {
                let (mode, earlier) = (respanned(mode.clone(), span), moves.iter());
                let checks = leaves_a_rest.then(|| quote!(#support::only_borrows(#mode);));
                let earlier = earlier.map(|it| respanned(it.clone(), span));
                let order = earlier
                    .map(|it| respanned(quote!(#support::not_both_moved(#it, #mode);), span));
                before.extend(quote!(#checks #(#order)*));
            }
            moves = Some(moves.map_or(mode.clone(), |earlier| quote!(#earlier.or(#mode))));
        }
        self.closures
            .captures
            .iter_mut()
            .filter(|it| all.contains(it.0))
            .for_each(|it| it.1.shown.clone_from(&shown));
        let source = if let [only] = &sources[..] { only.clone() } else { quote!((#(#sources),*)) };
        parted.iter_mut().for_each(|it| it.checks.extend(before.clone()));
        Bound { code: quote!(#before let mut #binding = #source;), name: binding, parted }
    }

    /// Whether the uses may move some of the place at `path`, and leave the rest.
    pub fn leaves_a_rest(&self, path: &[String], uses: &[UseId]) -> bool {
        // A macro may use less than it names. Only what a `move` closure gets from it is confirmed.
        let is_sure = |id: UseId| {
            let use_ = self.body.use_(id);
            use_.access != Access::Macro || use_.in_move_closure && !self.seems_to_copy_a_field(id)
        };
        let mut outermost =
            uses.iter().filter(|&&id| is_sure(id) && self.captured_path(id) == path);
        outermost.all(|&id| self.body.use_(id).may_leave_a_rest())
    }

    /// Sends `uses` through `source`, and gives their strongest mode. `asking` gets the questions that
    /// can be asked outside the closure.
    fn group_mode(
        &mut self,
        uses: &[UseId],
        slot: SlotId,
        source: &TokenStream,
        asking: &mut TokenStream,
    ) -> TokenStream {
        let (support, mut modes) = (self.support, Vec::new());
        for &id in uses {
            let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
            let (mut question, may_move) = (None, self.may_move_into_closure(id));
            let is_whole_value = use_.in_move_closure || use_.is_passed_whole();
            modes.push(match use_.access {
                _ if variable.is_read_only() || self.seems_to_copy_a_field(id) => {
                    quote!(#support::SHARED)
                }
                _ if is_whole_value && may_move => {
                    let (question, held) = (self.new_question(slot), stand_in());
                    let ask = self.ask(&question, slot, &quote!({ #held }));
                    asking.extend(self.is_probe().then(|| quote!(#ask;)));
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
            let moving = modes.last().filter(|_| may_move).cloned();
            self.closures.captures.insert(
                id,
                Capture { source: source.clone(), slot, question, moving, shown: None },
            );
        }
        modes.dedup_by_key(|mode| mode.to_string());
        modes.into_iter().reduce(|all, mode| quote!(#all.or(#mode))).expect("a group has a use")
    }

    /// Whether a use by value could only reborrow a `&mut`, whose room another borrow still needs.
    fn may_reborrow(&self, uses: &[UseId]) -> bool {
        let variable = self.body.variable_of(uses[0]);
        let may_borrow = |it: &Use| {
            it.could_borrow(variable) || it.closure_depth > 0 || it.access == Access::Pattern
        };
        uses.iter().any(|&id| self.body.use_(id).is_passed_whole())
            && (!self.targets.is_empty() || self.uses_before(uses[0]).any(may_borrow))
    }

    /// An expression that stands for the variable, and owns the place at `moved` if the mode moves.
    fn source(
        &mut self,
        variable: &Resolved,
        moved: Option<&[String]>,
        mode: &TokenStream,
        (uses, timing): (&[UseId], Timing),
    ) -> TokenStream {
        let (first, slot) = (uses[0], variable.slot().expect("the variable has a slot"));
        let Some(path) = moved else {
            let name = self.act(slot, Action::Use);
            return quote!(#mode.borrow(#name.place()));
        };
        let is_parked = match timing {
            Timing::AtOnce(Some(span)) if self.leaves_a_rest(path, uses) => {
                return self.source_of_pieces(variable, (path, uses), (mode, span));
            }
            Timing::AtOnce(_) => false,
            Timing::Parked { .. } => true,
        };
        // Natively it has taken only the fields, which can be filled again.
        if uses.iter().any(|&id| self.body.use_(id).takes_apart()) {
            self.refuse_if_refilled(variable, path, first);
        }
        if path.is_empty() {
            self.slot(slot).is_parked |= is_parked;
            let name = match !is_parked && self.may_reborrow(uses) {
                true => self.act(slot, Action::Take),
                false => self.maybe_take(slot, mode),
            };
            return if is_parked { quote!(#name.parked(#mode)) } else { quote!(#name.by(#mode)) };
        }

        let (field, support, it) = (variable.join(path), self.support, local("it"));
        let flag = self.add_part(&field, mode.clone(), Replay::Move);
        let checked = respanned(mode.clone(), self.body.use_(first).ident.span());
        let containers =
            (0..path.len()).map(|depth| variable.join(&path[..depth]).through_pointer());
        let packed = self.refuse_packed(variable, path, &self.body.use_(first).ident);
        let part = self.last_part(variable);
        part.checks.extend(packed);
        part.checks
            .extend(quote!(#(#support::container(&raw const #containers).__allows(#checked);)*));
        part.leaves = vec![field.location()];

        let (name, field) = (self.name(slot), field.through_pointer());
        let only =
            path.iter().rfold(quote!((&raw const #field).read_unaligned()), |value, name| {
                only_fields(&[(name, value)])
            });
        let method = if is_parked { quote!(part_parked) } else { quote!(captured) };
        quote!(#name.#method(#flag, #mode, |#it| #only))
    }
}
