//! The body of the function that polls and cancels.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::flow::SlotId;
use crate::function::Compiled;
use crate::layout::{Filled, Room, state_name};
use crate::lower::{Lowered, Part, Rendered};
use crate::signature::type_name;
use crate::tokens::{label, local};

/// A `Ty` for the type with which the enum declares a field, and how that relates to the real one.
pub enum Twin {
    Exact(TokenStream),
    /// It differs in lifetimes.
    Borrowing(TokenStream),
    SameLayout(TokenStream),
}

impl Compiled<'_> {
    /// The loop's own states share the tag's type.
    pub(super) fn tag_type(&self) -> Ident {
        if self.machine.arms.count() < 256 { format_ident!("u8") } else { format_ident!("u16") }
    }

    /// What the loop returns, for a function with this output.
    pub(super) fn step_type(&self, output: &TokenStream) -> TokenStream {
        let (support, written) =
            (&self.support, crate::signature::output(self.function.signature, &self.support));
        let name = type_name(&written).unwrap_or_default();
        let is_result = name.ends_with("Result");
        let is_unit = matches!(&written, syn::Type::Tuple(tuple) if tuple.elems.is_empty());
        let fallible = quote!(<#output as #support::Fallible>::Step);
        match (self.body.has_unknown_macro, self.body.has_question_mark) {
            (false, true) if !is_result => fallible,
            (false, _) => quote!(::core::task::Poll<#output>),
            (true, question_mark) if question_mark || name == "Result" || name == "Option" => {
                fallible
            }
            (true, _) if is_unit => quote!(()),
            (true, _) => quote!(#support::Exit<#output>),
        }
    }

    fn rendered(&self, lowered: &Lowered) -> Rendered {
        lowered.arms.render(&self.state, &|slot, at| {
            let slot = &lowered.slots[slot.0].name;
            // The probe has the same slots, but its nodes are not those that the layout knows.
            (std::ptr::eq(lowered, &self.machine) && self.layout.real_drops.contains(&at))
                .then(|| quote!(#slot.drop();))
        })
    }

    /// The enum of the loop's states: those of the future, then loop heads and joins.
    fn state_enum(&self, rendered: &Rendered) -> TokenStream {
        let (name, repr, joins) = (&self.state, self.tag_type(), &rendered.joins);
        let states = (0..self.layout.variants.len()).map(state_name);
        quote!(#[repr(#repr)] enum #name { #(#states,)* Done, #(#joins,)* })
    }

    /// The loop, and the `State` enum. `last_arm` is for `Done`.
    pub(super) fn state_loop(
        &self,
        lowered: &Lowered,
        last_arm: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (name, variable, rendered) = (&self.state, local("state"), self.rendered(lowered));
        let arms = rendered.arms.iter().map(|(state, code)| quote!(#name::#state => { #code }));
        let mut dispatch = quote!(match #variable { #(#arms)* #name::Done => #last_arm, });
        if self.body.has_unknown_macro {
            // A bare `break` in a macro must not find this loop, and cannot cross a label.
            let fence = label("no_hidden_break");
            dispatch = quote!(#fence: { #dispatch });
        }
        let poll = lowered.arms.continues.then(|| label("poll")).into_iter();
        (quote!(#(#poll:)* loop { #dispatch }), self.state_enum(&rendered))
    }

    /// The slots, in the order in which native code would declare them.
    pub(super) fn declaration_order(&self) -> Vec<SlotId> {
        let mut slots: Vec<_> = (0..self.machine.slots.len()).map(SlotId).collect();
        slots.sort_by_key(|slot| self.machine.slots[slot.0].scope);
        slots
    }

    /// `: Slot<Type>`, if the user wrote the type.
    pub(super) fn annotation(&self, slot: SlotId) -> Option<TokenStream> {
        let support = &self.support;
        self.machine.slots[slot.0].ty.as_ref().map(|ty| quote!(: #support::Slot<'_, #ty, _, _>))
    }

    /// `probed` brings the probe's results into scope. `witness` is an expression for the native
    /// future, which is never evaluated. `checks` can name the slots.
    pub(super) fn poll_loop(
        &self,
        probed: &TokenStream,
        witness: &TokenStream,
        twin: &dyn Fn(SlotId) -> Twin,
        checks: &TokenStream,
    ) -> TokenStream {
        let (support, name, machine) = (&self.support, &self.state, &self.machine);
        let (frame, future, cx, state) =
            (local("frame"), local("future"), local("cx"), local("state"));
        let replays = machine.slots.iter().filter(|slot| !slot.parts.is_empty()).map(|slot| {
            let (name, replay) = (&slot.name, Part::drop_rest(&slot.parts, support));
            quote!(if false { #name.replays(#replay) })
        });
        let (replays, function) = (replays.collect::<TokenStream>(), self.function.display_name());
        let panic = quote!(#frame.polled_again(#function));
        let last_arm = if replays.is_empty() { panic } else { quote!({ #replays #panic }) };
        let (state_loop, states) = self.state_loop(machine, &last_arm);

        let bytes = Literal::usize_unsuffixed(self.layout.flag_bytes);
        let flags = (self.layout.flag_bytes > 0).then(|| quote!(.with_flags(#bytes)));
        let (modes, items, shared) = (self.modes(), &self.body.shared_items, &machine.shared);
        let mut slots = Declarations {
            compiled: self,
            twin,
            placed: vec![false; machine.slots.len()],
            code: TokenStream::new(),
        };
        for slot in self.declaration_order() {
            slots.declare(slot);
        }
        let slots = slots.code;
        quote! {
            #(#items)*
            let #frame = #support::witness(&|| #witness).passed().frame(#future, #name::Done) #flags;
            #probed
            #modes
            #slots
            #checks
            #(#shared)*
            let ::core::option::Option::Some(#cx) = #cx else { return #frame.cancel() };
            return #frame.run(|mut #state| #state_loop);
            #states
        }
    }
}

struct Declarations<'a> {
    compiled: &'a Compiled<'a>,
    twin: &'a dyn Fn(SlotId) -> Twin,
    /// Whether each slot's name is bound yet, to its offset or to its guard.
    placed: Vec<bool>,
    code: TokenStream,
}

impl Declarations<'_> {
    /// An expression for a field's offset. A field can follow one that drops before it, whose offset
    /// then has to be bound ahead of its guard.
    fn offset(&mut self, slot: SlotId) -> TokenStream {
        let compiled = self.compiled;
        let name = |slot: SlotId| &compiled.machine.slots[slot.0].name;
        let Room::Field { after, .. } = compiled.layout.placements[slot.0].room else {
            unreachable!("only a field has an offset");
        };
        if std::mem::replace(&mut self.placed[slot.0], true) {
            return quote::ToTokens::to_token_stream(name(slot));
        }
        if let Some(parent) = after.filter(|parent| !self.placed[parent.0]) {
            let (name, offset) = (name(parent), self.offset(parent));
            self.code.extend(quote!(let #name = #offset;));
        }
        let (twin, typed) = match (self.twin)(slot) {
            Twin::Exact(twin) => (twin, quote!(.typed())),
            Twin::Borrowing(twin) => (twin, quote!(.borrowing())),
            Twin::SameLayout(twin) => (twin, quote!()),
        };
        let frame = local("frame");
        match after.map(name) {
            Some(parent) => quote!(#parent.next(#twin) #typed),
            None => quote!(#frame.first(#twin) #typed),
        }
    }

    fn declare(&mut self, slot: SlotId) {
        let (compiled, frame) = (self.compiled, local("frame"));
        let (placement, state) = (&compiled.layout.placements[slot.0], &compiled.state);
        let mut guard = match &placement.room {
            Room::Stack => quote!(#frame.local()),
            Room::Field { filled, .. } => {
                let offset = self.offset(slot);
                match filled {
                    Filled::Plain => quote!(#offset.plain()),
                    Filled::Never => quote!(#offset.vacant()),
                    Filled::In(states) => {
                        let (first, last) =
                            (state_name(*states.start()), state_name(*states.end()));
                        quote!(#offset.held(#state::#first..=#state::#last))
                    }
                    Filled::Flag(bit) => {
                        let bit = Literal::usize_unsuffixed(*bit);
                        match compiled.argument_of(slot) {
                            Some(_) => quote!(#offset.flagged_argument(#bit)),
                            None => quote!(#offset.flagged(#bit)),
                        }
                    }
                }
            }
        };
        if !placement.part_flags.is_empty() {
            let [start, end] = [placement.part_flags.start, placement.part_flags.end]
                .map(Literal::usize_unsuffixed);
            guard.extend(quote!(.in_parts(#start..#end)));
        }
        let (name, annotation) = (&compiled.machine.slots[slot.0].name, compiled.annotation(slot));
        self.code.extend(quote!(let #name #annotation = #guard;));
    }
}
