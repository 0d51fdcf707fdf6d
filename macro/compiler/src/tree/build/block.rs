//! Builds blocks and statements.

use quote::ToTokens;
use syn::{Error, Item, Pat, Result, UseTree};

use super::macros::Position;
use super::scopes::Meaning;
use super::{Builder, simple_binding};
use crate::tokens::idents;
use crate::tree::{Access, Block, Class, Destructure, Expr, Refutability, Stmt, StmtKind};

impl Builder {
    pub fn block(&mut self, syntax: &syn::Block) -> Result<Block> {
        self.block_depth += 1;
        let built = self.scoped(|this| this.tracking(|this| this.statements(&syntax.stmts)));
        self.block_depth -= 1;
        let ((mut stmts, tail), awaits) = built?;
        if awaits {
            self.check_items_can_be_shared(syntax)?;
            stmts.retain(|stmt| match &stmt.kind {
                StmtKind::Item(item) => {
                    self.shared_items.push(item.clone());
                    false
                }
                _ => true,
            });
        }
        Ok(Block { span: syntax.brace_token.span.join(), stmts, tail, awaits })
    }

    fn statements(&mut self, syntax: &[syn::Stmt]) -> Result<(Vec<Stmt>, Option<Box<Expr>>)> {
        for (item, name) in items(syntax).filter_map(|item| Some((item, value_name(item)?))) {
            let is_constant = matches!(item, Item::Const(_));
            self.scopes
                .define(name, if is_constant { Meaning::Constant } else { Meaning::OtherItem });
        }
        let (mut stmts, mut tail) = (Vec::new(), None);
        for (position, stmt) in syntax.iter().enumerate() {
            let is_last = position + 1 == syntax.len();
            let (expr, has_semicolon) = match stmt {
                syn::Stmt::Local(local) => {
                    stmts.push(self.local(local)?);
                    continue;
                }
                syn::Stmt::Item(item) => {
                    stmts.push(Stmt { kind: self.item(item)?, awaits: false });
                    continue;
                }
                syn::Stmt::Expr(expr, semicolon) => (self.expr(expr)?, semicolon.is_some()),
                syn::Stmt::Macro(call) => {
                    if let Some(lets) = super::macros::pinning_statements(&call.mac) {
                        for local in &lets {
                            stmts.push(self.local(local)?);
                        }
                        continue;
                    }
                    if let Some(declaring) =
                        self.declaring_macro(&call.mac, &syntax[position + 1..])?
                    {
                        stmts.extend(declaring);
                        continue;
                    }
                    let is_tail = is_last && call.semi_token.is_none();
                    let position = if is_tail { Position::Expression } else { Position::Statement };
                    (self.node(|this| this.macro_call(&call.mac, position))?, !is_tail)
                }
            };
            let awaits = expr.awaits;
            match (has_semicolon, is_last) {
                (true, _) => stmts.push(Stmt { kind: StmtKind::Semi(expr), awaits }),
                (false, false) => stmts.push(Stmt { kind: StmtKind::Unit(expr), awaits }),
                (false, true) => tail = Some(Box::new(expr)),
            }
        }
        Ok((stmts, tail))
    }

    pub fn local(&mut self, local: &syn::Local) -> Result<Stmt> {
        let (kind, awaits) = self.tracking(|this| this.local_kind(local))?;
        Ok(Stmt { kind, awaits })
    }

    fn local_kind(&mut self, local: &syn::Local) -> Result<StmtKind> {
        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some((*typed.ty).clone())),
            pattern => (pattern, None),
        };
        let value = local.init.as_ref().map(|init| &*init.expr);
        let otherwise = local.init.as_ref().and_then(|init| init.diverge.as_ref());

        if let (Some(name), None) = (simple_binding(pattern), otherwise) {
            let class = match (&ty, value) {
                (Some(ty), _) => Class::of_type(ty),
                (None, Some(value)) => Class::of_value(value),
                (None, None) => Class::Unknown,
            };
            let init = value.map(|value| self.expr(value)).transpose()?;
            let variable = self.declare(&name.ident, name.mutability.is_some(), class);
            self.variables[variable.0].initialised = init.is_some();
            return Ok(StmtKind::Bind { variable, pattern: name.to_token_stream(), ty, init });
        }

        let init = value.map(|value| self.place(value, Access::Pattern)).transpose()?;
        let otherwise = otherwise.map(|(_, block)| self.expr(block)).transpose()?;
        let refutability = match otherwise {
            Some(_) => Refutability::Refutable,
            None => Refutability::Irrefutable,
        };
        let pattern = self.pattern(pattern, refutability)?;
        match &init {
            Some(init) => self.note_refs(init, &pattern),
            None => {
                for binding in &pattern.bindings {
                    self.variables[binding.variable.0].initialised = false;
                }
            }
        }
        Ok(StmtKind::Destructure(Box::new(Destructure { pattern, ty, init, otherwise })))
    }

    fn item(&mut self, item: &Item) -> Result<StmtKind> {
        match item {
            Item::Macro(definition) if definition.ident.is_some() => self.local_macro(definition),
            _ => Ok(StmtKind::Item(item.to_token_stream())),
        }
    }

    /// The items of a block with an await move to the top of the poll function. That must not let
    /// them capture a name elsewhere in the body.
    fn check_items_can_be_shared(&self, block: &syn::Block) -> Result<()> {
        if self.block_depth == 0 {
            return Ok(());
        }
        let refuse = |culprit: &dyn ToTokens| {
            let message = "#[unsugar] cannot confine this name to a block that has an await; \
                           move the item to the top of the function, or rename it";
            Err(Error::new_spanned(culprit, message))
        };
        let mut names = Vec::new();
        for item in items(&block.stmts) {
            match item {
                Item::Use(import) => {
                    if let Err(glob) = imported_names(&import.tree, &mut names) {
                        return refuse(glob);
                    }
                }
                _ => names.extend(value_name(item).or(type_name(item))),
            }
        }
        for name in names {
            let count = |tokens| idents(tokens).filter(|ident| ident == name).count();
            if count(self.whole_body.clone()) > count(block.to_token_stream()) {
                return refuse(name);
            }
        }
        Ok(())
    }
}

fn items(stmts: &[syn::Stmt]) -> impl Iterator<Item = &Item> {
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

fn imported_names<'t>(
    tree: &'t UseTree,
    names: &mut Vec<&'t syn::Ident>,
) -> std::result::Result<(), &'t syn::UseGlob> {
    match tree {
        UseTree::Path(path) if matches!(&*path.tree, UseTree::Name(name) if name.ident == "self") =>
        {
            names.push(&path.ident);
        }
        UseTree::Path(path) => imported_names(&path.tree, names)?,
        UseTree::Name(name) => names.push(&name.ident),
        UseTree::Rename(rename) => names.extend((rename.rename != "_").then_some(&rename.rename)),
        UseTree::Glob(glob) => return Err(glob),
        UseTree::Group(group) => {
            group.items.iter().try_for_each(|item| imported_names(item, names))?;
        }
    }
    Ok(())
}
