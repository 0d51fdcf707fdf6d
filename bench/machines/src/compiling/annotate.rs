//! Puts `#[unsugar]` on every async function of a file.

use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, File, ImplItem, ItemFn, ItemImpl, ItemMod, parse_quote};

/// Returns the number of functions annotated. Tests are left alone.
pub fn annotate(file: &mut File) -> usize {
    let mut annotator = Annotator { functions: 0 };
    annotator.visit_file_mut(file);
    annotator.functions
}

struct Annotator {
    functions: usize,
}

impl Annotator {
    fn annotate(&mut self, attributes: &mut Vec<Attribute>, functions: usize) {
        if !is_for_tests(attributes) {
            attributes.push(parse_quote!(#[::unsugar::unsugar]));
            self.functions += functions;
        }
    }
}

impl VisitMut for Annotator {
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
        let is_async = |item: &&ImplItem| matches!(item, ImplItem::Fn(f) if f.sig.asyncness.is_some() && !is_for_tests(&f.attrs));
        match block.items.iter().filter(is_async).count() {
            0 => {}
            methods => self.annotate(&mut block.attrs, methods),
        }
        visit_mut::visit_item_impl_mut(self, block);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).any(|attribute| {
        attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}
