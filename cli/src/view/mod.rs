//! The ways to look at a machine.

mod graph;
pub mod highlight;
mod listing;
mod report;
mod sizes;
mod types;

use unicode_width::UnicodeWidthStr;

pub use graph::graph;
pub use listing::show;
pub use report::report;
pub use sizes::{sizes, sizes_json};
pub use types::types;

pub fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

/// Spaces that fill the text up to a width in terminal columns.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

/// Lines the cells up. Those in the columns `numbers` are set to the right.
pub fn table(rows: &[Vec<String>], numbers: &[usize]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = padding(cell, widths[column]);
            if numbers.contains(&column) { padding + cell } else { format!("{cell}{padding}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
