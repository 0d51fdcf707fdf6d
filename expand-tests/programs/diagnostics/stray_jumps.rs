//! rustc refuses these too, and says so beside our own message.

use std::future::ready;

use unsugar::unsugar;

#[unsugar]
pub async fn outside_a_loop() {
    ready(()).await;
    break; //~ error: this jump is not inside the loop that it names //~ error: E0267
}

#[unsugar]
pub async fn continues_a_block() {
    'block: {
        ready(()).await;
        continue 'block; //~ error: `continue` needs the label of a loop //~ error: E0696
    }
}
