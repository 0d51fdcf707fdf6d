//! Settles `#[cfg]` inside async functions, which rustc leaves in an attribute's input.
//!
//! The item is emitted twice, under a condition and under its negation, with that condition
//! resolved. rustc keeps one of the two, and the attribute runs again on it.

mod selection;

use std::collections::VecDeque;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Expr, FnArg, ImplItem, Item, Meta, Pat, Signature, Stmt, Token, TraitItem,
};

use super::attributes::{Kind, is_ours, kind};
use super::spelling::macros::{Grammar, Known, name_of};
use super::tokens::{idents, is_mark, rewrite_trees, text};
use selection::Selection;

/// The first condition in the item, and the item as it is when that holds and when it does not.
pub fn split(item: &Item) -> Option<(TokenStream, Item, Item)> {
    let mut resolver = Resolver { condition: None, holds: true };
    let mut enabled = item.clone();
    resolver.item(&mut enabled);
    let condition = resolver.condition.clone()?;
    let mut disabled = item.clone();
    Resolver { holds: false, ..resolver }.item(&mut disabled);
    Some((condition, enabled, disabled))
}

/// The condition under which an attribute keeps its node, if it is a `cfg` or may stand for one.
fn condition_of(attribute: &Meta) -> Option<TokenStream> {
    let Meta::List(list) = attribute else { return None };
    let name = text(list.path.get_ident()?);
    if name != "cfg_attr" {
        return (name == "cfg").then(|| list.tokens.clone());
    }
    let (premise, attributes) = list.parse_args_with(premise_and_attributes).ok()?;
    let conditions: Vec<_> = attributes.iter().filter_map(condition_of).collect();
    (!conditions.is_empty()).then(|| quote!(any(not(#premise), all(#(#conditions),*))))
}

/// The arguments of `cfg_attr`.
fn premise_and_attributes(
    input: ParseStream<'_>,
) -> syn::Result<(TokenStream, Punctuated<Meta, Token![,]>)> {
    let mut premise = TokenStream::new();
    while input.parse::<Option<Token![,]>>()?.is_none() {
        premise.extend([input.parse::<TokenTree>()?]);
    }
    Ok((premise, Punctuated::parse_terminated(input)?))
}

/// What is left of an attribute whose condition holds.
fn without_conditions(attribute: &Meta) -> Option<Meta> {
    let (Meta::List(list), Some(_)) = (attribute, condition_of(attribute)) else {
        return Some(attribute.clone());
    };
    let (premise, attributes) = list.parse_args_with(premise_and_attributes).ok()?;
    let others: Vec<_> = attributes.iter().filter_map(without_conditions).collect();
    let tokens = quote!(#premise #(, #others)*);
    (!others.is_empty()).then(|| Meta::List(syn::MetaList { tokens, ..list.clone() }))
}

fn mentions_async(method: &impl ToTokens) -> bool {
    idents(method.to_token_stream()).any(|it| it == "async")
}

struct Resolver {
    condition: Option<TokenStream>,
    holds: bool,
}

impl Resolver {
    fn item(&mut self, item: &mut Item) {
        match item {
            Item::Fn(it) => self.function(&it.attrs, &mut it.sig, Some(&mut it.block)),
            Item::Impl(block) => block.items.retain_mut(|item| match item {
                ImplItem::Fn(method) if mentions_async(&*method) => {
                    let stays = self.keeps(Some(&mut method.attrs));
                    self.function(&method.attrs, &mut method.sig, Some(&mut method.block));
                    stays
                }
                _ => true,
            }),
            Item::Trait(block) => block.items.retain_mut(|item| match item {
                TraitItem::Fn(method) if method.default.is_some() && mentions_async(&*method) => {
                    let stays = self.keeps(Some(&mut method.attrs));
                    self.function(&method.attrs, &mut method.sig, method.default.as_mut());
                    stays
                }
                _ => true,
            }),
            _ => {}
        }
    }

    /// Another attribute macro sees every parameter, as natively, and then we see its output.
    fn function(
        &mut self,
        attributes: &[Attribute],
        signature: &mut Signature,
        body: Option<&mut Block>,
    ) {
        if !attributes.iter().any(|it| !is_ours(it) && kind(&it.meta) == Kind::Macro) {
            self.visit_signature_mut(signature);
        }
        body.into_iter().for_each(|it| self.visit_block_mut(it));
    }

    /// Removes our condition from the attributes, and tells whether their node stays.
    fn keeps(&mut self, attributes: Option<&mut Vec<Attribute>>) -> bool {
        let Some(attributes) = attributes else { return true };
        let mut is_conditional = false;
        attributes.retain_mut(|attribute| {
            if condition_of(&attribute.meta).is_none_or(|it| !self.is_ours(&it)) {
                return true;
            }
            is_conditional = true;
            without_conditions(&attribute.meta).map(|rest| attribute.meta = rest).is_some()
        });
        self.holds || !is_conditional
    }

    /// Whether this is the condition being settled. The first one is.
    fn is_ours(&mut self, theirs: &TokenStream) -> bool {
        self.condition.get_or_insert_with(|| theirs.clone()).to_string() == theirs.to_string()
    }

    fn filter<T, P: Default>(
        &mut self,
        list: &mut Punctuated<T, P>,
        attributes: impl Fn(&mut T) -> Option<&mut Vec<Attribute>>,
    ) {
        let pairs = std::mem::take(list).into_pairs();
        *list = pairs
            .filter_map(|mut pair| self.keeps(attributes(pair.value_mut())).then_some(pair))
            .collect();
    }
}

impl VisitMut for Resolver {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_signature_mut(&mut self, signature: &mut Signature) {
        self.filter(&mut signature.inputs, |input| match input {
            FnArg::Receiver(receiver) => Some(&mut receiver.attrs),
            FnArg::Typed(typed) => Some(&mut typed.attrs),
        });
        self.filter(&mut signature.generics.params, |parameter| match parameter {
            syn::GenericParam::Lifetime(it) => Some(&mut it.attrs),
            syn::GenericParam::Type(it) => Some(&mut it.attrs),
            syn::GenericParam::Const(it) => Some(&mut it.attrs),
        });
        visit_mut::visit_signature_mut(self, signature);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain_mut(|stmt| self.keeps(attributes_of_statement(stmt)));
        let mut stmts = VecDeque::from(std::mem::take(&mut block.stmts));
        while let Some(stmt) = stmts.pop_front() {
            // Whether it ends the block is known only once the later ones are settled.
            let is_last = stmts.is_empty();
            match Selection::of(&stmt, is_last)
                .filter(|_| is_last || !stmts.iter_mut().all(may_vanish))
            {
                Some(it) if self.is_ours(it.condition()) => it.settle(self.holds, &mut block.stmts),
                _ => block.stmts.push(stmt),
            }
        }
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Array(it) => self.filter(&mut it.elems, attributes_of),
            Expr::Tuple(it) => self.filter(&mut it.elems, attributes_of),
            Expr::Call(it) => self.filter(&mut it.args, attributes_of),
            Expr::MethodCall(it) => self.filter(&mut it.args, attributes_of),
            Expr::Struct(it) => self.filter(&mut it.fields, |field| Some(&mut field.attrs)),
            Expr::Closure(it) => self.filter(&mut it.inputs, attributes_of_pattern),
            Expr::Match(it) => it.arms.retain_mut(|arm| self.keeps(Some(&mut arm.attrs))),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    /// The blocks among the operands and handlers of `join!` and `select!` are ordinary code.
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let grammar = Known::named(&text(name_of(call))).map(|it| it.grammar);
        if !matches!(grammar, Some(Grammar::Join | Grammar::TryJoin | Grammar::Select)) {
            return;
        }
        call.tokens = rewrite_trees(call.tokens.clone(), &mut |tokens, at| {
            let TokenTree::Group(group) = &tokens[at] else { return None };
            let has_a_condition = idents(group.stream()).any(|it| text(&it).starts_with("cfg"));
            if has_a_condition && tokens[..at].last().is_some_and(|it| is_mark(it, "!")) {
                // They are the tokens of another macro.
                return Some(group.to_token_stream());
            }
            let block = has_a_condition.then(|| syn::parse2(group.to_token_stream()).ok());
            let mut block = block.flatten()?;
            self.visit_block_mut(&mut block);
            Some(block.into_token_stream())
        });
    }

    fn visit_pat_struct_mut(&mut self, pattern: &mut syn::PatStruct) {
        self.filter(&mut pattern.fields, |field| Some(&mut field.attrs));
        visit_mut::visit_pat_struct_mut(self, pattern);
    }
}

macro_rules! own_attributes {
    ($node:ident: $kind:ident in $($variant:ident)*) => {
        match $node {
            $($kind::$variant(it) => Some(&mut it.attrs),)*
            _ => None,
        }
    };
}

fn attributes_of_statement(stmt: &mut Stmt) -> Option<&mut Vec<Attribute>> {
    match stmt {
        Stmt::Local(local) => Some(&mut local.attrs),
        Stmt::Macro(call) => Some(&mut call.attrs),
        Stmt::Expr(expr, _) => attributes_of(expr),
        // It may hide a variable, or keep the statement before it from being the tail.
        Stmt::Item(item) => attributes_of_item(item),
    }
}

fn may_vanish(stmt: &mut Stmt) -> bool {
    Selection::of(stmt, true).is_some()
        || attributes_of_statement(stmt)
            .is_some_and(|all| all.iter().any(|it| condition_of(&it.meta).is_some()))
}

pub fn attributes_of_item(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    own_attributes!(item: Item in Const Enum ExternCrate Fn ForeignMod Impl Macro Mod Static Struct Trait TraitAlias Type Union Use)
}

fn attributes_of_pattern(pattern: &mut Pat) -> Option<&mut Vec<Attribute>> {
    own_attributes!(pattern: Pat in Ident Macro Paren Reference Slice Struct Tuple TupleStruct Type Wild)
}

fn attributes_of(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
    match expr {
        // syn gives a statement's attributes to its leftmost operand.
        Expr::Assign(syn::ExprAssign { attrs, left, .. })
        | Expr::Binary(syn::ExprBinary { attrs, left, .. })
        | Expr::Cast(syn::ExprCast { attrs, expr: left, .. })
        // And those of a macro's fragment are inside it.
        | Expr::Group(syn::ExprGroup { attrs, expr: left, .. }) => {
            if attrs.is_empty() {
                attributes_of(left)
            } else {
                Some(attrs)
            }
        }
        _ => own_attributes! {
            expr: Expr in
            Array Async Await Block Break Call Closure Const Continue Field ForLoop
            If Index Let Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat
            Return Struct Try Tuple Unary Unsafe While
        },
    }
}
