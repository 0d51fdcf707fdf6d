use std::future::ready;

use unsugar::unsugar;

#[unsugar(room(u32))] //~ error: `wide` holds more across an await than its room has bytes or alignment for; add a type to `room(..)`
pub async fn wide<T>(value: T) -> T {
    ready(value).await
}

#[unsugar(room([u8; 64]))] //~ error: `aligned` holds more across an await than its room
pub async fn aligned<T>(value: T) -> T {
    ready(value).await
}

pub fn user() {
    drop(wide(1u8));
    drop(wide([0u8; 4]));
    drop(aligned(0u64));
}

const LENGTH: usize = 8;

#[unsugar(room([u8; LENGTH]))] //~ error: `shadowed` holds more across an await than its room
pub async fn shadowed<F: Future>(wait: F) -> u8 {
    const LENGTH: usize = 512;
    let buffer = [7; LENGTH];
    wait.await;
    buffer[LENGTH - 1]
}

pub fn user_of_a_shadowed_length() {
    drop(shadowed(ready(())));
}
