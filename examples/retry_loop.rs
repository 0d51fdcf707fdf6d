//! An await in a loop is one state, which the future comes back to on each turn.
//!
//! Read it expanded: `cargo expand -p unsugar-examples --example retry_loop`.

use unsugar::unsugar;
use unsugar_examples::watch;
use unsugar_runtime::yield_now;

#[unsugar]
async fn retry(limit: u32) -> u32 {
    let mut attempts = 0;
    while attempts < limit {
        yield_now().await;
        attempts += 1;
    }
    attempts
}

#[cfg_attr(test, test)]
fn main() {
    assert_eq!(watch(retry(3)), (3, vec!["Start", "State1", "State1", "State1", "Done"]));
    assert_eq!(watch(retry(0)), (0, vec!["Start", "Done"]));
}
