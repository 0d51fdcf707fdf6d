//! The items of the body. Those of a block with an await move to the top of the poll function, which
//! must not change what any name means.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Error, Item, Macro, Result, TraitItem, UseTree};

use super::Builder;
use super::imports::{Imports, Leaf};
use super::scopes::Meaning;
use crate::front::own_macros::Expansion;
use crate::front::spelling::is_capitalised;
use crate::front::spelling::macros::{Known, declares_items, is_std_crate};
use crate::front::tokens::{idents, macro_before, rewrite, text};
use crate::hir::{InnerImport, StmtKind, names_in_strings};

impl Builder {
    /// Brings the items among these statements into scope.
    pub fn declare_items(&mut self, stmts: &[syn::Stmt]) {
        for item in items(stmts) {
            self.item_names.extend(declared_names(item).into_iter().map(text));
            match (item, value_name(item)) {
                (Item::Const(_), Some(name)) => self.scopes.define(name, Meaning::Constant),
                (_, Some(name)) => self.scopes.define(name, Meaning::OtherItem),
                (Item::ForeignMod(_), _) => {
                    declared_names(item)
                        .iter()
                        .for_each(|it| self.scopes.define(it, Meaning::OtherItem));
                }
                (Item::Use(import), _) => self.import(&import.tree, stmts),
                _ => {}
            }
        }
    }

