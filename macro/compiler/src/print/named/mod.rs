//! The shapes whose enum can be named: it has the function's own parameters and no others.

mod auto_traits;
mod hidden_lifetimes;
mod measured;
mod parameters;
mod written;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, Safety, Signature, Visibility};

use super::Pieces;
use super::declarations::Twin;
use super::future::Declared;
use super::impls::ImplHeader;
use crate::front::function::Site;
use crate::front::options::Sendness;
use crate::front::signature::{self, Lifetimes, has_unfamiliar_type, replace_self};
use crate::front::tokens::{idents, local};
use crate::layout::Shape;
use crate::layout::{Phase, Position};
use crate::stages::Compiled;

struct Named<'a> {
    compiled: &'a Compiled<'a>,
    /// With a name for every lifetime of its inputs.
    signature: Signature,
    /// The parameters of the `impl` and of the function, lifetimes first.
    generics: Generics,
    /// Those of the enum. If it lacks a bound, it has a function of its own to cancel it.
    of_the_type: Generics,
    cancels_by_itself: bool,
    /// The types of the arguments and the output, as they are written outside the `impl`.
    arguments: Vec<TokenStream>,
    output: TokenStream,
    /// Whether the output could be less visible than the function.
    may_be_private: bool,
}

pub fn pieces(compiled: &Compiled<'_>) -> Pieces {
    let named = Named::new(compiled);
    if compiled.function.options.build.is_an_editor() {
        named.for_an_editor()
    } else {
        named.pieces()
    }
}

