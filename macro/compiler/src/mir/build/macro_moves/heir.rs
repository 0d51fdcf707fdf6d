//! Lets a macro move any part of a variable that nothing has borrowed. A held block takes the variable, and so
//! rustc drops what is left.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::changing_macro::by_mobility;
use super::spending::ending_borrows;
use crate::mir::build::macros::held_macro::{Held, Holding};
use crate::mir::build::macros::hidden_jumps::Catch;
use crate::mir::build::macros::loan::{Handing, Loan, Moving};
use crate::mir::build::macros::region::Region;
use crate::mir::build::{Lowerer, Role, ScopeId, Sizing};
use crate::mir::{Action, SlotId};

/// What becomes of the variables of a macro that runs in a held block.
pub struct Keeping {
    /// The block keeps what is left of these.
    kept: Vec<Loan>,
    /// It takes these too, and puts back those that the macro does not use up.
    returned: Vec<Loan>,
    others: Vec<Loan>,
    /// The one of the kept in whose turn the block drops.
    last: SlotId,
}

impl Keeping {
    pub fn returns(&self, loan: &Loan) -> bool {
        self.returned.iter().any(|it| it.id == loan.id)
    }
}

impl Lowerer<'_> {
    /// Moves variables into a held block, which keeps what the macro leaves of them until they are due.
    pub fn keeping_the_rest(
        &mut self,
        (region, Keeping { kept, returned, others, last }): (&Region, Keeping),
        (mode, spent): (&Ident, &[(Loan, Ident)]),
        code: &TokenStream,
        catch: Option<&Catch>,
    ) -> TokenStream {
        let slots: Vec<_> = kept.iter().filter_map(|it| it.slot).collect();
        let taken = [kept, returned.clone()].concat();
        let (before, mut after) = self.checking_out(&taken);
        after.extend(returned.iter().map(|loan| {
            let (ending, set) = (
                ending_borrows(self.lent_name(loan)),
                self.putting_in_their_slots(std::slice::from_ref(loan)),
            );
            match spent.iter().find(|it| it.0.id == loan.id) {
                None => quote!(#ending #set),
                Some((_, own)) if self.is_probe() => quote!(let _captured = &#own; #ending #set),
                Some((_, own)) => quote!(if !#own.moves() { #own.unless_moved(); #ending #set }),
            }
        }));

        let heir = self.add_heir(last);
        self.slot(heir).sizing = Sizing::IfMoved(quote!(#mode));
        let (heir, none) = (self.act(heir, Action::Set), quote!(::core::option::Option::None));
        // The block lies in its room before its code runs, so all that the code touches is needed now.
        for slot in self.out.flow.slots_since(region.first_node) {
            self.act(slot, Action::Use);
        }
        slots.iter().for_each(|&slot| drop(self.maybe_take(slot, &quote!(#mode))));
        let room = if self.is_probe() {
            quote!(#heir.lend_mut(#none))
        } else {
            quote!(#heir.lend_if_moved(#mode, #none))
        };
        let held = Held {
            holding: Holding::Keeping {
                before,
                after,
                slots: taken.iter().filter_map(|it| it.slot).map(|it| self.name(it)).collect(),
            },
            room,
            operands: Vec::new(),
            loans: others.iter().map(Loan::to_change).collect(),
            code: code.clone(),
            taking: Default::default(),
            check: TokenStream::new(),
            may_jump: catch.is_some(),
            catch: catch.cloned(),
            offer: None,
        };
        let guard = if self.is_probe() {
            quote!(let _captured = &#mode;)
        } else {
            quote!(#mode.only_if_moved();)
        };
        self.run_held(&held, &held.room, code, &guard)
    }

    /// All the variables that can be kept, if those drop together and the macro seems to move no other.
    /// Failing that, those that a later argument passes on, as in `send!(sender, Some(value))`, or else all
    /// that are not needed again, as in `or_return!(option, fallback)`.
    pub fn keeping(&self, loans: &[Loan]) -> Option<Keeping> {
        if self.wants_written_types() || self.body.may_open_array() || self.macros.holding > 0 {
            return None;
        }
        let (kept, others): (Vec<_>, Vec<_>) =
            loans.iter().cloned().partition(|it| it.moving == Moving::ForGood);
        let may_be_moved = |it: &Loan| {
            it.moving != Moving::Never && (it.may_leave || self.context.liveness.is_final(it.id))
        };
        if let Some(last) = self.last_of_a_row(&kept).filter(|_| !others.iter().any(may_be_moved)) {
            return Some(Keeping { kept, returned: Vec::new(), others, last });
        }
        let is_later = |it: &Loan| it.moving == Moving::ForGood && it.handing == Handing::Later;
        let is_needed = |it: &Loan| !self.context.liveness.is_final(it.id);
        let (kept, others) = match !loans.iter().any(is_later) && others.iter().all(is_needed) {
            true => (kept, others),
            false => loans.iter().cloned().partition(is_later),
        };
        let (returned, others) = by_mobility(&others);
        // A hidden jump drops them all.
        let can_return = |it: &Loan| {
            !it.is_passed_on()
                && it.slot.is_some_and(|it| self.is_new_each_round(&self.out.slots[it.0]))
        };
        let last = self.last_of_a_row(&kept)?;
        returned.iter().all(can_return).then_some(Keeping { kept, returned, others, last })
    }

    /// The last of these variables' slots, if they always drop together and no other drops among them.
    fn last_of_a_row(&self, loans: &[Loan]) -> Option<SlotId> {
        let slots: Vec<_> = loans.iter().filter_map(|it| it.slot).collect();
        let mut open = self.slots_from(ScopeId::OUTERMOST);
        open.retain(|it| !self.out.slots[it.0].plain);
        let row = open[open.iter().position(|it| slots.contains(it))?..].get(..slots.len())?;
        let scope = |it: &SlotId| match &self.out.slots[it.0] {
            slot if matches!(slot.role, Role::Argument(_)) => None,
            slot => Some(slot.scope),
        };
        row.iter().all(|it| slots.contains(it) && scope(it) == scope(&row[0])).then_some(row[0])
    }
}
