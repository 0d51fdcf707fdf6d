//! Adds parentheses only where they are needed, so that the macro meets bare syntax too.

/// The characters of `text` that no bracket encloses, with the opening brackets.
fn outermost(text: &str) -> impl Iterator<Item = char> {
    let mut depth = 0;
    text.chars().filter(move |character| {
        let is_outermost = depth == 0;
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        is_outermost
    })
}

/// For use beside an operator or before a dot.
pub fn tight(text: &str) -> String {
    let is_loose =
        text.starts_with(['<', '*', '&', '!']) || outermost(text).any(|it| it == ' ' || it == '{');
    if is_loose { format!("({text})") } else { text.into() }
}

/// For use before a block, as a condition or a scrutinee is.
pub fn before_block(text: &str) -> String {
    if outermost(text).any(|it| it == '{') { format!("({text})") } else { text.into() }
}

pub fn braced(text: &str) -> String {
    let is_block = outermost(text).eq(['{']);
    if is_block { text.into() } else { format!("{{ {text} }}") }
}
