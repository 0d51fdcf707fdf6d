//! Moves out of part of a slot, and the code that later drops the rest.

use std::collections::HashMap;

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Member;

use super::replayed_pattern::{Replayed, moving_only};
use crate::front::tokens::{local, postfix};
use crate::hir::{Extent, Location, has_slice};
use crate::mir::build::operands::place::{Base, Resolved, Step, project};
use crate::mir::build::{Lowerer, Slot};
use crate::mir::{Action, NodeId, SlotId};

/// One use that may move part of a slot. Its flag tells whether it has.
///
/// A use that moves several fields has a part for each one that is assigned again.
pub struct Part {
    pub mode: TokenStream,
    pub node: NodeId,
    /// The way to the place that is used.
    steps: Vec<Step>,
    pub location: Location,
    replay: Replay,
    /// What it moves, if it does. No other part that overlaps can be gone at the same time.
    pub leaves: Vec<Location>,
    /// Fields under `leaves` that it does not move.
    pub spared: Vec<Location>,
    pub alternative: Option<Alternative>,
    /// The nodes of parts that no path has in common with this one.
    apart_from: Vec<NodeId>,
    /// Statements that fail to compile if the move cannot be replayed.
    pub checks: TokenStream,
}

/// The parts of different members of a choice exclude each other too.
#[derive(Clone, Copy)]
pub struct Alternative {
    pub choice: Choice,
    pub member: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// The arms of the `match` whose subject has this number.
    Arms(usize),
    /// `move` closures after which all of the variable is dead.
    LastCapture,
}

/// How to make the same move again.
pub enum Replay {
    Move,
    Pattern(Box<Replayed>),
    /// The base of a struct literal with this path, which names these fields.
    Update(TokenStream, Vec<Member>),
    /// A `move` closure that uses so much of these places, which lie further on.
    Capture(Span, Vec<(Vec<Step>, Extent)>),
}

/// A value that rustc owns, so that moves can be repeated on it. `it` points to its bytes.
pub struct Owned<'a> {
    pub value: TokenStream,
    /// The way from the slot to the place that it stands for.
    pub way: &'a [Step],
}

