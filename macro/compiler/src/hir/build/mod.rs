//! Turns syn's tree into ours, and resolves names on the way.

mod awaited_places;
pub mod awaiting_macros;
mod block;
mod closure;
mod confirm;
mod control;
mod declaring_macros;
mod expr;
mod hidden_items;
mod holders;
mod imports;
mod items;
mod lists;
mod local_macros;
mod macros;
mod named_items;
mod passing;
mod place;
mod scopes;
#[cfg(test)]
mod tests;
mod unknown_macros;

use std::collections::{BTreeSet, HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Lifetime, Pat, Result};

use super::{
    Access, AwaitSite, Body, Class, Expr, ExprId, Kind, LoopType, Parameter, Refutability,
    Standing, TargetId, Use, UseId, VarId, Variable, names_in_strings,
};
use crate::front::attributes::confirm_inert;
use crate::front::function::Function;
use crate::front::options::Options;
use crate::front::signature::{self, Argument};
use crate::front::spelling::{PointerSigns, is_narrow, may_be_result};
use crate::front::tokens::{hygienic, idents, text};
use declaring_macros::can_hide_a_return;
use items::called_macros;
pub use place::start_and_mark;
use scopes::Scopes;
pub use unknown_macros::{could_name_variable, is_key, is_statement_at};

/// More than any real function has. It bounds the macro's time, and keeps the tag within `u16`.
const MAX_AWAITS: usize = 2000;

