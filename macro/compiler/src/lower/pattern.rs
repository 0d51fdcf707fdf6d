//! Matches patterns against scrutinees that live in slots.
//!
//! Moving out of a slot by a pattern is a move out of a raw pointer, which Rust forbids. But in a
//! guard, a binding names its part in place, and the move comes only after the guard has passed. So
//! we read the bindings in a guard that never returns.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Pat, parse_quote};

use super::parts::{Group, Replay};
use super::place::{Base, Purpose, Resolved};
use super::question::Ties;
use super::slots::Origin;
use super::{Home, Lowerer, Retention, Role, ScopeId, Temps};
use crate::flow::Action;
use crate::tokens::{braces, idents, local, outer_label};
use crate::tree::{Pattern, Place, Root};

/// Where the variables of a pattern or a `let` go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bindings {
    Native,
    Stored(ScopeId),
}

pub(super) struct Subject {
    pub tokens: TokenStream,
    strategy: Strategy,
}

enum Strategy {
    /// rustc looks after the scrutinee.
    Native,
    /// A temporary that every pattern takes apart completely. What they do not bind goes into slots
    /// of this scope, and the scrutinee needs none.
    Dismantled(ScopeId),
    /// A place in a slot, and a number for this `match`.
    InPlace(Resolved, usize),
}

/// An arm, but for its body.
pub(super) struct Head {
    pub pattern: TokenStream,
    pub guard: Option<TokenStream>,
    /// Statements to run before the body.
    pub prologue: TokenStream,
    /// Whether the prologue and the body stand in the guard.
    pub in_guard: bool,
}

impl Head {
    pub fn wildcard(prologue: TokenStream) -> Self {
        Self { pattern: quote!(_), guard: None, prologue, in_guard: false }
    }
}

/// `let pattern = value`, with ordinary variables as its bindings.
pub(super) struct Test {
    pub pattern: TokenStream,
    pub value: TokenStream,
    pub is_verbatim: bool,
}

