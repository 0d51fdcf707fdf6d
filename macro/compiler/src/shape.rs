//! Chooses how the enum spells the types of its fields.

use std::collections::{BTreeMap, HashSet};

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Error, Type};

use crate::flow::SlotId;
use crate::function::{Function, Site};
use crate::layout::Layout;
use crate::lower::{Lowered, Origin, Role};
use crate::options::Naming;
use crate::signature;
use crate::tokens::idents;
use crate::tree::Body;

pub enum Shape {
    /// There are no type parameters, so constants can give each field's size and alignment.
    Measured,
    /// The source gives each field's type, or a room that holds it.
    Written(WrittenTypes),
    /// Each field's type is a parameter of the enum, which therefore has no name.
    Opaque,
}

impl Shape {
    /// Whether the slot, if it has a field, lies in the room that the user has stated.
    pub fn needs_room(&self, lowered: &Lowered, slot: SlotId) -> bool {
        matches!(self, Self::Written(types) if !types.covers(lowered, slot))
    }
}

/// What the signature and the options allow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Measured,
    Written,
    WrittenIfPossible,
    Opaque,
}

impl Plan {
    pub fn of(function: &Function<'_>) -> syn::Result<Self> {
        let (is_generic, is_recursive) = match function.site {
            Site::Inherent { generics, is_recursive, .. } => {
                (signature::has_type_parameters(generics), is_recursive)
            }
            _ => (false, false),
        };
        let is_generic = is_generic || signature::has_type_parameters(&function.signature.generics);
        let can_measure = !is_generic && !is_recursive;
        Ok(match (function.options.naming, obstacle(function)) {
            (Naming::Demanded(option), Some((span, message))) => {
                return Err(Error::new(span.unwrap_or(option), message));
            }
            (Naming::Declined, _) | (_, Some(_)) => Self::Opaque,
            (_, None) if function.options.room.is_some() => Self::Written,
            (_, None) if can_measure => Self::Measured,
            (Naming::Demanded(_), None) => Self::Written,
            (Naming::IfPossible, None) => Self::WrittenIfPossible,
        })
    }
}

/// Why the future can have no name, whatever the body is.
fn obstacle(function: &Function<'_>) -> Option<(Option<Span>, &'static str)> {
    let signature = function.signature;
    let impl_trait = idents(signature.to_token_stream()).find(|ident| ident == "impl");
    Some(match (function.site, impl_trait) {
        (Site::Trait { .. }, _) => (
            Some(signature.ident.span()),
            "the future of a trait's method cannot be named; move the body to a free function or \
             an inherent method, and name that one's",
        ),
        (Site::Lone, _) => (
            None,
            "a method's future can have a name only if #[unsugar] is on the `impl` block too",
        ),
        (_, Some(keyword)) => (
            Some(keyword.span()),
            "a named future cannot mention `impl Trait`; write a type parameter, or the type",
        ),
        _ if function.must_hide_fields() => (
            Some(signature.ident.span()),
            "the future of an `unsafe fn` cannot be named, for safe code could swap its arguments; \
             make it a safe function that takes a type with an unsafe constructor",
        ),
        _ => return None,
    })
}

/// The types that the source gives to slots other than arguments.
pub struct WrittenTypes(BTreeMap<SlotId, WrittenType>);

pub enum WrittenType {
    /// From `let variable: Type`.
    Variable(Type),
    /// From awaiting a variable whose type is written.
    Awaited(Type),
    /// From awaiting the argument at this position.
    AwaitedArgument(usize),
}

impl WrittenTypes {
    pub fn of(function: &Function<'_>, lowered: &Lowered) -> Self {
        let mut inner = InnerNames::default();
        inner.visit_block(function.block);
        let of_variable = |slot: SlotId| {
            lowered.slots[slot.0].ty.clone().filter(|ty| is_complete(ty) && !inner.may_affect(ty))
        };
        let types = lowered.slots.iter().enumerate().filter_map(|(at, slot)| {
            let ty = match slot.source.map(|source| (source, lowered.slots[source.0].role)) {
                Some((_, Role::Argument(position))) => WrittenType::AwaitedArgument(position),
                Some((source, _)) => WrittenType::Awaited(of_variable(source)?),
                None => WrittenType::Variable(of_variable(SlotId(at))?),
            };
            Some((SlotId(at), ty))
        });
        Self(types.collect())
    }

    pub fn get(&self, slot: SlotId) -> Option<&WrittenType> {
        self.0.get(&slot)
    }

    pub fn covers(&self, lowered: &Lowered, slot: SlotId) -> bool {
        self.0.contains_key(&slot) || matches!(lowered.slots[slot.0].role, Role::Argument(_))
    }

    /// An error for the first field that has no type, which says what to write.
    pub fn check(&self, body: &Body, lowered: &Lowered, layout: &Layout) -> syn::Result<()> {
        let mut slots = (0..lowered.slots.len()).map(SlotId);
        let Some(id) = slots.find(|&it| layout.is_field(it) && !self.covers(lowered, it)) else {
            return Ok(());
        };
        let slot = &lowered.slots[id.0];
        let variable = slot.source.map_or(slot, |source| &lowered.slots[source.0]);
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
            (None, ..) => (
                body.awaits[layout.first_state(id) - 1].span,
                "the type of a temporary that lives across this await".into(),
                "make it in a statement of its own, `let value: Type = ..;`".into(),
            ),
        };
        let message = format!(
            "a named future needs {what}; {fix}, or set room aside with `#[unsugar(room(Type))]`"
        );
        Err(Error::new(span, message))
    }
}

/// Whether the type leaves nothing to inference, lifetimes apart.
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
    }

    let mut complete = Complete(true);
    complete.visit_type(ty);
    complete.0
}

/// The names that items in the body may declare. The enum stands outside, and cannot see them.
#[derive(Default)]
struct InnerNames {
    names: HashSet<Ident>,
    has_glob: bool,
}

impl InnerNames {
    fn may_affect(&self, ty: &Type) -> bool {
        self.has_glob || idents(ty.to_token_stream()).any(|ident| self.names.contains(&ident))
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
            | Item::Union(ItemUnion { ident, .. }) => self.names.extend([ident.clone()]),
            Item::Use(item) => visit::visit_item_use(self, item),
            _ => {}
        }
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Glob(_) => self.has_glob = true,
            syn::UseTree::Name(it) => self.names.extend([it.ident.clone()]),
            syn::UseTree::Rename(it) => self.names.extend([it.rename.clone()]),
            // With `self` in the group, the path's last segment is imported too.
            syn::UseTree::Path(it) if matches!(*it.tree, syn::UseTree::Group(_)) => {
                self.names.insert(it.ident.clone());
            }
            _ => {}
        }
        visit::visit_use_tree(self, tree);
    }
}
