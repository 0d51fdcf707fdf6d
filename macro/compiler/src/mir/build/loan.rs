//! Shows stored variables to a macro under their own names, and where they lie.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::place::Base;
use super::{Home, Lowerer, ScopeId};
use crate::front::tokens::{local, outer_label, text};
use crate::hir::{Access, Class, Expr, MacroHint, UnknownMacro, Use, UseId};
use crate::mir::{NodeId, SlotId};

#[derive(Clone)]
pub(super) struct Loan {
    pub id: UseId,
    pub terms: Terms,
    place: TokenStream,
    /// The slot that is all of the variable, outside any closure.
    pub slot: Option<SlotId>,
    /// The use of that slot in the flow.
    pub node: NodeId,
    /// Whether the macro may need more than to read it.
    pub is_doubtful: bool,
    /// Whether it must not change the variable, whatever the terms allow.
    is_frozen: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Terms {
    /// In a match guard, a binding names its place, and can only be read.
    Alias,
    /// The macro gets a copy of a reference.
    Copied,
    /// The macro goes into a closure, whose capture is pointed at the slot.
    InPlace,
}

/// What drops the value of an expression, if the destructor of one of its temporaries panics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// It leaks, as natively.
    None,
    Variable,
}

impl Loan {
    /// On terms that let the macro change the variable, if it could want to.
    pub fn to_change(&self) -> Self {
        Self { terms: if self.is_doubtful { Terms::InPlace } else { self.terms }, ..self.clone() }
    }
}

