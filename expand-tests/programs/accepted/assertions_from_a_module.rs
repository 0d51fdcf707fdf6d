// Embedded crates choose their assertions by a feature, and import them under the usual names.
mod fmt {
    macro_rules! chosen_assert { ($condition:expr) => { println!("holds: {}", $condition) }; }
    macro_rules! chosen_unreachable { () => { println!("reached") }; }
    pub(crate) use {chosen_assert as debug_assert, chosen_unreachable as unreachable};
}

use crate::fmt::{debug_assert, unreachable};

#[unsugar::unsugar]
async fn checks(value: Loud) {
    pause().await;
    debug_assert!(value.0.is_empty());
    unreachable!();
    pause().await;
}

fn main() { run(checks(Loud("value"))) }
