//! One test for each marked program in `programs/`.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use unsugar_expand_tests::{Program, marks, rust_files};

use crate::limits::{TOO_DEEP, TOO_MANY_AWAITS};

macro_rules! programs {
    ($($directory:ident by $check:ident { $($test:ident: $file:literal,)* })*) => {
        const DIRECTORIES: &[&str] = &[$(stringify!($directory)),*];

        $(mod $directory {
            use super::*;

            const DIRECTORY: &str = concat!("programs/", stringify!($directory));

            $(#[test]
            fn $test() {
                Program::read(Path::new(DIRECTORY).join($file)).$check();
            })*

            #[test]
            fn every_file_is_listed() {
                for path in rust_files(DIRECTORY) {
                    assert!([$($file),*].iter().any(|file| path.ends_with(file)), "{path:?}");
                }
            }
        })*
    };
}

programs! {
    refusals by check {
        awaits_that_would_change_the_order: "awaits.rs",
        macros_that_cannot_be_seen_through: "macros.rs",
        names_that_would_change_their_meaning: "names.rs",
        a_trait_that_would_take_over_a_call: "imported_trait.rs",
        moves_that_cannot_be_replayed: "moves.rs",
        constants_that_would_drop_out_of_turn: "constants.rs",
        syntax_that_is_not_stable: "unknown_syntax.rs",
        a_named_future_says_which_type_is_missing: "named.rs",
        a_room_that_is_too_small_fails_the_build: "small_room.rs",
        blocks_whose_captures_or_output_are_unknown: "blocks.rs",
    }
    misuse by check {
        a_misplaced_attribute_says_where_it_goes: "placement.rs",
        a_wrong_option_is_explained: "options.rs",
        the_send_options_are_enforced: "send_options.rs",
        a_skipped_method_stays_native: "skip.rs",
    }
    soundness by check {
        trap_a_users_impl_of_unpin_conflicts: "user_impl_unpin.rs",
        trap_a_variant_cannot_be_forged: "forged_variant.rs",
        trap_an_empty_state_cannot_be_forged: "forged_empty_state.rs",
        trap_the_parameter_that_lends_send_cannot_be_chosen: "forged_generic_start.rs",
        trap_a_blanket_trait_cannot_lend_send: "blanket_trait.rs",
        trap_an_alias_cannot_hide_a_shortened_lifetime: "alias_hides_a_shortened_lifetime.rs",
        trap_flags_cannot_be_swapped_in: "swapped_flags.rs",
        trap_parameters_are_invariant: "invariant_lifetimes.rs",
        trap_send_when_static_is_not_send_for_every_lifetime: "send_only_when_static.rs",
        trap_a_field_that_borrows_is_send_only_for_every_lifetime: "borrowing_field_send.rs",
        the_safety_net_stores_no_borrow_of_the_polls_stack: "safety_net.rs",
        a_published_struct_hides_its_enum_and_no_lifetime: "published_struct.rs",
        trap_a_listed_bound_cannot_change_a_fields_type: "listed_bound.rs",
        trap_an_object_in_a_let_is_not_static: "lifetime_of_an_object.rs",
        trap_a_type_cannot_hide_its_lifetimes_or_its_meaning: "hidden_lifetimes.rs",
        no_shape_of_future_is_send_with_an_rc: "not_send.rs",
    }
    diagnostics by check {
        a_type_error_appears_once: "type_errors.rs",
        a_borrow_error_appears_once: "borrow_errors.rs",
        a_stray_jump_is_no_panic: "stray_jumps.rs",
        the_users_warnings_appear_once: "warnings.rs",
        an_unused_function_is_reported_once: "dead_code.rs",
    }
    // Here rustc repeats the error for another copy of the body, or adds errors that follow from it.
    cascades by check_among_others {
        a_future_that_may_move_holds_no_pointer_into_itself: "movable.rs",
        a_borrow_of_the_poll_loops_self_does_not_outlast_the_poll: "closure_borrows_self.rs",
        a_syntax_error_is_rustcs_own: "syntax_error.rs",
        an_unresolved_name_is_on_the_users_line: "unresolved_name.rs",
        a_lone_trait_method_says_where_the_attribute_goes: "lone_trait_method.rs",
        a_lone_associated_function_is_refused: "lone_associated_function.rs",
        what_only_types_reveal: "types.rs",
        trap_a_misaligned_packed_field_is_refused: "packed_field.rs",
    }
}

/// The string literals in `tokens`, other than those of attributes and doc comments.
fn strings(tokens: TokenStream, found: &mut Vec<String>) {
    let mut tokens = tokens.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(name) if name == "doc" => drop(tokens.nth(1)),
            TokenTree::Group(group) => strings(group.stream(), found),
            TokenTree::Literal(literal) => {
                if let syn::Lit::Str(string) = syn::Lit::new(literal) {
                    found.push(string.value());
                }
            }
            _ => {}
        }
    }
}

fn strings_under(path: &Path, found: &mut Vec<String>) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| strings_under(&entry.unwrap().path(), found));
    } else if path.extension() == Some("rs".as_ref()) {
        strings(fs::read_to_string(path).unwrap().parse().unwrap(), found);
    }
}

/// Whether `mark` quotes `message`. Of a format string, it must quote what follows the placeholder.
fn is_quoted(message: &str, mark: &str) -> bool {
    const TELLING_LENGTH: usize = 16;
    match message.split_once('}') {
        Some((_, rest)) => mark.contains(rest.split(';').next().unwrap_or(rest)),
        None => mark.len() >= TELLING_LENGTH && message.contains(mark),
    }
}

#[test]
fn every_refusal_of_the_compiler_has_a_test() {
    let files = DIRECTORIES
        .iter()
        .chain(&["law", "law_2018", "dependents"])
        .flat_map(|it| rust_files(&format!("programs/{it}")));
    let sources: Vec<_> = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    let marks = sources.iter().flat_map(|source| marks(source)).map(|mark| mark.text);
    let tested: Vec<_> = marks.chain([TOO_MANY_AWAITS, TOO_DEEP]).collect();

    let mut messages = Vec::new();
    strings_under(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../macro/compiler/src"),
        &mut messages,
    );
    messages.retain(|message| message.contains("#[unsugar") && message.contains(' '));
    assert!(!messages.is_empty());
    messages.retain(|message| !tested.iter().any(|mark| is_quoted(message, mark)));
    assert!(messages.is_empty(), "no program in programs/ is refused with {messages:#?}");
}
