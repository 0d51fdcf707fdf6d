use unsugar::unsugar;

pub struct Connection;

// With no indentation, the file gives no hint that this is an `impl`.
impl Connection {
#[unsugar] //~ error: not supported in `trait`s or `impl`s
pub async fn version() -> u8 { //~ error: in_an_impl_needs_unsugar_on_the_impl_block
    std::future::ready(1).await
}
}
