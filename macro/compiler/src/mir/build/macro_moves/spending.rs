//! Has rustc prove that a macro leaves nothing of a variable that its arguments take by value.
//!
//! Such a variable need not be kept, and no borrow of it can outlast the macro. But the macro may not
//! evaluate its argument. So in a copy that never runs, the use first initialises a variable of ours,
//! and that is read after the macro.
//!
//! It may also take its argument apart, and borrow the variable or move a field. So another copy stands in
//! a closure, and a block that makes this one is weighed: it must not keep the variable.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::front::tokens::{
    group, is_mark, local, on_line_of, respanned, rewrite, rewrite_trees, same_name, text,
};
use crate::hir::{Body, Expr, Passing, UnknownMacro, UseId, could_name_variable};
use crate::mir::SlotId;
use crate::mir::build::Lowerer;
use crate::mir::build::macros::extension::beside_ballasts;
use crate::mir::build::macros::loan::Loan;
use crate::mir::build::question::{Version, stand_in};

pub struct Proof<'a> {
    variable: &'a Ident,
    /// rustc's error quotes it.
    witness: Ident,
}

impl<'a> Proof<'a> {
    pub fn of(variable: &'a Ident, body: &Body) -> Self {
        let name = format!("{}_is_moved_on_every_path", text(variable));
        Self { variable, witness: body.guest(&name, variable.span()) }
    }