impl<'a> Named<'a> {
    fn new(compiled: &'a Compiled<'a>) -> Self {
        let (function, support) = (compiled.function, &compiled.support);
        let mut generics = function.outer_generics().cloned().unwrap_or_default();
        let (mut signature, block) = (function.signature.clone(), function.block);
        let promised = match &function.options.sendness {
            Sendness::Promised(bounds) => &bounds[..],
            Sendness::AsNative | Sendness::Never => &[],
        };
        let lifetimes_in_scope =
            crate::front::tokens::lifetimes(quote!(#generics #signature #block #(#promised)*));
        let elided = signature::name_lifetimes(&mut signature, lifetimes_in_scope);
        let mut parameters: Vec<_> =
            generics.params.into_iter().chain(signature.generics.params.clone()).collect();
        parameters.sort_by_key(|it| !matches!(it, GenericParam::Lifetime(_)));
        generics.params = parameters.into_iter().collect();
        signature::disown_lifetimes(&mut generics);
        let bounds =
            signature.generics.where_clause.iter().flat_map(|it| it.predicates.iter().cloned());
        generics.make_where_clause().predicates.extend(bounds);

        let outside = |tokens| replace_self(tokens, function.self_type());
        let written = signature::output(&signature, support);
        let is_unfamiliar = has_unfamiliar_type(&written, &generics);
        let mut output = written.clone();
        if let Some(lifetime) = &elided {
            Lifetimes::filling(|| lifetime.clone()).visit_type_mut(&mut output);
        }
        let output = match elided.filter(|_| is_unfamiliar) {
            Some(lifetime) => quote!(#support::Returned<fn(&#lifetime ()) -> #output>),
            None => quote!(#output),
        };
        let arguments = signature::arguments(&signature)
            .iter()
            .map(|it| outside(it.ty.to_token_stream()))
            .collect();
        // Whoever gives the type a visibility of its own means to publish its output too.
        let is_published = function.options.name.as_ref().is_some_and(|it| it.visibility.is_some());
        let may_be_private =
            is_unfamiliar && !is_published && !matches!(function.visibility, Visibility::Inherited);
        let (output, of_the_type) = (outside(output), generics.clone());
        let mut named = Self {
            compiled,
            signature,
            generics,
            of_the_type,
            cancels_by_itself: false,
            arguments,
            output,
            may_be_private,
        };
        named.choose_parameters();
        named
    }

    /// Makes the user's tokens fit to stand outside the `impl` block.
    fn outside(&self, tokens: impl ToTokens) -> TokenStream {
        replace_self(tokens.into_token_stream(), self.compiled.function.self_type())
    }

    /// For an `impl` that needs all that the function does.
    fn header(&self) -> ImplHeader {
        self.header_with(&self.generics)
    }

    fn header_with(&self, generics: &Generics) -> ImplHeader {
        let (name, arguments) = (&self.compiled.future, self.of_the_type.split_for_impl().1);
        let bounds = generics.where_clause.iter().flat_map(|it| &it.predicates);
        ImplHeader {
            parameters: self.outside(generics.split_for_impl().0),
            ty: quote!(#name #arguments),
            bounds: self.outside(quote!(#(#bounds,)*)),
            lints: self.compiled.allowances(),
        }
    }

    /// The path of a hidden function, from outside the `impl`.
    fn helper(&self, role: &str) -> TokenStream {
        let (name, owner) =
            (self.compiled.helper_name(role), self.compiled.function.self_type().into_iter());
        let turbofish = signature::turbofish(&self.signature.generics);
        quote!(#(<#owner>::)* #name #turbofish)
    }

    /// The type and the value of a field for what `Start` must mention besides the arguments, or to keep
    /// safe code from making it.
    fn seal(&self) -> Option<(TokenStream, TokenStream)> {
        let arguments: TokenStream = self.arguments.iter().cloned().collect();
        let lifetimes = signature::unmentioned_lifetimes(&self.of_the_type, arguments.clone());
        let types = self.of_the_type.type_params().map(|it| &it.ident);
        let types = types.filter(|it| idents(arguments.clone()).all(|ident| ident != **it));
        // The `impl` may rely on the bounds that its type implies.
        let has_lifetimes = self
            .compiled
            .function
            .outer_generics()
            .is_some_and(|it| it.lifetimes().next().is_some());
        let owner = (has_lifetimes && self.signature.receiver().is_none())
            .then(|| self.outside(quote!(*const Self,)));
        let sealed = quote!(#(&#lifetimes (),)* #(*const #types,)* #owner);
        let support = &self.compiled.support;
        let phantom = quote!(::core::marker::PhantomData);
        // The enum is as visible as a method, whose type may be private.
        let function = self.compiled.function;
        let is_open = self.arguments.is_empty()
            && function.self_type().is_some()
            && !matches!(function.visibility, Visibility::Inherited);
        let is_needed =
            !sealed.is_empty() || is_open || matches!(self.signature.safety, Safety::Unsafe(_));
        let (ty, value) = match self.has_variance() {
            true => (quote!(#phantom<fn() -> (#sealed)>), phantom.clone()),
            false => (quote!(#support::Seal<(#sealed)>), quote!(#support::Seal::new())),
        };
        match self.cautious_types() {
            Some(types) => Some((quote!((#ty, #phantom<#types>)), quote!((#value, #phantom)))),
            None => is_needed.then_some((ty, value)),
        }
    }

    fn declared(&self) -> Declared {
        // Unlike an `impl`, the type has its parameters' defaults.
        Declared {
            parameters: self.outside(&self.of_the_type),
            arguments: self.of_the_type.split_for_impl().1.to_token_stream(),
            ..Declared::like(&self.header_with(&self.of_the_type))
        }
    }

    fn definition(&self) -> TokenStream {
        let (compiled, field) = (self.compiled, self.field());
        let field_type = |it: Position| match (self.written_type(it), &compiled.shape) {
            (None, Shape::Measured) => self.compiled.field_alias(it).into_token_stream(),
            (written, _) => {
                let ty = written.map_or_else(|| self.room_type(), |it| it.ty);
                quote!(#field<#ty>)
            }
        };
        let seal = self.seal().map(|(ty, _)| quote!(seal: #ty,));
        let (visibility, extra) =
            (compiled.function.future_visibility(), [seal, self.auto_trait_marker()]);
        compiled.definition(visibility, &self.declared(), field_type, extra)
    }

    fn twin(&self, position: Position) -> Twin {
        let support = &self.compiled.support;
        match (self.written_type(position), &self.compiled.shape, position.phase) {
            (Some(written), ..) => written.twin(support),
            (None, Shape::Written(_), _) => Twin::Exact(quote!(#support::Ty::new())),
            (None, _, Phase::Margin) => Twin::SameLayout(self.compiled.field_type_token(position)),
            (None, _, Phase::Whole | Phase::Remains) => {
                let alias = self.compiled.field_alias(position);
                Twin::SameLayout(quote!(#alias::TY))
            }
        }
    }

    fn impl_future(&self, resume: &TokenStream) -> TokenStream {
        let (compiled, output, mut header) = (self.compiled, &self.output, self.header());
        let support = &compiled.support;
        if !self.may_be_private {
            return compiled.impl_future(&header, output, resume, |poll| poll);
        }
        // A public impl cannot name a private type as its `Output`, but its bounds can.
        let parameters = self.generics.params.iter();
        header.parameters = self.outside(quote!(<#(#parameters,)* __Output>));
        header.bounds.extend(quote!(#output: #support::Itself<Is = __Output>));
        let convert = |poll| quote!(<#output as #support::Itself>::convert(#poll));
        compiled.impl_future(&header, &quote!(__Output), resume, convert)
    }

    /// The statements of the function that polls and cancels.
    fn poll_loop(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let (anys, probed) = (self.anys(), local("probed"));
        let (witness, probe) = (compiled.helper("witness"), compiled.helper("probe"));
        let modes = (!compiled.machine.questions.is_empty()).then(|| {
            let modes = compiled.modes();
            quote!(let #probed = #support::conjure_result(&|| { #probe(#anys) }); #modes)
        });
        let checks = [self.room_checks(), self.replay_checks()].into_iter().collect();
        let (room, witness) = (self.room_token(), quote!(#witness(#anys)));
        let lifetimes = self.no_hidden_lifetimes();
        let body = compiled.poll_loop(
            &quote!(#modes #room #lifetimes),
            &witness,
            &|it| self.twin(it),
            &checks,
        );
        let capture = compiled.capture_self();
        let (ty, written) = (self.header().ty, self.doubtful_types().into_iter());
        let same_types = quote!(#(let _: #support::Ty<#written> = <#ty>::__written_types();)*);
        compiled.around_the_loop(compiled.quietly_with_states(&quote!(#capture #same_types #body)))
    }

    /// The arguments for a call of a hidden function that never runs.
    fn anys(&self) -> TokenStream {
        let support = &self.compiled.support;
        self.arguments.iter().map(|_| quote!(#support::any(),)).collect()
    }

    /// The function that holds the poll loop.
    fn resume(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let (attributes, inline) = (compiled.hidden_attributes(), compiled.inline_always());
        let (name, generics) = (compiled.helper_name("resume"), &self.signature.generics);
        let (ty, output, bounds) = (self.header().ty, &self.output, &generics.where_clause);
        let step = compiled.step_type(output).unwrap_or_else(|| {
            let captured = self.captured();
            quote!(impl #support::Step<Output = #output> + #captured)
        });
        let (call, body) = (local("call"), self.poll_loop());
        let head = quote_spanned!(compiled.first_line()=> unsafe fn);
        quote! {
            #[doc = " Polls the future; with no context, cancels it."]
            #inline
            #attributes
            #head #name #generics(#call: #support::Call<#ty>) -> #step #bounds #body
        }
    }

    /// In place of [`Self::resume`], if a macro names `self`. Only a method has one, and none can be
    /// given one on each poll.
    fn method_around_the_loop(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let (attributes, inline) = (compiled.hidden_attributes(), compiled.inline_always());
        let (name, generics) = (compiled.helper_name("machine"), &self.signature.generics);
        let receiver = compiled.with_own_self(self.signature.clone()).inputs[0].clone();
        let (output, captured, others) = (&self.output, self.captured(), &self.arguments[1..]);
        let (step, bounds) =
            (compiled.step_type(output).unwrap_or(quote!(_)), &generics.where_clause);
        let (call, body) = (local("call"), self.poll_loop());
        let head = quote_spanned!(compiled.first_line()=> move |#call|);
        quote! {
            #attributes
            fn #name #generics(#receiver, #(_: #others),*)
            -> impl #support::Resume<Output = #output> + #captured #bounds {
                #support::poll_loop(#inline #head -> #step #body)
            }
        }
    }

    /// `use<..>`, with all of the enum's parameters.
    fn captured(&self) -> TokenStream {
        let captured = self.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(it) => it.lifetime.to_token_stream(),
            GenericParam::Type(it) => it.ident.to_token_stream(),
            GenericParam::Const(it) => it.ident.to_token_stream(),
        });
        quote!(use<#(#captured),*>)
    }

    fn other_impls(&self, cancel: &TokenStream) -> TokenStream {
        let (compiled, header) = (self.compiled, self.header_with(&self.of_the_type));
        let (support, pinned) =
            (&compiled.support, compiled.is_movable().then(|| self.pinned_bounds()));
        if !self.cancels_by_itself {
            return compiled.other_impls(&header, cancel, pinned);
        }
        let (ImplHeader { parameters, ty, bounds, lints }, call) = (&header, local("call"));
        let (body, inline) = (
            compiled.quietly_with_states(&compiled.cancellation(&|it| self.twin(it))),
            compiled.inline_always(),
        );
        let (impls, seen) = (
            compiled.other_impls(&header, &quote!(#support::cancel(self, Self::cancel)), pinned),
            compiled.seen_by_clippy(),
        );
        let written = self.doubtful_types().into_iter();
        quote! {
            #impls
            #lints impl #parameters #ty where #bounds {
                #[doc = " Drops the fields, without the bounds that polling needs."]
                #inline #seen
                unsafe fn cancel(#call: #support::Call<Self>) { #body }
                #(#seen fn __written_types() -> #support::Ty<#written> { #support::Ty::new() })*
            }
        }
    }

    /// The bounds under which all that the future pins is `Unpin`.
    fn pinned_bounds(&self) -> TokenStream {
        let (compiled, support) = (self.compiled, &self.compiled.support);
        let types = compiled
            .pinned_slots()
            .filter_map(|slot| self.written_type(Position { slot, phase: Phase::Whole }));
        let (types, inferred) = (types.map(|it| it.ty), self.inferred_unpin().into_iter());
        quote!(#(for<'__any> #support::Pinned<#types>: ::core::marker::Unpin,)* #(for<'__any> #support::Has<{ #inferred }>: #support::IsUnpin,)*)
    }

    fn for_an_editor(&self) -> Pieces {
        let (compiled, headers) =
            (self.compiled, [&self.header_with(&self.of_the_type), &self.header()]);
        let visibility = compiled.function.future_visibility();
        let future =
            compiled.outline_of_the_enum(visibility, &self.declared(), headers, &self.output);
        compiled.for_an_editor(future, &self.signature, &headers[0].ty)
    }

    fn pieces(&self) -> Pieces {
        let (compiled, ty, support) = (self.compiled, self.header().ty, &self.compiled.support);
        let (poll_loop, cancel, resume) = if compiled.body.shows_self {
            let (machine, anys) = (self.helper("machine"), self.anys());
            let unmade = quote!(#support::Unmade::of(&|| { #machine(#anys) }));
            (
                self.method_around_the_loop(),
                quote!(#unmade.cancel(self)),
                quote!(#unmade.as_poll_loop()),
            )
        } else {
            let path = self.helper("resume");
            (self.resume(), quote!(#support::cancel(self, #path)), path)
        };
        // Readers should meet the loop right after the enum.
        let (beside_enum, members) = match compiled.function.site {
            Site::Free => (poll_loop, TokenStream::new()),
            _ => (TokenStream::new(), poll_loop),
        };

        let field = self.field();
        let values: Vec<_> = compiled
            .arguments
            .iter()
            .map(|it| &it.name)
            .map(|it| quote!(#field::new(#it)))
            .collect();
        let start = compiled.start(&values, self.seal().map(|(_, value)| quote!(seal: #value,)));
        let (must_use, constructor) =
            (compiled.must_use_of_the_function(), compiled.constructor(&self.signature, ty, start));
        let (definition, future) = (self.definition(), self.impl_future(&resume));
        let (impls, auto_traits, types) =
            (self.other_impls(&cancel), self.auto_traits(), self.measured_types());
        Pieces {
            future: quote!(#definition #beside_enum #future),
            constructor: quote!(#must_use #constructor),
            members,
            declarations: TokenStream::new(),
            hidden: quote!(#impls #auto_traits #types),
        }
    }
}
