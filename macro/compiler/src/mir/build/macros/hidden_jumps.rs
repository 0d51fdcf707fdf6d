//! Lets an unknown macro hide a `break` or a `continue`.
//!
//! Such a jump finds no loop of the user's if that is split, and cannot leave what makes a loan. So a
//! loop of ours catches it, and makes the jump that was meant.

use proc_macro2::TokenStream;
use quote::quote;

use crate::front::tokens::{local, outer_label, text};
use crate::hir::{Jump, LoopType, MacroHint, UnknownMacro};
use crate::mir::build::control::looping::Shape;
use crate::mir::build::{Copy, Dest, Lowerer, ScopeId};
use crate::mir::{Jumps, OnBreak};

impl Lowerer<'_> {
    /// Adds the ways out of loops and labelled blocks that this macro may take.
    pub fn note_hidden_jumps(&mut self, call: &UnknownMacro) {
        call.jumps.iter().for_each(|jump| self.note_labelled_jump(jump));
        self.macros.jumping += usize::from(call.hint == MacroHint::None);
        if self.may_hide_a_jump(call) {
            self.note_unlabelled_jumps();
        } else if self.may_jump_uncaught() {
            self.suppose_jumps();
        }
    }

    /// Whether a jump for which we make no provision could compile all the same: the innermost loop is the
    /// user's own, or another macro has it caught in this arm.
    fn may_jump_uncaught(&self) -> bool {
        match self.targets.last().filter(|it| it.loop_type.is_some()).map(|it| &it.shape) {
            Some(Shape::Native(_)) => {
                self.closures.inside.is_none() && self.out.flow.cursor.is_some()
            }
            Some(Shape::Split { .. }) => self.body.has_unhinted_macro && self.can_catch_a_jump(),
            None => false,
        }
    }

    pub fn note_unlabelled_jumps(&mut self) {
        self.macros.doubtful_jumps.push(self.targets.len());
        self.suppose_jumps();
        if self.split_loop_scope().is_some() {
            let jumps = self.innermost_jumps();
            self.catch_in_this_arm(jumps);
        }
    }

    fn note_labelled_jump(&mut self, jump: &Jump) {
        let target = self.targets.iter().position(|it| it.id == jump.target);
        let Some(target) = target.filter(|_| self.out.flow.cursor.is_some()) else { return };
        if self.body.may_open_array() {
            let message = "#[unsugar] cannot tell how an array drops if a macro jumps to this label; \
                           write the jump out";
            self.refuse(jump.keyword, message);
        }
        let is_split = matches!(self.targets[target].shape, Shape::Split { .. });
        // It cannot leave a closure or a held block, and so fails to compile.
        if is_split && (self.closures.inside.is_some() || self.macros.holding > 0) {
            return;
        }
        self.suppose_jumps_to(target);
        if is_split {
            let jumps = Jumps {
                label: jump.label.clone().map(|it| (it, jump.target)),
                ..self.jumps_to(target)
            };
            self.catch_in_this_arm(jumps);
        }
    }

    fn catch_in_this_arm(&mut self, jumps: Jumps) {
        let (arm, name) = (self.arm(), |it: &Jumps| it.label.as_ref().map(|it| text(&it.0.ident)));
        self.out.arms.continues = true;
        let caught = self.out.arms.hidden_jumps.entry(arm).or_default();
        match (caught.iter().find(|it| name(it) == name(&jumps)), &jumps.label) {
            (None, _) => {
                caught.push(jumps);
                caught.sort_by_key(|it| it.label.is_some());
            }
            (Some(Jumps { label: Some((_, earlier)), .. }), Some((label, target)))
                if earlier != target =>
            {
                let message = "#[unsugar] cannot let macros jump to two blocks of one name here; \
                               rename this label";
                self.refuse(label.span(), message);
            }
            _ => {}
        }
    }

    pub fn may_hide_a_jump(&self, call: &UnknownMacro) -> bool {
        call.hint == MacroHint::None && self.can_catch_a_jump()
    }

    pub fn can_catch_a_jump(&self) -> bool {
        let can_be_caught = self.closures.inside.is_none()
            && self.macros.holding == 0
            && !self.body.may_open_array();
        let is_in_loop = self.targets.last().is_some_and(|it| it.loop_type.is_some());
        can_be_caught && is_in_loop && self.out.flow.cursor.is_some()
    }

    /// Adds a `break` and a `continue` with no label to the flow.
    pub fn suppose_jumps(&mut self) {
        self.suppose_jumps_to(self.targets.len() - 1);
    }

    fn suppose_jumps_to(&mut self, target: usize) {
        self.jump_count += 1;
        let is_loop = self.targets[target].loop_type.is_some();
        let here = self.out.flow.cursor;
        self.out.flow.suppose();
        let supposed = self.out.flow.cursor;
        match &mut self.targets[target].shape {
            Shape::Native(target) => {
                target.breaks.push(supposed);
                self.out.flow.link(supposed.filter(|_| is_loop), target.head);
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

    pub fn innermost_jumps(&mut self) -> Jumps {
        self.jumps_to(self.targets.len() - 1)
    }

    /// A token for the type of the value that a hidden `break` gives this loop or block, if it takes one.
    pub fn type_of_a_break(&self, target: usize) -> Option<TokenStream> {
        let (support, frame) = (self.support, local("frame"));
        let token = match &self.targets[target].shape {
            Shape::Split { dest: Dest::Return, .. } => quote!(#frame.output()),
            Shape::Split { dest: Dest::Carry(carry), .. } => quote!(#carry.ty()),
            _ => return None,
        };
        Some(quote!(#support::like(|| { loop {} #token })))
    }

    fn jumps_to(&mut self, target: usize) -> Jumps {
        let ty = self.type_of_a_break(target);
        let (support, target) = (self.support, &mut self.targets[target]);
        let (next, exit, dest) = match &mut target.shape {
            Shape::Native(native) => {
                let label = native.forced_label(target.id);
                let on_break = (target.loop_type == Some(LoopType::Unit))
                    .then(|| OnBreak { ty: None, code: quote!(break #label) });
                return Jumps { label: None, on_break, on_continue: quote!(continue #label) };
            }
            Shape::Split { next, exit, dest, .. } => (*next, *exit, dest.clone()),
        };
        let broken = local("broken");
        let value = if matches!(self.copy, Copy::View(_)) {
            quote!(#support::broken())
        } else {
            quote!(#broken)
        };
        let code = match dest {
            Dest::Return => self.returning_value(&value),
            Dest::Discard => self.jump_to(exit),
            Dest::Carry(carry) => {
                let jump = self.jump_to(exit);
                quote!(#carry.set(#value); #jump)
            }
        };
        // The witness has no `continue` of a block.
        let on_continue = next.map_or(quote!(loop {}), |next| self.jump_to(next));
        Jumps { label: None, on_break: Some(OnBreak { ty, code }), on_continue }
    }

    /// Where the innermost loop's scopes begin, if it is split.
    pub fn split_loop_scope(&self) -> Option<ScopeId> {
        match self.targets.last()?.shape {
            Shape::Split { scope, head: Some(_), .. } => Some(scope),
            _ => None,
        }
    }

    /// Runs `lend` on what makes a `Flow` of some code, and then takes the way that this tells.
    pub fn with_jumps_caught(
        &mut self,
        lend: impl FnOnce(&mut Self, Catch) -> TokenStream,
    ) -> TokenStream {
        let (support, jumps) = (self.support, self.innermost_jumps());
        let [expected, value] = ["expected", "value"].map(local);
        let (catch, arms) = (self.catch(&jumps), self.arms_for_jumps(&jumps, |it| it));
        let lent = lend(self, catch);
        quote!(({
            let #expected = #support::Ty::new();
            if false {
                #expected.any()
            } else {
                match #lent {
                    #support::Flow::Value(#value) => #value,
                    #arms
                }
            }
        }))
    }

    pub fn catch(&self, jumps: &Jumps) -> Catch {
        Catch { support: self.support.clone(), on_break: jumps.on_break.clone() }
    }

    /// The arms that make the jump which a `Flow` tells of. `around` makes their patterns from its own.
    pub fn arms_for_jumps(
        &self,
        jumps: &Jumps,
        around: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (support, on_continue) = (self.support, &jumps.on_continue);
        let (value, on_break) = match &jumps.on_break {
            Some(it) => (it.value(), it.code.clone()),
            None => (quote!(()), quote!(::core::unreachable!())),
        };
        let [broken, continued] =
            [quote!(#support::Flow::Break(#value)), quote!(#support::Flow::Continue)].map(around);
        quote!(#broken => { #on_break } #continued => { #on_continue })
    }
}

#[derive(Clone)]
pub struct Catch {
    support: TokenStream,
    /// Only its type matters.
    on_break: Option<OnBreak>,
}

impl Catch {
    /// The same, for code that can name only what it is given. Also gives the value of the token `broken_type`, if
    /// that code needs it.
    pub fn detached(&self) -> (Self, Option<TokenStream>) {
        let (mut catch, token) = (self.clone(), local("broken_type"));
        let ty = catch.on_break.as_mut().and_then(|it| it.ty.as_mut());
        let value = ty.map(|it| std::mem::replace(it, quote!(#token)));
        (catch, value)
    }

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
        let on_break = self.on_break.as_ref().map(|it| {
            let value = it.value();
            OnBreak { ty: it.ty.clone(), code: leave(quote!(#support::Flow::Break(#value))) }
        });
        Jumps { label: None, on_break, on_continue: leave(quote!(#support::Flow::Continue)) }
            .catching(code)
    }

    /// An expression for the `Flow` of `code`.
    pub fn flow_of(&self, code: &TokenStream) -> TokenStream {
        let caught = outer_label("caught", code.clone());
        let leave = |flow| quote!(break #caught #flow;);
        let code = self.around(&leave(self.value(code)), leave);
        quote!((#caught: #code))
    }
}
