//! What `#[instrument]` and `#[async_trait]` make of a function, as far as its machine depends on that.
//!
//! The viewer reads source, so it has to put the body into their `async move` block by itself.

use proc_macro2::{Ident, Span, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, FnArg, Item, ItemFn, Pat, ReturnType, Signature, Stmt, Type, parse_quote,
};

use crate::front::signature;
use crate::front::tokens::{braces, rewrite};

#[derive(Clone, Copy)]
pub enum Wrappers {
    AsyncTrait,
    Instrument(Events),
    Both(Events),
}

/// Whether `#[instrument]` has `err` or `ret`, for which it needs a second block.
#[derive(Clone, Copy)]
pub enum Events {
    None,
    OnResult,
}

/// A function whose body is in a block.
pub struct Wrapped {
    pub function: ItemFn,
    /// What is worth reading of that block.
    pub shown: Block,
}

impl Wrappers {
    /// Gives nothing if there is another attribute among these, which all may rewrite a function.
    pub fn of<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> Option<Self> {
        let is =
            |it: &Attribute, name| it.path().segments.last().is_some_and(|it| it.ident == name);
        match attributes.collect::<Vec<_>>()[..] {
            [only] if is(only, "async_trait") => Some(Self::AsyncTrait),
            [only] if is(only, "instrument") => Some(Self::Instrument(Events::of(only))),
            [first, second] if is(first, "async_trait") && is(second, "instrument") => {
                Some(Self::Both(Events::of(second)))
            }
            _ => None,
        }
    }

    pub fn is_boxed(self) -> bool {
        !matches!(self, Self::Instrument(_))
    }

    /// How many blocks are around the body. The last is the one with the user's awaits.
    pub fn depth(self) -> usize {
        match self {
            Self::AsyncTrait | Self::Instrument(Events::None) => 1,
            Self::Instrument(Events::OnResult) | Self::Both(Events::None) => 2,
            Self::Both(Events::OnResult) => 3,
        }
    }

    pub fn wrap(self, original: &ItemFn) -> Wrapped {
        let (mut sig, mut shown) = (original.sig.clone(), (*original.block).clone());
        let output = signature::output(&sig, &quote!(unsugar));
        let output = match sig.output {
            ReturnType::Type(_, ty) if matches!(*ty, Type::Never(_)) => *ty,
            _ => signature::inferring_impl_trait(&output),
        };
        // Nothing is returned, so that the block's type need not outlive any argument.
        sig.output = ReturnType::Default;
        let mut code = quote!(#shown);
        if self.is_boxed() {
            sig.asyncness = None;
            RenameSelf.visit_block_mut(&mut shown);
            let moves = move_arguments(&mut sig);
            code = quote!(#(#moves)* let __ret: #output = #shown; __ret);
            shown.stmts.splice(..0, moves);
        }
        let hint = quote!(if false { let __hint: #output = loop {}; return __hint; });
        let body = braces(shown.brace_token.span.join(), quote!(#hint #code));
        let innermost = quote!(async move #body);
        let block =
            (1..self.depth()).fold(innermost, |inner, _| quote!(async move { #inner.await }));
        let block = parse_quote!({ let _ = #block; });
        Wrapped { function: ItemFn { sig, block, ..original.clone() }, shown }
    }
}

impl Events {
    fn of(attribute: &Attribute) -> Self {
        let list = attribute.meta.require_list().map(|it| it.tokens.clone()).unwrap_or_default();
        let tokens = Vec::from_iter(list);
        let options = tokens.split(|it| matches!(it, TokenTree::Punct(it) if it.as_char() == ','));
        let mut names = options.filter_map(|it| it.first()).map(ToString::to_string);
        if names.any(|it| it == "err" || it == "ret") { Self::OnResult } else { Self::None }
    }
}

/// The statements with which `#[async_trait]` has the block take every argument but a reference.
///
/// A variable is known by the place of its declaration, so each parameter gives that up to its `let`.
fn move_arguments(signature: &mut Signature) -> Vec<Stmt> {
    let inputs = signature.inputs.iter_mut().enumerate();
    let moves = inputs.filter_map(|(position, input)| match input {
        FnArg::Receiver(receiver) => {
            let name = Ident::new("__self", receiver.self_token.span);
            let mutable = match receiver.kind {
                syn::ReceiverKind::Reference(_, _, mutable) => mutable,
                _ => receiver.mutability.take(),
            };
            receiver.self_token.span = Span::call_site();
            Some(parse_quote!(let #mutable #name = self;))
        }
        FnArg::Typed(typed) if matches!(*typed.ty, Type::Reference(_)) => None,
        FnArg::Typed(typed) => {
            let mut name = match &*typed.pat {
                Pat::Ident(it) => it.ident.clone(),
                _ => format_ident!("__arg{position}"),
            };
            name.set_span(Span::call_site());
            Some(match std::mem::replace(&mut *typed.pat, parse_quote!(#name)) {
                Pat::Ident(syn::PatIdent { mutability, ident, .. }) => {
                    parse_quote!(let #mutability #ident = #name;)
                }
                Pat::Wild(_) => parse_quote!(let #name = #name;),
                pattern => parse_quote!(let #pattern = { let #name = #name; #name };),
            })
        }
    });
    moves.collect()
}

struct RenameSelf;

impl VisitMut for RenameSelf {
    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        if let Some(name) = path.path.get_ident().filter(|it| *it == "self") {
            path.path = Ident::new("__self", name.span()).into();
        }
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        if matches!(item, Item::Macro(_)) {
            visit_mut::visit_item_mut(self, item);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = rewrite(call.tokens.clone(), &mut |tokens, at| {
            let is_module =
                matches!(tokens.get(at + 1), Some(TokenTree::Punct(it)) if it.as_char() == ':');
            match &tokens[at] {
                TokenTree::Ident(it) if it == "self" && !is_module => {
                    Some(Ident::new("__self", it.span()).into_token_stream())
                }
                _ => None,
            }
        });
    }
}
