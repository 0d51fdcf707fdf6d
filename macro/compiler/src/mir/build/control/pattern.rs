//! Matches patterns against scrutinees that live in slots.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Pat;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;

use super::empty_variants::impossible;
use crate::front::spelling::is_capitalised;
use crate::front::tokens::{importable, located_within, named, text};
use crate::hir::{Access, Match, Pattern, Place, Root};
use crate::mir::Origin;
use crate::mir::build::macros::macro_scrutinee::{Coverage, Sorted, macro_taken_apart};
use crate::mir::build::moves::dismantle::can_dismantle;
use crate::mir::build::operands::held_call::Reach;
use crate::mir::build::operands::place::{Base, Purpose, Resolved, without_destructors};
use crate::mir::build::question::Ties;
use crate::mir::build::{Lowerer, Role, ScopeId, Temps};
use crate::mir::{Action, Head, NodeId, match_tokens};

/// Where the variables of a pattern or a `let` go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bindings {
    Native,
    Stored(ScopeId),
}

pub struct Subject {
    pub tokens: TokenStream,
    pub strategy: Strategy,
}

pub enum Strategy {
    /// rustc looks after the scrutinee.
    Native,
    /// A temporary that every pattern takes apart completely. What they do not bind goes into slots
    /// of this scope, and the scrutinee needs none.
    Dismantled(ScopeId, Option<*const syn::Expr>),
    /// A place in a slot, and a number for this `match`.
    InPlace(Resolved, usize),
    /// A held block has matched a macro, and gives the bindings.
    Sorted(Sorted),
}

/// `let pattern = value`, with ordinary variables as its bindings.
pub struct Test {
    pub pattern: TokenStream,
    pub value: TokenStream,
    /// What an `else` of ours has, if the pattern can only seem to fail.
    pub otherwise: Option<TokenStream>,
    pub is_verbatim: bool,
    /// The first node at which the pattern may move something out of a slot.
    pub first_move: NodeId,
}

