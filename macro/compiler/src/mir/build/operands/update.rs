//! Lowers struct literals with a base, which may move some fields out of it.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::operand::{Coercion, OperandRef, Operands};
use super::place::{Base, Purpose, Resolved};
use crate::analysis::Needs;
use crate::front::tokens::member;
use crate::front::tokens::{local, postfix};
use crate::hir::{Expr, Update, member_name};
use crate::mir::build::moves::parts::Replay;
use crate::mir::build::question::Ties;
use crate::mir::build::{Lowerer, Temps};

fn literal(update: &Update, values: &[TokenStream], base: TokenStream) -> TokenStream {
    (update.template)(&[values, &[base]].concat())
}

/// The fields of the base that may be moved now, and assigned later.
fn refilled(update: &Update, base: &Resolved, needs: &Needs) -> Vec<String> {
    let is_moved = |name: &&str| update.members.iter().all(|it| member_name(it) != *name);
    needs.assigned_fields(&base.location()).into_iter().filter(is_moved).map(String::from).collect()
}

impl Lowerer<'_> {
    pub fn update(&mut self, (update, expr): (&Update, &Expr), temps: Temps) -> TokenStream {
        let support = self.support;
        let operands: Vec<_> = update.values.iter().map(OperandRef::Value).collect();
        let signature = |values: &[TokenStream]| literal(update, values, quote!(#support::any()));
        let is_terminal = temps.is_terminal
            && (self.interleave(false, &operands)
                || update.base.as_value().is_some_and(Expr::makes_temporaries));
        let (temps, coercion) = (Temps { is_terminal, ..temps }, Coercion::By(&signature));
        let mut base = None;
        let mut lower_base =
            |this: &mut Self, temps| base = Some(this.base_of(update, temps, is_terminal));
        let values = if update.base.awaits {
            self.operands_before(&operands, temps, coercion, Some(&mut lower_base))
        } else {
            let values = self.operands(&operands, temps, coercion);
            lower_base(self, temps);
            values
        };
        let mut base = base.expect("it has been lowered");

        let nothing = Needs::default();
        let needs = update.base.variable().map_or(&nothing, |id| self.context.liveness.after(id));
        let may_move =
            !needs.reads_all_of(&base.location()) || !refilled(update, &base, needs).is_empty();
        let (slot, question, flags) = match base.base.clone() {
            Base::Captured { slot, question: Some(question), .. } => (slot, question, Vec::new()),
            Base::Variable(slot, _) | Base::Temporary(slot, _)
                if may_move && self.could_move(&base) =>
            {
                self.store_what_let_extends(expr, temps);
                let question = self.new_question(slot);
                let flags = self.parts_of_base(update, &base, needs, &question);
                (slot, question, flags)
            }
            _ => {
                let base = self.in_place(&base);
                return self.typed(&values, literal(update, &values.tokens, base));
            }
        };
        let whole = if self.is_probe() {
            let (mut ties, stand_ins) =
                (Ties::default(), vec![quote!(#support::any()); operands.len()]);
            let asking =
                self.ask(&question, slot, &literal(update, &stand_ins, base.repeat(&mut ties)));
            self.asked(&ties, &literal(update, &values.tokens, self.unrecorded(&base)), &asking)
        } else {
            let (last, others) = flags.split_last().expect("a base that may move has a part");
            let (handle, it, path) = (self.handle(&base), local("it"), base.through_pointer());
            let copy = quote! {
                #handle #(.uses(#others, #question))*.take_part(#last, #question, |#it| &raw const #path)
            };
            self.built_on_copy(update, &values, &base, (&copy, &question))
        };
        self.typed(&values, whole)
    }

    fn base_of(&mut self, update: &Update, mut temps: Temps, is_terminal: bool) -> Resolved {
        // The fields stay in their slots while the base is made, and drop after its temporaries.
        let stores_base =
            is_terminal && (update.base.awaits || update.values.iter().any(|value| value.awaits));
        if stores_base {
            temps = temps.within(self.open_scope()).held();
        }
        if update.base.root_macro().is_some() && temps.usual.outlasts
            || update.base.is_awaited_place()
        {
            let message = "#[unsugar] cannot leave the rest of this base in the macro, which may be \
                           a place; bind the macro's value with `let` first";
            self.refuse(update.base.span, message);
        }
        let mut base = self.resolve(&update.base, temps.inner(), Purpose::Shared);
        if stores_base {
            self.settle(&mut base);
        }
        base
    }

    /// Adds a part for each field that is assigned again, and one for the rest. What seems to be read again may be a copy,
    /// or that read may never be reached.
    fn parts_of_base(
        &mut self,
        update: &Update,
        base: &Resolved,
        needs: &Needs,
        question: &Ident,
    ) -> Vec<Literal> {
        let (location, mut flags) = (base.location(), Vec::new());
        let mut members = update.members.clone();
        for name in refilled(update, base, needs) {
            members.push(member(&name));
            let field = base.join(&[name]);
            flags.push(self.add_part(&field, quote!(#question), Replay::Move));
            self.last_part(base).leaves =
                Vec::from_iter(Some(field.location()).filter(|it| !needs.includes(it)));
        }
        let named = members.iter().map(|it| location.field(&member_name(it)));
        let spared =
            named.chain(needs.reads().cloned()).filter(|it| location.surrounds(it)).collect();
        flags.push(self.add_part(
            base,
            quote!(#question),
            Replay::Update(update.path.clone(), members),
        ));
        let leaves = Vec::from_iter(Some(location).filter(|it| !needs.reads_all_of(it)));
        (self.last_part(base).leaves, self.last_part(base).spared) = (leaves, spared);
        flags
    }

    /// Builds on a copy of the base, and forgets what stays in the slot. If that is all of it, its type
    /// may have a destructor.
    fn built_on_copy(
        &self,
        update: &Update,
        values: &Operands,
        base: &Resolved,
        (copy, mode): (&TokenStream, &Ident),
    ) -> TokenStream {
        let (name, new, members, support) =
            (local("base"), local("value"), &update.members, self.support);
        let (is_terminal, mut values) = (values.is_terminal, values.tokens.clone());
        let finish = |values: &[TokenStream]| {
            let literal = literal(update, values, quote!(#name));
            quote!(match (#literal) {
                #new => {
                    if #mode.moves() {
                        #mode.only_if_moved();
                        #(::core::mem::forget(#name.#members);)*
                    } else {
                        #mode.unless_moved();
                        ::core::mem::forget(#name);
                    }
                    #new
                }
            })
        };
        // A base in a temporary's slot means that the values' temporaries have slots too.
        if let (Base::Temporary(..), Some(last)) = (&base.base, values.last_mut()) {
            *last = quote!(#support::then(#last, #name = #copy));
            let finished = finish(&values);
            return quote!({ let #name; #finished });
        }
        // Otherwise those must outlive our block, as a scrutinee's do.
        let original = postfix(self.unrecorded(base));
        let fields = (0..members.len()).map(|at| local(&format!("field{at}")));
        let fields: Vec<_> = fields.map(|it| quote!(#it)).collect();
        let finished = finish(&fields);
        let tuple = quote! {
            (#(#support::Ty::of_place(|| (&raw const #original.#members).cast_mut()).tie(#values),)*)
        };
        let tuple = if is_terminal { quote!(({ #tuple })) } else { tuple };
        quote!((match #tuple { (#(#fields,)*) => { let #name = #copy; #finished } }))
    }
}