    fn import(&mut self, tree: &UseTree, stmts: &[syn::Stmt]) {
        let is_std = matches!(tree, UseTree::Path(path) if is_std_crate(&path.ident));
        for leaf in Imports::of(tree).leaves {
            let name = leaf.name();
            if !is_std {
                self.imported.insert(text(name));
            }
            // A module does not hide a variable, and a function or a constant does. The probe
            // confirms the first guess, and a wrong second one leaves the name unresolved.
            if self.scopes.resolve(name).is_some()
                && (is_capitalised(leaf.last()) || is_called(name, quote!(#(#stmts)*)))
            {
                self.scopes.define(name, Meaning::OtherItem);
            }
        }
    }

    /// Whether a statement macro is known to expand to items. Only the outermost block can share
    /// items whose names are unknown.
    pub fn declares_items(&self, call: &Macro) -> bool {
        let gives_items = self.expansion_of(call) == Some(Expansion::Items);
        self.block_depth == 1 && (gives_items || declares_items(call))
    }

    /// `scope` has the statements of its block from this one on.
    pub fn item(&mut self, item: &Item, scope: &[syn::Stmt]) -> Result<StmtKind> {
        match item {
            Item::Macro(definition) if definition.ident.is_some() => {
                self.local_macro(definition, scope)
            }
            _ => Ok(StmtKind::Item(item.to_token_stream())),
        }
    }

    /// For a block that has an await.
    pub fn check_items_can_be_shared(&mut self, block: &syn::Block) -> Result<()> {
        for (position, stmt) in block.stmts.iter().enumerate().rev() {
            let syn::Stmt::Item(item) = stmt else { continue };
            if let Item::Macro(syn::ItemMacro { ident: Some(name), .. }) = item {
                if self.redefined_macros.contains(&text(name)) {
                    let message = "#[unsugar] cannot let a macro's name change its meaning in the \
                                   middle of the function; rename this macro";
                    return Err(Error::new(name.span(), message));
                }
                let is_bound = self.bound_macros.contains(&text(name));
                let earlier = &block.stmts[..position];
                if is_bound || self.block_depth > 0 || self.may_call(quote!(#(#earlier)*), name) {
                    self.exposed_macros.push(name.clone());
                }
            }
            if self.block_depth > 0 {
                if let Some(culprit) = self.escaping(item, block) {
                    return Err(unconfined(culprit));
                }
                self.inner_items.push(item.clone());
            }
        }
        Ok(())
    }

    /// The macro of std that a bare call of this name is taken for.
    pub fn macro_of_std(&self, name: &Ident) -> Option<Known> {
        Known::named(&text(name)).filter(|it| it.is_from_std() && !self.options.has_own(name))
    }

    /// How many calls there are of macros that could name anything.
    pub fn unknown_calls(&self, tokens: &TokenStream) -> usize {
        called_macros(tokens.clone()).iter().filter(|it| self.macro_of_std(it).is_none()).count()
    }

    /// Whether the tokens call the macro of this name, or one that could.
    fn may_call(&self, tokens: TokenStream, name: &Ident) -> bool {
        called_macros(tokens).iter().any(|it| it == name || self.macro_of_std(it).is_none())
    }

    /// The part of an item that could mean something outside its block.
    fn escaping(&self, item: &Item, block: &syn::Block) -> Option<TokenStream> {
        let whole = &self.whole_body;
        let block = &match item {
            Item::Use(_) => blocks_with(item, whole),
            _ => block.to_token_stream(),
        };
        let count = |name: &Ident, tokens: &TokenStream| {
            let names = idents(tokens.clone()).chain(names_in_strings(tokens.clone()));
            names.filter(|it| text(it) == text(name)).count()
        };
        let mut names = declared_names(item);
        // A trait in scope takes part in resolving the names of its members.
        if let Item::Trait(definition) = item {
            if !definition.items.is_empty() && self.unknown_calls(whole) > self.unknown_calls(block)
            {
                return Some(definition.ident.to_token_stream());
            }
            for member in &definition.items {
                match member {
                    TraitItem::Fn(function) => names.push(&function.sig.ident),
                    TraitItem::Const(constant) => names.push(&constant.ident),
                    TraitItem::Type(_) => {}
                    unknown => return Some(unknown.to_token_stream()),
                }
            }
        }
        let name = names.into_iter().find(|name| count(name, whole) > count(name, block));
        name.map(ToTokens::to_token_stream)
    }

    /// The item of an inner block, other than `import`, with which one of its paths begins.
    pub fn inner_root(&self, import: &Item, leaf: &Leaf<'_>) -> Option<&Item> {
        let mut others = self.inner_items.iter().filter(|&it| !std::ptr::eq(it, import));
        others.find(|it| declared_names(it).contains(&leaf.path[0]))
    }

    /// The paths that inner blocks with an await import. Any of them could be a trait's.
    pub fn inner_imports(&self) -> Result<Vec<InnerImport>> {
        let (mut paths, mut names) = (Vec::new(), HashSet::new());
        for item in &self.inner_items {
            let Item::Use(import) = item else { continue };
            let Imports { leaves, globs } = Imports::of(&import.tree);
            for (before, glob) in globs {
                // In the machine it stands beside the body's other items, and would give way to them.
                let may_have_items =
                    self.has_item_macro || self.has_statement_macro || !self.item_names.is_empty();
                if before.path.is_empty() || may_have_items {
                    return Err(unconfined(glob));
                }
                paths.push(InnerImport::Glob(
                    before.to_path(import.leading_colon),
                    glob.star_token.span,
                ));
            }
            for leaf in leaves {
                let (path, name) = (leaf.to_path(import.leading_colon), leaf.name());
                // A path that begins in an inner block means nothing at the top of the witness.
                match self.inner_root(item, &leaf) {
                    // Several blocks may have the same import.
                    None if !names.insert(quote!(#path #name).to_string()) => {}
                    None => paths.push(InnerImport::One(path, name.clone())),
                    Some(Item::Enum(_)) => {}
                    Some(_) if !is_capitalised(leaf.last()) => {}
                    Some(_) => return Err(unconfined(leaf.last())),
                }
            }
        }
        Ok(paths)
    }
}

/// The outermost blocks of the body that have this import.
fn blocks_with(import: &Item, body: &TokenStream) -> TokenStream {
    struct Search(String, TokenStream);

    impl Visit<'_> for Search {
        fn visit_block(&mut self, block: &syn::Block) {
            match items(&block.stmts).any(|it| it.to_token_stream().to_string() == self.0) {
                true => block.to_tokens(&mut self.1),
                false => visit::visit_block(self, block),
            }
        }
    }

    let mut search = Search(import.to_token_stream().to_string(), TokenStream::new());
    syn::parse2(body.clone()).iter().for_each(|it| search.visit_block(it));
    search.1
}

fn unconfined(culprit: impl ToTokens) -> Error {
    let message = "#[unsugar] cannot confine this name to a block that has an await; \
                   move the item to the top of the function, or rename it";
    Error::new_spanned(culprit, message)
}

/// The names of the macros that the tokens call, at any depth and in any position.
pub fn called_macros(tokens: TokenStream) -> Vec<Ident> {
    let (tokens, mut names) = (Vec::from_iter(tokens), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(inner) = token {
            names.extend(macro_before(&tokens[..at]).map(|it| it.1.clone()));
            names.extend(called_macros(inner.stream()));
        }
    }
    names
}

/// Whether a function of this name is called.
fn is_called(name: &Ident, tokens: TokenStream) -> bool {
    let mut is_called = false;
    rewrite(tokens, &mut |tokens, at| {
        let is_method =
            matches!(tokens[..at].last(), Some(TokenTree::Punct(it)) if it.as_char() == '.');
        if let [TokenTree::Ident(callee), TokenTree::Group(arguments), ..] = &tokens[at..] {
            is_called |= !is_method
                && arguments.delimiter() == Delimiter::Parenthesis
                && text(callee) == text(name);
        }
        None
    });
    is_called
}

pub fn items(stmts: &[syn::Stmt]) -> impl DoubleEndedIterator<Item = &Item> {
    stmts.iter().filter_map(|stmt| match stmt {
        syn::Stmt::Item(item) => Some(item),
        _ => None,
    })
}

pub fn declared_names(item: &Item) -> Vec<&Ident> {
    match item {
        Item::Use(import) => Imports::of(&import.tree).names().collect(),
        Item::ForeignMod(block) => block.items.iter().filter_map(foreign_name).collect(),
        _ => value_name(item).or(type_name(item)).into_iter().collect(),
    }
}

fn foreign_name(item: &syn::ForeignItem) -> Option<&Ident> {
    match item {
        syn::ForeignItem::Fn(function) => Some(&function.sig.ident),
        syn::ForeignItem::Static(global) => Some(&global.ident),
        _ => None,
    }
}

fn value_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Fn(function) => Some(&function.sig.ident),
        Item::Const(constant) if constant.ident != "_" => Some(&constant.ident),
        Item::Static(global) => Some(&global.ident),
        Item::Struct(it) if !matches!(it.fields, syn::Fields::Named(_)) => Some(&it.ident),
        _ => None,
    }
}

fn type_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Enum(item) => Some(&item.ident),
        Item::ExternCrate(item) => Some(item.rename.as_ref().map_or(&item.ident, |it| &it.1)),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Mod(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}
