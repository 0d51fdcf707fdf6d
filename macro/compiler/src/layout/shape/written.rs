//! Finds the types that the source gives, and says which one is missing.

use std::collections::{BTreeMap, HashSet};

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Error, GenericArgument, PathArguments, Type};

use crate::front::function::Function;
use crate::front::objects::has_doubtful_object;
use crate::front::signature::has_elided_lifetime;
use crate::front::tokens::{idents, text};
use crate::hir::Body;
use crate::layout::Layout;
use crate::mir::SlotId;
use crate::mir::{Graph, Origin, Role};

/// The types that the source gives to slots other than arguments.
pub struct WrittenTypes(BTreeMap<SlotId, WrittenType>);

pub enum WrittenType {
    /// From `let variable: Type`, or `let variable: Pin<&mut Type> = pin!(..)`.
    Variable(Type),
    /// From awaiting a variable whose type is written.
    Awaited(Type),
    /// From awaiting the argument at this position.
    AwaitedArgument(usize),
}

impl WrittenTypes {
    pub fn of(function: &Function<'_>, graph: &Graph) -> Self {
        let mut inner = InnerNames::default();
        inner.visit_block(function.block);
        let of_variable = |slot: SlotId| {
            graph.slots[slot.0].ty.clone().filter(|ty| is_complete(ty) && !inner.may_affect(ty))
        };
        let types = graph.slots.iter().enumerate().filter_map(|(at, slot)| {
            let ty = match slot.source.map(|source| (source, graph.slots[source.0].role)) {
                Some((_, Role::Argument(position))) => WrittenType::AwaitedArgument(position),
                Some((source, _)) => WrittenType::Awaited(of_variable(source)?),
                None if slot.pinned_at.is_some() => {
                    WrittenType::Variable(pinned_type(&of_variable(pin_variable(graph, at)?)?)?)
                }
                None => WrittenType::Variable(of_variable(SlotId(at))?),
            };
            Some((SlotId(at), ty))
        });
        Self(types.collect())
    }

    pub fn get(&self, slot: SlotId) -> Option<&WrittenType> {
        self.0.get(&slot)
    }

    pub fn covers(&self, graph: &Graph, slot: SlotId) -> bool {
        self.0.contains_key(&slot) || matches!(graph.slots[slot.0].role, Role::Argument(_))
    }

    /// An error for each field that has no type, which says what to write.
    pub fn check(&self, body: &Body, graph: &Graph, layout: &Layout) -> syn::Result<()> {
        let is_missing = |&it: &SlotId| layout.is_field(it) && !self.covers(graph, it);
        let missing: Vec<_> = (0..graph.slots.len()).map(SlotId).filter(is_missing).collect();
        // The type of a variable is also that of the future which it becomes, or of what it pins.
        let pins = missing.iter().filter(|it| graph.slots[it.0].pinned_at.is_some());
        let pins: Vec<_> = pins.filter_map(|it| pin_variable(graph, it.0)).collect();
        let is_its_own = |it: &&SlotId| {
            let source = graph.slots[it.0].source;
            !pins.contains(&source.unwrap_or(**it))
                && source.is_none_or(|it| !missing.contains(&it))
        };
        let errors =
            missing.iter().filter(is_its_own).map(|&it| Self::missing(it, body, graph, layout));
        errors
            .reduce(|mut all, error| {
                all.combine(error);
                all
            })
            .map_or(Ok(()), Err)
    }

    fn missing(id: SlotId, body: &Body, graph: &Graph, layout: &Layout) -> Error {
        let slot = &graph.slots[id.0];
        let variable = slot.source.map_or(slot, |source| &graph.slots[source.0]);
        let name = variable.variable.as_deref().unwrap_or_default();
        let (span, what, fix) = match (variable.declared, &variable.ty, slot.role) {
            (_, Some(ty), _) => (
                ty.span(),
                format!("the whole type of `{name}`"),
                "write it with no `_` and no macro, in names from outside the function".into(),
            ),
            (Some((span, Origin::Loop)), ..) => (
                span,
                "the type of this loop's iterator".into(),
                "write `let mut items: Type = ..;` and `while let Some(..) = items.next()`".into(),
            ),
            (Some((span, Origin::Pattern)), ..) => (
                span,
                format!("the type of `{name}`"),
                format!(
                    "move it to `let {name}: Type = ..;` and end the pattern's scope before the await"
                ),
            ),
            (Some((span, _)), ..) => {
                (span, format!("the type of `{name}`"), format!("write `let {name}: Type = ..;`"))
            }
            (None, _, Role::Future(site)) => (
                body.awaits[site].span,
                "the type of this future".into(),
                format!("write `let future: Type = {};` and await that", body.awaits[site].awaited),
            ),
            (None, ..) if slot.pinned_at.is_some() => (
                pin_variable(graph, id.0)
                    .and_then(|variable| graph.slots[variable.0].declared)
                    .map_or(body.awaits[layout.first_state(id) - 1].span, |(span, _)| span),
                "the type of what is pinned".into(),
                "write `let pinned: Pin<&mut Type> = pin!(..);`".into(),
            ),
            (None, ..) => (
                body.awaits[layout.first_state(id) - 1].span,
                "the type of a temporary that lives across this await".into(),
                "make it in a statement of its own, `let value: Type = ..;`".into(),
            ),
        };
        let message = format!(
            "a named future needs {what}; {fix}, or set room aside with `#[unsugar(room(Type))]`"
        );
        Error::new(span, message)
    }
}

