//! The poll loop as people read it.
//!
//! The body is lowered once more, with its await-free code left as it is written. The steps of that
//! graph are printed as the machine's are, and the plumbing that is left is reduced to a few words.

mod arms;
mod bindings;
mod conditions;
mod names;
mod plumbing;
mod print;
mod rules;
mod tidy;
pub mod words;

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, Pat, Result, Type, parse_quote};

use super::source::{self, Source, is_ours};
use crate::analysis::Liveness;
use crate::front::describe::describe;
use crate::front::edition::Edition;
use crate::front::options::Dispatch;
use crate::front::signature;
use crate::front::tokens::{idents, rewrite};
use crate::hir::select::{Branch, Trigger};
use crate::layout::{Layout, Types};
use crate::mir::{
    self, Context, Copy, Graph, NodeId, Polled, Returns, SegmentId, SlotId, Step, match_tokens,
};
use crate::stages::Compiled;
pub use arms::target;
use bindings::Binder;
use names::Names;
use plumbing::Reducer;
pub use tidy::Presence;
use words::{as_word, each_mut, head, ident_of, path, statement, word};

/// What the viewer's copy calls the support library.
const SUPPORT: &str = "__support";

pub struct Code {
    /// In the order of the source.
    arms: Vec<Arm>,
    /// The items and macros that all arms see.
    items: Vec<syn::Stmt>,
    names: Names,
    /// The receiver of each call that begins before its await only if it has a `Deref`.
    receivers: Vec<(Ident, Expr)>,
}

/// One of the graph's, with `goto!(label)` for a step and `jump!(label)` in a leaf.
#[derive(Clone)]
pub struct Arm {
    pub label: Ident,
    pub state: Option<usize>,
    /// A block.
    pub body: Expr,
}

