use unsugar::unsugar;

#[unsugar]
pub async fn typo(count: u8) -> u8 {
    std::future::ready(count).await;
    cuont //~ error: E0425
}
