//! Lowers places, and reads and borrows of them.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Member;

use crate::front::tokens::{group, local, located, located_within, member, parens, postfix};
use crate::hir::{
    Access, Awaited, Expr, IndexSpans, Kind, Location, Place, Projection, Promotion, Root, UseId,
    member_name,
};
use crate::mir::build::moves::parts::Replay;
use crate::mir::build::question::{Ties, stand_in};
use crate::mir::build::{Home, Lowerer, Retention, Role, Temps};
use crate::mir::{self, Action, SlotId};

#[derive(Clone)]
pub enum Step {
    Field(Member),
    Deref(Span),
    Index(IndexSpans, TokenStream),
    Parens(Span),
}

/// A place whose root has been found, and whose operands have been lowered.
#[derive(Clone)]
pub struct Resolved {
    pub base: Base,
    /// Where the root begins.
    pub start: Span,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub enum Base {
    /// rustc looks after it.
    Native(TokenStream),
    Variable(SlotId, UseId),
    /// A temporary, and its value unless that has been stored already.
    Temporary(SlotId, Option<TokenStream>),
    /// A variable as a closure has captured it.
    Captured {
        place: TokenStream,
        slot: SlotId,
        question: Option<Ident>,
    },
}

/// What is about to be done to a place, as far as its temporary root is concerned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Shared,
    /// As `Shared`, after an await. Even a value of constants may run a `Deref` or an operator, or panic.
    Delayed,
    /// A constant is not promoted for this.
    Unique,
    /// It needs a slot, and may be promoted all the same: a scrutinee that is borrowed, or the receiver of a
    /// method that looks as if it took `&mut self`.
    Either,
}

/// Whether a borrow's operator is `&raw const` or `&raw mut`.
pub fn is_raw(operator: &TokenStream) -> bool {
    operator.clone().into_iter().count() == 3
}

pub fn field_steps(path: &[String]) -> Vec<Step> {
    path.iter().map(|name| Step::Field(member(name))).collect()
}

