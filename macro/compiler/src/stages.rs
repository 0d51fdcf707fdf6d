//! Takes one function from its syntax to a checked graph and layout.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Error, Result};

use crate::analysis::Liveness;
use crate::front::function::{Function, Site};
use crate::front::signature::{self, Argument};
use crate::front::tokens::{EVERYDAY_NAMES, idents};
use crate::hir::{self, Body, ExprId};
use crate::layout::{Layout, Plan, Release, Shape, Types, WrittenTypes};
use crate::mir::{
    self, Context, Copy, Graph, Keeps, OutputType, PollFn, Returns, Role, Sizing, SlotId,
};

/// Everything that printing needs.
pub struct Compiled<'a> {
    pub function: &'a Function<'a>,
    pub arguments: Vec<Argument>,
    pub body: Body,
    pub probe: Graph,
    pub machine: Graph,
    pub layout: Layout,
    pub shape: Shape,
    pub returns: Returns,
    /// With what the graphs were built.
    #[cfg(feature = "outline")]
    pub choices: (PollFn, Keeps),
    /// Whether a copy of the body can import all of `machine::names`.
    pub imports_all_names: bool,
    /// The slots whose types the probe gives, in order.
    pub inferred: Vec<SlotId>,
    /// Those of which it gives only the layouts, in order. Each type that it gives is one more for rustc to check.
    pub measured: Vec<SlotId>,
    /// The path of the support library.
    pub support: TokenStream,
    /// The name of the future.
    pub future: Ident,
    /// The name of the enum of the loop's states.
    pub state: Ident,
}

impl<'a> Compiled<'a> {
    pub fn of(function: &'a Function<'a>) -> Result<Self> {
        let compiled = Self::with_barriers(function, HashSet::new())?;
        #[cfg(any(test, feature = "validate"))]
        compiled.validate();
        Ok(compiled)
    }

