//! The probe's copies of a macro, each in a closure that can capture only the variables that are asked about.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::front::tokens::{local, text};
use crate::hir::Expr;
use crate::mir::build::Lowerer;
use crate::mir::build::macros::loan::{Loan, Moving};

/// Makes an expression that gives a copy of some code the type of the original, and has no value.
pub type Using<'u> = &'u dyn Fn(&TokenStream) -> TokenStream;

impl Lowerer<'_> {
    /// A statement that asks what `code` does to some of the variables.
    pub fn ask_kind(
        &self,
        (mode, is_asked): (&Ident, &dyn Fn(&Loan) -> bool),
        loans: &[Loan],
        expr: &Expr,
        copy: (&TokenStream, Using<'_>),
    ) -> TokenStream {
        let (support, name) = (self.support, local("closure"));
        let (types, closure) = self.capturing_only(is_asked, loans, expr, copy);
        let stand_ins = self.stand_ins(loans.iter().filter(|it| is_asked(it)));
        quote!({ #types #stand_ins let #name = #closure; #mode.tie(#support::kind_of(#name)); })
    }

    fn stand_ins<'l>(&self, loans: impl Iterator<Item = &'l Loan>) -> TokenStream {
        let (support, named) = (self.support, loans.map(|it| (self.lent_name(it), &it.place)));
        let named = named.filter(|it| it.0 != "self");
        named.map(|(name, place)| quote!(let mut #name = #support::read(&#place);)).collect()
    }

    /// Statements, and a closure around `code` that gets all variables anew but those that are asked about.
    fn capturing_only(
        &self,
        is_asked: &dyn Fn(&Loan) -> bool,
        loans: &[Loan],
        expr: &Expr,
        (code, using): (&TokenStream, Using<'_>),
    ) -> (TokenStream, TokenStream) {
        let (types, others) = self.all_anew_but(is_asked, loans, expr);
        let (returns, statement) = (self.returning_alike(), using(code));
        (types, quote!(|| { loop {} #returns #others #statement; loop {} }))
    }

    /// Statements for outside a closure or a block, and others that declare the variables anew inside it.
    pub fn all_anew_but(
        &self,
        is_asked: &dyn Fn(&Loan) -> bool,
        loans: &[Loan],
        expr: &Expr,
    ) -> (TokenStream, TokenStream) {
        let (support, mut types) = (self.support, TokenStream::new());
        let mut inside = self.stand_ins(loans.iter().filter(|it| !is_asked(it)));
        let uses = self.body.uses[expr.uses()].iter();
        let natives = uses.filter(|it| !self.is_stored(it) && it.variable < expr.first_variable);
        for name in natives.map(|it| self.native_name(&it.ident)) {
            let ty = local(&format!("{}_type", text(&name)));
            types.extend(quote!(let #ty = #support::Ty::of(&#name);));
            inside.extend(quote!(let mut #name = #ty.any();));
        }
        (types, inside)
    }

    /// Statements for the probe. A variable that is spent must be moved whole. So must one that a guard may
    /// borrow, for then the witness shows that none does, and none can run while the slot is stale.
    pub fn confirm_unguarded(
        &mut self,
        loans: &[Loan],
        (spent, mode): (&[(Loan, Ident)], &Ident),
        expr: &Expr,
        copy: (&TokenStream, Using<'_>),
    ) -> TokenStream {
        let mut weighings = TokenStream::new();
        for loan in loans.iter().filter(|it| it.moving != Moving::Never) {
            let own = spent.iter().find(|it| it.0.id == loan.id).map(|it| &it.1);
            let Some(mode) = loan.may_be_guarded.then_some(mode).or(own) else { continue };
            weighings.extend(self.confirm_all_of((loan, mode), (loans, expr), copy));
        }
        weighings
    }

    /// A statement for the probe. If `mode` moves, the build fails unless the macro takes all of the variable.
    pub fn confirm_all_of(
        &mut self,
        (loan, mode): (&Loan, &Ident),
        (loans, expr): (&[Loan], &Expr),
        copy: (&TokenStream, Using<'_>),
    ) -> TokenStream {
        let (types, closure) = self.capturing_only(&|it| it.id == loan.id, loans, expr, copy);
        let name = &self.body.use_(loan.id).ident;
        let weighing = self.confirm_taken_whole((name, &loan.place), mode, &closure);
        quote!({ #types #weighing })
    }
}
