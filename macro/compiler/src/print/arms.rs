//! The arms of the poll loop, as code.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::declarations::evictions;
use crate::front::tokens::{label, local, on_line_of, respanned};
use crate::mir::{Graph, LabelId, NodeId, Polled, Returns, SegmentId, SlotId, Step, match_tokens};
use crate::stages::Compiled;

pub struct Rendered {
    /// The variants of `State` that the future does not have.
    pub joins: Vec<Ident>,
    pub arms: Vec<Arm>,
    /// Whether `Start` does nothing but enter the loop that follows it.
    pub starts_in_a_loop: bool,
}

pub struct Arm {
    pub state: Ident,
    /// For the machine, a block.
    pub code: TokenStream,
    /// The number of the future's state, unless it is a loop head or a join.
    pub variant: Option<usize>,
    /// For the head of a loop or an await's state, where it begins.
    pub entry: Option<NodeId>,
    /// For the head of a loop, how many of the arms after it may jump back to it.
    pub loop_length: Option<usize>,
}

impl Compiled<'_> {
    pub(super) fn machine_arms(&self) -> Rendered {
        Printer::new(self, &self.machine, true).arms()
    }

    /// They never run, and so have no jumps and no drops.
    pub(super) fn probe_arms(&self) -> Vec<Arm> {
        Printer::new(self, &self.probe, false).arms().arms
    }
}

struct Printer<'a> {
    compiled: &'a Compiled<'a>,
    graph: &'a Graph,
    runs: bool,
    /// Whether `Future` and `Poll` need no path.
    has_imports: bool,
    /// For an arm that would only jump, where to. Every loop has an await, so these end.
    forwards: Vec<Option<LabelId>>,
}

impl<'a> Printer<'a> {
    fn new(compiled: &'a Compiled<'a>, graph: &'a Graph, runs: bool) -> Self {
        let arms = &graph.arms;
        let has_imports = runs && compiled.imports_all_names;
        let mut printer =
            Self { compiled, graph, runs, has_imports, forwards: vec![None; arms.labels.len()] };
        for &(label, segment) in arms.arms.iter().filter(|arm| arm.0.0 >= arms.states) {
            let next = printer.only_jump(segment);
            printer.forwards[label.0] = next.filter(|_| !arms.labels[label.0].is_named);
        }
        printer
    }

    fn only_jump(&self, segment: SegmentId) -> Option<LabelId> {
        let is_idle = |step: &&Step| match step {
            Step::Drop(_, at) => !self.drops_at(*at),
            other => matches!(other, Step::Line(_)),
        };
        match self.graph.arms.segments[segment.0].iter().find(|step| !is_idle(step)) {
            Some(Step::Goto(next)) => Some(*next),
            _ => None,
        }
    }

    fn drops_at(&self, node: NodeId) -> bool {
        self.runs && self.compiled.layout.real_drops.contains(&node)
    }

    fn target(&self, label: LabelId) -> LabelId {
        std::iter::successors(Some(label), |it| self.forwards[it.0]).last().unwrap_or(label)
    }

    fn arms(&self) -> Rendered {
        let (labels, states) = (&self.graph.arms.labels, self.graph.arms.states);
        let mut ways_back = vec![None; labels.len()];
        for (at, label) in labels.iter().enumerate() {
            let head = &mut ways_back[self.target(LabelId(at)).0];
            *head = label.last_way_back.max(*head);
        }
        let kept = self.graph.arms.arms.iter().enumerate();
        let kept: Vec<_> = kept.filter(|(_, arm)| self.forwards[arm.0.0].is_none()).collect();
        let joins = kept.iter().map(|(_, arm)| arm.0).filter(|label| label.0 >= states);
        let arms = kept.iter().enumerate().map(|(position, &(at, &(label, segment)))| Arm {
            state: labels[label.0].name.clone(),
            code: self.arm(at, segment),
            variant: Some(label.0).filter(|&it| it < states),
            entry: labels[label.0].entry,
            loop_length: ways_back[label.0].and_then(|last| {
                kept.partition_point(|(at, _)| *at <= last).checked_sub(position + 1)
            }),
        });
        let arms: Vec<_> = arms.collect();
        let second = kept.get(1).map(|(_, arm)| arm.0).filter(|it| it.0 >= states);
        let starts_in_a_loop = second.is_some()
            && self.only_jump(kept[0].1.1) == second
            && arms[1].loop_length.is_some()
            && evictions(self.compiled).is_empty();
        Rendered {
            joins: joins.map(|it| labels[it.0].name.clone()).collect(),
            arms,
            starts_in_a_loop,
        }
    }

