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
