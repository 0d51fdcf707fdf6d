use unsugar::unsugar;

#[unsugar]
pub async fn unfinished() -> u8 {
    let n = std::future::ready(1).await +; //~ error: expected expression
    n
}
