use unsugar::unsugar;

pub struct Connection;

impl Connection {
    #[unsugar] //~ error: `impl`
    pub async fn version() -> u8 {
        std::future::ready(1).await
    }
}
