//! Shows stored variables to a macro under their own names, and where they lie.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use super::region::Extent;
use crate::front::tokens::{lifetimes, local, outer_label, respanned};
use crate::hir::{Class, MacroHint, MacroPosition, Passing, UnknownMacro, Use, UseId};
use crate::mir::build::operands::place::Base;
use crate::mir::build::{Lowerer, Returns};
use crate::mir::{NodeId, SlotId};

#[derive(Clone)]
pub struct Loan {
    pub id: UseId,
    pub terms: Terms,
    pub place: TokenStream,
    /// The slot that is all of the variable, outside any closure.
    pub slot: Option<SlotId>,
    /// The use of that slot in the flow.
    pub node: NodeId,
    /// Whether the macro may need more than to read it.
    pub is_doubtful: bool,
    pub moving: Moving,
    pub handing: Handing,
    /// Whether it is passed to a macro that seems to move variables only on its way out.
    pub may_leave: bool,
    pub may_need_a_keeper: bool,
    pub was_borrowed: bool,
    /// Whether a value with a destructor may borrow the variable.
    pub may_be_guarded: bool,
    /// A statement that hides what follows from the borrow checker, unless the loan is made.
    pub guard: Option<TokenStream>,
    /// Whether it is made in place only because a copy of the reference may not do.
    pub is_shown: bool,
    /// Whether it must not change the variable, whatever the terms allow.
    pub is_frozen: bool,
}

/// How a macro's arguments seem to hand the variable over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handing {
    Unknown,
    /// Its last use is a value or a receiver in the first argument, and the only one there.
    PassedOn,
    /// As `PassedOn`, by value, and nothing else keeps the variable in its slot.
    Spent,
    /// Its last use is all of an argument, so that the macro [may use it up](crate::mir::build::macro_moves::using_up).
    Offered,
    /// It is a value in a later argument.
    Later,
}

/// How far a macro can be let move the variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moving {
    Never,
    /// It must be there again if the macro ends as usual.
    OnTheWayOut,
    /// Nothing needs it afterwards, or points to it.
    ForGood,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Terms {
    /// In a match guard, a binding names its place, and can only be read.
    Alias,
    /// The macro gets a copy of a reference.
    Copied,
    /// The macro goes into a closure, whose capture is pointed at the slot.
    InPlace,
}

/// What the closure around a macro may capture.
#[derive(Clone, Copy)]
pub enum Capturing<'t> {
    Borrows,
    /// It names nothing else that could move, so it may also take its one variable, which is a `&mut`.
    Pointer,
    /// As `Borrows`. It awaits, and has an `outlet` into a `Given` with this `Ty`. With the span of the macro's name, rustc
    /// confirms there that it only borrows.
    ForAwait(&'t TokenStream, Option<Span>),
}

