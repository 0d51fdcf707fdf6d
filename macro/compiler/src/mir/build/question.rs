//! Asks rustc whether a use moves or borrows.
//!
//! The probe repeats the use, on a stand-in for the variable, inside a closure that captures nothing
//! else but type tokens. How the closure captured the stand-in is the answer.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::{Graph, Lowerer};
use crate::front::tokens::{local, outer_label, respanned, rewrite_trees, text};
use crate::hir::{Expr, Kind};
use crate::mir::SlotId;

/// Tokens that pass types from a use to its repetition.
#[derive(Default)]
pub(super) struct Ties(Vec<(Ident, Option<TokenStream>)>);

/// An operand in the use itself, and its stand-in in the repetition.
pub(super) struct Tied {
    pub real: TokenStream,
    pub stand_in: TokenStream,
}

impl Ties {
    pub fn token(&mut self) -> Ident {
        let token = local(&format!("ty{}", self.0.len()));
        self.0.push((token.clone(), None));
        token
    }

    /// A stand-in for a value that can be written again.
    pub fn of(&mut self, value: &TokenStream) -> TokenStream {
        let token = local(&format!("ty{}", self.0.len()));
        self.0.push((token.clone(), Some(quote!(let _ = #token.tie(#value);))));
        quote!(#token.any())
    }

    pub fn value(&mut self, value: &TokenStream) -> Tied {
        let token = self.token();
        Tied { real: quote!(#token.tie(#value)), stand_in: quote!(#token.any()) }
    }

    pub fn argument(&mut self, argument: &Expr, value: &TokenStream) -> Tied {
        if !is_closure(argument) {
            return self.value(value);
        }
        let token = self.token();
        Tied { real: tie_closure(value, &token, &quote!()), stand_in: quote!(#token.any()) }
    }
}

pub(super) fn is_closure(expr: &Expr) -> bool {
    matches!(expr.without_parens().kind, Kind::Closure(_))
}

/// Gives `token` the type of a closure, before `then`. Passing the closure to a function would hide
/// the signature that its context expects.
pub(super) fn tie_closure(closure: &TokenStream, token: &Ident, then: &TokenStream) -> TokenStream {
    let tied = outer_label("tied", quote!(#closure #then));
    quote!(#tied: { break #tied (#closure); if false { break #tied #token.any() } #then loop {} })
}

/// The place that stands for the variable in a repetition.
pub(super) fn stand_in() -> TokenStream {
    let held = local("held");
    quote!(#held.0)
}

/// An expression of type `()` that asks how `repetition` uses the slot of this name.
fn watch(question: &Ident, slot: &Ident, repetition: &TokenStream) -> TokenStream {
    let held = local("held");
    quote!({
        let mut #held = #slot.ty().held();
        #question.watch(|| { loop {} let _whole = &#held; let _ = #repetition; })
    })
}

/// The variable that holds the answer to [`ask_if_copy`].
pub fn copy_question(slot: &Ident) -> Ident {
    local(&format!("_{}_by_value", text(slot)))
}

/// Adds a question about a use by value that the source does not make.
pub fn ask_if_copy(probe: &mut Graph, machine: &mut Graph, slot: SlotId) {
    let (name, held) = (&probe.slots[slot.0].name, stand_in());
    let question = copy_question(name);
    let asking = watch(&question, name, &quote!({ #held }));
    probe.shared.push(quote!(#asking;));
    probe.questions.push(question.clone());
    machine.questions.push(question);
}

/// Within a trait, rustc hides the probe's auto traits, and so every use would seem to move. This
/// adds a question whose answer is known, if there are others. A keeper is right for a macro that moves nothing too.
pub fn confirm_answers(probe: &mut Graph, machine: &mut Graph, support: &TokenStream, span: Span) {
    let turns: usize = machine.slots.iter().map(|it| it.turns.len()).sum();
    if machine.questions.len() == machine.weighings + turns {
        return;
    }
    let control = local("control");
    probe.shared.push(quote!(#control.is_like(#support::SHARED);));
    let answer = respanned(control.to_token_stream(), span);
    machine.shared.push(respanned(quote!(#support::is_answered(#answer);), span));
    probe.questions.push(control.clone());
    machine.questions.push(control);
}

/// The probe has a held expression twice. Its block is borrow-checked and sizes a field, so the
/// questions stand in a second copy, which is not.
#[derive(Clone, Copy)]
pub(super) enum Version {
    Sizing,
    Asking,
}

/// Begins a group that has both versions of some code.
const BOTH: &str = "__both_versions";

impl Version {
    pub fn of(self, code: TokenStream) -> TokenStream {
        rewrite_trees(code, &mut |tokens, at| {
            let TokenTree::Group(inner) = &tokens[at] else { return None };
            match &inner.stream().into_iter().take(3).collect::<Vec<_>>()[..] {
                [TokenTree::Ident(mark), TokenTree::Group(sizing), TokenTree::Group(asking)]
                    if mark == BOTH =>
                {
                    Some(self.of([sizing, asking][self as usize].stream()))
                }
                _ => None,
            }
        })
    }
}

impl Lowerer<'_> {
    /// `asking`, or in a held block of the probe, both.
    pub(super) fn in_versions(&self, sizing: TokenStream, asking: TokenStream) -> TokenStream {
        let both = Ident::new(BOTH, Span::call_site());
        if self.is_probe() && self.macros.holding > 0 {
            quote!((#both (#sizing) (#asking)))
        } else {
            asking
        }
    }

    /// A copy of a place, which takes at least the room that any use of it does, and captures as much.
    pub(super) fn copy_for_sizing(&self, place: &TokenStream, question: &Ident) -> TokenStream {
        let support = self.support;
        quote!(#support::then(#support::read(&#place), { let _captured = &#question; }))
    }

    /// The variable that will hold the mode of a use of `slot`.
    pub(super) fn new_question(&mut self, slot: SlotId) -> Ident {
        let name = self.names.preferring(&format!("{}_use", text(&self.name(slot))));
        self.out.questions.push(name.clone());
        name
    }

    /// The variable for a question whose answer is the size of a block.
    pub(super) fn new_weighing(&mut self, stem: &str) -> Ident {
        let name = self.names.numbered(stem);
        self.out.questions.push(name.clone());
        self.out.weighings += 1;
        name
    }

    /// An expression of type `()` that asks about `repetition`.
    pub(super) fn ask(
        &self,
        question: &Ident,
        slot: SlotId,
        repetition: &TokenStream,
    ) -> TokenStream {
        watch(question, &self.name(slot), repetition)
    }

    /// Gives `real`, and then asks `asking`.
    pub(super) fn asked(
        &self,
        ties: &Ties,
        real: &TokenStream,
        asking: &TokenStream,
    ) -> TokenStream {
        let (support, tokens, known) =
            (self.support, ties.0.iter().map(|it| &it.0), ties.0.iter().map(|it| &it.1));
        quote!(({ #(let #tokens = #support::Ty::new(); #known)* #support::then(#real, #asking) }))
    }
}
