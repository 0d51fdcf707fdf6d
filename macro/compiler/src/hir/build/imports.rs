//! Flattens a `use` into the paths that it imports.

use proc_macro2::Ident;
use syn::{Path, PathSegment, Token, UseGlob, UseTree};

#[derive(Default)]
pub struct Imports<'t> {
    pub leaves: Vec<Leaf<'t>>,
    /// Each with the path before it.
    pub globs: Vec<(Leaf<'t>, &'t UseGlob)>,
}

pub struct Leaf<'t> {
    /// Empty only before a glob.
    pub path: Vec<&'t Ident>,
    rename: Option<&'t Ident>,
}

impl<'t> Imports<'t> {
    pub fn of(tree: &'t UseTree) -> Self {
        let (mut imports, mut pending) = (Self::default(), vec![(tree, Vec::new())]);
        while let Some((tree, mut path)) = pending.pop() {
            match tree {
                UseTree::Path(module) => {
                    path.push(&module.ident);
                    pending.push((&module.tree, path));
                }
                UseTree::Group(group) => {
                    pending.extend(group.items.iter().map(|it| (it, path.clone())));
                }
                UseTree::Name(it) => imports.add(path, &it.ident, None),
                UseTree::Rename(it) => imports.add(path, &it.ident, Some(&it.rename)),
                UseTree::Glob(glob) => imports.globs.push((Leaf { path, rename: None }, glob)),
            }
        }
        imports
    }

    fn add(&mut self, mut path: Vec<&'t Ident>, last: &'t Ident, rename: Option<&'t Ident>) {
        if last != "self" || path.is_empty() {
            path.push(last);
        }
        self.leaves.push(Leaf { path, rename });
    }

    /// The names that come into scope.
    pub fn names(self) -> impl Iterator<Item = &'t Ident> {
        self.leaves.into_iter().map(|it| it.name()).filter(|it| *it != "_")
    }
}

impl<'t> Leaf<'t> {
    pub fn name(&self) -> &'t Ident {
        self.rename.unwrap_or(self.last())
    }

    pub fn last(&self) -> &'t Ident {
        self.path[self.path.len() - 1]
    }

    pub fn to_path(&self, leading_colon: Option<Token![::]>) -> Path {
        let segments = self.path.iter().map(|&it| PathSegment::from(it.clone()));
        Path { leading_colon, segments: segments.collect() }
    }
}
