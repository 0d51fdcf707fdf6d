//! An 8 KiB argument, which rustc stores again at each level that passes it on.

use std::hint::black_box;

use super::unsugar;
use crate::support::later;

subjects! {
    large_argument(byte: u8 = 1) => hold([*byte; 8192]);
    large_wrapped(byte: u8 = 1) => wrap(wrap(wrap(wrap(wrap(hold([*byte; 8192]))))));
}

#[unsugar]
async fn hold(block: [u8; 8192]) -> u8 {
    later(()).await;
    black_box(&block)[0]
}

#[unsugar]
async fn wrap<F: Future>(inner: F) -> F::Output {
    inner.await
}
