//! Gives each copy of the function the lint levels under which it says what native code says.
//!
//! The witness reports the lints of the body, and the constructor those of the item. An `allow` of
//! ours is at odds with the user's `forbid`, so it names as few lints as it can.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::visit::Visit;
use syn::{Attribute, Meta};

use crate::front::attributes::{Level, is_named, relevelled};
use crate::front::tokens::on_line_of;
use crate::stages::Compiled;

/// Lints that look at a function's name, its visibility or its callers.
const OF_THE_ITEM: [&str; 6] = [
    "async_fn_in_trait",
    "dead_code",
    "missing_docs",
    "private_bounds",
    "private_interfaces",
    "unreachable_pub",
];

/// Either copy may fulfil an expectation of these.
const OF_BOTH: [&str; 4] = ["nonstandard_style", "non_snake_case", "unused", "warnings"];

fn is_among(lint: &Meta, names: &[&str]) -> bool {
    names.iter().any(|it| is_named(lint.path(), it))
}

/// For an item of ours that repeats some of the user's tokens.
pub fn allowances<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> TokenStream {
    let allowed =
        |level, _: &Meta| matches!(level, Level::Allow | Level::Expect).then_some(Level::Allow);
    attributes.into_iter().map(|it| relevelled(it, &allowed)).collect()
}

impl Compiled<'_> {
    /// For a function whose signature and body clippy has seen on the witness.
    pub(super) fn seen_by_clippy(&self) -> Option<TokenStream> {
        let is_clippy = self.function.options.build.is_clippy();
        // Crates forbid some lints of the `restriction` group, so only those that we trip are named.
        is_clippy.then(|| quote! {
            #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
            #[allow(clippy::implicit_return, clippy::missing_docs_in_private_items, clippy::single_call_fn)]
            #[allow(clippy::mem_forget, clippy::shadow_reuse, clippy::shadow_same, clippy::shadow_unrelated)]
            #[allow(clippy::mixed_read_write_in_expression, clippy::unneeded_field_pattern)]
        })
    }

    /// What the function and its `impl` allow.
    pub(super) fn allowances(&self) -> TokenStream {
        allowances(self.function.options.outer_attributes.iter().chain(self.function.attributes))
    }

    /// The function's own levels, with an expectation only where it can be fulfilled.
    pub(super) fn levels_for(&self, copy: Seen) -> TokenStream {
        let level = |level, lint: &Meta| {
            let is_here = is_among(lint, &OF_THE_ITEM) == (copy == Seen::ByCallers)
                && !is_among(lint, &OF_BOTH);
            Some(if level == Level::Expect && !is_here { Level::Allow } else { level })
        };
        self.function.attributes.iter().map(|it| relevelled(it, &level)).collect()
    }

    /// The `unsafe` block of a copy, which reports nothing. On its function, an `allow` would keep all that it calls
    /// from being reported as unused.
    pub(super) fn quietly(&self, body: &TokenStream) -> TokenStream {
        self.quiet_block(self.with_names_freed(None, body))
    }

    /// As `quietly`, for a copy that names the loop's states.
    pub(super) fn quietly_with_states(&self, body: &TokenStream) -> TokenStream {
        self.quiet_block(self.with_names_freed(self.shared_states(), body))
    }

    pub(super) fn quiet_block(&self, body: TokenStream) -> TokenStream {
        struct Inner<'a>(Vec<&'a Attribute>);

        impl<'a> Visit<'a> for Inner<'a> {
            fn visit_attribute(&mut self, attribute: &'a Attribute) {
                self.0.push(attribute);
            }

            fn visit_item(&mut self, _: &syn::Item) {}
        }

        // The statements of a copy have lost their attributes.
        let mut inner = Inner(Vec::new());
        inner.visit_signature(self.function.signature);
        inner.visit_block(self.function.block);
        let (inner, allowed) = (allowances(inner.0), self.allow(&self.provoked_lints()));
        // Slots drop where this block ends, as variables do where the user's does.
        let end = on_line_of(self.function.block.brace_token.span.close());
        let body = quote_spanned!(end=> unsafe { #body });
        quote!(#allowed #inner #body)
    }

    /// Attributes that allow these lints, whatever the user forbids.
    pub(super) fn allow(&self, lints: &[&str]) -> TokenStream {
        let options = self.function.options;
        options.allow(lints, options.outer_attributes.iter().chain(self.function.attributes))
    }

    /// The lints that this copy may trip where the user's code does not. The user may have denied them.
    fn provoked_lints(&self) -> Vec<&'static str> {
        let (body, slots) = (&self.body, &self.machine.slots);
        let mut lints = vec!["warnings", "unreachable_code", "unused_parens", "path_statements"];
        // The second, for a value or an await that diverges.
        lints.extend(["dangerous_implicit_autorefs", "never_type_fallback_flowing_into_unsafe"]);
        let has_blocks = self.function.origin.is_some() || !self.function.replaced.is_empty();
        let has_closure = has_blocks || body.has_closure || slots.iter().any(|it| it.is_held);
        if has_closure || body.has_unknown_macro || self.machine.has_idle_bindings {
            lints.extend(["unused_assignments", "unused_braces", "unused_mut", "unused_variables"]);
        } else if body.has_block_on_one_line {
            lints.push("unused_braces");
        }
        if self.machine.has_split_guard {
            lints.push("unreachable_patterns");
        }
        if body.gives_a_macro_a_label {
            lints.push("unused_labels");
        }
        if body.has_bound_macro {
            lints.push("unused_results");
        }
        if body.has_closure || slots.iter().any(|it| !it.parts.is_empty()) {
            lints.push("non_shorthand_field_patterns");
        }
        if body.has_statement_macro || body.has_bound_macro {
            lints.push("semicolon_in_expressions_from_macros");
        }
        if body.pointer_signs.any() {
            lints.push("unused_unsafe");
        }
        lints
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    ByCallers,
    ByRustc,
}
