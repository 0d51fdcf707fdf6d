//! A function's machine as people read it: what `cargo unsugar` shows.
//!
//! The states and their fields are the compiler's own. The code is printed from the graph, without
//! the plumbing, and the edges are read from that code.
//!
//! ```
//! use unsugar_compiler::Edition;
//! use unsugar_compiler::outline::AsyncFn;
//!
//! let item = syn::parse_str("async fn foo(a: u8) -> u8 { bar().await + a }")?;
//! let outline = AsyncFn::all_in(&item, None)[0].outline(Edition::Since2024, &mut |_| true)?;
//!
//! let waiting = &outline.states[1];
//! let fields = waiting.fields.iter().map(|field| &outline.values[field.value].name);
//! assert_eq!(fields.collect::<Vec<_>>(), ["a", "fut"]);
//! assert_eq!(outline.poll_loop(&[]).arms[1].code, "return Ready(ready!(fut.poll(cx)) + a);");
//! # Ok::<(), syn::Error>(())
//! ```

mod annotations;
mod answers;
mod code;
mod compiling;
mod edges;
mod exits;
mod probe;
mod source;
mod subject;
mod wording;
mod wrappers;

use std::ops::Range;

use proc_macro2::{LineColumn, Span};

pub use crate::front::crate_files::CrateFiles;
use crate::front::edition::Edition;
use crate::front::tokens::text;
use crate::layout::{self, Filled, Phase, Room};
use crate::mir::SlotId;
use crate::mir::state_name;
use crate::mir::{Role, Sizing};
use crate::stages::Compiled;
pub use annotations::{Annotation, Holder};
pub use answers::{Answers, Inclusion, Measurements, Type, Unanswered};
use code::{Code, Presence};
pub use probe::Probe;
use source::Source;
pub use subject::AsyncFn;

/// The machine of one function. The [module](self) has an example.
pub struct Outline {
    /// The name of the enum.
    pub future: String,
    /// What the enum is to the function.
    pub form: Form,
    /// The size of the tag.
    pub tag_bytes: u64,
    /// The size of the drop flags, which follow the tag in every state but `Done`.
    pub flag_bytes: u64,
    /// Everything that some state holds.
    pub values: Vec<Value>,
    /// `Start`, one state for each await, and `Done`.
    pub states: Vec<State>,
    code: Code,
    /// The transitions, sorted by the state that they leave.
    pub edges: Vec<Edge>,
    /// Finds the types of `values`.
    pub probe: Probe,
    /// In the order of the source. Only [`AsyncFn::named_outline`] has any.
    pub annotations: Vec<Annotation>,
}

/// What the enum of an [`Outline`] is to its function.
#[derive(Clone, PartialEq, Eq)]
pub enum Form {
    /// Its future, if no other attribute changes the body.
    Function,
    /// An `async move` block that is written in it.
    Block,
    /// The body, which `#[instrument]` keeps inside a larger future.
    Instrumented,
    /// The body, which `#[async_trait]` puts in a box.
    Boxed,
    /// Nothing: one of those two puts the body in a block that stays native, for this reason.
    Native(String),
}

/// The user's part of a machine's code, without what another attribute has put around it.
struct Written<'a> {
    /// The signature, or the keywords of a block.
    head: Span,
    body: &'a syn::Block,
    edition: Edition,
}

/// A value that has a field in the enum.
pub struct Value {
    /// The name of its field.
    pub name: String,
    /// The name of the field where it is a hole.
    pub hole_name: String,
    /// What it is in the source.
    pub kind: ValueKind,
    /// Whether its type decides if it is still there. If it is not, the field has no size.
    pub may_be_gone: bool,
}

/// What a [`Value`] is in the source.
#[derive(Clone, PartialEq, Eq)]
pub enum ValueKind {
    /// An argument or a local variable with this name.
    Variable(String),
    /// The future that an await polls.
    Future,
    /// A temporary whose statement has an await.
    Temporary,
    /// An operand that waits for an await in a later one.
    Operand,
}

/// A variant of the enum.
pub struct State {
    /// The variant's name.
    pub name: String,
    /// The awaited expression, shortened if it is long.
    pub awaiting: Option<String>,
    /// The await; for `Start` the signature, and for `Done` the closing brace.
    pub source: Range<LineColumn>,
    /// The line that a backtrace gives for it.
    pub line: usize,
    /// In the order of memory.
    pub fields: Vec<Field>,
    /// What cancelling the future here drops, in order, as positions in [`Outline::values`].
    pub drops: Vec<usize>,
}

/// A field of a [`State`].
pub struct Field {
    /// The position in [`Outline::values`].
    pub value: usize,
    /// Whether the value is absent, and its room only keeps later fields in place.
    pub is_hole: bool,
}

/// The code of a machine, as text.
pub struct PollLoop {
    /// The statements before the loop.
    pub prelude: String,
    /// The variable on which it matches.
    pub variable: String,
    /// The states but `Done`, and loop heads and joins among them.
    pub arms: Vec<Arm>,
}

