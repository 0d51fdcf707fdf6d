//! The shape for a function with no type parameters: an enum that can be named.
//!
//! The size and alignment of each inferred field are constants that the probe's types give.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Generics, Index, Lifetime, Safety, Signature, Visibility};

use super::future::ImplHeader;
use super::{Pieces, quiet};
use crate::flow::SlotId;
use crate::function::{Compiled, Site};
use crate::options::Sendness;
use crate::signature::{self, Lifetimes, has_unfamiliar_type, replace_self};
use crate::tokens::{idents, local, text};

struct Named<'a> {
    compiled: &'a Compiled<'a>,
    /// With a name for every lifetime of its inputs.
    signature: Signature,
    /// The lifetimes of the `impl` and of the function.
    generics: Generics,
    /// The types of the arguments and the output, as they are written outside the `impl`.
    arguments: Vec<TokenStream>,
    output: TokenStream,
    /// Whether the output could be less visible than the function.
    may_be_private: bool,
}

pub fn pieces(compiled: &Compiled<'_>) -> Pieces {
    Named::new(compiled).pieces()
}

impl<'a> Named<'a> {
    fn new(compiled: &'a Compiled<'a>) -> Self {
        let (function, support) = (compiled.function, &compiled.support);
        let mut generics = match function.site {
            Site::Inherent { generics, .. } => generics.clone(),
            _ => Generics::default(),
        };
        let (mut signature, block) = (function.signature.clone(), function.block);
        let lifetimes_in_scope = crate::tokens::lifetimes(quote!(#generics #signature #block));
        let elided = signature::name_lifetimes(&mut signature, lifetimes_in_scope);
        generics.params.extend(signature.generics.params.iter().cloned());
        let bounds =
            signature.generics.where_clause.iter().flat_map(|it| it.predicates.iter().cloned());
        generics.make_where_clause().predicates.extend(bounds);

        let outside = |tokens| replace_self(tokens, function.self_type());
        let written = signature::output(&signature, support);
        let is_unfamiliar = has_unfamiliar_type(&written);
        let mut output = written.clone();
        if let Some(lifetime) = &elided {
            Lifetimes::filling(|| lifetime.clone()).visit_type_mut(&mut output);
        }
        let output = match elided.filter(|_| is_unfamiliar) {
            Some(lifetime) => quote!(#support::Returned<fn(&#lifetime ()) -> #written>),
            None => quote!(#output),
        };
        let arguments = signature::arguments(&signature)
            .iter()
            .map(|it| outside(it.ty.to_token_stream()))
            .collect();
        let may_be_private = is_unfamiliar && !matches!(function.visibility, Visibility::Inherited);
        Self { compiled, signature, generics, arguments, output: outside(output), may_be_private }
    }

    fn lifetimes(&self) -> Vec<&Lifetime> {
        self.generics.lifetimes().map(|parameter| &parameter.lifetime).collect()
    }

    fn header(&self) -> ImplHeader {
        let (name, lifetimes, parameters) =
            (&self.compiled.future, self.lifetimes(), self.generics.params.iter());
        let bounds = self.generics.where_clause.iter().flat_map(|it| &it.predicates);
        let angled = |list: TokenStream| if list.is_empty() { list } else { quote!(<#list>) };
        let arguments = angled(quote!(#(#lifetimes),*));
        ImplHeader {
            parameters: angled(quote!(#(#parameters),*)),
            ty: quote!(#name #arguments),
            bounds: replace_self(quote!(#(#bounds,)*), self.compiled.function.self_type()),
        }
    }

    /// The name of a hidden item beside the enum.
    fn item(&self, suffix: &str) -> Ident {
        Ident::new(&format!("{}_{suffix}", text(&self.compiled.future)), Span::call_site())
    }

    fn alias(&self, slot: SlotId) -> Ident {
        self.item(&text(&self.compiled.machine.slots[slot.0].name))
    }

    /// The path of a hidden function, from outside the `impl`.
    fn helper(&self, role: &str) -> TokenStream {
        let (name, owner) =
            (self.compiled.helper_name(role), self.compiled.function.self_type().into_iter());
        quote!(#(<#owner>::)* #name)
    }

    /// What `Start` must mention besides the arguments, or keep safe code from making.
    fn seal(&self) -> Option<TokenStream> {
        let used: Vec<_> =
            idents(crate::tokens::lifetimes(self.arguments.iter().cloned().collect())).collect();
        let unused = self.lifetimes().into_iter().filter(|it| !used.contains(&it.ident));
        let sealed = quote!(#(&#unused (),)*);
        let support = &self.compiled.support;
        (!sealed.is_empty() || matches!(self.signature.safety, Safety::Unsafe(_)))
            .then(|| quote!(seal: #support::Seal<(#sealed)>,))
    }

    fn definition(&self) -> TokenStream {
        let compiled = self.compiled;
        let (support, bounds, parameters) =
            (&compiled.support, self.header().bounds, self.generics.params.iter());
        let field_type =
            |slot| match compiled.argument_of(slot).map(|position| &self.arguments[position]) {
                Some(ty) => quote!(#support::Field<#ty>),
                None => self.alias(slot).into_token_stream(),
            };
        let generics = quote!(<#(#parameters),*> where #bounds);
        compiled.definition(compiled.function.visibility, &generics, field_type, self.seal())
    }

    fn impl_future(&self, resume: &TokenStream) -> TokenStream {
        let (compiled, output, mut header) = (self.compiled, &self.output, self.header());
        let support = &compiled.support;
        if !self.may_be_private {
            return compiled.impl_future(&header, output, resume, |poll| poll);
        }
        // A public impl cannot name a private type as its `Output`, but its bounds can.
        let parameters = self.generics.params.iter();
        header.parameters = quote!(<#(#parameters,)* __Output>);
        header.bounds.extend(quote!(#output: #support::Itself<Is = __Output>));
        let convert = |poll| quote!(<#output as #support::Itself>::convert(#poll));
        let implementation = compiled.impl_future(&header, &quote!(__Output), resume, convert);
        quote!(#[allow(private_bounds)] #implementation)
    }

    /// The function that holds the poll loop.
    fn resume(&self, name: &Ident, generics: &Generics) -> TokenStream {
        let (compiled, quiet, future_type) = (self.compiled, quiet(), self.header().ty);
        let (support, probe) = (&compiled.support, compiled.helper("probe"));
        let (future, cx, probed) = (local("future"), local("cx"), local("probed"));
        let anys: Vec<_> = self.arguments.iter().map(|_| quote!(#support::any())).collect();
        let witness = compiled.helper("witness");
        let is_needed =
            !compiled.machine.questions.is_empty() || compiled.inferred_fields().next().is_some();
        let probed = is_needed
            .then(|| quote!(let #probed = #support::conjure_result(&|| #probe(#(#anys),*));));
        let body =
            compiled.poll_loop(&quote!(#probed), &quote!(#witness(#(#anys),*)), &|position| {
                let ty = &self.arguments[position];
                quote!(#support::Ty::<#ty>::new())
            });
        // The user's `unsafe` blocks lose their braces where an await splits them.
        let has_unsafe = idents(compiled.function.block.to_token_stream()).any(|it| it == "unsafe");
        let body = if has_unsafe { quote!(unsafe { #body }) } else { body };
        let (step, bounds) = (compiled.step_type(&self.output), &generics.where_clause);
        quote! {
            #[doc = " Polls the future; with no context, cancels it."]
            #[inline(always)]
            #quiet
            unsafe fn #name #generics(
                #future: *mut #future_type,
                #cx: ::core::option::Option<&mut ::core::task::Context<'_>>,
            ) -> #step #bounds {
                #body
            }
        }
    }

    /// A `const fn` that is generic over the lifetimes, and so cannot assume that they are `'static`.
    fn constant(&self, name: &Ident, ty: &TokenStream, value: &TokenStream) -> TokenStream {
        let (ImplHeader { parameters, bounds, .. }, arguments, quiet) =
            (self.header(), &self.arguments, quiet());
        let owner = self.compiled.function.self_type().into_iter();
        quote! {
            #quiet
            const #name: #ty = {
                const fn __evaluate #parameters(_: ::core::marker::PhantomData<(#(*const #owner,)* #(#arguments,)*)>) -> #ty
                where
                    #bounds
                {
                    #value
                }
                __evaluate(::core::marker::PhantomData)
            };
        }
    }

    fn call(&self, role: &str) -> TokenStream {
        let (function, arguments, support) =
            (self.helper(role), &self.arguments, &self.compiled.support);
        quote!(#function(#(#support::any::<#arguments>()),*))
    }

    fn inferred_types(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let slots: Vec<_> = compiled.inferred_fields().collect();
        if slots.is_empty() {
            return TokenStream::new();
        }
        let (layouts, count, probed, types) =
            (self.item("LAYOUTS"), slots.len(), local("probed"), local("types"));
        let (probe, modes, positions) =
            (self.call("probe"), compiled.modes(), (0..count).map(Index::from));
        let tokens = slots.iter().map(|&slot| compiled.field_type_token(slot));
        let value = quote! {
            let #types = unsafe { #support::conjure_result(&|| { let #probed = #probe; #modes (#(#tokens,)*) }) };
            [#(#types.#positions.layout()),*]
        };
        let constant = self.constant(&layouts, &quote!([::core::alloc::Layout; #count]), &value);
        let (aliases, positions) =
            (slots.iter().map(|&slot| self.alias(slot)), (0..count).map(Index::from));
        quote! {
            #(type #aliases = #support::Inferred<{ #layouts[#positions].size() }, { #layouts[#positions].align() }>;)*
            #constant
        }
    }

    fn auto_traits(&self) -> TokenStream {
        let (ImplHeader { parameters, ty, bounds }, support) =
            (self.header(), &self.compiled.support);
        let (traits, witness, native) =
            (self.item("AUTO_TRAITS"), self.call("witness"), local("native"));
        let span = Span::call_site().located_at(self.signature.ident.span());
        match self.compiled.function.options.sendness {
            Sendness::AsNative => {
                let value = quote::quote_spanned! {span=>
                    #support::auto_traits_of(&|| {
                        let #native = #support::AutoTraits::of(&unsafe { #witness });
                        (#native.send(), #native.sync())
                    })
                };
                let constant = self.constant(&traits, &quote!((bool, bool)), &value);
                quote! {
                    unsafe impl #parameters ::core::marker::Send for #ty
                    where for<'__any> #support::Native<{ #traits.0 }>: #support::IsSend, #bounds {}
                    unsafe impl #parameters ::core::marker::Sync for #ty
                    where for<'__any> #support::Native<{ #traits.1 }>: #support::IsSync, #bounds {}
                    #constant
                }
            }
            Sendness::Promised => {
                let check = quote::quote_spanned!(span=> let _ = || #support::require_send(unsafe { #witness }););
                let check = self.constant(&Ident::new("_", span), &quote!(()), &check);
                quote!(unsafe impl #parameters ::core::marker::Send for #ty where #bounds {} #check)
            }
            Sendness::Never => {
                let used = self.constant(
                    &Ident::new("_", span),
                    &quote!(()),
                    &quote!(let _ = || unsafe { #witness };),
                );
                quote! {
                    unsafe impl #parameters ::core::marker::Send for #ty
                    where for<'__any> #support::Native<false>: #support::IsSend, #bounds {}
                    #used
                }
            }
        }
    }

    fn pieces(&self) -> Pieces {
        let (compiled, header) = (self.compiled, self.header());
        let support = &compiled.support;
        let ImplHeader { parameters, ty, bounds } = &header;
        let (path, beside_enum, members) = if matches!(compiled.function.site, Site::Free) {
            let resume =
                self.resume(&Ident::new("resume", Span::call_site()), &Generics::default());
            (
                quote!(Self::resume),
                quote!(impl #parameters #ty where #bounds { #resume }),
                TokenStream::new(),
            )
        } else {
            let resume = self.resume(&compiled.helper_name("resume"), &self.signature.generics);
            (self.helper("resume"), TokenStream::new(), resume)
        };

        let values: Vec<_> = compiled
            .arguments
            .iter()
            .map(|it| &it.name)
            .map(|it| quote!(#support::Field::new(#it)))
            .collect();
        let start =
            compiled.start(&values, self.seal().map(|_| quote!(seal: #support::Seal::new(),)));
        let head = compiled.constructor_head(&self.signature, ty.clone());
        let (definition, future) = (self.definition(), self.impl_future(&path));
        let (impls, auto_traits, types) =
            (compiled.other_impls(&header, &path), self.auto_traits(), self.inferred_types());
        Pieces {
            future: quote!(#definition #future #beside_enum),
            constructor: quote!(#head { #start }),
            members,
            declarations: TokenStream::new(),
            hidden: quote!(#impls #auto_traits #types),
        }
    }
}
