//! A new await adds a variant, and that must not break another crate.

use provider::{FetchFuture, fetch};

pub fn with_a_wildcard() -> bool {
    matches!(fetch(), FetchFuture::Start)
}

pub fn with_every_variant(future: &FetchFuture) {
    match future { //~ error: E0004
        FetchFuture::Start | FetchFuture::State1 { .. } | FetchFuture::Done => {}
    }
}
