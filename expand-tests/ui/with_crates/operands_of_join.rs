//! What a pattern leaves would have to outlast the macro.

use std::future::ready;

#[unsugar::unsugar]
async fn takes_apart(result: Result<String, String>) {
    futures::join!(ready(if let Ok(text) = result { text } else { String::new() }));
}

// The assignment would drop the value that is gone.
#[unsugar::unsugar]
async fn moves_and_assigns(mut text: String) {
    futures::join!(ready(text = text + "!"));
}

#[unsugar::unsugar]
async fn fills_a_part(mut pair: (String, String)) {
    let (first, _) = pair;
    futures::join!(ready(pair.0 = first));
    drop(pair);
}

#[unsugar::unsugar]
async fn initialises_a_number() -> u8 {
    let mut number: u8;
    futures::join!(ready(number = 1));
    number += 1;
    number
}

// The operand would take the box along.
#[unsugar::unsugar]
async fn moves_out_of_a_box(pair: Box<(String, String)>) -> String {
    futures::join!(ready((*pair).0));
    pair.1
}

#[unsugar::unsugar]
async fn refills_a_box(mut text: Box<String>) {
    futures::join!(ready(*text));
    *text = String::new();
}

fn main() {}
