//! Places, calls and assignments, whose operands must keep their order across an await.

mod access;
pub mod assign;
pub mod call;
pub mod compose;
pub mod compound;
pub mod early_copy;
pub mod held_call;
pub mod late_coercion;
pub mod operand;
pub mod place;
pub mod repointing;
mod resolve;
pub mod update;

use crate::hir::UseId;

/// Uses are numbered in the order of the source. This tells where that of evaluation differs.
#[derive(Default)]
pub struct Order {
    /// The first use after the latest await.
    pub resumed_at: UseId,
    /// The end of the value of the latest assignment, which is evaluated before its place.
    pub evaluated_first: UseId,
    /// The place of the assignment whose value is being lowered. It is listed before that, and used after.
    pub assigned_last: Option<UseId>,
    /// The first use in the outermost call or assignment around this code. Such a use may take effect only later.
    pub pending_from: Option<UseId>,
}
