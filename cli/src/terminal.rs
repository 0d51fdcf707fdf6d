//! Results go to standard output, and messages to standard error in Cargo's style.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::ColorChoice;

use crate::view::highlight::{Class, highlight};

pub fn set_color(choice: Option<ColorChoice>) {
    match choice {
        Some(ColorChoice::Always) => anstream::ColorChoice::Always.write_global(),
        Some(ColorChoice::Never) => anstream::ColorChoice::Never.write_global(),
        Some(ColorChoice::Auto) | None => {}
    }
}

fn say(color: AnsiColor, label: &str, message: &str) {
    let style = color.on_default().bold();
    anstream::eprintln!("{style}{label}{style:#} {}", printable(message));
}

pub fn error(message: &str) {
    say(AnsiColor::Red, "error:", message);
}

pub fn warn(message: &str) {
    say(AnsiColor::Yellow, "warning:", message);
}

pub fn status(verb: &str, message: &str) {
    say(AnsiColor::Green, &format!("{verb:>12}"), message);
}

/// A control character in one of the user's literals must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(printable(text).as_bytes())?)
}

pub fn print_code(code: &str) -> Result<()> {
    let (code, mut out) = (printable(code), anstream::stdout().lock());
    for (range, class) in highlight(&code) {
        let style = match class {
            Class::Plain => Style::new(),
            Class::Keyword => AnsiColor::Magenta.on_default(),
            Class::Type => AnsiColor::Cyan.on_default(),
            Class::Literal => AnsiColor::Green.on_default(),
            Class::Comment => Style::new().dimmed(),
        };
        write!(out, "{style}{}{style:#}", &code[range])?;
    }
    Ok(out.flush()?)
}
