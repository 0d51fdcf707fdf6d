//! Splits the body into the arms of the poll loop.
//!
//! Code without an await stays as the user wrote it, but for the variables that live in slots. An
//! expression with an await is lowered to steps, which go into arms, and a *residual*: the tokens
//! that finish it in the last of those arms, and must be evaluated next.

mod awaiting_macros;
mod closures;
mod context;
mod control;
mod expr;
mod macro_moves;
mod macros;
mod moves;
mod operands;
mod question;
mod shortening;
mod slots;
mod steps;
mod temps;
#[cfg(test)]
pub mod tests;
mod view;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use syn::{Error, Result};

use super::{Graph, Operand, Retention, Role, ScopeId, SegmentId, Sizing, Slot, SlotId};
use crate::hir::{Body, ExprId};
pub use closures::reborrows::{Hold, Tether};
pub use closures::shown_fields::{losing_the_rest, only_fields};
pub use context::{Context, Copy, Keeps, OutputType, Returns};
use control::expectation::Expected;
use control::late_branches::LateBranches;
pub use control::suspend::PollFn;
use expr::is_split;
pub use macro_moves::keeper::{Demand, Turn};
pub use macros::extension::beside_ballasts;
pub use moves::arrays::Exits;
pub use moves::parts::Part;
pub use question::{ask_if_copy, confirm_answers, copy_question};
use slots::Names;
use steps::Dest;
use temps::{TempScope, Temps};
pub use view::Viewer;

pub fn build(context: &Context<'_>, copy: Copy<'_>) -> Result<Graph> {
    let body = context.body;
    let mut lowerer = Lowerer {
        context,
        body,
        support: context.support,
        copy,
        out: Graph::new(body, context.returns),
        segment: None,
        names: Names::new(body),
        scopes: vec![Vec::new()],
        homes: vec![Home::Native; body.variables.len()],
        native_values: 0,
        unguarded: Vec::new(),
        block_checks: Vec::new(),
        coercing: None,
        targets: Vec::new(),
        jump_count: 0,
        wrappers: 0,
        awaited: None,
        expected: HashMap::new(),
        late_branches: Vec::new(),
        common_types: Vec::new(),
        has_returned: false,
        doubtful_calls: 0,
        returning: ScopeId::OUTERMOST,
        in_constant: false,
        order: operands::Order::default(),
        closures: closures::Notes::default(),
        macros: macros::Notes::default(),
        arrays: moves::arrays::Notes::new(copy),
        error: None,
    };
    lowerer.function();
    lowerer.part_array_patterns();
    lowerer.settle_arrays();
    lowerer.settle_changes();
    lowerer.settle_demands();
    lowerer.error.map_or(Ok(lowerer.out), Err)
}

struct Lowerer<'a> {
    context: &'a Context<'a>,
    body: &'a Body,
    support: &'a TokenStream,
    copy: Copy<'a>,
    out: Graph,
    /// The segment that is being filled, unless control has left it.
    segment: Option<SegmentId>,
    names: Names,
    /// The slots of each open scope. The outermost has none, and is that of [`Temps::NATIVE`].
    scopes: Vec<Vec<SlotId>>,
    homes: Vec<Home>,
    /// How many variables in scope, and expressions that hold values, are on the stack.
    native_values: usize,
    /// The temporaries that the residual drops only at the end of their statement.
    unguarded: Vec<SlotId>,
    /// For each block without an await around this point, the checks that must see its items.
    block_checks: Vec<TokenStream>,
    /// The future that the residual drops only after it has coerced the output.
    coercing: Option<SlotId>,
    targets: Vec<control::looping::Target>,
    /// How many `break`s and `continue`s there are so far, or may be.
    jump_count: usize,
    /// How many labelled blocks of ours are around this point. A bare `break` cannot cross one.
    wrappers: usize,
    /// The operand of the last await that was met.
    awaited: Option<ExprId>,
    /// The type that is expected of each expression that needs one.
    expected: HashMap<ExprId, Expected>,
    /// The control flow around this point whose branches may natively be coerced after their drops.
    late_branches: Vec<LateBranches>,
    common_types: Vec<control::common_type::CommonType>,
    /// Whether a `return` comes earlier in the source.
    has_returned: bool,
    /// How many calls around this code may be of constructors, through which `let` would extend.
    doubtful_calls: usize,
    /// The first scope inside the value of the `return` being lowered.
    returning: ScopeId,
    /// Whether the expression being lowered is taken for a constant, and gets no slot.
    in_constant: bool,
    order: operands::Order,
    closures: closures::Notes,
    macros: macros::Notes,
    arrays: moves::arrays::Notes,
    error: Option<Error>,
}

/// Where a variable lives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// It is an ordinary variable of one arm.
    Native,
    Slot(SlotId),
    /// It is a binding as a match guard sees it.
    Alias(SlotId),
}

impl Lowerer<'_> {
    fn is_probe(&self) -> bool {
        matches!(self.copy, Copy::Probe)
    }

    /// Whether a slot that the user could not give a type may cost the future its name.
    fn wants_written_types(&self) -> bool {
        self.context.poll_fn != PollFn::FullPath
    }

    fn refuse(&mut self, span: Span, message: &str) {
        self.error.get_or_insert_with(|| Error::new(span, message));
    }

    /// Gives statements that only the probe has.
    fn check(&mut self, statements: TokenStream) -> TokenStream {
        self.out.has_checks |= !statements.is_empty();
        if self.is_probe() { statements } else { TokenStream::new() }
    }

    /// Has the probe run statements that name no variable, where the items in scope are those of this point.
    fn check_items(&mut self, statements: TokenStream) {
        let check = self.check(statements);
        match self.block_checks.last_mut() {
            Some(checks) => checks.extend(check),
            None => self.emit(check),
        }
    }
}
