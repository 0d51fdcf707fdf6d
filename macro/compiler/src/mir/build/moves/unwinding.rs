//! Notes where the function may unwind, or leave through a known macro. That decides how
//! [an array](super::arrays) drops.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::arrays::Way;
use super::dead_ends::DeadEnd;
use crate::hir::{Access, Binding, Compose, Expr, Failure, Form, Kind, Pattern};
use crate::mir::SlotId;
use crate::mir::build::{Lowerer, ScopeId};

impl Lowerer<'_> {
    pub fn note_unwind(&mut self, way: Way) {
        self.note_exit(ScopeId(self.scopes.len()), way);
    }

    /// Lowers an expression, and notes whether it can unwind apart from its operands.
    pub fn noting_unwinds(
        &mut self,
        expr: &Expr,
        lower: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        if self.arrays.opened.is_empty() {
            return lower(self);
        }
        if matches!(expr.kind, Kind::If(_) | Kind::Match(_) | Kind::Loop(_) | Kind::Lazy { .. }) {
            self.note_unwind(Way::MayUnwind);
            return lower(self);
        }
        let code = lower(self);
        let way = match &expr.kind {
            Kind::Constant(_) | Kind::Block(_) => None,
            Kind::Return(_) | Kind::Break(..) | Kind::Continue(_) => None,
            Kind::Read(place) if place.projections.is_empty() => None,
            Kind::Call(_) | Kind::Await(..) => Some(Way::Unwind),
            Kind::Compose(it) => self.unwinding_of(it),
            _ => Some(Way::MayUnwind),
        };
        way.into_iter().for_each(|way| self.note_unwind(way));
        if let Kind::Compose(it) = &expr.kind {
            self.note_ways_out(it.form);
        }
        code
    }

    fn note_ways_out(&mut self, form: Form) {
        if matches!(
            form,
            Form::Diverging(Failure::Returns) | Form::FailsWith { failure: Failure::Returns, .. }
        ) {
            self.note_return(ScopeId(self.scopes.len()));
        }
        match form {
            Form::Diverging(_) => self.note_dead_end(DeadEnd::Diverged),
            Form::Exit => self.note_dead_end(DeadEnd::Exited),
            _ => {}
        }
    }

    fn unwinding_of(&mut self, compose: &Compose) -> Option<Way> {
        match compose.form {
            Form::Paren | Form::Aggregate | Form::Cast | Form::Struct => None,
            Form::Constructor { is_prelude: true } => {
                let (name, support) = (self.callee_after_opening(compose)?, self.support);
                let ty = match name == "Some" {
                    true => quote!(::core::option::Option<()>),
                    false => quote!(::core::result::Result<(), ()>),
                };
                self.arrays
                    .later_variants
                    .extend(quote!(if let #name(..) = #support::any::<#ty>() {}));
                Some(Way::Variant)
            }
            Form::Try | Form::Scoped | Form::Diverging(_) | Form::FailsWith { .. } => {
                Some(Way::Unwind)
            }
            Form::Vec | Form::Other | Form::Arguments if !compose.operands.is_empty() => {
                Some(Way::Unwind)
            }
            Form::Function | Form::Exit => {
                let Some(name) = self.callee_after_opening(compose) else {
                    return Some(Way::MayUnwind);
                };
                self.arrays.later_callees.push(name);
                Some(Way::Call)
            }
            _ => Some(Way::MayUnwind),
        }
    }

    /// The bare name that is called, if a pattern may have opened an array.
    fn callee_after_opening(&self, call: &Compose) -> Option<Ident> {
        let is_opened =
            |it: &SlotId| self.out.slots.get(it.0).is_some_and(|it| !it.parts.is_empty());
        match &Vec::from_iter((call.template)(&[]))[..] {
            [TokenTree::Ident(name), _] if self.arrays.opened.iter().any(is_opened) => {
                Some(name.clone())
            }
            _ => None,
        }
    }

    /// Notes the destructors that run after this pattern has moved out of a slot.
    pub fn note_later_drops(&mut self, slot: SlotId, pattern: &Pattern) {
        if !self.arrays.opened.contains(&slot) {
            return;
        }
        let stays = |binding: &&Binding| {
            let mut uses = self.body.uses.iter().filter(|it| it.variable == binding.variable);
            !binding.by_ref
                && uses.all(|it| {
                    matches!(it.access, Access::Shared | Access::Unique | Access::Inspect)
                        && !it.in_move_closure
                })
        };
        let is_element = |it: &Binding| {
            it.path.last().is_some_and(|it| it.starts_with('[') && !it.contains(".."))
        };
        let scope = self.out.slots[slot.0].scope;
        // In the array's own block, it may drop among the temporaries of the tail.
        let is_apart = !self.body.has_block_before_2024 || self.scopes.len() > scope.0 + 2;
        let is_last = self.slots_from(scope).first() == Some(&slot) && self.native_values == 0;
        if is_apart && pattern.bindings.iter().filter(stays).any(is_element) {
            self.note_unwind(Way::Unwind);
        } else if !is_last || pattern.bindings.iter().any(|it| stays(&it)) {
            self.note_unwind(Way::MayUnwind);
        }
    }
}
