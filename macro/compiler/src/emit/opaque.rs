//! The shape for a generic function: an enum with a parameter for each field's type.
//!
//! It is visible, but cannot be named. The poll loop is a closure in the constructor, where `Self`,
//! the generics and elided lifetimes all mean what they meant in the body.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::Visibility;

use super::Pieces;
use super::declarations::Twin;
use super::future::ImplHeader;
use crate::function::{Compiled, Site};
use crate::layout::{Phase, Position};
use crate::signature::{self, argument_variable};
use crate::tokens::{local, pascal_case, text};

pub fn pieces(compiled: &Compiled<'_>) -> Pieces {
    let (function, support, name) = (compiled.function, &compiled.support, &compiled.future);
    let fields = compiled.layout.positions();
    let parameters = parameter_names(compiled, &fields);
    let parameter = |it: Position| &parameters[fields.binary_search(&it).expect("it is a field")];
    let header = ImplHeader {
        parameters: quote!(<#(#parameters,)* Code: #support::Resume>),
        ty: quote!(#name<#(#parameters,)* Code>),
        bounds: TokenStream::new(),
    };

    let is_exposed =
        matches!(function.site, Site::Free | Site::Inherent { .. }) && !function.must_hide_fields();
    let visibility = if is_exposed { function.visibility } else { &Visibility::Inherited };
    let field_type = |position| {
        let ty = parameter(position);
        quote!(#support::Field<#ty>)
    };
    let inferred = compiled.inferred_fields().into_iter().map(parameter);
    let code = quote!(code: #support::Code<Code, (#(#inferred,)*)>,);
    let definition = compiled.definition(visibility, &header.parameters, field_type, Some(code));
    let resume = quote!(Code::resume);
    let (implementation, impls) = (
        compiled.impl_future(&header, &quote!(Code::Output), &resume, |poll| poll),
        compiled.other_impls(&header, &resume),
    );
    let ImplHeader { parameters: generics, ty, .. } = &header;
    let mut future = quote!(#definition #implementation);
    let mut hidden = quote! {
        #impls
        unsafe impl #generics ::core::marker::Send for #ty where Code: ::core::marker::Send {}
        unsafe impl #generics ::core::marker::Sync for #ty where Code: ::core::marker::Sync {}
    };

    let (output, krate) =
        (signature::output(function.signature, support), function.options.krate());
    let sized = fields.iter().map(|_| quote!(impl ::core::marker::Sized));
    let returned = match is_exposed {
        true => quote!(#name<#(#sized,)* impl #support::Resume<Output = #output>>),
        false => {
            quote!(impl ::core::future::Future<Output = #output> + #krate::Inspect + ::core::fmt::Debug)
        }
    };
    let body = constructor_body(compiled);
    let constructor = |body| compiled.constructor(function.signature, returned, body);
    let refines =
        matches!(function.site, Site::Trait { .. }).then(|| quote!(#[allow(refining_impl_trait)]));
    let constructor = if is_exposed || matches!(function.site, Site::Trait { .. }) {
        let constructor = constructor(body);
        quote!(#refines #constructor)
    } else {
        let (future, hidden) = (std::mem::take(&mut future), std::mem::take(&mut hidden));
        constructor(quote!(#future return { #body }; #hidden))
    };
    Pieces { future, constructor, hidden, ..Pieces::default() }
}

fn parameter_names(compiled: &Compiled<'_>, fields: &[Position]) -> Vec<Ident> {
    let mut taken: HashSet<_> =
        ["Code".to_string(), "Self".to_string(), text(&compiled.future)].into();
    let names = fields.iter().map(|&position| {
        let mut name = pascal_case(&compiled.position_name(position));
        if !name.starts_with(char::is_alphabetic) {
            name.insert(0, 'T');
        }
        while !taken.insert(name.clone()) {
            name.push('T');
        }
        Ident::new(&name, Span::call_site())
    });
    names.collect()
}

fn constructor_body(compiled: &Compiled<'_>) -> TokenStream {
    let (support, arguments, quiet) =
        (&compiled.support, &compiled.arguments, compiled.quiet_copy());
    let (probed, native, code, future, cx) =
        (local("probed"), local("native"), local("code"), local("future"), local("cx"));
    let (probe, witness) = (compiled.helper("probe"), compiled.helper("witness"));
    let names: Vec<_> = arguments.iter().map(|it| &it.name).collect();
    let fields: Vec<_> = arguments.iter().map(|it| argument_variable(it, "field")).collect();
    let types = local("types");

    let output =
        signature::inferring_impl_trait(&signature::output(compiled.function.signature, support));
    let step = compiled.step_type(&quote!(#output));
    let twin = |it: Position| match (compiled.argument_of(it.slot).map(syn::Index::from), it.phase)
    {
        (Some(index), Phase::Whole) => Twin::Exact(quote!(#types.#index)),
        _ => Twin::SameLayout(compiled.field_type_token(it)),
    };
    let nothing = TokenStream::new();
    let poll_loop = compiled.poll_loop(&nothing, &quote!(#native.any()), &twin, &nothing);
    let (modes, inferred) = (
        compiled.modes(),
        compiled.inferred_fields().into_iter().map(|it| compiled.field_type_token(it)),
    );
    let values: Vec<_> = fields.iter().map(|field| quote!(#field)).collect();
    let inline = compiled.inline_always();
    let start = compiled.start(&values, Some(quote!(code: #code,)));
    quote! {
        let (#probed, #native) = (#support::Ty::new(), #support::Ty::new());
        if false { #probed.is(#probe(#(#names),*)) }
        #quiet
        if false { #native.is(unsafe { #witness(#(#names),*) }) }
        let (#probed, #(#fields,)*) = unsafe { (#probed.conjure(), #(#support::Field::new(#names),)*) };
        let #types = (#(#fields.ty(),)*);
        #quiet
        let #code = unsafe {
            #support::Code::new(
                #native,
                || { #modes (#(#inferred.any(),)*) },
                #inline
                move |#future, #cx| -> #step { #poll_loop },
            )
        };
        #start
    }
}
