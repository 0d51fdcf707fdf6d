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