    /// Only lowering finds which expressions must be barriers. Few functions have any.
    fn with_barriers(function: &'a Function<'a>, barriers: HashSet<ExprId>) -> Result<Self> {
        let (plan, krate) = (Plan::of(function)?, function.options.krate());
        let (arguments, support) = (function.arguments(), quote!(#krate::machine));
        let body = hir::build(function, &arguments, &support, barriers.clone())?;
        let (liveness, state) = (Liveness::of(&body), state_enum_name(function, &body));
        let returns = what_the_loop_returns(function, &body)?;
        let mut context = Context {
            body: &body,
            liveness: &liveness,
            support: &support,
            state: &state,
            poll_fn: PollFn::FullPath,
            returns,
            output: OutputType::of(function),
            dispatch: function.options.build.dispatch,
            keeps: if plan == Plan::Written { Keeps::WhatIsWritten } else { Keeps::Anything },
        };
        let (shape, mut probe) = choose_shape(function, plan, &mut context)?;
        if !probe.barriers.is_subset(&barriers) {
            return Self::with_barriers(function, &barriers | &probe.barriers);
        }
        let mut machine = mir::build(&context, Copy::Machine(&probe))?;
        if matches!(function.site, Site::Lone) {
            mir::confirm_answers(
                &mut probe,
                &mut machine,
                &support,
                function.signature.ident.span(),
            );
        }
        let layout = match shape {
            Shape::Written(_) => {
                Layout::of(&machine, Types::Written(&|slot| shape.needs_room(&machine, slot)))
            }
            Shape::Measured | Shape::Opaque => Layout::of(&machine, Types::Inferred),
        };
        let (mut inferred, mut measured) = (Vec::new(), Vec::new());
        for (at, placement) in layout.placements.iter().enumerate() {
            let (slot, is_argument) =
                (SlotId(at), matches!(machine.slots[at].role, Role::Argument(_)));
            let has_no_type = layout.is_field(slot) && !is_argument || placement.release.is_some();
            let is_layout_enough = matches!(shape, Shape::Measured)
                && !function.options.is_movable
                && matches!(machine.slots[at].sizing, Sizing::Same)
                && !matches!(placement.release, Some(Release::IfMoved(_)));
            let list = if is_layout_enough { &mut measured } else { &mut inferred };
            list.extend((has_no_type && !matches!(shape, Shape::Written(_))).then_some(slot));
            // A constant can ask whether a type has a destructor. A type can only ask about `Copy`.
            if matches!((&shape, &placement.release), (Shape::Opaque, Some(Release::IfNoDrop))) {
                mir::ask_if_copy(&mut probe, &mut machine, slot);
            }
        }
        let future = function.future_name();
        Ok(Self {
            #[cfg(feature = "outline")]
            choices: (context.poll_fn, context.keeps),
            imports_all_names: can_import_all_names(function, &body),
            function,
            arguments,
            body,
            probe,
            machine,
            layout,
            shape,
            returns,
            inferred,
            measured,
            support,
            future,
            state,
        })
    }

    /// Whether it is `Unpin` if what it awaits is.
    pub fn is_movable(&self) -> bool {
        self.function.options.is_movable && self.function.origin.is_none()
    }

    /// Panics at a fault of the compiler's own.
    #[cfg(any(test, feature = "validate"))]
    fn validate(&self) {
        let machine = &self.machine;
        let verdict = machine.validate().and_then(|()| machine.agrees_with(&self.probe));
        if let Err(fault) = verdict.and_then(|()| self.layout.validate(machine)) {
            panic!("the graph of `{}` is faulty: {fault}\n{machine}", self.function.display_name());
        }
    }
}

fn what_the_loop_returns(function: &Function<'_>, body: &Body) -> Result<Returns> {
    let output = signature::output(function.signature, &TokenStream::new());
    let tries_poll =
        body.has_question_mark && signature::type_name(&output).is_some_and(|it| it == "Poll");
    let is_needed = match function.origin {
        // No type is written from which a step could be made.
        Some(_) => body.has_question_mark || body.has_unknown_macro,
        None => tries_poll || body.has_unhinted_macro && !signature::is_unit(&output),
    };
    match function.origin {
        _ if !is_needed => Ok(Returns::Step),
        _ if !body.may_open_array() && !body.moves_real_self() => Ok(Returns::Output),
        None => Ok(Returns::Step),
        Some(origin) => {
            let message =
                "#[unsugar] cannot tell what this block may return; move it into an `async fn`";
            Err(Error::new(origin.block.async_token.span, message))
        }
    }
}

/// Types are not hygienic, and a trait in scope could take a method call of the user's.
fn can_import_all_names(function: &Function<'_>, body: &Body) -> bool {
    let (signature, outer, owner) =
        (function.signature, function.outer_generics(), function.self_type());
    let may_hide_names = body.has_unknown_macro || body.has_item_macro;
    !may_hide_names
        && function.origin.is_none()
        && !EVERYDAY_NAMES.iter().chain(&["Future", "Poll", "poll"]).any(|it| body.mentions(it))
        && !idents(quote!(#outer #owner #signature)).any(|it| it == "Future" || it == "Poll")
}

/// Types are not hygienic, so ours must not hide one of the user's.
fn state_enum_name(function: &Function<'_>, body: &Body) -> Ident {
    let (signature, block, outer) = (function.signature, function.block, function.outer_generics());
    let owner = function.self_type();
    let mut names = idents(quote!(#outer #owner #signature #block));
    let is_taken = body.has_unknown_macro || body.has_item_macro || names.any(|it| it == "State");
    if is_taken { format_ident!("__State") } else { format_ident!("State") }
}

/// Gives the shape and its probe, and leaves `context` as it was for that.
fn choose_shape(
    function: &Function<'_>,
    plan: Plan,
    context: &mut Context<'_>,
) -> Result<(Shape, Graph)> {
    let mut probe = |poll_fn| {
        context.poll_fn = poll_fn;
        mir::build(context, Copy::Probe).map(|graph| (graph, context.body))
    };
    let written = |(graph, body): (Graph, &Body)| {
        let types = WrittenTypes::of(function, &graph);
        if function.options.room.is_none() {
            types.check(body, &graph, &Layout::of(&graph, Types::Written(&|_| false)))?;
        }
        Ok((Shape::Written(types), graph))
    };
    match plan {
        Plan::Measured => Ok((Shape::Measured, probe(PollFn::FullPath)?.0)),
        Plan::Opaque => Ok((Shape::Opaque, probe(PollFn::FullPath)?.0)),
        Plan::Written => probe(PollFn::AnyPath).and_then(written),
        Plan::WrittenIfPossible => probe(PollFn::Bare)
            .and_then(written)
            .or_else(|_| Ok((Shape::Opaque, probe(PollFn::FullPath)?.0))),
    }
}
