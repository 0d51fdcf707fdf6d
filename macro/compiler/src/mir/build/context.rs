//! What is decided before a body is lowered.

use proc_macro2::{Ident, TokenStream};

use super::{PollFn, Viewer};
use crate::analysis::Liveness;
use crate::front::function::Function;
use crate::front::options::Dispatch;
use crate::front::signature;
use crate::hir::Body;
use crate::mir::Graph;

/// Which copy of the poll loop to make. Both have the same slots, questions and flow.
#[derive(Clone, Copy)]
pub enum Copy<'a> {
    /// Asks the questions.
    Probe,
    /// Uses the answers. It has the probe, to know of moves that come later in the source.
    Machine(&'a Graph),
    /// Is shown, and never compiled.
    #[cfg_attr(not(feature = "outline"), expect(dead_code, reason = "only the viewer makes it"))]
    View(&'a dyn Viewer),
}

pub struct Context<'a> {
    pub body: &'a Body,
    pub liveness: &'a Liveness,
    /// The path of the support library.
    pub support: &'a TokenStream,
    /// The name of the enum of the loop's states.
    pub state: &'a Ident,
    pub poll_fn: PollFn,
    pub dispatch: Dispatch,
    pub keeps: Keeps,
    pub returns: Returns,
    pub output: OutputType,
}

/// Where the type of the output comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputType {
    Unit,
    /// Any other that is written out.
    Written,
    /// It is an `impl Trait`.
    Inferred,
    OfABlock,
}

impl OutputType {
    pub fn of(function: &Function<'_>) -> Self {
        match signature::output(function.signature, &TokenStream::new()) {
            _ if function.origin.is_some() => Self::OfABlock,
            ty if signature::is_unit(&ty) => Self::Unit,
            syn::Type::ImplTrait(_) => Self::Inferred,
            _ => Self::Written,
        }
    }
}

/// What a `return` in the poll loop takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    /// The loop is a closure, whose result also says whether it has suspended.
    Step,
    /// A `return` that is hidden may have any value. So the loop is an `async` block on the stack,
    /// which is polled once, and suspends by not finishing.
    Output,
}

/// What the enum can keep across an await.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeps {
    Anything,
    /// The user has asked for a name, so nothing that they could not give a type.
    WhatIsWritten,
}
