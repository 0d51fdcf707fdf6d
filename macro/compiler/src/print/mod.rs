//! Writes the items that replace a function.

pub mod anonymous;
mod arms;
pub mod block;
mod chain;
mod coverage;
mod declarations;
mod editor;
mod future;
mod guessed_captures;
mod hidden;
mod impls;
mod lines;
pub mod lints;
mod movable;
mod named;
mod names;
mod opaque;
mod output_bounds;
mod poll_loop;
mod probe;
#[cfg(feature = "outline")]
pub mod reveal;
mod tethers;
mod trait_scope;
mod unpromoted;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{FnArg, ReturnType, Signature, Visibility, parse_quote};

use crate::front::function::Site;
use crate::front::tokens::{braces, idents, text};
use crate::front::{attributes, describe};
use crate::layout::Shape;
use crate::stages::Compiled;
use hidden::Hidden;
pub use hidden::helper_trait;
use lints::Seen;

/// The items, sorted by where they can stand.
#[derive(Default)]
pub struct Pieces {
    /// The enum and its `impl Future`, which readers should meet first.
    pub future: TokenStream,
    /// The function that callers see.
    pub constructor: TokenStream,
    /// Functions that must stand beside the constructor.
    pub members: TokenStream,
    /// The signatures of `members`, for a trait.
    pub declarations: TokenStream,
    /// Everything else, for the module.
    pub hidden: TokenStream,
}

impl Pieces {
    pub fn extend(&mut self, other: Self) {
        self.future.extend([other.future]);
        self.constructor.extend([other.constructor]);
        self.members.extend([other.members]);
        self.declarations.extend([other.declarations]);
        self.hidden.extend([other.hidden]);
    }
}

pub fn pieces(compiled: &Compiled<'_>) -> Pieces {
    let mut pieces = match compiled.shape {
        Shape::Measured | Shape::Written(_) => named::pieces(compiled),
        Shape::Opaque => opaque::pieces(compiled),
    };
    if compiled.function.options.build.is_an_editor() {
        return pieces;
    }
    pieces.extend(compiled.copies());
    if compiled.is_movable() {
        pieces.extend(compiled.movable_copy());
    }
    pieces
}

