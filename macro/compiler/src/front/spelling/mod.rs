//! Every decision about the body that rests on how a name is spelled.
//!
//! A name may choose a strategy, but it proves nothing. Each choice is either confirmed by rustc in
//! the generated code, or is a hint that fails to compile where it is wrong.
//!
//! | Spelling | Taken for | If it is not |
//! |---|---|---|
//! | A macro of [`macros`] | That macro | Its [`Proof`](macros::Proof) fails |
//! | A macro that [the user's files](super::own_macros) define or import | Not the known one | Hint: it is treated as any unknown one |
//! | One whose rules there give only items | That | It cannot stand in a constant, or hides a variable |
//! | [`constructs`] | A constructor | It cannot stand in a pattern |
//! | [`is_like_a_static`], called | A constant | It is no `Copy` constant |
//! | Any other called path | A function | A variable cannot hide it, a borrow is too short, or it has a `Deref` |
//! | [`is_prelude_variant`] | The prelude's | It makes no `Option` or `Result`, or cannot stand in a pattern |
//! | [`is_capitalised`], in a pattern | A constant | It cannot be imported |
//! | Any other name in a pattern | A binding | It has a destructor, or cannot be `mut` |
//! | Any other path, as an operand | A function | It is no `Copy` constant |
//! | [`is_clone`] | A method that keeps no borrow | The borrow is too short |
//! | [`changes_its_receiver`] | A literal that needs a field | Hint: either way, the borrow checker sees to its borrows |
//! | [`gives_unique`] | A `&mut`, through which a macro may write | Hint: rustc is only asked more questions |
//! | [`takes_its_receiver`], on a macro that names `self` | A use by value | Hint: it is treated as any other receiver |
//! | Any other method there | A borrow, or a copy | The value has a destructor |
//! | [`is_a_test`], in a macro's argument | A macro that moves another only on its way out | Hint: rustc confirms either way |
//! | [`macros::leaves`] | The same | Hint: rustc confirms either way |
//! | [`macros::always_leaves`], after an array has lost elements | A possible end of control | Hint: it only leads to a refusal |
//! | [`macros::only_returns`], in `x = other!(f(x))` in a loop | A macro that hides no other jump | That cannot leave its block |
//! | [`macros::answers`] | A macro that uses up an argument beside a later one | Hint: rustc confirms either way |
//! | [`macros::unwraps`] | A macro that moves a part of its first argument | Hint: a keeper is right for any move |
//! | `len`, or [`is_a_test`], as the value of a `let` | A number, which holds no borrow | The bound fails |
//! | `log!`, or any log with no such dependency, given a variable that can change | A macro of the user's | Hint: it is treated as any unknown one |
//! | [`is_exit`] | The end of control | Hint: rustc is only asked more questions |
//! | [`is_primitive`], `Option` | `Copy` | The bound fails |
//! | [`is_pointer`] | Has no field to move or to capture | That would move out of a raw pointer, or a closure has another size |
//! | [`allocates`] | A branch that is coerced | Hint: it only has an arm or a closure of its own |
//! | `0`, `None` or a call on such values, in a `let` | A type that an earlier branch may settle | Hint: a later branch only has an arm of its own |
//! | [`is_promotable_function`] | A constant, if its call is borrowed | Hint: rustc decides, in a native block |
//! | [`is_fallible`], [`may_be_result`] | A type that `?` makes | Hint: the step has no such type |
//! | [`is_constructed`] | Another type of the future's name | Hint: the future has another name |
//! | Two names, in alternatives under a guard | Two variants | The second is unreachable |
//! | `Some` or `Enum::Variant`, in a closure's pattern | One of several variants | A closure that tests only that captures nothing |
//! | Two such names, in a block that becomes a machine, or behind `*` | Two variants | Only two names for one struct, in a capitalised module, could be spelled so |
//! | `Ok` without `Err`, or one variant alone, in a `match` | Some variant is left out | Hint: it only has one more arm |
//! | `clippy::` and the like, in an attribute | A tool | It cannot stand on a match arm |
//! | `sqlx`, in an attribute's path | That crate | It is ambiguous with the crate |
//! | `poll_fn` | core's | It is another function |
//! | [`PointerSigns`] | A sign of raw pointers | Hint: it only leads to more care, or to a refusal |

pub mod macros;

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};

use crate::front::tokens::{flatten, idents, rewrite, text};

/// Whether a name is, by convention, that of a constant, a variant or a type.
pub fn is_capitalised(name: &Ident) -> bool {
    text(name).starts_with(char::is_uppercase)
}

pub fn is_like_a_static(name: &Ident) -> bool {
    is_capitalised(name) && !text(name).contains(char::is_lowercase)
}

/// Whether a call of this name makes a tuple struct or a variant.
pub fn constructs(name: &Ident) -> bool {
    is_capitalised(name)
}

