//! Reads a function's signature.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    FnArg, GenericParam, Generics, Lifetime, Pat, ReceiverKind, ReturnType, Signature, Type,
    parse_quote,
};

use crate::front::spelling::is_capitalised;
use crate::front::tokens::{idents, local, rewrite, text};

pub struct Argument {
    /// What the constructor calls it.
    pub name: Ident,
    /// A word for it that no other argument has, whatever their hygiene.
    stem: String,
    pub pattern: Pat,
    pub ty: Type,
}

pub fn receiver_type(receiver: &syn::Receiver) -> Type {
    match &receiver.kind {
        ReceiverKind::Reference(and, lifetime, mutable) => {
            parse_quote!(#and #lifetime #mutable Self)
        }
        ReceiverKind::Typed(_, ty) => (**ty).clone(),
        _ => parse_quote!(Self),
    }
}

pub fn arguments(signature: &Signature) -> Vec<Argument> {
    let mut names = std::collections::HashSet::new();
    let arguments = signature.inputs.iter().enumerate().map(|(position, input)| match input {
        FnArg::Receiver(receiver) => {
            let (name, mutability) = (Ident::from(receiver.self_token), receiver.mutability);
            let ty = receiver_type(receiver);
            let pattern = syn::PatIdent {
                attrs: vec![],
                by_ref: None,
                mutability,
                ident: name.clone(),
                subpat: None,
            };
            Argument { name, stem: "self".into(), pattern: Pat::Ident(pattern), ty }
        }
        FnArg::Typed(typed) => {
            let name = match &*typed.pat {
                Pat::Ident(it)
                    if it.by_ref.is_none()
                        && it.subpat.is_none()
                        && !is_capitalised(&it.ident)
                        && names.insert(text(&it.ident)) =>
                {
                    text(&it.ident)
                }
                _ => format!("argument_{position}"),
            };
            let (name, stem) = (crate::front::tokens::named(&name, Span::call_site()), name);
            Argument { name, stem, pattern: (*typed.pat).clone(), ty: (*typed.ty).clone() }
        }
    });
    arguments.collect()
}

/// The signature without `async`, and with plain names for its parameters.
pub fn with_plain_names(signature: &Signature, arguments: &[Argument]) -> Signature {
    let mut signature = Signature { asyncness: None, ..signature.clone() };
    for (input, argument) in signature.inputs.iter_mut().zip(arguments) {
        let name = &argument.name;
        match input {
            FnArg::Receiver(receiver) => (receiver.mutability, receiver.attrs) = (None, vec![]),
            FnArg::Typed(typed) => (*typed.pat, typed.attrs) = (parse_quote!(#name), vec![]),
        }
    }
    signature
}

/// Only an `async fn` may leave out a lifetime in a parameter's `impl Trait`.
pub fn with_lifetimes_in_bounds(mut signature: Signature) -> Signature {
    struct InBounds<F>(Lifetimes<F>);

    impl<F: FnMut() -> Lifetime> VisitMut for InBounds<F> {
        fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
            self.0.visit_type_impl_trait_mut(ty);
        }
    }

    // The names of the `impl` block's lifetimes may be out of sight.
    let names = (0..).map(|number| format!("_{number}"));
    let mut bounds = InBounds(Lifetimes::filling(declaring(names, &mut signature.generics)));
    signature.inputs.iter_mut().for_each(|input| bounds.visit_fn_arg_mut(input));
    drop(bounds);
    signature
}

/// The signature with a `self` that can be assigned.
pub fn with_mutable_self(mut signature: Signature) -> Signature {
    if let Some(FnArg::Receiver(receiver)) = signature.inputs.first_mut() {
        let (name, ty) = (receiver.self_token, receiver_type(receiver));
        *receiver = parse_quote!(mut #name: #ty);
    }
    signature
}

pub fn output(signature: &Signature, support: &TokenStream) -> Type {
    match &signature.output {
        ReturnType::Default => parse_quote!(()),
        ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => parse_quote!(#support::Never),
        ReturnType::Type(_, ty) => (**ty).clone(),
    }
}

pub fn is_unit(ty: &Type) -> bool {
    matches!(ty, Type::Tuple(tuple) if tuple.elems.is_empty())
}

/// The name of a type that is a path, without its arguments.
pub fn type_name(ty: &Type) -> Option<String> {
    match ty {
        Type::Path(path) => path.path.segments.last().map(|segment| text(&segment.ident)),
        Type::Group(inner) => type_name(&inner.elem),
        Type::Paren(inner) => type_name(&inner.elem),
        _ => None,
    }
}

/// The names and literals among a type's arguments, but for the parameters of its `impl`. They tell
/// `impl Socket<Tcp>` from `impl Socket<Udp>`.
pub fn fixed_arguments(ty: &Type, generics: &Generics) -> Vec<String> {
    struct Words(Vec<String>);

    impl Visit<'_> for Words {
        fn visit_path(&mut self, path: &syn::Path) {
            self.0.extend(path.segments.last().map(|segment| text(&segment.ident)));
            visit::visit_path(self, path);
        }

        fn visit_lit_int(&mut self, number: &syn::LitInt) {
            self.0.push(number.base10_digits().replace('-', "Minus"));
        }

        fn visit_lit_bool(&mut self, flag: &syn::LitBool) {
            self.0.push(flag.value.to_string());
        }
    }

    let mut words = Words(Vec::new());
    words.visit_type(ty);
    let types = generics.type_params().map(|it| &it.ident);
    let parameters: Vec<_> =
        types.chain(generics.const_params().map(|it| &it.ident)).map(text).collect();
    words.0.into_iter().skip(1).filter(|word| !parameters.contains(word)).collect()
}

/// The lifetime parameters that do not occur in `types`.
pub fn unmentioned_lifetimes(generics: &Generics, types: TokenStream) -> Vec<&Lifetime> {
    let mentioned: Vec<_> = idents(crate::front::tokens::lifetimes(types)).collect();
    let declared = generics.lifetimes().map(|it| &it.lifetime);
    declared.filter(|it| !mentioned.contains(&it.ident)).collect()
}

pub fn has_type_parameters(generics: &Generics) -> bool {
    generics.params.iter().any(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
}

/// `::<T, N>`. Lifetimes are left to inference, as late-bound ones must be.
pub fn turbofish(generics: &Generics) -> TokenStream {
    let names = generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(it) => Some(&it.ident),
        GenericParam::Const(it) => Some(&it.ident),
        GenericParam::Lifetime(_) => None,
    });
    let names: Vec<_> = names.collect();
    if names.is_empty() { quote!() } else { quote!(::<#(#names),*>) }
}

/// For an item of ours, which may use a lifetime only once. That is no lint on a span of ours.
pub fn disown_lifetimes(generics: &mut Generics) {
    for parameter in generics.lifetimes_mut() {
        let span = Span::call_site().located_at(parameter.lifetime.span());
        parameter.lifetime.set_span(span);
    }
}

/// The type with `_` for each `impl Trait`.
pub fn inferring_impl_trait(ty: &Type) -> Type {
    struct Infer;

    impl VisitMut for Infer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(_) => *ty = parse_quote!(_),
                _ => visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    let mut ty = ty.clone();
    Infer.visit_type_mut(&mut ty);
    ty
}

/// Whether the type names one that could be private, or have a hidden lifetime.
pub fn has_unfamiliar_type(ty: &Type, generics: &Generics) -> bool {
    struct Search<'a>(&'a Generics, bool);

    impl Visit<'_> for Search<'_> {
        fn visit_path(&mut self, path: &syn::Path) {
            let first = &path.segments[0];
            let arity = match &first.arguments {
                syn::PathArguments::AngleBracketed(list) => list.args.len(),
                _ => 0,
            };
            let is_standard = match (first.ident.to_string().as_str(), arity) {
                ("String" | "str", 0) | ("Box" | "Option" | "Vec", 1) | ("Result", 2) => true,
                (name, _) => crate::front::spelling::is_primitive(name),
            };
            self.1 |= !is_standard && self.0.type_params().all(|it| it.ident != first.ident);
            visit::visit_path(self, path);
        }
    }

    let mut search = Search(generics, false);
    search.visit_type(ty);
    search.1
}

/// Whether a macro writes some of a parameter's type.
pub fn has_type_macro(signature: &Signature) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_type_macro(&mut self, _: &syn::TypeMacro) {
            self.0 = true;
        }
    }

    let mut search = Search(false);
    signature.inputs.iter().for_each(|input| search.visit_fn_arg(input));
    search.0
}

/// Removes each `use<..>` of the output. In a trait it would have to name other parameters.
pub fn capture_everything(signature: &mut Signature) {
    struct Capture;

    impl VisitMut for Capture {
        fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
            let bounds = std::mem::take(&mut ty.bounds).into_iter();
            ty.bounds =
                bounds.filter(|it| !matches!(it, syn::TypeParamBound::PreciseCapture(_))).collect();
            visit_mut::visit_type_impl_trait_mut(self, ty);
        }
    }

    Capture.visit_return_type_mut(&mut signature.output);
}

