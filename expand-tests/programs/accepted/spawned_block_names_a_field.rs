use std::sync::Arc;

struct Shared {
    name: Loud,
    count: u8,
}

#[unsugar::unsugar(blocks)]
async fn f(shared: Arc<Shared>) -> u8 {
    let mut tasks = Vec::new();
    for _ in 0..2 {
        let shared = shared.clone();
        tasks.push(async move {
            println!("{}", later(shared.name.0).await);
            shared.count
        });
        pause().await;
    }
    drop(shared);
    let mut sum = 0;
    for task in tasks {
        sum += task.await;
    }
    sum
}

fn main() {
    let shared = || Arc::new(Shared { name: Loud("name"), count: 2 });
    println!("{}", run(f(shared())));
    cancel(f(shared()), 3);
}