pub(super) fn render(
    span: Span,
    subject: &TokenStream,
    heads: &[Head],
    bodies: &[TokenStream],
) -> TokenStream {
    let in_guard = heads.iter().any(|head| head.in_guard);
    let guards = heads.iter().map(|head| &head.guard);
    let inside = if in_guard { quote!(#subject #(#guards)* #(#bodies)*) } else { quote!() };
    let matched = outer_label("matched", inside);
    let arms = heads.iter().zip(bodies).map(|(Head { pattern, guard, prologue, in_guard }, body)| {
        let guard = guard.iter();
        match in_guard {
            true => quote!(#pattern if #(#guard &&)* { #prologue break #matched (#body) } => loop {},),
            false if prologue.is_empty() => quote!(#pattern #(if #guard)* => #body,),
            false => quote!(#pattern #(if #guard)* => { #prologue #body }),
        }
    });
    let (keyword, arms) = (syn::Token![match](span), arms.collect::<TokenStream>());
    if in_guard {
        quote!(#matched: { #keyword #subject { #arms _ => ::core::unreachable!() } })
    } else {
        let arms = braces(span, arms);
        quote!(#keyword #subject #arms)
    }
}

impl Lowerer<'_> {
    pub(super) fn may_match_in_place(&self, scrutinee: &Place, temps: Temps) -> bool {
        match scrutinee.root {
            Root::Variable(id) => self.could_move(&self.variable(id)),
            Root::Value(_) => temps.usual.outlasts,
        }
    }

    /// With `extends`, `let` keeps a temporary scrutinee to the end of the block.
    pub(super) fn subject(
        &mut self,
        scrutinee: &Place,
        patterns: &[&Pattern],
        temps: Temps,
        extends: bool,
    ) -> Subject {
        if let (Root::Value(value), [], false) =
            (&scrutinee.root, &scrutinee.projections[..], extends)
        {
            let dismantles = |pattern: &&Pattern| Dismantler::run(pattern).is_some();
            let strategy = match temps.inner().slot_scope() {
                None => Some(Strategy::Native),
                Some(scope) => {
                    patterns.iter().all(dismantles).then_some(Strategy::Dismantled(scope))
                }
            };
            if let Some(strategy) = strategy {
                return Subject { tokens: self.temporary_value(value, temps), strategy };
            }
        }
        let temps = if extends { temps } else { temps.inner() };
        let purpose = match patterns.iter().any(|pattern| pattern.has_ref_mut()) {
            true => Purpose::Unique,
            false => Purpose::Shared,
        };
        let mut place = self.resolve(scrutinee, temps, purpose);
        if let Base::Captured { slot, question: Some(question), .. } = place.base.clone() {
            let mut ties = Ties::default();
            let (repeated, patterns) =
                (place.repeat(&mut ties), patterns.iter().map(|it| &it.syntax));
            let repetition = quote!(match #repeated { #(#patterns => {})* _ => {} });
            let (real, asking) = (self.unrecorded(&place), self.ask(&question, slot, &repetition));
            return Subject {
                tokens: self.asked(&ties, &real, &asking),
                strategy: Strategy::Native,
            };
        }
        self.in_place_subject(place)
    }

    /// A subject that can be matched again, in another arm.
    pub(super) fn lasting_subject(&mut self, scrutinee: &Place, temps: Temps) -> Subject {
        let mut place = self.resolve(scrutinee, temps, Purpose::Unique);
        if place.is_indexed() {
            let message = "#[unsugar] cannot keep an indexed place while a guard awaits; \
                           borrow the element first, in a `let`";
            self.refuse(scrutinee.span, message);
        }
        self.settle(&mut place);
        self.in_place_subject(place)
    }

    fn in_place_subject(&mut self, place: Resolved) -> Subject {
        let tokens = self.in_place(&place);
        Subject { tokens, strategy: Strategy::InPlace(place, self.out.flow.len()) }
    }

    /// Declares a pattern's bindings. `value` gives the value of each, for its slot.
    pub(super) fn keep_bindings(
        &mut self,
        pattern: &Pattern,
        bindings: Bindings,
        value: impl Fn(&Ident) -> TokenStream,
    ) -> TokenStream {
        let Bindings::Stored(scope) = bindings else {
            self.native_variables += pattern.bindings.len();
            return TokenStream::new();
        };
        let mut sets = TokenStream::new();
        for binding in &pattern.bindings {
            let slot = self.store(binding.variable, scope, Origin::Pattern);
            let (slot, value) = (self.act(slot, Action::Set), value(&binding.ident));
            sets.extend(quote!(#slot.set(#value);));
        }
        if self.is_probe() {
            // This fails if a capitalised name is a binding after all.
            let constants = &pattern.constants;
            sets.extend(quote!(#({ use #constants as _; })*));
        }
        sets
    }

    pub(super) fn head(
        &mut self,
        subject: &Subject,
        pattern: &Pattern,
        bindings: Bindings,
    ) -> Head {
        let (syntax, mut prologue) = match &subject.strategy {
            Strategy::Dismantled(scope) => self.dismantle(pattern, *scope),
            Strategy::InPlace(place, number) if self.may_move_binding(place, pattern) => {
                return self.moving_head(place, *number, pattern, bindings);
            }
            strategy => {
                // The subject is read again after any guard that has failed.
                if let Strategy::InPlace(place, _) = strategy {
                    self.in_place(place);
                }
                (pattern.syntax.to_token_stream(), TokenStream::new())
            }
        };
        prologue.extend(self.keep_bindings(pattern, bindings, |name| quote!(#name)));
        Head { pattern: syntax, guard: None, prologue, in_guard: false }
    }

    /// The arm for the values that `pattern` does not match.
    pub(super) fn fallback_head(&mut self, subject: &Subject, pattern: &Pattern) -> Head {
        let leaves_only_none = matches!(&pattern.syntax, Pat::TupleStruct(some)
            if last_name(&some.path) == "Some" && some.elems.iter().all(|it| is_irrefutable(it, pattern)));
        match subject.strategy {
            Strategy::Dismantled(scope) if !leaves_only_none => {
                let prologue = self.keep_unbound(1, scope);
                Head { pattern: unbound_name(0).to_token_stream(), ..Head::wildcard(prologue) }
            }
            _ => Head::wildcard(TokenStream::new()),
        }
    }

    fn dismantle(&mut self, pattern: &Pattern, scope: ScopeId) -> (TokenStream, TokenStream) {
        let (syntax, dismantler) = Dismantler::run(pattern).expect("the subject has checked it");
        let mut prologue = self.keep_unbound(dismantler.unbound, scope);
        if self.is_probe() {
            prologue.extend(dismantler.checks);
        }
        (syntax.to_token_stream(), prologue)
    }

    fn keep_unbound(&mut self, count: usize, scope: ScopeId) -> TokenStream {
        // Fields drop first to last, and slots last to first.
        let sets = (0..count).rev().map(|position| {
            let slot = self.add_slot(scope, Role::Temporary);
            let (slot, name) = (self.act(slot, Action::Set), unbound_name(position));
            quote!(#slot.set(#name);)
        });
        sets.collect()
    }

    fn may_move_binding(&self, place: &Resolved, pattern: &Pattern) -> bool {
        let is_temporary = matches!(place.base, Base::Temporary(..));
        let mut by_value = pattern.bindings.iter().filter(|binding| !binding.by_ref);
        self.could_move(place)
            && by_value.any(|it| is_temporary || self.context.liveness.is_last_binding(it.variable))
    }

    fn moving_head(
        &mut self,
        place: &Resolved,
        number: usize,
        pattern: &Pattern,
        bindings: Bindings,
    ) -> Head {
        let slot = place.slot().expect("only a slot is in doubt");
        let question = self.new_question(slot);
        let by_value = || pattern.bindings.iter().filter(|binding| !binding.by_ref);
        let moves = only_moves(pattern).to_token_stream();
        let replay =
            Replay::Pattern(moves.clone(), by_value().map(|it| it.ident.clone()).collect());
        let part = self.add_part(place, quote!(#question), replay);
        let last = by_value().filter(|it| self.context.liveness.is_last_binding(it.variable));
        let leaves = last.map(|binding| [place.path(), binding.path.clone()].concat()).collect();
        (self.last_part(place).leaves, self.last_part(place).group) =
            (leaves, Some(Group::Arms(number)));

        let (syntax, support, name) =
            (pattern.syntax.to_token_stream(), self.support, self.name(slot));
        if self.is_probe() {
            let repeated = place.clone().repeat(&mut Ties::default());
            let asking =
                self.ask(&question, slot, &quote!(match #repeated { #moves => {} _ => {} }));
            let keep = self.keep_bindings(pattern, bindings, |name| quote!(#name));
            return Head { pattern: syntax, ..Head::wildcard(quote!(#asking; #keep)) };
        }
        let read = |name: &Ident| quote!(#support::read(&#name));
        let mut prologue = quote!(#name.uses(#part, #question););
        prologue.extend(self.keep_bindings(pattern, bindings, read));
        for binding in pattern.bindings.iter().filter(|_| bindings == Bindings::Native) {
            let (name, mutable, value) =
                (&binding.ident, binding.mutable.then(|| quote!(mut)), read(&binding.ident));
            prologue.extend(quote!(let #mutable #name = #value;));
        }
        Head { pattern: syntax, guard: None, prologue, in_guard: true }
    }

    /// The arm that begins a guard with an await. Nothing is moved yet.
    pub(super) fn alias_head(
        &mut self,
        subject: &Subject,
        pattern: &Pattern,
        scope: ScopeId,
    ) -> Head {
        if pattern.has_alternatives() {
            let message = "#[unsugar] cannot repeat a guard that awaits for each alternative of \
                           `|`; give each alternative an arm of its own";
            self.refuse(syn::spanned::Spanned::span(&pattern.syntax), message);
        }
        let (support, scrutinee) = (self.support, &subject.tokens);
        if let Strategy::InPlace(place, _) = &subject.strategy {
            self.in_place(place);
            if let Some(slot) = place.slot() {
                self.slot(slot).retention = self.slot(slot).retention.max(Retention::Scope);
            }
        }
        let alias = |name: &Ident| quote!(#support::Alias::new(&#name, &#scrutinee));
        let prologue = self.keep_bindings(pattern, Bindings::Stored(scope), alias);
        for binding in &pattern.bindings {
            if let Home::Slot(slot) = self.homes[binding.variable.0] {
                self.homes[binding.variable.0] = Home::Alias(slot);
                self.slot(slot).retention = Retention::Scope;
            }
        }
        Head { pattern: pattern.syntax.to_token_stream(), guard: None, prologue, in_guard: true }
    }

    /// A test for `let`, `if let` or `while let`. The caller declares the bindings.
    pub(super) fn native_test(
        &mut self,
        pattern: &Pattern,
        scrutinee: &Place,
        temps: Temps,
        extends: bool,
        can_fail: bool,
    ) -> Test {
        let wraps = usize::from(self.may_match_in_place(scrutinee, temps) || extends);
        self.wrappers += wraps;
        let subject = self.subject(scrutinee, &[pattern], temps, extends);
        self.wrappers -= wraps;
        let (outer_variables, tested) = (self.native_variables, self.out.flow.cursor);
        let head = self.head(&subject, pattern, Bindings::Native);
        self.native_variables = outer_variables;
        if head.prologue.is_empty() && !matches!(subject.strategy, Strategy::Dismantled(_)) {
            return Test { pattern: head.pattern, value: subject.tokens, is_verbatim: true };
        }

        // Hand the bindings on in a tuple.
        let names = pattern.bindings.iter().map(|binding| &binding.ident);
        let mutables = pattern.bindings.iter().map(|it| it.mutable.then(|| quote!(mut)));
        let (mut outer, mut inner) = (
            {
                let names = names.clone();
                quote!((#(#mutables #names,)*))
            },
            quote!((#(#names,)*)),
        );
        let (mut heads, mut bodies) = (vec![head], Vec::new());
        if can_fail {
            let matched = std::mem::replace(&mut self.out.flow.cursor, tested);
            heads.push(self.fallback_head(&subject, pattern));
            self.out.flow.join([matched, self.out.flow.cursor]);
            let some = quote!(::core::option::Option::Some);
            (outer, inner) = (quote!(#some(#outer)), quote!(#some(#inner)));
            bodies.push(quote!(::core::option::Option::None));
        }
        bodies.insert(0, inner);
        let value = render(Span::call_site(), &subject.tokens, &heads, &bodies);
        Test { pattern: outer, value: quote!((#value)), is_verbatim: false }
    }
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn unbound_name(position: usize) -> Ident {
    local(&format!("unbound{position}"))
}

fn has_bindings(syntax: &Pat, pattern: &Pattern) -> bool {
    struct Finder<'a>(&'a Pattern, bool);

    impl syn::visit::Visit<'_> for Finder<'_> {
        fn visit_pat_ident(&mut self, name: &syn::PatIdent) {
            self.1 |= self.0.binds(&name.ident);
            syn::visit::visit_pat_ident(self, name);
        }
    }

    let mut finder = Finder(pattern, false);
    syn::visit::Visit::visit_pat(&mut finder, syntax);
    finder.1
}

/// True only where syntax shows it.
fn is_irrefutable(syntax: &Pat, pattern: &Pattern) -> bool {
    match syntax {
        // The pattern of a `for` loop.
        _ if pattern.refutability == crate::tree::Refutability::Irrefutable => true,
        Pat::Wild(_) => true,
        Pat::Ident(name) => name.subpat.is_none() && pattern.binds(&name.ident),
        Pat::Tuple(tuple) => tuple.elems.iter().all(|it| is_irrefutable(it, pattern)),
        _ => false,
    }
}

/// Gives a name to every part of a value that a pattern leaves unbound.
///
/// That accounts for all of the value only in tuples, `Option` and `Result`: they have no other
/// fields, and no destructor.
struct Dismantler<'a> {
    pattern: &'a Pattern,
    unbound: usize,
    /// Statements that fail to compile if `Some`, `Ok` or `Err` is not the prelude's.
    checks: TokenStream,
}

impl<'a> Dismantler<'a> {
    fn run(pattern: &'a Pattern) -> Option<(Pat, Self)> {
        let mut dismantler = Self { pattern, unbound: 0, checks: TokenStream::new() };
        let mut syntax = pattern.syntax.clone();
        dismantler.visit(&mut syntax).then_some((syntax, dismantler))
    }

    fn visit(&mut self, syntax: &mut Pat) -> bool {
        match syntax {
            Pat::Ident(name) if self.pattern.binds(&name.ident) => {
                name.by_ref.is_none()
                    && name.subpat.as_ref().is_none_or(|it| !has_bindings(&it.1, self.pattern))
            }
            Pat::Ident(name) if name.ident == "None" => true,
            Pat::Lit(_) | Pat::Range(_) | Pat::Reference(_) => true,
            Pat::Rest(_) | Pat::Macro(_) => false,
            Pat::Paren(inner) => self.visit(&mut inner.pat),
            Pat::Tuple(tuple) => tuple.elems.iter_mut().all(|it| self.visit(it)),
            Pat::TupleStruct(variant)
                if matches!(last_name(&variant.path).as_str(), "Some" | "Ok" | "Err") =>
            {
                let (path, container) = (
                    &variant.path,
                    match last_name(&variant.path).as_str() {
                        "Some" => quote!(::core::option::Option<()>),
                        _ => quote!(::core::result::Result<(), ()>),
                    },
                );
                if idents(path.to_token_stream()).next().is_some_and(|first| first != "core") {
                    self.checks.extend(quote!(let _: #container = #path(());));
                }
                variant.elems.iter_mut().all(|it| self.visit(it))
            }
            _ if has_bindings(syntax, self.pattern) => false,
            _ => {
                let name = unbound_name(self.unbound);
                self.unbound += 1;
                *syntax = match &*syntax {
                    Pat::Wild(_) => parse_quote!(#name),
                    other => parse_quote!(#name @ (#other)),
                };
                true
            }
        }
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
            let is_test = !matches!(syntax, Pat::Rest(_)) && !has_bindings(syntax, self.0);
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