impl Code {
    pub fn of(compiled: &Compiled<'_>, source: &Source, edition: Edition) -> Result<Self> {
        let graph = lower(compiled, source)?;
        let aliases = aliases(&graph);
        let names = Names::of(&compiled.body, &graph, source, &aliases);
        let real_drops = Layout::of(&graph, Types::Inferred).real_drops;
        let printer = Printer { graph: &graph, source, real_drops, aliases };
        let output = signature::output(compiled.function.signature, &TokenStream::new());
        let has_value =
            !signature::is_unit(&output) && !matches!(output, Type::Infer(_) | Type::ImplTrait(_));
        let mut binder = Binder { names: &names, edition, has_value, receivers: Vec::new() };
        let (mut reducer, mut arms) = (Reducer::new(source), Vec::new());
        let mut reduce = |code: TokenStream| {
            let mut block = syn::parse2(quote!({ #code }))?;
            names.rename(&mut block, source);
            reducer.visit_block_mut(&mut block);
            binder.visit_block_mut(&mut block);
            let mut body = words::block(block.stmts);
            binder.ready(&mut body);
            Ok::<_, Error>(body)
        };
        for (position, &(label, segment)) in graph.arms.arms.iter().enumerate() {
            let mut body = reduce(printer.arm(position, segment))?;
            let state = Some(label.0).filter(|&it| it < graph.arms.states);
            let site = state.and_then(|it| compiled.body.awaits.get(it.checked_sub(1)?));
            if let Some(branches) = site.and_then(|it| source::branches(source.call_at(it.span)?)) {
                Winner(Some(branches)).visit_expr_mut(&mut body);
            }
            arms.push(Arm { label: graph.arms.labels[label.0].name.clone(), state, body });
        }
        let is_macro = |it: &&TokenStream| {
            syn::parse2::<syn::ItemMacro>((*it).clone()).is_ok_and(|it| it.ident.is_some())
        };
        let items = compiled.body.shared_items.iter().chain(graph.shared.iter().filter(is_macro));
        let items = words::statements(reduce(quote!(#(#items)*))?);
        Ok(Self { arms, items, receivers: binder.receivers, names })
    }
}

/// The choices that shape the graph are those that the machine has.
fn lower(compiled: &Compiled<'_>, source: &Source) -> Result<Graph> {
    let (poll_fn, keeps) = compiled.choices;
    let context = Context {
        body: &compiled.body,
        liveness: &Liveness::of(&compiled.body),
        support: &format_ident!("{SUPPORT}").into_token_stream(),
        state: &compiled.state,
        poll_fn,
        keeps,
        dispatch: Dispatch::Match,
        returns: Returns::Output,
        output: mir::OutputType::of(compiled.function),
    };
    mir::build(&context, Copy::View(source))
}

/// The slots through which guards see their bindings.
fn aliases(graph: &Graph) -> Vec<SlotId> {
    let heads = graph.arms.segments.iter().flatten().flat_map(|step| match step {
        Step::Match { heads, .. } => &heads[..],
        _ => &[],
    });
    let sets =
        heads.map(|it| Vec::from_iter(idents(it.prologue.clone()))).collect::<Vec<_>>().concat();
    let names: Vec<_> = sets
        .windows(4)
        .filter(|it| it[2] == SUPPORT && it[3] == "Alias")
        .map(|it| &it[0])
        .collect();
    (0..graph.slots.len())
        .filter(|&it| names.contains(&&graph.slots[it].name))
        .map(SlotId)
        .collect()
}

struct Printer<'a> {
    graph: &'a Graph,
    source: &'a Source,
    real_drops: HashSet<NodeId>,
    aliases: Vec<SlotId>,
}

impl Printer<'_> {
    fn arm(&self, position: usize, segment: SegmentId) -> TokenStream {
        let hidden =
            self.graph.arms.hidden_jumps.get(&position).into_iter().flatten().rev().map(|jumps| {
                let (on_break, on_continue) =
                    (jumps.on_break.iter().map(|it| &it.code), &jumps.on_continue);
                let [breaks, continues] = ["on_break", "on_continue"].map(head);
                let label = jumps.label.as_ref().map(|it| it.0.to_string()).map(|it| quote!(, #it));
                quote!(#(#breaks({ #on_break } #label);)* #continues({ #on_continue } #label);)
            });
        let hidden: TokenStream = hidden.collect();
        let code = self.segment(segment);
        let Some(Step::Suspend { output, .. }) = self.graph.arms.segments[segment.0].first() else {
            return quote!(#hidden #code);
        };
        // It may have the user's span, or the name of a slot. A slot is followed by a method.
        let code = rewrite(code, &mut |tokens, at| {
            let is_output = match &tokens[at..] {
                [TokenTree::Ident(it), TokenTree::Punct(dot), TokenTree::Ident(_), ..]
                    if is_ours(it.span()) && dot.as_char() == '.' =>
                {
                    false
                }
                [TokenTree::Ident(it), ..] => it == output,
                _ => false,
            };
            is_output.then(|| quote!(value))
        });
        quote!(#hidden #code)
    }

    fn segment(&self, segment: SegmentId) -> TokenStream {
        self.graph.arms.segments[segment.0].iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &Step) -> TokenStream {
        let name = |slot: &SlotId| &self.graph.slots[slot.0].name;
        match step {
            Step::Leaf(code) => code.clone(),
            Step::Line(_) => TokenStream::new(),
            Step::Set(slot, value) => {
                let slot = name(slot);
                quote!(#slot.set(#value);)
            }
            Step::Start { future, awaited, span } => {
                let (future, awaited) = (name(future), self.awaited(awaited, *span));
                quote!(#future.assign(#awaited);)
            }
            Step::Suspend { future, output, .. } => {
                let future = match future {
                    Polled::Stored(slot) | Polled::Ending(slot) => name(slot).to_token_stream(),
                    Polled::Anew(future) => future.clone(),
                };
                let ready = head("ready");
                quote!(let #output = #ready(#future.poll(cx));)
            }
            Step::Drop(slot, at) => {
                let is_real = self.real_drops.contains(at) && !self.aliases.contains(slot);
                let slot = is_real.then(|| name(slot)).into_iter();
                quote!(#(#slot.drop();)*)
            }
            Step::Goto(label) => {
                let label = &self.graph.arms.labels[label.0].name;
                statement(word("goto", [path(label)])).into_token_stream()
            }
            Step::If { test, then, otherwise } => {
                let (then, otherwise) = (self.segment(*then), self.segment(*otherwise));
                quote!(if (#test) { #then } else { #otherwise })
            }
            Step::Match { subject, heads, bodies } => {
                let bodies = bodies.iter().map(|&it| self.segment(it)).map(|it| quote!({ #it }));
                match_tokens(Span::call_site(), subject, heads, &bodies.collect::<Vec<_>>())
            }
            Step::LetElse { head, otherwise, .. } => {
                let otherwise = self.segment(*otherwise);
                quote!(#head else { #otherwise };)
            }
        }
    }

    /// A macro that awaits is shown as it is written, but for the handlers of a `select!`.
    fn awaited(&self, future: &TokenStream, site: Span) -> TokenStream {
        let Some(call) = self.source.call_at(site) else { return future.clone() };
        if let Some(branches) = source::branches(call) {
            let futures = branches.iter().filter_map(source::future_of);
            return word("select", futures).into_token_stream();
        }
        let slots = self.graph.slots.iter().filter(|it| it.is_held).map(|it| &it.name);
        let mut holders = slots.filter(|slot| idents(future.clone()).any(|it| it == **slot));
        let hold = head("hold");
        holders.next().map_or(quote!(#call), |holder| quote!(#hold(#holder, #call)))
    }
}

/// Names the arms of the first `match`, which is on the branch of a `select!` that has won.
struct Winner(Option<Vec<Branch>>);

impl VisitMut for Winner {
    fn visit_expr_match_mut(&mut self, choice: &mut syn::ExprMatch) {
        self.visit_expr_mut(&mut choice.expr);
        let Some(branches) = self.0.take() else { return };
        choice.arms.truncate(branches.len());
        for ((arm, branch), number) in choice.arms.iter_mut().zip(branches).zip(1usize..) {
            let (variant, bound) = (format_ident!("Branch{number}"), untagged(&arm.pat));
            let (pattern, when) = match branch.trigger {
                Trigger::Future { future, .. } => {
                    (parse_quote!(#variant(#bound)), format!(" {} wins", describe(&future)))
                }
                Trigger::Fallback(keyword) if keyword.to_string() == "default" => {
                    (parse_quote!(Default), " no branch is ready".into())
                }
                Trigger::Fallback(_) => (parse_quote!(NoBranch), " no branch is left".into()),
            };
            (arm.pat, arm.attrs) = (pattern, vec![parse_quote!(#[doc = #when])]);
        }
    }
}

fn untagged(pattern: &Pat) -> &Pat {
    match pattern {
        Pat::TupleStruct(it) if is_ours(it.paren_token.span.join()) => untagged(&it.elems[0]),
        Pat::Paren(it) => &it.pat,
        _ => pattern,
    }
}

impl Code {
    pub fn is_test(&self, expr: &Expr) -> bool {
        ident_of(expr) == Some(&self.names.test)
    }

    /// The expression with `result` for the value of the await, and without our words.
    pub fn plainly(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        each_mut(&mut expr, |it| {
            let stored = ["store", "hold"].iter().find_map(|name| as_word(it, name));
            let inner = stored.map(|it| it[1]).or(as_word(it, "then_drop").map(|it| it[0]));
            let receiver = self.receivers.iter().find(|begun| ident_of(it) == Some(&begun.0));
            if let Some(inner) = inner.or(receiver.map(|it| &it.1)) {
                *it = words::unscoped(inner).unwrap_or(inner).clone();
            } else if as_word(it, "ready").is_some() || self.names.is_value(it) {
                *it = parse_quote!(result);
            }
        });
        expr
    }
}
