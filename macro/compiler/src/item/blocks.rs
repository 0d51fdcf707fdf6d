//! Turns the chosen `async` blocks of a function into machines.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, ExprAsync, FnArg, Result, ReturnType, Signature, Type, parse_quote};

use crate::analysis::{Captures, Guessing};
use crate::front::blocks::{self, Replaced, Versions};
use crate::front::function::{Function, Origin, Site};
use crate::front::tokens::{braces, idents, text};
use crate::front::{attributes, signature};
use crate::hir::{self, Body, Class, UseId, Variable};
use crate::print::{self, Pieces, anonymous};
use crate::stages::Compiled;

#[derive(Default)]
pub struct Blocks<'a> {
    pub replaced: Vec<Replaced<'a>>,
    pub probes: Pieces,
    /// Why a block stays native.
    pub obstacle: Option<Error>,
    /// Whether some machine needs a `self` that it can assign.
    shows_self: bool,
}

impl<'a> Blocks<'a> {
    pub fn of(function: &'a Function<'a>) -> Self {
        let mut blocks = Self::default();
        let chosen = blocks::chosen(function.signature, function.block, function.options);
        if chosen.is_empty() {
            return blocks;
        }
        let body = body_around_blocks(function);
        // A block comes after those that it may hold: the ones inside it, and the ones before it.
        let mut ordered: Vec<(usize, &ExprAsync)> = Vec::new();
        for (at, block) in chosen.into_iter().enumerate() {
            let outer = ordered.iter().position(|it| blocks::encloses(it.1, block));
            ordered.insert(outer.unwrap_or(ordered.len()), (at, block));
        }
        for (at, block) in ordered {
            let origin = Origin { function, block, number: at + 1 };
            let added =
                body.as_ref().map_err(Error::clone).and_then(|body| blocks.add(body, origin));
            blocks.obstacle = added.err().or(blocks.obstacle);
        }
        blocks
    }

    fn add(&mut self, outer: &Body, origin: Origin<'a>) -> Result<()> {
        let Some(uses) = outer.async_blocks.get(&std::ptr::from_ref(origin.block)) else {
            return Ok(());
        };
        let Function { signature, options, .. } = origin.function;
        let guessing = match (options.needs_a_block || options.blocks, signature.asyncness) {
            (false, _) => Guessing::Never,
            (true, None) => Guessing::InPlainCode,
            (true, Some(_)) => Guessing::InAMachine,
        };
        let (signature, captures) = signature_of_block(outer, uses, origin, guessing)?;
        let function = origin.as_function(&signature, &self.replaced);
        let compiled = Compiled::of(&function)?;
        if function.options.build.is_an_editor() {
            let native = origin.block.to_token_stream();
            let versions = Versions { machine: native.clone(), stand_in: native };
            self.replaced.push(Replaced::new(origin.block, origin.number, versions));
            return Ok(());
        }
        let (versions, probe) = print::block::pieces(&compiled, origin, &captures);
        self.shows_self |= compiled.body.shows_self;
        // It would point into an enum that may move.
        let wrapper = blocks::wrapper_of(origin.block, origin.function.block);
        let stands_for = wrapper.filter(|_| !options.is_movable).zip(compiled.shown_states());
        self.probes.extend(probe);
        let parted = captures.parts.into_iter().map(|it| it.variable).collect();
        let replaced = Replaced::new(origin.block, origin.number, versions);
        self.replaced.push(Replaced { stands_for, parted, ..replaced });
        Ok(())
    }

