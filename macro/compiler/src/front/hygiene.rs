//! Hygiene does not survive printing. In code that rustc is to read as text, our variables get
//! names that the user's do not have.

use std::cell::Cell;

thread_local!(static IS_FOR_TEXT: Cell<bool> = const { Cell::new(false) });

pub fn for_text<T>(generate: impl FnOnce() -> T) -> T {
    IS_FOR_TEXT.set(true);
    let generated = generate();
    IS_FOR_TEXT.set(false);
    generated
}

pub fn spelling(name: &str) -> String {
    if IS_FOR_TEXT.get() { format!("{name}__unsugar") } else { name.to_owned() }
}
