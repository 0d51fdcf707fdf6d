//! Walks a target's modules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Ident, ImplItem, Item, ItemMod, Lit, LitStr};
use unsugar_compiler::outline::AsyncFn;

use super::{Cfg, Files, Function, SourceFile, normalized};
use crate::compile::Target;

#[derive(Default)]
pub struct Scan {
    pub functions: Vec<Function>,
    /// Every directory that the path of some module passes through.
    pub directories: BTreeSet<PathBuf>,
}

pub fn scan(target: &Rc<Target>, cfg: &Cfg, files: &mut Files) -> Scan {
    let (scan, scope, open, home) = Default::default();
    let mut scanner = Scanner { target, cfg, files, scan, scope, open, home };
    scanner.file(target.root(), None);
    scanner.scan
}

/// Where the files of a module's children are.
#[derive(Clone, Default)]
struct Home {
    /// What `#[path]` is relative to.
    directory: PathBuf,
    /// In `a.rs`, as opposed to `a/mod.rs`, the other children are in `a/`.
    subdirectory: Option<String>,
}

impl Home {
    fn of_children(&self) -> PathBuf {
        self.directory.join(self.subdirectory.as_deref().unwrap_or_default())
    }
}

struct Scanner<'a> {
    target: &'a Rc<Target>,
    cfg: &'a Cfg,
    files: &'a mut Files,
    scan: Scan,
    scope: Vec<String>,
    /// The files that are being walked, innermost last.
    open: Vec<Rc<SourceFile>>,
    home: Home,
}

impl Scanner<'_> {
    fn file(&mut self, path: &Path, subdirectory: Option<String>) {
        let Some(file) = path.is_file().then(|| self.files.get(path)).flatten() else { return };
        let is_cycle = self.open.iter().any(|open| Rc::ptr_eq(open, &file));
        if is_cycle || !self.cfg.configure(&mut file.syntax.attrs.clone()) {
            return;
        }
        self.scan.directories.extend(path.ancestors().skip(1).map(normalized));
        let directory = path.parent().unwrap_or(path).to_owned();
        self.open.push(file.clone());
        self.items(&file.syntax.items, Home { directory, subdirectory });
        self.open.pop();
    }

    fn items(&mut self, items: &[Item], home: Home) {
        let outer = std::mem::replace(&mut self.home, home);
        items.iter().for_each(|item| self.visit_item(item));
        self.home = outer;
    }

    fn within(&mut self, name: &Ident, walk: impl FnOnce(&mut Self)) {
        self.scope.push(name.unraw().to_string());
        walk(self);
        self.scope.pop();
    }

    fn module(&mut self, module: &ItemMod, attributes: &[Attribute]) {
        let name = module.ident.unraw().to_string();
        // Before the build, several `cfg_attr`s may each give a path.
        let paths = attributes.iter().filter_map(path_attribute);
        let paths: Vec<_> = paths.map(|path| self.home.directory.join(path)).collect();
        let usual = self.home.of_children().join(&name);
        if let Some((_, items)) = &module.content {
            let directory = paths.into_iter().next().unwrap_or(usual);
            return self.items(items, Home { directory, subdirectory: None });
        }
        let is_settled = matches!(self.cfg, Cfg::Known(_));
        for path in paths.iter().take(if is_settled { 1 } else { paths.len() }) {
            self.file(path, None);
        }
        if paths.is_empty() || !is_settled {
            self.file(&usual.with_extension("rs"), Some(name));
            self.file(&usual.join("mod.rs"), None);
        }
    }

    /// Macros such as `cfg_if!` pass on the items in their braces.
    fn macro_body(&mut self, tokens: TokenStream) {
        if let Ok(file) = syn::parse2::<syn::File>(tokens.clone()) {
            return self.items(&file.items, self.home.clone());
        }
        // Of `if #[cfg(a)] { .. } else { .. }`, only the first branch that applies is compiled.
        let mut applies = true;
        for token in tokens {
            let TokenTree::Group(group) = token else { continue };
            if let Ok(list) = syn::parse2::<syn::MetaList>(group.stream()) {
                applies = !list.path.is_ident("cfg") || self.cfg.holds(list.tokens);
            } else if group.delimiter() == Delimiter::Brace && std::mem::replace(&mut applies, true)
            {
                self.macro_body(group.stream());
                if matches!(self.cfg, Cfg::Known(_)) {
                    return;
                }
            }
        }
    }

    fn found(&mut self, item: &Item) {
        let (file, item_end) = (&self.open[self.open.len() - 1], item.span().end());
        self.scan.functions.extend(AsyncFn::all_in(item).into_iter().map(|item| Function {
            target: self.target.clone(),
            file: file.clone(),
            scope: self.scope.clone(),
            item,
            item_end,
        }));
    }
}

impl Visit<'_> for Scanner<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) => {
                let mut attributes = module.attrs.clone();
                if self.cfg.configure(&mut attributes) {
                    self.within(&module.ident, |this| this.module(module, &attributes));
                }
            }
            Item::Fn(function) => {
                let mut configured = function.clone();
                if self.cfg.configure(&mut configured.attrs) {
                    self.found(&Item::Fn(configured));
                    self.within(&function.sig.ident, |this| this.visit_block(&function.block));
                }
            }
            Item::Impl(block) => {
                let mut block = block.clone();
                block.items.retain_mut(|item| match item {
                    ImplItem::Fn(method) => self.cfg.configure(&mut method.attrs),
                    _ => false,
                });
                if self.cfg.configure(&mut block.attrs) {
                    self.found(&Item::Impl(block.clone()));
                    visit::visit_item_impl(self, &block);
                }
            }
            Item::Macro(call)
                if call.ident.is_none() && self.cfg.configure(&mut call.attrs.clone()) =>
            {
                match call.mac.parse_body::<LitStr>() {
                    Ok(path) if call.mac.path.is_ident("include") => {
                        let including = &self.open[self.open.len() - 1].path;
                        self.file(&including.with_file_name(path.value()), None);
                    }
                    _ => self.macro_body(call.mac.tokens.clone()),
                }
            }
            Item::Const(constant) if self.cfg.configure(&mut constant.attrs.clone()) => {
                self.visit_expr(&constant.expr);
            }
            _ => {}
        }
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.within(&method.sig.ident, |this| this.visit_block(&method.block));
    }
}

fn path_attribute(attribute: &Attribute) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok().filter(|it| it.path.is_ident("path"))?;
    match &pair.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}
