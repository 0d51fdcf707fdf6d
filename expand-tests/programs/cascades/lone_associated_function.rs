use unsugar::unsugar;

pub struct Connection;

impl Connection {
    #[unsugar] //~ error: not supported in `trait`s or `impl`s
    pub async fn version() -> u8 {
        std::future::ready(1).await
    }
}
