//! Splits the body into the arms of the poll loop.
//!
//! Code without an await stays as the user wrote it, but for the variables that live in slots. An
//! expression with an await is lowered to steps, which go into arms, and a *residual*: the tokens
//! that finish it in the last of those arms, and must be evaluated next.

mod awaiting_macros;
mod closures;
mod control;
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

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Error, Result};

use super::{Arms, Graph, Operand, Retention, Role, ScopeId, SegmentId, Sizing, Slot};
use crate::analysis::Liveness;
use crate::front::edition::Edition;
use crate::front::function::Function;
use crate::front::options::Dispatch;
use crate::front::signature;
use crate::front::tokens::{local, parens};
use crate::hir::{Body, Expr, ExprId, Kind, LoopKind, UseId, VarId};
use crate::mir::{Flow, NodeId, SlotId};
pub use closures::reborrows::{Hold, Tether};
pub use closures::shown_fields::{losing_the_rest, only_fields};
use control::expectation::Expected;
use control::late_branches::{Branch, Doubt, LateBranches};
pub use control::suspend::PollFn;
pub use macro_moves::keeper::{Demand, Turn};
pub use macros::extension::beside_ballasts;
use macros::held_macro::Holding;
use macros::region::{Ending, Region};
pub use moves::arrays::Exits;
pub use moves::parts::Part;
use operands::early_copy::Owners;
pub use question::{ask_if_copy, confirm_answers, copy_question};
use slots::Names;
use steps::Dest;
use temps::{TempScope, Temps};
pub use view::Viewer;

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
    Written,
    /// It is an `impl Trait`.
    Inferred,
    OfABlock,
}