    fn arm(&self, position: usize, segment: SegmentId) -> TokenStream {
        let (code, leave) =
            (self.segment(segment), self.compiled.function.options.build.dispatch.leaving_an_arm());
        let code = match self.graph.arms.hidden_jumps.get(&position) {
            Some(jumps) => {
                jumps.iter().fold(quote!({ #code } #leave), |code, it| it.catching(&code))
            }
            None => code,
        };
        let evictions = (position == 0).then(|| evictions(self.compiled));
        if self.runs { self.compiled.with_lines(quote!({ #evictions #code })) } else { code }
    }

    fn segment(&self, segment: SegmentId) -> TokenStream {
        let mut line = Span::call_site();
        let steps = self.graph.arms.segments[segment.0].iter().map(|step| {
            match step {
                Step::Line(span) => line = *span,
                Step::Drop(..) | Step::Goto(_) => {}
                _ => line = Span::call_site(),
            }
            self.step(step, line)
        });
        steps.collect()
    }

    fn name(&self, slot: SlotId) -> &Ident {
        &self.graph.slots[slot.0].name
    }

    fn step(&self, step: &Step, line: Span) -> TokenStream {
        match step {
            Step::Leaf(code) => code.clone(),
            Step::Set(slot, value) => {
                let slot = self.name(*slot);
                quote!(#slot.set(#value);)
            }
            Step::Start { future, awaited, span } => {
                let future = self.name(*future);
                quote_spanned!(*span=> #future.start(#awaited);)
            }
            Step::Suspend { future, output, span } if self.runs => {
                self.suspend(future, output, *span)
            }
            Step::Suspend { future: Polled::Stored(slot), output, .. } => {
                let slot = self.name(*slot);
                quote!(let mut #output = #slot.output();)
            }
            Step::Suspend { future: Polled::Ending(_), .. } => TokenStream::new(),
            Step::Suspend { future: Polled::Anew(future), output, .. } => {
                let support = &self.compiled.support;
                quote!(let mut #output = #support::output_of(#future);)
            }
            Step::Drop(slot, at) if self.drops_at(*at) => {
                let slot = self.name(*slot);
                quote_spanned!(on_line_of(line)=> #slot.drop();)
            }
            Step::Goto(label) if self.runs => self.goto(self.target(*label), line),
            Step::Drop(..) | Step::Goto(_) | Step::Line(_) => TokenStream::new(),
            Step::If { test, then, otherwise } => {
                let (then, otherwise) = (self.segment(*then), self.segment(*otherwise));
                quote!(if #test { #then } else { #otherwise })
            }
            Step::Match { subject, heads, bodies } => {
                let bodies = bodies.iter().map(|&it| self.segment(it)).map(|it| quote!({ #it }));
                match_tokens(Span::call_site(), subject, heads, &bodies.collect::<Vec<_>>())
            }
            Step::LetElse { head, otherwise, leave } => {
                let otherwise = self.segment(*otherwise);
                quote!(#head else { #otherwise #leave };)
            }
        }
    }

    fn suspend(&self, future: &Polled, output: &Ident, span: Span) -> TokenStream {
        let (frame, cx, support) = (local("frame"), local("cx"), &self.compiled.support);
        // The methods that the await calls may ask for their caller's location.
        let (poll, end) = match future {
            Polled::Stored(slot) | Polled::Ending(slot) => {
                let slot = self.name(*slot);
                let module = (!self.has_imports).then(|| quote_spanned!(span=> ::core::future::));
                let end = matches!(future, Polled::Stored(_))
                    .then(|| quote!(let mut #output = #slot.end(#output);));
                (quote_spanned!(span=> #module Future::poll(#slot.pin(), #cx)), end)
            }
            Polled::Anew(future) => {
                let span = Span::call_site().located_at(span);
                (quote_spanned!(span=> #support::poll_anew(#future, #cx)), None)
            }
        };
        let suspend = match self.compiled.returns {
            Returns::Step => quote!(return #frame.suspend()),
            Returns::Output => {
                [quote!(break), label("suspend").into_token_stream()].into_iter().collect()
            }
        };
        // The assignment fails to compile if something still borrows our `self`.
        let receiver = self.compiled.arguments.iter().map(|it| &it.name).find(|it| *it == "self");
        let release = receiver.filter(|_| self.graph.lends_a_copy_of_self);
        let release = release.map(|it| respanned(quote!(#it = #support::any()), span)).into_iter();
        let suspend = quote!(#(if false { #release })* #suspend);
        // Without `mut`, the pattern could be a constant of the user's, unless an import hides that.
        let ready = match self.has_imports && !matches!(future, Polled::Anew(_)) {
            true => quote!(Poll::Ready(#output)),
            false => quote!(::core::task::Poll::Ready(mut #output)),
        };
        quote!(let #ready = #poll else { #suspend }; #end)
    }

    fn goto(&self, label: LabelId, line: Span) -> TokenStream {
        let (variable, frame, arms) = (local("state"), local("frame"), &self.graph.arms);
        let state = arms.path(&self.compiled.state, label, line);
        match label.0 < arms.states {
            true => quote!(#variable = #frame.enter(#state);),
            false => quote!(#variable = #state;),
        }
    }
}
