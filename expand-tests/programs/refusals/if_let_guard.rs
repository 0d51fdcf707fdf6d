use unsugar::unsugar;

#[unsugar]
pub async fn binding_of_a_guard(text: Option<&str>) -> u8 {
    match text {
        Some(text) if let Ok(n) = text.parse::<u8>() => { //~ error: cannot keep the bindings of an `if let` guard
            std::future::ready(()).await;
            n
        }
        _ => 0,
    }
}
