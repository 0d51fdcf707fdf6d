// The guard has no await, but is split, and keeps a borrow of what the scrutinee points to.
#[unsugar::unsugar]
async fn f(pair: (&u64, Option<String>)) -> u64 {
    let mut kept = &0;
    pause().await;
    match pair {
        (&n, Some(text)) if let true = { kept = &n; true } => drop(text),
        _ => {}
    }
    pause().await;
    *kept
}

fn main() {
    println!("{}", run(f((&77, Some(String::new())))));
}