/// An arm of the poll loop.
pub struct Arm {
    /// The name of a state, or of a loop head or a join.
    pub name: String,
    /// The position in [`Outline::states`], if it is a state.
    pub state: Option<usize>,
    /// Its statements, formatted.
    pub code: String,
}

/// A way from one state to the next.
#[derive(Debug, PartialEq, Eq)]
pub struct Edge {
    /// A position in [`Outline::states`].
    pub from: usize,
    /// A position in [`Outline::states`].
    pub to: usize,
    /// When it is taken.
    pub condition: Condition,
}

/// When an [`Edge`] is taken.
#[derive(Debug, PartialEq, Eq)]
pub enum Condition {
    /// Unless a `?` fails.
    Always,
    /// Only if these hold, one after another.
    When(Vec<String>),
    /// If no other edge is.
    Otherwise,
    /// If a `?` fails.
    Failure,
}

fn may_drop(compiled: &Compiled<'_>, slot: SlotId, state: usize) -> bool {
    match &compiled.layout.placements[slot.0].room {
        Room::Stack | Room::Field { filled: Filled::Plain | Filled::Never, .. } => false,
        Room::Field { filled: Filled::In(states) | Filled::UnlessMoved(states, _), .. } => {
            states.contains(&state)
        }
        Room::Field { filled: Filled::Flag(_), .. } => true,
    }
}

impl Outline {
    /// The code. What the `types` of the [values](Self::values) show to be idle is left out.
    pub fn poll_loop(&self, types: &[Type]) -> PollLoop {
        let presence = |(value, ty): (&Value, &Type)| match ty.is_inert() {
            true if value.may_be_gone && ty.size == Some(0) => Presence::Gone,
            true => Presence::Inert,
            false => Presence::Unknown,
        };
        self.code.poll_loop(&|name| {
            let named = self.values.iter().zip(types).filter(|it| it.0.name == name);
            named.map(presence).max().unwrap_or(Presence::Unknown)
        })
    }

    fn of(compiled: &Compiled<'_>, written: &Written<'_>, probe: Probe) -> syn::Result<Self> {
        let (function, positions) = (compiled.function, compiled.layout.positions());
        let values = positions.iter().map(|position| {
            let slot = &compiled.machine.slots[position.slot.0];
            let kind = match (&slot.variable, slot.role) {
                (Some(name), _) => ValueKind::Variable(name.clone()),
                (None, Role::Future(_)) => ValueKind::Future,
                (None, Role::Operand) => ValueKind::Operand,
                (None, _) => ValueKind::Temporary,
            };
            let may_be_gone = position.phase == Phase::Remains
                || matches!(slot.sizing, Sizing::Remains(_) | Sizing::IfMoved(_));
            let hole_name = format!("_no_{}", text(&slot.name));
            Value { name: slot.field.clone(), hole_name, kind, may_be_gone }
        });
        let values: Vec<_> = values.collect();

        let source = Source::of(written.body);
        let value_of = |field: &layout::Field| {
            positions.binary_search(&field.position()).expect("a variant has only fields")
        };
        let states = compiled.layout.variants.iter().enumerate().map(|(state, laid_out)| {
            let fields =
                laid_out.iter().map(|it| Field { value: value_of(it), is_hole: it.is_hole });
            let (awaiting, source, keyword) = match state.checked_sub(1) {
                Some(site) => {
                    let it = &compiled.body.awaits[site];
                    (Some(it.awaited.clone()), source.await_at(it.span), it.span)
                }
                None => (None, written.head, function.signature.ident.span()),
            };
            let mut dropped: Vec<_> =
                laid_out.iter().filter(|it| may_drop(compiled, it.slot, state)).collect();
            dropped.sort_by_key(|it| compiled.machine.rank(it.slot));
            // An unpolled function drops its arguments first to last. A block keeps one order.
            if state > 0 || function.origin.is_some() {
                dropped.reverse();
            }
            State {
                drops: dropped.into_iter().filter(|it| !it.is_hole).map(value_of).collect(),
                name: state_name(state).to_string(),
                awaiting,
                source: source.start()..source.end(),
                line: keyword.start().line,
                fields: fields.collect(),
            }
        });
        let mut states: Vec<_> = states.collect();

        let code = Code::of(compiled, &source, written.edition)?;
        let end = written.body.brace_token.span.close();
        states.push(State {
            name: "Done".into(),
            awaiting: None,
            source: end.start()..end.end(),
            line: end.start().line,
            fields: Vec::new(),
            drops: Vec::new(),
        });
        Ok(Self {
            future: compiled.future.to_string(),
            form: Form::Function,
            annotations: Vec::new(),
            tag_bytes: compiled.tag_bytes(),
            flag_bytes: compiled.layout.flag_bytes as u64,
            values,
            states,
            edges: edges::of(&code),
            code,
            probe,
        })
    }
}
