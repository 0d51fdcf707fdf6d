//! Borrows of an unknown macro that a stored `let` extends.
//!
//! A `let` in a held block does the extending, and ends the macro's other temporaries. So all that natively
//! comes before that must be in the block too: the way to a part, and a coercion.

use proc_macro2::TokenStream;
use quote::quote;

use super::held_macro::Holding;
use crate::hir::{Access, Expr, Kind, Place, Projection, Root, Stmt, StmtKind};
use crate::mir::build::operands::early_copy::Owners;
use crate::mir::build::operands::place::{Base, Resolved, Step};
use crate::mir::build::{Copy, Lowerer, Temps};

impl Lowerer<'_> {
    /// `None` unless `expr` is such a borrow. `ty` is that of the `let`, if this is all of its value.
    pub fn extended_borrow(
        &mut self,
        expr: &Expr,
        ty: Option<&syn::Type>,
        temps: Temps,
    ) -> Option<TokenStream> {
        let Kind::Borrow { operator, mutable, place } = &expr.without_parens().kind else {
            return None;
        };
        let (support, ty) = (self.support, ty.filter(|_| !matches!(self.copy, Copy::View(_))));
        let held = self.hold_extended((place, *mutable), temps, |place| match ty {
            Some(ty) => quote!(#support::Expecting { ty: #support::Ty::<#ty>::new(), extended: #operator #place }),
            None => quote!(#operator #place),
        })?;
        Some(match ty {
            Some(_) => quote!(#held.extended),
            None => self.coerced_late(expr, Owners::MayChange, held),
        })
    }

    /// All of a place that begins with such a macro, if a pattern borrows from it.
    pub fn extended_place(&mut self, place: &Place, temps: Temps) -> Option<Resolved> {
        let operator = match place.access {
            Access::Shared | Access::Inspect => quote!(&),
            Access::Unique => quote!(&mut),
            _ => return None,
        };
        let is_changed = place.access == Access::Unique;
        let reference =
            self.hold_extended((place, is_changed), temps, |place| quote!(#operator #place))?;
        Some(self.behind_reference(reference, place, temps))
    }

    /// `borrow` makes the block's value from the place.
    fn hold_extended(
        &mut self,
        (place, is_changed): (&Place, bool),
        temps: Temps,
        borrow: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        let (Root::Value(root), Some(call)) = (&place.root, place.root_macro()) else {
            return None;
        };
        let scope = temps.extended.filter(|it| it.outlasts && !temps.is_projected)?.scope;
        let steps = self.constant_steps(place)?;
        let path = Resolved { steps, ..Resolved::at(Base::Native(quote!()), place.start) };
        Some(self.hold(root, temps.inner(), Holding::Extended(scope), |this| {
            let place = path.from(this.lent_by_region(call));
            this.macros.regions.last_mut().expect("`hold` has opened one").has_macro_as_place =
                is_changed;
            borrow(place)
        }))
    }

    /// The projections of a place, unless an index is more than literals.
    fn constant_steps(&mut self, place: &Place) -> Option<Vec<Step>> {
        let steps = place.projections.iter().map(|it| match it {
            Projection::Index(span, index) => index
                .is_all_literals()
                .then(|| Step::Index(*span, self.value(index, Temps::NATIVE))),
            _ => Step::without_operand(it),
        });
        steps.collect()
    }

    /// The block that keeps what a stored `let` extends drops the macro's other temporaries at once.
    pub fn refuse_early_borrowed_macro(&mut self, stmt: &Stmt) {
        let (value, is_taken_apart) = match &stmt.kind {
            StmtKind::Bind { init: Some(init), .. } => (init, false),
            StmtKind::Destructure(it) => {
                let Some(Place { root: Root::Value(root), .. }) = &it.init else { return };
                (&**root, !matches!(root.without_parens().kind, Kind::Borrow { .. }))
            }
            _ => return,
        };
        if let Some(call) = value.early_borrowed_macro(is_taken_apart) {
            self.refuse_borrowed_macro(call);
        }
    }

    pub fn refuse_borrowed_macro(&mut self, call: &Expr) {
        let message = "#[unsugar] cannot keep this macro's temporaries to the end of a `let` that borrows it; \
                       borrow it in a `let` of its own";
        self.refuse(call.start, message);
    }
}
