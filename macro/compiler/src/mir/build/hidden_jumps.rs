//! Lets an unknown macro hide a `break` or a `continue` with no label.
//!
//! Such a jump finds no loop of the user's if that is split, and cannot leave what makes a loan. So a
//! loop of ours catches it, and makes the jump that was meant.

use proc_macro2::TokenStream;
use quote::quote;

use super::looping::Shape;
use super::{Dest, Lowerer, ScopeId};
use crate::front::tokens::{local, outer_label};
use crate::hir::{LoopType, MacroHint, UnknownMacro};
use crate::mir::Jumps;

impl Lowerer<'_> {
    /// Adds the ways out of the innermost loop that this macro may take.
    pub(super) fn note_hidden_jumps(&mut self, call: &UnknownMacro) {
        if !self.may_hide_a_jump(call) {
            return;
        }
        self.doubtful_jumps.push(self.targets.len());
        self.suppose_jumps();
        if self.split_loop_scope().is_some() {
            let (arm, jumps) = (self.arm(), self.innermost_jumps());
            self.out.arms.hidden_jumps.insert(arm, jumps);
        }
    }

    pub(super) fn may_hide_a_jump(&self, call: &UnknownMacro) -> bool {
        let can_be_caught =
            self.in_closure.is_none() && self.holding == 0 && !self.body.may_open_array();
        let is_in_loop = self.targets.last().is_some_and(|it| it.loop_type.is_some());
        call.hint == MacroHint::None
            && can_be_caught
            && is_in_loop
            && self.out.flow.cursor.is_some()
    }

    /// Adds a `break` and a `continue` from here to the flow.
    pub(super) fn suppose_jumps(&mut self) {
        let here = self.out.flow.cursor;
        self.out.flow.suppose();
        let supposed = self.out.flow.cursor;
        match &mut self.targets.last_mut().expect("it is in a loop").shape {
            Shape::Native(target) => {
                target.breaks.push(supposed);
                self.out.flow.link(supposed, target.head);
            }
            Shape::Split { scope, next, exit, dest, .. } => {
                let labels = [*next, (!matches!(dest, Dest::Return)).then_some(*exit)];
                let scope = *scope;
                for label in labels.into_iter().flatten() {
                    self.out.flow.cursor = supposed;
                    self.arrive(label, Some(scope));
                }
            }
        }
        self.out.flow.cursor = here;
    }

    pub(super) fn innermost_jumps(&mut self) -> Jumps {
        let (support, target) = (self.support, self.targets.last_mut().expect("it is in a loop"));
        let (next, exit, dest) = match &mut target.shape {
            Shape::Native(native) => {
                let label = native.forced_label(target.id);
                let on_break =
                    (target.loop_type == Some(LoopType::Unit)).then(|| quote!(break #label));
                return Jumps { on_break, on_continue: quote!(continue #label) };
            }
            Shape::Split { next, exit, dest, .. } => {
                (next.expect("a loop has one"), *exit, dest.clone())
            }
        };
        let unit = quote!(#support::unit());
        let on_break = match dest {
            Dest::Return => self.returning_value(&unit),
            Dest::Discard => self.jump_to(exit),
            Dest::Carry(carry) => {
                [quote!(#carry.set(#unit);), self.jump_to(exit)].into_iter().collect()
            }
        };
        Jumps { on_break: Some(on_break), on_continue: self.jump_to(next) }
    }

    /// Where the innermost loop's scopes begin, if it is split.
    pub(super) fn split_loop_scope(&self) -> Option<ScopeId> {
        match self.targets.last()?.shape {
            Shape::Split { scope, head: Some(_), .. } => Some(scope),
            _ => None,
        }
    }

    /// Runs `lend` on what makes a `Flow` of some code, and then takes the way that this tells.
    pub(super) fn with_jumps_caught(
        &mut self,
        lend: impl FnOnce(&mut Self, Catch) -> TokenStream,
    ) -> TokenStream {
        let (support, Jumps { on_break, on_continue }) = (self.support, self.innermost_jumps());
        let [expected, value] = ["expected", "value"].map(local);
        let lent = lend(self, Catch { support: support.clone(), may_break: on_break.is_some() });
        let on_break = on_break.unwrap_or(quote!(::core::unreachable!()));
        quote!(({
            let #expected = #support::Ty::new();
            if false {
                #expected.any()
            } else {
                match #lent {
                    #support::Flow::Value(#value) => #value,
                    #support::Flow::Break => { #on_break }
                    #support::Flow::Continue => { #on_continue }
                }
            }
        }))
    }
}

#[derive(Clone)]
pub(super) struct Catch {
    support: TokenStream,
    may_break: bool,
}

impl Catch {
    /// The `Flow` of code that ends as usual.
    pub fn value(&self, code: &TokenStream) -> TokenStream {
        let (support, expected) = (&self.support, local("expected"));
        quote!(#support::Flow::Value(#support::alike(#code, || { loop {} #expected })))
    }

    /// Catches the jumps in `code`, which must diverge. `leave` diverges with a `Flow`.
    pub fn around(
        &self,
        code: &TokenStream,
        leave: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let support = &self.support;
        let on_break = self.may_break.then(|| leave(quote!(#support::Flow::Break)));
        Jumps { on_break, on_continue: leave(quote!(#support::Flow::Continue)) }.catching(code)
    }

    /// An expression for the `Flow` of `code`.
    pub fn flow_of(&self, code: &TokenStream) -> TokenStream {
        let caught = outer_label("caught", code.clone());
        let leave = |flow| quote!(break #caught #flow;);
        let code = self.around(&leave(self.value(code)), leave);
        quote!((#caught: #code))
    }
}