    pub fn declaration(&self) -> TokenStream {
        let witness = &self.witness;
        quote_spanned!(witness.span()=> let mut #witness;)
    }

    /// The code, which names the variable once, with that use marked.
    pub fn marking(&self, code: TokenStream) -> TokenStream {
        let witness = &self.witness;
        rewrite(code, &mut |tokens, at| match &tokens[at] {
            TokenTree::Ident(name)
                if same_name(name, self.variable) && could_name_variable(tokens, at) =>
            {
                Some(quote!(({ #witness = (); #name })))
            }
            _ => None,
        })
    }

    /// As `marking`, only among the tokens of macros. A pattern beside them may have the same name.
    pub fn marking_macros(&self, code: TokenStream) -> TokenStream {
        rewrite_trees(code, &mut |tokens, at| match &tokens[..=at] {
            [.., bang, TokenTree::Group(inner)] if is_mark(bang, "!") => {
                Some(group(inner.delimiter(), inner.span(), self.marking(inner.stream())))
            }
            _ => None,
        })
    }

    /// A statement that fails to compile if `mode` moves, and control can get here around the use.
    pub fn check(&self, mode: &Ident) -> TokenStream {
        let witness = &self.witness;
        quote!(if #mode.moves() { #mode.only_if_moved(); let () = { #witness }; })
    }
}

/// A statement after which nothing may borrow this variable. A copy of it would not show that.
pub fn ending_borrows(variable: &Ident) -> TokenStream {
    quote_spanned!(on_line_of(variable.span())=> let _ = &mut #variable;)
}

/// A value that fails to compile if it borrows one of these variables, each of which is only copied in some mode.
/// The copy ends with the macro's block.
pub fn borrowing_no_copy<'v>(
    value: &TokenStream,
    variables: impl Iterator<Item = (&'v Ident, &'v Ident)>,
    support: &TokenStream,
) -> TokenStream {
    let checks = variables.map(|(name, mode)| {
        let ending = ending_borrows(name);
        quote!(if !#mode.moves() { #mode.unless_moved(); #ending })
    });
    quote!(#support::then(#value, { #(#checks)* }))
}

impl Lowerer<'_> {
    /// Whether the variable can leave its slot for good, as the macro's arguments seem to take it.
    pub fn is_spent(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        call.passing(loan.id) == Some(Passing::Value) && self.can_leave_for_good(loan, call)
    }

    pub fn can_leave_for_good(&self, loan: &Loan, call: &UnknownMacro) -> bool {
        let variable = self.body.variable_of(loan.id);
        self.context.liveness.is_final(loan.id)
            && !(variable.name == "self" || variable.class.is_plain())
            && self.can_check_out(loan, call)
    }

    pub fn is_named_once(&self, loan: &Loan, expr: &Expr) -> bool {
        self.body.uses[expr.uses()].iter().filter(|it| it.ident == *self.lent_name(loan)).count()
            == 1
    }

    /// The mode of a use by value. What is only copied needs no proof.
    pub fn ask_by_value(&mut self, slot: SlotId) -> Ident {
        let (mode, held) = (self.new_question(slot), stand_in());
        let asking = self.ask(&mode, slot, &quote!({ #held }));
        let asking = self.check(quote!(#asking;));
        self.out.shared.push(asking);
        mode
    }

    /// The question about a block. If `mode` moves, the build fails on `name` unless the block keeps nothing.
    pub fn weigh_the_rest(&mut self, name: &Ident, mode: &Ident) -> Ident {
        let (probed, position) = (local("probed"), syn::Index::from(self.out.questions.len()));
        let (support, question) = (self.support, self.new_weighing("rest"));
        if !self.is_probe() {
            let check = quote!(#support::leaves_no_rest!(#mode, #probed.#position););
            self.out.shared.push(respanned(check, name.span()));
        }
        question
    }

    /// A statement for the probe. If `mode` moves, the build fails unless `capturing`, a closure or a block,
    /// takes all of the variable in that place.
    pub fn confirm_taken_whole(
        &mut self,
        (name, place): (&Ident, &TokenStream),
        mode: &Ident,
        capturing: &TokenStream,
    ) -> TokenStream {
        let (support, question) = (self.support, self.weigh_the_rest(name, mode));
        let statements =
            quote!(let mut #name = #support::read(&#place); ::core::mem::forget(#capturing););
        let block = beside_ballasts(support, &statements);
        self.check(quote!(#question.is_like(#support::weighed(async { #block }));))
    }

    /// A statement that proves it of these variables. `code` names the `others` too, and `using` makes a
    /// statement of a copy of it.
    pub fn prove_spent(
        &mut self,
        (spent, others): (&[Loan], &[Loan]),
        code: &TokenStream,
        using: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (body, support, returns) = (self.body, self.support, self.returning_alike());
        let modes: Vec<_> =
            spent.iter().filter_map(|it| it.slot).map(|it| self.ask_by_value(it)).collect();
        let stand_ins = |but: Option<UseId>| -> TokenStream {
            let named =
                spent.iter().chain(others).map(|it| (it.id, &body.use_(it.id).ident, &it.place));
            let named = named.filter(|it| it.1 != "self" && Some(it.0) != but);
            named.map(|(_, name, place)| quote!(let mut #name = #support::read(&#place);)).collect()
        };
        let mut weighings = TokenStream::new();
        for (loan, mode) in spent.iter().zip(&modes) {
            let (others, copy) =
                (stand_ins(Some(loan.id)), using(Version::Sizing.of(code.clone())));
            let closure = quote!(|| { loop {} #returns #others #copy; loop {} });
            weighings.extend(self.confirm_taken_whole(
                (&body.use_(loan.id).ident, &loan.place),
                mode,
                &closure,
            ));
        }
        if self.is_probe() || spent.is_empty() {
            return self.in_versions(TokenStream::new(), weighings);
        }
        let proofs: Vec<_> =
            spent.iter().map(|it| Proof::of(&body.use_(it.id).ident, body)).collect();
        let marked = proofs.iter().fold(code.clone(), |code, proof| proof.marking_macros(code));
        let (declarations, stand_ins) = (proofs.iter().map(Proof::declaration), stand_ins(None));
        let checks = proofs.iter().zip(&modes).map(|(proof, mode)| proof.check(mode));
        let names = spent.iter().map(|it| self.lent_name(it));
        let unmarked = borrowing_no_copy(code, names.zip(&modes), support);
        quote!(if false {
            loop {}
            #stand_ins
            let _ = || {
                #returns
                if false { let _ = #unmarked; loop {} }
                #(#declarations)* let _ = #marked; #(#checks)* loop {}
            };
        })
    }
}