impl OutputType {
    pub fn of(function: &Function<'_>) -> Self {
        match signature::output(function.signature, &TokenStream::new()) {
            _ if function.origin.is_some() => Self::OfABlock,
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

pub fn build(context: &Context<'_>, copy: Copy<'_>) -> Result<Graph> {
    let body = context.body;
    let mut lowerer = Lowerer {
        context,
        body,
        support: context.support,
        copy,
        out: Graph {
            lends_a_copy_of_self: false,
            slots: Vec::new(),
            flow: Flow::default(),
            suspensions: vec![NodeId(0); body.awaits.len() + 1],
            arms: Arms::new(body.awaits.len()),
            questions: Vec::new(),
            weighings: 0,
            overruled: Vec::new(),
            carries: Vec::new(),
            shared: Vec::new(),
            confirmations: TokenStream::new(),
            exits: moves::arrays::Exits::default(),
            // Only in the probe does a hidden await fail to compile.
            has_checks: context.returns == Returns::Output,
            has_idle_bindings: false,
            has_split_guard: false,
            reserved_flags: if body.wraps_a_block { 8 } else { 0 },
            barriers: HashSet::new(),
            tethers: Vec::new(),
        },
        segment: None,
        names: Names::new(body),
        scopes: vec![Vec::new()],
        homes: vec![Home::Native; body.variables.len()],
        native_values: 0,
        captures: HashMap::new(),
        lent_from: HashMap::new(),
        unparking: HashMap::new(),
        in_closure: None,
        shown_to_closure: Vec::new(),
        captures_borrow: false,
        unguarded: Vec::new(),
        block_checks: Vec::new(),
        coercing: None,
        targets: Vec::new(),
        doubtful_jumps: Vec::new(),
        jumping_macros: 0,
        anchored_calls: 0,
        has_anchor: false,
        has_bare_macro: false,
        wrappers: 0,
        regions: Vec::new(),
        holding: 0,
        awaited: None,
        expected: HashMap::new(),
        late_branches: Vec::new(),
        has_returned: false,
        doubts_in_closures: HashMap::new(),
        doubtful_calls: 0,
        arrays: moves::arrays::opened(copy),
        array_sites: Vec::new(),
        array_doubts: Vec::new(),
        changes: Vec::new(),
        weighed: Vec::new(),
        later_callees: Vec::new(),
        later_variants: TokenStream::new(),
        returning: ScopeId::OUTERMOST,
        resumed_at: UseId(0),
        evaluated_first: UseId(0),
        assigned_last: None,
        pending_from: None,
        names_self: false,
        in_constant: false,
        error: None,
    };
    for &id in body.guessed_borrows.iter().filter(|&&id| context.liveness.is_last(id)) {
        let message = "#[unsugar] cannot tell whether this `select!` moves the future or borrows it; \
                       write `tokio::select!` or `futures::select!`";
        lowerer.refuse(body.use_(id).ident.span(), message);
    }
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
    captures: HashMap<UseId, closures::capture::Capture>,
    /// For each use by a macro, the use before which its loan is made.
    lent_from: HashMap<UseId, UseId>,
    /// The statements before a closure among the operands of `join!`, by its first capture.
    unparking: HashMap<UseId, TokenStream>,
    in_closure: Option<closures::capture::ClosureCopy>,
    /// The variables that are lent around that closure, and so seem to be on the stack.
    shown_to_closure: Vec<VarId>,
    /// Whether the closure being lowered is known to move nothing that it captures.
    captures_borrow: bool,
    /// The temporaries that the residual drops only at the end of their statement.
    unguarded: Vec<SlotId>,
    /// For each block without an await around this point, the checks that must see its items.
    block_checks: Vec<TokenStream>,
    /// The future that the residual drops only after it has coerced the output.
    coercing: Option<SlotId>,
    targets: Vec<control::looping::Target>,
    /// For each macro so far that may hide a jump, how many targets are around it.
    doubtful_jumps: Vec<usize>,
    /// How many macros so far have a name that tells nothing of how they leave.
    jumping_macros: usize,
    /// How many calls of the body's own macros have reached a slot.
    anchored_calls: usize,
    has_anchor: bool,
    /// Whether a macro so far may have declared a variable or extended a temporary, which it could not before a barrier.
    has_bare_macro: bool,
    /// How many labelled blocks of ours are around this point. A bare `break` cannot cross one.
    wrappers: usize,
    regions: Vec<Region>,
    /// How many held blocks are around this point.
    holding: usize,
    /// The operand of the last await that was met.
    awaited: Option<ExprId>,
    /// The type that is expected of each expression that needs one.
    expected: HashMap<ExprId, Expected>,
    /// The control flow around this point whose branches may natively be coerced after their drops.
    late_branches: Vec<LateBranches>,
    /// Whether a `return` comes earlier in the source.
    has_returned: bool,
    /// The question about each variable that a `move` closure inside another names only in macros.
    doubts_in_closures: HashMap<UseId, closures::doubtful_capture::Doubt>,
    /// How many calls around this code may be of constructors, through which `let` would extend.
    doubtful_calls: usize,
    /// The slots with an array out of which a pattern may move elements.
    arrays: Vec<SlotId>,
    array_sites: Vec<moves::arrays::Site>,
    /// Each holds if its mode moves.
    array_doubts: Vec<(SlotId, moves::arrays::Doubt, TokenStream)>,
    changes: Vec<macro_moves::refills::Change>,
    weighed: Vec<macros::extension::Weighed>,
    /// The bare names that are called after such a pattern.
    later_callees: Vec<Ident>,
    /// Statements that confirm each `Some`, `Ok` and `Err` there to be a variant.
    later_variants: TokenStream,
    /// The first scope inside the value of the `return` being lowered.
    returning: ScopeId,
    /// The first use after the latest await.
    resumed_at: UseId,
    /// The end of the value of the latest assignment, which is evaluated before its place.
    evaluated_first: UseId,
    /// The place of the assignment whose value is being lowered. It is listed before that, and used after.
    assigned_last: Option<UseId>,
    /// The first use in the outermost call or assignment around this code. Such a use may take effect only later.
    pending_from: Option<UseId>,
    /// Whether the closure being lowered has the real `self`.
    names_self: bool,
    /// Whether the expression being lowered is taken for a constant, and gets no slot.
    in_constant: bool,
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

/// Whether an expression's own control flow spans several arms.
fn is_split(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::If(branch) => {
            let tests_pattern = branch.condition.links().iter().any(|link| link.is_let());
            let mut bodies = std::iter::once(&branch.then).chain(&branch.otherwise);
            bodies.any(|body| body.awaits) || tests_pattern && branch.condition.awaits
        }
        Kind::Match(choice) => {
            choice.arms.iter().any(|arm| arm.body.awaits || arm.guard.iter().any(|it| it.awaits))
        }
        Kind::Loop(it) => {
            it.body.awaits || matches!(&it.kind, LoopKind::While(test) if test.awaits)
        }
        Kind::Block(block) => block.block.awaits,
        Kind::Lazy { right, .. } => right.awaits,
        _ => false,
    }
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

    /// Lowers an expression, and gives its residual.
    fn value(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        self.held_whole(expr, temps).unwrap_or_else(|| self.unheld(expr, temps))
    }

    fn unheld(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let outer_values = self.native_values;
        self.native_values += usize::from(expr.holds_values() && !is_split(expr));
        let lower = |this: &mut Self| this.noting_unwinds(expr, |it| it.residual_of(expr, temps));
        let pending_from = self.pending_from;
        if matches!(expr.kind, Kind::Call(_) | Kind::Compose(_) | Kind::Assign(_)) {
            self.pending_from.get_or_insert(expr.first_use);
        }
        let residual = self.as_written(expr, lower);
        (self.native_values, self.pending_from) = (outer_values, pending_from);
        if !matches!(expr.kind, Kind::Assign(_)) {
            self.out.flow.end_expression();
        }
        residual
    }

    fn residual_of(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let temps = if expr.has_operands() { temps } else { temps.nested() };
        match &expr.kind {
            Kind::Block(block) if block.label.is_none() || !block.block.awaits => {
                self.block_expr(block, temps)
            }
            _ if is_split(expr) => self.carried(expr, temps),
            Kind::Constant(tokens) => tokens.clone(),
            Kind::Read(place) => self.read(place, temps),
            // `let` extends nothing through a method call.
            Kind::Call(_) if temps.extended.is_some() => {
                self.residual_of(expr, Temps { extended: None, ..temps })
            }
            _ if temps.slot_scope().is_some()
                && expr.hides_temporaries()
                && self.can_be_held(expr) =>
            {
                let holding =
                    temps.extended.map_or(Holding::Operand, |it| Holding::Extended(it.scope));
                self.hold(expr, temps.inner(), holding, |this| {
                    this.residual_of(expr, Temps::NATIVE)
                })
            }
            Kind::Borrow { operator, mutable, place } => self
                .extended_borrow(expr, None, temps)
                .unwrap_or_else(|| self.borrow(operator, *mutable, place, temps)),
            Kind::Pin(path, value) => self.pin(path, value, temps),
            Kind::Compose(compose) if compose.form.is_scope() => {
                self.lending(expr, temps.inner(), Ending::Nested, |this| {
                    this.compose((compose, expr.id), None, temps)
                })
            }
            Kind::Compose(compose) => self.compose((compose, expr.id), expr.parens, temps),
            Kind::Call(call) => self.call(call, expr.parens, temps),
            Kind::Update(update) => self.update((update, expr), temps),
            Kind::Assign(assign) => self.assign(assign, temps),
            Kind::Lazy { left, operator, right } => self.native_lazy(left, *operator, right),
            Kind::If(branch) if branch.edition == Edition::Since2024 => {
                self.lending(expr, temps, Ending::Nested, |this| this.native_if(branch, temps))
            }
            Kind::If(branch) => self.native_if(branch, temps),
            Kind::Match(choice) => self.native_match((choice, expr), temps),
            Kind::Loop(it) => {
                self.lending(expr, temps.inner(), Ending::Nested, |this| this.native_loop(it))
            }
            Kind::Break(jump, value) => self.break_(jump, value.as_deref(), temps),
            Kind::Continue(jump) => self.continue_(jump),
            Kind::Return(value) => self.return_(value.as_deref(), expr.start, temps),
            Kind::Await(awaited, site) => self.suspend(awaited, (*site, expr.start), temps),
            Kind::Closure(closure) => self.closure(closure),
            Kind::Macro(call) => self.unknown_macro(expr, call, temps),
            Kind::Let(pattern, _) => {
                self.refuse(
                    syn::spanned::Spanned::span(&pattern.syntax),
                    "`let` is not allowed here",
                );
                quote!(false)
            }
            Kind::Block(_) => unreachable!("a labelled block with an await is split"),
        }
    }

    /// Lowers an expression, and hands its value to `dest` in each arm in which it can end.
    fn deliver_to(&mut self, dest: &Dest, expr: &Expr, temps: Temps) {
        if !is_split(expr) {
            self.expect_at(dest, expr);
            let ending = if temps.is_terminal { Ending::Terminal } else { Ending::Nested };
            let value = self.whole_value(expr, temps, ending);
            let value = self.branch_value(dest, Branch::Value(expr), value);
            return self.deliver(dest, value);
        }
        let temps = temps.nested();
        let doubt = self.doubt_about_branches(dest, expr);
        self.with_late_branches(dest, doubt, |this| match &expr.kind {
            Kind::If(branch) => this.split_if(branch, dest, temps),
            Kind::Match(choice) => this.split_match(choice, dest, temps),
            Kind::Loop(it) => this.split_loop(it, dest),
            Kind::Block(block) => this.split_block(block, dest, temps),
            Kind::Lazy { left, operator, right } => this.split_lazy(left, *operator, right, dest),
            _ => unreachable!("nothing else is split"),
        });
    }

    /// Lowers split control flow whose value is needed after its branches have joined.
    fn carried(&mut self, expr: &Expr, temps: Temps) -> TokenStream {
        let is_unit = match &expr.kind {
            Kind::If(branch) => branch.otherwise.is_none(),
            Kind::Loop(it) => !matches!(it.kind, LoopKind::Forever),
            _ => false,
        };
        if is_unit {
            self.deliver_to(&Dest::Discard, expr, temps.held());
            return quote!(());
        }
        let (carry, expected) = (self.names.numbered("result"), self.expected.remove(&expr.id));
        if let Some(Expected::Token(ty)) = &expected {
            self.emit(quote!(if false { loop {} #carry.ty().is_like(#ty) }));
        }
        let (dest, doubt) =
            (Dest::Carry(carry.clone()), expected.is_none().then_some(Doubt::Untyped));
        self.with_late_branches(&dest, doubt, |this| this.deliver_to(&dest, expr, temps.held()));
        let (frame, is_reached) = (local("frame"), self.out.flow.cursor.is_some());
        let ty = match &expected {
            Some(Expected::Written(ty)) => quote!(::<#ty>),
            None if !is_reached => quote!(::<()>),
            _ => quote!(),
        };
        self.out.carries.push(carry.clone());
        self.out.shared.push(quote!(let #carry = &#frame.carry #ty ();));
        match expected {
            _ if !is_reached => quote!(loop {}),
            Some(Expected::Written(_)) => quote!(#carry.take()),
            // Natively each branch is coerced by itself.
            _ => self.coerced_late(expr, Owners::MayChange, quote!(#carry.take())),
        }
    }

    fn return_(&mut self, value: Option<&Expr>, start: Span, temps: Temps) -> TokenStream {
        let outer = std::mem::replace(&mut self.returning, ScopeId(self.scopes.len()));
        let residual = match value {
            Some(value) if is_split(value) && !temps.usual.outlasts => {
                self.deliver_to(&Dest::Return, value, temps.inner());
                quote!(loop {})
            }
            _ => {
                let unit = parens(start, TokenStream::new());
                value.into_iter().for_each(|it| self.expect_at(&Dest::Return, it));
                let value = value.map_or(unit, |value| self.value(value, temps.inner()));
                self.handing(&Dest::Return, value)
            }
        };
        (self.returning, self.has_returned) = (outer, true);
        residual
    }
}
