//! The probe: a copy of the poll loop's arms that is type-checked, but never borrow-checked or run.
//!
//! It returns a tuple of type tokens: first the closure of each question, then the type of each
//! field that is not an argument. For a measured enum, one last token has the layouts of most fields
//! and the auto traits of the native future.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::{Index, Safety, Signature, parse_quote};

use super::poll_loop::labelled;
use crate::front::blocks::{self, STAND_IN};
use crate::front::options::Sendness;
use crate::front::signature::{self, argument_variable};
use crate::front::tokens::{local, respanned, text};
use crate::layout::Shape;
use crate::layout::{Margin, Phase, Position, Release};
use crate::mir::Returns;
use crate::mir::SlotId;
use crate::mir::{Sizing, copy_question};
use crate::stages::Compiled;

const SLOTS_IN_A_LINE: usize = 3;
/// Of the tuples that implement `machine::Measure`.
const LONGEST_TUPLE: usize = 8;

/// One token that measures all of these.
pub(super) fn in_tuples(mut tokens: Vec<TokenStream>) -> TokenStream {
    while tokens.len() > 1 {
        tokens = tokens.chunks(LONGEST_TUPLE).map(|it| quote!((#(#it,)*))).collect();
    }
    tokens.into_iter().collect()
}

/// Whether the statements could leave a name in scope, by a `let` or a macro.
fn may_declare(statements: &TokenStream) -> bool {
    statements.clone().into_iter().any(|token| match token {
        TokenTree::Ident(it) => it == "let",
        TokenTree::Punct(it) => it.as_char() == '!',
        _ => false,
    })
}

impl Compiled<'_> {
    /// The places in the enum whose types come from the probe.
    pub(super) fn inferred_fields(&self) -> Vec<Position> {
        let mut positions = self.layout.positions_and_margins();
        positions.retain(|it| match it.phase {
            Phase::Whole if self.argument_of(it.slot).is_some() => false,
            Phase::Whole | Phase::Remains => {
                self.inferred.binary_search(&it.slot).is_ok() || self.is_measured(*it)
            }
            Phase::Margin => !matches!(self.shape, Shape::Written(_)),
        });
        positions
    }

    /// Whether the probe's last token has its layout.
    pub(super) fn is_measured(&self, position: Position) -> bool {
        position.phase != Phase::Margin && self.measured.binary_search(&position.slot).is_ok()
    }

    /// The position of that token in the probe's tuple.
    pub(super) fn measures_at(&self) -> Option<Index> {
        (self.lends_auto_traits() || !self.measured.is_empty())
            .then(|| Index::from(self.probe.questions.len() + self.inferred.len()))
    }

    /// The token that measures a field, from one for its type.
    pub(super) fn measure(&self, position: Position, ty: TokenStream) -> TokenStream {
        match (position.phase, &self.layout.placements[position.slot.0].release) {
            (Phase::Remains, Some(Release::IfNoDrop)) => quote!(#ty.dead()),
            _ => ty,
        }
    }

    pub(super) fn probe_signature(&self) -> Signature {
        let mut signature = signature::with_plain_names(&self.hidden_signature(), &self.arguments);
        (signature.ident, signature.safety) = (self.helper_name("probe"), Safety::Default);
        signature.inputs.extend(self.lifetime_parameter());
        signature::disown_lifetimes(&mut signature.generics);
        let tuple = self.probe_tuple();
        signature.output = parse_quote!(-> #tuple);
        signature
    }

    pub(super) fn probe_tuple(&self) -> TokenStream {
        let (support, count) = (&self.support, self.probe.questions.len() + self.inferred.len());
        let tokens = std::iter::repeat_n(quote!(#support::Ty<impl ::core::marker::Sized>), count);
        let measures = self.measures_at().map(|_| quote!(impl #support::Measure,));
        quote!((#(#tokens,)* #measures))
    }

    /// Whether the enum's fields take their auto traits from the probe. With no await it holds only
    /// arguments, as the native future does.
    pub(super) fn lends_auto_traits(&self) -> bool {
        matches!(
            (&self.shape, &self.function.options.sendness),
            (Shape::Measured, Sendness::AsNative)
        ) && self.layout.variants.len() > 1
    }

    pub(super) fn probe_body(&self) -> TokenStream {
        let probe = &self.probe;
        let has_checks = probe.has_checks
            || !self.body.outer_confirmations.is_empty()
            || !self.body.unmeant.is_empty()
            || self.measures_at().is_some();
        if probe.questions.is_empty() && self.inferred.is_empty() && !has_checks {
            return TokenStream::new();
        }
        self.quiet_probe(&TokenStream::new())
    }

    /// A block with the probe's statements. `end` follows its tuple.
    pub(super) fn quiet_probe(&self, end: &TokenStream) -> TokenStream {
        let output = signature::output(self.function.signature, &self.support);
        let output = signature::inferring_impl_trait(&output);
        let names = self.arguments.iter().map(|it| &it.name);
        let (witness, lifetimes, shim) =
            (self.helper("witness"), self.lifetime_argument(), self.recursion_shim());
        let run =
            self.probe_statements(&quote!(#witness(#(#names,)* #lifetimes)), &quote!(#output));
        let anonymous = self.anonymous_tokens();
        self.quietly(&quote!(#shim #anonymous #run #end))
    }

    /// They take the arguments, and end in the tuple. `witness` is an expression for the native future.
    pub(super) fn probe_statements(
        &self,
        witness: &TokenStream,
        output: &TokenStream,
    ) -> TokenStream {
        let (support, probe) = (&self.support, &self.probe);
        let (outer, confirmations) = (&self.body.outer_confirmations, &probe.confirmations);
        let (frame, native, arms) = (local("frame"), local("witness"), self.arms_in_a_row());
        let (step, inferred_step) =
            (self.step_type(output).unwrap_or(quote!(_)), self.inferred_step());
        let (questions, shared, unmeant) = (&probe.questions, &probe.shared, self.unmeant_names());
        let slots = self.probe_slots();
        let names = self.arguments.iter().map(|it| &it.name);
        let given = self.arguments.iter().map(|it| argument_variable(it, "given"));
        let fields = self.inferred.iter().map(|slot| &probe.slots[slot.0].name);
        let runner =
            if self.returns == Returns::Output { quote!(run_to_the_output) } else { quote!(run) };
        let traits = self.lends_auto_traits().then(|| quote!(#native));
        let measured = self.inferred_fields().into_iter().filter(|&it| self.is_measured(it));
        let measured = measured.map(|position| {
            let slot = &probe.slots[position.slot.0].name;
            self.measure(position, quote!(#slot.ty()))
        });
        let measures =
            self.measures_at().map(|_| in_tuples(measured.chain(traits.clone()).collect()));
        let measures = measures.into_iter();
        let run = quote! {
            #confirmations
            #(let #questions = #support::Ty::new();)*
            #slots
            #(#shared)*
            #(let #unmeant: #support::Variable;)*
            #frame.#runner(|| { loop {} #arms });
            (#(#questions,)* #(#fields.ty(),)* #(#measures,)*)
        };
        // The body's items must not change what the signature's names mean.
        let run = self.among_the_items(&run).unwrap_or(run);
        let witness = quote!(let #native = #support::witness_of(#witness););
        let start = match traits {
            // The borrow checker must see this, or an answer could hold for `'static` alone.
            Some(_) => {
                let span = Span::call_site().located_at(self.function.signature.ident.span());
                let asked = respanned(quote!(#native), span);
                let asked =
                    quote_spanned!(span=> #asked.native_send().native_sync().native_unwind_safe());
                quote!(#witness let #native = #asked; loop {})
            }
            None => quote!(loop {} #witness),
        };
        quote! {
            #start
            #outer
            let #frame = #native.__passed().probe::<#step>();
            #inferred_step
            #(let #given = #names;)*
            #run
        }
    }

    /// Were a macro to mean one of these stored variables after all, it must not find an outer item.
    fn unmeant_names(&self) -> Vec<&Ident> {
        let stored = self.probe.slots.iter().filter_map(|it| it.variable_id);
        let unmeant = stored.filter(|it| self.body.unmeant.binary_search(it).is_ok());
        unmeant.map(|it| &self.body.variable(it).name).collect()
    }

    /// Declares the slots, those with no written type a few at a time.
    fn probe_slots(&self) -> TokenStream {
        let (frame, mut code, mut untyped) = (local("frame"), TokenStream::new(), Vec::new());
        for slot in self.declaration_order() {
            let (name, annotation) = (&self.probe.slots[slot.0].name, self.annotation(slot));
            let given =
                self.argument_of(slot).map(|at| argument_variable(&self.arguments[at], "given"));
            match (annotation, given) {
                (None, None) => untyped.push(name),
                (annotation, given) => {
                    let given = given.into_iter();
                    code.extend(quote!(let #name #annotation = #frame.slot() #(.set(#given))*;));
                }
            }
        }
        code.extend(untyped.chunks(SLOTS_IN_A_LINE).map(|names| {
            let slots = names.iter().map(|_| quote!(#frame.slot()));
            match names {
                [name] => quote!(let #name = #(#slots)*;),
                _ => quote!(let (#(#names),*) = (#(#slots),*);),
            }
        }));
        code
    }

    /// The arms, as statements one after another: only their order matters to inference.
    fn arms_in_a_row(&self) -> TokenStream {
        let arms = self.probe_arms().into_iter().map(|it| it.code);
        let mut arms: Vec<_> = arms.filter(|code| !code.is_empty()).collect();
        let last = arms.pop();
        let arms = arms.into_iter().map(|it| if may_declare(&it) { quote!({ #it }) } else { it });
        let [poll, fence] = self.loop_labels(&self.probe);
        let arms = labelled(fence.as_ref(), quote!(#(#arms)* #last));
        let arms = blocks::fill(arms, self.function.replaced, STAND_IN);
        match (poll, arms.clone().into_iter().last()) {
            (Some(poll), _) => quote!(#poll: loop { #arms };),
            (None, Some(TokenTree::Group(_))) => quote!(#arms;),
            (None, _) => arms,
        }
    }

    /// Statements that read each question's answer from `probed`.
    pub(super) fn modes(&self) -> TokenStream {
        let (probed, questions) = (local("probed"), &self.machine.questions);
        let positions = (0..questions.len()).map(Index::from);
        let (overruled, others): (Vec<_>, Vec<_>) = self.machine.overruled.iter().cloned().unzip();
        quote! {
            #(let #questions = #probed.#positions.answer().__mode();)*
            #(let #overruled = #overruled.unless(#others);)*
        }
    }

    /// The `Ty` of an inferred field, from `probed` and the modes.
    pub(super) fn field_type_token(&self, Position { slot, phase }: Position) -> TokenStream {
        if phase == Phase::Margin {
            return self.margin_token(slot).expect("the slot has a margin");
        }
        let index = self.inferred.binary_search(&slot).expect("the field is inferred");
        let (probed, index) = (local("probed"), Index::from(self.machine.questions.len() + index));
        let release = self.layout.placements[slot.0].release.as_ref();
        let slot = &self.machine.slots[slot.0];
        match (&slot.sizing, release.filter(|_| phase == Phase::Remains)) {
            (Sizing::Remains(mode), _) | (_, Some(Release::IfMoved(mode))) => {
                quote!(#mode.remains(#probed.#index))
            }
            (Sizing::IfMoved(mode), _) => quote!(#mode.room_if_moved(#probed.#index)),
            (Sizing::Reserved(mode), _) => quote!(#mode.reserved(#probed.#index)),
            (_, Some(Release::IfNoDrop)) if matches!(self.shape, Shape::Opaque) => {
                let mode = copy_question(&slot.name);
                quote!(#mode.unless_copy(#probed.#index))
            }
            (Sizing::Same, _) => quote!(#probed.#index),
        }
    }

    /// The `Ty` of a slot's margin.
    pub(super) fn margin_token(&self, slot: SlotId) -> Option<TokenStream> {
        let (support, margin) = (&self.support, self.layout.placements[slot.0].margin.as_ref()?);
        let slot = &self.machine.slots[slot.0];
        let mode = match margin {
            Margin::Always => quote!(#support::MOVED),
            Margin::IfPartMoves => slot.strongest_part(),
        };
        let pairs = slot.margin_pairs();
        Some(quote!(#mode.margin::<#pairs>()))
    }

    /// The name of the type with which the enum declares a field.
    pub(super) fn field_alias(&self, position: Position) -> Ident {
        format_ident!("{}_{}", text(&self.future), self.position_name(position))
    }

    /// A word for the type at a position.
    pub(super) fn position_name(&self, position: Position) -> String {
        let name = text(&self.machine.slots[position.slot.0].name);
        match position.phase {
            Phase::Whole => name,
            Phase::Remains => name + "_if_kept",
            Phase::Margin => name + "_margin",
        }
    }
}
