//! Walks a target's modules.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Ident, ImplItem, Item, ItemImpl, ItemMod, Lit, LitStr, Token};
use unsugar_compiler::outline::{AsyncFn, CrateFiles, Inclusion};

use super::branches::Branches;
use super::{Cfg, Files, Function, SourceFile};
use crate::compile::Target;

#[derive(Default)]
pub struct Scan {
    pub functions: Vec<Function>,
    pub paths: Paths,
    /// Why some of the files cannot be read or parsed. Before the build, they may be unused ones.
    pub faults: BTreeSet<String>,
}

/// How rustc gets to a target's files.
#[derive(Default)]
pub struct Paths {
    /// As it opens them, with their links and `..`.
    pub routes: BTreeSet<PathBuf>,
    /// Where the source spells an absolute one.
    pub absolute: Vec<(Rc<SourceFile>, LitStr)>,
}

pub fn scan(target: &Rc<Target>, cfg: &Cfg, files: &mut Files) -> Scan {
    let (scan, scope, open, home, on_module) = Default::default();
    let (module, hints) = (target.crate_name(), CrateFiles::of(target.root()));
    let mut scanner =
        Scanner { target, cfg, files, hints, scan, scope, module, open, home, on_module };
    if target.can_have_async() {
        scanner.file(target.root(), None);
    }
    mark_repeated(&mut scanner.scan.functions);
    scanner.scan
}

fn mark_repeated(functions: &mut [Function]) {
    let mut by_place = HashMap::<_, Vec<_>>::new();
    for (position, function) in functions.iter().enumerate() {
        by_place.entry(function.place()).or_default().push(position);
    }
    let repeated: Vec<_> = by_place.into_values().filter(|it| it.len() > 1).flatten().collect();
    repeated.into_iter().for_each(|position| functions[position].inclusion = Inclusion::Repeated);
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
    hints: CrateFiles,
    scan: Scan,
    scope: Vec<String>,
    module: String,
    /// The files that are being walked, innermost last, each with the route to it.
    open: Vec<(Rc<SourceFile>, PathBuf)>,
    home: Home,
    /// The `#[unsugar]` of the inline module whose own items are being walked.
    on_module: Option<Attribute>,
}

impl Scanner<'_> {
    fn file(&mut self, route: &Path, subdirectory: Option<String>) {
        let file = match self.files.get(route) {
            Ok(file) => file,
            // The build has passed without it, so a macro leaves its module out.
            Err(_) if self.is_settled() && !route.exists() => return,
            Err(fault) => return self.scan.faults.extend([fault]),
        };
        self.scan.paths.routes.insert(route.to_owned());
        let is_cycle = self.open.iter().any(|(open, _)| Rc::ptr_eq(open, &file));
        if is_cycle || !self.cfg.configure(&mut file.syntax.attrs.clone()) {
            return;
        }
        let directory = route.parent().unwrap_or(route).to_owned();
        self.open.push((file.clone(), route.to_owned()));
        self.items(&file.syntax.items, Home { directory, subdirectory });
        self.open.pop();
    }

    fn is_settled(&self) -> bool {
        matches!(self.cfg, Cfg::Known(_))
    }

    fn current(&self) -> &(Rc<SourceFile>, PathBuf) {
        self.open.last().expect("every item is in a file")
    }

    /// The path that a literal in the source spells.
    fn spelled(&mut self, literal: LitStr) -> PathBuf {
        let path = PathBuf::from(literal.value());
        if path.is_absolute() {
            self.scan.paths.absolute.push((self.current().0.clone(), literal));
        }
        path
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

    fn module(&mut self, module: &ItemMod, attributes: &[Attribute], outer: Option<&Attribute>) {
        let name = module.ident.unraw().to_string();
        // Before the build, several `cfg_attr`s may each give a path.
        let mut paths: Vec<_> = attributes.iter().filter_map(path_attribute).collect();
        paths.truncate(if self.is_settled() { 1 } else { usize::MAX });
        let directory = self.home.directory.clone();
        let paths: Vec<_> = paths.into_iter().map(|it| directory.join(self.spelled(it))).collect();
        let usual = self.home.of_children().join(&name);
        if let Some((_, items)) = &module.content {
            let directory = paths.into_iter().next().unwrap_or(usual);
            self.on_module = AsyncFn::passed_on(attributes, outer);
            return self.items(items, Home { directory, subdirectory: None });
        }
        paths.iter().for_each(|path| self.file(path, None));
        let (named, nested) = (usual.with_extension("rs"), usual.join("mod.rs"));
        let is_conditional = !module.attrs.iter().any(|it| it.path().is_ident("path"));
        if paths.is_empty() || is_conditional && !self.is_settled() {
            if nested.exists() {
                self.file(&nested, None);
            } else if paths.is_empty() || named.exists() {
                self.file(&named, Some(name));
            }
        }
    }

    /// Macros such as `cfg_if!` pass on the items in their braces. `branches` are those of `tokens`.
    fn macro_body(&mut self, tokens: TokenStream, branches: Branches) {
        if let Ok(file) = syn::parse2::<syn::File>(tokens) {
            return self.items(&file.items, self.home.clone());
        }
        for body in branches.under(self.cfg) {
            self.macro_body(body.clone(), Branches::within(body));
        }
    }

    /// What a macro among statements or methods passes on. Only a choice by `cfg` is trusted there:
    /// `quote!` holds code that is not the crate's, and a method's probe stands outside the macro.
    fn chosen_by(&self, call: &syn::Macro, attributes: &[Attribute]) -> Vec<TokenStream> {
        let choice = Branches::of_choice(call);
        let choice = choice.filter(|_| self.cfg.configure(&mut attributes.to_vec()));
        choice.map(|it| it.under(self.cfg)).unwrap_or_default()
    }

    /// `block` is the one in the source, or stands for it with the items that a macro passes on.
    fn implementation(&mut self, mut block: ItemImpl, on_module: Option<&Attribute>) {
        block.items.retain_mut(|item| match item {
            ImplItem::Fn(method) => self.cfg.configure(&mut method.attrs),
            ImplItem::Const(constant) => self.cfg.configure(&mut constant.attrs),
            other => matches!(other, ImplItem::Macro(_)),
        });
        self.found(&Item::Impl(block.clone()), on_module);
        visit::visit_item_impl(self, &block);
        for item in std::mem::take(&mut block.items) {
            let ImplItem::Macro(call) = item else { continue };
            let bodies = self.chosen_by(&call.mac, &call.attrs);
            for items in bodies.into_iter().filter_map(|it| impl_items.parse2(it).ok()) {
                // The attributes of the block and of its module do not see into the macro.
                self.implementation(ItemImpl { attrs: Vec::new(), items, ..block.clone() }, None);
            }
        }
    }

    fn found(&mut self, item: &Item, on_module: Option<&Attribute>) {
        let ((file, route), item_end) = (self.current().clone(), item.span().end());
        self.scan.functions.extend(AsyncFn::all_in(item, on_module).into_iter().map(|item| {
            Function {
                target: self.target.clone(),
                file: file.clone(),
                scope: self.scope.clone(),
                module: self.module.clone(),
                inclusion: Inclusion::Once,
                item: item.in_file(&self.hints, &route),
                item_end,
            }
        }));
    }
}

