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
