use std::future::ready;

use unsugar::unsugar;

#[unsugar]
pub async fn mismatch() -> u8 {
    let text = ready("one").await;
    ready(()).await;
    let number: u8 = text; //~ error: E0308
    number
}

#[unsugar]
pub async fn wrong_output(text: String) -> u8 {
    ready(()).await;
    text //~ error: E0308
}

#[unsugar]
pub async fn no_such_method<T>(value: T) {
    ready(()).await;
    value.frobnicate(); //~ error: E0599
}

#[unsugar]
pub async fn not_a_future() {
    1.await; //~ error: E0277
}

pub struct Connection;

#[unsugar]
impl Connection {
    pub async fn no_such_field(&self) {
        ready(()).await;
        drop(self.stream); //~ error: E0609
    }
}