impl Visit<'_> for Scanner<'_> {
    fn visit_item(&mut self, item: &Item) {
        // It reaches no item in a body, a macro or another file.
        let on_module = self.on_module.take();
        match item {
            Item::Mod(module) => {
                let mut attributes = module.attrs.clone();
                if self.cfg.configure(&mut attributes) {
                    let inner = format!("{}::{}", self.module, module.ident.unraw());
                    let outer = std::mem::replace(&mut self.module, inner);
                    self.within(&module.ident, |this| {
                        this.module(module, &attributes, on_module.as_ref())
                    });
                    self.module = outer;
                }
            }
            Item::Fn(function) => {
                let mut configured = function.clone();
                if self.cfg.configure(&mut configured.attrs) {
                    self.found(&Item::Fn(configured), on_module.as_ref());
                    self.within(&function.sig.ident, |this| this.visit_block(&function.block));
                }
            }
            Item::Impl(block) => {
                let mut block = block.clone();
                if self.cfg.configure(&mut block.attrs) {
                    self.implementation(block, on_module.as_ref());
                }
            }
            Item::Macro(call)
                if call.ident.is_none() && self.cfg.configure(&mut call.attrs.clone()) =>
            {
                match included_by(&call.mac) {
                    Some(literal) => {
                        let path = self.spelled(literal);
                        self.file(&self.current().1.with_file_name(path), None);
                    }
                    None => self.macro_body(call.mac.tokens.clone(), Branches::of(&call.mac)),
                }
            }
            Item::Const(constant) if self.cfg.configure(&mut constant.attrs.clone()) => {
                self.visit_expr(&constant.expr);
            }
            Item::Static(variable) if self.cfg.configure(&mut variable.attrs.clone()) => {
                self.visit_expr(&variable.expr);
            }
            Item::Trait(definition) if self.cfg.configure(&mut definition.attrs.clone()) => {
                visit::visit_item_trait(self, definition);
            }
            _ => {}
        }
        self.on_module = on_module;
    }

    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        for body in self.chosen_by(&call.mac, &call.attrs) {
            let statements = syn::Block::parse_within.parse2(body).unwrap_or_default();
            statements.iter().for_each(|it| self.visit_stmt(it));
        }
    }

    /// A module in a block is not looked for in the subdirectory of the file.
    fn visit_block(&mut self, block: &syn::Block) {
        let subdirectory = self.home.subdirectory.take();
        visit::visit_block(self, block);
        self.home.subdirectory = subdirectory;
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.within(&method.sig.ident, |this| this.visit_block(&method.block));
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        if self.cfg.configure(&mut method.attrs.clone()) {
            self.within(&method.sig.ident, |this| visit::visit_trait_item_fn(this, method));
        }
    }
}

fn impl_items(input: ParseStream<'_>) -> syn::Result<Vec<ImplItem>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

fn included_by(call: &syn::Macro) -> Option<LitStr> {
    call.path.segments.last().filter(|it| it.ident == "include")?;
    call.parse_body_with(Punctuated::<LitStr, Token![,]>::parse_terminated).ok()?.pop()
}

fn path_attribute(attribute: &Attribute) -> Option<LitStr> {
    let pair = attribute.meta.require_name_value().ok().filter(|it| it.path.is_ident("path"))?;
    match &pair.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.clone()),
        _ => None,
    }
}