pub fn project(base: TokenStream, steps: &[Step]) -> TokenStream {
    steps.iter().fold(base, |base, step| match step {
        Step::Field(member) => {
            let base = postfix(base);
            quote!(#base.#member)
        }
        Step::Deref(span) => quote_spanned!(*span=> *#base),
        Step::Parens(span) => parens(*span, base),
        Step::Index(spans, index) => {
            let base = located_within(base, spans.base_parens.unwrap_or(spans.start));
            let base = match spans.base_parens {
                Some(span) => parens(span, base),
                None => located(postfix(base), spans.start),
            };
            let index = group(Delimiter::Bracket, spans.brackets, index.clone());
            quote!(#base #index)
        }
    })
}

/// A statement for the probe. It fails to compile if one of the names is a constant or a unit struct
/// with a destructor, because rustc does not promote those.
pub fn without_destructors(names: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let (kept, names): (_, Vec<_>) = (local("kept"), names.into_iter().collect());
    if names.is_empty() {
        return TokenStream::new();
    }
    quote!(let _ = || { let #kept; #kept = (#(&#names,)*); #kept; };)
}

impl Resolved {
    pub fn at(base: Base, start: Span) -> Self {
        Self { base, start, steps: Vec::new() }
    }

    /// What the root points to.
    pub fn behind(base: Base, start: Span) -> Self {
        Self { base, start, steps: vec![Step::Deref(start), Step::Parens(start)] }
    }

    /// The place, from these tokens for its root. A `Deref` must find the user's location there.
    pub fn from(&self, root: TokenStream) -> TokenStream {
        if self.steps.is_empty() {
            root
        } else {
            project(located(postfix(root), self.start), &self.steps)
        }
    }

    pub fn slot(&self) -> Option<SlotId> {
        match self.base {
            Base::Native(_) => None,
            Base::Variable(slot, _) | Base::Temporary(slot, _) | Base::Captured { slot, .. } => {
                Some(slot)
            }
        }
    }

    pub fn is_indexed(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(..)))
    }

    /// The place, up to its first index.
    pub fn location(&self) -> Location {
        let steps = self.steps.iter().take_while(|step| !matches!(step, Step::Index(..)));
        steps.fold(Location::default(), |outer, step| match step {
            Step::Field(member) => outer.field(&member_name(member)),
            Step::Parens(_) => outer,
            _ => outer.pointee(),
        })
    }

    /// The place at these fields of this one.
    pub fn join(&self, path: &[String]) -> Self {
        Self { steps: [self.steps.clone(), field_steps(path)].concat(), ..self.clone() }
    }

    /// Ties its indices, and gives the place for a question's repetition.
    pub fn repeat(&mut self, ties: &mut Ties) -> TokenStream {
        let mut repeated = self.steps.clone();
        for (real, repeated) in self.steps.iter_mut().zip(&mut repeated) {
            if let (Step::Index(_, real), Step::Index(_, repeated)) = (real, repeated) {
                let tied = ties.value(real);
                (*real, *repeated) = (tied.real, tied.stand_in);
            }
        }
        project(stand_in(), &repeated)
    }

    /// The place from a pointer called `it` to its root.
    pub fn through_pointer(&self) -> TokenStream {
        let it = local("it");
        self.from(quote!(*#it))
    }

    /// The two closures that `Ty::locate` takes.
    pub fn paths(&self, mode: &TokenStream) -> TokenStream {
        let (it, place) = (local("it"), self.through_pointer());
        quote!(|#it| &#place, |#it| { #mode.only_if_unique(); &mut #place })
    }
}

impl Lowerer<'_> {
    /// `self` cannot be the name of an ordinary variable.
    pub fn native_name(&self, ident: &Ident) -> Ident {
        if ident == "self" && !self.names_self {
            self.body.guest("this", ident.span())
        } else {
            ident.clone()
        }
    }

    /// The value of an expression in a place context, where it must make a temporary.
    pub fn temporary_value(&mut self, value: &Expr, temps: Temps) -> TokenStream {
        let tokens = self.value(value, temps);
        let is_variable = matches!(value.without_parens().kind, Kind::Await(..));
        if is_variable { quote!({ #tokens }) } else { tokens }
    }

    /// Only a borrow passes `temps.extended` on to this.
    pub fn resolve(&mut self, place: &Place, temps: Temps, purpose: Purpose) -> Resolved {
        if let Some(resolved) = self.extended_place(place, temps) {
            return resolved;
        }
        let awaits = |it: &Projection| matches!(it, Projection::Index(_, index) if index.awaits);
        let last_await = place.projections.iter().rposition(awaits);
        let before = &place.projections[..last_await.unwrap_or(0)];
        if before.iter().any(|it| matches!(it, Projection::Index(..))) {
            let message = "#[unsugar] cannot keep an indexed place while a later index awaits; \
                           await first, in a `let`, and index with the variable";
            self.refuse(place.span, message);
        }

        let is_projected = temps.is_projected || !place.projections.is_empty();
        let root_temps = Temps { is_projected, ..temps.held_if(last_await.is_some()) };
        let is_delayed = purpose == Purpose::Shared && last_await.is_some();
        let purpose = if is_delayed { Purpose::Delayed } else { purpose };
        let mut resolved = match &place.root {
            Root::Variable(id) => self.variable(*id),
            Root::Value(value) => self
                .macro_as_root(place, root_temps)
                .unwrap_or_else(|| self.temporary((value, place.access), root_temps, purpose)),
        };
        if last_await.is_some() {
            self.settle(&mut resolved);
        }
        for (at, projection) in place.projections.iter().enumerate() {
            let step = match projection {
                Projection::Field(member) => Step::Field(member.clone()),
                Projection::Deref(span) => Step::Deref(*span),
                Projection::Parens(span) => Step::Parens(*span),
                Projection::Index(span, index) => {
                    let home =
                        root_temps.extended.filter(|it| it.outlasts).unwrap_or(root_temps.usual);
                    if Some(at) == last_await {
                        self.refuse_repointing_index(&resolved, index.first_use);
                    }
                    let source = (place, span.base_parens.unwrap_or(span.start));
                    let tie = (Some(at) == last_await)
                        .then(|| self.reach_indexed(&mut resolved, source, (index, home.scope)));
                    let (before, index) = (self.out.flow.cursor, self.value(index, temps.inner()));
                    // An index that never ends would hide the use, though the way to it has been gone.
                    if let (None, &Base::Variable(slot, _)) = (self.out.flow.cursor, &resolved.base)
                    {
                        self.out.flow.cursor = before;
                        self.act(slot, Action::Use);
                        self.out.flow.cursor = None;
                    }
                    Step::Index(
                        *span,
                        tie.flatten().map_or(index.clone(), |it| self.alike(&index, &it)),
                    )
                }
            };
            resolved.steps.push(step);
        }
        resolved
    }

    pub fn variable(&self, id: UseId) -> Resolved {
        let use_ = self.body.use_(id);
        let base = match (self.captures.get(&id), self.homes[use_.variable.0]) {
            (_, Home::Native) => Base::Native(self.native_name(&use_.ident).into_token_stream()),
            (Some(capture), _) => capture.base(self.in_closure),
            (None, Home::Slot(slot) | Home::Alias(slot)) => Base::Variable(slot, id),
        };
        match self.homes[use_.variable.0] {
            Home::Alias(_) => Resolved::behind(base, use_.ident.span()),
            _ => Resolved::at(base, use_.ident.span()),
        }
    }

    fn temporary(
        &mut self,
        (value, access): (&Expr, Access),
        temps: Temps,
        purpose: Purpose,
    ) -> Resolved {
        // A path may name a static, which is a place.
        let is_path = matches!(&value.without_parens().kind, Kind::Constant(tokens)
            if syn::parse2::<syn::ExprPath>(tokens.clone()).is_ok_and(|path| !path.path.is_ident("None")));
        let promotion = match purpose {
            Purpose::Unique if !is_path => Promotion::Never,
            // No borrow of a call's result is left behind.
            Purpose::Shared | Purpose::Delayed
                if value.is_call()
                    && !matches!(access, Access::Shared | Access::Receiver | Access::Cloned) =>
            {
                Promotion::Never
            }
            _ if is_path || value.is_literal() => value.promotion(),
            Purpose::Either | Purpose::Delayed => value.promotion().max(Promotion::Possible),
            // It may copy a `static mut`, and no borrow checker minds a raw pointer to it.
            _ if self.body.pointer_signs.any()
                && (access == Access::Receiver || !value.is_all_literals()) =>
            {
                value.promotion().max(Promotion::Possible)
            }
            _ => value.promotion(),
        };
        if promotion == Promotion::Likely && temps.slot_scope().is_some() {
            // A path stays inline, for it may name a static. A constant would then drop too early.
            let check = self.check(without_destructors(value.doubtful_constants()));
            self.emit(check);
            self.in_constant = true;
        }
        // A constant that is changed is a temporary, and no borrow checker minds a raw pointer to that.
        let may_point_at_it = access == Access::Modify
            || self.body.pointer_signs.any()
                && matches!(purpose, Purpose::Unique | Purpose::Either)
                && matches!(access, Access::Unique | Access::Receiver);
        if let (Some(path), true) =
            (value.as_path(), is_path && may_point_at_it && temps.slot_scope().is_some())
        {
            let check = self.check(quote_spanned!(value.start=> let _ = &raw const #path;));
            self.emit(check);
        }
        let is_reborrowed = matches!(value.without_parens().kind, Kind::Borrow { .. })
            || value.as_awaited_macro().is_some_and(|it| it.awaited() == Some(Awaited::Borrow));
        let inside = match temps.is_projected && !is_reborrowed {
            true => Temps { is_terminal: temps.is_terminal, ..temps.inner() },
            false => temps,
        };
        let base = match temps.slot_scope().filter(|_| promotion != Promotion::Likely) {
            None => Base::Native(self.temporary_value(value, inside)),
            Some(scope) => {
                let tokens = self.value(value, inside);
                let slot = self.add_slot(scope, Role::Temporary);
                self.slot(slot).made_from = value.syntax;
                if promotion == Promotion::Possible {
                    self.slot(slot).retention = Retention::Function;
                }
                self.act(slot, Action::Set);
                Base::Temporary(slot, Some(tokens))
            }
        };
        self.in_constant = false;
        Resolved::at(base, value.start)
    }

    /// Stores a temporary root now, so that the place can be evaluated in a later arm.
    pub fn settle(&mut self, place: &mut Resolved) {
        if let Base::Temporary(slot, value) = &mut place.base {
            if let Some(value) = value.take() {
                self.push(mir::Step::Set(*slot, value));
            }
        }
    }

    pub fn may_be_promoted(&self, slot: SlotId) -> bool {
        self.out.slots[slot.0].retention == Retention::Function
    }

    /// An expression for the slot at the root, which first stores a temporary's value.
    pub fn handle(&self, place: &Resolved) -> TokenStream {
        let name = self.name(place.slot().expect("the root has a slot"));
        match &place.base {
            Base::Temporary(_, Some(value)) => quote!(#name.set(#value)),
            _ => quote!(#name),
        }
    }

    /// The place as it is, for a use that does not move out of a slot.
    pub fn in_place(&mut self, place: &Resolved) -> TokenStream {
        if let Base::Variable(slot, _) | Base::Temporary(slot, _) = place.base {
            self.act(slot, Action::Use);
        }
        self.unrecorded(place)
    }

    /// As `in_place`, for code that never runs.
    pub fn unrecorded(&self, place: &Resolved) -> TokenStream {
        match &place.base {
            Base::Native(base) | Base::Captured { place: base, .. } => place.from(base.clone()),
            Base::Temporary(slot, _) if self.may_be_promoted(*slot) => {
                let handle = self.handle(place);
                place.from(quote!(*#handle.confined()))
            }
            Base::Variable(slot, id) => {
                let (slot, use_) = (self.name(*slot), self.body.use_(*id));
                let (mut root, support) = (quote!(*#slot.place()), self.support);
                // No room is kept for what a `clone` could borrow, so its borrow must be short.
                let variable = self.body.variable_of(*id);
                let as_receiver = crate::hir::Use { access: Access::Receiver, ..use_.clone() };
                if use_.access == Access::Cloned
                    && !variable.borrowed
                    && as_receiver.could_borrow(variable)
                {
                    let brief = crate::front::tokens::respanned(quote!(&mut ()), use_.ident.span());
                    root = quote!(*#support::briefly(&#root, #brief));
                }
                let is_indexed = matches!(place.steps.first(), Some(Step::Index(..)));
                if is_indexed
                    && variable.class.is_reference()
                    && !(variable.mutable || variable.borrowed)
                {
                    root = quote!(#slot.get());
                }
                place.from(root)
            }
            Base::Temporary(..) => {
                let handle = self.handle(place);
                place.from(quote!(*#handle.place()))
            }
        }
    }

    /// Whether a use by value, were it one, could move out of the slot.
    pub fn could_move(&self, place: &Resolved) -> bool {
        match place.base {
            Base::Variable(_, id) => {
                let use_ = self.body.use_(id);
                let is_alias = matches!(self.homes[use_.variable.0], Home::Alias(_));
                !is_alias && use_.could_move(self.body.variable_of(id))
            }
            Base::Temporary(..) => !place.is_indexed(),
            Base::Native(_) | Base::Captured { .. } => false,
        }
    }

    /// Whether no later use shows that this one does not move.
    pub fn is_doubtful(&self, place: &Resolved) -> bool {
        let is_last = match place.base {
            Base::Variable(_, id) => self.context.liveness.is_last(id),
            _ => true,
        };
        is_last && self.could_move(place)
    }

    /// If the value is coerced through a `Deref`, that is called from where it stands.
    pub fn read(&mut self, place: &Place, temps: Temps) -> TokenStream {
        located_within(self.unlocated_read(place, temps), place.start)
    }

    fn unlocated_read(&mut self, place: &Place, temps: Temps) -> TokenStream {
        let mut place = self.resolve(place, temps.inner(), Purpose::Shared);
        let (slot, question) = match place.base.clone() {
            Base::Captured { slot, question: Some(question), .. } => (slot, question),
            _ if !self.is_doubtful(&place) => return self.in_place(&place),
            Base::Variable(slot, _) if place.steps.is_empty() => {
                let slot = self.act(slot, Action::Take);
                return quote!(#slot.take());
            }
            _ => {
                let slot = place.slot().expect("only a slot is in doubt");
                (slot, self.new_question(slot))
            }
        };
        let part = match place.base {
            Base::Captured { .. } => None,
            _ => Some(self.add_part(&place, quote!(#question), Replay::Move)),
        };
        if self.is_probe() {
            // Tied by type, because a `&mut` may be reborrowed instead of moved.
            let (mut ties, sizing) =
                (Ties::default(), self.copy_for_sizing(&self.unrecorded(&place), &question));
            let (repeated, token) = (place.repeat(&mut ties), ties.token());
            let asking = self.ask(&question, slot, &quote!(#token.tie(#repeated)));
            let real = self.unrecorded(&place);
            return self
                .in_versions(sizing, self.asked(&ties, &quote!(#token.tie(#real)), &asking));
        }
        let (handle, it, path) = (self.handle(&place), local("it"), place.through_pointer());
        quote!(#handle.take_part(#part, #question, |#it| &raw const #path))
    }

    pub fn borrow(
        &mut self,
        operator: &TokenStream,
        mutable: bool,
        place: &Place,
        temps: Temps,
    ) -> TokenStream {
        let root = place.as_value();
        let (start, is_guided) =
            (place.start, place.as_value().is_none_or(Expr::needs_expected_type));
        let place =
            self.resolve(place, temps, if mutable { Purpose::Unique } else { Purpose::Shared });
        match &place.base {
            Base::Temporary(slot, Some(value)) if place.steps.is_empty() && !is_raw(operator) => {
                let slot = self.name(*slot);
                let lent = if mutable {
                    quote!(#slot.lend_mut(#value))
                } else {
                    quote!(#slot.lend(#value))
                };
                // A bare call passes the expected type on to the value, but leaves no room for a `Deref`.
                let (place, first) =
                    (parens(start, lent.clone()), operator.clone().into_iter().next());
                let borrow = match is_guided {
                    true => located_within(lent, first.map_or(start, |it| it.span())),
                    false => quote_spanned!(start=> #operator *#place),
                };
                // Nor does that of a shared reference pass through `lend_mut`.
                let unguided = root.filter(|_| mutable || !is_guided);
                unguided.map_or(borrow.clone(), |it| self.loaded_late(it, borrow))
            }
            _ => {
                let place = located(self.in_place(&place), start);
                quote!(#operator #place)
            }
        }
    }

    pub fn pin(&mut self, path: &TokenStream, value: &Expr, temps: Temps) -> TokenStream {
        let value = self.value(value, temps);
        let Some(scope) = temps.slot_scope() else { return quote!(#path!(#value)) };
        let slot = self.add_slot(scope, Role::Temporary);
        self.slot(slot).pinned_at = Some(syn::spanned::Spanned::span(path));
        let slot = self.act(slot, Action::Set);
        quote!(::core::pin::Pin::new_unchecked(#slot.lend_mut(#value)))
    }
}
