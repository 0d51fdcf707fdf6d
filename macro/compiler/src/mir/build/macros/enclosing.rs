//! Lets a statement macro expand to several statements, where nothing that it declares could stay.
//!
//! The machine has it in a block. rustc confirms that no other statement could tell: a copy is
//! [weighed](super::extension), and so shows any variable that has a destructor or is borrowed. Later code's
//! variables are borrowed there, which shows one that it binds anew. Two more copies share a scope, and so
//! define each of its items twice.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Lifetime;

use super::extension::beside_ballasts;
use crate::front::tokens::{importable, on_line_of};
use crate::hir::{Location, LoopType, Neighbours, UnknownMacro, UseId};
use crate::mir::build::control::looping::Shape;
use crate::mir::build::{Copy, Lowerer};

impl Lowerer<'_> {
    /// Statements for the probe, if the macro can have a block. Otherwise it must be an expression.
    pub fn confirm_enclosable(&mut self, call: &UnknownMacro) -> Option<TokenStream> {
        let is_copied = self.macros.holding > 0 || matches!(self.copy, Copy::View(_));
        let neighbours = call.neighbours.as_ref().filter(|_| !is_copied)?;
        let Neighbours { items, variables, precede, follow, .. } = neighbours;
        if !(precede | follow) {
            return Some(TokenStream::new());
        }
        let typed_breaks = self.typing_breaks(call)?;
        let borrows = self.borrowing_what_is_needed(call, neighbours);
        let (support, name, tokens) = (self.support, &call.name, &call.tokens);
        let confirm = |answer| {
            follow.then(|| quote!(#support::declares_nothing!(#answer, #name);)).unwrap_or_default()
        };
        let question = self.weighing_of(("declared", name.span()), quote!({}), confirm);

        let items = items.iter().map(|it| importable(it, it.span()));
        let reason = "#[unsugar] cannot let this macro import a name; put its expansion in braces";
        let twice = quote! {
            if false { loop {} #[deny(unused_imports, reason = #reason)] { #tokens; #tokens; #(#items)* } }
        };
        let weighed = follow.then(|| beside_ballasts(support, &quote!(#tokens; #borrows)));
        let end = quote!(#typed_breaks #(let #variables = #support::Variable;)* #twice #weighed);
        let asking = self.asking_the_weight(&question, call, &end);
        Some(self.check(quote!({ #question; #asking };)))
    }

    /// Statements that give the copy's loops the types of the real ones: those with the macro's labels, and the
    /// innermost. No token has the type of one that does not await.
    fn typing_breaks(&self, call: &UnknownMacro) -> Option<TokenStream> {
        let typing = |at: usize, label: Option<&Lifetime>| {
            let target = &self.targets[at];
            let takes_a_value =
                target.loop_type.map_or(label.is_some(), |it| it == LoopType::Other);
            let ty = self.type_of_a_break(at).into_iter();
            (!takes_a_value || matches!(target.shape, Shape::Split { .. }))
                .then(|| quote!(#(if false { break #label #ty.any() })*))
        };
        let labelled = call.jumps.iter().filter_map(|jump| {
            let at = self.targets.iter().position(|it| it.id == jump.target)?;
            Some(typing(at, Some(jump.label.as_ref()?)))
        });
        let innermost = self.targets.len().checked_sub(1).into_iter().map(|at| typing(at, None));
        labelled.chain(innermost).collect()
    }

    /// Statements that borrow the variables which later code needs.
    fn borrowing_what_is_needed(
        &self,
        call: &UnknownMacro,
        neighbours: &Neighbours,
    ) -> TokenStream {
        let (body, liveness, support) = (self.body, self.context.liveness, self.support);
        let is_last = |&id: &UseId| {
            let variable = body.use_(id).variable;
            call.mentions.iter().all(|&it| it <= id || body.use_(it).variable != variable)
        };
        let is_assigned_later = |id: UseId| {
            let variable = body.use_(id).variable;
            body.variable_of(id).mutable
                && neighbours.shared.contains(&variable)
                && body.uses[id.0 + 1..].iter().any(|it| it.variable == variable)
        };
        let needed = call.mentions.iter().copied().filter(is_last);
        let needed = needed.filter(|&it| !liveness.is_final(it) || is_assigned_later(it));
        let borrows = needed.filter(|&it| body.use_(it).ident != "self").map(|id| {
            // Unless later code reads all of it, it may have lost its value or a part.
            let is_whole = liveness.after(id).reads_all_of(&Location::default())
                || body.variable_of(id).class.is_plain() && !liveness.is_final(id);
            let name = &body.use_(id).ident;
            let renewed = (!is_whole).then_some(name).into_iter();
            quote_spanned!(on_line_of(call.name.span())=> #(#renewed = #support::any();)* let _ = &#name;)
        });
        let others = &neighbours.variables;
        quote_spanned!(on_line_of(call.name.span())=> #(#borrows)* #(let _ = &#others;)*)
    }
}
