//! Lowers an arm whose guard is split into states.
//!
//! The pattern is matched twice: for the guard, which sees the bindings in place, and once that has
//! passed, to move them.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use super::pattern::{Bindings, Strategy, Subject};
use crate::front::tokens::{label, local, respanned, same_name};
use crate::hir::{Arm, Expr, Kind, Pattern};
use crate::mir::build::moves::replayed_pattern::{unbinding, variant_tests};
use crate::mir::build::steps::Entry;
use crate::mir::build::{Dest, Home, Lowerer, Retention, Role, ScopeId, Temps};
use crate::mir::{Action, Head, LabelId, SlotId};

/// An expression for a guard. It tells whether the binding names a place outside the
/// scrutinee. Only types tell that from a reference which the pattern makes, but a second match makes another.
fn lies_behind_a_reference(
    name: &Ident,
    pattern: &Pattern,
    scrutinee: &TokenStream,
) -> TokenStream {
    if !pattern.may_copy_from_behind(name) {
        return quote!(false);
    }
    let others = pattern.bindings.iter().map(|it| it.ident.clone());
    let others: Vec<_> = others.filter(|it| !same_name(it, name)).collect();
    let (again, first, same) = (unbinding(&pattern.syntax, &others), local("it"), label("same"));
    quote!(#same: {
        let #first = &raw const #name;
        match #scrutinee {
            #again if ::core::ptr::eq(&raw const #name, #first) && (break #same true) => true,
            _ => false,
        }
    })
}

