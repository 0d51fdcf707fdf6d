//! Lets a macro that awaits move a variable of which syntax does not tell, as in `tri!(response.text().await)`.
//!
//! The macro's closure has a second form, which begins by reading the variable out of its slot. rustc's answer
//! picks one. To the flow, the slot stays full until the macro has ended.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::Awaiting;
use super::copies::Copies;
use crate::front::tokens::{is_mark, local, rewrite, same_name};
use crate::hir::{Class, Passing, Standing, UnknownMacro, could_name_variable};
use crate::mir::SlotId;
use crate::mir::build::macro_moves::spending::ending_borrows;
use crate::mir::build::macros::extension::beside_ballasts;
use crate::mir::build::macros::loan::Loan;
use crate::mir::build::{Lowerer, Retention};

/// The one variable that the second form takes.
pub struct Doubted<'a> {
    pub name: &'a Ident,
    pub slot: SlotId,
    /// It moves if the macro moves any of the variable.
    pub mode: Ident,
    pub fate: Fate,
}

/// What becomes of it if the macro gives a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// The closure keeps what is left, and drops in the variable's turn. So it must end its statement itself.
    Kept,
    /// Nothing is left, as the size of a block that never runs confirms.
    UsedUp,
    /// It goes back into its slot, for the macro moves it only on its way out.
    PutBack,
}

/// Whether the tokens have the name without a `&` before it.
fn has_unborrowed(tokens: &TokenStream, name: &Ident) -> bool {
    let mut is_found = false;
    rewrite(tokens.clone(), &mut |tokens, at| {
        let is_borrowed = match &tokens[..at] {
            [.., mark, TokenTree::Ident(word)] => is_mark(mark, "&") && word == "mut",
            before => before.last().is_some_and(|it| is_mark(it, "&*")),
        };
        is_found |= matches!(&tokens[at], TokenTree::Ident(it) if same_name(it, name))
            && could_name_variable(tokens, at)
            && !is_borrowed;
        None
    });
    is_found
}