impl Lowerer<'_> {
    /// `None` if the macro sees the variable anyway.
    pub(super) fn terms(&self, id: UseId, call: &UnknownMacro) -> Option<Terms> {
        let (place, variable) = (self.variable(id), self.body.variable_of(id));
        let is_fixed = variable.initialised && !variable.mutable;
        let may_copy = is_fixed && !self.body.pointer_signs.any();
        Some(match place.base {
            Base::Native(_) => return None,
            Base::Variable(..) if place.steps.is_empty() => match variable.class {
                class if variable.name == "self" && class.is_reference() && may_copy => {
                    Terms::Copied
                }
                _ if variable.name == "self" => Terms::InPlace,
                Class::UniqueRef if is_fixed && !call.hint.only_reads() => {
                    if may_copy {
                        Terms::Copied
                    } else {
                        Terms::InPlace
                    }
                }
                _ => Terms::Alias,
            },
            _ => Terms::Alias,
        })
    }

    /// Adds the loans that a macro needs to `loans`.
    pub(super) fn add_loans(&mut self, call: &UnknownMacro, loans: &mut Vec<Loan>) {
        for &id in &call.mentions {
            let Some(terms) = self.terms(id, call) else { continue };
            let (loan, variable) = (self.loan(id, terms), self.body.use_(id).variable);
            let is_doubtful = self.may_need_more(id, call) && loan.slot.is_some();
            // A part of `self` may be gone, which a macro that only reads cannot then assign.
            let is_frozen =
                call.hint.only_reads() && terms == Terms::InPlace && self.may_have_parts(id);
            if terms == Terms::InPlace && !is_frozen {
                let support = self.support;
                self.note_change(&loan, quote!(#support::UNIQUE));
            }
            match loans.iter_mut().find(|it| self.body.use_(it.id).variable == variable) {
                Some(earlier) => {
                    earlier.is_doubtful |= is_doubtful;
                    earlier.is_frozen &= is_frozen;
                    earlier.terms =
                        if earlier.terms == Terms::Alias { terms } else { earlier.terms };
                }
                None => loans.push(Loan { is_doubtful, is_frozen, ..loan }),
            }
        }
    }

    pub(super) fn loan(&mut self, id: UseId, terms: Terms) -> Loan {
        let place = self.variable(id);
        let slot = match place.base {
            Base::Variable(slot, _) if place.steps.is_empty() => Some(slot),
            _ => None,
        };
        let (node, place) = (NodeId(self.out.flow.len()), self.in_place(&place));
        Loan { id, terms, place, slot, node, is_doubtful: false, is_frozen: false }
    }

    /// Whether the macro could change or move the variable, and the slot surely has its value.
    pub(super) fn may_need_more(&self, id: UseId, call: &UnknownMacro) -> bool {
        let (variable, liveness) = (self.body.variable_of(id), self.context.liveness);
        let may_move =
            !variable.class.is_plain() && (liveness.is_final(id) || call.hint == MacroHint::Fails);
        // Liveness does not keep a `move` closure from taking what a later use needs.
        let is_taken =
            self.uses_before(id).any(|it| it.in_move_closure) && !variable.class.is_plain();
        (variable.mutable || may_move)
            && variable.initialised
            && !is_taken
            && !call.hint.only_reads()
            && self.terms(id, call) == Some(Terms::Alias)
    }

    fn may_have_parts(&self, id: UseId) -> bool {
        let variable = self.body.variable_of(id);
        variable.mutable
            && self.uses_before(id).any(|it| it.could_move(variable) || it.in_move_closure)
    }

    /// The uses of the same variable that may have run before this one.
    fn uses_before(&self, id: UseId) -> impl Iterator<Item = &Use> {
        let end = if self.targets.is_empty() { id.0 } else { self.body.uses.len() };
        let variable = self.body.use_(id).variable;
        self.body.uses[..end].iter().filter(move |it| it.variable == variable)
    }

    fn lent_name(&self, loan: &Loan) -> &Ident {
        &self.body.use_(loan.id).ident
    }

    /// Puts what makes the loans around `code`.
    pub(super) fn lend(&self, loans: &[Loan], code: TokenStream) -> TokenStream {
        self.lend_for(loans, code, Owner::None)
    }

    pub(super) fn lend_for(
        &self,
        loans: &[Loan],
        mut code: TokenStream,
        owner: Owner,
    ) -> TokenStream {
        let (support, is_enclosed) =
            (self.support, loans.iter().any(|it| it.terms == Terms::InPlace));
        let is_in_closure = |it: &Loan| {
            let is_real = self.lent_name(it) == "self" && self.is_probe();
            it.terms == Terms::InPlace && it.slot.is_some() && !is_real
        };
        let owner = if loans.iter().any(is_in_closure) { owner } else { Owner::None };
        let (mut in_place, mut copies, mut receiver) = (Vec::new(), TokenStream::new(), None);
        let (mut is_scoped, result) = (false, local("result"));
        let fill = |code| quote!(#result.fill(#support::like(|| { loop {} #result.ty() }), #code));
        if owner == Owner::Variable {
            code = fill(code);
        }
        for loan in loans {
            let (name, place) = (self.lent_name(loan), &loan.place);
            if loan.is_frozen && !self.is_probe() {
                code = quote!(#support::dropping(&&#name, #code));
            }
            match (loan.terms, loan.slot.map(|slot| self.name(slot))) {
                // The probe has the real one.
                _ if name == "self" && self.is_probe() => {}
                (Terms::Copied, Some(slot)) if name == "self" && !is_enclosed => {
                    receiver = Some((name, slot));
                }
                (Terms::Copied, Some(slot)) if name != "self" => {
                    copies.extend(quote!(let mut #name = #slot.get();));
                }
                (Terms::Copied | Terms::InPlace, Some(slot)) => in_place.push((name, slot)),
                _ => {
                    let lent = outer_label("lent", code.clone());
                    code = quote!(#lent: { match *&#place { #name if break #lent (#code) => loop {}, _ => loop {} } });
                    is_scoped = true;
                }
            }
        }
        if !is_scoped {
            code = quote!(match () { () => #code });
        }
        if let Some((name, slot)) = receiver {
            // The second assignment fails to compile if something still borrows our `self`.
            let release = quote!(if false { #name = #support::any() });
            code = quote!({ #name = #slot.get(); #support::then(#code, #release) });
        }
        if !copies.is_empty() {
            code = quote!({ #copies #code });
        }
        let code = match owner {
            _ if in_place.is_empty() => code,
            Owner::Variable => self.in_closure_on(&in_place, &code),
            Owner::None => self.in_closure_on(&in_place, &fill(code)),
        };
        quote!((#code))
    }

    /// Runs `code`, which fills `result`, in a closure in which each name is the variable in its slot.
    fn in_closure_on(&self, variables: &[(&Ident, Ident)], code: &TokenStream) -> TokenStream {
        let (support, frame) = (self.support, local("frame"));
        let [result, closure, step, value, it] =
            ["result", "closure", "step", "value", "it"].map(local);
        let (names, slots): (Vec<_>, Vec<_>) = variables.iter().map(|it| (it.0, &it.1)).unzip();
        // The poll loop has a `self` already, with no value in it.
        let (stand_ins, sources): (Vec<_>, Vec<_>) =
            variables.iter().filter(|it| it.0 != "self").map(|it| (it.0, &it.1)).unzip();
        let (typed, unchecked) =
            (outer_label("typed", code.clone()), self.is_probe().then(|| quote!(loop {})));
        quote!(#typed: {
            let #result = #support::Lent::new();
            if false { loop {} break #typed #result.ty().any() }
            #(let mut #stand_ins = #sources.place().read();)*
            let mut #closure = #support::redirected(
                [#(#support::redirection(&raw const #names, #slots.place())),*],
                || {
                    #unchecked
                    if false { #(let _whole = &#names;)* return #frame.cancel() }
                    #code;
                    #frame.cancel()
                },
                |#it| { loop {} #it },
            );
            #(::core::mem::forget(#stand_ins);)*
            let #step = #closure();
            match #result.or(#step) {
                ::core::result::Result::Ok(#value) => #value,
                ::core::result::Result::Err(#step) => return #step,
            }
        })
    }

    /// As `lend`, for a macro that may change or move the variables. rustc tells whether it does, by
    /// the kind of a closure around it, and only the form for that answer is borrow-checked.
    pub(super) fn lend_as_needed(
        &mut self,
        loans: &[Loan],
        expr: &Expr,
        code: TokenStream,
    ) -> TokenStream {
        let read = self.lend(loans, code.clone());
        let first = loans.iter().find(|it| it.is_doubtful).and_then(|it| it.slot);
        let Some(first) = first.filter(|_| !expr.jumps) else { return read };
        let mode = self.new_question(first);
        loans.iter().filter(|it| it.is_doubtful).for_each(|it| self.note_change(it, quote!(#mode)));
        if self.is_probe() {
            let asking = self.ask_kind(&mode, loans, expr, &code);
            return quote!(({ #asking #read }));
        }

        let hidden = quote!({ #mode.only_if_unique(); #code });
        let change = self.lend(&loans.iter().map(Loan::to_change).collect::<Vec<_>>(), hidden);
        let mut whole = quote!(if #mode.changes() { #mode.only_if_unique(); #change });
        let mut last = quote!(#mode.unless_unique(););
        let can_move = |it: &Loan| expr.as_macro().is_some_and(|call| self.can_check_out(it, call));
        let (moved, others): (Vec<_>, Vec<_>) = loans.iter().cloned().partition(can_move);
        if !moved.is_empty() && others.iter().all(|it| it.terms != Terms::InPlace) {
            let moving = self.checked_out(&moved, &self.lend(&others, code));
            whole.extend(quote!(else if #mode.moves() { #mode.only_if_moved(); #moving }));
            last.extend(quote!(#mode.unless_moved();));
        }
        quote!((#whole else { #last #read }))
    }

    /// A statement that asks what `code` does to the doubtful variables. It gets the others anew.
    fn ask_kind(
        &self,
        mode: &Ident,
        loans: &[Loan],
        expr: &Expr,
        code: &TokenStream,
    ) -> TokenStream {
        let (support, frame, closure) = (self.support, local("frame"), local("closure"));
        let (mut outside, mut inside) = (TokenStream::new(), TokenStream::new());
        for loan in loans.iter().filter(|it| self.lent_name(it) != "self") {
            let (name, place) = (self.lent_name(loan), &loan.place);
            let side = if loan.is_doubtful { &mut outside } else { &mut inside };
            side.extend(quote!(let mut #name = #support::read(&#place);));
        }
        let uses = self.body.uses[expr.uses()].iter();
        let natives = uses.filter(|it| !self.is_stored(it) && it.variable < expr.first_variable);
        for name in natives.map(|it| self.native_name(&it.ident)) {
            let ty = local(&format!("{}_type", text(&name)));
            outside.extend(quote!(let #ty = #support::Ty::of(&#name);));
            inside.extend(quote!(let mut #name = #ty.any();));
        }
        quote!({
            #outside
            let #closure = || { loop {} if false { return #frame.cancel() } #inside #code; loop {} };
            #mode.tie(#support::kind_of(#closure));
        })
    }

    /// Whether nothing could tell if the variable were on the stack while the macro runs.
    fn can_check_out(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let (body, liveness) = (self.body, self.context.liveness);
        let (id, variable) = (body.use_(loan.id).variable, body.variable_of(loan.id));
        let is_partial = |it: &Use| !it.is_whole() || it.access == Access::Pattern;
        let mut later = body.uses.iter().enumerate().skip(loan.id.0);
        let may_lose_a_part = !self.targets.is_empty()
            && later.any(|(at, it)| {
                let is_last = liveness.is_last(UseId(at)) || it.access == Access::Pattern;
                it.variable == id && it.could_move(variable) && is_partial(it) && is_last
            });
        let is_whole = loan.slot.is_some_and(|it| self.out.slots[it.0].parts.is_empty());
        // A borrow matters only if the macro can reach it. The type of an argument rules that out.
        let is_borrowed = call.borrowed.as_ref().map_or(variable.borrowed, |it| it.contains(&id));
        let may_hold_borrow = |&other: &UseId| {
            let other = body.use_(other).variable;
            other != id
                && body.variable(other).class != Class::Scalar
                && body.parameters.iter().all(|it| it.variable != other)
        };
        loan.is_doubtful
            && is_whole
            && !may_lose_a_part
            && call.reaches.iter().all(|&it| body.use_(it).variable != id)
            && !(is_borrowed && call.mentions.iter().any(may_hold_borrow))
            && !body.pointer_signs.concern(&variable.name)
            // Later values must drop first, which only slots can be made to do.
            && self.native_values == 0
            && matches!(self.homes[id.0], Home::Slot(_))
    }

    /// Moves variables to the stack for a macro that moves one on its way out, and back after it. If
    /// it returns or panics, guards drop the slots that are due before them.
    fn checked_out(&self, loans: &[Loan], code: &TokenStream) -> TokenStream {
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for slot in self.slots_from(ScopeId::OUTERMOST).into_iter().rev() {
            let guard = self.name(slot);
            match loans.iter().find(|it| it.slot == Some(slot)).map(|it| self.lent_name(it)) {
                Some(name) => {
                    before.extend(quote!(let mut #name = #guard.take();));
                    after.extend(quote!(#guard.set(#name);));
                }
                None if before.is_empty() || self.out.slots[slot.0].plain => {}
                None => {
                    let scope = local(&format!("{}_scope", text(&guard)));
                    before.extend(quote!(let #scope = #guard.scope();));
                    after.extend(quote!(#scope.disarm();));
                }
            }
        }
        let value = local("value");
        quote!({ #before let #value = #code; #after #value })
    }
}
