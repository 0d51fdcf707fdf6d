//! Awaits in places where the machine could not keep native order.

use std::future::ready;

use unsugar::unsugar;

#[unsugar]
pub async fn in_a_later_index(grid: [[u8; 2]; 2], row: fn() -> usize) -> u8 {
    grid[row()][ready(1).await] //~ error: cannot keep an indexed place while a later index awaits
}

static NAMES: [&str; 2] = ["a", "b"];

#[unsugar]
pub async fn after_an_element_of_a_static(position: fn() -> usize) -> bool {
    NAMES[position()] == ready("a").await //~ error: cannot keep an element of a constant or a static
}