/// The variable in `let variable = pin!(..)`, given the position of the macro's temporary.
fn pin_variable(graph: &Graph, temporary: usize) -> Option<SlotId> {
    let variable = graph.slots.get(temporary + 1)?;
    let is_let = matches!(variable.declared, Some((_, Origin::Let)));
    (is_let && variable.scope == graph.slots[temporary].scope).then_some(SlotId(temporary + 1))
}

/// The `T` of `Pin<&mut T>`, unless `pin!` must have been given something else.
fn pinned_type(ty: &Type) -> Option<Type> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last().filter(|segment| segment.ident == "Pin")?;
    let PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    let GenericArgument::Type(Type::Reference(reference)) = list.args.first()? else { return None };
    let is_unsized =
        matches!(*reference.elem, Type::TraitObject(_) | Type::Paren(_) | Type::Slice(_));
    (!is_unsized).then(|| (*reference.elem).clone())
}

/// Whether the type leaves nothing to inference but lifetimes, and none of those in a projection.
fn is_complete(ty: &Type) -> bool {
    struct Complete(bool);

    impl Visit<'_> for Complete {
        fn visit_type_infer(&mut self, _: &syn::TypeInfer) {
            self.0 = false;
        }

        fn visit_expr_infer(&mut self, _: &syn::ExprInfer) {
            self.0 = false;
        }

        fn visit_macro(&mut self, _: &syn::Macro) {
            self.0 = false;
        }

        fn visit_type_path(&mut self, path: &syn::TypePath) {
            self.0 &= path.qself.is_none() || !has_elided_lifetime(&Type::Path(path.clone()));
            visit::visit_type_path(self, path);
        }
    }

    let mut complete = Complete(true);
    complete.visit_type(ty);
    complete.0 && !has_doubtful_object(ty)
}

/// The names that items in the body may declare. The enum stands outside, and cannot see them.
#[derive(Default)]
struct InnerNames {
    names: HashSet<String>,
    has_glob: bool,
}

impl InnerNames {
    fn may_affect(&self, ty: &Type) -> bool {
        self.has_glob
            || idents(ty.to_token_stream()).any(|ident| self.names.contains(&text(&ident)))
    }
}

impl Visit<'_> for InnerNames {
    fn visit_item(&mut self, item: &syn::Item) {
        use syn::{Item, ItemConst, ItemEnum, ItemMod, ItemStruct, ItemTrait, ItemType, ItemUnion};
        match item {
            Item::Const(ItemConst { ident, .. })
            | Item::Enum(ItemEnum { ident, .. })
            | Item::Mod(ItemMod { ident, .. })
            | Item::Struct(ItemStruct { ident, .. })
            | Item::Trait(ItemTrait { ident, .. })
            | Item::Type(ItemType { ident, .. })
            | Item::Union(ItemUnion { ident, .. }) => self.names.extend([text(ident)]),
            Item::Use(item) => visit::visit_item_use(self, item),
            _ => {}
        }
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Glob(_) => self.has_glob = true,
            syn::UseTree::Name(it) => self.names.extend([text(&it.ident)]),
            syn::UseTree::Rename(it) => self.names.extend([text(&it.rename)]),
            // With `self` in the group, the path's last segment is imported too.
            syn::UseTree::Path(it) if matches!(*it.tree, syn::UseTree::Group(_)) => {
                self.names.insert(text(&it.ident));
            }
            _ => {}
        }
        visit::visit_use_tree(self, tree);
    }
}
