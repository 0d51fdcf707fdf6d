//! The body of the function that polls and cancels.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Lifetime;

use super::arms::Arm;
use super::declarations::{Purpose, Twin, declarations};
use crate::front::blocks::{self, MACHINE};
use crate::front::options::Dispatch;
use crate::front::signature::type_name;
use crate::front::spelling::{is_fallible, may_be_result};
use crate::front::tokens::{label, local, respanned};
use crate::layout::Position;
use crate::mir::{Graph, Returns, SlotId, state_name};
use crate::stages::Compiled;

/// The enums of `machine` for a loop with so many awaits and no other arm.
const SHARED_STATES: [&str; 5] = ["NoAwait", "OneAwait", "TwoAwaits", "ThreeAwaits", "FourAwaits"];

pub(super) fn labelled(label: Option<&Lifetime>, code: TokenStream) -> TokenStream {
    if let Some(label) = label { quote!(#label: { #code }) } else { code }
}

impl Compiled<'_> {
    /// The loop's own states share the tag's type.
    pub(super) fn tag_type(&self) -> Ident {
        if self.machine.arms.count() < 256 { format_ident!("u8") } else { format_ident!("u16") }
    }

    /// For the functions and closures around the loop, so that its slots can stay in registers.
    pub(super) fn inline_always(&self) -> Option<TokenStream> {
        (self.function.options.build.dispatch == Dispatch::Chain).then(|| quote!(#[inline(always)]))
    }

    /// What the loop returns, for a function with this output. `None` if only its type can tell.
    pub(super) fn step_type(&self, output: &TokenStream) -> Option<TokenStream> {
        let (support, written) = (
            &self.support,
            crate::front::signature::output(self.function.signature, &self.support),
        );
        let name = type_name(&written).unwrap_or_default();
        Some(match self.body.has_unknown_macro {
            _ if self.returns == Returns::Output => quote!(::core::task::Poll<#output>),
            // `?` on a `Poll` would hide its location from the conversion.
            _ if self.body.has_question_mark => quote!(<#output as #support::Fallible>::Step),
            false => quote!(::core::task::Poll<#output>),
            true if self.machine.exits.forbids_hidden => quote!(#support::Exit<#output>),
            true if is_fallible(&name) => quote!(<#output as #support::Fallible>::Step),
            true if may_be_result(&name) => return None,
            true if crate::front::signature::is_unit(&written) => quote!(()),
            true => quote!(#support::Exit<#output>),
        })
    }

    /// Statements that tell the frame what the loop returns, as far as [`Self::step_type`] cannot.
    pub(super) fn inferred_step(&self) -> TokenStream {
        let (support, frame) = (&self.support, local("frame"));
        if self.function.origin.is_some() {
            let native = local("native");
            return quote!(#frame.returns(#native.polls()););
        }
        let output = crate::front::signature::output(self.function.signature, support);
        let output = crate::front::signature::inferring_impl_trait(&output).to_token_stream();
        let choice = quote!(#frame.returns(#support::output::<#output>().__step()););
        let choice = self.step_type(&output).is_none().then_some(choice);
        choice
            .into_iter()
            .chain(self.output_bounds(self.function.signature, &quote!(#frame.output())))
            .collect()
    }

    /// The label by which code leaves its arm early, and one that a bare `break` in a macro cannot
    /// cross, and so cannot find a loop of ours.
    pub(super) fn loop_labels(&self, graph: &Graph) -> [Option<Lifetime>; 2] {
        let poll = graph.arms.continues.then(|| label("poll"));
        [poll, self.body.has_unknown_macro.then(|| label("no_hidden_break"))]
    }

    /// The import from `machine` that gives the loop its states, if one does.
    pub(super) fn shared_states(&self) -> Option<TokenStream> {
        let (arms, name) = (&self.machine.arms, &self.state);
        let shared = SHARED_STATES.get(arms.states - 1).filter(|_| arms.count() == arms.states)?;
        let shared = format_ident!("{shared}");
        Some(quote!(#shared as #name))
    }

    /// The enum of the loop's states: those of the future, then loop heads and joins.
    fn state_enum(&self, joins: &[Ident]) -> TokenStream {
        if self.shared_states().is_some() {
            return TokenStream::new();
        }
        let (name, repr) = (&self.state, self.tag_type());
        let states = (0..self.layout.variants.len()).map(state_name);
        quote!(#[repr(#repr)] enum #name { #(#states,)* Done, #(#joins,)* })
    }

    /// The loop, and the `State` enum. `last_arm` is for `Done`.
    fn state_loop(&self, last_arm: &TokenStream) -> (TokenStream, TokenStream) {
        let (name, variable, rendered) = (&self.state, local("state"), self.machine_arms());
        let [poll, fence] = self.loop_labels(&self.machine);
        let code = match self.function.options.build.dispatch {
            Dispatch::Match => {
                let (arms, line) = (rendered.arms.iter(), self.first_line());
                let arms = arms.map(|Arm { state, code, .. }| quote!(#name::#state => #code));
                let variable = respanned(variable.into_token_stream(), line);
                let dispatch =
                    quote_spanned!(line=> match #variable { #(#arms)* #name::Done => #last_arm, });
                let (poll, dispatch) = (poll.into_iter(), labelled(fence.as_ref(), dispatch));
                quote_spanned!(line=> #(#poll:)* loop { #dispatch })
            }
            Dispatch::Chain => {
                let chain = self.chain(&rendered, poll.or(fence).as_ref());
                quote!(#chain #last_arm;)
            }
        };
        (blocks::fill(code, self.function.replaced, MACHINE), self.state_enum(&rendered.joins))
    }

    pub(super) fn declaration_order(&self) -> Vec<SlotId> {
        let mut slots: Vec<_> = (0..self.machine.slots.len()).map(SlotId).collect();
        slots.sort_by_key(|&slot| self.machine.rank(slot));
        slots
    }

    /// `: &Slot<Type>`, if the user wrote the type.
    pub(super) fn annotation(&self, slot: SlotId) -> Option<TokenStream> {
        let support = &self.support;
        self.machine.slots[slot.0].ty.as_ref().map(|ty| quote!(: &#support::Slot<'_, #ty, _, _>))
    }

    fn with_flags(&self) -> Option<TokenStream> {
        let bytes = Literal::usize_unsuffixed(self.layout.flag_bytes);
        (self.layout.flag_bytes > 0).then(|| quote!(.with_flags(#bytes)))
    }

    /// The body of a function that only cancels, and so needs nothing but the fields' types.
    pub(super) fn cancellation(&self, twin: &dyn Fn(Position) -> Twin) -> TokenStream {
        let (support, name, [frame, call]) =
            (&self.support, &self.state, ["frame", "call"].map(local));
        let ((types, slots), flags) =
            (declarations(self, twin, Purpose::Cancel), self.with_flags());
        let states = self.state_enum(&[]);
        quote!(let #frame = &#support::cancelling(#call, #name::Done) #flags; #types #slots #states)
    }

    /// The statement that runs a loop whose `return` takes the function's output.
    fn run_as_a_block(&self, state_loop: &TokenStream) -> TokenStream {
        let ([frame, state], suspend) = (["frame", "state"].map(local), label("suspend"));
        let block = self.covered(quote! {
            if false { return #frame.output().any() }
            let mut #state = #frame.begin();
            #suspend: { #state_loop }
            #frame.suspended().await
        });
        let (support, line) = (&self.support, self.first_line());
        let block = quote_spanned!(line=> #frame.block(async #block));
        let run = quote!(#frame.ran(::core::future::Future::poll((&mut #block).pin(), &mut #support::idle())));
        // A block might capture `self`, which has no value to move.
        let run = if self.body.shows_self { self.in_a_closure(&run) } else { run };
        quote!(return #run;)
    }

    /// An expression that runs `body` as that of a closure.
    fn in_a_closure(&self, body: &TokenStream) -> TokenStream {
        let (frame, inline) = (local("frame"), self.inline_always());
        let closure = quote_spanned!(self.first_line()=> #inline || #body);
        match self.body.shows_self {
            true => quote!((*#frame.borrowing(#closure))()),
            false => quote!(#frame.enclosing(#closure)()),
        }
    }

    /// The body of the function or the closure that [`Self::poll_loop`] fills.
    pub(super) fn around_the_loop(&self, code: TokenStream) -> TokenStream {
        let is_bare = self.machine.exits.finished.is_empty() && self.returns != Returns::Output;
        if is_bare { self.covered(code) } else { quote!({ #code }) }
    }

    /// `probed` brings the probe's results and the modes into scope. `witness` is an expression for the native
    /// future, which is never evaluated. `checks` can name the slots.
    pub(super) fn poll_loop(
        &self,
        probed: &TokenStream,
        witness: &TokenStream,
        twin: &dyn Fn(Position) -> Twin,
        checks: &TokenStream,
    ) -> TokenStream {
        let (support, name, machine) = (&self.support, &self.state, &self.machine);
        let [frame, call, cx, state] = ["frame", "call", "cx", "state"].map(local);
        let replays = machine.slots.iter().filter(|slot| slot.part_flags() > 0).map(|slot| {
            let (name, replay) = (&slot.name, slot.drop_rest(support));
            quote!(if false { #name.replays(#replay) })
        });
        let (replays, function) = (replays.collect::<TokenStream>(), self.function.display_name());
        let panic = quote!(#frame.polled_again(&#function));
        let last_arm = if replays.is_empty() { panic } else { quote!({ #replays #panic }) };
        let (state_loop, states) = self.state_loop(&last_arm);

        let flags = self.with_flags();
        let shared = &machine.shared;
        let ((types, slots), movable) =
            (declarations(self, twin, Purpose::Poll), self.movable_checks());
        let step = self.inferred_step();
        let (finished, cancelled) = (&machine.exits.finished, &machine.exits.cancelled);
        let run = match self.returns {
            Returns::Output => self.run_as_a_block(&state_loop),
            Returns::Step if finished.is_empty() => {
                quote!(let mut #state = #frame.begin(); #state_loop)
            }
            Returns::Step => {
                let run = self.in_a_closure(
                    &self.covered(quote!(let mut #state = #frame.begin(); #state_loop)),
                );
                quote!(return #frame.leave(#run, || { #finished });)
            }
        };
        // By then the arms have given every slot its type.
        let keepers = machine.slots.iter().filter(|it| !it.turns.is_empty()).filter_map(|slot| {
            Some(slot.define_keeper(&self.body.variable(slot.variable_id?).name, support))
        });
        let run = quote! {
            #slots
            #checks
            #movable
            #(#shared)*
            let ::core::option::Option::Some(#cx) = #call.context() else { #cancelled return #frame.cancel() };
            #run
            #(#keepers)*
        };
        // The body's items must not change what the signature's names mean.
        let run = self.among_the_items(&run).map_or(run, |it| quote!(return #it;));
        quote! {
            let #frame = #support::witness(&|| { #witness }).__passed();
            let #frame = &#frame.frame(&#call, #name::Done) #flags;
            #step
            #probed
            #types
            #run
            #states
        }
    }
}
