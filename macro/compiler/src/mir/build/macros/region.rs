//! Regions: the expressions around which variables are lent to the unknown macros in them.
//!
//! A macro must see a variable under its own name, and whatever binds that name is a temporary scope
//! that turns a place into a value. So it goes around a whole statement, condition or branch, which
//! is such a scope already, and the macro's call stays as it is written.

use std::mem;
use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::hidden_jumps::Catch;
use super::loan::{Loan, Moving, Terms};
use crate::front::tokens::braces;
use crate::hir::{Access, Closure, Expr, UnknownMacro, Use, UseId, VarId};
use crate::mir::NodeId;
use crate::mir::build::{Home, Lowerer, Temps};

pub struct Region {
    pub uses: Range<usize>,
    pub first_node: NodeId,
    pub extent: Extent,
    /// How many loops and labelled blocks are around it.
    targets: usize,
    /// How many values on the stack outlive its temporaries.
    pub outer_values: usize,
    pub loans: Vec<Loan>,
    /// Whether a closure around it would capture nothing by value, and let no jump out.
    pub can_change: bool,
    /// Whether syntax lets it have a form for each thing that its macros may do.
    pub may_ask: bool,
    /// Whether a macro in it stands where a place would be changed.
    pub has_macro_as_place: bool,
    /// Whether it is the value of a stored `let`.
    pub is_stored: bool,
    /// Whether it is the value of a `let` with no type.
    pub binds_untyped: bool,
    /// Whether a macro in it may hide a jump out of it.
    may_jump: bool,
    /// Whether its code can be written several times: it has no question and no slot of its own.
    can_repeat: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Nothing can be put around it.
    Closed,
    Expression,
    /// A closure can be put around it too.
    Enclosable,
}

/// Whether, if a region is left early, its operands drop among its temporaries or before them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Terminal,
    Nested,
}

impl Extent {
    pub fn of(expr: &Expr, temps: Temps) -> Self {
        match temps.extended {
            Some(home) if !home.outlasts && expr.extends_visibly() => Self::Closed,
            _ if expr.as_macro().is_some() => Self::Enclosable,
            _ => Self::Expression,
        }
    }
}

