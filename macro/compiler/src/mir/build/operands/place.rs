//! A resolved place: its root, and the steps from there.

use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Member;

use crate::front::tokens::{group, local, located, located_within, member, parens, postfix};
use crate::hir::{IndexSpans, Location, Projection, UseId, member_name};
use crate::mir::SlotId;
use crate::mir::build::question::{Ties, stand_in};

#[derive(Clone)]
pub enum Step {
    Field(Member),
    Deref(Span),
    Index(IndexSpans, TokenStream),
    Parens(Span),
}

impl Step {
    /// `None` for an index, which must be lowered first.
    pub fn without_operand(projection: &Projection) -> Option<Self> {
        match projection {
            Projection::Field(member) => Some(Self::Field(member.clone())),
            Projection::Deref(span) => Some(Self::Deref(*span)),
            Projection::Parens(span) => Some(Self::Parens(*span)),
            Projection::Index(..) => None,
        }
    }
}

/// A place whose root has been found, and whose operands have been lowered.
#[derive(Clone)]
pub struct Resolved {
    pub base: Base,
    /// Where the root begins.
    pub start: Span,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub enum Base {
    /// rustc looks after it.
    Native(TokenStream),
    Variable(SlotId, UseId),
    /// A temporary, and its value unless that has been stored already.
    Temporary(SlotId, Option<TokenStream>),
    /// A variable as a closure has captured it.
    Captured {
        place: TokenStream,
        slot: SlotId,
        question: Option<Ident>,
    },
}

/// What is about to be done to a place, as far as its temporary root is concerned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Shared,
    /// As `Shared`, after an await. Even a value of constants may run a `Deref` or an operator, or panic.
    Delayed,
    /// A constant is not promoted for this.
    Unique,
    /// It needs a slot, and may be promoted all the same: a scrutinee that is borrowed, or the receiver of a
    /// method that looks as if it took `&mut self`.
    Either,
}

/// Whether a borrow's operator is `&raw const` or `&raw mut`.
pub fn is_raw(operator: &TokenStream) -> bool {
    operator.clone().into_iter().count() == 3
}

pub fn field_steps(path: &[String]) -> Vec<Step> {
    path.iter().map(|name| Step::Field(member(name))).collect()
}

pub fn project(base: TokenStream, steps: &[Step]) -> TokenStream {
    steps.iter().fold(base, |base, step| match step {
        Step::Field(member) => {
            let base = postfix(base);
            quote!(#base.#member)
        }
        Step::Deref(span) => quote_spanned!(*span=> *#base),
        Step::Parens(span) => parens(*span, base),
        Step::Index(spans, index) => {
            let base = located_within(base, spans.base_parens.unwrap_or(spans.start));
            let base = match spans.base_parens {
                Some(span) => parens(span, base),
                None => located(postfix(base), spans.start),
            };
            let index = group(Delimiter::Bracket, spans.brackets, index.clone());
            quote!(#base #index)
        }
    })
}

/// A statement for the probe. It fails to compile if one of the names is a constant or a unit struct
/// with a destructor, because rustc does not promote those.
pub fn without_destructors(names: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    let (kept, names): (_, Vec<_>) = (local("kept"), names.into_iter().collect());
    if names.is_empty() {
        return TokenStream::new();
    }
    quote!(let _ = || { let #kept; #kept = (#(&#names,)*); #kept; };)
}

impl Resolved {
    pub fn at(base: Base, start: Span) -> Self {
        Self { base, start, steps: Vec::new() }
    }

    /// What the root points to.
    pub fn behind(base: Base, start: Span) -> Self {
        Self { base, start, steps: vec![Step::Deref(start), Step::Parens(start)] }
    }

    /// The place, from these tokens for its root. A `Deref` must find the user's location there.
    pub fn from(&self, root: TokenStream) -> TokenStream {
        if self.steps.is_empty() {
            root
        } else {
            project(located(postfix(root), self.start), &self.steps)
        }
    }

    pub fn slot(&self) -> Option<SlotId> {
        match self.base {
            Base::Native(_) => None,
            Base::Variable(slot, _) | Base::Temporary(slot, _) | Base::Captured { slot, .. } => {
                Some(slot)
            }
        }
    }

    pub fn is_indexed(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(..)))
    }

    /// The place, up to its first index.
    pub fn location(&self) -> Location {
        let steps = self.steps.iter().take_while(|step| !matches!(step, Step::Index(..)));
        steps.fold(Location::default(), |outer, step| match step {
            Step::Field(member) => outer.field(&member_name(member)),
            Step::Parens(_) => outer,
            _ => outer.pointee(),
        })
    }

    /// The place at these fields of this one.
    pub fn join(&self, path: &[String]) -> Self {
        Self { steps: [self.steps.clone(), field_steps(path)].concat(), ..self.clone() }
    }

    /// Ties its indices, and gives the place for a question's repetition.
    pub fn repeat(&mut self, ties: &mut Ties) -> TokenStream {
        let mut repeated = self.steps.clone();
        for (real, repeated) in self.steps.iter_mut().zip(&mut repeated) {
            if let (Step::Index(_, real), Step::Index(_, repeated)) = (real, repeated) {
                let tied = ties.value(real);
                (*real, *repeated) = (tied.real, tied.stand_in);
            }
        }
        project(stand_in(), &repeated)
    }

    /// The place from a pointer called `it` to its root.
    pub fn through_pointer(&self) -> TokenStream {
        let it = local("it");
        self.from(quote!(*#it))
    }

    /// The two closures that `Ty::locate` takes.
    pub fn paths(&self, mode: &TokenStream) -> TokenStream {
        let (it, place) = (local("it"), self.through_pointer());
        quote!(|#it| &#place, |#it| { #mode.only_if_unique(); &mut #place })
    }
}
