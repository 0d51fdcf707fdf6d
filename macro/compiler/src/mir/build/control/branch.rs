//! Lowers `if`, `match`, `&&` and `||`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::BinOp;

use super::empty_variants::impossible;
use super::pattern::{Bindings, Strategy, Subject};
use crate::front::edition::Edition;
use crate::front::tokens::leading;
use crate::hir::{Arm, Expr, If, Kind, Match, Pattern, Place};
use crate::mir::Cursor;
use crate::mir::Head;
use crate::mir::build::macros::macro_scrutinee::Coverage;
use crate::mir::build::macros::region::Ending;
use crate::mir::build::steps::Entry;
use crate::mir::build::{Dest, Lowerer, ScopeId, Temps};
use crate::mir::{LabelId, SegmentId, Step};

/// The test of a split `if` or `while` has passed.
pub struct Passed {
    /// The branches in which it has failed.
    pub failures: Vec<Entry>,
    /// Whether it has bound ordinary variables, which drop only when the arm ends.
    pub has_native_bindings: bool,
}

impl Lowerer<'_> {
    /// Whether the guard uses a binding, and so borrows the scrutinee.
    pub fn lends_to_guard(&self, arm: &Arm) -> bool {
        let mut uses = arm.guard.iter().flat_map(|guard| &self.body.uses[guard.uses()]);
        uses.any(|it| arm.pattern.bindings.iter().any(|binding| binding.variable == it.variable))
    }

    pub fn native_lazy(&mut self, left: &Expr, operator: BinOp, right: &Expr) -> TokenStream {
        let left = leading(self.scoped_value(left));
        let skipped = self.out.flow.cursor;
        let right = self.scoped_value(right);
        self.out.flow.join([skipped, self.out.flow.cursor]);
        quote!(#left #operator #right)
    }

    /// A condition whose branches stay in this arm, and the points at which it can fail.
    pub fn native_condition(
        &mut self,
        condition: &Expr,
        temps: Temps,
    ) -> (TokenStream, Vec<Cursor>) {
        let mut failures = Vec::new();
        let links = condition.links().into_iter().map(|link| {
            let Kind::Let(pattern, scrutinee) = &link.kind else {
                let test = self.scoped_value(link);
                failures.push(self.out.flow.cursor);
                return test;
            };
            let test = self.native_test((pattern, None), scrutinee, temps.inner(), false, true);
            failures.push(self.failure_of_a_pattern(test.first_move));
            self.native_values += pattern.bindings.len();
            let (pattern, value) = (test.pattern, test.value);
            quote!(let #pattern = #value)
        });
        let links: Vec<_> = links.collect();
        (quote!(#(#links)&&*), failures)
    }

    pub fn native_if(&mut self, branch: &If, temps: Temps) -> TokenStream {
        let outer_values = self.native_values;
        let scrutinee_temps = match branch.edition {
            Edition::Before2024 => temps,
            Edition::Since2024 => Temps::NATIVE,
        };
        let (condition, failures) = self.native_condition(&branch.condition, scrutinee_temps);
        let body_temps = Temps::NATIVE.extending(temps);
        let then = self.block_region(&branch.then, body_temps);
        self.native_values = outer_values;

        let passed = self.out.flow.cursor;
        self.out.flow.join(failures);
        let otherwise =
            branch.otherwise.as_ref().map(|it| self.block_region(it, body_temps)).into_iter();
        self.out.flow.join([passed, self.out.flow.cursor]);
        let keyword = syn::Token![if](branch.keyword);
        quote!(#keyword #condition #then #(else #otherwise)*)
    }

    fn match_subject(&mut self, choice: &Match, temps: Temps) -> Subject {
        let cases = (&choice.cases()[..], Coverage::Total);
        if let Some(subject) = self.sorted_subject(&choice.scrutinee, cases, temps) {
            return subject;
        }
        let has_guard = choice.arms.iter().any(|arm| arm.guard.is_some());
        if let (true, Some(scope), Some(value)) =
            (has_guard, temps.slot_scope(), choice.scrutinee.as_value())
        {
            // A guard that is left early must drop the slots of inner scopes before the scrutinee.
            let mut inner = self.scopes[scope.0 + 1..].iter().flatten();
            let outlives_slots = inner.any(|slot| !self.out.slots[slot.0].plain);
            // Bindings reborrow from `&mut place` before their guard runs. Once they are in slots, no
            // later arm could do the same, unless the reference is behind a raw pointer.
            let reborrows = value.is_unique_borrow();
            // What a guard has borrowed must stay where it is, if a later arm leaves it.
            let lends =
                value.as_macro().is_none() && choice.arms.iter().any(|it| self.lends_to_guard(it));
            if outlives_slots || reborrows || lends {
                return self.stored_subject(choice, temps);
            }
        }
        let patterns: Vec<_> = choice.arms.iter().map(|arm| &arm.pattern).collect();
        self.subject(&choice.scrutinee, &patterns, temps, false)
    }

    pub fn native_match(&mut self, (choice, expr): (&Match, &Expr), temps: Temps) -> TokenStream {
        let wraps = usize::from(self.may_match_in_place(&choice.scrutinee, temps));
        self.wrappers += wraps;
        let mut subject = self.match_subject(choice, temps.inner());
        self.keep_exits_apart(choice, &mut subject);
        let (mut untried, mut ends) = (vec![self.out.flow.cursor], Vec::new());
        let (mut heads, mut bodies) = (Vec::new(), Vec::new());
        for arm in &choice.arms {
            let outer_values = self.native_values;
            let head = self.arm_head(&subject, arm, Bindings::Native, &mut untried);
            let (mut body, support) = (
                self.whole_value(&arm.body, Temps::NATIVE.extending(temps), Ending::Nested),
                self.support,
            );
            if !head.prologue.is_empty()
                && !head.in_guard
                && arm.body.has_operands()
                && arm.body.makes_temporaries()
            {
                // As the tail of our block it would be terminal, which an arm's body is not.
                body = quote!(#support::then(#body, ()));
            }
            if !head.prologue.is_empty() && arm.body.extends_visibly() {
                self.store_what_let_extends(expr, temps);
            }
            heads.push(head);
            bodies.push(body);
            ends.push(self.out.flow.cursor);
            self.native_values = outer_values;
        }
        heads.extend(
            self.head_for_empty_variants(&subject, choice.arms.iter().map(|it| &it.pattern)),
        );
        bodies.resize_with(heads.len(), impossible);
        self.wrappers -= wraps;
        self.out.flow.join(ends);
        crate::mir::match_tokens(choice.keyword, &subject.tokens, &heads, &bodies)
    }

    /// `untried` holds the points from which control can come to this arm, and then to the next.
    fn arm_head(
        &mut self,
        subject: &Subject,
        arm: &Arm,
        bindings: Bindings,
        untried: &mut Vec<Cursor>,
    ) -> Head {
        self.out.flow.join(untried.iter().copied());
        *untried = vec![self.out.flow.cursor];
        if self.lends_to_guard(arm) {
            self.note_lent_subject(subject);
        }
        let is_tested = matches!(subject.strategy, Strategy::Sorted(_));
        let guard = arm.guard.as_ref().filter(|_| !is_tested).map(|guard| {
            let (test, failures) = self.native_condition(guard, Temps::NATIVE);
            untried.extend(failures);
            if !guard.links().iter().any(|link| link.is_let()) {
                return quote!((#test));
            }
            test
        });
        let moves = matches!(&subject.strategy, Strategy::InPlace(place, _) if self.may_move_binding(place, &arm.pattern));
        // A pattern on a slot moves only after the guard, whose own bindings must hide its names and drop
        // before them. Only slots can be made to, as after an await.
        let binds = |guard: &&Expr| guard.links().iter().any(|it| it.is_let());
        if let Some(guard) = arm.guard.as_ref().filter(|_| moves).filter(binds) {
            self.require_barrier(guard);
        }
        self.guarded_head(subject, arm, bindings, guard)
    }

    /// Lowers the body of a branch, which is a temporary scope.
    pub fn branch_to(&mut self, dest: &Dest, body: &Expr, outer: Temps) {
        let scope = self.open_scope();
        self.in_branch(dest, scope, |this| {
            this.deliver_to(dest, body, Temps::new(scope).extending(outer.held()))
        });
        self.close_scope(scope);
    }

    /// Goes on where `test` is true, and gives the branch where it is false.
    pub fn fork(&mut self, test: TokenStream) -> Entry {
        let (parent, passed, failed) = (self.segment(), self.entry(), self.entry());
        self.attach(parent, Step::If { test, then: passed.segment, otherwise: failed.segment });
        self.resume_at(passed);
        failed
    }

    /// Goes on where the pattern matches, and gives the branch where it does not.
    pub fn fork_on_pattern(
        &mut self,
        pattern: &Pattern,
        scrutinee: &Place,
        temps: Temps,
        bindings: Bindings,
    ) -> Entry {
        self.wrappers += 1;
        let subject = self
            .sorted_subject(
                scrutinee,
                (&[(pattern, None)], Coverage::Partial),
                temps.inner().held(),
            )
            .unwrap_or_else(|| self.subject(scrutinee, &[pattern], temps.held(), false));
        self.wrappers -= 1;
        let (parent, tested) = (self.segment(), self.out.flow.cursor);
        let (fallback, failed) = (self.fallback_head(&subject, pattern), self.entry());
        self.out.flow.cursor = tested;
        let (head, passed) = (self.head(&subject, pattern, bindings), self.entry());
        self.attach_match(parent, &subject, vec![(head, passed), (fallback, failed)]);
        self.resume_at(passed);
        failed
    }

    pub fn attach_match(&mut self, parent: SegmentId, subject: &Subject, arms: Vec<(Head, Entry)>) {
        let (heads, bodies) = arms.into_iter().map(|(head, it)| (head, it.segment)).unzip();
        self.attach(parent, Step::Match { subject: subject.tokens.clone(), heads, bodies });
    }

    /// Tests a condition. Its bindings go into `scope`, and `temps` is for its scrutinees.
    pub fn split_condition(
        &mut self,
        condition: &Expr,
        then: &Expr,
        scope: ScopeId,
        temps: Temps,
    ) -> Passed {
        let links = condition.links();
        let bindings =
            if then.awaits || links.len() > 1 { Bindings::Stored(scope) } else { Bindings::Native };
        let failures = links.iter().map(|link| match &link.kind {
            Kind::Let(pattern, scrutinee) => {
                self.fork_on_pattern(pattern, scrutinee, temps, bindings)
            }
            _ => {
                let test = self.scoped_value(link);
                self.fork(test)
            }
        });
        let failures = failures.collect();
        Passed { failures, has_native_bindings: bindings == Bindings::Native && links[0].is_let() }
    }

    /// Ends the branch in which a condition has passed.
    pub fn leave_condition(&mut self, passed: &Passed, scope: ScopeId, next: LabelId) {
        if passed.has_native_bindings {
            self.goto(next, Some(scope));
        } else {
            self.emit_drops(&self.slots_from(scope));
            self.goto(next, None);
        }
    }

    pub fn split_if(&mut self, branch: &If, dest: &Dest, temps: Temps) {
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let scrutinee_temps = match branch.edition {
            Edition::Before2024 => temps.inner(),
            Edition::Since2024 => Temps::new(scope),
        };
        let passed = self.split_condition(&branch.condition, &branch.then, scope, scrutinee_temps);
        let end = self.new_label("AfterIf");
        self.branch_to(dest, &branch.then, temps);
        // Natively coverage counts the closing brace of an `if` with no `else`, on either path.
        let last_line = match (&branch.then.kind, &branch.otherwise) {
            (Kind::Block(then), None) => Some(then.block.end),
            _ => None,
        };
        last_line.into_iter().for_each(|it| self.mark_line(it));
        self.leave_condition(&passed, scope, end);
        self.native_values = outer_values;

        if let [only] = passed.failures[..] {
            self.resume_at(only);
        } else {
            let otherwise = self.new_label("Else");
            for &failure in &passed.failures {
                self.resume_at(failure);
                self.goto(otherwise, None);
            }
            self.enter(otherwise);
        }
        last_line.into_iter().for_each(|it| self.mark_line(it));
        self.close_scope(scope);
        match &branch.otherwise {
            Some(otherwise) => {
                if self.must_wait_its_turn(dest, otherwise, [&branch.then].into_iter()) {
                    self.go_on_in_an_arm_of_its_own();
                }
                self.branch_to(dest, otherwise, temps);
            }
            None => self.deliver(dest, quote!(())),
        }
        self.goto(end, None);
        self.enter(end);
    }

    pub fn split_lazy(&mut self, left: &Expr, operator: BinOp, right: &Expr, dest: &Dest) {
        let (left, is_or) = (self.terminal_value(left), matches!(operator, BinOp::Or(_)));
        let settled = self.fork(if is_or { quote!(!(#left)) } else { left });
        let end = self.new_label(if is_or { "AfterOr" } else { "AfterAnd" });
        let scope = self.open_scope();
        self.deliver_to(dest, right, Temps::new(scope).terminal());
        self.close_scope(scope);
        self.goto(end, None);
        self.resume_at(settled);
        self.deliver(dest, quote!(#is_or));
        self.goto(end, None);
        self.enter(end);
    }

    pub fn split_match(&mut self, choice: &Match, dest: &Dest, temps: Temps) {
        self.wrappers += 1;
        let subject = if choice.arms.iter().any(Arm::has_split_guard) {
            self.lasting_subject(choice, temps.inner().held())
        } else {
            self.match_subject(choice, temps.inner().held())
        };
        self.wrappers -= 1;

        let (end, patterns) =
            (self.new_label("AfterMatch"), choice.arms.iter().map(|it| &it.pattern));
        let may_omit_a_variant = self.head_for_empty_variants(&subject, patterns).is_some();
        // A guard that is split ends one `match`, and the later arms are tried in another.
        for (position, run) in choice.arms.split_inclusive(Arm::has_split_guard).enumerate() {
            let guarded = run.last().filter(|it| it.has_split_guard());
            let plain = &run[..run.len() - usize::from(guarded.is_some())];
            if !plain.is_empty() {
                let (parent, mut untried) = (self.segment(), vec![self.out.flow.cursor]);
                let arms = plain.iter().enumerate().map(|(at, arm)| {
                    let earlier = &plain[..at];
                    self.split_arm(&subject, (arm, earlier), (dest, end), temps, &mut untried)
                });
                let mut arms: Vec<_> = arms.collect();
                self.out.flow.join(untried);
                let others = guarded.map(|_| self.entry());
                match others {
                    Some(others) => arms.push((Head::wildcard(TokenStream::new()), others)),
                    None if position > 0 || may_omit_a_variant => arms.push(self.impossible_arm()),
                    None => {}
                }
                self.attach_match(parent, &subject, arms);
                others.into_iter().for_each(|it| self.resume_at(it));
            }
            guarded.into_iter().for_each(|arm| self.guarded_arm(&subject, arm, (dest, end), temps));
        }
        if choice.arms.last().is_some_and(Arm::has_split_guard) {
            self.emit(quote!(::core::unreachable!();));
        }
        self.enter(end);
    }

    fn split_arm(
        &mut self,
        subject: &Subject,
        (arm, earlier): (&Arm, &[Arm]),
        (dest, end): (&Dest, LabelId),
        temps: Temps,
        untried: &mut Vec<Cursor>,
    ) -> (Head, Entry) {
        let (outer_values, scope) = (self.native_values, self.open_scope());
        let binds_unseen =
            arm.pattern.has_macro() || arm.guard.iter().flat_map(Expr::links).any(Expr::is_let);
        let waits = !binds_unseen
            && self.must_wait_its_turn(dest, &arm.body, earlier.iter().map(|it| &it.body));
        let bindings =
            if arm.body.awaits || waits { Bindings::Stored(scope) } else { Bindings::Native };
        let (head, entry) = (self.arm_head(subject, arm, bindings, untried), self.entry());
        self.resume_at(entry);
        if waits {
            self.go_on_in_an_arm_of_its_own();
        }
        self.branch_to(dest, &arm.body, temps);
        self.close_scope(scope);
        self.goto(end, None);
        self.native_values = outer_values;
        (head, entry)
    }

    pub fn impossible_arm(&mut self) -> (Head, Entry) {
        (Head::wildcard(quote!(::core::unreachable!();)), self.entry())
    }
}
