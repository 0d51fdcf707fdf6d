//! Reduces what the machine does for the user's code to plain Rust, or to a word.
//!
//! A word that begins with `__` is only a step on the way.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::Parser;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprCall, MacroDelimiter, Stmt, parse_quote};

use super::rules::Rules;
use super::words::{self, BANG, Each, as_word, each_mut, our_name, take};
use crate::front::spelling::macros::name_of;
use crate::front::tokens::idents;
use crate::outline::source::{self, Source, is_ours};

fn expressions() -> TokenStream {
    quote! {
        // Slots. A pointer is a `&mut`, which a `*` undoes.
        { $_.set($index).take() } => { $index }
        { $slot.set($value) } => { store!($slot, $value) }
        { $slot.assign($value) } => { $slot = $value }
        { $slot.take() } => { $slot }
        { $slot.get() } => { $slot }
        { $slot.scope() } => { $slot }
        { $slot.uses(@_) } => { $slot }
        { $slot.drop() } => { drop!($slot) }
        { $slot.place() } => { &mut $slot }
        { $slot.confined() } => { &mut $slot }
        { $slot.used(@_) } => { &mut $slot }
        { $slot.lend($value) } => { &store!($slot, $value) }
        { $slot.lend_mut($value) } => { &mut store!($slot, $value) }
        { *&mut $place } => { $place }
        { *&$place } => { $place }
        { $slot.take_part(@_ |_it| &raw const $part) } => { __with!((_it,), (&mut $slot,), $part) }

        // Receivers, which may be moved or borrowed.
        { $slot.by(@_).0 } => { $slot }
        { $slot.hold($_, $value).0 } => { store!($slot, $value) }
        { $slot.part_by(@_ |_it| &$part, @_).0 } => { __with!((_it,), (&mut $slot,), $part) }
        { $_.locate($root, |_it| &$part, @_) } => { &mut __with!((_it,), ($root,), $part) }
        { $_.reserve($pointer) } => { reserve!(*$pointer) }
        { $slot.reserve($_, $value) } => { reserve!(store!($slot, $value)) }
        { if $_.changes() { @_ &raw mut $place } @_ } => { reserve!($place) }
        { $_.confine($reserved).0 } => { __confined!($reserved) }
        { __confined!(reserve!($place)) } => { $place }
        { __confined!($slot.take()) } => { $slot }
        { $slot.redeem().0 } => { $slot }
        { $_.access($slot).0 } => { $slot }
        { $_.confine_at($_, $slot).0 } => { $slot }
        { $base.__indexed(@_) } => { &indexed!($base) }
        { $base.__indexed_mut(@_) } => { &mut indexed!($base) }
        { match ($reserved, @_.tie((@values))) {
            (_it, (@names)) => if @_ { $call } else { $slot.finish_call(@_) } @_
        } } => { __finished!($slot, __with!((_it, @names), ($reserved, @values), $call)) }

        // What lets a macro see variables, change them and jump.
        { 'lent: { match @_ { @_ if break 'lent $code => @_ } } } => { $code }
        { 'typed: { $[match (_lent = $code)] } } => { $code }
        { match () { () => $code } } => { $code }
        { if $_.changes() { @_.only_if_unique(); $code } @_ } => { $code }
        { { let _expected = $[Flow::Value($code)] } } => { $code }
        { { let _initial @_ = $value; _initial } } => { $value }
        { __support::dropping(&&$_, $code) } => { $code }

        // Held blocks.
        { match match $room { _holder => $[|_outlet| $[async { @code }]] } @_ } => { __held!($room, { @code }) }
        { match $_.rooms($room) { $[|_outlet| $[async { @code }]] } } => { reserve!(__held!($room, { @code })) }
        { { let value = $value; _outlet.give(@_).await } } => { __extended!($value) }
        { { let @pattern = $value; _outlet.give(@_).await } } => { __let!({ let @pattern = $value; }) }
        { { let @pattern = $value else @_; _outlet.give(@_).await } } => { __let!({ let @pattern = $value; }) }
        { _outlet.give($code, @_).await } => { $code }
        { __held!(&mut store!($slot, @_), $code) } => { hold!($slot, $code) }
        { __held!(&mut @_ None, $code) } => { $code }
        { hold!($slot, __extended!($value)) } => { extend!($slot, $value) }
        { hold!($slot, __let!({ let @pattern = $value; })) } => { __let!({ let @pattern = extend!($slot, $value); }) }

        // The output of a macro that awaits.
        { __support::RanToItsEnd::into_inner($output) } => { $output }
        { match value { @_ Ok(value) => value, @_ } } => { value }

        // Patterns and struct literals that move out of a slot.
        { 'matched: { @head { @arms _ => ::core::unreachable @_ } } } => { @head { @arms } }
        { let @_ = match $value { @pattern => ::core @_ Some(@_), _ => @_ } } => { let @pattern = $value }
        { __support::read(&$binding) } => { $binding }
        { __support::Alias::new(&$binding, @_, @_) } => { __alias!($binding) }
        { { let _base; match (@path { @fields __support::then($last, _base = $base), .._base }) @_ } }
            => { @path { @fields $last, ..$base } }
        { match $values { (@names) => { let _base = $base; match (@path { @fields .._base }) @_ } @_ } }
            => { __with!((@names), $values, @path { @fields ..$base }) }

        // What only guides the types.
        { __support::then($value, @_) } => { $value }
        { __support::alike($value, @_) } => { $value }
        { __support::briefly($value, @_) } => { $value }
        { __support::briefly_mut($value, @_) } => { $value }
        { 'tied: { break 'tied $closure; @_ } } => { $closure }
        { const { @_ __support::timeless($path) } } => { $path }
        { const { __support::none($path) } } => { $path }
        { __support::until_exported($_, &mut $scope) } => { $scope }
        { __support::primitive($side) } => { $side }
        { __support::core_poll_fn($_, $written) } => { $written }
        { __support::unit() } => { () }
        { __support::broken() } => { break_value!() }
        { __support::compared($place).__now() } => { $place }
        { __support::assertion_failed } => { assertion_failed }
        { $_.tie($value) } => { $value }
        { $_.reporting($value) } => { $value }
        { $_.if_moved($value) } => { $value }
        { $_.was_moved($_, $value) } => { $value }
        { $pointer.cast_mut() } => { $pointer }
        { ::core::ptr::from_mut($pointer) } => { $pointer }

        { order.moves() } => { is_overloaded!() }
        { __support::dropping(&(@slots), $value) } => { __dropping!($value, @slots) }
        { <__support::Alternatives @_ } => { Alternatives::default() }
        { ::core::iter::IntoIterator::into_iter($iterable) } => { $iterable.into_iter() }
        { ::core::iter::Iterator::next(@_ $iterator.place()) } => { $iterator.next() }
        { loop {} } => { unreachable!() }
    }
}

