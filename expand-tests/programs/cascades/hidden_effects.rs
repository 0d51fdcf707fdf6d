//! A macro that does more than its call shows must not compile to something else.

use std::future::ready;

use unsugar::unsugar;

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

macro_rules! guard {
    () => {
        let _guard = Guard; //~ error: expected expression
    };
}

#[unsugar]
pub async fn guard_across_an_await() {
    guard!();
    ready(()).await;
}
