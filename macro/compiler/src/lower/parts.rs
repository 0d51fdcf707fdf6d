//! Moves out of part of a slot, and the code that later drops the rest.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Member;

use super::Lowerer;
use super::place::{Base, Resolved, Step, project};
use crate::flow::Action;
use crate::liveness::overlap;
use crate::tokens::local;
use crate::tree::{FieldPath, Template};

/// One use that may move part of a slot. Its flag tells whether it has.
pub struct Part {
    mode: TokenStream,
    /// The way to the place that is used.
    steps: Vec<Step>,
    pub(super) path: FieldPath,
    replay: Replay,
    /// What it moves, if it does. No other part that overlaps can be gone at the same time.
    pub(super) leaves: Vec<FieldPath>,
    /// Fields under `leaves` that it does not move.
    pub(super) spared: Vec<FieldPath>,
    /// Parts of one group, such as the arms of a `match`, exclude each other too.
    pub(super) group: Option<Group>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    /// The arms of the `match` whose subject has this number.
    Arms(usize),
    /// `move` closures after which all of the variable is dead.
    LastCapture,
}

/// How to make the same move again.
pub(super) enum Replay {
    Move,
    /// A pattern, and those of its bindings that are not `ref`.
    Pattern(TokenStream, Vec<syn::Ident>),
    /// The base of a struct literal that names these fields.
    Update(Template, Vec<Member>),
    /// A `move` closure that uses these places.
    Capture(proc_macro2::Span, Vec<Vec<Step>>),
}

impl Part {
    fn excludes(&self, other: &Self) -> bool {
        let spares =
            |part: &Self, leaf: &FieldPath| part.spared.iter().any(|it| leaf.starts_with(it));
        let clash = |a: &FieldPath| {
            other.leaves.iter().any(|b| overlap(a, b) && !spares(self, b) && !spares(other, a))
        };
        self.group.is_some() && self.group == other.group || self.leaves.iter().any(clash)
    }

    /// Moves the part out of `copy`, a copy of the place `skipped` steps into the slot.
    fn forget(&self, skipped: usize, support: &TokenStream) -> TokenStream {
        let (copy, it) = (local("copy"), local("it"));
        let place = project(quote!(#copy), &self.steps[skipped..]);
        let moved = match &self.replay {
            Replay::Move => place,
            Replay::Pattern(pattern, names) => quote! {
                match #place { #pattern => (#(#names,)*), _ => ::core::unreachable!() }
            },
            Replay::Update(template, members) => {
                let original = project(quote!(*#it), &self.steps[skipped..]);
                let original = crate::tokens::postfix(original);
                let fields =
                    members.iter().map(|member| quote!(#support::read(&#original.#member)));
                template(&fields.chain([place]).collect::<Vec<_>>())
            }
            Replay::Capture(span, places) => {
                let places = places.iter().map(|steps| project(quote!(#copy), steps));
                quote::quote_spanned!(*span=> move || { #(let _ = &#places;)* })
            }
        };
        let mode = &self.mode;
        quote!(#mode.only_if_moved(); ::core::mem::forget(#moved);)
    }
}

/// Repeats the moves of the parts for which `is_gone` is true.
///
/// The borrow checker must see that parts which exclude each other are not both moved.
pub(super) fn replay(
    parts: &[(TokenStream, &Part)],
    skipped: usize,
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
    let excluded =
        excluded.iter().filter(|(_, part)| part.group.is_none() || part.group != first.group);
    let excluded = excluded.map(|(is_gone, _)| is_gone);
    let forget = first.forget(skipped, support);
    let (with, without) =
        (replay(&compatible, skipped, support), replay(&linked, skipped, support));
    let otherwise = (!without.is_empty()).then(|| quote!(else { #without }));
    let free = replay(&free, skipped, support);
    quote! {
        if #is_gone { #(if #excluded { #support::moved_twice() })* #forget #with } #otherwise
        #free
    }
}

impl Part {
    /// Whether the part at this position is gone, given a `Gone`.
    pub(super) fn is_gone(&self, position: usize, gone: &TokenStream) -> TokenStream {
        let (position, mode) = (Literal::usize_unsuffixed(position), &self.mode);
        quote!(#gone.has(#position, #mode))
    }

    /// The closure that drops what is left of a slot with these parts.
    pub fn drop_rest(parts: &[Self], support: &TokenStream) -> TokenStream {
        let (it, gone, copy) = (local("it"), local("gone"), local("copy"));
        let parts: Vec<_> = parts
            .iter()
            .enumerate()
            .map(|(at, part)| (part.is_gone(at, &quote!(#gone)), part))
            .collect();
        let (conditions, replay) = (parts.iter().map(|part| &part.0), replay(&parts, 0, support));
        quote! {
            move |#it, #gone| if #(#conditions)||* {
                let mut #copy = #it.read();
                #replay
            } else {
                #it.drop_in_place();
            }
        }
    }
}

impl Lowerer<'_> {
    /// Notes a use that may move `place`, and gives the number of its flag.
    pub(super) fn add_part(
        &mut self,
        place: &Resolved,
        mode: TokenStream,
        replay: Replay,
    ) -> Literal {
        let slot = place.slot().expect("a part is part of a slot");
        self.act(slot, Action::Use);
        let is_last = match place.base {
            Base::Variable(_, id) => self.context.liveness.is_last(id),
            _ => true,
        };
        let (steps, path) = (place.steps.clone(), place.path());
        let leaves = is_last.then(|| path.clone()).into_iter().collect();
        let parts = &mut self.slot(slot).parts;
        parts.push(Part { mode, steps, path, replay, leaves, spared: Vec::new(), group: None });
        Literal::usize_unsuffixed(parts.len() - 1)
    }

    pub(super) fn last_part(&mut self, place: &Resolved) -> &mut Part {
        let slot = place.slot().expect("a part is part of a slot");
        self.slot(slot).parts.last_mut().expect("a part has just been added")
    }
}