    /// The function, which is not `async`, with its machines.
    pub fn in_plain_function(self, function: &Function<'_>) -> Pieces {
        let (signature, krate) = (function.signature.clone(), function.options.krate());
        let mut signature =
            if self.shows_self { signature::with_mutable_self(signature) } else { signature };
        if let (ReturnType::Type(_, output), true) =
            (&mut signature.output, self.is_returned_bare(function))
        {
            if let Type::ImplTrait(output) = &mut **output {
                // A signature that ended in a token of ours would be on the attribute's line.
                output.bounds.insert(0, parse_quote!(::core::fmt::Debug));
                output.bounds.insert(0, parse_quote!(#krate::Inspect));
            }
        }
        let machine =
            |block: &_| blocks::replacement(&self.replaced, block).map(|it| &it.versions.machine);
        let (stmts, visibility) =
            (blocks::replace(function.block, machine).stmts, function.visibility);
        let attributes = function.attributes.iter().map(|it| attributes::outer(it, &it.meta));
        let has_machines = !(self.replaced.is_empty() || function.options.build.is_an_editor());
        let tokens = has_machines.then(|| anonymous::tokens(&signature, &quote!(#krate::machine)));
        let body = braces(function.block.brace_token.span.join(), quote!(#tokens #(#stmts)*));
        // No `impl` can have this item. In one, the probe's bare name could be that of a free function's.
        let hidden = matches!(function.site, Site::Free)
            .then(|| {
                quote!(
                    const _: () = ();
                )
            })
            .into_token_stream();
        Pieces {
            constructor: quote!(#(#attributes)* #visibility #signature #body),
            hidden,
            ..self.probes
        }
    }

    /// Whether callers get a machine as it is, and no trait says what they may know of it.
    fn is_returned_bare(&self, function: &Function<'_>) -> bool {
        let Some(syn::Expr::Async(tail)) = blocks::result(function.block) else { return false };
        blocks::replacement(&self.replaced, tail).is_some()
            && !matches!(function.site, Site::Trait { .. } | Site::Provided { .. })
    }
}

/// The tree of the function, unless its probes could not be called.
pub fn body_around_blocks(function: &Function<'_>) -> Result<Body> {
    let (signature, krate) = (function.signature, function.options.krate());
    let body = hir::build(
        function,
        &signature::arguments(signature),
        &quote!(#krate::machine),
        HashSet::new(),
    )?;
    let is_recursive = matches!(function.site, Site::Inherent { is_recursive: true, .. })
        || body.called_items.contains(&text(&signature.ident));
    // A closure around the block would borrow the token.
    let unknown_type = match body.has_nested_block
        && blocks::are_all_chosen(signature, function.block, function.options)
    {
        true => {
            idents(signature.inputs.to_token_stream()).find(|it| it == "impl").map(|it| it.span())
        }
        false => anonymous::without_a_token(signature),
    };
    let span = match unknown_type {
        Some(keyword) => keyword,
        // The size of its future would depend on itself.
        None if is_recursive && signature.asyncness.is_some() => Span::call_site(),
        None => return Ok(body),
    };
    let message = "#[unsugar] cannot make a machine of a block in this function; write a type \
                   parameter for each `impl Trait`, or move the block into an `async fn`";
    Err(Error::new(span, message))
}

/// Its type says no more than the variable's class, and is never printed.
fn as_parameter(variable: &Variable) -> FnArg {
    let ty: TokenStream = match variable.class {
        Class::Scalar => quote!(()),
        Class::SharedRef => quote!(&_),
        Class::UniqueRef => quote!(&mut _),
        Class::Pointer => quote!(Pin<_>),
        Class::Unknown => quote!(_),
    };
    let (name, mutable) = (&variable.name, variable.mutable.then(|| quote!(mut)));
    parse_quote!(#mutable #name: #ty)
}

/// A block's parameters are what it captures by these uses.
pub fn signature_of_block(
    outer: &Body,
    uses: &[UseId],
    origin: Origin<'_>,
    guessing: Guessing,
) -> Result<(Signature, Captures)> {
    let is_move = origin.block.capture.is_some();
    let captures = Captures::of(outer, uses, is_move, guessing)?;
    let signature = Signature {
        inputs: captures
            .variables
            .iter()
            .rev()
            .map(|&it| as_parameter(outer.variable(it)))
            .collect(),
        output: parse_quote!(-> _),
        ..origin.function.signature.clone()
    };
    Ok((signature, captures))
}
