pub use unsugar as reexported;
use unsugar::unsugar;

#[unsugar]
pub async fn fetch() -> u8 {
    secret().await
}

#[unsugar]
async fn secret() -> u8 {
    1
}
