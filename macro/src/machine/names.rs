//! What a copy of the body imports.
//!
//! The functions have the names of the poll loop's variables. They hide any static of such a name,
//! which a variable could not.

pub use core::future::Future;
pub use core::task::Poll;

pub use super::Neither as _;

pub fn cx() {}
pub fn frame() {}
pub fn probed() {}
pub fn state() {}
pub fn value() {}