fn statements() -> TokenStream {
    quote! {
        // Only rustc has a use for these.
        { if false @_ } => {}
        { use @_ } => {}
        { const _ @_ } => {}
        { let @_: __support::Variable; } => {}
        { loop {}; } => {}
        { $_.only_if_unique(); } => {}
        { $_.only_if_moved(); } => {}
        { $_.uses(@_); } => {}
        { $_.leave_if(@_); } => {}
        { let @_ = __support::read(@_); } => {}
        { let mut $_ = $_.get(); } => {}
        { $_ = $_.get(); } => {}

        { state = @_::$label; } => { jump!($label); }
        { continue 'poll; } => {}
        { let @pattern = __dropping!($value, @slots); } => { let @pattern = $value; drop!(@slots); }
        { let @pattern = __dropping!($value, @slots) else { @code }; }
            => { let @pattern = $value else { drop!(@slots); @code }; drop!(@slots); }

        // A pattern that has run somewhere else, and handed its bindings on in a tuple.
        { let @_ = __let!({ let @pattern = $value; }) @rest } => { let @pattern = $value @rest }
        { let @_ = match $value { @pattern => (@_) @_ }; } => { let @pattern = $value; }
        { let @_ = (match $value { @pattern => ::core @_ Some(@_), _ => @_ }) @rest }
            => { let @pattern = $value @rest }

        // A call that begins before the await, unless its receiver is reserved already.
        { $_.begin_call(@_ { let _it = __support::Reserved @_ }); } => {}
        { $_.begin_call(@_ { let _it = *@_ }); } => {}
        { $slot.begin_call(@_ { let _it = $root; async move { @_.tie($call) } }); }
            => { store!($slot, __begun!(__with!((_it,), ($root,), $call))); }
        { $slot.begin_call(@_ { async move { @_.tie($call) } }); } => { store!($slot, __begun!($call)); }

        // A macro that awaits is shown where its future starts.
        { $_.set(__support::Given @_); } => {}
        { $_.set(__support::Handover @_); } => {}
        { $_.set({ @_ __support::call_macro(@_) }); } => {}
        { $slot.set($[{ @_ { @call; __support::export(@_).await } }]); } => { store!($slot, scope_of!(@call)); }
        { let @_ = __support::exports_of(@_); } => {}
        { let @_ = match __support::exported_at_once(@_) { @_ }; } => {}
        { $_.set(__support::Given::outlet(@_)); } => {}
        { $_.set(__support::Exporter::NEW); } => {}
        { $slot.set($[{ @_ { @call; _outlet.give(@_).await } }]); } => { store!($slot, scope_of!(@call)); }
    }
}

/// An arm that moves out of a slot runs in its guard.
fn arms() -> TokenStream {
    quote! {
        { @pattern if { @code break 'matched $value } => @_ } => { @pattern => { @code $value } }
        { @head && { @code break 'matched $value } => @_ } => { @head => { @code $value } }
    }
}

pub struct Reducer<'a> {
    source: &'a Source,
    expressions: Rules,
    statements: Rules,
    arms: Rules,
}

impl<'a> Reducer<'a> {
    pub fn new(source: &'a Source) -> Self {
        let [expressions, statements, arms] = [expressions(), statements(), arms()].map(Rules::new);
        Self { source, expressions, statements, arms }
    }

    fn reduced(&self, expr: &mut Expr) -> Option<Expr> {
        if let Some([Expr::Tuple(names), values, code]) = as_word(expr, "__with").as_deref() {
            let (Expr::Tuple(values), mut code) = (bare(values), (*code).clone()) else {
                return None;
            };
            each_mut(&mut code, |it| {
                if let Some(at) = names.elems.iter().position(|name| our_name(name) == our_name(it))
                {
                    *it = values.elems[at].clone();
                }
            });
            return Some(code);
        }
        if let Expr::Macro(it) = expr {
            return self.lowered_macro(&it.mac);
        }
        let mut reduced = syn::parse2(self.expressions.apply(expr)?).ok()?;
        each_mut(&mut reduced, ungroup);
        Some(reduced)
    }

    /// The arguments of a known macro may have been lowered. It then becomes a call.
    fn lowered_macro(&self, call: &syn::Macro) -> Option<Expr> {
        let is_written = self
            .source
            .call_at(name_of(call).span())
            .is_some_and(|it| name_of(it) == name_of(call));
        if is_written && !idents(call.tokens.clone()).any(|it| is_ours(it.span())) {
            return None;
        }
        let (mut callee, tokens) = (call.path.clone(), &call.tokens);
        let last = callee.segments.last_mut()?;
        last.ident = format_ident!("{}{BANG}", last.ident);
        let args = match call.delimiter {
            MacroDelimiter::Bracket(_) => vec![syn::parse2(quote!([#tokens])).ok()?],
            _ => source::arguments(call),
        };
        Some(Expr::Call(ExprCall { args: args.into_iter().collect(), ..parse_quote!(#callee()) }))
    }

    fn reduced_statement(&self, stmt: &Stmt) -> Option<Vec<Stmt>> {
        Block::parse_within.parse2(self.statements.apply(stmt)?).ok()
    }
}

fn ungroup(expr: &mut Expr) {
    if let Expr::Group(it) = expr {
        *expr = take(&mut it.expr);
    }
}

/// Without the brackets that the compiler has added, or that the user no longer needs.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(it) => bare(&it.expr),
        Expr::Paren(it) => {
            let is_users =
                it.paren_token.span.join().source_text().is_some_and(|it| it.starts_with('('));
            let is_plain = matches!(*it.expr, Expr::Path(_) | Expr::Call(_) | Expr::Paren(_));
            if is_users && !is_plain { expr } else { bare(&it.expr) }
        }
        Expr::Block(it) if it.label.is_none() && is_ours(it.block.brace_token.span.join()) => {
            if let [Stmt::Expr(only, None)] = &it.block.stmts[..] {
                bare(only)
            } else {
                expr
            }
        }
        _ => expr,
    }
}

/// Some rules fit before the parts are reduced, and some after.
impl VisitMut for Reducer<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Some(reduced) = self.reduced(expr) {
            *expr = reduced;
        }
        visit_mut::visit_expr_mut(self, expr);
        *expr = bare(expr).clone();
        while let Some(reduced) = self.reduced(expr) {
            *expr = reduced;
        }
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        visit_mut::visit_expr_if_mut(self, branch);
        words::restore_else(branch);
    }

    fn visit_local_init_mut(&mut self, init: &mut syn::LocalInit) {
        visit_mut::visit_local_init_mut(self, init);
        init.diverge.iter_mut().for_each(|it| words::enclose(&mut it.1));
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        for stmt in std::mem::take(&mut block.stmts) {
            for mut stmt in self.reduced_statement(&stmt).unwrap_or(vec![stmt]) {
                if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = stmt {
                    stmt = Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs, mac }), semi_token);
                }
                self.visit_stmt_mut(&mut stmt);
                for mut stmt in self.reduced_statement(&stmt).unwrap_or(vec![stmt]) {
                    Each(ungroup).visit_stmt_mut(&mut stmt);
                    block.stmts.push(stmt);
                }
            }
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        if let Some(reduced) = self.arms.apply(arm).and_then(|it| syn::parse2(it).ok()) {
            *arm = reduced;
        }
        visit_mut::visit_arm_mut(self, arm);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
