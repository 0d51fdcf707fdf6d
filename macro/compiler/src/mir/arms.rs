//! The arms of the poll loop.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::{Cursor, Head, Jumps, NodeId, Rank, SlotId};

/// A straight run of steps: an arm, or a branch inside one.
#[derive(Clone, Copy)]
pub struct SegmentId(pub usize);

/// A variant of the loop's `State`: one of the future's, or a loop head or a join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LabelId(pub usize);

pub enum Step {
    /// Statements with no await. What they do to slots is in the flow.
    Leaf(TokenStream),
    /// Fills an empty slot.
    Set(SlotId, TokenStream),
    /// The first half of an await, whose keyword has this span.
    Start {
        future: SlotId,
        awaited: TokenStream,
        span: Span,
    },
    /// The second half. It binds `output`, or leaves the poll loop.
    Suspend {
        future: Polled,
        output: Ident,
        span: Span,
    },
    /// Left out if the slot proves to be empty there.
    Drop(SlotId, NodeId),
    Goto(LabelId),
    /// The drops and the jump that follow stand here, for a debugger. With the user's hygiene, line
    /// coverage counts it too.
    Line(Span),
    If {
        test: TokenStream,
        then: SegmentId,
        otherwise: SegmentId,
    },
    Match {
        subject: TokenStream,
        heads: Vec<Head>,
        bodies: Vec<SegmentId>,
    },
    /// `head` is `let pattern = value`, and `leave` the jump that ends the arm after `otherwise`.
    LetElse {
        head: TokenStream,
        otherwise: SegmentId,
        leave: TokenStream,
    },
}

pub enum Polled {
    Stored(SlotId),
    /// As `Stored`, but the code that follows begins by dropping the future.
    Ending(SlotId),
    /// An expression that makes the future anew for each poll.
    Anew(TokenStream),
}

pub struct Label {
    pub name: Ident,
    /// The node at which the arm begins, once it has been entered.
    pub entry: Option<NodeId>,
    pub(super) arrivals: Vec<Cursor>,
    /// The slots whose scopes the jumps to here have left.
    pub(super) left: BTreeSet<Rank>,
    /// Whether a leaf names it.
    pub is_named: bool,
    /// No arm after this one jumps back to here.
    pub last_way_back: Option<usize>,
}

pub struct Arms {
    pub segments: Vec<Vec<Step>>,
    /// `Start` and the numbered states come first.
    pub labels: Vec<Label>,
    /// How many those are.
    pub states: usize,
    /// In source order.
    pub arms: Vec<(LabelId, SegmentId)>,
    /// The position in `arms` of each segment's arm.
    pub(super) owners: Vec<usize>,
    /// For each arm in which a macro may hide a jump out of a split loop or block, where those lead. Jumps
    /// with no label come first.
    pub hidden_jumps: HashMap<usize, Vec<Jumps>>,
    counters: HashMap<&'static str, usize>,
    /// Whether some code leaves its arm early, by the label `'poll`.
    pub continues: bool,
}

pub fn state_name(state: usize) -> Ident {
    if state == 0 { format_ident!("Start") } else { format_ident!("State{state}") }
}

impl Arms {
    pub(super) fn new(awaits: usize) -> Self {
        let mut arms = Self {
            segments: Vec::new(),
            labels: Vec::new(),
            states: awaits + 1,
            arms: Vec::new(),
            owners: Vec::new(),
            hidden_jumps: HashMap::new(),
            counters: HashMap::new(),
            continues: false,
        };
        for state in 0..=awaits {
            arms.add_label(state_name(state));
        }
        arms
    }

    /// An upper bound for the number of arms.
    pub fn count(&self) -> usize {
        self.states + self.arms.iter().filter(|arm| arm.0.0 >= self.states).count()
    }

    /// `State::Label`, at this span.
    pub fn path(&self, state: &Ident, label: LabelId, span: Span) -> TokenStream {
        let [state, name] =
            [state, &self.labels[label.0].name].map(|it| Ident::new(&it.to_string(), span));
        quote!(#state::#name)
    }

    fn add_label(&mut self, name: Ident) -> LabelId {
        let (arrivals, left) = (Vec::new(), BTreeSet::new());
        self.labels.push(Label {
            name,
            entry: None,
            arrivals,
            left,
            is_named: false,
            last_way_back: None,
        });
        LabelId(self.labels.len() - 1)
    }

    /// `stem1`, `stem2` and so on.
    pub(super) fn add_join(&mut self, stem: &'static str) -> LabelId {
        let counter = self.counters.entry(stem).or_default();
        *counter += 1;
        let name = format_ident!("{stem}{counter}");
        self.add_label(name)
    }

    pub(super) fn add_segment(&mut self, arm: usize) -> SegmentId {
        self.owners.push(arm);
        self.segments.push(Vec::new());
        SegmentId(self.segments.len() - 1)
    }
}
