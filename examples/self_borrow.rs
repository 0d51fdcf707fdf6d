//! One field of the future points at another, which is why a future is pinned before it is polled.
//!
//! Read it expanded: `cargo expand -p unsugar-examples --example self_borrow`.

use unsugar::unsugar;
use unsugar_examples::watch;
use unsugar_runtime::yield_now;

#[unsugar]
async fn raise_first() -> [u8; 3] {
    let mut scores = [1, 2, 3];
    let first = &mut scores[0];
    yield_now().await;
    *first += 10;
    scores
}

#[cfg_attr(test, test)]
fn main() {
    assert_eq!(watch(raise_first()), ([11, 2, 3], vec!["Start", "State1", "Done"]));
}
