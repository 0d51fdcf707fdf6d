//! What only the type checker can refuse.

use std::future::ready;
use std::num::Wrapping;

use unsugar::unsugar;

#[unsugar]
pub async fn both_sides_await(total: &mut Wrapping<u8>) {
    *ready(total).await += ready(Wrapping(1)).await; //~ error: cannot tell in which order this assignment evaluates its sides
}