impl<'a> Lowerer<'a> {
    /// Chooses the variable that the macro is most likely to move, among those that stay in their slots.
    pub(super) fn doubted(&mut self, it: &Awaiting<'_>, loans: &[Loan]) -> Option<Doubted<'a>> {
        if self.wants_written_types() {
            return None;
        }
        let candidates = loans.iter().filter_map(|loan| Some((loan, self.fate_of(loan, it)?)));
        let (loan, fate) = candidates.max_by_key(|(loan, _)| {
            let is_receiver = it.call.passing(loan.id) == Some(Passing::Receiver);
            let is_returned =
                it.call.seems_to_leave && it.call.passing(loan.id) == Some(Passing::Whole);
            (is_returned, self.context.liveness.is_final(loan.id), !is_receiver, loan.id)
        })?;
        let (name, slot) = (&self.body.use_(loan.id).ident, loan.slot?);
        // A part with no destructor may be left, and an earlier borrow of that.
        if it.call.borrowed.contains_key(&self.body.use_(loan.id).variable) {
            self.slot(slot).retention = self.slot(slot).retention.max(Retention::Scope);
        }
        Some(Doubted { name, slot, mode: self.new_question(slot), fate })
    }

    fn fate_of(&self, loan: &Loan, it: &Awaiting<'_>) -> Option<Fate> {
        let (call, use_, variable) =
            (it.call, self.body.use_(loan.id), self.body.variable_of(loan.id));
        let is_argument = call.arguments.contains(&use_.variable);
        let may_go = match variable.class {
            Class::Unknown => has_unborrowed(&call.tokens, &use_.ident) && !variable.seems_unique,
            Class::Pointer => is_argument,
            _ => false,
        };
        let slot = &self.out.slots[loan.slot?.0];
        let can_go =
            variable.initialised && variable.name != "self" && self.can_check_out(loan, call);
        if !(may_go && can_go && self.is_new_each_round(slot)) {
            return None;
        }
        let is_final = self.context.liveness.is_final(loan.id);
        let stands_alone =
            matches!(self.body.awaits[it.site.0].standing, Standing::Statement | Standing::Bound);
        if is_final && stands_alone && self.is_unshared(loan, call) {
            Some(Fate::Kept)
        } else if is_argument && (call.seems_to_leave || !is_final) {
            (!call.may_be_guarded(use_.variable)).then_some(Fate::PutBack)
        } else {
            (is_final && self.names_only_all_of(loan, call)).then_some(Fate::UsedUp)
        }
    }

    fn names_only_all_of(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let mentions = call.mentions.iter().map(|&id| self.body.use_(id));
        mentions
            .filter(|it| it.variable == self.body.use_(loan.id).variable)
            .all(|it| it.is_whole())
    }

    /// Statements for the probe, which ask whether the macro moves the variable, and confirm its fate.
    pub(super) fn ask_about(
        &mut self,
        doubted: &Doubted<'_>,
        it: &Awaiting<'_>,
        copies: &Copies<'_>,
    ) -> TokenStream {
        let (Doubted { name, mode, .. }, support) = (doubted, self.support);
        let (slot, [closure, any_await]) =
            (self.name(doubted.slot), ["closure", "held"].map(local));
        let (definitions, declared) =
            (&it.call.definitions, quote!(let mut #name = #slot.ty().any();));
        let copy = self.like_the_value(it, it.call.tokens.clone(), copies);
        let block = self.block_for_a_copy(copies, Some(name), &quote!(loop {} #definitions #copy));
        let mut asking = quote!({
            #declared
            let #closure = || { loop {} ::core::mem::forget(#block) };
            #mode.tie(#support::kind_of(#closure));
        });
        if doubted.fate == Fate::UsedUp {
            asking.extend(self.confirm_taken_whole((name, &quote!(*#slot.place())), mode, &block));
            let copy = self.without_awaits(quote!(#definitions #copy));
            let weighed = beside_ballasts(
                support,
                &quote! {
                    #declared
                    { let #any_await: #support::AnyAwait = #support::any(); #copy }
                },
            );
            let (question, block) = (
                self.weigh_the_rest(name, mode),
                self.block_for_a_copy(copies, Some(name), &weighed),
            );
            asking.extend(quote!(#question.is_like(#support::weighed(#block));));
        }
        self.check(asking)
    }

    /// A statement that marks the slot as empty, if the second form has run.
    pub(super) fn leaving(&self, Doubted { slot, mode, .. }: &Doubted<'_>) -> TokenStream {
        let slot = self.name(*slot);
        if self.is_probe() { TokenStream::new() } else { quote!(#slot.leave_if(#mode);) }
    }

    /// Statements that begin the first form inside the loop that catches a jump. Were the macro to move the variable,
    /// the borrow checker would see it do so twice.
    pub(super) fn in_each_round(&self, Doubted { name, mode, .. }: &Doubted<'_>) -> TokenStream {
        let support = self.support;
        match self.is_probe() {
            true => quote!(let _captured = &#mode; #name = #support::any();),
            false => quote!(#mode.unless_moved();),
        }
    }

    /// Statements that begin the second form, and others for when the macro has its value.
    pub(super) fn reading_out(
        &self,
        Doubted { name, fate, .. }: &Doubted<'_>,
    ) -> (TokenStream, TokenStream) {
        let (support, home) = (self.support, local("old"));
        if *fate != Fate::PutBack {
            return (quote!(let mut #name = #support::read(&#name);), TokenStream::new());
        }
        // The probe's block must pass the borrow checker even if the macro's value borrows the variable.
        let (ending, value) = match self.is_probe() {
            true => (TokenStream::new(), quote!(#support::any())),
            false => (ending_borrows(name), quote!(#name)),
        };
        (
            quote!(let #home = &raw mut #name; let mut #name = #home.read();),
            quote!(#ending #home.write(#value);),
        )
    }
}
