//! Places, calls and assignments, whose operands must keep their order across an await.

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
pub mod update;