impl Compiled<'_> {
    /// The witness and the probe.
    fn copies(&self) -> Pieces {
        let (probe, probe_body) = (self.probe_signature(), self.probe_body());
        let (witness, attributes, hint) =
            (self.witness(), self.hidden_attributes(), self.placement_hint());
        let defined = self.with_own_self(probe.clone());
        let members = quote!(#witness #attributes #defined { #probe_body } #hint);
        let mut declarations = TokenStream::new();
        if matches!(self.function.site, Site::Trait { .. } | Site::Provided { .. }) {
            let witness = self.witness_signature();
            let plain = crate::front::signature::with_plain_names(&witness, &self.arguments);
            let witness = Signature { asyncness: witness.asyncness, ..plain };
            declarations = [witness, probe].into_iter().map(|it| self.declaration(it)).collect();
        }
        Pieces { members, declarations, ..Pieces::default() }
    }

    /// A hidden function, as the hidden trait declares it.
    fn declaration(&self, mut signature: Signature) -> TokenStream {
        if let Site::Trait { .. } = self.function.site {
            crate::front::signature::capture_everything(&mut signature);
        }
        let attributes = self.hidden_attributes();
        quote!(#attributes #signature;)
    }

    /// The hidden trait declares a function without its `use<..>`.
    fn allow_refinement(&self) -> Option<TokenStream> {
        let output = self.function.signature.output.to_token_stream();
        let refines = matches!(self.function.site, Site::Trait { .. })
            && idents(output).any(|it| it == "use");
        refines.then(|| self.allow(&["refining_impl_trait"]))
    }

    /// For a hidden function with the user's signature.
    fn hidden_attributes(&self) -> TokenStream {
        let (allowed, seen) = (lints::allowances(self.function.attributes), self.seen_by_clippy());
        let refines = self.allow_refinement();
        quote!(#allowed #seen #refines)
    }

    /// The signature of a copy of the body. If a macro names `self`, that can be assigned.
    fn with_own_self(&self, signature: Signature) -> Signature {
        if self.body.shows_self {
            crate::front::signature::with_mutable_self(signature)
        } else {
            signature
        }
    }

    /// A statement by which the poll loop captures all of `self`, if a macro names it.
    fn capture_self(&self) -> Option<TokenStream> {
        let name = self.arguments.iter().map(|it| &it.name).find(|it| *it == "self");
        self.body.shows_self.then(|| quote!(if false { let _whole = &#name; }))
    }

    fn helper_name(&self, role: &str) -> Ident {
        Hidden::of(self.function).name(role)
    }

    fn helper(&self, role: &str) -> TokenStream {
        Hidden::of(self.function).path(role)
    }

    fn hidden_signature(&self) -> Signature {
        Hidden::of(self.function).signature()
    }

    /// The hidden functions, if they take a token for their lifetimes.
    fn with_token(&self) -> Option<Hidden<'_>> {
        let is_needed = matches!(self.shape, Shape::Opaque) && self.recursion_shim().is_none();
        is_needed.then(|| Hidden::of(self.function))
    }

    fn token_type(&self) -> Option<TokenStream> {
        self.with_token()?.token_type()
    }

    fn lifetime_parameter(&self) -> Option<FnArg> {
        self.token_type().map(|ty| parse_quote!(_: #ty))
    }

    fn lifetime_argument(&self) -> Option<TokenStream> {
        self.with_token()?.lifetime_argument()
    }

    fn witness_signature(&self) -> Signature {
        let mut signature = self.hidden_signature();
        signature.ident = self.helper_name("witness");
        signature.inputs.extend(self.lifetime_parameter());
        if signature.generics.params.is_empty() {
            // `machine::witness` needs a type that has some parameter.
            signature.generics.params.push(syn::parse_quote!('__witness));
        }
        signature
    }

    /// The user's function, which never runs. rustc checks it, and we borrow its `Send` and `Sync`.
    fn witness(&self) -> TokenStream {
        let function = self.function;
        let (lints, signature) = (self.levels_for(Seen::ByRustc), self.witness_signature());
        let (shim, mut stmts) = (self.recursion_shim(), self.block_unpromoted().stmts);
        let checks = self.body.inner_imports.iter().map(trait_scope::keep_to_its_block);
        let ours = syn::Expr::Verbatim(quote!(#shim #(#checks)*));
        stmts.insert(0, syn::Stmt::Expr(ours, None));
        let mut block = syn::Block { brace_token: function.block.brace_token, stmts };
        self.keep_remote_objects_static(&mut block);
        let mut block = coverage::uncovered(block, function.options.build);
        let checks = self.keep_hidden_lifetimes();
        if !(checks.is_empty() || function.options.build.is_clippy()) {
            block = quote!({ #checks #block });
        }
        let as_written = function.options.build.is_clippy().then(|| {
            // Clippy compares the docs of a public function with its body.
            let docs = function.attributes.iter().filter(|it| attributes::is_doc(&it.meta));
            let (docs, visibility) = (docs.map(attributes::without_levels), function.visibility);
            let has_spare_lifetime = function.signature.generics.params.is_empty();
            let spare =
                has_spare_lifetime.then(|| quote!(#[allow(clippy::extra_unused_lifetimes)]));
            // A `pub use` of the function leaves this behind.
            let is_exported =
                matches!((function.site, visibility), (Site::Free, Visibility::Public(_)));
            let unreachable = is_exported.then(|| self.allow(&["unreachable_pub"]));
            quote!(#spare #unreachable #(#docs)* #visibility)
        });
        let refines = self.allow_refinement();
        // There the trait keeps the method as it is written.
        let is_repeated =
            function.options.build.is_clippy() && matches!(function.site, Site::Provided { .. });
        let quiet = is_repeated.then(|| self.allow(&["warnings"]));
        quote!(#lints #quiet #refines #as_written #signature #block)
    }

    /// The future's size cannot depend on itself, so the copies that never run call the witness.
    fn recursion_shim(&self) -> Option<TokenStream> {
        let (name, witness) = (&self.function.signature.ident, self.helper_name("witness"));
        let recurs = matches!(self.function.site, Site::Free)
            && !matches!(self.shape, Shape::Written(_))
            && self.body.called_items.contains(&text(name));
        recurs.then(|| quote!(use #witness as #name;))
    }

    /// The function that callers see.
    ///
    /// It begins and ends with the user's spans, or rustc would not report it when it is unused.
    /// Clippy has seen its signature on the witness.
    fn constructor(
        &self,
        signature: &Signature,
        future: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let function = self.function;
        let mut future: Vec<_> = future.into_iter().collect();
        future.last_mut().expect("a type has tokens").set_span(signature.ident.span());
        let mut signature = crate::front::signature::with_plain_names(signature, &self.arguments);
        if self.may_hold_an_inner_impl() {
            signature = self.with_own_self(signature);
        }
        signature.output = parse_quote!(-> #(#future)*);
        signature.constness =
            function.options.is_const.then(|| syn::Token![const](signature.fn_token.span));
        let (attributes, visibility) =
            (function.attributes.iter().map(attributes::without_levels), function.visibility);
        let (lints, seen) = (self.levels_for(Seen::ByCallers), self.seen_by_clippy());
        // With the closing brace, coverage would count that line whenever the function is called.
        let (body, doc) =
            (braces(function.block.brace_token.span.open(), body), self.says_it_is_async());
        quote! {
            #(#attributes)* #doc
            #lints #seen
            #visibility #signature #body
        }
    }

    /// For rustdoc alone, or it would silence `missing_docs`. A trait's method says it in its type.
    fn says_it_is_async(&self) -> Option<TokenStream> {
        let output = match &self.function.signature.output {
            ReturnType::Default => "()".into(),
            ReturnType::Type(_, ty) => describe::ty(ty),
        };
        let doc = format!("\n This function is `async`: its future yields `{output}`.");
        matches!(self.function.visibility, Visibility::Public(_))
            .then(|| quote!(#[cfg_attr(doc, doc = #doc)]))
    }

    /// A function with no `self` and no `Self` looks free, and may be in an `impl` block all the
    /// same. There this fails to compile, and rustc prints its name.
    fn placement_hint(&self) -> Option<TokenStream> {
        let name = self.helper_name("in_an_impl_needs_unsugar_on_the_impl_block");
        let support = &self.support;
        matches!(self.function.site, Site::Free)
            .then(|| quote!(use #support::nothing as #name; #name! {}))
    }
}
