use unsugar::unsugar;

#[unsugar]
pub async fn unstable() -> Option<u8> {
    std::future::ready(()).await;
    try { 1 } //~ error: does not know this syntax //~ error: E0658
}