/// A statement by which a `move` closure captures as much of `place` as the user's does.
pub fn mention(place: &TokenStream, extent: &Extent, support: &TokenStream) -> TokenStream {
    match extent {
        Extent::All => quote!(let _ = &#place;),
        Extent::Patterns(patterns) => quote!(match #place { #(#patterns => {})* _ => {} }),
        Extent::Let(pattern) => quote!({ let #pattern = #place; }),
        Extent::Test(pattern) => quote!(if let #pattern = #place {}),
        Extent::Base(path, members) => quote!(#path { #(#members: #support::any(),)* ..#place };),
    }
}

/// What is left of the way `steps` after `outer`, a way to a place around its end.
fn remaining<'s>(mut steps: &'s [Step], outer: &[Step]) -> &'s [Step] {
    let is_field = |step: &Step| matches!(step, Step::Field(_));
    for _ in outer.iter().filter(|step| is_field(step)) {
        steps = &steps[steps.iter().position(is_field).map_or(0, |field| field + 1)..];
    }
    let derefs = outer.iter().rev().take_while(|step| !is_field(step));
    let derefs = derefs.filter(|step| !matches!(step, Step::Parens(_)));
    &steps[derefs.zip(steps).take_while(|(_, step)| !is_field(step)).count()..]
}

impl Part {
    /// Whether it may move some elements of an array, and not the array.
    pub fn opens_array(&self) -> bool {
        matches!(&self.replay, Replay::Pattern(it) if has_slice(&moving_only(&it.pattern, &it.names)))
    }

    /// Whether it may move something out of a variant.
    pub fn opens_a_variant(&self) -> bool {
        matches!(&self.replay, Replay::Pattern(it) if it.has_a_path())
    }

    /// For two that open an array. Whether that is surely the place itself, in both.
    pub fn opens_the_same_array(&self, other: &Self) -> bool {
        let is_flat = |it: &Self| match &it.replay {
            Replay::Pattern(it) => {
                matches!(&it.pattern, syn::Pat::Slice(slice) if !has_slice(&slice.elems))
            }
            _ => false,
        };
        self.location == other.location && is_flat(self) && is_flat(other)
    }

    /// Whether, if it moves, it leaves nothing of that place.
    pub fn takes(&self, place: &Location) -> bool {
        let takes_all = match &self.replay {
            Replay::Move => true,
            Replay::Pattern(it) => matches!(&it.pattern, syn::Pat::Ident(name)
                if name.subpat.is_none() && name.mutability.is_none()),
            Replay::Capture(_, uses) => {
                uses.iter().any(|(steps, extent)| steps.is_empty() && matches!(extent, Extent::All))
            }
            Replay::Update(..) => false,
        };
        takes_all && self.location.contains(place)
    }

    fn is_alternative_to(&self, other: &Self) -> bool {
        let both = self.alternative.zip(other.alternative);
        both.is_some_and(|(a, b)| a.choice == b.choice && a.member != b.member)
            || self.apart_from.contains(&other.node)
    }

    fn excludes(&self, other: &Self) -> bool {
        let spares = |part: &Self, leaf: &Location| part.spared.iter().any(|it| it.contains(leaf));
        let clash = |a: &Location| {
            other.leaves.iter().any(|b| a.overlaps(b) && !spares(self, b) && !spares(other, a))
        };
        self.is_alternative_to(other) || self.leaves.iter().any(clash)
    }

    /// Moves the part out of the owned value.
    fn forget(&self, owned: &Owned<'_>, support: &TokenStream) -> TokenStream {
        let (it, steps) = (local("it"), remaining(&self.steps, owned.way));
        let place = project(owned.value.clone(), steps);
        let mode = &self.mode;
        let moved = match &self.replay {
            Replay::Move if matches!(steps.last(), Some(Step::Deref { .. })) => {
                let place = postfix(place);
                return quote!(#mode.only_if_moved(); { use #support::Forget as _; #place.__forget(); });
            }
            Replay::Move => place,
            Replay::Pattern(pattern) => {
                let forgetting = pattern.forgetting(&place);
                return quote!(#mode.only_if_moved(); #forgetting);
            }
            Replay::Update(path, members) => {
                let original = postfix(project(quote!(*#it), steps));
                quote!(#path { #(#members: #support::read(&#original.#members),)* ..#place })
            }
            Replay::Capture(span, uses) => {
                let mentions = uses.iter().map(|(steps, extent)| {
                    mention(&project(place.clone(), steps), extent, support)
                });
                quote_spanned!(*span=> move || { #(#mentions)* })
            }
        };
        quote!(#mode.only_if_moved(); ::core::mem::forget(#moved);)
    }

    /// Whether the part at this position is gone, given a `Gone`.
    pub fn is_gone(&self, position: usize, gone: &TokenStream) -> TokenStream {
        let (position, mode) = (Literal::usize_unsuffixed(position), &self.mode);
        quote!(#gone.has(#position, #mode))
    }
}

impl Slot {
    /// The closure that drops what is left of it.
    pub fn drop_rest(&self, support: &TokenStream) -> TokenStream {
        let (it, gone, parts) = (local("it"), local("gone"), &self.parts);
        let checks: TokenStream = parts.iter().map(|part| part.checks.clone()).collect();
        let checks = (!checks.is_empty()).then(|| quote!(if false { #checks } else));
        let parts = parts.iter().enumerate();
        let parts: Vec<_> = parts.map(|(at, it)| (it.is_gone(at, &quote!(#gone)), it)).collect();
        let branch = |parts: &[(TokenStream, &Part)], conditions: Vec<TokenStream>| {
            let replay = self.replay_on_own(parts, support);
            (!conditions.is_empty()).then(|| quote!(if #(#conditions)||* { #replay }))
        };
        // A replay that could move an element drops its array in pieces.
        let (arrays, others): (Vec<_>, Vec<_>) =
            parts.iter().cloned().partition(|it| it.1.opens_array());
        let in_pieces = arrays.iter().map(|(is_gone, part)| {
            let mode = &part.mode;
            quote!(#is_gone || #mode.moves() && #gone.in_pieces())
        });
        let branches = branch(&parts, in_pieces.collect())
            .into_iter()
            .chain(branch(&others, others.iter().map(|it| it.0.clone()).collect()));
        quote!(move |#it, #gone| #(#branches else)* #checks { #it.drop_in_place(); })
    }

    /// Statements that give the value to rustc, in place or as a copy, and repeat the moves on it.
    fn replay_on_own(&self, parts: &[(TokenStream, &Part)], support: &TokenStream) -> TokenStream {
        let [it, gone, kept] = ["it", "gone", "kept"].map(local);
        if !self.is_anchored() {
            let replay = replay(parts, &Owned { value: quote!(#kept), way: &[] }, support);
            return quote!(let mut #kept = #it.read(); #replay);
        }
        let replay = replay(parts, &Owned { value: quote!(#kept.0), way: &[] }, support);
        let (pairs, count) = (self.margin_pairs(), Literal::usize_unsuffixed(self.parts.len()));
        quote! {
            #support::in_place::<#pairs, _, _>(#it, (#gone, #count), |#kept, mut #gone| async move {
                let (#it, #gone) = ((&#kept).place(), (&mut #gone).gone());
                #replay
            });
        }
    }
}

/// Repeats the moves of the parts for which `is_gone` is true.
///
/// The borrow checker must see that parts which exclude each other are not both moved.
pub fn replay(
    parts: &[(TokenStream, &Part)],
    owned: &Owned<'_>,
    support: &TokenStream,
) -> TokenStream {
    let Some(((is_gone, first), rest)) = parts.split_first() else { return TokenStream::new() };
    // The parts that are linked to the first by exclusion, however indirectly.
    let (mut linked, mut free): (Vec<(TokenStream, &Part)>, _) = (Vec::new(), rest.to_vec());
    while let Some(at) = free.iter().position(|(_, part)| {
        part.excludes(first) || linked.iter().any(|(_, it)| part.excludes(it))
    }) {
        linked.push(free.remove(at));
    }
    let (excluded, compatible): (Vec<_>, Vec<_>) =
        linked.iter().cloned().partition(|(_, part)| part.excludes(first));
    // Liveness shows that this cannot be. Were it wrong, aborting beats dropping twice.
    let excluded = excluded.iter().filter(|(_, part)| !part.is_alternative_to(first));
    let excluded = excluded.map(|(is_gone, _)| is_gone);
    let forget = first.forget(owned, support);
    let (with, without) = (replay(&compatible, owned, support), replay(&linked, owned, support));
    let otherwise = (!without.is_empty()).then(|| quote!(else { #without }));
    let free = replay(&free, owned, support);
    quote! {
        if #is_gone { #(if #excluded { #support::moved_twice() })* #forget #with } #otherwise
        #free
    }
}

impl Lowerer<'_> {
    /// Notes a use that may move `place`, and gives the number of its flag.
    pub fn add_part(&mut self, place: &Resolved, mode: TokenStream, replay: Replay) -> Literal {
        let slot = place.slot().expect("a part is part of a slot");
        let node = self.out.flow.record(slot, Action::Use);
        let is_last = match place.base {
            Base::Variable(_, id) => self.context.liveness.is_last(id),
            _ => true,
        };
        let (mut steps, location) = (place.steps.clone(), place.location());
        steps.retain(|it| !matches!(it, Step::Parens(_)));
        let leaves = is_last.then(|| location.clone()).into_iter().collect();
        let mut part = Part {
            mode,
            node,
            steps,
            location,
            replay,
            leaves,
            spared: Vec::new(),
            alternative: None,
            apart_from: Vec::new(),
            checks: TokenStream::new(),
        };
        self.note_lent_places(place);
        part.checks = self.forbid_pinned_rest(place, &part);
        let parts = &mut self.slot(slot).parts;
        parts.push(part);
        Literal::usize_unsuffixed(parts.len() - 1)
    }

    /// An element has several names, so only the flow shows that two patterns exclude each other.
    pub fn part_array_patterns(&mut self) {
        for (at, slot) in self.out.slots.iter_mut().enumerate() {
            let patterns = slot.parts.iter().filter(|it| it.opens_array());
            let reach = |it: &Part| (it.node, self.out.flow.until_renewed(SlotId(at), it.node));
            let reaches: HashMap<_, _> = patterns.map(reach).collect();
            for part in slot.parts.iter_mut().filter(|it| it.opens_array()) {
                let is_apart = |other: &NodeId| {
                    !reaches[&part.node].contains(other) && !reaches[other].contains(&part.node)
                };
                part.apart_from = reaches.keys().copied().filter(is_apart).collect();
            }
        }
    }

    pub fn last_part(&mut self, place: &Resolved) -> &mut Part {
        let slot = place.slot().expect("a part is part of a slot");
        self.slot(slot).parts.last_mut().expect("a part has just been added")
    }
}
