//! Passes the attribute on to the items of an inline module.

use syn::{Attribute, ImplItem, Item, ItemMod, TraitItem};

use crate::front::attributes::is_ours;

pub fn annotate(module: &mut ItemMod, ours: &Attribute) {
    for item in module.content.iter_mut().flat_map(|it| &mut it.1) {
        let attributes = match item {
            Item::Fn(it) if it.sig.asyncness.is_some() => &mut it.attrs,
            Item::Impl(it) if it.items.iter().any(is_async_method) => &mut it.attrs,
            Item::Trait(it) if it.items.iter().any(is_provided_async_method) => &mut it.attrs,
            Item::Mod(it) if !it.attrs.iter().any(is_ours) => {
                annotate(it, ours);
                continue;
            }
            _ => continue,
        };
        if !attributes.iter().any(is_ours) {
            attributes.insert(0, ours.clone());
        }
    }
}

fn is_async_method(item: &ImplItem) -> bool {
    matches!(item, ImplItem::Fn(it) if it.sig.asyncness.is_some())
}

fn is_provided_async_method(item: &TraitItem) -> bool {
    matches!(item, TraitItem::Fn(it) if it.sig.asyncness.is_some() && it.default.is_some())
}
