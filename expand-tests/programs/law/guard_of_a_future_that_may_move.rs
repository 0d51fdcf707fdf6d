// The guard sees its binding through a pointer into the future.
#[unsugar::unsugar(Unpin)]
async fn awaits() {
    match (1, 2) {
        (first, _) if std::future::ready(true).await && first > 0 => {} //~ error: keeps a pointer into the future
        _ => {}
    }
}

fn main() {
    run(awaits());
}
