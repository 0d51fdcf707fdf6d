use unsugar::unsugar;

#[unsugar]
async fn length(text: String) -> usize {
    drop(text);
    std::future::ready(()).await;
    text.len() //~ error: E0382
}

fn main() {
    drop(length(String::new()));
}
