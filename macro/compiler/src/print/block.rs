//! An `async` block as a machine.
//!
//! No function could name what it captures. So the enum, the witness and the poll loop stand where the
//! block stood, and the probe is in a copy of the function around it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Safety, Signature, Stmt, Visibility, parse_quote};

use super::coverage::uncovered_block;
use super::hidden::Hidden;
use super::opaque::{enum_and_impls, tree, twin};
use super::trait_scope::keep_to_its_block;
use super::{Pieces, anonymous};
use crate::analysis::Captures;
use crate::front::blocks::{self, Replaced, Versions};
use crate::front::function::{Origin, Site};
use crate::front::signature::{self, Argument, argument_variable};
use crate::front::tokens::{idents, local, member, on_line_of, respanned};
use crate::hir::{Access, Class};
use crate::layout::Plan;
use crate::stages::Compiled;

/// The expressions that replace the block, and the probe.
pub fn pieces(
    compiled: &Compiled<'_>,
    origin: Origin<'_>,
    captures: &Captures,
) -> (Versions, Pieces) {
    (versions(compiled, origin, captures), probe(compiled, origin, captures))
}

/// A future with the block's output and no auto trait that it lacks, whose type tells of any error in the block.
fn witness(compiled: &Compiled<'_>, Origin { function, block, .. }: Origin<'_>) -> TokenStream {
    // That of the function around `#[instrument]`'s block will do, and rustc has one copy less to check.
    // Were the block another, its stated output would be a type error.
    let is_wrapped = blocks::wrapper_of(block, function.block).is_some();
    let is_stated = blocks::states_its_output(block)
        && idents(function.signature.output.to_token_stream()).all(|it| it != "impl");
    let imports = &compiled.body.inner_imports;
    let has_checks = !(imports.is_empty()
        && compiled.unpromoted().is_empty()
        && compiled.machine.tethers.is_empty());
    if function.signature.asyncness.is_some() && is_wrapped && is_stated && !has_checks {
        let (support, hidden) = (&compiled.support, Hidden::of(function));
        let is_opaque = !matches!(Plan::of(function), Ok(Plan::Measured));
        let anys = anonymous::arguments(function.signature, support);
        let (witness, lifetimes) =
            (hidden.path("witness"), hidden.lifetime_argument().filter(|_| is_opaque));
        return quote!(#support::without_auto_traits(#witness(#(#anys,)* #lifetimes)));
    }
    let mut block = syn::ExprAsync { block: compiled.block_unpromoted(), ..block.clone() };
    let checks = imports.iter().map(|it| Stmt::Expr(Expr::Verbatim(keep_to_its_block(it)), None));
    block.block.stmts.splice(..0, checks);
    uncovered_block(&block, function.options.build)
}

fn versions(compiled: &Compiled<'_>, origin: Origin<'_>, captures: &Captures) -> Versions {
    let (support, arguments) = (&compiled.support, &compiled.arguments);
    let witness = witness(compiled, origin);
    let [probed, native, code, call] = ["probed", "native", "code", "call"].map(local);
    let names: Vec<_> = arguments.iter().map(|it| &it.name).collect();
    let types: Vec<_> = arguments.iter().map(|it| argument_variable(it, "type")).collect();

    // The call is unreachable, and inside the closures, so that their types ask nothing of the
    // function's lifetimes.
    let (probe, modes) = (compiled.helper("probe"), compiled.modes());
    let anys = anonymous::arguments(origin.function.signature, support);
    let probed = quote!(let #probed = #support::conjure_result(&|| { loop {} #probe(#(#anys),*).1 }); #modes);
    let fields = tree(compiled, &compiled.layout.positions_and_margins());
    let poll_loop = compiled.poll_loop(
        &probed,
        &quote!(#native.any()),
        &|it| twin(compiled, it),
        &TokenStream::new(),
    );
    let (inline, capture) = (compiled.inline_always(), compiled.capture_self());
    let poll_loop = compiled.around_the_loop(quote!(#capture #poll_loop));
    let head = quote_spanned!(compiled.first_line()=> move |#call|);
    let values: Vec<_> = names.iter().map(|name| quote!(#support::Field::hiding(#name))).collect();
    let start = compiled.start(&values, Some(quote!(code: #support::Seal::of(#code),)));
    let ((definition, impls), seen) =
        (enum_and_impls(compiled, &Visibility::Inherited), compiled.seen_by_clippy());
    // A closure around the block drops the captures in the order in which it meets them.
    let mentions = types.iter().zip(&names).rev();
    let mentions: TokenStream =
        mentions.map(|(ty, name)| quote!(let #ty = #support::Ty::of(&#name);)).collect();
    let mut checks: TokenStream =
        [no_hidden_captures(compiled, origin), whole_pointers(compiled)].into_iter().collect();
    let mut opening = quote!(#mentions if false { #native.is(#witness) });
    if captures.is_guessed {
        let (block, parts) = (origin.block, compiled.captured_parts(captures));
        let check = compiled.confirm_all_captured(
            &witness,
            block.async_token.span,
            block.capture.is_some(),
        );
        checks.extend(quote!(#seen if false { #check }));
        let no_more = compiled.confirm_no_more_captured(captures, &witness);
        // The machine owns its variables, so the native block must borrow none of them.
        let witness = match block.capture {
            Some(_) => witness,
            None => quote!(#support::owning(move || { let _ = (#(&#names,)*); #witness })),
        };
        opening = quote!(if false { #native.is(#witness) } #no_more #parts #mentions);
    }
    let around = |poll_loop: TokenStream, checks: &TokenStream| {
        let fields = quote!(#support::lazily(move || { #probed #fields }));
        let machine = quote!(#code.is(#support::Compiled::new(#native.any(), #fields, #poll_loop)));
        let machine = compiled.quietly_with_states(&machine);
        quote!({
            #definition
            #impls
            let (#native, #code) = (#support::Ty::new(), #support::Ty::new());
            #opening
            #seen
            if false { #machine }
            #checks
            #start
        })
    };
    Versions {
        machine: around(quote!(#inline #head -> ::core::task::Poll<_> #poll_loop), &checks),
        stand_in: around(quote!(move |_| #native.polls().any()), &TokenStream::new()),
    }
}

/// The poll loop's closure is never made, so it could not have a variable that a macro has declared.
fn no_hidden_captures(compiled: &Compiled<'_>, origin: Origin<'_>) -> TokenStream {
    let (support, code) = (&compiled.support, local("code"));
    let receiver =
        compiled.arguments.iter().find(|it| it.name == "self" && compiled.body.shows_self);
    let receiver = receiver.map(|it| argument_variable(it, "type").into_token_stream());
    let receiver = receiver.unwrap_or(quote!(#support::Ty::<()>::new()));
    let check = quote!(#support::captures_just!(#receiver, #code.poll_loop()););
    let check = respanned(check, origin.block.async_token.span);
    quote!(if false { #check })
}

/// Statements that confirm of each `Arc`, `Rc` or `Pin` that naming a field captures all of it.
fn whole_pointers(compiled: &Compiled<'_>) -> TokenStream {
    let Compiled { body, arguments, support, .. } = compiled;
    let checks = body.parameters.iter().zip(arguments).filter_map(|(parameter, argument)| {
        let variable = body.variable(parameter.variable);
        let mut name = local("it");
        name.set_span(on_line_of(argument.name.span()));
        let uses = body
            .uses
            .iter()
            .filter(|it| it.variable == parameter.variable && it.access != Access::Macro);
        let shortest = uses.min_by_key(|it| (it.may_take_apart(), it.path.len()))?;
        let field = shortest.path.first().filter(|_| variable.class == Class::Pointer)?;
        let (ty, field) = (argument_variable(argument, "type"), member(field));
        let closure = quote_spanned!(name.span()=> move || { let _ = &#name.#field; });
        let check = quote!(#support::captures_just!(#ty, #support::Ty::of(&#closure)););
        let (check, seen) = (respanned(check, name.span()), compiled.seen_by_clippy());
        // A field of the type itself would be moved, though the rest has no size.
        let checks = compiled.quietly(&quote_spanned! {name.span()=>
            let #name = #ty.any();
            let _ = &*#name;
            #check
            let #name = #ty.any();
            let #name = || { loop {} let _ = (#name.#field,); };
            #support::through_a_pointer(#name)
        });
        Some(quote!(#seen if false { #checks }))
    });
    checks.collect()
}

/// It returns what the function does, for the block's output may be inferred from that, and the tuple.
fn probe(compiled: &Compiled<'_>, origin: Origin<'_>, captures: &Captures) -> Pieces {
    let (support, [native, types]) = (&compiled.support, ["native", "types"].map(local));
    let statements = compiled.probe_statements(&quote!(#native.any()), &quote!(_));
    let (witness, parts) = (witness(compiled, origin), compiled.captured_parts(captures));
    let code = quote!(({
        let #native = #support::Ty::new();
        if true { #native.tie(#witness) } else { let _ = #types.tie({ #parts #statements }); loop {} }
    }));
    // It may store an earlier block, whose machine is not of the native size.
    compiled.around_block(
        origin,
        "probe",
        &compiled.probe_tuple(),
        code,
        compiled.function.replaced,
    )
}

impl Compiled<'_> {
    /// The first statements of a hidden function, which its blocks need.
    pub(super) fn anonymous_tokens(&self) -> Option<TokenStream> {
        let function = self.function;
        (function.origin.is_none() && !function.replaced.is_empty()).then(|| {
            let signature = signature::with_plain_names(function.signature, &self.arguments);
            anonymous::tokens(&signature, &self.support)
        })
    }

    /// A copy of the function with `code` in place of the block, and with those of `others` that are
    /// not around it. It returns the function's result, and a second one of the
    /// type that `code` ties to `types`.
    pub(super) fn around_block(
        &self,
        Origin { function, block, .. }: Origin<'_>,
        role: &str,
        second: &TokenStream,
        code: TokenStream,
        others: &[Replaced<'_>],
    ) -> Pieces {
        let (support, types) = (&self.support, local("types"));
        // Our imports must not hide the function's variables, of which the block knows only its own.
        let code = self.with_names_freed(None, &code);
        let code = quote!(({ #code }));
        let body = blocks::replace(function.block, |it| match blocks::replacement(others, it) {
            _ if std::ptr::eq(it, block) => Some(&code),
            Some(other) if !blocks::encloses(it, block) => Some(&other.versions.stand_in),
            _ => None,
        });
        let output = signature::output(function.signature, support);
        let inferred = signature::inferring_impl_trait(&output);
        let result = local("result");
        let bounds = self.output_bounds(function.signature, &quote!(#result));
        let value = match function.signature.asyncness {
            Some(_) => {
                quote!(#support::output_of(async { loop {} if false { return #result.any() } #body }))
            }
            None => quote!(#result.result_of(|| { loop {} #body })),
        };
        let value = quote!({ let #result = #support::Ty::<#inferred>::new(); #bounds #value });
        let arguments = signature::arguments(function.signature);
        let bindings = arguments.iter().filter(|it| it.name != "self");
        let bindings = bindings.map(|Argument { name, pattern, .. }| quote!(let #pattern = #name;));
        let plain = signature::with_plain_names(function.signature, &arguments);
        let tokens = anonymous::tokens(&plain, support);
        let body = self.quiet_block(
            quote!(loop {} #tokens #(#bindings)* let #types = #support::Ty::new(); (#value, #types.any())),
        );
        let signature = Signature {
            ident: self.helper_name(role),
            constness: None,
            safety: Safety::Default,
            abi: None,
            output: parse_quote!(-> (#output, #second)),
            ..plain
        };
        let declarations = matches!(function.site, Site::Trait { .. } | Site::Provided { .. })
            .then(|| self.declaration(signature.clone()))
            .into_token_stream();
        let (attributes, signature) =
            (self.hidden_attributes(), signature::with_mutable_self(signature));
        Pieces {
            members: quote!(#attributes #signature { #body }),
            declarations,
            ..Pieces::default()
        }
    }
}
