//! What an `async move` block captures, where syntax can tell.
//!
//! rustc may capture only some fields of a variable, and drops the captures in the order in which it
//! has met them.

use syn::{Error, Result};

use crate::hir::{Access, Body, Class, Use, UseId, VarId};

struct Capture<'b> {
    first: &'b Use,
    /// The first use that no macro could leave out.
    first_sure: Option<&'b Use>,
    is_whole: bool,
}

/// The variables that these uses capture, in the order in which they drop.
pub fn whole_captures(body: &Body, uses: &[UseId]) -> Result<Vec<VarId>> {
    let (mut captures, depth) =
        (Vec::<Capture<'_>>::new(), uses.iter().map(|&id| body.use_(id).closure_depth).min());
    for use_ in uses.iter().map(|&id| body.use_(id)) {
        let at = captures.iter().position(|it| it.first.variable == use_.variable).unwrap_or_else(
            || {
                captures.push(Capture { first: use_, first_sure: None, is_whole: false });
                captures.len() - 1
            },
        );
        if use_.access != Access::Macro && !use_.may_take_apart() && !use_.may_come_late() {
            captures[at].first_sure.get_or_insert(use_);
            captures[at].is_whole |=
                use_.path.is_empty() || body.variable(use_.variable).class == Class::Pointer;
        }
    }

    let owned: Vec<_> =
        captures.iter().filter(|it| !body.variable(it.first.variable).class.is_plain()).collect();
    let is_in_turn = |it: &Capture<'_>| {
        let is_simple =
            !it.first.is_reordered && !matches!(it.first.access, Access::Assign | Access::Modify);
        is_simple
            && Some(it.first.closure_depth) == depth
            && it.first_sure.is_some_and(|sure| std::ptr::eq(sure, it.first))
    };
    for (at, capture) in owned.iter().enumerate() {
        let comes_before = |later: &&Capture<'_>| {
            is_in_turn(capture) && is_in_turn(later)
                || capture.first_sure.is_some_and(|it| it.statement < later.first.statement)
        };
        if !capture.is_whole || !owned[at + 1..].iter().all(comes_before) {
            let name = &capture.first.ident;
            let message = format!(
                "#[unsugar] cannot tell how the block captures `{name}`; begin the block with \
                 `let _ = &{name};`, which captures all of it"
            );
            return Err(Error::new(name.span(), message));
        }
    }
    Ok(captures.iter().map(|it| it.first.variable).collect())
}