pub fn build(
    function: &Function<'_>,
    arguments: &[Argument],
    support: &TokenStream,
    barriers: HashSet<ExprId>,
) -> Result<Body> {
    let (safety, block, generics) =
        (&function.signature.safety, function.block, function.generic_names());
    let output = signature::output(function.signature, support);
    let mut builder = Builder {
        generics,
        barriers,
        may_fail: signature::type_name(&output).is_some_and(|it| may_be_result(&it)),
        hidden_output: can_hide_a_return(function, &output).then_some(output),
        whole_body: block.to_token_stream(),
        support: support.clone(),
        options: function.options.clone(),
        wrapped_block: function.wrapped_block().map(|it| std::ptr::from_ref(it.0)),
        replaced: function
            .replaced
            .iter()
            .map(|it| (std::ptr::from_ref(it.block), (it.code.clone(), it.parted.clone())))
            .collect(),
        ..Builder::default()
    };
    let parameters = arguments.iter().map(|argument| builder.parameter(argument));
    let parameters: Vec<_> = parameters.collect::<Result<_>>()?;
    builder.parameters = parameters.iter().map(|it| it.variable).collect();
    let block = builder.block(block)?;
    builder.keep_what_a_macro_could_hand_on();
    let patterns = arguments.iter().map(|it| &it.pattern);
    let body = &builder.whole_body;
    let written = quote!(#(#patterns)* #body);
    let mut unmeant = std::mem::take(&mut builder.unmeant);
    let is_an_item =
        |name| builder.named_items.contains(&name) || builder.called_items.contains(&name);
    unmeant.retain(|it| !is_an_item(text(&builder.variables[it.0].name)));
    unmeant.sort_unstable();
    unmeant.dedup();
    let attributes = function.attributes.iter().chain(&function.options.outer_attributes);
    let own_macros =
        called_macros(body.clone()).into_iter().filter(|it| function.options.has_own(it)).collect();
    Ok(Body {
        has_slice_pattern: builder.has_slice_pattern,
        has_block_before_2024: builder.has_block_before_2024,
        earlier_holders: builder.earlier_holders(),
        parameters,
        block,
        names: idents(written.clone())
            .chain(names_in_strings(written))
            .map(|it| text(&it))
            .collect(),
        outer_confirmations: attributes
            .map(|it| confirm_inert(&it.meta))
            .chain([builder.confirm_items_hide_nothing()])
            .collect(),
        pointer_signs: PointerSigns::of(quote!(#safety #body)),
        shows_self: builder.shows_self,
        has_mentions: builder.uses.iter().any(|it| it.access == Access::Macro),
        inner_imports: builder.inner_imports()?,
        variables: builder.variables,
        uses: builder.uses,
        awaits: builder.awaits,
        async_blocks: builder.async_blocks,
        wraps_a_block: builder.wrapped_block.is_some(),
        shared_items: [builder.shared_macros, builder.shared_items].concat(),
        renamed_macros: builder.renamed_macros,
        exposed_macros: builder.exposed_macros,
        unmeant,
        item_names: builder.item_names,
        called_items: builder.called_items,
        changing_mentions: builder.changing_mentions,
        has_closure: builder.closure_count > 0,
        has_nested_block: builder.has_nested_block,
        has_question_mark: builder.has_question_mark,
        has_unknown_macro: builder.has_unknown_macro,
        has_item_macro: builder.has_item_macro,
        has_unhinted_macro: builder.has_unhinted_macro,
        frees_lifetimes: builder.frees_lifetimes,
        gives_a_macro_a_label: builder.gives_a_macro_a_label,
        has_block_on_one_line: builder.has_block_on_one_line,
        has_statement_macro: builder.has_statement_macro,
        has_bound_macro: !builder.bound_macros.is_empty(),
        has_confined_item: builder.has_confined_item,
        roots: builder.roots,
        numbers: builder.numbers,
        own_macros,
    })
}

#[derive(Default)]
struct Builder {
    whole_body: TokenStream,
    /// The path of the support library.
    support: TokenStream,
    options: Options,
    /// The names of the type and const parameters in scope, if they are all known.
    generics: Option<Vec<Ident>>,
    /// Whether the output is spelled like a `Result`.
    may_fail: bool,
    /// The output, if a macro that declares variables may return one.
    hidden_output: Option<syn::Type>,
    scopes: Scopes,
    /// Those of the innermost block so far.
    confirmations: Vec<TokenStream>,
    variables: Vec<Variable>,
    uses: Vec<Use>,
    awaits: Vec<AwaitSite>,
    async_blocks: HashMap<*const syn::ExprAsync, Vec<UseId>>,
    /// The expressions that stand for blocks which have become machines, and the variables that those take apart.
    replaced: HashMap<*const syn::ExprAsync, (TokenStream, Vec<Ident>)>,
    wrapped_block: Option<*const syn::ExprAsync>,
    statement_count: usize,
    meetings: holders::Meetings,
    /// Their types rule out that they hold a borrow of a variable.
    parameters: Vec<VarId>,
    barriers: HashSet<ExprId>,
    roots: HashSet<ExprId>,
    numbers: BTreeSet<VarId>,
    expr_count: usize,
    /// How many awaits, barriers and patterns that may open an array have been built.
    stop_count: usize,
    shared_items: Vec<TokenStream>,
    /// Those of them that come from inner blocks.
    inner_items: Vec<syn::Item>,
    /// The loops and labelled blocks around this point, innermost last.
    targets: Vec<Target>,
    target_count: usize,
    jump_count: usize,
    closure_count: usize,
    /// The macros of the body that are in scope.
    local_macros: Vec<local_macros::Definition>,
    /// The names of all that name a variable or a label.
    bound_macros: HashSet<String>,
    /// Those that the machine knows by another name.
    renamed_macros: Vec<Ident>,
    /// The definitions, in blocks that await, that name no variable.
    shared_macros: Vec<TokenStream>,
    /// The names of the macros in blocks that await, where code outside their scope could mean another.
    exposed_macros: Vec<Ident>,
    /// The variables whose names some macro has where they seem to be fields or the like.
    unmeant: Vec<VarId>,
    /// The bare names that are no variables where they stand.
    named_items: HashSet<String>,
    /// The names of the macros called or defined so far, and those that a definition then took over.
    seen_macros: HashSet<String>,
    redefined_macros: HashSet<String>,
    /// The names that the body imports, other than from the standard library.
    imported: HashSet<String>,
    changing_mentions: BTreeSet<UseId>,
    has_slice_pattern: bool,
    has_block_before_2024: bool,
    /// The uses by which each closure so far captures.
    closures: Vec<Vec<UseId>>,
    /// How many closures and `async` blocks are around this point.
    closure_depth: usize,
    /// How many variables are declared outside those, unless one of them is `move`.
    borrowed_variables: usize,
    has_nested_block: bool,
    block_depth: usize,
    item_names: HashSet<String>,
    has_item_macro: bool,
    called_items: HashSet<String>,
    has_question_mark: bool,
    has_unknown_macro: bool,
    has_unhinted_macro: bool,
    frees_lifetimes: bool,
    gives_a_macro_a_label: bool,
    has_block_on_one_line: bool,
    has_statement_macro: bool,
    shows_self: bool,
    has_confined_item: bool,
}

struct Target {
    id: TargetId,
    label: Option<Lifetime>,
    is_loop: bool,
    /// How many variables are declared before it.
    outer_variables: usize,
    ty: LoopType,
}

impl Builder {
    fn parameter(&mut self, argument: &Argument) -> Result<Parameter> {
        let class = Class::of_type(&argument.ty);
        if let Some(name) = simple_binding(&argument.pattern) {
            let variable = self.declare(&name.ident, name.mutability.is_some(), class);
            self.variables[variable.0].is_narrow =
                is_narrow(&argument.ty.to_token_stream().to_string());
            return Ok(Parameter { variable, destructure: None });
        }
        let holder = hygienic(&argument.name.to_string());
        let variable = self.declare(&holder, true, class);
        let pattern = &argument.pattern;
        let destructure = self.own_let(quote!(let #pattern = #holder;))?;
        Ok(Parameter { variable, destructure: Some(destructure) })
    }

    /// Builds a node, and notes whether that met an await or a barrier.
    fn tracking<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let before = self.stop_count;
        let built = build(self)?;
        Ok((built, self.stop_count > before))
    }

    fn node(&mut self, build: impl FnOnce(&mut Self) -> Result<Kind>) -> Result<Expr> {
        let (first_use, counts) = (UseId(self.uses.len()), (self.jump_count, self.closure_count));
        let first_variable = VarId(self.variables.len());
        let (kind, awaits) = self.tracking(build)?;
        let id = ExprId(self.expr_count);
        let is_barrier = !awaits && self.barriers.contains(&id);
        self.expr_count += 1;
        self.stop_count += usize::from(is_barrier);
        let (jumps, has_closure) = (self.jump_count > counts.0, self.closure_count > counts.1);
        Ok(Expr {
            start: Span::call_site(),
            mark: Span::call_site(),
            syntax: None,
            parens: None,
            kind,
            id,
            awaits: awaits || is_barrier,
            is_barrier,
            jumps,
            has_closure,
            first_variable,
            first_use,
            next_use: UseId(self.uses.len()),
        })
    }

    fn await_site(&mut self, span: Span, awaited: String) -> Result<usize> {
        if self.awaits.len() == MAX_AWAITS {
            let message = format!(
                "#[unsugar] takes at most {MAX_AWAITS} awaits in one function; \
                 move some into a function of their own"
            );
            return Err(Error::new(span, message));
        }
        self.stop_count += 1;
        self.awaits.push(AwaitSite { span, awaited, standing: Standing::Within });
        Ok(self.awaits.len() - 1)
    }
}

/// The name in a pattern that is just `x` or `mut x`.
fn simple_binding(pattern: &Pat) -> Option<&syn::PatIdent> {
    match pattern {
        Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
            super::pattern::is_binding(name, Refutability::Irrefutable).then_some(name)
        }
        _ => None,
    }
}
