//! Lowers closures in which a macro names `self`.
//!
//! No `let` can declare that name, and a macro may print it. So the poll loop of such a method is a
//! closure that has captured the method's `self`. It has no value until one is lent to it.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ExprClosure, Pat};

use crate::front::tokens::{local, outer_label};
use crate::hir::{Access, Closure, UseId, VarId};
use crate::mir::build::macros::loan::Terms;
use crate::mir::build::{Home, Lowerer};

/// The value that a `move` closure takes as its `self`.
pub enum Receiver {
    Whole(TokenStream),
    /// A copy, of which the closure takes some fields.
    Copy(TokenStream),
}

impl Lowerer<'_> {
    /// A use of `self` by a macro in the closure, unless an outer closure has seen to it.
    pub fn self_in_macro(&self, closure: &Closure) -> Option<UseId> {
        closure.captures.iter().copied().find(|&id| {
            let use_ = self.body.use_(id);
            use_.access == Access::Macro && use_.ident == "self" && self.is_stored(use_)
        })
    }

    /// A closure that borrows `self`, or copies a shared reference.
    pub fn closure_on_self(
        &mut self,
        closure: &Closure,
        id: UseId,
        mut variables: BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        let (variable, name) = (self.body.use_(id).variable, &self.body.use_(id).ident);
        let (loan, home) = (self.loan(id, Terms::InPlace), self.homes[variable.0]);
        variables.remove(&variable);
        (self.homes[variable.0], self.closures.names_self) = (Home::Native, true);
        let code = self.closure_over(closure, &variables);
        (self.homes[variable.0], self.closures.names_self) = (home, false);
        match home {
            _ if self.is_probe() => code,
            Home::Slot(slot) if closure.is_move => {
                let slot = self.name(slot);
                quote!({ #name = #slot.get(); #code })
            }
            Home::Slot(slot) if self.can_lend_a_copy(closure, id) => {
                let slot = self.name(slot);
                self.out.lends_a_copy_of_self = true;
                quote!({ #name = #slot.get(); #code })
            }
            _ => self.lend(&[loan], code),
        }
    }

    /// Only at the end of plain blocks does a closure learn its parameters' types from its caller.
    fn can_lend_a_copy(&self, closure: &Closure, id: UseId) -> bool {
        let (variable, head) = (self.body.variable_of(id), &closure.head);
        let lacks_a_type = |it: ExprClosure| it.inputs.iter().any(|it| !matches!(it, Pat::Type(_)));
        syn::parse2(quote!(#head {})).is_ok_and(lacks_a_type)
            && variable.class.is_reference()
            && !(variable.mutable || self.body.pointer_signs.any())
            && self.macros.holding == 0
            && self.closures.inside.is_none()
    }

    /// Makes a `move` closure inside another, which captures only `self` and so is a `self` itself.
    /// The inner one's other variables, or their slots, are its arguments.
    pub fn moving_self(
        &mut self,
        closure: &Closure,
        (id, value): (UseId, &TokenStream),
        code: &TokenStream,
    ) -> TokenStream {
        let (body, support) = (self.body, self.support);
        let mut others = body.by_variable(&closure.captures);
        others.remove(&body.use_(id).variable);
        let (mut arguments, mut parameters) = (Vec::new(), Vec::new());
        for (&variable, uses) in &others {
            let name = match self.homes[variable.0] {
                Home::Slot(slot) | Home::Alias(slot) => self.name(slot),
                Home::Native => body.variable(variable).name.clone(),
            };
            let is_native = self.homes[variable.0] == Home::Native;
            if is_native
                && (!self.takes_whole(variable, uses) || self.rests_on_a_macro(variable, uses))
            {
                self.refuse_capture(uses[0]);
            }
            arguments.push(quote!(#name));
            parameters.push(quote!(mut #name));
        }
        let (name, maker, made) = (&body.use_(id).ident, local("maker"), local("made"));
        let typed = outer_label("typed", code.clone());
        quote!(#typed: {
            let (#maker, #made) = (#support::Ty::new(), #support::Ty::new());
            if false { loop {} break #typed #made.any() }
            if false {
                loop {}
                #maker.takes((#(#arguments,)*), #made, move |(#(#parameters,)*)| { let _whole = &#name; #code });
            }
            #support::call_capturing(#maker, #value, (#(#arguments,)*))
        })
    }
}
