//! A future may store into its arguments' types, so their lifetimes cannot be changed afterwards.

use unsugar::unsugar;

#[unsugar]
pub async fn read(text: &str) -> usize {
    std::future::ready(text).await.len()
}

pub fn shorten<'short>(future: ReadFuture<'static>) -> ReadFuture<'short> {
    future //~ error: lifetime may not live long enough
}
