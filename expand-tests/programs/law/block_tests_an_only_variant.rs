enum Message {
    Only(Loud, #[allow(dead_code)] Loud),
}

#[unsugar::unsugar]
fn deliver(message: Message, is_wanted: bool) -> impl std::future::Future<Output = ()> {
    async move { //~ error: cannot tell how this block captures its variables
        match message {
            Message::Only(first, _) if is_wanted => drop(later(first).await),
            _ => {}
        }
    }
}

fn main() {
    let job = deliver(Message::Only(Loud("first"), Loud("second")), true);
    println!("made");
    run(job);
}