/// Whether the code has `Name { .. }`, `Name(..)` or `Name::new`, none of which a future of ours allows.
pub fn is_constructed(name: &str, code: TokenStream) -> bool {
    let mut is_constructed = false;
    rewrite(code, &mut |tokens, at| {
        let is_a_type = matches!(&tokens[..at], [.., TokenTree::Punct(it)] if matches!(it.as_char(), ':' | '>' | '&'))
            || matches!(&tokens[..at], [.., TokenTree::Ident(it)] if it == "for" || it == "impl");
        is_constructed |= match &tokens[at..] {
            [TokenTree::Ident(it), ..] if it != name || is_a_type => false,
            [TokenTree::Ident(_), TokenTree::Group(_), ..] => true,
            [
                TokenTree::Ident(_),
                TokenTree::Punct(_),
                TokenTree::Punct(_),
                TokenTree::Ident(it),
                ..,
            ] => it == "new",
            _ => false,
        };
        None
    });
    is_constructed
}

pub fn is_prelude_variant(path: &syn::Path) -> bool {
    let mut names = path.segments.iter().rev().map(|it| &it.ident);
    names.next().is_some_and(|it| it == "Some" || it == "Ok" || it == "Err")
        && names.next().is_none_or(|it| it == "Option" || it == "Result")
}

pub fn is_clone(method: &Ident) -> bool {
    method == "clone"
}

pub fn changes_its_receiver(method: &Ident) -> bool {
    text(method).split('_').any(|it| it == "mut")
}

pub fn gives_unique(method: &Ident) -> bool {
    changes_its_receiver(method)
        || ["or_default", "or_insert"].iter().any(|it| text(method).contains(it))
}

pub fn takes_its_receiver(method: &Ident) -> bool {
    const FIRST_WORDS: [&str; 9] =
        ["and", "chain", "into", "map", "ok", "or", "unwrap", "with", "zip"];
    text(method).split('_').next().is_some_and(|it| FIRST_WORDS.contains(&it))
}

pub fn is_a_test(method: &Ident) -> bool {
    ["is_", "has_", "contains"].iter().any(|it| text(method).starts_with(it))
}

pub fn is_exit(function: &Ident) -> bool {
    ["exit", "abort", "resume_unwind", "panic_any"].iter().any(|it| function == it)
}

pub fn is_primitive(ty: &str) -> bool {
    const PRIMITIVES: &str =
        "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    PRIMITIVES.split(' ').any(|it| ty == it)
}

/// Only a hint for the order of fields: such a value fits beside the tag.
pub fn is_narrow(ty: &str) -> bool {
    matches!(ty, "bool" | "char" | "f32" | "i8" | "i16" | "i32" | "u8" | "u16" | "u32")
}

pub fn is_pointer(ty: &str) -> bool {
    matches!(ty, "Arc" | "Rc" | "Pin")
}

/// Whether a call of this path looks as if it made a pointer that could be unsized.
pub fn allocates(mut path: impl Iterator<Item = Ident>) -> bool {
    path.any(|it| it == "Box" || it == "Arc" || it == "Rc")
}

/// Whether this path looks like one of the few functions whose calls rustc promotes.
pub fn is_promotable_function(mut path: impl Iterator<Item = Ident>) -> bool {
    path.any(|it| ["align_of", "null", "null_mut", "size_of"].iter().any(|name| it == name))
}

pub fn is_fallible(ty: &str) -> bool {
    matches!(ty, "Result" | "Option")
}

pub fn may_be_result(ty: &str) -> bool {
    ty.ends_with("Result")
}

/// The signs that code could depend on where a value lies, other than through a borrow.
#[derive(Default)]
pub struct PointerSigns {
    names_a_pointer: bool,
    in_unsafe_blocks: HashSet<String>,
}

impl PointerSigns {
    pub fn of(code: TokenStream) -> Self {
        let (mut signs, mut previous) = (Self::default(), String::new());
        for (_, token) in flatten(code) {
            let word = match &token {
                TokenTree::Group(block) if previous == "unsafe" => {
                    signs.in_unsafe_blocks.extend(idents(block.stream()).map(|it| text(&it)));
                    String::new()
                }
                TokenTree::Group(_) => String::new(),
                _ => token.to_string(),
            };
            signs.names_a_pointer |= matches!(
                (previous.as_str(), word.as_str()),
                (_, "ptr" | "NonNull" | "addr_of" | "addr_of_mut") | ("*" | "raw", "const" | "mut")
            ) || word.contains(":p}");
            previous = word;
        }
        signs
    }

    pub fn any(&self) -> bool {
        self.names_a_pointer || !self.in_unsafe_blocks.is_empty()
    }

    pub fn is_in_unsafe(&self, name: &Ident) -> bool {
        self.in_unsafe_blocks.contains(&text(name))
    }

    pub fn concern(&self, variable: &Ident) -> bool {
        self.names_a_pointer || self.is_in_unsafe(variable)
    }
}
