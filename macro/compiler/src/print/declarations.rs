//! The statements before the poll loop, which give each slot its place.

use std::collections::HashSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::front::options::Dispatch;
use crate::front::tokens::{hygienic, is_reserved, local, respanned, text};
use crate::layout::{Filled, Phase, Position, Room};
use crate::mir::{Origin, Slot, SlotId, state_name};
use crate::stages::Compiled;

/// A `Ty` for the type with which the enum declares a field, and how that relates to the real one.
pub enum Twin {
    Exact(TokenStream),
    /// It differs in lifetimes.
    Borrowing(TokenStream),
    SameLayout(TokenStream),
}

impl Twin {
    pub fn token(self) -> TokenStream {
        let (Self::Exact(token) | Self::Borrowing(token) | Self::SameLayout(token)) = self;
        token
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Poll,
    /// Only the fields drop, and each as a whole.
    Cancel,
}

/// Gives statements that must stand where the body's items are not in scope, and the others.
pub fn declarations(
    compiled: &Compiled<'_>,
    twin: &dyn Fn(Position) -> Twin,
    purpose: Purpose,
) -> (TokenStream, TokenStream) {
    let mut declarations = Declarations {
        compiled,
        twin,
        purpose,
        positions: compiled.layout.positions(),
        placed: HashSet::new(),
        types: TokenStream::new(),
        code: TokenStream::new(),
    };
    for slot in compiled.declaration_order() {
        let is_kept =
            compiled.layout.is_field(slot) && !compiled.layout.placements[slot.0].is_evicted;
        if purpose == Purpose::Poll || is_kept {
            declarations.declare(slot);
        }
    }
    (declarations.types, declarations.code)
}

fn field_of_evicted(name: &Ident) -> Ident {
    local(&format!("{}_given", text(name)))
}

/// The statements with which the first poll copies arguments to the stack.
pub fn evictions(compiled: &Compiled<'_>) -> TokenStream {
    let slots = compiled.machine.slots.iter().zip(&compiled.layout.placements);
    let names: Vec<_> = slots.filter(|it| it.1.is_evicted).map(|it| &it.0.name).collect();
    let fields = names.iter().map(|it| field_of_evicted(it));
    respanned(quote!(#(#names.set(#fields.get());)*), compiled.first_line())
}

struct Declarations<'a> {
    compiled: &'a Compiled<'a>,
    twin: &'a dyn Fn(Position) -> Twin,
    purpose: Purpose,
    positions: Vec<Position>,
    /// Those whose name is bound yet, to an offset or to a guard.
    placed: HashSet<Position>,
    types: TokenStream,
    code: TokenStream,
}

impl Declarations<'_> {
    fn name(&self, position: Position) -> Ident {
        let name = &self.compiled.machine.slots[position.slot.0].name;
        match position.phase {
            Phase::Whole if self.compiled.layout.placements[position.slot.0].is_evicted => {
                field_of_evicted(name)
            }
            Phase::Whole => name.clone(),
            _ => local(&format!("_{}", self.compiled.position_name(position))),
        }
    }

    /// The name of a position, or of its margin. A field can follow one that drops before it, whose
    /// offset then has to be bound ahead of its guard.
    fn bound(&mut self, position: Position) -> Ident {
        let (name, margin) = (self.name(position), self.compiled.layout.margin_of(position));
        if !self.placed.contains(&position) {
            let offset = self.offset(position);
            self.code.extend(match margin.map(|it| (self.name(it), (self.twin)(it).token())) {
                Some((margin, twin)) => quote!(let (#name, #margin) = #offset.beside(#twin);),
                None => quote!(let #name = #offset;),
            });
        }
        self.name(margin.unwrap_or(position))
    }

    fn offset(&mut self, position: Position) -> TokenStream {
        let Room::Field { after, .. } = self.compiled.layout.placements[position.slot.0].room
        else {
            unreachable!("only a field has an offset");
        };
        if !self.placed.insert(position) {
            return quote::ToTokens::into_token_stream(self.name(position));
        }
        let (twin, typed) = match ((self.twin)(position), position.phase) {
            (Twin::Exact(twin), _) | (Twin::SameLayout(twin), Phase::Remains) => {
                (twin, quote!(.typed()))
            }
            (Twin::Borrowing(twin), _) => (twin, quote!(.borrowing())),
            (Twin::SameLayout(twin), _) => (twin, quote!()),
        };
        let (frame, mut twin) = (local("frame"), twin);
        if !self.compiled.body.shared_items.is_empty() {
            // The enum's types must mean here what they mean there.
            let token = local(&format!("{}_field", self.compiled.position_name(position)));
            self.types.extend(quote!(let #token = #twin;));
            twin = quote!(#token);
        }
        match after.map(|parent| self.bound(parent)) {
            Some(parent) => quote!(#parent.next(#twin) #typed),
            None => quote!(#frame.first(#twin) #typed),
        }
    }

    /// Declares room on the stack under the slot's name, for its guard to shadow.
    fn stack(&mut self, slot: SlotId) {
        let (frame, name) = (local("frame"), &self.compiled.machine.slots[slot.0].name);
        let margin = self.compiled.margin_token(slot).into_iter();
        self.code.extend(quote!(let #name = #frame.stack() #(.beside(#margin))*;));
    }

    /// Declares the guard of an argument's field, and gives one for its copy on the stack.
    fn evict(&mut self, slot: SlotId, guard: &TokenStream) -> TokenStream {
        let (frame, name) = (local("frame"), &self.compiled.machine.slots[slot.0].name);
        let field = field_of_evicted(name);
        self.code.extend(quote!(let #field = &#guard;));
        self.stack(slot);
        quote!(#frame.local(&#name))
    }

    fn declare(&mut self, slot: SlotId) {
        let (compiled, frame) = (self.compiled, local("frame"));
        let (placement, name) =
            (&compiled.layout.placements[slot.0], &compiled.machine.slots[slot.0].name);
        let whole = Position { slot, phase: Phase::Whole };
        let mut guard = match &placement.room {
            Room::Stack => {
                self.stack(slot);
                quote!(#frame.local(&#name))
            }
            Room::Field { filled, .. } if self.positions.binary_search(&whole).is_ok() => {
                if placement.margin.is_some() {
                    self.bound(whole);
                }
                let offset = self.offset(whole);
                let guard = self.guard(&offset, slot, filled);
                if placement.is_evicted { self.evict(slot, &guard) } else { guard }
            }
            Room::Field { filled, .. } => {
                let remains = self.bound(Position { slot, phase: Phase::Remains });
                self.stack(slot);
                self.guard(&quote!(#remains.or(&#name)), slot, filled)
            }
        };
        if !placement.part_flags.is_empty() && self.purpose == Purpose::Poll {
            let [start, end] = [placement.part_flags.start, placement.part_flags.end]
                .map(Literal::usize_unsuffixed);
            guard.extend(quote!(.in_parts(#start..#end)));
            guard.extend(self.keeper(&compiled.machine.slots[slot.0]));
        }
        let annotation = compiled.annotation(slot).filter(|_| self.purpose == Purpose::Poll);
        // On a reference, no method of the user's blanket trait comes before ours.
        self.code.extend(match self.users_name(slot) {
            Some(own) => quote!(let #own #annotation = &#guard; let #name = #own;),
            None => quote!(let #name #annotation = &#guard;),
        });
    }

    /// Declares the slot's keeper, if it has one, and gives the call that tells the guard.
    fn keeper(&mut self, slot: &Slot) -> Option<TokenStream> {
        let (support, mode, keeper) =
            (&self.compiled.support, slot.strongest_turn()?, slot.keeper());
        let (pairs, flag) = (slot.margin_pairs(), Literal::usize_unsuffixed(slot.parts.len()));
        self.code.extend(quote!(let #keeper = #support::Keeper::new(#mode.margin::<#pairs>());));
        Some(quote!(.kept_by::<#flag, _, _, _>(#keeper)))
    }

    /// The slot of a pattern's binding has another name than that, and a debugger should know both.
    fn users_name(&self, slot: SlotId) -> Option<Ident> {
        let (graph, build) = (&self.compiled.machine, self.compiled.function.options.build);
        let Slot { variable: Some(own), declared: Some((_, Origin::Pattern)), .. } =
            &graph.slots[slot.0]
        else {
            return None;
        };
        let variable = self.compiled.body.variable(graph.slots[slot.0].variable_id?);
        let namesakes = graph.slots.iter().filter(|it| it.variable.as_ref() == Some(own));
        let mut taken = graph.slots.iter().map(|it| &it.name).chain(&graph.questions);
        let is_free = !(variable.may_be_constant || is_reserved(own))
            && namesakes.count() == 1
            && taken.all(|it| text(it) != *own);
        (is_free && build.dispatch == Dispatch::Match).then(|| hygienic(own))
    }

    fn guard(&self, offset: &TokenStream, slot: SlotId, filled: &Filled) -> TokenStream {
        let state = &self.compiled.state;
        let held = |states: &std::ops::RangeInclusive<usize>| {
            let (first, last) = (state_name(*states.start()), state_name(*states.end()));
            match first == last {
                true => quote!(#offset.only_in(#state::#first)),
                false => quote!(#offset.held(#state::#first..=#state::#last)),
            }
        };
        match filled {
            Filled::Plain => match &self.compiled.machine.slots[slot.0] {
                Slot { is_scalar: true, declared: Some((span, _)), .. } => {
                    respanned(quote!(#offset.scalar()), *span)
                }
                _ => quote!(#offset.plain()),
            },
            Filled::Never => quote!(#offset.vacant()),
            Filled::In(states) => held(states),
            Filled::UnlessMoved(states, gone) => {
                let mode = &self.compiled.machine.slots[slot.0].takers[0];
                let (held, gone) = (held(states), state_name(*gone));
                quote!(#held.unless_moved(#mode, #state::#gone))
            }
            Filled::Flag(bit) => {
                let bit = Literal::usize_unsuffixed(*bit);
                quote!(#offset.flagged(#bit))
            }
        }
    }
}