impl Lowerer<'_> {
    /// Goes on where the arm has not been taken.
    pub fn guarded_arm(
        &mut self,
        subject: &Subject,
        arm: &Arm,
        (dest, end): (&Dest, LabelId),
        temps: Temps,
    ) {
        let (guard, next) =
            (arm.guard.as_ref().expect("the arm has a guard"), self.new_label("NextArm"));
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let alternatives =
            arm.pattern.may_have_alternatives().then(|| self.count_alternatives(scope));
        let guard_scope = self.open_scope();
        self.match_for_guard(
            subject,
            &arm.pattern,
            (alternatives.map(|it| it.0), guard_scope),
            next,
        );
        let failures = self.test_guard(guard, guard_scope);

        let passed = (self.segment(), self.out.flow.cursor);
        for failure in failures {
            self.resume_at(failure);
            self.emit_drops(&self.slots_from(guard_scope));
            self.goto(alternatives.map_or(next, |it| it.1), None);
        }
        self.continue_in(passed.0, passed.1);
        // What a `let` in the guard binds may borrow from the others, and drops before the arm's own.
        let binds = guard.links().iter().any(|link| link.is_let());
        // A reference that the pattern makes lasts for all of the arm, and so may a borrow of it.
        if !(binds || self.lends_to_guard(arm)) {
            self.close_scope(guard_scope);
        }
        arm.pattern.bindings.iter().for_each(|it| self.homes[it.variable.0] = Home::Native);

        let bindings =
            if binds || arm.body.awaits { Bindings::Stored(scope) } else { Bindings::Native };
        let (parent, latest) = (self.segment(), alternatives.map(|it| self.act(it.0, Action::Use)));
        let latest = latest.map(|it| quote!((*#it.place()).is_latest()));
        let (head, entry) = (self.guarded_head(subject, arm, bindings, latest), self.entry());
        self.resume_at(entry);
        self.branch_to(dest, &arm.body, temps);
        self.close_scope(scope);
        self.goto(end, None);
        self.native_values = outer_values;
        let arms = vec![(head, entry), self.impossible_arm()];
        self.attach_match(parent, subject, arms);
        self.enter(next);
    }

    /// Gives the counter's slot, and the label at which the next alternative is tried.
    fn count_alternatives(&mut self, scope: ScopeId) -> (SlotId, LabelId) {
        let (slot, support) = (self.add_slot(scope, Role::Operand), self.support);
        self.slot(slot).plain = true;
        self.emit_set(
            slot,
            quote!(<#support::Alternatives as ::core::default::Default>::default()),
        );
        let head = self.new_label("Alternative");
        self.enter_head(head);
        (slot, head)
    }

    /// Goes on where the pattern matches, and else jumps to `next`. Nothing is moved yet.
    fn match_for_guard(
        &mut self,
        subject: &Subject,
        pattern: &Pattern,
        (alternatives, scope): (Option<SlotId>, ScopeId),
        next: LabelId,
    ) {
        let (support, scrutinee, parent) = (self.support, &subject.tokens, self.segment());
        self.note_lent_subject(subject);
        if let Strategy::InPlace(place, _) = &subject.strategy {
            self.in_place(place);
            if let Some(slot) = place.slot() {
                self.slot(slot).retention = self.slot(slot).retention.max(Retention::Scope);
            }
        }
        let guard = alternatives
            .map(|it| self.act(it, Action::Use))
            .map(|it| quote!((*#it.place()).is_next()));
        let unmatched = self.entry();

        (self.out.has_idle_bindings, self.out.has_split_guard) = (true, true);
        let alias = |name: &Ident| {
            let is_behind = lies_behind_a_reference(name, pattern, scrutinee);
            quote!(#support::Alias::new(&#name, &#scrutinee, #is_behind))
        };
        let prologue = self.keep_bindings(pattern, Bindings::Stored(scope), alias);
        for binding in &pattern.bindings {
            if let Home::Slot(slot) = self.homes[binding.variable.0] {
                self.homes[binding.variable.0] = Home::Alias(slot);
                (self.slot(slot).is_alias, self.slot(slot).retention) = (true, Retention::Scope);
            }
        }
        let head =
            Head { pattern: pattern.syntax.to_token_stream(), guard, prologue, in_guard: true };
        let matched = self.entry();
        self.attach_match(
            parent,
            subject,
            vec![(head, matched), (Head::wildcard(TokenStream::new()), unmatched)],
        );
        self.resume_at(unmatched);
        self.goto(next, None);
        self.resume_at(matched);
    }

    /// Goes on where the guard has passed, and gives the branches where it has not.
    fn test_guard(&mut self, guard: &Expr, scope: ScopeId) -> Vec<Entry> {
        let failures = guard.links().into_iter().map(|link| match &link.kind {
            Kind::Let(pattern, scrutinee) => {
                self.fork_on_pattern(pattern, scrutinee, Temps::new(scope), Bindings::Stored(scope))
            }
            _ => {
                let test = self.scoped_value(link);
                self.fork(test)
            }
        });
        failures.collect()
    }

    /// The head of an arm with this guard. The rest of a slot is dropped by repeating the match,
    /// which finds the first alternative that fits, though the guard may have chosen a later one.
    pub fn guarded_head(
        &mut self,
        subject: &Subject,
        arm: &Arm,
        bindings: Bindings,
        guard: Option<TokenStream>,
    ) -> Head {
        let asked = self.out.questions.len();
        let mut head = Head { guard, ..self.head(subject, &arm.pattern, bindings) };
        let Some(mode) = self.out.questions.get(asked).filter(|_| head.guard.is_some()) else {
            return head;
        };
        let (support, pattern) = (self.support, &arm.pattern);
        if !pattern.may_match_in_two_ways() {
            let reason = "#[unsugar] cannot tell which of these alternatives the guard chooses; write \
                          one arm for each";
            let names: Vec<_> = pattern.bindings.iter().map(|it| it.ident.clone()).collect();
            let (tests, place) = (variant_tests(&pattern.syntax, &names), &subject.tokens);
            head.prologue.extend(self.check(quote!(#(
                #[deny(unreachable_patterns, reason = #reason)]
                if let (#tests, true) = (#support::read(&#place), #support::any()) {}
            )*)));
        } else if !self.is_probe() {
            let mode = respanned(quote!(#mode), pattern.syntax.span());
            self.out.shared.push(quote!(#support::moves_one_way(#mode);));
        }
        head
    }
}