/// An expression for what `statements` put into a `Lent` called `result`. They bind `step`, and if they have put
/// nothing there, the poll loop returns `returned`.
pub fn with_a_result(
    statements: &TokenStream,
    returned: &TokenStream,
    support: &TokenStream,
) -> TokenStream {
    let ([result, step, value], typed) =
        (["result", "step", "value"].map(local), outer_label("typed", statements.clone()));
    quote!(#typed: {
        let #result = #support::Lent::new();
        if false { loop {} break #typed #result.lent_type().any() }
        #statements
        match #result.or(#step) {
            ::core::result::Result::Ok(#value) => #value,
            ::core::result::Result::Err(#step) => return #returned,
        }
    })
}

/// Statements that put the value of `code` into a `Lent` called `result`.
pub fn filling_the_result(code: &TokenStream) -> TokenStream {
    // The variable has the expected type, but its lifetimes begin only with its value.
    let [lent, result] = ["lent", "result"].map(local);
    quote! {
        let #lent;
        if false { loop {} #lent = #result.lent_type().any() }
        match (#lent = #code) { () => #result.fill_lent(#lent) };
    }
}

impl Loan {
    pub fn is_passed_on(&self) -> bool {
        matches!(self.handing, Handing::PassedOn | Handing::Spent)
    }

    pub fn is_spent(&self) -> bool {
        self.handing == Handing::Spent
    }

    pub fn is_offered(&self) -> bool {
        self.handing == Handing::Offered
    }

    /// On terms that let the macro change the variable, if it could want to.
    pub fn to_change(&self) -> Self {
        Self { terms: if self.is_doubtful { Terms::InPlace } else { self.terms }, ..self.clone() }
    }
}

impl Lowerer<'_> {
    /// `None` if the macro sees the variable anyway.
    pub fn terms(&self, id: UseId, call: &UnknownMacro) -> Option<Terms> {
        let (place, variable) = (self.variable(id), self.body.variable_of(id));
        let is_fixed = variable.initialised && !variable.mutable;
        let may_copy =
            is_fixed && !self.body.pointer_signs.any() && !self.can_show_reference(id, call);
        Some(match place.base {
            Base::Native(_) => return None,
            Base::Variable(..) if place.steps.is_empty() => match variable.class {
                class if variable.name == "self" && class.is_reference() && may_copy => {
                    Terms::Copied
                }
                _ if variable.name == "self" => Terms::InPlace,
                Class::UniqueRef if is_fixed && !call.hint.only_reads() => {
                    if may_copy {
                        Terms::Copied
                    } else {
                        Terms::InPlace
                    }
                }
                _ => Terms::Alias,
            },
            _ => Terms::Alias,
        })
    }

    /// Whether a copy of a reference may not do, and a closure around the macro is no hindrance. The macro
    /// may take the address of a whole argument, and what borrows from a copy of `&mut self` ends with it.
    fn can_show_reference(&self, id: UseId, call: &UnknownMacro) -> bool {
        let body = self.body;
        let is_no_obstacle = |&other: &UseId| {
            let (variable, is_stored) = (body.variable_of(other), self.is_stored(body.use_(other)));
            let is_lent =
                is_stored && variable.name != "self" && variable.class != Class::UniqueRef;
            body.use_(other).variable == body.use_(id).variable
                || variable.is_read_only() && variable.initialised && variable.name != "self"
                || is_lent && !self.may_need_more(other, call)
        };
        let variable = body.variable_of(id);
        let may_be_kept = variable.name == "self"
            && variable.class == Class::UniqueRef
            && self.macros.regions.last().is_some_and(|it| it.is_stored);
        // A copy would end with the block, before a value that borrows it.
        let is_held_alone = self.macros.holding == 1
            && variable.name != "self"
            && self.macros.regions.last().is_some_and(|it| it.uses.len() == call.mentions.len());
        call.hint == MacroHint::None
            && (call.passing(id) == Some(Passing::Whole) || may_be_kept || is_held_alone)
            && variable.class.is_reference()
            && self.macros.regions.last().is_some_and(|it| it.extent == Extent::Enclosable)
            && (self.macros.holding == 0 || is_held_alone)
            && call.reaches.is_empty()
            && call.keys.is_empty()
            && lifetimes(call.tokens.clone()).is_empty()
            && !body.may_open_array()
            && call.mentions.iter().all(is_no_obstacle)
    }

    /// Adds the loans that a macro needs to `loans`.
    pub fn add_loans(&mut self, call: &UnknownMacro, loans: &mut Vec<Loan>) {
        for &id in &call.mentions {
            let Some(terms) = self.terms(id, call) else { continue };
            let (loan, variable) = (self.loan(id, terms), self.body.use_(id).variable);
            self.macros
                .lent_from
                .insert(id, self.macros.regions.last().map_or(id, |it| UseId(it.uses.start)));
            let is_doubtful = self.may_need_more(id, call) && loan.slot.is_some();
            let moving =
                if is_doubtful { self.how_far_movable(&loan, call) } else { Moving::Never };
            let loan = Loan { is_doubtful, moving, ..loan };
            let may_need_a_keeper = self.may_need_a_keeper(&loan, call);
            // A part of `self` may be gone, which a macro that only reads cannot then assign.
            let is_frozen =
                call.hint.only_reads() && terms == Terms::InPlace && self.may_have_parts(id);
            if terms == Terms::InPlace && !is_frozen {
                let support = self.support;
                self.note_change(&loan, quote!(#support::UNIQUE));
            }
            match loans.iter_mut().find(|it| self.body.use_(it.id).variable == variable) {
                Some(earlier) => {
                    earlier.is_doubtful |= is_doubtful;
                    earlier.moving = earlier.moving.min(moving);
                    earlier.may_need_a_keeper |= may_need_a_keeper;
                    earlier.is_frozen &= is_frozen;
                    earlier.may_be_guarded |= call.may_be_guarded(variable);
                    if earlier.handing != Handing::Later {
                        earlier.handing = Handing::Unknown;
                    }
                    earlier.terms =
                        if earlier.terms == Terms::Alias { terms } else { earlier.terms };
                }
                None => loans.push(Loan {
                    handing: self.handing_of(&loan, call, is_doubtful),
                    may_leave: is_doubtful && self.may_leave(&loan, call),
                    was_borrowed: call.borrowed.contains_key(&variable),
                    may_be_guarded: call.may_be_guarded(variable),
                    is_shown: self.can_show_reference(id, call),
                    is_frozen,
                    may_need_a_keeper,
                    ..loan
                }),
            }
        }
    }

    fn handing_of(&self, loan: &Loan, call: &UnknownMacro, is_doubtful: bool) -> Handing {
        let is_last = self.context.liveness.is_final(loan.id)
            && !self.body.variable_of(loan.id).class.is_plain();
        match call.passing(loan.id) {
            _ if is_doubtful && self.is_spent(loan, call) => Handing::Spent,
            _ if is_doubtful && self.is_offered(loan, call) => Handing::Offered,
            Some(Passing::Value | Passing::Receiver) if is_last => Handing::PassedOn,
            Some(Passing::Later) => Handing::Later,
            _ => Handing::Unknown,
        }
    }

    fn may_leave(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        call.seems_to_leave
            && matches!(
                call.passing(loan.id),
                Some(Passing::Whole | Passing::Value | Passing::Later)
            )
            && !self.body.variable_of(loan.id).class.is_plain()
            && self.can_check_out(loan, call)
    }

    pub fn loan(&mut self, id: UseId, terms: Terms) -> Loan {
        let place = self.variable(id);
        let slot = match place.base {
            Base::Variable(slot, _) if place.steps.is_empty() => Some(slot),
            _ => None,
        };
        let (node, place) = (NodeId(self.out.flow.len()), self.in_place(&place));
        Loan {
            id,
            terms,
            place,
            slot,
            node,
            is_doubtful: false,
            moving: Moving::Never,
            handing: Handing::Unknown,
            may_be_guarded: false,
            may_leave: false,
            may_need_a_keeper: false,
            was_borrowed: false,
            guard: None,
            is_frozen: false,
            is_shown: false,
        }
    }

    /// Whether the macro could change or move the variable, and the slot surely has its value.
    pub fn may_need_more(&self, id: UseId, call: &UnknownMacro) -> bool {
        let (variable, liveness) = (self.body.variable_of(id), self.context.liveness);
        let is_handled = match call.passing(id) {
            _ if call.arguments.contains(&self.body.use_(id).variable) => {
                call.seems_to_leave || call.position == MacroPosition::Statement
            }
            Some(Passing::Later) => call.seems_to_leave,
            _ => false,
        };
        let may_move = !variable.class.is_plain()
            && (liveness.is_final(id) || call.hint == MacroHint::Fails || is_handled);
        // Liveness does not keep a `move` closure from taking what a later use needs.
        let is_taken =
            self.uses_before(id).any(|it| it.in_move_closure) && !variable.class.is_plain();
        let may_be_unique = variable.class == Class::Unknown
            && call.position == MacroPosition::Statement
            && call.passing(id) == Some(Passing::Pointee);
        (variable.may_be_changed() || may_move || may_be_unique)
            && variable.initialised
            && !is_taken
            && !call.hint.only_reads()
            && self.terms(id, call) == Some(Terms::Alias)
    }

    fn may_have_parts(&self, id: UseId) -> bool {
        let variable = self.body.variable_of(id);
        variable.mutable
            && self.uses_before(id).any(|it| it.could_move(variable) || it.in_move_closure)
    }

    /// The uses of the same variable that may have run before this one.
    pub fn uses_before(&self, id: UseId) -> impl Iterator<Item = &Use> {
        let end = if self.targets.is_empty() { id.0 } else { self.body.uses.len() };
        let variable = self.body.use_(id).variable;
        self.body.uses[..end].iter().filter(move |it| it.variable == variable)
    }

    /// One of these uses for each of their variables, in the order in which those are declared.
    pub fn one_for_each_variable(&self, uses: &[UseId]) -> Vec<UseId> {
        let mut uses = uses.to_vec();
        uses.sort_by_key(|&id| self.body.use_(id).variable);
        uses.dedup_by_key(|id| self.body.use_(*id).variable);
        uses
    }

    pub fn lent_name(&self, loan: &Loan) -> &Ident {
        &self.body.use_(loan.id).ident
    }

    /// Puts what makes the loans around `code`.
    pub fn lend(&self, loans: &[Loan], mut code: TokenStream) -> TokenStream {
        let (support, is_enclosed) =
            (self.support, loans.iter().any(|it| it.terms == Terms::InPlace));
        let (mut in_place, mut copies, mut receiver) = (Vec::new(), TokenStream::new(), None);
        let mut is_scoped = false;
        for loan in loans {
            let (name, place) = (self.lent_name(loan), &loan.place);
            if loan.is_frozen && !self.is_probe() {
                code = quote!(#support::dropping(&&#name, #code));
            }
            match (loan.terms, loan.slot.map(|slot| self.name(slot))) {
                // The probe has the real one.
                _ if name == "self" && self.is_probe() => {}
                (Terms::Copied, Some(slot)) if name == "self" && !is_enclosed => {
                    receiver = Some((name, slot));
                }
                (Terms::Copied, Some(slot)) if name != "self" => {
                    copies.extend(quote!(let mut #name = #slot.get();));
                }
                (Terms::Copied | Terms::InPlace, Some(slot)) => in_place.push((name, slot)),
                _ => {
                    let lent = outer_label("lent", code.clone());
                    let fields = self.confirm_shown_fields((loan.id, place), (&lent, &code));
                    code = quote!(#lent: { #fields match *&#place { #name if break #lent (#code) => loop {}, _ => loop {} } });
                    is_scoped = true;
                }
            }
        }
        if !is_scoped {
            code = quote!(match () { () => #code });
        }
        if let Some((name, slot)) = receiver {
            // The second assignment fails to compile if something still borrows our `self`.
            let release = quote!(if false { #name = #support::any() });
            code = quote!({ #name = #slot.get(); #support::then(#code, #release) });
        }
        if !copies.is_empty() {
            code = quote!({ #copies #code });
        }
        let code =
            if in_place.is_empty() { code } else { self.in_closure_on(&in_place, loans, &code) };
        quote!((#code))
    }

    /// Runs `code` in a closure in which each name is the variable in its slot.
    fn in_closure_on(
        &self,
        variables: &[(&Ident, Ident)],
        loans: &[Loan],
        code: &TokenStream,
    ) -> TokenStream {
        let (support, frame, returns) = (self.support, local("frame"), self.returning_alike());
        let [closure, step] = ["closure", "step"].map(local);
        let fill = filling_the_result(code);
        let guards = loans.iter().filter_map(|it| it.guard.as_ref()).take(1);
        let (body, returned) = match self.context.returns {
            _ if self.is_probe() => (quote!(loop {} #returns #fill loop {}), quote!(#step)),
            Returns::Step => (quote!(#returns #fill #frame.cancel()), quote!(#step)),
            Returns::Output => {
                let block = quote!(async { #returns #fill ::core::future::pending().await });
                (quote!(#(#guards)* #support::polled_once(#block)), quote!(#step.unwrap()))
            }
        };
        let is_pointer_only = variables[0].0 != "self"
            && loans.iter().any(|it| it.is_shown && it.terms == Terms::InPlace);
        let kind = if is_pointer_only { Capturing::Pointer } else { Capturing::Borrows };
        let made = self.closure_on_slots(variables, kind, &body);
        with_a_result(&quote!(#made let #step = #closure();), &returned, support)
    }

    /// Statements that bind `closure`. It borrows stand-ins with the variables' names, and those
    /// borrows are then pointed at the slots.
    pub fn closure_on_slots(
        &self,
        variables: &[(&Ident, Ident)],
        capturing: Capturing<'_>,
        body: &TokenStream,
    ) -> TokenStream {
        let (support, [closure, it, outlet]) =
            (self.support, ["closure", "it", "outlet"].map(local));
        let (names, slots): (Vec<_>, Vec<_>) = variables.iter().map(|it| (it.0, &it.1)).unzip();
        // The poll loop has a `self` already, with no value in it.
        let (stand_ins, sources): (Vec<_>, Vec<_>) =
            variables.iter().filter(|it| it.0 != "self").map(|it| (it.0, &it.1)).unzip();
        let body = quote!({ if false { #(let _whole = &#names;)* } #body });
        let forgotten = stand_ins.iter().filter(|_| !matches!(capturing, Capturing::Pointer));
        let made = match capturing {
            Capturing::Borrows => quote!(#support::borrowing(|| #body)),
            Capturing::Pointer => quote!(|| #body),
            Capturing::ForAwait(given, span) => {
                let frame = local("frame");
                let made =
                    respanned(local("made").to_token_stream(), span.unwrap_or(Span::call_site()));
                let checked = span.map_or(made.clone(), |it| {
                    respanned(quote!(#support::only_borrowing(#made)), it)
                });
                quote!({
                    let #made = async |#outlet| {
                        if false { loop {} return #support::macro_output(#given, #outlet, #frame.output()) }
                        #body
                    };
                    #checked
                })
            }
        };
        quote! {
            #(let mut #stand_ins = #sources.place().read();)*
            let mut #closure = #support::redirected(
                [#(#support::redirection(&raw const #names, #slots.place())),*],
                #made,
                |#it| { loop {} #it },
            );
            #(::core::mem::forget(#forgotten);)*
        }
    }
}
