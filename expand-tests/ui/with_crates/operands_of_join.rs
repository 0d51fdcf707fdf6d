//! What a pattern leaves would have to outlast the macro.

use std::future::ready;

#[unsugar::unsugar]
async fn takes_apart(result: Result<String, String>) {
    futures::join!(ready(if let Ok(text) = result { text } else { String::new() }));
}

fn main() {}
