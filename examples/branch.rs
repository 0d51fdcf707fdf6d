//! Each branch has states of its own, and a run visits only some of them.
//!
//! Read it expanded: `cargo expand -p unsugar-examples --example branch`.

use unsugar::unsugar;
use unsugar_examples::watch;
use unsugar_runtime::yield_now;

#[unsugar]
async fn price(is_cached: bool) -> u32 {
    if is_cached {
        yield_now().await;
        10
    } else {
        yield_now().await;
        yield_now().await;
        12
    }
}

#[cfg_attr(test, test)]
fn main() {
    assert_eq!(watch(price(true)), (10, vec!["Start", "State1", "Done"]));
    assert_eq!(watch(price(false)), (12, vec!["Start", "State2", "State3", "Done"]));
}
