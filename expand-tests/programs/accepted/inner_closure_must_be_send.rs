fn sent<T: Send + std::panic::UnwindSafe>(value: T) -> T {
    value
}

#[unsugar::unsugar]
async fn in_a_thread(text: String) -> usize {
    pause().await;
    std::thread::scope(|scope| scope.spawn(|| text.len()).join().unwrap())
}

#[unsugar::unsugar]
async fn in_a_block(text: String) -> Option<usize> {
    Some(Some(1).map(|_| sent(async { text.len() }))?.await)
}

fn main() {
    println!("{} {:?}", run(in_a_thread("one".into())), run(in_a_block("three".into())));
}
