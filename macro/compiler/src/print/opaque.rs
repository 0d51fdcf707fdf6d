//! The shape for a generic function: an enum with one parameter, which gives the poll loop and the
//! type of each field.
//!
//! It is visible, but cannot be named. The poll loop is a closure in a hidden function with the
//! user's signature, where `Self`, the generics and elided lifetimes mean what they meant in the body.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{FnArg, Safety, Signature, Visibility, parse_quote};

use super::Pieces;
use super::declarations::Twin;
use super::future::Declared;
use super::impls::ImplHeader;
use crate::front::function::Site;
use crate::front::signature::{self, argument_variable};
use crate::front::tokens::local;
use crate::layout::{Phase, Position};
use crate::stages::Compiled;

pub fn pieces(compiled: &Compiled<'_>) -> Pieces {
    let (function, support, name) = (compiled.function, &compiled.support, &compiled.future);
    let is_exposed =
        matches!(function.site, Site::Free | Site::Inherent { .. }) && !function.must_hide_fields();
    let visibility = if is_exposed { function.visibility } else { &Visibility::Inherited };

    let (output, krate) =
        (signature::output(function.signature, support), function.options.krate());
    let code = quote!(impl #support::Resume<Output = #output>);
    let any_future = quote!(impl ::core::future::Future<Output = #output>);
    let returned = match function.site {
        _ if is_exposed => quote!(#name<#code>),
        // Further bounds would hold for every `impl` that overrides it.
        Site::Provided { .. } => any_future,
        _ => quote!(#any_future + #krate::Inspect + ::core::fmt::Debug),
    };
    if function.options.build.is_an_editor() {
        let (header, output) = (&header(compiled), quote!(Code::Output));
        let future = is_exposed.then(|| {
            compiled.outline_of_the_enum(visibility, &Declared::like(header), [header; 2], &output)
        });
        return compiled.for_an_editor(future.unwrap_or_default(), function.signature, &returned);
    }

    let (future, hidden) = enum_and_impls(compiled, visibility);
    let constructor = |body| compiled.constructor(function.signature, returned, body);
    let (start, signature) = (start(compiled), machine_signature(compiled));
    let (attributes, body) =
        (compiled.hidden_attributes(), compiled.quietly_with_states(&machine_body(compiled)));
    let defined = compiled.with_own_self(signature.clone());
    let machine = quote!(#attributes #defined { #body });

    let enclosing = || quote!(#future return { #start }; #hidden);
    match function.site {
        Site::Provided { .. } => Pieces {
            constructor: constructor(enclosing()),
            members: machine,
            declarations: declaration(compiled, signature),
            ..Pieces::default()
        },
        Site::Trait { .. } => {
            let (check, declarations) =
                (compiled.keep_from_inner_impls(), declaration(compiled, signature));
            let (allowed, constructor) =
                (compiled.allow(&["refining_impl_trait"]), constructor(quote!(#check #start)));
            let constructor = quote!(#allowed #constructor);
            Pieces { future, constructor, members: machine, declarations, hidden }
        }
        _ if is_exposed => {
            let constructor = constructor(start);
            Pieces {
                future,
                constructor: quote!(#constructor #machine),
                hidden,
                ..Pieces::default()
            }
        }
        site => {
            let constructor = constructor(enclosing());
            // No `impl` can have this item. In one, a bare name could be a free function's helper.
            let placement = matches!(site, Site::Free).then(|| quote! { const _: () = (); });
            Pieces { constructor: quote!(#constructor #machine #placement), ..Pieces::default() }
        }
    }
}

fn header(Compiled { support, future, .. }: &Compiled<'_>) -> ImplHeader {
    ImplHeader {
        parameters: quote!(<Code: #support::Resume>),
        ty: quote!(#future<Code>),
        bounds: TokenStream::new(),
        lints: TokenStream::new(),
    }
}

/// The enum with its `impl Future`, and the items that readers need not meet first.
pub(super) fn enum_and_impls(
    compiled: &Compiled<'_>,
    visibility: &Visibility,
) -> (TokenStream, TokenStream) {
    let (support, name) = (&compiled.support, &compiled.future);
    let header = header(compiled);
    let field_type = |position| {
        let alias = compiled.field_alias(position);
        quote!(#alias<Code>)
    };
    let seal = quote!(code: #support::Seal<Code>,);
    let definition =
        compiled.definition(visibility, &Declared::like(&header), field_type, [Some(seal), None]);
    let unmade = quote!(#support::Unmade::<Code>::new());
    let resume = quote!(#support::Unmade::<Code>::for_polling(&*self).as_poll_loop());
    let implementation = compiled.impl_future(&header, &quote!(Code::Output), &resume, |poll| poll);

    let cancel = quote!(#unmade.cancel(self));
    let (impls, fields) =
        (compiled.other_impls(&header, &cancel, None), compiled.layout.positions_and_margins());
    let aliases = aliases(compiled, &fields, &quote!(#support::Fields<Code>));
    let hidden = quote! {
        #impls
        unsafe impl<Code: #support::Resume + ::core::marker::Send> ::core::marker::Send for #name<Code> {}
        unsafe impl<Code: #support::Resume + ::core::marker::Sync> ::core::marker::Sync for #name<Code> {}
        impl<Code: #support::Resume + ::core::panic::UnwindSafe> ::core::panic::UnwindSafe for #name<Code> {}
        #aliases
    };
    (quote!(#definition #implementation), hidden)
}

/// Names each of the fields by its path in `tree`, the type of what [`tree`] builds.
fn aliases(compiled: &Compiled<'_>, fields: &[Position], tree: &TokenStream) -> TokenStream {
    let support = &compiled.support;
    match fields {
        [] => TokenStream::new(),
        [field] => {
            let alias = compiled.field_alias(*field);
            quote!(type #alias<Code> = #support::Leaf<#tree>;)
        }
        _ => {
            let (left, right) = fields.split_at(fields.len() / 2);
            let left = aliases(compiled, left, &quote!(#support::Left<#tree>));
            let right = aliases(compiled, right, &quote!(#support::Right<#tree>));
            quote!(#left #right)
        }
    }
}

/// Nested pairs of the fields' type tokens.
pub(super) fn tree(compiled: &Compiled<'_>, fields: &[Position]) -> TokenStream {
    let support = &compiled.support;
    match fields {
        [] => quote!(#support::Ty::<()>::new()),
        [field] => twin(compiled, *field).token(),
        _ => {
            let (left, right) = fields.split_at(fields.len() / 2);
            let (left, right) = (tree(compiled, left), tree(compiled, right));
            quote!((#left, #right))
        }
    }
}

pub(super) fn twin(compiled: &Compiled<'_>, field: Position) -> Twin {
    match (compiled.argument_of(field.slot), field.phase) {
        (Some(position), Phase::Whole) => {
            let token = argument_variable(&compiled.arguments[position], "type");
            Twin::Exact(quote!(#token))
        }
        _ => Twin::SameLayout(compiled.field_type_token(field)),
    }
}

/// The body of the constructor.
fn start(compiled: &Compiled<'_>) -> TokenStream {
    let (support, machine) = (&compiled.support, compiled.helper("machine"));
    let names: Vec<_> = compiled.arguments.iter().map(|it| &it.name).collect();
    let (receiver, rest) = names.split_at(compiled.function.signature.receiver().iter().len());
    let values: Vec<_> = names.iter().map(|name| quote!(#support::Field::hiding(#name))).collect();
    let (arguments, lifetimes) = (local("arguments"), compiled.lifetime_argument().into_iter());
    let start = compiled.start(&values, Some(quote!(code: #support::code(#machine, #arguments),)));
    quote! {
        let #arguments = #support::Ty::new();
        if false { #arguments.is((#(#receiver,)* (#(#rest,)* #(#lifetimes,)*),)) }
        #start
    }
}

/// All arguments but a receiver are in one tuple, so that one trait fits every such function.
fn machine_signature(compiled: &Compiled<'_>) -> Signature {
    let mut signature =
        signature::with_plain_names(&compiled.hidden_signature(), &compiled.arguments);
    let (support, output) = (&compiled.support, signature::output(&signature, &compiled.support));
    let rest = &compiled.arguments[signature.receiver().iter().len()..];
    let (names, types) = (rest.iter().map(|it| &it.name), rest.iter().map(|it| &it.ty));
    signature.inputs =
        signature.inputs.into_iter().filter(|it| matches!(it, FnArg::Receiver(_))).collect();
    let lifetimes = compiled.token_type();
    let (ignored, lifetimes) = (lifetimes.iter().map(|_| quote!(_)), lifetimes.iter());
    signature.inputs.push(parse_quote!((#(#names,)* #(#ignored,)*): (#(#types,)* #(#lifetimes,)*)));
    Signature {
        ident: compiled.helper_name("machine"),
        safety: Safety::Default,
        abi: None,
        output: parse_quote!(-> impl #support::Resume<Output = #output>),
        ..signature
    }
}

/// A function with no body can have no pattern.
fn declaration(compiled: &Compiled<'_>, mut signature: Signature) -> TokenStream {
    if let Some(FnArg::Typed(tuple)) = signature.inputs.last_mut() {
        *tuple.pat = parse_quote!(_);
    }
    compiled.declaration(signature)
}

/// It never runs: only its closure does, which is conjured from its type.
fn machine_body(compiled: &Compiled<'_>) -> TokenStream {
    let (support, arguments) = (&compiled.support, &compiled.arguments);
    let [probed, native, call] = ["probed", "native", "call"].map(local);
    let (probe, witness) = (compiled.helper("probe"), compiled.helper("witness"));
    let names: Vec<_> = arguments.iter().map(|it| &it.name).collect();
    let types: Vec<_> = arguments.iter().map(|it| argument_variable(it, "type")).collect();

    let output =
        signature::inferring_impl_trait(&signature::output(compiled.function.signature, support));
    let step = compiled.step_type(&quote!(#output)).unwrap_or(quote!(_));
    let (nothing, twin) = (TokenStream::new(), |field| twin(compiled, field));
    let poll_loop = compiled.poll_loop(&nothing, &quote!(#native.any()), &twin, &nothing);
    let (modes, fields) =
        (compiled.modes(), tree(compiled, &compiled.layout.positions_and_margins()));
    let capture = compiled.capture_self();
    let poll_loop = compiled.around_the_loop(quote!(#capture #poll_loop));
    let (inline, lifetimes) = (compiled.inline_always(), compiled.lifetime_argument());
    let head = quote_spanned!(compiled.first_line()=> move |#call|);
    let anonymous = compiled.anonymous_tokens();
    quote! {
            #anonymous
            #(let #types = #support::Ty::of(&#names);)*
            let #probed = #probe(#(#types.any(),)* #lifetimes);
            let #native = #support::Ty::of(&#witness(#(#types.any(),)* #lifetimes));
            #modes
            #support::Compiled::new(
                #native.any(),
                #fields,
                #inline
                #head -> #step #poll_loop,
            )
    }
}
