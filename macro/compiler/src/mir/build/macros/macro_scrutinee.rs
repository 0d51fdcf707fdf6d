//! Matches a macro in the block that holds its temporaries.
//!
//! The macro may be a place, such as a field of a temporary, and what the patterns leave of that must
//! stay there. So they run in the block, which hands on only the bindings of the one that matched:
//! in `Ok` for the first, in `Err(Ok(..))` for the second, and so on.

use std::ptr;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::held_macro::{Holding, path_after_macro};
use crate::hir::{Access, Destructure, Expr, Kind, Pattern, Place, Root, UnknownMacro, UseId};
use crate::mir::NodeId;
use crate::mir::build::awaiting_macros::{Awaiting, NativeLet};
use crate::mir::build::control::pattern::{Strategy, Subject, Test};
use crate::mir::build::{Home, Lowerer, Temps};

/// A pattern and its guard.
pub type Case<'t> = (&'t Pattern, Option<&'t Expr>);

/// Whether some value may match none of the patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Total,
    Partial,
}

/// The patterns that a held block has tried, in order.
pub struct Sorted(Vec<*const Pattern>, Coverage);

impl Sorted {
    fn new(cases: &[Case<'_>], coverage: Coverage) -> Self {
        Self(cases.iter().map(|it| ptr::from_ref(it.0)).collect(), coverage)
    }

    /// The pattern that takes the bindings of `pattern` from the block.
    pub fn receive(&self, pattern: &Pattern) -> TokenStream {
        let position = self.0.iter().position(|&it| ptr::eq(it, pattern));
        self.tagged(position.expect("the block has tried it"), pattern.declared_in_a_tuple())
    }

    fn tagged(&self, position: usize, contents: TokenStream) -> TokenStream {
        let is_last = position + usize::from(self.1 == Coverage::Total) == self.0.len();
        let inner = if is_last { contents } else { quote!(::core::result::Result::Ok(#contents)) };
        (0..position).fold(inner, |inner, _| quote!(::core::result::Result::Err(#inner)))
    }

    fn no_match(&self) -> Option<TokenStream> {
        (self.1 == Coverage::Partial).then(|| self.tagged(self.0.len(), quote!(())))
    }
}

/// The macro that `scrutinee` begins with, unless the patterns only borrow it.
pub fn macro_taken_apart<'t>(
    scrutinee: &'t Place,
    cases: &[Case<'_>],
) -> Option<(&'t Expr, &'t UnknownMacro)> {
    let Root::Value(expr) = &scrutinee.root else { return None };
    let by_value = scrutinee.access == Access::Pattern
        || cases.iter().flat_map(|it| &it.0.bindings).any(|it| !it.by_ref);
    Some((expr, expr.as_macro().filter(|_| by_value && !scrutinee.is_indexed())?))
}

impl Lowerer<'_> {
    /// `None` unless the scrutinee is a macro that must be held.
    pub fn sorted_subject(
        &mut self,
        scrutinee: &Place,
        (cases, coverage): (&[Case<'_>], Coverage),
        temps: Temps,
    ) -> Option<Subject> {
        if scrutinee.is_awaited_place() {
            let sorted = Sorted::new(cases, coverage);
            let tokens = self.sort_awaited(scrutinee, (cases, &sorted), temps.inner());
            return Some(Subject { tokens, strategy: Strategy::Sorted(sorted) });
        }
        let (expr, call) =
            macro_taken_apart(scrutinee, cases).filter(|it| self.must_hold(it.1, temps))?;
        let sorted = Sorted::new(cases, coverage);
        let tokens = self.hold(expr, temps.inner(), Holding::Operand, |this| {
            let place = this.macro_as_scrutinee(scrutinee, call, cases);
            let arms = this.sorting_arms(cases, &sorted);
            quote!(match #place { #arms })
        });
        Some(Subject { tokens, strategy: Strategy::Sorted(sorted) })
    }

    /// The same for a `let`, which may extend the macro's temporaries.
    pub fn sorted_let(&mut self, it: &Destructure, temps: Temps) -> Option<Test> {
        let (init, block, cases) = (it.init.as_ref()?, temps.extended?, [(&it.pattern, None)]);
        let coverage = if it.otherwise.is_some() { Coverage::Partial } else { Coverage::Total };
        let (sorted, extends) = (Sorted::new(&cases, coverage), it.pattern.has_ref());
        if init.is_awaited_place() {
            let value = self.sort_awaited_let(it, init, &sorted, temps);
            return Some(self.sorted_test(&sorted, &it.pattern, value));
        }
        let (expr, call) = macro_taken_apart(init, &cases)
            .filter(|it| block.outlasts || self.must_hold(it.1, temps))?;
        if extends && !block.outlasts {
            // Then the `let` is stored, and so can the held block be.
            self.require_barrier(expr);
        }
        let holding = Holding::Destructured {
            scope: extends.then_some(block.scope),
            pattern: self.tried(&it.pattern).into_token_stream(),
            ty: it.ty.as_ref().map(ToTokens::to_token_stream),
            matched: sorted.tagged(0, it.pattern.names_in_a_tuple()),
            otherwise: sorted.no_match(),
        };
        let temps = if extends { temps.inner() } else { temps };
        let value =
            self.hold(expr, temps, holding, |this| this.macro_as_scrutinee(init, call, &cases));
        let value = self.held_unextended((call, it.ty.as_ref()), value, temps);
        Some(self.sorted_test(&sorted, &it.pattern, value))
    }

    fn sorted_test(&self, sorted: &Sorted, pattern: &Pattern, value: TokenStream) -> Test {
        let (pattern, first_move) = (sorted.receive(pattern), NodeId(self.out.flow.len()));
        Test { pattern, value, otherwise: None, is_verbatim: false, first_move }
    }

    /// Has the closure of a macro that awaits try the patterns. A guard sees its variables there.
    fn sort_awaited(
        &mut self,
        scrutinee: &Place,
        (cases, sorted): (&[Case<'_>], &Sorted),
        temps: Temps,
    ) -> TokenStream {
        let (homes, mut others) = (self.homes.clone(), Vec::new());
        for guard in cases.iter().filter_map(|it| it.1) {
            let stored = guard.uses().map(UseId).filter(|&id| self.is_stored(self.body.use_(id)));
            let stored: Vec<_> = stored.collect();
            if stored.iter().any(|&id| self.body.use_(id).access == Access::Macro) {
                self.refuse_guard_on_macro(guard);
            }
            others.extend(stored);
        }
        others.iter().for_each(|&id| self.homes[self.body.use_(id).variable.0] = Home::Native);
        let arms = self.sorting_arms(cases, sorted);
        self.homes = homes;
        self.await_around(scrutinee, (others, None), temps, |place| quote!(match #place { #arms }))
    }

    /// The same for a `let`, whose closure ends with the statement. So it can extend nothing.
    fn sort_awaited_let(
        &mut self,
        it: &Destructure,
        init: &Place,
        sorted: &Sorted,
        temps: Temps,
    ) -> TokenStream {
        if it.pattern.has_ref() || it.ty.is_some() && it.otherwise.is_some() {
            let message = "#[unsugar] cannot run this pattern on a macro that awaits; bind the \
                           macro's value with a plain `let` first";
            self.refuse(init.start, message);
        }
        let pattern = self.tried(&it.pattern);
        let (matched, no_match) =
            (sorted.tagged(0, it.pattern.names_in_a_tuple()), Vec::from_iter(sorted.no_match()));
        let call = init.awaited_root().map(|it| it.1.tokens.clone()).unwrap_or_default();
        let (place, ty) = (path_after_macro(init).from(call), it.ty.iter());
        let otherwise = it.otherwise.as_ref().map(|_| quote!(else { loop {} }));
        let statement = quote!(let #pattern #(: #ty)* = (#place) #otherwise;);
        let native_let = NativeLet { statement, value: matched.clone() };
        self.await_around(init, (Vec::new(), Some(&native_let)), temps, |place| match &it.ty {
            Some(ty) => quote!({ let #pattern: #ty = #place; #matched }),
            None => quote!(match #place { #pattern => #matched, #(_ => #no_match,)* }),
        })
    }

    fn await_around(
        &mut self,
        scrutinee: &Place,
        (others, native_let): (Vec<UseId>, Option<&NativeLet>),
        temps: Temps,
        around: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Some((root @ Expr { kind: Kind::Await(_, site), .. }, call)) = scrutinee.awaited_root()
        else {
            unreachable!("the scrutinee begins with a macro that awaits");
        };
        let around = &|call| around(path_after_macro(scrutinee).from(call));
        let value = self.await_macro(
            &Awaiting {
                call,
                around,
                others,
                site: (*site, root.start),
                expected: None,
                native_let,
            },
            temps,
        );
        self.order.resumed_at = root.next_use;
        value
    }

    fn macro_as_scrutinee(
        &mut self,
        scrutinee: &Place,
        call: &UnknownMacro,
        cases: &[Case<'_>],
    ) -> TokenStream {
        let is_changed = cases.iter().any(|it| it.0.has_ref_mut());
        self.macros.regions.last_mut().expect("`hold` has opened one").has_macro_as_place =
            is_changed;
        path_after_macro(scrutinee).from(self.lent_by_region(call))
    }

    /// What a macro in the pattern binds would not leave the block, as it would get no slot.
    fn tried(&mut self, pattern: &Pattern) -> TokenStream {
        self.checked_pattern(pattern, pattern.syntax.to_token_stream())
    }

    fn sorting_arms(&mut self, cases: &[Case<'_>], sorted: &Sorted) -> TokenStream {
        let (mut arms, mut ends) = (TokenStream::new(), Vec::new());
        for (position, &(pattern, guard)) in cases.iter().enumerate() {
            let mut untried = vec![self.out.flow.cursor];
            let guard = guard.into_iter().map(|guard| {
                if !self.can_be_held(guard) || guard.links().iter().any(|link| link.is_let()) {
                    self.refuse_guard_on_macro(guard);
                }
                let (test, failures) = self.native_condition(guard, Temps::NATIVE);
                untried.extend(failures);
                test
            });
            let (guard, tried) = (guard.collect::<Vec<_>>(), self.tried(pattern));
            let matched = sorted.tagged(position, pattern.names_in_a_tuple());
            arms.extend(quote!(#tried #(if (#guard))* => #matched,));
            ends.push(self.out.flow.cursor);
            self.out.flow.join(untried);
        }
        self.out.flow.join(ends.into_iter().chain([self.out.flow.cursor]));
        let no_match = sorted.no_match().into_iter();
        quote!(#arms #(_ => #no_match,)*)
    }

    pub fn refuse_guard_on_macro(&mut self, guard: &Expr) {
        let message = "#[unsugar] cannot run this guard on a macro that may be a place; bind the \
                       macro's value with `let` first";
        self.refuse(guard.start, message);
    }
}