/// Whether a lifetime in the type is left to inference, as far as syntax shows.
pub fn has_elided_lifetime(ty: &Type) -> bool {
    let mut is_elided = false;
    Lifetimes::filling(|| {
        is_elided = true;
        parse_quote!('static)
    })
    .visit_type_mut(&mut ty.clone());
    is_elided
}

/// For use outside the `impl` block.
pub fn replace_self(tokens: TokenStream, self_type: Option<&Type>) -> TokenStream {
    let self_type = match self_type {
        None => return tokens,
        // In the header it is `'static` by default, but not behind a reference.
        Some(Type::TraitObject(object)) => {
            let has_lifetime =
                object.bounds.iter().any(|it| matches!(it, syn::TypeParamBound::Lifetime(_)));
            if has_lifetime { quote!((#object)) } else { quote!((#object + 'static)) }
        }
        Some(other) => other.to_token_stream(),
    };
    rewrite(tokens, &mut |tokens, at| match &tokens[at] {
        proc_macro2::TokenTree::Ident(ident) if ident == "Self" => {
            let is_prefix = matches!(tokens.get(at + 1), Some(proc_macro2::TokenTree::Punct(it))
                if it.as_char() == ':' && it.spacing() == proc_macro2::Spacing::Joint);
            Some(if is_prefix { quote!(<#self_type>) } else { quote!(#self_type) })
        }
        _ => None,
    })
}

/// Gives a name to each elided lifetime, but not to those of `fn(&T)` and `Fn(&T)`.
pub struct Lifetimes<F> {
    fill: F,
    /// Every lifetime met outside an `impl Trait`, in order, whether it was written or has been filled in.
    pub seen: Vec<Lifetime>,
}

impl<F: FnMut() -> Lifetime> Lifetimes<F> {
    pub fn filling(fill: F) -> Self {
        Self { fill, seen: Vec::new() }
    }
}

impl<F: FnMut() -> Lifetime> VisitMut for Lifetimes<F> {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(&mut self.fill);
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_receiver_mut(&mut self, receiver: &mut syn::Receiver) {
        if let ReceiverKind::Reference(_, lifetime, _) = &mut receiver.kind {
            lifetime.get_or_insert_with(&mut self.fill);
        }
        visit_mut::visit_receiver_mut(self, receiver);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = (self.fill)();
        }
        self.seen.push(lifetime.clone());
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
        let seen = self.seen.len();
        visit_mut::visit_type_impl_trait_mut(self, ty);
        self.seen.truncate(seen);
    }

    fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

/// Makes lifetimes, `'a` first, whose names are not among `tokens`, and declares them.
pub fn fresh_lifetimes(tokens: TokenStream, generics: &mut Generics) -> impl FnMut() -> Lifetime {
    let taken: Vec<_> = idents(tokens).map(|ident| ident.to_string()).collect();
    let letters = ('a'..='z').map(String::from).chain((1..).map(|n| format!("a{n}")));
    declaring(letters.filter(move |name| !taken.contains(name)), generics)
}

fn declaring(
    mut names: impl Iterator<Item = String>,
    generics: &mut Generics,
) -> impl FnMut() -> Lifetime {
    move || {
        let name = format_ident!("{}", names.next().expect("there is no last name"));
        let lifetime = Lifetime { apostrophe: Span::call_site(), ident: name };
        generics.params.insert(generics.lifetimes().count(), parse_quote!(#lifetime));
        lifetime
    }
}

/// Names the elided lifetimes of the inputs. Gives the one that the output's elided lifetimes mean.
pub fn name_lifetimes(signature: &mut Signature, in_scope: TokenStream) -> Option<Lifetime> {
    let mut lifetimes = Lifetimes::filling(fresh_lifetimes(in_scope, &mut signature.generics));
    let mut of_receiver = None;
    for input in &mut signature.inputs {
        lifetimes.visit_fn_arg_mut(input);
        if let FnArg::Receiver(receiver) = input {
            let borrows = receiver.to_token_stream().to_string().contains('&');
            of_receiver = lifetimes.seen.first().filter(|_| borrows).cloned();
            lifetimes.seen.clear();
        }
    }
    lifetimes.seen.dedup();
    of_receiver.or(lifetimes.seen.pop().filter(|_| lifetimes.seen.is_empty()))
}

/// A variable of ours that stands for an argument.
pub fn argument_variable(argument: &Argument, suffix: &str) -> Ident {
    local(&format!("{}_{suffix}", argument.stem))
}
