//! The arms of the poll loop as a chain of `if`s, for an optimised build.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Lifetime;

use super::arms::{Arm, Rendered};
use crate::front::tokens::{idents, local};
use crate::layout::{Filled, Room};
use crate::stages::Compiled;

/// A loop whose last arm is yet to come.
struct OpenLoop {
    code_before: TokenStream,
    head: usize,
    last: usize,
}

impl Compiled<'_> {
    /// Jumps forward fall through. For those that go back, the arms in between are in a loop.
    pub(super) fn chain(&self, rendered: &Rendered, label: Option<&Lifetime>) -> TokenStream {
        let (name, variable) = (&self.state, local("state"));
        // Of an arm that only assigns, LLVM would make a conditional move that every poll pays for.
        let arms = &rendered.arms[usize::from(rendered.starts_in_a_loop)..];
        let start = |at| (at == 0 && rendered.starts_in_a_loop).then(|| quote!(#name::Start |));
        let (mut code, mut loops) = (TokenStream::new(), Vec::new());
        for (at, arm) in arms.iter().enumerate() {
            if let Some(length) = arm.loop_length {
                let code_before = std::mem::take(&mut code);
                loops.push(OpenLoop { code_before, head: at, last: at + length });
            }
            let (state, body) = (&arm.state, &arm.code);
            let body = label.map_or(body.clone(), |label| quote!({ #label: #body }));
            let also = start(at);
            code.extend(quote!(if let #also #name::#state = #variable #body));
            while loops.last().is_some_and(|it| it.last <= at) {
                let OpenLoop { code_before, head, .. } = loops.pop().expect("a loop is open");
                let whole = self.close_loop(&arms[head..=at], start(head), &code);
                code = quote!(#code_before #whole);
            }
        }
        code
    }

    /// LLVM cannot jump into the middle of a loop, so a poll that resumes there passes its head.
    fn close_loop(
        &self,
        arms: &[Arm],
        start: Option<TokenStream>,
        code: &TokenStream,
    ) -> TokenStream {
        let (name, variable, head) = (&self.state, local("state"), &arms[0].state);
        let resumed = arms[1..].iter().filter(|arm| arm.variant.is_some());
        let resumed: Vec<_> = resumed.map(|arm| &arm.state).collect();
        let hints = self.loop_hints(arms);
        let round = quote!(#hints #code let #name::#head = #variable else { break };);
        let frame = local("frame");
        let reload = (resumed.len() >= 2).then(|| quote!(#frame.reload();));
        quote!(if let #start #name::#head #(| #name::#resumed)* = #variable { loop { #reload #round } })
    }

    /// A slot that each round fills anew is empty at the head, and otherwise as its state says.
    fn loop_hints(&self, arms: &[Arm]) -> TokenStream {
        let mut states: Vec<_> = arms.iter().filter_map(|arm| arm.variant).collect();
        states.sort_unstable();
        let slots = self.machine.slots.iter().zip(&self.layout.placements).filter(|(_, it)| {
            let Room::Field { filled: Filled::In(held) | Filled::UnlessMoved(held, _), .. } =
                &it.room
            else {
                return false;
            };
            states.binary_search(held.start()).is_ok()
                && arms[0].entry.is_some_and(|head| it.first_node > Some(head))
        });
        let (names, variable) = (slots.map(|(slot, _)| &slot.name), local("state"));
        let mentioned: HashSet<_> = arms.iter().flat_map(|arm| idents(arm.code.clone())).collect();
        let carries = self.machine.carries.iter().filter(|it| mentioned.contains(it));
        quote!(#(#names.as_in(&#variable);)* #(#carries.clear();)*)
    }
}
