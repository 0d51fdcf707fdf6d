//! The items of the body. Those of a block with an await move to the top of the poll function, which
//! must not change what any name means.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Error, Item, Macro, Result, UseTree};

use super::Builder;
use super::macros::name_of;
use super::scopes::Meaning;
use crate::tokens::{idents, is_capitalised, rewrite, text};
use crate::tree::StmtKind;

impl Builder {
    /// Brings the items among these statements into scope.
    pub fn declare_items(&mut self, stmts: &[syn::Stmt]) {
        for item in items(stmts) {
            match (item, value_name(item)) {
                (Item::Const(_), Some(name)) => self.scopes.define(name, Meaning::Constant),
                (_, Some(name)) => self.scopes.define(name, Meaning::OtherItem),
                (Item::Use(import), _) => self.import(&import.tree, stmts),
                _ => {}
            }
        }
    }

    fn import(&mut self, tree: &UseTree, stmts: &[syn::Stmt]) {
        let is_std = matches!(tree, UseTree::Path(path) if is_std_crate(&path.ident));
        for name in imports(tree).names {
            if !is_std {
                self.imported.insert(text(name));
            }
            // A module does not hide a variable, and a function does.
            if self.scopes.resolve(name).is_some()
                && calls(quote!(#(#stmts)*), Callee::Function).contains_key(&text(name))
            {
                self.scopes.define(name, Meaning::OtherItem);
            }
        }
    }

    /// Whether a statement macro is known to expand to items. Only the outermost block can share
    /// items whose names are unknown.
    pub fn declares_items(&self, call: &Macro) -> bool {
        let known = ["bitflags", "lazy_static", "pin_project", "task_local", "thread_local"];
        self.block_depth == 1 && known.iter().any(|name| name_of(call) == name)
    }

    pub fn item(&mut self, item: &Item) -> Result<StmtKind> {
        match item {
            Item::Macro(definition) if definition.ident.is_some() => self.local_macro(definition),
            _ => Ok(StmtKind::Item(item.to_token_stream())),
        }
    }

    /// For a block that has an await.
    pub fn check_items_can_be_shared(&self, block: &syn::Block) -> Result<()> {
        for item in items(&block.stmts).rev() {
            if let Item::Macro(syn::ItemMacro { ident: Some(name), .. }) = item {
                if self.redefined_macros.contains(&text(name)) {
                    let message = "#[unsugar] cannot let a macro's name change its meaning in the \
                                   middle of the function; rename this macro";
                    return Err(Error::new(name.span(), message));
                }
            }
            if let Some(culprit) = self.escaping(item, block).filter(|_| self.block_depth > 0) {
                let message = "#[unsugar] cannot confine this name to a block that has an await; \
                               move the item to the top of the function, or rename it";
                return Err(Error::new_spanned(culprit, message));
            }
        }
        Ok(())
    }

    /// The part of an item that could mean something outside its block.
    fn escaping(&self, item: &Item, block: &syn::Block) -> Option<TokenStream> {
        let (whole, block) = (&self.whole_body, &block.to_token_stream());
        let count = |name: &Ident, tokens: &TokenStream| {
            idents(tokens.clone()).filter(|it| it == name).count()
        };
        let Imports { mut names, glob, has_anonymous } = match item {
            Item::Use(import) => imports(&import.tree),
            _ => Imports::default(),
        };
        // An import that nothing names is a trait, and takes part in resolving method calls.
        if has_anonymous || names.iter().any(|name| is_capitalised(name) && count(name, block) == 1)
        {
            let everywhere = calls(whole.clone(), Callee::Method);
            if calls(block.clone(), Callee::Method)
                .iter()
                .any(|(name, inside)| everywhere.get(name) > Some(inside))
            {
                return Some(item.to_token_stream());
            }
        }
        names.extend(value_name(item).or(type_name(item)));
        let name = names.into_iter().find(|name| count(name, whole) > count(name, block));
        glob.map(ToTokens::to_token_stream).or(name.map(ToTokens::to_token_stream))
    }
}

pub fn is_std_crate(name: &Ident) -> bool {
    name == "std" || name == "core" || name == "alloc"
}

#[derive(PartialEq, Eq)]
enum Callee {
    Function,
    Method,
}

/// How often each name is called.
fn calls(tokens: TokenStream, callee: Callee) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    rewrite(tokens, &mut |tokens, at| {
        let is_method =
            matches!(tokens[..at].last(), Some(TokenTree::Punct(it)) if it.as_char() == '.');
        if let [TokenTree::Ident(name), TokenTree::Group(arguments), ..] = &tokens[at..] {
            if arguments.delimiter() == Delimiter::Parenthesis
                && is_method == (callee == Callee::Method)
            {
                *counts.entry(text(name)).or_default() += 1;
            }
        }
        None
    });
    counts
}

fn items(stmts: &[syn::Stmt]) -> impl DoubleEndedIterator<Item = &Item> {
    stmts.iter().filter_map(|stmt| match stmt {
        syn::Stmt::Item(item) => Some(item),
        _ => None,
    })
}

fn value_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Fn(function) => Some(&function.sig.ident),
        Item::Const(constant) if constant.ident != "_" => Some(&constant.ident),
        Item::Static(global) => Some(&global.ident),
        _ => None,
    }
}

fn type_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Enum(item) => Some(&item.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Mod(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

#[derive(Default)]
struct Imports<'t> {
    names: Vec<&'t Ident>,
    glob: Option<&'t syn::UseGlob>,
    /// Whether something is imported `as _`.
    has_anonymous: bool,
}

fn imports(tree: &UseTree) -> Imports<'_> {
    let (mut imports, mut pending) = (Imports::default(), vec![(tree, None)]);
    while let Some((tree, module)) = pending.pop() {
        match tree {
            UseTree::Path(path) => pending.push((&path.tree, Some(&path.ident))),
            UseTree::Group(group) => pending.extend(group.items.iter().map(|it| (it, module))),
            UseTree::Name(name) if name.ident == "self" => imports.names.extend(module),
            UseTree::Name(name) => imports.names.push(&name.ident),
            UseTree::Rename(rename) if rename.rename == "_" => imports.has_anonymous = true,
            UseTree::Rename(rename) => imports.names.push(&rename.rename),
            UseTree::Glob(glob) => imports.glob = Some(glob),
        }
    }
    imports
}
