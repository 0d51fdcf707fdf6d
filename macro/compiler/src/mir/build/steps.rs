//! Fills the arms of the poll loop, and keeps the flow in step with them.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::moves::arrays::Way;
use super::{Lowerer, Returns, ScopeId};
use crate::front::tokens::{local, passing};
use crate::mir::{Action, Cursor, LabelId, NodeId, SegmentId, SlotId, Step};

/// What becomes of the value of split control flow.
#[derive(Clone, PartialEq)]
pub(super) enum Dest {
    /// It is `()`.
    Discard,
    Return,
    Carry(Ident),
}

/// A branch that has been opened, but not yet filled.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub segment: SegmentId,
    cursor: Cursor,
}

impl Lowerer<'_> {
    pub(super) fn new_label(&mut self, stem: &'static str) -> LabelId {
        self.out.arms.add_join(stem)
    }

    /// The open segment. Code that nothing reaches gets an arm too: inference may need it.
    pub(super) fn segment(&mut self) -> SegmentId {
        if self.segment.is_none() {
            let label = self.new_label("Unreachable");
            self.out.arms.labels[label.0].is_named = true;
            self.begin_arm(label);
        }
        self.segment.expect("an arm is open")
    }

    /// The position of the arm that the open segment is in.
    pub(super) fn arm(&self) -> usize {
        self.segment.map_or(self.out.arms.arms.len() - 1, |it| self.out.arms.owners[it.0])
    }

    pub(super) fn push(&mut self, step: Step) {
        let segment = self.segment();
        self.out.arms.segments[segment.0].push(step);
        self.out.flow.end_statement();
        self.coercing = None;
    }

    pub(super) fn emit(&mut self, code: TokenStream) {
        if !code.is_empty() {
            self.push(Step::Leaf(code));
        }
    }

    pub(super) fn mark_line(&mut self, span: Span) {
        if let Some(segment) = self.segment {
            self.out.arms.segments[segment.0].push(Step::Line(span));
        }
    }

    pub(super) fn emit_set(&mut self, slot: SlotId, value: TokenStream) {
        self.out.flow.record(slot, Action::Set);
        self.push(Step::Set(slot, value));
    }

    pub(super) fn emit_drops(&mut self, slots: &[SlotId]) {
        for (slot, at) in self.end(slots) {
            let order = self.order_array(slot, Way::Alone, Some(at));
            self.emit(order);
            self.push(Step::Drop(slot, at));
        }
    }

    /// An expression that hands a value to `dest`.
    pub(super) fn handing(&mut self, dest: &Dest, value: TokenStream) -> TokenStream {
        match dest {
            Dest::Discard => value,
            Dest::Carry(carry) => passing(carry, "set", &value),
            Dest::Return => {
                let inner = self.returning.min(ScopeId(self.scopes.len()));
                self.note_return(inner);
                let value = self.returning_arrays(inner, value);
                self.out.flow.cursor = None;
                let mut result = self.result_of_the_loop(&value);
                // rustc orders the drops of a temporary array apart for the tail, and for all returns.
                if self.returning == ScopeId::OUTERMOST && self.body.has_slice_pattern {
                    result = quote!(match () { () => #result });
                }
                quote!(return #result)
            }
        }
    }

    pub(super) fn returning_value(&self, value: &TokenStream) -> TokenStream {
        let result = self.result_of_the_loop(value);
        quote!(return #result)
    }

    fn result_of_the_loop(&self, output: &TokenStream) -> TokenStream {
        let frame = local("frame");
        match self.context.returns {
            Returns::Step => passing(&frame, "finish", output),
            Returns::Output => output.clone(),
        }
    }

    /// A statement that never runs. It makes a closure or a block return what the poll loop does.
    pub(super) fn returning_alike(&self) -> TokenStream {
        let frame = local("frame");
        match self.context.returns {
            Returns::Step => quote!(if false { return #frame.cancel() }),
            Returns::Output => quote!(if false { return #frame.output().any() }),
        }
    }

    pub(super) fn deliver(&mut self, dest: &Dest, value: TokenStream) {
        let is_reached = self.out.flow.cursor.is_some();
        let code = if is_reached { self.handing(dest, value) } else { value };
        self.emit_statement(code);
    }

    /// Emits `code;` unless that would do nothing.
    pub(super) fn emit_statement(&mut self, code: TokenStream) {
        let (first, statement) = (code.clone().into_iter().next(), self.statement(code));
        match first {
            Some(TokenTree::Group(it))
                if statement.is_empty() && it.delimiter() == Delimiter::Brace =>
            {
                self.mark_line(it.span())
            }
            _ => self.emit(statement),
        }
    }

    pub(super) fn statement(&self, code: TokenStream) -> TokenStream {
        let is_empty =
            |it: &TokenTree| matches!(it, TokenTree::Group(it) if it.stream().is_empty());
        let is_idle = match &code.clone().into_iter().take(3).collect::<Vec<_>>()[..] {
            [] => true,
            [only] => is_empty(only),
            // It stands for a value that control never reaches.
            [TokenTree::Ident(keyword), body] => {
                keyword == "loop" && is_empty(body) && self.segment.is_none()
            }
            _ => false,
        };
        if is_idle { TokenStream::new() } else { quote!(#code;) }
    }

    /// Notes a way to `label` that leaves the scopes from `scope` inwards.
    pub(super) fn arrive(&mut self, label: LabelId, leaving: Option<ScopeId>) {
        let left = leaving.map(|scope| self.slots_from(scope)).unwrap_or_default();
        let left: Vec<_> = left.into_iter().map(|slot| self.out.rank(slot)).collect();
        let cursor = self.out.flow.cursor.take();
        let latest_arm = self.out.arms.arms.len() - 1;
        let label = &mut self.out.arms.labels[label.0];
        label.left.extend(left);
        match label.entry {
            Some(entry) => {
                label.last_way_back = Some(latest_arm);
                self.out.flow.link(cursor, entry);
            }
            None => label.arrivals.push(cursor),
        }
    }

    /// Ends the segment with a jump. The label's arm drops the slots of the scopes that it leaves.
    pub(super) fn goto(&mut self, label: LabelId, leaving: Option<ScopeId>) {
        if self.out.flow.cursor.is_some() {
            self.push(Step::Goto(label));
            self.arrive(label, leaving);
        }
        self.segment = None;
    }

    /// As `goto`, for the `break` or the `continue` with this span.
    pub(super) fn jump(
        &mut self,
        target: LabelId,
        leaving: Option<ScopeId>,
        keyword: Span,
    ) -> TokenStream {
        self.arrive(target, leaving);
        self.jump_from(keyword, target)
    }

    /// The code of a jump, whose way has been noted.
    pub(super) fn jump_to(&mut self, target: LabelId) -> TokenStream {
        self.jump_from(Span::call_site(), target)
    }

    fn jump_from(&mut self, span: Span, target: LabelId) -> TokenStream {
        self.out.arms.labels[target.0].is_named = true;
        let (variable, again) = (local("state"), self.poll_again());
        let state = self.out.arms.path(self.context.state, target, span);
        if self.is_probe() { again } else { quote!(#variable = #state; #again) }
    }

    pub(super) fn poll_again(&mut self) -> TokenStream {
        self.out.arms.continues = true;
        self.context.dispatch.leaving_an_arm()
    }

    fn begin_arm(&mut self, label: LabelId) {
        let segment = self.out.arms.add_segment(self.out.arms.arms.len());
        self.out.arms.arms.push((label, segment));
        self.segment = Some(segment);
    }

    /// Goes on in the arm of a join, if anything leads there.
    pub(super) fn enter(&mut self, id: LabelId) {
        let label = &mut self.out.arms.labels[id.0];
        let left: Vec<_> = label.left.iter().rev().map(|it| it.slot).collect();
        let arrivals = std::mem::take(&mut label.arrivals);
        if arrivals.is_empty() {
            (self.segment, self.out.flow.cursor) = (None, None);
            return;
        }
        self.out.flow.node(arrivals);
        self.begin_arm(id);
        self.emit_drops(&left);
    }

    /// Goes on in an arm that later code can jump back to.
    pub(super) fn enter_head(&mut self, label: LabelId) -> NodeId {
        self.goto(label, None);
        let arrivals = std::mem::take(&mut self.out.arms.labels[label.0].arrivals);
        let entry = self.out.flow.node(arrivals);
        self.out.arms.labels[label.0].entry = Some(entry);
        self.begin_arm(label);
        entry
    }

    pub(super) fn enter_start(&mut self) {
        self.out.suspensions[0] = self.out.flow.node([self.out.flow.cursor]);
        self.begin_arm(LabelId(0));
    }

    /// Goes on in the state of an await.
    pub(super) fn enter_state(&mut self, site: usize) {
        self.out.suspensions[site + 1] = self.enter_head(LabelId(site + 1));
    }

    /// Opens a branch that begins at the current point of the flow.
    pub(super) fn entry(&mut self) -> Entry {
        self.out.flow.end_statement();
        let arm = self.arm();
        Entry { segment: self.out.arms.add_segment(arm), cursor: self.out.flow.cursor }
    }

    pub(super) fn resume_at(&mut self, entry: Entry) {
        (self.segment, self.out.flow.cursor) = (Some(entry.segment), entry.cursor);
    }

    /// Adds to `parent` a step that holds branches.
    pub(super) fn attach(&mut self, parent: SegmentId, step: Step) {
        self.out.arms.segments[parent.0].push(step);
    }

    /// Goes back to a segment that a branch has interrupted.
    pub(super) fn continue_in(&mut self, segment: SegmentId, cursor: Cursor) {
        self.resume_at(Entry { segment, cursor });
    }
}
