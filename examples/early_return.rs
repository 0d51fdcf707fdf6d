//! `return` and `?` go straight to `Done`, past the states that are left.
//!
//! Read it expanded: `cargo expand -p unsugar-examples --example early_return`.

use unsugar::unsugar;
use unsugar_examples::watch;
use unsugar_runtime::yield_now;

#[unsugar]
async fn share(cake: u32, guests: u32) -> Option<u32> {
    if cake == 0 {
        return Some(0);
    }
    yield_now().await;
    let slice = cake.checked_div(guests)?;
    yield_now().await;
    Some(slice)
}

#[cfg_attr(test, test)]
fn main() {
    assert_eq!(watch(share(0, 4)), (Some(0), vec!["Start", "Done"]));
    assert_eq!(watch(share(12, 0)), (None, vec!["Start", "State1", "Done"]));
    assert_eq!(watch(share(12, 4)), (Some(3), vec!["Start", "State1", "State2", "Done"]));
}
