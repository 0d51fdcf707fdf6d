//! What an `async` block captures, where syntax can tell or rustc can confirm a guess.
//!
//! rustc may capture only some fields of a variable, and drops the captures in the order in which it
//! has met them.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use syn::{Error, Result};

use crate::hir::{Access, Body, Class, Use, UseId, VarId};

/// A wrong guess fails to compile. So there is none where the block could as well stay native.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guessing {
    InPlainCode,
    /// No borrow checker there objects if the block takes what later code needs.
    InAMachine,
    Never,
}

pub struct Captures {
    /// In the order in which they drop.
    pub variables: Vec<VarId>,
    /// Whether rustc must confirm that the block takes all of each, or all of its `parts`.
    pub is_guessed: bool,
    pub parts: Vec<Parts>,
}

/// A variable of which the block names only these fields. Its type tells whether it takes more.
pub struct Parts {
    pub variable: Ident,
    pub fields: BTreeSet<String>,
    /// Whether a macro names one, and so could use more.
    pub is_doubtful: bool,
}

struct Capture<'b> {
    uses: Vec<&'b Use>,
    /// The first use that no macro could leave out.
    first_sure: Option<&'b Use>,
    is_whole: bool,
}

impl<'b> Capture<'b> {
    fn first(&self) -> &'b Use {
        self.uses[0]
    }

    /// The last statement that can be the first to capture it, if it is captured at all.
    fn latest_start(&self) -> usize {
        self.first_sure.unwrap_or(self.uses[self.uses.len() - 1]).statement
    }

    fn parts(&self) -> Option<Parts> {
        let field = |it: &&Use| it.path.first().cloned();
        let fields = self.uses.iter().map(field).collect::<Option<_>>()?;
        let is_doubtful = self.uses.iter().any(|it| it.access == Access::Macro);
        Some(Parts { variable: self.first().ident.clone(), fields, is_doubtful })
    }
}

fn in_order_of_mention<'b>(body: &'b Body, uses: &[UseId]) -> Vec<Capture<'b>> {
    let mut captures = Vec::<Capture<'_>>::new();
    for use_ in uses.iter().map(|&id| body.use_(id)) {
        let known = captures.iter().position(|it| it.first().variable == use_.variable);
        let at = known.unwrap_or_else(|| {
            captures.push(Capture { uses: Vec::new(), first_sure: None, is_whole: false });
            captures.len() - 1
        });
        captures[at].uses.push(use_);
        if use_.access != Access::Macro && !use_.may_take_apart() && !use_.may_come_late() {
            captures[at].first_sure.get_or_insert(use_);
            captures[at].is_whole |=
                use_.path.is_empty() || body.variable(use_.variable).class == Class::Pointer;
        }
    }
    captures
}

/// Whether code outside the block could use what that leaves of the variable, or give it a field anew.
fn is_needed_again(body: &Body, variable: VarId, block: &[UseId]) -> bool {
    let outside = (0..body.uses.len()).map(UseId).filter(|it| !block.contains(it));
    let mut outside = outside.filter(|&it| body.use_(it).variable == variable);
    outside.any(|it| {
        block.first() < Some(&it) || matches!(body.use_(it).access, Access::Assign | Access::Macro)
    })
}

impl Captures {
    /// For a block with these uses. Without `move`, it is guessed to move all that it names.
    pub fn of(body: &Body, uses: &[UseId], is_move: bool, guessing: Guessing) -> Result<Self> {
        let captures = in_order_of_mention(body, uses);
        let depth = uses.iter().map(|&id| body.use_(id).closure_depth).min();
        // A closure around the block would capture what our checks name.
        let can_guess = |it: &Capture<'_>| {
            let (id, name) = (it.first().variable, &it.first().ident);
            let declared_at = body.variable(id).closure_depth;
            let is_allowed = match guessing {
                Guessing::Never => false,
                Guessing::InPlainCode if declared_at == 0 => true,
                _ => is_move && it.parts().is_some() || !is_needed_again(body, id, uses),
            };
            is_allowed && depth == Some(declared_at + 1) && name != "self"
        };
        let is_owned = |it: &&Capture<'_>| !body.variable(it.first().variable).class.is_plain();
        let owned: Vec<_> = captures.iter().filter(is_owned).collect();
        let is_in_turn = |it: &Capture<'_>| {
            let first = it.first();
            !first.is_reordered
                && !matches!(first.access, Access::Assign | Access::Modify)
                && Some(first.closure_depth) == depth
                && it.first_sure.is_some_and(|sure| std::ptr::eq(sure, first))
        };
        for (at, capture) in owned.iter().enumerate() {
            let comes_before = |later: &&Capture<'_>| {
                is_in_turn(capture) && is_in_turn(later)
                    || capture.latest_start() < later.first().statement
            };
            let is_known = capture.is_whole && is_move || can_guess(capture);
            if !is_known || !owned[at + 1..].iter().all(comes_before) {
                let name = &capture.first().ident;
                let message = format!(
                    "#[unsugar] cannot tell how the block captures `{name}`; begin an `async move` block \
                     with `let _ = &{name};`, which captures all of it"
                );
                return Err(Error::new(name.span(), message));
            }
        }
        let mut doubtful = owned.iter().filter(|it| !it.is_whole);
        Ok(Self {
            variables: captures.iter().map(|it| it.first().variable).collect(),
            parts: doubtful.clone().filter(|_| is_move).filter_map(|it| it.parts()).collect(),
            is_guessed: !is_move || doubtful.next().is_some(),
        })
    }
}
