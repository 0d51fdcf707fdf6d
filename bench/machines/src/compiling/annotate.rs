//! Puts `#[unsugar]` on every async function of a file.

use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, File, ImplItem, ItemFn, ItemImpl, ItemMod, parse_quote};

/// Returns the number of functions annotated. Tests and the `skipped` methods are left alone.
pub fn annotate(file: &mut File, skipped: &[&str]) -> usize {
    let mut annotator = Annotator { skipped, functions: 0 };
    annotator.visit_file_mut(file);
    annotator.functions
}

struct Annotator<'a> {
    skipped: &'a [&'a str],
    functions: usize,
}

impl Annotator<'_> {
    fn annotate(&mut self, attributes: &mut Vec<Attribute>, functions: usize) {
        if !is_for_tests(attributes) {
            attributes.push(parse_quote!(#[::unsugar::unsugar]));
            self.functions += functions;
        }
    }
}

impl VisitMut for Annotator<'_> {
    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        if !is_for_tests(&module.attrs) {
            visit_mut::visit_item_mod_mut(self, module);
        }
    }

    fn visit_item_fn_mut(&mut self, function: &mut ItemFn) {
        if function.sig.asyncness.is_some() {
            self.annotate(&mut function.attrs, 1);
        }
        visit_mut::visit_item_fn_mut(self, function);
    }

    fn visit_item_impl_mut(&mut self, block: &mut ItemImpl) {
        let methods = block.items.iter_mut().filter_map(|item| match item {
            ImplItem::Fn(f) if f.sig.asyncness.is_some() && !is_for_tests(&f.attrs) => Some(f),
            _ => None,
        });
        let (skipped, annotated): (Vec<_>, Vec<_>) =
            methods.partition(|method| self.skipped.iter().any(|name| method.sig.ident == name));
        if !annotated.is_empty() {
            for method in skipped {
                method.attrs.push(parse_quote!(#[unsugar(skip)]));
            }
            self.annotate(&mut block.attrs, annotated.len());
        }
        visit_mut::visit_item_impl_mut(self, block);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).any(|attribute| {
        attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}
