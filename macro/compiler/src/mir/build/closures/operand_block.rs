//! Lowers our `async` block around `join!` or `select!`.
//!
//! Natively their operands are no closure: a variable is moved only when its use is reached. So a use
//! that may move is *parked*, and so is a closure among the operands that may. The probe captures as
//! for any block, and adds room for that.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::quote;

use super::capture::{ClosureCopy, Groups, Timing};
use crate::front::tokens::{braces, local, respanned};
use crate::hir::{Access, Closure, Location, Use, UseId, VarId};
use crate::mir::build::{Copy, Lowerer};

impl Lowerer<'_> {
    /// `inner` has the captures of each closure among the operands, inner ones first.
    pub fn operand_block(
        &mut self,
        block: &Closure,
        inner: &[Vec<UseId>],
        variables: &BTreeMap<VarId, Vec<UseId>>,
    ) -> TokenStream {
        let (mut bindings, mut parked, mut spots) = (TokenStream::new(), Vec::new(), 0);
        for (&variable, uses) in variables {
            self.refuse_refill(uses);
            if self.body.variable(variable).class.is_plain() {
                bindings.extend(self.capture(&self.groups(uses), Timing::AtOnce(None)).code);
                continue;
            }
            let mut borrowing = Vec::new();
            for (closure, uses) in by_closure(uses, inner) {
                let groups = self.groups(&uses);
                if groups.keys().all(Option::is_none) {
                    borrowing.extend(uses);
                    continue;
                }
                let (name, code) = self.park(&groups, closure);
                bindings.extend(code);
                parked.push(name);
                spots += groups.len();
            }
            if !borrowing.is_empty() {
                let groups = Groups::from([(None, borrowing)]);
                bindings.extend(self.capture(&groups, Timing::AtOnce(None)).code);
            }
        }

        let (support, count) = (self.support, Literal::usize_unsuffixed(spots));
        let mut code = self.capturing_places(block, ClosureCopy::Real);
        if self.is_probe() && spots > 0 {
            let room = local("held");
            bindings.extend(quote!(let #room: [#support::Spot; #count] = #support::any();));
            parked = vec![room];
        }
        if !(parked.is_empty() || matches!(self.copy, Copy::View(_))) {
            code = owning(code, &parked);
        }
        let code = self.with_questions(block, code);
        quote!({ #bindings #code })
    }

    /// Gives a name, and statements that bind it. `closure` is the first capture of the closure that the
    /// uses are in.
    fn park(&mut self, groups: &Groups, closure: Option<UseId>) -> (Ident, TokenStream) {
        let (support, uses) = (self.support, Vec::from_iter(groups.values().flatten().copied()));
        let bound = self.capture(groups, Timing::Parked { in_closure: closure.is_some() });
        let (name, mut code) = (bound.name, bound.code);
        let takes_all = |it: &Use| match closure {
            None => it.access == Access::Value && it.is_whole(),
            Some(_) => it.in_move_closure && it.closure_depth == 2,
        };
        let source = match (self.copy, closure) {
            // The variable's own slot has the room for it.
            (Copy::Probe, _) if uses.iter().all(|&id| takes_all(self.body.use_(id))) => {
                code.extend(quote!(let #name = #support::Ty::of(&#name.0);));
                quote!(#support::Place(#name.any()))
            }
            (Copy::Probe | Copy::View(_), _) => return (name, code),
            (Copy::Machine(_), None) => quote!(#support::Parked::now(&#name)),
            (Copy::Machine(_), Some(closure)) => {
                let sources = groups.keys().enumerate().map(|(at, moved)| {
                    let at = (groups.len() > 1).then(|| syn::Index::from(at)).into_iter();
                    let source = quote!(#name #(.#at)*);
                    if moved.is_some() { quote!(#support::Parked::now(&#source)) } else { source }
                });
                let unparking = quote!(let mut #name = (#(#sources),*););
                self.closures.unparking.entry(closure).or_default().extend(unparking);
                return (name, code);
            }
        };
        for id in uses {
            self.closures.captures.get_mut(&id).expect("it has just been bound").source =
                source.clone();
        }
        (name, code)
    }

    /// A statement that fails to compile if `mode` moves, and so would leave a part of the variable.
    pub fn forbid_rest_in_operand(&self, id: UseId, mode: &TokenStream) -> TokenStream {
        let (use_, support) = (self.body.use_(id), self.support);
        let mode = respanned(mode.clone(), use_.ident.span());
        // The operand takes all of a `Box` along with what it holds.
        let is_all_of_a_box = use_.location == Location::default().join(&use_.path).pointee()
            && self.context.liveness.is_final(id);
        match use_.access == Access::Pattern || use_.indirect && !is_all_of_a_box {
            true => quote!(#support::only_borrowed_by_operand(#mode);),
            false => TokenStream::new(),
        }
    }

    /// The block would drop the old value, which it cannot tell to be gone. Nor does the flow see it set a slot.
    fn refuse_refill(&mut self, uses: &[UseId]) {
        let body = self.body;
        let (variable, id) = (body.variable_of(uses[0]), body.use_(uses[0]).variable);
        let assignments = uses.iter().map(|&id| body.use_(id));
        let mut assignments =
            assignments.filter(|it| it.access == Access::Assign && it.closure_depth == 1);
        let may_empty = |assigned: &Use, (at, it): (usize, &Use)| {
            let moves = it.in_move_closure
                || it.could_move(variable) && self.may_leave_it_empty(UseId(at))
                || self.body.changing_mentions.contains(&UseId(at))
                    && self.context.liveness.is_final(UseId(at));
            it.variable == id && moves && it.location.overlaps(&assigned.location)
        };
        let end =
            if self.targets.is_empty() { uses[uses.len() - 1].0 + 1 } else { body.uses.len() };
        let refill = assignments.find(|assigned| {
            !variable.initialised
                || !variable.class.is_plain()
                    && body.uses[..end].iter().enumerate().any(|it| may_empty(assigned, it))
        });
        if let Some(refill) = refill {
            let message = "#[unsugar] cannot let an operand of `join!` or `select!` assign a variable that \
                           may have no value; bind that operand with `let` first";
            self.refuse(refill.ident.span(), message);
        }
    }
}

/// The uses in each outermost closure, with its first capture, and each other use by itself.
fn by_closure(uses: &[UseId], inner: &[Vec<UseId>]) -> Vec<(Option<UseId>, Vec<UseId>)> {
    let mut units: Vec<(Option<UseId>, Vec<UseId>)> = Vec::new();
    for &id in uses {
        let closure = inner.iter().rfind(|it| it.contains(&id)).map(|it| it[0]);
        match units.last_mut().filter(|it| closure.is_some() && it.0 == closure) {
            Some((_, uses)) => uses.push(id),
            None => units.push((closure, vec![id])),
        }
    }
    units
}

/// Makes an `async` block capture these variables by value.
fn owning(block: TokenStream, names: &[Ident]) -> TokenStream {
    let [keyword, TokenTree::Group(body)] = &Vec::from_iter(block)[..] else {
        unreachable!("that is an `async` block");
    };
    let code = body.stream();
    let body =
        braces(body.span(), quote!(if false { ::core::mem::forget((#(#names,)*)); loop {} } #code));
    quote!(#keyword #body)
}
