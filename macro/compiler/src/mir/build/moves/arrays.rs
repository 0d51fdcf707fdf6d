//! The order in which an array drops, if a pattern moves elements out of it.
//!
//! rustc drops an array first to last. But where its dataflow finds that an element may be gone, it
//! takes the array apart, and drops the pieces last to first, even if all are there. It decides once
//! for the end of a scope, once for all returns, once for all awaits, and once for all panics.
//!
//! Before edition 2024, the temporaries of a block's tail lie outside its variables, and rustc
//! decides anew after each of them.
//!
//! This module tells the slot of each decision. One that rests on what only rustc knows fails to
//! compile, if an element is moved at all.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::dead_ends::{DeadEnd, Exit};
use crate::front::edition::Edition;
use crate::front::tokens::{local, respanned, text};
use crate::hir::{Arm, Block, Match};
use crate::mir::build::control::pattern::{Strategy, Subject};
use crate::mir::build::{Copy, Lowerer, Part, ScopeId, Temps};
use crate::mir::{Action, NodeId, SlotId};

/// The places in the code for which rustc makes one decision.
pub struct Site {
    slot: SlotId,
    kind: Way,
    nodes: Vec<NodeId>,
    /// The variable that will say whether the array is taken apart there.
    name: Ident,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// A statement of ours drops it.
    Alone,
    /// Its block has given its value.
    EndOfScope,
    Return,
    /// An unknown macro may return.
    Hidden,
    Cancel,
    /// A call or a destructor, which rustc takes to unwind.
    Unwind,
    /// A call, unless the name is that of a tuple struct.
    Call,
    /// No call, unless `Ok` or the like is a function, as anyhow's is.
    Variant,
    /// Code that has one for some types.
    MayUnwind,
    /// All ways out of a tail that opens with a temporary. It begins at the site's one node.
    Tail,
    /// The same for any other tail that may have one.
    MaybeTail,
}

/// What a drop of an array does not know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// Whether the function returns or panics.
    Exit,
    /// rustc's decision, for which there is no site.
    Order,
}

#[derive(Default)]
pub struct Exits {
    /// Statements that drop the slots up to the outermost such array, when the poll loop has ended.
    pub finished: TokenStream,
    /// Statements that tell each array of its order, before the guards drop them.
    pub cancelled: TokenStream,
    /// Whether the order depends on which macros return, so that none may.
    pub forbids_hidden: bool,
}

/// What lowering knows of such arrays so far.
#[derive(Default)]
pub struct Notes {
    /// The slots that have one. Only the machine knows them.
    pub opened: Vec<SlotId>,
    pub sites: Vec<Site>,
    pub dead_ends: Vec<DeadEnd>,
    /// Each holds if its mode moves.
    pub doubts: Vec<(SlotId, Doubt, TokenStream)>,
    /// The bare names that are called after such a pattern.
    pub later_callees: Vec<Ident>,
    /// Statements that confirm each `Some`, `Ok` and `Err` there to be a variant.
    pub later_variants: TokenStream,
}

impl Notes {
    pub fn new(copy: Copy<'_>) -> Self {
        let Copy::Machine(probe) = copy else { return Self::default() };
        let slots = (0..probe.slots.len()).map(SlotId);
        let opened = slots.filter(|it| probe.slots[it.0].parts.iter().any(Part::opens_array));
        Self { opened: opened.collect(), ..Self::default() }
    }
}

