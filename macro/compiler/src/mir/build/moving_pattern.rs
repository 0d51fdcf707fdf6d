//! Patterns that may move out of a slot.
//!
//! That is a move out of a raw pointer, which Rust forbids. But in a guard, a binding names its part
//! in place, and the move comes only after the guard has passed. So we read the bindings in a guard
//! that never returns.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{Pat, parse_quote};

use super::Lowerer;
use super::parts::{Alternative, Choice, Replay};
use super::pattern::Bindings;
use super::place::{Base, Resolved};
use super::question::Ties;
use crate::analysis::Needs;
use crate::hir::{Binding, FieldPath, Location, Pattern, member_name};
use crate::mir::Head;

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

    pub(super) fn may_move_binding(&self, place: &Resolved, pattern: &Pattern) -> bool {
        self.could_move(place)
            && pattern.bindings.iter().any(|it| self.leaf(place, pattern, it).is_some())
    }

    /// `number` is that of the `match`.
    pub(super) fn moving_head(
        &mut self,
        place: &Resolved,
        number: usize,
        pattern: &Pattern,
        bindings: Bindings,
    ) -> Head {
        let slot = place.slot().expect("only a slot is in doubt");
        let (question, name, moves) =
            (self.new_question(slot), self.name(slot), only_moves(pattern));
        let (choice, member) = (Choice::Arms(number), self.slot(slot).parts.len());
        let mut prologue = TokenStream::new();
        for (path, piece) in self.pieces(place, pattern, FieldPath::new(), &moves) {
            let moved = pattern.bindings_in(piece);
            let mut leaves: Vec<_> =
                moved.iter().filter_map(|it| self.leaf(place, pattern, it)).collect();
            if moved.is_empty() || leaves.is_empty() && matches!(piece, Pat::Ident(_)) {
                continue;
            }
            // Among several bindings, one that may be read again could be a copy.
            if pattern.bindings.iter().filter(|binding| !binding.by_ref).count() > 1 {
                let needs = self.needs_after(place, pattern);
                leaves.retain(|leaf| !needs.is_some_and(|needs| needs.may_include(leaf)));
            }
            let names = moved.iter().map(|binding| binding.ident.clone()).collect();
            let replay = Replay::Pattern(piece.to_token_stream(), names);
            let flag = self.add_part(&place.join(&path), quote!(#question), replay);
            let part = self.last_part(place);
            (part.leaves, part.alternative) = (leaves, Some(Alternative { choice, member }));
            prologue.extend(quote!(#name.uses(#flag, #question);));
        }

        self.note_later_drops(slot, pattern);

        let (syntax, support) = (pattern.syntax.to_token_stream(), self.support);
        if self.is_probe() {
            let repeated = place.clone().repeat(&mut Ties::default());
            let asking =
                self.ask(&question, slot, &quote!(match #repeated { #moves => {} _ => {} }));
            let keep = self.keep_bindings(pattern, bindings, |name| quote!(#name));
            return Head { pattern: syntax, ..Head::wildcard(quote!(#asking; #keep)) };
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
        if !is_refilled || matches!(syntax, Pat::Ident(_) | Pat::Wild(_) | Pat::Reference(_)) {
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

/// The pattern without its `ref` bindings, and without tests of parts that may change later.
fn only_moves(pattern: &Pattern) -> Pat {
    struct Prune<'a>(&'a Pattern);

    impl VisitMut for Prune<'_> {
        fn visit_pat_mut(&mut self, syntax: &mut Pat) {
            if let Pat::Ident(name @ syn::PatIdent { by_ref: Some(_), .. }) = syntax {
                let is_rest = matches!(name.subpat.as_ref().map(|it| &*it.1), Some(Pat::Rest(_)));
                *syntax = name.subpat.take().map_or(parse_quote!(_), |(_, inner)| *inner);
                if !is_rest {
                    self.visit_pat_mut(syntax);
                }
                return;
            }
            syn::visit_mut::visit_pat_mut(self, syntax);
            // Between alternatives, the tests decide which part is moved.
            let is_test = !matches!(syntax, Pat::Rest(_)) && self.0.bindings_in(syntax).is_empty();
            if is_test && !self.0.has_alternatives() {
                *syntax = parse_quote!(_);
            }
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            self.visit_pat_mut(&mut field.pat);
        }
    }

    let mut syntax = pattern.syntax.clone();
    Prune(pattern).visit_pat_mut(&mut syntax);
    syntax
}