impl Lowerer<'_> {
    /// Lowers the inside of a region, and gives what its macros need. `whole` is the expression
    /// that it is, unless it is the end of a block.
    pub fn region<T>(
        &mut self,
        whole: Option<&Expr>,
        extent: Extent,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, Region) {
        let uses = whole.map_or(0..self.body.uses.len(), Expr::uses);
        let is_lent = |it: &Use| it.access == Access::Macro;
        let may_wrap = extent != Extent::Closed
            && self.body.has_mentions
            && self.body.uses[uses.clone()].iter().any(is_lent);
        let (targets, loans) = (self.targets.len(), Vec::new());
        let (can_change, has_macro_as_place) =
            (may_wrap && whole.is_some_and(|it| self.can_enclose(it)), false);
        let outer_values = self.native_values;
        self.macros.regions.push(Region {
            uses,
            first_node: NodeId(self.out.flow.len()),
            extent,
            targets,
            outer_values,
            loans,
            can_change,
            may_ask: whole.is_some_and(|it| {
                !it.jumps && (it.as_macro().is_some() || can_change && !it.has_closure)
            }),
            has_macro_as_place,
            is_stored: false,
            binds_untyped: false,
            may_jump: false,
            can_repeat: false,
        });
        self.wrappers += usize::from(may_wrap);
        let made =
            |this: &Self| (this.out.questions.len() - this.out.weighings, this.out.slots.len());
        let (made_before, jumps_before) = (made(self), self.macros.doubtful_jumps.len());
        let lowered = lower(self);
        self.wrappers -= usize::from(may_wrap);
        let (mut region, support) =
            (self.macros.regions.pop().expect("regions nest"), self.support);
        region.may_jump = self.macros.doubtful_jumps[jumps_before..].contains(&targets);
        region.can_repeat = made(self) == made_before;
        if let Some(expr) = whole.filter(|_| may_wrap && !region.has_macro_as_place) {
            self.only_show_what_is_used_beside(expr, &mut region.loans);
        }
        // If a macro is a place that may be changed, its loans allow that where they can.
        if region.has_macro_as_place && region.can_change {
            for loan in region.loans.iter_mut().filter(|it| it.is_doubtful) {
                *loan = loan.to_change();
                self.note_change(loan, quote!(#support::UNIQUE));
            }
        }
        (lowered, region)
    }

    /// Lends in place each variable that a held macro could change, and that has lost no part.
    pub fn let_change(&mut self, loans: &mut [Loan]) {
        let support = self.support;
        for loan in loans.iter_mut().filter(|it| it.is_doubtful && it.terms == Terms::Alias) {
            let is_whole = loan.slot.is_some_and(|it| self.out.slots[it.0].parts.is_empty());
            if is_whole && self.body.variable_of(loan.id).may_be_changed() {
                *loan = loan.to_change();
                self.note_change(loan, quote!(#support::UNIQUE));
            }
        }
    }

    /// A variable must stay in its slot for the code beside its macro, so that may only read it.
    fn only_show_what_is_used_beside(&self, expr: &Expr, loans: &mut [Loan]) {
        let uses = &self.body.uses[expr.uses()];
        for loan in loans {
            let variable = self.body.use_(loan.id).variable;
            if uses.iter().any(|it| it.variable == variable && it.access != Access::Macro) {
                (loan.is_doubtful, loan.moving) = (false, Moving::Never);
            }
        }
    }

    /// As `region`, with the loans made.
    pub fn lending(
        &mut self,
        expr: &Expr,
        temps: Temps,
        ending: Ending,
        lower: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let (code, region) = self.region(Some(expr), Extent::of(expr, temps), lower);
        if region.loans.is_empty() {
            return code;
        }
        let code = if ending == Ending::Terminal { quote!({ #code }) } else { code };
        self.lend_around(region, Some(expr), code)
    }

    /// Makes a region's loans around its code, in the form that its macros need.
    pub fn lend_around(
        &mut self,
        mut region: Region,
        whole: Option<&Expr>,
        mut code: TokenStream,
    ) -> TokenStream {
        if region.loans.is_empty() {
            return code;
        }
        // To the borrow checker, the loop that catches a jump runs the code again, while its value borrows a copy.
        let is_copied = |it: &Loan| {
            region.may_jump && it.terms == Terms::Copied && self.lent_name(it) != "self"
        };
        let (copies, others): (Vec<_>, _) = region.loans.iter().cloned().partition(is_copied);
        if !copies.is_empty() {
            (code, region.loans) = (self.lend(&copies, code), others);
        }
        let region = &region;
        let asked = whole.filter(|it| self.can_ask_about(region, it));
        let lend = |this: &mut Self, catch: Option<Catch>| match asked {
            Some(expr) => this.lend_or_visit(region, expr, &code, catch.as_ref()),
            None => this.lend(&region.loans, catch.map_or(code.clone(), |it| it.flow_of(&code))),
        };
        match region.may_jump {
            true => self.with_jumps_caught(|this, catch| lend(this, Some(catch))),
            false => lend(self, None),
        }
    }

    /// Has the region lend in place what a macro in the closure could change. The closure then captures
    /// that as it does natively. Gives the homes that those variables have outside it.
    pub fn lend_to_closure(&mut self, closure: &Closure) -> Vec<(VarId, Home)> {
        let can_lend = self.macros.regions.last().is_some_and(|it| it.can_change)
            && !(closure.is_move || closure.inner_closures.is_some())
            && self.closures.inside.is_none()
            && self.macros.holding == 0;
        let (body, support, mut homes) = (self.body, self.support, Vec::new());
        for &id in
            closure.captures.iter().filter(|it| can_lend && body.changing_mentions.contains(it))
        {
            let (variable, declared) = (body.use_(id).variable, body.variable_of(id));
            let Home::Slot(slot) = self.homes[variable.0] else { continue };
            let mut uses = closure.captures.iter().map(|&it| body.use_(it));
            let may_go = uses.any(|it| {
                it.variable == variable && (it.in_move_closure || it.could_move(declared))
            });
            let is_whole = declared.initialised && self.out.slots[slot.0].parts.is_empty();
            if may_go || !(declared.may_be_changed() && is_whole) || declared.name == "self" {
                continue;
            }
            let loan = self.loan(id, Terms::InPlace);
            self.note_change(&loan, quote!(#support::UNIQUE));
            let loans = &mut self.macros.regions.last_mut().expect("it can lend").loans;
            loans.retain(|it| body.use_(it.id).variable != variable);
            loans.push(loan);
            homes.push((variable, mem::replace(&mut self.homes[variable.0], Home::Native)));
        }
        homes
    }

    /// Whether the region can have a form for each thing that its macros may do to the variables.
    fn can_ask_about(&self, region: &Region, expr: &Expr) -> bool {
        region.may_ask
            && region.can_repeat
            && (expr.as_macro().is_some() || !region.has_macro_as_place)
    }

    fn can_enclose(&self, expr: &Expr) -> bool {
        let moves_native = |it: &Use| {
            let variable = self.body.variable(it.variable);
            let may_move =
                it.could_move(variable) || it.in_move_closure || it.access == Access::Macro;
            it.variable < expr.first_variable
                && !self.is_stored(it)
                && (!variable.initialised || may_move && !variable.class.is_plain())
        };
        !(expr.jumps
            || expr.awaits_inside()
            || self.body.uses[expr.uses()].iter().any(moves_native))
    }

    /// Lowers an expression that is all of a temporary scope.
    pub fn whole_value(&mut self, expr: &Expr, temps: Temps, ending: Ending) -> TokenStream {
        self.lending(expr, temps, ending, |this| this.value(expr, temps))
    }

    /// As `whole_value`, where the grammar wants a block or an `if`.
    pub fn block_region(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let code = self.whole_value(expr, temps, Ending::Nested);
        match code.clone().into_iter().next() {
            Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis => {
                // The last token of an `if let` has a say in its edition.
                braces(expr.block_span().unwrap_or(expr.start), code)
            }
            _ => code,
        }
    }

    /// Whether the innermost region can make the loans that this macro needs.
    pub fn region_can_lend(&self, call: &UnknownMacro) -> bool {
        let mut lent = call.mentions.iter().filter_map(|&id| Some((id, self.terms(id, call)?)));
        let Some(region) = self.macros.regions.last().filter(|it| it.extent != Extent::Closed)
        else {
            return lent.next().is_none();
        };
        lent.all(|(id, terms)| {
            let (use_, variable) = (self.body.use_(id), self.body.variable_of(id));
            // The loan is made where the region begins, so the variable must not change meanwhile.
            let (end, assigned_last) = match self.targets.len() > region.targets {
                true => (region.uses.end, None),
                false => (
                    id.0.max(self.order.evaluated_first.0).min(region.uses.end),
                    self.order.assigned_last,
                ),
            };
            let start = region.uses.start.max(self.order.resumed_at.0).min(end);
            let earlier = (start..end).map(UseId).filter(|&it| Some(it) != assigned_last);
            let mut earlier = earlier
                .map(|it| self.body.use_(it))
                .filter(|it| it.variable == use_.variable && it.access != Access::Macro);
            let is_stale = match terms {
                Terms::InPlace => return region.extent == Extent::Enclosable,
                Terms::Copied => !variable.is_constant_ref() && earlier.next().is_some(),
                Terms::Alias if variable.mutable || !variable.initialised => {
                    earlier.any(|it| !it.only_reads())
                }
                Terms::Alias => false,
            };
            let is_namesake = |it: &Loan| {
                let other = self.body.use_(it.id);
                other.variable != use_.variable && other.ident == use_.ident
            };
            !is_stale && !region.loans.iter().any(is_namesake)
        })
    }

    pub fn is_stored(&self, use_: &Use) -> bool {
        self.homes[use_.variable.0] != Home::Native
    }
}