impl Lowerer<'_> {
    fn has_array(&self, slot: SlotId) -> bool {
        self.arrays.opened.contains(&slot)
    }

    fn arrays_among(&self, mut slots: Vec<SlotId>) -> Vec<SlotId> {
        slots.retain(|&slot| self.has_array(slot));
        slots
    }

    fn site(&mut self, slot: SlotId, kind: Way, nodes: impl IntoIterator<Item = NodeId>) -> Ident {
        let is_same = |it: &Site| it.slot == slot && it.kind == kind && kind != Way::Alone;
        let at = self.arrays.sites.iter().position(is_same).unwrap_or_else(|| {
            let name = self.names.numbered(&format!("{}_in_pieces", text(&self.name(slot))));
            self.arrays.sites.push(Site { slot, kind, nodes: Vec::new(), name });
            self.arrays.sites.len() - 1
        });
        self.arrays.sites[at].nodes.extend(nodes);
        self.arrays.sites[at].name.clone()
    }

    /// All jumps to another arm are one exit to rustc, where natively each target is its own. So a
    /// temporary array on the stack, which several of them leave, must have nothing to drop.
    pub fn keep_exits_apart(&mut self, choice: &Match, subject: &mut Subject) {
        let jumps = |arm: &Arm| {
            usize::from(arm.body.jumps) + arm.guard.iter().filter(|it| it.jumps).count()
        };
        let Some(value) = choice.scrutinee.as_value().filter(|it| it.as_macro().is_none()) else {
            return;
        };
        if matches!(subject.strategy, Strategy::Native)
            && self.is_in_a_split_target()
            && choice.arms.iter().any(|it| it.pattern.may_open_array())
            && choice.arms.iter().map(jumps).sum::<usize>() > 1
        {
            let (support, tokens) = (self.support, &subject.tokens);
            let checked = respanned(quote!(#support::no_array_to_drop(#tokens)), value.start);
            self.out.has_checks = true;
            if self.is_probe() {
                subject.tokens = checked;
            }
        }
    }

    /// A statement to stand just before the slot is dropped at this node.
    pub fn order_array(&mut self, slot: SlotId, kind: Way, at: Option<NodeId>) -> TokenStream {
        if !self.has_array(slot) {
            return TokenStream::new();
        }
        let (site, slot) = (self.site(slot, kind, at), self.name(slot));
        quote!(#slot.in_pieces(#site);)
    }

    /// Gives `value`, the function's result, with which the scopes from this one inwards end.
    pub fn returning_arrays(&mut self, scope: ScopeId, value: TokenStream) -> TokenStream {
        let (slots, at, support) =
            (self.arrays_among(self.slots_from(scope)), self.here(), self.support);
        let plans = slots.iter().map(|&slot| {
            let (site, slot) = (self.site(slot, Way::EndOfScope, at), self.name(slot));
            quote!(#slot.plan(#site);)
        });
        let plans: TokenStream = plans.collect();
        if plans.is_empty() { value } else { quote!(#support::then(#value, { #plans })) }
    }

    /// Statements that drop the slots from this scope inwards, as far as the outermost such array.
    pub fn ending_arrays(&mut self, scope: ScopeId) -> TokenStream {
        let (slots, at) = (self.slots_from(scope), self.here());
        let count = slots.iter().rposition(|&slot| self.has_array(slot)).map_or(0, |last| last + 1);
        let drops = slots[..count].iter().map(|&slot| {
            let (order, name) = (self.order_array(slot, Way::EndOfScope, at), self.name(slot));
            quote!(#order #name.drop();)
        });
        drops.collect()
    }

    /// Notes that the function may return here, from inside the scopes before `inner`.
    pub fn note_return(&mut self, inner: ScopeId) {
        self.note_exit(inner, Way::Return);
    }

    pub fn note_hidden_return(&mut self) {
        self.note_exit(ScopeId(self.scopes.len()), Way::Hidden);
    }

    /// Notes that these slots go to the stack if the mode moves. The arrays that are due before them then
    /// drop by a guard, and one among them by rustc's decision for the macro alone.
    pub fn note_guards(&mut self, taken: &[SlotId], mode: &Ident) {
        let slots = self.slots_from(ScopeId::OUTERMOST);
        let due = slots.iter().rposition(|it| taken.contains(it)).map_or(0, |last| last + 1);
        for &slot in &slots[..due] {
            let doubt = if taken.contains(&slot) { Doubt::Order } else { Doubt::Exit };
            self.doubt_array(slot, doubt, quote!(#mode));
        }
    }

    /// Notes that a guard drops the slots of this scope, if the code since the last await leaves it early.
    pub fn note_early_exits(&mut self, scope: ScopeId) {
        let (support, resumed) = (self.support, self.out.suspensions.iter().max().copied());
        let slots = self.arrays_among(self.slots_from(scope));
        let follows = |nodes: &[NodeId]| nodes.iter().max().copied() > resumed;
        for slot in slots {
            if follows(&self.out.flow.events(slot, &[Action::Drop])) {
                self.doubt_array(slot, Doubt::Order, quote!(#support::MOVED));
            } else if [Way::Return, Way::Hidden].iter().any(|&it| follows(self.nodes(slot, it))) {
                self.doubt_array(slot, Doubt::Exit, quote!(#support::MOVED));
            }
        }
    }

    pub fn doubt_array(&mut self, slot: SlotId, doubt: Doubt, mode: TokenStream) {
        if self.has_array(slot) {
            self.arrays.doubts.push((slot, doubt, mode));
        }
    }

    /// Requires that no doubt about the slot matters.
    fn settle_doubts(&mut self, slot: SlotId) {
        let [returning, unwinding] =
            [Way::Return, Way::Unwind].map(|it| self.moves_reaching(slot, self.nodes(slot, it)));
        for (_, doubt, mode) in self.arrays.doubts.clone().into_iter().filter(|it| it.0 == slot) {
            if doubt == Doubt::Order {
                self.require_move(slot, &[mode], &[]);
                continue;
            }
            for (given, required) in [(&returning, &unwinding), (&unwinding, &returning)] {
                let given: Vec<_> = given.iter().map(|it| quote!(#mode.and(#it))).collect();
                self.require_move(slot, &given, required);
            }
        }
        // A slot has one decision, and rustc one for each array.
        let openings: Vec<_> =
            self.out.slots[slot.0].parts.iter().filter(|it| it.opens_array()).collect();
        let pairs = openings.iter().enumerate().flat_map(|(at, one)| {
            let others = openings[..at].iter().filter(|it| !it.opens_the_same_array(one));
            others.map(|Part { mode, .. }| [&one.mode, mode])
        });
        let both: Vec<_> = pairs.map(|[one, other]| quote!(#one.and(#other))).collect();
        if !both.is_empty() {
            self.require_move(slot, &both, &[]);
        }
    }

    pub fn note_exit(&mut self, inner: ScopeId, way: Way) {
        if self.arrays.opened.is_empty() || self.closures.inside.is_some() {
            return;
        }
        for slot in self.arrays_among(self.scopes[..inner.0].concat()) {
            let at = self.here();
            self.site(slot, way, at);
        }
    }

    /// Notes that a tail begins here, whose temporaries may outlive the variables of this scope.
    pub fn note_tail(&mut self, scope: ScopeId, block: &Block, temps: Temps) {
        let Some(tail) = &block.tail else { return };
        let way = match block.edition {
            Edition::Before2024 if tail.opens_with_a_temporary() => Way::Tail,
            Edition::Before2024 if tail.may_outlive_its_block() => Way::MaybeTail,
            _ if temps.extended.is_some() && tail.extends_temporaries() => Way::MaybeTail,
            _ => return,
        };
        for slot in self.arrays_among(self.scopes[scope.0].clone()) {
            let at = self.here();
            self.site(slot, way, at);
        }
    }

    fn nodes(&self, slot: SlotId, kind: Way) -> &[NodeId] {
        let site = self.arrays.sites.iter().find(|it| it.slot == slot && it.kind == kind);
        site.map_or(&[], |it| &it.nodes)
    }

    fn tail_of(&self, slot: SlotId) -> Option<NodeId> {
        [Way::Tail, Way::MaybeTail].iter().find_map(|&it| self.nodes(slot, it).first().copied())
    }

    /// Those of the nodes that come before the tail, and those in it.
    fn around_tail(&self, slot: SlotId, nodes: &[NodeId]) -> (Vec<NodeId>, Vec<NodeId>) {
        nodes.iter().partition(|&&it| self.tail_of(slot).is_none_or(|tail| it < tail))
    }

    /// Requires that one decision for these nodes is right, however rustc divides them at the tail.
    fn require_one_decision(&mut self, slot: SlotId, nodes: &[NodeId]) {
        let (before, inside) = self.around_tail(slot, nodes);
        if let (Some(tail), false) = (self.tail_of(slot), inside.is_empty()) {
            self.require_agreement(slot, nodes, &[tail]);
            if !before.is_empty() {
                self.require_agreement(slot, nodes, &before);
            }
        }
    }

    /// Fails to compile if a move reaches one of `possible`, and none reaches one of `certain`.
    fn require_agreement(&mut self, slot: SlotId, possible: &[NodeId], certain: &[NodeId]) {
        let [possible, certain] = [possible, certain].map(|it| self.moves_reaching(slot, it));
        if possible.len() > certain.len() {
            self.require_move(slot, &possible, &certain);
        }
    }

    /// Fails to compile if one of the modes `given` moves, and none of `required` does.
    fn require_move(&mut self, slot: SlotId, given: &[TokenStream], required: &[TokenStream]) {
        let (support, declared) = (self.support, self.out.slots[slot.0].declared);
        let [opens, given, required] = [&self.openings(slot), given, required]
            .map(|modes| quote!(#support::SHARED #(.or(#modes))*));
        let span = declared.map_or(self.body.block.span, |it| it.0);
        let modes = respanned(quote!((#opens.and(#given), #required)), span);
        self.out.shared.push(quote!(#support::orders_array(#modes);));
    }

    /// The modes of the patterns that may move elements.
    fn openings(&self, slot: SlotId) -> Vec<TokenStream> {
        let parts = self.out.slots[slot.0].parts.iter();
        parts.filter(|it| it.opens_array()).map(|it| it.mode.clone()).collect()
    }

    /// Counts the macros among the returns, unless it matters which of them do return.
    fn admits_hidden_returns(&mut self, slot: SlotId) -> bool {
        let (written, hidden) = (self.nodes(slot, Way::Return), self.nodes(slot, Way::Hidden));
        let moves = |more: &[NodeId]| self.moves_reaching(slot, &[written, more].concat()).len();
        let all = moves(hidden);
        let is_certain = written.iter().chain(hidden).all(|&taken| moves(&[taken]) == all);
        if is_certain {
            self.site(slot, Way::Return, hidden.to_vec());
        }
        is_certain
    }

    fn refuse_array(&mut self, slot: SlotId) {
        self.require_move(slot, &self.openings(slot), &[]);
    }

    /// An expression for whether the array is in pieces if the future is dropped.
    fn when_cancelled(&mut self, slot: SlotId) -> TokenStream {
        let mut waits = self.out.suspensions[1..].to_vec();
        let Some(&tail) = self.nodes(slot, Way::Tail).first() else {
            let held = self.out.flow.after_set(slot, &[Action::Drop]);
            waits.retain(|it| held.contains(it));
            self.require_one_decision(slot, &waits);
            return self.site(slot, Way::Cancel, waits).into_token_stream();
        };
        let (before, inside) = self.around_tail(slot, &waits);
        self.require_agreement(slot, &inside, &[tail]);
        let (last, frame) = (Literal::usize_unsuffixed(before.len()), local("frame"));
        let (waiting, in_tail) =
            (self.site(slot, Way::Cancel, before), self.site(slot, Way::Tail, None));
        quote!(if #frame.is_past(#last) { #in_tail } else { #waiting })
    }

    /// The variable that says whether the array is in pieces in a panic.
    fn when_unwinding(&mut self, slot: SlotId) -> Ident {
        let all = [Way::Unwind, Way::Call, Way::MayUnwind].map(|it| self.nodes(slot, it)).concat();
        let moves =
            |nodes: &[NodeId]| self.moves_reaching(slot, &self.around_tail(slot, nodes).0).len();
        let calls = [Way::Unwind, Way::Call].map(|it| self.nodes(slot, it)).concat();
        let counts = [self.nodes(slot, Way::Unwind), &calls].map(moves);
        let with_variants = [&calls, self.nodes(slot, Way::Variant)].concat();
        if self.moves_reaching(slot, &with_variants).len() > self.moves_reaching(slot, &calls).len()
        {
            let checks = &self.arrays.later_variants;
            self.out.shared.push(quote!(if false { #checks }));
        }
        if counts[1] > counts[0] {
            // No variable can hide a tuple struct.
            let names = &self.arrays.later_callees;
            self.out.shared.push(quote!(#({ let #names = (); })*));
            self.site(slot, Way::Unwind, calls);
        }
        let (certain, _) = self.around_tail(slot, self.nodes(slot, Way::Unwind));
        self.require_agreement(slot, &all, &certain);
        if let (Some(tail), false) = (self.tail_of(slot), self.around_tail(slot, &all).1.is_empty())
        {
            self.require_agreement(slot, &all, &[tail]);
        }
        self.site(slot, Way::Unwind, None)
    }

    /// A node that follows all that has happened so far.
    pub fn here(&mut self) -> Option<NodeId> {
        let cursor = self.out.flow.cursor.filter(|_| !self.arrays.opened.is_empty())?;
        Some(self.out.flow.node([Some(cursor)]))
    }

    /// Declares the variable of each site, now that the flow is known.
    pub fn settle_arrays(&mut self) {
        let mut slots: Vec<_> = (0..self.out.slots.len()).map(SlotId).collect();
        slots.sort_by_key(|slot| self.out.slots[slot.0].scope);
        let Some(outermost) = slots.iter().position(|&slot| self.has_array(slot)) else { return };
        // A panic while the future is being dropped changes nothing, so all are told at once.
        let (mut finished, mut cancelled, mut forbids_hidden) = (quote!(), quote!(), false);
        let mut unwinding = TokenStream::new();
        let moves_self = self.body.moves_real_self();
        for &slot in slots[outermost..].iter().rev() {
            let name = self.name(slot);
            if self.has_array(slot) {
                let is_undecided = !self.admits_hidden_returns(slot);
                forbids_hidden |= is_undecided;
                // What lets `?` return lets a macro return too.
                if is_undecided && self.body.has_question_mark || moves_self {
                    self.refuse_array(slot);
                }
                let returns = self.nodes(slot, Way::Return).to_vec();
                self.require_one_decision(slot, &returns);
                let panicking = self.when_unwinding(slot);
                self.settle_doubts(slot);
                unwinding.extend(quote!(#name.unwinds_in_pieces(#panicking);));
                let (returned, waiting) =
                    (self.site(slot, Way::Return, None), self.when_cancelled(slot));
                finished.extend(quote!(#name.in_pieces(#name.planned().unwrap_or(#returned));));
                cancelled.extend(quote!(#name.in_pieces(#waiting);));
            }
            finished.extend(quote!(#name.drop();));
        }
        let finished = if moves_self { TokenStream::new() } else { finished };
        self.out.exits = Exits { finished, cancelled, forbids_hidden };
        for Site { slot, nodes, name, .. } in std::mem::take(&mut self.arrays.sites) {
            let [modes, certain] =
                [Exit::Returns, Exit::Diverges].map(|it| self.moves_reaching_if(it, slot, &nodes));
            if modes.len() > certain.len() {
                self.require_move(slot, &modes, &certain);
            }
            let tested = self.payloads_tested_before(slot, &nodes);
            if !tested.is_empty() {
                self.require_move(slot, &tested, &modes);
            }
            self.out.shared.push(quote!(let #name = false #(|| #modes.moves())*;));
        }
        self.out.shared.push(unwinding);
    }
}
