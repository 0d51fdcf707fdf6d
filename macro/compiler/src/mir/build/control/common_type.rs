//! Lets rustc find the common type of branches of which none is expected, as in `if c { &string } else { "text" }`.
//!
//! Natively it coerces the earlier branches once it has seen the later ones. Ours have handed their values on by then.
//! So each passes through a closure that is written after them all; see `unsugar::machine::Branch`.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use super::expectation::innermost;
use crate::front::spelling::is_capitalised;
use crate::hir::{Class, Expr, ExprId, Form, Kind};
use crate::mir::build::operands::early_copy::Owners;
use crate::mir::build::{Copy, Dest, Lowerer};

/// Control flow whose branches may differ in type.
pub struct CommonType {
    carry: Ident,
    /// The expression that has the branches.
    root: Option<ExprId>,
    /// Where a `Deref` on the first is located, if there is only one more.
    second: Option<Span>,
    /// The name of each branch so far, and the closure that coerces it.
    branches: Vec<(Ident, TokenStream)>,
}

/// What a value looks like, if rustc could coerce it, or another branch to its type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Text,
    Allocation,
    /// Even two such may differ in type.
    Unique,
}

fn look_of(value: &Expr) -> Option<Look> {
    let is_a_function =
        |it: syn::ExprPath| it.path.segments.last().is_some_and(|it| !is_capitalised(&it.ident));
    match &value.kind {
        Kind::Borrow { .. } | Kind::Closure(_) => Some(Look::Unique),
        Kind::Constant(tokens) => match syn::parse2(tokens.clone()) {
            Ok(syn::Lit::Str(_)) => Some(Look::Text),
            Ok(syn::Lit::ByteStr(_)) => Some(Look::Unique),
            _ => value.as_path().is_some_and(is_a_function).then_some(Look::Unique),
        },
        Kind::Compose(it) if it.form == Form::Function && it.seems_to_allocate() => {
            Some(Look::Allocation)
        }
        _ => None,
    }
}

impl Lowerer<'_> {
    /// Lowers control flow of which no type is expected, and that hands its value to `carry`.
    pub fn with_a_common_type(
        &mut self,
        carry: &Ident,
        expr: &Expr,
        lower: impl FnOnce(&mut Self),
    ) {
        let ends = expr.ends();
        if matches!(self.copy, Copy::View(_)) || !self.may_differ_in_type(&ends) {
            return lower(self);
        }
        let (root, second) =
            (innermost(expr).map(|it| it.id), (ends.len() == 2).then(|| ends[1].start));
        self.common_types.push(CommonType {
            carry: carry.clone(),
            root,
            second,
            branches: Vec::new(),
        });
        lower(self);
        let CommonType { branches, .. } = self.common_types.pop().expect("they nest");
        let (names, closures): (Vec<_>, Vec<_>) = branches.into_iter().unzip();
        if let Some((last, earlier)) = names.split_last() {
            let numbers = (0..earlier.len()).map(Literal::usize_unsuffixed);
            self.emit(quote!(if false {
                if false { loop {} #carry.set(match 0 { #(#numbers => #earlier.any(),)* _ => #last.any() }) }
                #(#names.is_coerced_by(#closures);)*
            }));
        }
    }

    fn may_differ_in_type(&self, ends: &[&Expr]) -> bool {
        // Only a type that is known by then has a `&mut` reborrowed, and not moved.
        let may_be_reborrowed = |it: &&Expr| {
            let Kind::Read(place) = &it.kind else { return false };
            !place.variable().is_some_and(|id| {
                self.body.use_(id).is_whole()
                    && (self.context.liveness.is_final(id)
                        || self.body.variable_of(id).class == Class::SharedRef)
            })
        };
        let looks: Vec<_> = ends.iter().map(|it| look_of(it)).collect();
        let differ = |pair: &[Option<Look>]| pair[0] != pair[1] || pair[0] == Some(Look::Unique);
        looks.windows(2).any(differ) && !ends.iter().skip(1).any(may_be_reborrowed)
    }

    pub fn finds_a_common_type(&self, dest: &Dest) -> bool {
        self.common_types
            .last()
            .is_some_and(|it| matches!(dest, Dest::Carry(carry) if *carry == it.carry))
    }

    /// Whether it has branches itself, whose type is found first.
    pub fn is_an_inner_choice(&self, dest: &Dest, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::If(_) | Kind::Match(_) | Kind::Loop(_))
            && self.finds_a_common_type(dest)
            && self.common_types.last().is_some_and(|it| it.root != Some(expr.id))
    }

    /// The value of a branch that ends in `tail`. `checked` stands where rustc coerces it.
    pub fn of_the_common_type(
        &mut self,
        (tail, value): (&Expr, TokenStream),
        checked: impl FnOnce(&mut Self, TokenStream) -> TokenStream,
    ) -> TokenStream {
        // A `Deref` that coerces the value is located at this name. Natively that of the first is at the branch that
        // has called for it.
        let first = self.common_types.last().filter(|it| it.branches.is_empty());
        let start = first.map_or(Some(tail.start), |it| it.second);
        let it = self.body.guest("value", start.unwrap_or(tail.start));
        let body = match start {
            Some(_) => checked(self, quote!(#it)),
            None => self.coerced_late(tail, Owners::Stay, quote!(#it)),
        };
        let (support, name) = (self.support, self.names.numbered("branch"));
        self.out.shared.push(quote!(let #name = #support::Branch::new();));
        let common = self.common_types.last_mut().expect("one is being found");
        common.branches.push((name.clone(), quote!(|#it| #body)));
        quote!(#name.coerced(#value))
    }
}