/// A statement that fails to compile if one of the names is that of a constant, which no `@` can follow.
pub fn no_constants<'n>(names: impl IntoIterator<Item = &'n Ident>) -> TokenStream {
    let names =
        names.into_iter().map(|it| named(&text(it), Span::call_site().located_at(it.span())));
    names.map(|it| quote!({ let #it @ () = (); };)).collect()
}

impl Lowerer<'_> {
    pub fn may_match_in_place(&self, scrutinee: &Place, temps: Temps) -> bool {
        match scrutinee.root {
            Root::Variable(id) => self.could_move(&self.variable(id)),
            Root::Value(_) => temps.usual.outlasts,
        }
    }

    /// With `extends`, `let` keeps a temporary scrutinee to the end of the block.
    pub fn subject(
        &mut self,
        scrutinee: &Place,
        patterns: &[&Pattern],
        temps: Temps,
        extends: bool,
    ) -> Subject {
        let is_borrowed_macro =
            scrutinee.access != Access::Pattern && scrutinee.root_macro().is_some();
        if let (Root::Value(value), [], false) =
            (&scrutinee.root, &scrutinee.projections[..], extends || is_borrowed_macro)
        {
            let strategy = match temps.inner().slot_scope() {
                None => Some(Strategy::Native),
                Some(scope) => patterns
                    .iter()
                    .all(|it| can_dismantle(it))
                    .then_some(Strategy::Dismantled(scope, value.syntax)),
            };
            if let Some(strategy) = strategy {
                return Subject { tokens: self.temporary_value(value, temps), strategy };
            }
        }
        // The block around a match that moves would drop ordinary temporaries too early.
        let may_move = patterns.iter().flat_map(|it| &it.bindings).any(|it| !it.by_ref);
        let temps = match extends {
            true => temps.held_if(may_move && temps.slot_scope().is_some()),
            false => temps.inner(),
        };
        let is_call = matches!(&scrutinee.root, Root::Value(root) if root.is_call());
        let is_changed = patterns.iter().any(|it| it.has_ref_mut());
        let purpose = match patterns.iter().any(|it| it.has_shared_ref()) {
            true if is_call && !is_changed || is_changed && scrutinee.is_constructed() => {
                Purpose::Either
            }
            _ if is_changed => Purpose::Unique,
            _ => Purpose::Shared,
        };
        let mut place = self.resolve(scrutinee, temps, purpose);
        if let Base::Captured { slot, question: Some(question), .. } = place.base.clone() {
            let mut ties = Ties::default();
            let (repeated, patterns) =
                (place.repeat(&mut ties), patterns.iter().map(|it| &it.syntax));
            let repetition = quote!(match #repeated { #(#patterns => {})* _ => {} });
            let (real, asking) = (self.unrecorded(&place), self.ask(&question, slot, &repetition));
            return Subject {
                tokens: self.asked(&ties, &real, &asking),
                strategy: Strategy::Native,
            };
        }
        let is_variable = matches!(place.base, Base::Variable(..)) && place.steps.is_empty();
        let Subject { tokens, strategy } = self.in_place_subject(place);
        // Its line may have no other code, for coverage and a debugger to find.
        let tokens = if is_variable { located_within(tokens, scrutinee.start) } else { tokens };
        Subject { tokens, strategy }
    }

    /// A subject that can be matched again, in another arm.
    pub fn lasting_subject(&mut self, choice: &Match, temps: Temps) -> Subject {
        let (scrutinee, is_changed) =
            (&choice.scrutinee, choice.arms.iter().any(|it| it.pattern.has_ref_mut()));
        if macro_taken_apart(scrutinee, &choice.cases()).is_some() || scrutinee.is_awaited_place() {
            let arms = choice.arms.iter().filter(|arm| arm.has_split_guard());
            arms.filter_map(|arm| arm.guard.as_ref()).for_each(|it| self.refuse_guard_on_macro(it));
        }
        let mut place = self.resolve(scrutinee, temps, self.purpose_of(choice));
        self.settle(&mut place);
        if !place.is_indexed() && !self.must_be_early(&place, Reach::Place, scrutinee) {
            return self.in_place_subject(place);
        }
        // Each arm looks at it again, and a `Deref` on the way must run only once.
        // A constant or a promoted temporary needs a reference, which the borrow checker follows.
        let is_bounded = place.slot().is_none_or(|it| self.may_be_promoted(it));
        let Subject { tokens, strategy } = self.in_place_subject(place);
        let slot = self.add_slot(temps.usual.scope, Role::Temporary);
        self.slot(slot).plain = true;
        let pointer = match (is_bounded, is_changed) {
            (true, true) => quote!(&mut #tokens),
            (true, false) => quote!(&#tokens),
            (false, true) => quote!(&raw mut #tokens),
            (false, false) => quote!((&raw const #tokens).cast_mut()),
        };
        self.emit_set(slot, pointer);
        let name = self.name(slot);
        Subject { tokens: quote!(**#name.place()), strategy }
    }

    /// A subject that is matched in a slot, even if it is a temporary that could be dismantled.
    pub fn stored_subject(&mut self, choice: &Match, temps: Temps) -> Subject {
        let place = self.resolve(&choice.scrutinee, temps, self.purpose_of(choice));
        self.in_place_subject(place)
    }

    /// For a scrutinee that needs a slot. Natively one that is only borrowed may be promoted.
    fn purpose_of(&self, choice: &Match) -> Purpose {
        let patterns = choice.arms.iter().map(|it| &it.pattern);
        let has_shared_ref = patterns.clone().any(Pattern::has_shared_ref);
        let is_shared = match patterns.clone().any(Pattern::has_ref_mut) {
            true => has_shared_ref && choice.scrutinee.is_constructed(),
            false => has_shared_ref || choice.arms.iter().any(|it| self.lends_to_guard(it)),
        };
        if is_shared { Purpose::Either } else { Purpose::Unique }
    }

    fn in_place_subject(&mut self, place: Resolved) -> Subject {
        let tokens = self.in_place(&place);
        Subject { tokens, strategy: Strategy::InPlace(place, self.out.flow.len()) }
    }

    /// Declares a pattern's bindings. `value` gives the value of each, for its slot.
    pub fn keep_bindings(
        &mut self,
        pattern: &Pattern,
        bindings: Bindings,
        value: impl Fn(&Ident) -> TokenStream,
    ) -> TokenStream {
        let Bindings::Stored(scope) = bindings else {
            self.native_values += pattern.bindings.len();
            return TokenStream::new();
        };
        self.out.has_idle_bindings |= pattern.bindings.iter().any(|it| it.mutable);
        let mut sets = TokenStream::new();
        for binding in &pattern.bindings {
            let slot = self.store(binding.variable, scope, Origin::Pattern);
            let (slot, value) = (self.act(slot, Action::Set), value(&binding.ident));
            sets.extend(quote!(#slot.set(#value);));
        }
        sets.extend(self.confirm_constants(pattern));
        // And what we take for a binding may be a constant, of which its slot gets one too many.
        let bare = pattern.bindings.iter().filter(|it| !it.by_ref && !it.mutable);
        sets.extend(self.check(without_destructors(bare.map(|it| &it.ident))));
        sets
    }

    /// Statements that fail to compile if a capitalised name is a binding after all.
    fn confirm_constants(&mut self, pattern: &Pattern) -> TokenStream {
        self.check(pattern.constants.iter().map(|it| importable(it, it.span())).collect())
    }

    /// For a pattern whose bindings are taken out of the scrutinee by our code, and become ordinary variables.
    /// A constant among them would be one too many.
    pub fn confirm_native_bindings(
        &mut self,
        pattern: &Pattern,
        bindings: Bindings,
    ) -> TokenStream {
        if bindings != Bindings::Native {
            return TokenStream::new();
        }
        let bare = pattern.bindings.iter().filter(|it| !it.by_ref && !it.mutable);
        let (names, constants) =
            (self.confirm_bindings(bare.map(|it| &it.ident)), self.confirm_constants(pattern));
        quote!(#names #constants)
    }

    /// Statements for the probe, which has these names in scope. A harmless unit struct may pass.
    pub fn confirm_bindings<'n>(&mut self, names: impl Iterator<Item = &'n Ident>) -> TokenStream {
        let (capitalised, others): (Vec<_>, Vec<_>) = names.partition(|it| is_capitalised(it));
        let (plain, others) = (without_destructors(capitalised), no_constants(others));
        self.check(quote!(#plain #others))
    }

    pub fn head(&mut self, subject: &Subject, pattern: &Pattern, bindings: Bindings) -> Head {
        if pattern.has_ref() {
            self.note_lent_subject(subject);
        }
        let is_native =
            bindings == Bindings::Native && matches!(subject.strategy, Strategy::Native);
        if !is_native && pattern.has_staggered_alternatives() {
            let message = "#[unsugar] cannot tell in which order rustc drops what these alternatives bind; \
                           match the parts one after another";
            self.refuse(pattern.syntax.span(), message);
        }
        let (syntax, mut prologue) = match &subject.strategy {
            Strategy::Dismantled(scope, value) => {
                let (syntax, prologue) = self.dismantle(pattern, (*scope, *value));
                let check = self.confirm_native_bindings(pattern, bindings);
                (syntax, quote!(#prologue #check))
            }
            Strategy::Sorted(sorted) => {
                let prologue = self.keep_bindings(pattern, bindings, |name| quote!(#name));
                return Head { pattern: sorted.receive(pattern), ..Head::wildcard(prologue) };
            }
            Strategy::InPlace(place, number) if self.may_move_binding(place, pattern) => {
                return self.moving_head(place, *number, pattern, bindings);
            }
            strategy => {
                // The subject is read again after any guard that has failed.
                if let Strategy::InPlace(place, _) = strategy {
                    self.in_place(place);
                }
                (pattern.syntax.to_token_stream(), TokenStream::new())
            }
        };
        prologue.extend(self.keep_bindings(pattern, bindings, |name| quote!(#name)));
        let pattern = match bindings {
            Bindings::Native => syntax,
            Bindings::Stored(_) => self.checked_pattern(pattern, syntax),
        };
        Head { pattern, guard: None, prologue, in_guard: false }
    }

    /// A variable that a macro binds would be overlooked. So the probe has `_` as an alternative to
    /// each macro, and alternatives must bind the same names.
    pub fn checked_pattern(&mut self, pattern: &Pattern, syntax: TokenStream) -> TokenStream {
        struct OrAnything;

        impl VisitMut for OrAnything {
            fn visit_pat_mut(&mut self, pattern: &mut Pat) {
                match pattern {
                    Pat::Macro(call) => {
                        *pattern = syn::parse_quote_spanned!(call.span()=> (#call | _))
                    }
                    _ => syn::visit_mut::visit_pat_mut(self, pattern),
                }
            }
        }

        if !pattern.has_macro() {
            return syntax;
        }
        let mut checked = pattern.syntax.clone();
        OrAnything.visit_pat_mut(&mut checked);
        let checked = self.check(checked.to_token_stream());
        if self.is_probe() { checked } else { syntax }
    }

    /// A test for `let`, `if let` or `while let`. The caller declares the bindings.
    pub fn native_test(
        &mut self,
        (pattern, ty): (&Pattern, Option<&syn::Type>),
        scrutinee: &Place,
        temps: Temps,
        extends: bool,
        can_fail: bool,
    ) -> Test {
        let wraps = usize::from(self.may_match_in_place(scrutinee, temps) || extends);
        self.wrappers += wraps;
        let coverage = if can_fail { Coverage::Partial } else { Coverage::Total };
        let subject = self
            .sorted_subject(scrutinee, (&[(pattern, None)], coverage), temps)
            .unwrap_or_else(|| self.subject(scrutinee, &[pattern], temps, extends));
        self.wrappers -= wraps;
        let (outer_values, tested) = (self.native_values, self.out.flow.cursor);
        let first_move = NodeId(self.out.flow.len());
        let head = self.head(&subject, pattern, Bindings::Native);
        self.native_values = outer_values;
        let last =
            self.head_for_empty_variants(&subject, [pattern].into_iter()).filter(|_| !can_fail);
        if head.prologue.is_empty() && !matches!(subject.strategy, Strategy::Dismantled(..)) {
            let otherwise = last.map(|_| impossible());
            return Test {
                pattern: head.pattern,
                value: subject.tokens,
                otherwise,
                is_verbatim: true,
                first_move,
            };
        }

        // Hand the bindings on in a tuple.
        let (mut outer, mut inner) = (pattern.declared_in_a_tuple(), pattern.names_in_a_tuple());
        let (mut heads, mut bodies) = (vec![head], Vec::new());
        if can_fail {
            let matched = std::mem::replace(&mut self.out.flow.cursor, tested);
            heads.push(self.fallback_head(&subject, pattern));
            self.out.flow.join([matched, self.out.flow.cursor]);
            let some = quote!(::core::option::Option::Some);
            (outer, inner) = (quote!(#some(#outer)), quote!(#some(#inner)));
            bodies.push(quote!(::core::option::Option::None));
        }
        bodies.insert(0, inner);
        heads.extend(last);
        bodies.resize_with(heads.len(), impossible);
        let tokens =
            ty.map_or(subject.tokens.clone(), |ty| self.typed_subject(&subject, ty, &mut heads[0]));
        let value = match_tokens(Span::call_site(), &tokens, &heads, &bodies);
        Test {
            pattern: outer,
            value: quote!((#value)),
            otherwise: None,
            is_verbatim: false,
            first_move,
        }
    }

    /// The subject of a `let` whose written type cannot stand beside its pattern. Only a value is coerced.
    fn typed_subject(&mut self, subject: &Subject, ty: &syn::Type, head: &mut Head) -> TokenStream {
        let (support, tokens) = (self.support, &subject.tokens);
        match &subject.strategy {
            Strategy::InPlace(Resolved { base: Base::Temporary(slot, _), steps, .. }, _)
                if steps.is_empty() =>
            {
                self.slot(*slot).ty = Some(ty.clone());
            }
            Strategy::InPlace(place, _) => {
                let root = place.slot().map(|it| self.name(it)).map(|it| quote!(*#it.place()));
                let place =
                    root.map(|it| place.from(it)).filter(|_| !place.is_indexed()).into_iter();
                let checks = place
                    .map(|it| quote!(if false { loop {} let _: *const #ty = &raw const #it; }));
                head.prologue = checks.chain([std::mem::take(&mut head.prologue)]).collect();
            }
            Strategy::Dismantled(..) => return quote!(#support::Ty::<#ty>::new().tie(#tokens)),
            Strategy::Native | Strategy::Sorted(_) => {}
        }
        tokens.clone()
    }
}
