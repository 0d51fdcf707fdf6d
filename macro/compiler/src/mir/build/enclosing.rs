//! Lets a statement macro expand to several statements, where nothing that it declares could stay.
//!
//! The machine has it in a block. rustc confirms that no other statement could tell: a copy is
//! [weighed](super::extension), and so shows any variable that has a destructor or is borrowed. Later code's
//! variables are borrowed there, which shows one that it binds anew. A second copy in that scope defines
//! each of its items twice.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Lifetime;

use super::extension::between_ballasts;
use super::looping::Shape;
use super::{Copy, Lowerer};
use crate::front::tokens::{importable, label, on_line_of, same_name};
use crate::hir::{Expr, LoopType, Neighbours, UnknownMacro, Use};

impl Lowerer<'_> {
    /// Statements for the probe, if the macro can have a block. Otherwise it must be an expression.
    pub(super) fn confirm_enclosable(
        &mut self,
        expr: &Expr,
        call: &UnknownMacro,
    ) -> Option<TokenStream> {
        let is_copied = self.holding > 0 || matches!(self.copy, Copy::View(_));
        let Neighbours { items, precede, follow } =
            call.neighbours.as_ref().filter(|_| !is_copied)?;
        if !(precede | follow) {
            return Some(TokenStream::new());
        }
        let (labelled, innermost) = self.typing_breaks(call)?;
        let (support, name, tokens) = (self.support, &call.name, &call.tokens);
        let confirm = |answer| match follow {
            true => quote!(#support::declares_nothing!(#answer, #name);),
            false => TokenStream::new(),
        };
        let question = self.weighing_of(("declared", name.span()), quote!({}), confirm);
        let ((others, borrows), end) =
            (self.borrowing_later_variables(expr, call), label("weighed"));
        let items = items.iter().map(|it| importable(it, it.span()));
        // The inner loop takes a hidden jump.
        let block = between_ballasts(
            support,
            |weighing| quote!(#end: loop { loop { #innermost #tokens; #borrows #weighing break #end; #tokens; #(#items)* }; loop {} }),
        );
        let asking = self.asking_the_weight(&question, call, &quote!(#labelled #others #block));
        Some(self.check(quote!({ #question; #asking };)))
    }

    /// Statements that give the copy's loops the types of the real ones: for those with the macro's labels, and for
    /// the innermost. No token has the type of one that does not await.
    fn typing_breaks(&self, call: &UnknownMacro) -> Option<(TokenStream, TokenStream)> {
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
        Some((labelled.collect::<Option<_>>()?, innermost.collect::<Option<_>>()?))
    }

    /// Statements that declare the variables of later code which the macro does not name, and others that
    /// borrow all of them.
    fn borrowing_later_variables(
        &self,
        expr: &Expr,
        call: &UnknownMacro,
    ) -> (TokenStream, TokenStream) {
        let (body, support) = (self.body, self.support);
        let later = body.uses[expr.next_use.0..].iter();
        let mut variables = BTreeMap::<_, Vec<&Use>>::new();
        for use_ in later.filter(|it| it.variable < expr.first_variable && it.ident != "self") {
            variables.entry(use_.variable).or_default().push(use_);
        }
        let (mut others, mut borrows) = (TokenStream::new(), TokenStream::new());
        for (id, uses) in variables {
            let (variable, name) = (body.variable(id), &uses[0].ident);
            let mut mentions = call.mentions.iter().map(|&it| body.use_(it));
            let span = on_line_of(call.name.span());
            match mentions.find(|it| same_name(&it.ident, name)) {
                None => others.extend(quote!(let #name = #support::Variable;)),
                Some(namesake) if namesake.variable != id => continue,
                // The macro may have moved it, or a part of it.
                Some(_)
                    if variable.mutable
                        || !variable.initialised
                        || uses.iter().all(|it| it.may_follow_a_move()) =>
                {
                    borrows.extend(quote_spanned!(span=> #name = #support::any();));
                }
                Some(_) => {}
            }
            borrows.extend(quote_spanned!(span=> let _ = &#name;));
        }
        (others, borrows)
    }
}
