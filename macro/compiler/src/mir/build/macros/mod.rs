//! Unknown macros: how they see variables, and what they may hide.

pub mod enclosing;
pub mod extended_borrow;
pub mod extension;
pub mod held_macro;
pub mod hidden_jumps;
pub mod loan;
pub mod local_macro;
pub mod macro_call;
pub mod macro_scrutinee;
pub mod region;
