//! Patterns that may move out of a slot.
//!
//! That is a move out of a raw pointer, which Rust forbids. But in a guard, a binding names its part
//! in place, and the move comes only after the guard has passed. So we read the bindings in a guard
//! that never returns.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::Pat;
use syn::spanned::Spanned;

use super::parts::{Alternative, Choice, Replay};
use super::replayed_pattern::{Replayed, alternatives, moving_only, tested_parts, unbinding};
use crate::analysis::Needs;
use crate::hir::{Binding, FieldPath, Location, Pattern, member_name};
use crate::mir::Head;
use crate::mir::build::control::pattern::Bindings;
use crate::mir::build::operands::place::{Base, Resolved};
use crate::mir::build::question::Ties;
use crate::mir::build::{Copy, Lowerer};

/// The replay has a form for each set of those that move.
const MAX_TESTED_PARTS: usize = 8;
/// Each has a flag.
const MAX_ALTERNATIVES: usize = 32;

impl<'a> Lowerer<'a> {
    /// What later code needs of the scrutinee, unless that is a temporary.
    fn needs_after(&self, place: &Resolved, pattern: &Pattern) -> Option<&'a Needs> {
        let binding = pattern.bindings.first().filter(|_| matches!(place.base, Base::Variable(..)));
        binding.map(|binding| self.context.liveness.after_binding(binding.variable))
    }

    /// The part of the scrutinee that a binding may move.
    fn leaf(&self, place: &Resolved, pattern: &Pattern, binding: &Binding) -> Option<Location> {
        let part = place.location().join(&binding.path);
        let is_needed = self.needs_after(place, pattern).is_some_and(|it| it.includes(&part));
        (!binding.by_ref && !is_needed).then_some(part)
    }

    pub fn may_move_binding(&self, place: &Resolved, pattern: &Pattern) -> bool {
        self.could_move(place)
            && pattern.bindings.iter().any(|it| self.leaf(place, pattern, it).is_some())
    }

    /// `number` is that of the `match`.
    pub fn moving_head(
        &mut self,
        place: &Resolved,
        number: usize,
        pattern: &Pattern,
        bindings: Bindings,
    ) -> Head {
        let slot = place.slot().expect("only a slot is in doubt");
        let question = self.new_question(slot);
        let (refs, names): (Vec<_>, Vec<_>) = pattern.bindings.iter().partition(|it| it.by_ref);
        let [refs, names] =
            [refs, names].map(|all| Vec::from_iter(all.iter().map(|it| it.ident.clone())));
        let syntax = unbinding(&pattern.syntax, &refs);
        let parts = tested_parts(&syntax, &names);
        if parts.len() > MAX_TESTED_PARTS {
            self.refuse_intricate(pattern);
        }
        let doubts =
            parts.into_iter().take(MAX_TESTED_PARTS).map(|it| (it, self.new_question(slot)));
        let whole = Replayed { doubts: doubts.collect(), pattern: syntax, names };
        let (mut prologue, asking_ways) =
            self.add_pattern_parts((place, number), pattern, &whole, &question);
        self.note_later_drops(slot, pattern);

        let (syntax, support) =
            (self.checked_pattern(pattern, pattern.syntax.to_token_stream()), self.support);
        if self.is_probe() {
            let repeated = place.clone().repeat(&mut Ties::default());
            let doubts = whole.doubts.iter().map(|(names, mode)| (names, mode));
            let asking =
                [(&whole.names, &question)].into_iter().chain(doubts).map(|(names, mode)| {
                    let moves = moving_only(&whole.pattern, names);
                    self.ask(mode, slot, &quote!(match #repeated { #moves => {} _ => {} }))
                });
            let asking: Vec<_> = asking.collect();
            let keep = self.keep_bindings(pattern, bindings, |name| quote!(#name));
            let check = self.confirm_native_bindings(pattern, bindings);
            return Head {
                pattern: syntax,
                ..Head::wildcard(quote!(#(#asking;)* #asking_ways #keep #check))
            };
        }
        let read = |name: &Ident| quote!(#support::read(&#name));
        prologue.extend(self.keep_bindings(pattern, bindings, read));
        for binding in pattern.bindings.iter().filter(|_| bindings == Bindings::Native) {
            let (name, mutable, value) =
                (&binding.ident, binding.mutable.then(|| quote!(mut)), read(&binding.ident));
            prologue.extend(quote!(let #mutable #name = #value;));
        }
        Head { pattern: syntax, guard: None, prologue, in_guard: true }
    }

    /// Adds the parts that the pattern may move, and gives the statements that flag them. The others are
    /// for the probe, which asks about each alternative: one may only borrow, behind a reference.
    fn add_pattern_parts(
        &mut self,
        (place, number): (&Resolved, usize),
        pattern: &Pattern,
        whole: &Replayed,
        question: &Ident,
    ) -> (TokenStream, TokenStream) {
        let slot = place.slot().expect("only a slot is in doubt");
        let (name, first) = (self.name(slot), self.slot(slot).parts.len());
        let mut asking = TokenStream::new();
        let (pieces, mut flagging) =
            (self.pieces(place, pattern, FieldPath::new(), &whole.pattern), TokenStream::new());
        for (path, piece) in &pieces {
            let moved = pattern.bindings_in(piece);
            let mut leaves: Vec<_> =
                moved.iter().filter_map(|it| self.leaf(place, pattern, it)).collect();
            // A field that seems to be read again has a part too, for that read may never be reached.
            if moved.is_empty() {
                continue;
            }
            // Among several bindings, one that may be read again could be a copy.
            if whole.names.len() > 1 {
                let needs = self.needs_after(place, pattern);
                leaves.retain(|leaf| !needs.is_some_and(|needs| needs.may_include(leaf)));
            }
            let names: Vec<_> = moved.iter().map(|binding| binding.ident.clone()).collect();
            let ways: Vec<_> = alternatives(piece, &names).take(MAX_ALTERNATIVES + 1).collect();
            let piece_place = place.join(path);
            if ways.len() > MAX_ALTERNATIVES {
                self.refuse_intricate(pattern);
                continue;
            }
            let mut flags = Vec::new();
            for way in &ways {
                let member = if pieces.len() == 1 { first + flags.len() } else { first };
                let replayed = Replayed {
                    pattern: way.clone(),
                    names: names.clone(),
                    doubts: whole.doubts.clone(),
                };
                let mut question = question.clone();
                if ways.len() > 1 {
                    question = self.new_question(slot);
                    let (repeated, moves) = (
                        piece_place.clone().repeat(&mut Ties::default()),
                        moving_only(way, &names),
                    );
                    let asked = self.ask(
                        &question,
                        slot,
                        &quote!(match #repeated { #moves => {} _ => {} }),
                    );
                    asking.extend(quote!(#asked;));
                }
                let flag = self.add_part(
                    &piece_place,
                    quote!(#question),
                    Replay::Pattern(Box::new(replayed)),
                );
                let part = self.last_part(place);
                part.leaves.clone_from(&leaves);
                part.alternative = Some(Alternative { choice: Choice::Arms(number), member });
                flags.push(quote!(#name.uses(#flag, #question);));
            }
            flagging.extend(match &flags[..] {
                [_, _, ..] if !matches!(self.copy, Copy::View(_)) => {
                    // Which alternative has matched can be told only now. A place that is moved from has no `Deref`.
                    let (tests, tested) = (
                        ways.iter().map(|it| unbinding(it, &names)),
                        piece_place.from(quote!(*#name.place())),
                    );
                    quote!(if #question.moves() { #(if let #tests = #tested { #flags })else* })
                }
                _ => flags.into_iter().collect(),
            });
        }
        (flagging, asking)
    }

    fn refuse_intricate(&mut self, pattern: &Pattern) {
        let message = "#[unsugar] cannot follow what a pattern with so many tests or alternatives moves; \
                       match the parts one after another";
        self.refuse(pattern.syntax.span(), message);
    }

    /// Splits `syntax`, which stands at `path`, so that no later assignment fills a piece only in
    /// part. An assignment to a field shows that the value is a struct or a tuple.
    fn pieces<'p>(
        &mut self,
        place: &Resolved,
        pattern: &Pattern,
        path: FieldPath,
        syntax: &'p Pat,
    ) -> Vec<(FieldPath, &'p Pat)> {
        let (here, needs) = (place.location().join(&path), self.needs_after(place, pattern));
        let is_refilled = needs.is_some_and(|needs| !needs.assigned_fields(&here).is_empty());
        let is_leaf = matches!(syntax, Pat::Ident(_) | Pat::Reference(_))
            || pattern.bindings_in(syntax).is_empty();
        if !is_refilled || is_leaf {
            return vec![(path, syntax)];
        }
        let Some(fields) = fields(syntax) else {
            let message = "#[unsugar] cannot tell which fields this pattern moves, and one is \
                           assigned later; name each field, without `|` or a leading `..`";
            self.refuse(pattern.syntax.span(), message);
            return Vec::new();
        };
        let pieces = fields.into_iter().flat_map(|(name, inner)| {
            self.pieces(place, pattern, [&path[..], &[name]].concat(), inner)
        });
        pieces.collect()
    }
}

/// The pattern of each field, if they all have known names.
fn fields(syntax: &Pat) -> Option<Vec<(String, &Pat)>> {
    match syntax {
        Pat::Paren(inner) => fields(&inner.pat),
        Pat::Struct(record) => {
            Some(record.fields.iter().map(|it| (member_name(&it.member), &*it.pat)).collect())
        }
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
            let named = elems.iter().take_while(|it| !matches!(it, Pat::Rest(_)));
            let named: Vec<_> = named.enumerate().map(|(at, it)| (at.to_string(), it)).collect();
            (named.len() + 1 >= elems.len()).then_some(named)
        }
        _ => None,
    }
}
