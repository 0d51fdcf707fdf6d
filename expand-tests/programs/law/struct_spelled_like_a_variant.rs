#[allow(non_snake_case, dead_code)]
mod Message {
    pub struct Text(pub crate::Loud, pub crate::Loud);
}

#[unsugar::unsugar]
#[allow(irrefutable_let_patterns)]
async fn deliver(message: Message::Text) {
    pause().await;
    Some(1).map(|_| {
        if let Message::Text(first, _) = message { //~ error: cannot tell how much of this variable the closure takes, for its pattern only looks like a variant
            drop(first);
        }
    });
    pause().await;
}

fn main() {
    run(deliver(Message::Text(Loud("first"), Loud("second"))));
}
