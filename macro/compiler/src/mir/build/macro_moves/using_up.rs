//! Lets a macro use up a variable that is all of an argument, as in `boxed!(text)`.
//!
//! Nothing shows whether it moves that or borrows it, and a rule may want the bare name, so the use cannot be
//! [marked](super::spending). The machine has a form for each answer, and the size of a block that never runs
//! confirms that a move leaves nothing to drop.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::macro_copies::Using;
use crate::front::tokens::{local, parens};
use crate::hir::{Expr, MacroHint, Passing, UnknownMacro};
use crate::mir::build::macros::extension::beside_ballasts;
use crate::mir::build::macros::held_macro::{Around, Held, Taking};
use crate::mir::build::macros::loan::Loan;
use crate::mir::build::{Copy, Lowerer, Retention};

/// The variable that a held macro may use up.
#[derive(Clone)]
pub struct Offer {
    /// It moves if the macro does.
    mode: Ident,
    /// What stands for the fields of [`Held`] in that case.
    loans: Vec<Loan>,
    taking: Taking,
    likeness: Likeness,
}

/// What the values of the two forms have in common. If the macro makes a closure, they differ in type.
#[derive(Clone, Copy)]
pub enum Likeness {
    None,
    /// They are futures with one output.
    Output,
    Type,
}

impl Lowerer<'_> {
    /// Whether a macro that moves this variable is taken to do so on its way on. A held one can do no else.
    pub fn is_offered(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        call.passing(loan.id) == Some(Passing::Whole)
            && call.hint == MacroHint::None
            && (self.macros.holding > 0 || !call.seems_to_leave)
            && self.can_leave_for_good(loan, call)
    }

    /// Notes the move in the flow, and gives statements for the probe. If `mode` moves, the build fails unless
    /// `code` leaves nothing of the variable.
    pub fn use_up(
        &mut self,
        (loan, mode): (&Loan, &Ident),
        (loans, expr): (&[Loan], &Expr),
        (code, using): (&TokenStream, Using<'_>),
    ) -> TokenStream {
        let (slot, name) =
            (loan.slot.expect("it can be checked out"), self.lent_name(loan).clone());
        self.maybe_take(slot, &quote!(#mode));
        // A part with no destructor may be left, and an earlier borrow of that.
        if loan.was_borrowed {
            self.slot(slot).retention = self.slot(slot).retention.max(Retention::Scope);
        }
        let (support, question) = (self.support, self.weigh_the_rest(&name, mode));
        let (types, others) = self.all_anew_but(&|it| it.id == loan.id, loans, expr);
        let (place, returns, statement) = (&loan.place, self.returning_alike(), using(code));
        let weighed =
            beside_ballasts(support, &quote!(let mut #name = #support::read(&#place); #statement;));
        let jumps = expr.as_macro().map_or(&[][..], |it| &it.jumps);
        let round = self.taking_jumps(jumps, &quote!(#others #weighed));
        self.check(quote!({
            #types
            #question.is_like(#support::weighed(async { #returns #round loop {} }));
        }))
    }

    /// For a held expression, which takes the `spent` variables in any case. Gives statements for the probe too.
    pub fn offer(
        &mut self,
        (loan, likeness): (&Loan, Likeness),
        (spent, loans, around): (&[Loan], &[Loan], &Around),
        (expr, code, using): (&Expr, &TokenStream, Using<'_>),
    ) -> (Offer, TokenStream) {
        let mode = self.new_question(loan.slot.expect("it can be checked out"));
        let (all, is_it) = ([spent, loans].concat(), |it: &Loan| it.id == loan.id);
        let mut asking = self.ask_kind((&mode, &is_it), &all, expr, (code, using));
        asking.extend(self.use_up((loan, &mode), (&all, expr), (code, using)));
        if loan.may_be_guarded {
            asking.extend(self.confirm_all_of((loan, &mode), (&all, expr), (code, using)));
        }
        let taken = [spent, std::slice::from_ref(loan)].concat();
        let loans = loans.iter().filter(|it| !is_it(it)).cloned().collect();
        (Offer { mode, loans, taking: self.taking(around, &taken), likeness }, asking)
    }

    /// Runs a held expression in the form that its macro needs.
    pub fn run_with_offer(&mut self, held: Held) -> TokenStream {
        let room = held.room.clone();
        let offer = held.offer.clone().filter(|_| !matches!(self.copy, Copy::View(_)));
        let Some(Offer { mode, loans, taking, likeness }) = offer else {
            return self.run_catching(held, &room, &TokenStream::new());
        };
        let (moving, [rooms, spare, borrowed]) =
            (Held { loans, taking, ..held.clone() }, ["rooms", "copy", "held"].map(local));
        if self.is_probe() {
            // This form passes the borrow checker in either case. The other needs two words for its loan.
            let sizing = quote!(let #spare = [0_usize; 2]; let #borrowed = (&#mode, &#spare););
            return self.run_catching(moving, &room, &sizing);
        }
        let [moved, lent] = [quote!(#mode.only_if_moved();), quote!(#mode.unless_moved();)];
        let moving = self.run_catching(moving, &quote!(&mut *#rooms.0), &moved);
        let lending = self.run_catching(held, &quote!(&mut *#rooms.1), &lent);
        let by_mode = |moving, lending| {
            quote!(match #mode.two_rooms(#room) {
                #rooms if #mode.moves() => { #moved #moving }
                #rooms => { #lent #lending }
            })
        };
        let either = match likeness {
            Likeness::Type => return parens(Span::call_site(), by_mode(moving, lending)),
            Likeness::Output => quote!(either_future),
            Likeness::None => quote!(either),
        };
        let made = by_mode(
            quote!(::core::result::Result::Ok(#moving)),
            quote!(::core::result::Result::Err(#lending)),
        );
        quote!(#mode.#either(#made))
    }
}
