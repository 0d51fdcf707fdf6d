//! Closures and `async` blocks that capture what is in slots.

pub mod capture;
pub mod capture_order;
pub mod doubtful_capture;
pub mod move_closure;
pub mod operand_block;
pub mod parted_capture;
pub mod real_self;
pub mod reborrows;
pub mod shown_fields;
pub mod tested_variants;

use std::collections::HashMap;

use proc_macro2::TokenStream;

use crate::hir::{UseId, VarId};

/// What lowering knows of the closures so far.
#[derive(Default)]
pub struct Notes {
    pub captures: HashMap<UseId, capture::Capture>,
    /// The statements before a closure among the operands of `join!`, by its first capture.
    pub unparking: HashMap<UseId, TokenStream>,
    /// The question about each variable that a `move` closure inside another names only in macros.
    pub doubts: HashMap<UseId, doubtful_capture::Doubt>,
    /// Which copy of a closure is being lowered, if any.
    pub inside: Option<capture::ClosureCopy>,
    /// The variables that are lent around that one, and so seem to be on the stack.
    pub shown: Vec<VarId>,
    /// Whether it is known to move nothing that it captures.
    pub only_borrows: bool,
    /// Whether it has the real `self`.
    pub names_self: bool,
}
