//! Natively `text` would stay to the end of the function if the branch were not taken.

use std::future::ready;

#[unsugar::unsugar]
async fn both(text: String, send: bool) {
    futures::join!(ready(()), if send { ready(text) } else { ready(String::new()) });
}

fn main() {}
