//! What the poll loop owns.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};

use super::SlotId;
use super::build::{Demand, Part, Turn};
use crate::hir::{Location, VarId};

/// A variable or a temporary that the poll loop owns through a guard.
pub struct Slot {
    /// The guard's name.
    pub name: Ident,
    /// The name of its field in the enum.
    pub field: String,
    /// The name of the user's variable, if it is one.
    pub variable: Option<String>,
    pub variable_id: Option<VarId>,
    /// Where the variable is declared.
    pub declared: Option<(Span, Origin)>,
    pub role: Role,
    /// For an operand, which one of the source it is.
    pub operand: Option<Operand>,
    /// The expression whose value it holds, or from which its iterator or its future is made.
    pub made_from: Option<*const syn::Expr>,
    /// For a future, the variable that is awaited, if that is all there is before `.await`.
    pub source: Option<SlotId>,
    /// Whether it keeps an expression that has begun, in a native block.
    pub is_held: bool,
    /// Whether an operand of `join!` or `select!` may move it, or may not get that far.
    pub is_parked: bool,
    /// Whether it points at a binding, as a match guard sees that.
    pub is_alias: bool,
    /// Whether the flow cannot show that it is set before it is used.
    pub is_deferred: bool,
    /// Whether its type is written as a number or the like.
    pub is_scalar: bool,
    /// Whether it fits beside the tag.
    pub is_narrow: bool,
    /// For the temporary of a `pin!`, where that stands.
    pub pinned_at: Option<Span>,
    /// Inner scopes drop first, and within a scope, later slots.
    pub scope: ScopeId,
    /// The variable in whose turn it drops, because it keeps what a macro has left of that.
    pub heir_of: Option<SlotId>,
    pub retention: Retention,
    /// Whether the source shows that it has nothing to drop.
    pub plain: bool,
    /// The type that the user wrote for it.
    pub ty: Option<syn::Type>,
    pub sizing: Sizing,
    pub parts: Vec<Part>,
    /// The macros that may run in its keeper, and what later uses need them to leave.
    pub turns: Vec<Turn>,
    pub(super) demands: Vec<Demand>,
    /// The places in it that may be borrowed, if it has parts.
    pub(super) lent: Vec<Location>,
    /// The places whose use may borrow some of the value unseen, for a `Deref` or an `Index`.
    pub(super) reached: BTreeSet<Location>,
    /// The mode of each use that may move all of it.
    pub takers: Vec<TokenStream>,
}

impl Slot {
    /// How many flags tell what is left of it: one for each part, and one for its keeper.
    pub fn part_flags(&self) -> usize {
        self.parts.len() + usize::from(!self.turns.is_empty())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The argument at this position.
    Argument(usize),
    Variable,
    /// What the await at this index polls.
    Future(usize),
    Temporary,
    /// A value that waits for a later operand.
    Operand,
}

/// An operand that is evaluated before an await, by the mark of its expression.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "outline"), expect(dead_code, reason = "only the viewer reads it"))]
pub enum Operand {
    Value(Span),
    /// It is borrowed, or taken if its use is by value.
    Place(Span),
}

/// How long a slot needs its room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Retention {
    /// Until its value is moved out, or is dead with nothing to drop.
    Value,
    /// To the end of its scope: it may be `Copy`, and still borrowed after a use by value.
    Scope,
    /// To the end of the function: natively it may be promoted, and so borrowed for good.
    Function,
}

/// How the type of a slot's field follows from the type that the probe gives the slot.
pub enum Sizing {
    Same,
    /// Nothing, if a use in this mode moves it.
    Remains(TokenStream),
    /// Nothing, unless this mode moves.
    IfMoved(TokenStream),
    /// The value or a pointer to it, by this mode.
    Reserved(TokenStream),
}

/// The depth of an open scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(pub(super) usize);

impl ScopeId {
    pub(super) const OUTERMOST: Self = Self(0);
}

/// How a variable comes by its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Argument(usize),
    Let,
    /// A pattern binds an ordinary variable of the same name first.
    Pattern,
    /// It is the iterator of a `for` loop.
    Loop,
}
