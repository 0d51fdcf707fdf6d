#[unsugar::unsugar]
async fn twice(mut job: impl AsyncFnMut() -> usize) -> usize {
    job().await + job().await
}

#[unsugar::unsugar]
async fn reads(text: String) -> usize {
    twice(async || later(&text).await.len()).await
}

#[unsugar::unsugar]
async fn changes() -> usize {
    let mut list = Vec::new();
    twice(async || {
        list.push(later(Loud("item")).await);
        list.len()
    })
    .await
}

fn main() {
    println!("{} {}", run(reads("text".into())), run(changes()));
    cancel(changes(), 2);
}
