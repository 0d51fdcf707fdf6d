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

#[unsugar(opaque)]
pub async fn fetch_twice() -> u8 {
    double(secret().await)
}

fn double(number: u8) -> u8 {
    2 * number
}
